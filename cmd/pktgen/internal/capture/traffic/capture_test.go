package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

const client, server = model.FromClient, model.FromServer

const chatSchema = `
pktgen: 1
protocol: chat
frames: {main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]}
packets:
  Say: {from: client, opcode: 0xC1, fields: [text: {type: utf8, until: end}]}
  Hear: {from: server, opcode: 0xC2, fields: [text: {type: utf8, until: end}]}
  Echo: {from: both, opcode: 0xC3, fields: [text: {type: utf8, until: end}]}
`

func chat(tb testing.TB) interp.Codec {
	var diags diag.List
	s := check.Schema("chat.yaml", []byte(chatSchema), &diags)
	require.NoError(tb, diags.Err())
	return interp.New(s)
}

func say(text string) []byte  { return message(0xC1, text) }
func hear(text string) []byte { return message(0xC2, text) }

func message(id byte, text string) []byte {
	n := len(text) + 5
	return append([]byte{id, 0, byte(n >> 16), byte(n >> 8), byte(n)}, text...)
}

// story returns the text of each packet, and each message without its place.
func story(t *testing.T, d Decoder, file []byte) (lines []string) {
	tell := func(kind string, err error) {
		text := strings.TrimPrefix(err.Error(), "f: ")
		if strings.HasPrefix(text, "2024") {
			_, text, _ = strings.Cut(text, ": ")
		}
		lines = append(lines, kind+text)
	}
	d.Codec, d.Name, d.Format = chat(t), "f", capture.Auto
	d.Report = func(r Report) {
		if r.Weight != Asked {
			tell([...]string{Remark: "note: ", Loss: "loss: "}[r.Weight], r.Err)
		}
	}
	d.Emit = func(p *Packet) {
		var fault *interp.Error
		switch {
		case errors.As(p.Err, &fault):
			lines = append(lines, fault.Kind.String())
		case p.Err != nil:
			lines = append(lines, p.Err.Error())
		default:
			lines = append(lines, fmt.Sprint(p.From, " ", p.Message.Value.Members[0]))
		}
	}
	if err := d.Run(bytes.NewReader(file)); err != nil && !errors.Is(err, ErrFailed) {
		tell("error: ", err)
	}
	return lines
}

func connect(clientPort, serverPort int) *pcaptest.Connection {
	return pcaptest.Between(fmt.Sprint("10.0.0.1:", clientPort), fmt.Sprint("10.0.0.2:", serverPort))
}

func TestOtherPortsAreCounted(t *testing.T) {
	web, game, second := connect(50000, 80), connect(50001, 7000), connect(50002, 7001)
	file := pcaptest.File{}.Bytes(slices.Concat(web.Handshake(1), game.Handshake(1), second.Handshake(1), []pcaptest.Frame{
		web.Segment(client, []byte("GET / HTTP/1.1\r\n\r\n")), game.Segment(client, say("a")[:3]), second.Segment(server, hear("b")),
		game.Segment(client, say("a")[3:]), connect(50003, 53).Datagram(client, []byte("query")), game.Segment(server, hear("c")),
	})...)
	assert.Equal(t, []string{"server b", "client a", "server c", "note: passed over 5 frames on other ports: TCP 80 (4), UDP 53 (1); that they are not chat is a guess, which --port overrules"},
		story(t, Decoder{}, file))
	assert.Equal(t, []string{"server c", "note: passed over 9 frames on other ports: TCP 7001 (4), TCP 80 (4), UDP 53 (1)"},
		story(t, Decoder{Ports: []uint16{7000}, From: server}, file))
	assert.Contains(t, story(t, Decoder{Ports: []uint16{9}}, file), "loss: no connection has its server on a port that --port names")
}

func TestLossesAreNamedAndDecodingGoesOn(t *testing.T) {
	c, long := connect(50000, 7000), say("a long message")
	frames := c.Handshake(1)
	for _, segment := range [][]byte{say("a"), long[:8], long[8:12], append(long[12:], say("b")...), say("c")} {
		frames = append(frames, c.Segment(client, segment))
	}
	without := func(i, j int) []byte { return pcaptest.File{}.Bytes(slices.Delete(slices.Clone(frames), i, j)...) }

	const lostRest = "loss: passed over %s of the client's stream from byte %d on, the rest of a packet that the capture lacks a part of"
	const noPacket = "loss: passed over 17 bytes of the client's stream from byte %d on, in which no packet was found"
	assert.Equal(t, []string{
		"client a", fmt.Sprintf(lostRest, "8 bytes", 6), "loss: a gap: the capture lacks 4 bytes that the client sent", fmt.Sprintf(lostRest, "7 bytes", 18), "client b", "client c",
	}, story(t, Decoder{}, without(5, 6)), "the packet's length leads across the gap")
	assert.Equal(t, []string{
		"client a", "loss: a gap: the capture lacks 8 bytes that the client sent",
		fmt.Sprintf(noPacket, 14), "note: a guess: the client's packets go on here, at byte 31", "client c",
	}, story(t, Decoder{}, without(4, 5)))
	assert.Equal(t, []string{
		"note: a guess: TCP 7000 is the server's port, since no handshake shows it; if it is the client's, add --port 50000",
		"note: the capture starts in mid-stream, without the client's handshake, so where its first packet starts is a guess",
		fmt.Sprintf(noPacket, 0), "note: a guess: the client's packets go on here, at byte 17", "client c",
	}, story(t, Decoder{}, without(0, 5)))
	assert.Equal(t, []string{
		"client a", "client a long message", fmt.Sprintf(lostRest, "5 bytes", 25), "loss: the snap length cut off 1 byte that the client sent; capture with -s 0", "client c",
	}, story(t, Decoder{}, pcaptest.File{Snap: 56}.Bytes(frames...)))
	cut := without(6, 8)
	assert.Equal(t, []string{"client a", "truncated", "error: the file is cut short after frame 5"}, story(t, Decoder{}, cut[:len(cut)-1]))
}

