package compat

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// No bytes move into or out of a list's item or a union's case. So a struct that is one is compared once, on a
// route of its own, and each packet that leads to it takes a copy of what was found there.

// itemKey is all that such a comparison depends on.
type itemKey struct {
	old, new flat.Use
	contexts logic.Set
	lenient  bool
}

// list is a place where a route leads to items that it does not compare itself.
type list struct {
	from, to         *flat.Unit // nil for a union's case
	oldPath, newPath string     // of an item
	paths            logic.Set
	item             *route // nil if the items are equal
}

// compareItems compares the items of two lists.
func (a *alignment) compareItems(x, y *flat.Step, paths logic.Set) {
	if x.Recursive && y.Recursive {
		a.compareLevels(x, y, paths)
	}
	leadTo := func(item *route) {
		a.lists = append(a.lists, list{x.Unit, y.Unit, x.Unit.Path + "[]", y.Unit.Path + "[]", paths, item})
	}
	switch old, new := itemStruct(x), itemStruct(y); {
	case x.IsCall():
		a.compareCalls(x, y, paths)
	case extentOf(x) == nil:
	case x.Packing.Order == y.Packing.Order && a.equal(x.Type, y.Type):
		leadTo(nil)
	case old != nil && new != nil && old.Name == new.Name:
		key := itemKey{useOf(old, x, y), useOf(new, y, x), a.contextsOfItems(old, new, paths), y.Lenient != nil}
		leadTo(a.itemRoute(key))
	case x.Item() == nil || y.Item() == nil:
	case !x.Recursive || !y.Recursive || holdsUnions(x):
		a.align(x.Item(), y.Item(), paths)
	case !a.unfolded[[2]model.Type{x.Type, y.Type}]: // once is enough for all levels of a tree
		a.unfolded[[2]model.Type{x.Type, y.Type}] = true
		a.align(x.Item(), y.Item(), a.contexts)
	}
}

// holdsUnions reports whether the items of a list are unions, which do not unfold.
func holdsUnions(s *flat.Step) bool {
	_, isUnion := model.NotNull(s.Type.(*model.List).Item).(*model.Union)
	return isUnion
}

// useOf returns a struct as a list has it. Which block that is in matters only if the order has changed.
func useOf(r *model.Record, list, other *flat.Step) flat.Use {
	use := flat.Use{Record: r, Packing: list.Packing, Phases: list.ItemPhases()}
	if list.Packing.InBits == other.Packing.InBits && list.Packing.Order == other.Packing.Order {
		use.Packing = flat.Packing{InBits: list.Packing.InBits, Order: list.Packing.Order}
	}
	return use
}

func (c *comparer) contextsOfItems(old, new *model.Record, paths logic.Set) logic.Set {
	return pick(len(old.Breaks)+len(new.Breaks) > 0, c.ContextsOf(paths), logic.Always)
}

// itemStruct returns the struct that a list holds, if that reads nothing outside itself.
func itemStruct(s *flat.Step) *model.Record {
	if l, ok := s.Type.(*model.List); ok {
		if item, ok := l.Item.(*model.Struct); ok && len(item.Record.Captures) == 0 {
			return item.Record
		}
	}
	return nil
}

func (c *comparer) itemRoute(key itemKey) *route {
	if r := c.items[key]; r != nil {
		return r // in a tree it may still be under way
	}
	r := c.newRoute(nil, nil, 0)
	c.items[key], r.contexts = r, key.contexts
	r.oldFlat, r.newFlat = c.style.Struct(key.old, key.lenient), c.style.Struct(key.new, key.lenient)
	r.align(r.oldFlat.Program, r.newFlat.Program, key.contexts)
	r.findWanderingNames(flat.Declared(key.new.Record).Name)
	r.demoteEffectsOfConditions()
	r.blameAll()
	return r
}

// includeItems gives a packet's route what was found in the items that it leads to.
func (r *route) includeItems() {
	seen := map[[3]any]bool{}
	var include func(holder *route, oldPrefix, newPrefix string, paths logic.Set, culprit *change)
	include = func(holder *route, oldPrefix, newPrefix string, paths logic.Set, culprit *change) {
		for _, l := range holder.lists {
			if l.item == nil {
				continue
			}
			paths, culprit := r.And(paths, l.paths), culprit
			if other := (&change{from: l.from, to: l.to}); culprit == nil && holder.blameRecord(other) {
				culprit = other.within(oldPrefix, newPrefix, paths)
			}
			if key := [3]any{l.item, r.ContextsOf(paths), culprit != nil}; !seen[key] {
				seen[key] = true
				oldPrefix, newPrefix := oldPrefix+l.oldPath+".", newPrefix+l.newPath+"."
				r.copyFrom(l.item, oldPrefix, newPrefix, paths, culprit)
				include(l.item, oldPrefix, newPrefix, paths, culprit)
			}
		}
	}
	include(r, "", "", logic.Always, nil)
}

// copyFrom adds an item's results. If a field around it holds another struct than before, its breaks are that culprit's.
func (r *route) copyFrom(item *route, oldPrefix, newPrefix string, paths logic.Set, culprit *change) {
	for _, c := range item.changes {
		copied := c.within(oldPrefix, newPrefix, r.And(paths, c.paths))
		if culprit != nil && c.rule.Class == Wire {
			copied = culprit.within("", "", copied.paths)
			copied.secondary = c.secondary
		}
		r.changes = append(r.changes, copied)
	}
	for _, use := range item.uses {
		r.uses = append(r.uses, enumUse{use.enum, site{route: r, paths: r.And(paths, use.paths), path: oldPrefix + use.path}})
	}
	for _, c := range item.left {
		r.left = append(r.left, carried{c.from.Within(oldPrefix), c.to, r.And(paths, c.paths)})
	}
	for _, c := range item.came {
		r.came = append(r.came, carried{c.from.Within(newPrefix), c.to, c.paths})
	}
	r.partners, r.keptOrder = append(r.partners, item.partners...), r.keptOrder || item.keptOrder
}

func (c change) within(oldPrefix, newPrefix string, paths logic.Set) *change {
	c.from, c.to, c.inside = c.from.Within(oldPrefix), c.to.Within(newPrefix), strings.TrimSuffix(oldPrefix+c.inside, ".")
	c.paths, c.names, c.marks, c.blamed = paths, slices.Clip(c.names), slices.Clip(c.marks), true
	return &c
}

// heirs returns the new paths of an old value.
func (r *route) heirs(path string) []string {
	all := slices.Clip(r.became[path])
	for _, l := range r.lists {
		switch rest, isInside := strings.CutPrefix(path, l.oldPath); {
		case !isInside || rest != "" && rest[0] != '.' && rest[0] != '[':
		case l.item == nil || rest == "":
			all = appendNew(all, l.newPath+rest)
		default:
			for _, heir := range l.item.heirs(strings.TrimPrefix(rest, ".")) {
				all = appendNew(all, l.newPath+"."+heir)
			}
		}
	}
	return all
}

// variable returns that of an old value, or nil. Many lists share an item's, so only those that lead to a target have them.
func (r *route) variable(path, target string) *logic.Variable {
	for _, l := range r.lists {
		if prefix := l.oldPath + "."; l.item != nil && strings.HasPrefix(path, prefix) && strings.HasPrefix(target, prefix) {
			return l.item.variable(path[len(prefix):], target[len(prefix):])
		}
	}
	if r.oldFlat == nil {
		return nil
	}
	return r.oldFlat.Variables[path]
}
