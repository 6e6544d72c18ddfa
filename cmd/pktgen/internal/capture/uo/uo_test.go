package uo

import (
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	"github.com/pktgen/pktgen/internal/testkit/uotest"
)

const client, server = model.FromClient, model.FromServer

var schema = sync.OnceValue(func() *model.Schema { return source.Load("uo", diag.Pos{}, new(diag.List)) })

// story returns the name of each packet, and all messages but those about seeds.
func story(d traffic.Decoder, input []byte) (packets, messages string) {
	var names []string
	d.Codec, d.Format, d.Name = interp.New(schema()), capture.Auto, "f"
	d.Protocol = For(d.Codec, nil)
	d.Report = func(r traffic.Report) {
		if !strings.HasSuffix(r.Err.Error(), "is the connection's seed, and no packet") {
			messages += r.Err.Error() + "\n"
		}
	}
	d.Emit = func(p *traffic.Packet) {
		if p.Err != nil {
			names = append(names, "bad")
		} else if !p.Hidden {
			names = append(names, p.Message.Packet.Name)
		}
	}
	if err := d.Run(bytes.NewReader(input)); err != nil && !errors.Is(err, traffic.ErrFailed) {
		messages += err.Error() + "\n"
	}
	return strings.Join(names, " "), messages
}

func unhex(text string) []byte {
	b, _ := hex.DecodeString(text)
	return b
}

func padded(start string, size int) []byte { return append(unhex(start), make([]byte, size)...)[:size] }

func compress(packets ...string) (stream []byte) {
	for _, packet := range packets {
		stream = huffman.Encode(stream, unhex(packet))
	}
	return stream
}

const (
	key       = "0A0B0C0D"
	newSeed   = "EF7F00000100000007000000000000003D00000000"
	oldPacket = "BA0100010002" // a quest arrow, which has a serial from 7.0.9.0
	newPacket = oldPacket + "00000001"

	oldClientGuess = `^.*: a guess: this is an old client, which counts as 5.0.9.1 until.*\n$`
)

// login returns the frames of both connections, in segments of at most size bytes. The relay leads to another port.
func login(seed string, size int, game ...string) (frames []pcaptest.Frame) {
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:2593")
	send := func(from model.Direction, b []byte) {
		for part := range slices.Chunk(b, size) {
			frames = append(frames, c.Segment(from, part))
		}
	}
	frames = c.Handshake(1)
	send(client, append(unhex(seed), padded("8061", 62)...))
	send(server, unhex("8C0A0000020A22"+key))
	c = pcaptest.Between("10.0.0.1:50001", "10.0.0.3:2594")
	frames = append(frames, c.Handshake(1)...)
	send(client, append(unhex(key), padded("91"+key, 65)...))
	send(server, compress(game...))
	return frames
}

func TestTheVersionFollowsTheRelay(t *testing.T) {
	for _, ports := range [][]uint16{nil, {2593}} {
		for _, size := range []int{1, 4, 21, 1000} {
			packets, messages := story(traffic.Decoder{Ports: ports}, pcaptest.File{}.Bytes(login(newSeed, size, newPacket, "7301")...))
			assert.Equal(t, "LoginSeed AccountLogin Relay GameLogin QuestArrow Ping", packets)
			assert.Empty(t, messages)
			for _, seed := range []string{"7F000001", "73017301", "EF000001"} {
				packets, messages = story(traffic.Decoder{Ports: ports}, pcaptest.File{}.Bytes(login(seed, size, oldPacket, "7301")...))
				assert.Equal(t, "AccountLogin Relay GameLogin QuestArrow Ping", packets, "%s in %d", seed, size)
				assert.Regexp(t, oldClientGuess, messages)
			}
		}
	}
}

func game(answer []byte) (*pcaptest.Connection, []pcaptest.Frame) {
	c := pcaptest.Between("10.0.0.1:50001", "10.0.0.3:2594")
	return c, append(c.Handshake(1), c.Segment(client, unhex(key)), c.Segment(client, padded("91"+key, 65)), c.Segment(server, answer))
}

func TestAGameConnectionAlone(t *testing.T) {
	c, frames := game(compress("B90001", oldPacket))
	frames = append(frames, c.Segment(client, []byte("\xBD\x00\x0B7.0.9.0\x00")), c.Segment(server, compress(newPacket)))
	const want = "GameLogin SupportedFeatures QuestArrow ClientVersion QuestArrow"
	packets, messages := story(traffic.Decoder{}, pcaptest.File{}.Bytes(frames...))
	assert.Equal(t, want, packets)
	assert.Regexp(t, oldClientGuess, messages)
	packets, _ = story(traffic.Decoder{}, pcaptest.File{}.Bytes(frames[3:]...))
	assert.Equal(t, want, packets, "without the handshake")
	frames[4], frames[5] = frames[5], frames[4]
	packets, _ = story(traffic.Decoder{}, pcaptest.File{}.Bytes(frames...))
	assert.ElementsMatch(t, strings.Fields(want), strings.Fields(packets), "with the answer before the login")

	_, frames = game(unhex("8203"))
	packets, _ = story(traffic.Decoder{}, pcaptest.File{}.Bytes(frames...))
	assert.Equal(t, "GameLogin LoginDenied", packets, "a refusal is not compressed")
}

