package model

import (
	"fmt"
	"math"
)

// Unbounded is the Max of a size that has no limit below 2 GiB.
const Unbounded = math.MaxInt32

// Size is the fewest and the most bytes that something takes on a binary wire.
type Size struct{ Min, Max int }

// Exactly returns the size of n bytes.
func Exactly(n int) Size { return Size{n, n} }

// Fixed reports whether the size never varies.
func (s Size) Fixed() bool { return s.Min == s.Max && s.Max != Unbounded }

// Plus returns the size of one thing after another.
func (s Size) Plus(t Size) Size {
	return Size{saturate(int64(s.Min) + int64(t.Min)), saturate(int64(s.Max) + int64(t.Max))}
}

func (s Size) times(n Size) Size {
	return Size{saturate(int64(s.Min) * int64(n.Min)), saturate(int64(s.Max) * int64(n.Max))}
}

func (s Size) or(t Size) Size { return Size{min(s.Min, t.Min), max(s.Max, t.Max)} }

func saturate(n int64) int { return int(min(n, Unbounded)) }

func (s Size) String() string {
	switch {
	case s.Max == Unbounded:
		return fmt.Sprintf("%d or more", s.Min)
	case s.Fixed():
		return fmt.Sprint(s.Min)
	}
	return fmt.Sprintf("%d to %d", s.Min, s.Max)
}

// minZlibStream is a header, an empty final block and a checksum.
const minZlibStream = 8

// Sizer works out sizes in one context. The zero value gives sizes over all contexts.
// They bound what a decoder reads, so limits do not narrow them.
type Sizer struct {
	context Context
	limited bool
	records map[*Record]Size
	layouts map[*Record]BitSize
}

// SizesIn returns a Sizer for one context.
func SizesIn(context Context) Sizer {
	return Sizer{context: context, records: map[*Record]Size{}, layouts: map[*Record]BitSize{}}
}

// SizesWithinLimits is SizesIn for what an encoder lets through: the limits of counts and lengths, and
// a packet's MaxSize, narrow the sizes. A nil context stands for all.
func SizesWithinLimits(context Context) Sizer {
	z := SizesIn(context)
	z.limited = true
	return z
}

// Packet returns the size of a whole packet in one of its frames, without ignored trailing bytes.
func (z Sizer) Packet(h *Header) Size {
	size := z.nested(h)
	if most := h.Packet.MaxSize; z.limited && most > 0 {
		size.Max = max(size.Min, min(size.Max, most))
	}
	return size
}

func (z Sizer) nested(h *Header) Size {
	size := z.framed(h)
	if h.Length != nil {
		size.Max = max(size.Min, min(size.Max, z.largest(h)))
	}
	return size
}

func (z Sizer) framed(h *Header) Size {
	return h.Width.Plus(z.Record(h.Packet.Record)).Plus(Exactly(h.TrailerBytes()))
}

// largest returns the size of the largest packet that the header's length can state.
func (z Sizer) largest(h *Header) int {
	covers := h.Length.Covers
	return saturate(int64(covers.From.most()) + int64(z.stated(h.Length.Count()).Max) + int64(covers.After))
}

func (p Place) most() int {
	if p.After == nil {
		return p.Offset
	}
	return p.After.At.most() + p.After.Width.Max + p.Offset
}

// isCached reports whether the sizes that the checker has stored are this Sizer's too.
func (z Sizer) isCached(r *Record) bool {
	return !z.limited && (z.context == nil || len(r.Breaks) == 0)
}

// Record returns the size of a record's items.
func (z Sizer) Record(r *Record) Size {
	if z.isCached(r) {
		return r.Size
	}
	size, ok := z.records[r]
	if !ok {
		z.records[r] = r.Size // what a struct inside itself counts for
		size = z.Items(r.Items)
		z.records[r] = size
	}
	return size
}

// Items returns the size of a run of items.
func (z Sizer) Items(items []Item) (size Size) {
	for _, item := range items {
		size = size.Plus(z.Item(item))
	}
	return size
}

// Item returns the size of one item.
func (z Sizer) Item(item Item) (size Size) {
	switch item := item.(type) {
	case *Field:
		return z.Type(item.Type)
	case *Const:
		if form, ok := item.Varint(); ok {
			return Size{len(item.Bytes), form.Size().Max}
		}
		return Exactly(len(item.Bytes))
	case *Pad:
		return Exactly(item.Size)
	case *Count:
		return item.Int.Form.Size()
	case *Split:
		return item.Form.Size()
	case *Choice:
		return z.choice(item)
	case *Sized:
		contents := z.Items(item.Items)
		if z.limited {
			contents.Max = max(contents.Min, min(contents.Max, z.stated(item.Count).Max))
		}
		return item.Count.PrefixSize().Plus(contents)
	case *Bits:
		return z.ItemsInBits(item.Items).Bytes()
	case *Zlib:
		if item.OmitEmpty && z.Items(item.Items).Min == 0 {
			return Size{0, Unbounded}
		}
		return Size{item.Count.PrefixSize().Min + minZlibStream, Unbounded}
	case *Tail:
		for _, field := range item.Fields {
			size = size.Plus(Size{Max: z.Type(field.Type).Max})
		}
	}
	return size
}

