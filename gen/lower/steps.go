package lower

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// This file is all that the lowering knows of floats with a step. The arithmetic is that of [model.Steps].

var float64Type = &model.Float{Bits: 64}

func double(f float64) Float { return Float{f, float64Type} }

func asFloat(x Expr, t *model.Float) Expr {
	if from, ok := x.Type().Model.(*model.Float); ok && from.Bits == t.Bits {
		return x
	}
	return Convert{x, TypeOf(t)}
}

func plusFloat(x Expr, f float64) Expr {
	switch {
	case f > 0:
		return Binary{"+", x, double(f)}
	case f < 0:
		return Binary{"-", x, double(-f)}
	}
	return x
}

// sendable returns the condition that an encoder takes a value.
func sendable(t *model.Float, value Expr) Expr {
	if t.Steps.Clamp {
		return Not{apply(IsNaN, Bool, value)}
	}
	return Binary{"&&", Binary{">=", value, Float{*t.Min, t}}, Binary{"<=", value, Float{*t.Max, t}}}
}

// quantize returns the Int64 for a value that is sendable.
func (s scope) quantize(t *model.Float, value Expr) (ops []Op, number Expr) {
	if t.Steps.Clamp {
		clamped := s.local("clamped", TypeOf(t))
		ops, value = append(do(&Let{clamped, value}), limitFloat(t, clamped, always, always)...), clamped
	}
	return ops, round(t, value)
}

// round returns the Int64 for a value within the limits.
func round(t *model.Float, value Expr) Expr {
	steps := plusFloat(asFloat(value, float64Type), -t.Steps.Origin)
	if t.Steps.Size != 1 {
		steps = Binary{"/", steps, double(t.Steps.Size)}
	}
	switch least := t.Steps.Allowed.Min; {
	case !least.Negative():
		return Convert{plusFloat(steps, 0.5), Int64}
	case isExact(t): // above zero, dropping the fraction rounds down
		return plus(Convert{plusFloat(steps, 0.5-float64(least.Int64())), Int64}, least.Int64())
	}
	return apply(Floor, Int64, plusFloat(steps, 0.5))
}

// isExact reports the usual case, in which a float of 32 bits has a power of two for its step and can hold each of its
// integers. Scaling then rounds nothing, and nor does a sum in 64 bits anywhere near a half step.
func isExact(t *model.Float) bool {
	const mostExact = 1 << 24
	fraction, exponent := math.Frexp(t.Steps.Size)
	return t.Bits == 32 && t.Steps.Origin == 0 && fraction == 0.5 && max(exponent, -exponent) < 64 &&
		model.Range{Min: model.Signed(-mostExact), Max: model.Signed(mostExact)}.Covers(t.Form.Range())
}

// limitFloat moves a target up to the min, and down to the max, each if a condition is given and holds.
func limitFloat(t *model.Float, target, up, down Expr) (ops []Op) {
	move := func(may Expr, op string, limit float64) {
		if isPast := Expr(Binary{op, target, Float{limit, t}}); may != nil {
			if may != Expr(always) {
				isPast = join("&&", isPast, may)
			}
			ops = append(ops, when(isPast, do(&Set{target, Float{limit, t}}))...)
		}
	}
	move(up, "<", *t.Min)
	move(down, ">", *t.Max)
	return ops
}

// dequantize gives a target the value of an Int64, which is allowed unless mayBeOutside.
func dequantize(t *model.Float, target, number Expr, mayBeOutside bool) []Op {
	steps := t.Steps
	edge := func(isPast bool, op string, limit model.Num) Expr {
		switch {
		case !isPast:
			return nil
		case mayBeOutside:
			return Binary{op, number, constant(limit, Int64)}
		}
		return always
	}
	up := edge(t.OnGrid(steps.Allowed.Min.Int64()) < *t.Min, ">=", steps.Allowed.Min)
	down := edge(t.OnGrid(steps.Allowed.Max.Int64()) > *t.Max, "<=", steps.Allowed.Max)
	return append(do(&Set{target, onGrid(t, number)}), limitFloat(t, target, up, down)...)
}

func onGrid(t *model.Float, number Expr) Expr {
	in := float64Type
	if isExact(t) {
		in = t
	}
	value := asFloat(number, in)
	if t.Steps.Size != 1 {
		value = Binary{"*", value, Float{t.Steps.Size, in}}
	}
	if t.Steps.Origin != 0 {
		value = plusFloat(Convert{value, value.Type()}, t.Steps.Origin) // the conversion rounds, and so forbids fusing
	}
	return asFloat(value, t)
}

func (r reader) assignSteps(t *model.Float, target, number, at Expr) []Op {
	integer, steps := t.Integer(), r.local("steps", Int64)
	ops, value := r.fitted(integer, number, at)
	var checks []Op
	if !r.lenient {
		checks = r.refuse(outside(steps, integer.Natural(), integer.Allowed), OutOfRange{onGrid(t, steps), t, Range}, at)
	}
	return slices.Concat(ops, do(&Let{steps, value}), checks, dequantize(t, target, steps, r.lenient))
}

func (s scope) checkedSteps(t *model.Float, value Expr) (ops []Op, number Expr) {
	ops, number = s.quantize(t, value)
	return append(s.refuse(opposite(sendable(t, value)), OutOfRange{value, t, Range}, nil), ops...), number
}

// opposite is Negate for a condition that may compare floats.
func opposite(x Expr) Expr {
	if not, ok := x.(Not); ok {
		return not.X
	}
	return Not{x}
}
