package index

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"math"
)

// A column holds the numbers of one kind, as varints. They are alike, and so compress well together.
type column int

const (
	counts  column = iota // the lengths of lists
	places                // a portal's tile, level and height
	targets               // an edge's portal, less that of the edge before
	detours               // what its steps cost beyond open ground, above two bits for its quarter
	turnings
	bends
	regionNumbers
	stepDistances // a portal's from each landmark, less those of the portal before
	turnDistances
	columnCount
)

type writer struct{ b []byte }

func (w *writer) number(n uint32)  { w.b = binary.AppendUvarint(w.b, uint64(n)) }
func (w *writer) difference(n int) { w.b = binary.AppendVarint(w.b, int64(n)) }

// deflate uses Huffman codes alone, which is quick, and shrinks nothing to less than an eighth.
func deflate(plain []byte) []byte {
	var packed bytes.Buffer
	// Neither the level nor a Buffer can fail.
	z, _ := flate.NewWriter(&packed, flate.HuffmanOnly)
	_, _ = z.Write(plain)
	_ = z.Close()
	return packed.Bytes()
}

// A reader returns zeros once it has failed.
type reader struct {
	b      []byte
	failed bool
}

func (r *reader) fail() { r.b, r.failed = nil, true }

// below reads a number that must be less than a limit.
func (r *reader) below(limit int) uint32 {
	n, size := binary.Uvarint(r.b)
	if size <= 0 || n >= uint64(limit) {
		r.fail()
		return 0
	}
	r.b = r.b[size:]
	return uint32(n)
}

// count reads the number of things to come from a column. Each takes a byte, which bounds what is allocated.
func (r *reader) count(of *reader) uint32 { return r.below(len(of.b) + 1) }

func (r *reader) difference() int {
	n := int(r.below(math.MaxInt32))
	return n>>1 ^ -(n & 1)
}

func (r *reader) byte() uint8 {
	if len(r.b) == 0 {
		r.fail()
		return 0
	}
	b := r.b[0]
	r.b = r.b[1:]
	return b
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.b) {
		r.fail()
		return nil
	}
	b := r.b[:n]
	r.b = r.b[n:]
	return b
}

// column reads the size of a column, its packed size and its DEFLATE stream.
func (r *reader) column() reader {
	size := r.below(8*len(r.b) + 1)
	packed := r.bytes(int(r.count(r)))
	plain := make([]byte, size)
	if _, err := io.ReadFull(flate.NewReader(bytes.NewReader(packed)), plain); err != nil {
		r.fail()
	}
	return reader{b: plain}
}
