package wire

import "errors"

// A packetHeader is a frame as one packet uses it.
type packetHeader struct {
	packet string // empty if it stands for the unknown opcodes of its frame
	id     int    // the packetID, or -1 if this package has no such packet
	frame  *frameLayout
	opcode string // empty if it is not a constant
	size   int    // of the whole packet, if the frame has no length and it never varies
}

// tellsSize reports whether the header is enough to tell the packet's size.
func (h *packetHeader) tellsSize() bool {
	return h.size > 0 || h.frame.length.size > 0 || h.frame.fillsInput
}

// packetSize returns the size of the packet that starts b, if the header tells it.
func (h *packetHeader) packetSize(b []byte) (int, error) {
	switch {
	case h.size > 0:
		return h.size, nil
	//only:fillsInput
	case h.frame.fillsInput:
		return len(b), nil
	//only:length
	case h.frame.length.size > 0:
		size, miss := h.frame.statedSize(b)
		if size <= 0 {
			return 0, h.frame.sizeFault(b, size, miss).decoding(h.packet, at(b, 0))
		}
		return size, nil
	}
	return 0, unidentified(b, h, headerMiss{})
}

// unidentified is the error when a search has found no packet of this package.
func unidentified(b []byte, found *packetHeader, miss headerMiss) error {
	if found == nil || found.packet == "" {
		return miss.explainMiss(b, "")
	}
	return found.unknown(b, found.packet, "this packet was left out of the generated package")
}

func (h *packetHeader) unknown(b []byte, packet, detail string) error {
	opcode := &h.frame.opcode
	return &PacketError{Kind: ErrUnknownOpcode, Packet: packet, Path: opcode.name, Offset: h.frame.offsetOf(b, opcode), Detail: detail}
}

// open checks the plain header that starts b, and returns where the packet ends: at its stated length, or with b.
func (h *packetHeader) open(b []byte) (int, *PacketError) {
	for _, field := range h.frame.fields {
		kind, want := ErrBadValue, field.constant
		if opcode := &h.frame.opcode; opcode.size > 0 && field.index == opcode.index {
			kind, want = ErrUnknownOpcode, h.opcode
		}
		if len(b) < field.offset+field.size {
			return 0, failure(ErrTruncated, at(b, field.offset), field.name, "the input ends inside the header")
		}
		if string(b[field.offset:field.offset+len(want)]) != want {
			err := wrongConstant(at(b, field.offset), field.name, b[field.offset:], want)
			err.Kind = kind
			return 0, err
		}
	}
	//only:length
	if h.frame.length.size > 0 {
		size, _ := h.frame.statedSize(b)
		if size <= 0 || size > len(b) {
			return 0, h.frame.misstated(b, h.frame.size)
		}
		return size, nil
	}
	return len(b), nil
}

// unopened returns the reason why b does not start with this plain header.
func (h *packetHeader) unopened(b []byte) *PacketError {
	_, err := h.open(b)
	return err
}

// explain returns the reason why b failed a decoder's first check, which covers a plain header, the
// length, the fields in the layout (see truncated) and, if there are no others, what follows them.
func (h *packetHeader) explain(b []byte, layout string) error {
	end, err := h.open(b)
	if err == nil {
		err = truncated(b[:end], h.frame.size, layout)
	}
	//only:length
	if err == nil && end < len(b) {
		err = h.frame.misstated(b, h.frame.size)
	}
	if err == nil {
		err = trailingBytes(b, h.frame.size+layoutSize(layout), "")
	}
	return err.decoding(h.packet, at(b, 0))
}

// isOf reports whether a search has found a header of this packet.
func (h *packetHeader) isOf(id int) bool { return h != nil && h.id == id }

// inOpcode says that a wrong constant is the packet's opcode.
func (e *PacketError) inOpcode() *PacketError {
	if errors.Is(e.Kind, ErrBadValue) {
		e.Kind = ErrUnknownOpcode
	}
	return e
}

// A headerMiss is the field at which a search for a header has failed. Every search returns
// one, so it is no larger than the four words that the compiler keeps in registers.
type headerMiss struct {
	name         string
	offset, size int32
	reason       missReason
}

type missReason uint8

const (
	missedValue missReason = iota // the field is cut, or no packet matches it
	//only:length
	missedSize // it is a length that no packet can have
	//only:missedVarint
	missedOverlong // it is a varint with too many bytes or bits
	//only:missedConverted
	missedDigits // it is a converted number whose bytes stand for no value
)

// missedAt returns the result of a search that fails at a field which is cut, or which no packet matches.
func missedAt(name string, offset, size int) (*packetHeader, headerMiss) {
	return nil, headerMiss{name, int32(offset), int32(size), missedValue}
}

// missedIn is missedAt for an unknown opcode in a packet whose size the header tells.
func missedIn(h *packetHeader, name string, offset, size int) (*packetHeader, headerMiss) {
	return h, headerMiss{name, int32(offset), int32(size), missedValue}
}

// missedLength returns the result of a search that fails at a length which is too short.
func missedLength(name string, offset, size int) (*packetHeader, headerMiss) {
	return nil, headerMiss{name, int32(offset), int32(size), missedSize}
}

// missedVarint returns the result of a search that fails at a varint, given the width that readVarint has returned.
func missedVarint(name string, b []byte, offset, width int) (*packetHeader, headerMiss) {
	if width == 0 {
		return missedAt(name, offset, max(len(b)-offset, 0)+1)
	}
	return nil, headerMiss{name, int32(offset), 1, missedOverlong}
}

// unfoundSize returns what stands for the size of a packet whose header has not been found.
func (m headerMiss) unfoundSize(b []byte) int {
	if len(b) == 0 || len(b) < int(m.offset+m.size) {
		return sizePending
	}
	return sizeLost
}

func (m headerMiss) fault(b []byte) *PacketError {
	place := at(b, int(m.offset))
	switch end := int(m.offset + m.size); {
	case m.size == 0:
		return failure(ErrUnknownOpcode, place, "", "no packet is expected from this side")
	case len(b) < end:
		return failure(ErrTruncated, place, m.name, "the input ends inside the header")
	//only:missedVarint
	case m.reason == missedOverlong:
		return badVarint(place, m.name, -1)
	//only:missedConverted
	case m.reason == missedDigits:
		return failure(ErrBadValue, place, m.name, "these bytes stand for no value of its type")
	//only:length
	case m.reason == missedSize:
		return failure(ErrBadValue, place, m.name, "% X cannot be the length of a packet in this frame", string(b[m.offset:end]))
	default:
		return failure(ErrUnknownOpcode, place, m.name, "no packet has % X here", string(b[m.offset:end]))
	}
}

// explainMiss returns the error of a search. The packet is the one that the caller expected, if any.
func (m headerMiss) explainMiss(b []byte, packet string) error {
	return m.fault(b).decoding(packet, at(b, 0))
}

// otherPacket is a decoder's error when a search has not found the packet that it expected.
func otherPacket(b []byte, packet string, found *packetHeader, miss headerMiss) error {
	if found == nil || found.packet == "" {
		return miss.explainMiss(b, packet)
	}
	return found.unknown(b, packet, "these bytes are read as "+found.packet)
}

// misread is an encoder's error when a search does not find the header that it has written.
func misread(path string, found *packetHeader) *PacketError {
	if found == nil || found.packet == "" {
		return refuse(path, "these bytes would be taken for the start of another packet")
	}
	return refuse(path, "these bytes would be read as %s", found.packet)
}
