package shard

import (
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (g *shard) contextOfConnection(p *cs.Printer) {
	context := g.Support("Context")
	p.Gap()
	p.Open("public static partial class %s", g.Support("Codec"))
	p.Doc("The context in which packets to and from a connection are sent and read.")
	p.Open("public static %s ContextOf(%s state)", context, netState)
	p.Linef("%s context = DefaultContext;", context)
	if client := g.clientVersion(); client != nil {
		p.Open("if (state != null)")
		p.Linef("context.%[1]s = VersionOf(state.Version, context.%[1]s);", names.Pascal(client.Name))
		p.Close()
		p.Gap()
	}
	if g.SetsContext() {
		p.Linef("%s[] followed;", context)
		p.Open("if (state != null && _followed.TryGetValue(state, out followed))")
		for _, v := range g.Schema.Settable() {
			p.Linef("context.%[1]s = followed[0].%[1]s;", names.Pascal(v.Name))
		}
		p.Close()
		p.Gap()
	}
	p.Line("AdjustContext(state, ref context);")
	p.Line("return context;")
	p.Close()
	p.Gap()
	p.Doc("Implement this in a file of your own to set what a NetState does not tell. The state may be null.")
	p.Linef("static partial void AdjustContext(%s state, ref %s context);", netState, context)
	p.Close()
}

// clientVersion returns the context that a NetState gives: the version named client, or else the only version.
func (g *shard) clientVersion() *model.ContextVar {
	var versions []*model.ContextVar
	for _, v := range g.Schema.Context {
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

// followToSend prints statements that take the connection `ns` from `context` to what `packet` sets, or else refuse the packet.
func (g *shard) followToSend(p *cs.Printer, cleanUp string) {
	p.Open("try")
	p.Linef("%s.Follow(packet, ref context);", g.Support("Codec"))
	p.Close()
	p.Open("catch (%s error)", g.Support("Exception"))
	if cleanUp != "" {
		p.Line(cleanUp)
	}
	p.Linef("%s.Refuse(error);", g.Support("Handlers"))
	p.Line("return;")
	p.Close()
	p.Gap()
	p.Linef("%s.Remember(ns, context);", g.Support("Codec"))
}
