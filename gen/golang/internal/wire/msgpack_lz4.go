package wire

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// MessagePack-CSharp compresses a packet in one of two forms.
const (
	extLZ4BlockArray = 98 // an array: this extension, with each block's inflated length, then the blocks as binary data
	extLZ4Block      = 99 // the inflated length as an integer, then one block
)

// minCompressed is the size below which a packet is left plain, as MessagePack-CSharp leaves it.
const minCompressed = 64

// A packBuffer is pooled memory for a packet on its way to or from its final form.
type packBuffer struct {
	plain, block []byte
	//only:appendCompressed
	table *lz4Table
}

var packBuffers = sync.Pool{New: func() any { return new(packBuffer) }}

// measurePacked returns the size of what appendTo appends, for a packet whose size only writing it can tell.
func measurePacked(appendTo func([]byte) ([]byte, error)) int {
	buffer := packBuffers.Get().(*packBuffer)
	defer packBuffers.Put(buffer)
	buffer.plain, _ = appendTo(buffer.plain[:0])
	return len(buffer.plain)
}

// appendCompressed appends what pack writes as an Lz4Block, or as it is unless that is shorter.
func appendCompressed(b []byte, packet string, pack func([]byte) ([]byte, *PacketError)) ([]byte, error) {
	buffer := packBuffers.Get().(*packBuffer)
	defer packBuffers.Put(buffer)
	plain, err := pack(buffer.plain[:0])
	if err != nil {
		return b, err.encoding(packet)
	}
	buffer.plain = plain
	if len(plain) < minCompressed || len(plain) > math.MaxInt32 {
		return append(b, plain...), nil
	}
	buffer.block = appendLZ4(buffer.block[:0], plain, ensure(&buffer.table))
	var room [11]byte
	head, _ := packDataHeader(room[:0], codeExt8, 5+len(buffer.block))
	head = binary.BigEndian.AppendUint32(append(head, extLZ4Block, codeInt32), uint32(len(plain)))
	if len(head)+len(buffer.block) >= len(plain) {
		return append(b, plain...), nil
	}
	return append(append(slices.Grow(b, len(head)+len(buffer.block)), head...), buffer.block...), nil
}

// extensionData returns the type and the data of the extension t, which ends in b.
func extensionData(b []byte, t packedToken) (kind byte, data []byte) {
	start := t.end - int(t.number)
	return b[start-1], b[start:t.end]
}

// compressedForm reports whether b starts as a compressed packet. It returns the extension, and how many blocks follow it.
func compressedForm(b []byte) (extension packedToken, blocks int, ok bool) {
	if len(b) > 1 && b[0]&0xE0 == codeFixMap && b[1] < codeExt8 {
		return extension, 0, false // as most plain packets start
	}
	want := byte(extLZ4Block)
	t, err := readToken(b, 0)
	if err == nil && t.kind == arrayToken && t.number > 0 {
		want, blocks = extLZ4BlockArray, int(t.number)-1
		t, err = readToken(b, t.end)
	}
	if err != nil || t.kind != extToken {
		return t, 0, false
	}
	kind, _ := extensionData(b, t)
	return t, blocks, kind == want
}

// refuseCompressed returns an error if b is compressed, for a schema that has no compression.
func refuseCompressed(packet string, b []byte) error {
	extension, _, ok := compressedForm(b)
	if !ok {
		return nil
	}
	kind, _ := extensionData(b, extension)
	return failure(ErrBadValue, at(b, 0), "", "extension %d means that it is compressed with LZ4: add `compression: lz4` to the schema", kind).
		decoding(packet, at(b, 0))
}

// unpacking completes the error, if there is one, of such a schema. Compression is its real cause if b has that.
//
//go:noinline
func (e *PacketError) unpacking(packet string, b []byte) error {
	if err := refuseCompressed(packet, b); err != nil {
		return err
	}
	return e.unpackingPlain(packet, b)
}

// unpackingPlain completes the error, if there is one, in the plain bytes of a packet.
func (e *PacketError) unpackingPlain(packet string, b []byte) error {
	if e == nil {
		return nil
	}
	return e.decoding(packet, at(b, 0))
}

// withInflated gives read the plain bytes of a packet, and how many it has inflated. Errors have their offsets in those.
func withInflated(b []byte, packet string, budget int, read func(plain []byte, inflated int) error) error {
	extension, blocks, ok := compressedForm(b)
	if !ok {
		return read(b, 0)
	}
	buffer := packBuffers.Get().(*packBuffer)
	defer packBuffers.Put(buffer)
	if fault := buffer.inflateBlocks(b, extension, blocks, budget); fault != nil {
		return fault.unpackingPlain(packet, b)
	}
	return read(buffer.plain, len(buffer.plain))
}

// decodeInflated is withInflated for a packet whose type is not known yet.
func decodeInflated[P any](b []byte, budget int, decode func(plain []byte, inflated int) (P, error)) (p P, err error) {
	err = withInflated(b, "", budget, func(plain []byte, inflated int) (err error) {
		p, err = decode(plain, inflated)
		return err
	})
	return p, err
}

// inflateBlocks fills buffer.plain from either form.
func (buffer *packBuffer) inflateBlocks(b []byte, extension packedToken, blocks, budget int) *PacketError {
	buffer.plain = buffer.plain[:0]
	kind, data := extensionData(b, extension)
	start := at(b, 0)
	if kind == extLZ4Block {
		length, block, err := inflatedLength(data, start)
		if err != nil {
			return err
		}
		return buffer.inflateBlock(block, length, budget, start)
	}
	for pos := extension.end; blocks > 0; blocks-- {
		length, rest, err := inflatedLength(data, start)
		if err != nil {
			return err
		}
		t, err := expectToken(b, pos, binaryToken, false)
		if err != nil {
			return err
		}
		if err := buffer.inflateBlock(b[t.end-int(t.number):t.end], length, budget, start); err != nil {
			return err
		}
		data, pos = rest, t.end
	}
	if len(data) > 0 {
		return failure(ErrBadValue, start, "", "it states more LZ4 lengths than it has blocks")
	}
	return nil
}

func inflatedLength(data []byte, start mark) (length int, rest []byte, _ *PacketError) {
	var n int32
	end, err := unpackAnyInt(data, 0, &n)
	if err != nil || n < 0 {
		return 0, nil, failure(ErrBadValue, start, "", "an LZ4 block has no length from 0 to %d", math.MaxInt32)
	}
	return int(n), data[end:], nil
}

// inflateBlock appends to buffer.plain. It checks the stated length before it allocates.
func (buffer *packBuffer) inflateBlock(block []byte, length, budget int, start mark) *PacketError {
	done := len(buffer.plain)
	if length > budget-done {
		return pastBudget(start, "", int64(budget))
	}
	if length/lz4MaxRatio <= len(block) {
		buffer.plain = slices.Grow(buffer.plain, length)[:done+length]
		if inflateLZ4(buffer.plain[done:], block) {
			return nil
		}
	}
	return failure(ErrBadValue, start, "", "an LZ4 block is damaged, or does not hold the %d bytes that it states", length)
}
