package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

const anyPacket = "ServerPacket | ClientPacket"

// exports returns the functions that a program calls.
func (m *module) exports() []string {
	parameter, context := only(m.hasContext(), ", context?: Context"), only(m.hasContext(), "context")
	function := func(doc, name, parameters, result, value string) string {
		return shape.Documented(doc, fmt.Sprintf("export function %s(%s%s): %s {\n  return %s;\n}", name, parameters, parameter, result, value))
	}
	const bytes = "Uint8Array<ArrayBuffer>"
	writeAny := m.declare("writePacket", "writePacket", m.writeAny)
	all := []string{
		function("Returns a whole packet. It throws a PacketError for a value that the schema does not allow.",
			"encode", "packet: "+anyPacket, bytes, call("copyOut", call("written", writeAny, "packet", context))),
		function("Writes a whole packet at an offset, and returns where it ends. After any error, such as the RangeError for too little room, the buffer is as it was.",
			"encodeInto", "packet: "+anyPacket+", buffer: Uint8Array, offset: number", "number", call("copyInto", call("written", writeAny, "packet", context), "buffer", "offset")),
	}
	for _, side := range sides {
		all = append(all, function("Reads one whole packet that the "+side.String()+" has sent. It throws a PacketError for a bad one, and does not keep the bytes.",
			"decode"+sideName(side), "bytes: PacketBytes", sideName(side)+"Packet", call("fromBytes"+only(len(m.Schema.States()) > 0, "InState"), "readFrom"+sideName(side), "bytes", context)))
	}
	for _, p := range m.Packets {
		name, read, parameters := names.TypeScriptType(p.Name), m.functionOf(lower.Whole(lower.Decode, p), false), "bytes: PacketBytes"
		if p.NeedsSender {
			read, parameters = "(r) => "+call(read, "r", "[checkSender(sender)]"), "sender: Sender, "+parameters
		} else if isIdentified(p) {
			read = "(r) => " + call(read, "r", sendersOf(p.From))
		}
		write := m.functionOf(lower.Whole(lower.Encode, p), false)
		all = append(all,
			function("", names.TypeScriptFunction("encode", p.Name), "packet: "+name, bytes, call("copyOut", call("written", write, "packet", context))),
			function("", names.TypeScriptFunction("decode", p.Name), parameters, name, call("fromBytes", read, "bytes", context)),
		)
	}
	if len(m.Schema.Settable()) > 0 {
		all = append(all, m.follow())
	}
	for _, r := range m.Structs {
		if r.Changes != nil {
			all = append(all, m.diff(r), m.applyChanges(r))
		}
	}
	return all
}

func (m *module) writeAny(name string) string {
	return m.print(&lower.Func{}, func(f *function) signature {
		if len(m.Packets) > 0 {
			f.line("switch (packet?.$packet) {")
			for _, p := range m.Packets {
				f.line("  case %s: return %s(w, packet);", shape.String(p.Name), m.functionOf(lower.Whole(lower.Encode, p), false))
			}
			f.line("}")
		}
		f.line("throw %s;", call("badValue", shape.String("it must name a packet of "+m.Schema.Name), `"$packet"`))
		return signature{"function " + name, []string{"w: PacketCursor", "packet: " + anyPacket}, "void"}
	})
}

func (m *module) follow() string {
	lines := []string{
		"export function follow(packet: " + anyPacket + ", context?: Context): Required<Context> {",
		"  const next = { ...served(context, -1) };",
	}
	for _, p := range m.Packets {
		if len(p.Sets) > 0 {
			lines = append(lines, fmt.Sprintf("  if (packet.$packet === %s) %s(next, packet);", shape.String(p.Name), m.followerOf(p)))
		}
	}
	return shape.Documented("Returns the context after a packet, which may set some of its variables.", strings.Join(lines, "\n"), "  return next;", "}")
}

func (m *module) followerOf(p *model.Packet) string {
	key := lower.Whole(lower.Follow, p)
	return m.declare(key, "follow"+names.Pascal(p.Name), func(name string) string {
		return m.print(m.lowering.Func(key), func(f *function) signature {
			f.catching(call("inPacket", "error", shape.String(p.Name)), func() { f.ops(f.Body) })
			return signature{"function " + name, []string{"context: Required<Context>", "value: " + names.TypeScriptType(p.Name)}, "void"}
		})
	})
}

func (m *module) diff(changes *model.Record) string {
	of := changes.Changes.Of
	return shape.Documented("Returns what has changed between two values, as far as the wire would carry them differently.",
		m.print(m.lowering.Func(lower.Key{Mode: lower.Diff, Record: changes}), func(f *function) signature {
			f.vars[f.Values[0]], f.vars[f.Values[1]] = plain("from"), plain("to")
			f.ops(f.Body)
			f.line("return changes;")
			t := names.TypeScriptType(of.Name)
			return signature{"export function " + names.TypeScriptFunction("diff", of.Name), []string{"from: " + t, "to: " + t}, names.TypeScriptType(changes.Name)}
		}))
}

func (m *module) applyChanges(changes *model.Record) string {
	return shape.Documented("Changes the value that they were made from. After a PacketError it is as it was.",
		m.print(m.lowering.Func(lower.Key{Mode: lower.Patch, Record: changes}), func(f *function) signature {
			f.vars[f.Values[0]] = plain("target")
			f.catching(call("inPacket", "error", shape.String(changes.Name)), func() { f.ops(f.Body) })
			parameters := []string{"changes: " + names.TypeScriptType(changes.Name), "target: " + names.TypeScriptType(changes.Changes.Of.Name)}
			return signature{"export function " + names.TypeScriptFunction("apply", changes.Name), parameters, "void"}
		}))
}
