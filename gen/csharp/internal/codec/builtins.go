package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (m *method) apply(x lower.Apply) term {
	first, result := x.Args[0], m.typeName(x.Result)
	helper := func(name string, more ...any) term {
		var args []any
		for _, arg := range x.Args {
			args = append(args, m.as(arg, arg.Type()))
		}
		return term{text: cs.Call(name, append(more, args...)...), typeName: result}
	}
	switch x.Function {
	case lower.Len:
		if m.isHeld(first) && m.zerosFor(first) == 0 {
			return term{text: m.expr(first) + "." + lengthProperty(first.Type().Model), typeName: result}
		}
		return term{text: cs.Call("LengthOf", m.expr(first), m.zerosFor(first)), typeName: result}
	case lower.IsSet:
		if m.isHeld(first) {
			return term{m.expr(first) + "." + lengthProperty(first.Type().Model) + " > 0", ">", result}
		}
		return m.hasValue(m.expr(first), first.Type())
	case lower.IsNamed:
		return helper(m.nameTestOf(first.Type().Enum()))
	case lower.IsNaN:
		return helper(m.typeName(first.Type()) + ".IsNaN")
	case lower.BitOfBool:
		return term{text: "(" + m.expr(first) + " ? 1 : 0)", typeName: "int"}
	case lower.BitsOfFloat:
		return helper("BitsOf" + floatName(x.Result.Scalar.Bits))
	case lower.FloatOfBits:
		return helper(floatName(first.Type().Scalar.Bits) + "Of")
	case lower.SignExtend:
		return m.signExtend(first, x.Args[1])
	case lower.Zigzag:
		return helper("ToZigzag")
	case lower.Unzigzag:
		return helper("FromZigzag")
	case lower.VarintSize:
		return helper("VarintSize")
	case lower.SelfCounted:
		return helper("WithOwnVarint")
	case lower.Min:
		return helper("global::System.Math.Min")
	case lower.Max:
		return helper("global::System.Math.Max")
	case lower.UpTo:
		return helper("r.AtMost", "at")
	case lower.Distance:
		return m.term(x.Args[1]).join("-", m.term(first), result)
	case lower.Floor:
		return term{text: "(long)" + helper("global::System.Math.Floor").text, typeName: result}
	case lower.Same:
		if bytes, ok := first.Type().Model.(*model.Bytes); ok {
			return term{text: cs.Call("HasSameBytes", m.expr(first), m.expr(x.Args[1]), bytes.Extent.N), typeName: result}
		}
		return helper("HasSameText")
	case lower.TextUnits:
		return helper(textMeasure(x.Charset))
	case lower.Choose:
		return term{text: fmt.Sprintf("(%s ? %s : %s)", m.expr(first), m.exact(x.Args[1]).text, m.exact(x.Args[2]).text), typeName: result}
	case lower.Quotient, lower.Remainder, lower.ShiftLeft, lower.ShiftRight: // the types pick the overload
		return term{text: cs.Call(names.Pascal(string(x.Function)), m.exact(first).text, m.exact(x.Args[1]).text), typeName: result}
	case lower.Ones:
		return helper("Ones")
	case lower.OnesOfAll:
		return term{text: cs.Call(m.onesCounterOf(first.Type().Model, x.Args[1]), m.expr(first)), typeName: "long"}.cast(result)
	case lower.OrZero:
		return term{text: m.inside(first), typeName: result}
	case lower.TagOf:
		return m.tagOf(first).cast(result)
	case lower.GUIDOf:
		return helper("GuidOf")
	case lower.GUIDHigh:
		return helper("HighHalfOf")
	case lower.GUIDLow:
		return helper("LowHalfOf")
	}
	panic(model.Unhandled{Case: x.Function})
}

// signExtend takes over a shift of its bits, since the JIT does not join that with its own.
func (m *method) signExtend(bits, width lower.Expr) term {
	size, _ := lower.ConstantOf(width)
	var skipped string
	if shift, ok := bits.(lower.Binary); ok && shift.Op == ">>" && bits.Type() == lower.Uint64 {
		if n, isConstant := lower.ConstantOf(shift.Y); isConstant && n+size <= 64 {
			bits, skipped = shift.X, fmt.Sprint(n)
		}
	}
	return term{text: cs.Call("SignExtend", m.as(bits, lower.Uint64), size, skipped), typeName: "long"}
}

// onesCounterOf names the method that counts the set bits of bytes, or of a list whose items have a width.
func (g *Output) onesCounterOf(t model.Type, width lower.Expr) string {
	type key struct {
		list string
		bits int
	}
	bits, _ := lower.ConstantOf(width)
	return g.need(key{g.TypeName(t), bits}, "Ones_OfAll", func(p *cs.Printer, name string) {
		p.Gap()
		p.Open("private static long %s(%s items)", name, g.TypeName(t))
		p.Line("long count = 0;")
		p.Linef("foreach (var item in items ?? %s) count += Ones(unchecked((ulong)item) << %d);", g.emptyList(t), 64-bits)
		p.Line("return count;")
		p.Close()
	})
}

// textMeasure names the helper that counts the code units of a text.
func textMeasure(c model.Charset) string {
	switch c {
	case model.UTF8:
		return "Utf8SizeOf"
	case model.ASCII, model.CP1251, model.CP1252, model.UTF16BE, model.UTF16LE:
		return "CharsOf"
	}
	panic(model.Unhandled{Case: c})
}
