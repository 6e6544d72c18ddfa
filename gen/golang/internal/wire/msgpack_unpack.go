package wire

import (
	"encoding/binary"
	"math"
	"strings"
)

// An unpacker holds a MessagePack packet while it is decoded. Each unpack function reads the value
// at an offset and returns the offset after it. It takes the usual forms itself, and leaves the
// other forms and every error to readToken.
type unpacker struct {
	b      []byte
	memory memoryLeft
	budget int

	//only:ensureText
	texts valueBlock[string] // what new pointers to strings are cut from
	//only:newText
	textBytes strings.Builder // what the bytes of new strings are cut from
	//only:newText
	itemsLeft int // sizes those blocks: in the latest list that holds text, counting the item that is being read
}

// newUnpacker starts on a packet that may take budget bytes of memory, of which some went into inflating it.
func newUnpacker(b []byte, budget, inflated int) *unpacker {
	return &unpacker{b: b, memory: memoryLeft(budget - inflated), budget: budget}
}

// overBudget is the error for the value at pos, for which the packet has no memory left.
func (u *unpacker) overBudget(pos int) *PacketError {
	return pastBudget(at(u.b, pos), "", int64(u.budget))
}

// unionKey reads the start of the array [key, fields], and returns the key with the offsets of it and after it.
func unionKey(b []byte) (key int32, start, end int, err *PacketError) {
	if len(b) > 2 && b[0] == codeFixArray|2 {
		if b[1] < codeFixMap {
			return int32(b[1]), 1, 2, nil
		}
		if len(b) > 5 && b[1] == codeInt32 { // as MessagePack-CSharp's source generator writes it
			return int32(binary.BigEndian.Uint32(b[2:])), 1, 6, nil
		}
	}
	t, err := expectToken(b, 0, arrayToken, true)
	switch {
	case t.kind == mapToken:
		return 0, 0, 0, failure(ErrBadValue, at(b, 0), "", "expected an array of the opcode and the fields, found a map: "+
			"a class with string keys that is sent by itself needs `keys: names` and `envelope: none` in the schema")
	case err != nil:
		return 0, 0, 0, err
	case t.kind == nilToken:
		return 0, 0, 0, failure(ErrUnknownOpcode, at(b, 0), "", "the message is nil")
	case t.number != 2:
		return 0, 0, 0, failure(ErrBadValue, at(b, 0), "", "expected an array of the opcode and the fields, found one of %d", t.number)
	}
	end, err = unpackAnyInt(b, t.end, &key)
	if err != nil {
		return 0, 0, 0, err.inField("opcode")
	}
	return key, t.end, end, nil
}

func unknownKey(b []byte, pos int, key int32) *PacketError {
	return failure(ErrUnknownOpcode, at(b, pos), "opcode", "no packet that is expected here has the key %d", key)
}

// envelope returns the offset of the fields of the packet that has this key.
func (u *unpacker) envelope(want int32) (int, *PacketError) {
	key, start, end, err := unionKey(u.b)
	switch {
	case err != nil:
		return 0, err
	case key != want:
		return 0, unknownKey(u.b, start, key)
	case isNil(u.b, end):
		return 0, failure(ErrUnknownOpcode, at(u.b, end), "", "the packet is nil")
	}
	return end, nil
}

// nilPacket is the error for a packet without an envelope that is nil.
func nilPacket(b []byte) *PacketError {
	return failure(ErrUnknownOpcode, at(b, 0), "", "the packet is nil")
}

// noEnvelope is the error for bytes that could be any of several packets.
func noEnvelope(b []byte, packets int) *PacketError {
	return failure(ErrUnknownOpcode, at(b, 0), "", "this side sends %d packets, and with `envelope: none` "+
		"the bytes do not say which they are: call UnmarshalBinary on the one that you expect", packets)
}

// listHeader reads the length of a list, for which nil is the same as no items. Each item takes that much memory.
func (u *unpacker) listHeader(pos, itemBytes int) (n, end int, err *PacketError) {
	if uint(pos) < uint(len(u.b)) {
		short := int(u.b[pos] ^ codeFixArray)
		if short < 16 && short < len(u.b)-pos && !u.memory.lacks(short, itemBytes) {
			return short, pos + 1, nil
		}
	}
	t, err := expectToken(u.b, pos, arrayToken, true)
	if err == nil && u.memory.lacks(int(t.number), itemBytes) {
		return 0, 0, u.overBudget(pos)
	}
	return int(t.number), t.end, err
}

