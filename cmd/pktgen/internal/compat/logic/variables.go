package logic

import (
	"math/bits"

	"github.com/pktgen/pktgen/internal/model"
)

// Variable is a number that conditions and formulas may read: a context, a count, or one use of a member.
// That of a list, text or bytes is its length.
type Variable struct {
	Values model.Range // what a decoder can find

	placed map[int]Set // the bits that Arrange made ahead of the word
	masked bool        // a condition tests some of its bits
	word   *word       // nil until a condition reads it
	domain Set         // where word is within values

	// A variable of the new schema stands for the old one whose bytes it reads.
	Bindings []binding
	Namesake *Variable // it stands for this one until it has a binding
}

type binding struct {
	to    *Variable
	paths Set
}

// Scope gives the variables of one use of a record.
type Scope struct {
	outer     *Scope
	Variables map[*model.Member]*Variable
	structs   map[*model.Member]*Scope
}

// Inner returns the scope of a record that a member of this one holds. The member
// is nil for a list's item, and the scope itself is nil for a packet.
func (s *Scope) Inner(m *model.Member) *Scope {
	if m != nil && s.structs[m] != nil {
		return s.structs[m] // another branch has the member too
	}
	inner := &Scope{s, map[*model.Member]*Variable{}, map[*model.Member]*Scope{}}
	if m != nil {
		s.structs[m] = inner
	}
	return inner
}

// Lookup returns the variable of an operand that reads a member, and otherwise nil.
func (s *Scope) Lookup(x model.Operand) *Variable {
	path := model.PathOf(x)
	if path == nil {
		return nil
	}
	if v := s.find(path); v != nil {
		return v
	}
	if len(path) > 1 {
		panic(model.Unhandled{Case: x})
	}
	return &Variable{} // only the header of another frame has it
}

func (s *Scope) find(path []*model.Member) *Variable {
	for ; s != nil; s = s.outer {
		if v := s.Variables[path[0]]; v != nil {
			return v
		}
		if inner := s.structs[path[0]]; inner != nil {
			return inner.find(path[1:])
		}
	}
	return nil
}

// BindToZero says that, along some paths, a new variable has no bytes to read.
func (l *Solver) BindToZero(v *Variable, paths Set) { l.Bind(v, &Variable{}, paths) }

// Bind says that, along some paths, a new variable reads the bytes of an old one.
func (l *Solver) Bind(v, to *Variable, paths Set) {
	if v == nil || to == nil {
		return
	}
	for i, b := range v.Bindings {
		if b.to == to {
			v.Bindings[i].paths = l.Or(b.paths, paths)
			return
		}
	}
	v.Bindings = append(v.Bindings, binding{to, paths})
}

// IsRead reports whether a condition has read the variable.
func (v *Variable) IsRead() bool { return v.word != nil }

// width returns how many bits the variable has besides a sign, and whether it has that.
func (v *Variable) width() (width int, signed bool) {
	if !v.Values.Max.Negative() {
		width = bits.Len64(v.Values.Max.Bits())
	}
	if v.Values.Min.Negative() {
		width = max(width, bits.Len64(^v.Values.Min.Bits()))
	}
	return width, v.Values.Min.Negative()
}

func (l *Solver) wordOf(v *Variable) word {
	if v.word == nil {
		width, signed := v.width()
		w := l.newWord(width, signed, v.placed)
		v.word, v.domain = &w, l.between(w, v.Values)
	}
	return *v.word
}

// newWord makes the bits that are not placed yet, highest first. The sign is bit number width.
func (l *Solver) newWord(width int, signed bool, placed map[int]Set) (w word) {
	bit := func(i int) Set {
		if made, ok := placed[i]; ok {
			return made
		}
		return l.newBit()
	}
	if signed {
		sign := bit(width)
		for i := width; i < len(w); i++ {
			w[i] = sign
		}
	}
	for i := width - 1; i >= 0; i-- {
		w[i] = bit(i)
	}
	return w
}
