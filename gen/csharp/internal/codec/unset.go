package codec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// hasValue tests that a value is not zero, null or empty.
func (g *Output) hasValue(source string, t lower.Type) term {
	if t.Kind == lower.IsBool {
		return term{text: source, typeName: "bool"}
	}
	switch t := t.Model.(type) {
	case nil, *model.Int, *model.Bool:
		return term{source + " != 0", "!=", "bool"}
	case *model.Float:
		return term{cs.Call("BitsOf"+floatName(t.Bits), source) + " != 0", "!=", "bool"} // -0 is a value
	case *model.Text, *model.Bytes, *model.List:
		return term{fmt.Sprintf("%[1]s != null && %[1]s.%[2]s > 0", source, lengthProperty(t)), "&&", "bool"}
	case *model.Struct, *model.Nested:
		return term{text: cs.Call(g.valueTestOf(model.RecordOf(t)), source), typeName: "bool"}
	case *model.Nullable, *model.Union:
		return term{source + " != null", "!=", "bool"}
	case *model.GUID:
		return term{source + " != global::System.Guid.Empty", "!=", "bool"}
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t.Model})
}

func (g *Output) valueTestOf(r *model.Record) string {
	type key struct{ *model.Record }
	return g.need(key{r}, "IsSet"+names.Pascal(r.Name), func(p *cs.Printer, name string) {
		p.Gap()
		if !g.holdsReferences(r) {
			p.Line(inline)
		}
		p.Open("private static bool %s(%s)", name, g.ValueParameter(r, "value"))
		var flags, numbers, tests []string // the first two are joined with no branch
		for _, member := range r.Members {
			source, t := "value."+names.Pascal(member.Name), lower.TypeOf(member.Type)
			if member.Optional {
				flags = append(flags, "value."+g.Has(member))
			}
			switch float, isFloat := member.Type.(*model.Float); {
			case t.Kind == lower.IsBool:
				flags = append(flags, source)
			case t.Kind == lower.IsInteger:
				numbers = append(numbers, cs.Cast(unsignedType(t.Scalar), source))
			case isFloat:
				numbers = append(numbers, cs.Call("BitsOf"+floatName(float.Bits), source))
			default:
				tests = append(tests, g.hasValue(source, t).text)
			}
		}
		if len(numbers) > 0 {
			tests = slices.Insert(tests, 0, "unchecked(0UL | "+strings.Join(numbers, " | ")+") != 0")
		}
		if len(flags) > 0 {
			tests = slices.Insert(tests, 0, cs.Grouped(strings.Join(flags, " | ")))
		}
		anySet := cmp.Or(strings.Join(tests, p.Continuation()+"|| "), "false")
		if !g.Target.IsStruct(r) {
			anySet = "value != null && (" + anySet + ")"
		}
		p.Linef("return %s;", anySet)
		p.Close()
	})
}
