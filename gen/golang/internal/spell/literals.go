package spell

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

func Hex(n uint64) *jen.Statement { return Number(model.Uint(n), true) }

// Number returns n as an untyped constant.
func Number(n model.Num, hex bool) *jen.Statement { return jen.Id(NumberText(n, hex)) }

func NumberText(n model.Num, hex bool) string {
	if hex && !n.Negative() {
		return fmt.Sprintf("0x%02X", n.Bits())
	}
	return n.String()
}

func spellFloat(f float64, bits int) string { return strconv.FormatFloat(f, 'g', -1, bits) }

// ValueLines returns braces around values, each on its own line.
func ValueLines(values ...jen.Code) *jen.Statement {
	if len(values) == 0 {
		return jen.Values()
	}
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, values...)
}

// Literal returns an expression for v that can be assigned to a Type(t). A pointer to anything
// but a struct calls pointerTo, which only tests declare.
func Literal(t model.Type, v model.Value) *jen.Statement {
	switch t := t.(type) {
	case *model.Nullable:
		return nullableLiteral(t, v)
	case *model.Int:
		return intLiteral(t.Enum, v.(model.Num), false)
	case *model.Bool:
		return jen.Lit(bool(v.(model.BoolValue)))
	case *model.Float:
		return floatLiteral(t, v.(model.FloatValue))
	case *model.Text:
		return jen.Lit(string(v.(model.TextValue)))
	case *model.Bytes, *model.Any:
		if data := v.(model.BytesValue); len(data) > 0 {
			return jen.Index().Byte().Call(ByteString(data))
		}
		return jen.Index().Byte().Values()
	case *model.Union:
		if v, ok := v.(model.UnionValue); ok {
			return jen.Op("&").Add(Literal(v.Case.Struct, v.Value))
		}
		return jen.Nil()
	case *model.Timestamp:
		return timeLiteral(v.(model.TimeValue))
	case *model.GUID:
		return guidLiteral(v.(model.GUIDValue))
	case *model.List, *model.Map, *model.Struct, *model.Nested:
		return Type(t).Add(Elements(t, v))
	default:
		panic(model.Unhandled{Case: t})
	}
}

func nullableLiteral(t *model.Nullable, v model.Value) *jen.Statement {
	switch {
	case IsNull(v):
		return jen.Nil()
	case !IsPointer(t):
		return Literal(t.Elem, v)
	case model.RecordOf(t.Elem) != nil:
		return jen.Op("&").Add(Literal(t.Elem, v))
	}
	return jen.Id("pointerTo").Types(Type(t.Elem)).Call(Literal(t.Elem, v))
}

func IsNull(v model.Value) bool { return v == model.Value(model.NullValue{}) }

// WithoutNull returns the type of the values of t that are not nil.
func WithoutNull(t model.Type) model.Type {
	if nullable, ok := t.(*model.Nullable); ok {
		return nullable.Elem
	}
	return t
}

// Elements returns the braces of a composite literal.
func Elements(t model.Type, v model.Value) *jen.Statement {
	var values []jen.Code
	switch t := t.(type) {
	case *model.List:
		for _, item := range v.(model.ListValue) {
			values = append(values, element(t.Item, item))
		}
	case *model.Map:
		for _, entry := range v.(model.MapValue) {
			values = append(values, Literal(t.Key, entry.Key).Op(":").Add(element(t.Value, entry.Value)))
		}
	case *model.Struct, *model.Nested:
		values = memberLiterals(model.RecordOf(t), v.(*model.StructValue))
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		panic(model.Unhandled{Case: t})
	}
	return jen.Values(values...)
}

