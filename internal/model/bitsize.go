package model

// BitSize is the bits that something takes in a bits block, for each of the eight bits of a byte at which it may start.
// They differ only if it holds something that starts on a byte.
type BitSize [8]Size

func anywhere(size Size) (s BitSize) {
	for start := range s {
		s[start] = size
	}
	return s
}

// onByte returns the size of some bytes and of the zeros before them.
func onByte(bytes Size) (s BitSize) {
	for start := range s {
		s[start] = Exactly(-start & 7).Plus(bytes.times(Exactly(8)))
	}
	return s
}

// UnknownBits is the size of a struct that is still being measured.
var UnknownBits = anywhere(Size{Max: Unbounded})

// Then returns the size of one thing after another. What starts later never ends sooner, so the extremes add up.
func (s BitSize) Then(next BitSize) BitSize {
	for start, size := range s {
		s[start] = size.Plus(Size{next[(start+size.Min%8)%8].Min, next[(start+size.Max%8)%8].Max})
	}
	return s
}

func (s BitSize) or(other BitSize) BitSize {
	for start := range s {
		s[start] = s[start].or(other[start])
	}
	return s
}

func (s BitSize) repeated(n int) (all BitSize) {
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			all = all.Then(s)
		}
		s = s.Then(s)
	}
	return all
}

func (s BitSize) times(n Size) BitSize { return s.repeated(n.Min).or(s.repeated(n.Max)) }

// Anywhere returns the fewest and the most bits, wherever the thing starts.
func (s BitSize) Anywhere() Size {
	size := s[0]
	for _, other := range s {
		size = size.or(other)
	}
	return size
}

// Bytes returns the size of a block that holds just this.
func (s BitSize) Bytes() Size {
	bytes := func(bits int) int {
		if bits == Unbounded {
			return Unbounded
		}
		return bits/8 + min(bits%8, 1)
	}
	return Size{bytes(s[0].Min), bytes(s[0].Max)}
}

// ItemsInBits returns the size of a run of items in a bits block.
func (z Sizer) ItemsInBits(items []Item) (size BitSize) {
	for _, item := range items {
		size = size.Then(z.itemInBits(item))
	}
	return size
}

func (z Sizer) itemInBits(item Item) BitSize {
	switch item := item.(type) {
	case *Field:
		return z.TypeInBits(item.Type)
	case *Const:
		if ExtentOf(item.Type) != nil {
			return onByte(Exactly(len(item.Bytes)))
		}
		return z.TypeInBits(item.Type)
	case *Count:
		return z.TypeInBits(item.Int)
	case *Choice:
		arms := z.arms(item)
		size := z.ItemsInBits(arms[0].Items)
		for _, arm := range arms[1:] {
			size = size.or(z.ItemsInBits(arm.Items))
		}
		return size
	case *Bits:
		return onByte(z.Item(item))
	case *Pad, *Split, *Sized, *Zlib, *Tail:
	}
	panic(Unhandled{item})
}

// TypeInBits returns the size of a value in a bits block, with its prefix.
func (z Sizer) TypeInBits(t Type) BitSize {
	switch t := t.(type) {
	case *Int, *Bool, *Float:
		return anywhere(Exactly(Width(NumberForm(t))))
	case *Text, *Bytes:
		return anywhere(Exactly(ExtentOf(t).PrefixBits())).Then(onByte(z.contents(t)))
	case *List:
		return anywhere(Exactly(t.Extent.PrefixBits())).Then(z.TypeInBits(t.Item).times(z.count(t.Extent)))
	case *Struct:
		return z.layout(t.Record)
	case *Nullable:
		return z.TypeInBits(t.Flag).Then(z.TypeInBits(t.Elem).or(BitSize{}))
	case *Union:
		size := z.layout(t.Cases[0].Struct.Record)
		for _, c := range t.Cases[1:] {
			size = size.or(z.layout(c.Struct.Record))
		}
		if t.From == nil {
			size = z.TypeInBits(t.Tag).Then(size)
		}
		return size
	case *GUID:
		return onByte(Exactly(GUIDSize))
	case *Nested, *Map, *Timestamp, *Any:
	}
	panic(Unhandled{t})
}

func (z Sizer) layout(r *Record) BitSize {
	if z.isCached(r) {
		return r.InBits.Size
	}
	size, ok := z.layouts[r]
	if !ok {
		z.layouts[r] = r.InBits.Size // what a struct inside itself counts for
		size = z.ItemsInBits(r.InBits.Items)
		z.layouts[r] = size
	}
	return size
}

// PrefixBits returns the bits that a count takes just before what it counts, in a bits block.
func (e Extent) PrefixBits() int {
	if !e.IsCounted() || e.Count.Apart {
		return 0
	}
	return Width(e.Count.Int.Form)
}
