package codec

import (
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// TypesFile holds the enums and the data of structs and packets. Their methods
// are elsewhere as far as the language allows, so that no name in a schema can clash with one.
func (g *Output) TypesFile() gen.File {
	p := g.NewFile()
	p.Doc("A packet of the "+g.Schema.Name+" protocol.", g.Schema.Doc)
	p.Open("public interface %s", g.Interface())
	p.Close()
	g.contextType(p)
	for _, e := range g.Enums {
		p.Enum(g.Type(e.Name), e)
	}
	for _, u := range g.Unions {
		g.unionType(p, u)
	}
	for _, r := range g.Structs {
		g.dataType(p, r, "")
	}
	for _, packet := range g.Packets {
		sender := map[model.Direction]string{model.FromServer: "the server", model.FromClient: "the client", model.FromBoth: "both sides"}
		g.dataType(p, packet.Record, "Sent by "+sender[packet.From]+".", g.Interface())
	}
	return p.File(g.Support("Types") + ".cs")
}

func (g *Output) contextType(p *cs.Printer) {
	if len(g.Schema.Context) == 0 {
		return
	}
	p.Gap()
	p.Doc("What both sides know without sending it. A variable that has not been set has the schema's default.")
	p.Open("public struct %s", g.Support("Context"))
	for _, v := range g.Schema.Context {
		g.contextVariable(p, v)
	}
	p.Close()
}

// contextVariable prints a field or, since the fields of a new struct are zero, a property for any other default.
func (g *Output) contextVariable(p *cs.Printer, v *model.ContextVar) {
	typeName, name, doc := g.TypeName(v.Type), names.Pascal(v.Name), gen.ContextNote(v)
	if v.Default.IsZero() {
		p.Field(typeName, name, v.Doc, doc)
		return
	}
	backing, value := "_"+names.Camel(v.Name), g.contextValue(v, v.Default)
	if t, isInt := v.Type.(*model.Int); isInt && t.Enum != nil {
		value = cs.EnumValue(g.qualified(typeName), t.Enum, v.Default) // a variable may have its type's name
	}
	p.Gap()
	p.Linef("private %s? %s;", typeName, backing)
	p.Gap()
	p.Doc(v.Doc, doc)
	p.Open("%s %s %s", cs.FieldModifiers(name), typeName, name)
	p.Linef("get { return %s ?? %s; }", backing, value)
	p.Linef("set { %s = value; }", backing)
	p.Close()
	p.Gap()
}

func (g *Output) dataType(p *cs.Printer, r *model.Record, note string, interfaces ...string) {
	unions, tags := g.unionsOf(r)
	var base string
	if interfaces = append(interfaces, unions...); len(interfaces) > 0 {
		base = " : " + strings.Join(interfaces, ", ")
	}
	p.Gap()
	p.Doc(r.Doc, note)
	p.Open("%s%s", g.Declaration(r), base)
	sent := model.SentWhen(r.Items)
	for _, m := range r.Members {
		p.Field(g.TypeName(m.Type), names.Pascal(m.Name), m.Doc, g.typeNote(m.Type), SendingNote(sent[m]))
		if m.Optional {
			p.Field("bool", g.Has(m), "Whether "+names.Pascal(m.Name)+" is in the packet.")
		}
	}
	p.Gap()
	for _, tag := range tags {
		p.Line(tag)
	}
	g.changesMembers(p, r)
	p.Close()
}

// typeNote says what a member's type in C# does not.
func (g *Output) typeNote(t model.Type) string {
	if t != model.NotNull(t) && g.isReference(t) {
		return "It may be null, which is sent as such."
	}
	return ""
}

// SendingNote says when a member is sent. It is empty for one that every layout has.
func SendingNote(when model.Cond) string {
	if when == nil {
		return ""
	}
	if model.OnContextsAlone(when) {
		return "Sent only if " + when.String() + "."
	}
	return "Sent only if " + when.String() + "; otherwise leave it unset."
}
