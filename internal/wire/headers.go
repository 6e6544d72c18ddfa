package wire

import "math"

// A frameLayout describes a header for the code that sizes packets and explains their faults.
type frameLayout struct {
	size           int
	fields         []frameField
	opcode, length frameField // they have no size if the frame has none
	lengthOffset   int64      // the wire holds the length plus this
}

type frameField struct {
	name         string
	offset, size int
	constant     string
	littleEndian bool
}

// read returns the field as a number. The caller has seen that b holds it.
func (f *frameField) read(b []byte) (word uint64) {
	for i, c := range b[f.offset : f.offset+f.size] {
		if f.littleEndian {
			word |= uint64(c) << (8 * i)
		} else {
			word = word<<8 | uint64(c)
		}
	}
	return word
}

// statedLength returns what the length field says in the header that starts b.
func (f *frameLayout) statedLength(b []byte) (int, *PacketError) {
	place := at(b, f.length.offset)
	if len(b) < f.length.offset+f.length.size {
		return 0, failure(ErrTruncated, place, f.length.name, "the input ends inside the header")
	}
	word := f.length.read(b)
	if length := int64(word) - f.lengthOffset; int64(f.size) <= length && length <= math.MaxInt32 {
		return int(length), nil
	}
	return 0, failure(ErrBadValue, place, f.length.name, "%d cannot be the length of a packet whose header has %s", word, byteCount(f.size))
}

// A packetHeader is a frame as one packet uses it.
type packetHeader struct {
	packet string
	id     int // the packetID, or -1 if the packet was left out of this package
	frame  *frameLayout
	opcode string // empty if it is not a constant
	size   int    // of the whole packet, if the frame has no length and it never varies
}

// tellsSize reports whether the header is enough to tell the packet's size.
func (h *packetHeader) tellsSize() bool { return h.size > 0 || h.frame.length.size > 0 }

// packetSize returns the size of the packet that starts b, if the header tells it.
func (h *packetHeader) packetSize(b []byte) (int, error) {
	if h.size > 0 {
		return h.size, nil
	}
	if !h.tellsSize() {
		return 0, h.leftOut()
	}
	length, err := h.frame.statedLength(b)
	if err != nil {
		return 0, err.decoding(h.packet, at(b, 0))
	}
	return length, nil
}

// identity returns the packetID of the header that a search has found.
func (h *packetHeader) identity() (int, error) {
	if h.id < 0 {
		return 0, h.leftOut()
	}
	return h.id, nil
}

func (h *packetHeader) leftOut() error {
	return h.unknown(h.packet, "this packet was left out of the generated package")
}

func (h *packetHeader) unknown(packet, detail string) error {
	return &PacketError{Kind: ErrUnknownOpcode, Packet: packet, Path: h.frame.opcode.name, Offset: h.frame.opcode.offset, Detail: detail}
}

// open checks the header that starts b, and returns where the packet ends: at its stated length, or with b.
func (h *packetHeader) open(b []byte) (int, *PacketError) {
	for _, field := range h.frame.fields {
		kind, want := ErrBadValue, field.constant
		if field == h.frame.opcode {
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
	if h.frame.length.size == 0 {
		return len(b), nil
	}
	length, err := h.frame.statedLength(b)
	if err == nil && length > len(b) {
		field := h.frame.length
		err = failure(ErrTruncated, at(b, field.offset), field.name, "says %s, but there are %d", byteCount(length), len(b))
	}
	return length, err
}

// explain returns the reason why b failed a decoder's first check, which covers the header, the
// length, the fields in the layout (see truncated) and, if there are no others, what follows them.
func (h *packetHeader) explain(b []byte, layout string) error {
	end, err := h.open(b)
	if err == nil {
		err = truncated(b[:end], h.frame.size, layout)
	}
	if err == nil && end < len(b) {
		err = failure(ErrTrailingBytes, at(b, end), h.frame.length.name, "%s beyond the stated length", byteCount(len(b)-end))
	}
	if err == nil {
		err = trailingBytes(b, h.frame.size+layoutSize(layout), "")
	}
	return err.decoding(h.packet, at(b, 0))
}

// isOf reports whether a search has found a header of this packet.
func (h *packetHeader) isOf(id int) bool { return h != nil && h.id == id }

// A headerMiss is the field at which a search for a header has failed. Every search returns
// one, so it is no larger than the four words that the compiler keeps in registers.
type headerMiss struct {
	name         string
	offset, size int32
	tooShort     bool // the field is a length, and leaves no room for the rest of any header
}

// missedAt returns the result of a search that fails at a field which is cut, or which no packet matches.
func missedAt(name string, offset, size int32) (*packetHeader, headerMiss) {
	return nil, headerMiss{name: name, offset: offset, size: size}
}

// missedLength returns the result of a search that fails at a length which is too short.
func missedLength(name string, offset, size int32) (*packetHeader, headerMiss) {
	return nil, headerMiss{name: name, offset: offset, size: size, tooShort: true}
}

// explainMiss returns the error of a search. The packet is the one that the caller expected, if any.
func (m headerMiss) explainMiss(b []byte, packet string) error {
	place := at(b, int(m.offset))
	var err *PacketError
	switch end := int(m.offset + m.size); {
	case m.size == 0:
		err = failure(ErrUnknownOpcode, place, "", "this side sends no packets")
	case len(b) < end:
		err = failure(ErrTruncated, place, m.name, "the input ends inside the header")
	case m.tooShort:
		err = failure(ErrBadValue, place, m.name, "a length of % X leaves no room for the header", string(b[m.offset:end]))
	default:
		err = failure(ErrUnknownOpcode, place, m.name, "no packet has % X here", string(b[m.offset:end]))
	}
	return err.decoding(packet, at(b, 0))
}

// otherPacket is a decoder's error when a search has not found the packet that it expected.
func otherPacket(b []byte, packet string, found *packetHeader, miss headerMiss) error {
	if found == nil {
		return miss.explainMiss(b, packet)
	}
	return found.unknown(packet, "these bytes are read as "+found.packet)
}

// misread is an encoder's error when a search does not find the header that it has written.
func misread(path string, found *packetHeader) *PacketError {
	if found == nil {
		return refuse(path, "these bytes would be taken for the start of another packet")
	}
	return refuse(path, "these bytes would be read as %s", found.packet)
}
