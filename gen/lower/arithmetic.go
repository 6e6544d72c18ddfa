package lower

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// These make expressions, and leave out what a person would not write, such as x + 0.

func constant(n model.Num, t Type) Const { return Const{Literal: model.Literal{Value: n}, Of: t} }

func length(n int) Const { return constant(model.Signed(int64(n)), Length) }

func hex(n uint64, t Type) Const {
	return Const{Literal: model.Literal{Value: model.Uint(n), Hex: true}, Of: t}
}

var always = constant(model.Uint(1), Bool)

// ConstantOf returns the value of x, if it is a constant. A nil x is zero.
func ConstantOf(x Expr) (int, bool) {
	c, ok := x.(Const)
	return int(c.Value.Int64()), ok || x == nil
}

// with returns x, an operator and a constant of the same type.
func with(x Expr, op string, n int64) Expr { return Binary{op, x, constant(model.Signed(n), x.Type())} }

func plus(x Expr, n int64) Expr {
	if c, ok := x.(Const); ok {
		return constant(c.Value.Plus(n), c.Of)
	}
	if sum, ok := x.(Binary); ok && sum.Op == "+" {
		if more, ok := ConstantOf(sum.Y); ok {
			return plus(sum.X, n+int64(more))
		}
	}
	switch {
	case n > 0:
		return with(x, "+", n)
	case n < 0:
		return with(x, "-", -n)
	}
	return x
}

func times(x Expr, n int) Expr {
	if c, ok := x.(Const); ok {
		return constant(model.Signed(c.Value.Int64()*int64(n)), c.Of)
	}
	return unlessNeutral(x, "*", n, 1)
}

func over(x Expr, n int) Expr {
	if c, ok := x.(Const); ok {
		return constant(model.Signed(c.Value.Int64()/int64(n)), c.Of)
	}
	return unlessNeutral(x, "/", n, 1)
}

// overUp is over, rounded up.
func overUp(x Expr, n int) Expr { return over(plus(x, int64(n-1)), n) }

func shift(x Expr, op string, n int) Expr { return unlessNeutral(x, op, n, 0) }

func unlessNeutral(x Expr, op string, n, neutral int) Expr {
	if n == neutral {
		return x
	}
	return with(x, op, int64(n))
}

func mask(x Expr, bits uint64) Expr { return Binary{"&", x, hex(bits, x.Type())} }

// join puts an operator between those operands that are not nil. It returns nil if all are.
func join(op string, operands ...Expr) (all Expr) {
	for _, x := range operands {
		if all == nil {
			all = x
		} else if x != nil {
			all = Binary{op, all, x}
		}
	}
	return all
}

// Terms undoes a run of one operator.
func Terms(op string, x Expr) []Expr {
	if b, ok := x.(Binary); ok && b.Op == op {
		return slices.Concat(Terms(op, b.X), Terms(op, b.Y))
	}
	return []Expr{x}
}

// As returns a number in another type, with no needless conversion.
func As(x Expr, to Type) Expr {
	if from := x.Type(); from == to || to.Enum() != nil && from.Enum() == to.Enum() {
		return x
	}
	if c, ok := x.(Const); ok && !c.Value.Negative() {
		c.Of = to
		return c
	}
	if inner, ok := x.(Convert); ok && inner.X.Type().Kind != IsValue && (keepsAll(inner) || to.Kind == IsInteger && to.Scalar.Bits <= leastBits(inner.To)) {
		return As(inner.X, to)
	}
	return Convert{x, to}
}

func leastBits(t Type) int {
	if t.Kind == IsLength {
		return 32
	}
	return t.Scalar.Bits
}

// keepsAll reports whether a conversion changes no number.
func keepsAll(c Convert) bool {
	from, to := c.X.Type(), model.Scalar{Bits: leastBits(c.To), Signed: c.To.Kind == IsLength || c.To.Scalar.Signed}
	if from.Kind == IsLength {
		return c.To == Int64
	}
	return to.Range().Covers(from.Scalar.Range())
}

func apply(function Builtin, result Type, args ...Expr) Expr {
	return Apply{Function: function, Args: args, Result: result}
}

func textUnits(t *model.Text, value Expr) Expr {
	return Apply{TextUnits, []Expr{value}, Length, t.Charset}
}

func lengthOf(value Expr) Expr { return apply(Len, Length, value) }

// since returns the bytes from a position up to the cursor.
func since(position Expr) Expr { return apply(Distance, Length, position, Here{}) }

func here(offset int) Expr { return Here{length(offset)} }

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// Negate returns the opposite of a condition that compares no floats.
func Negate(x Expr) Expr {
	if not, ok := x.(Not); ok {
		return not.X
	}
	b, ok := x.(Binary)
	switch {
	case !ok:
		return Not{x}
	case b.Op == "&&":
		return Binary{"||", Negate(b.X), Negate(b.Y)}
	case b.Op == "||":
		return Binary{"&&", Negate(b.X), Negate(b.Y)}
	}
	return Binary{opposites[b.Op], b.X, b.Y}
}

// outside returns the condition that a number, known to be possible, is not allowed, or nil if it always is.
func outside(x Expr, possible, allowed model.Range) Expr {
	if possible.Intersect(allowed).Empty() {
		return always
	}
	compare := func(op string, limit model.Num) Expr {
		if x.Type() == Length && limit.Cmp(model.Uint(math.MaxInt32)) > 0 {
			return Binary{op, As(x, Int64), constant(limit, Int64)}
		}
		return Binary{op, x, constant(limit, x.Type())}
	}
	if allowed.Min == allowed.Max && possible != allowed {
		return compare("!=", allowed.Min)
	}
	var below, above Expr
	if possible.Min.Cmp(allowed.Min) < 0 {
		below = compare("<", allowed.Min)
	}
	if possible.Max.Cmp(allowed.Max) > 0 {
		above = compare(">", allowed.Max)
	}
	return join("||", below, above)
}
