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
// a number outside its limits, or one block that is cut or damaged. Unlike after Damage, the lengths, checksums and compression around the fault are right.
func Miswritten(r *rand.Rand, s *model.Schema, p *model.Packet, c Case) (packets [][]byte) {
	codec := interp.Codec{Schema: s, Context: c.Context}
	write := func(v *model.StructValue, faults interp.Faults) {
		b, err := codec.EncodeWith(interp.Message{Packet: p, Value: v}, faults)
		if err == nil && !bytes.Equal(b, c.Bytes) {
			packets = append(packets, b)
		}
	}
	blocks := 0
	write(c.Value, interp.Faults{VarintPadding: pick(r, []int{1, 1, 2, 9}), Block: func(b []byte) []byte {
		blocks++
		return b
	}})
	if deep := deepened(r, p, c.Value); deep != nil {
		write(deep, interp.Faults{AnyDepth: true})
	}
	if limited := limitedTypes(p); len(limited) > 0 {
		write(c.Value, interp.Faults{Exceed: pick(r, limited)})
	}
	if blocks == 0 {
		return packets
	}
	edit := func(block int, change func([]byte) []byte) {
		write(c.Value, interp.Faults{Block: func(b []byte) []byte {
			block--
			if block != -1 {
				return b
			}
			return change(b)
		}})
	}
	cut := func(n int) func([]byte) []byte { return func(b []byte) []byte { return b[:max(0, len(b)-n)] } }
	edit(r.IntN(blocks), func(b []byte) []byte { return Damage(r, b) })
	edit(r.IntN(blocks), cut(pick(r, []int{1, 1, 2, 2, 4, 8, len(c.Bytes)})))
	if tails := fieldTails(codec, p, c); len(tails) > 0 {
		edit(blocks-1, cut(pick(r, tails))) // the packet's body is the last block to be finished
	}
	return packets
}

// fieldTails returns how far each field of a binary packet starts before the end of its body.
func fieldTails(codec interp.Codec, p *model.Packet, c Case) (tails []int) {
	if len(p.Headers) == 0 {
		return nil
	}
	h := p.Headers[0]
	if p.Frame != nil {
		h = p.Headers[model.NumOf(c.Value.Members[p.Frame.Index]).Bits()]
	}
	end := len(c.Bytes) - h.TrailerBytes()
	codec.Trace = func(s interp.Span) {
		if !s.Inflated && s.Offset >= h.Width.Min && s.Offset < end {
			tails = append(tails, end-s.Offset)
		}
	}
	_, _ = codec.DecodeAs(p, c.Bytes) // a case is valid
	return tails
}
