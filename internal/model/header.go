package model

// Header is a frame as one packet uses it. It does not depend on the context.
type Header struct {
	Frame  Decl
	Packet *Packet
	Width  Size
	Fields []*HeaderField

	FrameFrom Direction // the frame's `from`, or zero. See Senders

	Length *HeaderField // or nil
	Opcode *HeaderField // or nil. It is a constant, or a member for `opcode: else`

	// Trailer follows the packet's last field. Where the packet's end is known beforehand, from Length or
	// FillsInput, it is the last bytes: a decoder checks it before the fields, which end where it starts.
	Trailer []*TrailerField

	// FillsInput says that the packet is a datagram with no Length, so that it ends where the input does.
	// That does not hold for a nested packet, which ends with its fields and its trailer.
	FillsInput bool

	// Contested says that a longer header can match this packet's bytes. Whoever encodes it or decodes it by its type,
	// other than nested, must run dispatch on the bytes, and refuse them unless it wins on a side that sends it.
	Contested bool
}

// Place is where something starts in a header: Offset bytes past the end of After, or past the packet's start.
type Place struct {
	After  *HeaderField // the last field before this place whose width varies, or nil
	Offset int
}

// Plus returns the place that is n bytes further on.
func (p Place) Plus(n int) Place { return Place{p.After, p.Offset + n} }

// Least returns the fewest bytes that can come before the place.
func (p Place) Least() int {
	if p.After == nil {
		return p.Offset
	}
	return p.After.At.Least() + p.After.Width.Min + p.Offset
}

// Same reports whether a reader finds two places in the same way, even if they are in different headers.
func (p Place) Same(q Place) bool {
	if p.After == nil || q.After == nil {
		return p == q
	}
	return p.Offset == q.Offset && p.After.Width == q.After.Width && p.After.At.Same(q.After.At) &&
		ConvertedOf(p.After.Form()) == ConvertedOf(q.After.Form())
}

// HeaderField is an item of a header. Item is a *Const, a *Pad, a *Split, a *Field of
// *Int, *Bool or *Float, or the *Count of the length. Only a Varint or a *Converted makes its width vary.
type HeaderField struct {
	Name  string
	At    Place
	Width Size
	Item  Item

	// Part is set in a Header's Length or Opcode that is only some bits of a word. Such a
	// field is not in Header.Fields, and the one that is has the same At, Width and Item.
	Part *Part

	Covers Coverage // of a length
}

// End returns the place just past the field.
func (f *HeaderField) End() Place {
	if f.Width.Fixed() {
		return f.At.Plus(f.Width.Min)
	}
	return Place{After: f}
}

// Count returns the length field's count.
func (f *HeaderField) Count() *Count {
	if f.Part != nil {
		return f.Part.Count
	}
	return f.Item.(*Count)
}

// Form returns how the number that fills the field lies on the wire: for a Part, that is its
// whole word. It returns nil for what is no integer or bool.
func (f *HeaderField) Form() Form {
	switch item := f.Item.(type) {
	case *Field:
		return FormOf(item.Type)
	case *Const:
		return FormOf(item.Type)
	case *Count:
		return item.Int.Form
	case *Split:
		return item.Form
	case *Pad, *Choice, *Sized, *Zlib, *Bits, *Tail:
	}
	return nil
}

// Span is what a length counts.
type Span uint8

// The spans.
const (
	OfPacket Span = iota // all of it
	OfRest               // all that follows the length field
	OfBody               // what lies between the header and the trailer
)

var spanNames = map[Span]string{OfPacket: "packet", OfRest: "rest", OfBody: "body"}

func (s Span) String() string { return spanNames[s] }

// IsWholePacket reports whether the length is the packet's size.
func (s Span) IsWholePacket() bool {
	switch s {
	case OfPacket:
		return true
	case OfRest, OfBody:
		return false
	}
	panic(Unhandled{s})
}

// IsBodyAlone reports whether the length leaves out the rest of the header, and so says nothing about it.
func (s Span) IsBodyAlone() bool {
	switch s {
	case OfBody:
		return true
	case OfPacket, OfRest:
		return false
	}
	panic(Unhandled{s})
}

// Coverage turns a length into a packet's size, which is the offset of From, plus the length, plus After.
// A size that leaves no room for the header and the trailer is a bad value of the length field.
//
// A Varint that is OfPacket counts its own bytes, so an encoder takes the fewest that can hold the sum.
type Coverage struct {
	Of    Span
	From  Place // where the counted bytes start
	After int   // the bytes of the packet that follow them
}

// End returns the place where the packet's fields start.
func (h *Header) End() Place { return h.Fields[len(h.Fields)-1].End() }

// CatchAll reports whether the packet says `opcode: else`.
func (h *Header) CatchAll() bool {
	if h.Opcode == nil {
		return false
	}
	if h.Opcode.Part != nil {
		return h.Opcode.Part.Member != nil
	}
	_, isMember := h.Opcode.Item.(*Field)
	return isMember
}

// OpcodeValue returns the header's opcode and its type. The type is nil for a catch-all, or if the frame has no opcode.
func (h *Header) OpcodeValue() (Num, *Int) {
	if h.Opcode == nil || h.CatchAll() {
		return Num{}, nil
	}
	if part := h.Opcode.Part; part != nil {
		t := part.Type.(*Int)
		return t.Form.Holds().FromBits(*part.Const).Plus(-t.Offset), t
	}
	constant := h.Opcode.Item.(*Const)
	return constant.Value.(Num), constant.Type.(*Int)
}
