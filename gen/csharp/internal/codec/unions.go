package codec

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// A union is an interface, whose Tag lets a switch find the case at once. Its structs implement that
// explicitly, so that it clashes neither with a member nor with the Tag of another union.

// tagType returns the type of a union's Tag.
func (g *Output) tagType(u *model.UnionDecl) *model.Int {
	declared := g.Unions[slices.IndexFunc(g.Unions, func(t *model.Union) bool { return t.UnionDecl == u })]
	if declared.Tag == nil {
		return &model.Int{Member: model.I64}
	}
	return declared.Tag
}

func (g *Output) unionType(p *cs.Printer, u *model.Union) {
	p.Gap()
	p.Doc(u.Doc, "One of the structs that the schema lists for it. An encoder refuses any other type.")
	p.Open("public interface %s", g.Union(u.Name))
	p.Doc("The number that stands for this struct.")
	p.Linef("%s Tag { get; }", g.TypeName(g.tagType(u.UnionDecl)))
	p.Close()
}

// unionsOf returns the interfaces of a struct, and the members with which it implements them.
func (g *Output) unionsOf(r *model.Record) (interfaces, members []string) {
	for _, u := range g.Unions {
		i := slices.IndexFunc(u.Cases, func(c *model.UnionCase) bool { return c.Struct.Record == r })
		if i < 0 {
			continue
		}
		t, tag := g.tagType(u.UnionDecl), u.Cases[i].Tag.String()
		if t.Enum != nil { // a member may have the enum's name
			tag = cs.EnumValue(g.qualified(g.TypeName(t)), t.Enum, u.Cases[i].Tag)
		}
		interfaces = append(interfaces, g.Union(u.Name))
		members = append(members, fmt.Sprintf("%s %s.Tag { get { return %s; } }", g.TypeName(t), g.Union(u.Name), tag))
	}
	return interfaces, members
}

// tagOf returns the tag of a union's case, which is zero for null.
func (m *method) tagOf(union lower.Expr) term {
	u := union.Type().Model.(*model.Union).UnionDecl
	tagType := m.TypeName(m.tagType(u))
	name := m.need(u, "Tag_"+m.Union(u.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Linef("private static %[1]s %[2]s(%[3]s held) { return held == null ? default(%[1]s) : held.Tag; }", tagType, name, m.Union(u.Name))
	})
	return term{text: cs.Call(name, m.expr(union)), typeName: tagType}
}

// mostTypeTests is where testing each type in turn gets slower than asking for the tag. The number is a guess.
const mostTypeTests = 4

func (m *method) match(op *lower.Match) {
	subject := &lower.Var{Role: "held", Of: op.Subject.Type()}
	m.Linef("var %s = %s;", m.name(subject), m.expr(op.Subject))
	held := m.vars[subject]
	take := func(c lower.MatchCase) {
		if lower.Mentions(c.Body, c.Var) {
			m.Linef("var %s = %s;", m.name(c.Var), cs.Cast(m.typeName(c.Var.Of), held))
		}
		m.block(c.Body)
	}
	defer m.Gap()
	if len(op.Cases) <= mostTypeTests {
		keyword := "if"
		for _, c := range op.Cases {
			m.Open("%s (%s is %s)", keyword, held, m.typeName(c.Var.Of))
			take(c)
			m.Close()
			keyword = "else if"
		}
		if len(op.Else) > 0 {
			m.arm("else", op.Else)
		}
		return
	}
	union := subject.Of.Model.(*model.Union)
	m.Open("switch (%s)", m.tagOf(subject).text)
	for _, c := range op.Cases {
		i := slices.IndexFunc(union.Cases, func(one *model.UnionCase) bool { return one.Struct.Record == model.RecordOf(c.Var.Of.Model) })
		m.Linef("case %s:", m.Literal(&model.Literal{Value: union.Cases[i].Tag, Enum: m.tagType(union.UnionDecl).Enum}))
		m.Indented(func() {
			m.Linef("if (!(%s is %s)) goto default;", held, m.typeName(c.Var.Of))
			take(c)
			m.endSection(c.Body)
		})
	}
	m.Line("default:")
	m.Indented(func() {
		m.block(op.Else)
		m.endSection(op.Else)
	})
	m.Close()
}

// make puts the value of a union or a nullable together in a local. What fills a class also makes it, and pays for it.
func (m *method) make(op *lower.Make) {
	t, target := op.Var.Of.Model, m.place(op.Target)
	typeName := m.typeName(op.Var.Of)
	_, isUnion := op.Target.Type().Model.(*model.Union)
	if isUnion && !m.isReference(t) && m.Budgeted {
		m.failIf("!"+cs.Call("r.Spend", m.objectBytes(model.RecordOf(t))), "r.Fault", op.Site)
	}
	start := "default(" + typeName + ")"
	switch reuses := m.refills || m.Mode == lower.Diff && !op.Fresh; {
	case !reuses || !m.isOrHoldsReference(t):
	case isUnion && m.isReference(t):
		start = target + " as " + typeName
	case isUnion:
		start = fmt.Sprintf("%[1]s is %[2]s ? (%[2]s)%[1]s : %[3]s", target, typeName, start)
	case m.isReference(t):
		start = target
	default:
		start = target + ".GetValueOrDefault()"
	}
	m.Linef("var %s = %s;", m.name(op.Var), start)
	m.ops(op.Body)
	m.Linef("%s = %s;", target, m.vars[op.Var])
}

// inside returns the value of a nullable. For null that is zero, or else null, which stands for empty.
func (m *method) inside(nullable lower.Expr) string {
	if m.isReference(nullable.Type().Model) {
		return m.expr(nullable)
	}
	return m.expr(nullable) + ".GetValueOrDefault()"
}
