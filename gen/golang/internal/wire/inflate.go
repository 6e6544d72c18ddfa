package wire

import (
	"encoding/binary"
	"math/bits"
)

// A deflateReader reads one whole stream of RFC 1951 into memory of a known size. It accepts the streams
// that package flate does, but allocates nothing, and is much quicker to start on the short ones of packets.
type deflateReader struct {
	in      []byte
	taken   int    // bytes of in, and zeros after its end, that have entered pending
	pending uint64 // the next bits, from the lowest
	held    uint   // how many of those count

	literals, distances prefixCode
}

// An inflateResult is how the reading of a block or a stream has ended.
type inflateResult uint8

const (
	inflatedWell inflateResult = iota
	inflatedTooMuch
	inflateFailed
)

// expand fills the start of out, and returns how much of it and how much of in the stream took.
func (r *deflateReader) expand(out, in []byte) (size, used int, result inflateResult) {
	r.in, r.taken, r.pending, r.held = in, 0, 0, 0
	for last := false; !last && result == inflatedWell; {
		last = r.takeBits(1) == 1
		switch kind := r.takeBits(2); {
		case kind == 0:
			size, result = r.storedBlock(out, size)
		case kind == 1 && r.fixedCodes(), kind == 2 && r.dynamicCodes():
			size, result = r.codedBlock(out, size)
		default:
			result = inflateFailed
		}
		if used = r.taken - int(r.held/8); used > len(in) {
			result = inflateFailed
		}
	}
	r.in = nil
	return size, used, result
}

// refill makes pending hold at least 56 bits.
func (r *deflateReader) refill() {
	if r.taken <= len(r.in)-8 {
		r.pending |= binary.LittleEndian.Uint64(r.in[r.taken:]) << (r.held & 63)
		r.taken += int(63-r.held) / 8
		r.held |= 56
		return
	}
	for ; r.held < 56; r.held, r.taken = r.held+8, r.taken+1 {
		if r.taken < len(r.in) {
			r.pending |= uint64(r.in[r.taken]) << r.held
		}
	}
}

// heldBits takes n bits that pending is known to hold.
func (r *deflateReader) heldBits(n uint) int {
	value := r.pending & (1<<(n&63) - 1)
	r.pending >>= n & 63
	r.held -= n
	return int(value)
}

func (r *deflateReader) takeBits(n uint) int {
	if r.held < n {
		r.refill()
	}
	return r.heldBits(n)
}

// heldSymbol takes a code from the 15 or more bits of pending. It returns noSymbol if they start with none.
func (r *deflateReader) heldSymbol(code *prefixCode) int {
	entry := code.quickEntry(r.pending)
	if entry == 0 {
		entry = code.search(r.pending)
	}
	return r.heldEntry(entry)
}

func (r *deflateReader) heldEntry(entry uint16) (symbol int) {
	r.pending >>= entry & 15
	r.held -= uint(entry & 15)
	return int(entry >> 4)
}

func (r *deflateReader) storedBlock(out []byte, size int) (int, inflateResult) {
	r.heldBits(r.held % 8)
	length, complement := r.takeBits(16), r.takeBits(16)
	start := r.taken - int(r.held/8)
	switch {
	case length^complement != 0xFFFF || start+length > len(r.in):
		return size, inflateFailed
	case length > len(out)-size:
		return size, inflatedTooMuch
	}
	r.taken, r.pending, r.held = start+length, 0, 0
	return size + copy(out[size:], r.in[start:start+length]), inflatedWell
}

func (r *deflateReader) fixedCodes() bool {
	var widths [maxSymbols + 32]uint8
	from := 0
	for _, run := range [...]struct{ to, width int }{{144, 8}, {256, 9}, {280, 7}, {maxSymbols, 8}, {len(widths), 5}} {
		for ; from < run.to; from++ {
			widths[from] = uint8(run.width)
		}
	}
	return r.literals.assign(widths[:maxSymbols]) && r.distances.assign(widths[maxSymbols:])
}

// dynamicCodes reads a block's two codes, whose widths are written in a third.
func (r *deflateReader) dynamicCodes() bool {
	const order = "\x10\x11\x12\x00\x08\x07\x09\x06\x0A\x05\x0B\x04\x0C\x03\x0D\x02\x0E\x01\x0F"
	literalCount, distanceCount := 257+r.takeBits(5), 1+r.takeBits(5)
	var thirdWidths [len(order)]uint8
	for i := range 4 + r.takeBits(4) {
		thirdWidths[order[i]] = uint8(r.takeBits(3))
	}
	third := &r.distances
	if literalCount > 286 || distanceCount > 30 || !third.assign(thirdWidths[:]) {
		return false
	}
	widths := make([]uint8, 286+30)[:literalCount+distanceCount]
	for i := 0; i < len(widths); {
		if r.held < 22 {
			r.refill()
		}
		switch symbol := r.heldSymbol(third); {
		case symbol < 16:
			widths[i] = uint8(symbol)
			i++
		case symbol == 16 && i > 0:
			for end := i + 3 + r.heldBits(2); i < end; i++ {
				if i == len(widths) {
					return false
				}
				widths[i] = widths[i-1]
			}
		case symbol == 17:
			i += 3 + r.heldBits(3)
		case symbol == 18:
			i += 11 + r.heldBits(7)
		default:
			return false
		}
		if i > len(widths) {
			return false
		}
	}
	return r.literals.assign(widths[:literalCount]) && r.distances.assign(widths[literalCount:])
}

