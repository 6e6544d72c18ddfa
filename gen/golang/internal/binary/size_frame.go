package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// packet measures a header, a body and a trailer.
func (m *measurer) packet(p *model.Packet) {
	framing := func(h *model.Header) model.Size { return h.Width.Plus(model.Exactly(h.TrailerBytes())) }
	if !slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return framing(h) != model.Exactly(framing(p.Headers[0]).Min) }) {
		m.constant += framing(p.Headers[0]).Min
		m.items(p.Items)
		return
	}
	var body typed
	if slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Length != nil && !h.Length.Width.Fixed() }) {
		body = m.apart("body", func() { m.items(p.Items) })
	} else {
		m.items(p.Items)
	}
	m.eachFrame(p, func(h *model.Header) { m.frame(h, body) }, nil)
}

// frame measures a header and a trailer around a body, whose size only a varint length needs.
func (m *measurer) frame(h *model.Header, body typed) {
	fields := func(fields []*model.HeaderField) {
		for _, field := range fields {
			if field == h.Length {
				m.constant += field.Width.Min
			} else {
				m.items([]model.Item{field.Item})
			}
		}
	}
	if h.Length == nil || h.Length.Width.Fixed() {
		m.add(func() {
			m.constant += h.TrailerBytes()
			fields(h.Fields)
		})
		return
	}
	t, at := h.Length.Count().Int, slices.Index(h.Fields, h.Length)
	measureAll := func() {
		m.constant += h.TrailerBytes()
		fields(h.Fields[:at])
		fields(h.Fields[at+1:])
	}
	counted, _ := m.sum(func() {
		m.terms = append(m.terms, body.code())
		switch h.Length.Covers.Of {
		case model.OfPacket:
			measureAll()
		case model.OfRest:
			m.constant += h.TrailerBytes()
			fields(h.Fields[at+1:])
		case model.OfBody:
		}
	})
	if countsItself(h.Length) {
		counted = spell.Apply("selfCounted", counted, spell.Number(model.Signed(t.Offset), false))
	}
	length := typed{code: func() *jen.Statement { return jen.Add(counted) }, typeName: "int", compound: true}
	m.add(func() {
		measureAll()
		m.terms = append(m.terms, varintSize(t.Form, countOnWire(t, length)))
	})
}
