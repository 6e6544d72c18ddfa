package wire

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Each charset has three functions. appendX writes a string. decodeX sets a string to all of raw,
// and keeps the old one if it is the same. cutX does so for the text before a NUL, and returns what
// follows the NUL. Their errors have no path and no place, and with one they return b as it was.

// A nulRule says whether text that is written may hold a NUL.
type nulRule bool

const anyNul nulRule = true

const noNul nulRule = false

// refuseNul is for text that was read, whose code units have unit bytes.
func refuseNul(raw []byte, unit int) *PacketError {
	if len(beforeNul(raw, unit)) < len(raw) {
		return failure(ErrBadValue, 0, "", "the text holds a NUL")
	}
	return nil
}

// leadingASCII returns the number of bytes below 128 at the start of b.
func leadingASCII(b []byte) int {
	n := 0
	for ; n < len(b)-7; n += 8 {
		if binary.LittleEndian.Uint64(b[n:n+8])&0x8080808080808080 != 0 {
			break
		}
	}
	for n < len(b) && b[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func appendASCII(b []byte, s string, nul nulRule) ([]byte, *PacketError) {
	for i := range len(s) {
		if s[i]-1 >= utf8.RuneSelf-1 && (s[i] != 0 || !nul) {
			return b, unwritable(s[i:], "ASCII")
		}
	}
	return append(b, s...), nil
}

func decodeASCII(s *string, raw []byte) *PacketError {
	if n := leadingASCII(raw); n < len(raw) {
		return failure(ErrBadValue, 0, "", "byte 0x%02X is not ASCII text", raw[n])
	}
	if *s != string(raw) {
		*s = string(raw)
	}
	return nil
}

func cutASCII(s *string, b []byte) ([]byte, *PacketError) {
	n := bytes.IndexByte(b, 0)
	if n < 0 {
		return b, missingTerminator(0, "", "\x00")
	}
	if err := decodeASCII(s, b[:n]); err != nil {
		return b, err
	}
	return b[n+1:], nil
}

func appendUTF8(b []byte, s string, nul nulRule) ([]byte, *PacketError) {
	if !nul && strings.IndexByte(s, 0) >= 0 {
		return b, refuse("", "the text holds a NUL")
	}
	if !utf8.ValidString(s) {
		return b, refuse("", "the text is not valid UTF-8")
	}
	return append(b, s...), nil
}

func decodeUTF8(s *string, raw []byte) *PacketError {
	if !utf8.Valid(raw) {
		return failure(ErrBadValue, 0, "", "the text is not valid UTF-8")
	}
	if *s != string(raw) {
		*s = string(raw)
	}
	return nil
}

func cutUTF8(s *string, b []byte) ([]byte, *PacketError) {
	n := bytes.IndexByte(b, 0)
	if n < 0 {
		return b, missingTerminator(0, "", "\x00")
	}
	if err := decodeUTF8(s, b[:n]); err != nil {
		return b, err
	}
	return b[n+1:], nil
}

// unwritable is the error for the character that starts s.
func unwritable(s, charset string) *PacketError {
	switch r, size := utf8.DecodeRuneInString(s); {
	case r == 0:
		return refuse("", "the text holds a NUL")
	case r == utf8.RuneError && size == 1:
		return refuse("", "the text is not valid UTF-8")
	default:
		return refuse("", "%q cannot be written in %s", r, charset)
	}
}

// findTerminator returns the first multiple of step at which b holds the terminator, or -1.
func findTerminator(b []byte, terminator string, step int) int {
	if len(terminator) == 1 && step == 1 {
		return bytes.IndexByte(b, terminator[0])
	}
	i, last := 0, len(terminator)-1
	if terminator == "\x00\x00" && step == 2 {
		// Pass four code units at a time, while none is zero.
		for ; i < len(b)-7; i += 8 {
			if word := binary.LittleEndian.Uint64(b[i : i+8]); (word-0x0001000100010001)&^word&0x8000800080008000 != 0 {
				break
			}
		}
	}
	for ; i+len(terminator) <= len(b); i += step {
		if b[i] == terminator[0] && b[i+last] == terminator[last] && (last < 2 || string(b[i:i+last]) == terminator[:last]) {
			return i
		}
	}
	return -1
}

// appendTerminator ends the data in b[from:], unless a reader would find the terminator too soon.
func appendTerminator(b []byte, from int, terminator string, step int) ([]byte, *PacketError) {
	size := len(b) - from
	b = append(b, terminator...)
	if findTerminator(b[from:], terminator, step) != size {
		return b, refuse("", "it holds its terminator % X", terminator)
	}
	return b, nil
}

// beforeNul returns the text in a field of a fixed size, whose code units have unit bytes.
func beforeNul(raw []byte, unit int) []byte {
	if n := findTerminator(raw, "\x00\x00"[:unit], unit); n >= 0 {
		return raw[:n]
	}
	return raw
}

// withoutNul drops a final NUL, if there is one.
func withoutNul(raw []byte, unit int) []byte {
	if n := len(raw) - unit; n >= 0 && raw[n]|raw[len(raw)-1] == 0 {
		return raw[:n]
	}
	return raw
}

// padText fills the text in b[from:] up to size bytes with NULs. The text itself may take room bytes.
func padText(b []byte, from, room, size int) ([]byte, *PacketError) {
	used := len(b) - from
	if used > room {
		return b, refuse("", "the text takes %s, with room for %d", byteCount(used), room)
	}
	b, padding := extend(b, size-used)
	clear(padding)
	return b, nil
}
