// Package plan works out the facts that two or more back ends need: who uses a count, how
// a stream is framed, where the bits of a split word lie, and the shape of a branch. It
// prints nothing. The interpreter stays off it, so that a mistake here cannot hide in both.
package plan

import "github.com/pktgen/pktgen/internal/model"

// UsesContext reports whether the context changes a record's layout, so that its codec must be given one.
func UsesContext(r *model.Record) bool { return len(r.Breaks) > 0 }

// Held returns some records and all that they hold, directly or not.
func Held(roots ...*model.Record) map[*model.Record]bool {
	held := map[*model.Record]bool{}
	var add func(*model.Record)
	add = func(r *model.Record) {
		if r == nil || held[r] {
			return
		}
		held[r] = true
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) { add(model.RecordOf(t)) })
		}
	}
	for _, r := range roots {
		add(r)
	}
	return held
}

// Tested returns the members that conditions read, in some records and in all that they hold.
// To find the end of a packet that has no length, a reader needs only these and the counts.
func Tested(roots ...*model.Record) map[*model.Member]bool {
	tested := map[*model.Member]bool{}
	add := func(x model.Operand) {
		if ref, ok := x.(*model.MemberRef); ok {
			tested[ref.Member] = true
		}
		if ref, ok := x.(*model.InnerRef); ok {
			for _, m := range ref.Path {
				tested[m] = true
			}
		}
	}
	for r := range Held(roots...) {
		model.Walk(r.Items, func(item model.Item) {
			if choice, ok := item.(*model.Choice); ok {
				for _, arm := range choice.Arms {
					model.Operands(arm.When, add)
				}
			}
		})
	}
	return tested
}

// ContextNote is the comment on a context variable.
func ContextNote(v *model.ContextVar) string {
	note := "The default is " + v.Spell(v.Default) + "."
	if v.Limits != nil {
		note += " The schema serves " + v.SpellRange() + ", and any other value is refused."
	}
	return note
}
