package csharp

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// otherHeader stands for the packets that --packets left out.
const otherHeader = "Header.Other"

// headerMember names a packet in one frame. Only a name with an underscore cannot be a packet's.
func headerMember(h *model.Header) string {
	name := names.Pascal(h.Packet.Name)
	if len(h.Packet.Headers) > 1 || name == "Other" {
		return name + "_" + names.Pascal(h.Frame.Name)
	}
	return name
}

func headerName(h *model.Header) string { return "Header." + headerMember(h) }

// dispatchMembers prints what finds a packet from its first bytes, and then reads it.
func (g *shard) dispatchMembers(p *printer) {
	p.gap()
	p.doc("A packet in one of its frames. Other is any that this output does not hold.")
	p.open("internal enum Header")
	p.line("Other,")
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			p.line(headerMember(h) + ",")
		}
	}
	p.close()
	for _, side := range []model.Direction{model.FromServer, model.FromClient} {
		p.gap()
		p.open("internal static Header FindFrom%s(ref %s r)", names.Pascal(side.String()), g.Support("Reader"))
		if root := g.schema.Dispatch(side); root != nil {
			g.dispatchNode(p, root)
		} else {
			p.line(`throw r.UnknownOpcode("this side sends no packets");`)
		}
		p.close()
	}
	g.readByHeader(p)
}

// outcome returns the one result of a node, or nothing if it must look at more bytes.
func (g *shard) outcome(node *model.Dispatch) string {
	switch {
	case !g.leadsToSelection(node):
		return otherHeader
	case node.Header != nil:
		return headerName(node.Header)
	}
	return ""
}

func (g *shard) leadsToSelection(node *model.Dispatch) bool {
	if node == nil {
		return false
	}
	if node.Header != nil {
		return slices.Contains(g.Packets, node.Header.Packet)
	}
	return g.leadsToSelection(node.Default) ||
		slices.ContainsFunc(node.Cases, func(c model.DispatchCase) bool { return g.leadsToSelection(c.Next) })
}

// dispatchNode prints statements that end in a return or a throw. They leave the reader at the winner's opcode.
func (g *shard) dispatchNode(p *printer, node *model.Dispatch) {
	if result := g.outcome(node); result != "" {
		if result != otherHeader {
			name, offset := opcodeOf(node.Header)
			p.linef("r.MarkAt(%s, %d);", stringLiteral(name), offset)
		}
		p.linef("return %s;", result)
		return
	}
	switch length := node.Length; {
	case length == nil:
		g.dispatchSwitch(p, node)
	case node.Default == nil:
		p.open("if (%s < %d)", peek(length.Offset, length.Size, length.Name, length.Count().Int.Endian), leastLength(node))
		p.linef("throw r.BadValue(%s);", stringLiteral("the length leaves no room for "+node.Field))
		p.close()
		p.gap()
		g.dispatchSwitch(p, node)
	default:
		p.open("if (%s >= %d)", peek(length.Offset, length.Size, length.Name, length.Count().Int.Endian), leastLength(node))
		g.dispatchSwitch(p, node)
		p.close()
	}
	p.gap()
	if node.Default == nil {
		p.line("throw r.UnknownOpcode();")
	} else {
		g.dispatchNode(p, node.Default)
	}
}

// opcodeOf returns the field that is at fault when bytes turn out to be this packet and not the one asked for.
func opcodeOf(h *model.Header) (name string, offset int) {
	if h.Opcode == nil {
		return "", 0
	}
	return h.Opcode.Name, h.Opcode.Offset
}

func readsOpcode(node *model.Dispatch, h *model.Header) bool {
	name, offset := opcodeOf(h)
	return name == node.Field && offset == node.Offset
}

// leastLength is the smallest number in the length field that leaves room for the node's bytes.
func leastLength(node *model.Dispatch) int64 {
	return max(0, int64(node.Offset+node.Size)+node.Length.Count().Int.Offset)
}

func peek(offset, size int, field string, endian model.Endian) string {
	if endian == model.Little {
		return call("r.Peek", offset, size, stringLiteral(field), "littleEndian: true")
	}
	return call("r.Peek", offset, size, stringLiteral(field))
}

func (g *shard) dispatchSwitch(p *printer, node *model.Dispatch) {
	selector := peek(node.Offset, node.Size, node.Field, node.Endian)
	if len(node.Cases) == 0 {
		p.line(selector + ";")
		return
	}
	p.open("switch (%s)", selector)
	for _, c := range node.Cases {
		caseLabel := fmt.Sprintf("case %s:", hexLiteral(c.Value, node.Size))
		if result := g.outcome(c.Next); result == otherHeader || result != "" && readsOpcode(node, c.Next.Header) {
			p.linef("%s return %s;", caseLabel, result)
			continue
		}
		p.line(caseLabel)
		p.indented(func() { g.dispatchNode(p, c.Next) })
	}
	p.close()
}

func (g *shard) readByHeader(p *printer) {
	var parameter string
	if len(g.schema.Context) > 0 {
		parameter = ", " + g.Support("Context") + " context"
	}
	p.gap()
	p.open("internal static %s Read(ref %s r, Header header%s)", g.Interface(), g.Support("Reader"), parameter)
	p.open("switch (header)")
	for _, packet := range g.Packets {
		for i, h := range packet.Headers {
			var frame, context string
			if packet.Frame != nil {
				frame = g.literal(&model.Literal{Value: model.Uint(uint64(i)), Enum: packet.Frame.Type.(*model.Int).Enum})
			}
			if usesContext(packet.Record) {
				context = "context"
			}
			p.linef("case %s: return %s;", headerName(h), call("Read"+names.Pascal(packet.Name), "ref r", frame, context))
		}
	}
	p.line(`default: throw r.UnknownOpcode("this packet was left out of the generated code");`)
	p.close()
	p.close()
}
