package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// route is an old packet in one frame, and the new packet that should read its bytes.
// It gathers changes on its own, so that a pairing can be tried and dropped. The route of a list's item has no packets.
type route struct {
	*comparer
	old, new         *model.Packet // new is nil if nothing should
	from             model.Direction
	oldFlat, newFlat *flat.Packet // binary

	contexts logic.Set // in which both schemas have the packet

	changes    []*change
	lists      []list
	became     map[string][]string // the new paths of old values
	partners   [][2]*model.Member  // old and new members that hold the same bytes
	carried    []carried
	left, came []carried              // the names that have left their place, and those that are new to theirs
	unfolded   map[[2]model.Type]bool // the lists of trees whose items have been compared
	uses       []enumUse
	failure    error // why the packets could not be compared
	keptOrder  bool  // a number of several bytes has the byte order that it had
}

type enumUse struct {
	enum *model.Enum
	site
}

// change is a finding as one route sees it.
type change struct {
	rule     *Rule
	x, y     *flat.Step // either may be nil
	from, to *flat.Unit
	near     *flat.Unit // in the new schema, for what is gone
	paths    logic.Set
	start    []witness.Bit        // bits that a witness must have
	taker    *model.Header        // the new header that gets those bytes
	pin      *model.Num           // the value or length that a witness should have
	depth    int                  // the levels that a witness should have
	size     int                  // the bytes that a witness should have more than
	sets     [2]*model.ContextVar // the old and the new context that a witness should leave unequal
	inside   string               // the path of the list's item that it is in, if no unit says so

	pos, oldPos diag.Pos // if not those of the units
	cause       *cause   // if not those of the units
	detail      string
	about       string // the declaration that a waiver names, if not the owner of the units
	marks       []diag.Pos
	members     []*model.Member // old ones that it accounts for, besides that of from

	// A change has a message, or a phrase for the names of all changes with its cause and group.
	message string
	phrase  func(names []string) string
	names   []string
	group   string
	blamed  bool // it is at its cause already
	framed  bool // the message names the frame or packet of a header's field

	// A secondary change is as a rule the effect of another. It is reported only if the route has no other wire break.
	secondary bool

	oldRecord, newRecord *model.Record // MessagePack
}

func (c *comparer) newRoute(old, new *model.Packet, from model.Direction) *route {
	return &route{comparer: c, old: old, new: new, from: from, became: map[string][]string{}, unfolded: map[[2]model.Type]bool{}}
}

// attempt runs a part of the comparison. If that fails, the packet is a wire break, never a pass.
func (r *route) attempt(compare func()) {
	if r.failure != nil {
		return
	}
	r.failure = r.try(compare)
	if r.failure == nil {
		return
	}
	clear(r.items) // the sets of the latest are void
	clear(r.unionRoutes)
	r.changes, r.uses, r.oldFlat, r.newFlat = nil, nil, nil, nil
	change := r.noteUnits(notCompared, nil, nil, logic.Always, "%s was not compared: %v", r.old.Name, r.failure)
	change.oldPos, change.pos = r.old.Pos, cmp.Or(r.new, r.old).Pos
}

// try fails if the work meets a construct that it does not know, or conditions that are too intricate.
func (c *comparer) try(work func()) (err error) {
	defer model.Catch(&err)
	return c.Try(work)
}

func (r *route) note(rule *Rule, x, y *flat.Step, paths logic.Set, format string, args ...any) *change {
	change := r.noteUnits(rule, nil, nil, paths, format, args...)
	change.x, change.y = x, y
	if x != nil {
		change.from = x.Unit
	}
	if y != nil {
		change.to = y.Unit
	}
	return change
}

func (r *route) noteUnits(rule *Rule, from, to *flat.Unit, paths logic.Set, format string, args ...any) *change {
	change := &change{rule: rule, from: from, to: to, paths: paths, message: fmt.Sprintf(format, args...)}
	r.changes = append(r.changes, change)
	return change
}

