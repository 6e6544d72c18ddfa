// Package logic reasons about conditions for all values at once. A condition becomes the set of values for which it holds.
package logic

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// word is a number in two's complement, lowest bit first. It has room for every int64 and uint64.
type word [65]Set

func constant(n model.Num) (w word) {
	for i := range 64 {
		w[i] = Set(n.Bits() >> i & 1)
	}
	if n.Negative() {
		w[64] = Always
	}
	return w
}

// Solver turns conditions into sets. It is exact for tests against constants. Of two
// variables it knows only that one is less, equal or greater, which errs towards a finding.
type Solver struct {
	*diagram
	Contexts      map[*model.ContextVar]*Variable      // an old context and its new self have one
	Renumbered    map[*model.EnumMember]model.Num      // the old numbers of new members, of enums that are sent
	numberings    map[*model.ContextVar][][2]model.Num // see Renumber
	renumberings  map[*model.ContextVar]word           // what those make of each context
	contextLevels int32                                // their bits are the first
	orders        map[[2]word][2]Set
	products      map[[2]word]word
	outcomes      map[step]*outcome
}

// NewSolver returns a solver that knows no variables.
func NewSolver() *Solver {
	return &Solver{
		diagram:      newDiagram(),
		Contexts:     map[*model.ContextVar]*Variable{},
		Renumbered:   map[*model.EnumMember]model.Num{},
		numberings:   map[*model.ContextVar][][2]model.Num{},
		renumberings: map[*model.ContextVar]word{},
		outcomes:     map[step]*outcome{},
		orders:       map[[2]word][2]Set{},
		products:     map[[2]word]word{},
	}
}

// Try runs one packet's work within the bounds. If it goes past them, the sets that it made
// are void and the result is ErrIntricate, but the solver is fit for the next packet.
func (l *Solver) Try(work func()) (err error) {
	mark := len(l.nodes)
	defer func() {
		l.bounded = false
		switch fault := recover().(type) {
		case nil:
		case exhausted:
			l.forget(mark)
			clear(l.orders)
			clear(l.products)
			clear(l.outcomes)
			err = ErrIntricate
		default:
			panic(fault)
		}
	}()
	l.bounded, l.work = true, 0
	work()
	return nil
}

// order returns where x is less than y, and where they are equal.
func (l *Solver) order(x, y word) (less, equal Set) {
	less, equal = Never, Always
	for i := range x {
		a, b := x[i], y[i]
		if i == len(x)-1 {
			a, b = b, a // the sign counts the other way
		}
		same := l.choose(a, b, l.not(b))
		less, equal = l.choose(same, less, b), l.And(same, equal)
	}
	return less, equal
}

// equals returns where x is a constant. It takes half the nodes of order, and a switch asks little else.
func (l *Solver) equals(x, constant word) Set {
	equal := Always
	for i, bit := range x {
		if constant[i] == Always {
			equal = l.And(bit, equal)
		} else {
			equal = l.Without(equal, bit)
		}
	}
	return equal
}

func (l *Solver) between(w word, r model.Range) Set {
	below, _ := l.order(w, constant(r.Min))
	above, _ := l.order(constant(r.Max), w)
	return l.not(l.Or(below, above))
}

// Is returns where a variable lies in a range.
func (l *Solver) Is(v *Variable, r model.Range) Set { return l.between(l.wordOf(v), r) }

// Only returns the range of one number.
func Only(n model.Num) model.Range { return model.Range{Min: n, Max: n} }

// Fix gives a variable a value that it has on some of the paths: the first wanted one that it can have, or else
// the least that is not negative, or else the least. It returns what the paths then ask of the other variables.
func (l *Solver) Fix(v *Variable, paths Set, allowed model.Range, wanted ...model.Num) (model.Num, Set) {
	for _, n := range wanted {
		if rest := l.assume(paths, v, n); allowed.Has(n) && v.Values.Has(n) && rest != Never {
			return n, rest
		}
	}
	left := l.And(paths, l.Is(v, allowed))
	if left == Never {
		return wanted[0], paths
	}
	var bits uint64
	negative := false
	for i, bit := range slices.Backward(v.word[:]) {
		if narrowed := l.Without(left, bit); narrowed != Never {
			left = narrowed
		} else if i == 64 {
			negative = true
		} else {
			bits |= 1 << i
		}
	}
	n := model.Uint(bits)
	if negative {
		n = model.Signed(int64(bits))
	}
	return n, l.assume(paths, v, n)
}

// assume returns the paths with a variable's bits put in, so that the set shrinks with each one that is fixed.
func (l *Solver) assume(paths Set, v *Variable, n model.Num) Set {
	known, value := map[int32]bool{}, constant(n)
	for i, bit := range l.wordOf(v) {
		if bit > Always {
			known[l.nodes[bit].level] = value[i] == Always
		}
	}
	return l.restrict(paths, known, map[Set]Set{})
}
