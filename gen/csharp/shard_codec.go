package csharp

import (
	"fmt"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// codecFile holds the public Encode and Decode, and a reader and a writer for each record.
func (g *shard) codecFile() gen.File {
	p := g.newFile("System", "System.Collections.Generic")
	p.line("#pragma warning disable 162, 429 // a schema may have a condition that always holds")
	p.gap()
	p.doc("Turns " + g.schema.Name + " packets into bytes and back. What it refuses, it refuses with " + g.Support("Exception") + ".")
	p.open("public static partial class %s", g.Support("Codec"))
	g.contextMembers(p)
	g.decodeAny(p)
	for _, packet := range g.Packets {
		g.encodeMethod(p, packet)
		g.decodeMethod(p, packet)
	}
	g.dispatchMembers(p)
	for _, packet := range g.Packets {
		g.writePacket(p, packet)
		g.readPacket(p, packet)
	}
	for _, record := range g.Structs {
		g.writeStruct(p, record)
		g.readStruct(p, record)
	}
	g.zeroTestMethods(p)
	return p.file(g.Support("Codec") + ".cs")
}

func (g *shard) contextMembers(p *printer) {
	if len(g.schema.Context) == 0 {
		return
	}
	context := g.Support("Context")
	p.doc("The schema's defaults, which apply where no context is given.")
	p.linef("public static readonly %s DefaultContext = %s;", context, g.contextLiteral(g.schema.DefaultContext()))
}

// optionalContext returns the last parameter of a public method and the argument that passes it on, if one is needed.
func (g *shard) optionalContext(needed bool) (parameter, argument string) {
	if !needed {
		return "", ""
	}
	return ", " + g.Support("Context") + "? context = null", "context ?? DefaultContext"
}

func (g *shard) bytesType() string {
	if g.target == modernUO {
		return "ReadOnlySpan<byte>"
	}
	return "byte[]"
}

func (g *shard) decodeAny(p *printer) {
	parameter, context := g.optionalContext(len(g.schema.Context) > 0)
	p.gap()
	p.doc("Reads one whole packet, which its header identifies.")
	p.open("public static %s Decode(%s sender, %s bytes%s)", g.Interface(), g.Support("Sender"), g.bytesType(), parameter)
	p.linef("var r = new %s(bytes);", g.Support("Reader"))
	p.linef("return %s;", call("Read", "ref r", "Find(ref r, sender)", context))
	p.close()
}

func (g *shard) encodeMethod(p *printer, packet *model.Packet) {
	parameter, context := g.optionalContext(usesContext(packet.Record))
	p.gap()
	p.doc("Returns the whole packet, with its header.")
	p.open("public static byte[] Encode(%s%s)", g.valueParameter(packet.Record, "packet"), parameter)
	g.withWriter(p, packet, func() {
		p.line(call("Write"+names.Pascal(packet.Name), "ref w", "packet", context) + ";")
		p.line("return w.Copy(0);")
	})
	p.close()
}

// withWriter prints statements that have a new writer `w`.
func (g *shard) withWriter(p *printer, packet *model.Packet, body func()) {
	const usual, largestOnStack = 256, 1024
	size := 0
	for _, h := range packet.Headers {
		size = max(size, model.Sizer{}.Packet(h).Max)
	}
	if size > largestOnStack {
		size = usual
	}
	if g.target == runUO {
		p.linef("var w = new %s(%d);", g.Support("Writer"), size)
		body()
		return
	}
	p.linef("var w = new %s(stackalloc byte[%d]);", g.Support("Writer"), size)
	p.open("try")
	body()
	p.close()
	p.open("finally")
	p.line("w.Dispose();")
	p.close()
}

func (g *shard) decodeMethod(p *printer, packet *model.Packet) {
	parameter, context := g.optionalContext(usesContext(packet.Record))
	name := names.Pascal(packet.Name)
	p.gap()
	p.doc("Reads one whole packet, which must be this one.")
	p.open("public static %s Decode%s(%s bytes%s)", g.Type(packet.Name), name, g.bytesType(), parameter)
	p.linef("var r = new %s(bytes);", g.Support("Reader"))
	var frame string
	if first, last := packet.Headers[0], packet.Headers[len(packet.Headers)-1]; first != last || first.Contested {
		p.linef("r.NamePacket(%s);", label(packet.Name))
		identify := call("Identify", "ref r", g.senderOf(packet), headerName(first), headerName(last))
		if first == last {
			p.line(identify + ";")
		} else {
			p.linef("Header header = %s;", identify)
			frame = cast(g.typeName(packet.Frame.Type), fmt.Sprintf("header - %s", headerName(first)))
		}
	}
	p.linef("return %s;", call("Read"+name, "ref r", frame, context))
	p.close()
}

// senderOf is null for a packet that both sides send.
func (g *shard) senderOf(packet *model.Packet) string {
	if packet.From == model.FromBoth {
		return "null"
	}
	return g.sender(packet.From)
}

func (g *shard) sender(side model.Direction) string {
	return g.Support("Sender") + "." + names.Pascal(side.String())
}
