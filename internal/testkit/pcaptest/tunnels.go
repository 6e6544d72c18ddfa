package pcaptest

import (
	"encoding/binary"
	"net"
	"slices"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// Tunnel wraps a frame for Ethernet.
type Tunnel func(Frame) (etherType, payload []byte)

// TunnelNetwork starts the addresses of an outer IP header.
const TunnelNetwork = "198.51.100."

// choose returns the number that stands for the frame's version of IP.
func (f Frame) choose(v4, v6 uint16) []byte {
	if f[0]>>4 == 6 {
		return binary.BigEndian.AppendUint16(nil, v6)
	}
	return binary.BigEndian.AppendUint16(nil, v4)
}

// VLAN adds a tag.
func VLAN(f Frame) (etherType, payload []byte) {
	return []byte{0x81, 0x00}, slices.Concat([]byte{0, 5}, f.choose(0x0800, 0x86DD), f)
}

// MPLS adds two labels.
func MPLS(f Frame) (etherType, payload []byte) {
	return []byte{0x88, 0x47}, serialize(&layers.MPLS{Label: 20}, &layers.MPLS{Label: 30, StackBottom: true}, gopacket.Payload(f))
}

// PPPoE puts the frame in a session.
func PPPoE(f Frame) (etherType, payload []byte) {
	return []byte{0x88, 0x64}, serialize(&layers.PPPoE{Version: 1, Type: 1, SessionId: 7}, gopacket.Payload(append(f.choose(0x21, 0x57), f...)))
}

// GRE puts the frame in a tunnel between two routers.
func GRE(f Frame) (etherType, payload []byte) {
	return betweenRouters(layers.IPProtocolGRE, slices.Concat([]byte{0, 0}, f.choose(0x0800, 0x86DD), f))
}

// IPInIP is GRE without its header.
func IPInIP(f Frame) (etherType, payload []byte) {
	return betweenRouters(layers.IPProtocol(f.choose(4, 41)[1]), f)
}

func betweenRouters(protocol layers.IPProtocol, inner []byte) (etherType, payload []byte) {
	outer := &layers.IPv4{Version: 4, TTL: 64, Protocol: protocol, SrcIP: net.ParseIP(TunnelNetwork + "1"), DstIP: net.ParseIP(TunnelNetwork + "2")}
	return []byte{0x08, 0x00}, serialize(outer, gopacket.Payload(inner))
}