// notePacket adds a change to a packet as a whole.
func (r *route) notePacket(rule *Rule, old, new *model.Packet, paths logic.Set, format string, args ...any) *change {
	change := r.noteUnits(rule, nil, nil, paths, format, args...)
	change.oldPos, change.pos = old.Pos, new.Pos
	return change
}

func (r *route) breaksWire() bool {
	return slices.ContainsFunc(r.changes, func(c *change) bool { return c.rule.Class == Wire })
}

func (r *route) hasPrimaryBreak() bool {
	return slices.ContainsFunc(r.changes, func(c *change) bool { return c.rule.Class == Wire && !c.secondary })
}

func (c *change) text() string {
	if c.phrase != nil {
		return c.phrase(c.names)
	}
	return c.message
}

func (c *change) why() cause {
	why := cause{old: c.oldPos, new: c.pos}
	if c.from != nil {
		why.old = c.from.Pos
	}
	if c.to != nil {
		why.new = c.to.Pos
	}
	if c.cause != nil {
		why = *c.cause
	}
	why.rule, why.detail = c.rule, c.detail
	return why
}

// commit turns the route's changes into findings.
func (r *route) commit() {
	r.routes = append(r.routes, r)
	r.blameAll()
	hasPrimary := r.hasPrimaryBreak()
	var kept []*change
	first := map[cause]*change{}
	for _, change := range r.changes {
		r.account(change)
		if change.secondary && hasPrimary {
			continue
		}
		kept = append(kept, change)
		if leader := first[change.why()]; leader == nil {
			first[change.why()] = change
		} else if leader.group == change.group {
			leader.names = appendNew(leader.names, change.names...)
		}
	}
	for _, change := range kept {
		r.publish(change)
	}
}

// account notes the members that a change speaks for, so that the review of declarations leaves them alone.
func (r *route) account(c *change) {
	if c.rule.Class != Wire && c.rule != fieldRenamed && c.rule != fieldRegrouped {
		return
	}
	members := slices.Clone(c.members)
	if c.from != nil {
		members = append(members, c.from.Member, c.from.Declared().Member)
	}
	for _, u := range lineage(c.to) {
		members = append(members, u.Member, u.Declared().Member)
	}
	for _, m := range members {
		if m == nil {
			continue
		}
		r.explained[m] = max(r.explained[m], c.rule.Class)
		if extent := model.ExtentOf(m.Type); extent != nil {
			for _, sentinel := range extent.Sentinels {
				r.explained[sentinel.Member] = max(r.explained[sentinel.Member], c.rule.Class)
			}
		}
	}
}

func (r *route) publish(c *change) {
	old, new, path := c.oldPos, c.pos, c.inside
	if c.to != nil {
		new, path = cmp.Or(new, c.to.Pos), c.to.Path
		c.marks = append(c.marks, c.to.Pos)
	}
	if c.from != nil {
		old, path = cmp.Or(old, c.from.Pos), c.from.Path
		c.marks = append(c.marks, c.from.Pos)
	}
	message := c.text()
	if u := cmp.Or(c.to, c.from); u != nil && u.Frame != nil && !c.framed {
		message = "in the frame " + u.Frame.Frame.Name + ", " + message
	}
	f := r.finding(c.why(), old, cmp.Or(new, r.placeFor(c)), message)
	f.marks = append(f.marks, c.marks...)
	f.subject.addChange(c)
	f.showsAt(site{route: r, paths: c.paths, path: path, pin: c.pin, start: c.start, taker: c.taker, depth: c.depth, size: c.size, sets: c.sets, oldRecord: c.oldRecord, newRecord: c.newRecord})
}

// placeFor returns where to report what is gone: at the field that stands there now, or at its record.
func (r *route) placeFor(c *change) diag.Pos {
	gone := cmp.Or(c.from, c.near).Declared()
	if gone == nil {
		return r.new.Pos
	}
	for u := c.near; u != nil; u = u.Outer {
		if sameName(flat.Declared(u.Owner).Name, gone.Owner.Name) && u.Pos.File != nil {
			return u.Pos
		}
	}
	if record := r.comparer.new.records.get(gone.Owner.Name); record != nil {
		return record.Pos
	}
	return cmp.Or(c.newRecord, r.new.Record).Pos
}
