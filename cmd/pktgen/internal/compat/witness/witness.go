// Package witness looks for bytes that show a wire break, by running both schemas in the interpreter.
package witness

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"sort"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Witness is bytes that the old schema writes and the new one refuses or reads differently,
// or else writes back differently, or after which it has another context.
type Witness struct {
	From    model.Direction // one side
	Context []string        // name=value, for each context that is not at its default
	Bytes   []byte
	Old     string // what was written, as a line of `pktgen decode --format json`
	New     string // what the new schema reads, likewise; "" if it refuses
	Outcome string // what the new schema does, such as "reads hue as 3, not 2"
}

// Search says where to look for a witness.
type Search struct {
	Writer, Reader interp.Codec // of the old schema and of the new
	Context        []string     // as in Witness

	Old, New *model.Packet // New should read Old's bytes; it is nil if no packet should
	From     model.Direction
	Heirs    func(path string) []string // the new paths of an old value

	Header   *model.Header                     // one of Old's; nil for MessagePack
	Variable func(path string) *logic.Variable // of an old value, or nil
	Logic    *logic.Solver
	Paths    logic.Set // the values that lead to the break

	Path  string     // of the old member that breaks, or "" for the whole packet
	Pin   *model.Num // the value or length that the member should have
	Start []Bit      // bits that the packet must have
	Depth int        // the levels that a tree should have, if not 0
	Size  int        // the bytes that the packet should have more than, if not 0

	Local  bool // the break moves no later bytes, so only a disagreement about the member shows it
	ByName bool // the member is an enum, whose name counts as well as its number
	Untold bool // the reader is not told which packet comes, though there is no envelope

	Rewrites bool                 // the break may be in what an encoder writes, and not in what a decoder reads
	Sets     [2]*model.ContextVar // the old and the new context that the break leaves unequal, if both exist
}

// Bit is a bit of a packet, counted from the highest of its first byte.
type Bit struct {
	At  int
	Set bool
}

// maxAttempts is how many values are tried.
const maxAttempts = 48

// Run tries values until the two schemas disagree about the member. A break that moves
// later bytes may show anywhere, so for those any disagreement will do if there is no better.
func (s Search) Run() (fallback *Witness) {
	for attempt := range maxAttempts {
		value := s.fill(attempt, s.bulk(attempt))
		if value == nil {
			continue
		}
		w, at := s.try(value)
		switch {
		case w == nil:
		case s.Path == "" || inside(at, s.Path) || at != "" && inside(s.Path, at):
			return w
		case fallback == nil && !s.Local:
			fallback = w
		}
	}
	return fallback
}

// fill returns nil if the value would be too large.
func (s Search) fill(attempt, bulk int) *model.StructValue {
	f := &filler{
		Search: s, style: style(attempt), rand: rand.New(rand.NewPCG(uint64(attempt), 0)),
		values: map[*model.Member]model.Value{}, holders: map[*model.Member]*model.StructValue{}, bulk: bulk,
	}
	if value := f.packet(s.Header, s.Old, ""); f.made <= maxValues {
		return value
	}
	return nil
}

// bulk returns the least length of lists and texts that takes a packet past Size. It is 0 where that is not sought.
func (s Search) bulk(attempt int) int {
	if s.Size == 0 || style(attempt) > highest {
		return 0
	}
	return 1 + sort.Search(min(8*s.Size, maxValues), func(i int) bool {
		value := s.fill(attempt, 1+i)
		if value == nil {
			return true
		}
		data, err := s.Writer.Encode(interp.Message{Packet: s.Old, Value: value})
		return err != nil || len(data) > s.Size
	})
}

