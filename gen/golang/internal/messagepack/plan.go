package messagepack

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// packPlan says which functions a MessagePack codec has. Only those that are called are printed.
type packPlan struct {
	schema  *model.Schema
	facts   map[*model.Record]packFacts // known answers of recordFacts
	sent    map[*model.Record]bool      // a packet, or a struct that some packet holds
	sized   map[*model.Record]bool      // the same, of the packets whose size is added up
	packs   map[*model.Record]bool      // a struct that has a pack method
	vectors map[*model.Record]bool      // a struct of a few floats that has a shortcut
	resets  map[*model.Record]bool      // has a reset method
	trees   map[*model.Cycle]int        // numbered from 1

	// Each kind of list, map or union has its own functions, whose names end alike: packListOfItem, unpackListOfItem.
	// So has each kind of number with limits, for reading.
	collections []model.Type
	suffixes    map[string]string // by the type's spelling, which includes its limits
	takenSuffix map[string]bool
	sizedSuffix map[string]bool
}

// packedGUIDSize is a string header and 36 characters.
const packedGUIDSize = 2 + 36

// packFacts is what is worth knowing about a type, and about all that it holds.
type packFacts struct {
	size       int  // on the wire, or 0 if it varies
	refuses    bool // encoding can fail
	hasText    bool // outside any list, map or union
	resetsZero bool // assigning the zero value gives the defaults, and drops no slice or map
}

func newPackPlan(pkg *gopkg.Package) *packPlan {
	plan := &packPlan{
		schema: pkg.Schema, facts: map[*model.Record]packFacts{}, trees: map[*model.Cycle]int{},
		packs: map[*model.Record]bool{}, resets: map[*model.Record]bool{}, vectors: map[*model.Record]bool{},
		suffixes: map[string]string{}, takenSuffix: map[string]bool{}, sizedSuffix: map[string]bool{},
	}
	sent, sized := model.NewUsage(), model.NewUsage()
	for _, p := range pkg.Packets {
		sent.AddRecord(p.Record)
		if plan.addsUpSize(p) {
			sized.AddRecord(p.Record)
		}
	}
	plan.sent, plan.sized = sent.Records, sized.Records
	for _, r := range slices.Concat(pkg.Structs, pkg.Records()[:len(pkg.Packets)]) {
		if r.Cycle != nil && plan.trees[r.Cycle] == 0 {
			plan.trees[r.Cycle] = len(plan.trees) + 1
		}
		if names.GoConstructor(r) != "" {
			plan.markReset(r)
		}
		if plan.sent[r] {
			plan.markUses(r)
		}
	}
	return plan
}

func (plan *packPlan) recordFacts(r *model.Record) packFacts {
	if facts, known := plan.facts[r]; known {
		return facts
	}
	facts := packFacts{size: len(recordHead(r)) + arrayLength(r) - len(r.Members), refuses: r.Cycle != nil, resetsZero: true}
	for _, m := range r.Members {
		member := plan.factsOf(m.Type)
		if facts.size == 0 || member.size == 0 {
			facts.size = 0
		} else {
			facts.size += len(packedKey(m)) + member.size
		}
		facts.hasText = facts.hasText || member.hasText
		facts.refuses = facts.refuses || member.refuses
		facts.resetsZero = facts.resetsZero && member.resetsZero && m.Default == nil
	}
	plan.facts[r] = facts
	return facts
}

func (plan *packPlan) factsOf(t model.Type) packFacts {
	switch t := t.(type) {
	case *model.Int:
		return packFacts{refuses: model.Limited(t), resetsZero: true}
	case *model.Bool:
		return packFacts{size: 1, resetsZero: true}
	case *model.Float:
		return packFacts{size: 1 + t.Bits/8, refuses: model.Limited(t), resetsZero: true}
	case *model.Text:
		return packFacts{refuses: true, hasText: true, resetsZero: true}
	case *model.GUID:
		return packFacts{size: packedGUIDSize, resetsZero: true}
	case *model.Timestamp, *model.Union:
		return packFacts{refuses: true, resetsZero: true}
	case *model.Nullable:
		if r := model.RecordOf(t.Elem); r != nil && r.Cycle != nil {
			return packFacts{refuses: true, resetsZero: true}
		}
		elem := plan.factsOf(t.Elem)
		return packFacts{refuses: elem.refuses, hasText: elem.hasText, resetsZero: true}
	case *model.Struct:
		return plan.recordFacts(t.Record)
	case *model.Any:
		return packFacts{refuses: true}
	case *model.Bytes, *model.List, *model.Map:
		return packFacts{refuses: true} // Its length may not fit in 32 bits.
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

// markUses marks what the functions of a record that is sent call.
func (plan *packPlan) markUses(r *model.Record) {
	plan.markResetsIn(r)
	for _, m := range r.Members {
		plan.markSent(m.Type)
		model.WalkType(m.Type, func(t model.Type) {
			plan.addCollection(t)
			if plan.sized[r] && isCollection(t) {
				plan.sizedSuffix[plan.suffixOf(t)] = true
			}
		})
		model.WalkType(readType(m), plan.addCollection)
	}
}

func (plan *packPlan) markReset(r *model.Record) {
	if !plan.resets[r] {
		plan.resets[r] = true
		plan.markResetsIn(r)
	}
}

// markResetsIn marks the structs that are reset when the members of r get their defaults.
func (plan *packPlan) markResetsIn(r *model.Record) {
	for _, m := range r.Members {
		t := m.Type
		if !spell.IsNull(m.DefaultValue()) {
			t = spell.WithoutNull(t)
		}
		if held := model.RecordOf(t); held != nil && !plan.recordFacts(held).resetsZero {
			plan.markReset(held)
		}
	}
}

// markSent marks the structs that a member of this type puts on the wire.
func (plan *packPlan) markSent(member model.Type) {
	mayBeNil := false // because of the type around the struct
	model.WalkType(member, func(t model.Type) {
		switch t.(type) {
		case *model.Struct, *model.Nested:
			held := model.RecordOf(t)
			plan.packs[held] = plan.packs[held] || !plan.isSpread(member)
			plan.vectors[held] = plan.vectors[held] || !mayBeNil && isVector(held)
		case *model.Nullable, *model.Union:
			mayBeNil = true
		case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Map, *model.Timestamp, *model.GUID, *model.Any:
			mayBeNil = false
		}
	})
}

func isCollection(t model.Type) bool {
	switch t.(type) {
	case *model.List, *model.Map, *model.Union:
		return true
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Nullable, *model.Timestamp, *model.GUID, *model.Any:
		return false
	}
	panic(model.Unhandled{Case: t})
}

func (plan *packPlan) addCollection(t model.Type) {
	if !isCollection(t) && !model.Limited(t) || plan.suffixOf(t) != "" {
		return
	}
	name := spell.TypeWords(t)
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
	case *model.Struct, *model.Union:
		return "." + t.String()
	case *model.Int:
		return fmt.Sprint(t, t.Closed())
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
		return t.String()
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}
