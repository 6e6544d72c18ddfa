package shard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// mostArguments is where a list of arguments stops being easier to read than named members. The number is a matter of taste.
const mostArguments = 8

// sendFile holds what sends the server's packets: a class for each in RunUO, and an extension method in ModernUO.
// A class does not know who gets it, so in RunUO a packet that sets the context has both.
func (g *shard) sendFile() gen.File {
	p := g.NewFile("System", "Server.Network") // the second has ModernUO's extension methods
	extended := g.SentBy(model.FromServer)
	if g.Target == codec.RunUO {
		for _, packet := range extended {
			g.packetClass(p, packet)
		}
		extended = slices.DeleteFunc(extended, func(packet *model.Packet) bool { return len(packet.Sets) == 0 })
	}
	if len(extended) > 0 {
		p.Gap()
		p.Doc("Sends " + g.Schema.Name + " packets. " + g.refusalNote())
		p.Open("public static class %s", g.Support("Extensions"))
	}
	for _, packet := range extended {
		g.sendExtensions(p, packet)
	}
	return p.File(g.Support("Senders") + ".cs")
}

func (g *shard) refusalNote() string {
	return "For a value that it cannot carry, nothing is sent, and " + g.Support("Handlers") + ".Refused is raised."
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
	locals, firstDefault := cs.NewLocals(reserved), firstOmissible(packet)
	var assignments []string
	for i, m := range packet.Members {
		name := locals.Add(m.Name, "")
		parameter := g.TypeName(m.Type) + " " + name
		if i >= firstDefault {
			parameter += " = " + g.zeroLiteral(m.Type)
		}
		form.names = append(form.names, name)
		form.parameters = append(form.parameters, parameter)
		assignments = append(assignments, names.Pascal(m.Name)+" = "+name)
	}
	form.initializer = cs.Initializer(g.Type(packet.Name), assignments)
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
		return g.Literal(&model.Literal{Enum: t.Enum})
	case *model.Float:
		return "0"
	case *model.Bool:
		return "false"
	case *model.Struct, *model.Nested:
		if g.Target.IsStruct(model.RecordOf(t)) {
			return "default(" + g.TypeName(t) + ")"
		}
		return "null"
	case *model.Text, *model.Bytes, *model.List, *model.Nullable, *model.Union:
		return "null"
	case *model.GUID:
		return "default(" + g.TypeName(t) + ")"
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// doc writes the packet's summary and, if there is anything to say of any member, a comment for each parameter.
func (f *argumentForm) doc(p *cs.Printer, leadingName, leadingDoc string) {
	p.Doc(f.packet.Doc)
	sent := model.SentWhen(f.packet.Items)
	docOf := func(m *model.Member) string { return strings.TrimSpace(m.Doc + " " + codec.SendingNote(sent[m])) }
	if !slices.ContainsFunc(f.packet.Members, func(m *model.Member) bool { return docOf(m) != "" }) {
		return
	}
	if leadingName != "" {
		p.ParamDoc(leadingName, leadingDoc)
	}
	for i, m := range f.packet.Members {
		p.ParamDoc(f.names[i], cmp.Or(docOf(m), "On the wire: "+m.Type.String()+"."))
	}
}

func (g *shard) packetClass(p *cs.Printer, packet *model.Packet) {
	class, codecClass := g.Packet(packet.Name), g.Support("Codec")
	data := g.ValueParameter(packet.Record, "packet")
	var state, stateParameter, context, contextParameter string
	if g.NeedsContext(packet) {
		state, stateParameter = "state", netState+" state"
		context, contextParameter = "context", g.Support("Context")+" context"
	}
	constructor := func(signature, chain string) {
		p.Line("public " + signature)
		p.Indented(func() { p.Line(": " + chain) })
		p.Line("{")
		p.Line("}")
		p.Gap()
	}
	p.Gap()
	var note string
	if len(packet.Sets) > 0 {
		note = "This class does not change the receiver's context, and state.Send" + g.Type(packet.Name) + " does."
	}
	p.Doc(packet.Doc, note)
	p.Open("public sealed class %s : %s", class, g.Support("Base"))
	if form := g.argumentFormOf(packet, state); form != nil {
		form.doc(p, state, "The receiver, which decides the layout.")
		constructor(cs.Call(class, stateParameter, strings.Join(form.parameters, ", ")), cs.Call("this", state, form.initializer))
	}
	if state != "" {
		p.Doc("Makes the packet in the layout that one receiver expects.")
		constructor(cs.Call(class, stateParameter, data), cs.Call("this", codecClass+".ContextOf(state)", "packet"))
	}
	if state != "" && !g.needsReceiver(packet) {
		if form := g.argumentFormOf(packet, ""); form != nil {
			form.doc(p, "", "")
			constructor(cs.Call(class, strings.Join(form.parameters, ", ")), cs.Call("this", form.initializer))
		}
		p.Doc("Makes the packet in the layout of RunUO's family.")
		constructor(cs.Call(class, data), cs.Call("this", codecClass+".DefaultContext", "packet"))
	}
	p.Doc("Makes the packet. " + g.refusalNote())
	constructor(cs.Call(class, contextParameter, data), cs.Call("base", cs.Call("Encode", "packet", context)))
	if len(packet.Sets) > 0 {
		p.Linef("internal %s(ArraySegment<byte> encoded) : base(encoded) { }", class)
		p.Gap()
	}
	p.Open("private static ArraySegment<byte> %s", cs.Call("Encode", data, contextParameter))
	g.WriteToSend(p, packet, context, "return new ArraySegment<byte>();")
	p.Line("return new ArraySegment<byte>(w.Buffer, 0, size);")
	p.Close()
	p.Close()
}

func (g *shard) sendExtensions(p *cs.Printer, packet *model.Packet) {
	name, codecClass := "Send"+g.Type(packet.Name), g.Support("Codec")
	if form := g.argumentFormOf(packet, "ns"); form != nil {
		p.Gap()
		form.doc(p, "ns", "The receiver.")
		p.Open("public static void %s", cs.Call(name, "this "+netState+" ns", strings.Join(form.parameters, ", ")))
		p.Line(cs.Call(name, "ns", form.initializer) + ";")
		p.Close()
	}
	p.Gap()
	p.Doc(packet.Doc)
	p.Open("public static void %s(this %s ns, %s)", name, netState, g.ValueParameter(packet.Record, "packet"))
	cannotSend, encoded, release := "ns.CannotSendPackets()", "w.Buffer.Slice(0, size)", "w.Release();"
	if g.Target == codec.RunUO {
		cannotSend, encoded, release = "ns == null", cs.Call("new "+g.Packet(packet.Name), "new ArraySegment<byte>(w.Buffer, 0, size)"), ""
	}
	p.Open("if (%s)", cannotSend)
	p.Line("return;")
	p.Close()
	p.Gap()
	context := codecClass + ".ContextOf(ns)"
	if len(packet.Sets) > 0 {
		p.Linef("var context = %s;", context)
		context = "context"
	}
	if !g.NeedsContext(packet) {
		context = ""
	}
	g.WriteToSend(p, packet, context, "return;")
	if len(packet.Sets) > 0 {
		g.followToSend(p, release)
	}
	p.Linef("ns.Send(%s);", encoded)
	if release != "" {
		p.Line(release)
	}
	p.Close()
}
