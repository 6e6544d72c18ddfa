package shard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// hookParameters are those of a handler in ModernUO.
const hookParameters = netState + " state, global::System.Buffers.SpanReader reader"

// handlersFile holds an event for each of the client's packets, and the ids that Register hooks.
func (g *shard) handlersFile() gen.File {
	routes, unrouted := g.routes()
	modifiers := "static partial"
	if g.Target == codec.ModernUO {
		modifiers = "static unsafe partial"
	}
	p := g.NewFile("System")
	p.Doc("Receives " + g.Schema.Name + " packets. Subscribe to their events, and call Register from a script's Initialize.")
	p.Open("public %s class %s", modifiers, g.Support("Handlers"))
	for _, packet := range g.SentBy(model.FromClient) {
		var note string
		if slices.Contains(unrouted, packet) {
			note = "The shard cannot cut a frame of this packet from the stream, so Register does not hook it. Pass its bytes to Receive."
		}
		p.Gap()
		p.Doc(packet.Doc, note)
		p.Linef("public static event Action<%s, %s> %s;", netState, g.Type(packet.Name), EventName(packet))
	}
	p.Gap()
	if g.Target == codec.ModernUO {
		g.modernHooks(p, routes)
	} else {
		classicHooks(p, routes)
	}
	g.raiseByHeader(p)
	return p.File(g.Support("Handlers") + ".cs")
}

// EventName returns the event that a packet of the client raises.
func EventName(packet *model.Packet) string { return names.Pascal(packet.Name) + "Received" }

func classicHooks(p *cs.Printer, routes []route) {
	p.Open("private static void HookAll()")
	for _, r := range routes {
		switch id := cs.Hex(uint64(r.id), 1); {
		case r.subcommands != nil:
			for _, subcommand := range r.subcommands {
				p.Linef("HookExtended(%s);", cs.Hex(uint64(subcommand), 2))
			}
		case r.oldSize == r.newSize:
			p.Line(cs.Call("Hook", id, r.oldSize) + ";")
		default:
			p.Line(cs.Call("Hook", id, r.oldSize, r.newSize) + ";")
		}
	}
	p.Close()
}

func (g *shard) modernHooks(p *cs.Printer, routes []route) {
	p.Open("private static void HookAll()")
	if slices.ContainsFunc(routes, func(r route) bool { return r.id == extendedCommandID }) {
		p.Line("RequireStockHandlers();")
	}
	for _, r := range routes {
		p.Linef("Hook(0x%02[1]X, &On%02[1]X);", r.id)
	}
	p.Close()
	p.Gap()
	for _, r := range routes {
		if r.subcommands == nil {
			p.Linef("private static void On%02[1]X(%s) => Handle(0x%02[1]X, state, reader);", r.id, hookParameters)
		} else {
			extendedWrapper(p, r)
		}
	}
	g.lengthOfMethod(p, routes)
}

func extendedWrapper(p *cs.Printer, r route) {
	var subcommands []string
	for _, subcommand := range r.subcommands {
		subcommands = append(subcommands, cs.Hex(uint64(subcommand), 2))
	}
	p.Gap()
	p.Line("// ModernUO's RegisterExtended ignores sub-commands from 0x100 on, so this stands in front of all of 0xBF.")
	p.Open("private static void OnBF(%s)", hookParameters)
	p.Open("if (SubcommandOf(reader) is %s)", strings.Join(subcommands, " or "))
	p.Line("Handle(0xBF, state, reader);")
	p.Close()
	p.Open("else")
	p.Line("PassOn(0xBF, state, reader);")
	p.Close()
	p.Close()
	p.Gap()
}

func (g *shard) lengthOfMethod(p *cs.Printer, routes []route) {
	const signature = "private static int LengthOf(int id, " + netState + " state)"
	fixed := slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return r.sizes == nil })
	p.Gap()
	p.Line("// A length of 0 means that the packet states its own.")
	if len(fixed) == 0 {
		p.Line(signature + " => 0;")
		return
	}
	p.Open(signature)
	if slices.ContainsFunc(fixed, func(r route) bool { return len(r.sizes) > 1 }) {
		p.Linef("var context = %s.ContextOf(state);", g.Support("Codec"))
	}
	p.Open("return id switch")
	for _, r := range fixed {
		for _, size := range r.sizes {
			var guard string
			if size.When != nil {
				guard = " when " + g.ContextCondition(size.When)
			}
			p.Linef("0x%02X%s => %d,", r.id, guard, size.Bytes)
		}
	}
	p.Line("_ => 0,")
	p.CloseWith(";")
	p.Close()
}

func (g *shard) raiseByHeader(p *cs.Printer) {
	codecClass := g.Support("Codec")
	parameters := netState + " state, " + codecClass + ".Header header, ref " + codecClass + "." + g.ReaderType() + " r"
	p.Gap()
	p.Open("private static bool Dispatch(%s)", parameters)
	p.Open("switch (header)")
	for _, packet := range g.SentBy(model.FromClient) {
		for _, h := range packet.HeadersFrom(model.FromClient) {
			p.Linef("case %s.%s:", codecClass, codec.HeaderName(h))
		}
		var sets string
		if g.SetsContext() {
			sets = strconv.FormatBool(len(packet.Sets) > 0)
		}
		p.Indented(func() { p.Linef("return %s;", cs.Call("Raise", EventName(packet), "state", "header", "ref r", sets)) })
	}
	p.Line("default:")
	p.Indented(func() { p.Line("return false;") })
	p.Close()
	p.Close()

	var context string
	if len(g.Schema.Context) > 0 {
		context = codecClass + ".ContextOf(state)"
	}
	p.Gap()
	p.Open("private static %[1]s.Header Find(%[2]s state, ref %[1]s.%[3]s r)", codecClass, netState, g.ReaderType())
	p.Linef("return %s;", cs.Call(codecClass+".Find", "ref r", g.Support("Sender")+".Client", g.DispatchContext(context)))
	p.Close()
	p.Gap()
	p.Open("private static %s Read(%s)", g.Interface(), parameters)
	p.Linef("return %s;", cs.Call(codecClass+".Read", "ref r", "header", g.Served(codecClass+".", context)))
	p.Close()
}
