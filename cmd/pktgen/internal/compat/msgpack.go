package compat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// message compares a MessagePack packet. Members are found by key, so no alignment is needed.
type message struct {
	*route
	seen map[[2]*model.Record]bool
}

func (r *route) compareMessage() {
	if r.old.Key != r.new.Key && !r.comparer.new.bare {
		change := r.notePacket(unionKeyChanged, r.old, r.new, logic.Always, "%s now has the union key %d, not %d", r.new.Name, r.new.Key, r.old.Key)
		if before := r.occupant(r.comparer.old, r.new, model.FromBoth); before != nil {
			change.message += fmt.Sprintf("; %d was %s", r.new.Key, before.Name)
		}
	}
	message{r, map[[2]*model.Record]bool{}}.record(r.old.Record, r.new.Record, "", "")
	r.findWanderingNames(r.new.Name)
}

func memberUnit(m *model.Member, prefix string) *flat.Unit {
	if m == nil {
		return nil
	}
	return &flat.Unit{Decl: m.Decl, Path: prefix + m.Name, Owner: m.Owner, Member: m, Type: m.Type}
}

func memberAt(r *model.Record, key int) *model.Member {
	return find(r.Members, func(m *model.Member) bool { return m.Key == key })
}

// records is an old and a new record, at a path in each packet.
type records struct {
	message
	before, after        *model.Record
	oldPrefix, newPrefix string
}

func (p records) note(rule *Rule, old, new *model.Member, format string, args ...any) *change {
	change := p.noteUnits(rule, memberUnit(old, p.oldPrefix), memberUnit(new, p.newPrefix), logic.Always, format, args...)
	change.oldRecord, change.newRecord = p.before, p.after
	return change
}

func (m message) record(old, new *model.Record, oldPrefix, newPrefix string) {
	if m.seen[[2]*model.Record{old, new}] {
		return
	}
	m.seen[[2]*model.Record{old, new}] = true
	p := records{m, old, new, oldPrefix, newPrefix}
	if old.NamedKeys || new.NamedKeys {
		p.byNamedKeys()
		return
	}
	var gone, fresh []*model.Member
	var rekeyed [][2]*model.Member
	paired := map[*model.Member]bool{}
	oldMembers, newMembers := membersOf(old), membersOf(new)
	for _, was := range old.Members {
		now := newMembers.get(was.Name)
		if there := memberAt(new, was.Key); now == nil && there != nil && oldMembers.get(there.Name) == nil {
			now = there
		}
		if now == nil {
			gone = append(gone, was)
			continue
		}
		paired[now] = true
		if was.Key != now.Key {
			rekeyed = append(rekeyed, [2]*model.Member{was, now})
		}
		p.member(was, now)
	}
	for _, now := range new.Members {
		if !paired[now] {
			fresh = append(fresh, now)
		}
	}
	shifted := p.keys(rekeyed, gone, fresh)
	p.removed(gone, shifted)
	p.added(fresh, shifted)
}

// keys reports members with new keys. It returns those that only follow members which came or went.
func (p records) keys(rekeyed [][2]*model.Member, gone, fresh []*model.Member) (shifted []string) {
	var moved *change
	for _, pair := range rekeyed {
		was, now := pair[0], pair[1]
		shift := 0
		for _, m := range gone {
			shift -= pick(m.Key < was.Key, 1, 0)
		}
		for _, m := range fresh {
			shift += pick(m.Key < now.Key, 1, 0)
		}
		if now.Key == was.Key+shift {
			shifted = append(shifted, now.Name)
			continue
		}
		if moved == nil {
			moved = p.note(keyChanged, was, now, "")
			moved.phrase = func(names []string) string { return "in " + p.after.Name + ", " + prose.Series(names) }
		}
		moved.names = append(moved.names, fmt.Sprintf("%s went from key %d to %d", now.Name, was.Key, now.Key))
		moved.marks = append(moved.marks, was.Pos, now.Pos)
	}
	return shifted
}

