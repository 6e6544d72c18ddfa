package main

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

// rig is the server's clients with no socket, and a clock that the test moves.
type rig struct {
	*clients
	t    *testing.T
	now  time.Time
	sent map[uint16][]byte // the last datagram to each port
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, now: time.Unix(0, 0), sent: map[uint16][]byte{}}
	r.clients = newClients(new(world.History), func(to netip.AddrPort, bytes []byte) { r.sent[to.Port()] = bytes }, 5*time.Second)
	return r
}

func loopback(port uint16) netip.AddrPort {
	return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), port)
}

// say returns the server's answer, or nil.
func (r *rig) say(port uint16, packet packets.Packet) packets.Packet {
	bytes, err := packet.MarshalBinary()
	require.NoError(r.t, err)
	clear(r.sent)
	r.handle(datagram{loopback(port), bytes}, r.now)
	require.LessOrEqual(r.t, len(r.sent[port]), len(bytes), "an answer is no larger than its cause")
	return r.received(port)
}

func (r *rig) received(port uint16) packets.Packet {
	if r.sent[port] == nil {
		return nil
	}
	packet, err := packets.DecodeServer(r.sent[port])
	require.NoError(r.t, err)
	return packet
}

func (r *rig) challenge(port uint16) uint64 {
	return r.say(port, &packets.Hello{}).(*packets.Challenge).Token
}

func (r *rig) join(port uint16) uint64 {
	token := r.challenge(port)
	require.Nil(r.t, r.say(port, &packets.Hello{Token: token}))
	return token
}

// tick returns what a port is sent after some time, or nil.
func (r *rig) tick(port uint16, after time.Duration) packets.Packet {
	clear(r.sent)
	r.now = r.now.Add(after)
	r.forgetSilent(r.now)
	require.NoError(r.t, r.history.Record(nil))
	_, err := r.sendWorld()
	require.NoError(r.t, err)
	return r.received(port)
}

func TestOnlyAnAddressThatEchoesItsTokenIsSentTheWorld(t *testing.T) {
	r := newRig(t)
	token := r.challenge(1)
	assert.IsType(t, &packets.Challenge{}, r.say(2, &packets.Hello{Token: token}), "another's token")
	assert.Nil(t, r.say(1, &packets.Ack{Token: token}), "an Ack does not join")
	assert.NotEqual(t, token, newRig(t).challenge(1), "another server's token")
	r.now = r.now.Add(time.Minute)
	assert.IsType(t, &packets.Challenge{}, r.say(1, &packets.Hello{Token: token}), "an old token")
	assert.Empty(t, r.joined)

	r.join(1)
	assert.IsType(t, &packets.Snapshot{}, r.tick(1, 0))
	assert.Len(t, r.sent, 1)
}

func TestAnAckNeedsTheToken(t *testing.T) {
	r := newRig(t)
	token := r.join(1)
	tick := r.tick(1, 0).(*packets.Snapshot).Tick
	assert.Equal(t, &packets.Challenge{Token: token}, r.say(1, &packets.Ack{Token: token + 1, Tick: tick}))
	assert.IsType(t, &packets.Snapshot{}, r.tick(1, 0))
	r.say(1, &packets.Ack{Token: token, Tick: tick})
	r.say(1, &packets.Hello{Token: token}) // a late copy
	assert.IsType(t, &packets.Delta{}, r.tick(1, 0))
}

func TestAClientStaysUntilItIsSilent(t *testing.T) {
	r := newRig(t)
	token := r.join(1)
	for range 100 {
		require.NotNil(t, r.tick(1, 4*time.Second))
		require.Nil(t, r.say(1, &packets.Ack{Token: token}))
	}
	assert.Nil(t, r.tick(1, 6*time.Second))
	assert.Empty(t, r.joined)
}

func TestAFullServerTakesNoMoreUntilSomeoneGoes(t *testing.T) {
	r := newRig(t)
	const late = maxClients + 1
	for port := uint16(1); port <= late; port++ {
		r.join(port)
	}
	assert.Nil(t, r.tick(late, 0))
	assert.Len(t, r.sent, maxClients)
	r.tick(late, time.Minute)
	r.join(late)
	assert.NotNil(t, r.tick(late, 0))
}

func TestBadDatagramsGetNoAnswer(t *testing.T) {
	r := newRig(t)
	hello, err := (&packets.Hello{Token: r.challenge(1)}).MarshalBinary()
	require.NoError(t, err)
	assert.Nil(t, r.say(1, &packets.Challenge{}), "two servers must not answer each other")
	for _, bytes := range [][]byte{nil, {0xFF}, hello[:len(hello)-1], append(hello, 0), append(hello, make([]byte, 1400)...)} {
		r.handle(datagram{loopback(1), bytes}, r.now)
	}
	assert.Empty(t, r.sent)
	assert.Empty(t, r.joined)
}
