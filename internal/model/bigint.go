package model

// SafeBits is the width of the integers that a JavaScript number holds exactly.
const SafeBits = 53

// Safe is those integers.
var Safe = Range{Min: Signed(1 - 1<<SafeBits), Max: Signed(1<<SafeBits - 1)}

// IsBigInt reports whether the integers of a type, or of its items, are bigint in TypeScript. The type may be nil.
func IsBigInt(t Type) bool {
	switch t := t.(type) {
	case *Int:
		return t.Member.Bits > SafeBits && (t.Narrow == 0 || t.Narrow > SafeBits || !Safe.Covers(t.Natural()))
	case *List:
		return IsBigInt(t.Item)
	case *Nullable:
		return IsBigInt(t.Elem)
	case *Bool, *Float, *Text, *Bytes, *Struct, *Nested, *Map, *Union, *Timestamp, *GUID, *Any:
	}
	return false
}

// BigIntMembers is [IsBigInt] for the members of a binary record. It looks at each way in which one is sent, since branches may differ.
func BigIntMembers(r *Record) map[*Member]bool {
	big := map[*Member]bool{}
	note := func(m *Member, t Type) {
		if m != nil && IsBigInt(t) {
			big[m] = true
		}
	}
	for _, m := range r.Members {
		note(m, m.Type)
	}
	Walk((&Struct{Record: r, InBits: r.NeedsBits}).Items(), func(item Item) {
		switch item := item.(type) {
		case *Field:
			note(item.Member, item.Type)
		case *Split:
			for _, part := range item.Parts {
				note(part.Member, part.Type)
			}
		case *Const, *Pad, *Count, *Choice, *Sized, *Zlib, *Bits, *Tail:
		}
	})
	return big
}