func (r *deflateReader) codedBlock(out []byte, size int) (int, inflateResult) {
	for {
		if r.held < 48 { // the most that a match takes
			r.refill()
		}
		entry := r.literals.quickEntry(r.pending) // heldSymbol is too large to be inlined
		if entry == 0 {
			entry = r.literals.search(r.pending)
		}
		symbol := r.heldEntry(entry)
		switch {
		case symbol < 256 && size < len(out):
			out[size] = byte(symbol)
			size++
			continue
		case symbol < 256:
			return size, inflatedTooMuch
		case symbol == 256:
			return size, inflatedWell
		case symbol > 285:
			return size, inflateFailed
		}
		length := 258
		if symbol < 285 {
			length = 3 + r.heldAmount(symbol-257, 2)
		}
		if symbol = r.heldSymbol(&r.distances); symbol > 29 {
			return size, inflateFailed
		}
		from := size - 1 - r.heldAmount(symbol, 1)
		switch {
		case from < 0:
			return size, inflateFailed
		case length > len(out)-size:
			return size, inflatedTooMuch
		}
		end := size + length
		if size-from >= 8 && end <= len(out)-8 { // Most matches are too short to pay for a call of copy.
			for ; size < end; size, from = size+8, from+8 {
				*(*[8]byte)(out[size:]) = [8]byte(out[from:])
			}
		}
		for size < end { // A match may run into its own bytes.
			size += copy(out[size:end], out[from:size])
		}
		size = end
	}
}

// heldAmount returns the length or distance that a symbol and its extra bits stand for, less the least one.
// The symbols form groups of 1<<groupBits, and from the third group on each has one extra bit more.
func (r *deflateReader) heldAmount(symbol int, groupBits uint) int {
	group := 1 << groupBits
	if symbol < group {
		return symbol
	}
	extra := uint(symbol>>groupBits - 1)
	return (group|symbol&(group-1))<<(extra&63) + r.heldBits(extra)
}

const (
	maxSymbols   = 288
	noSymbol     = maxSymbols
	maxCodeWidth = 15
	quickWidth   = 9
	quickEntries = 1 << quickWidth
)

// A prefixCode is a canonical Huffman code. An entry of it is a symbol above four bits of its code's width.
type prefixCode struct {
	quick     [quickEntries]uint16 // by the next bits under quickMask; 0 for a longer code
	quickMask uint64
	counts    [maxCodeWidth + 1]uint16 // of the codes of each width
	ordered   [maxSymbols]uint16       // the symbols in the order of their codes
}

// assign makes the code whose symbols have these widths. It must be whole, empty, or one code of one bit.
func (c *prefixCode) assign(widths []uint8) bool {
	// Most symbols are unused. They are left out with no branch, which could not be predicted.
	var used [maxSymbols]uint16
	n := 0
	for symbol, width := range widths {
		used[n] = uint16(symbol)
		n += int(boolByte(width != 0))
	}
	clear(c.counts[:])
	for _, symbol := range used[:n] {
		c.counts[widths[symbol]]++
	}
	var next [maxCodeWidth + 1]uint16
	widest, total, free := 0, uint16(0), 1
	for width := 1; width <= maxCodeWidth; width++ {
		next[width], total, free = total, total+c.counts[width], 2*free-int(c.counts[width])
		if c.counts[width] > 0 {
			widest = width
		}
	}
	if free != 0 && n != 0 && (n != 1 || widest != 1) {
		return false
	}
	for _, symbol := range used[:n] {
		c.ordered[next[widths[symbol]]] = symbol
		next[widths[symbol]]++
	}

	// The table doubles for each width, which repeats the shorter codes under every ending.
	symbols, code, entries := c.ordered[:], uint16(0), 1
	c.quick[0] = 0
	for width := 1; width <= min(widest, quickWidth); width++ {
		entries += copy(c.quick[entries:], c.quick[:entries])
		for _, symbol := range symbols[:c.counts[width]] {
			c.quick[bits.Reverse16(code)%quickEntries] = symbol<<4 | uint16(width)
			code += 1 << (16 - width)
		}
		symbols = symbols[c.counts[width]:]
	}
	c.quickMask = uint64(entries - 1)
	return true
}

func (c *prefixCode) quickEntry(next uint64) uint16 { return c.quick[(next&c.quickMask)%quickEntries] }

// search finds the entry for the next bits by trying each width.
func (c *prefixCode) search(next uint64) uint16 {
	symbols, rank := c.ordered[:], 0 // rank is among the codes of a width, and then the prefixes of longer ones
	for width := 1; width <= maxCodeWidth; width, next = width+1, next>>1 {
		count := int(c.counts[width])
		if rank = rank<<1 | int(next&1); rank < count {
			return symbols[rank]<<4 | uint16(width)
		}
		symbols, rank = symbols[count:], rank-count
	}
	return noSymbol << 4
}
