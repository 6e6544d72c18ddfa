package csharp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// dtoIsReference reports whether t may not be nil, though its C# variable starts as null.
func dtoIsReference(t model.Type) bool {
	switch t := t.(type) {
	case *model.Text, *model.Bytes, *model.List, *model.Map:
		return true
	case *model.Struct:
		return !t.Record.ValueType
	}
	return false
}

// dtoHoldsNullReferences reports whether a list or map in t has a nullable reference type for its items.
func dtoHoldsNullReferences(t model.Type) (found bool) {
	model.WalkType(t, func(inner model.Type) {
		nullable, ok := inner.(*model.Nullable)
		found = found || ok && inner != t && dtoIsReference(nullable.Elem)
	})
	return found
}

// dtoStartsAs reports whether a C# variable of type t holds v before anything sets it.
func dtoStartsAs(t model.Type, v model.Value) bool {
	if dtoIsReference(t) {
		return false
	}
	if t, ok := t.(*model.Struct); ok {
		return !slices.ContainsFunc(t.Record.Members, func(m *model.Member) bool {
			return !dtoStartsAs(m.Type, dtoMember(m, v.(*model.StructValue)))
		})
	}
	return model.EqualValues(model.Zero(t), v)
}

func dtoMember(m *model.Member, of *model.StructValue) model.Value {
	if v := of.Members[m.Index]; v != nil {
		return v
	}
	return m.DefaultValue()
}

// dtoValues spells values as expressions, for places where C# knows their type.
type dtoValues struct {
	*dtoOutput
	hidden func(name string) bool // whether an enum of that name needs its namespace here
}

func (d dtoValues) spell(t model.Type, v model.Value) string {
	switch t := t.(type) {
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); isNull {
			return "null"
		}
		return d.spell(t.Elem, v)
	case *model.Int:
		return d.integer(t, v.(model.Num))
	case *model.Bool:
		return fmt.Sprint(v)
	case *model.Float:
		return dtoFloat(t, v.(model.FloatValue))
	case *model.Text:
		if v == model.TextValue("") {
			return "string.Empty"
		}
		return stringLiteral(string(v.(model.TextValue)))
	case *model.Bytes:
		return bytesLiteral(v.(model.BytesValue))
	case *model.List:
		var items []string
		for _, item := range v.(model.ListValue) {
			items = append(items, d.spell(t.Item, item))
		}
		return "new()" + dtoBraces(items)
	case *model.Map:
		var entries []string
		for _, entry := range v.(model.MapValue) {
			entries = append(entries, fmt.Sprintf("[%s] = %s", d.spell(t.Key, entry.Key), d.spell(t.Value, entry.Value)))
		}
		return "new()" + dtoBraces(entries)
	}
	return "new()" + dtoBraces(d.assignments(model.RecordOf(t), v.(*model.StructValue)))
}

// assignments returns an object initializer's parts. They leave out absent members that a new object already has right.
func (d dtoValues) assignments(r *model.Record, v *model.StructValue) []string {
	var parts []string
	for _, m := range r.Members {
		if v.Members[m.Index] != nil || r.ValueType && !dtoStartsAs(m.Type, m.DefaultValue()) {
			parts = append(parts, d.names.Property(m)+" = "+d.spell(m.Type, dtoMember(m, v)))
		}
	}
	return parts
}

func dtoBraces(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " { " + strings.Join(parts, ", ") + " }"
}

func (d dtoValues) integer(t *model.Int, n model.Num) string {
	if t.Enum == nil {
		return n.String()
	}
	typeName := d.names.Type(t.Enum.Name)
	if d.hidden(typeName) {
		typeName = "global::" + d.typesNamespace + "." + typeName
	}
	members, rest := t.Enum.Split(n.Bits())
	if !t.Enum.Flags || t.Enum.ByValue(n) != nil || len(members) == 0 || rest != 0 {
		return enumLiteral(typeName, t.Enum, n)
	}
	var flags []string
	for _, m := range members {
		flags = append(flags, enumLiteral(typeName, t.Enum, m.Value))
	}
	return strings.Join(flags, " | ")
}

// dtoFloat spells a float with its exact bits.
func dtoFloat(t *model.Float, v model.FloatValue) string {
	switch f := t.Float64(v); {
	case !math.IsNaN(f) || v == t.NaN():
		return floatLiteral(t, f)
	case t.Bits == 32:
		return fmt.Sprintf("global::System.BitConverter.Int32BitsToSingle(unchecked((int)0x%08X))", uint64(v))
	}
	return fmt.Sprintf("global::System.BitConverter.Int64BitsToDouble(unchecked((long)0x%016X))", uint64(v))
}
