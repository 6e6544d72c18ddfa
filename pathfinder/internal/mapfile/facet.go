package mapfile

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/uop"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

const (
	landBlockSize    = 4 + world.BlockSize*world.BlockSize*3
	blocksPerPiece   = 4096 // of a map in a UOP container
	staticRecordSize = 7
	maxBlockStatics  = 1024 // the game client reads no more
)

// facetFiles are the open files of one facet.
type facetFiles struct {
	columns, rows        int
	blocks, records      int64 // how many the land and the index of the statics hold
	land, index, statics *dataFile
	pieces               []int64 // offsets in land; nil if it is a plain .mul file
	patches              patches
}

func openFacet(dir *folder, facet uo.Facet, options *Options, e Edition) (*facetFiles, error) {
	names := dir.facetNames(facet, options.Format, e.XFiles)
	f := &facetFiles{}
	var err error
	if f.blocks, err = f.openLand(dir, names.land, names.number); err != nil {
		return nil, err
	}
	f.records = dir.size(names.index) / indexRecordSize
	size, err := f.chooseSize(facet, names.sizeIn(options.Sizes), e.ShardSize)
	if err != nil {
		return nil, err
	}
	f.columns, f.rows = size.X/world.BlockSize, size.Y/world.BlockSize

	f.index, err = dir.open(names.index)
	if err != nil {
		return nil, err
	}
	if err := f.index.holds(0, int64(f.columns*f.rows)*indexRecordSize); err != nil {
		return nil, err
	}
	f.statics, err = dir.open(names.statics)
	if err != nil {
		return nil, err
	}
	f.patches, err = openPatches(dir, facet, e)
	return f, err
}

// openLand opens the map file, and counts its blocks.
func (f *facetFiles) openLand(dir *folder, file string, number uo.Facet) (blocks int64, err error) {
	f.land, err = dir.open(file)
	if err != nil {
		return 0, err
	}
	if strings.HasSuffix(file, ".mul") {
		return f.land.size / landBlockSize, nil
	}
	index, err := uop.ReadIndex(f.land, f.land.size)
	if err != nil {
		return 0, f.land.fault(err)
	}
	for blocks == int64(len(f.pieces))*blocksPerPiece {
		name := fmt.Sprintf("build/map%dlegacymul/%08d.dat", number, len(f.pieces))
		piece, ok := index[uop.Hash(name)]
		if !ok { // an x file may name its entries after itself
			piece, ok = index[uop.Hash(fmt.Sprintf("build/map%dxlegacymul/%08d.dat", number, len(f.pieces)))]
		}
		switch {
		case !ok && blocks == 0:
			return 0, f.land.faultf("it has no entry %s", name)
		case !ok:
			return blocks, nil
		case piece.Compressed:
			return 0, f.land.faultf("entry %s is compressed, which a map cannot be", name)
		}
		f.pieces = append(f.pieces, piece.Offset)
		blocks += min(piece.Size/landBlockSize, blocksPerPiece)
	}
	return blocks, nil
}

func (f *facetFiles) landOffset(number int64) int64 {
	if f.pieces == nil {
		return number * landBlockSize
	}
	return f.pieces[number/blocksPerPiece] + number%blocksPerPiece*landBlockSize
}

func (f *facetFiles) readLand(number int64, tiles *tileData, dst *world.Block) error {
	file, offset := f.land, f.landOffset(number)
	if record, ok := f.patches.landBlocks[number]; ok {
		file, offset = f.patches.land, record*landBlockSize
	}
	b, err := file.read(offset, landBlockSize)
	if err != nil {
		return err
	}
	for i := range world.BlockSize * world.BlockSize {
		record := b[4+3*i:]
		land := tiles.land[binary.LittleEndian.Uint16(record)%landGraphics]
		land.Z = int8(record[2])
		dst.Land[i/world.BlockSize][i%world.BlockSize] = land
	}
	return nil
}

func (f *facetFiles) readStatics(number int64, tiles *tileData, dst *world.Block) error {
	dst.Statics = dst.Statics[:0]
	index, statics, slot := f.index, f.statics, number
	if record, ok := f.patches.staticBlocks[number]; ok {
		index, statics, slot = f.patches.index, f.patches.statics, record
	}
	record, err := index.read(slot*indexRecordSize, indexRecordSize)
	if err != nil {
		return err
	}
	offset, length := parseIndexRecord(record)
	// Map editors leave spare bytes and stray statics behind, and the game client passes over both.
	length -= length % staticRecordSize
	if length == 0 {
		return nil
	}
	if offset+length > statics.size {
		return statics.faultf("the file ends at %d, but %s puts %d bytes of block %d at offset %d",
			statics.size, index.path, length, number, offset)
	}
	b, err := statics.read(offset, min(length, maxBlockStatics*staticRecordSize))
	if err != nil {
		return err
	}
	for ; len(b) > 0; b, offset = b[staticRecordSize:], offset+staticRecordSize {
		s := world.Static{Graphic: binary.LittleEndian.Uint16(b), X: int(b[2]), Y: int(b[3]), Z: int8(b[4])}
		switch {
		case s.Graphic == 0 || s.Graphic == 0xFFFF || s.X >= world.BlockSize || s.Y >= world.BlockSize:
			continue
		case int(s.Graphic) >= len(tiles.shapes):
			return statics.faultf("the static at offset %d has graphic 0x%04X, which %s does not list", offset, s.Graphic, tiles.path)
		}
		s.Shape = tiles.shapes[s.Graphic]
		dst.Statics = append(dst.Statics, s)
	}
	return nil
}
