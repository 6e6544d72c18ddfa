package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// A decoder takes from the packet's budget what a new value would allocate, even where it reuses an old one.
// Text and bytes pay for their length. A list or a map pays for all its items at once, with what each points to
// whatever the input says. A struct behind a member's pointer or in a union pays when it is read.

// emptyMapBytes is what a Go map points to before it has entries.
const emptyMapBytes = 48

// isPaidWhenRead reports whether a member points to a struct only if the input has one.
func isPaidWhenRead(m *model.Member) bool {
	nullable, ok := m.Type.(*model.Nullable)
	return ok && model.RecordOf(nullable.Elem) != nil && spell.IsNull(m.DefaultValue())
}

// itemBytes returns the memory of a value of t, but for the parts that pay for themselves.
func itemBytes(t model.Type) int { return min(memory.Size(t)+pointedBytes(t), model.Unbounded) }

// entryBytes is itemBytes for an entry of a map, which may be half empty.
func entryBytes(t *model.Map) int {
	return min(2*(memory.Size(t.Key)+memory.Size(t.Value))+pointedBytes(t.Value), model.Unbounded)
}

func pointedBytes(t model.Type) (bytes int) {
	switch t := t.(type) {
	case *model.Map:
		return emptyMapBytes
	case *model.Nullable:
		if spell.IsPointer(t) {
			return itemBytes(t.Elem)
		}
		return pointedBytes(t.Elem)
	case *model.Struct:
		for _, m := range t.Record.Members {
			if !isPaidWhenRead(m) {
				bytes = min(bytes+pointedBytes(m.Type), model.Unbounded)
			}
		}
		return bytes
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return 0
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

// unlessAffordable returns the branch that pays for a new value of t, and fails if the budget is spent.
func (p valuePlace) unlessAffordable(t model.Type) *jen.Statement {
	return jen.If(jen.Id("u").Dot("memory").Dot("lacks").Call(jen.Lit(1), jen.Lit(itemBytes(t)))).
		Block(p.fail(p.blame(jen.Id("u").Dot("overBudget").Call(jen.Id("pos")))))
}
