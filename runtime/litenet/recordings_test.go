package litenet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
	"github.com/pktgen/pktgen/internal/pcap"
)

// tour returns the messages that each side of a recording sends.
func tour() (messages []Message) {
	add := func(delivery Delivery, channel, size int) {
		n := len(messages) + 1
		data := binary.LittleEndian.AppendUint32([]byte{1}, uint32(n))
		for len(data) < size {
			data = append(data, byte(len(data)+n))
		}
		messages = append(messages, Message{delivery, channel, data})
	}
	for _, channel := range []int{0, 1, 63} {
		add(Unreliable, 0, 5)
		for delivery := ReliableUnordered; delivery <= ReliableSequenced; delivery++ {
			add(delivery, channel, 5)
		}
	}
	for range 3 {
		add(ReliableOrdered, 0, 7)
	}
	add(ReliableOrdered, 1, 3000)
	add(ReliableUnordered, 63, 3000)
	return messages
}

// playback gives a session what a real server sent, at its times.
type playback struct {
	*session
	toSend         []Message
	sent, recorded []litenetlib.Packet // by the session, and by the client in the recording
}

func play(t *testing.T, name string, toSend []Message) *playback {
	file, err := os.Open("../../testdata/captures/litenetlib/" + name + ".pcap.gz")
	require.NoError(t, err)
	defer file.Close()
	p := &playback{toSend: toSend}
	_, err = pcap.Read(bufio.NewReader(file), func() bool { return false }, func(*pcap.Connection) pcap.Receiver { return p })
	require.NoError(t, err)
	return p
}

func (p *playback) Take(e pcap.Event) bool {
	const client = 0
	switch {
	case p.session == nil:
		p.session = newSession(Config{Key: "open"}, netip.MustParseAddrPort("127.0.0.1:9050"), e.Time)
		p.request.ConnectTime = int64(binary.LittleEndian.Uint64(e.Bytes[5:]))
	case e.Sender == client:
		p.recorded = p.appendUnmerged(p.recorded, e.Bytes)
	default:
		p.handle(bytes.Clone(e.Bytes), e.Time)
	}
	for p.isReady(e.Time) && len(p.toSend) > 0 && p.send(p.toSend[0]) {
		p.toSend = p.toSend[1:]
	}
	for _, datagram := range p.poll(e.Time.Add(time.Millisecond)) {
		p.sent = p.appendUnmerged(p.sent, datagram)
	}
	return true
}

func (*playback) Close() {}

func (p *playback) appendUnmerged(packets []litenetlib.Packet, datagram []byte) []litenetlib.Packet {
	packet := p.version.decode(datagram)
	merged, isMerged := packet.(*litenetlib.Merged)
	if !isMerged {
		return append(packets, packet)
	}
	for _, part := range merged.Parts {
		packets = append(packets, p.version.decode(part))
	}
	return packets
}

// assertSentWhatTheServerTook leaves out what depends on the clock.
func (p *playback) assertSentWhatTheServerTook(t *testing.T) {
	for _, packet := range p.recorded {
		switch packet.(type) {
		case *litenetlib.Unreliable, *litenetlib.Channeled, *litenetlib.Other, *litenetlib.PeerNotFound:
			assert.Contains(t, p.sent, packet)
		default:
		}
	}
}

func TestToursWithRealServers(t *testing.T) {
	for name, version := range map[string]Version{"client-1.3.5": Version1, "client-2.1.3": Version2} {
		p := play(t, name, tour())
		require.NoError(t, p.err, name)
		assert.Equal(t, version, p.version)
		assert.ElementsMatch(t, tour(), drain(p.session), name)
		assert.True(t, p.allAcknowledged(), name)
		p.assertSentWhatTheServerTook(t)
	}
}

func TestARealServerThatHasRestartedIsReported(t *testing.T) {
	for _, name := range []string{"restart-1.3.5", "restart-2.1.3"} {
		p := play(t, name, nil)
		assert.ErrorIs(t, p.err, ErrPeerNotFound, name)
		p.assertSentWhatTheServerTook(t)
	}
}

func TestARealServerOfAnOlderVersionIsReported(t *testing.T) {
	assert.ErrorIs(t, play(t, "client-0.9.5", nil).err, ErrWrongProtocol)
}
