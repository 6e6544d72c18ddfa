package wire

import (
	"errors"
	"fmt"
	"io"
	"strconv"
)

// The kinds of PacketError, for errors.Is.
var (
	// ErrTruncated means that the bytes end inside a field, or before what a count or a
	// length promises. Such a PacketError is also io.ErrUnexpectedEOF.
	ErrTruncated = errors.New("truncated")
	// ErrUnknownOpcode means that no packet has this header.
	ErrUnknownOpcode = errors.New("unknown opcode")
	// ErrBadValue means that a field holds what the schema does not allow. Every error of an encoder is one.
	ErrBadValue = errors.New("bad value")
	// ErrTrailingBytes means that bytes are left in a packet or a block.
	ErrTrailingBytes = errors.New("trailing bytes")
)

// PacketError says why a packet could not be encoded or decoded, and where.
type PacketError struct {
	Kind   error  // ErrTruncated, ErrUnknownOpcode, ErrBadValue or ErrTrailingBytes
	Packet string // as the schema names it; empty if it is not known yet
	Path   string // the field, as in stages[2].percent; empty for the packet as a whole
	Offset int    // of the field's first byte in the packet; -1 when encoding
	Detail string // for people; its wording may change
}

// Error returns the place, the kind and the detail.
func (e *PacketError) Error() string {
	place := joinPath(e.Packet, e.Path)
	if place == "" {
		place = "packet"
	}
	if e.Offset >= 0 {
		place += " at byte " + strconv.Itoa(e.Offset)
	}
	return fmt.Sprintf("%s: %v: %s", place, e.Kind, e.Detail)
}

// PacketName returns Packet. Each generated package has a PacketError of its own, and an interface with this method fits all.
func (e *PacketError) PacketName() string { return e.Packet }

// Unwrap returns the kind.
func (e *PacketError) Unwrap() error { return e.Kind }

// Is reports whether target is io.ErrUnexpectedEOF and the packet is truncated.
func (e *PacketError) Is(target error) bool {
	return errors.Is(target, io.ErrUnexpectedEOF) && errors.Is(e.Kind, ErrTruncated)
}

// A mark is a place in a decoder's input. Decoders only ever reslice their input, so its
// capacity tells how far they are, and they keep no offset while all is well.
type mark int

// at returns the place of b[offset]. The offset may be negative.
func at(b []byte, offset int) mark { return mark(cap(b) - offset) }

// failure starts a decoder's error. Callers add to its path on their way out, and the last calls decoding.
//
//go:noinline
func failure(kind error, place mark, path, format string, args ...any) *PacketError {
	return &PacketError{Kind: kind, Path: path, Offset: int(place), Detail: fmt.Sprintf(format, args...)}
}

// refuse starts an encoder's error. Callers add to its path on their way out, and the last calls encoding.
//
//go:noinline
func refuse(path, format string, args ...any) *PacketError {
	return &PacketError{Kind: ErrBadValue, Path: path, Offset: -1, Detail: fmt.Sprintf(format, args...)}
}

// inField says that the error is in a field, or in a part of it.
//
//go:noinline
func (e *PacketError) inField(name string) *PacketError {
	e.Path = joinPath(name, e.Path)
	return e
}

// inItem says that the error is in an item of a list. A list in a list has no name.
//
//go:noinline
func (e *PacketError) inItem(name string, index int) *PacketError {
	return e.inField(name + "[" + strconv.Itoa(index) + "]")
}

// An itemPath is an item of a list, as in stages[2].
type itemPath string

// itemOf is inItem for a tight loop, which uses its index before it makes the error. To use it
// after that call, the compiler would save the index to memory on every turn.
//
//go:noinline
func itemOf(name string, index int) itemPath {
	return itemPath(name + "[" + strconv.Itoa(index) + "]")
}

// has says that the error is in this item.
func (item itemPath) has(e *PacketError) *PacketError { return e.inField(string(item)) }

// decoding completes the error of a decoder whose input began at start.
//
//go:noinline
func (e *PacketError) decoding(packet string, start mark) error {
	e.Packet, e.Offset = packet, int(start)-e.Offset
	return e
}

// encoding completes the error of an encoder.
//
//go:noinline
func (e *PacketError) encoding(packet string) error {
	e.Packet = packet
	return e
}

func joinPath(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}
