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
		n += c.bits
		if n >= 32 {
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

// stepBits is how many bits one look-up reads. Codes have two bits or more, so it gives at most five bytes.
const stepBits = maxCodeBits

// stepsPerFill is how many look-ups 56 bits are sure to serve.
const stepsPerFill = 56 / stepBits

// A step is what one look-up does: how many bits it takes (bits 0-5), whether it ends the packet (bit 7),
// and how many bytes it gives (bits 8-15). The next look-up waits for it alone, so it is kept apart from
// those bytes, in a table that stays in the fastest cache.
type step uint16

const stepEnds step = 1 << 7

func (s step) bits() uint  { return uint(s & 63) }
func (s step) count() uint { return uint(s >> 8) }

// A yield starts with the bytes that a step gives.
type yield [8]byte

type tables struct {
	steps   [1 << stepBits]step
	yields  [1 << stepBits]yield
	symbols [1 << maxCodeBits]uint16 // the symbol whose code starts the index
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
		t.steps[i], t.yields[i] = t.lookUp(uint64(i) << (64 - stepBits))
	}
	return t
})

func (t *tables) lookUp(window uint64) (s step, y yield) {
	for s&stepEnds == 0 {
		symbol := t.symbols[window<<s.bits()>>(64-maxCodeBits)]
		bits := uint(codes[symbol].bits)
		switch {
		case s.bits()+bits > stepBits:
			return s, y
		case symbol == endOfPacket:
			s |= stepEnds
		default:
			y[s.count()] = byte(symbol)
			s += 1 << 8
		}
		s += step(bits)
	}
	return s, y
}

// Decoder decompresses a stream that arrives in pieces of any size. The zero value is ready to use.
// Every string of bits is valid, and none grows more than fourfold.
type Decoder struct {
	tables  *tables
	acc     uint64 // the high n bits are the start of a code
	n       uint
	started bool
}

// room is as much as a byte can index, and a word more, so that writing to it needs no bounds checks.
type room [256 + 8]byte

// Next appends the bytes of the current packet to dst. If the packet ends within src, done is true and
// rest is what follows it. Otherwise all of src is taken, and the next call goes on with the same packet.
// It may write to the spare capacity of dst.
func (d *Decoder) Next(dst, src []byte) (out, rest []byte, done bool) {
	if d.tables == nil {
		d.tables = loadTables()
	}
	for len(src) >= 8 && !done {
		dst = slices.Grow(dst, len(room{}))
		var size, taken int
		size, taken, done = d.run((*room)(dst[len(dst):cap(dst)]), src)
		dst, src = dst[:len(dst)+size], src[taken:]
	}
	if done {
		return dst, src, true
	}
	return d.crawl(dst, src)
}

// crawl is Next for the last bytes of src, a symbol at a time.
func (d *Decoder) crawl(dst, src []byte) (out, rest []byte, done bool) {
	for {
		symbol := d.tables.symbols[d.acc>>(64-maxCodeBits)]
		switch bits := uint(codes[symbol].bits); {
		case bits > d.n && len(src) == 0:
			return dst, nil, false
		case bits > d.n:
			d.acc |= uint64(src[0]) << (56 - d.n)
			d.n, d.started, src = d.n+8, true, src[1:]
		case symbol == endOfPacket:
			d.acc, d.n, d.started = 0, 0, false
			return dst, src, true
		default:
			d.acc, d.n = d.acc<<bits, d.n-bits
			dst = append(dst, byte(symbol))
		}
	}
}

// run decodes until the packet ends, out is nearly full, or less than a word of src is left.
// It calls nothing, which keeps its state in registers.
func (d *Decoder) run(out *room, src []byte) (size, taken int, done bool) {
	t, acc, n := d.tables, d.acc, d.n
	_, _ = *t, *out // so that the loop need not check for nil
	var filled uint
	for taken <= len(src)-8 && filled < 256-stepsPerFill*stepBits/2 {
		// Fill up to 56 bits or more. Bits below those are read again next time, to the same effect.
		acc |= binary.BigEndian.Uint64(src[taken:taken+8]) >> (n & 63)
		taken += int(n^63) >> 3
		n |= 56
		for range stepsPerFill {
			window := acc >> (64 - stepBits)
			s := t.steps[window]
			*(*yield)(out[uint8(filled):]) = t.yields[window]
			filled += s.count()
			acc <<= s.bits()
			n -= s.bits()
			if s&stepEnds != 0 {
				d.acc, d.n, d.started = 0, 0, false
				return int(filled), taken - int(n/8), true
			}
		}
	}
	// Whole bytes go back to src, so that the packet's end is always within the bytes of one call.
	d.acc, d.n, d.started = acc, n%8, true
	return int(filled), taken - int(n/8), false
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
