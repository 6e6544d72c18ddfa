package mapfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile/mapfiletest"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/pathfinder/internal/uop/uoptest"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

func sized(width, height int) Options {
	return Options{Sizes: map[uo.Facet]image.Point{0: {width, height}}}
}

// readEverything returns the first error from opening a world and reading all that it has.
func readEverything(fsys fs.FS, size int) error {
	files, err := Open(fsys, "", sized(size, size))
	if err != nil {
		return err
	}
	defer files.Close()
	for i := range size * size / 64 {
		if err := files.ReadBlock(0, i/(size/8), i%(size/8), new(world.Block)); err != nil {
			return err
		}
	}
	_, err = files.Multi(1)
	return err
}

func words(values ...int) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// addMultis adds multi 1, which has a hidden part between two visible ones.
func addMultis(files fstest.MapFS, padding int) {
	var parts []byte
	for _, part := range [][]int{{0x10, -1, 2, 7, 1, 0}, {0x11, 0, 0, 0, 0, 0}, {0x12, 3, -4, -300, 0, 1}} {
		parts = slices.Concat(parts, words(part...), make([]byte, padding))
	}
	files["multi.mul"] = &fstest.MapFile{Data: parts}
	files["multi.idx"] = &fstest.MapFile{Data: words(-1, -1, 0, 0, 0, 0, 0, 0, len(parts), 0, 0, 0)}
}

var collectionEntry = words(0, 0, 3, 0, 0x10, -1, 2, 7, 0, 2, 0, 9, 9, 9, 9, 0x11, 0, 0, 0, 1, 0, 0, 0x12, 3, -4, -300, 0x100, 0, 0)

func multiCollection(entry []byte) *fstest.MapFile {
	return &fstest.MapFile{Data: uoptest.Build(uoptest.File{Name: "build/multicollection/000001.bin", Data: entry, Compress: true})}
}