// try writes a value with the old schema and reads it with the new. It also returns the path at which they disagree.
func (s Search) try(value *model.StructValue) (*Witness, string) {
	writer, reader := s.Writer, s.Reader
	data, err := writer.Encode(interp.Message{Packet: s.Old, Value: value})
	if err != nil {
		return nil, ""
	}
	for _, bit := range s.Start {
		if bit.At/8 >= len(data) {
			return nil, ""
		}
		data[bit.At/8] &^= 0x80 >> (bit.At % 8)
		if bit.Set {
			data[bit.At/8] |= 0x80 >> (bit.At % 8)
		}
	}
	for _, side := range []model.Direction{model.FromServer, model.FromClient} {
		if !s.From.Has(side) || reader.Schema.Bare && s.New == nil && !s.Untold {
			continue
		}
		written, err := decode(writer, side, s.Old, data)
		if err != nil || written.Packet != s.Old {
			continue
		}
		if again, err := writer.Encode(written); err != nil || !bytes.Equal(again, data) {
			continue
		}
		w := &Witness{From: side, Context: s.Context, Bytes: data, Old: string(interp.AppendJSON(nil, written))}
		read, err := decode(reader, side, s.New, data)
		if s.Sets != [2]*model.ContextVar{} { // whatever else differs has a finding of its own
			if err != nil {
				continue
			}
			if w.New, w.Outcome = string(interp.AppendJSON(nil, read)), s.sequel(written, read); w.Outcome == "" {
				continue
			}
			return w, s.Path
		}
		if refusal := new(interp.Error); errors.As(err, &refusal) {
			w.Outcome = "refuses them: " + refusal.Error()
			return w, withoutIndexes(refusal.Path)
		}
		w.New = string(interp.AppendJSON(nil, read))
		if read.Packet != s.New {
			w.Outcome = fmt.Sprintf("reads them as %s %s", read.Packet.Name, interp.AppendValue(nil, &model.Struct{Record: read.Packet.Record}, read.Value))
			return w, s.Path
		}
		if outcome, at := s.disagreement(written, read); outcome != "" {
			w.Outcome = outcome
			return w, at
		}
		if w.Outcome = s.rewriting(read, data); w.Outcome != "" {
			return w, s.Path
		}
	}
	return nil, ""
}

// rewriting says how the new schema fails to write back the bytes that it has read, or returns "".
func (s Search) rewriting(read interp.Message, data []byte) string {
	if !s.Rewrites || read.Packet.Compressed {
		return ""
	}
	switch again, err := s.Reader.Encode(read); {
	case err != nil:
		return "reads that, but cannot write it: " + err.Error()
	case !bytes.Equal(again, data):
		return fmt.Sprintf("reads that, but writes it as % X", again)
	}
	return ""
}

// sequel says how the context after a packet differs, or returns "".
func (s Search) sequel(written, read interp.Message) string {
	old, new := s.Sets[0], s.Sets[1]
	if old == nil || new == nil {
		return ""
	}
	before, oldErr := s.Writer.After(written)
	after, newErr := s.Reader.After(read)
	was, now := old.Spell(before[old.Index]), new.Spell(after[new.Index])
	switch {
	case oldErr != nil:
	case newErr != nil:
		return "reads that, but cannot go on: " + newErr.Error()
	case was != now && (before[old.Index] != after[new.Index] || new.Literal(after[new.Index]).Member() != nil):
		return fmt.Sprintf("reads that, but then has %s=%s, not %s", new.Name, now, was)
	}
	return ""
}

// decode reads the bytes as the expected packet if nothing in them says which it is.
func decode(c interp.Codec, side model.Direction, expected *model.Packet, data []byte) (interp.Message, error) {
	if !c.Schema.Bare || expected == nil {
		return c.Decode(side, data)
	}
	value, err := c.DecodeAs(expected, data)
	return interp.Message{Packet: expected, Value: value}, err
}

// disagreement says how a value was misread: one in the member if there is any, else the first.
func (s Search) disagreement(written, read interp.Message) (outcome, at string) {
	old, new := takeInventory(written), takeInventory(read)
	for _, path := range old.paths {
		if s.Old.Frame != nil && path == s.Old.Frame.Name {
			continue
		}
		now := new.values[path]
		for _, heir := range s.Heirs(path) {
			if now == nil {
				now = new.values[heir]
			}
		}
		for i, was := range old.values[path] {
			text := ""
			switch {
			case i >= len(now):
				text = fmt.Sprintf("loses %s, which is %s", was.path, was.text)
			case was.text != now[i].text && (was.meaning != now[i].meaning || s.ByName && path == s.Path):
				text = fmt.Sprintf("reads %s as %s, not %s", now[i].path, now[i].text, was.text)
			default:
				continue
			}
			if inside(path, s.Path) {
				return text, path
			}
			if outcome == "" {
				outcome, at = text, path
			}
		}
	}
	return outcome, at
}
