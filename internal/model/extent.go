package model

// ExtentKind says how a reader finds the end of a list, text or bytes.
type ExtentKind uint8

// The kinds of extent.
const (
	SelfDescribing ExtentKind = iota // MessagePack
	Fixed                            // exactly N; shorter text is padded with NULs
	Counted                          // by Count
	ToEnd                            // of the enclosing sized block, zlib block or packet
	Terminated                       // by Terminator, sought before each item, code unit or byte
)

// Extent is the length of a list, text or bytes.
type Extent struct {
	Kind       ExtentKind
	N          int // at least 1
	Count      *Count
	Sentinels  []Sentinel // only for Counted, and only on a Field's own type
	Terminator []byte     // 1, 2, 4 or 8 bytes, as on the wire
}

// IsFixed reports whether the schema gives the length, as N.
func (e Extent) IsFixed() bool {
	switch e.Kind {
	case Fixed:
		return true
	case SelfDescribing, Counted, ToEnd, Terminated:
		return false
	}
	panic(Unhandled{e.Kind})
}

// IsCounted reports whether a number on the wire gives the length, as Count describes.
func (e Extent) IsCounted() bool {
	switch e.Kind {
	case Counted:
		return true
	case SelfDescribing, Fixed, ToEnd, Terminated:
		return false
	}
	panic(Unhandled{e.Kind})
}

// RunsToEnd reports whether the value takes all that is left, so that nothing can follow it.
func (e Extent) RunsToEnd() bool {
	switch e.Kind {
	case ToEnd:
		return true
	case SelfDescribing, Fixed, Counted, Terminated:
		return false
	}
	panic(Unhandled{e.Kind})
}

// IsTerminated reports whether the Terminator follows the value, which therefore cannot hold it.
func (e Extent) IsTerminated() bool {
	switch e.Kind {
	case Terminated:
		return true
	case SelfDescribing, Fixed, Counted, ToEnd:
		return false
	}
	panic(Unhandled{e.Kind})
}

// Sentinel is a count that stands for a bool member instead of a length. No data follows it.
// An encoder refuses two set sentinels, a set one with data, and a real length equal to Value.
type Sentinel struct {
	Member *Member
	Value  Num // as a count, so it may be negative
	Wire   Num // as the schema says it: Value + Int.Offset
}

// Count is the length of an extent or a block: a number on the wire that the encoder computes, or else a Formula.
// Int is unsigned and has no enum. A decoder checks it where it is used: after the sentinels, and before what it counts.
type Count struct {
	Decl // no name unless Apart
	Int  *Int

	// Apart says that the count is no prefix. Without a Formula it is then an earlier Item or Part of the same
	// record, in this block or one that encloses it, and exactly one extent or block uses it on every path.
	Apart bool

	// Formula, if set, gives the count where it is used, and is its Name. An encoder refuses any other length. Int.Form is a
	// Token, and Int.Allowed has the results for members within their limits. A count below that is a bad value even for a lenient
	// decoder, and any above is taken. There are no sentinels.
	Formula Operand

	Lenient Leniency // only if Apart: a prefix goes by its field
}

// CountOf returns the count that measures an item, or nil.
func CountOf(item Item) *Count {
	switch item := item.(type) {
	case *Field:
		if e := ExtentOf(item.Type); e != nil {
			return e.Count
		}
	case *Sized:
		return item.Count
	case *Zlib:
		return item.Count
	case *Const, *Pad, *Count, *Split, *Choice, *Bits, *Tail:
	}
	return nil
}
