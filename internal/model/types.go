package model

// Type is a kind of value and its form on the wire: *Int, *Bool, *Float, *Text, *Bytes, *List, *Struct,
// *Nullable, *Union or *GUID; in binary schemas also *Nested; in MessagePack schemas also *Map, *Timestamp
// and *Any. String spells it much as a schema does.
//
//sumtype:decl
type Type interface {
	String() string
	isType()
}

// Int is an integer, an enum or a set of flags. The wire holds value + Offset.
type Int struct {
	Member Scalar // the type in generated code; Enum.Base if there is an enum
	Narrow int    // the bits of a type such as u48, which is narrower than Member; else 0
	Enum   *Enum  // or nil
	Form   Form
	Offset int64 // if not zero, Member and Form have at most 32 bits

	// Allowed is the values that fit the wire and Member, within the schema's min and max.
	// Encoders refuse any other, and so do decoders unless they are lenient.
	Allowed Range
}

// Decoded returns the values that the wire can stand for.
func (t *Int) Decoded() Range {
	wire := t.Form.Range()
	return Range{wire.Min.Plus(-t.Offset), wire.Max.Plus(-t.Offset)}
}

// Bool is written as 0 or 1. Any other number reads as true.
type Bool struct {
	Form Form
}

// Float is an IEEE 754 number of 32 or 64 bits.
type Float struct {
	Bits  int
	Form  Form   // of its bits, which are unsigned, or of its integer if it has Steps
	Steps *Steps // or nil
	// Min and Max are nil or finite, and exact in a float of this width. With either, NaN is outside them.
	Min, Max *float64
}

// Charset is a text encoding.
type Charset uint8

// The charsets. A MessagePack string is UTF8.
const (
	ASCII Charset = iota
	CP1251
	CP1252
	UTF8
	UTF16BE
	UTF16LE
)

var charsetNames = map[Charset]string{ASCII: "ascii", CP1251: "cp1251", CP1252: "cp1252", UTF8: "utf8", UTF16BE: "utf16be", UTF16LE: "utf16le"}

func (c Charset) String() string { return charsetNames[c] }

// Unit returns the size of a code unit in bytes.
func (c Charset) Unit() int {
	switch c {
	case UTF16BE, UTF16LE:
		return 2
	case ASCII, CP1251, CP1252, UTF8:
		return 1
	}
	panic(Unhandled{c})
}

// Text is a string. Unless it [Text.MayHoldNul], an encoder refuses a NUL,
// a Fixed or lenient text ends at its first, and elsewhere one is a bad value.
type Text struct {
	Charset Charset
	Extent  Extent // NUL-terminated text is Terminated by one zero code unit
	// CountsBytes says that a Counted UTF-16 text counts bytes. A Fixed extent is always in code units.
	CountsBytes bool
	// Nul says that the extent includes a final NUL, which a reader does not insist on. Never with Terminated.
	Nul bool
	// ReadLeniently says that some lenient packet or field holds this text, though others may read it strictly.
	ReadLeniently bool
}

// MayHoldNul reports whether a NUL is a character like any other, since no reader takes it for the text's end.
func (t *Text) MayHoldNul() bool {
	return !t.Extent.IsFixed() && !t.NulTerminated() && !t.Nul && !t.ReadLeniently
}

// Bytes is raw data.
type Bytes struct{ Extent Extent }

// List is a run of items. In a binary schema an item takes at least one byte, and
// at least as many as the terminator, unless the list is packed or in a bits block.
type List struct {
	Item   Type
	Extent Extent

	// Packed says that the list, with its prefix, is a bits block of its own in BitOrder. See [List.Unpacked].
	Packed   bool
	BitOrder Endian

	Array bool // T[] in C#, not List<T>. In MessagePack, Item is then not a plain u8
}

// Struct is a record inside another.
type Struct struct {
	Record *Record
	InBits bool // it stands in a bits block, and so has the record's other layout. See [Struct.Items]
}

// Nested is a whole packet, header included, inside another. It has one header, with a fixed opcode,
// and no When. Unless that header has a length, the packet is not OpenEnded.
type Nested struct{ Packet *Packet }

// Map is a MessagePack map. Key is an *Int, a *Text or a *GUID.
type Map struct{ Key, Value Type }

// Nullable is a value that keeps nil. Elem is not itself Nullable, or in MessagePack a *Union.
type Nullable struct {
	Elem Type
	Flag *Bool // binary: it is sent first, and Elem follows if it is set. A fault in either has this value's path
}

// Union is a value that is one of several structs. Its zero value is nil, and the path of a
// struct's field has the struct's name before it, as in effect.Damage.amount.
//
// In MessagePack it is sent as [key, struct], or nil. As in MessagePack-CSharp, an unknown key or a nil class reads as nil.
//
// In a binary schema it is sent as its Tag, unless it has a From, and then the struct. An encoder refuses nil. A decoder
// refuses an unknown tag, at the union's path and offset. Each use may have its own Union, so compare their UnionDecl.
type Union struct {
	*UnionDecl
	Tag *Int // or nil. It takes the tag of each case
	// From, if set, gives the tag where the union starts. An encoder refuses a case that has another.
	From   Operand
	InBits bool // it stands in a bits block
}

// UnionDecl is what all uses of a union share.
type UnionDecl struct {
	Decl
	Cases []*UnionCase // at least one; keys, tags and structs are unique
	Enum  *Enum        // that names the tags, or nil
}

