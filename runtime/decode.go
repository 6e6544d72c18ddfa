package runtime

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
)

// An UnknownPacket has an id that neither the runtime nor an added decoder knows. An unknown
// sub-command of a known id comes as a packet of the package uo, such as [uo.UnknownExtended].
//
// Only the game connection has an end mark after each packet. On the login server's, an unknown id is
// [ErrBrokenStream].
type UnknownPacket struct {
	Bytes []byte // from the id on
}

// AppendBinary appends the packet as it came.
func (p *UnknownPacket) AppendBinary(b []byte) ([]byte, error) { return append(b, p.Bytes...), nil }

// A MalformedPacket has a known header, and contents that do not fit it. The state ignores it.
type MalformedPacket struct {
	Bytes []byte // from the id on
	Err   error  // matches [ErrBadPacket], and wraps the decoder's error
}

// AppendBinary appends the packet as it came.
func (p *MalformedPacket) AppendBinary(b []byte) ([]byte, error) { return append(b, p.Bytes...), nil }

type decoder func(frame []byte) (Packet, error)

// AddDecoder lets [Subscribe] and [Request] receive the packets of another generated package, whose
// DecodeServer it takes. They may be sub-commands, or have ids of their own. A package with a
// context gives the method of its Codec.
//
// Decoders are tried in the order in which they were added, on every packet. One that the package uo
// also has a layout for is delivered in both forms, and the state follows uo's.
func AddDecoder[P Packet](c *Client, decode func([]byte) (P, error)) (remove func()) {
	return addHook(c, &c.decoders, func(frame []byte) (Packet, error) { return decode(frame) })
}

// decodeOwn reads a frame with the packages uo and orion. err is the fault that framing found, if any.
func decodeOwn(conn *Conn, frame []byte, err error) Packet {
	if errors.Is(err, uo.ErrUnknownOpcode) {
		return &UnknownPacket{slices.Clone(frame)}
	}
	if err != nil {
		return &MalformedPacket{slices.Clone(frame), err}
	}
	base, err := conn.decode(frame)
	if err != nil {
		return &MalformedPacket{slices.Clone(frame), err}
	}
	p, err := unwrapOrion(base, frame)
	if err != nil {
		return malformed(frame, err)
	}
	return p
}

func malformed(frame []byte, err error) Packet {
	return &MalformedPacket{slices.Clone(frame), fmt.Errorf("%w: %w", ErrBadPacket, err)}
}

// decodeAdded returns what the added decoders make of a frame, or nil if none knows its header.
func decodeAdded(decoders hooks[decoder], conn *Conn, frame []byte) (refused Packet) {
	for _, decode := range decoders {
		p, err := (*decode)(frame)
		if err == nil && !isCarrier(p) {
			return p
		}
		var fault packetError
		tells := errors.As(err, &fault)
		if err == nil || tells && fault.PacketName() == "" {
			continue
		}
		if p := decodeRecut(*decode, conn, frame); p != nil {
			return p
		}
		if tells && refused == nil {
			refused = malformed(frame, err)
		}
	}
	return refused
}

// decodeRecut tries the other places where a packet may end, since the frame was cut by the lengths
// of the package uo: at the end mark, or where the game's usual length field says.
func decodeRecut(decode decoder, conn *Conn, frame []byte) Packet {
	block := conn.sinceFrame
	sizes := []int{len(block)}
	if len(block) >= 3 {
		sizes = append(sizes, int(binary.BigEndian.Uint16(block[1:])))
	}
	for _, size := range sizes {
		if size == 0 || size == len(frame) || size > len(block) {
			continue
		}
		if p, err := decode(block[:size:size]); err == nil {
			conn.frames = block[size:]
			return p
		}
	}
	return nil
}

// packetError is the PacketError of any generated package. It has no name if the decoder did not know the header.
type packetError interface{ PacketName() string }

// merge returns what subscribers get for one frame, from the runtime's reading and an added decoder's.
func merge(own, added Packet) []Packet {
	if added == nil || isSameType(own, added) {
		return []Packet{own}
	}
	if isCarrier(own) {
		return []Packet{added}
	}
	return []Packet{own, added}
}

// isSameType reports whether an added decoder has only repeated the runtime's own reading.
func isSameType(own, added Packet) (same bool) {
	switch own := own.(type) {
	case uo.Packet:
		added, ok := added.(uo.Packet)
		same = ok && uo.PacketName(own) == uo.PacketName(added)
	case orion.Packet:
		added, ok := added.(orion.Packet)
		same = ok && orion.PacketName(own) == orion.PacketName(added)
	case *MalformedPacket:
		_, same = added.(*MalformedPacket)
	}
	return same
}

// isCarrier reports whether a packet only holds bytes that another decoder may know.
func isCarrier(p Packet) bool {
	switch p.(type) {
	case *UnknownPacket, *MalformedPacket, *uo.OrionLegacy,
		*uo.UnknownExtended, *uo.UnknownEncoded, *uo.UnknownTrade, *uo.UnknownBoard, *uo.UnknownMahjong, *uo.UnknownAssistant:
		return true
	}
	return false
}
