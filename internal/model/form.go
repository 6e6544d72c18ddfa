package model

// Form is how a number or a bool lies on the wire. Forms compare with ==.
//
// Code that reads, writes or compares numbers switches over the forms, and the
// linter refuses a switch that leaves one out.
//
//sumtype:decl
type Form interface {
	// Holds returns the type of the numbers that the form can carry.
	Holds() Scalar
	// Range returns those numbers. A form need not have all that their type does.
	Range() Range
	// Size returns the bytes that the form takes when it stands alone.
	Size() Size
	// String spells the form as a schema does, without a byte order.
	String() string
	isForm()
}

// Word is a fixed number of whole bytes, from 1 to 8. A word of one byte is always Big.
type Word struct {
	Scalar Scalar
	Endian Endian
}

// Varint is LEB128: seven bits to a byte, the lowest first, with the top bit set in all bytes but the last.
// It holds the two's complement at Scalar's width or, with Zigzag, 0 -1 1 -2 as 0 1 2 3. A writer uses the
// shortest form. A reader takes a padded one of up to Size().Max bytes; more bytes or bits are a bad value.
type Varint struct {
	Scalar Scalar // of 8, 16, 32 or 64 bits; signed with Zigzag
	Zigzag bool
}

// BitField is some bits of a split word or of a bits block, which place them. It holds the two's complement.
type BitField struct{ Scalar Scalar }

// Token is a MessagePack integer or bool, which states its own width. A context's
// numbers, which are never sent, have this form too.
type Token struct{ Scalar Scalar }

func (Word) isForm()     {}
func (Varint) isForm()   {}
func (BitField) isForm() {}
func (Token) isForm()    {}

// Byte is the form of one unsigned byte.
var Byte = Word{Scalar: U8}

// Bytes returns the word's width.
func (w Word) Bytes() int { return w.Scalar.Bits / 8 }

// OrderOf returns a form's byte order. It is Big for a form that has none, and for nil.
func OrderOf(form Form) Endian {
	switch form := form.(type) {
	case Word:
		return form.Endian
	case Varint, BitField, BitRange, Token, *Converted:
	}
	return Big
}

// RequireToken stops a MessagePack back end at a number in any form but MessagePack's own.
func RequireToken(form Form) {
	switch form.(type) {
	case Token:
		return
	case Word, Varint, BitField, BitRange, *Converted:
	}
	panic(Unhandled{form})
}

func (w Word) Holds() Scalar     { return w.Scalar }
func (v Varint) Holds() Scalar   { return v.Scalar }
func (f BitField) Holds() Scalar { return f.Scalar }
func (t Token) Holds() Scalar    { return t.Scalar }

func (w Word) Range() Range     { return w.Scalar.Range() }
func (v Varint) Range() Range   { return v.Scalar.Range() }
func (f BitField) Range() Range { return f.Scalar.Range() }
func (t Token) Range() Range    { return t.Scalar.Range() }

func (w Word) Size() Size     { return Exactly(w.Bytes()) }
func (v Varint) Size() Size   { return Size{1, (v.Scalar.Bits + 6) / 7} }
func (f BitField) Size() Size { return Exactly((f.Scalar.Bits + 7) / 8) }
func (Token) Size() Size      { return Size{1, 9} }

func (w Word) String() string     { return w.Scalar.String() }
func (f BitField) String() string { return f.Scalar.String() }
func (t Token) String() string    { return t.Scalar.String() }

func (v Varint) String() string {
	if v.Zigzag {
		return "zigzag"
	}
	return "varint"
}
