package flat

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Packing is the bits block that a step is in. The zero value is none.
type Packing struct {
	InBits bool
	Order  model.Endian // Little if the bits of a byte are counted from its lowest, as they may be in a split word too
	Label  string
	Owner  string // the name of the record that declares it
	Pos    diag.Pos
}

// inBlock adds the steps of a bits block, and the zeros before and after it.
func (c cursor) inBlock(order model.Endian, label string, pos diag.Pos, contents func(cursor)) {
	c.align(pos)
	inner := c
	inner.packing = Packing{true, order, "the bits block at " + label, Declared(c.owner).Name, pos}
	contents(inner)
	inner.align(pos)
}

// align goes on to the next byte, unless it is known to be on one.
func (c cursor) align(pos diag.Pos) {
	if c.to.End != OnByte {
		c.within(model.Decl{Pos: pos}, "spare bits").add(&Step{Kind: Align})
	}
}

// Phases is a set of the eight bits of a byte at which something may start.
type Phases uint8

// The sets of the first bit alone, and of all.
const (
	OnByte   Phases = 1
	Anywhere Phases = 0xFF
)

// Plus returns where a reader is some bits later.
func (p Phases) Plus(n int) Phases { return Phases(bits.RotateLeft8(uint8(p), n%8)) }

// Spare returns the fewest bits that are left in the byte, and whether there are never more.
func (p Phases) Spare() (least int, exact bool) {
	exact = bits.OnesCount8(uint8(p)) <= 1
	if p&OnByte != 0 || p == 0 {
		return 0, exact
	}
	return bits.LeadingZeros8(uint8(p)) + 1, exact
}

func (p Phases) past(size model.BitSize) (ends Phases) {
	for start, size := range size {
		switch from := p & (OnByte << start); {
		case from == 0:
		case !size.Fixed():
			return Anywhere
		default:
			ends |= from.Plus(size.Min)
		}
	}
	return ends
}

// pastAny returns where a reader may be after any number of items, or none.
func (p Phases) pastAny(item model.Type) Phases {
	size := model.Sizer{}.TypeInBits(item)
	for p|p.past(size) != p {
		p |= p.past(size)
	}
	return p
}

// after returns where a step may end, given where it starts.
func (s *Step) after(start Phases) Phases {
	list, isList := s.Type.(*model.List)
	switch {
	case s.Kind == Align:
		return OnByte
	case s.IsCall() && s.Packing.InBits:
		return Anywhere
	case !isList || !s.Packing.InBits:
		return start.Plus(s.Size)
	case list.Extent.IsFixed():
		return start.past(model.Sizer{}.TypeInBits(list))
	}
	return start.pastAny(list.Item)
}

// ItemPhases returns where the items of a list may start, or the struct of a call.
func (s *Step) ItemPhases() Phases {
	if list, isList := s.Type.(*model.List); isList && s.Packing.InBits {
		return s.Phases.pastAny(list.Item)
	}
	if s.IsCall() {
		return s.Phases
	}
	return OnByte
}

// PhasesAt returns where a step may start, or where the program may end.
func (p *Program) PhasesAt(index int) Phases {
	if s := p.At(index); s != nil {
		return s.Phases
	}
	return p.End
}

// PhasesAlong is PhasesAt for every index, without the branches that none of the paths take.
func PhasesAlong(l *logic.Solver, p *Program, paths logic.Set) []Phases {
	reached, at := Reach(l, p, paths), make([]Phases, len(p.Steps)+1)
	at[0] = p.PhasesAt(0)
	for i, s := range p.Steps {
		switch {
		case reached[i] == logic.Never || s.Kind == Refuse:
		case s.Kind == Jump:
			at[s.Target] |= at[i]
		case s.Kind == Test || s.Kind == Optional:
			at[s.Target] |= at[i]
			at[i+1] |= at[i]
		default:
			at[i+1] |= s.after(at[i])
		}
	}
	return at
}

// Place turns a distance in this order, from the start of some byte, into one that counts each byte from its highest bit.
func (p Packing) Place(distance int) int {
	if p.Order == model.Little {
		return distance ^ 7
	}
	return distance
}

// IsScattered reports whether a step is a part in several pieces, which has others between them.
func (s *Step) IsScattered() bool { return s.Bits != nil && slices.Max(s.Bits) != s.Size-1 }

// SameBits reports whether two numbers that start together take the same bits. In different orders, only whole bytes can.
func SameBits(x, y *Step) bool {
	if x.Packing.Order == y.Packing.Order || x.Size == 0 {
		return slices.Equal(x.Bits, y.Bits)
	}
	return x.Phases&y.Phases == OnByte && x.Size%8 == 0 && !x.IsScattered() &&
		slices.EqualFunc(x.Bits, y.Bits, func(a, b int) bool { return x.Packing.Place(a) == y.Packing.Place(b) })
}
