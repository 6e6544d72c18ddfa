package csharp

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// handlersFile holds an event for each of the client's packets, and the ids that Register hooks.
func (g *shard) handlersFile() gen.File {
	routes, unrouted := g.routes()
	usings, modifiers := []string{"System", "Server.Network"}, "static partial"
	if g.target == modernUO {
		usings, modifiers = []string{"System", "System.Buffers", "Server.Network"}, "static unsafe partial"
	}
	p := g.newFile(usings...)
	p.doc("Receives " + g.schema.Name + " packets. Subscribe to their events, and call Register from a script's Initialize.")
	p.open("public %s class %s", modifiers, g.Support("Handlers"))
	for _, packet := range g.sentBy(model.FromClient) {
		var note string
		if slices.Contains(unrouted, packet) {
			note = "The shard cannot cut a frame of this packet from the stream, so Register does not hook it. Pass its bytes to Receive."
		}
		p.gap()
		p.doc(packet.Doc, note)
		p.linef("public static event Action<NetState, %s> %s;", g.Type(packet.Name), eventName(packet))
	}
	p.gap()
	if g.target == modernUO {
		g.modernHooks(p, routes)
	} else {
		classicHooks(p, routes)
	}
	g.raiseByHeader(p)
	return p.file(g.Support("Handlers") + ".cs")
}

func eventName(packet *model.Packet) string { return names.Pascal(packet.Name) + "Received" }

func classicHooks(p *printer, routes []route) {
	p.open("private static void HookAll()")
	for _, r := range routes {
		switch id := hexLiteral(uint64(r.id), 1); {
		case r.subcommands != nil:
			for _, subcommand := range r.subcommands {
				p.linef("HookExtended(%s);", hexLiteral(uint64(subcommand), 2))
			}
		case r.oldSize == r.newSize:
			p.line(call("Hook", id, r.oldSize) + ";")
		default:
			p.line(call("Hook", id, r.oldSize, r.newSize) + ";")
		}
	}
	p.close()
}

func (g *shard) modernHooks(p *printer, routes []route) {
	p.open("private static void HookAll()")
	if slices.ContainsFunc(routes, func(r route) bool { return r.id == extendedCommandID }) {
		p.line("RequireStockHandlers();")
	}
	for _, r := range routes {
		p.linef("Hook(0x%02[1]X, &On%02[1]X);", r.id)
	}
	p.close()
	p.gap()
	for _, r := range routes {
		if r.subcommands == nil {
			p.linef("private static void On%02[1]X(NetState state, SpanReader reader) => Handle(0x%02[1]X, state, reader);", r.id)
		} else {
			extendedWrapper(p, r)
		}
	}
	g.lengthOfMethod(p, routes)
}

func extendedWrapper(p *printer, r route) {
	var subcommands []string
	for _, subcommand := range r.subcommands {
		subcommands = append(subcommands, hexLiteral(uint64(subcommand), 2))
	}
	p.gap()
	p.line("// ModernUO's RegisterExtended ignores sub-commands from 0x100 on, so this stands in front of all of 0xBF.")
	p.open("private static void OnBF(NetState state, SpanReader reader)")
	p.open("if (SubcommandOf(reader) is %s)", strings.Join(subcommands, " or "))
	p.line("Handle(0xBF, state, reader);")
	p.close()
	p.open("else")
	p.line("PassOn(0xBF, state, reader);")
	p.close()
	p.close()
	p.gap()
}

func (g *shard) lengthOfMethod(p *printer, routes []route) {
	const signature = "private static int LengthOf(int id, NetState state)"
	fixed := slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return r.sizes == nil })
	p.gap()
	p.line("// A length of 0 means that the packet states its own.")
	if len(fixed) == 0 {
		p.line(signature + " => 0;")
		return
	}
	p.open(signature)
	if slices.ContainsFunc(fixed, func(r route) bool { return len(r.sizes) > 1 }) {
		p.linef("var context = %s.ContextOf(state);", g.Support("Codec"))
	}
	m := g.newMethod(p, &model.Record{})
	p.open("return id switch")
	for _, r := range fixed {
		for _, size := range r.sizes {
			var guard string
			if size.When != nil {
				guard = " when " + m.condition(size.When)
			}
			p.linef("0x%02X%s => %d,", r.id, guard, size.Bytes)
		}
	}
	p.line("_ => 0,")
	p.closeWith(";")
	p.close()
}

func (g *shard) raiseByHeader(p *printer) {
	codec := g.Support("Codec")
	parameters := "NetState state, " + codec + ".Header header, ref " + g.Support("Reader") + " r"
	p.gap()
	p.open("private static bool Dispatch(%s)", parameters)
	p.open("switch (header)")
	for _, packet := range g.sentBy(model.FromClient) {
		for _, h := range packet.Headers {
			p.linef("case %s.%s:", codec, headerName(h))
		}
		p.indented(func() { p.linef("return Raise(%s, state, header, ref r);", eventName(packet)) })
	}
	p.line("default:")
	p.indented(func() { p.line("return false;") })
	p.close()
	p.close()

	var context string
	if len(g.schema.Context) > 0 {
		context = codec + ".ContextOf(state)"
	}
	p.gap()
	p.open("private static %s Read(%s)", g.Interface(), parameters)
	p.linef("return %s;", call(codec+".Read", "ref r", "header", context))
	p.close()
}
