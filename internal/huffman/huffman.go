// Package huffman is the compression of what an Ultima Online game server sends. Each packet is
// coded alone: its bytes, an end symbol, then zero bits up to a byte boundary.
package huffman

import (
	"encoding/binary"
	"slices"
	"sync"
)

// Encode appends one compressed packet to dst.
func Encode(dst, packet []byte) []byte {
	var acc uint64 // the low n bits are unwritten
	var n uint8
	for _, b := range packet {
		c := codes[b]
		acc = acc<<(c.bits&63) | uint64(c.value)
		if n += c.bits; n >= 32 {
			n -= 32
			dst = binary.BigEndian.AppendUint32(dst, uint32(acc>>(n&63)))
		}
	}
	end := codes[endOfPacket]
	n += end.bits
	acc = (acc<<end.bits | uint64(end.value)) << (64 - n)
	for range (n + 7) / 8 {
		dst = append(dst, byte(acc>>56))
		acc <<= 8
	}
	return dst
}

// stepBits is how many bits one look-up reads. Codes have two bits or more, so it gives at most six bytes.
const stepBits = 12

// A step is all that one look-up decodes: how many bits it takes (bits 0-5), whether it ends
// the packet (bit 7), how many bytes it gives (bits 8-15), and those bytes.
type step uint64

const stepEnds step = 1 << 7

func (s step) bits() uint    { return uint(s & 63) }
func (s step) count() int    { return int(uint8(s >> 8)) }
func (s step) bytes() uint64 { return uint64(s >> 16) }

type tables struct {
	symbols [1 << maxCodeBits]uint16 // the symbol whose code starts the index
	steps   [1 << stepBits]step
}

var loadTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for symbol, c := range codes {
		free := maxCodeBits - c.bits
		for i := range uint16(1) << free {
			t.symbols[c.value<<free|i] = uint16(symbol)
		}
	}
	for i := range t.steps {
		t.steps[i] = t.stepFor(uint64(i) << (64 - stepBits))
	}
	return t
})

func (t *tables) stepFor(window uint64) step {
	var s step
	for s&stepEnds == 0 {
		symbol := t.symbols[window<<s.bits()>>(64-maxCodeBits)]
		bits := uint(codes[symbol].bits)
		switch {
		case s.bits()+bits > stepBits:
			return s
		case symbol == endOfPacket:
			s |= stepEnds
		default:
			s += step(symbol)<<(16+8*s.count()) + 1<<8
		}
		s += step(bits)
	}
	return s
}

// Decoder decompresses a stream that arrives in pieces of any size. The zero value is ready to use.
// Every string of bits is valid, and none grows more than fourfold.
type Decoder struct {
	acc     uint64 // the high n bits are the start of a code
	n       uint
	started bool
}

// Next appends the bytes of the current packet to dst. If the packet ends within src, done is true and
// rest is what follows it. Otherwise all of src is taken, and the next call goes on with the same packet.
// It may write to the spare capacity of dst.
func (d *Decoder) Next(dst, src []byte) (out, rest []byte, done bool) {
	t := loadTables()
	at := 0
	for len(src)-at >= 8 {
		dst = slices.Grow(dst, len(room{}))
		size, taken, done := d.run(t, (*room)(dst[len(dst):cap(dst)]), src[at:])
		dst, at = dst[:len(dst)+size], at+taken
		if done {
			at -= int(d.n / 8)
			*d = Decoder{}
			return dst, src[at:], true
		}
	}
	acc, n := d.acc, d.n
	for {
		for ; n <= 56 && at < len(src); at, n = at+1, n+8 {
			acc |= uint64(src[at]) << (56 - n)
		}
		symbol := t.symbols[acc>>(64-maxCodeBits)]
		bits := uint(codes[symbol].bits)
		if bits > n {
			*d = Decoder{acc, n, d.started || len(src) > 0}
			return dst, nil, false
		}
		acc, n = acc<<bits, n-bits
		if symbol == endOfPacket {
			*d = Decoder{}
			return dst, src[at-int(n/8):], true
		}
		dst = append(dst, byte(symbol))
	}
}

// room is as much as a byte can index, and a word more, so that run needs no bounds checks.
type room [256 + 8]byte

// run decodes until the packet ends, out is nearly full, or less than a word of src is left.
// It calls nothing and is unrolled, which keeps its state in registers.
func (d *Decoder) run(t *tables, out *room, src []byte) (size, taken int, done bool) {
	acc, n := d.acc, d.n
	var filled uint8
	take := func() (more bool) {
		s := t.steps[acc>>(64-stepBits)]
		binary.LittleEndian.PutUint64(out[filled:], s.bytes())
		filled += uint8(s.count())
		acc <<= s.bits()
		n -= s.bits()
		return s&stepEnds == 0
	}
	for !done && taken <= len(src)-8 && filled < 256-4*stepBits/2 {
		// Fill up to 56 bits or more. Bits below those are read again next time, to the same effect.
		acc |= binary.BigEndian.Uint64(src[taken:taken+8]) >> (n & 63)
		taken += int(n^63) >> 3
		n |= 56
		done = !take() || !take() || !take() || !take() //nolint:staticcheck // each call takes a step
	}
	d.acc, d.n = acc, n
	return int(filled), taken, done
}

// Decode appends all that src holds to dst, without regard to where packets end.
func (d *Decoder) Decode(dst, src []byte) []byte {
	for len(src) > 0 {
		dst, src, _ = d.Next(dst, src)
	}
	return dst
}

// InPacket reports whether a packet has begun and not ended. At the end of a stream it means that the stream was cut.
func (d *Decoder) InPacket() bool { return d.started }
