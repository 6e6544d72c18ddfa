package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// packetWriter returns the name of the method that writes a packet with its header and trailer.
func (g *Output) packetWriter(packet *model.Packet, nested bool) string {
	type key struct {
		*model.Packet
		nested bool
	}
	name, needsContext := "Write"+names.Pascal(packet.Name), g.NeedsContext(packet)
	// Only a whole packet is dispatched, and so must not look like another.
	nested = nested && plan.Contested(packet)
	if nested {
		name, needsContext = name+"_Nested", plan.UsesContext(packet.Record)
	}
	return g.need(key{packet, nested}, name, func(p *cs.Printer, name string) {
		m := g.newWriteMethod(packet.Record)
		m.printAs(p, "internal", name, needsContext, func() {
			if packet.When != nil {
				m.refuseIf(m.condition(model.Negate(packet.When)), cs.Call("w.Bad", onlyWhen(packet)))
			}
			var noFrame string
			if packet.Frame != nil {
				noFrame = fmt.Sprintf("return w.NoLayout().In(%s);", cs.String(packet.Frame.Name))
			}
			m.eachFrame(packet, noFrame, func(h *model.Header) { m.scope(func() { m.framed(h, nested) }) })
		})
	})
}

func (m *writeMethod) framed(h *model.Header, nested bool) {
	length := knownLength(h)
	for _, field := range h.Fields {
		if field == h.Length && length != nil {
			m.run.addConstant(length)
		} else {
			m.item(field.Item)
		}
		if isLandmark(h, field) {
			m.headerEnds[field] = m.position("", "After"+names.Pascal(field.Name))
		}
	}
	m.body(h.Packet)
	if h.Length != nil && length == nil {
		m.fillLength(h)
	}
	m.trailer(h)
	if h.Contested && !nested {
		m.checkIdentity(h)
	}
	m.Linef("return %s;", m.emitRun())
}

// knownLength returns the bytes of a length field that is a word of its own and the same for every value, or nil.
func knownLength(h *model.Header) []byte {
	size := h.Width.Plus(h.Packet.Size).Plus(model.Exactly(h.TrailerBytes()))
	if h.Length == nil || h.Length.Part != nil || !size.Fixed() {
		return nil
	}
	count, covers := h.Length.Count().Int, h.Length.Covers
	length := model.Signed(int64(size.Min - covers.From.Offset - covers.After))
	word, isWord := count.Form.(model.Word)
	if !isWord || !count.Allowed.Has(length) {
		return nil
	}
	return word.Endian.Append(nil, length.Plus(count.Offset).Bits(), word.Bytes())
}

// body writes a packet's fields. Several frames share them as a method.
func (m *writeMethod) body(packet *model.Packet) {
	if packet.Frame == nil {
		m.items(packet.Items)
		return
	}
	if len(packet.Items) > 0 {
		m.flush()
		m.Linef("at = %s(ref w, at, value%s);", m.writerOf(packet.Record, "_Body"), m.extraArguments(packet.Record))
		m.Line("if (at < 0) return at;")
	}
}

// fillLength comes between the packet's fields and its trailer, since a checksum may cover the length.
func (m *writeMethod) fillLength(h *model.Header) {
	m.flush()
	m.Gap()
	count, covers := h.Length.Count(), h.Length.Covers
	length := cs.Plus("at - "+cs.Grouped(m.place(covers.From)), int64(h.TrailerBytes()-covers.After))
	if m.slots[count].Grows() && covers.Of == model.OfPacket {
		length = cs.Call("WithOwnVarint", length, count.Int.Offset)
	}
	m.about(h.Length.Name)
	m.fill(count, m.checkedCount(count.Int, m.measured(length)))
}

func (m *writeMethod) trailer(h *model.Header) {
	for _, field := range h.Trailer {
		sum := field.Checksum
		if sum == nil {
			m.run.addConstant(field.Const.Bytes)
			continue
		}
		m.flush()
		m.putNumber(sum.Form, number{m.checksum(sum, h.Packet.Salt, "w.Buffer", m.place(sum.From), "at"), "ulong"})
	}
}

func (m *writeMethod) checkIdentity(h *model.Header) {
	m.flush()
	m.about("")
	if h.CatchAll() {
		m.about(h.Opcode.Name)
	}
	isReadAs := cs.Call("IsReadAs", "w.ReadBack(at)", m.senderOf(h.Packet), HeaderName(h), m.DispatchContext("context"))
	m.require("!"+isReadAs, "these bytes would be read as another packet")
}
