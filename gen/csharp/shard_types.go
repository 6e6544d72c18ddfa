package csharp

import (
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// typesFile holds the enums and the data of structs and packets. These types have no
// methods, so that no name in a schema can clash with one or hide a library type.
func (g *shard) typesFile() gen.File {
	p := g.newFile("System")
	p.doc("A packet of the "+g.schema.Name+" protocol.", g.schema.Doc)
	p.open("public interface %s", g.Interface())
	p.close()
	g.contextType(p)
	for _, e := range g.Enums {
		p.enum(g.Type(e.Name), e, "Flags")
	}
	for _, r := range g.Structs {
		g.dataType(p, r, "", "")
	}
	for _, packet := range g.Packets {
		sender := map[model.Direction]string{model.FromServer: "the server", model.FromClient: "the client", model.FromBoth: "both sides"}
		g.dataType(p, packet.Record, " : "+g.Interface(), "Sent by "+sender[packet.From]+".")
	}
	return p.file(g.Support("Types") + ".cs")
}

func (g *shard) contextType(p *printer) {
	if len(g.schema.Context) == 0 {
		return
	}
	p.gap()
	p.doc("What both sides know without sending it. Start from " + g.Support("Codec") + ".DefaultContext or ContextOf.")
	p.open("public struct %s", g.Support("Context"))
	for _, v := range g.schema.Context {
		p.field(g.typeName(v.Type), names.Pascal(v.Name), v.Doc)
	}
	p.close()
}

func (g *shard) dataType(p *printer, r *model.Record, base, note string) {
	kind := "sealed partial class"
	if g.target == modernUO {
		kind = "partial struct"
	}
	p.gap()
	p.doc(r.Doc, note)
	p.open("public %s %s%s", kind, g.Type(r.Name), base)
	sent := model.SentWhen(r.Items)
	for _, m := range r.Members {
		p.field(g.typeName(m.Type), names.Pascal(m.Name), m.Doc, sendingNote(sent[m]))
		if m.Optional {
			p.field("bool", g.Has(m), "Whether "+names.Pascal(m.Name)+" is in the packet.")
		}
	}
	p.close()
}

func (p *printer) field(typeName, name string, doc ...string) {
	documented := len(docLines(strings.Join(doc, ""))) > 0
	if documented {
		p.gap()
	}
	p.doc(doc...)
	p.linef("%s %s %s;", fieldModifiers(name), typeName, name)
	if documented {
		p.gap()
	}
}

// sendingNote says when a member is sent. It is empty for one that every layout has.
func sendingNote(when model.Cond) string {
	if when == nil {
		return ""
	}
	return "Sent only if " + when.String() + "; otherwise leave it unset."
}

// clientVersion returns the context that a NetState gives: the version named client, or else the only version.
func (g *shard) clientVersion() *model.ContextVar {
	var versions []*model.ContextVar
	for _, v := range g.schema.Context {
		if v.IsVersion() && names.Pascal(v.Name) == "Client" {
			return v
		}
		if v.IsVersion() {
			versions = append(versions, v)
		}
	}
	if len(versions) == 1 {
		return versions[0]
	}
	return nil
}
