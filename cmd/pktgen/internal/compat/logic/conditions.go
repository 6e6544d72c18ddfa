package logic

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// reading is one evaluation of a condition.
type reading struct {
	*Solver
	scope  *Scope
	paths  Set
	domain Set
	fails  Set // where a formula has no result
}

func (l *Solver) reading(s *Scope, paths Set) *reading { return &reading{l, s, paths, Always, Never} }

// Split divides paths into those where c holds and those where it does not. Those where it fails are in neither.
func (l *Solver) Split(c model.Cond, s *Scope, paths Set) (yes, no Set) {
	yes, no, _ = l.split(c, s, paths)
	return yes, no
}

func (l *Solver) split(c model.Cond, s *Scope, paths Set) (yes, no, fails Set) {
	if bound := l.ambiguous(c, s, paths); bound != Never {
		yes, no, fails = l.split(c, s, l.And(paths, bound))
		otherYes, otherNo, otherFails := l.split(c, s, l.Without(paths, bound))
		return l.Or(yes, otherYes), l.Or(no, otherNo), l.Or(fails, otherFails)
	}
	r := l.reading(s, paths)
	holds := r.holds(c)
	paths = l.And(paths, r.domain)
	works := l.Without(paths, r.fails)
	return l.And(works, holds), l.Without(works, holds), l.And(paths, r.fails)
}

// ambiguous finds a variable of c that stands for different old ones along the paths, and returns the paths of one of them.
func (l *Solver) ambiguous(c model.Cond, s *Scope, paths Set) (bound Set) {
	model.Operands(c, func(x model.Operand) {
		if v := s.Lookup(x); v != nil && len(v.Bindings) > 1 {
			for _, b := range v.Bindings {
				if l.Meet(paths, b.paths) && !l.Within(paths, b.paths) {
					bound = b.paths
				}
			}
		}
	})
	return bound
}

func (r *reading) holds(c model.Cond) Set {
	switch c := c.(type) {
	case *model.Not:
		return r.not(r.holds(c.X))
	case *model.And:
		both := r.holds(c.X)
		r.onlyIf(both, func() { both = r.And(both, r.holds(c.Y)) })
		return both
	case *model.Or:
		either := r.holds(c.X)
		r.onlyIf(r.not(either), func() { either = r.Or(either, r.holds(c.Y)) })
		return either
	case *model.Truth:
		_, zero := r.order(r.value(c.X), word{})
		return r.not(zero)
	case *model.Compare:
		x, y := r.value(c.X), r.value(c.Y)
		if _, isContext := c.X.(*model.ContextRef); isContext {
			y = constant(c.Y.(*model.Literal).Value) // a context is in its own schema's numbers
		}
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
			return r.Or(less, equal)
		case model.Greater:
			return r.not(r.Or(less, equal))
		case model.GreaterEqual:
			return r.not(less)
		}
	case nil:
		return Always
	}
	panic(model.Unhandled{Case: c})
}

func isConstant(w word) bool { return slices.Max(w[:]) <= Always }

// compare is order, but for two variables it makes up the answer: their exact order takes a diagram of exponential size.
func (r *reading) compare(x, y word) (less, equal Set) {
	answer, known := r.orders[[2]word{x, y}]
	switch {
	case known:
	case isConstant(x) || isConstant(y) || x == y:
		answer[0], answer[1] = r.order(x, y)
	case slices.Compare(x[:], y[:]) > 0:
		greater, equal := r.compare(y, x)
		answer = [2]Set{r.not(r.Or(greater, equal)), equal}
	default:
		equal := r.newBit()
		answer = [2]Set{r.Without(r.newBit(), equal), equal}
	}
	r.orders[[2]word{x, y}] = answer
	return answer[0], answer[1]
}

func (r *reading) value(x model.Operand) word {
	switch x := x.(type) {
	case *model.MemberRef, *model.InnerRef:
		return r.read(r.resolve(r.scope.Lookup(x)))
	case *model.ContextRef:
		r.domain = r.And(r.domain, r.Contexts[x.Var].domain)
		return r.context(x.Var)
	case *model.Masked:
		return r.masked(r.value(x.X), r.value(x.Y))
	case *model.Arithmetic:
		return r.arithmetic(x)
	case *model.Select:
		return r.selected(x)
	case *model.Measure:
		return r.measure(x)
	case *model.Literal:
		// A renumbered member is reported once, not at each condition that names it.
		if old, ok := r.Renumbered[x.Member()]; ok {
			return constant(old)
		}
		return constant(x.Value)
	default:
		panic(model.Unhandled{Case: x})
	}
}

func (r *reading) read(v *Variable) word {
	w := r.wordOf(v)
	r.domain = r.And(r.domain, v.domain)
	return w
}

func (r *reading) resolve(v *Variable) *Variable {
	for _, b := range v.Bindings {
		if len(v.Bindings) == 1 || r.Within(r.paths, b.paths) {
			return b.to
		}
	}
	if v.Namesake != nil {
		return v.Namesake
	}
	return v
}

func (r *reading) masked(x, y word) (w word) {
	if isConstant(x) || isConstant(y) || x == y {
		for i := range w {
			w[i] = r.And(x[i], y[i])
		}
		return w
	}
	if slices.Compare(x[:], y[:]) > 0 {
		x, y = y, x
	}
	w, ok := r.products[[2]word{x, y}]
	if !ok {
		w = r.newWord(64, x[64] != Never && y[64] != Never, nil)
		r.products[[2]word{x, y}] = w
	}
	return w
}
