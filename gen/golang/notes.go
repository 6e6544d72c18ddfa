package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// memberNotes says, for the comments of a record's members, what their Go types
// do not: when they are sent, and what an encoder refuses.
func memberNotes(r *model.Record) map[*model.Member]string {
	n := noter{when: map[*model.Member][]string{}, limits: map[*model.Member][]string{}}
	n.items(r.Items, nil)
	notes := map[*model.Member]string{}
	for _, m := range r.Members {
		var limit, when string
		if limits := slices.Compact(n.limits[m]); len(limits) == 1 {
			limit = limits[0]
		}
		if ways := slices.Compact(n.when[m]); len(ways) > 0 && !slices.Contains(ways, "") {
			when = "Sent only if " + strings.Join(ways, ", or if ") + "."
		}
		notes[m] = sentences(limit, when)
	}
	return notes
}

type noter struct {
	when   map[*model.Member][]string // for each way to the member, the conditions on it
	limits map[*model.Member][]string
}

func (n noter) items(items []model.Item, conditions []string) {
	add := func(m *model.Member, limit string, more ...string) {
		n.when[m] = append(n.when[m], strings.Join(slices.Concat(conditions, more), " and "))
		n.limits[m] = append(n.limits[m], limit)
	}
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			add(item.Member, limitNote(item.Type))
			if extent := model.ExtentOf(item.Type); extent != nil {
				for _, sentinel := range extent.Sentinels {
					add(sentinel.Member, "If it is set, "+names.Go(item.Name)+" must be empty.")
				}
			}
		case *model.Tail:
			for _, field := range item.Fields {
				add(field.Member, limitNote(field.Type), names.GoHas(field.Member))
			}
		case *model.Split:
			for _, part := range item.Parts {
				add(part.Member, limitNote(part.Type))
			}
		case *model.Sized:
			n.items(item.Items, conditions)
		case *model.Zlib:
			n.items(item.Items, conditions)
		case *model.Choice:
			n.choice(item, conditions)
		}
	}
}

func (n noter) choice(c *model.Choice, conditions []string) {
	always := map[*model.Member]int{} // members that every arm carries, and how many ways they had before
	for _, m := range model.Carried(c.Arms[0].Items) {
		everywhere := !slices.ContainsFunc(c.Arms, func(arm *model.Arm) bool {
			return !slices.ContainsFunc(arm.Items, func(item model.Item) bool {
				field, ok := item.(*model.Field)
				return ok && field.Member == m
			})
		})
		if everywhere {
			always[m] = len(n.when[m])
		}
	}
	for _, arm := range c.Arms {
		when := "no other case of " + c.Name + " applies"
		if arm.When != nil {
			when = spellTerm(arm.When)
		} else if len(c.Arms) == 2 {
			when = spellTerm(negate(c.Arms[0].When))
		}
		n.items(arm.Items, append(slices.Clip(conditions), when))
	}
	for m, before := range always {
		n.when[m] = append(n.when[m][:before], strings.Join(conditions, " and "))
	}
}

// spellTerm spells a condition so that it may stand beside an "and".
func spellTerm(c model.Cond) string {
	if _, ok := c.(*model.Or); ok {
		return "(" + c.String() + ")"
	}
	return c.String()
}

var opposites = map[model.CompareOp]model.CompareOp{
	model.Equal: model.NotEqual, model.NotEqual: model.Equal,
	model.Less: model.GreaterEqual, model.GreaterEqual: model.Less,
	model.Greater: model.LessEqual, model.LessEqual: model.Greater,
}

// negate returns the opposite of c, with a "not" only before a bool.
func negate(c model.Cond) model.Cond {
	switch c := c.(type) {
	case *model.Not:
		return c.X
	case *model.And:
		return &model.Or{X: negate(c.X), Y: negate(c.Y)}
	case *model.Or:
		return &model.And{X: negate(c.X), Y: negate(c.Y)}
	case *model.Compare:
		opposite := *c
		opposite.Op = opposites[c.Op]
		return &opposite
	}
	return &model.Not{X: c}
}

func limitNote(t model.Type) string {
	switch t := t.(type) {
	case *model.Nullable:
		return sentences(limitNote(t.Elem), "It may be nil.")
	case *model.Int:
		if t.Allowed != t.Member.Range() {
			return fmt.Sprintf("From %s.", t.Allowed)
		}
	case *model.Float:
		if t.Min != nil || t.Max != nil {
			return "Limited to " + floatLimits(t) + "."
		}
	case *model.Text:
		if room := t.Extent.N; t.Extent.Kind == model.Fixed {
			if t.Nul {
				room--
			}
			return fmt.Sprintf("Up to %d code units of %s.", room, t.Charset)
		}
		if t.Charset < model.UTF8 {
			return fmt.Sprintf("Text in %s.", t.Charset)
		}
	case *model.Bytes, *model.List:
		if extent := model.ExtentOf(t); extent.Kind == model.Fixed {
			return fmt.Sprintf("Its length must be %d.", extent.N)
		}
	}
	return ""
}

// floatLimits spells the limits of a float that has some.
func floatLimits(t *model.Float) string {
	switch {
	case t.Min == nil:
		return "at most " + spellFloat(*t.Max, t.Bits)
	case t.Max == nil:
		return "at least " + spellFloat(*t.Min, t.Bits)
	}
	return spellFloat(*t.Min, t.Bits) + " to " + spellFloat(*t.Max, t.Bits)
}
