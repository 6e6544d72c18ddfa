package messagepack

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// isReference reports whether t may not be nil, though its C# variable starts as null.
func isReference(t model.Type) bool {
	switch t := t.(type) {
	case *model.Text, *model.Bytes, *model.List, *model.Map:
		return true
	case *model.Struct:
		return !t.Record.ValueType
	case *model.Int, *model.Bool, *model.Float, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return false
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

// holdsNullReferences reports whether a list or map in t has a nullable reference type for its items.
func holdsNullReferences(t model.Type) (found bool) {
	model.WalkType(t, func(inner model.Type) {
		found = found || inner != t && isNullableReference(inner)
	})
	return found
}

func isNullableReference(t model.Type) bool {
	switch t := t.(type) {
	case *model.Union, *model.Any:
		return true
	case *model.Nullable:
		return isReference(t.Elem)
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Timestamp, *model.GUID:
	}
	return false
}

// startsAs reports whether a C# variable of type t holds v before anything sets it.
func startsAs(t model.Type, v model.Value) bool {
	if isReference(t) {
		return false
	}
	switch t := t.(type) {
	case *model.Struct:
		return !slices.ContainsFunc(t.Record.Members, func(m *model.Member) bool {
			return !startsAs(m.Type, memberValue(m, v.(*model.StructValue)))
		})
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return model.EqualValues(model.Zero(t), v)
}

func memberValue(m *model.Member, of *model.StructValue) model.Value {
	if v := of.Members[m.Index]; v != nil {
		return v
	}
	return m.DefaultValue()
}

// speller spells values as expressions, for places where C# knows their type.
type speller struct {
	*output
	hidden    func(name string) bool // whether an enum of that name needs its namespace here
	annotated bool                   // as in typeName
}

func (d speller) spell(t model.Type, v model.Value) string {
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
		return exactFloat(t, v.(model.FloatValue))
	case *model.Text:
		if v == model.TextValue("") {
			return "string.Empty"
		}
		return cs.String(string(v.(model.TextValue)))
	case *model.Bytes:
		return cs.Bytes(v.(model.BytesValue))
	case *model.List:
		var items []string
		for _, item := range v.(model.ListValue) {
			items = append(items, d.spell(t.Item, item))
		}
		switch {
		case !t.Array:
			return "new()" + braces(items)
		case len(items) == 0:
			return "global::System.Array.Empty<" + d.itemType(t) + ">()"
		}
		return "new " + d.itemType(t) + "[]" + braces(items)
	case *model.Map:
		var entries []string
		for _, entry := range v.(model.MapValue) {
			entries = append(entries, fmt.Sprintf("[%s] = %s", d.spell(t.Key, entry.Key), d.spell(t.Value, entry.Value)))
		}
		return "new()" + braces(entries)
	case *model.Struct:
		return "new()" + braces(d.assignments(t.Record, v.(*model.StructValue)))
	case *model.Union:
		if v, ok := v.(model.UnionValue); ok {
			return "new " + d.qualified(v.Case.Struct) + "()" + braces(d.assignments(v.Case.Struct.Record, v.Value))
		}
		return "null"
	case *model.Timestamp:
		return fmt.Sprintf("new global::System.DateTime(%d, global::System.DateTimeKind.Utc)", ticks(v.(model.TimeValue)))
	case *model.GUID:
		id := v.(model.GUIDValue)
		return fmt.Sprintf(`new global::System.Guid("%x")`, id[:])
	case *model.Any:
		if data := v.(model.BytesValue); len(data) > 0 {
			return cs.Call("global::MessagePack.MessagePackSerializer.Deserialize<object>", cs.Bytes(data))
		}
		return "null"
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func (d speller) itemType(t *model.List) string { return d.typeName(t.Item, d.annotated) }

// nanosPerTick is the finest step of a DateTime.
const nanosPerTick = 100

func ticks(v model.TimeValue) int64 {
	return (v.Seconds-model.FirstSecond)*(int64(time.Second)/nanosPerTick) + int64(v.Nanos)/nanosPerTick
}

// assignments returns an object initializer's parts. They leave out absent members that a new object already has right.
func (d speller) assignments(r *model.Record, v *model.StructValue) []string {
	var parts []string
	for _, m := range r.Members {
		if v.Members[m.Index] != nil || r.ValueType && !startsAs(m.Type, m.DefaultValue()) {
			parts = append(parts, d.names.Property(m)+" = "+d.spell(m.Type, memberValue(m, v)))
		}
	}
	return parts
}

func braces(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " { " + strings.Join(parts, ", ") + " }"
}

func (d speller) integer(t *model.Int, n model.Num) string {
	if t.Enum == nil {
		return n.String()
	}
	typeName := d.names.Type(t.Enum.Name)
	if d.hidden(typeName) {
		typeName = "global::" + d.typesNamespace + "." + typeName
	}
	members, rest := t.Enum.Split(n.Bits())
	if !t.Enum.Flags || t.Enum.ByValue(n) != nil || len(members) == 0 || rest != 0 {
		return cs.EnumValue(typeName, t.Enum, n)
	}
	var flags []string
	for _, m := range members {
		flags = append(flags, cs.EnumValue(typeName, t.Enum, m.Value))
	}
	return strings.Join(flags, " | ")
}

// exactFloat spells a float with its exact bits.
func exactFloat(t *model.Float, v model.FloatValue) string {
	switch f := t.Float64(v); {
	case !math.IsNaN(f) || v == t.NaN():
		return cs.Float(t, f)
	case t.Bits == 32:
		return fmt.Sprintf("global::System.BitConverter.Int32BitsToSingle(unchecked((int)0x%08X))", uint64(v))
	}
	return fmt.Sprintf("global::System.BitConverter.Int64BitsToDouble(unchecked((long)0x%016X))", uint64(v))
}
