package selftest

import (
	"fmt"
	"math"
	"strings"

	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// outsideItsType follows a value that tsc would refuse, such as the zero of a closed enum in a branch that is not taken.
const outsideItsType = " as never"

func object(properties []string) string {
	if len(properties) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(properties, ", ") + " }"
}

// context returns a property with the variables that differ from their defaults, or nothing if none does.
func (p *printer) context(context model.Context) string {
	var variables []string
	for _, v := range p.Schema.Context {
		n := context[v.Index]
		if n == v.Default && !shape.IsInherited(v.Name) {
			continue
		}
		literal := shape.ContextValue(v, n)
		if t, isInt := v.Type.(*model.Int); isInt {
			literal = integer(t, n, model.IsBigInt(t))
		}
		variables = append(variables, v.Name+": "+literal)
	}
	return when(len(variables) > 0, "context: "+object(variables))
}

// record leaves out the members that a decoder leaves undefined.
func (p *printer) record(r *model.Record, v *model.StructValue) string {
	var members []string
	if tag := p.Tag(r); tag != "" {
		members = append(members, tag+": "+shape.String(r.Name))
	}
	for i, m := range r.Members {
		value := v.Members[i]
		if value == nil && !p.MayLack(m) {
			value = model.Zero(m.Type)
		}
		if value != nil {
			members = append(members, m.Name+": "+p.value(m.Type, value, p.Big(m)))
		} else if shape.IsInherited(m.Name) {
			members = append(members, m.Name+": undefined")
		}
	}
	return object(members)
}

func (p *printer) value(t model.Type, v model.Value, big bool) string {
	elem := model.NotNull(t)
	switch v := v.(type) {
	case model.NullValue:
		if elem == t {
			return "undefined" + outsideItsType // a union that has no case
		}
		return "null"
	case model.Num:
		return integer(elem.(*model.Int), v, big)
	case model.BoolValue:
		return fmt.Sprint(v)
	case model.FloatValue:
		return float(elem.(*model.Float).Float64(v))
	case model.TextValue:
		return shape.String(string(v))
	case model.BytesValue:
		return fmt.Sprintf(`fromHex("%X")`, []byte(v))
	case model.GUIDValue:
		return fmt.Sprintf(`"%x-%x-%x-%x-%x"`, v[:4], v[4:6], v[6:8], v[8:10], v[10:])
	case model.ListValue:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = p.value(elem.(*model.List).Item, item, big)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case *model.StructValue:
		return p.record(model.RecordOf(elem), v)
	case model.UnionValue:
		return p.record(v.Case.Struct.Record, v.Value)
	case model.MapValue, model.TimeValue:
	}
	panic(model.Unhandled{Case: v})
}

func integer(t *model.Int, n model.Num, big bool) string {
	if member := shape.EnumMember(t.Enum, n); member != "" {
		return "codec." + member
	}
	return shape.Number(n, t.Enum != nil && t.Enum.Flags, big) + when(shape.IsLiteralUnion(t.Enum), outsideItsType)
}

func float(f float64) string {
	if math.IsInf(f, 0) {
		return when(f < 0, "-") + "Infinity"
	}
	return shape.Float(f)
}
