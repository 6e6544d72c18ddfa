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
// They bound what a decoder accepts, so an encoder's min and max do not narrow them.
type Sizer struct {
	context Context
	records map[*Record]Size
}

// SizesIn returns a Sizer for one context.
func SizesIn(context Context) Sizer { return Sizer{context, map[*Record]Size{}} }

// Packet returns the size of a whole packet in one of its frames, without ignored trailing bytes.
func (z Sizer) Packet(h *Header) Size {
	size := z.framed(h)
	if h.Length != nil {
		size.Max = max(size.Min, min(size.Max, h.largest()))
	}
	return size
}

func (z Sizer) framed(h *Header) Size {
	return h.Width.Plus(z.Record(h.Packet.Record)).Plus(Exactly(h.TrailerBytes()))
}

// largest returns the size of the largest packet that the header's length can state.
func (h *Header) largest() int {
	covers := h.Length.Covers
	return saturate(int64(covers.From.most()) + int64(h.Length.Count().limit()) + int64(covers.After))
}

func (p Place) most() int {
	if p.After == nil {
		return p.Offset
	}
	return p.After.At.most() + p.After.Width.Max + p.Offset
}

// Record returns the size of a record's items.
func (z Sizer) Record(r *Record) Size {
	if z.context == nil || len(r.Breaks) == 0 {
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
		return item.Count.PrefixSize().Plus(z.Items(item.Items))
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

func (z Sizer) choice(c *Choice) Size {
	arms := c.Reachable(z.context)
	if len(arms) == 0 {
		arms = c.Arms // the context is refused, which the decoder reports when it gets here
	}
	size := z.Items(arms[0].Items)
	for _, arm := range arms[1:] {
		size = size.or(z.Items(arm.Items))
	}
	return size
}

// Type returns the size of a value, with its prefix or terminator.
func (z Sizer) Type(t Type) Size {
	switch t := t.(type) {
	case *Int:
		return t.Form.Size()
	case *Bool:
		return t.Form.Size()
	case *Float:
		return Exactly(t.Bits / 8)
	case *Text:
		if t.CountsBytes {
			return t.Extent.size(Exactly(1))
		}
		return t.Extent.size(Exactly(t.Charset.Unit()))
	case *Bytes:
		return t.Extent.size(Exactly(1))
	case *List:
		if t.Packed {
			items := t.Extent.items()
			return Size{t.PackedBytes(items.Min), t.PackedBytes(items.Max)}
		}
		return t.Extent.size(z.Type(t.Item))
	case *Struct:
		return z.Record(t.Record)
	case *Nested:
		header := t.Packet.Headers[0]
		size := z.Packet(header)
		if t.Packet.IgnoreTrailing && header.Length != nil {
			size.Max = max(size.Max, header.largest())
		}
		return size
	case *Map, *Nullable, *Union, *Timestamp, *GUID:
	}
	return Size{1, Unbounded}
}

// PackedBytes returns the size of a packed list of n items, with its prefix.
func (t *List) PackedBytes(n int) int {
	if n == Unbounded {
		return Unbounded
	}
	bits := int64(n) * int64(t.Item.(*Int).Form.Holds().Bits)
	if t.Extent.IsCounted() && !t.Extent.Count.Apart {
		bits += int64(t.Extent.Count.Int.Form.Holds().Bits)
	}
	return saturate((bits + 7) / 8)
}

func (e Extent) items() Size {
	switch e.Kind {
	case Fixed:
		return Exactly(e.N)
	case Counted:
		return Size{0, e.Count.limit()}
	case SelfDescribing, ToEnd, Terminated:
	}
	return Size{0, Unbounded}
}

func (e Extent) size(item Size) Size {
	size := item.times(e.items()).Plus(Exactly(len(e.Terminator)))
	if e.IsCounted() {
		size = size.Plus(e.Count.PrefixSize())
	}
	return size
}

// PrefixSize returns the bytes that the count takes just before what it counts: none if it is apart.
func (c *Count) PrefixSize() Size {
	if c.Apart {
		return Size{}
	}
	return c.Int.Form.Size()
}

func (c *Count) limit() int { return int(min(c.Int.Decoded().Max.Bits(), Unbounded)) }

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
