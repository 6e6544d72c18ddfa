package sample

import (
	"errors"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Refusal is a packet that a decoder must refuse as a bad value, because one number, count or length is outside its limits.
// If it has no Path, it is longer than its maxSize.
type Refusal struct {
	Context model.Context
	Bytes   []byte
	Path    string
	Sender  model.Direction // of a Sided packet
}

// maxRefusals keeps the tests of a packet with very many limits short.
const maxRefusals = 32

// Refusals breaks each limit of a packet, in the first of some valid cases that reaches it.
func Refusals(s *model.Schema, p *model.Packet, cases []Case) (refusals []Refusal) {
	limited := limitedTypes(p)
	for _, t := range limited[:min(len(limited), maxRefusals)] {
		for _, c := range cases {
			if refusal, ok := exceed(s, p, c, t); ok {
				refusals = append(refusals, refusal)
				break
			}
		}
	}
	for _, c := range cases {
		codec := c.Codec(s, p)
		if b := padded(s, p, c, p.MaxSize+1); len(b) > p.MaxSize && isTooLarge(codec, p, b) {
			return append(refusals, Refusal{Context: c.Context, Bytes: b, Sender: codec.Sender})
		}
	}
	return refusals
}

// isTooLarge reports whether a decoder refuses some bytes for their size, and not for a fault that it meets first.
func isTooLarge(codec interp.Codec, p *model.Packet, b []byte) bool {
	_, err := codec.DecodeAs(p, b)
	var fault *interp.Error
	return errors.As(err, &fault) && fault.Kind == interp.BadValue && fault.Path == "" && fault.Offset == 0
}

func exceed(s *model.Schema, p *model.Packet, c Case, t model.Type) (Refusal, bool) {
	codec := c.Codec(s, p)
	b, err := codec.EncodeWith(interp.Message{Packet: p, Value: c.Value}, interp.Faults{Exceed: t})
	if err != nil {
		return Refusal{}, false
	}
	_, err = codec.DecodeAs(p, b)
	codec.Strict = true
	_, strictErr := codec.DecodeAs(p, b)
	// Where a limit is waived, any fault comes from what follows it.
	var fault *interp.Error
	if !errors.As(err, &fault) || fault.Kind != interp.BadValue || strictErr == nil || strictErr.Error() != err.Error() {
		return Refusal{}, false
	}
	return Refusal{c.Context, b, fault.Path, codec.Sender}, true
}

// limitedTypes returns the types of the numbers, counts and lengths in a packet that some bytes can put outside their limits.
func limitedTypes(p *model.Packet) []model.Type {
	l := limits{seen: map[model.Struct]bool{}}
	l.addType(&model.Nested{Packet: p})
	return l.types
}

type limits struct {
	types []model.Type
	seen  map[model.Struct]bool
}

func (l *limits) addType(t model.Type) {
	model.WalkType(t, func(t model.Type) {
		if model.Outside(t) != nil && !slices.Contains(l.types, t) {
			l.types = append(l.types, t)
		}
		if e := model.ExtentOf(t); e != nil && e.Count != nil {
			l.addCount(e.Count)
		}
		switch t := t.(type) {
		case *model.Struct:
			l.addLayout(*t)
		case *model.Union:
			if t.Tag != nil {
				l.addType(t.Tag)
			}
		case *model.Nested:
			for _, h := range t.Packet.Headers {
				for _, field := range h.Fields {
					l.addItem(field.Item)
				}
			}
			l.addLayout(model.Struct{Record: t.Packet.Record})
		case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Timestamp, *model.GUID, *model.Any:
		}
	})
}

func (l *limits) addCount(c *model.Count) {
	if c.Formula == nil {
		l.addType(c.Int)
	}
}

func (l *limits) addLayout(t model.Struct) {
	if !l.seen[t] {
		l.seen[t] = true
		model.Walk(t.Items(), l.addItem)
	}
}

func (l *limits) addItem(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		l.addType(item.Type)
	case *model.Count:
		l.addType(item.Int)
	case *model.Sized:
		l.addCount(item.Count)
	case *model.Zlib:
		l.addCount(item.Count)
	case *model.Split:
		for _, part := range item.Parts {
			if part.Member != nil || part.Count != nil {
				l.addType(part.Type)
			}
		}
	case *model.Const, *model.Pad, *model.Choice, *model.Bits, *model.Tail:
	}
}
