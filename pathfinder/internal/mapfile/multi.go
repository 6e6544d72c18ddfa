package mapfile

import (
	"encoding/binary"
	"fmt"

	"github.com/pktgen/pktgen/pathfinder/internal/uop"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// maxMultiSize allows some 250,000 parts, against a few thousand in a castle.
const maxMultiSize = 4 << 20

// A multiReader returns the visible parts of a multi.
type multiReader func(id uint16) ([]world.Static, error)

func openMultis(dir *folder, tiles *tileData, format Format) (multiReader, error) {
	// The format is a choice among two, since an installation may have its maps in one and its multis in the other.
	name, _ := dir.choose(format, "multi.mul", "MultiCollection.uop")
	if !dir.has(name) {
		name, _ = dir.choose(AsTheClient, "multi.mul", "MultiCollection.uop")
	}
	if name != "multi.mul" {
		return openMultiCollection(dir, tiles)
	}
	index, err := dir.open("multi.idx")
	if err != nil {
		return nil, err
	}
	if index.size%indexRecordSize != 0 {
		return nil, index.faultf("a size of %d bytes is not a multiple of %d", index.size, indexRecordSize)
	}
	data, err := dir.open("multi.mul")
	if err != nil {
		return nil, err
	}
	// Parts grew in the same client version as tiledata's flags.
	partSize := int64(12)
	if tiles.layout == wideFlags {
		partSize = 16
	}
	return func(id uint16) ([]world.Static, error) {
		if int64(id)*indexRecordSize >= index.size {
			return nil, nil
		}
		record, err := index.read(int64(id)*indexRecordSize, indexRecordSize)
		if err != nil {
			return nil, err
		}
		offset, length := parseIndexRecord(record)
		if length%partSize != 0 || length > maxMultiSize {
			return nil, index.faultf("multi %d has %d bytes: want a multiple of %d, up to %d", id, length, partSize, maxMultiSize)
		}
		b, err := data.read(offset, length)
		if err != nil {
			return nil, err
		}
		var parts []world.Static
		for ; len(b) > 0; b = b[partSize:] {
			if binary.LittleEndian.Uint32(b[8:]) != 0 {
				parts = appendPart(parts, b, tiles)
			}
		}
		return parts, nil
	}, nil
}

func openMultiCollection(dir *folder, tiles *tileData) (multiReader, error) {
	file, err := dir.open("MultiCollection.uop")
	if err != nil {
		return nil, err
	}
	index, err := uop.ReadIndex(file, file.size)
	if err != nil {
		return nil, file.fault(err)
	}
	return func(id uint16) ([]world.Static, error) {
		entry, ok := index[uop.Hash(fmt.Sprintf("build/multicollection/%06d.bin", id))]
		if !ok {
			return nil, nil
		}
		b, err := entry.Read(file, maxMultiSize)
		if err != nil {
			return nil, file.faultf("multi %d: %w", id, err)
		}
		parts, ok := parseCollectionEntry(b, tiles)
		if !ok {
			return nil, file.faultf("multi %d ends before its last part", id)
		}
		return parts, nil
	}, nil
}

func parseCollectionEntry(b []byte, tiles *tileData) (parts []world.Static, ok bool) {
	const headerSize, partSize = 8, 14
	if len(b) < headerSize {
		return nil, false
	}
	count := binary.LittleEndian.Uint32(b[4:])
	for b = b[headerSize:]; count > 0; count-- {
		if len(b) < partSize {
			return nil, false
		}
		size := partSize + 4*int64(binary.LittleEndian.Uint32(b[10:]))
		if size > int64(len(b)) {
			return nil, false
		}
		if flags := binary.LittleEndian.Uint16(b[8:]); flags == 0 || flags == 0x100 {
			parts = appendPart(parts, b, tiles)
		}
		b = b[size:]
	}
	return parts, true
}

// appendPart reads the eight bytes with which a part starts in both formats.
func appendPart(parts []world.Static, b []byte, tiles *tileData) []world.Static {
	word := func(i int) int { return int(int16(binary.LittleEndian.Uint16(b[2*i:]))) }
	graphic := uint16(word(0))
	return append(parts, world.Static{X: word(1), Y: word(2), Z: world.ClampZ(word(3)), Graphic: graphic, Shape: tiles.shape(graphic)})
}
