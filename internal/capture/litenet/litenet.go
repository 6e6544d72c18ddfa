// Package litenet takes a game's packets out of the datagrams of LiteNetLib 1.x.
package litenet

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/pktgen/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/model"
)

// The first byte of a datagram has its kind, and a flag.
const (
	kindMask     = 0x1F
	fragmentFlag = 0x80

	unreliable  = 0
	channeled   = 1
	ack         = 2
	connect     = 5
	unconnected = 8
	broadcast   = 11
	merged      = 12
	lastKind    = 17
)

const (
	channeledHeader = 4 // the first byte, a sequence number and a channel
	fragmentHeader  = 6 // an id, a part and a total
	connectHeader   = 18
)

var le = binary.LittleEndian

// Unwrapper reads one connection. The zero value is ready to use.
type Unwrapper struct {
	greeting []byte // the start of the request that opened it
	senders  [model.FromBoth + 1]sender
}

// sender is what is known of one side's datagrams.
type sender struct {
	seen      map[uint16]uint32 // for a channel and a place in its window, the checksum of the datagram there
	channels  map[byte]*channel
	fragments fragments
}

// outlet is where one side's packets and losses go.
type outlet struct {
	traffic.Sink
	from model.Direction
}

func (o outlet) lose(size int, format string, args ...any) {
	o.PassOver(traffic.Loss, o.from, size, fmt.Sprintf(format, args...))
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
func (u *Unwrapper) Unwrap(from model.Direction, datagram []byte, to traffic.Sink) {
	if u.Greets(datagram) && !bytes.Equal(u.greeting, datagram[:connectHeader]) { // a new connection numbers its datagrams anew
		u.Flush(to)
		u.greeting = bytes.Clone(datagram[:connectHeader])
	}
	out := outlet{to, from}
	if len(datagram) == 0 || datagram[0]&kindMask != merged {
		u.single(datagram, out)
		return
	}
	for rest := datagram[1:]; len(rest) > 0; {
		if len(rest) < 2 || int(le.Uint16(rest)) > len(rest)-2 {
			out.lose(len(rest), "a merged datagram ends inside the part at offset %d", len(datagram)-len(rest))
			return
		}
		end := 2 + int(le.Uint16(rest))
		u.single(rest[2:end], out)
		rest = rest[end:]
	}
}

func (u *Unwrapper) single(datagram []byte, out outlet) {
	if len(datagram) == 0 {
		out.lose(0, "a datagram is empty")
		return
	}
	switch kind := datagram[0] & kindMask; {
	case kind == unreliable:
		out.Packet(out.from, datagram[1:])
	case kind == channeled:
		u.channeled(datagram, out)
	case kind == ack && out.from != model.FromBoth:
		u.acknowledged(datagram, outlet{out.Sink, model.FromBoth &^ out.from})
	case kind == unconnected || kind == broadcast:
		out.PassOver(traffic.Remark, out.from, len(datagram)-1, fmt.Sprintf("passed over a message of %d bytes that is sent without a connection", len(datagram)-1))
	case kind == merged:
		out.lose(len(datagram), "a merged datagram holds another")
	case kind > lastKind:
		out.lose(len(datagram), "LiteNetLib has no datagram of kind %d", kind)
	}
}

func (u *Unwrapper) channeled(datagram []byte, out outlet) {
	header, fragment := channeledHeader, datagram[0]&fragmentFlag != 0
	if fragment {
		header += fragmentHeader
	}
	if len(datagram) < header {
		out.lose(len(datagram), "a channeled datagram has %d bytes, and its header needs %d", len(datagram), header)
		return
	}
	switch {
	case !u.isNews(datagram, out):
	case fragment:
		u.senders[out.from].fragments.add(datagram, out)
	default:
		out.Packet(out.from, datagram[header:])
	}
}

// Held returns about how many bytes it keeps in memory.
func (u *Unwrapper) Held() (size int) {
	for _, s := range u.senders {
		size += s.fragments.held + 16*len(s.seen) + 4*window*len(s.channels)
	}
	return size
}

// Flush forgets all, and reports the packets that are missing or lack fragments.
func (u *Unwrapper) Flush(to traffic.Sink) {
	for from := range u.senders {
		s, out := &u.senders[from], outlet{to, model.Direction(from)}
		s.reportHoles(out)
		s.fragments.flush(out)
	}
	*u = Unwrapper{}
}
