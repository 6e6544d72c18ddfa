package compat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// sameName reports whether generated Go knows two names as one.
func sameName(a, b string) bool { return a == b || flat.Identity(a) == flat.Identity(b) }

// byName finds declarations by the identity of their names.
type byName[T any] map[string]T

func (all byName[T]) get(name string) T { return all[flat.Identity(name)] }

func index[T any](decls []T, names []string) byName[T] {
	all := make(byName[T], len(decls))
	for i, name := range names {
		all[flat.Identity(name)] = decls[i]
	}
	return all
}

func membersOf(r *model.Record) byName[*model.Member] {
	return index(r.Members, model.Names(r.Members))
}

func valuesOf(e *model.Enum) byName[*model.EnumMember] {
	return index(e.Members, model.Names(e.Members))
}

func identities(names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = flat.Identity(name)
	}
	return all
}

// renaming returns the rule for a new name, and the end of its message. The rule
// that is passed in holds unless generated code keeps its identifier in every target.
func (c *comparer) renaming(rule *Rule, old, new string) (*Rule, string) {
	switch {
	case names.Pascal(old) != names.Pascal(new):
		return rule, "is now named " + new
	case rule == typeRenamed:
		return nameRespelled, "is now spelled " + new + "; generated code keeps its name"
	case c.hasTypeScript():
		return rule, spelledForTypeScript(new)
	}
	return nameRespelled, "is now spelled " + new + "; only its name in JSON changes"
}

func (c *comparer) reportRenaming(rule *Rule, label string, old, new model.Decl) *Finding {
	rule, text := c.renaming(rule, old.Name, new.Name)
	return c.report(rule, old.Pos, new.Pos, "%s %s", label, text)
}

// pairUp pairs old and new declarations that are still single and have the same key, in order. It returns the new ones that are left.
func pairUp[T comparable](pairs map[T]T, old, free []T, key func(T) string) []T {
	waiting, taken := map[string][]T{}, map[T]bool{}
	for _, now := range free {
		waiting[key(now)] = append(waiting[key(now)], now)
	}
	for _, was := range old {
		if _, paired := pairs[was]; paired {
			continue
		}
		if same := waiting[key(was)]; len(same) > 0 {
			pairs[was], taken[same[0]], waiting[key(was)] = same[0], true, same[1:]
		}
	}
	return slices.DeleteFunc(slices.Clone(free), func(now T) bool { return taken[now] })
}

// noteRenaming adds the change of a member that keeps its place under a new name.
func (r *route) noteRenaming(from, to *flat.Unit, paths logic.Set) *change {
	rule, text := r.renaming(fieldRenamed, from.Declared().Name, to.Declared().Name)
	return r.noteUnits(rule, from, to, paths, "%s %s", from.Label(), text)
}

// compareNames reports a value that has the same bytes and another path.
func (a *alignment) compareNames(x, y *flat.Step, paths logic.Set) {
	old, new := a.before.Holders(x), a.after.Holders(y)
	for len(old) > 0 && len(new) > 0 {
		from, to := old[0], new[0]
		if !sameName(from.Name, to.Name) {
			stays := a.newFlat.Unit(sibling(to, from.Member)) != nil || a.oldFlat.Unit(sibling(from, to.Member)) != nil
			if len(old) != len(new) || len(old) > 1 && stays {
				break
			}
		}
		if from.Name != to.Name {
			a.noteRenaming(from, to, paths)
		}
		a.partners = append(a.partners, [2]*model.Member{from.Member, to.Member})
		old, new = old[1:], new[1:]
	}
	if len(old) == 0 || len(new) == 0 {
		return // a value that became a struct, or the reverse, has a new type in code
	}
	change := a.noteUnits(fieldRegrouped, x.Unit, y.Unit, paths, "")
	change.pos, change.names = new[0].Pos, []string{x.Unit.Short()}
	for _, u := range old {
		change.members = append(change.members, u.Member)
	}
	owner := new[0].Declared().Owner.Name
	if len(new) > 1 {
		change.cause = &cause{new: new[0].Pos}
		change.phrase = func(names []string) string { return prose.Series(names) + " moved into " + new[0].Label() }
	} else {
		change.cause = &cause{old: old[0].Pos}
		change.phrase = func(names []string) string { return prose.Series(names) + " moved out of " + owner + "." + old[0].Name }
	}
}
