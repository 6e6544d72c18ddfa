// Package uop reads the UOP containers in which newer game clients keep their files.
package uop

import (
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const (
	magic           = 0x0050594D
	headerSize      = 28
	tableHeaderSize = 12
	slotSize        = 34
)

// An Entry is one file in a container.
type Entry struct {
	Offset, Size int64 // of the stored bytes
	Compressed   bool
}

// An Index maps the [Hash] of each name to its entry.
type Index map[uint64]Entry

// ReadIndex reads the tables of a container of the given size. Every entry lies inside the file.
func ReadIndex(r io.ReaderAt, size int64) (Index, error) {
	read := func(offset uint64, n int64) ([]byte, error) {
		if offset > uint64(size) || n > size-int64(offset) {
			return nil, fmt.Errorf("needs %d bytes at offset %d, but the file ends at %d", n, offset, size)
		}
		b := make([]byte, n)
		_, err := io.ReadFull(io.NewSectionReader(r, int64(offset), n), b)
		return b, err
	}
	header, err := read(0, headerSize)
	if err != nil {
		return nil, fmt.Errorf("UOP header: %w", err)
	}
	if binary.LittleEndian.Uint32(header) != magic {
		return nil, errors.New("not a UOP container")
	}

	index := Index{}
	unread := size // tables cannot overlap, so this bounds a chain that loops
	for offset := binary.LittleEndian.Uint64(header[12:]); offset != 0; {
		table, err := read(offset, tableHeaderSize)
		if err != nil {
			return nil, fmt.Errorf("UOP table: %w", err)
		}
		slots, err := read(offset+tableHeaderSize, int64(binary.LittleEndian.Uint32(table))*slotSize)
		if err != nil {
			return nil, fmt.Errorf("UOP table: %w", err)
		}
		unread -= int64(tableHeaderSize + len(slots))
		if unread < 0 {
			return nil, errors.New("the chain of UOP tables loops")
		}
		for ; len(slots) > 0; slots = slots[slotSize:] {
			if err := index.add(slots, size); err != nil {
				return nil, fmt.Errorf("UOP table at offset %d: %w", offset, err)
			}
		}
		offset = binary.LittleEndian.Uint64(table[4:])
	}
	return index, nil
}

func (index Index) add(slot []byte, fileSize int64) error {
	start := binary.LittleEndian.Uint64(slot)
	if start == 0 {
		return nil
	}
	method := binary.LittleEndian.Uint16(slot[32:])
	entry := Entry{
		Offset:     int64(start) + int64(binary.LittleEndian.Uint32(slot[8:])),
		Size:       int64(binary.LittleEndian.Uint32(slot[12:])),
		Compressed: method == 1,
	}
	if method > 1 {
		return fmt.Errorf("unknown compression method %d", method)
	}
	if start > uint64(fileSize) || entry.Offset+entry.Size > fileSize {
		return fmt.Errorf("an entry of %d bytes at offset %d runs past the end of the file", entry.Size, start)
	}
	index[binary.LittleEndian.Uint64(slot[20:])] = entry
	return nil
}

// Read returns the entry's content, or an error if that is longer than limit.
func (e Entry) Read(r io.ReaderAt, limit int64) ([]byte, error) {
	var content io.Reader = io.NewSectionReader(r, e.Offset, e.Size)
	if e.Compressed {
		inflated, err := zlib.NewReader(content)
		if err != nil {
			return nil, err
		}
		content = inflated
	}
	b, err := io.ReadAll(io.LimitReader(content, limit+1))
	if err == nil && int64(len(b)) > limit {
		return nil, fmt.Errorf("longer than the limit of %d bytes", limit)
	}
	return b, err
}
