package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// carried is an old member and the new one that reads its bytes, along some paths.
type carried struct {
	from, to *flat.Unit
	paths    logic.Set
}

// findWanderingNames looks among the members that kept their bytes and changed their names. Each alone is a
// renaming. But if a name is now at another place, code that uses it still compiles, and gets another value.
func (r *route) findWanderingNames(owner string) {
	var reversed []carried
	for _, c := range r.carried {
		reversed = append(reversed, carried{c.to, c.from, c.paths})
	}
	r.left, r.came = append(r.left, unnamed(r.carried)...), append(r.came, unnamed(reversed)...)
	arrivals := map[string][]carried{}
	for _, c := range r.came {
		arrivals[flat.Identity(c.from.Name)] = append(arrivals[flat.Identity(c.from.Name)], c)
	}
	var moves []carried
	r.left = slices.DeleteFunc(r.left, func(left carried) bool { // a packet need not report them again for its items
		came := arrivals[flat.Identity(left.from.Name)]
		if len(came) > 0 {
			moves = append(moves, carried{left.from, came[0].from, left.paths})
		}
		return len(came) > 0
	})
	for _, m := range moves {
		r.became[m.from.Path] = []string{m.to.Path}
		change := r.noteUnits(fieldMoved, m.from, m.to, m.paths, "")
		change.cause = &cause{old: moves[0].from.Pos}
		change.names = []string{m.from.Path + pick(sameName(m.from.Path, m.to.Path), " is in another place", " went to "+m.to.Path)}
		change.phrase = func(names []string) string {
			return fmt.Sprintf("in %s, %s, so code that uses %s gets other bytes", owner, prose.Series(names), prose.Plural(len(names), "the name", "these names"))
		}
	}
	if len(moves) == 0 {
		r.findSharedNames()
	}
	r.demoteRenamingsOfMoved()
}

// unnamed returns the members, structs and lists among them, that have no value left under their name.
func unnamed(all []carried) (lost []carried) {
	settled := map[string]bool{}
	for _, c := range all {
		for _, u := range lineage(c.from) {
			if slices.ContainsFunc(lineage(c.to), func(now *flat.Unit) bool { return sameName(u.Name, now.Name) }) {
				settled[u.Path] = true
			}
		}
	}
	for _, c := range all {
		for _, u := range lineage(c.from) {
			if !settled[u.Path] {
				settled[u.Path], lost = true, append(lost, carried{u, c.to, c.paths})
			}
		}
	}
	return lost
}

// lineage returns a member and those that hold it. A list's item has no name of its own.
func lineage(u *flat.Unit) (units []*flat.Unit) {
	for ; u != nil; u = u.Outer {
		if !strings.HasSuffix(u.Name, "[]") {
			units = append(units, u)
		}
	}
	return units
}

// findSharedNames finds a member that is renamed in one branch only, or to the name that another branch has.
// Both generated types then have the member, and in that branch only one of them fills it.
func (r *route) findSharedNames() {
	oldPaths, newPaths := map[string]bool{}, map[string]bool{}
	for _, c := range r.carried {
		oldPaths[flat.Identity(c.from.Path)], newPaths[flat.Identity(c.to.Path)] = true, true
	}
	for _, c := range r.carried {
		from, to := flat.Identity(c.from.Path), flat.Identity(c.to.Path)
		switch {
		case from == to:
		case newPaths[from] || hasValue(r.newFlat, from):
			delete(r.became, c.from.Path)
			r.noteUnits(fieldMoved, c.from, c.to, c.paths, "the bytes of %s now go to %s, but code that uses %s still compiles", c.from.Label(), c.to.Path, c.from.Path)
		case oldPaths[to] || hasValue(r.oldFlat, to):
			r.noteUnits(fieldMoved, c.from, c.to, c.paths, "the bytes of %s now go to %s, a name that meant something else", c.from.Label(), c.to.Path)
		}
	}
}

// hasValue reports whether a packet's generated type has something other than a struct at a path, be it only a Has member.
func hasValue(f *flat.Packet, path string) bool {
	if f == nil {
		return false
	}
	if u := f.Unit(path); u != nil {
		return model.RecordOf(model.NotNull(u.Type)) == nil
	}
	start := strings.LastIndex(path, ".") + 1
	name, isHas := strings.CutPrefix(path[start:], "Has")
	u := f.Unit(path[:start] + name)
	return isHas && u != nil && u.Member.Optional
}

// demoteRenamingsOfMoved leaves out that a member has a new name where that name is reported as moved.
func (r *route) demoteRenamingsOfMoved() {
	moved := map[string]bool{}
	for _, c := range r.changes {
		if c.rule == fieldMoved && c.x == nil {
			moved[c.from.Path] = true
		}
	}
	for _, c := range r.changes {
		if c.rule == fieldRenamed || c.rule == fieldRegrouped {
			c.secondary = c.secondary || slices.ContainsFunc(lineage(c.from), func(u *flat.Unit) bool { return moved[u.Path] })
		}
	}
}
