package plan

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Branches is a choice in the shape of a chain of ifs, or of a switch.
type Branches struct {
	Cases   []Case     // tried in order
	Else    *model.Arm // taken if no case is; nil if there is then nothing to do, or with Refuses
	Refuses bool       // it is a bad value if no case is taken
}

// Case is an arm and the condition to test for it.
type Case struct {
	When model.Cond
	Arm  *model.Arm
}

// BranchesOf arranges a choice, given the arms for which a back end has nothing to print.
// It drops an empty else, and turns round an if that only has an else.
func BranchesOf(c *model.Choice, isEmpty func(*model.Arm) bool) Branches {
	b := Branches{Refuses: c.Refuses}
	for _, arm := range c.Arms {
		if arm.When != nil {
			b.Cases = append(b.Cases, Case{arm.When, arm})
		} else if !isEmpty(arm) {
			b.Else = arm
		}
	}
	if len(b.Cases) == 1 && b.Else != nil && isEmpty(b.Cases[0].Arm) {
		return Branches{Cases: []Case{{model.Negate(b.Cases[0].When), b.Else}}}
	}
	return b
}

// FrameChoice returns the switch on a packet's frame member. Arm i has no items, and stands for header i.
func FrameChoice(p *model.Packet) *model.Choice {
	selector := &model.MemberRef{Member: p.Frame}
	c := &model.Choice{Decl: p.Frame.Decl, Selector: selector, Refuses: true}
	for i := range p.Headers {
		value := &model.Literal{Value: model.Uint(uint64(i)), Enum: p.Frame.Type.(*model.Int).Enum}
		c.Arms = append(c.Arms, &model.Arm{When: &model.Compare{Op: model.Equal, X: selector, Y: value}, Values: []*model.Literal{value}})
	}
	return c
}

// PushNot returns c in a form that starts with a "not" only before a bool.
func PushNot(c model.Cond) model.Cond {
	if not, ok := c.(*model.Not); ok {
		if _, ok := not.X.(*model.Truth); !ok {
			return PushNot(model.Negate(not.X))
		}
	}
	return c
}

// Terms returns the operands of a run of ands, or of ors, each through [PushNot].
func Terms[Operator *model.And | *model.Or](c model.Cond) []model.Cond {
	c = PushNot(c)
	if _, ok := c.(Operator); !ok {
		return []model.Cond{c}
	}
	if and, ok := c.(*model.And); ok {
		return slices.Concat(Terms[Operator](and.X), Terms[Operator](and.Y))
	}
	or := c.(*model.Or)
	return slices.Concat(Terms[Operator](or.X), Terms[Operator](or.Y))
}
