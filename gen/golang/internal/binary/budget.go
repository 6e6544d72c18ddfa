package binary

import (
	"maps"
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// mendedGrowth is textGrowth for lenient text, any byte of which may become U+FFFD.
const mendedGrowth = 3

// textGrowth returns what a text is charged for each of its bytes on the wire: about its size in UTF-8.
func textGrowth(t *model.Text) int {
	if t.Charset == model.CP1251 || t.Charset == model.CP1252 {
		return 2
	}
	return 1
}

// growths holds, for each record, the most that a decoder charges for one of its bytes on the wire.
type growths map[*model.Record]float64

func (g growths) record(r *model.Record) float64 {
	if known, ok := g[r]; ok {
		return known
	}
	g[r] = math.Inf(1) // stays so for a zlib block or a tree
	if r.Compressed {
		return g[r]
	}
	most := 0.0
	model.Walk(r.Items, func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			most = max(most, g.value(field.Type))
		}
	})
	g[r] = most
	return most
}

func (g growths) value(t model.Type) float64 {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return 0
	case *model.Text:
		return float64(textGrowth(t))
	case *model.Bytes:
		return 1
	case *model.List:
		if t.Packed {
			return float64(8*memory.Size(t.Item)) / float64(plan.ItemBits(t))
		}
		copies := 1
		if open := t.Extent.Kind == model.ToEnd || t.Extent.Kind == model.Terminated; open && itemSizeToEnd(t) == 0 {
			copies = 4 // its room is up to twice its length, and it has had half that, and so on
		}
		return float64(copies)*float64(memory.Size(t.Item))/float64(max(1, model.Sizer{}.Type(t.Item).Min)) + g.value(t.Item)
	case *model.Struct, *model.Nested:
		return g.record(model.RecordOf(t))
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}

// budgeted returns the records whose decoders count their memory. Most packets are too short to reach the budget.
func budgeted(pkg *gopkg.Package) map[*model.Record]bool {
	growth := growths{}
	var packets []*model.Record
	for _, p := range pkg.Packets {
		if slices.ContainsFunc(p.Headers, func(h *model.Header) bool {
			// What is lenient may take fewer bytes than its size says.
			return model.PacketForgives(p) || growth.record(p.Record)*float64(model.Sizer{}.Packet(h).Max) > float64(pkg.Schema.Budget)
		}) {
			packets = append(packets, p.Record)
		}
	}
	counting := plan.Held(packets...)
	maps.DeleteFunc(counting, func(r *model.Record, _ bool) bool { return growth.record(r) == 0 })
	return counting
}

// budgetVariable declares the packet's budget, if the function uses one that it is not given.
func (f *function) budgetVariable() []jen.Code {
	if f.givenMemory {
		return nil
	}
	return declareUsed(f.memory, jen.Id(f.memory.name).Op(":=").Add(spell.Apply("memoryLeft", jen.Lit(f.codec.Schema.Budget))))
}

// callDecoder returns a call of a record's decode method on b.
func (f *function) callDecoder(value spell.Expr, r *model.Record, method recordMethod, b jen.Code) *jen.Statement {
	args := []jen.Code{b}
	if f.codec.counting[r] && f.givenMemory {
		args = append(args, f.memory.use())
	} else if f.codec.counting[r] {
		args = append(args, jen.Op("&").Add(f.memory.use()))
	}
	return f.invoke(value, r, method, args...)
}

// charge refuses count things of size bytes, if the packet's budget does not have them.
func (r *reader) charge(count jen.Code, size int, place spell.Expr, path string) {
	if r.counting && size > 0 {
		r.failIf(r.memory.use().Dot("lacks").Call(count, jen.Lit(size)), spell.Apply("pastBudget", place(), jen.Lit(path), jen.Lit(r.codec.Schema.Budget)))
	}
}
