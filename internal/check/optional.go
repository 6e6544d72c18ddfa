package check

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

func (b *block) optionalField(field *model.Field) {
	if extent := model.ExtentOf(field.Type); extent != nil && extent.IsCounted() && extent.Count.Apart && extent.Count.Formula == nil {
		b.errorf(field.Pos, "%s is optional, so %s would count nothing when it is left off; give it a prefix count", field.Name, extent.Count.Name)
	} else {
		b.onceSettled(field.Type, func() bool {
			empty := b.mayBeEmpty(field.Type)
			if empty {
				b.errorf(field.Pos, "%s cannot be optional: it may take no bytes, and would then read as left off", field.Name)
			}
			return !empty
		})
	}
	end := cmp.Or(b.endingOf(field.Type, field.Pos), &ending{pos: field.Pos, what: "the optional field " + field.Name, guard: field.Member})
	if b.ending != nil && b.ending.guard != nil {
		if tail, ok := b.items[len(b.items)-1].(*model.Tail); ok {
			tail.Fields, b.ending = append(tail.Fields, field), end
			return
		}
	}
	b.add(&model.Tail{Fields: []*model.Field{field}}, field.Pos, end)
}

// addChoice appends a choice, which may follow an optional field if it takes no bytes without that.
func (b *block) addChoice(choice *model.Choice, end *ending) {
	if end != nil {
		end = &ending{pos: end.pos, what: end.what} // an optional field in a branch guards nothing outside it
	}
	if b.ending == nil || b.ending.guard == nil {
		b.add(choice, choice.Pos, end)
		return
	}
	if guard := b.ending.guard; !isEmptyWithout(choice, guard) {
		b.errorf(choice.Pos, "this block follows the optional field %s, so it must send nothing when that is left off and counts as zero", guard.Name)
	}
	b.items, b.ending = append(b.items, choice), cmp.Or(end, b.ending)
}

func isEmptyWithout(choice *model.Choice, absent *model.Member) bool {
	for _, arm := range choice.Arms {
		holds, known := model.DecideBy(arm.When, func(test model.Cond) (bool, bool) { return decideWithout(test, absent) })
		if (holds || !known) && len(arm.Items) > 0 {
			return false
		}
		if holds && known {
			return true
		}
	}
	return false
}

// decideWithout evaluates a test that reads nothing but an absent member.
func decideWithout(test model.Cond, absent *model.Member) (holds, known bool) {
	known = true
	model.Operands(test, func(x model.Operand) {
		_, isLiteral := x.(*model.Literal)
		known = known && (isLiteral || slices.Index(model.PathOf(x), absent) == 0)
	})
	zeros := model.Env{
		Member: func(*model.Member) model.Num { return model.Num{} },
		Whole:  func(*model.Member) model.Value { return nil },
	}
	return known && zeros.Holds(test), known
}
