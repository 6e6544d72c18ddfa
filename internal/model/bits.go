package model

import "fmt"

// Bits is a block whose items are one string of bits. It starts on a byte, and zeros fill its last one; a decoder
// does not look at those. If Order is Little, the first item lies in the lowest bits of the first byte, and a number's
// lowest bit comes first. If it is Big, both are the highest.
//
// The block holds only *Field, *Const, *Count, *Choice and *Bits, and these are their types:
//
//   - A number has the form of a BitField or a BitRange, and takes [Width] bits.
//   - Text and bytes have any prefix count in bits, then zeros up to the next byte, and then what they have outside a block.
//     A constant of text or bytes has no count.
//   - A list is Fixed or Counted, and is not Packed. Each item takes at least one bit.
//   - A struct or a union is InBits. A union's Tag and a nullable's Flag are numbers as above.
//   - A GUID is zeros up to the next byte, and then its bytes.
//
// No extent has sentinels. A count that lies apart may stand before the block. The offset of a field is that of the byte
// with its first bit, or of the byte before which it stands if it has none. For [Leniency], the end is where no bit is left,
// and a list's count is checked as strictly as ever.
type Bits struct {
	Decl  // Name is the first field's
	Order Endian
	Items []Item
}

// BitOrderName spells the order of a bits block as a schema does.
func BitOrderName(order Endian) string { return [...]string{Big: "msb", Little: "lsb"}[order] }

// Layout is a struct's wire form inside a bits block of either order. Its fields carry the struct's own members.
type Layout struct {
	Items []Item
	Size  BitSize // over all contexts
}

// Items returns the struct's wire form in this place.
func (t *Struct) Items() []Item {
	if t.InBits {
		return t.Record.InBits.Items
	}
	return t.Record.Items
}

// Unpacked returns a Packed list as it stands inside its block.
func (t *List) Unpacked() *List {
	inner := *t
	inner.Packed, inner.BitOrder = false, Big
	return &inner
}

// BitRange is an integer in a bits block that is sent as its distance from Min, which is unsigned.
// A distance that leads out of Scalar is a bad value. Where Min is 0 a BitField is used, unless there are no bits.
type BitRange struct {
	Scalar Scalar // the type in code
	Min    Num
	Bits   int // 0 to 64
}

func (BitRange) isForm() {}

func (r BitRange) Holds() Scalar  { return r.Scalar }
func (r BitRange) Size() Size     { return Exactly((r.Bits + 7) / 8) }
func (r BitRange) String() string { return fmt.Sprintf("%d bits from %s", r.Bits, r.Min) }

func (r BitRange) Range() Range {
	room := Range{r.Min, r.Scalar.Range().Max}.Span()
	return Range{r.Min, r.Scalar.FromBits(r.Min.Bits() + min(room, Scalar{Bits: r.Bits}.Mask()))}
}

// Width returns the bits that a number takes in a bits block.
func Width(form Form) int {
	switch form := form.(type) {
	case BitField:
		return form.Scalar.Bits
	case BitRange:
		return form.Bits
	case Word, Varint, Token, *Converted:
	}
	panic(Unhandled{form})
}

// BitsOf returns the bits that stand for a number in a bits block, given its two's complement.
func BitsOf(form Form, number uint64) uint64 {
	switch form := form.(type) {
	case BitRange:
		number -= form.Min.Bits()
	case BitField, Word, Varint, Token, *Converted:
	}
	return number & Scalar{Bits: Width(form)}.Mask()
}

// IsBitForm reports whether a form can stand only in a bits block or a split word. It is false for nil.
func IsBitForm(form Form) bool {
	switch form.(type) {
	case BitField, BitRange:
		return true
	case Word, Varint, Token, *Converted:
	}
	return false
}
