package codec

import (
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A place is a variable, a member, an item or the inside of a nullable. A decoder keeps each in a local until its record is
// whole (filling.go), an encoder checks each into a local (checks.go), and Diff and Apply use them where they are.

// typed returns a term for a value of a type.
func typed(text string, t model.Type, big bool) term {
	number, isInt := t.(*model.Int)
	switch {
	case !isInt:
		return plain(text)
	case big:
		return plain(text).within(spanOf(number.Member.Range()), true)
	}
	return plain(text).within(spanOf(number.Member.Range().Intersect(model.Safe)), false)
}

// localType is the type of a local, which may hold a number that has no name in its enum.
func localType(t model.Type, big bool) string {
	if _, isInt := t.(*model.Int); isInt {
		return shape.Integer(big)
	}
	return shape.Type(t, big)
}

// literalUnion returns the enum of a type, if that takes only its own members, and otherwise nil.
func literalUnion(t model.Type) *model.Enum {
	if number, ok := model.NotNull(t).(*model.Int); ok && shape.IsLiteralUnion(number.Enum) {
		return number.Enum
	}
	return nil
}

// stored returns a value as a member or an item of a type holds it.
func stored(value term, t model.Type, big bool) term {
	if value.least == nil {
		return value
	}
	if value = value.as(big); literalUnion(t) != nil {
		return cast(value, names.TypeScriptEnum(literalUnion(t).Name))
	}
	return value
}

// typeOf returns the type of a place, or of a variable that stands for one.
func (f *function) typeOf(place lower.Expr) model.Type {
	switch {
	case place.Type().Model != nil:
		return place.Type().Model
	case place.Type().Kind == lower.IsBool:
		return &model.Bool{}
	}
	return &model.Int{Member: scalarOf(place.Type())}
}

// holder returns the place that another lies in or stands for, or nil.
func (f *function) holder(place lower.Expr) lower.Expr {
	switch place := place.(type) {
	case *lower.Var:
		return f.origins[place]
	case lower.Member:
		return place.Of
	case lower.Item:
		return place.List
	case lower.Inside:
		return place.Nullable
	case lower.Self, lower.Has, lower.Const, lower.Float, lower.Context, lower.Frame, lower.Binary, lower.Not, lower.Convert, lower.Apply, lower.Left,
		lower.Here, lower.InPacket, lower.Load, lower.Bits, lower.BitField, lower.Holds, lower.Before, lower.Checksum, lower.SizeOf:
	}
	return nil
}

// isBig reports whether the integers at a place are bigint, which its member decides.
func (f *function) isBig(place lower.Expr) bool {
	for ; place != nil; place = f.holder(place) {
		if member, ok := place.(lower.Member); ok {
			return f.Big(member.Member)
		}
	}
	return false
}

// mayLack reports whether a place may be undefined, as far as is known here.
func (f *function) mayLack(place lower.Expr) bool {
	member, ok := place.(lower.Member)
	return ok && f.MayLack(member.Member) && !f.scope.knows(presence{place})
}

// read returns the value at a place, and zero for a member that has none.
func (f *function) read(place lower.Expr) term {
	v, isVar := place.(*lower.Var)
	_, isSelf := place.(lower.Self)
	switch {
	case isSelf:
		return plain(map[bool]string{false: "value", true: "changes"}[f.changesValues()])
	case f.slotOf(place) != nil:
		return f.readSlot(place)
	case isVar:
		return f.readVar(v)
	case !f.decodes() && !f.changesValues():
		return f.checked(place, nil)
	}
	t := f.typeOf(place)
	value := f.orZeroIf(f.mayLack(place), typed(f.unchecked(place), t, f.isBig(place)), t)
	if _, isItem := place.(lower.Item); isItem || f.isGiven(place) {
		value.text += "!"
	}
	if float, ok := t.(*model.Float); ok && float.Bits == 32 && f.changesValues() {
		return f.rounded(place, value)
	}
	value.narrowed = literalUnion(t) != nil
	return value
}

// rounded returns an f32 as the wire would carry it. Diff keeps that in a local.
func (f *function) rounded(place lower.Expr, value term) term {
	if f.Mode != lower.Diff {
		return called("Math.fround", value)
	}
	if _, isKept := f.scope.local(place); !isKept {
		root := strings.FieldsFunc(value.text, func(r rune) bool { return strings.ContainsRune("(.[ ", r) })[0]
		field, _ := f.nameOf(place)
		f.scope.block().checked[place] = f.constant(f.name(root, field), called("Math.fround", value))
	}
	local, _ := f.scope.local(place)
	return local
}

// isGiven reports whether a place has a value, though its type allows for none.
func (f *function) isGiven(place lower.Expr) bool {
	member, isMember := place.(lower.Member)
	_, isInside := place.(lower.Inside)
	return isInside || isMember && f.MayLack(member.Member) && !f.mayLack(place)
}

func (f *function) orZeroIf(lacks bool, value term, t model.Type) term {
	if lacks {
		return orElse(value.atLeast(unary), f.zero(t, value.big)).within(value.span, value.big)
	}
	return value
}

// unchecked returns a place as it is, which may be undefined or of any type.
func (f *function) unchecked(place lower.Expr) string {
	if _, isVar := place.(*lower.Var); isVar {
		return f.read(place).text
	}
	outer := f.read(f.holder(place))
	if item, ok := place.(lower.Item); ok {
		return outer.atLeast(tightest) + "[" + f.read(item.Index).text + "]"
	}
	if member, ok := place.(lower.Member); ok {
		return f.property(outer, member.Member)
	}
	return outer.atLeast(tightest)
}

func (m *module) property(record term, member *model.Member) string {
	if shape.IsInherited(member.Name) && m.MayLack(member) {
		return call("ownMember", record, shape.String(member.Name))
	}
	return record.atLeast(tightest) + "." + member.Name
}

func (f *function) has(x lower.Has) term {
	if f.decodes() {
		local, _ := f.scope.local(x)
		return local
	}
	return join(plain(f.unchecked(lower.Member(x))), "!==", plain("undefined"))
}

func (f *function) isSetAt(place lower.Expr) term {
	t := f.typeOf(place)
	if _, isNullable := t.(*model.Nullable); isNullable {
		return join(f.read(place), "!==", plain("null"))
	}
	return f.isSet(f.unchecked(place), t)
}

func (f *function) orZero(nullable lower.Expr, result lower.Type) term {
	t, big := model.NotNull(f.typeOf(nullable)), f.isBig(nullable)
	value := f.orZeroIf(true, typed(f.read(nullable).atLeast(unary), t, big), t)
	if f.decodes() || f.changesValues() {
		value.narrowed = result.Enum() != nil
		return value
	}
	return f.check(value.text, t, nullable)
}

// assign gives a place a value.
func (f *function) assign(place lower.Expr, value term) {
	v, isVar := place.(*lower.Var)
	switch has, isHas := place.(lower.Has); {
	case f.slotOf(place) != nil:
		f.fill(place, value)
	case isVar:
		f.setVar(v, value)
	case isHas:
		f.scope.checked[has] = f.constant(f.name("has", has.Member.Name), value)
	default:
		f.line("%s = %s;", f.target(place), stored(value, f.typeOf(place), f.isBig(place)))
		f.scope.forget(place)
	}
}

// target returns a member or an item to assign to. What holds it has a value.
func (f *function) target(place lower.Expr) string {
	outer := f.holder(place)
	holder := f.read(outer).text
	if member, isMember := outer.(lower.Member); isMember {
		holder = f.target(outer) + only(f.MayLack(member.Member), "!")
	}
	if item, ok := place.(lower.Item); ok {
		return holder + "[" + f.read(item.Index).text + "]"
	}
	return holder + "." + place.(lower.Member).Member.Name
}

func (f *function) clear(op *lower.Clear) {
	switch _, isSelf := op.Target.(lower.Self); {
	case isSelf:
		f.line("const changes = %s();", f.emptyOf(f.Record))
	case op.Absent:
		f.assign(op.Target, plain("undefined"))
	default:
		f.assign(op.Target, f.zero(f.typeOf(op.Target), f.isBig(op.Target)))
	}
}

func (f *function) ensure(place lower.Expr) {
	if _, isItem := place.(lower.Item); isItem {
		f.assign(place, f.zero(f.typeOf(place), f.isBig(place)))
	} else if f.mayLack(place) {
		f.line("%s = %s;", f.target(place), orElse(f.unchecked(place), stored(f.zero(f.typeOf(place), f.isBig(place)), f.typeOf(place), f.isBig(place)).atLeast(unary)))
		f.scope.facts[presence{place}] = true
	}
}
