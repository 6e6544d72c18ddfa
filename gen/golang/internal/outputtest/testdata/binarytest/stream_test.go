package binarytest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func encode(t testing.TB, packets ...ClientPacket) []byte {
	t.Helper()
	var stream bytes.Buffer
	w := NewClientWriter(&stream)
	for _, p := range packets {
		require.NoError(t, w.Write(p))
	}
	return stream.Bytes()
}

func expect(t *testing.T, r *ClientReader, want ClientPacket) {
	t.Helper()
	got, err := r.Read()
	require.NoError(t, err)
	assert.False(t, r.Skipped())
	assert.Equal(t, want, got)
}

func expectError(t *testing.T, r *ClientReader, want error, skipped bool) error {
	t.Helper()
	p, err := r.Read()
	require.ErrorIs(t, err, want)
	assert.Nil(t, p)
	assert.Equal(t, skipped, r.Skipped())
	return err
}

// eachCut runs a test on bytes that arrive at once, one by one, and with the end of the stream.
func eachCut(t *testing.T, stream []byte, test func(*testing.T, *ClientReader)) {
	for name, cut := range map[string]func(io.Reader) io.Reader{
		"whole": func(r io.Reader) io.Reader { return r }, "bytes": iotest.OneByteReader, "early EOF": iotest.DataErrReader,
	} {
		t.Run(name, func(t *testing.T) { test(t, NewClientReader(cut(bytes.NewReader(stream)))) })
	}
}

var ann = &Login{Name: "Ann"}

func TestReaderGoesOnWhereTheEndIsKnown(t *testing.T) {
	wrongSum := encode(t, ann)
	wrongSum[4]++
	unknown, notASCII := []byte("\xC0\x04\x63..."), []byte("\xB0\x01\x00\x00\x00\x01\x80\x00\x00\x00")
	eachCut(t, slices.Concat(unknown, wrongSum, notASCII, encode(t, ann)), func(t *testing.T, r *ClientReader) {
		_ = expectError(t, r, ErrUnknownOpcode, true)
		assert.ErrorContains(t, expectError(t, r, ErrBadValue, true), "Login.crc at byte 7")
		assert.ErrorContains(t, expectError(t, r, ErrBadValue, true), "Names.names[0]")
		expect(t, r, ann)
		assert.Same(t, io.EOF, expectError(t, r, io.EOF, false))
	})
}

func TestReaderStopsWhereItIsNot(t *testing.T) {
	for start, want := range map[string]error{
		"\xB0\x63":                 ErrUnknownOpcode,
		"\xC0\xFF\xFF\xFF\xFF\xFF": ErrBadValue,
		"\xC0\x01\x00":             ErrBadValue,
		"\xB0\x03" + strings.Repeat("\x00\x01", 20): ErrBadValue,
	} {
		eachCut(t, append([]byte(start), encode(t, ann)...), func(t *testing.T, r *ClientReader) {
			_ = expectError(t, r, want, false)
			_ = expectError(t, r, want, false)
		})
	}
}

func TestStreamThatEndsInsideAPacket(t *testing.T) {
	for _, b := range [][]byte{encode(t, ann), encode(t, &Names{Names: []string{"a", "b"}})} {
		for n := 1; n < len(b); n++ {
			err := expectError(t, NewClientReader(bytes.NewReader(b[:n])), io.ErrUnexpectedEOF, false)
			assert.NotErrorIs(t, err, io.EOF)
		}
	}
}

func TestMaxPacketSize(t *testing.T) {
	large := &Blob{Data: make([]byte, 100_000)}
	eachCut(t, encode(t, large, ann, &Names{Note: strings.Repeat("a", 20)}), func(t *testing.T, r *ClientReader) {
		r.MaxPacketSize = len(encode(t, ann))
		assert.ErrorContains(t, expectError(t, r, ErrBadValue, true), "MaxPacketSize is 9")
		expect(t, r, ann)
		assert.LessOrEqual(t, cap(r.source.buffer), 4096, "what is passed over is not kept")
		assert.ErrorContains(t, expectError(t, r, ErrBadValue, false), "MaxPacketSize of 9")
	})

	r := NewClientReader(bytes.NewReader(encode(t, large)[:10]))
	_ = expectError(t, r, ErrTruncated, false)
	assert.LessOrEqual(t, cap(r.source.buffer), 4096, "a header's claim costs no memory")
}

