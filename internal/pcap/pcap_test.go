package pcap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
)

const client, server = model.FromClient, model.FromServer

// transcript holds what each end sent, with all but bytes in angle brackets.
type transcript struct {
	*Connection
	sent [2]string
}

func (t *transcript) Take(e Event) bool {
	t.sent[e.Sender] += [...]string{
		Data: string(e.Bytes), Joined: "<joined>", Ended: "<end>", Gap: fmt.Sprintf("<gap %d>", e.Missing), Snapped: fmt.Sprintf("<snapped %d>", e.Missing),
		Outside: fmt.Sprintf("<outside %s>", e.Bytes), Differs: fmt.Sprintf("<differs %s>", e.Bytes),
	}[e.Kind]
	return true
}

func (t *transcript) Close() {}

func neverPaused() bool { return false }

func starts(t *testing.T, in io.Reader) bool {
	is, err := Starts(bufio.NewReader(in))
	require.NoError(t, err)
	return is
}

func read(file []byte) (all []*transcript, totals Totals, err error) {
	totals, err = Read(bufio.NewReader(bytes.NewReader(file)), neverPaused, func(c *Connection) Receiver {
		all = append(all, &transcript{Connection: c})
		return all[len(all)-1]
	})
	return all, totals, err
}

func sent(t require.TestingT, file []byte) (sides [][2]string) {
	all, _, err := read(file)
	require.NoError(t, err)
	for _, c := range all {
		sides = append(sides, c.sent)
	}
	return sides
}

func newConnection() *pcaptest.Connection { return pcaptest.Between("10.0.0.1:50000", "10.0.0.2:2593") }

func conversation(c *pcaptest.Connection) []pcaptest.Frame {
	frames := append(c.Handshake(100), c.Segment(client, []byte("hello")), c.Segment(server, []byte("welcome")))
	return append(frames, c.Close()...)
}

func TestGzip(t *testing.T) {
	pack := func(data []byte) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := w.Write(data)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return packed.Bytes()
	}
	file := pack(pcaptest.File{NG: true}.Bytes(conversation(newConnection())...))
	assert.True(t, starts(t, bytes.NewReader(file)))
	assert.Equal(t, [][2]string{{"hello<end>", "welcome<end>"}}, sent(t, file))
	for _, other := range []string{"", "\xD4\xC3", "\n\r\r\n73 01 73 01"} {
		assert.False(t, starts(t, strings.NewReader(other)), "%q", other)
	}
	_, err := Starts(bufio.NewReader(bytes.NewReader(pack([]byte("73 01")))))
	assert.ErrorContains(t, err, "this gzip file is not read; unpack it")
}

func TestSegmentsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newConnection()
		handshake := c.Handshake(rapid.SampledFrom([]uint32{0, 1 << 31, 1<<32 - 20}).Draw(t, "seq"))
		var frames []pcaptest.Frame
		var streams [model.FromBoth]string
		for range rapid.IntRange(1, 30).Draw(t, "segments") {
			from := rapid.SampledFrom([]model.Direction{client, server}).Draw(t, "from")
			again := rapid.IntRange(0, min(5, len(streams[from]))).Draw(t, "overlap")
			start := len(streams[from]) - again
			streams[from] += rapid.StringMatching(`[a-z]{0,9}`).Draw(t, "bytes")
			c.Rewind(from, again)
			frames = append(frames, c.Segment(from, []byte(streams[from][start:])))
		}
		frames = append(frames, c.Close()...)
		frames = append(frames, rapid.SliceOf(rapid.SampledFrom(slices.Concat(handshake, frames))).Draw(t, "repeated")...)
		file := pcaptest.File{}.Bytes(slices.Concat(handshake, rapid.Permutation(frames).Draw(t, "order"))...)
		assert.Equal(t, [][2]string{{streams[client] + "<end>", streams[server] + "<end>"}}, sent(t, file))
	})
}

func TestLosses(t *testing.T) {
	c := newConnection()
	frames := c.Handshake(1<<32 - 4)
	for _, word := range []string{"one", "two", "three and more", "four"} {
		frames = append(frames, c.Segment(client, []byte(word)))
	}
	frames = append(frames, c.Segment(server, []byte("ok")))
	without := func(i, j int) []byte { return pcaptest.File{}.Bytes(slices.Delete(slices.Clone(frames), i, j)...) }

	assert.Equal(t, [][2]string{{"one<gap 3>three and morefour", "ok"}}, sent(t, without(4, 5)))
	assert.Equal(t, [][2]string{{"onetwothree and more<gap 4>", "ok"}}, sent(t, without(6, 7)), "only the acknowledgement shows it")
	assert.Equal(t, [][2]string{{"<joined>twothree and morefour", "<joined>ok"}}, sent(t, without(0, 4)))
	assert.Equal(t, [][2]string{{"onetwothree and morefour", "ok"}}, sent(t, without(0, 1)), "the server's SYN is enough")
	assert.Equal(t, [][2]string{{"onetwothree<snapped 9>four", "ok"}}, sent(t, pcaptest.File{Snap: 49}.Bytes(frames...)))

	_, totals, err := read(pcaptest.File{Snap: 30}.Bytes(frames...))
	require.NoError(t, err)
	assert.Equal(t, Totals{Snapped: Tally{8, 1}}, totals)
	_, totals, err = read(pcaptest.File{Link: layers.LinkTypeArcNet}.Bytes(frames...))
	require.NoError(t, err)
	assert.Equal(t, Totals{UnknownLink: Tally{8, 1}, Link: 7}, totals)
	_, totals, err = read(pcaptest.File{}.Bytes(c.Fragments(client, make([]byte, 100), 48)[1:]...))
	require.NoError(t, err)
	assert.Equal(t, Totals{Fragmented: Tally{1, 1}}, totals)
}

