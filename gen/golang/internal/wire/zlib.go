package wire

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"sync"
)

// maxInflation is the most that deflate can make of one byte: a match of 258 bytes in every two bits.
const maxInflation = 1032

// An inflater holds one inflated block at a time.
type inflater struct {
	source bytes.Reader
	stream io.Reader // of source; nil until that has had a zlib header
	plain  []byte
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

func borrowInflater() *inflater { return inflaters.Get().(*inflater) }

// release ends the use of the inflater and of the block that it has returned.
func (z *inflater) release() { inflaters.Put(z) }

// inflate returns the size bytes that all of b must inflate to.
func (z *inflater) inflate(b []byte, size int) ([]byte, *PacketError) {
	const (
		wrapper          = 6    // a header and a checksum
		presetDictionary = 0x20 // the library lets an empty one pass
	)
	z.source.Reset(b)
	defer z.source.Reset(nil) // or the pool would keep the caller's input alive
	if len(b) < wrapper || b[1]&presetDictionary != 0 || z.startStream() != nil {
		return nil, failure(ErrBadValue, 0, "", "this is not a zlib stream")
	}
	if size/maxInflation > len(b)-wrapper {
		return nil, failure(ErrBadValue, 0, "", "%s cannot inflate to the stated %d", byteCount(len(b)), size)
	}
	// The extra byte shows a stream that is too long. io.ReadFull would not tell its end from a cut.
	plain, filled := setLength(&z.plain, size+1), 0
	var err error
	for err == nil && filled <= size {
		var n int
		n, err = z.stream.Read(plain[filled:])
		filled += n
	}
	switch ended := errors.Is(err, io.EOF); {
	case filled <= size && !ended && !errors.Is(err, zlib.ErrChecksum):
		return nil, failure(ErrBadValue, 0, "", "the zlib stream is damaged")
	case filled != size:
		return nil, failure(ErrBadValue, 0, "", "the zlib stream does not inflate to the stated %s", byteCount(size))
	case !ended:
		return nil, failure(ErrBadValue, 0, "", "the zlib stream has a wrong checksum")
	case z.source.Len() > 0:
		return nil, failure(ErrBadValue, 0, "", "bytes follow the zlib stream")
	}
	return plain[:size], nil
}

// startStream reads the header from source.
func (z *inflater) startStream() (err error) {
	if used, ok := z.stream.(zlib.Resetter); ok {
		return used.Reset(&z.source, nil)
	}
	z.stream, err = zlib.NewReader(&z.source)
	return err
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
