package compat

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// word is a number in two's complement, lowest bit first. It has room for every int64 and uint64.
type word [65]set

func constant(n model.Num) (w word) {
	for i := range 64 {
		w[i] = set(n.Bits() >> i & 1)
	}
	if n.Negative() {
		w[64] = always
	}
	return w
}

// variable is a number that conditions may read: a context, or one use of a member.
type variable struct {
	values model.Range // what a decoder can find

	word   *word // nil until a condition reads it
	domain set   // where word is within values

	// A variable of the new schema stands for the old one whose bytes it reads.
	bindings []binding
	namesake *variable // it stands for this one until it has a binding
}

type binding struct {
	to    *variable
	paths set
}

// scope gives the variables of one use of a record.
type scope struct {
	outer     *scope
	variables map[*model.Member]*variable
	counts    map[*model.Count]*step
}

func (s *scope) inner() *scope {
	return &scope{s, map[*model.Member]*variable{}, map[*model.Count]*step{}}
}

func (s *scope) lookup(m *model.Member) *variable {
	for ; s != nil; s = s.outer {
		if v := s.variables[m]; v != nil {
			return v
		}
	}
	return nil
}

// logic turns conditions into sets. It is exact for tests against constants. Of two
// variables it knows only that one is less, equal or greater, which errs towards a finding.
type logic struct {
	*diagram
	contexts   map[*model.ContextVar]*variable
	renumbered map[*model.EnumMember]model.Num // the old numbers of new members
	orders     map[[2]word][2]set
	products   map[[2]word]word
}

func newLogic() *logic {
	return &logic{
		diagram:    newDiagram(),
		contexts:   map[*model.ContextVar]*variable{},
		renumbered: map[*model.EnumMember]model.Num{},
		orders:     map[[2]word][2]set{},
		products:   map[[2]word]word{},
	}
}

func (l *logic) wordOf(v *variable) word {
	if v.word == nil {
		width := bits.Len64(v.values.Max.Bits())
		if v.values.Max.Negative() {
			width = 0
		}
		if v.values.Min.Negative() {
			width = max(width, bits.Len64(^v.values.Min.Bits()))
		}
		w := l.newWord(width, v.values.Min.Negative())
		v.word, v.domain = &w, l.between(w, v.values)
	}
	return *v.word
}

func (l *logic) newWord(width int, signed bool) (w word) {
	if signed {
		sign := l.newBit()
		for i := width; i < len(w); i++ {
			w[i] = sign
		}
	}
	for i := width - 1; i >= 0; i-- {
		w[i] = l.newBit()
	}
	return w
}

// order returns where x is less than y, and where they are equal.
func (l *logic) order(x, y word) (less, equal set) {
	less, equal = never, always
	for i := range x {
		a, b := x[i], y[i]
		if i == len(x)-1 {
			a, b = b, a // the sign counts the other way
		}
		same := l.choose(a, b, l.not(b))
		less, equal = l.choose(same, less, b), l.and(same, equal)
	}
	return less, equal
}

// equals returns where x is a constant. It takes half the nodes of order, and a switch asks little else.
func (l *logic) equals(x, constant word) set {
	equal := always
	for i, bit := range x {
		if constant[i] == always {
			equal = l.and(bit, equal)
		} else {
			equal = l.without(equal, bit)
		}
	}
	return equal
}

func (l *logic) between(w word, r model.Range) set {
	below, _ := l.order(w, constant(r.Min))
	above, _ := l.order(constant(r.Max), w)
	return l.not(l.or(below, above))
}

// is returns where a variable lies in a range.
func (l *logic) is(v *variable, r model.Range) set { return l.between(l.wordOf(v), r) }

func only(n model.Num) model.Range { return model.Range{Min: n, Max: n} }

func (l *logic) bind(v, to *variable, paths set) {
	if v == nil || to == nil {
		return
	}
	for i, b := range v.bindings {
		if b.to == to {
			v.bindings[i].paths = l.or(b.paths, paths)
			return
		}
	}
	v.bindings = append(v.bindings, binding{to, paths})
}

// reading is one evaluation of a condition.
type reading struct {
	*logic
	scope  *scope
	paths  set
	domain set
}