func (z Sizer) arms(c *Choice) []*Arm {
	if arms := c.Reachable(z.context); len(arms) > 0 {
		return arms
	}
	return c.Arms // the context is refused, which the decoder reports when it gets here
}

func (z Sizer) choice(c *Choice) Size {
	arms := z.arms(c)
	size := z.Items(arms[0].Items)
	for _, arm := range arms[1:] {
		size = size.or(z.Items(arm.Items))
	}
	return size
}

// Type returns the size of a value, with its prefix or terminator.
func (z Sizer) Type(t Type) Size {
	switch t := t.(type) {
	case *Int, *Bool, *Float:
		return NumberForm(t).Size()
	case *Text, *Bytes:
		return ExtentOf(t).prefixSize().Plus(z.contents(t))
	case *List:
		if t.Packed {
			return z.TypeInBits(t).Bytes()
		}
		return t.Extent.prefixSize().Plus(z.run(t.Extent, z.Type(t.Item)))
	case *Struct:
		return z.Record(t.Record)
	case *Nested:
		header := t.Packet.Headers[0]
		size := z.nested(header)
		if t.Packet.IgnoreTrailing && header.Length != nil {
			size.Max = max(size.Max, z.largest(header))
		}
		return size
	case *Nullable:
		if t.Flag != nil {
			return z.Type(t.Flag).Plus(z.Type(t.Elem).or(Size{}))
		}
	case *Union:
		if t.Tag != nil || t.From != nil {
			return z.union(t)
		}
	case *GUID:
		return Exactly(GUIDSize)
	case *Map, *Timestamp, *Any:
	}
	return Size{1, Unbounded}
}

func (z Sizer) union(t *Union) Size {
	size := z.Type(t.Cases[0].Struct)
	for _, c := range t.Cases[1:] {
		size = size.or(z.Type(c.Struct))
	}
	if t.From == nil {
		size = size.Plus(z.Type(t.Tag))
	}
	return size
}

// contents returns the size of text or bytes without a prefix.
func (z Sizer) contents(t Type) Size {
	unit := 1
	if text, ok := t.(*Text); ok && !text.CountsBytes {
		unit = text.Charset.Unit()
	}
	return z.run(*ExtentOf(t), Exactly(unit))
}

// run returns the size of an extent's items and its terminator.
func (z Sizer) run(e Extent, item Size) Size {
	return item.times(z.count(e)).Plus(Exactly(len(e.Terminator)))
}

func (z Sizer) count(e Extent) Size {
	switch e.Kind {
	case Fixed:
		return Exactly(e.N)
	case Counted:
		count := z.stated(e.Count)
		if len(e.Sentinels) > 0 {
			count.Min = 0
		}
		return count
	case SelfDescribing, ToEnd, Terminated:
	}
	return Size{0, Unbounded}
}

// stated returns what a count can say.
func (z Sizer) stated(c *Count) Size {
	counts := Range{Max: c.Int.Decoded().Max}
	if z.limited {
		counts = c.Int.Allowed
	} else if c.Formula != nil {
		counts = Range{c.Int.Allowed.Min, RangeOf(c.Formula).Max}
	}
	return Size{int(min(counts.Min.Bits(), Unbounded)), int(min(counts.Max.Bits(), Unbounded))}
}

func (e Extent) prefixSize() Size {
	if !e.IsCounted() {
		return Size{}
	}
	return e.Count.PrefixSize()
}

// PrefixSize returns the bytes that the count takes just before what it counts: none if it is apart.
func (c *Count) PrefixSize() Size {
	if c.Apart {
		return Size{}
	}
	return c.Int.Form.Size()
}

// SizeCase is a packet's size in some contexts.
type SizeCase struct {
	When  Cond // on the context alone; nil in the last case, which takes the rest
	Bytes int
}

// FixedSizes returns the packet's whole size if the context alone decides it. The first case that holds applies.
func (h *Header) FixedSizes(defaults Context) ([]SizeCase, bool) {
	regions := h.Packet.Breaks.Regions(defaults)
	sizes := make([]int, len(regions))
	for i, region := range regions {
		size := SizesIn(region.Sample).framed(h)
		if !size.Fixed() {
			return nil, false
		}
		sizes[i] = size.Min
	}
	last := len(regions) - 1
	var cases []SizeCase
	for i, region := range regions[:last] {
		switch {
		case len(region.Bounds) > 1 && sizes[i] != sizes[last]:
			cases = append(cases, SizeCase{region.Cond(), sizes[i]})
		case len(region.Bounds) == 1 && sizes[i] != sizes[i+1]:
			// Earlier cases have taken the lower values.
			region.Bounds[0].Min = region.Bounds[0].Var.Range().Min
			cases = append(cases, SizeCase{region.Cond(), sizes[i]})
		}
	}
	return append(cases, SizeCase{Bytes: sizes[last]}), true
}
