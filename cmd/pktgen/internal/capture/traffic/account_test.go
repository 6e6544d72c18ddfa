package traffic

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
)

// ledger is all that a run said.
type ledger struct {
	bytes   int // shown or reported
	good    [model.FromBoth + 1][]byte
	packets int
	losses  int // and bad packets
	err     error
	words   []string
}

func audit(t *rapid.T, d Decoder, input []byte) (l ledger) {
	d.Name, d.Format = "f", capture.Auto
	d.Emit = func(p *Packet) {
		l.packets, l.words = l.packets+1, append(l.words, fmt.Sprintf("%x %v", p.Bytes, p.Err))
		if !p.Unsized {
			l.bytes += len(p.Bytes)
		}
		if p.Err != nil {
			l.losses++
		} else {
			l.good[p.From] = append(l.good[p.From], p.Bytes...)
		}
	}
	d.Report = func(r Report) {
		require.True(t, strings.HasPrefix(r.Err.Error(), "f:"), "%v has no place", r.Err)
		l.bytes, l.words = l.bytes+int(r.Size), append(l.words, r.Err.Error())
		if r.Weight == Loss {
			l.losses++
		}
	}
	l.err = d.Run(bytes.NewReader(input))
	t.Log(strings.Join(l.words, "\n"), l.err)
	if l.losses > 0 || l.packets == 0 {
		require.Error(t, l.err)
	}
	return l
}

var (
	sides = rapid.SampledFrom([]model.Direction{client, server})
	texts = rapid.StringMatching(`[a-z ]{0,30}`)
)

func sometimes(t *rapid.T, label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 3 }

