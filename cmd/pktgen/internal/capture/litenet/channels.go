package litenet

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

const (
	sequences = 1 << 15
	inFlight  = 64 // the most messages of a channel that await their acknowledgement
	// window is how many sequence numbers of a channel are remembered.
	window  = 2 * inFlight
	ackSize = channeledHeader + inFlight/8 + 1
)

// isReliable reports a channel on which every message arrives. The sequenced ones may skip some.
func isReliable(id byte) bool { return id%2 == 0 }

// channel finds the holes in a reliable channel.
type channel struct {
	id      byte
	end     uint16   // past the highest sequence number that is known to have been sent
	missing []uint16 // those before it that may still come, oldest first
}

func placeOf(id byte, sequence uint16) uint16 { return uint16(id)<<8 | sequence%window }

// isNews notes a channeled datagram, and reports whether it is not a repeat.
func (u *Unwrapper) isNews(datagram []byte, out outlet) bool {
	s, sequence, id := &u.senders[out.from], le.Uint16(datagram[1:])%sequences, datagram[3]
	place, sum := placeOf(id, sequence), crc32.ChecksumIEEE(datagram)
	if before, ok := s.seen[place]; ok && before == sum {
		return false
	}
	if s.seen == nil {
		s.seen = map[uint16]uint32{}
	}
	s.seen[place] = sum
	if isReliable(id) {
		c := u.channel(s, id, sequence)
		c.reach(sequence, out)
		c.missing = slices.DeleteFunc(c.missing, func(other uint16) bool { return other == sequence })
	}
	return true
}

// channel starts at the first number that is seen, unless the connection was seen to open.
func (u *Unwrapper) channel(s *sender, id byte, first uint16) *channel {
	if s.channels == nil {
		s.channels = map[byte]*channel{}
	}
	if s.channels[id] == nil {
		if u.greeting != nil {
			first = 0
		}
		s.channels[id] = &channel{id: id, end: first}
	}
	return s.channels[id]
}

// acknowledgedBy lists the sequence numbers of a reliable channel that an acknowledgement covers.
func acknowledgedBy(datagram []byte) (covered []uint16) {
	if len(datagram) != ackSize || !isReliable(datagram[3]) {
		return nil
	}
	bits := datagram[channeledHeader:]
	for i := range uint16(inFlight) {
		sequence := (le.Uint16(datagram[1:]) + i) % sequences
		if bits[sequence%inFlight/8]>>(sequence%8)&1 != 0 {
			covered = append(covered, sequence)
		}
	}
	return covered
}

// acknowledged learns of the last messages of a channel, which no later one would show to be missing.
func (u *Unwrapper) acknowledged(datagram []byte, sent outlet) {
	s, id := &u.senders[sent.from], datagram[3]
	if u.greeting == nil && s.channels[id] == nil {
		return
	}
	for _, sequence := range acknowledgedBy(datagram) {
		u.channel(s, id, 0).reach(sequence, sent)
	}
}

// acknowledgesWhatWasSeen reports whether one side has sent all that an acknowledgement covers.
func (u *Unwrapper) acknowledgesWhatWasSeen(datagram []byte) bool {
	return slices.ContainsFunc(u.senders[:], func(s sender) bool {
		return !slices.ContainsFunc(acknowledgedBy(datagram), func(sequence uint16) bool {
			_, seen := s.seen[placeOf(datagram[3], sequence)]
			return !seen
		})
	})
}

// reach expects all up to a sequence number, and gives up on those that are too old to come.
func (c *channel) reach(sequence uint16, out outlet) {
	ahead := (sequence + 1 - c.end) % sequences
	if ahead >= sequences/2 {
		return
	}
	if ahead > window {
		c.giveUp(len(c.missing), out)
		c.reportHole(c.end, int(ahead-window), out)
		c.end, ahead = (c.end+ahead-window)%sequences, window
	}
	for range ahead {
		c.missing, c.end = append(c.missing, c.end), (c.end+1)%sequences
	}
	old := 0
	for old < len(c.missing) && (c.end-c.missing[old])%sequences > window {
		old++
	}
	c.giveUp(old, out)
}

// giveUp reports the oldest that are missing, with one report for those in a row.
func (c *channel) giveUp(oldest int, out outlet) {
	for lost := c.missing[:oldest]; len(lost) > 0; {
		n := 1
		for n < len(lost) && lost[n] == (lost[n-1]+1)%sequences {
			n++
		}
		c.reportHole(lost[0], n, out)
		lost = lost[n:]
	}
	c.missing = slices.Delete(c.missing, 0, oldest)
}

func (c *channel) reportHole(first uint16, n int, out outlet) {
	what, whose := fmt.Sprint("reliable message ", first), ""
	if n > 1 {
		what = fmt.Sprintf("reliable messages %d to %d", first, (int(first)+n-1)%sequences)
	}
	if out.from != model.FromBoth {
		whose = fmt.Sprint(" from the ", out.from)
	}
	out.lose(0, "a gap: the capture lacks %s%s on channel %d", what, whose, c.id)
}

func (s *sender) reportHoles(out outlet) {
	for _, id := range slices.Sorted(maps.Keys(s.channels)) {
		s.channels[id].giveUp(len(s.channels[id].missing), out)
	}
}
