package pathfinder

import (
	"encoding/binary"
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/uop"
)

const (
	landBlockSize    = 4 + BlockSize*BlockSize*3
	blocksPerPiece   = 4096 // of a map in a UOP container
	staticRecordSize = 7
	maxBlockStatics  = 1024 // the game client reads no more
)

var (
	retailSizes = [...]image.Point{{7168, 4096}, {7168, 4096}, {2304, 1600}, {2560, 2048}, {1448, 1448}, {1280, 4096}}
	// oldBritannia is the size of facets 0 and 1 in older clients.
	oldBritannia = image.Point{6144, 4096}
)

// facetFiles are the open files of one facet.
type facetFiles struct {
	columns, rows        int
	land, index, statics *dataFile
	pieces               []int64 // offsets in land; nil if it is a plain .mul file
}

func openFacet(dir *folder, facet uo.Facet, sizes map[uo.Facet]image.Point) (*facetFiles, error) {
	number, size := facet, sizes[facet]
	// Old clients have one set of files for Felucca and Trammel.
	if facet == 1 && !dir.has("map1.mul") && !dir.has("map1LegacyMUL.uop") {
		number = 0
		if size == (image.Point{}) {
			size = sizes[0]
		}
	}
	f := &facetFiles{}
	blocks, err := f.openLand(dir, number)
	if err != nil {
		return nil, err
	}
	if size == (image.Point{}) {
		if int(facet) >= len(retailSizes) {
			return nil, f.land.faultf("%w: facet %d has no retail size", ErrMapSize, facet)
		}
		if size = retailSizes[facet]; facet <= 1 && fills(blocks, oldBritannia) {
			size = oldBritannia
		}
	}
	f.columns, f.rows = size.X/BlockSize, size.Y/BlockSize
	if !fills(blocks, size) {
		return nil, f.land.faultf("%w: it holds %d blocks, and %dx%d tiles need %d",
			ErrMapSize, blocks, size.X, size.Y, f.columns*f.rows)
	}

	if number == 1 && !dir.has("staidx1.mul") && !dir.has("statics1.mul") {
		number = 0
	}
	if f.index, err = dir.open(fmt.Sprintf("staidx%d.mul", number)); err != nil {
		return nil, err
	}
	if err := f.index.holds(0, int64(f.columns*f.rows)*indexRecordSize); err != nil {
		return nil, err
	}
	if f.statics, err = dir.open(fmt.Sprintf("statics%d.mul", number)); err != nil {
		return nil, err
	}
	return f, nil
}

// fills reports whether a file of so many blocks is a map of that size. Spare blocks at the end
// do no harm, but a whole column of them means that the size is wrong.
func fills(blocks int64, size image.Point) bool {
	columns, rows := int64(size.X/BlockSize), int64(size.Y/BlockSize)
	return blocks/rows == columns
}

// openLand opens the map file, preferring the container as the game client does, and counts its blocks.
func (f *facetFiles) openLand(dir *folder, number uo.Facet) (blocks int64, err error) {
	container := fmt.Sprintf("map%dLegacyMUL.uop", number)
	if !dir.has(container) {
		if f.land, err = dir.open(fmt.Sprintf("map%d.mul", number)); err != nil {
			return 0, err
		}
		return f.land.size / landBlockSize, nil
	}

	if f.land, err = dir.open(container); err != nil {
		return 0, err
	}
	index, err := uop.ReadIndex(f.land, f.land.size)
	if err != nil {
		return 0, f.land.fault(err)
	}
	for blocks == int64(len(f.pieces))*blocksPerPiece {
		name := fmt.Sprintf("build/map%dlegacymul/%08d.dat", number, len(f.pieces))
		piece, ok := index[uop.Hash(name)]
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

func (f *facetFiles) readLand(number int64, tiles *tileData, dst *Block) error {
	offset := number * landBlockSize
	if f.pieces != nil {
		offset = f.pieces[number/blocksPerPiece] + number%blocksPerPiece*landBlockSize
	}
	b, err := f.land.read(offset, landBlockSize)
	if err != nil {
		return err
	}
	for i := range BlockSize * BlockSize {
		record := b[4+3*i:]
		land := tiles.land[binary.LittleEndian.Uint16(record)%landGraphics]
		land.Z = int8(record[2])
		dst.Land[i/BlockSize][i%BlockSize] = land
	}
	return nil
}

func (f *facetFiles) readStatics(number int64, tiles *tileData, dst *Block) error {
	dst.Statics = dst.Statics[:0]
	record, err := f.index.read(number*indexRecordSize, indexRecordSize)
	if err != nil {
		return err
	}
	offset, length := parseIndexRecord(record)
	if length == 0 {
		return nil
	}
	if length%staticRecordSize != 0 {
		return f.index.faultf("block %d has %d bytes of statics, not a multiple of %d", number, length, staticRecordSize)
	}
	if offset+length > f.statics.size {
		return f.statics.faultf("the file ends at %d, but %s puts %d bytes of block %d at offset %d",
			f.statics.size, f.index.path, length, number, offset)
	}
	b, err := f.statics.read(offset, min(length, maxBlockStatics*staticRecordSize))
	if err != nil {
		return err
	}
	for ; len(b) > 0; b, offset = b[staticRecordSize:], offset+staticRecordSize {
		s := Static{Graphic: binary.LittleEndian.Uint16(b), X: int(b[2]), Y: int(b[3]), Z: int8(b[4])}
		switch {
		case s.Graphic == 0 || s.Graphic == 0xFFFF:
			continue
		case s.X >= BlockSize || s.Y >= BlockSize:
			return f.statics.faultf("the static at offset %d lies at %d,%d, outside its block", offset, s.X, s.Y)
		case int(s.Graphic) >= len(tiles.shapes):
			return f.statics.faultf("the static at offset %d has graphic 0x%04X, which %s does not list", offset, s.Graphic, tiles.path)
		}
		s.Shape = tiles.shapes[s.Graphic]
		dst.Statics = append(dst.Statics, s)
	}
	return nil
}
