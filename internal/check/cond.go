package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// Each function here resolves names and types, and returns nil after an error.

func (b *block) checkedCondition(node *syntax.Node) model.Cond {
	e := b.expression(node)
	if e == nil {
		return nil
	}
	cond := b.condition(e)
	if mistake := slip(term{cond: cond}); mistake != "" {
		b.errorf(e.pos, "%s; is a name or an operator wrong?", mistake)
	}
	return cond
}

func (b *block) condition(e *expr) model.Cond {
	switch {
	case e.isWord() || e.text == "&":
		return b.truth(e)
	case e.text == "not":
		if x := b.condition(e.x); x != nil {
			return &model.Not{X: x}
		}
	case e.text == "and" || e.text == "or":
		x, y := b.condition(e.x), b.condition(e.y)
		if x == nil || y == nil {
			return nil
		}
		if e.text == "and" {
			return &model.And{X: x, Y: y}
		}
		return &model.Or{X: x, Y: y}
	default:
		return b.comparison(e)
	}
	return nil
}

// truth reads a bool, or a number that holds unless it is zero.
func (b *block) truth(e *expr) model.Cond {
	switch x := b.variable(e); {
	case x == nil:
	case isBool(x):
		return &model.Truth{X: x}
	case isVersion(x):
		b.errorf(e.pos, "%s is a version; compare it, as in `%s >= 7.0`", x, x)
	default:
		return compare(model.NotEqual, x, &model.Literal{Enum: model.IntOf(x).Enum})
	}
	return nil
}

var mirrored = map[model.CompareOp]model.CompareOp{
	model.Equal: model.Equal, model.NotEqual: model.NotEqual,
	model.Less: model.Greater, model.Greater: model.Less,
	model.LessEqual: model.GreaterEqual, model.GreaterEqual: model.LessEqual,
}

func (b *block) comparison(e *expr) model.Cond {
	x, y, swapped := b.operands(e)
	if y == nil {
		return nil
	}
	op := model.CompareOp(e.text)
	if swapped {
		op = mirrored[op]
	}
	_, isLiteral := y.(*model.Literal)
	switch {
	case !isLiteral && (isContext(x) || isContext(y)):
		b.errorf(e.pos, "a context is compared only with constants")
	case !isLiteral && isBool(x) != isBool(y):
		b.errorf(e.pos, "%s and %s cannot be compared: one is a bool and the other a number", x, y)
	case isBool(x) && op != mirrored[op]:
		b.errorf(e.pos, "bools are compared only with == and !=")
	case isLiteral || isBool(x):
		return compare(op, x, y)
	default:
		return b.compareFields(e, op, x, y)
	}
	return nil
}

func (b *block) compareFields(e *expr, op model.CompareOp, x, y model.Operand) model.Cond {
	xType, yType := model.IntOf(x), model.IntOf(y)
	test := &model.Compare{Op: op, X: x, Y: y}
	switch {
	case x.String() == y.String():
		b.errorf(e.pos, "%s is compared with itself", x)
		return nil
	case model.SameInCode(xType, yType):
	case xType.Enum != nil && yType.Enum != nil:
		b.errorf(e.pos, "%s and %s cannot be compared: one is %s and the other %s", x, y, xType.Enum.Name, yType.Enum.Name)
		return nil
	case !xType.Member.Signed && !yType.Member.Signed:
		test.Widen = &model.U64
	case xType.Member == model.U64 || yType.Member == model.U64:
		b.errorf(e.pos, "%s and %s cannot be compared: no type holds both a u64 and a signed number", x, y)
		return nil
	default:
		test.Widen = &model.I64
	}
	return test
}

// compare builds a test of operands of one type. A test of bools becomes logic, so that back ends compare only numbers.
func compare(op model.CompareOp, x, y model.Operand) model.Cond {
	if !isBool(x) {
		return &model.Compare{Op: op, X: x, Y: y}
	}
	is := func(operand model.Operand, value bool) model.Cond {
		if value {
			return &model.Truth{X: operand}
		}
		return &model.Not{X: &model.Truth{X: operand}}
	}
	equal := op == model.Equal
	if literal, ok := y.(*model.Literal); ok {
		return is(x, equal != literal.Value.IsZero())
	}
	return &model.Or{X: &model.And{X: is(x, true), Y: is(y, equal)}, Y: &model.And{X: is(x, false), Y: is(y, !equal)}}
}

// operands resolves both sides of an operator, with one that is not a constant first.
func (b *block) operands(e *expr) (x, y model.Operand, swapped bool) {
	first, second := e.x, e.y
	if b.isConstant(first, b.peek(second)) && !b.isConstant(second, nil) {
		first, second, swapped = second, first, true
	}
	x = b.variable(first)
	if x == nil {
		return nil, nil, false
	}
	if !b.isConstant(second, x) {
		return x, b.variable(second), swapped
	}
	if literal := b.literal(second, x); literal != nil {
		return x, literal, swapped
	}
	return nil, nil, false
}

// peek returns the field or context that a word names, without reporting anything.
func (b *block) peek(e *expr) model.Operand {
	if !e.isWord() {
		return nil
	}
	if bound, _ := b.lookup(e.text); bound != nil && bound.member != nil {
		return &model.MemberRef{Member: bound.member}
	}
	if b.readsInside(e) {
		return b.fieldOperand(e, func(string, ...any) {})
	}
	if v := b.contextVar(e.text); v != nil {
		return &model.ContextRef{Var: v}
	}
	return nil
}

