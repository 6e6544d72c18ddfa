package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// mendedCost is textCost for lenient text, any byte of which may become U+FFFD.
const mendedCost = 3

// textCost returns what a text is charged for each of its bytes on the wire: about its size in UTF-8.
func textCost(t *model.Text) int {
	if t.Charset.HighHalf() != nil {
		return 2
	}
	return 1
}

func itemCost(list lower.Expr) int { return memory.Size(list.Type().Model.(*model.List).Item) }

// ownsBudget reports whether the packet's budget is a local, and not a pointer that the caller gives.
func (f *function) ownsBudget() bool { return f.IsWhole() || !f.Budgeted }

func (f *function) budgetVariable() []jen.Code {
	if !f.ownsBudget() {
		return nil
	}
	return f.memory.declared(jen.Id(f.memory.name).Op(":=").Add(spell.Apply("memoryLeft", jen.Lit(f.codec.Schema.Budget))))
}

// budgetArgument passes the budget to a record's decoder, if that takes it.
func (f *function) budgetArgument(r *model.Record) jen.Code {
	switch {
	case !f.codec.budgeted[r]:
		return jen.Null()
	case f.ownsBudget():
		return jen.Op("&").Add(f.memory.use())
	}
	return f.memory.use()
}

// charge refuses count things of size bytes, if the packet's budget does not have them.
func (f *function) charge(count jen.Code, size int, site lower.Site) {
	if f.Budgeted && size > 0 {
		f.emitIf(f.memory.use().Dot("lacks").Call(count, jen.Lit(size)),
			f.fail(spell.Apply("pastBudget", f.expr(site.At), jen.Lit(site.Path), jen.Lit(f.codec.Schema.Budget)), site))
	}
}