func TestBytesThatAreNotDeliveredAreTold(t *testing.T) {
	c := newConnection()
	frames := append(c.Handshake(100), c.Segment(client, []byte("one")), c.Segment(client, []byte("two")))
	c.Rewind(client, 3)
	frames = append(frames, c.Segment(client, []byte("TWO")))
	assert.Equal(t, [][2]string{{"onetwo<differs TWO>", ""}}, sent(t, pcaptest.File{}.Bytes(frames...)))
	assert.Equal(t, [][2]string{{"<joined>two<outside one>", ""}}, sent(t, pcaptest.File{}.Bytes(frames[4], frames[3], frames[3])))

	c.Rewind(client, 1)
	assert.Equal(t, [][2]string{{"onetwo", ""}}, sent(t, pcaptest.File{}.Bytes(append(frames[:5:5], c.Segment(client, []byte{0}))...)), "a keep-alive")
}

func TestAGapDoesNotWaitForTheEndOfTheFile(t *testing.T) {
	c := newConnection()
	frames := c.Handshake(0)
	c.Segment(client, []byte("lost"))
	for range holeFrames {
		frames = append(frames, c.Segment(client, []byte("a")), c.Segment(server, nil))
	}
	var got transcript
	var atEnd string
	end := readerFunc(func([]byte) (int, error) { atEnd = got.sent[0]; return 0, io.EOF })
	file := pcaptest.File{Step: time.Second}.Bytes(frames...)
	_, err := Read(bufio.NewReader(io.MultiReader(bytes.NewReader(file), end)), neverPaused, func(*Connection) Receiver { return &got })
	require.NoError(t, err)
	assert.Equal(t, "<gap 4>"+strings.Repeat("a", holeFrames), atEnd)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestPortsAreUsedAgain(t *testing.T) {
	c := newConnection()
	frames := append(c.Handshake(100), c.Segment(client, []byte("first")))
	frames = append(append(frames, c.Handshake(9000)...), c.Segment(client, []byte("second")))
	assert.Equal(t, [][2]string{{"first", ""}, {"second", ""}}, sent(t, pcaptest.File{}.Bytes(frames...)))
}

func TestAFileThatIsCutAnywhere(t *testing.T) {
	frames := conversation(newConnection())
	for _, file := range []pcaptest.File{{}, {NG: true}} {
		data := file.Bytes(frames...)
		for whole := range frames {
			from, to := len(file.Bytes(frames[:whole]...)), len(file.Bytes(frames[:whole+1]...))
			for size := from + 1; size < to; size++ {
				all, _, err := read(data[:size])
				require.ErrorContains(t, err, "the file is cut short")
				if whole > 0 {
					require.Equal(t, whole, all[0].Frames)
				}
			}
		}
	}
}

func TestStatedLengthsAllocateNothing(t *testing.T) {
	for _, file := range []pcaptest.File{{}, {NG: true}} {
		data := file.Bytes(conversation(newConnection())[:2]...)
		for at := 4; at+4 <= len(data); at += 4 {
			damaged := slices.Concat(data[:at], []byte{0xF0, 0xFF, 0xFF, 0x7F}, data[at+4:])
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, _, _ = read(damaged)
			runtime.ReadMemStats(&after)
			require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20), "at %d", at)
		}
	}
}

// FuzzRead checks that no file makes the reader panic, hang or make up bytes.
func FuzzRead(f *testing.F) {
	c := newConnection()
	frames := slices.Concat(conversation(c), c.Fragments(client, make([]byte, 30), 16))
	f.Add(pcaptest.File{Link: layers.LinkTypeEthernet}.Bytes(frames...))
	f.Add(pcaptest.File{NG: true}.Bytes(frames...))
	f.Add(pcaptest.File{Snap: 67}.Bytes(conversation(pcaptest.Between("[::1]:1", "[::1]:2"))...))
	f.Fuzz(func(t *testing.T, file []byte) {
		var delivered byteCounter
		_, _ = Read(bufio.NewReader(bytes.NewReader(file)), neverPaused, func(*Connection) Receiver { return &delivered })
		if !bytes.HasPrefix(file, []byte(gzipMagic)) {
			require.LessOrEqual(t, int(delivered), len(file))
		}
	})
}

type byteCounter int

func (c *byteCounter) Take(e Event) bool { *c += byteCounter(len(e.Bytes)); return true }
func (c *byteCounter) Close()            {}
