// Package pcaptest makes captures. Their headers are gopacket's work, and so independent of our reader.
package pcaptest

import (
	"net/netip"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"

	"github.com/pktgen/pktgen/internal/model"
)

// Start is the time of a capture's first frame.
var Start = time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC)

// Frame is an IP packet.
type Frame []byte

// Connection makes the frames between a client and a server.
type Connection struct {
	ends [model.FromBoth]netip.AddrPort
	seq  [model.FromBoth]uint32
}

// Between takes two addresses such as "10.0.0.1:50000" or "[::1]:2593".
func Between(client, server string) *Connection {
	c := &Connection{}
	c.ends[model.FromClient], c.ends[model.FromServer] = netip.MustParseAddrPort(client), netip.MustParseAddrPort(server)
	return c
}

// Handshake opens a TCP connection, on which both sides count from seq.
func (c *Connection) Handshake(seq uint32) []Frame {
	c.seq[model.FromClient], c.seq[model.FromServer] = seq, seq
	return []Frame{
		c.tcp(model.FromClient, layers.TCP{SYN: true}, nil),
		c.tcp(model.FromServer, layers.TCP{SYN: true, ACK: true}, nil),
		c.Segment(model.FromClient, nil),
	}
}

// Segment sends the next bytes of a TCP stream.
func (c *Connection) Segment(from model.Direction, payload []byte) Frame {
	return c.tcp(from, layers.TCP{ACK: true, PSH: len(payload) > 0}, payload)
}

// Rewind makes the next segment repeat n bytes.
func (c *Connection) Rewind(from model.Direction, n int) { c.seq[from] -= uint32(n) }

// Close ends both TCP streams.
func (c *Connection) Close() []Frame {
	return []Frame{c.tcp(model.FromClient, layers.TCP{FIN: true, ACK: true}, nil), c.tcp(model.FromServer, layers.TCP{FIN: true, ACK: true}, nil)}
}

func (c *Connection) tcp(from model.Direction, t layers.TCP, payload []byte) Frame {
	to := model.FromBoth &^ from
	t.SrcPort, t.DstPort, t.Seq, t.Window = layers.TCPPort(c.ends[from].Port()), layers.TCPPort(c.ends[to].Port()), c.seq[from], 0xFFFF
	if t.ACK {
		t.Ack = c.seq[to]
	}
	c.seq[from] += uint32(len(payload))
	if t.SYN || t.FIN {
		c.seq[from]++
	}
	return c.ip(from, layers.IPProtocolTCP, serialize(&t, gopacket.Payload(payload)))
}

// Datagram sends bytes by UDP.
func (c *Connection) Datagram(from model.Direction, payload []byte) Frame {
	return c.ip(from, layers.IPProtocolUDP, c.udp(from, payload))
}

// Fragments is Datagram for a path that takes size bytes at once, a multiple of 8.
func (c *Connection) Fragments(from model.Direction, payload []byte, size int) (frames []Frame) {
	whole, source, target := c.udp(from, payload), c.ends[from].Addr(), c.ends[model.FromBoth&^from].Addr()
	for at := 0; at < len(whole); at += size {
		part, more := gopacket.Payload(whole[at:min(at+size, len(whole))]), at+size < len(whole)
		if source.Is6() {
			header := &layers.IPv6Fragment{NextHeader: layers.IPProtocolUDP, FragmentOffset: uint16(at / 8), MoreFragments: more, Identification: 7}
			frames = append(frames, c.ip(from, layers.IPProtocolIPv6Fragment, serialize(header, part)))
			continue
		}
		header := &layers.IPv4{Version: 4, TTL: 64, Protocol: layers.IPProtocolUDP, SrcIP: source.AsSlice(), DstIP: target.AsSlice(), Id: 7, FragOffset: uint16(at / 8)}
		if more {
			header.Flags = layers.IPv4MoreFragments
		}
		frames = append(frames, serialize(header, part))
	}
	return frames
}

func (c *Connection) udp(from model.Direction, payload []byte) []byte {
	return serialize(&layers.UDP{SrcPort: layers.UDPPort(c.ends[from].Port()), DstPort: layers.UDPPort(c.ends[model.FromBoth&^from].Port())}, gopacket.Payload(payload))
}

func (c *Connection) ip(from model.Direction, protocol layers.IPProtocol, payload []byte) Frame {
	source, target := c.ends[from].Addr(), c.ends[model.FromBoth&^from].Addr()
	if source.Is4() {
		return serialize(&layers.IPv4{Version: 4, TTL: 64, Protocol: protocol, SrcIP: source.AsSlice(), DstIP: target.AsSlice()}, gopacket.Payload(payload))
	}
	return serialize(&layers.IPv6{Version: 6, HopLimit: 64, NextHeader: protocol, SrcIP: source.AsSlice(), DstIP: target.AsSlice()}, gopacket.Payload(payload))
}

func serialize(parts ...gopacket.SerializableLayer) []byte {
	buffer := gopacket.NewSerializeBuffer()
	must(gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true}, parts...))
	return buffer.Bytes()
}

// must is for calls that fail only if a test misuses this package.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