func TestALostLogin(t *testing.T) {
	c, frames := game(compress("B900000001", "7301")[:7])
	frames = append(slices.Delete(frames, 4, 5), c.Segment(server, compress("B900000001", "7301")[7:]), c.Segment(client, unhex("7302")))
	packets, messages := story(traffic.Decoder{Ports: []uint16{2594}}, pcaptest.File{}.Bytes(frames...))
	assert.Equal(t, "SupportedFeatures Ping Ping", packets)
	assert.Contains(t, messages, "the capture lacks 65 bytes that the client sent")
	assert.Contains(t, messages, "a guess: the client's packets go on here, at byte 69")
	assert.Equal(t, 2, strings.Count(messages, "\n"), messages)
}

func TestACaptureFromTheMiddleOfAGame(t *testing.T) {
	c, _ := game(nil)
	stream := compress(newPacket, "7301", "220141", "220241", "220341")
	packets, messages := story(traffic.Decoder{}, pcaptest.File{}.Bytes(c.Segment(server, stream[3:]), c.Segment(client, unhex("7302"))))
	assert.True(t, strings.HasSuffix(packets, "WalkAccepted WalkAccepted WalkAccepted Ping"), packets)
	assert.NotContains(t, packets, "bad")
	assert.Contains(t, messages, "the capture starts in mid-stream")
}

func TestEncryptionIsNamed(t *testing.T) {
	noise := sha512.Sum512(nil)
	for seed, size := range map[string]int{newSeed: 62, "7F000001": 62, key: 65} {
		c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:2593")
		frames := append(c.Handshake(1), c.Segment(client, unhex(seed)), c.Segment(client, append(noise[:], 0xAA)[:size]), c.Segment(server, noise[:]))
		packets, messages := story(traffic.Decoder{}, pcaptest.File{}.Bytes(frames...))
		assert.Empty(t, strings.TrimPrefix(packets, "LoginSeed"))
		assert.Contains(t, messages, "looks encrypted")
		assert.Equal(t, 1, strings.Count(messages, "\n"), messages)
	}
}

func TestAFollowedStreamNeedsNoFlags(t *testing.T) {
	text := fmt.Sprintf("Follow: tcp,raw\n%s\n%x\n\t%x\n", key, padded("91"+key, 65), compress("B900000001", "7301"))
	packets, messages := story(traffic.Decoder{}, []byte(text))
	assert.Equal(t, "GameLogin SupportedFeatures Ping", packets)
	assert.Empty(t, messages)
}

func readCapture(tb testing.TB, name string) []byte {
	file, err := os.Open("../../../../../testdata/captures/" + name + ".pcap.gz")
	require.NoError(tb, err)
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	require.NoError(tb, err)
	input, err := io.ReadAll(inflated)
	require.NoError(tb, err)
	return input
}

// isInNoValue reports what JSON does not keep: a compressor's choices, bytes that the schema passes over, and a forgiven fault.
func isInNoValue(s interp.Span) bool {
	return s.Inflated || s.Lenient != "" || s.Text == "ignored" || s.Text == "padding" && len(bytes.Trim(s.Bytes, "\x00")) > 0
}

func TestEncodeGivesACapturesBytesBack(t *testing.T) {
	for _, name := range []string{"servuo-5.0.9.1", "servuo-7.0.61", "sphere-7.0.61", "sphere-encrypted"} {
		codec := interp.New(schema())
		codec.ShowSecrets = true
		d := traffic.Decoder{Codec: codec, Format: capture.Pcap, Trace: true, Protocol: For(codec, nil), Report: func(traffic.Report) {}}
		d.Emit = func(p *traffic.Packet) {
			line, err := traffic.SpillJSON(io.Discard, nil, p)
			require.NoError(t, err)
			var got []byte
			e := traffic.Encoder{Codec: codec, Emit: func(b []byte, err error) {
				require.NoError(t, err)
				got = b
			}}
			require.NoError(t, e.Run(bytes.NewReader(line)))
			if !slices.ContainsFunc(p.Spans, isInNoValue) {
				require.Equal(t, p.Bytes, got, "%s: %s", name, line)
			}
		}
		require.NoError(t, d.Run(bytes.NewReader(readCapture(t, name))))
	}
}

// FuzzCapture runs the whole way from a file to packets, which must not depend on anything but the file.
func FuzzCapture(f *testing.F) {
	f.Add(pcaptest.File{}.Bytes(login(newSeed, 1000, newPacket, "7301")...))
	f.Add(pcaptest.File{NG: true, Snap: 90}.Bytes(login("7F000001", 1000, oldPacket)[2:]...))
	f.Add(file(uotest.Session{List: uotest.SphereList, Key: 7, Encrypted: true, Game: uotest.FamilyPackets}.Frames()))
	f.Fuzz(func(t *testing.T, file []byte) {
		packets, messages := story(traffic.Decoder{Trace: true}, file)
		again, sameMessages := story(traffic.Decoder{}, file)
		require.Equal(t, packets, again)
		require.Equal(t, messages, sameMessages)
	})
}

func BenchmarkCapture(b *testing.B) {
	input := readCapture(b, "servuo-7.0.61")
	var out []byte
	for format, print := range map[string]func(*traffic.Packet){
		"json": func(p *traffic.Packet) { out, _ = traffic.SpillJSON(io.Discard, out[:0], p) },
		"dump": func(p *traffic.Packet) { out = traffic.AppendDump(out[:0], p, false) },
	} {
		b.Run(format, func(b *testing.B) {
			codec := interp.New(schema())
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				d := traffic.Decoder{Codec: codec, Format: capture.Pcap, Trace: format == "dump", Protocol: For(codec, nil), Emit: print, Report: func(traffic.Report) {}}
				require.NoError(b, d.Run(bytes.NewReader(input)))
			}
		})
	}
}
