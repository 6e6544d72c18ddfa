package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// number resolves a formula. The members of like's enum may stand in it, and like may be nil.
// What reads only constants becomes a literal.
func (b resolver) number(e *expr, like model.Operand) model.Operand {
	switch {
	case e.isWord():
		return b.word(e, like)
	case e.isCondition():
		return b.counted(e)
	case e.when != nil:
		return b.selection(e, like)
	case e.y == nil:
		return b.function(e)
	case e.text == "&" && b.isMask(e):
		return b.masked(e)
	}
	x, y := b.number(e.x, b.enumIn(e.y, like)), b.number(e.y, b.enumIn(e.x, like))
	if x == nil || y == nil {
		return nil
	}
	return b.step(e.pos, model.ArithmeticOp(e.text), x, y)
}

// enumIn returns the field that a word names if that has an enum, and otherwise like.
func (b resolver) enumIn(e *expr, like model.Operand) model.Operand {
	if x := b.peek(e); model.IntOf(x) != nil && model.IntOf(x).Enum != nil && !b.isConstant(e, like) {
		return x
	}
	return like
}

func (b resolver) word(e *expr, like model.Operand) model.Operand {
	if !b.isConstant(e, like) {
		return b.wholeNumber(e)
	}
	enum, name := b.qualifiedMember(e)
	if t := model.IntOf(like); enum == nil && t != nil {
		enum = t.Enum
	}
	if enum != nil && enum.ByName(name) != nil {
		return &model.Literal{Value: enum.ByName(name).Value, Enum: enum}
	}
	if set, err := interp.ParseBool(e.text); err == nil {
		return &model.Literal{Value: model.NumOf(model.BoolValue(set))}
	}
	if startsWithLetter(e.text) && enum != nil {
		b.errorf(e.pos, "%q is not a field, a context or a member of %s%s", e.text, enum.Name,
			b.hint(name, func() []string { return append(b.variableNames(), model.Names(enum.Members)...) }))
		return nil
	}
	if startsWithLetter(e.text) {
		return b.variable(e)
	}
	n, err := interp.ParseInt(e.text)
	if err != nil {
		b.errorf(e.pos, "%v", err)
		return nil
	}
	return &model.Literal{Value: n, Hex: strings.HasPrefix(strings.ToLower(e.text), "0x")}
}

// wholeNumber resolves a field or a context that a formula computes with.
func (b resolver) wholeNumber(e *expr) model.Operand {
	switch x := b.variable(e); {
	case isVersion(x):
		b.errorf(e.pos, "%s is a version; compare it, as in `%s >= 7.0`", x, x)
	case isContext(x) && b.branches:
		b.errorf(e.pos, "a context is compared only with constants")
	default:
		return x
	}
	return nil
}

func literalOf(n uint64) *model.Literal { return &model.Literal{Value: model.Uint(n)} }

// asNumber returns an operand that is no bool.
func asNumber(x model.Operand) model.Operand {
	if isBool(x) {
		return model.NewSelect(&model.Truth{X: x}, literalOf(1), literalOf(0), false)
	}
	return x
}

// counted resolves a condition that counts as 0 or 1.
func (b resolver) counted(e *expr) model.Operand {
	// Python's `and` and `or` give one of their numbers, and C's give 0 or 1.
	isNumber := func(side *expr) bool { return !side.isCondition() && !isBool(b.peek(side)) }
	if (e.text == "and" || e.text == "or") && (isNumber(e.x) || isNumber(e.y)) {
		b.errorf(e.pos, "`%s` counts as 0 or 1 here, so it joins only comparisons and bools; to pick a number, write `A if CONDITION else B`", e.text)
		return nil
	}
	if c := b.checkedCondition(e); c != nil {
		return model.NewSelect(c, literalOf(1), literalOf(0), false)
	}
	return nil
}

func (b resolver) selection(e *expr, like model.Operand) model.Operand {
	when := b.checkedCondition(e.when)
	then, otherwise := b.given(when).number(e.x, like), b.unless(when).number(e.y, like)
	if when == nil || then == nil || otherwise == nil {
		return nil
	}
	selected := model.NewSelect(when, then, otherwise, b.forU64)
	if !b.fits(e.pos, selected.Type, then, otherwise) {
		return nil
	}
	return selected
}

// fits refuses a constant that a step could never take.
func (b resolver) fits(pos diag.Pos, step *model.Int, operands ...model.Operand) bool {
	for _, x := range operands {
		if model.RangeOf(x).Intersect(step.Member.Range()).Empty() {
			b.errorf(pos, "this is worked out in %s, which cannot hold %s", step.Member, x)
			return false
		}
	}
	return true
}

