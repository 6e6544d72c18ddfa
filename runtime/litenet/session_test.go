package litenet

import (
	"encoding/binary"
	"errors"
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
		datagram, err := s.version.encode(p)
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

// exchange has two ends send the same messages over a bad link, and returns the numbers of those that each got.
func exchange(t *testing.T, v Version, channels []channelID, messages int, data func(id channelID, n int) []byte) [2]map[channelID][]int {
	type end struct {
		*session
		link badLink
		sent map[channelID]int
	}
	var ends [2]*end
	received := [2]map[channelID][]int{{}, {}}
	for i := range ends {
		ends[i] = &end{opened(epoch), badLink{random: rand.New(rand.NewPCG(1, uint64(i))), due: map[int][][]byte{}}, map[channelID]int{}}
		ends[i].version = v
	}
	for now, busy := epoch, true; busy; now = now.Add(tickInterval) {
		busy = false
		for i, e := range ends {
			for _, id := range channels {
				for burst := 0; burst < window && e.sent[id] < messages && e.send(id.message(data(id, e.sent[id]))); burst++ {
					e.sent[id]++
				}
				busy = busy || e.sent[id] < messages
			}
			for _, datagram := range e.link.carry(e.poll(now)) {
				ends[1-i].handle(datagram, now)
			}
			for _, m := range drain(e.session) {
				id, n := idOf(m.Channel, m.Delivery), int(binary.BigEndian.Uint32(m.Data))
				if !slices.Equal(data(id, n), m.Data) {
					t.Fatalf("message %d is damaged", n)
				}
				received[i][id] = append(received[i][id], n)
			}
			require.NoError(t, e.err)
			busy = busy || !e.allAcknowledged()
		}
	}
	return received
}

func TestEachDeliveryKeepsItsPromiseOverABadLink(t *testing.T) {
	data := func(id channelID, n int) []byte { return numbered(n)[:min(len(numbered(n)), id.delivery().maxSize())] }
	var every []channelID
	for id := range 256 {
		every = append(every, channelID(id))
	}
	for _, c := range []struct {
		version  Version
		channels []channelID
		messages int
	}{
		{Version1, every[:4], 33_000}, // so that the sequence numbers wrap
		{Version2, every, 80},
	} {
		all := make([]int, c.messages)
		for n := range all {
			all[n] = n
		}
		for _, received := range exchange(t, c.version, c.channels, c.messages, data) {
			assert.False(t, slices.IsSorted(received[0]), "the link never reordered")
			for _, id := range c.channels {
				got := received[id]
				ascending := slices.Compact(slices.Sorted(slices.Values(got)))
				switch id.delivery() {
				case ReliableUnordered:
					assert.True(t, slices.Equal(all, ascending) && len(got) == len(all), id)
				case ReliableOrdered:
					assert.True(t, slices.Equal(all, got), id)
				case ReliableSequenced:
					assert.True(t, slices.Equal(ascending, got) && slices.Contains(got, c.messages-1), id)
				case Sequenced, Unreliable:
					assert.True(t, slices.Equal(ascending, got), id)
				}
			}
		}
	}
}

func TestAMalformedDatagramIsDroppedAndTheConnectionGoesOn(t *testing.T) {
	s := opened(epoch)
	bad := [][]byte{
		{}, {1, 0}, {2, 0, 0, 2, 1}, {0x0C, 9, 0, 0}, {0x0E, 7}, {0x11}, {7, 1, 2, 3, 4, 5, 6, 7, 8},
		{0x0C, 4, 0, 0x0C, 1, 0, 0},       // a Merged in a Merged
		{0x20, 1},                         // another connection's
		{0x81, 1, 0, 3, 1, 0, 0, 0, 2, 0}, // a fragment on a sequenced channel
		{9, 9, 0, 0, 0},                   // a probe that is not of its size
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
	assert.Equal(t, []Message{{ReliableOrdered, 0, []byte{42}}}, drain(s))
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

func TestWhatWaitsToBeSentIsBoundedAcrossChannels(t *testing.T) {
	s := opened(epoch)
	for channel := range Channels {
		for s.send(Message{ReliableOrdered, channel, nil}) {
			require.LessOrEqual(t, s.channels[idOf(channel, ReliableOrdered)].unacknowledged(), window+maxQueued)
		}
	}
	assert.Equal(t, maxQueuedInAll, s.unacknowledged())
}

func TestASequencedChannelPassesOnOnlyWhatIsLater(t *testing.T) {
	for _, delivery := range []Delivery{Sequenced, ReliableSequenced} {
		s := opened(epoch)
		for i, seq := range []uint16{0, 2, 1, 2, 16000, 32000, 32767, 0, 32767, 1} {
			feed(t, s, &litenetlib.Channeled{Channel: uint8(idOf(5, delivery)), Sequence: seq, Payload: []byte{byte(i)}})
		}
		var want []Message
		for _, i := range []byte{1, 4, 5, 6, 7, 9} {
			want = append(want, Message{delivery, 5, []byte{i}})
		}
		assert.Equal(t, want, drain(s))
	}
}

func TestASequencedMessageIsAcknowledgedOnlyIfTheServerRepeatsIt(t *testing.T) {
	s, message := opened(epoch), &litenetlib.Channeled{Channel: 1, Sequence: 1}
	feed(t, s, message)
	assert.Nil(t, s.channels[1].ack())
	feed(t, s, message)
	assert.Equal(t, &litenetlib.Ack{WindowStart: 1, Channel: 1}, s.channels[1].ack())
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
	f.Add([]byte{1, 0, 0, 2, 7}, []byte{0x81, 1, 0, 2, 1, 0, 0, 0, 1, 0, 9}, false, true)
	f.Add([]byte{2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}, []byte{0x0C, 3, 0, 3, 1, 0}, false, true)
	f.Add([]byte{2, 1, 0, 6, 1, 0, 7}, []byte{0x0F}, true, true)
	f.Add([]byte{0x0F}, []byte{0x0E}, false, false)
	f.Fuzz(func(t *testing.T, first, second []byte, isVersion2, open bool) {
		s := opened(epoch)
		s.open = open
		if isVersion2 {
			s.version = Version2
		}
		s.send(Message{ReliableUnordered, 0, numbered(7)})
		for _, datagram := range [][]byte{first, second, first} {
			for _, sent := range s.poll(epoch) {
				require.LessOrEqual(t, len(sent), max(maxDatagram, len(first), len(second)))
			}
			s.handle(datagram, epoch)
		}
		if s.err != nil {
			reasons := []error{ErrDisconnected, ErrRejected, ErrWrongProtocol, ErrPeerNotFound, ErrMessageLost}
			require.True(t, slices.ContainsFunc(reasons, func(reason error) bool { return errors.Is(s.err, reason) }), s.err)
		}
	})
}
