package compat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

func spellSet(set model.Assignment) string {
	if literal, ok := set.To.(*model.Literal); ok && set.Var.Natural().Has(literal.Value) {
		return set.Var.Spell(literal.Value)
	}
	return quoted(set.To)
}

// compareSets compares the contexts that follow two packets. Peers that disagree on those misread what comes next.
func (r *route) compareSets() {
	note := func(old, new *model.ContextVar, paths logic.Set, format string, args ...any) *change {
		change := r.notePacket(setsChanged, r.old, r.new, paths, format, args...)
		change.about, change.detail, change.sets = r.new.Name, change.message, [2]*model.ContextVar{old, new}
		return change
	}
	assignment := func(p *model.Packet, v *model.ContextVar) int {
		return slices.IndexFunc(p.Sets, func(set model.Assignment) bool { return r.Contexts[set.Var] == r.Contexts[v] })
	}
	for _, was := range r.old.Sets {
		if assignment(r.new, was.Var) < 0 {
			note(was.Var, r.contextIn(r.comparer.new, was.Var), r.contexts, "%s no longer sets %s to %s", r.new.Name, was.Var.Name, spellSet(was))
		}
	}
	for _, now := range r.new.Sets {
		i := assignment(r.old, now.Var)
		if i < 0 {
			note(r.contextIn(r.comparer.old, now.Var), now.Var, r.contexts, "%s now sets %s to %s", r.new.Name, now.Var.Name, spellSet(now))
			continue
		}
		was := r.old.Sets[i]
		renumbered := pick(r.sent[enumOf(was.Var.Type)], nil, now.Var) // an enum that is sent has a break of its own
		paths := r.DifferFor(renumbered, logic.Formula{X: was.To, Scope: r.oldFlat.Scope}, logic.Formula{X: now.To, Scope: r.newFlat.Scope}, r.contexts)
		if paths != logic.Never {
			note(was.Var, now.Var, paths, "%s now sets %s to %s, %s", r.new.Name, now.Var.Name, spellSet(now), contrastFormulas(spellSet(was), spellSet(now))).
				secondary = spellSet(was) == spellSet(now)
		}
	}
}
