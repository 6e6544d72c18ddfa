package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// resolver gives the names of a condition or a formula their meanings. Each of its methods returns nil after an error.
type resolver struct {
	*block
	known []model.Cond // what holds wherever the part that is being read is worked out

	branches bool // it picks a layout, so contexts must cut into regions
	forU64   bool
	// afterwards says that the whole record has been read, so that any member may be read, even an absent one.
	afterwards bool
	// earlier is the computed fields that may be read then.
	earlier func(*model.Member) bool
}

func (b *block) resolver() resolver { return resolver{block: b, known: b.known} }

// given returns the resolver for what is worked out only if c holds.
func (b resolver) given(c model.Cond) resolver {
	if c != nil {
		b.known = append(slices.Clip(b.known), c)
	}
	return b
}

func (b resolver) unless(c model.Cond) resolver {
	if c == nil {
		return b
	}
	return b.given(model.Negate(c))
}

// branchCondition reads the condition of an `if` or a `when`.
func (b *block) branchCondition(node *syntax.Node) model.Cond {
	e, r := b.expression(node, "condition"), b.resolver()
	if e == nil {
		return nil
	}
	r.branches = true
	return r.checkedCondition(e)
}

func (b resolver) checkedCondition(e *expr) model.Cond {
	cond := b.condition(e)
	if mistake := slip(term{cond: cond}); mistake != "" {
		b.errorf(e.pos, "%s; is a name or an operator wrong?", mistake)
	}
	return cond
}

func (b resolver) condition(e *expr) model.Cond {
	switch {
	case !e.isCondition():
		return b.truth(e)
	case e.text == "not":
		if x := b.condition(e.x); x != nil {
			return &model.Not{X: x}
		}
	case e.text == "and" || e.text == "or":
		x := b.condition(e.x)
		rest := b.unless(x)
		if e.text == "and" {
			rest = b.given(x)
		}
		y := rest.condition(e.y)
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
func (b resolver) truth(e *expr) model.Cond {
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

func (b resolver) comparison(e *expr) model.Cond {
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
	case !isLiteral && isBool(x) != isBool(y) && (model.IsFormula(x) || model.IsFormula(y)):
		return b.compareFields(e, op, asNumber(x), asNumber(y))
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

func (b resolver) compareFields(e *expr, op model.CompareOp, x, y model.Operand) model.Cond {
	xType, yType := model.IntOf(x), model.IntOf(y)
	test, both := &model.Compare{Op: op, X: x, Y: y}, model.RangeOf(x).Union(model.RangeOf(y))
	switch {
	case x.String() == y.String():
		b.errorf(e.pos, "%s is compared with itself", x)
		return nil
	case model.SameInCode(xType, yType):
	case xType.Enum != nil && yType.Enum != nil:
		b.errorf(e.pos, "%s and %s cannot be compared: one is %s and the other %s", x, y, xType.Enum.Name, yType.Enum.Name)
		return nil
	case !both.Min.Negative():
		test.Widen = &model.U64
	case !model.I64.Range().Covers(both):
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
func (b resolver) operands(e *expr) (x, y model.Operand, swapped bool) {
	first, second := e.x, e.y
	if b.isConstant(first, b.peek(second)) && !b.isConstant(second, nil) {
		first, second, swapped = second, first, true
	}
	x = b.variable(first)
	if x == nil {
		return nil, nil, false
	}
	if !b.isConstant(second, x) && second.isWord() {
		return x, b.variable(second), swapped
	}
	if !b.isConstant(second, x) {
		return x, b.number(second, x), swapped
	}
	if literal := b.literal(second, x); literal != nil {
		return x, literal, swapped
	}
	return nil, nil, false
}

// peek returns the field or context that a word names, without reporting anything.
func (b resolver) peek(e *expr) model.Operand {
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
func (b resolver) isConstant(e *expr, other model.Operand) bool {
	if !e.isWord() {
		constant := true
		e.words(func(word *expr) { constant = constant && b.isConstant(word, other) })
		return constant
	}
	if other = withoutIfSent(other); enumMember(other, e.text) != nil {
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

// variable resolves what is no constant: a field, a context or a formula.
func (b resolver) variable(e *expr) model.Operand {
	if !e.isWord() {
		x := b.number(e, nil)
		if _, isLiteral := x.(*model.Literal); !isLiteral {
			return x
		}
		b.errorf(e.pos, "expected a field or a context here, found the constant %s", x)
		return nil
	}
	bound, _ := b.lookup(e.text)
	switch v := b.contextVar(e.text); {
	case bound != nil || b.readsInside(e):
		x := b.field(e)
		if x == nil || model.IntOf(x) != nil || isBool(x) {
			return b.ifSent(x, x)
		}
		b.errorf(e.pos, "%s is %s; a condition or formula reads only integers, bools, enums, flags and versions%s", e.text, model.TypeOf(x), lengthHint(x))
	case v != nil:
		return &model.ContextRef{Var: v}
	case b.isWire && e.text == "value":
		b.errorf(e.pos, "a reader does not have the value yet, so only an `is` can read it; read a field of `wire` here")
	case !startsWithLetter(e.text) || e.text == "true" || e.text == "false":
		b.errorf(e.pos, "expected a field or a context here, found the constant %s", e.text)
	case b.afterwards:
		b.errorf(e.pos, "%q is not a field or a context%s", e.text, b.hint(e.text, b.variableNames))
	default:
		b.errorf(e.pos, "%q is not a field above this condition, or a context%s", e.text, b.hint(e.text, b.variableNames))
	}
	return nil
}

func lengthHint(x model.Operand) string {
	if model.ExtentOf(model.TypeOf(x)) == nil {
		return ""
	}
	return ", or `len(" + x.String() + ")`"
}

func (b resolver) variableNames() []string {
	return append(b.visibleNames(), b.contextNames()...)
}

// literal reads a constant of x's type.
func (b resolver) literal(e *expr, x model.Operand) *model.Literal {
	if !e.isWord() {
		folded, ok := b.number(e, x).(*model.Literal)
		if !ok {
			return nil
		}
		literal := b.literal(&expr{text: folded.Value.String(), pos: e.pos}, x)
		if literal != nil {
			literal.Hex = folded.Hex
		}
		return literal
	}
	if field := withoutIfSent(x); field != x && enumMember(field, e.text) != nil {
		return &model.Literal{Value: enumMember(field, e.text).Value}
	}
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
	switch {
	case isContext(x):
		literal.Value, err = interp.ParseContextValue(x.(*model.ContextRef).Var, text)
	case t != nil:
		literal.Value, err = interp.ParseMember(t, text)
	default:
		literal.Value, err = interp.ParseContextValue(&model.ContextVar{Type: &model.Bool{}}, text)
	}
	if err != nil {
		b.errorf(e.pos, "%v", err)
		return nil
	}
	return literal
}

// foreignLiteral reads Enum.member beside a plain integer, and reports any other name.
func (b resolver) foreignLiteral(e *expr, x model.Operand) *model.Literal {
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
func (b resolver) qualifiedMember(e *expr) (enum *model.Enum, member string) {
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