// memberLiterals returns the keyed members of a struct's literal, without those that are zero.
func memberLiterals(r *model.Record, v *model.StructValue) (values []jen.Code) {
	for _, m := range r.Members {
		member := v.Members[m.Index]
		if member == nil {
			member = m.Default
		}
		if member == nil && model.RecordOf(m.Type) != nil {
			member = m.DefaultValue() // its own members may have defaults
		}
		if !isGoZero(m.Type, member) {
			values = append(values, jen.Id(names.GoField(m)).Op(":").Add(Literal(m.Type, member)))
		}
		if m.Optional && v.Members[m.Index] != nil {
			values = append(values, jen.Id(names.GoHas(m)).Op(":").True())
		}
	}
	return values
}

// element is Literal, without the type where Go lets an element leave it out.
func element(t model.Type, v model.Value) *jen.Statement {
	switch v := v.(type) {
	case model.BytesValue:
		if len(v) == 0 {
			return jen.Values()
		}
	case model.ListValue, model.MapValue, *model.StructValue:
		return Elements(WithoutNull(t), v)
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.NullValue, model.UnionValue, model.TimeValue, model.GUIDValue:
	}
	return Literal(t, v)
}

// isGoZero reports whether a new variable of Type(t) stands for v, which may be absent.
func isGoZero(t model.Type, v model.Value) bool {
	if v == nil {
		return true
	}
	switch t.(type) {
	case *model.Nullable:
		return IsNull(v)
	case *model.Struct, *model.Nested:
		return !slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool {
			member := v.(*model.StructValue).Members[m.Index]
			if member == nil && (m.Default != nil || model.RecordOf(m.Type) != nil) {
				return !isGoZero(m.Type, m.DefaultValue())
			}
			return m.Optional && member != nil || !isGoZero(m.Type, member)
		})
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Map, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return (&model.Member{Type: t}).IsZero(v)
	}
	panic(model.Unhandled{Case: t})
}

// intLiteral returns a number, by name if the enum, which may be nil, has one for it.
func intLiteral(e *model.Enum, n model.Num, hex bool) *jen.Statement {
	if e == nil {
		return Number(n, hex)
	}
	if m := e.ByValue(n); m != nil {
		return jen.Id(names.GoConst(e, m))
	}
	return Number(n, hex || e.Flags)
}

func floatLiteral(t *model.Float, v model.FloatValue) *jen.Statement {
	f := t.Float64(v)
	if math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && v != 0 {
		return jen.Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)).Call(Number(model.Uint(uint64(v)), true))
	}
	return jen.Id(spellFloat(f, t.Bits))
}

func timeLiteral(v model.TimeValue) *jen.Statement {
	if v == (model.TimeValue{Seconds: model.FirstSecond}) {
		return jen.Qual("time", "Time").Values()
	}
	return jen.Qual("time", "Unix").Call(Number(model.Signed(v.Seconds), false), jen.Lit(int(v.Nanos))).Dot("UTC").Call()
}

func guidLiteral(v model.GUIDValue) *jen.Statement {
	if v == (model.GUIDValue{}) {
		return jen.Id("GUID").Values()
	}
	return Apply("GUID", jen.Index().Byte().Call(ByteString(v[:])))
}

// ByteString returns a string constant of escaped bytes.
func ByteString(b []byte) *jen.Statement {
	var text strings.Builder
	for _, c := range b {
		fmt.Fprintf(&text, `\x%02X`, c)
	}
	return jen.Id(`"` + text.String() + `"`)
}

// ContextLiteral returns a value of a context variable.
func ContextLiteral(v *model.ContextVar, value model.Num) *jen.Statement {
	if v.IsVersion() {
		return jen.Id("PeerVersion").Values(versionNumbers(value)...)
	}
	if _, isBool := v.Type.(*model.Bool); isBool {
		return jen.Lit(!value.IsZero())
	}
	return Literal(v.Type, value)
}

func versionNumbers(packed model.Num) []jen.Code {
	var numbers []jen.Code
	for _, n := range model.UnpackVersion(packed) {
		numbers = append(numbers, jen.Lit(int(n)))
	}
	return numbers
}
