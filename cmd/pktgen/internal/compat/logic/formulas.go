package logic

import "github.com/pktgen/pktgen/internal/model"

// The solver does no arithmetic. The result of a step is a new variable, and the same step on the same operands gets the
// same one. So formulas are equal if their trees are, whatever their fields are called, and however their conditions are worded.

// Formula is an operand where it stands.
type Formula struct {
	X     model.Operand
	Scope *Scope
}

// Formula returns the formula that only reads the variable.
func (v *Variable) Formula() Formula {
	m := &model.Member{}
	return Formula{&model.MemberRef{Member: m}, &Scope{Variables: map[*model.Member]*Variable{m: v}}}
}

// step is an operator or a function, and its operands.
type step struct {
	name string
	x, y word
}

// outcome is what a step gives, and where it fails if it is worked out in I64 and in U64.
type outcome struct {
	result word
	fails  [2]Set
}

// Differ returns those of the paths on which a new formula is not the old one.
func (l *Solver) Differ(old, new Formula, paths Set) Set { return l.DifferFor(nil, old, new, paths) }

// DifferFor is Differ for the values of a new context, whose enum may have other numbers than before.
func (l *Solver) DifferFor(v *model.ContextVar, old, new Formula, paths Set) Set {
	if bound := l.ambiguous(&model.Truth{X: new.X}, new.Scope, paths); bound != Never {
		return l.Or(l.DifferFor(v, old, new, l.And(paths, bound)), l.DifferFor(v, old, new, l.Without(paths, bound)))
	}
	before, after := l.reading(old.Scope, paths), l.reading(new.Scope, paths)
	was, now := before.value(old.X), after.value(new.X)
	if numbers := l.numberings[v]; numbers != nil {
		was = l.renumbered(was, numbers)
	}
	if was == now && l.Within(after.fails, before.fails) {
		return Never
	}
	return paths
}

// Failing returns those of the paths on which a condition has no result.
func (l *Solver) Failing(c model.Cond, s *Scope, paths Set) Set {
	_, _, fails := l.split(c, s, paths)
	return fails
}

func (r *reading) arithmetic(x *model.Arithmetic) word {
	a, b := r.value(x.X), r.value(x.Y)
	known := r.outcomeOf(step{string(x.Op), a, b})
	in := x.Type.Member.Range()
	fits := in.Covers(model.RangeOf(x.X).Union(model.RangeOf(x.Y)))
	switch x.Op {
	case model.BitAnd:
		fits = true
	case model.Divide, model.Remainder:
		r.fail(r.equals(b, word{}))
	case model.ShiftLeft, model.ShiftRight:
		r.fail(b[len(b)-1])
	case model.Add, model.Subtract, model.Multiply, model.BitOr, model.BitXor:
	}
	if x.Overflows || !fits {
		fails := &known.fails[0]
		if !x.Type.Member.Signed {
			fails = &known.fails[1]
		}
		if *fails == Never {
			*fails = r.newBit()
		}
		r.fail(*fails)
	}
	return known.result
}

func (r *reading) selected(x *model.Select) (w word) {
	var then, otherwise word
	holds := r.holds(x.When)
	r.onlyIf(holds, func() { then = r.value(x.Then) })
	r.onlyIf(r.not(holds), func() { otherwise = r.value(x.Else) })
	for i := range w {
		w[i] = r.choose(holds, then[i], otherwise[i])
	}
	return w
}

// measure knows a list, text or bytes by its variable, which is its length.
func (r *reading) measure(x *model.Measure) word {
	of := r.value(x.Of)
	switch x.Function {
	case model.Len:
		return of
	case model.Ones, model.TagOf:
	}
	var width model.Num // at which a negative number's bits are counted
	model.WalkType(model.TypeOf(x.Of), func(t model.Type) {
		if number, ok := t.(*model.Int); ok && number.Member.Signed {
			width = model.Signed(int64(number.Member.Bits))
		}
	})
	return r.outcomeOf(step{string(x.Function), of, constant(width)}).result
}

func (r *reading) outcomeOf(s step) *outcome {
	if r.outcomes[s] == nil {
		r.outcomes[s] = &outcome{result: r.newWord(64, true, nil)}
	}
	return r.outcomes[s]
}

func (r *reading) fail(where Set) { r.fails = r.Or(r.fails, where) }

// onlyIf runs a part of the evaluation that is passed over elsewhere, and so cannot fail there.
func (r *reading) onlyIf(reached Set, evaluate func()) {
	before := r.fails
	r.fails = Never
	evaluate()
	r.fails = r.Or(before, r.And(reached, r.fails))
}
