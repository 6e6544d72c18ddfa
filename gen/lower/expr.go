package lower

import "github.com/pktgen/pktgen/internal/model"

// Kind is the sort of an expression's value.
type Kind uint8

// The kinds.
const (
	IsBool     Kind = iota
	IsInteger       // of the type's Scalar
	IsLength        // the language's own type for sizes and indexes, which is signed and has at least 32 bits
	IsPosition      // a place in the input or the output
	IsValue         // any other member, or a version
)

// Type is the type of an expression.
type Type struct {
	Kind   Kind
	Scalar model.Scalar // 8, 16, 32 or 64 bits
	Model  model.Type   // of an enum or an IsValue; nil for a version
}

// The types that the lowering itself computes with.
var (
	Bool     = Type{Kind: IsBool}
	Length   = Type{Kind: IsLength}
	Position = Type{Kind: IsPosition}
	Uint64   = unsigned(64)
	Int64    = integer(model.Scalar{Bits: 64, Signed: true})
)

func integer(s model.Scalar) Type { return Type{Kind: IsInteger, Scalar: s.Storage()} }

func unsigned(bits int) Type { return integer(model.Scalar{Bits: bits}) }

// TypeOf returns the type of a member, or of a version for nil.
func TypeOf(t model.Type) Type {
	switch t := t.(type) {
	case *model.Int:
		number := integer(t.Member)
		if t.Enum != nil {
			number.Model = t
		}
		return number
	case *model.Bool:
		return Bool
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return Type{Kind: IsValue, Model: t}
}

// Enum returns the type's enum, or nil.
func (t Type) Enum() *model.Enum {
	if number, ok := t.Model.(*model.Int); ok {
		return number.Enum
	}
	return nil
}

// Expr is a value. Working one out changes nothing and cannot fail.
//
//sumtype:decl
type Expr interface {
	Type() Type
	operands() []Expr
}

// Var is a local or a parameter. Printers name it after its field and its role, as in nameCount.
type Var struct {
	Field, Role string
	Of          Type
}

// Const is a number, a bool as 0 or 1, or a version.
type Const struct {
	model.Literal
	Of     Type
	Digits int // the least, in hexadecimal
}

// Float is a constant of a float's type.
type Float struct {
	Value float64
	Of    *model.Float
}

// Self is the record that the function is for.
type Self struct{ Record *model.Record }

// Member is a member of a record.
type Member struct {
	Of     Expr
	Member *model.Member
}

// Has says whether an optional member is there or, with [Target.KnowsAbsence], whether any has a value.
type Has Member

// Item is an item of a list.
type Item struct {
	List  Expr
	Index *Var
}

// Inside is the value of a nullable that is not null.
type Inside struct{ Nullable Expr }

// Context is a variable of the context.
type Context struct{ Var *model.ContextVar }

// Frame is the header that [Identify] has found, for a nil Header, or else a header to compare that with.
type Frame struct {
	Packet *model.Packet
	Header *model.Header
}

// Binary is one of + - * / % & | ^ << >> == != < <= > >= && ||. Its operands have one type, unless the second is a constant or a count.
// A result that overflows wraps around. A divisor is positive, and a shift's count is a Length within the width.
type Binary struct {
	Op   string
	X, Y Expr
}

// Not negates a bool.
type Not struct{ X Expr }

// Convert gives a number another type, and keeps the low bits that fit. To a float it rounds, and from one it drops the fraction.
type Convert struct {
	X  Expr
	To Type
}

// Apply is a call of a function that every target has.
type Apply struct {
	Function Builtin
	Args     []Expr
	Result   Type
	Charset  model.Charset // for TextUnits
}

// Builtin is the function of an [Apply].
type Builtin string

// The functions, with their arguments.
const (
	Len         Builtin = "len"         // list or bytes
	TextUnits   Builtin = "textUnits"   // text: its code units on the wire
	IsSet       Builtin = "isSet"       // value: it is not zero or empty or, if it is nullable or a union, not null
	IsNamed     Builtin = "isNamed"     // number of a closed enum
	IsNaN       Builtin = "isNaN"       // float
	Floor       Builtin = "floor"       // float of 64 bits: the Int64 at or below it
	Same        Builtin = "same"        // two texts, or two bytes: they are equal
	BitOfBool   Builtin = "bitOfBool"   // bool
	BitsOfFloat Builtin = "bitsOfFloat" // float
	FloatOfBits Builtin = "floatOfBits" // bits
	SignExtend  Builtin = "signExtend"  // bits, of which only the lowest count; constant width
	Zigzag      Builtin = "zigzag"      // Int64
	Unzigzag    Builtin = "unzigzag"    // Uint64
	VarintSize  Builtin = "varintSize"  // Uint64
	SelfCounted Builtin = "selfCounted" // length, offset: the length plus the bytes of the varint that holds that sum plus the offset
	Min         Builtin = "min"         // two numbers
	Max         Builtin = "max"         // two numbers
	UpTo        Builtin = "upTo"        // Uint64 count, unit: the bytes that so many take, or those that are left if they are fewer
	Distance    Builtin = "distance"    // two positions: the bytes from the first to the second

	Choose     Builtin = "choose"     // bool, two numbers: the first if it holds. Both may be worked out
	Quotient   Builtin = "quotient"   // two numbers of 64 bits: it rounds down, wraps around, and is 0 for a divisor of 0
	Remainder  Builtin = "remainder"  // the same: it has the divisor's sign, and is 0 for a divisor of 0
	ShiftLeft  Builtin = "shiftLeft"  // number of 64 bits, Uint64 count of any size
	ShiftRight Builtin = "shiftRight" // the same
	Ones       Builtin = "ones"       // Uint64: its set bits
	OnesOfAll  Builtin = "onesOfAll"  // bytes or a list of integers, their constant width: the set bits of all
	OrZero     Builtin = "orZero"     // nullable: its value, or zero or empty for null
	TagOf      Builtin = "tagOf"      // union: the tag of its case, or 0 if it has none
	GUIDOf     Builtin = "guidOf"     // two Uint64: the GUID whose text has their digits
	GUIDHigh   Builtin = "guidHigh"   // GUID: the first of those
	GUIDLow    Builtin = "guidLow"    // GUID: the second
)

// Left is the number of bytes from the cursor to the end of the input, or of the innermost [Limit].
type Left struct{}

// Here is the position of the cursor, plus Offset bytes unless that is nil.
type Here struct{ Offset Expr }

// InPacket is the position of a place in the packet's header, which is all there. [Peek] tells the width of a converted number before it.
type InPacket struct{ Place model.Place }

// Load is the word at a position.
type Load struct {
	Word model.Word
	At   Expr
}

// Bits is a Uint64 with at least 57 bits of the input, from the Int64 Bit on, which counts from the cursor. The first is
// its lowest if the order is Little, and else its highest. Its other bits, and any that the input lacks, may be anything.
type Bits struct {
	Bit   Expr
	Order model.Endian
}

// BitField is a Uint64 with just Width bits of the input, which are there, from the Int64 Bit on. They are at most a [NarrowPiece].
type BitField struct {
	Bit   Expr
	Width int
	Order model.Endian
}

// Holds says whether some bytes are at a position, which has room for them.
type Holds struct {
	At    Expr
	Bytes []byte
}

// Before says that there are bytes enough for a terminator, and that they are something else.
type Before struct{ Terminator []byte }

// Checksum is that of the packet's bytes from the checksum's start up to the cursor, and of a salt.
type Checksum struct {
	*model.Checksum
	Salt []byte
}

// SizeOf is the result of a function of the mode Size.
type SizeOf struct{ Call *Call }

func (v *Var) Type() Type    { return v.Of }
func (c Const) Type() Type   { return c.Of }
func (f Float) Type() Type   { return TypeOf(f.Of) }
func (s Self) Type() Type    { return TypeOf(&model.Struct{Record: s.Record}) }
func (m Member) Type() Type  { return TypeOf(m.Member.Type) }
func (Has) Type() Type       { return Bool }
func (i Item) Type() Type    { return TypeOf(i.List.Type().Model.(*model.List).Item) }
func (i Inside) Type() Type  { return TypeOf(model.NotNull(i.Nullable.Type().Model)) }
func (c Context) Type() Type { return TypeOf(c.Var.Type) }
func (f Frame) Type() Type   { return TypeOf(f.Packet.Frame.Type) }
func (Not) Type() Type       { return Bool }
func (c Convert) Type() Type { return c.To }
func (a Apply) Type() Type   { return a.Result }
func (Left) Type() Type      { return Length }
func (Here) Type() Type      { return Position }
func (InPacket) Type() Type  { return Position }
func (l Load) Type() Type    { return unsigned(l.Word.Scalar.Bits) }
func (Bits) Type() Type      { return Uint64 }
func (BitField) Type() Type  { return Uint64 }
func (Holds) Type() Type     { return Bool }
func (Before) Type() Type    { return Bool }
func (Checksum) Type() Type  { return Uint64 }
func (SizeOf) Type() Type    { return Length }

func (b Binary) Type() Type {
	if _, compares := opposites[b.Op]; compares {
		return Bool
	}
	return b.X.Type()
}

func (*Var) operands() []Expr       { return nil }
func (Const) operands() []Expr      { return nil }
func (Float) operands() []Expr      { return nil }
func (Self) operands() []Expr       { return nil }
func (m Member) operands() []Expr   { return []Expr{m.Of} }
func (h Has) operands() []Expr      { return []Expr{h.Of} }
func (i Item) operands() []Expr     { return []Expr{i.List, i.Index} }
func (i Inside) operands() []Expr   { return []Expr{i.Nullable} }
func (Context) operands() []Expr    { return nil }
func (Frame) operands() []Expr      { return nil }
func (b Binary) operands() []Expr   { return []Expr{b.X, b.Y} }
func (n Not) operands() []Expr      { return []Expr{n.X} }
func (c Convert) operands() []Expr  { return []Expr{c.X} }
func (a Apply) operands() []Expr    { return a.Args }
func (Left) operands() []Expr       { return nil }
func (h Here) operands() []Expr     { return []Expr{h.Offset} }
func (InPacket) operands() []Expr   { return nil }
func (l Load) operands() []Expr     { return []Expr{l.At} }
func (b Bits) operands() []Expr     { return []Expr{b.Bit} }
func (b BitField) operands() []Expr { return []Expr{b.Bit} }
func (h Holds) operands() []Expr    { return []Expr{h.At} }
func (Before) operands() []Expr     { return nil }
func (Checksum) operands() []Expr   { return nil }

func (s SizeOf) operands() []Expr {
	exprs, _ := s.Call.parts()
	return exprs
}
