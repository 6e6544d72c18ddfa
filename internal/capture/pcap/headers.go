package pcap

import (
	"encoding/binary"
	"net/netip"

	"github.com/gopacket/gopacket/layers"
)

// The headers are read here, and not by gopacket's layers, which refuse a frame that the snap length has cut
// inside its options. Such a frame still tells which bytes of which connection are missing.

var be = binary.BigEndian

// OpenBSD and others write these numbers for raw IP.
const linkRaw12, linkRaw14 layers.LinkType = 12, 14

// stripLink returns the IP packet in a frame, or nil. Known is false for a type of link that is not read.
func stripLink(link layers.LinkType, b []byte) (ip []byte, known bool) {
	switch link {
	case layers.LinkTypeEthernet:
		return stripEther(b, 12, 14), true
	case layers.LinkTypeLinuxSLL:
		return stripEther(b, 14, 16), true
	case layers.LinkTypeLinuxSLL2:
		return stripEther(b, 0, 20), true
	case layers.LinkTypeNull, layers.LinkTypeLoop:
		return b[min(4, len(b)):], true // the family's number differs between systems, and IP states its version
	case layers.LinkTypeRaw, layers.LinkTypeIPv4, layers.LinkTypeIPv6, linkRaw12, linkRaw14:
		return b, true
	}
	return nil, false
}

// stripEther takes off a header that holds an EtherType, and any VLAN tags or PPPoE after it.
func stripEther(b []byte, typeAt, size int) []byte {
	for size <= len(b) {
		switch layers.EthernetType(be.Uint16(b[typeAt:])) {
		case layers.EthernetTypeIPv4, layers.EthernetTypeIPv6:
			return b[size:]
		case layers.EthernetTypePPPoESession:
			return b[min(size+8, len(b)):]
		case layers.EthernetTypeDot1Q, layers.EthernetTypeQinQ:
			typeAt, size = size+2, size+4
		default:
			return nil
		}
	}
	return nil
}

// ipPacket is a packet of either version, or a fragment of one.
type ipPacket struct {
	from, to netip.Addr
	protocol layers.IPProtocol
	payload  []byte
	size     int // of the payload as it was sent

	id     uint32
	offset int
	more   bool // fragments follow
}

func parseIP(b []byte) (ipPacket, bool) {
	switch {
	case len(b) >= 20 && b[0]>>4 == 4:
		return parseIPv4(b)
	case len(b) >= 40 && b[0]>>4 == 6:
		return parseIPv6(b)
	}
	return ipPacket{}, false
}

func parseIPv4(b []byte) (ipPacket, bool) {
	header, total, fragment := int(b[0]&15)*4, int(be.Uint16(b[2:])), be.Uint16(b[6:])
	if total == 0 {
		total = len(b) // a network card that cuts segments fills it in later
	}
	if header < 20 || header > min(total, len(b)) {
		return ipPacket{}, false
	}
	return ipPacket{
		from: netip.AddrFrom4([4]byte(b[12:])), to: netip.AddrFrom4([4]byte(b[16:])), protocol: layers.IPProtocol(b[9]),
		payload: b[header:min(total, len(b))], size: total - header,
		id: uint32(be.Uint16(b[4:])), offset: int(fragment&0x1FFF) * 8, more: fragment&0x2000 != 0,
	}, true
}

func parseIPv6(b []byte) (ipPacket, bool) {
	p := ipPacket{
		from: netip.AddrFrom16([16]byte(b[8:])), to: netip.AddrFrom16([16]byte(b[24:])), protocol: layers.IPProtocol(b[6]),
		payload: b[40:], size: int(be.Uint16(b[4:])),
	}
	if p.size == 0 {
		p.size = len(p.payload)
	}
	p.payload = p.payload[:min(p.size, len(p.payload))]
	for len(p.payload) >= 8 && p.offset == 0 && !p.more {
		size := 8
		switch p.protocol {
		case layers.IPProtocolIPv6HopByHop, layers.IPProtocolIPv6Routing, layers.IPProtocolIPv6Destination:
			size += 8 * int(p.payload[1])
		case layers.IPProtocolIPv6Fragment:
			p.id, p.offset, p.more = be.Uint32(p.payload[4:]), int(be.Uint16(p.payload[2:])&^7), p.payload[3]&1 != 0
		default:
			return p, true
		}
		if size > len(p.payload) {
			return ipPacket{}, false
		}
		p.protocol, p.payload, p.size = layers.IPProtocol(p.payload[0]), p.payload[size:], p.size-size
	}
	return p, true
}

// segment is a TCP segment or a UDP datagram.
type segment struct {
	from, to netip.AddrPort
	udp      bool
	payload  []byte
	missing  int // bytes that were sent after the payload, and not captured

	seq, ack         uint32
	syn, fin, hasAck bool
}

func parseSegment(p ipPacket) (segment, bool) {
	var s segment
	b, header := p.payload, 8
	switch {
	case p.protocol == layers.IPProtocolUDP && len(b) >= 8:
		s.udp = true
		if stated := int(be.Uint16(b[4:])); stated >= header {
			b, p.size = b[:min(stated, len(b))], stated
		}
	case p.protocol == layers.IPProtocolTCP && len(b) >= 14 && b[12]>>4 >= 5:
		header = int(b[12]>>4) * 4
		s.seq, s.ack = be.Uint32(b[4:]), be.Uint32(b[8:])
		s.fin, s.syn, s.hasAck = b[13]&0x01 != 0, b[13]&0x02 != 0, b[13]&0x10 != 0
		if b[13]&0x04 != 0 {
			b, p.size = b[:min(header, len(b))], header // what a reset carries is no part of the stream
		}
	default:
		return segment{}, false
	}
	s.from, s.to = netip.AddrPortFrom(p.from, be.Uint16(b)), netip.AddrPortFrom(p.to, be.Uint16(b[2:]))
	s.payload = b[min(header, len(b)):]
	s.missing = p.size - header - len(s.payload)
	return s, s.missing >= 0
}
