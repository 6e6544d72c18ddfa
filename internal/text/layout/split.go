package layout

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func (t *table) split(word *model.Split, size model.Size, p place) {
	for _, part := range word.Parts {
		where := Masks(part, word)
		switch {
		case part.Member != nil:
			row := t.add(p, part.Decl, size, partType(part.Type)+" in "+where+secret(part.Member))
			row.carry(part.Member, part.Type, part.Is)
		case part.Const != nil:
			t.add(p, part.Decl, size, fmt.Sprintf("always %d in %s", *part.Const, where))
		case part.Count != nil:
			t.add(p, part.Decl, size, partType(part.Count.Int)+" in "+where)
		default:
			t.add(p, part.Decl, size, "padding in "+where)
		}
	}
}

// partType spells a part's type without its width and byte order, which its masks and word give.
func partType(typ model.Type) string {
	number, ok := typ.(*model.Int)
	if !ok {
		return "bool"
	}
	var options []string
	natural := number.Natural()
	if number.Offset != 0 {
		options = append(options, fmt.Sprint("offset ", number.Offset))
	}
	if number.Allowed.Min != natural.Min {
		options = append(options, fmt.Sprint("min ", number.Allowed.Min))
	}
	if number.Allowed.Max != natural.Max {
		options = append(options, fmt.Sprint("max ", number.Allowed.Max))
	}
	name := number.Member.String()
	if number.Enum != nil {
		name = number.Enum.Name
	}
	if len(options) == 0 {
		return name
	}
	return name + " (" + strings.Join(options, ", ") + ")"
}
