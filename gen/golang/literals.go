package golang

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// number returns n as an untyped constant.
func number(n model.Num, hex bool) *jen.Statement { return jen.Id(spellNumber(n, hex)) }

func spellNumber(n model.Num, hex bool) string {
	if hex && !n.Negative() {
		return fmt.Sprintf("0x%02X", n.Bits())
	}
	return n.String()
}

func spellFloat(f float64, bits int) string { return strconv.FormatFloat(f, 'g', -1, bits) }

// valueLines returns braces around values, each on its own line.
func valueLines(values ...jen.Code) *jen.Statement {
	if len(values) == 0 {
		return jen.Values()
	}
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, values...)
}

// literal returns an expression for v that can be assigned to a goType(t). A pointer to anything
// but a struct calls pointerTo, which only tests declare.
func literal(t model.Type, v model.Value) *jen.Statement {
	if nullable, ok := t.(*model.Nullable); ok {
		switch {
		case v == model.Value(model.NullValue{}):
			return jen.Nil()
		case !isPointer(nullable):
			return literal(nullable.Elem, v)
		case model.RecordOf(nullable.Elem) != nil:
			return jen.Op("&").Add(literal(nullable.Elem, v))
		}
		return jen.Id("pointerTo").Types(goType(nullable.Elem)).Call(literal(nullable.Elem, v))
	}
	switch v := v.(type) {
	case model.Num:
		return intLiteral(t.(*model.Int).Enum, v, false)
	case model.BoolValue:
		return jen.Lit(bool(v))
	case model.FloatValue:
		return floatLiteral(t.(*model.Float), v)
	case model.TextValue:
		return jen.Lit(string(v))
	case model.BytesValue:
		if len(v) == 0 {
			return jen.Index().Byte().Values()
		}
		return jen.Index().Byte().Call(byteString(v))
	}
	return goType(t).Add(elements(t, v))
}

// elements returns the braces of a composite literal.
func elements(t model.Type, v model.Value) *jen.Statement {
	var values []jen.Code
	switch v := v.(type) {
	case model.ListValue:
		for _, item := range v {
			values = append(values, element(t.(*model.List).Item, item))
		}
	case model.MapValue:
		t := t.(*model.Map)
		for _, entry := range v {
			values = append(values, literal(t.Key, entry.Key).Op(":").Add(element(t.Value, entry.Value)))
		}
	case *model.StructValue:
		for _, m := range model.RecordOf(t).Members {
			member := v.Members[m.Index]
			if member == nil {
				member = m.Default
			}
			if member == nil && model.RecordOf(m.Type) != nil {
				member = m.DefaultValue() // its own members may have defaults
			}
			if !isGoZero(m.Type, member) {
				values = append(values, jen.Id(names.Go(m.Name)).Op(":").Add(literal(m.Type, member)))
			}
			if m.Optional && v.Members[m.Index] != nil {
				values = append(values, jen.Id(names.GoHas(m)).Op(":").True())
			}
		}
	}
	return jen.Values(values...)
}

// element is literal, without the type where Go lets an element leave it out.
func element(t model.Type, v model.Value) *jen.Statement {
	switch v := v.(type) {
	case model.BytesValue:
		if len(v) == 0 {
			return jen.Values()
		}
	case model.ListValue, model.MapValue, *model.StructValue:
		if nullable, ok := t.(*model.Nullable); ok {
			t = nullable.Elem
		}
		return elements(t, v)
	}
	return literal(t, v)
}

// isGoZero reports whether a new variable of goType(t) stands for v, which may be absent.
func isGoZero(t model.Type, v model.Value) bool {
	if _, nullable := t.(*model.Nullable); nullable || v == nil {
		return v == nil || v == model.Value(model.NullValue{})
	}
	if v, ok := v.(*model.StructValue); ok {
		return !slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool {
			member := v.Members[m.Index]
			if member == nil && (m.Default != nil || model.RecordOf(m.Type) != nil) {
				return !isGoZero(m.Type, m.DefaultValue())
			}
			return m.Optional && member != nil || !isGoZero(m.Type, member)
		})
	}
	return (&model.Member{Type: t}).IsZero(v)
}

// intLiteral returns a number, by name if the enum, which may be nil, has one for it.
func intLiteral(e *model.Enum, n model.Num, hex bool) *jen.Statement {
	if e == nil {
		return number(n, hex)
	}
	if m := e.ByValue(n); m != nil {
		return jen.Id(names.GoConst(e, m))
	}
	return number(n, hex || e.Flags)
}

func floatLiteral(t *model.Float, v model.FloatValue) *jen.Statement {
	f := t.Float64(v)
	if math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && v != 0 {
		return jen.Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)).Call(number(model.Uint(uint64(v)), true))
	}
	return jen.Id(spellFloat(f, t.Bits))
}

// byteString returns a string constant of escaped bytes.
func byteString(b []byte) *jen.Statement {
	var text strings.Builder
	for _, c := range b {
		fmt.Fprintf(&text, `\x%02X`, c)
	}
	return jen.Id(`"` + text.String() + `"`)
}

// contextLiteral returns a value of a context variable.
func contextLiteral(v *model.ContextVar, value model.Num) *jen.Statement {
	switch t := v.Type.(type) {
	case *model.Int:
		return intLiteral(t.Enum, value, false)
	case *model.Bool:
		return jen.Lit(!value.IsZero())
	}
	return jen.Id("PeerVersion").Values(versionNumbers(value)...)
}

func versionNumbers(packed model.Num) []jen.Code {
	var numbers []jen.Code
	for _, n := range model.UnpackVersion(packed) {
		numbers = append(numbers, jen.Lit(int(n)))
	}
	return numbers
}

// codecLiteral returns a Codec for a context.
func (g *generator) codecLiteral(context model.Context) *jen.Statement {
	return jen.Id("Codec").ValuesFunc(func(values *jen.Group) {
		for _, v := range g.schema.Context {
			values.Id(names.Go(v.Name)).Op(":").Add(contextLiteral(v, context[v.Index]))
		}
	})
}
