package lower

import (
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// A formula is lowered twice. Its value is an expression that never traps, and means nothing if the formula fails.
// Its fault is the condition that it does fail, or nil. So a formula fits wherever an expression does.

// own returns an operand as an integer of its own type.
func (s scope) own(x model.Operand) Expr {
	if literal, ok := x.(*model.Literal); ok {
		return s.number(x, integer(model.Scalar{Bits: 64, Signed: model.I64.Range().Has(literal.Value)}))
	}
	value := s.operand(x, Type{})
	if value.Type() == Bool {
		return apply(BitOfBool, unsigned(8), value)
	}
	return value
}

// number returns an operand's low bits as an integer of a type, or whether it is set as a bool.
func (s scope) number(x model.Operand, t Type) Expr {
	literal, isLiteral := x.(*model.Literal)
	chosen, _ := x.(*model.Select)
	switch {
	case isLiteral && t.Kind == IsInteger:
		return Const{Literal: model.Literal{Value: t.Scalar.FromBits(literal.Value.Bits()), Hex: literal.Hex, Enum: t.Enum()}, Of: t}
	case isLiteral:
		return Const{Literal: model.Literal{Value: literal.Value, Version: literal.Version}, Of: t}
	case t != Bool:
		return As(s.own(x), t)
	case chosen != nil && chosen.IsCondition():
		return s.condition(chosen.When)
	}
	if value := s.operand(x, Bool); value.Type() == Bool {
		return value
	}
	return with(s.own(x), "!=", 0)
}

func (s scope) selection(x *model.Select) Expr {
	t := TypeOf(x.Type)
	if x.IsCondition() {
		return As(apply(BitOfBool, unsigned(8), s.condition(x.When)), t)
	}
	return apply(Choose, t, s.condition(x.When), s.number(x.Then, t), s.number(x.Else, t))
}

func (s scope) measure(x *model.Measure) Expr {
	t, of := TypeOf(x.Type), s.operand(x.Of, Type{})
	text, isText := model.TypeOf(x.Of).(*model.Text)
	switch x.Function {
	case model.TagOf:
		return apply(TagOf, t, of)
	case model.Len:
		if isText {
			return As(textUnits(text, of), t)
		}
		return As(lengthOf(of), t)
	case model.Ones:
	}
	if number := model.IntOf(x.Of); number != nil {
		return As(apply(Ones, Length, As(As(of, unsigned(number.Member.Bits)), Uint64)), t)
	}
	width := 8
	if list, ok := model.TypeOf(x.Of).(*model.List); ok {
		width = list.Item.(*model.Int).Member.Bits
	}
	return apply(OnesOfAll, t, of, length(width))
}

var shiftCounts = model.Range{Max: model.Uint(63)}

func (s scope) arithmetic(x *model.Arithmetic) Expr {
	t := TypeOf(x.Type)
	a, b := s.number(x.X, t), s.number(x.Y, t)
	switch xs, ys := model.RangeOf(x.X), model.RangeOf(x.Y); x.Op {
	case model.ShiftLeft, model.ShiftRight:
		return s.shifted(a, x.Op, x.Y)
	case model.Divide, model.Remainder:
		if xs.Min.Negative() || ys.Min.Cmp(model.Num{}) <= 0 || mayFail(x.Y) {
			return apply(map[model.ArithmeticOp]Builtin{model.Divide: Quotient, model.Remainder: Remainder}[x.Op], t, a, b)
		}
	case model.Add, model.Subtract, model.Multiply, model.BitAnd, model.BitOr, model.BitXor:
	}
	return Binary{string(x.Op), a, b}
}

func (s scope) shifted(value Expr, op model.ArithmeticOp, count model.Operand) Expr {
	if is[Const](value) { // or it would take the type of its surroundings
		value = Convert{value, value.Type()}
	}
	switch {
	case shiftCounts.Covers(model.RangeOf(count)) && !mayFail(count):
		return Binary{string(op), value, s.number(count, Length)}
	case is[*model.Literal](count):
		return shift(shift(value, string(op), 63), string(op), 1)
	}
	return apply(map[model.ArithmeticOp]Builtin{model.ShiftLeft: ShiftLeft, model.ShiftRight: ShiftRight}[op], value.Type(), value, s.number(count, Uint64))
}

// mayFail errs on the side of true.
func mayFail(x model.Operand) (may bool) {
	model.Inspect(x, func(x model.Operand) {
		if step, ok := x.(*model.Arithmetic); ok {
			ys := model.RangeOf(step.Y)
			isRisky := step.Op == model.Divide || step.Op == model.Remainder || step.Op == model.ShiftLeft || step.Op == model.ShiftRight
			may = may || step.Overflows || isRisky && ys.Min.Cmp(model.Num{}) <= 0 || !step.Type.Member.Range().Covers(ys.Union(model.RangeOf(step.X)))
		} else if chosen, ok := x.(*model.Select); ok {
			may = may || !chosen.Type.Member.Range().Covers(model.RangeOf(chosen.Then).Union(model.RangeOf(chosen.Else)))
		}
	}, nil)
	return may
}

// fault returns the condition that an operand fails, or nil.
func (s scope) fault(x model.Operand) Expr {
	switch x := x.(type) {
	case *model.Arithmetic:
		if x.Op == model.BitAnd {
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
	if !isFirst && !isSecond || isFirst && x.Op == model.Divide {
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
		return Binary{"!=", s.shifted(result, model.ShiftRight, x.Y), a}
	case model.Remainder, model.ShiftRight, model.BitAnd, model.BitOr, model.BitXor:
	}
	panic(model.Unhandled{Case: x.Op})
}

// refuseFault refuses the values for which a formula fails.
func (s scope) refuseFault(x model.Operand, at Expr) []Op {
	return s.refuse(s.fault(x), Bad{model.Unworkable(x)}, at)
}

// worked returns an operand as a type, and the checks that it does not fail and is allowed. The words stand around a result that is not.
func (s scope) worked(x model.Operand, t Type, allowed model.Range, before, after string, at Expr) (checks []Op, value Expr) {
	if checks = s.refuseFault(x, at); allowed.Covers(model.RangeOf(x)) {
		return checks, s.number(x, t)
	}
	result := s.local("result", s.own(x).Type())
	checks = append(checks, &Let{result, s.own(x)})
	checks = append(checks, s.refuse(outside(result, model.RangeOf(x), allowed), Complaint{before, result, after}, at)...)
	if is[*model.Literal](x) {
		return checks, s.number(x, t)
	}
	if t == Bool {
		return checks, with(result, "!=", 0)
	}
	return checks, As(result, t)
}

// follow lowers what a packet does to the context. It changes nothing unless all the new values are good.
func (s scope) follow(p *model.Packet) (ops []Op) {
	var sets []Op
	for _, set := range p.Sets {
		target := Context{set.Var}
		checks, value := s.worked(set.To, target.Type(), set.Var.Range(), "it would set "+set.Var.Name+" to ", set.Var.Unsettable(), nil)
		if ops = append(ops, checks...); len(p.Sets) > 1 && !is[Const](value) {
			next := &Var{Field: set.Var.Name, Of: target.Type()}
			ops, value = append(ops, &Let{next, value}), next
		}
		sets = append(sets, &Set{target, value})
	}
	return append(ops, sets...)
}
