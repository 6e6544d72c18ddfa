package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Diff and Apply compare and copy whole members, such as lists. Those hold no tree, so all is written out.

// unequal compares the bits of two floats, so that a NaN is the same as itself and 0 is not -0.
func unequal(t *model.Float, a, b Expr) Expr {
	return Binary{"!=", apply(BitsOfFloat, unsigned(t.Bits), a), apply(BitsOfFloat, unsigned(t.Bits), b)}
}

// differs returns the condition that the wire would carry two values differently.
func (s scope) differs(t model.Type, a, b Expr) ([]Op, Expr) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.GUID:
		return nil, Binary{"!=", a, b}
	case *model.Float:
		if t.Steps == nil {
			return nil, unequal(t, a, b)
		}
		noBefore, noAfter, _ := s.unsendable(t)
		first, before := s.stepsOf(t, "before", a, noBefore, nil)
		second, after := s.stepsOf(t, "after", b, noAfter, nil)
		return append(first, second...), join("&&", Binary{"!=", before, after}, unequal(t, a, b))
	case *model.Text, *model.Bytes:
		return nil, Not{apply(Same, Bool, a, b)}
	case *model.List:
		found, index := s.local("differs", Bool), &Var{Role: "index", Of: Length}
		first, second := s.local("before", TypeOf(t)), s.local("after", TypeOf(t))
		ops, differs := s.differs(t.Item, Item{first, index}, Item{second, index})
		loop := &Each{Index: index, List: first, Count: lengthOf(first), Of: t, Body: append(ops, when(differs, do(&Set{found, always}))...)}
		return append(do(&Hold{first, a}, &Hold{second, b}, &Let{found, Binary{"!=", lengthOf(first), lengthOf(second)}}), when(Not{found}, do(loop))...), found
	case *model.Struct:
		var ops []Op
		var anyDiffers Expr
		for i, t := range typesOfMembers(t) {
			m := model.RecordOf(a.Type().Model).Members[i]
			more, differs := s.at(m.Name).differs(t, Member{a, m}, Member{b, m})
			ops, anyDiffers = append(ops, more...), join("||", anyDiffers, differs)
		}
		if anyDiffers == nil {
			anyDiffers = constant(model.Num{}, Bool)
		}
		return ops, anyDiffers
	case *model.Nullable, *model.Union:
		return s.forksDiffer(t, a, b)
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// forksDiffer is differs for a nullable or a union.
func (s scope) forksDiffer(t model.Type, a, b Expr) ([]Op, Expr) {
	found := s.local("differs", Bool)
	ops := s.forkOfValue(t, a).run(nil, func(first way) []Op {
		if first.holds == nil {
			return nil
		}
		second := Expr(Inside{b})
		if is[*model.Union](t) {
			second = first.local("after", first.value.Type())
		}
		ops, differs := first.differs(first.holds, first.value, second)
		ops = append(ops, &Set{found, differs})
		if held, ok := second.(*Var); ok {
			return do(&Match{Subject: b, Cases: []MatchCase{{held, ops}}})
		}
		return when(apply(IsSet, Bool, b), ops)
	})
	return append(do(&Let{found, Binary{"||", apply(IsSet, Bool, a), apply(IsSet, Bool, b)}}), ops...), found
}

// typesOfMembers returns how a struct sends each member. One that branches send in different ways is taken as it is in code.
func typesOfMembers(t *model.Struct) []model.Type {
	types := make([]model.Type, len(t.Record.Members))
	model.Walk(t.Items(), func(item model.Item) {
		if field, ok := item.(*model.Field); ok && !field.Member.Computed {
			if first := &types[field.Member.Index]; *first == nil {
				*first = field.Type
			} else if (*first).String() != field.Type.String() {
				*first = withoutSteps(field.Type)
			}
		}
	})
	return types
}

func withoutSteps(t model.Type) model.Type {
	switch t := t.(type) {
	case *model.List:
		return &model.List{Item: withoutSteps(t.Item), Extent: t.Extent, Array: t.Array}
	case *model.Float:
		return &model.Float{Bits: t.Bits}
	case *model.Nullable:
		return &model.Nullable{Elem: withoutSteps(t.Elem), Flag: t.Flag}
	case *model.Int, *model.Bool, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Map, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return t
}

// copy gives a target a value as a decoder would, in memory of its own. With fresh it does not reuse the target's either.
func (s scope) copy(t model.Type, target, value Expr, fresh bool) []Op {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Text, *model.GUID:
		return do(&Set{target, value})
	case *model.Float:
		if t.Steps == nil || fresh { // Diff or a decoder has put it on its grid
			return do(&Set{target, value})
		}
		ops, number := s.quantize(t, value)
		steps := s.local("steps", Int64)
		return when(sendable(t, value), slices.Concat(ops, do(&Let{steps, number}), dequantize(t, target, steps, false)), &Set{target, value})
	case *model.Bytes:
		return do(&CopyBytes{target, value, fresh})
	case *model.List:
		source, list, index := s.local("source", TypeOf(t)), s.local("", TypeOf(t)), &Var{Role: "index", Of: Length}
		return do(
			&Hold{source, value}, &MakeList{List: list, Target: target, Count: lengthOf(source), Fresh: fresh},
			&Each{Index: index, List: list, Count: lengthOf(source), Of: t, Body: s.copy(t.Item, Item{list, index}, Item{source, index}, fresh)},
		)
	case *model.Struct:
		return s.copyStruct(t, target, value, fresh)
	case *model.Nullable, *model.Union:
		return s.forkOfValue(t, value, &Clear{Target: target}).run(nil, func(way way) []Op {
			if way.holds == nil {
				return do(&Clear{Target: target})
			}
			copied := way.local("copy", TypeOf(way.holds))
			return do(&Make{Var: copied, Target: target, Fresh: fresh, Body: way.copy(way.holds, copied, way.value, fresh)})
		})
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func (s scope) copyStruct(t *model.Struct, target, value Expr, fresh bool) []Op {
	ops, sent := do(&Ensure{target}), model.SentWhen(t.Items())
	for i, memberType := range typesOfMembers(t) {
		m := t.Record.Members[i]
		copied := s.at(m.Name).copy(memberType, Member{target, m}, Member{value, m}, fresh)
		if sent[m] != nil && (len(copied) > 1 || !is[*Set](copied[0])) { // what is absent must stay zero, whatever its grid or its length
			copied = when(apply(IsSet, Bool, Member{value, m}), copied, &Clear{Target: Member{target, m}})
		}
		if sent[m] != nil && s.KnowsAbsence {
			copied = when(Has{value, m}, copied, &Clear{Target: Member{target, m}, Absent: true})
		}
		ops = append(ops, copied...)
	}
	return ops
}
