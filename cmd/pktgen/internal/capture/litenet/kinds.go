package litenet

import (
	"encoding/binary"
	"fmt"
)

// Version is the library's major version: 1, 2, or 0 if it is not known.
type Version uint8

var versions = [...]Version{1, 2}

func (v Version) String() string { return fmt.Sprintf("LiteNetLib %d.x", uint8(v)) }

func (v Version) other() Version { return 3 - v }

// The first byte of a datagram has its kind, and a flag.
const (
	kindMask     = 0x1F
	fragmentFlag = 0x80
)

// The kinds, as version 1 numbers them.
const (
	unreliable = iota
	channeled
	ack
	ping
	pong
	connect
	accept
	disconnect
	unconnected
	probe
	probeAnswer
	broadcast
	merged
	disconnected
	peerNotFound
	wrongProtocol
	natMessage
	empty

	reliableMerged = kindMask + 1 // only in version 2
	noKind         = -1           // of an empty datagram
)

const (
	channeledHeader = 4 // the first byte, a sequence number and a channel
	fragmentHeader  = 6 // an id, a part and a total
	connectHeader   = 18
	timeSize        = 8
)

var le = binary.LittleEndian

// kindOf undoes version 2's numbering, which has reliableMerged in the place of ack and all later kinds one higher.
func (v Version) kindOf(b []byte) int {
	if len(b) == 0 {
		return noKind
	}
	switch kind := int(b[0] & kindMask); {
	case v != 2 || kind < ack:
		return kind
	case kind == ack:
		return reliableMerged
	default:
		return kind - 1
	}
}

// fits reports whether a datagram has the form that its kind has in this version.
func (v Version) fits(b []byte) bool {
	size := len(b)
	switch v.kindOf(b) {
	case unreliable, channeled, unconnected, broadcast, natMessage:
		return true
	case reliableMerged:
		return size > channeledHeader && isReliable(b[3]) && isWholeParts(b[channeledHeader:])
	case merged:
		return isWholeParts(b[1:])
	case ack:
		return size == channeledHeader && !isReliable(b[3]) || size == ackSize && b[ackSize-1] == 0
	case ping:
		return size == 3
	case pong:
		return size == 3+timeSize
	case connect:
		return size >= connectHeader
	case accept: // 0.9, which is like 1.x but for the handshake, has no peer's number at the end
		return (size == 15 || v == 1 && size == 11) && b[9] < 4 && b[10] < 2
	case disconnect:
		return size >= 1+timeSize
	case probe, probeAnswer:
		return size > 8 && int(le.Uint32(b[1:])) == size
	case peerNotFound:
		return size <= 15
	case disconnected, wrongProtocol, empty:
		return size == 1
	}
	return false
}

// isTypical reports whether a datagram fits in a way that other bytes seldom would.
func (v Version) isTypical(b []byte) bool {
	switch v.kindOf(b) {
	case reliableMerged, merged, ack, ping, pong, accept:
		return len(b) > 1 && v.fits(b)
	}
	return false
}

// shownBy returns the one version that a datagram is typical of, or 0.
func shownBy(b []byte) Version {
	for _, v := range versions {
		if v.isTypical(b) && !v.other().isTypical(b) {
			return v
		}
	}
	return 0
}

// requestedIn returns the version of a client's request to connect, and 0 for any other datagram.
func requestedIn(b []byte) Version {
	if len(b) < connectHeader || le.Uint32(b[1:]) > 0xFF {
		return 0
	}
	address := int(b[connectHeader-1]) // the size of a socket address
	for _, v := range versions {
		if v.kindOf(b) == connect && (address == 16 || address == 28) && len(b) >= connectHeader+address {
			return v
		}
	}
	return 0
}

// cutPart takes a size of 16 bits, and that many bytes, off the start of b.
func cutPart(b []byte) (part, rest []byte, ok bool) {
	if len(b) < 2 || int(le.Uint16(b)) > len(b)-2 {
		return nil, b, false
	}
	end := 2 + int(le.Uint16(b))
	return b[2:end], b[end:], true
}

// isWholeParts refuses an empty part, as the library does. Otherwise most acknowledgements would pass.
func isWholeParts(b []byte) bool {
	for len(b) > 0 {
		part, rest, _ := cutPart(b)
		if len(part) == 0 {
			return false
		}
		b = rest
	}
	return true
}
