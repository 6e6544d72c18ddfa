package wireshark

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// formula writes an operand that a reader works out, with its spelling if that may fail.
func (d *dissector) formula(x model.Operand) fmt.Stringer {
	lua := d.operand(x)
	if model.IsFormula(x) {
		return lua.(*luaTable).set("spelled", spelling(x))
	}
	return lua
}

// test is formula for a condition.
func (d *dissector) test(c model.Cond) *luaTable {
	t, mayFail := d.cond(c), false
	model.InspectCond(c, func(x model.Operand) { mayFail = mayFail || model.IsFormula(x) }, nil)
	if mayFail {
		t.set("spelled", spelling(c))
	}
	return t
}

// spelling is short enough to keep the cause of a fault within what Wireshark shows of it.
func spelling(formula fmt.Stringer) code {
	const most = 60
	if text := []rune(formula.String()); len(text) > most {
		return quote(string(text[:most]) + "...")
	}
	return quote(formula.String())
}

func (d *dissector) formulaStep(function string, t *model.Int) *luaTable {
	d.parts["formulas"] = true
	return table(function).flag("unsigned", !t.Member.Signed)
}

func (d *dissector) measure(x *model.Measure) *luaTable {
	d.parts["formulas"] = true
	of := d.operand(x.Of)
	t := table("measured").add(quote(string(x.Function))).add(of)
	switch typ := model.TypeOf(x.Of).(type) {
	case *model.Int:
		return table("ones").set("bits", number(typ.Member.Bits)).add(of)
	case *model.Text:
		return t.set("charset", quote(typ.Charset.String()))
	case *model.Bytes:
		return t.set("bits", number(8))
	case *model.List:
		if item, isInt := typ.Item.(*model.Int); isInt {
			t.set("bits", number(item.Member.Bits))
		}
		return t
	case *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any: // only an encoder asks for a tag
	}
	panic(model.Unhandled{Case: x})
}

// conversion writes how a converted type is read.
func (d *dissector) conversion(form *model.Converted) *luaTable {
	d.parts["converted"], d.digits = true, form.Wire
	t := withRange(block("conversion"), form.Values)
	if form.IsFlat() {
		t.set("size", number(form.Size().Min))
	}
	return d.items(t.set("value", d.formula(form.Value)), form.Wire.Items)
}