// UnionCase is one struct of a union. A struct may be in several unions.
type UnionCase struct {
	Key    int32   // MessagePack
	Tag    Num     // in MessagePack, the key
	Bytes  []byte  // of the tag, if the union has its own and that is whole bytes
	Struct *Struct // for its wire form, see [Union.StructOf]
}

// StructOf returns the struct of a case as it stands in this place.
func (t *Union) StructOf(c *UnionCase) *Struct {
	if t.InBits {
		return &Struct{Record: c.Struct.Record, InBits: true}
	}
	return c.Struct
}

// Unset is what every target's encoder says of a binary union that is nil, or none of its cases.
func (t *Union) Unset() string { return "it needs a value: one of the structs of " + t.Name }

// WrongTag is what it says of a case whose tag is not what From gives.
func (t *Union) WrongTag(c *UnionCase) string {
	return "it is " + c.Struct.Record.Name + ", so `" + t.From.String() + "` must be " + (&Literal{Value: c.Tag, Enum: t.Enum}).String()
}

// ByTag returns the case with that tag, or nil.
func (u *UnionDecl) ByTag(tag Num) *UnionCase {
	for _, c := range u.Cases {
		if c.Tag == tag {
			return c
		}
	}
	return nil
}

// Timestamp is MessagePack's extension -1. A time outside the years 1 to 9999 is a bad value.
type Timestamp struct{}

// GUID is a .NET Guid, which MessagePack-CSharp sends as its 36 characters. In a binary schema it is 16 bytes, in the order of its
// text. If Order is Little, each of its first three groups is reversed, as .NET has it. In a bits block it starts on a byte.
type GUID struct{ Order Endian }

// GUIDSize is the bytes of a binary GUID.
const GUIDSize = 16

// Any is one MessagePack value of any kind. Its value is a BytesValue that holds exactly one
// well-formed value, or is empty for nil. Decoders give nil as empty.
type Any struct{}

func (*Int) isType()       {}
func (*Bool) isType()      {}
func (*Float) isType()     {}
func (*Text) isType()      {}
func (*Bytes) isType()     {}
func (*List) isType()      {}
func (*Struct) isType()    {}
func (*Nested) isType()    {}
func (*Map) isType()       {}
func (*Nullable) isType()  {}
func (*Union) isType()     {}
func (*Timestamp) isType() {}
func (*GUID) isType()      {}
func (*Any) isType()       {}

// RecordOf returns the record of a *Struct or *Nested, and otherwise nil.
func RecordOf(t Type) *Record {
	switch t := t.(type) {
	case *Struct:
		return t.Record
	case *Nested:
		return t.Packet.Record
	case *Int, *Bool, *Float, *Text, *Bytes, *List, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return nil
}

// NotNull returns the Elem of a *Nullable, and otherwise t. It is the type that describes any value but null.
func NotNull(t Type) Type {
	switch t := t.(type) {
	case *Nullable:
		return t.Elem
	case *Int, *Bool, *Float, *Text, *Bytes, *List, *Struct, *Nested, *Map, *Union, *Timestamp, *GUID, *Any:
	}
	return t
}

// FormOf returns the form of an *Int or *Bool, and otherwise nil.
func FormOf(t Type) Form {
	switch t := t.(type) {
	case *Int:
		return t.Form
	case *Bool:
		return t.Form
	case *Float, *Text, *Bytes, *List, *Struct, *Nested, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return nil
}

// NumberForm is FormOf, but also for a *Float.
func NumberForm(t Type) Form {
	if float, ok := t.(*Float); ok {
		return float.Form
	}
	return FormOf(t)
}

// ExtentOf returns the extent of a *Text, *Bytes or *List, and otherwise nil.
func ExtentOf(t Type) *Extent {
	switch t := t.(type) {
	case *Text:
		return &t.Extent
	case *Bytes:
		return &t.Extent
	case *List:
		return &t.Extent
	case *Int, *Bool, *Float, *Struct, *Nested, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return nil
}

// SameInCode reports whether two types give a member the same type in every target.
func SameInCode(a, b Type) bool {
	switch a := a.(type) {
	case *Int:
		b, ok := b.(*Int)
		return ok && a.Member == b.Member && a.Enum == b.Enum
	case *Float:
		b, ok := b.(*Float)
		return ok && a.Bits == b.Bits
	case *Bool:
		_, ok := b.(*Bool)
		return ok
	case *Text:
		_, ok := b.(*Text)
		return ok
	case *Bytes:
		_, ok := b.(*Bytes)
		return ok
	case *List:
		b, ok := b.(*List)
		return ok && a.Array == b.Array && SameInCode(a.Item, b.Item)
	case *Map:
		b, ok := b.(*Map)
		return ok && SameInCode(a.Key, b.Key) && SameInCode(a.Value, b.Value)
	case *Nullable:
		b, ok := b.(*Nullable)
		return ok && SameInCode(a.Elem, b.Elem)
	case *Struct, *Nested:
		return RecordOf(a) == RecordOf(b)
	case *Union:
		b, ok := b.(*Union)
		return ok && a.UnionDecl == b.UnionDecl
	case *Timestamp:
		_, ok := b.(*Timestamp)
		return ok
	case *GUID:
		_, ok := b.(*GUID)
		return ok
	case *Any:
		_, ok := b.(*Any)
		return ok
	}
	panic(Unhandled{a})
}
