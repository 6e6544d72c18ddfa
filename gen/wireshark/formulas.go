package wireshark

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// formula writes an operand that a reader works out, with its spelling for when that fails.
func (d *dissector) formula(x model.Operand) *luaTable {
	return spelled(x, d.operand(x)).flag("secret", model.IsSecret(x))
}

// maxSpelled keeps the cause of a fault within what Wireshark shows of it.
const maxSpelled = 60

func spelled(formula, lua fmt.Stringer) *luaTable {
	text := []rune(formula.String())
	if len(text) > maxSpelled {
		text = append(text[:maxSpelled], []rune("...")...)
	}
	return table("").set("spelled", quote(string(text))).add(lua)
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
		if x.Function == model.Ones {
			t.set("bits", number(typ.Item.(*model.Int).Member.Bits))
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
