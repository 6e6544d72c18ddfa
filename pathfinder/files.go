package pathfinder

import (
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math"
	"os"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile"
)

// FileOptions describe game files that differ from the retail ones.
type FileOptions struct {
	// Sizes gives the width (X) and the height (Y) of facets in tiles, each a multiple of
	// [BlockSize]. The files do not store them, so other facets have their retail size.
	// A [Walker] also takes the size that the shard sends, if it fits the files.
	Sizes map[uo.Facet]image.Point
	// Format chooses between .mul and .uop files.
	Format Format
	// XFiles takes mapNx, staticsNx and staidxNx in place of the plain files, where they exist.
	// A [Walker] does so by itself if the shard asks for it.
	XFiles bool
	// Patches says how much of each facet's mapdif and stadif files applies.
	// A [Walker] goes by the shard's counts, if that sends any.
	Patches map[uo.Facet]Patches
}

// Patches are numbers of blocks, counted from the start of the patch files. More than they hold means all.
type Patches struct{ Land, Statics int }

// A Format is the form of the map and multi files.
type Format uint8

// The formats.
const (
	AsTheClient Format = iota // whichever exists; of two, the .uop only if MainMisc.uop exists
	MUL                       // which ServUO and ModernUO prefer
	UOP
)

var formatNames = [...]string{"auto", "mul", "uop"}

// String returns "auto", "mul" or "uop".
func (f Format) String() string {
	if int(f) >= len(formatNames) {
		return fmt.Sprintf("Format(%d)", f)
	}
	return formatNames[f]
}

func (o FileOptions) internal() mapfile.Options {
	editions := map[uo.Facet]mapfile.Edition{}
	for facet := range math.MaxUint8 + 1 {
		p := o.Patches[uo.Facet(facet)]
		editions[uo.Facet(facet)] = mapfile.Edition{XFiles: o.XFiles, LandPatches: p.Land, StaticPatches: p.Statics}
	}
	return mapfile.Options{Sizes: o.Sizes, Format: mapfile.Format(o.Format), Editions: editions}
}

// Files is the [Map] and the [Catalog] of a game installation. It opens a facet's files when they
// are first needed and reads them a block at a time. It is safe for concurrent use.
//
// It reads these:
//
//   - tiledata.mul and texidx.mul, at once. Without the second, land slopes if its texture id is not 0.
//   - mapNLegacyMUL.uop or mapN.mul, staidxN.mul and staticsN.mul. If those of facet 1 are missing or
//     empty, it takes those of facet 0. A map without statics still needs both of their files.
//   - mapNx, staidxNx, staticsNx, and mapdifN and stadifN with their lists, as [FileOptions] say.
//   - MultiCollection.uop, or multi.idx and multi.mul, when a house or a boat is in view.
//
// Stray statics and spare bytes are passed over, as in ClassicUO.
type Files struct {
	files *mapfile.Files

	// These say how to build an index.
	dir     string
	options FileOptions
}

// OpenDir opens the game files in a directory. Their names may be in any letter case.
func OpenDir(dir string, options FileOptions) (*Files, error) {
	if dir == "" {
		dir = "."
	}
	return openFiles(os.DirFS(dir), dir, options)
}

// OpenFS opens the game files at the root of fsys. A file that is not an [io.ReaderAt], such as one
// in a zip archive, is read into memory.
func OpenFS(fsys fs.FS, options FileOptions) (*Files, error) {
	return openFiles(fsys, "", options)
}

func openFiles(fsys fs.FS, path string, options FileOptions) (*Files, error) {
	options.Sizes = maps.Clone(options.Sizes)
	files, err := mapfile.Open(fsys, path, options.internal())
	if err != nil {
		return nil, err
	}
	return &Files{files, path, options}, nil
}

// Close closes the files.
func (f *Files) Close() error { return f.files.Close() }

// LandFile returns the name of the file from which a facet's land is read.
// If the land exists in the other [Format] too, passedOver is that file's name.
func (f *Files) LandFile(facet uo.Facet) (name, passedOver string) { return f.files.LandFile(facet) }

// Size implements [Map].
func (f *Files) Size(facet uo.Facet) (width, height int, err error) { return f.files.Size(facet) }

// ReadBlock implements [Map].
func (f *Files) ReadBlock(facet uo.Facet, column, row int, dst *Block) error {
	return f.files.ReadBlock(facet, column, row, dst)
}

// Item implements [Catalog].
func (f *Files) Item(graphic uint16) Shape { return f.files.Item(graphic) }

// Multi implements [Catalog]. A multi that the files do not list has no parts.
func (f *Files) Multi(id uint16) ([]Static, error) { return f.files.Multi(id) }
