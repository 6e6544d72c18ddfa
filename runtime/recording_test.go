package runtime

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

type recording struct {
	codec        uo.Codec
	Kind         string
	ClientStream hexBytes `json:"client_stream_hex"`
	ServerStream hexBytes `json:"server_stream_hex"`
	Packets      []struct {
		From string
		Hex  hexBytes
	}
}

func (r *recording) packets(from string) (frames [][]byte) {
	for _, p := range r.Packets {
		if p.From == from {
			frames = append(frames, p.Hex)
		}
	}
	return frames
}

func readVectors(t testing.TB, name string, into any) {
	file, err := os.Open("../testdata/vectors/" + name + ".json.gz")
	require.NoError(t, err)
	defer file.Close()
	r, err := gzip.NewReader(file)
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(r).Decode(into))
}

// recordings returns connections to a real RunUO: a login connection, then its game connection, and so on.
func recordings(t testing.TB) (all []recording) {
	var doc struct {
		Sessions []struct {
			Version     string `json:"client_version"`
			Connections []recording
		}
	}
	readVectors(t, "uo-session", &doc)
	for _, session := range doc.Sessions {
		version, err := uo.ParsePeerVersion(session.Version)
		require.NoError(t, err)
		for _, connection := range session.Connections {
			connection.codec.Client = version
			all = append(all, connection)
		}
	}
	require.Len(t, all, 12)
	return all
}

// A tape is a connection that plays back bytes in reads of random sizes, and keeps what is written.
type tape struct {
	net.Conn
	rest    []byte
	largest int
	random  *rand.Rand
	written bytes.Buffer
}

func newTape(stream []byte, largest int, seed uint64) *tape {
	return &tape{rest: stream, largest: largest, random: rand.New(rand.NewPCG(seed, 0))}
}

func (t *tape) Read(b []byte) (int, error) {
	n := copy(b[:min(len(b), 1+t.random.IntN(t.largest))], t.rest)
	if t.rest = t.rest[n:]; len(t.rest) == 0 {
		return n, io.EOF
	}
	return n, nil
}

func (t *tape) Write(b []byte) (int, error)      { return t.written.Write(b) }
func (t *tape) Close() error                     { return nil }
func (t *tape) SetReadDeadline(time.Time) error  { return nil }
func (t *tape) SetWriteDeadline(time.Time) error { return nil }

func TestRecordedStreamsInRandomReads(t *testing.T) {
	for i, r := range recordings(t) {
		for seed, largest := range []int{1, 2, 7, 100, 1 << 20} {
			for side, from := range map[Side]string{ClientSide: "server", ServerSide: "client"} {
				stream := map[Side][]byte{ClientSide: r.ServerStream, ServerSide: r.ClientStream}[side]
				conn := NewConn(newTape(stream, largest, uint64(seed)), side, r.codec)
				if side == ServerSide && (r.Kind == "game" || r.codec.Client[0] < 6) {
					_, err := conn.ReadSeed(t.Context())
					require.NoError(t, err)
				}
				if r.Kind == "game" {
					conn.StartCompression()
				}
				for _, want := range r.packets(from) {
					frame, err := conn.ReadFrame(t.Context())
					if err == nil {
						_, err = conn.decode(frame)
					}
					if err != nil || !bytes.Equal(want, frame) {
						t.Fatalf("connection %d from the %s, reads up to %d: want %x, got %x, %v", i, from, largest, want, frame, err)
					}
				}
				_, err := conn.ReadPacket(t.Context())
				require.Equal(t, io.EOF, err)
			}
		}
	}
}

func TestServerSideWritesWhatRunUOWrote(t *testing.T) {
	for _, r := range recordings(t) {
		out := new(tape)
		conn := NewConn(out, ServerSide, r.codec)
		if r.Kind == "game" {
			conn.StartCompression()
		}
		for _, frame := range r.packets("server") {
			require.NoError(t, conn.WriteFrame(t.Context(), frame))
		}
		assert.True(t, bytes.Equal(r.ServerStream, out.written.Bytes()))
	}
}

