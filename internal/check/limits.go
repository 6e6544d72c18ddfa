package check

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// The limits are far above what real protocols need. They keep a small schema from
// standing for so much that a back end or the interpreter runs out of time or memory.
const (
	maxNameLength      = 64
	maxFixedCount      = 65535
	maxStructDepth     = 32
	maxTreeDepth       = 1000
	maxTreeLevels      = 2000 // of trees inside each other, which a small stack must hold
	maxAliasNesting    = 32
	maxImports         = 64
	maxKeyName         = 255
	maxRecordMembers   = 4096
	maxExpandedFields  = 1 << 14 // of one record, with its structs written out
	maxExpandedValues  = 1 << 18 // the same, with fixed lists and bytes written out too
	maxTotalFields     = 1 << 19 // of all packets
	maxTotalValues     = 1 << 23
	maxAbsent          = 1 << 17 // fields that a branch lacks and another has, over all branches
	maxMemberKey       = 4095
	maxConditionTokens = 512
	maxConditionDepth  = 32
	maxContextVars     = 16
	maxContextRegions  = 1024 // in which one packet's layout differs
	maxFrames          = 255
	maxDispatchNodes   = 1 << 17
	defaultInflated    = 1 << 20
	maxInflated        = 64 << 20
	minBudget          = 1 << 10
	maxBudget          = 1 << 30
	maxPacketSize      = 1 << 30
	maxNearBits        = 62 // so that sums of differences fit 64 bits

	maxDigits          = 64      // of a converted type
	maxTriedValues     = 1 << 16 // a converted type with more gets a sample, as does one that would take more steps
	maxTriedSteps      = 1 << 24
	maxTriedStepsInAll = 1 << 28
	maxTriedConstants  = 32
	triedAtRandom      = 2048

	// maxHints bounds the searches for a near name, each of which reads every candidate.
	maxHints = 200
)

// weight is how much a record or type stands for once its structs are written out.
type weight struct{ fields, values, depth, levels int64 }

func (w weight) plus(other weight) weight {
	return weight{w.fields + other.fields, w.values + other.values, max(w.depth, other.depth), max(w.levels, other.levels)}
}

// weigh counts the records that are skipped as one field.
func (c *checker) weigh(t model.Type, skip func(*model.Record) bool) weight {
	w := weight{fields: 1, values: 1}
	switch t := t.(type) {
	case *model.List:
		w = c.weigh(t.Item, skip)
		w.values = min(w.values*int64(max(t.Extent.N, 1)), maxExpandedValues+1)
	case *model.Text, *model.Bytes:
		w.values += int64(model.ExtentOf(t).N)
	case *model.Map:
		w = c.weigh(t.Value, skip)
	case *model.Nullable:
		w = c.weigh(t.Elem, skip)
	case *model.Struct, *model.Nested:
		if r := model.RecordOf(t); !skip(r) {
			w = w.plus(c.facts[r].weight)
		}
	case *model.Union:
		for _, unionCase := range t.Cases {
			one := c.weigh(unionCase.Struct, skip)
			w = weight{max(w.fields, one.fields), max(w.values, one.values), max(w.depth, one.depth), max(w.levels, one.levels)}
		}
		if c.binary() { // each use has code for every case
			w.fields += int64(len(t.Cases))
		}
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID, *model.Any:
	}
	return w
}

// measure works out a record's size and weight, and reports whether they are within the limits.
func (c *checker) measure(r *model.Record) bool {
	if c.binary() {
		r.Size = model.Sizer{}.Items(r.Items)
	}
	facts := c.facts[r]
	var excess string
	facts.weight, excess = c.weighRecord(r)
	if excess != "" && !facts.quiet { // or else a struct inside has had this error already
		c.errorf(r.Pos, "%s %s", r.Name, excess)
	}
	return excess == ""
}

// weighRecord returns a record's weight, and how it is past a limit if it is.
func (c *checker) weighRecord(r *model.Record) (w weight, excess string) {
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			held := c.weigh(item.Type, func(inner *model.Record) bool { return r.Deepens(inner) && heldByValue(item.Type) != inner })
			if inner := heldByValue(item.Type); inner != nil && r.Deepens(inner) {
				held.levels = 0 // settle gives all of a cycle the same
			}
			w = w.plus(held)
		case *model.Pad:
			w = w.plus(weight{fields: 1, values: int64(item.Size)})
		case *model.Const:
			w = w.plus(weight{fields: 1, values: int64(len(item.Bytes))})
		case *model.Count, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
			w = w.plus(weight{fields: 1, values: 1})
		}
	})
	w.depth++
	if r.Cycle != nil {
		w.levels += int64(r.Cycle.MaxDepth)
	}
	switch {
	case len(r.Members) > maxRecordMembers:
		excess = fmt.Sprintf("has %d fields; the limit is %d", len(r.Members), maxRecordMembers)
	case w.depth > maxStructDepth:
		excess = fmt.Sprintf("nests structs more than %d deep", maxStructDepth)
	case w.levels > maxTreeLevels:
		excess = fmt.Sprintf("holds trees inside each other whose `maxDepth`s add up to more than %d", maxTreeLevels)
	case w.fields > maxExpandedFields:
		excess = fmt.Sprintf("expands to more than %d fields, counting those of its structs", maxExpandedFields)
	case w.values > maxExpandedValues:
		excess = fmt.Sprintf("expands to more than %d values, counting its structs and fixed counts", maxExpandedValues)
	case regionCount(r.Breaks) > maxContextRegions:
		excess = fmt.Sprintf("has more than %d layouts by context", maxContextRegions)
	}
	return w, excess
}

func regionCount(breaks model.Breaks) int {
	count := 1
	for _, values := range breaks {
		count = min(count*(len(values)+1), maxContextRegions+1)
	}
	return count
}

func (c *checker) withinTotalLimit() bool {
	var total weight
	for _, p := range c.schema.Packets {
		total = total.plus(c.facts[p.Record].weight)
		if total.fields > maxTotalFields || total.values > maxTotalValues {
			c.errorf(p.Pos, "with %s, the packets together expand to more than %d fields or %d values", p.Name, maxTotalFields, maxTotalValues)
			return false
		}
	}
	return true
}

// affordAbsent counts what generated code must check and clear for a choice, which grows with its arms times its fields.
func (c *checker) affordAbsent(choice *model.Choice, members int) bool {
	before := c.absent
	for _, arm := range choice.Arms {
		c.absent += members - len(model.Carried(arm.Items))
	}
	if before <= maxAbsent && c.absent > maxAbsent {
		c.errorf(choice.Pos, "with this block, branches lack each other's fields more than %d times in all; give each case one struct, or let cases share names", maxAbsent)
	}
	return c.absent <= maxAbsent
}
