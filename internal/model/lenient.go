package model

import "slices"

// Leniency says that a decoder reads an item as sloppy peers write it. It changes nothing
// for an encoder, but that text cannot hold a NUL: see [Text.ReadLeniently].
//
// It holds for all that lies inside the item, or inside a lenient packet's body, including the structs there,
// which other fields may read strictly. A nested packet goes by its own, and a header or trailer is always strict.
// "The end" is that of the innermost sized block, zlib block or packet. These things are then no error:
//
//   - A number or a count outside its limits, as long as it fits its type in code. A count
//     that lies apart is also lenient if the field that it counts is.
//   - Text whose count, fixed width or terminator lies past the end stops at the end. All of its extent is
//     consumed, and its value is what comes before the first NUL.
//   - Ill-formed text has U+FFFD for each ASCII byte above 0x7F, each lone surrogate, a last half of
//     a UTF-16 code unit, and each broken UTF-8 sequence as MessagePack strings do.
//   - What starts exactly at the end: a number, bool or split word has the value zero, whatever its offset;
//     a count, a block's size, a union's tag or a nullable's flag is zero; a constant, padding or a terminator counts as there.
//
// Nothing else is forgiven. A number that is cut in the middle, bytes that are short of their count, a GUID, a zlib
// block, and an item of a counted or fixed list that would start at the end are truncated as ever. So a list's
// count is checked as if its last item took one byte. A wrong constant is a bad value.
//
// A Size is that of a strict reading, so a lenient decoder may take less than its Min. Where only decoding
// can find a packet's size in a stream, more input may come, so there the end of the input forgives nothing.
type Leniency bool

// IsLenient reports whether an item itself says that it is lenient. It also is inside anything that is.
func IsLenient(item Item) bool {
	switch item := item.(type) {
	case *Field:
		return bool(item.Lenient)
	case *Const:
		return bool(item.Lenient)
	case *Pad:
		return bool(item.Lenient)
	case *Count:
		return bool(item.Lenient)
	case *Split, *Choice, *Sized, *Zlib, *Bits, *Tail:
		return false
	default:
		panic(Unhandled{Case: item})
	}
}

// Forgives reports whether anything in a value is lenient, so that a decoder may take fewer bytes than its Size.
func Forgives(t Type) bool { return forgives(t, map[*Record]bool{}) }

// PacketForgives is [Forgives] for a packet.
func PacketForgives(p *Packet) bool { return Forgives(&Nested{Packet: p}) }

func forgives(t Type, seen map[*Record]bool) bool {
	switch t := t.(type) {
	case *List:
		return forgives(t.Item, seen)
	case *Struct:
		return t.Record.forgives(seen)
	case *Nested:
		return bool(t.Packet.Lenient) || t.Packet.forgives(seen)
	case *Nullable:
		return forgives(t.Elem, seen)
	case *Union:
		return slices.ContainsFunc(t.Cases, func(c *UnionCase) bool { return forgives(c.Struct, seen) })
	case *Int, *Bool, *Float, *Text, *Bytes, *Map, *Timestamp, *GUID, *Any:
		return false
	}
	panic(Unhandled{t})
}

func (r *Record) forgives(seen map[*Record]bool) bool {
	if seen[r] {
		return false
	}
	seen[r] = true
	found := false
	Walk(r.Items, func(item Item) { found = found || IsLenient(item) })
	return found || slices.ContainsFunc(r.Members, func(m *Member) bool { return forgives(m.Type, seen) })
}