func (b resolver) step(pos diag.Pos, op model.ArithmeticOp, x, y model.Operand) model.Operand {
	switch ys := model.RangeOf(y); {
	case op.Divides() && ys == model.Range{}:
		b.errorf(pos, "this divides by zero")
		return nil
	case op.Shifts() && ys.Max.Negative():
		b.errorf(pos, "this shifts by a negative count")
		return nil
	}
	first, xIsLiteral := x.(*model.Literal)
	second, yIsLiteral := y.(*model.Literal)
	if !xIsLiteral || !yIsLiteral {
		step := model.NewArithmetic(op, x, y, b.forU64)
		if !op.Masks() && !b.fits(pos, step.Type, x, y) {
			return nil
		}
		return step
	}
	n, ok := op.Apply(first.Value, second.Value)
	if !ok || n.Cmp(model.I64.Range().Min) < 0 {
		b.errorf(pos, "%s %s %s does not fit in 64 bits", x, op, y)
		return nil
	}
	return &model.Literal{Value: n, Enum: cmp.Or(first.Enum, second.Enum), Hex: first.Hex || second.Hex || first.Enum != nil}
}

// isMask reports whether an & keeps some bits of a field in the field's own type, or is meant as an `and`.
func (b resolver) isMask(e *expr) bool { return b.maskedField(e) != nil }

// maskedField returns the field or context that a word names, or that such an & reads. Otherwise it returns nil.
func (b resolver) maskedField(e *expr) model.Operand {
	if e.isWord() || e.text != "&" {
		return b.peek(e)
	}
	field, other := e.x, e.y
	if b.isConstant(field, b.peek(other)) {
		field, other = other, field
	}
	x, keeps := b.maskedField(field), false
	switch t := model.IntOf(x); {
	case isContext(x):
		keeps = b.branches
	case t == nil || b.afterwards: // where the context may have left the member out
		keeps = isBool(x)
	case b.isConstant(other, x):
		keeps = !t.Member.Signed || t.Enum != nil || other.isWord() && !isBeyond(other.text, t.Member)
	default:
		y := b.peek(other)
		keeps = isBool(y) || isContext(y) && b.branches || !isContext(y) && model.IntOf(y) != nil && model.SameInCode(t, model.IntOf(y))
	}
	if !keeps {
		return nil
	}
	return x
}

func isBeyond(text string, t model.Scalar) bool {
	n, err := interp.ParseInt(text)
	return err == nil && !t.Range().Has(n)
}

func (b resolver) masked(e *expr) model.Operand {
	x, y := b.peek(e.x), model.Operand(nil)
	if !isContext(x) && !isBool(x) {
		x, y, _ = b.operands(e)
	}
	switch literal, isLiteral := y.(*model.Literal); {
	case isContext(x) || isContext(y) || isBool(x) || isBool(y):
		b.errorf(e.pos, "& takes the bits of an integer field; to join conditions, write `and`")
		return nil
	case y == nil:
		return nil
	case isLiteral:
		literal.Hex = true
	}
	return &model.Masked{X: x, Y: y}
}

func (b resolver) function(e *expr) model.Operand {
	f, argument := model.Function(strings.TrimSuffix(e.text, "(")), e.x
	if !slices.Contains([]model.Function{model.Len, model.Ones}, f) {
		b.errorf(e.pos, "unknown function %q; there are len and ones", f)
		return nil
	}
	var of model.Operand
	if bound, _ := b.lookup(argument.text); argument.isWord() && (bound != nil || b.readsInside(argument)) {
		of = b.field(argument)
	} else {
		of = b.variable(argument)
	}
	if of == nil {
		return nil
	}
	if fault := b.unmeasurable(f, of); fault != "" {
		b.errorf(argument.pos, "%s %s", f, fault)
		return nil
	}
	if path := model.PathOf(of); f.IsLen() {
		path[len(path)-1].Measured = true
	}
	return b.ifSent(of, model.NewMeasure(f, of))
}

// unmeasurable says why a function does not apply to an operand, or returns "".
func (b resolver) unmeasurable(f model.Function, of model.Operand) string {
	t, path := model.TypeOf(of), model.PathOf(of)
	switch {
	case f.IsLen() && model.ExtentOf(t) == nil:
		return "takes a list, bytes or text, and " + of.String() + " is none"
	case f.IsLen() && b.inCharsets[path[len(path)-1]]:
		return "cannot measure " + of.String() + ", which branches send in different encodings; give those different names"
	case f.IsLen():
	case !hasOnes(t) || isContext(of):
		return "takes a field that is an integer, bytes or a list of integers, and " + of.String() + " is none"
	case model.IsFormula(of) && model.RangeOf(of).Min.Negative():
		return "needs a number that is not negative, and " + of.String() + " may be; keep its bits with &"
	}
	return ""
}

func hasOnes(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int, *model.Bytes:
		return true
	case *model.List:
		return isInteger(t.Item)
	case *model.Bool, *model.Float, *model.Text, *model.Struct, *model.Nested, *model.Map, *model.Union, *model.Nullable,
		*model.Timestamp, *model.GUID, *model.Any:
	}
	return false
}

func isInteger(t model.Type) bool {
	_, ok := t.(*model.Int)
	return ok
}
