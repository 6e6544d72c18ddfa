package binary

import (
	"github.com/pktgen/pktgen/internal/model"
)

// maxInlined is the most fields of a struct that are printed at each of its uses. The number is
// arbitrary: inlining saves a call and a bounds check, and nested structs could multiply the output.
const maxInlined = 24

// isFlat reports whether items are a short run of fields at fixed offsets, given the choices that are decided.
func (f *function) isFlat(items []model.Item) bool {
	budget := maxInlined
	return f.spendFlat(items, &budget)
}

func (f *function) spendFlat(items []model.Item, budget *int) bool {
	for _, item := range items {
		*budget--
		if *budget < 0 || f.decodes && model.IsLenient(item) {
			return false
		}
		switch item := item.(type) {
		case *model.Pad:
		case *model.Const:
			if !(model.Sizer{}).Item(item).Fixed() {
				return false
			}
		case *model.Split:
			*budget -= len(item.Parts) - 1
		case *model.Field:
			if inner, ok := item.Type.(*model.Struct); !isCell(item.Type) && (!ok || !f.spendFlat(inner.Record.Items, budget)) {
				return false
			}
		case *model.Choice:
			if arm := f.decided[item]; arm == nil || !f.spendFlat(arm.Items, budget) {
				return false
			}
		case *model.Count, *model.Sized, *model.Zlib, *model.Tail:
			return false
		default:
			panic(model.Unhandled{Case: item})
		}
	}
	return true
}

// isCell reports whether a value has a fixed size and no parts.
func isCell(t model.Type) bool {
	switch t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return formOf(t).Size().Fixed()
	case *model.Text, *model.Bytes:
		return model.ExtentOf(t).Kind == model.Fixed
	case *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	return false
}

// inlines reports whether t is a struct whose fields are printed in place of a call.
func (f *function) inlines(t model.Type) bool {
	inner, ok := t.(*model.Struct)
	return ok && f.isFlat(inner.Record.Items)
}

// flatSize returns the size of flat items.
func (f *function) flatSize(items []model.Item) (size int) {
	for _, item := range items {
		if choice, ok := item.(*model.Choice); ok {
			size += f.flatSize(f.decided[choice].Items)
		} else {
			size += model.Sizer{}.Item(item).Min
		}
	}
	return size
}

// itemSize returns the size of a list's items, if they are cells or inlined.
func (f *function) itemSize(t *model.List) (size int, flat bool) {
	if f.inlines(t.Item) {
		return f.flatSize(model.RecordOf(t.Item).Items), true
	}
	return model.Sizer{}.Type(t.Item).Min, isCell(t.Item)
}

// sharedChoice returns the choice that goes the same way for all of a list's items, and leaves them
// flat whichever way that is, and its offset in an item. Each arm then gets a loop of its own.
func (f *function) sharedChoice(t *model.List) (choice *model.Choice, offset int) {
	inner, ok := t.Item.(*model.Struct)
	if !ok || t.Extent.Kind != model.Counted && t.Extent.Kind != model.Fixed {
		return nil, 0
	}
	for _, item := range inner.Record.Items {
		choice, _ = item.(*model.Choice)
		if choice != nil {
			break
		}
		offset += model.Sizer{}.Item(item).Min
	}
	if choice == nil {
		return nil, 0
	}
	defer delete(f.decided, choice)
	for _, arm := range choice.Arms {
		f.decided[choice] = arm
		shared := f.inlines(inner)
		model.Operands(arm.When, func(x model.Operand) {
			if ref, ok := x.(*model.MemberRef); ok && ref.Member.Owner == inner.Record {
				shared = false
			}
			if ref, ok := x.(*model.InnerRef); ok && ref.Path[0].Owner == inner.Record {
				shared = false
			}
		})
		if !shared {
			return nil, 0
		}
	}
	return choice, offset
}

// withArm runs build with a choice decided.
func (f *function) withArm(choice *model.Choice, arm *model.Arm, build func()) {
	f.decided[choice] = arm
	build()
	delete(f.decided, choice)
}
