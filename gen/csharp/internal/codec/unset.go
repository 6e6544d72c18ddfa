package codec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// isSet tests that a member of owner cannot be left out.
func (g *Output) isSet(owner string, member *model.Member) string {
	test := g.hasValue(owner+"."+names.Pascal(member.Name), member.Type)
	if member.Optional {
		return owner + "." + g.Has(member) + " || " + test
	}
	return test
}

// hasValue tests that a value is not zero, null or empty.
func (g *Output) hasValue(source string, t model.Type) string {
	switch t := t.(type) {
	case *model.Int:
		return source + " != 0"
	case *model.Bool:
		return source
	case *model.Float:
		return cs.Call("BitsOf"+floatName(t), source) + " != 0" // -0 is a value
	case *model.Text, *model.Bytes, *model.List:
		return fmt.Sprintf("%[1]s != null && %[1]s.Length > 0", source)
	case *model.Struct, *model.Nested:
		return cs.Call(g.valueTestOf(model.RecordOf(t)), source)
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}

func (g *Output) valueTestOf(r *model.Record) string {
	type key struct{ *model.Record }
	return g.need(key{r}, "IsSet"+names.Pascal(r.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Open("private static bool %s(%s)", name, g.ValueParameter(r, "value"))
		var tests []string
		for _, member := range r.Members {
			tests = append(tests, g.isSet("value", member))
		}
		anySet := cmp.Or(strings.Join(tests, p.Continuation()+"|| "), "false")
		if !g.Target.hasStructs() {
			anySet = "value != null && (" + anySet + ")"
		}
		p.Linef("return %s;", anySet)
		p.Close()
	})
}
