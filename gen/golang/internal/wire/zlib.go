package wire

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/adler32"
	"sync"
)

// maxInflation is the most that deflate can make of one byte: a match of 258 bytes in every two bits.
const maxInflation = 1032

// An inflater holds one inflated block at a time.
type inflater struct {
	stream deflateReader
	plain  []byte
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

func borrowInflater() *inflater { return inflaters.Get().(*inflater) }

// release ends the use of the inflater and of the block that it has returned.
func (z *inflater) release() { inflaters.Put(z) }

// inflate returns the size bytes that all of b must inflate to.
func (z *inflater) inflate(b []byte, size int) ([]byte, *PacketError) {
	const wrapper = 6 // a header and a checksum
	if len(b) < wrapper || b[0]&0x0F != 8 || b[0]>>4 > 7 || b[1]&0x20 != 0 || binary.BigEndian.Uint16(b)%31 != 0 {
		return nil, failure(ErrBadValue, 0, "", "this is not a zlib stream")
	}
	if size/maxInflation > len(b)-wrapper {
		return nil, failure(ErrBadValue, 0, "", "%s cannot inflate to the stated %d", byteCount(len(b)), size)
	}
	plain := setLength(&z.plain, size)
	n, used, result := z.stream.expand(plain, b[2:])
	if result == inflateFailed {
		return nil, failure(ErrBadValue, 0, "", "the zlib stream is damaged")
	}
	switch rest := b[2+used:]; {
	case result == inflatedTooMuch || n != size:
		return nil, failure(ErrBadValue, 0, "", "the zlib stream does not inflate to the stated %s", byteCount(size))
	case len(rest) < 4 || binary.BigEndian.Uint32(rest) != adler32.Checksum(plain):
		return nil, failure(ErrBadValue, 0, "", "the zlib stream has a wrong checksum")
	case len(rest) > 4:
		return nil, failure(ErrBadValue, 0, "", "bytes follow the zlib stream")
	}
	return plain, nil
}

type deflater struct {
	stream *zlib.Writer
	packed bytes.Buffer
}

var deflaters = sync.Pool{New: func() any { return &deflater{stream: zlib.NewWriter(nil)} }}

// deflate replaces b[from:] with its zlib stream.
func deflate(b []byte, from int) []byte {
	z := deflaters.Get().(*deflater)
	defer deflaters.Put(z)
	z.packed.Reset()
	z.stream.Reset(&z.packed)
	_, _ = z.stream.Write(b[from:]) // a Buffer does not fail
	_ = z.stream.Close()
	return append(b[:from], z.packed.Bytes()...)
}
