package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// packetReader returns the name of the method that reads a packet with its header and trailer.
// Unless the packet is nested or skimmed, it must take all of the input.
func (g *Output) packetReader(packet *model.Packet, mode readMode) string {
	type key struct {
		*model.Packet
		readMode
	}
	return g.need(key{packet, mode}, mode.methodName(packet.Record), func(p *cs.Printer, name string) {
		m := g.newReadMethod(packet.Record, mode)
		m.printAs(p, name, plan.UsesContext(packet.Record), func() {
			if packet.When != nil {
				m.refuseIf(m.condition(model.Negate(packet.When)), cs.Call("r.Unknown", onlyWhen(packet)), "at")
			}
			m.eachFrame(packet, `return r.NoLayout().At(at, "");`, m.framed)
		})
	})
}

func onlyWhen(packet *model.Packet) string {
	return cs.String("this packet exists only when " + packet.When.String())
}

func (m *readMethod) framed(h *model.Header) {
	m.header(h)
	switch {
	case h.Length != nil:
		m.withLength(h)
	case h.FillsInput && !m.nested:
		m.flush()
		m.knownEnd(h)
	default:
		m.body(h.Packet)
		m.trailer(h)
		m.flush()
		if m.isWhole() && !h.Packet.IgnoreTrailing {
			m.about("")
			m.refuseIf("at != r.End", "r.Trailing(at)", "at")
		}
	}
	m.Line("return at;")
}

func (m *readMethod) isWhole() bool { return !m.nested && !m.skims }

func (m *readMethod) header(h *model.Header) {
	for _, field := range h.Fields {
		constant, isConstant := field.Item.(*model.Const)
		split, isSplit := field.Item.(*model.Split)
		switch {
		case isConstant:
			m.about(constant.Name)
			m.constant(constant, field == h.Opcode)
		case isSplit && h.Opcode != nil:
			m.split(split, h.Opcode.Part)
		default:
			m.item(field.Item)
		}
		if isLandmark(h, field) {
			m.headerEnds[field] = m.locals.Add("", "After"+names.Pascal(field.Name))
			m.Linef("int %s = at;", m.headerEnds[field])
		}
	}
}

// body reads a packet's fields. Several frames share them as a method.
func (m *readMethod) body(packet *model.Packet) {
	if packet.Frame == nil {
		m.lenient = packet.Lenient
		m.items(packet.Items)
		m.lenient = false
		return
	}
	m.flush()
	extra := m.extraArguments(packet.Record)
	if m.skims {
		extra += ", marks"
	}
	reader := m.readerOf(packet.Record, readMode{lenient: packet.Lenient, skims: m.skims}, "_Body")
	m.Linef("at = %s(ref r, at, %s%s);", reader, m.byReference("value"), extra)
	m.Line("if (at < 0) return at;")
}

func (m *readMethod) withLength(h *model.Header) {
	m.flush()
	length, outerEnd := h.Length, m.locals.Add("", "OuterEnd")
	m.about(length.Name)
	size := m.checkCount(length.Count(), m.place(length.At))
	if covers := length.Covers; covers.From.After != nil {
		size += " + " + cs.Cast("ulong", cs.Plus(m.place(covers.From)+" - "+m.packetStart(), int64(covers.After)))
	} else if uncounted := covers.From.Offset + covers.After; uncounted > 0 {
		size = fmt.Sprintf("%s + %dUL", size, uncounted)
	}
	m.Linef("int %s = r.End;", outerEnd)
	m.refuseIf("!"+cs.Call("r.Limit", m.packetStart(), cs.Plus("at", int64(h.TrailerBytes())), size), "r.Fault", m.place(length.At))
	m.Gap()
	m.once(func() { m.knownEnd(h) })
	m.Linef("r.End = %s;", outerEnd)
	if m.isWhole() {
		m.about(length.Name)
		m.refuseIf("at != r.End", "r.Trailing(at)", "at")
	}
}

// knownEnd reads the rest of a packet that ends where the reader does: first its trailer, then its fields.
func (m *readMethod) knownEnd(h *model.Header) {
	trailerBytes := h.TrailerBytes()
	if trailerBytes > 0 {
		if h.Length == nil { // a length has been checked for room already
			m.about(h.Trailer[0].Name)
			m.refuseIf(fmt.Sprint("r.End - at < ", trailerBytes), cs.Call("r.Cut", "at", trailerBytes), "at")
		}
		fields := m.locals.Add("", "FieldsStart")
		m.Linef("int %s = at;", fields)
		m.Linef("at = r.End - %d;", trailerBytes)
		m.trailer(h)
		m.flush()
		m.Linef("at = %s;", fields)
		m.Linef("r.End -= %d;", trailerBytes)
		m.Gap()
	}
	m.body(h.Packet)
	m.flush()
	m.Gap()
	if !h.Packet.IgnoreTrailing {
		m.about("")
		m.refuseIf("at != r.End", "r.Trailing(at)", "at")
	}
	if trailerBytes > 0 {
		m.Linef("r.End += %d;", trailerBytes)
	}
	if h.Packet.IgnoreTrailing || trailerBytes > 0 {
		m.Line("at = r.End;")
	}
}

func (m *readMethod) trailer(h *model.Header) {
	for _, field := range h.Trailer {
		m.about(field.Name)
		sum := field.Checksum
		switch {
		case sum == nil:
			m.constant(field.Const, false)
		case m.skims:
			m.take(field.Bytes())
		default:
			m.number(sum.Form, func(found bits) bool {
				computed := m.locals.Add(field.Name, "Computed")
				m.statement("ulong %s = %s;", computed, m.checksum(sum, h.Packet.Salt, "r.Data", m.place(sum.From), found.offset))
				m.refuseIf(found.expression+" != "+computed, cs.Call("r.WrongChecksum", found.expression, computed), found.offset)
				return true
			})
		}
	}
}
