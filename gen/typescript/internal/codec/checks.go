package codec

import (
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
	local := f.constant(f.name(f.nameOf(place)), f.check(value, t, place, limits))
	f.lines[len(f.lines)-1].matters = true
	f.scope.block().checked[place] = local
	return local
}

// check returns a call that refuses a value of another type than t.
func (f *function) check(value string, t model.Type, place lower.Expr, limits *model.Range) term {
	path := shape.String(f.pathOf(place))
	switch t := t.(type) {
	case *model.Int:
		big := f.isBig(place)
		allowed := t.Member.Range()
		if !big {
			allowed = allowed.Intersect(model.Safe)
		}
		if limits != nil {
			allowed = allowed.Intersect(*limits)
		}
		return checkInteger(value, allowed, big, path, only(f.isSecret(place), "true"))
	case *model.Bool:
		return called("checkBoolean", value, path)
	case *model.Float:
		if t.Bits == 64 {
			return called("checkFloat", value, path)
		}
		if t.Steps != nil { // whose limits are checked, or which clamps
			return called("Math.fround", call("checkFloat", value, path))
		}
		return called("checkFloat32", value, path)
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
	limit := func(n model.Num) term {
		return integer(n, !model.Range{Min: model.Signed(-1 << 16), Max: model.Signed(1 << 16)}.Has(n)).as(big)
	}
	function := map[bool]string{false: "checkInteger", true: "checkBigInt"}[big]
	return called(function, append([]any{value, limit(allowed.Min), limit(allowed.Max)}, more...)...).within(spanOf(allowed), big)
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