// split divides paths into those where c holds and those where it does not.
func (l *logic) split(c model.Cond, s *scope, paths set) (yes, no set) {
	if bound := l.ambiguous(c, s, paths); bound != never {
		yes, no = l.split(c, s, l.and(paths, bound))
		otherYes, otherNo := l.split(c, s, l.without(paths, bound))
		return l.or(yes, otherYes), l.or(no, otherNo)
	}
	r := reading{l, s, paths, always}
	holds := r.holds(c)
	paths = l.and(paths, r.domain)
	return l.and(paths, holds), l.without(paths, holds)
}

// ambiguous finds a variable of c that stands for different old ones along the paths, and returns the paths of one of them.
func (l *logic) ambiguous(c model.Cond, s *scope, paths set) (bound set) {
	model.Operands(c, func(x model.Operand) {
		ref, ok := x.(*model.MemberRef)
		if !ok {
			return
		}
		if v := s.lookup(ref.Member); v != nil && len(v.bindings) > 1 {
			for _, b := range v.bindings {
				if l.meet(paths, b.paths) && !l.within(paths, b.paths) {
					bound = b.paths
				}
			}
		}
	})
	return bound
}

func (r *reading) holds(c model.Cond) set {
	switch c := c.(type) {
	case *model.Not:
		return r.not(r.holds(c.X))
	case *model.And:
		return r.and(r.holds(c.X), r.holds(c.Y))
	case *model.Or:
		return r.or(r.holds(c.X), r.holds(c.Y))
	case *model.Truth:
		_, zero := r.order(r.value(c.X), word{})
		return r.not(zero)
	case *model.Compare:
		x, y := r.value(c.X), r.value(c.Y)
		if isConstant(y) && (c.Op == model.Equal || c.Op == model.NotEqual) {
			equal := r.equals(x, y)
			if c.Op == model.NotEqual {
				return r.not(equal)
			}
			return equal
		}
		less, equal := r.compare(x, y)
		switch c.Op {
		case model.Equal:
			return equal
		case model.NotEqual:
			return r.not(equal)
		case model.Less:
			return less
		case model.LessEqual:
			return r.or(less, equal)
		case model.Greater:
			return r.not(r.or(less, equal))
		}
		return r.not(less)
	}
	return always
}

func isConstant(w word) bool { return slices.Max(w[:]) <= always }

// compare is order, but for two variables it makes up the answer: their exact order takes a diagram of exponential size.
func (r *reading) compare(x, y word) (less, equal set) {
	answer, known := r.orders[[2]word{x, y}]
	switch {
	case known:
	case isConstant(x) || isConstant(y) || x == y:
		answer[0], answer[1] = r.order(x, y)
	case slices.Compare(x[:], y[:]) > 0:
		greater, equal := r.compare(y, x)
		answer = [2]set{r.not(r.or(greater, equal)), equal}
	default:
		equal := r.newBit()
		answer = [2]set{r.without(r.newBit(), equal), equal}
	}
	r.orders[[2]word{x, y}] = answer
	return answer[0], answer[1]
}

func (r *reading) value(x model.Operand) word {
	switch x := x.(type) {
	case *model.MemberRef:
		return r.read(r.resolve(r.scope.lookup(x.Member)))
	case *model.ContextRef:
		return r.read(r.contexts[x.Var])
	case *model.Masked:
		return r.masked(r.value(x.X), r.value(x.Y))
	}
	// A renumbered member is reported once, not at each condition that names it.
	literal := x.(*model.Literal)
	if old, ok := r.renumbered[literal.Member()]; ok {
		return constant(old)
	}
	return constant(literal.Value)
}

func (r *reading) read(v *variable) word {
	w := r.wordOf(v)
	r.domain = r.and(r.domain, v.domain)
	return w
}

func (r *reading) resolve(v *variable) *variable {
	for _, b := range v.bindings {
		if len(v.bindings) == 1 || r.within(r.paths, b.paths) {
			return b.to
		}
	}
	if v.namesake != nil {
		return v.namesake
	}
	return v
}

func (r *reading) masked(x, y word) (w word) {
	if isConstant(x) || isConstant(y) || x == y {
		for i := range w {
			w[i] = r.and(x[i], y[i])
		}
		return w
	}
	if slices.Compare(x[:], y[:]) > 0 {
		x, y = y, x
	}
	w, ok := r.products[[2]word{x, y}]
	if !ok {
		w = r.newWord(64, x[64] != never && y[64] != never)
		r.products[[2]word{x, y}] = w
	}
	return w
}
