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
	b []byte

	// New strings, and their bytes, are cut from blocks, whose size is guessed from itemsLeft.
	texts     valueBlock[string]
	textBytes strings.Builder
	itemsLeft int // in the latest list that holds text, counting the item that is being read
}

func newUnpacker(b []byte) *unpacker {
	return &unpacker{b, valueBlock[string]{nil, 0}, strings.Builder{}, 0}
}

// isNil reports whether the value at pos is nil.
func (u *unpacker) isNil(pos int) bool { return uint(pos) < uint(len(u.b)) && u.b[pos] == codeNil }

// isSmallInt reports whether the byte at pos is a whole integer, from 0 to 127.
func (u *unpacker) isSmallInt(pos int) bool {
	return uint(pos) < uint(len(u.b)) && u.b[pos] < codeFixMap
}

// isFloat32 reports whether a whole float32 is at pos.
func (u *unpacker) isFloat32(pos int) bool { return len(u.b)-pos >= 5 && u.b[pos] == codeFloat32 }

// isFloat64 reports whether a whole float64 is at pos.
func (u *unpacker) isFloat64(pos int) bool { return len(u.b)-pos >= 9 && u.b[pos] == codeFloat64 }

// isShortArray reports whether an array of n items, at most 15, starts at pos, with at least a byte for each.
func (u *unpacker) isShortArray(pos, n int) bool {
	return len(u.b)-pos > n && u.b[pos] == codeFixArray|byte(n)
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
	case err != nil:
		return 0, 0, 0, err
	case t.kind == nilToken:
		return 0, 0, 0, failure(ErrUnknownOpcode, at(b, 0), "", "the message is nil")
	case t.number != 2:
		return 0, 0, 0, failure(ErrBadValue, at(b, 0), "", "expected an array of the opcode and the fields, found one of %d", t.number)
	}
	if end, err = unpackAnyInt(b, t.end, &key); err != nil {
		return 0, 0, 0, err.inField("opcode")
	}
	return key, t.end, end, nil
}

func unknownKey(b []byte, pos int, key int32) *PacketError {
	return failure(ErrUnknownOpcode, at(b, pos), "opcode", "no packet that is expected here has the key %d", key)
}

// isShortEnvelope reports whether the packet has this key, at most 127, in one byte, and its fields at offset 2.
func (u *unpacker) isShortEnvelope(key byte) bool {
	return len(u.b) > 2 && u.b[0] == codeFixArray|2 && u.b[1] == key && u.b[2] != codeNil
}

// envelope returns the offset of the fields of the packet that has this key.
func (u *unpacker) envelope(want int32) (int, *PacketError) {
	key, start, end, err := unionKey(u.b)
	switch {
	case err != nil:
		return 0, err
	case key != want:
		return 0, unknownKey(u.b, start, key)
	case u.isNil(end):
		return 0, failure(ErrUnknownOpcode, at(u.b, end), "", "the packet is nil")
	}
	return end, nil
}

// array reads the header of a list or a class, for which nil is the same as no items.
func (u *unpacker) array(pos int) (n, end int, err *PacketError) {
	if uint(pos) < uint(len(u.b)) {
		if n = int(u.b[pos] ^ codeFixArray); n < 16 && n < len(u.b)-pos {
			return n, pos + 1, nil
		}
	}
	t, err := expectToken(u.b, pos, arrayToken, true)
	return int(t.number), t.end, err
}

// valueArray reads the header of a value struct, which cannot be nil.
func (u *unpacker) valueArray(pos int) (n, end int, err *PacketError) {
	t, err := expectToken(u.b, pos, arrayToken, false)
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
	if *v = T(t.number); uint64(*v) == t.number && *v < 0 == negative {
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
	default:
		return 0, wrongToken(b, pos, float32Token, t.kind)
	}
	return t.end, nil
}

// unpackBytes copies binary data into *v. Nil reads as no bytes.
func unpackBytes(u *unpacker, pos int, v *[]byte) (int, *PacketError) {
	t, err := expectToken(u.b, pos, binaryToken, true)
	if err != nil {
		return 0, err
	}
	*v = append((*v)[:0], u.b[t.end-int(t.number):t.end]...)
	return t.end, nil
}
