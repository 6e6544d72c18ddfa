package mapfile

import (
	"fmt"
	"image"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// An Edition is what a shard chooses among the files of one facet.
type Edition struct {
	XFiles                     bool        // take mapNx, staticsNx and staidxNx where they exist
	LandPatches, StaticPatches int         // how many blocks of mapdifN and stadifN apply
	ShardSize                  image.Point // counts if it fits, and Options has no size
}

// A Format is the form of the map and multi files, in the order of pathfinder.Format.
type Format uint8

// The formats.
const (
	AsTheClient Format = iota
	MUL
	UOP
)

// choose returns the file to read of a plain one and its container, and the other if that exists too.
func (f *folder) choose(format Format, plain, container string) (name, passedOver string) {
	takeContainer := format == UOP
	if format == AsTheClient {
		// An installation that was upgraded may keep old files of either kind. The client goes by MainMisc.uop.
		takeContainer = f.has(container) && (!f.has(plain) || f.has("MainMisc.uop"))
	}
	if takeContainer {
		plain, container = container, plain
	}
	if !f.has(container) {
		return plain, ""
	}
	return plain, container
}

// facetNames are the files of one facet.
type facetNames struct {
	facet            uo.Facet
	number           uo.Facet // of the land
	land, passedOver string
	index, statics   string
}

func (f *folder) facetNames(facet uo.Facet, format Format, xFiles bool) facetNames {
	n := facetNames{facet: facet, number: facet}
	n.land, n.passedOver = f.choose(format, fmt.Sprintf("map%d.mul", facet), fmt.Sprintf("map%dLegacyMUL.uop", facet))
	// Old clients have one set of files for Felucca and Trammel.
	if facet == 1 && f.size(n.land) == 0 && f.size(n.passedOver) == 0 {
		n = f.facetNames(0, format, xFiles)
		n.facet = facet
		return n
	}
	statics := facet
	if facet == 1 && f.size("staidx1.mul") == 0 && f.size("statics1.mul") == 0 {
		statics = 0
	}
	n.index, n.statics = fmt.Sprintf("staidx%d.mul", statics), fmt.Sprintf("statics%d.mul", statics)
	for _, name := range []*string{&n.land, &n.index, &n.statics} {
		afterNumber := strings.LastIndexAny(*name, "0123456789") + 1
		if x := (*name)[:afterNumber] + "x" + (*name)[afterNumber:]; xFiles && f.has(x) {
			*name = x
		}
	}
	return n
}

// LandFile returns the name of a facet's map file, and that of the other format if it exists too.
func (f *Files) LandFile(facet uo.Facet) (name, passedOver string) {
	n := f.folder.facetNames(facet, f.options.Format, f.options.Editions[facet].XFiles)
	return n.land, n.passedOver
}

// Available cuts an edition down to what the folder has, so that editions which read alike are equal.
func (f *Files) Available(facet uo.Facet, e Edition) Edition {
	dir, format := f.folder, f.options.Format
	listed := func(wanted int, list string) int {
		return max(min(wanted, int(dir.size(fmt.Sprintf(list, facet))/patchNumberSize)), 0)
	}
	return Edition{
		XFiles:        e.XFiles && dir.facetNames(facet, format, true) != dir.facetNames(facet, format, false),
		LandPatches:   listed(e.LandPatches, "mapdifl%d.mul"),
		StaticPatches: listed(e.StaticPatches, "stadifl%d.mul"),
		ShardSize:     e.ShardSize,
	}
}

// Edition returns the edition of a facet that the files read.
func (f *Files) Edition(facet uo.Facet) Edition { return f.Available(facet, f.options.Editions[facet]) }

// With returns the same installation with another edition of a facet. Closing either closes both.
func (f *Files) With(facet uo.Facet, e Edition) *Files {
	options := f.options
	options.Editions = map[uo.Facet]Edition{facet: e}
	return newFiles(f.folder, f.tiles, options)
}
