package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// surelySendable is the most bytes that fit a shard's compression buffer whatever they are.
const surelySendable = (8*0x10000 - 4) / 11

const (
	wholePacketDoc = "Returns the whole packet, with its header."
	appendsDoc     = "Adds the whole packet to an output. A packet that is refused adds nothing."
)

// encodeAny prints the methods that take any packet.
func (g *Output) encodeAny(p *cs.Printer) {
	parameter, served := g.optionalContext(len(g.Schema.Context) > 0)
	method := func(doc, result, outputParameter, output, statement string) {
		p.Gap()
		p.Doc(doc)
		p.Open("public static %s Encode(%s packet%s%s)", result, g.Interface(), outputParameter, parameter)
		if g.limitsContext() { // also for a packet that takes no context
			p.Line(served + ";")
		}
		p.Open("switch (packet)")
		for _, packet := range g.Packets {
			_, context := g.requiredContext(g.NeedsContext(packet))
			p.Linef("case %s typed: "+statement, g.Type(packet.Name), cs.Call("Encode", "typed", output, context))
		}
		p.Linef(`default: throw new global::System.ArgumentException("This is no packet of %s.", nameof(packet));`, strings.Trim(cs.String(g.Schema.Name), `"`))
		p.Close()
		p.Close()
	}
	method(wholePacketDoc, "byte[]", "", "", "return %s;")
	method(appendsDoc, "void", ", IBufferWriter<byte> output", "output", "%s; return;")
}

func (g *Output) encodeMethods(p *cs.Printer, packet *model.Packet) {
	parameter, context := g.optionalContext(g.NeedsContext(packet))
	data := g.ValueParameter(packet.Record, "packet")
	p.Gap()
	p.Doc(wholePacketDoc)
	p.Open("public static byte[] Encode(%s%s)", data, parameter)
	g.writeOrThrow(p, packet, g.newWriter(packet, ""), context)
	p.Line("return w.ToArray(size);")
	p.Close()
	if g.Target != Plain {
		return
	}
	p.Gap()
	p.Doc(appendsDoc)
	p.Open("public static void Encode(%s, IBufferWriter<byte> output%s)", data, parameter)
	defer p.Close()
	room := cs.Call("output.GetSpan", firstRoom(packet, mostOfOutput))
	quick := g.quickPacket(packet)
	if quick == "" {
		g.writeOrThrow(p, packet, cs.Call("new "+g.writerType(), room), context)
		p.Line("w.Commit(output, size);")
		return
	}
	p.Linef("int size = %s;", cs.Call(quick, room, 0, "packet", context))
	p.Open("if (size >= 0)")
	p.Line("output.Advance(size);")
	p.Close()
	p.Open("else")
	p.Linef("HandOver(output, %s);", cs.Call("Encode", "packet", context))
	p.Close()
}

// WriteToSend prints statements for a shard's class that leave `packet` in the first `size` bytes of `w.Buffer`.
// A refusal is reported, and ends in the statement giveUp: an exception would end the shard's process.
func (g *Output) WriteToSend(p *cs.Printer, packet *model.Packet, context, giveUp string) {
	var tooLong string
	if largest(packet) > surelySendable {
		tooLong = fmt.Sprintf(" || (size > %d && !w.Compresses(size))", surelySendable)
	}
	owner := g.Support("Codec") + "."
	context = g.refuseUnserved(p, context, giveUp)
	g.write(p, packet, owner, g.newWriter(packet, owner), context, true)
	p.Open("if (size < 0%s)", tooLong)
	p.Linef("%s.Refuse(w.Refusal(%s));", g.Support("Handlers"), cs.String(packet.Name))
	p.Line(giveUp)
	p.Close()
	p.Gap()
}

func (g *Output) writeOrThrow(p *cs.Printer, packet *model.Packet, writer, context string) {
	g.write(p, packet, "", writer, context, false)
	p.Linef("if (size < 0) throw w.Refusal(%s);", cs.String(packet.Name))
}

func (g *Output) write(p *cs.Printer, packet *model.Packet, owner, writer, context string, asServer bool) {
	p.Linef("var w = %s;", writer)
	var side string
	if g.picksFrame(packet) {
		side = fmt.Sprint(asServer)
	}
	p.Linef("int size = %s;", cs.Call(owner+g.methodOf(lower.Whole(lower.Encode, packet)), "ref w", 0, "packet", side, context))
}

func (g *Output) newWriter(packet *model.Packet, owner string) string {
	if !g.Target.hasSpans() {
		return owner + g.writerType() + ".OfThread()"
	}
	return fmt.Sprintf("new %s(stackalloc byte[%d])", owner+g.writerType(), firstRoom(packet, mostOnStack))
}

func largest(packet *model.Packet) (size int) {
	for _, h := range packet.Headers {
		// Not the Sizer's, which stops at what the length can state: a longer packet is refused only once it is written.
		size = max(size, h.Width.Plus(packet.Size).Plus(model.Exactly(h.TrailerBytes())).Max)
	}
	return size
}

// The most room that a packet is begun in. A datagram fits the second.
const (
	mostOnStack  = 1024
	mostOfOutput = 2048
)

// firstRoom returns the size of the span that a packet is begun in. One that outgrows it moves to a pooled array.
func firstRoom(packet *model.Packet, most int) int {
	const usual = 256
	room := largest(packet)
	if room > mostOnStack {
		room = 0
		for _, h := range packet.Headers {
			room = max(room, model.SizesWithinLimits(nil).Packet(h).Max)
		}
	}
	if room > most {
		return usual
	}
	if hasBits(packet) {
		return room + spareRoom
	}
	return room
}
