package interp

import "github.com/pktgen/pktgen/internal/model"

func (c Codec) encodeBinary(m Message, faults Faults) ([]byte, *Error) {
	e := &encoder{
		place: place{packet: m.Packet.Name, showSecrets: c.ShowSecrets}, scope: scope{context: c.Context, anyDepth: faults.AnyDepth},
		faults: faults, slots: map[apart]slot{},
	}
	if err := c.checkContext(m.Packet.Name, -1); err != nil {
		return nil, err
	}
	if !m.Packet.ExistsIn(c.Context) {
		return nil, e.refuse("%s", absent(m.Packet))
	}
	header, err := c.headerToWrite(m.Packet, m.Value, e)
	if err == nil {
		err = e.framed(header, m.Value)
	}
	b := e.bytes()
	if most := m.Packet.MaxSize; err == nil && most > 0 && len(b) > most && !faults.AnySize {
		return nil, e.refuse("%s", tooLarge(len(b), most))
	}
	if err != nil || !header.Contested {
		return b, err
	}
	for _, sides := range header.MustWinOn() {
		if _, err := c.winner(m.Packet, []*model.Header{header}, sides, b); err != nil {
			err.Kind, err.Offset, err.Path = BadValue, -1, ""
			if header.CatchAll() {
				err.Path = header.Opcode.Name
			}
			return nil, err
		}
	}
	return b, nil
}

// framed writes a header, its body and its trailer.
func (e *encoder) framed(h *model.Header, value *model.StructValue) *Error {
	p := h.Packet
	packet, err := e.aside(func() *Error {
		return e.record(p.Record, value, func() *Error { return e.headerAndBody(h) })
	})
	if err != nil {
		return err
	}
	for _, field := range h.Trailer {
		if sum := field.Checksum; sum != nil {
			packet = appendNumber(packet, sum.Form, expectedSum(sum, packet, p.Salt))
		} else {
			packet = append(packet, field.Const.Bytes...)
		}
	}
	e.write(packet)
	return nil
}

func (e *encoder) headerAndBody(h *model.Header) *Error {
	for _, field := range h.Fields {
		if err := e.item(field.Item); err != nil {
			return err
		}
	}
	body, err := e.block(h.Packet.Items)
	e.write(body)
	if err != nil || h.Length == nil {
		return err
	}
	// A length that counts its own bytes may grow wider for that.
	count, covers := h.Length.Count(), h.Length.Covers
	e.writeCount(count, count.Int.Form.Range().Min.Bits())
	for stated := -1; ; {
		written := e.bytes()
		from, _ := headerBytes{written}.offset(covers.From) // the header is whole
		length := len(written) + h.TrailerBytes() - from - covers.After
		if length == stated {
			return nil
		}
		stated = length
		if err := e.within(h.Length.Name, func() *Error { return e.count(count, length) }); err != nil {
			return err
		}
	}
}