// packedInt is the types that are MessagePack integers.
type packedInt interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// unpackInt reads an integer of any width whose value fits T.
func unpackInt[T packedInt](u *unpacker, pos int, v *T) (int, *PacketError) {
	var n int64
	var size int
	switch b := u.b[pos:]; {
	case len(b) > 4 && b[0] == codeUint32:
		n, size = int64(binary.BigEndian.Uint32(b[1:5])), 5
	case len(b) > 2 && b[0] == codeUint16:
		n, size = int64(binary.BigEndian.Uint16(b[1:3])), 3
	case len(b) > 1 && b[0] == codeUint8:
		n, size = int64(b[1]), 2
	case len(b) > 8 && b[0] == codeUint64 && b[1] < 0x80:
		n, size = int64(binary.BigEndian.Uint64(b[1:9])), 9
	case len(b) > 0 && int8(b[0]) >= -32:
		n, size = int64(int8(b[0])), 1
	case len(b) > 1 && b[0] == codeInt8:
		n, size = int64(int8(b[1])), 2
	case len(b) > 2 && b[0] == codeInt16:
		n, size = int64(int16(binary.BigEndian.Uint16(b[1:3]))), 3
	case len(b) > 4 && b[0] == codeInt32:
		n, size = int64(int32(binary.BigEndian.Uint32(b[1:5]))), 5
	}
	if size == 0 || int64(T(n)) != n || T(n) < 0 != (n < 0) {
		return unpackAnyInt(u.b, pos, v)
	}
	*v = T(n)
	return pos + size, nil
}

func unpackAnyInt[T packedInt](b []byte, pos int, v *T) (int, *PacketError) {
	t, err := readToken(b, pos)
	if err != nil {
		return 0, err
	}
	negative := t.kind == negativeToken
	if !negative && t.kind != uintToken {
		return 0, wrongToken(b, pos, uintToken, t.kind)
	}
	*v = T(t.number)
	if uint64(*v) == t.number && *v < 0 == negative {
		return t.end, nil
	}
	if negative {
		return 0, failure(ErrBadValue, at(b, pos), "", "%d does not fit in %T", int64(t.number), T(0))
	}
	return 0, failure(ErrBadValue, at(b, pos), "", "%d does not fit in %T", t.number, T(0))
}

func unpackBool(u *unpacker, pos int, v *bool) (int, *PacketError) {
	if b := u.b[pos:]; len(b) > 0 && b[0]&^1 == codeFalse {
		*v = b[0] == codeTrue
		return pos + 1, nil
	}
	return unpackAnyBool(u.b, pos, v)
}

func unpackAnyBool(b []byte, pos int, v *bool) (int, *PacketError) {
	t, err := expectToken(b, pos, boolToken, false)
	*v = t.number != 0
	return t.end, err
}

func unpackFloat32(u *unpacker, pos int, v *float32) (int, *PacketError) {
	if b := u.b[pos:]; len(b) >= 5 && b[0] == codeFloat32 {
		*v = packedFloat32(b[:5])
		return pos + 5, nil
	}
	return unpackAnyFloat(u.b, pos, v)
}

func unpackFloat64(u *unpacker, pos int, v *float64) (int, *PacketError) {
	if b := u.b[pos:]; len(b) >= 9 && b[0] == codeFloat64 {
		*v = packedFloat64(b[:9])
		return pos + 9, nil
	}
	return unpackAnyFloat(u.b, pos, v)
}

// packedUint32 returns the integer after the code in b[0].
func packedUint32(b []byte) uint32 { return binary.BigEndian.Uint32(b[1:]) }

// packedFloat32 returns the float after the code in b[0].
func packedFloat32(b []byte) float32 { return math.Float32frombits(binary.BigEndian.Uint32(b[1:])) }

// packedFloat64 returns the float after the code in b[0].
func packedFloat64(b []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(b[1:])) }

// unpackAnyFloat reads a float of either width or an integer, and rounds it once.
func unpackAnyFloat[T float32 | float64](b []byte, pos int, v *T) (int, *PacketError) {
	t, err := readToken(b, pos)
	if err != nil {
		return 0, err
	}
	switch t.kind {
	case float32Token:
		*v = T(math.Float32frombits(uint32(t.number)))
	case float64Token:
		*v = T(math.Float64frombits(t.number))
	case uintToken:
		*v = T(t.number)
	case negativeToken:
		*v = T(int64(t.number))
	case nilToken, boolToken, stringToken, binaryToken, extToken, arrayToken, mapToken:
		return 0, wrongToken(b, pos, float32Token, t.kind)
	}
	return t.end, nil
}

// unpackBytes copies binary data, or an array of integers, into *v. Nil reads as no bytes.
func unpackBytes(u *unpacker, pos int, v *[]byte) (int, *PacketError) {
	t, err := readToken(u.b, pos)
	if err == nil && t.kind != binaryToken && t.kind != nilToken && t.kind != arrayToken {
		err = wrongToken(u.b, pos, binaryToken, t.kind)
	}
	if err != nil {
		return 0, err
	}
	if u.memory.lacks(int(t.number), 1) {
		return 0, u.overBudget(pos)
	}
	if t.kind != arrayToken {
		*v = append((*v)[:0], u.b[t.end-int(t.number):t.end]...)
		return t.end, nil
	}
	*v, pos = append((*v)[:0], make([]byte, t.number)...), t.end
	for i := range *v {
		if pos, err = unpackAnyInt(u.b, pos, &(*v)[i]); err != nil {
			return 0, err.inItem("", i)
		}
	}
	return pos, nil
}