func TestClientReplaysRecordedSessions(t *testing.T) {
	all := recordings(t)
	for i := 0; i < len(all); i += 2 {
		t.Run(fmt.Sprint(i/2), func(t *testing.T) {
			login, game := all[i], all[i+1]
			tapes := []*tape{newTape(login.ServerStream, 9, 1), newTape(game.ServerStream, 300, 2)}
			dialed := 0
			client := NewClient(Config{
				Address: "recording:1", Account: "walker1", Password: "testpass", Version: game.codec.Client,
				Character: "Walker", CreateCharacter: true,
				Dial: func(context.Context, string, string) (net.Conn, error) {
					dialed++
					return tapes[dialed-1], nil
				},
			})
			packets := 0
			var last *uo.PlayerUpdate
			Subscribe(client, func(Packet) { packets++ })
			Subscribe(client, func(p *uo.PlayerUpdate) { last = p })

			require.NoError(t, client.Login(t.Context()))
			require.ErrorIs(t, client.Wait(t.Context()), ErrHungUp)
			assert.Equal(t, len(login.packets("server"))+len(game.packets("server")), packets)
			player := client.State().Player
			assert.Equal(t, pointAt(last.X, last.Y, last.Z), player.Position)
			assert.Positive(t, player.MaxStamina)
			assert.False(t, player.Dead)
			if i == 0 {
				assert.Equal(t, []byte(login.ClientStream), tapes[0].written.Bytes())
			}
		})
	}
}

// The queue must give each recorded step the number that RunUO accepted, and end up where RunUO then says.
func TestStepQueueFollowsRecordedWalks(t *testing.T) {
	for _, r := range recordings(t) {
		w := newWorld(r.codec.Client)
		checked := 0
		for _, recorded := range r.Packets {
			decode := map[string]func([]byte) (uo.Packet, error){"server": r.codec.DecodeServer, "client": r.codec.DecodeClient}[recorded.From]
			p, err := decode(recorded.Hex)
			require.NoError(t, err)
			switch p := p.(type) {
			case *uo.Walk:
				if p.Sequence == 9 && w.queue.sequence == 0 {
					continue // the recording's one deliberate mistake
				}
				walk := w.step(Step{From: w.steps().End, Direction: p.Direction, Running: p.Running}, time.Time{})
				require.Equal(t, p, walk)
			case *uo.Resync:
				w.queue.resyncing = true
			case *uo.WalkDenied:
				require.Zero(t, w.player.Position.Distance(pointAt(p.X, p.Y, p.Z)))
			case *uo.PlayerUpdate:
				if w.queue.resyncing {
					require.Zero(t, w.player.Position.Distance(pointAt(p.X, p.Y, p.Z)))
					checked++
				}
			}
			if recorded.From == "server" {
				w.apply(p)
				require.False(t, w.queue.lost)
			}
		}
		if w.queue.counts.answers > 255 {
			assert.GreaterOrEqual(t, checked, 3)
		}
	}
}

// FuzzStream reads any bytes whole and in pieces. The frames must be the same, and the world must take them all.
func FuzzStream(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add([]byte(r.ServerStream[:min(len(r.ServerStream), 1500)]), uint8(len(r.Kind)), uint8(r.codec.Client[0]))
		f.Add([]byte(r.ClientStream[:min(len(r.ClientStream), 300)]), uint8(2), uint8(r.codec.Client[0]))
		f.Add(bytes.Join(r.packets("server")[:2], nil), uint8(1), uint8(r.codec.Client[0]))
	}
	f.Fuzz(func(t *testing.T, stream []byte, mode, major uint8) {
		codec := uo.Codec{Client: uo.PeerVersion{uint16(major % 8), 0, 61, 0}}
		read := func(largest int) (log []string) {
			conn := NewConn(newTape(stream, largest, 1), Side(mode>>1&1), codec)
			if mode&1 == 0 {
				conn.StartCompression()
			}
			w := newWorld(codec.Client)
			for {
				frame, err := conn.ReadFrame(context.Background())
				log = append(log, fmt.Sprintf("%x %v", frame, errors.Is(err, ErrBadPacket)))
				if err != nil && !errors.Is(err, ErrBadPacket) {
					return log
				}
				require.LessOrEqual(t, len(log), 4*len(stream)+1, "reading makes no progress")
				if base, err := conn.decode(frame); err == nil {
					if p, err := unwrapOrion(base, frame); err == nil {
						w.apply(p)
					}
				}
			}
		}
		require.Equal(t, read(1<<20), read(5))
	})
}
