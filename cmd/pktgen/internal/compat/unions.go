package compat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// A binary union is compared once, on a route of its own that leads to those of its structs. See items.go.

// unionKey is all that such a comparison depends on. Its itemKey has no records.
type unionKey struct {
	itemKey
	was, now *model.UnionDecl
}

// pairCases finds each old case in the new union: by its struct, or under a new name by its tag. It also returns the new ones.
func pairCases(old, new *model.UnionDecl) (heirs map[*model.UnionCase]*model.UnionCase, free []*model.UnionCase) {
	heirs = map[*model.UnionCase]*model.UnionCase{}
	free = pairUp(heirs, old.Cases, new.Cases, func(c *model.UnionCase) string { return flat.Identity(c.Struct.Record.Name) })
	return heirs, pairUp(heirs, old.Cases, free, func(c *model.UnionCase) string { return c.Tag.String() })
}

// isReplaced reports whether a case has only the tag of an old one, and is not that under a new name.
func (c *comparer) isReplaced(was, now *model.UnionCase) bool {
	old, new := was.Struct.Record, now.Struct.Record
	return c.otherRecord(was.Struct, now.Struct) || !sameName(old.Name, new.Name) && unrelated(old.Members, new.Members)
}

// compareCalls compares two unions, or two structs that hold themselves.
func (a *alignment) compareCalls(x, y *flat.Step, paths logic.Set) {
	key := itemKey{old: useOf(model.RecordOf(x.Type), x, y), new: useOf(model.RecordOf(y.Type), y, x), contexts: logic.Always, lenient: y.Lenient != nil}
	for _, t := range []model.Type{x.Type, y.Type} {
		model.Held(t, func(r *model.Record) {
			if len(r.Breaks) > 0 && key.contexts == logic.Always {
				key.contexts = a.ContextsOf(paths)
			}
		})
	}
	call := list{from: x.Unit, to: y.Unit, oldPath: x.Unit.Path, newPath: y.Unit.Path, paths: paths}
	if old, isUnion := x.Type.(*model.Union); isUnion {
		call.item = a.unionRoute(unionKey{key, old.UnionDecl, y.Type.(*model.Union).UnionDecl})
	} else {
		call.item = a.structRoute(key)
	}
	a.lists = append(a.lists, call)
}

// structRoute is itemRoute, but returns nil for structs that are equal.
func (c *comparer) structRoute(key itemKey) *route {
	if key.old.Packing == key.new.Packing && c.equal(key.old.Record, key.new.Record) {
		return nil
	}
	return c.itemRoute(key)
}

func (c *comparer) unionRoute(key unionKey) *route {
	if r := c.unionRoutes[key]; r != nil {
		return r // it may still be under way
	}
	r, old, new := c.newRoute(nil, nil, 0), key.was, key.now
	c.unionRoutes[key] = r
	note := func(rule *Rule, option *model.UnionCase, format string, args ...any) {
		change := r.noteUnits(rule, nil, nil, key.contexts, format, args...)
		change.oldPos, change.pos, change.about = old.Pos, new.Pos, new.Name
		change.detail, change.inside = option.Struct.Record.Name, option.Struct.Record.Name
	}
	heirs, free := pairCases(old, new)
	for _, was := range old.Cases {
		name, now := was.Struct.Record.Name, heirs[was]
		switch {
		case now == nil:
			note(caseRemoved, was, "%s no longer has %s (tag %s)", new.Name, name, was.Tag)
			continue
		case c.isReplaced(was, now):
			note(caseRemoved, was, "%s no longer has %s, and %s has its tag %s", new.Name, name, now.Struct.Record.Name, was.Tag)
			continue
		case was.Tag == now.Tag:
		case c.followsEnum(new, was, now):
			r.uses = append(r.uses, enumUse{old.Enum, site{paths: key.contexts, path: name}})
		default:
			note(unionKeyChanged, was, "in %s, %s now has the tag %s, not %s", new.Name, name, now.Tag, was.Tag)
		}
		inner := key.itemKey
		inner.old.Record, inner.new.Record = was.Struct.Record, now.Struct.Record
		r.lists = append(r.lists, list{oldPath: name, newPath: now.Struct.Record.Name, paths: key.contexts, item: c.structRoute(inner)})
	}
	for _, now := range free {
		note(caseAdded, now, "%s now has %s (tag %s), which old peers refuse", new.Name, now.Struct.Record.Name, now.Tag)
	}
	return r
}

// followsEnum reports whether a case has another tag only because its enum's member has another number.
func (c *comparer) followsEnum(new *model.UnionDecl, was, now *model.UnionCase) bool {
	before, isRenumbered := c.Renumbered[(&model.Literal{Value: now.Tag, Enum: new.Enum}).Member()]
	return isRenumbered && before == was.Tag
}

// compareTagLimits finds a case that both unions have, and that the limits of its tag now refuse. No other number was sent there.
func (a *alignment) compareTagLimits(x, y *flat.Step, paths logic.Set) {
	takes := func(tag *flat.Step, n model.Num) bool {
		number, isInt := tag.Type.(*model.Int)
		return isInt && number.Takes(n) || !isInt && model.Holdable(tag.Type).Has(n)
	}
	hasCase := func(tag *flat.Step, n model.Num) bool {
		return slices.ContainsFunc(tag.Users, func(user *flat.Step) bool {
			union, ok := user.Type.(*model.Union)
			return ok && union.ByTag(n) != nil
		})
	}
	if y.IsPrefix { // the checker has seen that it takes each case
		return
	}
	for _, user := range x.Users {
		union, _ := user.Type.(*model.Union)
		for i := 0; union != nil && i < len(union.Cases); i++ {
			if c := union.Cases[i]; takes(x, c.Tag) && !takes(y, c.Tag) && hasCase(y, c.Tag) {
				a.note(pick(y.Lenient != nil, sendingNarrowed, limitNarrowed), x, y, paths, "%s now refuses %s, the tag of %s", y.Label(), c.Tag, c.Struct.Record.Name)
				return
			}
		}
	}
}

// blameTag makes one finding of a union's own tag, wherever it is sent.
func blameTag(c *change) {
	old, new := c.x.Users[0].Type.(*model.Union), c.y.Users[0].Type.(*model.Union)
	c.pos, c.oldPos, c.cause, c.about = new.Pos, old.Pos, &cause{old: old.Pos, new: new.Pos}, new.Name
}

// otherUnion reports whether two types are a union and something else than itself under another name.
func (c *comparer) otherUnion(old, new model.Type) bool {
	from, wasUnion := model.NotNull(old).(*model.Union)
	to, isUnion := model.NotNull(new).(*model.Union)
	has := func(s *catalog, name string) bool {
		return slices.ContainsFunc(s.Unions, func(u *model.Union) bool { return sameName(u.Name, name) })
	}
	if !wasUnion || !isUnion {
		return wasUnion != isUnion
	}
	return !sameName(from.Name, to.Name) && (has(c.new, from.Name) || has(c.old, to.Name))
}
