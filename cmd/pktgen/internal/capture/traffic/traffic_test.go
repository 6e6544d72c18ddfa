package traffic

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

func load(tb testing.TB, name string) interp.Codec {
	var diags diag.List
	s := source.Load(name, diag.Pos{}, &diags)
	require.NoError(tb, diags.Err())
	return interp.New(s)
}

// examples returns the examples that a server can send.
func examples(c interp.Codec) (packets [][]byte, lines []string) {
	for _, p := range c.Schema.Packets {
		for _, example := range p.Examples {
			if p.From.Has(model.FromServer) {
				packets = append(packets, example.Bytes)
				lines = append(lines, string(interp.AppendJSON(nil, interp.Message{Packet: p, Value: example.Value})))
			}
		}
	}
	return packets, lines
}

// decodeAll returns each packet as JSON, or its error.
func decodeAll(d Decoder, input io.Reader) (lines []string, err error) {
	d.Name, d.From, d.Trace = "f", model.FromServer, true
	d.Report = func(r Report) {
		if r.Weight == Loss {
			lines = append(lines, r.Err.Error())
		}
	}
	d.Emit = func(p *Packet) {
		AppendDump(nil, p, true)
		if p.Err != nil {
			lines = append(lines, p.Place("f")+": "+p.Err.Error())
		} else if !p.Hidden {
			lines = append(lines, string(interp.AppendJSON(nil, p.Message)))
		}
	}
	err = d.Run(input)
	return lines, err
}

func compress(packets ...[]byte) (stream []byte) {
	for _, packet := range packets {
		stream = huffman.Encode(stream, packet)
	}
	return stream
}

func TestStreamsMayBeSplitAnywhere(t *testing.T) {
	for _, name := range []string{"orion", "deathroom"} {
		codec := load(t, name)
		packets, want := examples(codec)
		raw := bytes.Join(packets, nil)
		for _, form := range []struct {
			decoder Decoder
			input   string
		}{
			{Decoder{Format: capture.Raw}, string(raw)},
			{Decoder{Format: capture.Raw, Skip: 4}, "seed" + string(raw)},
			{Decoder{Format: capture.Raw, Huffman: true}, string(compress(packets...))},
			{Decoder{Format: capture.Raw, Huffman: true}, string(compress(raw[:5], raw[5:]))},
			{Decoder{Format: capture.Auto}, hex.Dump(raw)},
			{Decoder{Format: capture.Auto, Huffman: true}, hex.EncodeToString(compress(packets...))},
		} {
			form.decoder.Codec = codec
			for _, split := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
				got, err := decodeAll(form.decoder, split(strings.NewReader(form.input)))
				require.NoError(t, err)
				assert.Equal(t, want, got)
			}
		}
	}
}

func TestCompressionShowsWhereAnUnknownPacketEnds(t *testing.T) {
	codec := load(t, "orion")
	packets, want := examples(codec)
	stream := compress([]byte("unknown packet"), packets[0])
	got, err := decodeAll(Decoder{Codec: codec, Format: capture.Raw, Huffman: true}, iotest.OneByteReader(bytes.NewReader(stream)))
	require.ErrorIs(t, err, ErrFailed)
	require.Len(t, got, 3)
	assert.Contains(t, got[0], "unknown opcode")
	assert.Contains(t, got[1], "passed over 14 bytes")
	assert.Equal(t, want[0], got[2])

	cut := append(compress(packets[0]), 0xAA)
	got, err = decodeAll(Decoder{Codec: codec, Format: capture.Raw, Huffman: true}, bytes.NewReader(cut))
	require.ErrorIs(t, err, ErrFailed)
	assert.Contains(t, got[len(got)-1], "passed over 1 byte")
}

// repeated gives its text n times.
type repeated struct {
	text  string
	n, at int
}

