package codec

import (
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// TypesFile holds the enums and the data of structs and packets. These types have no
// methods, so that no name in a schema can clash with one or hide a library type.
func (g *Output) TypesFile() gen.File {
	p := g.NewFile("System")
	p.Doc("A packet of the "+g.Schema.Name+" protocol.", g.Schema.Doc)
	p.Open("public interface %s", g.Interface())
	p.Close()
	g.contextType(p)
	for _, e := range g.Enums {
		p.Enum(g.Type(e.Name), e, "Flags")
	}
	for _, r := range g.Structs {
		g.dataType(p, r, "", "")
	}
	for _, packet := range g.Packets {
		sender := map[model.Direction]string{model.FromServer: "the server", model.FromClient: "the client", model.FromBoth: "both sides"}
		g.dataType(p, packet.Record, " : "+g.Interface(), "Sent by "+sender[packet.From]+".")
	}
	return p.File(g.Support("Types") + ".cs")
}

func (g *Output) contextType(p *cs.Printer) {
	if len(g.Schema.Context) == 0 {
		return
	}
	p.Gap()
	start := g.Support("Codec") + ".DefaultContext"
	if g.Target != Plain {
		start += " or ContextOf"
	}
	p.Doc("What both sides know without sending it. Start from " + start + ".")
	p.Open("public struct %s", g.Support("Context"))
	for _, v := range g.Schema.Context {
		p.Field(g.TypeName(v.Type), names.Pascal(v.Name), v.Doc)
	}
	p.Close()
}

func (g *Output) dataType(p *cs.Printer, r *model.Record, base, note string) {
	kind := "sealed partial class"
	if g.Target.hasStructs() {
		kind = "partial struct"
	}
	p.Gap()
	p.Doc(r.Doc, note)
	p.Open("public %s %s%s", kind, g.Type(r.Name), base)
	sent := model.SentWhen(r.Items)
	for _, m := range r.Members {
		p.Field(g.TypeName(m.Type), names.Pascal(m.Name), m.Doc, SendingNote(sent[m]))
		if m.Optional {
			p.Field("bool", g.Has(m), "Whether "+names.Pascal(m.Name)+" is in the packet.")
		}
	}
	p.Close()
}

// SendingNote says when a member is sent. It is empty for one that every layout has.
func SendingNote(when model.Cond) string {
	if when == nil {
		return ""
	}
	return "Sent only if " + when.String() + "; otherwise leave it unset."
}
