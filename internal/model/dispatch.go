package model

// Dispatch is a node of the tree that finds a packet from its first bytes.
//
// A node with a Header is a leaf. A node with When goes to Then if that holds, and otherwise to Default;
// with no Default the opcode is unknown. Such nodes come before all others. At any other node:
//  1. If Length is set, read it. If the packet then ends before the node's number can, go to
//     Default; with no Default the length is a bad value. With MayEnd, go to Default if the input does.
//  2. Read a number of that Form at that place, and keep the bits of Mask. Go to the case with
//     that value or to Default; with neither the opcode is unknown.
//
// Input that ends before a read is truncated. A leaf's constants have all been matched.
// One header may be at several leaves.
type Dispatch struct {
	Header *Header

	When Cond // on the context alone
	Then *Dispatch

	Field   string // the header field that is read, for errors
	At      Place
	Form    Form           // unsigned: a Word of 1, 2, 4 or 8 bytes, or a Varint without Zigzag
	Mask    uint64         // all of Form's bits, unless Form is one byte of a split word. Values are not shifted down
	Length  *HeaderField   // it lies before At, and is not OfBody
	MayEnd  bool           // a datagram at Default may be too short to hold the number
	Cases   []DispatchCase // in ascending order; there may be none
	Default *Dispatch

	// Unknown is set, in a node with no Default, if every frame that could hold an unknown opcode here has the
	// same length field. The size of such a packet is then known, as if it had this header; only decoding it fails.
	// Use only the header's Length, Width and Trailer.
	Unknown *Header
}

// DispatchCase is one value of a node's bytes.
type DispatchCase struct {
	Value uint64
	Next  *Dispatch
}

// Masked reports whether a node looks at only some bits of its number.
func (d *Dispatch) Masked() bool { return d.Mask != d.Form.Holds().Mask() }