func shiftText(shifted []string) string {
	if len(shifted) == 0 {
		return ""
	}
	return ", which changes the " + prose.Plural(len(shifted), "key", "keys") + " of " + prose.Series(shifted)
}

// run makes one change of members that came or went.
func (p records) run(rule *Rule, members []*model.Member, format, end string) {
	if len(members) == 0 {
		return
	}
	old, new := members[0], (*model.Member)(nil)
	if rule != fieldRemoved {
		old, new = new, old
	}
	change := p.note(rule, old, new, "")
	for _, m := range members {
		change.names = append(change.names, fmt.Sprintf("%s (%s, key %s)", m.Name, m.Type, spellKey(m)))
		change.marks, change.members = append(change.marks, m.Pos), append(change.members, m)
	}
	change.message = fmt.Sprintf(format, p.after.Name, prose.Series(change.names)) + end
}

func (p records) removed(gone []*model.Member, shifted []string) {
	p.run(fieldRemoved, gone, "%s no longer has %s", shiftText(shifted))
}

func (p records) added(fresh []*model.Member, shifted []string) {
	length := 0
	for _, m := range p.before.Members {
		length = max(length, m.Key+1)
	}
	var inserted, inGaps, appended []*model.Member
	for _, m := range fresh {
		switch {
		case memberAt(p.before, m.Key) != nil || m.Key < length && len(shifted) > 0:
			inserted = append(inserted, m)
		case m.Key < length && !takesNil(m.Type):
			inGaps = append(inGaps, m)
		default:
			appended = append(appended, m)
		}
	}
	p.run(fieldAdded, inserted, "%s now has %s", shiftText(shifted))
	p.run(fieldAdded, inGaps, "%s now has %s", ", which cannot read the nil that old peers write there")
	p.appended(appended)
	// Members may also be shifted by what is appended after a gap closes. Nothing else then reports them.
	if len(shifted) > 0 {
		p.note(keyChanged, membersOf(p.before).get(shifted[0]), p.after.Member(shifted[0]), "in %s, %s changed keys", p.after.Name, prose.Series(shifted)).secondary = true
	}
}

// appended reports new members that old peers leave out.
func (p records) appended(members []*model.Member) {
	required := slices.DeleteFunc(slices.Clone(members), func(m *model.Member) bool { return !m.Required() })
	p.run(fieldAdded, required, "%s now has %s", ", which old peers leave out, and whose default is outside its limits")
	p.run(fieldAppended, slices.DeleteFunc(members, (*model.Member).Required), "%s now has %s", "")
}

func spellKey(m *model.Member) string {
	return pick(m.Owner.NamedKeys, strconv.Quote(m.KeyName), strconv.Itoa(m.Key))
}

// byNamedKeys compares records of which one or both are maps. Their order means nothing, and an unknown key is skipped.
func (p records) byNamedKeys() {
	heirs := map[*model.Member]*model.Member{}
	fresh := pairUp(heirs, p.before.Members, p.after.Members, func(m *model.Member) string { return flat.Identity(m.Name) })
	fresh = pairUp(heirs, p.before.Members, fresh, spellKey)
	sameForm := p.before.NamedKeys == p.after.NamedKeys
	if !sameForm {
		change := p.note(keyChanged, nil, nil, "%s is now %s", p.after.Name, pick(p.after.NamedKeys, "a map by names, not an array", "an array, not a map by names"))
		change.oldPos, change.pos, change.about, change.inside = p.before.Pos, p.after.Pos, p.after.Name, strings.TrimSuffix(p.oldPrefix, ".")
	}
	var gone []*model.Member
	for _, was := range p.before.Members {
		now := heirs[was]
		if now == nil {
			gone = append(gone, was)
			continue
		}
		if sameForm && was.KeyName != now.KeyName {
			p.note(keyChanged, was, now, "%s.%s now has the key %s, not %s", p.after.Name, now.Name, spellKey(now), spellKey(was))
		}
		p.member(was, now)
	}
	p.removed(gone, nil)
	p.appended(fresh)
}
