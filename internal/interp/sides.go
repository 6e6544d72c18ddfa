package interp

import "github.com/pktgen/pktgen/internal/model"

// ForValue returns the codec with the sender that a value's frame member implies, so that DecodeAs reads that value's bytes.
func (c Codec) ForValue(p *model.Packet, value *model.StructValue) Codec {
	if p.Sided() && p.HeaderOf(value) != nil {
		c.Sender = p.HeaderOf(value).Sender()
	}
	return c
}

// knowsSender reports whether the codec can pick among the headers of a packet by their sides.
func (c Codec) knowsSender(p *model.Packet) bool {
	return p.Sided() && (c.Sender == model.FromServer || c.Sender == model.FromClient)
}

// headerToWrite returns the header that a value names or, if that is not for the codec's sender, the first that is.
func (c Codec) headerToWrite(p *model.Packet, value *model.StructValue, e *encoder) (*model.Header, *Error) {
	h := p.HeaderOf(value)
	if p.Frame == nil {
		return h, nil
	}
	named := model.NumOf(value.Members[p.Frame.Index])
	switch {
	case h == nil && (!named.IsZero() || !p.Sided()):
		return nil, e.refuseAt(p.Frame.Name, "there is no frame %d", named.Bits())
	case c.knowsSender(p) && (h == nil || !h.Senders().Has(c.Sender)):
		return p.HeadersFrom(c.Sender)[0], nil
	case h == nil:
		return nil, e.refuseAt(p.Frame.Name, "each side has its own header, and none is chosen: set frame to %s",
			p.FrameChoices(func(h *model.Header) string { return h.Frame.Name }))
	}
	return h, nil
}
