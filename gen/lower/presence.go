package lower

import "github.com/pktgen/pktgen/internal/model"

// Presence says whether a member must have a value, in a target that [Target.KnowsAbsence].
// Whatever reads a member that has none reads zero.
type Presence uint8

// The presences.
const (
	Always    Presence = iota
	InBranch           // it has one where its branch is taken
	Optional           // it is sent just if it has one
	Omittable          // it is a flag or a frame, which no program should have to give as zero
)

// Presences remembers the presence of the members that it has been asked about, and of their neighbours.
type Presences map[*model.Member]Presence

// NewPresences returns the Presences for some packets and all that they hold.
func NewPresences(packets []*model.Packet) Presences {
	all := Presences{}
	for _, p := range packets {
		if p.Frame != nil {
			all.add(p.Record)
			all[p.Frame] = Omittable
		}
	}
	return all
}

// Of returns the presence of a member.
func (all Presences) Of(m *model.Member) Presence {
	if _, known := all[m]; !known && !m.Computed {
		all.add(m.Owner)
	}
	return all[m]
}

func (all Presences) add(r *model.Record) {
	items := (&model.Struct{Record: r, InBits: r.NeedsBits}).Items()
	sent := model.SentWhen(items)
	for _, m := range r.Members {
		switch {
		case m.Optional:
			all[m] = Optional
		case sent[m] != nil:
			all[m] = InBranch
		default:
			all[m] = Always
		}
	}
	model.Walk(items, func(item model.Item) {
		if field, ok := item.(*model.Field); ok && model.ExtentOf(field.Type) != nil {
			for _, sentinel := range model.ExtentOf(field.Type).Sentinels {
				all[sentinel.Member] = Omittable
			}
		}
	})
	if r.Changes != nil {
		for _, change := range r.Changes.Members {
			if all[change.Changed] = Omittable; change.Near != nil {
				all[change.Near] = Omittable
			}
		}
	}
}

// needValue refuses a member that is about to be sent, and has no value.
func (s scope) needValue(m *model.Member) []Op {
	if m.Computed || !s.KnowsAbsence || s.presences.Of(m) != InBranch {
		return nil
	}
	return s.refuse(Not{Has{s.self, m}}, Missing{Member{s.self, m}}, nil)
}

// DropAbsences is for a target whose decoders start with no value in any member.
func DropAbsences(_ *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) []Op {
		clearing, ok := op.(*Clear)
		return onlyIf(!ok || !clearing.Absent, do(op))
	})
}

// isGiven returns the condition that a program has given a member a value that an encoder would drop.
func (s scope) isGiven(m *model.Member) Expr {
	isSet := apply(IsSet, Bool, s.member(m))
	switch {
	case !m.Optional:
		return isSet
	case s.KnowsAbsence:
		return Has{s.self, m}
	}
	return join("||", Has{s.self, m}, isSet)
}
