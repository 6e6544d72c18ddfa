package model

import "slices"

// Senders returns the sides that send the packet with this header.
func (h *Header) Senders() Direction {
	if h.FrameFrom == 0 {
		return h.Packet.From
	}
	return h.Packet.From & h.FrameFrom
}

// Sender returns one side whose reader finds this header.
func (h *Header) Sender() Direction {
	if h.Senders() == FromBoth {
		return FromServer
	}
	return h.Senders()
}

// HeadersFrom returns the headers that any of some sides use.
func (p *Packet) HeadersFrom(sides Direction) []*Header {
	return slices.DeleteFunc(slices.Clone(p.Headers), func(h *Header) bool { return !h.Senders().Has(sides) })
}

// Sided reports whether both sides send the packet, and not with the same headers. An encoder that knows its sender then
// takes the first header of that side, unless the frame member names another of them. Any other encoder goes by the member.
func (p *Packet) Sided() bool {
	return slices.ContainsFunc(p.Headers, func(h *Header) bool { return h.Senders() != p.From })
}

// FrameValue returns the value of the frame member that names the header. In a Sided packet zero names none.
func (h *Header) FrameValue() Num {
	index := slices.Index(h.Packet.Headers, h)
	if h.Packet.Sided() {
		index++
	}
	return Signed(int64(index))
}

// HeaderOf returns the header that a value of the packet names, or nil.
func (p *Packet) HeaderOf(value *StructValue) *Header {
	for _, h := range p.Headers {
		if p.Frame == nil || h.FrameValue() == NumOf(value.Members[p.Frame.Index]) {
			return h
		}
	}
	return nil
}

// FrameChoices lists the headers of a Sided packet for a message, each as spell names it.
func (p *Packet) FrameChoices(spell func(*Header) string) string {
	return spell(p.HeadersFrom(FromServer)[0]) + " for the server or " + spell(p.HeadersFrom(FromClient)[0]) + " for the client"
}

// MustWinOn returns where dispatch has to find a Contested header: for each entry, on one of its sides.
func (h *Header) MustWinOn() []Direction {
	if h.Packet.Sided() && h.Senders() == FromBoth { // or else one side might read it as the packet's other header
		return []Direction{FromServer, FromClient}
	}
	return []Direction{h.Senders()}
}
