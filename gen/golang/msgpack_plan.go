package golang

import (
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// packPlan says which functions a MessagePack codec has. Only those that are called are printed.
type packPlan struct {
	facts   map[*model.Record]packFacts
	sent    map[*model.Record]bool // a packet, or a struct that some packet holds
	packs   map[*model.Record]bool // a struct that has a pack method
	vectors map[*model.Record]bool // a struct of a few floats that has a shortcut
	resets  map[*model.Record]bool // has a reset method

	// Each kind of list or map has its own functions, whose names end alike: packListOfItem, unpackListOfItem.
	collections []model.Type
	suffixes    map[string]string // by the type's spelling, which includes its limits
	takenSuffix map[string]bool
}

// packFacts is what is worth knowing about a type, and about all that it holds.
type packFacts struct {
	size       int  // on the wire, or 0 if it varies
	refuses    bool // encoding can fail
	hasText    bool // outside any list or map
	resetsZero bool // assigning the zero value gives the defaults, and drops no slice or map
}

func newPackPlan(selection gen.Selection) *packPlan {
	plan := &packPlan{
		facts: map[*model.Record]packFacts{}, sent: map[*model.Record]bool{},
		packs: map[*model.Record]bool{}, resets: map[*model.Record]bool{}, vectors: map[*model.Record]bool{},
		suffixes: map[string]string{}, takenSuffix: map[string]bool{},
	}
	records := slices.Clone(selection.Structs) // each comes after the ones that it holds
	for _, p := range selection.Packets {
		records = append(records, p.Record)
		plan.sent[p.Record] = true
	}
	for _, r := range records {
		plan.facts[r] = plan.recordFacts(r)
	}
	for _, r := range slices.Backward(records) {
		plan.markUses(r)
	}
	for _, r := range records {
		for _, m := range r.Members {
			if plan.sent[r] {
				model.WalkType(m.Type, plan.addCollection)
			}
		}
	}
	return plan
}

func (plan *packPlan) recordFacts(r *model.Record) packFacts {
	facts := packFacts{size: len(recordHead(r)) + arrayLength(r) - len(r.Members), resetsZero: true}
	for _, m := range r.Members {
		member := plan.factsOf(m.Type)
		if facts.size == 0 || member.size == 0 {
			facts.size = 0
		} else {
			facts.size += member.size
		}
		facts.hasText = facts.hasText || member.hasText
		facts.refuses = facts.refuses || member.refuses
		facts.resetsZero = facts.resetsZero && member.resetsZero && m.Default == nil
	}
	return facts
}

func (plan *packPlan) factsOf(t model.Type) packFacts {
	switch t := t.(type) {
	case *model.Int:
		return packFacts{refuses: !t.Allowed.Covers(t.Member.Range()), resetsZero: true}
	case *model.Bool:
		return packFacts{size: 1, resetsZero: true}
	case *model.Float:
		return packFacts{size: 1 + t.Bits/8, refuses: t.Min != nil || t.Max != nil, resetsZero: true}
	case *model.Text:
		return packFacts{refuses: true, hasText: true, resetsZero: true}
	case *model.Nullable:
		elem := plan.factsOf(t.Elem)
		return packFacts{refuses: elem.refuses, hasText: elem.hasText, resetsZero: true}
	case *model.Struct:
		return plan.facts[t.Record]
	}
	return packFacts{refuses: true} // Its length may not fit in 32 bits.
}

// markUses marks what the functions of r call. All that hold r have been marked.
func (plan *packPlan) markUses(r *model.Record) {
	if names.GoConstructor(r) != "" {
		plan.resets[r] = true
	}
	for _, m := range r.Members {
		if plan.sent[r] {
			plan.markSent(m.Type)
		}
		t := m.Type
		if nullable, ok := t.(*model.Nullable); ok && m.Default != nil {
			t = nullable.Elem
		}
		if held := model.RecordOf(t); held != nil && !plan.facts[held].resetsZero && (plan.sent[r] || plan.resets[r]) {
			plan.resets[held] = true
		}
	}
}

// markSent marks the struct, if any, that a member of this type puts on the wire.
func (plan *packPlan) markSent(member model.Type) {
	var outer model.Type
	model.WalkType(member, func(t model.Type) {
		if held := model.RecordOf(t); held != nil {
			_, nullable := outer.(*model.Nullable)
			plan.sent[held] = true
			plan.packs[held] = plan.packs[held] || !plan.isSpread(member)
			plan.vectors[held] = plan.vectors[held] || !nullable && isVector(held)
		}
		outer = t
	})
}

func (plan *packPlan) addCollection(t model.Type) {
	switch t.(type) {
	case *model.List, *model.Map:
	default:
		return
	}
	if plan.suffixOf(t) != "" {
		return
	}
	name := typeWords(t)
	suffix := name
	for n := 2; plan.takenSuffix[suffix]; n++ {
		suffix = name + "Form" + strconv.Itoa(n)
	}
	plan.collections = append(plan.collections, t)
	plan.suffixes[typeKey(t)], plan.takenSuffix[suffix] = suffix, true
}

func (plan *packPlan) suffixOf(t model.Type) string { return plan.suffixes[typeKey(t)] }

// typeKey is equal for types that share their code.
func typeKey(t model.Type) string {
	switch t := t.(type) {
	case *model.List:
		return "[" + typeKey(t.Item) + "]"
	case *model.Map:
		return "{" + typeKey(t.Key) + ":" + typeKey(t.Value) + "}"
	case *model.Nullable:
		return "?" + typeKey(t.Elem)
	case *model.Struct:
		return "." + t.Record.Name
	}
	return t.String()
}

// typeWords spells a type as a part of an identifier.
func typeWords(t model.Type) string {
	switch t := t.(type) {
	case *model.List:
		return "ListOf" + typeWords(t.Item)
	case *model.Map:
		return "MapOf" + typeWords(t.Key) + "To" + typeWords(t.Value)
	case *model.Nullable:
		return "Nullable" + typeWords(t.Elem)
	case *model.Struct:
		return names.Go(t.Record.Name)
	case *model.Int:
		if t.Enum != nil {
			return names.Go(t.Enum.Name)
		}
		if t.Member.Signed {
			return "Int" + strconv.Itoa(t.Member.Bits)
		}
		return "Uint" + strconv.Itoa(t.Member.Bits)
	case *model.Float:
		return "Float" + strconv.Itoa(t.Bits)
	case *model.Bool:
		return "Bool"
	case *model.Text:
		return "String"
	}
	return "Bytes"
}
