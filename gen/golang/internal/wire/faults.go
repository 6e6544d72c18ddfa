package wire

import (
	"errors"
	"strconv"
	"strings"
)

// truncated names the field in which b ends. The layout lists name:size for each field from b[offset] on.
// It returns nil if b holds them all.
func truncated(b []byte, offset int, layout string) *PacketError {
	for _, field := range strings.Fields(layout) {
		name, _, _ := strings.Cut(field, ":")
		size := layoutSize(field)
		if left := len(b) - offset; size > left {
			return failure(ErrTruncated, at(b, offset), name, "needs %s, with %d left", byteCount(size), left)
		}
		offset += size
	}
	return nil
}

// truncatedItem is truncated for a list whose items all have this layout.
func truncatedItem(b []byte, name, layout string) *PacketError {
	size := layoutSize(layout)
	return truncated(b, len(b)/size*size, layout).inItem(name, len(b)/size)
}

func layoutSize(layout string) (total int) {
	for _, field := range strings.Fields(layout) {
		_, digits, _ := strings.Cut(field, ":")
		size, _ := strconv.Atoi(digits) // the generator wrote them
		total += size
	}
	return total
}

// truncatedCount is the error for a count that promises more than the bytes left can hold.
func truncatedCount(place mark, path string, count any, left int) *PacketError {
	return failure(ErrTruncated, place, path, "a count of %d is too many for the %s left", count, byteCount(left))
}

func missingTerminator(place mark, path, terminator string) *PacketError {
	return failure(ErrTruncated, place, path, "the terminator % X is missing", terminator)
}

func wrongConstant(place mark, path string, found []byte, want string) *PacketError {
	return failure(ErrBadValue, place, path, "expected % X, found % X", want, string(found[:len(want)]))
}

// trailingBytes is the error for a packet or block b that should have ended at offset.
func trailingBytes(b []byte, offset int, path string) *PacketError {
	return failure(ErrTrailingBytes, at(b, offset), path, "%s after the last field", byteCount(len(b)-offset))
}

//go:noinline
func outOfRange(path string, value any, allowed string) *PacketError {
	return refuse(path, "%v is out of range: it must be %s", value, allowed)
}

//go:noinline
func wrongLength(path string, length any, allowed string) *PacketError {
	return refuse(path, "its length is %d, but must be %s", length, allowed)
}

// readAt makes an encoder's error one of a decoder.
//
//go:noinline
func (e *PacketError) readAt(place mark) *PacketError {
	e.Offset = int(place)
	return e
}

// hiding says that the error is in a secret, and replaces words that may quote it.
//
//go:noinline
func (e *PacketError) hiding(detail string) *PacketError {
	if errors.Is(e.Kind, ErrBadValue) {
		e.Detail = detail
	}
	return e
}

// notSent is the error for a value in a branch that is not taken.
//
//go:noinline
func notSent(path, cause string) *PacketError {
	return refuse(path, "it has a value, but with this %s it is not sent", cause)
}

// placed gives a place and a field to an error that does not know where it is.
//
//go:noinline
func (e *PacketError) placed(place mark, name string) *PacketError {
	e.Offset = int(place)
	return e.inField(name)
}

// inNested says that the error is in a packet inside another, whose opcode is a constant like any other.
func (e *PacketError) inNested() *PacketError {
	if errors.Is(e.Kind, ErrUnknownOpcode) {
		e.Kind = ErrBadValue
	}
	return e
}

// inBlock says that the error is in a block of a stated length, which more input would not make longer.
func (e *PacketError) inBlock() *PacketError {
	if errors.Is(e.Kind, ErrTruncated) {
		e.Kind = errBlockTruncated
	}
	return e
}

// errBlockTruncated is a kind that settled replaces before a caller sees it.
var errBlockTruncated = errors.New("block truncated")

// settled gives the kind to an error of which inBlock has said that more input would not help.
func (e *PacketError) settled(kind error) *PacketError {
	if errors.Is(e.Kind, errBlockTruncated) {
		e.Kind = kind
	}
	return e
}

func byteCount(n int) string {
	if n == 1 {
		return "1 byte"
	}
	return strconv.Itoa(n) + " bytes"
}
