package compat

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/model"
)

// spot is a bit near the start of a packet. It counts from the end of the last varint before it, if there is one.
type spot struct {
	after string // the offsets of those varints
	bit   int
}

// fact is the value of a bit.
type fact struct {
	spot
	witness.Bit
}

func factAt(from model.Place, bits int, set bool) fact {
	f := fact{spot{bit: 8*from.Offset + bits}, witness.Bit{At: 8*from.Least() + bits, Set: set}}
	for field := from.After; field != nil; field = field.At.After {
		f.after += strconv.Itoa(field.At.Offset) + " "
	}
	return f
}

// factsOf returns the bits of some bytes that a mask selects, or all if it is nil.
func factsOf(at model.Place, bytes, mask []byte) (facts []fact) {
	for i := range 8 * len(bytes) {
		if bit := byte(0x80) >> (i % 8); mask == nil || mask[i/8]&bit != 0 {
			facts = append(facts, factAt(at, i, bytes[i/8]&bit != 0))
		}
	}
	return facts
}

func wordFacts(at model.Place, word model.Word, value, mask uint64) []fact {
	return factsOf(at, word.Endian.Append(nil, value, word.Bytes()), word.Endian.Append(nil, mask, word.Bytes()))
}

// headerFacts returns the bits of a header's constants, in wire order.
func headerFacts(h *model.Header) (facts []fact) {
	for _, field := range h.Fields {
		switch item := field.Item.(type) {
		case *model.Const:
			facts = append(facts, factsOf(field.At, item.Bytes, nil)...)
		case *model.Split:
			var value, mask uint64
			for _, part := range item.Parts {
				if part.Const != nil {
					value, mask = value|part.Place(*part.Const), mask|part.Place(math.MaxUint64)
				}
			}
			facts = append(facts, wordFacts(field.At, item.Form, value, mask)...)
		case *model.Field, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
	}
	return facts
}

func caseFacts(node *model.Dispatch, value uint64) []fact {
	switch form := node.Form.(type) {
	case model.Word:
		return wordFacts(node.At, form, value, node.Mask)
	case model.Varint:
		return factsOf(node.At, binary.AppendUvarint(nil, value), nil)
	case model.BitField, model.BitRange, model.Token, *model.Converted: // no node has them
		panic(model.Unhandled{Case: form})
	default:
		panic(model.Unhandled{Case: form})
	}
}

// probe is what is known of a packet on a way down a dispatch tree.
type probe struct {
	bits     map[spot]witness.Bit
	size     model.Size
	contexts logic.Set
	missed   []*model.Dispatch // the nodes at which it matched no case
}

// newProbe knows what every packet of a kind starts with.
func newProbe(f *flat.Packet, contexts logic.Set) probe {
	p := probe{bits: map[spot]witness.Bit{}, size: model.Sizer{}.Packet(f.Header), contexts: contexts}
	facts := headerFacts(f.Header)
	f.Leading(func(s *flat.Step, from model.Place, bits int) {
		for i, digit := range s.Constant {
			facts = append(facts, factAt(from, s.Packing.Place(bits+i), digit == '1'))
		}
	})
	for _, known := range facts {
		p.bits[known.spot] = known.Bit
	}
	return p
}

// with adds facts to a probe. It reports whether they were known before, and whether they are possible.
func (p probe) with(facts []fact) (next probe, known, ok bool) {
	known = true
	for _, f := range facts {
		has, isKnown := p.bits[f.spot]
		if isKnown && has.Set != f.Set {
			return p, false, false
		}
		known = known && isKnown
	}
	if !known {
		p.bits = maps.Clone(p.bits)
		for _, f := range facts {
			p.bits[f.spot], p.size.Min = f.Bit, max(p.size.Min, f.At/8+1)
		}
	}
	return p, known, true
}

// number returns the bits at some places, highest first, if all are known.
func (p probe) number(from model.Place, start int, places []int) (value uint64, known bool) {
	base := factAt(from, start, false).spot
	for _, place := range places {
		bit, ok := p.bits[spot{base.after, base.bit + place}]
		if !ok {
			return 0, false
		}
		value = value<<1 | pick[uint64](bit.Set, 1, 0)
	}
	return value, true
}

func (p probe) varint(from model.Place, start int) (value uint64, known bool) {
	for i := range binary.MaxVarintLen64 {
		b, ok := p.number(from, start+8*i, []int{0, 1, 2, 3, 4, 5, 6, 7})
		value |= b & 0x7F << (7 * i)
		if !ok || b < 0x80 {
			return value, ok
		}
	}
	return 0, false
}

// candidates returns the cases of a node, or only the one that the known bits select.
func (p probe) candidates(node *model.Dispatch) []model.DispatchCase {
	var value uint64
	var known bool
	switch form := node.Form.(type) {
	case model.Word:
		value, known = p.number(node.At, 0, flat.WirePlaces(form.Scalar.Mask(), form.Scalar.Bits, form.Endian))
	case model.Varint:
		value, known = p.varint(node.At, 0)
	case model.BitField, model.BitRange, model.Token, *model.Converted: // no node has them
	}
	if !known {
		return node.Cases
	}
	return caseOf(node, value&node.Mask)
}

// caseOf returns a node's case for a value, as a list of one or none.
func caseOf(node *model.Dispatch, value uint64) []model.DispatchCase {
	i, found := slices.BinarySearchFunc(node.Cases, value, func(c model.DispatchCase, value uint64) int { return cmp.Compare(c.Value, value) })
	return node.Cases[i : i+pick(found, 1, 0)]
}

func (p probe) rulesOut(node *model.Dispatch, value uint64) bool {
	return slices.ContainsFunc(p.missed, func(other *model.Dispatch) bool {
		return other.Form == node.Form && other.Mask == node.Mask && other.At.Same(node.At) && len(caseOf(other, value)) > 0
	})
}

// ends visits each node at which a packet's way may end, with what is then known of it: a leaf, or a node that does not know its opcode.
func (c *comparer) ends(node *model.Dispatch, p probe, visit func(*model.Dispatch, probe)) {
	if node == nil || p.contexts == logic.Never {
		return
	}
	if node.Header != nil {
		visit(node, p)
		return
	}
	falls := false
	if node.When != nil {
		then := p
		then.contexts, p.contexts = c.Split(node.When, nil, p.contexts)
		c.ends(node.Then, then, visit)
		falls = p.contexts != logic.Never
	} else {
		falls = c.takeCases(node, &p, visit)
	}
	switch {
	case falls && node.Default == nil:
		visit(node, p)
	case falls:
		c.ends(node.Default, p, visit)
	}
}

// takeCases follows the cases that a probe may match. It reports whether it may match none, and then notes that in it.
func (c *comparer) takeCases(node *model.Dispatch, p *probe, visit func(*model.Dispatch, probe)) bool {
	end, seesEnd := node.At.Least()+node.Form.Size().Min, node.Length != nil || node.MayEnd
	if seesEnd && p.size.Max < end {
		return true
	}
	certain := false
	for _, option := range p.candidates(node) {
		if next, known, ok := p.with(caseFacts(node, option.Value)); ok && !p.rulesOut(node, option.Value) {
			certain = certain || known
			c.ends(option.Next, next, visit)
		}
	}
	if seesEnd && p.size.Min < end {
		return true
	}
	p.missed = append(slices.Clip(p.missed), node)
	return !certain
}