func TestWithoutAHandshakeThePacketsShowTheServer(t *testing.T) {
	for _, c := range []*pcaptest.Connection{connect(1000, 60000), connect(60000, 1000)} {
		lines := story(t, Decoder{}, pcaptest.File{}.Bytes(c.Segment(server, hear("a")), c.Segment(client, say("b"))))
		assert.Subset(t, lines, []string{"server a", "client b"})
		file := pcaptest.File{}.Bytes(c.Datagram(server, append(hear("a"), hear("b")...)), c.Datagram(client, say("c")))
		lines = story(t, Decoder{}, file)
		assert.Regexp(t, `^note: a guess: UDP \d+ is the server's port`, lines[0])
		assert.Equal(t, []string{"server a", "server b", "client c"}, lines[1:])
	}
}

func TestALaterHandshakeShowsTheServer(t *testing.T) {
	early, late := connect(1045, 6112), connect(1053, 6112)
	frames := append([]pcaptest.Frame{early.Segment(client, []byte{0xC3, 0, 0, 0, 6, 'a'})}, late.Handshake(1)...)
	assert.Contains(t, story(t, Decoder{}, pcaptest.File{}.Bytes(frames...)), "client a")
	assert.Subset(t, story(t, Decoder{}, pcaptest.File{}.Bytes(frames[0])), []string{
		"note: a guess: TCP 1045 is the server's port, since no handshake shows it; if it is the client's, add --port 6112", "server a",
	})
}

func TestAFirstPacketMayBeLarge(t *testing.T) {
	c, text := connect(50000, 7000), strings.Repeat("a", 1<<20)
	frames := c.Handshake(1)
	for part := range slices.Chunk(append(say(text), say("b")...), 1400) {
		frames = append(frames, c.Segment(client, part))
	}
	got := story(t, Decoder{}, pcaptest.File{}.Bytes(frames...))
	assert.True(t, slices.Equal([]string{"client " + text, "client b"}, got), "%.200s", got)
}

func TestABadFirstPacketInMidStreamIsShown(t *testing.T) {
	c := connect(50000, 7000)
	got := story(t, Decoder{Ports: []uint16{7000}}, pcaptest.File{}.Bytes(c.Segment(client, say("\xFF")), c.Segment(client, say("b"))))
	assert.Equal(t, []string{"bad value", "client b"}, got[1:])
}

func TestAConnectionOnTheServersPortIsNotPassedOverInSilence(t *testing.T) {
	noise, game := connect(50000, 7000), connect(50001, 7000)
	frames := append(noise.Handshake(1), noise.Segment(client, []byte("noise")))
	frames = append(slices.Concat(frames, noise.Close(), game.Handshake(1)), game.Segment(client, say("a")))
	got := story(t, Decoder{}, pcaptest.File{}.Bytes(frames...))
	assert.Contains(t, got, "client a")
	assert.Contains(t, strings.Join(got, "\n"), "loss: passed over")
}

func TestAStreamOfNoPacketsIsAFault(t *testing.T) {
	file := pcaptest.File{}.Bytes(connect(50000, 7000).Segment(client, []byte("noise")))
	assert.Contains(t, story(t, Decoder{}, file), "loss: no connection looks like chat; name the server's port with --port to decode it anyway")
	assert.Contains(t, story(t, Decoder{Ports: []uint16{7000}}, file),
		"loss: no packet was found in the client's stream; it may be encrypted, or of another protocol")
}

func TestMemoryDoesNotGrowWithACapture(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 300 MB")
	}
	chunk := bytes.Repeat([]byte("a"), 60000)
	for name, frames := range map[string]func(c *pcaptest.Connection) []pcaptest.Frame{
		"connections that never close": func(c *pcaptest.Connection) []pcaptest.Frame {
			return []pcaptest.Frame{c.Segment(client, say("a"))}
		},
		"packets that never end": func(c *pcaptest.Connection) []pcaptest.Frame {
			return []pcaptest.Frame{c.Segment(client, append(say("a"), 0xC1, 0, 0x30, 0, 0)), c.Segment(client, chunk)}
		},
		"holes that are never filled": func(c *pcaptest.Connection) []pcaptest.Frame {
			first := c.Segment(client, say("a"))
			c.Segment(client, say("lost"))
			return []pcaptest.Frame{first, c.Segment(client, chunk)}
		},
	} {
		var most uint64
		in, out := io.Pipe()
		go func() {
			out.CloseWithError(pcaptest.File{}.Write(out, func(yield func(pcaptest.Frame) bool) {
				for i, size := 0, 0; i < 50000 && size < 150<<20; i++ {
					for _, frame := range frames(connect(10000+i, 7000)) {
						size += len(frame)
						if !yield(frame) {
							return
						}
					}
				}
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				most = stats.HeapAlloc
			}))
		}()
		d := Decoder{Codec: chat(t), Format: capture.Auto, Emit: func(*Packet) {}, Report: func(Report) {}}
		if err := d.Run(in); err != nil {
			require.ErrorIs(t, err, ErrFailed)
		}
		t.Log(name, most>>20, "MiB")
		assert.Less(t, most, uint64(64<<20), name)
	}
}
