package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// sizeMethods prints TryGetSize. A stream reader calls its internal form, whose marks let a skim go on where it stopped.
func (g *Output) sizeMethods(p *cs.Printer) {
	hasContext := len(g.Schema.Context) > 0
	parameter, context := g.optionalContext(hasContext)
	p.Gap()
	p.Doc("Finds the size of the packet that starts some bytes, which may be more than their length.",
		"Returns false if that takes more bytes, and throws if none could help.")
	p.Open("public static bool TryGetSize(%s sender, ReadOnlySpan<byte> bytes, out int size%s)", g.Support("Sender"), parameter)
	p.Line("Marks marks = null;")
	p.Linef("return %s;", cs.Call("Measure", "sender", "bytes", "ref marks", "out size", context))
	p.Close()

	parameter, context = g.requiredContext(hasContext)
	sizeFrom := func(side model.Direction) string {
		type key struct{ model.Direction }
		name := g.need(key{side}, "SizeFrom"+names.Pascal(side.String()), func(p *cs.Printer, name string) {
			p.Gap()
			p.Open("private static int %s(ref %s r, ref Marks marks%s)", name, g.ReaderType(), parameter)
			g.printSearch(p, search{found: g.sizeOf, unknown: g.statedSize}, lower.Dispatch(g.Schema.Dispatch(side), nil))
			p.Close()
		})
		return cs.Call(name, "ref r", "ref marks", context)
	}
	p.Gap()
	p.Open("internal static bool Measure(%s sender, ReadOnlySpan<byte> bytes, ref Marks marks, out int size%s)", g.Support("Sender"), parameter)
	p.Linef("var r = new %s(bytes);", g.ReaderType())
	p.Linef("size = sender == %s.Server ? %s : %s;", g.Support("Sender"), sizeFrom(model.FromServer), sizeFrom(model.FromClient))
	p.Line("return size >= 0 || Marks.Wait(marks, r.Fault, out size);")
	p.Close()
}

// limitsStreams reports whether there is a stream reader that must know a maxSize.
func (g *Output) limitsStreams() bool {
	return g.Target == Plain && !g.Schema.Datagram && slices.ContainsFunc(g.Packets, func(p *model.Packet) bool { return p.MaxSize > 0 })
}

// maxSizeMethod prints what tells a stream reader how long it need wait for the packet that starts some bytes.
func (g *Output) maxSizeMethod(p *cs.Printer) {
	if !g.limitsStreams() {
		return
	}
	parameter, context := g.requiredContext(len(g.Schema.Context) > 0)
	p.Gap()
	p.Open("internal static (string Packet, int MaxSize) MaxSizeOf(%s sender, ReadOnlySpan<byte> bytes%s)", g.Support("Sender"), parameter)
	p.Linef("var r = new %s(bytes);", g.ReaderType())
	p.Open("switch (%s)", cs.Call("Find", "ref r", "sender", g.DispatchContext(context)))
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			if packet.MaxSize > 0 {
				p.Linef("case %s: return (%s, %d);", HeaderName(h), cs.String(packet.Name), packet.MaxSize)
			}
		}
	}
	p.Line(`default: return ("", int.MaxValue);`)
	p.Close()
	p.Close()
}

// sizeOf returns an expression for the size of a header's packet.
func (g *Output) sizeOf(h *model.Header) string {
	framing := lower.FramingOf(g.Schema, h)
	switch framing.By {
	case lower.ByLength:
		return g.statedSize(h)
	case lower.ByInput:
		return "r.End"
	case lower.ByHeader, lower.ByContext, lower.ByContent:
	}
	var size strings.Builder
	for _, c := range framing.Sizes {
		if c.When == nil {
			return size.String() + fmt.Sprint(c.Bytes)
		}
		fmt.Fprintf(&size, "%s ? %d : ", cs.Grouped(g.ContextCondition(c.When)), c.Bytes)
	}
	return size.String() + g.sizeByContent(h, framing)
}

func (g *Output) sizeByContent(h *model.Header, framing lower.Framing) string {
	packet := h.Packet
	if !g.selected[packet] {
		return `r.Unknown("this packet has no length, and was left out of the generated code").At(0, "")`
	}
	_, context := g.requiredContext(lower.UsesContext(packet.Record))
	marks, value := cs.Call("Marks.Rerun", "ref marks", cs.String(packet.Name)), cs.Initializer(g.Type(packet.Name), nil)
	if framing.Decodes {
		return cs.Call(marks+".Decoded", cs.Call(g.methodOf(lower.InStream(lower.Decode, h)), "ref r", 0, value, context), "r.OpenBlocks")
	}
	return cs.Call(g.methodOf(lower.InStream(lower.Skim, h)), "ref r", 0, cs.Call(marks+".Keep", value), context, "marks")
}

// statedSize returns a call that reads the size from a header's length field.
func (g *Output) statedSize(h *model.Header) string {
	// A frame's packets differ only in their constants, which as varints may differ in width.
	type key struct {
		frame       model.Decl
		width, from int
	}
	length := h.Length
	name := g.need(key{h.Frame, h.Width.Min, length.At.Least()}, "SizeIn"+names.Pascal(h.Frame.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Open("private static int %s(ref %s r)", name, g.ReaderType())
		g.printSearch(p, search{}, lower.StatedSize(h))
		p.Close()
	})
	return name + "(ref r)"
}
