package compat

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

func convertedOf(t model.Type) *model.Converted { return model.ConvertedOf(model.NumberForm(t)) }

// compareConversions reports whether two steps of converted types break the wire through those types.
// A type's name is in no generated code, so it only tells whether the type was edited or the field took another.
func (a *alignment) compareConversions(x, y *flat.Step, paths logic.Set) (breaks bool) {
	old, new := convertedOf(x.Type), convertedOf(y.Type)
	if old == nil || new == nil {
		return false
	}
	rule, text := formulaChanged, a.editOf(old, new)
	switch {
	case text != "":
	case old.Values == new.Values:
		return false
	default:
		rule = pick(new.Values.Covers(old.Values), limitWidened, limitNarrowed)
		text = fmt.Sprintf("%s may now be %s, not %s", new.Name, new.Values, old.Values)
	}
	change := a.note(rule, x, y, paths, "%s", text)
	if rule == limitNarrowed {
		change.pin = pick(new.Values.Has(old.Values.Max), &old.Values.Min, &old.Values.Max)
	}
	if sameName(old.Name, new.Name) {
		change.cause, change.oldPos, change.pos, change.about = &cause{old: old.Pos, new: new.Pos}, old.Pos, new.Pos, new.Name
		change.blamed, change.framed = true, true
	} else {
		change.rule = pick(rule == formulaChanged, formChanged, rule)
		change.message = fmt.Sprintf("%s is now sent as %s, not %s", y.Label(), new.Name, old.Name)
	}
	return rule.Class == Wire
}

// editOf says how the digits or the formulas of a converted type differ from those of another, or returns "".
func (c *comparer) editOf(old, new *model.Converted) string {
	pair := [2]*model.Converted{old, new}
	if _, known := c.edits[pair]; !known {
		c.edits[pair] = c.compareDigits(old, new)
	}
	return c.edits[pair]
}

func (c *comparer) compareDigits(old, new *model.Converted) string {
	r := c.newRoute(nil, nil, 0)
	var before, after *logic.Variable
	r.oldFlat, before = c.style.Digits(old)
	r.newFlat, after = c.style.Digits(new)
	c.Bind(after, before, logic.Always)
	r.align(r.oldFlat.Program, r.newFlat.Program, logic.Always)
	var edits []string
	for _, change := range r.changes {
		if (change.rule.Class == Wire || change.rule == paddingUsed) && (!change.secondary || !r.hasPrimaryBreak()) {
			edits = appendNew(edits, change.text())
		}
	}
	was, now := logic.Formula{X: old.Value, Scope: r.oldFlat.Scope}, logic.Formula{X: new.Value, Scope: r.newFlat.Scope}
	if (edits == nil || old.Value.String() != new.Value.String()) && c.Differ(was, now, logic.Always) != logic.Never {
		edits = append(edits, fmt.Sprintf("the value of %s is now %s, %s", new.Name, quoted(now.X), contrastFormulas(quoted(was.X), quoted(now.X))))
	}
	return strings.Join(edits, "; ")
}
