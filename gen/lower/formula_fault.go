package lower

import (
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// mayFail errs on the side of true.
func mayFail(x model.Operand) (may bool) {
	model.Inspect(x, func(x model.Operand) {
		switch x := x.(type) {
		case *model.Arithmetic:
			ys := model.RangeOf(x.Y)
			isRisky := (x.Op.Divides() || x.Op.Shifts()) && ys.Min.Cmp(model.Num{}) <= 0
			may = may || x.Overflows || isRisky || !x.Type.Member.Range().Covers(ys.Union(model.RangeOf(x.X)))
		case *model.Select:
			may = may || !x.Type.Member.Range().Covers(model.RangeOf(x.Then).Union(model.RangeOf(x.Else)))
		case *model.MemberRef, *model.InnerRef, *model.ContextRef, *model.Literal, *model.Masked, *model.Measure:
		}
	}, nil)
	return may
}

// fault returns the condition that an operand fails, or nil.
func (s scope) fault(x model.Operand) Expr {
	switch x := x.(type) {
	case *model.Arithmetic:
		if x.Op.Masks() {
			return join("||", s.fault(x.X), s.fault(x.Y))
		}
		return join("||", s.misfit(x.X, x.Type), s.misfit(x.Y, x.Type), s.stepFault(x))
	case *model.Select:
		return join("||", s.conditionFault(x.When), s.faultIf(x.When, s.misfit(x.Then, x.Type)), s.faultIf(model.Negate(x.When), s.misfit(x.Else, x.Type)))
	case *model.Measure:
		return s.fault(x.Of)
	case *model.MemberRef, *model.InnerRef, *model.ContextRef, *model.Literal, *model.Masked:
	}
	return nil
}

// misfit returns the condition that an operand fails, or does not fit the type of a step.
func (s scope) misfit(x model.Operand, step *model.Int) Expr {
	return join("||", s.fault(x), s.beyond(x, step.Member.Range()))
}

// beyond is outside for an operand.
func (s scope) beyond(x model.Operand, allowed model.Range) Expr {
	if allowed.Covers(model.RangeOf(x)) {
		return nil
	}
	return outside(s.own(x), model.RangeOf(x), allowed)
}

func (s scope) faultIf(c model.Cond, fault Expr) Expr {
	if fault == nil {
		return nil
	}
	return join("&&", s.condition(c), fault)
}

func (s scope) conditionFault(c model.Cond) Expr {
	switch c := c.(type) {
	case *model.Not:
		return s.conditionFault(c.X)
	case *model.And:
		return join("||", s.conditionFault(c.X), s.faultIf(c.X, s.conditionFault(c.Y)))
	case *model.Or:
		return join("||", s.conditionFault(c.X), s.faultIf(model.Negate(c.X), s.conditionFault(c.Y)))
	case *model.Compare:
		return join("||", s.fault(c.X), s.fault(c.Y))
	case *model.Truth:
	}
	return nil
}

// stepFault returns the condition that a step fails for operands that fit its type.
func (s scope) stepFault(x *model.Arithmetic) (fault Expr) {
	switch x.Op {
	case model.Divide, model.Remainder:
		if model.RangeOf(x.Y).Has(model.Num{}) {
			fault = with(s.own(x.Y), "==", 0)
		}
	case model.ShiftLeft, model.ShiftRight:
		fault = s.beyond(x.Y, model.U64.Range())
	case model.Add, model.Subtract, model.Multiply, model.BitAnd, model.BitOr, model.BitXor:
	}
	if !x.Overflows {
		return fault
	}
	if varying, fits, ok := fittingRange(x); ok {
		return join("||", fault, s.beyond(varying, fits))
	}
	return join("||", fault, s.overflow(x))
}

// fittingRange returns, for a step with one literal, the other operand and the values of it whose results fit.
func fittingRange(x *model.Arithmetic) (varying model.Operand, fitting model.Range, ok bool) {
	first, isFirst := x.X.(*model.Literal)
	second, isSecond := x.Y.(*model.Literal)
	if !isFirst && !isSecond || isFirst && x.Op.Divides() {
		return nil, fitting, false
	}
	in, varying := x.Type.Member.Range(), x.X
	if isFirst {
		varying = x.Y
	}
	fits := func(n model.Num) bool {
		a, b := n, n
		if isFirst {
			a = first.Value
		} else {
			b = second.Value
		}
		result, exact := x.Op.Apply(a, b)
		return exact && in.Has(result)
	}
	for _, good := range []model.Num{{}, in.Max, in.Min} { // the results move one way, so those that fit lie together
		if fits(good) {
			return varying, model.Range{Min: lastFitting(good, in.Min, fits), Max: lastFitting(good, in.Max, fits)}, true
		}
	}
	return nil, fitting, false
}

// lastFitting returns the number that is nearest to an edge, of those from good on that fit.
func lastFitting(good, edge model.Num, fits func(model.Num) bool) model.Num {
	for !fits(edge) {
		gap, _ := model.Subtract.Apply(edge, good)
		half, _ := model.Divide.Apply(gap, model.Uint(2))
		switch middle, _ := model.Add.Apply(good, half); {
		case middle == good || middle == edge:
			return good
		case fits(middle):
			good = middle
		default:
			edge = middle
		}
	}
	return edge
}

// overflow tells from a step's result, which has wrapped around, whether it did.
func (s scope) overflow(x *model.Arithmetic) Expr {
	t := TypeOf(x.Type)
	a, b, result := s.number(x.X, t), s.number(x.Y, t), s.arithmetic(x)
	signsDiffer := func(p, q, r, u Expr) Expr { return with(Binary{"&", Binary{"^", p, q}, Binary{"^", r, u}}, "<", 0) }
	var leastByMinusOne Expr
	switch signed := t.Scalar.Signed; x.Op {
	case model.Add:
		if signed {
			return signsDiffer(a, result, b, result)
		}
		return Binary{"<", result, a}
	case model.Subtract:
		if signed {
			return signsDiffer(a, b, a, result)
		}
		return Binary{"<", a, b}
	case model.Multiply:
		if signed {
			leastByMinusOne = join("&&", with(a, "==", -1), with(b, "==", math.MinInt64))
		}
		return join("||", join("&&", with(a, "!=", 0), Binary{"!=", apply(Quotient, t, result, a), b}), leastByMinusOne)
	case model.Divide:
		return join("&&", with(a, "==", math.MinInt64), with(b, "==", -1))
	case model.ShiftLeft:
		return Binary{"!=", s.shifted(result, ">>", ShiftRight, x.Y), a}
	case model.Remainder, model.ShiftRight, model.BitAnd, model.BitOr, model.BitXor:
	}
	panic(model.Unhandled{Case: x.Op})
}
