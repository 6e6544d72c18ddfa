package flat

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// split adds a word's parts in wire order. Padding and constants are cut into runs of adjacent bits.
func (c cursor) split(word *model.Split) {
	type piece struct {
		start int
		step  *Step
		at    cursor
	}
	var pieces []piece
	if c.frame == nil {
		c.packing.Order = c.orderOf(word)
	}
	for _, part := range word.Parts {
		var places []int
		for _, mask := range part.Masks {
			places = append(places, WirePlaces(mask, word.Form.Scalar.Bits, word.Form.Endian)...)
		}
		for i, place := range places {
			places[i] = c.packing.Place(place)
		}
		start := slices.Min(places)
		s := &Step{Kind: Value, Type: part.Type, Size: len(places), Part: part, Word: word}
		for _, place := range places {
			s.Bits = append(s.Bits, place-start)
		}
		switch {
		case part.Is != nil:
			pieces = append(pieces, piece{start, s, c.computed(s, part.Decl, part.Member, part.Is)})
		case part.Member != nil:
			s.Variable = c.variable(part.Member, part.Type)
			pieces = append(pieces, piece{start, s, c.withinMember(part.Decl, part.Member, part.Type)})
		case part.Count != nil:
			s.Kind, s.Type, c.counts[part.Count] = Count, part.Count.Int, s
			s.Variable = countVariable(s.Type)
			pieces = append(pieces, piece{start, s, c.within(part.Decl, "the count")})
		default:
			at, fixed := c.within(part.Decl, "padding"), ""
			if part.Const != nil {
				at.outer.What = "the constant " + model.Uint(*part.Const).String()
				fixed = bitsOf(word.Form.Endian.Append(nil, part.Place(*part.Const), word.Form.Bytes()))
			}
			slices.Sort(places)
			for i, place := range places {
				if i == 0 || places[i-1] != place-1 {
					s = &Step{Kind: Filler, Part: part, Word: word}
					pieces = append(pieces, piece{place, s, at})
				}
				s.Size++
				if fixed != "" {
					s.Constant += fixed[c.packing.Place(place):][:1]
				}
			}
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.start, b.start) })
	for _, p := range pieces {
		p.at.add(p.step)
	}
}

// WirePlaces returns how many bits come before each bit of a mask on the wire, highest bit first.
func WirePlaces(mask uint64, width int, order model.Endian) (places []int) {
	for mask != 0 {
		bit := bits.Len64(mask) - 1
		mask &^= 1 << bit
		if order == model.Little {
			places = append(places, bit/8*8+7-bit%8)
		} else {
			places = append(places, width-1-bit)
		}
	}
	return places
}

// number returns the step of an integer, a bool or a float.
func (c cursor) number(kind Kind, t model.Type) *Step {
	s := &Step{Kind: kind, Type: t}
	switch form := model.NumberForm(t).(type) {
	case model.Word:
		s.Size, s.Bits = form.Scalar.Bits, WirePlaces(form.Scalar.Mask(), form.Scalar.Bits, form.Endian)
	case model.Varint: // its size varies, and its bits have no places
	case *model.Converted: // nor have these
		if size := form.Size(); size.Fixed() {
			s.Size = 8 * size.Min
		}
	case model.BitField, model.BitRange:
		s.Size = model.Width(form)
		s.Bits = WirePlaces(model.Scalar{Bits: s.Size}.Mask(), s.Size, model.Big)
		if c.packing.Order == model.Little {
			slices.Reverse(s.Bits)
		}
	case model.Token: // only MessagePack has it
		panic(model.Unhandled{Case: form})
	default:
		panic(model.Unhandled{Case: form})
	}
	return s
}

func (c cursor) constant(k *model.Const) {
	s := &Step{Kind: Filler, Type: k.Type, Constant: bitsOf(k.Bytes)}
	if model.IsBitForm(model.NumberForm(k.Type)) {
		places := c.number(Filler, k.Type).Bits
		digits := make([]byte, len(places))
		for i, place := range places {
			digits[place] = '0' + byte(k.Bits>>(len(places)-1-i)&1)
		}
		s.Constant = string(digits)
	} else {
		c.align(k.Pos)
		c.packing = Packing{}
	}
	if s.Size = len(s.Constant); s.Size > 0 {
		c.within(k.Decl, "the constant "+layout.ConstValue(k)).lenientIf(k.Lenient).add(s)
	}
}

func bitsOf(b []byte) string {
	var text strings.Builder
	for _, octet := range b {
		for i := 7; i >= 0; i-- {
			text.WriteByte('0' + octet>>i&1)
		}
	}
	return text.String()
}

// FloatLimits returns the least and the greatest float that a type takes.
func FloatLimits(t *model.Float) (low, high float64) {
	below, above := math.Inf(-1), math.Inf(1)
	return *cmp.Or(t.Min, &below), *cmp.Or(t.Max, &above)
}