func TestMultiFormats(t *testing.T) {
	for name, change := range map[string]func(fstest.MapFS){
		"wide": func(files fstest.MapFS) { addMultis(files, 4) },
		"narrow": func(files fstest.MapFS) {
			addMultis(files, 0)
			files["tiledata.mul"].Data = mapfiletest.NarrowTileData(files["tiledata.mul"].Data)
		},
		"uop": func(files fstest.MapFS) { files["MultiCollection.uop"] = multiCollection(collectionEntry) },
	} {
		t.Run(name, func(t *testing.T) {
			fsys := mapfiletest.Demo(t)
			change(fsys)
			files, err := Open(fsys, "", Options{})
			require.NoError(t, err)
			defer files.Close()
			want := []world.Static{
				{X: -1, Y: 2, Z: 7, Graphic: 0x10, Shape: files.Item(0x10)},
				{X: 3, Y: -4, Z: -128, Graphic: 0x12, Shape: files.Item(0x12)},
			}
			for id, want := range [][]world.Static{nil, want, nil} {
				parts, err := files.Multi(uint16(id))
				require.NoError(t, err)
				assert.Equal(t, want, parts)
			}
		})
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	type change func(files fstest.MapFS, name string)
	var (
		remove change = func(files fstest.MapFS, name string) { delete(files, name) }
		empty  change = func(files fstest.MapFS, name string) { files[name].Data = nil }
		cut    change = func(files fstest.MapFS, name string) { files[name].Data = files[name].Data[:len(files[name].Data)/2+1] }
		folder change = func(files fstest.MapFS, name string) { files[name] = &fstest.MapFile{Mode: fs.ModeDir} }
	)
	set := func(offset int, value ...byte) change {
		return func(files fstest.MapFS, name string) { copy(files[name].Data[offset:], value) }
	}
	replace := func(with *fstest.MapFile) change {
		return func(files fstest.MapFS, name string) { files[name] = with }
	}
	piece := uoptest.File{Name: "build/map0legacymul/00000000.dat", Compress: true}
	for name, changes := range map[string][]change{
		"tiledata.mul": {remove, empty, folder, replace(&fstest.MapFile{Data: make([]byte, 400_000)})},
		"texidx.mul":   {empty},
		"map0.mul":     {remove, empty, cut, folder},
		"map0LegacyMUL.uop": {
			empty, cut, set(0, 'x'),
			replace(&fstest.MapFile{Data: uoptest.Build()}), replace(&fstest.MapFile{Data: uoptest.Build(piece)}),
		},
		"staidx0.mul":         {remove, empty, cut},
		"statics0.mul":        {remove, empty, cut},
		"multi.idx":           {remove, cut, set(16, 5)},
		"multi.mul":           {remove, empty, cut},
		"MultiCollection.uop": {replace(&fstest.MapFile{}), replace(multiCollection(collectionEntry[:30]))},
	} {
		for i, change := range changes {
			files := mapfiletest.Demo(t)
			addMultis(files, 4)
			files["MainMisc.uop"] = &fstest.MapFile{}
			if name != "map0LegacyMUL.uop" {
				delete(files, "map0LegacyMUL.uop")
			}
			change(files, name)
			var fault *FileError
			if assert.ErrorAs(t, readEverything(files, demo.Size), &fault, "%s, change %d", name, i) {
				assert.Equal(t, name, fault.Path, "change %d: %v", i, fault)
			}
		}
	}
}

func TestRetailSizes(t *testing.T) {
	zeros := make([]byte, 7168*4096/64*landBlockSize)
	tiles := mapfiletest.Demo(t)["tiledata.mul"]
	for _, c := range []struct {
		facet, files uo.Facet
		size         image.Point
	}{
		{0, 0, image.Pt(7168, 4096)}, {0, 0, image.Pt(6144, 4096)}, {1, 1, image.Pt(7168, 4096)}, {1, 0, image.Pt(6144, 4096)},
		{2, 2, image.Pt(2304, 1600)}, {3, 3, image.Pt(2560, 2048)}, {4, 4, image.Pt(1448, 1448)}, {5, 5, image.Pt(1280, 4096)},
	} {
		blocks := c.size.X * c.size.Y / 64
		files, err := Open(fstest.MapFS{
			"tiledata.mul":                        tiles,
			fmt.Sprintf("map%d.mul", c.files):     {Data: zeros[:blocks*landBlockSize]},
			fmt.Sprintf("staidx%d.mul", c.files):  {Data: zeros[:blocks*indexRecordSize]},
			fmt.Sprintf("statics%d.mul", c.files): {},
		}, "", Options{})
		require.NoError(t, err)
		width, height, err := files.Size(c.facet)
		require.NoError(t, err)
		assert.Equal(t, c.size, image.Pt(width, height))
		assert.NoError(t, files.ReadBlock(c.facet, width/8-1, height/8-1, new(world.Block)))
		assert.ErrorIs(t, files.ReadBlock(c.facet, width/8, 0, new(world.Block)), world.ErrOutsideMap)
	}
}

func TestWrongSizes(t *testing.T) {
	for _, options := range []Options{{}, sized(128, 128), sized(512, 256)} {
		files, err := Open(demo.FS(), "", options)
		require.NoError(t, err)
		_, _, err = files.Size(0)
		assert.ErrorIs(t, err, ErrMapSize)
	}
	_, err := Open(demo.FS(), "", sized(250, 256))
	assert.EqualError(t, err, "size 250x256 of facet 0: each side must be a multiple of 8, from 8 to 65536")
}

func TestMapInSeveralPieces(t *testing.T) {
	const columns, rows = 90, 100
	land := make([]byte, columns*rows*landBlockSize)
	for i := range columns * rows {
		binary.LittleEndian.PutUint16(land[i*landBlockSize+4:], uint16(i)|0xC000)
	}
	var pieces []uoptest.File
	for piece := range slices.Chunk(land, blocksPerPiece*landBlockSize) {
		pieces = append(pieces, uoptest.File{Name: fmt.Sprintf("build/map0legacymul/%08d.dat", len(pieces)), Data: piece})
	}
	slices.Reverse(pieces)
	fsys := mapfiletest.Demo(t)
	delete(fsys, "map0.mul")
	fsys["map0LegacyMUL.uop"].Data, fsys["staidx0.mul"].Data = uoptest.Build(pieces...), make([]byte, columns*rows*indexRecordSize)
	files, err := Open(fsys, "", sized(columns*8, rows*8))
	require.NoError(t, err)
	for _, i := range []int{0, 4095, 4096, 8191, 8192, columns*rows - 1} {
		var b world.Block
		require.NoError(t, files.ReadBlock(0, i/rows, i%rows, &b))
		assert.EqualValues(t, i, b.Land[0][0].Graphic)
	}
}

// FuzzMapFiles searches a 16x16 world made of any bytes. Each failure must name a file or be the search's own.
func FuzzMapFiles(f *testing.F) {
	seed := mapfiletest.Demo(f)
	addMultis(seed, 4)
	land := seed["map0.mul"].Data[:4*landBlockSize]
	container := uoptest.Build(uoptest.File{Name: "build/map0legacymul/00000000.dat", Data: land})
	index := slices.Repeat(words(0, 0, 70, 0, 0, 0), 4)
	statics := seed["statics0.mul"].Data[7000:7070]
	f.Add(land, index, statics, seed["multi.idx"].Data, seed["multi.mul"].Data, false)
	f.Add(container, index, statics, multiCollection(collectionEntry).Data, collectionEntry, true)
	shared, err := Open(seed, "", Options{})
	require.NoError(f, err)

	f.Fuzz(func(t *testing.T, land, index, statics, multiIndex, multis []byte, containers bool) {
		fsys := fstest.MapFS{"staidx0.mul": {Data: index}, "statics0.mul": {Data: statics}, "multi.mul": {Data: multis}}
		names := [2]string{"map0.mul", "multi.idx"}
		if containers {
			names = [2]string{"map0LegacyMUL.uop", "MultiCollection.uop"}
			parseCollectionEntry(multis, shared.tiles) // mutations seldom get through zlib's checksum
		}
		fsys["MainMisc.uop"] = &fstest.MapFile{}
		fsys[names[0]], fsys[names[1]] = &fstest.MapFile{Data: land}, &fstest.MapFile{Data: multiIndex}
		dir, err := openFolder(fsys, "")
		require.NoError(t, err)
		terrain := grid.NewTerrain(newFiles(dir, shared.tiles, sized(16, 16)), 1<<20)
		q := search.Query{From: world.Point{Z: 5}, Goal: search.Goal{X: 14, Y: 14, Accuracy: 1}, TurnCost: 14}
		q.Mode, q.Items = grid.Mode(len(multis)%4), []runtime.Item{{Graphic: 1, Multi: true, Position: world.Point{X: 8, Y: 8}}}
		var s search.Search
		for s.Begin(terrain, q); !s.Advance(); {
		}
		route, err := s.Result()
		if fault := (*FileError)(nil); err == nil {
			var survey grid.Survey
			require.NoError(t, survey.Reset(terrain, q.Rules))
			for i, to := range route.Path[1:] {
				step, _, err := survey.CanWalk(route.Path[i], grid.DirectionTo(route.Path[i], to))
				require.NoError(t, err)
				require.Equal(t, to, step.To)
			}
		} else if !errors.As(err, &fault) {
			require.ErrorIs(t, err, search.ErrNoRoute)
		}
	})
}

// FuzzTileData tries tiledata.mul at any size, which is all that decides how it is read.
func FuzzTileData(f *testing.F) {
	seed := mapfiletest.Demo(f)
	tiles := seed["tiledata.mul"].Data
	f.Add(uint32(len(tiles)), seed["texidx.mul"].Data[:48])
	f.Add(uint32(428_032+1188), seed["texidx.mul"].Data[:12])
	f.Fuzz(func(t *testing.T, size uint32, textures []byte) {
		files, err := Open(fstest.MapFS{"tiledata.mul": {Data: tiles[:int(size)%(len(tiles)+1)]}, "texidx.mul": {Data: textures}}, "", Options{})
		if err != nil {
			require.ErrorAs(t, err, new(*FileError))
			return
		}
		require.NotEmpty(t, files.tiles.shapes)
		files.Item(0xFFFF)
	})
}

func TestWhatTheClientPassesOver(t *testing.T) {
	read := func(change func(fstest.MapFS)) (b world.Block) {
		fsys := mapfiletest.Demo(t)
		fsys["statics0.mul"].Data = slices.Concat(words(0x63, 0x0201, 5), []byte{0}, words(0x63, 0x0208, 5), []byte{0})
		copy(fsys["staidx0.mul"].Data, words(0, 0, 7, 0))
		change(fsys)
		files, err := Open(fsys, "", sized(demo.Size, demo.Size))
		require.NoError(t, err)
		require.NoError(t, files.ReadBlock(0, 0, 0, &b))
		return b
	}
	want := read(func(fstest.MapFS) {})
	require.Len(t, want.Statics, 1)
	for _, length := range []int{10, 14, 17} {
		assert.Equal(t, want, read(func(f fstest.MapFS) { copy(f["staidx0.mul"].Data, words(0, 0, length, 0)) }), "%d bytes of statics", length)
	}
	// Some of these sizes are just right for the other layout.
	for _, spare := range []int{1, 100, 352, 1188, 1316, 5000} {
		for _, narrow := range []bool{false, true} {
			assert.Equal(t, want, read(func(f fstest.MapFS) {
				tiles := f["tiledata.mul"]
				if narrow {
					tiles.Data = mapfiletest.NarrowTileData(tiles.Data)
				}
				tiles.Data = append(tiles.Data, make([]byte, spare)...)
				f["texidx.mul"].Data = append(f["texidx.mul"].Data, make([]byte, spare)...)
			}), "%d spare bytes, narrow %v", spare, narrow)
		}
	}
}
