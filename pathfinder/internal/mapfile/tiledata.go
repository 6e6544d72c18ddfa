package mapfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

const (
	landGraphics   = 0x4000
	objectGraphics = 0x10000
	groupRecords   = 32
	groupHeader    = 4

	maxTileDataSize = 3_188_736 // with every graphic, in the wide layout
)

// tileData is the content of tiledata.mul and texidx.mul.
type tileData struct {
	path   string
	layout tileLayout
	land   [landGraphics]world.Land
	shapes []world.Shape

	fingerprint world.Fingerprint
}

func (t *tileData) shape(graphic uint16) world.Shape {
	if int(graphic) >= len(t.shapes) {
		return world.Shape{}
	}
	return t.shapes[graphic]
}

// A tileLayout is the size of a record's flags in bytes, which doubled with client 7.0.9.
type tileLayout int

const (
	narrowFlags tileLayout = 4
	wideFlags   tileLayout = 8
)

func (l tileLayout) landRecord() int   { return int(l) + 22 }
func (l tileLayout) objectRecord() int { return int(l) + 33 }
func (l tileLayout) landSection() int {
	return landGraphics / groupRecords * (groupHeader + groupRecords*l.landRecord())
}

// objects returns how many object records a file of that size has, and how many bytes follow them.
func (l tileLayout) objects(size int) (records, spare int) {
	group, rest := groupHeader+groupRecords*l.objectRecord(), max(size-l.landSection(), 0)
	return min(rest/group*groupRecords, objectGraphics), rest % group
}

// names counts the land records that have a name when the file is read in this layout.
func (l tileLayout) names(b []byte) (n int) {
	for i := 0; i < landGraphics && len(b) >= l.landSection(); i++ {
		_, rest := l.record(b, l.landRecord(), i)
		name, _, _ := bytes.Cut(rest[2:22], []byte{0})
		if len(name) > 1 && !slices.ContainsFunc(name, func(c byte) bool { return c < ' ' }) {
			n++
		}
	}
	return n
}

// layoutOf guesses what is not stored. No retail size fits both layouts, but editors leave spare bytes.
func layoutOf(b []byte) tileLayout {
	_, wideSpare := wideFlags.objects(len(b))
	_, narrowSpare := narrowFlags.objects(len(b))
	if len(b) <= wideFlags.landSection() {
		return narrowFlags
	}
	if cmp.Or(narrowFlags.names(b)-wideFlags.names(b), wideSpare-narrowSpare) > 0 {
		return narrowFlags
	}
	return wideFlags
}

// record returns the flags of a section's i-th record, and the bytes after them.
func (l tileLayout) record(section []byte, recordSize, i int) (world.TileFlags, []byte) {
	b := section[(i/groupRecords+1)*groupHeader+i*recordSize:]
	if l == narrowFlags {
		return world.TileFlags(binary.LittleEndian.Uint32(b)), b[l:]
	}
	return world.TileFlags(binary.LittleEndian.Uint64(b)), b[l:]
}

func readTileData(dir *folder) (*tileData, error) {
	file, err := dir.open("tiledata.mul")
	if err != nil {
		return nil, err
	}
	b, err := file.read(0, min(file.size, maxTileDataSize))
	if err != nil {
		return nil, err
	}
	layout := layoutOf(b)
	objects, _ := layout.objects(len(b))
	if objects == 0 {
		return nil, file.faultf("it ends after %d bytes, before the first objects", file.size)
	}
	hasTexture, err := readTextureIndex(dir)
	if err != nil {
		return nil, err
	}

	t := &tileData{path: file.path, layout: layout, shapes: make([]world.Shape, objects)}
	textured := make([]byte, landGraphics)
	for i := range t.land {
		flags, rest := layout.record(b, layout.landRecord(), i)
		texture := binary.LittleEndian.Uint16(rest)
		stillWater := texture == 0 && flags&world.Wet != 0
		t.land[i] = world.Land{Graphic: uint16(i), Flags: flags, Textured: hasTexture(texture) && !stillWater}
		if t.land[i].Textured {
			textured[i] = 1
		}
	}
	t.fingerprint.Add(b)
	t.fingerprint.Add(textured)
	for i := range t.shapes {
		flags, rest := layout.record(b[layout.landSection():], layout.objectRecord(), i)
		t.shapes[i] = world.Shape{Flags: flags, Weight: rest[0], Height: rest[12]}
	}
	return t, nil
}

func readTextureIndex(dir *folder) (hasTexture func(id uint16) bool, err error) {
	// A shard's copy of the files often leaves textures out.
	if !dir.has("texidx.mul") {
		return func(id uint16) bool { return id != 0 }, nil
	}
	file, err := dir.open("texidx.mul")
	if err != nil {
		return nil, err
	}
	if file.size < indexRecordSize {
		return nil, file.faultf("it ends after %d bytes, before the first texture", file.size)
	}
	b, err := file.read(0, min(file.size/indexRecordSize, 1<<16)*indexRecordSize)
	if err != nil {
		return nil, err
	}
	return func(id uint16) bool {
		if int(id)*indexRecordSize >= len(b) {
			return false
		}
		_, length := parseIndexRecord(b[int(id)*indexRecordSize:])
		return length > 0
	}, nil
}
