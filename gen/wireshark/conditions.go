package wireshark

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// when gives a table its condition, unless that is nil.
func (d *dissector) when(t *luaTable, c model.Cond) *luaTable {
	if c == nil {
		return t
	}
	return t.set("when", d.cond(c))
}

func (d *dissector) cond(c model.Cond) *luaTable {
	switch c := c.(type) {
	case *model.Compare:
		return table("test").add(d.operand(c.X)).add(quote(string(c.Op))).add(d.operand(c.Y))
	case *model.Truth:
		return d.cond(&model.Compare{Op: model.NotEqual, X: c.X, Y: &model.Literal{}})
	case *model.Not:
		return table("negated").add(d.cond(c.X))
	case *model.And:
		return joined("all_of", d.cond(c.X), d.cond(c.Y))
	case *model.Or:
		return joined("any_of", d.cond(c.X), d.cond(c.Y))
	default:
		panic(model.Unhandled{Case: c})
	}
}

// joined keeps a chain such as `a or b or c` in one table.
func joined(function string, x, y *luaTable) *luaTable {
	if x.function != function {
		x = table(function).add(x)
	}
	return x.add(y)
}

func (d *dissector) operand(x model.Operand) fmt.Stringer {
	switch x := x.(type) {
	case *model.MemberRef:
		return d.member(x.Member)
	case *model.InnerRef:
		return d.member(x.Path...)
	case *model.ContextRef:
		return table("in_context").add(quote(x.Var.Name))
	case *model.Literal:
		return num(x.Value)
	case *model.Masked:
		return table("masked").add(d.operand(x.X)).add(d.operand(x.Y))
	case *model.Arithmetic:
		return d.formulaStep("arithmetic", x.Type).add(d.operand(x.X)).add(quote(string(x.Op))).add(d.operand(x.Y))
	case *model.Select:
		return d.formulaStep("if_else", x.Type).add(d.cond(x.When)).add(d.operand(x.Then)).add(d.operand(x.Else))
	case *model.Measure:
		return d.measure(x)
	default:
		panic(model.Unhandled{Case: x})
	}
}

func (d *dissector) member(path ...*model.Member) *luaTable {
	t := table("in_record")
	if owner := path[0].Owner; owner == d.digits {
		t.set("record", quote("digits"))
	} else {
		t.set("record", number(d.records.of(owner)))
	}
	for _, m := range path {
		t.add(quote(m.Name))
	}
	return t
}
