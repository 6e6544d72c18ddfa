package sample

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// maxThrift is that of a builder which always takes the shortest way.
const maxThrift = 6

// maxEdge is the greatest maxSize up to which packets are grown, since emitted tests spell them out.
const maxEdge = 4096

// fits reports whether every target can send a value for which the interpreter needs some bytes.
func fits(p *model.Packet, size int) bool {
	if p.Compressed {
		size += 16 + size/4 // another compressor may need more
	}
	return p.MaxSize == 0 || size <= p.MaxSize
}

// saves reports whether to take the shortest way here. With the least thrift, lists and text are only kept short.
func (b *builder) saves() bool { return b.thrift > 1 && b.random.IntN(maxThrift-1) < b.thrift-1 }

// nextThrift returns the thrift for the next try: more after a value that was too large, and less after a valid one.
func (b *builder) nextThrift(valid bool) int {
	switch {
	case b.tooLarge:
		return min(b.thrift+1, maxThrift)
	case b.thrift == maxThrift || valid && b.thrift > 1:
		return b.thrift - 1
	}
	return b.thrift
}

// leastSize returns that of some items here, in bits or in bytes.
func (b *builder) leastSize(items []model.Item) int {
	if b.inBits {
		return model.SizesWithinLimits(nil).ItemsInBits(items).Anywhere().Min
	}
	return model.SizesWithinLimits(nil).Items(items).Min
}

func (b *builder) shortestArm(choice *model.Choice) *model.Arm {
	arms := slices.Clone(choice.Arms)
	b.random.Shuffle(len(arms), func(i, j int) { arms[i], arms[j] = arms[j], arms[i] })
	return slices.MinFunc(arms, func(x, y *model.Arm) int { return cmp.Compare(b.leastSize(x.Items), b.leastSize(y.Items)) })
}

func hasEdge(p *model.Packet) bool { return p.MaxSize > 0 && p.MaxSize <= maxEdge }

// AtMaxSize lengthens one list, text or bytes of a case. It returns the last value that is within
// the packet's maxSize and the first that is past it, or none if it does not get there.
func AtMaxSize(r *rand.Rand, s *model.Schema, p *model.Packet, c Case) []*model.StructValue {
	if !hasEdge(p) || p.Compressed {
		return nil
	}
	copied := newSpoiler(r)
	value := copied.record(p.Record, c.Value)
	slots := slices.DeleteFunc(copied.slots, func(each slot) bool { return lengthened(*each.value, 0) == nil })
	if len(slots) == 0 {
		return nil
	}
	place, codec := pick(r, slots).value, interp.Codec{Schema: s, Context: c.Context}
	short := *place
	size := func(extra int) (int, bool) {
		*place = lengthened(short, extra)
		b, err := codec.EncodeWith(interp.Message{Packet: p, Value: value}, interp.Faults{AnySize: true})
		return len(b), err == nil
	}
	isPast := func(extra int) bool {
		n, ok := size(extra)
		return !ok || n > p.MaxSize
	}
	most := 1
	for most <= 8*p.MaxSize && !isPast(most) { // an item takes at least one bit
		most *= 2
	}
	first := sort.Search(most, isPast)
	if n, ok := size(first); !ok || n <= p.MaxSize || first == 0 {
		return nil
	}
	past := newSpoiler(r).record(p.Record, value)
	*place = lengthened(short, first-1)
	return []*model.StructValue{value, past}
}

// lengthened returns a list, text or bytes with more of the same, or nil if v is none or is empty.
func lengthened(v model.Value, extra int) model.Value {
	if text, ok := v.(model.TextValue); ok && text != "" {
		return text + model.TextValue(strings.Repeat("x", extra))
	}
	if data, ok := v.(model.BytesValue); ok && len(data) > 0 {
		return slices.Concat(data, slices.Repeat(data[:1], extra))
	}
	if items, ok := v.(model.ListValue); ok && len(items) > 0 {
		return slices.Concat(items, slices.Repeat(items[:1], extra))
	}
	return nil
}

// padded returns a case of a packet with a maxSize, with zeros after its last field so that it takes about size bytes, or nil.
func padded(s *model.Schema, p *model.Packet, c Case, size int) []byte {
	if !hasEdge(p) || size <= len(c.Bytes) {
		return nil
	}
	codec := interp.Codec{Schema: s, Context: c.Context}
	body := len(blockSizes(codec, p, c)) - 1
	b, err := codec.EncodeWith(interp.Message{Packet: p, Value: c.Value}, editing(body, func(b []byte) []byte {
		return append(b, make([]byte, size-len(c.Bytes))...)
	}))
	if err != nil {
		return nil
	}
	return b
}