// isConstant reports whether e stands for a literal beside other, which may be nil.
// A member of other's enum wins over a field of the same name, unless that field has the same enum.
func (b *block) isConstant(e *expr, other model.Operand) bool {
	if !e.isWord() {
		return false
	}
	if enumMember(other, e.text) != nil {
		own := model.IntOf(b.peek(e))
		return own == nil || own.Enum != model.IntOf(other).Enum || b.peek(e).String() == other.String()
	}
	bound, _ := b.lookup(e.text)
	return bound == nil && b.contextVar(e.text) == nil && !b.readsInside(e)
}

func enumMember(x model.Operand, name string) *model.EnumMember {
	if t := model.IntOf(x); t != nil && t.Enum != nil {
		return t.Enum.ByName(name)
	}
	return nil
}

// variable resolves a field, a context, or a field with a mask.
func (b *block) variable(e *expr) model.Operand {
	if !e.isWord() {
		return b.masked(e)
	}
	bound, _ := b.lookup(e.text)
	switch v := b.contextVar(e.text); {
	case bound != nil || b.readsInside(e):
		x := b.fieldOperand(e, func(format string, args ...any) { b.errorf(e.pos, format, args...) })
		if x != nil {
			b.capture(rootOf(x))
		}
		return x
	case v != nil:
		return &model.ContextRef{Var: v}
	case !startsWithLetter(e.text) || e.text == "true" || e.text == "false":
		b.errorf(e.pos, "expected a field or a context here, found the constant %s", e.text)
	default:
		b.errorf(e.pos, "%q is not a field above this condition, or a context%s", e.text, b.hint(e.text, b.variableNames))
	}
	return nil
}

func (b *block) variableNames() []string {
	return append(b.visibleNames(), b.contextNames()...)
}

func (b *block) masked(e *expr) model.Operand {
	if e.text != "&" {
		b.errorf(e.pos, "`%s` gives a condition, and a number is needed here", e.text)
		return nil
	}
	x, y := b.peek(e.x), model.Operand(nil)
	if !isContext(x) && !isBool(x) {
		x, y, _ = b.operands(e)
	}
	literal, isLiteral := y.(*model.Literal)
	switch {
	case isContext(x) || isContext(y) || isBool(x) || isBool(y):
		b.errorf(e.pos, "& takes the bits of an integer field; to join conditions, write `and`")
	case y == nil:
	case isLiteral:
		literal.Hex = true
		return &model.Masked{X: x, Y: y}
	case !model.SameInCode(model.IntOf(x), model.IntOf(y)):
		b.errorf(e.pos, "%s and %s must have the same type on either side of &", x, y)
	default:
		return &model.Masked{X: x, Y: y}
	}
	return nil
}

// literal reads a word as a constant of x's type.
func (b *block) literal(e *expr, x model.Operand) *model.Literal {
	literal := &model.Literal{Version: isVersion(x), Hex: strings.HasPrefix(strings.ToLower(e.text), "0x")}
	t, text := model.IntOf(x), e.text
	if t != nil && t.Enum != nil {
		literal.Enum = t.Enum
		if enum, name := b.qualifiedMember(e); enum == t.Enum {
			text = name
		}
	}
	_, notBool := interp.ParseBool(text)
	if startsWithLetter(text) && enumMember(x, text) == nil && (!isBool(x) || notBool != nil) {
		return b.foreignLiteral(e, x)
	}
	var err error
	if ref, ok := x.(*model.ContextRef); ok {
		literal.Value, err = interp.ParseContextValue(ref.Var, text)
	} else if t != nil {
		literal.Value, err = interp.ParseMember(t, text)
	} else {
		literal.Value, err = interp.ParseContextValue(&model.ContextVar{Type: &model.Bool{}}, text)
	}
	if err != nil {
		b.errorf(e.pos, "%v", err)
		return nil
	}
	return literal
}

// foreignLiteral reads Enum.member beside a plain integer, and reports any other name.
func (b *block) foreignLiteral(e *expr, x model.Operand) *model.Literal {
	t := model.IntOf(x)
	enum, name := b.qualifiedMember(e)
	if enum != nil && t != nil && t.Enum == nil {
		if member := enum.ByName(name); member != nil {
			return b.literal(&expr{text: member.Value.String(), pos: e.pos}, x)
		}
	}
	if t == nil || t.Enum == nil {
		b.errorf(e.pos, "%q is not a value of %s, or a field above this condition%s", e.text, x, b.hint(e.text, b.variableNames))
		return nil
	}
	if enum != t.Enum {
		name = e.text
	}
	known := func() []string { return slices.Concat(model.Names(t.Enum.Members), b.variableNames()) }
	b.errorf(e.pos, "%s has no member %q%s", t.Enum.Name, name, b.hint(name, known))
	return nil
}

// qualifiedMember cuts a word such as Shape.circle or uo.Direction.north. The enum is nil if it names none.
func (b *block) qualifiedMember(e *expr) (enum *model.Enum, member string) {
	if dot := strings.LastIndex(e.text, "."); dot >= 0 {
		if def := b.named(e.text[:dot], e.pos); def != nil {
			return def.enum, e.text[dot+1:]
		}
	}
	return nil, e.text
}

func isContext(x model.Operand) bool {
	_, ok := x.(*model.ContextRef)
	return ok
}

func isVersion(x model.Operand) bool {
	ref, ok := x.(*model.ContextRef)
	return ok && ref.Var.IsVersion()
}

func isBool(x model.Operand) bool {
	_, ok := model.TypeOf(x).(*model.Bool)
	return ok
}
