package lower

import (
	"maps"
	"math"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
)

// Costs is what a target charges to a packet's budget.
type Costs struct {
	Item     func(model.Type) int  // for each item that a list has room for
	TextByte func(*model.Text) int // for each byte of a text on the wire
}

// Budgeted returns the records whose decoders must count their memory. Most packets are too short to reach the budget.
func Budgeted(packets []*model.Packet, budget int, costs Costs) map[*model.Record]bool {
	g := growths{costs, map[*model.Record]float64{}}
	var large []*model.Record
	for _, p := range packets {
		if slices.ContainsFunc(p.Headers, func(h *model.Header) bool {
			// What is lenient may take fewer bytes than its size says.
			return model.PacketForgives(p) || g.record(p.Record)*float64(model.Sizer{}.Packet(h).Max) > float64(budget)
		}) {
			large = append(large, p.Record)
		}
	}
	budgeted := gen.Held(large...)
	maps.DeleteFunc(budgeted, func(r *model.Record, _ bool) bool { return g.record(r) == 0 })
	return budgeted
}

// DropCharges returns the pass that spares all but some records the counting of their memory.
func DropCharges(budgeted map[*model.Record]bool) Pass {
	return func(_ *Lowering, f *Func) { f.Budgeted = f.Budgeted && budgeted[f.Record] }
}

// growths works out the most that a decoder charges for one byte on the wire.
type growths struct {
	Costs
	known map[*model.Record]float64
}

func (g growths) record(r *model.Record) float64 {
	if known, ok := g.known[r]; ok {
		return known
	}
	g.known[r] = math.Inf(1) // stays so for a zlib block or a tree
	if r.Compressed {
		return g.known[r]
	}
	most := 0.0
	model.Walk(r.Items, func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			most = max(most, g.value(field.Type))
		}
	})
	g.known[r] = most
	return most
}

func (g growths) value(t model.Type) float64 {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return 0
	case *model.Text:
		return float64(g.TextByte(t))
	case *model.Bytes:
		return 1
	case *model.List:
		if t.Packed {
			return float64(8*g.Item(t.Item)) / float64(itemBits(t))
		}
		copies := 1
		if isOpen(t) && itemSizeToEnd(t) == 0 {
			copies = 4 // its room is up to twice its length, and it has had half that, and so on
		}
		return float64(copies)*float64(g.Item(t.Item))/float64(max(1, leastSize(t.Item))) + g.value(t.Item)
	case *model.Struct, *model.Nested:
		return g.record(model.RecordOf(t))
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}
