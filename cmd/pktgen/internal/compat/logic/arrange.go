package logic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Test is a condition where it stands.
type Test struct {
	Cond  model.Cond
	Scope *Scope
}

// Arrange makes the bits of variables in the order in which the tests read them. A diagram stays small if the bits
// of one condition are neighbours. With all of one flag word before all of another, each test of both would double it.
func (l *Solver) Arrange(tests []Test) {
	for _, t := range tests {
		t.eachRead(func(v *Variable, mask uint64) { v.masked = v.masked || mask != whole })
	}
	for _, t := range tests {
		t.eachRead(func(v *Variable, mask uint64) {
			switch {
			case v.IsRead():
			case !v.masked:
				l.wordOf(v)
			case mask != whole:
				l.place(v, mask)
			}
		})
		model.Tests(t.Cond, func(test model.Cond) {
			if slices.ContainsFunc(model.Sides(test), model.IsFormula) {
				l.reading(t.Scope, Always).holds(test)
			}
		})
	}
}

// whole is the mask of a read that takes all bits.
const whole = math.MaxUint64

func (l *Solver) place(v *Variable, mask uint64) {
	if v.placed == nil {
		v.placed = map[int]Set{}
	}
	width, _ := v.width()
	for mask != 0 {
		top := bits.Len64(mask) - 1
		mask &^= 1 << top
		if _, ok := v.placed[min(top, width)]; !ok {
			v.placed[min(top, width)] = l.newBit()
		}
	}
}

// eachRead visits the variables of members that the test reads, with the bits that count.
func (t Test) eachRead(visit func(v *Variable, mask uint64)) {
	var read func(x model.Operand, s *Scope, mask uint64)
	read = func(x model.Operand, s *Scope, mask uint64) {
		switch x := x.(type) {
		case *model.MemberRef, *model.InnerRef:
			v := s.Lookup(x)
			visit(cmp.Or(v.Namesake, v), mask)
		case *model.Masked:
			if literal, ok := x.Y.(*model.Literal); ok {
				mask &= literal.Value.Bits()
			}
			read(x.X, s, mask)
			read(x.Y, s, mask)
		case *model.ContextRef, *model.Literal: // the bits of contexts come first
		case *model.Arithmetic, *model.Select, *model.Measure: // Arrange works them out
		default:
			panic(model.Unhandled{Case: x})
		}
	}
	model.Tests(t.Cond, func(test model.Cond) {
		for _, x := range model.Sides(test) {
			read(x, t.Scope, whole)
		}
	})
}
