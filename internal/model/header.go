package model

// Header is a frame as one packet uses it. It has a fixed size and does not depend on the context.
type Header struct {
	Frame  Decl
	Packet *Packet
	Size   int
	Fields []*HeaderField

	Length *HeaderField // or nil
	Opcode *HeaderField // or nil. Its Item is a *Const, or a *Field for `opcode: else`

	// Contested says that a longer header can match this packet's bytes. Whoever encodes it or decodes it by its type,
	// other than nested, must run dispatch on the bytes, and refuse them unless it wins on a side that sends it.
	Contested bool
}

// HeaderField is an item at a known place. Item is a *Const, a *Pad, a *Field of
// *Int, *Bool or *Float, or the *Count of the whole packet's bytes.
type HeaderField struct {
	Name         string
	Offset, Size int
	Item         Item
}

// Count returns the length field's count.
func (f *HeaderField) Count() *Count { return f.Item.(*Count) }

// CatchAll reports whether the packet says `opcode: else`.
func (h *Header) CatchAll() bool {
	if h.Opcode == nil {
		return false
	}
	_, isMember := h.Opcode.Item.(*Field)
	return isMember
}

// Dispatch is a node of the tree that finds a packet from its first bytes.
//
// A node with a Header is a leaf. At any other node:
//  1. If Length is set, read it. If the packet then ends before Offset+Size, go to
//     Default; with no Default the length is a bad value.
//  2. Read Size bytes at Offset, and go to the case with that value or to Default;
//     with neither the opcode is unknown.
//
// Input that ends before a read is truncated. A leaf's constants have all been matched.
type Dispatch struct {
	Header *Header

	Field        string // the header field that is read, for errors
	Offset, Size int    // Size is 1, 2, 4 or 8
	Endian       Endian
	Length       *HeaderField   // it lies before Offset
	Cases        []DispatchCase // in ascending order
	Default      *Dispatch
}

// DispatchCase is one value of a node's bytes.
type DispatchCase struct {
	Value uint64
	Next  *Dispatch
}
