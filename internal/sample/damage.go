package sample

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Damage returns a copy of b that is cut, extended, has one or two bytes changed, or has what would be a padded or an endless varint.
func Damage(r *rand.Rand, b []byte) []byte {
	b = slices.Clone(b)
	telling := []byte{0, 0, 1, 0x7F, 0x80, 0xC0, 0xD8, 0xDC, 0xFF, 0xFF, byte(r.Uint32()), byte(r.Uint32())}
	if len(b) == 0 {
		return append(b, pick(r, telling))
	}
	at := r.IntN(len(b))
	switch r.IntN(12) {
	case 0:
		return b[:at]
	case 1:
		return append(b, pick(r, telling))
	case 2:
		return slices.Delete(b, at, at+1)
	case 3:
		return slices.Insert(b, at, pick(r, telling))
	case 4:
		b[at] ^= 1 << r.IntN(8)
	case 5:
		b[at] += pick(r, []byte{1, 0xFF})
	case 6:
		b[at], b[r.IntN(len(b))] = pick(r, telling), pick(r, telling)
	case 7:
		b[at] |= 0x80
		return slices.Insert(b, at+1, 0)
	case 8:
		return slices.Insert(b, at, bytes.Repeat([]byte{pick(r, []byte{0x80, 0xFF})}, pick(r, []int{2, 4, 9, 10}))...)
	default:
		b[at] = pick(r, telling)
	}
	return b
}

// Miswritten returns a few packets as a careless peer would write a case: with padded varints, a tree that is too deep,
// a number outside its limits, a size at or past its maxSize, ones in a bits block, or one block that is cut or damaged.
// Unlike after Damage, the lengths, checksums and compression around the fault are right.
func Miswritten(r *rand.Rand, s *model.Schema, p *model.Packet, c Case) (packets [][]byte) {
	codec := interp.Codec{Schema: s, Context: c.Context}
	write := func(v *model.StructValue, faults interp.Faults) {
		faults.AnySize = true
		b, err := codec.EncodeWith(interp.Message{Packet: p, Value: v}, faults)
		if err == nil && !bytes.Equal(b, c.Bytes) {
			packets = append(packets, b)
		}
	}
	write(c.Value, interp.Faults{VarintPadding: pick(r, []int{1, 1, 2, 9})})
	if deep := deepened(r, p, c.Value); deep != nil {
		write(deep, interp.Faults{AnyDepth: true})
	}
	if limited := limitedTypes(p); len(limited) > 0 {
		write(c.Value, interp.Faults{Exceed: pick(r, limited)})
	}
	for _, v := range AtMaxSize(r, s, p, c) {
		write(v, interp.Faults{})
	}
	if b := padded(s, p, c, p.MaxSize+r.IntN(2)); b != nil {
		packets = append(packets, b)
	}
	sizes := blockSizes(codec, p, c)
	blocks := len(sizes)
	if blocks == 0 {
		return packets
	}
	edit := func(block int, change func([]byte) []byte) { write(c.Value, editing(block, change)) }
	cut := func(n int) func([]byte) []byte { return func(b []byte) []byte { return b[:max(0, len(b)-n)] } }
	edit(r.IntN(blocks), func(b []byte) []byte { return Damage(r, b) })
	edit(r.IntN(blocks), cut(pick(r, []int{1, 1, 2, 2, 4, 8, len(c.Bytes)})))
	body := blocks - 1
	spans := bodySpans(codec, p, c, sizes[body])
	if len(spans) > 0 {
		edit(body, func(b []byte) []byte { return b[:pick(r, spans).Offset] })
	}
	if numbers := slices.DeleteFunc(spans, func(s interp.Span) bool { return !s.InBits || s.Width <= 0 }); len(numbers) > 0 {
		// The greatest distance from a minimum may not even fit the type in code.
		edit(body, func(b []byte) []byte { return withOnes(b, pick(r, numbers)) })
		edit(body, func(b []byte) []byte { return withDirtyFill(b, numbers) })
	}
	return packets
}

// blockSizes returns those of a case's blocks, in the order in which they are finished. The last is the packet's body.
func blockSizes(codec interp.Codec, p *model.Packet, c Case) (sizes []int) {
	_, _ = codec.EncodeWith(interp.Message{Packet: p, Value: c.Value}, interp.Faults{Block: func(b []byte) []byte { // a case is valid
		sizes = append(sizes, len(b))
		return b
	}})
	return sizes
}

// editing returns faults that change one of those blocks.
func editing(block int, change func([]byte) []byte) interp.Faults {
	return interp.Faults{AnySize: true, Block: func(b []byte) []byte {
		if block--; block != -1 {
			return b
		}
		return change(b)
	}}
}

// bodySpans returns the fields that start in the body of a binary packet, with offsets from its start.
func bodySpans(codec interp.Codec, p *model.Packet, c Case, bodySize int) (spans []interp.Span) {
	if len(p.Headers) == 0 {
		return nil
	}
	h := p.HeaderOf(c.Value)
	end := len(c.Bytes) - h.TrailerBytes()
	start := end - bodySize
	codec.ShowSecrets = true
	codec.Trace = func(s interp.Span) {
		if !s.Inflated && s.Offset >= max(start, h.Width.Min) && s.Offset < end {
			s.Offset -= start
			spans = append(spans, s)
		}
	}
	_, _ = codec.ForValue(p, c.Value).DecodeAs(p, c.Bytes) // a case is valid
	return spans
}

// withOnes sets all the bits of a number in a bits block.
func withOnes(b []byte, number interp.Span) []byte {
	for i := number.Bit; i < number.Bit+number.Width; i++ {
		mask := byte(0x80) >> (i % 8)
		if number.Order == model.Little {
			mask = 1 << (i % 8)
		}
		b[number.Offset+i/8] |= mask
	}
	return b
}

// withDirtyFill sets the bits that fill up the bytes of some numbers, which a decoder must not look at.
func withDirtyFill(b []byte, numbers []interp.Span) []byte {
	used := make([]byte, len(b))
	for _, number := range numbers {
		withOnes(used, number)
	}
	for i := range b {
		if used[i] != 0 {
			b[i] |= ^used[i]
		}
	}
	return b
}
