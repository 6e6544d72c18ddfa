package litenet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// fragmenter sends the next fragment of a channel.
type fragmenter struct {
	*session
	t *testing.T
}

// put reports whether the session has taken it.
func (f fragmenter) put(channel channelID, id, part, total int, payload []byte) bool {
	r := &f.channel(channel).(*reliableChannel).receiver
	seq := r.next
	feed(f.t, f.session, &litenetlib.Channeled{
		Channel: uint8(channel), Sequence: seq.onWire(), Fragmented: true, FragmentID: uint16(id), Part: uint16(part), Total: uint16(total), Payload: payload,
	})
	return r.has(seq)
}

func TestAReliableMessageThatCannotBeKeptEndsTheConnection(t *testing.T) {
	for why, send := range map[string]func(fragmenter){
		"it has over 1048576 bytes": func(f fragmenter) {
			for part := range 1025 {
				f.put(2, 0, part, 1025, make([]byte, 1024))
			}
			assert.ErrorIs(t, f.err, ErrTooLarge)
		},
		"1025 messages have come in part": func(f fragmenter) {
			for id := range maxPartial + 1 {
				f.put(channelID(2*id), id, 0, 2, nil)
			}
		},
		"280 messages have come in part, and take 16817920 bytes": func(f fragmenter) {
			for id := range 300 {
				f.put(2, id, 0, 2, make([]byte, 60_000))
			}
		},
		"part 1 of 3 on channel 0 does not go with": func(f fragmenter) {
			f.put(2, 0, 0, 2, nil)
			f.put(2, 0, 1, 3, nil)
		},
		"part 0 of 2 on channel 1 does not go with": func(f fragmenter) {
			f.put(4, 0, 0, 2, nil)
			f.put(4, 0, 0, 2, nil)
		},
	} {
		s := opened(epoch)
		feed(t, s, &litenetlib.Unreliable{Payload: []byte{1}})
		send(fragmenter{s, t})
		assert.ErrorIs(t, s.err, ErrMessageLost)
		assert.ErrorContains(t, s.err, why)
		assert.Len(t, drain(s), 1, "what had come is still given")
		sent := s.poll(epoch)
		require.NotEmpty(t, sent)
		for _, datagram := range sent {
			assert.IsType(t, new(litenetlib.Disconnect), s.version.decode(datagram), "nothing more is acknowledged")
		}
	}
}

func TestFragmentsMayAlternate(t *testing.T) {
	f := fragmenter{opened(epoch), t}
	for id := range 20 {
		f.put(2, id, 1, 2, []byte{byte(id)})
	}
	f.put(6, 3, 0, 1, []byte("other"))
	f.put(2, 3, 0, 2, []byte("!"))
	assert.Equal(t, []Message{{ReliableOrdered, 1, []byte("other")}, {ReliableOrdered, 0, []byte("!\x03")}}, drain(f.session))
}

func TestLargeMessagesOnManyChannelsComeOneAfterAnother(t *testing.T) {
	const channels, total = 40, 32
	f, payload := fragmenter{opened(epoch), t}, make([]byte, MaxReliableSize/total)
	var taken [channels]int
	whole := 0
	for range channels * total {
		for i := range taken {
			if taken[i] < total && f.put(channelID(2*i), 1, taken[i], total, payload) {
				taken[i]++
			}
			whole += len(drain(f.session))
		}
		require.Less(t, f.backlog.size, crowdedBacklog+2*MaxReliableSize)
	}
	require.NoError(t, f.err)
	assert.Equal(t, channels, whole)
	assert.Zero(t, f.backlog.size)
}

func TestDatagramsThatWaitTheirTurnAreBoundedAcrossChannels(t *testing.T) {
	s, payload, acknowledged := opened(epoch), make([]byte, 4000), 0
	for channel := range Channels {
		for seq := range sequence(window - 1) {
			id := idOf(channel, ReliableOrdered)
			feed(t, s, &litenetlib.Channeled{Channel: uint8(id), Sequence: (seq + 1).onWire(), Payload: payload})
			if s.channels[id].(*reliableChannel).has(seq + 1) {
				acknowledged++
			}
		}
	}
	assert.Less(t, acknowledged*len(payload), crowdedBacklog)
	delivered := 0
	for channel := range Channels {
		feed(t, s, &litenetlib.Channeled{Channel: uint8(idOf(channel, ReliableOrdered))})
		delivered += len(drain(s)) - 1
	}
	assert.Equal(t, acknowledged, delivered)
}

func TestMergedMessagesKeepTheirPlace(t *testing.T) {
	for delivery, want := range map[Delivery]string{ReliableOrdered: "abc", ReliableUnordered: "bca"} { //nolint:exhaustive // the others are never merged
		s, id := opened(epoch), byte(idOf(9, delivery))
		s.version = Version2
		later := []byte{2, 1, 0, id, 1, 0, 'b', 1, 0, 'c'}
		for _, datagram := range [][]byte{later[:9], later, later, {1, 0, 0, id, 'a'}, later} {
			s.handle(datagram, epoch)
		}
		var got []byte
		for _, m := range drain(s) {
			got = append(got, m.Data...)
		}
		assert.Equal(t, want, string(got))
		assert.Zero(t, s.backlog.size)
	}
}
