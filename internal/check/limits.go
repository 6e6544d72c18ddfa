package check

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// The limits are far above what real protocols need. They keep a small schema from
// standing for so much that a back end or the interpreter runs out of time or memory.
const (
	maxNameLength      = 64
	maxFixedCount      = 65535
	maxStructDepth     = 32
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

	// maxHints bounds the searches for a near name, each of which reads every candidate.
	maxHints = 200
)

// weight is how much a record or type stands for once its structs are written out.
type weight struct{ fields, values, depth int64 }

func (w weight) plus(other weight) weight {
	return weight{w.fields + other.fields, w.values + other.values, max(w.depth, other.depth)}
}

func (c *checker) weigh(t model.Type) weight {
	w := weight{fields: 1, values: 1}
	switch t := t.(type) {
	case *model.List:
		w = c.weigh(t.Item)
		w.values = min(w.values*int64(max(t.Extent.N, 1)), maxExpandedValues+1)
	case *model.Text, *model.Bytes:
		w.values += int64(model.ExtentOf(t).N)
	case *model.Map:
		w = c.weigh(t.Value)
	case *model.Nullable:
		w = c.weigh(t.Elem)
	case *model.Struct, *model.Nested:
		w = w.plus(c.facts[model.RecordOf(t)].weight)
	}
	return w
}

// weighRecord returns a record's weight, and how it is past a limit if it is.
func (c *checker) weighRecord(r *model.Record) (w weight, excess string) {
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			w = w.plus(c.weigh(item.Type))
		case *model.Pad:
			w = w.plus(weight{fields: 1, values: int64(item.Size)})
		case *model.Const:
			w = w.plus(weight{fields: 1, values: int64(len(item.Bytes))})
		default:
			w = w.plus(weight{fields: 1, values: 1})
		}
	})
	w.depth++
	switch {
	case len(r.Members) > maxRecordMembers:
		excess = fmt.Sprintf("has %d fields; the limit is %d", len(r.Members), maxRecordMembers)
	case w.depth > maxStructDepth:
		excess = fmt.Sprintf("nests structs more than %d deep", maxStructDepth)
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

func (c *checker) hint(word string, candidates func() []string) string {
	if c.hintsLeft == 0 {
		return ""
	}
	c.hintsLeft--
	return diag.Hint(word, candidates())
}
