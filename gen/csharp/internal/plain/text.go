package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// textFile holds ToString for every record. The work is done in the codec, where no member of a schema can hide a name.
func textFile(g *codec.Output) gen.File {
	p := g.NewFile()
	for _, r := range g.Records() {
		if slices.ContainsFunc(r.Members, func(m *model.Member) bool { return names.Pascal(m.Name) == "ToString" }) {
			continue
		}
		p.Gap()
		p.Open("%s", g.Declaration(r))
		p.Doc("Lists the members, but for any secret, for a log or a debugger.")
		p.Linef("public override string ToString() => global::%s.%s.Describe(this);", g.Namespace, g.Support("Codec"))
		p.Close()
	}
	p.Gap()
	p.Open("public static partial class %s", g.Support("Codec"))
	for _, r := range g.Records() {
		describe(g, p, r)
	}
	for _, u := range g.Unions {
		describeUnion(g, p, u)
	}
	return p.File(g.Support("Text") + ".cs")
}

func describe(g *codec.Output, p *cs.Printer, r *model.Record) {
	var depth, isNull, tooDeep string
	if !g.Target.IsStruct(r) {
		isNull = `value == null ? "null" : `
	}
	if r.Cycle != nil { // a value may even hold itself
		depth, tooDeep = ", int depth = 1", fmt.Sprintf(`depth > %d || !HasStack() ? "..." : `, r.Cycle.MaxDepth)
	}
	arguments := []string{cs.String(g.Type(r.Name))}
	for _, m := range r.Members {
		name := names.Pascal(m.Name)
		member := cs.String(name+" = ") + " + " + spell(r, "value."+name, m.Type, 1)
		if m.Secret {
			member = cs.String(name + " = (hidden)")
		}
		if m.Optional {
			member = fmt.Sprintf("value.%s ? %s : null", g.Has(m), member)
		}
		arguments = append(arguments, member)
	}
	p.Gap()
	p.Linef(`internal static string Describe(%s value%s) => %sSpellRecord(%s);`,
		g.Type(r.Name), depth, isNull+tooDeep, strings.Join(arguments, ","+p.Continuation()))
}

// describeUnion passes its depth on to the structs of the tree that holds the union, if one does.
func describeUnion(g *codec.Output, p *cs.Printer, u *model.Union) {
	p.Gap()
	p.Open("private static string Describe_Case(%s value, int depth) => value switch", g.Union(u.Name))
	for _, c := range u.Cases {
		var depth string
		if r := c.Struct.Record; r.Cycle != nil && holdsUnion(r.Cycle, u) {
			depth = "depth"
		}
		p.Linef("%s held => %s,", g.Type(c.Struct.Record.Name), cs.Call("Describe", "held", depth))
	}
	p.Line(`_ => value?.ToString() ?? "null",`)
	p.CloseWith(";")
}

func holdsUnion(tree *model.Cycle, u *model.Union) (holds bool) {
	for _, r := range tree.Records {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) {
				held, ok := t.(*model.Union)
				holds = holds || ok && held.UnionDecl == u.UnionDecl
			})
		}
	}
	return holds
}

// spell returns an expression for the text of a member of owner, inside some levels of lists.
func spell(owner *model.Record, source string, t model.Type, level int) string {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.GUID:
		return cs.Call("Spell", source)
	case *model.List:
		item := fmt.Sprint("item", level)
		return cs.Call("SpellList", source, item+" => "+spell(owner, item, t.Item, level+1))
	case *model.Struct, *model.Nested:
		if owner.Deepens(model.RecordOf(t)) {
			return cs.Call("Describe", source, "depth + 1")
		}
		return cs.Call("Describe", source)
	case *model.Nullable:
		held := fmt.Sprint("held", level)
		return cs.Call("SpellNullable", source, held+" => "+spell(owner, held, t.Elem, level+1))
	case *model.Union:
		if slices.ContainsFunc(t.Cases, func(c *model.UnionCase) bool { return owner.Deepens(c.Struct.Record) }) {
			return cs.Call("Describe_Case", source, "depth + 1")
		}
		return cs.Call("Describe_Case", source, 1)
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}
