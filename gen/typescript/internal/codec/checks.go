package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// An encoder may be given anything. It takes each value into a local where it first needs it, through a check of its type.

// checked returns the local for a place. If it declares that, an integer is also held to any limits that are given.
func (f *function) checked(place lower.Expr, limits *model.Range) term {
	if local, ok := f.scope.local(place); ok {
		return local
	}
	t := f.typeOf(place)
	value := f.unchecked(place)
	if _, isUnion := t.(*model.Union); f.mayLack(place) && !isUnion {
		value = orElse(value, f.zero(t, f.isBig(place))).text
	}
	local := f.declareChecked(value, t, place, limits)
	f.scope.block().checked[place] = local
	return local
}

func (f *function) declareChecked(value string, t model.Type, place lower.Expr, limits *model.Range) term {
	switch t := t.(type) {
	case *model.Int:
		return f.checkedInteger(value, t, place, limits)
	case *model.Float:
		if t.Bits == 32 && t.Steps == nil { // one with steps has limits, or clamps
			return f.checkedFloat32(value, place)
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.GUID, *model.List, *model.Struct, *model.Nested, *model.Nullable, *model.Union,
		*model.Map, *model.Timestamp, *model.Any:
	}
	local := f.constant(f.name(f.nameOf(place)), f.check(value, t, place))
	f.lines[len(f.lines)-1].matters = true
	return local
}

// checkedInteger spells its test out, as checkedFloat32 does. An engine inlines only a dozen calls of such
// helpers in a function, and a record with more numbers then takes four times as long.
func (f *function) checkedInteger(value string, t *model.Int, place lower.Expr, limits *model.Range) term {
	allowed, big := f.rangeAt(place, t), f.isBig(place)
	if limits != nil {
		allowed = allowed.Intersect(*limits)
	}
	_, isItem := place.(lower.Item)
	local := f.constant(f.name(f.nameOf(place)), plain(value+only(isItem || f.isGiven(place), "!")).within(spanOf(allowed), big))
	f.lines[len(f.lines)-1].typed = only(literalUnion(t) != nil, ": "+shape.Integer(big))
	test := "!Number.isInteger(%[1]s)"
	if big {
		test = `typeof %[1]s !== "bigint"`
	}
	least, most := limitOf(allowed.Min, big), limitOf(allowed.Max, big)
	f.guarded(fmt.Sprintf("if ("+test+" || %[1]s < %[2]s || %[1]s > %[3]s)", local, least, most),
		"throw "+call("wrongInteger", local, least, most, shape.String(f.pathOf(place)), only(f.isSecret(place), "true"))+";")
	return local
}

func (f *function) checkedFloat32(value string, place lower.Expr) term {
	path := shape.String(f.pathOf(place))
	local := f.constant(f.name(f.nameOf(place)), called("Math.fround", call("checkFloat", value, path)))
	f.guarded(fmt.Sprintf("if (!Number.isFinite(%s) && Number.isFinite(%s))", local, value), "throw "+call("overflowsFloat32", path)+";")
	return local
}

func (f *function) rangeAt(place lower.Expr, t *model.Int) model.Range {
	if f.isBig(place) {
		return t.Member.Range()
	}
	return t.Member.Range().Intersect(model.Safe)
}

// check returns a call that refuses a value of another type than t.
func (f *function) check(value string, t model.Type, place lower.Expr) term {
	path := shape.String(f.pathOf(place))
	switch t := t.(type) {
	case *model.Int:
		return checkInteger(value, f.rangeAt(place, t), f.isBig(place), path, only(f.isSecret(place), "true"))
	case *model.Bool:
		return called("checkBoolean", value, path)
	case *model.Float:
		if t.Bits == 64 {
			return called("checkFloat", value, path)
		}
		return called("Math.fround", call("checkFloat", value, path))
	case *model.Text:
		return called("checkString", value, path)
	case *model.Bytes:
		return called("checkBytes", value, path)
	case *model.GUID:
		return called("checkGuid", value, path)
	case *model.List:
		return called("checkArray<"+shape.Type(t.Item, f.isBig(place))+">", value, path)
	case *model.Struct, *model.Nested:
		return called("checkObject", value, path)
	case *model.Nullable, *model.Union: // what they hold is checked where it is written
		return term{text: value, level: loosest}
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func checkInteger(value string, allowed model.Range, big bool, more ...any) term {
	function := map[bool]string{false: "checkInteger", true: "checkBigInt"}[big]
	return called(function, append([]any{value, limitOf(allowed.Min, big), limitOf(allowed.Max, big)}, more...)...).within(spanOf(allowed), big)
}

func limitOf(n model.Num, big bool) term {
	return integer(n, !model.Range{Min: model.Signed(-1 << 16), Max: model.Signed(1 << 16)}.Has(n)).as(big)
}

// checksRange lets the check of an integer's type be that of its range too, and reports whether it could.
func (f *function) checksRange(op *lower.Refuse) bool {
	problem, _ := op.Problem.(lower.OutOfRange)
	t, isInt := problem.Of.(*model.Int)
	_, isVar := problem.Value.(*lower.Var)
	if f.Mode != lower.Encode || !isInt || isVar || problem.Breaks != lower.Range || f.mayLack(problem.Value) {
		return false
	}
	if _, isChecked := f.scope.local(problem.Value); isChecked {
		return false
	}
	f.checked(problem.Value, &t.Allowed)
	return true
}

// needs makes the check of a member's type refuse undefined, and reports whether that check is still to come.
func (f *function) needs(member lower.Member) bool {
	_, isChecked := f.scope.local(member)
	f.scope.facts[presence{member}] = true
	return !isChecked
}

// recordToWrite returns the argument for a function that checks its own.
func (f *function) recordToWrite(place lower.Expr) string {
	if local, ok := f.scope.local(place); ok {
		return local.text
	}
	_, isItem := place.(lower.Item)
	return f.unchecked(place) + only(isItem || f.mayLack(place) || f.isGiven(place), "!")
}

// checkCaptures checks what a loop's items need of their record, since an error in the loop would be taken for an item's.
func (f *function) checkCaptures(loop *lower.Each) {
	lower.Walk(loop.Body, func(op lower.Op) {
		if call, ok := op.(*lower.Call); ok {
			for _, capture := range call.Captures {
				f.value(capture)
			}
		}
	})
}

// nameOf returns what the local for a place is named after.
func (f *function) nameOf(place lower.Expr) (field, role string) {
	if member, ok := place.(lower.Member); ok {
		return member.Member.Name, ""
	}
	if v, ok := place.(*lower.Var); ok {
		return v.Field, v.Role
	}
	if _, isItem := place.(lower.Item); isItem {
		return "", "item"
	}
	field, _ = f.nameOf(f.holder(place))
	return field, "value"
}

// pathOf returns the path of a place, from the function's record or from the item of the innermost loop.
func (f *function) pathOf(place lower.Expr) (path string) {
	for ; place != nil; place = f.holder(place) {
		if _, isItem := place.(lower.Item); isItem {
			break
		}
		if member, ok := place.(lower.Member); ok {
			path = member.Member.Name + only(path != "", ".") + path
		}
	}
	return path
}

func (f *function) isSecret(place lower.Expr) bool {
	for ; place != nil; place = f.holder(place) {
		if member, ok := place.(lower.Member); ok && member.Member.Secret {
			return true
		}
	}
	return false
}
