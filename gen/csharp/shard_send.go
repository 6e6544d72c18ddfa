package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// mostArguments is where a list of arguments stops being easier to read than named members. The number is a matter of taste.
const mostArguments = 8

// sendFile holds what sends the server's packets: a class for each in RunUO, and an extension method in ModernUO.
func (g *shard) sendFile() gen.File {
	p := g.newFile("Server.Network")
	if g.target == modernUO {
		p.doc("Sends " + g.schema.Name + " packets. A value that the protocol cannot carry throws " + g.Support("Exception") + ", and nothing is sent.")
		p.open("public static class %s", g.Support("Extensions"))
	}
	for _, packet := range g.sentBy(model.FromServer) {
		if g.target == modernUO {
			g.sendExtensions(p, packet)
		} else {
			g.packetClass(p, packet)
		}
	}
	return p.file(g.Support("Senders") + ".cs")
}

// argumentForm is a packet's members as a list of parameters.
type argumentForm struct {
	packet      *model.Packet
	names       []string // of the members' parameters
	parameters  []string
	initializer string // makes the packet's data from them
}

// argumentFormOf returns nil for a packet that is better given as data. No parameter is named reserved.
func (g *shard) argumentFormOf(packet *model.Packet, reserved string) *argumentForm {
	if len(packet.Members) > mostArguments || slices.ContainsFunc(packet.Members, func(m *model.Member) bool { return m.Optional }) {
		return nil
	}
	form := &argumentForm{packet: packet}
	locals, firstDefault := newLocalNames(reserved), firstOmissible(packet)
	var assignments []string
	for i, m := range packet.Members {
		name := locals.add(m.Name, "")
		parameter := g.typeName(m.Type) + " " + name
		if i >= firstDefault {
			parameter += " = " + g.zeroLiteral(m.Type)
		}
		form.names = append(form.names, name)
		form.parameters = append(form.parameters, parameter)
		assignments = append(assignments, names.Pascal(m.Name)+" = "+name)
	}
	form.initializer = initializer(g.Type(packet.Name), assignments)
	return form
}

// firstOmissible returns the index from which all members are ones that a sender may have no use for.
func firstOmissible(packet *model.Packet) int {
	first, sent := len(packet.Members), model.SentWhen(packet.Items)
	for first > 0 && (packet.Members[first-1] == packet.Frame || sent[packet.Members[first-1]] != nil) {
		first--
	}
	return first
}

func (g *shard) zeroLiteral(t model.Type) string {
	switch t := t.(type) {
	case *model.Int:
		return g.literal(&model.Literal{Enum: t.Enum})
	case *model.Float:
		return "0"
	case *model.Bool:
		return "false"
	}
	if model.RecordOf(t) != nil && g.target == modernUO {
		return "default"
	}
	return "null"
}

// doc writes the packet's summary and, if there is anything to say of any member, a comment for each parameter.
func (f *argumentForm) doc(p *printer, leadingName, leadingDoc string) {
	p.doc(f.packet.Doc)
	sent := model.SentWhen(f.packet.Items)
	docOf := func(m *model.Member) string { return strings.TrimSpace(m.Doc + " " + sendingNote(sent[m])) }
	if !slices.ContainsFunc(f.packet.Members, func(m *model.Member) bool { return docOf(m) != "" }) {
		return
	}
	if leadingName != "" {
		p.paramDoc(leadingName, leadingDoc)
	}
	for i, m := range f.packet.Members {
		p.paramDoc(f.names[i], cmp.Or(docOf(m), "On the wire: "+m.Type.String()+"."))
	}
}

func (g *shard) packetClass(p *printer, packet *model.Packet) {
	class, codec := g.Packet(packet.Name), g.Support("Codec")
	data := g.valueParameter(packet.Record, "packet")
	var state, stateParameter, context, contextParameter string
	if usesContext(packet.Record) {
		state, stateParameter = "state", "NetState state"
		context, contextParameter = "context", g.Support("Context")+" context"
	}
	constructor := func(signature, chain string) {
		p.line("public " + signature)
		p.indented(func() { p.line(": " + chain) })
		p.line("{")
		p.line("}")
		p.gap()
	}
	p.gap()
	p.doc(packet.Doc)
	p.open("public sealed class %s : %s", class, g.Support("Base"))
	if form := g.argumentFormOf(packet, state); form != nil {
		form.doc(p, state, "The receiver, which decides the layout.")
		constructor(call(class, stateParameter, strings.Join(form.parameters, ", ")), call("this", state, form.initializer))
	}
	if state != "" {
		p.doc("Makes the packet in the layout that one receiver expects.")
		constructor(call(class, stateParameter, data), call("this", codec+".ContextOf(state)", "packet"))
	}
	p.doc("Makes the packet, or throws " + g.Support("Exception") + " for a value that it cannot carry.")
	constructor(call(class, contextParameter, data), call("base", call("Encode", "packet", context)))
	p.open("private static %s %s", g.Support("Writer"), call("Encode", data, contextParameter))
	g.withWriter(p, packet, func() {
		p.line(call(codec+".Write"+names.Pascal(packet.Name), "ref w", "packet", context) + ";")
		p.line("w.CheckSendable();")
		p.line("return w;")
	})
	p.close()
	p.close()
}

func (g *shard) sendExtensions(p *printer, packet *model.Packet) {
	name, codec := "Send"+g.Type(packet.Name), g.Support("Codec")
	if form := g.argumentFormOf(packet, "ns"); form != nil {
		p.gap()
		form.doc(p, "ns", "The receiver.")
		p.linef("public static void %s =>", call(name, "this NetState ns", strings.Join(form.parameters, ", ")))
		p.indented(func() { p.line(call(name, "ns", form.initializer) + ";") })
	}
	var context string
	if usesContext(packet.Record) {
		context = codec + ".ContextOf(ns)"
	}
	p.gap()
	p.doc(packet.Doc)
	p.open("public static void %s(this NetState ns, %s)", name, g.valueParameter(packet.Record, "packet"))
	p.open("if (ns.CannotSendPackets())")
	p.line("return;")
	p.close()
	p.gap()
	g.withWriter(p, packet, func() {
		p.line(call(codec+".Write"+names.Pascal(packet.Name), "ref w", "packet", context) + ";")
		p.line("w.SendTo(ns);")
	})
	p.close()
}
