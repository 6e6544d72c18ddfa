package layout

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// ArmText spells the condition under which an arm is taken. An else is the opposite of the other arms.
func ArmText(c *model.Choice, arm *model.Arm) string {
	if arm.When != nil {
		return arm.When.String()
	}
	if others := c.Otherwise(); others != nil {
		return others.String()
	}
	return "true"
}

// JoinConditions spells conditions that must all hold.
func JoinConditions(all []string) string {
	if len(all) == 1 {
		return all[0]
	}
	parts := make([]string, len(all))
	for i, text := range all {
		parts[i] = text
		if strings.Contains(text, " or ") {
			parts[i] = "(" + text + ")"
		}
	}
	return strings.Join(parts, " and ")
}

// CountType spells the number that a count is sent as.
func CountType(c *model.Count) string { return (&model.Count{Int: c.Int}).String() }

// Contents names what a block holds: its only member, or its first and last.
func Contents(items []model.Item) string {
	switch members := model.Carried(items); len(members) {
	case 0:
		return "the block"
	case 1:
		return members[0].Name
	default:
		return members[0].Name + " to " + members[len(members)-1].Name
	}
}

// ConstValue spells a constant as a schema does.
func ConstValue(c *model.Const) string {
	switch value := c.Value.(type) {
	case model.Num:
		if value.Negative() {
			return value.String()
		}
		return fmt.Sprintf("0x%0*X", 2*len(c.Bytes), value.Bits())
	case model.TextValue:
		return fmt.Sprintf("%q", string(value))
	case model.BoolValue:
		return fmt.Sprint(bool(value))
	case model.FloatValue:
		return fmt.Sprint(c.Type.(*model.Float).Float64(value))
	case model.BytesValue:
		return fmt.Sprintf("% X", c.Bytes)
	case model.ListValue, model.MapValue, model.NullValue, *model.StructValue, model.UnionValue, model.TimeValue, model.GUIDValue: // never constant
	}
	panic(model.Unhandled{Case: c.Value})
}

// constText spells a constant with its type, and with its bytes if only formulas would tell them.
func constText(c *model.Const) string {
	text := typeText(c.Type) + ", always " + ConstValue(c)
	if model.ConvertedOf(model.NumberForm(c.Type)) != nil {
		text += fmt.Sprintf(", sent as % X", c.Bytes)
	}
	return text
}

// Masks spells where in its word a part lies.
func Masks(part *model.Part, word *model.Split) string {
	masks := make([]string, len(part.Masks))
	for i, mask := range part.Masks {
		masks[i] = fmt.Sprintf("0x%0*X", 2*word.Form.Bytes(), mask)
	}
	text := "bits " + strings.Join(masks, ", ") + " of a "
	if word.Form.Endian == model.Little {
		text += "little-endian "
	}
	return text + word.Form.String()
}
