package compat

import (
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// compareLeniency gives one finding for each packet or field that says `lenient` in one schema only.
func (a *alignment) compareLeniency(x, y *flat.Step, paths logic.Set) {
	if (x.Lenient == nil) == (y.Lenient == nil) {
		return
	}
	var change *change
	if was := x.Lenient; was != nil {
		change = a.noteUnits(leniencyRemoved, nil, nil, paths, "%s is no longer lenient", was.Label)
		change.cause, change.oldPos, change.pos, change.about = &cause{old: was.Pos}, was.Pos, y.Unit.Pos, was.Owner.Name
	} else {
		now := y.Lenient
		change = a.noteUnits(limitWidened, nil, nil, paths, "%s is now lenient", now.Label)
		change.cause, change.pos, change.about = &cause{new: now.Pos}, now.Pos, now.Owner.Name
	}
	change.detail, change.inside = "lenient", x.Unit.Path
}

// compareMaxSize has one cause for all packets with the same numbers, since a schema can set it for all at once.
// A limit that no packet can reach changes nothing.
func (r *route) compareMaxSize() {
	was, now := r.old.MaxSize, r.new.MaxSize
	if was == now {
		return
	}
	text := fmt.Sprintf("maxSize is now %d, not %d", now, was)
	if was == 0 {
		text = fmt.Sprintf("there is now a maxSize of %d", now)
	} else if now == 0 {
		text = fmt.Sprintf("the maxSize of %d is gone", was)
	}
	note := func(rule *Rule, remark string) *change {
		change := r.notePacket(rule, r.old, r.new, r.contexts, "%s%s", text, remark)
		change.cause, change.detail, change.about = &cause{}, text, r.new.Name
		return change
	}
	switch {
	case now > 0 && r.sizes.Packet(r.oldFlat.Header).Max > now:
		note(limitNarrowed, ", and old peers may send more").size = now
	case was > 0 && r.sizes.Packet(r.newFlat.Header).Max > was:
		note(limitWidened, "")
	}
}

// compareLevels finds a tree that reaches its maxDepth sooner, because more structs now lie between a node and its children.
func (a *alignment) compareLevels(x, y *flat.Step, paths logic.Set) {
	levels := func(s *flat.Step) (n int) {
		for _, u := range lineage(s.Unit) {
			if s.Unit.Owner.Deepens(u.Owner) {
				n++
			}
		}
		return n
	}
	was, now := x.Unit.Owner.Cycle.MaxDepth, y.Unit.Owner.Cycle.MaxDepth
	if levels(y) > levels(x) && levels(y)*was > levels(x)*now {
		change := a.noteUnits(limitLowered, x.Unit, y.Unit, paths, "%s is inside more structs than before, and each counts towards maxDepth", y.Label())
		change.depth = was
	}
}

// compareDepths gives one finding for each tree with another maxDepth.
func (c *comparer) compareDepths() {
	seen := map[[2]*model.Cycle]bool{}
	for _, old := range c.old.Structs {
		new := c.records[old]
		if new == nil || old.Cycle == nil || new.Cycle == nil || seen[[2]*model.Cycle{old.Cycle, new.Cycle}] {
			continue
		}
		seen[[2]*model.Cycle{old.Cycle, new.Cycle}] = true
		was, now := old.Cycle.MaxDepth, new.Cycle.MaxDepth
		if was == now {
			continue
		}
		f := c.report(pick(now < was, limitLowered, limitWidened), old.Pos, new.Pos, "%s may now be %d levels deep, not %d", new.Name, now, was)
		for _, r := range c.routes {
			if r.new != nil && reachable(r.old.Record)[old] {
				f.showsAt(site{route: r, paths: c.exists(r.old), depth: now + 1})
			}
		}
	}
}

// reachable returns some records, and all that they hold.
func reachable(roots ...*model.Record) map[*model.Record]bool {
	seen := map[*model.Record]bool{}
	var visit func(*model.Record)
	visit = func(r *model.Record) {
		if seen[r] {
			return
		}
		seen[r] = true
		for _, m := range r.Members {
			model.Held(m.Type, visit)
		}
	}
	for _, r := range roots {
		visit(r)
	}
	return seen
}
