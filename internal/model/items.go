package model

import (
	"math/bits"
	"slices"
)

// Item is one step of a record's wire form: *Field, *Const, *Pad, *Count, *Split,
// *Choice, *Sized, *Zlib, *Bits or *Tail.
//
//sumtype:decl
type Item interface{ isItem() }

// Field puts a member on the wire. Its Decl is this use's; the name is the member's.
type Field struct {
	Decl
	Member  *Member
	Type    Type
	Lenient Leniency

	// Is, which a Computed member has, is what an encoder writes. It is a bad value of this field if that fails, or is outside
	// the limits of Type, an *Int or a *Bool. A decoder reads the field as any other, and does not compare.
	Is Operand
}

// Const is bytes that an encoder writes and a decoder insists on. Its name may be "_".
// If its form is a Varint, a decoder compares the number, which may be padded.
type Const struct {
	Decl
	Type    Type // how the schema gave it: *Int, *Bool, *Float, *Text or *Bytes
	Value   Value
	Bytes   []byte
	Bits    uint64 // of a number in a bits block, in place of Bytes
	Lenient Leniency
}

// Varint returns the constant's form if a decoder compares the number. Otherwise it compares the bytes.
func (c *Const) Varint() (Varint, bool) {
	switch form := FormOf(c.Type).(type) {
	case Varint:
		return form, true
	case Word, BitField, BitRange, Token, *Converted, nil:
		return Varint{}, false
	default:
		panic(Unhandled{form})
	}
}

// Pad is written as zeros and skipped on read. Its name may be "_".
type Pad struct {
	Decl
	Size    int
	Lenient Leniency
}

// Split is one unsigned word that holds several parts. Their masks cover it exactly.
type Split struct {
	Decl  // no name; errors about the whole word use the first part's
	Form  Word
	Parts []*Part
}

// Part is some bits of a split word. At most one of Member, Count and Const is set; with none it is padding.
type Part struct {
	Decl
	Masks  []uint64 // each contiguous; the first holds the value's highest bits
	Type   Type     // *Int or *Bool whose Form is a BitField as wide as the masks; nil for padding
	Member *Member
	Is     Operand // as in a Field
	Count  *Count
	Const  *uint64 // the part's bits, shifted down
}

// Extract returns the part's bits, shifted down.
func (p *Part) Extract(word uint64) (value uint64) {
	for _, mask := range p.Masks {
		value = value<<bits.OnesCount64(mask) | word&mask>>bits.TrailingZeros64(mask)
	}
	return value
}

// Place returns a word with the low bits of value in the part's place.
func (p *Part) Place(value uint64) (word uint64) {
	for i := len(p.Masks) - 1; i >= 0; i-- {
		mask := p.Masks[i]
		word |= value << bits.TrailingZeros64(mask) & mask
		value >>= bits.OnesCount64(mask)
	}
	return word
}

// Choice is an if or a switch. The first arm whose condition holds is taken.
type Choice struct {
	Decl             // Name is that of the first field or context that it reads, for errors
	Selector Operand // of a switch on a number or version, else nil
	Arms     []*Arm  // unless Refuses, the last has no condition, and may be empty
	Refuses  bool    // it is a bad value if no arm matches
	// ByContext says that the conditions read only contexts. An encoder then leaves out the
	// Absent members whatever they hold, so that one value serves every peer.
	ByContext bool
}

// Arm is one branch.
type Arm struct {
	When   Cond       // nil for else
	Values []*Literal // with a Selector: the cases that When tests for
	Items  []Item
	// Absent lists the members that only the other arms carry. A decoder clears them. Unless the
	// choice is ByContext, an encoder insists that they are zero (and, if optional, not there).
	Absent []*Member
}

// Sized is a block with a length in bytes. Its items must use all of them.
type Sized struct {
	Decl  // Name is for errors: the count's if it is apart, else the first field's
	Count *Count
	Items []Item
}

// Zlib is a compressed block that runs to the end of the enclosing sized block or
// packet. It holds no other zlib block. Errors inside it have the block's own offset.
type Zlib struct {
	Decl             // Name is for errors, as in Sized
	Count     *Count // the inflated length in bytes, which the stream must give exactly
	Max       int    // encoders and decoders refuse a greater inflated length
	OmitEmpty bool   // empty contents take no bytes, not even a prefix count
	Items     []Item
}

// Tail is a run of optional fields. Each is there if any bytes are left, and takes at least one.
// An encoder refuses a gap, and a value that is not zero in a field that is not there.
// Only choices follow it in its block, and they take no bytes when its last field is not there.
type Tail struct{ Fields []*Field }

func (*Field) isItem()  {}
func (*Const) isItem()  {}
func (*Pad) isItem()    {}
func (*Count) isItem()  {}
func (*Split) isItem()  {}
func (*Choice) isItem() {}
func (*Sized) isItem()  {}
func (*Zlib) isItem()   {}
func (*Bits) isItem()   {}
func (*Tail) isItem()   {}

// Walk calls visit for each item in wire order, a block before its contents. It
// visits the fields of a Tail, and does not enter the records that fields hold.
func Walk(items []Item, visit func(Item)) {
	for _, item := range items {
		visit(item)
		switch item := item.(type) {
		case *Choice:
			for _, arm := range item.Arms {
				Walk(arm.Items, visit)
			}
		case *Sized:
			Walk(item.Items, visit)
		case *Zlib:
			Walk(item.Items, visit)
		case *Bits:
			Walk(item.Items, visit)
		case *Tail:
			for _, field := range item.Fields {
				visit(field)
			}
		case *Field, *Const, *Pad, *Count, *Split:
		default:
			panic(Unhandled{item})
		}
	}
}

// WalkType calls visit for t and for the types inside it, a union's structs too. It does not enter records.
func WalkType(t Type, visit func(Type)) {
	visit(t)
	switch t := t.(type) {
	case *List:
		WalkType(t.Item, visit)
	case *Map:
		WalkType(t.Key, visit)
		WalkType(t.Value, visit)
	case *Nullable:
		WalkType(t.Elem, visit)
	case *Union:
		for _, c := range t.Cases {
			visit(t.StructOf(c))
		}
	case *Int, *Bool, *Float, *Text, *Bytes, *Struct, *Nested, *Timestamp, *GUID, *Any, nil:
	default:
		panic(Unhandled{t})
	}
}

// Carried returns the members that items put on the wire in any branch, each once. It leaves out the Computed ones.
func Carried(items []Item) []*Member {
	return slices.DeleteFunc(carried(items), func(m *Member) bool { return m.Computed })
}

func carried(items []Item) []*Member {
	var members []*Member
	seen := map[*Member]bool{}
	add := func(m *Member) {
		if m != nil && !seen[m] {
			seen[m] = true
			members = append(members, m)
		}
	}
	Walk(items, func(item Item) {
		switch item := item.(type) {
		case *Field:
			if extent := ExtentOf(item.Type); extent != nil {
				for _, sentinel := range extent.Sentinels {
					add(sentinel.Member)
				}
			}
			add(item.Member)
		case *Split:
			for _, part := range item.Parts {
				add(part.Member)
			}
		case *Const, *Pad, *Count, *Choice, *Sized, *Zlib, *Bits, *Tail:
		}
	})
	return members
}