func (r *repeated) Read(p []byte) (filled int, err error) {
	for filled < len(p) && r.at < r.n*len(r.text) {
		n := copy(p[filled:], r.text[r.at%len(r.text):])
		filled, r.at = filled+n, r.at+n
	}
	if filled == 0 {
		err = io.EOF
	}
	return filled, err
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	codec := load(t, "orion")
	packets, _ := examples(codec)
	const count = 100_000
	for _, unit := range []string{"%x", "% x\n"} {
		var live []int64
		d := Decoder{Codec: codec, Format: capture.Auto, From: model.FromServer, Emit: func(p *Packet) {
			if p.Number == count/20 || p.Number == count {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				live = append(live, int64(stats.HeapAlloc))
			}
		}}
		require.NoError(t, d.Run(&repeated{text: fmt.Sprintf(unit, packets[0]), n: count}))
		require.Len(t, live, 2)
		assert.Less(t, live[1]-live[0], int64(256<<10))
	}
}

func TestAPacketThatNeverEndsIsRefused(t *testing.T) {
	endless := io.MultiReader(strings.NewReader("\x92\x00\x91\xDB\x7F\xFF\xFF\xFF"), &repeated{text: strings.Repeat("a", 1024), n: 1 << 20})
	got, err := decodeAll(Decoder{Codec: load(t, "deathroom"), Format: capture.Raw}, endless)
	require.ErrorIs(t, err, ErrFailed)
	assert.Equal(t, []string{
		"f: packet 1: the packet is longer than the limit of 4 MiB",
		"f: passed over the rest of the server's stream from byte 0 on, because nothing shows where the next packet starts",
	}, got)
}

func TestResultsDoNotWaitForMoreInput(t *testing.T) {
	codec := load(t, "orion")
	packets, _ := examples(codec)
	emitted, seenAtIdle := 0, []int{}
	d := Decoder{Codec: codec, Format: capture.Auto, From: model.FromServer, Emit: func(*Packet) { emitted++ }}
	d.Idle = func() error { seenAtIdle = append(seenAtIdle, emitted); return nil }
	line := fmt.Sprintf("%x\r\n", packets[0])
	require.NoError(t, d.Run(io.MultiReader(strings.NewReader(line), strings.NewReader(line))))
	assert.Equal(t, []int{0, 1, 2}, seenAtIdle)
}

func TestEncodeGivesTheExamplesBack(t *testing.T) {
	codec := load(t, "orion")
	want, lines := examples(codec)
	var got [][]byte
	e := Encoder{Codec: codec, Idle: func() error { return nil }, Emit: func(packet []byte, err error) {
		require.NoError(t, err)
		got = append(got, packet)
	}}
	require.NoError(t, e.Run(strings.NewReader("\uFEFF"+strings.Join(lines, " \r\n\r\n\uFEFF"))))
	assert.Equal(t, want, got)
	assert.ErrorContains(t, e.Run(&repeated{text: strings.Repeat(" ", 1024), n: 1 << 20}), "longer than the limit of 32 MiB")
	assert.ErrorContains(t, e.Run(strings.NewReader("#\x00\n\x00{\x00}\x00")), ":2: the text is not UTF-8")
}

// FuzzDecoder checks that the packets found do not depend on how the input is split into reads.
func FuzzDecoder(f *testing.F) {
	codecs := []interp.Codec{load(f, "orion"), load(f, "deathroom"), load(f, "uo")}
	for i, codec := range codecs {
		packets, _ := examples(codec)
		for _, packet := range packets {
			f.Add(uint8(i), false, packet)
		}
		f.Add(uint8(i), true, compress(packets[:min(3, len(packets))]...))
	}
	f.Fuzz(func(t *testing.T, schema uint8, compressed bool, data []byte) {
		d := Decoder{Codec: codecs[int(schema)%len(codecs)], Format: capture.Raw, Huffman: compressed}
		whole, wholeErr := decodeAll(d, bytes.NewReader(data))
		split, splitErr := decodeAll(d, iotest.OneByteReader(bytes.NewReader(data)))
		require.Equal(t, wholeErr, splitErr)
		require.Len(t, split, len(whole))
		for i := range whole {
			// With more bytes at hand, a packet of unknown size may fail in another way.
			if strings.HasPrefix(whole[i], "{") {
				require.Equal(t, whole[i], split[i])
			}
		}
	})
}
