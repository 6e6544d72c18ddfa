package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

var (
	retailSizes = [...]image.Point{{7168, 4096}, {7168, 4096}, {2304, 1600}, {2560, 2048}, {1448, 1448}, {1280, 4096}}
	// oldBritannia is the size of facets 0 and 1 in older clients.
	oldBritannia = image.Point{6144, 4096}

	noSize image.Point
)

// chooseSize returns the size that the user has given, or else the shard's or the retail one, whichever
// fits. The files store only how many blocks there are, and a wrong height would shuffle them.
func (f *facetFiles) chooseSize(facet uo.Facet, given, shard image.Point) (image.Point, error) {
	if given != noSize {
		if !f.fills(given) {
			return noSize, f.sizeFault(needs(given))
		}
		return given, nil
	}
	retail := f.retailSize(facet)
	switch retailFits, shardFits := f.fills(retail), f.fillsExactly(shard); {
	case retailFits && shardFits && retail != shard:
		return noSize, f.sizeFault(fmt.Sprintf("those fit both the retail %dx%d tiles and the shard's %dx%d", retail.X, retail.Y, shard.X, shard.Y))
	case retailFits:
		return retail, nil
	case shardFits:
		return shard, nil
	}
	reason := needs(retail)
	if retail == noSize {
		reason = fmt.Sprintf("facet %d has no retail size", facet)
	}
	if shard != noSize && shard != retail {
		reason += fmt.Sprintf("; the shard's %dx%d do not fit either", shard.X, shard.Y)
	}
	return noSize, f.sizeFault(reason)
}

func (f *facetFiles) sizeFault(reason string) error {
	return f.land.faultf("%w: it holds %d blocks, and %s", ErrMapSize, f.blocks, reason)
}

func needs(size image.Point) string {
	return fmt.Sprintf("%dx%d tiles need %d", size.X, size.Y, blocksIn(size))
}

func blocksIn(size image.Point) int64 {
	return int64(size.X/world.BlockSize) * int64(size.Y/world.BlockSize)
}

func (f *facetFiles) retailSize(facet uo.Facet) image.Point {
	switch {
	case int(facet) >= len(retailSizes):
		return noSize
	case facet <= 1 && f.fills(oldBritannia):
		return oldBritannia
	}
	return retailSizes[facet]
}

// fills reports whether the land is a map of that size. Spare blocks at the end do no harm, but a whole
// column of them means that the size is wrong.
func (f *facetFiles) fills(size image.Point) bool {
	return validSize(size) && f.blocks/int64(size.Y/world.BlockSize) == int64(size.X/world.BlockSize)
}

// fillsExactly is the test for a size that may be wrong: with spare blocks, nearly any height has a width
// that fills the land. A .uop map may have them all the same, and then the statics' index has to agree.
func (f *facetFiles) fillsExactly(size image.Point) bool {
	return f.fills(size) && (blocksIn(size) == f.blocks || blocksIn(size) == f.records)
}

func validSize(size image.Point) bool {
	return min(size.X, size.Y) > 0 && max(size.X, size.Y) <= world.MaxSize && size.X%world.BlockSize == 0 && size.Y%world.BlockSize == 0
}

// sizeIn returns the size of the facet, or else that of the one whose land it shares.
func (n facetNames) sizeIn(sizes map[uo.Facet]image.Point) image.Point {
	return cmp.Or(sizes[n.facet], sizes[n.number])
}

// ShardSize returns the one of a shard's sizes that bears on a facet, for its [Edition]. That is
// none if the facet is read alike without it.
func (f *Files) ShardSize(facet uo.Facet, sizes map[uo.Facet]image.Point) image.Point {
	names := f.folder.facetNames(facet, f.options.Format, f.options.Editions[facet].XFiles)
	size := names.sizeIn(sizes)
	if size == noSize || names.sizeIn(f.options.Sizes) != noSize {
		return noSize
	}
	files, err := f.facet(facet)
	if errors.Is(err, ErrMapSize) || err == nil && size != files.retailSize(facet) && files.fillsExactly(size) {
		return size
	}
	return noSize
}