// drawPackets returns one to three, in which a byte may be wrong.
func drawPackets(t *rapid.T, from model.Direction, damaged bool) (b []byte) {
	for _, text := range rapid.SliceOfN(texts, 1, 3).Draw(t, "texts") {
		b = append(b, map[model.Direction][]byte{client: say(text), server: hear(text)}[from]...) //nolint:exhaustive // a packet has one sender
	}
	if damaged && sometimes(t, "damaged") {
		b[rapid.IntRange(0, len(b)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
	}
	return b
}

// mangle may drop, swap and repeat some items, and cut off the first and the last ones.
func mangle[T any](t *rapid.T, items []T) []T {
	items = slices.Clone(items)
	for n := rapid.IntRange(0, 4).Draw(t, "changes"); n > 0 && len(items) > 1; n-- {
		i, j := rapid.IntRange(0, len(items)-1).Draw(t, "i"), rapid.IntRange(0, len(items)-1).Draw(t, "j")
		switch rapid.SampledFrom([]string{"drop", "swap", "repeat", "start", "end"}).Draw(t, "change") {
		case "drop":
			items = slices.Delete(items, i, i+1)
		case "swap":
			items[i], items[j] = items[j], items[i]
		case "repeat":
			items = slices.Insert(items, j, items[i])
		case "start":
			items = items[i:]
		case "end":
			items = items[:i+1]
		}
	}
	return items
}

type frame struct {
	pcaptest.Frame
	payload int
}

// drawConnection returns the frames between the handshake and the close, and what each side sent.
func drawConnection(t *rapid.T, c *pcaptest.Connection, damaged bool) (frames []*frame, sent [model.FromBoth + 1][]byte) {
	for _, from := range rapid.SliceOfN(sides, 1, 8).Draw(t, "writes") {
		b := drawPackets(t, from, damaged)
		sent[from] = append(sent[from], b...)
		for part := range slices.Chunk(b, rapid.SampledFrom([]int{1400, 20, 3}).Draw(t, "segment")) {
			frames = append(frames, &frame{c.Segment(from, part), len(part)})
		}
	}
	return frames, sent
}

func bare(frames []pcaptest.Frame) (all []*frame) {
	for _, f := range frames {
		all = append(all, &frame{Frame: f})
	}
	return all
}

func write(file pcaptest.File, frames []*frame) []byte {
	var all []pcaptest.Frame
	for _, f := range frames {
		all = append(all, f.Frame)
	}
	return file.Bytes(all...)
}

func TestTheBytesOfACaptureAddUp(t *testing.T) {
	codec := chat(t)
	rapid.Check(t, func(t *rapid.T) {
		var frames []*frame
		for i := range rapid.IntRange(1, 3).Draw(t, "connections") {
			c := connect(50000+i, rapid.IntRange(7000, 7001).Draw(t, "port"))
			opening := bare(c.Handshake(1<<32 - 30))
			middle, _ := drawConnection(t, c, true)
			frames = slices.Concat(frames, opening, middle, bare(c.Close()))
			if sometimes(t, "UDP") {
				b := drawPackets(t, client, true)
				frames = append(frames, &frame{c.Datagram(client, b), len(b)})
			}
		}
		frames = mangle(t, frames)
		file, d := pcaptest.File{}, Decoder{Codec: codec}
		if sometimes(t, "snapped") {
			file.Snap = rapid.IntRange(44, 70).Draw(t, "snap")
		}
		if sometimes(t, "--port") {
			d.Ports = []uint16{7000}
		}
		if sometimes(t, "--from") {
			d.From = sides.Draw(t, "from")
		}
		if sometimes(t, "--skip") {
			d.Skip = 4
		}
		input := write(file, frames)
		if sometimes(t, "cut") {
			input, frames = input[:len(input)-1], frames[:len(frames)-1]
		}

		// A segment that is sent again counts once in a stream, and each time in traffic that is passed over.
		once, always := 0, 0
		for i, f := range frames {
			size := f.payload
			if headers := 4 + len(f.Frame) - f.payload; file.Snap > 0 {
				size = min(size, file.Snap-headers)
			}
			if always += size; slices.Index(frames, f) == i {
				once += size
			}
		}
		l := audit(t, d, input)
		require.GreaterOrEqual(t, l.bytes, once)
		require.LessOrEqual(t, l.bytes, always)
	})
}

func TestSuccessMeansThatAllOfAConnectionIsShown(t *testing.T) {
	codec := chat(t)
	rapid.Check(t, func(t *rapid.T) {
		c := connect(50000, 7000)
		opening := bare(c.Handshake(1))
		frames, sent := drawConnection(t, c, false)
		captured := mangle(t, frames)
		l := audit(t, Decoder{Codec: codec}, write(pcaptest.File{}, slices.Concat(opening, captured, bare(c.Close()))))
		whole := !slices.ContainsFunc(frames, func(f *frame) bool { return !slices.Contains(captured, f) })
		require.Equal(t, whole, l.err == nil, l.err)
		if whole {
			require.Equal(t, sent, l.good)
		}
	})
}

type line struct {
	text  string
	bytes int
}

// logStyle is how a program writes an entry. Each format takes the offset or the length, and then the side or the bytes.
type logStyle struct{ header, row string }

var logStyles = []logStyle{
	{"12:00:00.000: %[2]s (Length: %[1]d)", "%04X   % X"},
	{"%[2]s", "%04X   % X"},
	{"%[2]s", "% [2]X"},
	{"%[2]s len=%[1]d", "% [2]x"},
	{"2024-01-02 03:04:05 DEBUG %[2]s", "2024-01-02 03:04:05 DEBUG %04x:  % x"},
	{"%[2]s", "%#[2]v"},
}

func drawLog(t *rapid.T, damaged bool) (lines []line, sent [model.FromBoth + 1][]byte) {
	style := rapid.SampledFrom(logStyles).Draw(t, "style")
	for _, from := range rapid.SliceOfN(sides, 1, 6).Draw(t, "entries") {
		b := drawPackets(t, from, damaged)
		sent[from] = append(sent[from], b...)
		lines = append(lines, line{text: fmt.Sprintf(style.header, len(b), fmt.Sprint(from, " -> ", opposite(from)))})
		for at := 0; at < len(b); at += 16 {
			row := b[at:min(at+16, len(b))]
			lines = append(lines, line{fmt.Sprintf(style.row, at, row), len(row)})
			if sometimes(t, "blank") {
				lines = append(lines, line{})
			}
		}
		if sometimes(t, "words") {
			lines = append(lines, line{text: "The world is saved."})
		}
	}
	return lines, sent
}

func join(lines []line) (text []byte, size int) {
	for _, l := range lines {
		text, size = fmt.Appendln(text, l.text), size+l.bytes
	}
	return text, size
}

func TestAWholeLogIsShown(t *testing.T) {
	codec := chat(t)
	rapid.Check(t, func(t *rapid.T) {
		lines, sent := drawLog(t, false)
		text, _ := join(lines)
		t.Log(string(text))
		l := audit(t, Decoder{Codec: codec}, text)
		require.NoError(t, l.err)
		require.Equal(t, sent, l.good)
	})
}

func TestTheBytesOfALogAddUp(t *testing.T) {
	codec := chat(t)
	rapid.Check(t, func(t *rapid.T) {
		lines, _ := drawLog(t, true)
		lines = mangle(t, lines)
		// A row with a slip is reported as text, so the count may be off by its bytes.
		spoiled := 0
		if i := rapid.IntRange(0, len(lines)-1).Draw(t, "row"); lines[i].bytes > 0 && sometimes(t, "slip") {
			text := lines[i].text
			at := strings.LastIndexAny(text[:len(text)-rapid.IntRange(0, 2*lines[i].bytes-2).Draw(t, "back")], "0123456789abcdefABCDEF")
			lines[i].text, spoiled = text[:at]+"l"+text[at+1:], lines[i].bytes
		}
		last := say("last")
		text, size := join(append(lines, line{fmt.Sprintf("client -> server: %x", last), len(last)}))
		t.Log(string(text))
		from := rapid.SampledFrom([]model.Direction{0, client}).Draw(t, "--from")
		l := audit(t, Decoder{Codec: codec, From: from}, text)
		require.True(t, bytes.HasSuffix(l.good[client], last))
		require.InDelta(t, size, l.bytes, float64(spoiled))
		if spoiled > 0 && from == 0 {
			require.Error(t, l.err)
		}
	})
}
