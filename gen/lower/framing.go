package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Delimiter is what tells a reader of a stream where a packet ends.
type Delimiter uint8

// The delimiters.
const (
	ByLength  Delimiter = iota // the header's length field
	ByHeader                   // the packet has one size
	ByContext                  // it has one size in each context
	ByContent                  // in some context, only decoding can tell
	ByInput                    // it is a datagram with no length, and so all of the input
)

// Framing says how a packet in one of its frames is cut from a stream.
type Framing struct {
	By Delimiter
	// Sizes are tried in order. ByHeader has one, and the last of ByContext has no condition.
	// ByContent lists the contexts, if any, in which the size is known without decoding.
	Sizes []model.SizeCase
	// Decodes says, with ByContent, that no skim can tell, because a formula reads a list, text or a nullable. A stream
	// then decodes the packet anew whenever more bytes have come.
	Decodes bool
}

// FramingOf works out a header's framing.
func FramingOf(s *model.Schema, h *model.Header) Framing {
	if h.Length != nil {
		return Framing{By: ByLength}
	}
	if h.FillsInput {
		return Framing{By: ByInput}
	}
	defaults := s.DefaultContext()
	sizes, fixed := h.FixedSizes(defaults)
	switch {
	case fixed && len(sizes) == 1:
		return Framing{By: ByHeader, Sizes: sizes}
	case fixed:
		return Framing{By: ByContext, Sizes: sizes}
	}
	for _, region := range h.Packet.Breaks.Regions(defaults) {
		if size := model.SizesIn(region.Sample).Packet(h); size.Fixed() {
			sizes = append(sizes, model.SizeCase{When: region.Cond(), Bytes: size.Min})
		}
	}
	return Framing{By: ByContent, Sizes: sizes, Decodes: !canSkim(h.Packet.Record)}
}

// statesLength reports whether any of a packet's frames has a length field.
func statesLength(p *model.Packet) bool {
	return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Length != nil })
}

// Contested reports whether a longer header can match the packet in any of its frames.
func Contested(p *model.Packet) bool {
	return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Contested })
}

// HasStates reports whether the context decides which packet a header stands for.
func HasStates(s *model.Schema) bool {
	return slices.ContainsFunc(s.Packets, func(p *model.Packet) bool { return p.When != nil })
}

// UsesContext reports whether the context changes a record's layout, so that its codec must be given one.
func UsesContext(r *model.Record) bool { return len(r.Breaks) > 0 }
