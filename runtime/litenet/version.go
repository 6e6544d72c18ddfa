package litenet

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// Version is a major version of the library.
type Version uint8

// The versions.
const (
	Version1 Version = 1 // 1.0 to 1.3
	Version2 Version = 2
)

func (v Version) String() string { return fmt.Sprintf("LiteNetLib %d.x", uint8(v)) }

// Version 2 has ReliableMerged in the place of Ack, and each later kind one higher. Nothing else differs,
// so the client works with version 1's packets and changes their kinds on the wire.
const (
	kindMask = 0x1F

	kindAck           = 2
	kindProbe         = 9
	kindProbeAnswer   = 10
	kindPeerNotFound  = 14
	kindWrongProtocol = 15
)

func (v Version) encode(p litenetlib.Packet) ([]byte, error) {
	datagram, err := p.MarshalBinary()
	if err == nil && v == Version2 && datagram[0]&kindMask >= kindAck {
		datagram[0]++
	}
	return datagram, err
}

// decode returns nil for a datagram that is malformed.
func (v Version) decode(datagram []byte) litenetlib.Packet {
	codec := litenetlib.DefaultCodec()
	switch {
	case v != Version2 || len(datagram) == 0:
	case datagram[0]&kindMask == kindAck:
		codec.Version = uint8(Version2)
	case datagram[0]&kindMask > kindAck:
		datagram = slices.Clone(datagram)
		datagram[0]--
	}
	packet, _ := codec.DecodeServer(datagram)
	return packet
}