func TestContextChangesBetweenPackets(t *testing.T) {
	var stream bytes.Buffer
	w, move := NewClientWriter(&stream), &Move{X: -5}
	require.NoError(t, w.Write(ann))
	require.ErrorIs(t, w.Write(move), ErrBadValue)
	w.Codec.State = StatePlay
	require.NoError(t, w.Write(move))

	r := NewClientReader(&stream)
	expect(t, r, ann)
	assert.Len(t, r.Buffered(), 8)
	r.Codec.State = StatePlay
	expect(t, r, move)
}

// stutter gives a byte and a timeout in turn.
type stutter struct {
	rest  []byte
	ready bool
}

func (s *stutter) Read(b []byte) (int, error) {
	s.ready = !s.ready
	if !s.ready {
		return 0, os.ErrDeadlineExceeded
	}
	if len(s.rest) == 0 {
		return 0, io.EOF
	}
	b[0], s.rest = s.rest[0], s.rest[1:]
	return 1, nil
}

func readPatiently(r *ClientReader) (ClientPacket, error) {
	for {
		p, err := r.Read()
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return p, err
		}
	}
}

// long has the shapes for which a reader that started again at each byte would take hours.
func long(n int) []ClientPacket {
	names := slices.Repeat([]string{"a"}, n)
	return []ClientPacket{
		&Names{Names: names, Note: strings.Repeat("я", n)},
		&Table{Rows: append(make([]Row, n/4), Row{Info: Info{Wide: true}, Cells: names}, Row{Cell: 7})},
		&Tree{Root: Node{Children: []Node{{Children: make([]Node, n/2)}, {Weight: -1, Children: make([]Node, n/2)}}}},
	}
}

func TestLongPacketsByteByByteWithTimeouts(t *testing.T) {
	packets := append(long(16_000), &Packed{Named: true, Name: "Ann"})
	r := NewClientReader(&stutter{rest: encode(t, packets...)})
	for _, want := range packets {
		got, err := readPatiently(r)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(encode(t, want), encode(t, got)), "%T", want)
	}
}

func BenchmarkReadByteByByte(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		stream := encode(b, long(n)...)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.SetBytes(int64(len(stream)))
			for b.Loop() {
				r := NewClientReader(iotest.OneByteReader(bytes.NewReader(stream)))
				for range 3 {
					_, err := r.Read()
					require.NoError(b, err)
				}
			}
		})
	}
}

func TestContextChangesAfterATimeoutInsideAPacket(t *testing.T) {
	r := NewClientReader(&stutter{rest: []byte("\xB0\x04\x02\x01\x00\x05\x00")})
	for range 5 {
		_ = expectError(t, r, os.ErrDeadlineExceeded, false)
	}
	r.Codec.State = StatePlay
	got, err := readPatiently(r)
	require.NoError(t, err)
	assert.Equal(t, &Marks{Lists: [][]uint16{{5}, nil}}, got)
}

// endless repeats some bytes, at most seven in a read.
type endless struct{ all, rest []byte }

func (e *endless) Read(b []byte) (int, error) {
	if len(e.rest) == 0 {
		e.rest = e.all
	}
	n := copy(b[:min(len(b), 7)], e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func TestWarmStreamsAllocateNothing(t *testing.T) {
	packets := append(long(40), ann, &Blob{Data: make([]byte, 300)})
	r, w := NewClientReader(&endless{all: encode(t, packets...)}), NewClientWriter(io.Discard)
	r.ReuseValues = true
	var failed error
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range packets {
			p, err := r.Read()
			failed = errors.Join(failed, err, w.Write(p))
		}
	}))
	assert.NoError(t, failed)
}

// choked takes only so many bytes.
type choked struct{ room int }

func (c *choked) Write(b []byte) (int, error) {
	n := min(len(b), c.room)
	c.room -= n
	if n < len(b) {
		return n, os.ErrDeadlineExceeded
	}
	return n, nil
}

func TestWriterStopsAfterHalfAPacket(t *testing.T) {
	to := &choked{}
	w := NewClientWriter(to)
	require.ErrorIs(t, w.Write(ann), os.ErrDeadlineExceeded)
	to.room = 12
	require.NoError(t, w.Write(ann), "nothing had been written")
	require.ErrorIs(t, w.Write(ann), os.ErrDeadlineExceeded)
	to.room = 100
	require.ErrorIs(t, w.Write(ann), os.ErrDeadlineExceeded)
	assert.Equal(t, 100, to.room)
}
