package wireshark

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// What a MessagePack nil is shown as, where it is no error.
const (
	null      = "null"
	asDefault = "nil, read as the default"
)

// typeOf writes a type. NilAs overrules what it makes of a MessagePack nil.
func (d *dissector) typeOf(t model.Type, nilAs string) *luaTable {
	var out *luaTable
	takesNil := asDefault
	switch t := t.(type) {
	case *model.Nullable:
		return d.nullable(t)
	case *model.Int, *model.Bool, *model.Float:
		out, takesNil = d.scalarType(t), ""
	case *model.Timestamp:
		out, takesNil = table("timestamp"), ""
	case *model.GUID:
		out, takesNil = table("guid").flag("little", t.Order == model.Little), ""
	case *model.Text:
		d.charsets.of(t.Charset)
		out = d.extent(table("text").set("charset", quote(t.Charset.String())).flag("counts_bytes", t.CountsBytes).flag("nul", t.Nul).flag("holds_nul", t.MayHoldNul() && !d.schema.Encoding.SelfDescribing()), t.Extent)
	case *model.Bytes:
		out = d.extent(table("bytes"), t.Extent)
	case *model.Any:
		out, takesNil = table("bytes").flag("any", true), null
	case *model.List:
		out = d.list(t)
	case *model.Map:
		out = table("map").set("key", d.typeOf(t.Key, "")).set("value", d.typeOf(t.Value, ""))
	case *model.Struct:
		out = table("struct").set("record", number(d.records.of(t.Record)))
		if t.Record.ValueType || d.schema.Encoding.SelfDescribing() && t.Record.HasRequired() {
			takesNil = ""
		}
	case *model.Nested:
		out = table("nested").set("record", number(d.records.of(t.Packet.Record))).set("header", number(d.headers.of(t.Packet.Headers[0])))
	case *model.Union:
		out, takesNil = d.union(t), null
	default:
		panic(model.Unhandled{Case: t})
	}
	if nilAs != "" {
		takesNil = nilAs
	}
	if takesNil != "" && d.schema.Encoding.SelfDescribing() {
		out.set("takes_nil", quote(takesNil))
	}
	return out
}

// scalarType writes an *Int, a *Bool or a *Float.
func (d *dissector) scalarType(t model.Type) *luaTable {
	switch t := t.(type) {
	case *model.Int:
		out := table("int").set("bits", number(t.Member.Bits)).flag("signed", t.Member.Signed)
		if wire := t.Form.Holds(); wire != t.Member || t.Offset != 0 {
			out.set("wire", number(wire.Bits)).flag("wire_signed", wire.Signed)
		}
		if t.Offset != 0 {
			out.set("offset", num(model.Signed(t.Offset)))
		}
		if t.Enum != nil {
			out.set("enum", code(fmt.Sprintf("enums[%d]", d.enums.of(t.Enum))))
		}
		return d.withForm(withIntLimits(out, t), t.Form)
	case *model.Bool:
		return d.withForm(table("bool").set("bits", number(t.Form.Holds().Bits)), t.Form)
	case *model.Float:
		if t.Steps != nil {
			return d.floatInSteps(t)
		}
		return withFloatLimits(table("float").set("bits", number(t.Bits)).flag("little", model.OrderOf(t.Form) == model.Little), t)
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func (d *dissector) floatInSteps(t *model.Float) *luaTable {
	return table("float").set("bits", number(t.Bits)).set("step", double(t.Steps.Size)).set("origin", double(t.Steps.Origin)).
		set("min", double(*t.Min)).set("max", double(*t.Max)).set("integer", d.scalarType(t.Integer()))
}

func (d *dissector) withForm(t *luaTable, form model.Form) *luaTable {
	switch form := form.(type) {
	case model.Word:
		return t.flag("little", form.Endian == model.Little)
	case model.Varint:
		return t.flag("varint", true).flag("zigzag", form.Zigzag)
	case model.BitRange:
		farthest := num(model.Uint(form.Range().Span()))
		return t.set("range", table("").set("width", number(form.Bits)).set("from", num(form.Min)).set("farthest", farthest))
	case *model.Converted:
		return t.set("converted", number(d.conversions.of(form)))
	case model.BitField, model.Token: // their word, block or message reads them
		return t
	default:
		panic(model.Unhandled{Case: form})
	}
}

// bare writes a form whose bits are read with no type.
func (d *dissector) bare(form model.Form) *luaTable {
	return d.withForm(table("").set("bits", number(form.Holds().Bits)), form)
}

func (d *dissector) list(t *model.List) *luaTable {
	if t.Packed {
		out := d.withinBits(func() *luaTable { return d.list(t.Unpacked()) })
		out.function = "list_as_block"
		return withOrder(out, t.BitOrder)
	}
	out := table("list")
	if !d.schema.Encoding.SelfDescribing() {
		out.set("least", number(d.leastSize(t.Item))).flag("holds_lenient", model.Forgives(t.Item))
	}
	return d.extent(out, t.Extent).set("item", d.typeOf(t.Item, ""))
}

// leastSize is in bytes or, in a bits block, in bits.
func (d *dissector) leastSize(t model.Type) int {
	if d.inBits {
		return model.Sizer{}.TypeInBits(t).Anywhere().Min
	}
	return model.Sizer{}.Type(t).Min
}

func (d *dissector) extent(t *luaTable, e model.Extent) *luaTable {
	switch e.Kind {
	case model.SelfDescribing, model.ToEnd:
		return t
	case model.Fixed:
		return t.set("fixed", number(e.N))
	case model.Terminated:
		return t.set("terminator", quoteBytes(e.Terminator))
	case model.Counted:
		t.set("count", d.count(e.Count))
		if len(e.Sentinels) == 0 {
			return t
		}
		sentinels := table("")
		for _, s := range e.Sentinels {
			sentinels.add(table("").set("name", d.name(s.Member.Name)).set("value", num(s.Value)))
		}
		return t.set("sentinels", sentinels)
	}
	panic(model.Unhandled{Case: e.Kind})
}

func (d *dissector) count(c *model.Count) *luaTable {
	if c.Formula != nil {
		return table("").set("formula", d.formula(c.Formula)).set("name", spelling(c.Formula)).set("least", num(c.Int.Allowed.Min)).
			flag("secret", model.IsSecret(c.Formula))
	}
	t := d.scalarType(c.Int)
	if c.Apart {
		t.set("apart", quote(c.Name)).flag("lenient", bool(c.Lenient))
	}
	return t
}
