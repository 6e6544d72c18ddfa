package compat

import (
	"fmt"
	"maps"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func takesNil(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID:
		return false
	case *model.Struct:
		return !t.Record.ValueType
	case *model.Text, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Union, *model.Any:
		return true
	case *model.Nested: // only binary schemas have it
	}
	return false
}

func (p records) member(was, now *model.Member) {
	p.became[p.oldPrefix+was.Name] = []string{p.newPrefix + now.Name}
	p.partners = append(p.partners, [2]*model.Member{was, now})
	if !p.sameType(was, now, was.Type, now.Type, "") {
		change := p.note(typeChanged, was, now, "%s.%s is now %s, not %s", p.after.Name, now.Name, now.Type, was.Type)
		if !sameName(was.Name, now.Name) {
			change.message = fmt.Sprintf("%s.%s (%s) is now %s (%s)", p.after.Name, was.Name, was.Type, now.Name, now.Type)
		}
		p.blameEnum(change, was.Type, now.Type)
		return
	}
	p.carried = append(p.carried, carried{memberUnit(was, p.oldPrefix), memberUnit(now, p.newPrefix), logic.Always})
	if was.Name != now.Name {
		rule, text := p.renaming(fieldRenamed, was.Name, now.Name)
		p.note(rule, was, now, "%s.%s %s", p.after.Name, was.Name, text).secondary = rule == nameRespelled && was.KeyName != now.KeyName
	}
	if was.Lenient != now.Lenient {
		p.note(pick(bool(now.Lenient), limitWidened, leniencyRemoved), was, now, "%s.%s is %s lenient", p.after.Name, now.Name, pick(bool(now.Lenient), "now", "no longer")).detail = "lenient"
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
		if number, ok := p.Renumbered[enum.ByValue(new.(model.Num))]; ok && number == old {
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
			p.uses = append(p.uses, enumUse{from.Enum, site{route: p.route, paths: logic.Always, path: p.oldPrefix + was.Name + suffix}})
		}
		return ok && from.Member == to.Member && p.sameEnum(old, new) && p.limits(was, now, old, new, suffix)
	case *model.Float:
		return model.SameInCode(old, new) && p.limits(was, now, old, new, suffix)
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
	case *model.Union:
		to, ok := new.(*model.Union)
		if ok {
			p.union(from, to, p.oldPrefix+was.Name+suffix, p.newPrefix+now.Name+suffix)
		}
		return ok
	case *model.Bool, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
		return model.SameInCode(old, new)
	case *model.Nested: // only binary schemas have it
	}
	panic(model.Unhandled{Case: old})
}

// limits reports a change of limits, which leaves the type the same.
func (p records) limits(was, now *model.Member, old, new model.Type, suffix string) bool {
	p.compareNumbers(old, new, bool(now.Lenient), func(rule *Rule, text string) *change {
		change := p.note(rule, was, now, "%s.%s %s", p.after.Name, now.Name, text)
		change.from.Path, change.detail = change.from.Path+suffix, suffix
		return change
	})
	return true
}

// sameStruct compares two versions of a struct. Of two different structs it only says whether the bytes are the same.
func (p records) sameStruct(old, new *model.Struct, oldPrefix, newPrefix string) bool {
	if p.otherRecord(old, new) {
		trial := p.newRoute(p.old, p.new, p.from)
		message{trial, maps.Clone(p.seen)}.record(old.Record, new.Record, oldPrefix, newPrefix)
		for from, to := range trial.became {
			p.became[from] = to
		}
		trial.findWanderingNames(p.new.Name)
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

// union compares the cases of two unions.
func (p records) union(old, new *model.Union, oldPath, newPath string) {
	heirs, free := pairCases(old.UnionDecl, new.UnionDecl)
	note := func(rule *Rule, c *model.UnionCase, format string, args ...any) {
		change := p.note(rule, nil, nil, format, args...)
		change.oldPos, change.pos, change.about, change.detail = old.Pos, new.Pos, new.Name, c.Struct.Record.Name
		change.inside = oldPath + "." + c.Struct.Record.Name
	}
	for _, was := range old.Cases {
		name, now := was.Struct.Record.Name, heirs[was]
		switch {
		case now == nil:
			note(caseRemoved, was, "%s no longer has %s (key %d), which now reads as nil", new.Name, name, was.Key)
		case p.isReplaced(was, now):
			note(caseRemoved, was, "%s no longer has %s, and %s has its key %d", new.Name, name, now.Struct.Record.Name, was.Key)
		default:
			if was.Key != now.Key {
				note(unionKeyChanged, was, "in %s, %s now has the key %d, not %d", new.Name, name, now.Key, was.Key)
			}
			from, to := oldPath+"."+name, newPath+"."+now.Struct.Record.Name
			p.became[from] = []string{to}
			p.sameStruct(was.Struct, now.Struct, from+".", to+".")
		}
	}
	for _, now := range free {
		note(caseAdded, now, "%s now has %s (key %d), which old peers read as nil", new.Name, now.Struct.Record.Name, now.Key)
	}
}
