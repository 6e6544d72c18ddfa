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
	Item     func(model.Type) int  // for each item that a list has room for, and for what a [Make] makes
	TextByte func(*model.Text) int // for each byte of a text on the wire
}

// Budgeted returns the records whose decoders must count their memory. Most packets are too short to reach the budget.
func Budgeted(packets []*model.Packet, budget int, costs Costs) map[*model.Record]bool {
	g := growths{costs, map[model.Struct]float64{}}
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
	maps.DeleteFunc(budgeted, func(r *model.Record, _ bool) bool {
		return (r.NeedsBits || g.record(r) == 0) && (r.InBits == nil || g.layout(model.Struct{Record: r, InBits: true}) == 0)
	})
	return budgeted
}

// DropCharges returns the pass that spares all but some records the counting of their memory.
func DropCharges(budgeted map[*model.Record]bool) Pass {
	return func(_ *Lowering, f *Func) { f.Budgeted = f.Budgeted && budgeted[f.Record] }
}

// growths works out the most that a decoder charges for one byte on the wire.
type growths struct {
	Costs
	known map[model.Struct]float64
}

func (g growths) record(r *model.Record) float64 { return g.layout(model.Struct{Record: r}) }

func (g growths) layout(t model.Struct) float64 {
	if known, ok := g.known[t]; ok {
		return known
	}
	g.known[t] = math.Inf(1) // stays so for a zlib block or a tree
	if !t.Record.Compressed {
		g.known[t] = g.items(t.Items(), t.InBits)
	}
	return g.known[t]
}

func (g growths) items(items []model.Item, inBits bool) (most float64) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			most = max(most, g.value(item.Type, inBits))
		case *model.Choice:
			for _, arm := range item.Arms {
				most = max(most, g.items(arm.Items, inBits))
			}
		case *model.Sized:
			most = max(most, g.items(item.Items, inBits))
		case *model.Bits:
			most = max(most, g.items(item.Items, true))
		case *model.Tail:
			for _, field := range item.Fields {
				most = max(most, g.value(field.Type, inBits))
			}
		case *model.Zlib:
			return math.Inf(1)
		case *model.Const, *model.Pad, *model.Count, *model.Split:
		}
	}
	return most
}

func (g growths) value(t model.Type, inBits bool) float64 {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.GUID:
		return 0
	case *model.Text:
		return float64(g.TextByte(t))
	case *model.Bytes:
		return 1
	case *model.List:
		if inBits || t.Packed {
			least, _ := fixedBits(t.Item)
			return float64(8*g.Item(t.Item))/float64(least) + g.value(t.Item, true)
		}
		copies := 1
		if isOpen(t) && itemSizeToEnd(t) == 0 {
			copies = 4 // its room is up to twice its length, and it has had half that, and so on
		}
		return float64(copies)*float64(g.Item(t.Item))/float64(max(1, leastSize(t.Item))) + g.value(t.Item, false)
	case *model.Struct:
		return g.layout(*t)
	case *model.Nested:
		return g.record(t.Packet.Record)
	case *model.Nullable:
		return g.made(t.Elem, inBits)
	case *model.Union:
		most := 0.0
		for _, c := range t.Cases {
			most = max(most, g.made(t.StructOf(c), inBits))
		}
		return most
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// made is value for what a nullable or a union is given, which may be all for one byte or one bit.
func (g growths) made(t model.Type, inBits bool) float64 {
	own := float64(g.Item(t))
	if inBits {
		own *= 8
	}
	return own + g.value(t, inBits)
}
