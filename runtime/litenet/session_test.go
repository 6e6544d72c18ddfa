package litenet

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

var epoch = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

// opened returns a session that is connected. Both ends of a connection then behave alike.
func opened(now time.Time) *session {
	s := newSession(Config{}, netip.AddrPort{}, now)
	s.open = true
	return s
}

func feed(t testing.TB, s *session, packets ...litenetlib.Packet) {
	t.Helper()
	for _, p := range packets {
		datagram, err := p.MarshalBinary()
		require.NoError(t, err)
		s.handle(datagram, epoch)
	}
}

func drain(s *session) (messages []Message) {
	for m, ok := s.inbox.take(); ok; m, ok = s.inbox.take() {
		messages = append(messages, m)
	}
	return messages
}

// badLink loses a fifth of the datagrams, repeats a fifth, and delays a fifth past later ones.
type badLink struct {
	random *rand.Rand
	tick   int
	due    map[int][][]byte
}

func (l *badLink) carry(datagrams [][]byte) (arrived [][]byte) {
	for _, datagram := range datagrams {
		copies := [...]int{0, 2, 1, 1, 1}[l.random.IntN(5)]
		for range copies {
			at := l.tick + 1
			if l.random.IntN(5) == 0 {
				at += 1 + l.random.IntN(30)
			}
			l.due[at] = append(l.due[at], datagram)
		}
	}
	arrived = l.due[l.tick]
	delete(l.due, l.tick)
	l.tick++
	return arrived
}

// numbered returns a message that says which it is. One in fifty needs several fragments.
func numbered(n int) []byte {
	data := binary.BigEndian.AppendUint32(nil, uint32(n))
	if n%50 == 7 {
		data = slices.Repeat(data, 254+n%900)
	}
	return data
}

func TestEveryReliableMessageArrivesOnceOverABadLink(t *testing.T) {
	const messages = 33_000 // so that the sequence numbers wrap
	type end struct {
		*session
		link     badLink
		sent     map[Delivery]int
		received map[Delivery][]int
	}
	var ends [2]*end
	for i := range ends {
		ends[i] = &end{opened(epoch), badLink{random: rand.New(rand.NewPCG(1, uint64(i))), due: map[int][][]byte{}}, map[Delivery]int{}, map[Delivery][]int{}}
	}
	for now, busy := epoch, true; busy; now = now.Add(tickInterval) {
		busy = false
		for i, e := range ends {
			for _, delivery := range reliableDeliveries {
				for e.sent[delivery] < messages && e.send(delivery, numbered(e.sent[delivery])) {
					e.sent[delivery]++
				}
			}
			for _, datagram := range e.link.carry(e.poll(now)) {
				ends[1-i].handle(datagram, now)
			}
			for _, m := range drain(e.session) {
				n := int(binary.BigEndian.Uint32(m.Data))
				if !slices.Equal(numbered(n), m.Data) {
					t.Fatalf("message %d is damaged", n)
				}
				e.received[m.Delivery] = append(e.received[m.Delivery], n)
			}
			require.NoError(t, e.err)
			busy = busy || !e.allAcknowledged()
		}
	}
	want := make([]int, messages)
	for n := range want {
		want[n] = n
	}
	for _, e := range ends {
		assert.True(t, slices.Equal(want, e.received[ReliableOrdered]), "ordered")
		assert.False(t, slices.IsSorted(e.received[ReliableUnordered]), "the link never reordered")
		assert.True(t, slices.Equal(want, slices.Sorted(slices.Values(e.received[ReliableUnordered]))), "unordered")
	}
}

func TestAMalformedDatagramIsDroppedAndTheConnectionGoesOn(t *testing.T) {
	s := opened(epoch)
	bad := [][]byte{
		{}, {1, 0}, {2, 0, 0, 2, 1}, {0x0C, 9, 0, 0}, {0x0E}, {0x11}, {7, 1, 2, 3, 4, 5, 6, 7, 8},
		{0x0C, 4, 0, 0x0C, 1, 0, 0},       // a Merged in a Merged
		{0x20, 1},                         // another connection's
		{1, 0, 0, 9, 1},                   // no such channel
		{1, 0, 0x80, 2, 1},                // no such sequence number
		{1, 64, 0, 2, 1},                  // past the window
		{0x81, 0, 0, 2, 1, 0, 2, 0, 2, 0}, // part 2 of 2
	}
	for _, datagram := range bad {
		s.handle(datagram, epoch)
	}
	s.handle([]byte{1, 0, 0, 2, 42}, epoch)
	require.NoError(t, s.err)
	assert.Equal(t, len(bad), s.inbox.dropped)
	assert.Equal(t, []Message{{ReliableOrdered, []byte{42}}}, drain(s))
}

func TestMessagesThatNobodyTakesAreBounded(t *testing.T) {
	s := opened(epoch)
	for n := range 2000 {
		feed(t, s, &litenetlib.Unreliable{Payload: numbered(50 * n)}, &litenetlib.Channeled{Channel: 2, Sequence: uint16(n)})
	}
	messages := drain(s)
	assert.Len(t, messages, maxUnreliable+maxReliable)
	assert.Equal(t, numbered(50*1999), messages[len(messages)-1].Data, "the newest is kept")
	assert.Equal(t, uint16(maxReliable-window), s.channels[2].ack().WindowStart, "the rest are not acknowledged")
}

func TestReassemblyIsBounded(t *testing.T) {
	s, seq := opened(epoch), uint16(0)
	fragment := func(id, part, total int, payload []byte) {
		feed(t, s, &litenetlib.Channeled{Channel: 2, Sequence: seq, Fragmented: true, FragmentID: uint16(id), Part: uint16(part), Total: uint16(total), Payload: payload})
		seq++
	}
	for part := range 1100 {
		fragment(0, part, 1100, make([]byte, 1000))
	}
	for id := range 20 {
		fragment(id, 0, 2, fmt.Append(nil, id))
	}
	assert.Len(t, s.channels[2].partial, maxPartial)
	fragment(18, 1, 2, []byte("!"))
	assert.Equal(t, []Message{{ReliableOrdered, []byte("18!")}}, drain(s))
}

func TestSilenceEndsTheConnection(t *testing.T) {
	s := opened(epoch)
	pings := 0
	for now := epoch; s.err == nil; now = now.Add(100 * time.Millisecond) {
		pings += len(s.poll(now))
	}
	assert.Equal(t, 5, pings)
	assert.ErrorIs(t, s.err, ErrTimeout)
}

func FuzzSession(f *testing.F) {
	f.Add([]byte{1, 0, 0, 2, 7}, []byte{0x81, 1, 0, 2, 1, 0, 0, 0, 1, 0, 9})
	f.Add([]byte{2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}, []byte{0x0C, 3, 0, 3, 1, 0})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		s := opened(epoch)
		s.send(ReliableUnordered, numbered(7))
		for _, datagram := range [][]byte{first, second, first} {
			for _, sent := range s.poll(epoch) {
				require.LessOrEqual(t, len(sent), maxDatagram)
			}
			s.handle(datagram, epoch)
		}
		if s.err != nil {
			require.ErrorIs(t, s.err, ErrDisconnected)
		}
	})
}
