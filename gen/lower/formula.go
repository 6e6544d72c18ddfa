package lower

import "github.com/pktgen/pktgen/internal/model"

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
	switch x := x.(type) {
	case *model.Literal:
		if t.Kind == IsInteger {
			return Const{Literal: model.Literal{Value: t.Scalar.FromBits(x.Value.Bits()), Hex: x.Hex, Enum: t.Enum()}, Of: t}
		}
		return Const{Literal: model.Literal{Value: x.Value, Version: x.Version}, Of: t}
	case *model.Select:
		if t == Bool && x.IsCondition() {
			return s.condition(x.When)
		}
	case *model.MemberRef, *model.InnerRef, *model.ContextRef, *model.Masked, *model.Arithmetic, *model.Measure:
	}
	if t != Bool {
		return As(s.own(x), t)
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
	switch x.Function {
	case model.TagOf:
		return apply(TagOf, t, of)
	case model.Len:
		if text, ok := model.TypeOf(x.Of).(*model.Text); ok {
			return As(textUnits(text, of), t)
		}
		return As(lengthOf(of), t)
	case model.Ones:
		return setBits(x.Of, of, t)
	}
	panic(model.Unhandled{Case: x.Function})
}

// setBits counts the ones in the value of an operand.
func setBits(x model.Operand, value Expr, t Type) Expr {
	if number := model.IntOf(x); number != nil {
		return As(apply(Ones, Length, As(As(value, unsigned(number.Member.Bits)), Uint64)), t)
	}
	width := 8
	if list, ok := model.TypeOf(x).(*model.List); ok {
		width = list.Item.(*model.Int).Member.Bits
	}
	return apply(OnesOfAll, t, value, length(width))
}

var shiftCounts = model.Range{Max: model.Uint(63)}

func (s scope) arithmetic(x *model.Arithmetic) Expr {
	t := TypeOf(x.Type)
	a, b := s.number(x.X, t), s.number(x.Y, t)
	needsHelper := model.RangeOf(x.X).Min.Negative() || model.RangeOf(x.Y).Min.Cmp(model.Num{}) <= 0 || mayFail(x.Y)
	switch x.Op {
	case model.ShiftLeft:
		return s.shifted(a, "<<", ShiftLeft, x.Y)
	case model.ShiftRight:
		return s.shifted(a, ">>", ShiftRight, x.Y)
	case model.Divide:
		if needsHelper {
			return apply(Quotient, t, a, b)
		}
	case model.Remainder:
		if needsHelper {
			return apply(Remainder, t, a, b)
		}
	case model.Add, model.Subtract, model.Multiply, model.BitAnd, model.BitOr, model.BitXor:
	}
	return Binary{string(x.Op), a, b}
}

// shifted uses the operator where every target agrees on it, and otherwise the helper.
func (s scope) shifted(value Expr, operator string, helper Builtin, count model.Operand) Expr {
	if is[Const](value) { // or it would take the type of its surroundings
		value = Convert{value, value.Type()}
	}
	switch {
	case shiftCounts.Covers(model.RangeOf(count)) && !mayFail(count):
		return Binary{operator, value, s.number(count, Length)}
	case is[*model.Literal](count):
		return shift(shift(value, operator, 63), operator, 1)
	}
	return apply(helper, value.Type(), value, s.number(count, Uint64))
}

// refuseFault refuses the values for which a formula fails.
func (s scope) refuseFault(x model.Operand, at Expr) []Op {
	return s.refuse(s.fault(x), Bad{model.Unworkable(x)}, at)
}

// resultOf returns a complaint about a formula's result, without that if it would tell a secret.
func resultOf(x model.Operand, c Complaint) Problem {
	if model.IsSecret(x) {
		return Bad{c.Before + model.SecretResult + c.After}
	}
	return c
}

// worked returns an operand as a type, and the checks that it does not fail and is allowed. The words stand around a result that is not.
func (s scope) worked(x model.Operand, t Type, allowed model.Range, before, after string, at Expr) (checks []Op, value Expr) {
	if checks = s.refuseFault(x, at); allowed.Covers(model.RangeOf(x)) {
		return checks, s.number(x, t)
	}
	result := s.local("result", s.own(x).Type())
	checks = append(checks, &Let{result, s.own(x)})
	checks = append(checks, s.refuse(outside(result, model.RangeOf(x), allowed), resultOf(x, Complaint{before, result, after}), at)...)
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
