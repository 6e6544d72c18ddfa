package mapfile

import (
	"image"
	"io"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// Fingerprint covers all that a facet's blocks are read from. It is the same for a .mul and a .uop
// map with the same land, and takes a small part of the time that reading the blocks would.
func (f *Files) Fingerprint(facet uo.Facet) (uint64, error) {
	files, err := f.facet(facet)
	if err != nil {
		return 0, err
	}
	sum, buffer := f.tiles.fingerprint, make([]byte, 256<<10)
	add := func(file *dataFile, offset, n int64) error {
		if _, err := io.CopyBuffer(&sum, io.NewSectionReader(file, offset, n), buffer); err != nil {
			return file.fault(withoutPath(err))
		}
		return nil
	}
	blocks := int64(files.columns * files.rows)
	for first := int64(0); first < blocks; first += blocksPerPiece {
		if err := add(files.land, files.landOffset(first), min(blocks-first, blocksPerPiece)*landBlockSize); err != nil {
			return 0, err
		}
	}
	p := &files.patches
	for _, file := range []*dataFile{files.index, files.statics, p.land, p.index, p.statics} {
		if file == nil {
			continue
		}
		if err := add(file, 0, file.size); err != nil {
			return 0, err
		}
	}
	sum.Add(p.landList)
	sum.Add(p.staticList)
	return sum.Sum(), nil
}

// Matches reports whether a facet has a fingerprint when the same installation is read in another way.
func (f *Files) Matches(facet uo.Facet, size image.Point, format Format, e Edition, fingerprint uint64) bool {
	options := Options{Sizes: map[uo.Facet]image.Point{facet: size}, Format: format, Editions: map[uo.Facet]Edition{facet: e}}
	sum, err := newFiles(f.folder, f.tiles, options).Fingerprint(facet)
	return err == nil && sum == fingerprint
}
