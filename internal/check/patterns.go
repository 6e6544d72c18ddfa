package check

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// spot is a byte of a header. A run is the bytes up to and with the next varint, which counts as one.
type spot struct{ run, offset int }

func (s spot) plus(n int) spot { return spot{s.run, s.offset + n} }

func (s spot) compare(t spot) int { return cmp.Or(s.run-t.run, s.offset-t.offset) }

// cursor is how far dispatch has looked: at all before a spot, and at some bits of that byte.
type cursor struct {
	spot
	seen byte
}

// pattern is something that a header insists on: whole bytes, some bits of one byte, or a varint.
type pattern struct {
	spot
	field    *model.HeaderField
	name     string
	bytes    []byte
	mask     byte // of each byte
	varint   bool
	isOpcode bool
}

func (p *pattern) end() spot {
	if p.varint {
		return p.plus(1)
	}
	return p.plus(len(p.bytes))
}

// pending reports whether some of the pattern has not been looked at.
func (p *pattern) pending(at cursor) bool {
	return p.end().compare(at.spot) > 0 && (p.end() != at.plus(1) || p.mask&^at.seen != 0)
}

// candidate is a header as dispatch sees it.
type candidate struct {
	*model.Header
	module   *module
	patterns []*pattern           // in the order of the wire
	varints  []*model.HeaderField // each ends a run
	reach    int                  // where the last pattern ends
	weight   int                  // how many bits are constant
}

func newCandidate(h *model.Header, m *module) *candidate {
	c := &candidate{Header: h, module: m}
	for _, field := range h.Fields {
		at := spot{len(c.varints), field.At.Offset}
		switch item := field.Item.(type) {
		case *model.Const:
			c.add(&pattern{at, field, field.Name, item.Bytes, 0xFF, !field.Width.Fixed(), field == h.Opcode})
		case *model.Split:
			c.addParts(at, field, item)
		case *model.Field, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
		if !field.Width.Fixed() {
			c.varints = append(c.varints, field)
		}
	}
	return c
}

func (c *candidate) addParts(at spot, field *model.HeaderField, split *model.Split) {
	word := split.Form
	for i := range word.Bytes() {
		for _, part := range split.Parts {
			mask := word.Endian.Append(nil, part.Place(^uint64(0)), word.Bytes())[i]
			if part.Const != nil && mask != 0 {
				value := word.Endian.Append(nil, part.Place(*part.Const), word.Bytes())[i : i+1]
				c.add(&pattern{at.plus(i), field, part.Name, value, mask, false, c.Opcode != nil && c.Opcode.Part == part})
			}
		}
	}
}

func (c *candidate) add(p *pattern) {
	c.patterns = append(c.patterns, p)
	c.reach = p.field.At.Least() - p.field.At.Offset + p.end().offset
	c.weight += (p.end().offset - p.offset) * bits.OnesCount8(p.mask)
}

// frame returns the candidate for any packet of the same frame.
func (c *candidate) frame() *candidate {
	f := &candidate{Header: c.Header, varints: c.varints}
	for _, p := range c.patterns {
		if !p.isOpcode {
			f.add(p)
		}
	}
	return f
}

// byRank puts the header that wins first.
func byRank(a, b *candidate) int { return cmp.Or(b.reach-a.reach, b.weight-a.weight) }

// next returns the first pattern that has not been looked at, or nil.
func (c *candidate) next(at cursor) *pattern {
	if i := slices.IndexFunc(c.patterns, func(p *pattern) bool { return p.pending(at) }); i >= 0 {
		return c.patterns[i]
	}
	return nil
}

// probe is the next number that dispatch reads. It lies wholly inside or outside each candidate's patterns.
type probe struct {
	cursor
	first *pattern // that it is taken from
	size  int
	mask  byte
}

// nextProbe picks the earliest bits that a candidate insists on, and as many after them as it can.
func nextProbe(candidates []*candidate, at cursor) probe {
	p := probe{size: 8}
	for _, c := range candidates {
		pattern := c.next(at)
		if pattern == nil {
			continue
		}
		start := cursor{spot: pattern.spot}
		if start.compare(at.spot) <= 0 {
			start = at
		}
		if p.first == nil || start.compare(p.spot) < 0 {
			p.cursor, p.first = start, pattern
		}
	}
	p.mask = p.first.mask &^ p.seen
	for _, c := range candidates {
		for _, pattern := range c.patterns {
			p.stopAt(pattern)
		}
	}
	if p.mask != 0xFF {
		p.size = 1
	}
	return p
}

// stopAt narrows the probe so that it does not cross an edge of a pattern.
func (p *probe) stopAt(other *pattern) {
	if other.run != p.run || !other.pending(p.cursor) {
		return
	}
	edge := other.offset
	if edge <= p.offset {
		edge = other.end().offset
		p.mask = cmp.Or(p.mask&other.mask, p.mask)
	}
	for p.offset+p.size > edge {
		p.size /= 2
	}
}

// after returns the cursor once the probe has been read.
func (p probe) after() cursor {
	switch seen := p.seen | p.mask; {
	case p.first.varint:
		return cursor{spot: spot{run: p.run + 1}}
	case seen != 0xFF:
		return cursor{p.spot, seen}
	}
	return cursor{spot: p.plus(p.size)}
}

func (p probe) node() *model.Dispatch {
	node := &model.Dispatch{Field: p.first.name, At: model.Place{After: p.first.field.At.After, Offset: p.offset}}
	if p.first.varint {
		node.Form = p.varying()
	} else {
		node.Form = p.word()
	}
	node.Mask = node.Form.Holds().Mask()
	if p.mask != 0xFF {
		node.Mask = uint64(p.mask)
	}
	return node
}

// varying returns the unsigned form in which dispatch reads a constant whose width varies.
func (p probe) varying() model.Form {
	form := p.first.field.Form()
	switch form := form.(type) {
	case model.Varint:
		return model.Varint{Scalar: model.Scalar{Bits: form.Scalar.Bits}}
	case model.Word, model.BitField, model.BitRange, model.Token, *model.Converted:
	}
	panic(model.Unhandled{Case: form})
}

func (p probe) word() model.Word {
	word := model.Word{Scalar: model.Scalar{Bits: 8 * p.size}}
	if p.size > 1 {
		word.Endian = model.OrderOf(p.first.field.Form())
	}
	return word
}

// finds reports whether a reader can get to the probe, and read it, in the candidate's header too.
func (p probe) finds(c *candidate) bool {
	field := p.first.field
	if len(c.varints) < p.run || p.run > 0 && !c.varints[p.run-1].End().Same(model.Place{After: field.At.After}) {
		return false
	}
	if len(c.varints) == p.run {
		return !p.first.varint
	}
	own := c.varints[p.run]
	if p.first.varint {
		return own.End().Same(field.End())
	}
	return own.At.Offset > p.offset
}

// valueIn returns what a candidate insists on finding at the probe, if it does.
func (p probe) valueIn(c *candidate) (value uint64, insists bool) {
	for _, pattern := range c.patterns {
		covers := pattern.compare(p.spot) <= 0 && pattern.end().compare(p.plus(p.size)) >= 0 && pattern.mask&p.mask == p.mask
		switch {
		case !covers || pattern.varint != p.first.varint:
		case pattern.varint:
			value, _ = binary.Uvarint(pattern.bytes)
			return value, true
		case p.mask != 0xFF:
			return uint64(pattern.bytes[p.offset-pattern.offset] & p.mask), true
		default:
			return p.word().Endian.Read(pattern.bytes[p.offset-pattern.offset:][:p.size]), true
		}
	}
	return 0, false
}
