package litenet

import (
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

type recorded struct {
	Ms              float64
	Peer, From, Hex string
}

func recording(t *testing.T, peer string) (datagrams []recorded) {
	file, err := os.Open("testdata/deathroom-datagrams.json.gz")
	require.NoError(t, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	var all struct{ Datagrams []recorded }
	require.NoError(t, json.NewDecoder(text).Decode(&all))
	for _, d := range all.Datagrams {
		if d.Peer == peer {
			datagrams = append(datagrams, d)
		}
	}
	return datagrams
}

// replay plays the real server's part, and sends what the recorded client sent.
type replay struct {
	*session
	whole    []byte          // the fragments of the client's message so far
	sent     map[string]bool // our datagrams in hex, unmerged
	expected []string        // those of the recording that ours must include
	lastAck  string
	received map[string]int // by type of packet
}

func runReplay(t *testing.T, peer string) *replay {
	r := &replay{sent: map[string]bool{}, received: map[string]int{}}
	for _, d := range recording(t, peer) {
		now := epoch.Add(time.Duration(d.Ms * float64(time.Millisecond)))
		datagram, err := hex.DecodeString(d.Hex)
		require.NoError(t, err)
		if d.From == "server" {
			r.handle(datagram, now)
		} else {
			r.imitate(t, datagram, now)
		}
		r.collect(t, now)
	}
	return r
}

func (r *replay) imitate(t *testing.T, datagram []byte, now time.Time) {
	packet, err := litenetlib.DecodeClient(datagram)
	require.NoError(t, err)
	switch p := packet.(type) {
	case *litenetlib.Connect:
		r.session = newSession(Config{Key: p.Key}, netip.MustParseAddrPort("127.0.0.1:39050"), now)
		r.request.ConnectTime = p.ConnectTime
	case *litenetlib.Unreliable:
		r.send(Message{Unreliable, 0, p.Payload})
	case *litenetlib.Channeled:
		r.whole = append(r.whole, p.Payload...)
		if !p.Fragmented || p.Part+1 == p.Total {
			require.True(t, r.send(Message{ReliableOrdered, 0, r.whole}))
			r.whole = nil
		}
	case *litenetlib.Disconnect:
		r.close(ErrClosed)
	case *litenetlib.Ack:
		r.lastAck = hex.EncodeToString(datagram) // that client acknowledged each part of a Merged, and we do the whole
		return
	case *litenetlib.Ping, *litenetlib.Pong:
		return // they hold times
	}
	r.expected = append(r.expected, hex.EncodeToString(datagram))
}

func (r *replay) collect(t *testing.T, now time.Time) {
	for _, datagram := range r.poll(now) {
		parts := [][]byte{datagram}
		if merged := new(litenetlib.Merged); merged.UnmarshalBinary(datagram) == nil {
			parts = merged.Parts
		}
		for _, part := range parts {
			r.sent[hex.EncodeToString(part)] = true
		}
	}
	for _, m := range drain(r.session) {
		packet, err := deathroom.DecodeServer(m.Data)
		require.NoError(t, err)
		r.received[fmt.Sprintf("%T", packet)]++
	}
}

func TestARecordedGameGivesTheSameDatagrams(t *testing.T) {
	for _, peer := range []string{"ann", "bob"} {
		r := runReplay(t, peer)
		for _, datagram := range append(r.expected, r.lastAck) {
			assert.True(t, r.sent[datagram], "%s never sent %.80s", peer, datagram)
		}
		assert.True(t, r.allAcknowledged(), peer)
		assert.Equal(t, 71, r.received["*deathroom.PlayerShootBroadcastPacket"], peer)
		assert.Greater(t, r.received["*deathroom.WorldStatePacket"], 100, peer)
	}
}

func TestARecordedWrongKeyIsRejected(t *testing.T) {
	r := runReplay(t, "wrongkey")
	assert.ErrorIs(t, r.err, ErrRejected)
	assert.Len(t, r.sent, 2)
	for _, datagram := range r.expected {
		assert.True(t, r.sent[datagram], datagram)
	}
}
