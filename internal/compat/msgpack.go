package compat

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// message compares a MessagePack packet. Members are found by key, so no alignment is needed.
type message struct {
	*route
	seen map[[2]*model.Record]bool
}

func (r *route) compareMessage() {
	if r.old.Key != r.new.Key {
		change := r.notePacket(unionKeyChanged, r.old, r.new, always, "%s now has the union key %d, not %d", r.new.Name, r.new.Key, r.old.Key)
		if before := r.formerOccupant(r.new, model.FromBoth); before != nil {
			change.message += fmt.Sprintf("; %d was %s", r.new.Key, before.Name)
		}
	}
	message{r, map[[2]*model.Record]bool{}}.record(r.old.Record, r.new.Record, "", "")
}

func memberUnit(m *model.Member, prefix string) *unit {
	if m == nil {
		return nil
	}
	return &unit{Decl: m.Decl, path: prefix + m.Name, owner: m.Owner, member: m, typ: m.Type}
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
	change := p.noteUnits(rule, memberUnit(old, p.oldPrefix), memberUnit(new, p.newPrefix), always, format, args...)
	change.oldRecord, change.newRecord = p.before, p.after
	return change
}

func (m message) record(old, new *model.Record, oldPrefix, newPrefix string) {
	if m.seen[[2]*model.Record{old, new}] {
		return
	}
	m.seen[[2]*model.Record{old, new}] = true
	p := records{m, old, new, oldPrefix, newPrefix}
	var gone, fresh []*model.Member
	var rekeyed [][2]*model.Member
	paired := map[*model.Member]bool{}
	for _, was := range old.Members {
		now := new.Member(was.Name)
		if there := memberAt(new, was.Key); now == nil && there != nil && old.Member(there.Name) == nil {
			now = there
		}
		if now == nil {
			gone = append(gone, was)
			continue
		}
		if paired[now] = true; was.Key != now.Key {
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
			moved.phrase = func(names []string) string { return "in " + p.after.Name + ", " + series(names) }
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
	return ", which changes the " + plural(len(shifted), "key", "keys") + " of " + series(shifted)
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
		change.names = append(change.names, fmt.Sprintf("%s (%s, key %d)", m.Name, m.Type, m.Key))
		change.marks, change.members = append(change.marks, m.Pos), append(change.members, m)
	}
	change.message = fmt.Sprintf(format, p.after.Name, series(change.names)) + end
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
	p.run(fieldAppended, appended, "%s now has %s", "")
	// Members may also be shifted by what is appended after a gap closes. Nothing else then reports them.
	if len(shifted) > 0 {
		p.note(keyChanged, p.before.Member(shifted[0]), p.after.Member(shifted[0]), "in %s, %s changed keys", p.after.Name, series(shifted)).secondary = true
	}
}

func takesNil(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return false
	case *model.Struct:
		return !t.Record.ValueType
	}
	return true
}

func (p records) member(was, now *model.Member) {
	p.became[p.oldPrefix+was.Name] = []string{p.newPrefix + now.Name}
	p.partners = append(p.partners, [2]*model.Member{was, now})
	if !p.sameType(was, now, was.Type, now.Type, "") {
		change := p.note(typeChanged, was, now, "%s.%s is now %s, not %s", p.after.Name, now.Name, now.Type, was.Type)
		if was.Name != now.Name {
			change.message = fmt.Sprintf("%s.%s (%s) is now %s (%s)", p.after.Name, was.Name, was.Type, now.Name, now.Type)
		}
		p.blameEnum(change, was.Type, now.Type)
		return
	}
	if was.Name != now.Name {
		p.note(fieldRenamed, was, now, "%s.%s is now named %s", p.after.Name, was.Name, now.Name)
	}
	if model.RecordOf(was.Type) == nil && !p.sameDefault(was, now) {
		p.note(defaultChanged, was, now, "%s.%s now reads as %s when it is missing, not %s", p.after.Name, now.Name, spellDefault(now), spellDefault(was))
	}
}

func (p records) sameDefault(was, now *model.Member) bool {
	old, new := was.DefaultValue(), now.DefaultValue()
	if _, isStruct := old.(*model.StructValue); isStruct {
		_, isStruct = new.(*model.StructValue)
		return isStruct
	}
	if enum := enumOf(now.Type); enum != nil {
		if number, ok := p.renumbered[enum.ByValue(new.(model.Num))]; ok && number == old {
			return true // the enum's finding covers it
		}
	}
	return model.EqualValues(old, new)
}

func spellDefault(m *model.Member) string {
	return string(interp.AppendValue(nil, m.Type, m.DefaultValue()))
}

// sameType compares the types of a member, or those inside them. The suffix is their path within the member.
func (p records) sameType(was, now *model.Member, old, new model.Type, suffix string) bool {
	switch from := old.(type) {
	case *model.Int:
		to, ok := new.(*model.Int)
		if from.Enum != nil {
			p.uses = append(p.uses, enumUse{from.Enum, site{route: p.route, paths: always, path: p.oldPrefix + was.Name + suffix}})
		}
		return ok && from.Member == to.Member && p.sameEnum(old, new) && p.limits(was, now, old, new)
	case *model.Float:
		return model.SameInCode(old, new) && p.limits(was, now, old, new)
	case *model.List:
		to, ok := new.(*model.List)
		return ok && p.sameType(was, now, from.Item, to.Item, suffix+"[]")
	case *model.Map:
		to, ok := new.(*model.Map)
		return ok && p.sameType(was, now, from.Key, to.Key, suffix+"{}") && p.sameType(was, now, from.Value, to.Value, suffix+"[]")
	case *model.Nullable:
		to, ok := new.(*model.Nullable)
		return ok && p.sameType(was, now, from.Elem, to.Elem, suffix)
	case *model.Struct:
		to, ok := new.(*model.Struct)
		return ok && p.sameStruct(from, to, p.oldPrefix+was.Name+suffix+".", p.newPrefix+now.Name+suffix+".")
	}
	return model.SameInCode(old, new)
}

// limits reports a change of min or max, which leaves the type the same.
func (p records) limits(was, now *model.Member, old, new model.Type) bool {
	if rule, text := limitRule(old, new); rule != nil {
		p.note(rule, was, now, "%s.%s %s", p.after.Name, now.Name, text)
	}
	return true
}

// sameStruct compares two versions of a struct. Of two different structs it only says whether the bytes are the same.
func (p records) sameStruct(old, new *model.Struct, oldPrefix, newPrefix string) bool {
	if p.otherRecord(old, new) {
		trial := p.newRoute(p.old, p.new, p.from)
		message{trial, map[[2]*model.Record]bool{}}.record(old.Record, new.Record, oldPrefix, newPrefix)
		for from, to := range trial.became {
			p.became[from] = to
		}
		return !trial.breaksWire() && (old.Record.ValueType || !new.Record.ValueType)
	}
	if old.Record.ValueType != new.Record.ValueType {
		rule := pick(new.Record.ValueType, typeChanged, codeTypeChanged)
		change := p.note(rule, nil, nil, "%s is now %s", new.Record.Name, pick(new.Record.ValueType, "a value struct, which refuses nil", "a class"))
		change.oldPos, change.pos, change.inside = old.Record.Pos, new.Record.Pos, oldPrefix
	}
	p.record(old.Record, new.Record, oldPrefix, newPrefix)
	return true
}
