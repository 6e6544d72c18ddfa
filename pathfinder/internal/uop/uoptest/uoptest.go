// Package uoptest writes UOP containers for tests.
package uoptest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"

	"github.com/pktgen/pktgen/pathfinder/internal/uop"
)

// A File is an entry to write.
type File struct {
	Name     string
	Data     []byte
	Compress bool
}

// Build returns a container with a table for each file, and an empty slot in each table.
func Build(files ...File) []byte {
	const headerSize, tableSize, entryHeader = 28, 12 + 2*34, 3
	le := binary.LittleEndian
	b := make([]byte, headerSize)
	copy(b, "MYP\x00")
	link := 12
	for _, f := range files {
		stored, method := f.Data, uint16(0)
		if f.Compress {
			var packed bytes.Buffer
			w := zlib.NewWriter(&packed)
			_, _ = w.Write(f.Data) // a Buffer cannot fail
			w.Close()
			stored, method = packed.Bytes(), 1
		}
		table := len(b)
		le.PutUint64(b[link:], uint64(table))
		link = table + 4
		b = le.AppendUint32(b, 2)
		b = append(b, make([]byte, 8+34)...)
		b = le.AppendUint64(b, uint64(table+tableSize))
		b = le.AppendUint32(b, entryHeader)
		b = le.AppendUint32(b, uint32(len(stored)))
		b = le.AppendUint32(b, uint32(len(f.Data)))
		b = le.AppendUint64(b, uop.Hash(f.Name))
		b = le.AppendUint32(b, 0)
		b = le.AppendUint16(b, method)
		b = append(append(b, make([]byte, entryHeader)...), stored...)
	}
	return b
}
