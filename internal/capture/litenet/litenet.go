// Package litenet takes a game's packets out of the datagrams of LiteNetLib 1.x.
package litenet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/capture"
)

// The first byte of a datagram has its kind, and a flag.
const (
	kindMask     = 0x1F
	fragmentFlag = 0x80

	unreliable = 0
	channeled  = 1
	connect    = 5
	merged     = 12
	lastKind   = 17
)

const (
	channeledHeader = 4 // the first byte, a sequence number and a channel
	fragmentHeader  = 6 // an id, a part and a total
	connectHeader   = 18

	// window is how many sequence numbers of a channel are remembered. A sender has at most 64 in flight.
	window = 128
	// maxMessages is how many may lack fragments at once.
	maxMessages = 64
	// partCost is about what holding a fragment takes, beside its bytes.
	partCost = 64
)

var le = binary.LittleEndian

// Unwrapper reads what one side of a connection sends. The zero value is ready to use.
type Unwrapper struct {
	seen     map[uint16]uint32 // for a channel and a place in its window, the checksum of the datagram there
	messages []*message        // oldest first
	held     int
}

// message is a packet that is sent in fragments.
type message struct {
	channel   byte
	id, total uint16
	parts     map[uint16][]byte
	cost      int
}

// Greets reports whether a datagram is a client's request to connect.
func (u *Unwrapper) Greets(datagram []byte) bool {
	if len(datagram) < connectHeader || datagram[0]&kindMask != connect || le.Uint32(datagram[1:]) > 0xFF {
		return false
	}
	address := int(datagram[connectHeader-1]) // the size of a socket address
	return (address == 16 || address == 28) && len(datagram) >= connectHeader+address
}

// Unwrap delivers the packets that a datagram holds or completes. One that is sent again is delivered once.
func (u *Unwrapper) Unwrap(datagram []byte, deliver func([]byte)) error {
	if len(datagram) == 0 || datagram[0]&kindMask != merged {
		return u.single(datagram, deliver)
	}
	var first error
	for rest := datagram[1:]; len(rest) > 0; {
		if len(rest) < 2 || int(le.Uint16(rest)) > len(rest)-2 {
			return fmt.Errorf("a merged datagram ends inside the part at offset %d", len(datagram)-len(rest))
		}
		end := 2 + int(le.Uint16(rest))
		if err := u.single(rest[2:end], deliver); first == nil {
			first = err
		}
		rest = rest[end:]
	}
	return first
}

func (u *Unwrapper) single(datagram []byte, deliver func([]byte)) error {
	if len(datagram) == 0 {
		return errors.New("a datagram is empty")
	}
	switch kind := datagram[0] & kindMask; {
	case kind == unreliable:
		deliver(datagram[1:])
	case kind == channeled:
		return u.channeled(datagram, deliver)
	case kind == merged:
		return errors.New("a merged datagram holds another")
	case kind > lastKind:
		return fmt.Errorf("LiteNetLib has no datagram of kind %d", kind)
	}
	return nil
}

func (u *Unwrapper) channeled(datagram []byte, deliver func([]byte)) error {
	header, fragment := channeledHeader, datagram[0]&fragmentFlag != 0
	if fragment {
		header += fragmentHeader
	}
	if len(datagram) < header {
		return fmt.Errorf("a channeled datagram has %d bytes, and its header needs %d", len(datagram), header)
	}
	channel := datagram[3]
	place, sum := uint16(channel)<<8|le.Uint16(datagram[1:])%window, crc32.ChecksumIEEE(datagram)
	if before, ok := u.seen[place]; ok && before == sum {
		return nil
	}
	if u.seen == nil {
		u.seen = map[uint16]uint32{}
	}
	u.seen[place] = sum
	if !fragment {
		deliver(datagram[header:])
		return nil
	}
	id, part, total := le.Uint16(datagram[4:]), le.Uint16(datagram[6:]), le.Uint16(datagram[8:])
	if part >= total {
		return fmt.Errorf("a fragment is part %d of %d, counted from 0", part, total)
	}
	return u.addFragment(u.find(channel, id, total), part, datagram[header:], deliver)
}

func (u *Unwrapper) find(channel byte, id, total uint16) *message {
	i := slices.IndexFunc(u.messages, func(m *message) bool { return m.channel == channel && m.id == id && m.total == total })
	if i >= 0 {
		return u.messages[i]
	}
	m := &message{channel: channel, id: id, total: total, parts: map[uint16][]byte{}}
	u.messages = append(u.messages, m)
	return m
}

func (u *Unwrapper) addFragment(m *message, part uint16, payload []byte, deliver func([]byte)) error {
	m.parts[part] = bytes.Clone(payload)
	m.cost, u.held = m.cost+len(payload)+partCost, u.held+len(payload)+partCost
	switch {
	case len(m.parts) == int(m.total):
		var whole []byte
		for _, part := range slices.Sorted(maps.Keys(m.parts)) {
			whole = append(whole, m.parts[part]...)
		}
		u.remove(m)
		deliver(whole)
	case u.held > capture.MaxPacketSize || len(u.messages) > maxMessages:
		oldest := u.messages[0]
		u.remove(oldest)
		return fmt.Errorf("too many fragments are waiting, so %w", oldest.incomplete())
	}
	return nil
}

func (u *Unwrapper) remove(m *message) {
	u.messages = slices.DeleteFunc(u.messages, func(other *message) bool { return other == m })
	u.held -= m.cost
}

func (m *message) incomplete() error {
	return fmt.Errorf("a packet is lost, with %d of its %d fragments captured", len(m.parts), m.total)
}

// Held returns about how many bytes it keeps in memory.
func (u *Unwrapper) Held() int { return u.held + 16*len(u.seen) }

// Flush forgets all, and reports the packets that lack fragments.
func (u *Unwrapper) Flush() error {
	var lost []error
	for _, m := range u.messages {
		lost = append(lost, m.incomplete())
	}
	*u = Unwrapper{}
	return errors.Join(lost...)
}
