package model

import "fmt"

// TrailerField is a constant or a checksum after a packet's fields. Its width is fixed.
type TrailerField struct {
	Decl
	Const    *Const // or nil
	Checksum *Checksum
}

// Bytes returns the field's width.
func (f *TrailerField) Bytes() int {
	if f.Const != nil {
		return len(f.Const.Bytes)
	}
	return f.Checksum.Form.Bytes()
}

// TrailerBytes returns the width of the whole trailer.
func (h *Header) TrailerBytes() (n int) {
	for _, field := range h.Trailer {
		n += field.Bytes()
	}
	return n
}

// Checksum is computed over the packet's bytes from a place in its header up to the
// checksum itself, and then over the packet's Salt. A wrong one is a bad value.
type Checksum struct {
	Form      Word // unsigned, and wide enough for the result
	Algorithm Algorithm
	From      Place
	FromName  string // as the schema says it; empty for the first byte
}

// Algorithm is a way to compute a checksum: CRC, Sum or Xor8. Algorithms compare with ==.
//
//sumtype:decl
type Algorithm interface {
	// String returns the algorithm's name or, if it has none, its parameters.
	String() string
	// Bits returns the width of the result.
	Bits() int
	isAlgorithm()
}

// CRC has the parameters of the Rocksoft model. Poly and Init are not reflected, and Reflect is for both input and output.
type CRC struct {
	Width              int // 1 to 64 bits
	Poly, Init, XorOut uint64
	Reflect            bool
}

// Sum is the low bits of the sum of the bytes, once that is finished.
type Sum struct {
	Width  int // 8 or 16 bits
	Finish Finish
}

// Finish is what is done to a sum before it is sent.
type Finish uint8

// The ways to finish a sum.
const (
	AsIs     Finish = iota
	Negated         // two's complement
	Inverted        // ones' complement
)

// Sums are those that a schema can give by name.
var Sums = []Sum{{8, AsIs}, {8, Negated}, {8, Inverted}, {16, AsIs}, {16, Negated}, {16, Inverted}}

// Mask returns the bits of the result.
func (s Sum) Mask() uint64 { return 1<<s.Width - 1 }

// Xor8 is the exclusive or of the bytes.
type Xor8 struct{}

func (CRC) isAlgorithm()  {}
func (Sum) isAlgorithm()  {}
func (Xor8) isAlgorithm() {}

func (c CRC) Bits() int { return c.Width }
func (s Sum) Bits() int { return s.Width }
func (Xor8) Bits() int  { return 8 }

// NamedCRCs are those that a schema can give by name.
var NamedCRCs = map[string]CRC{
	"crc32":             {Width: 32, Poly: 0x04C11DB7, Init: 0xFFFFFFFF, XorOut: 0xFFFFFFFF, Reflect: true},
	"crc32c":            {Width: 32, Poly: 0x1EDC6F41, Init: 0xFFFFFFFF, XorOut: 0xFFFFFFFF, Reflect: true},
	"crc16-modbus":      {Width: 16, Poly: 0x8005, Init: 0xFFFF, Reflect: true},
	"crc16-xmodem":      {Width: 16, Poly: 0x1021},
	"crc16-ccitt-false": {Width: 16, Poly: 0x1021, Init: 0xFFFF},
	"crc16-mcrf4xx":     {Width: 16, Poly: 0x1021, Init: 0xFFFF, Reflect: true},
	"crc8":              {Width: 8, Poly: 0x07},
}

func (c CRC) String() string {
	for name, named := range NamedCRCs {
		if named == c {
			return name
		}
	}
	return spell("CRC", when(true, "width %d, poly 0x%X", c.Width, c.Poly), when(c.Init != 0, "init 0x%X", c.Init),
		when(c.Reflect, "reflected"), when(c.XorOut != 0, "xorOut 0x%X", c.XorOut))
}

func (s Sum) String() string {
	return fmt.Sprint("sum", s.Width, map[Finish]string{AsIs: "", Negated: "-negated", Inverted: "-inverted"}[s.Finish])
}

func (Xor8) String() string { return "xor8" }
