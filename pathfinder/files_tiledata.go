package pathfinder

import "encoding/binary"

const (
	landGraphics   = 0x4000
	objectGraphics = 0x10000
	groupRecords   = 32
	groupHeader    = 4
)

// tileData is the content of tiledata.mul and texidx.mul.
type tileData struct {
	path   string
	layout tileLayout
	land   [landGraphics]Land
	shapes []Shape
}

func (t *tileData) shape(graphic uint16) Shape {
	if int(graphic) >= len(t.shapes) {
		return Shape{}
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

// objects returns how many object records a file of that size has, or 0 if the layout does not fit.
func (l tileLayout) objects(size int64) int {
	group := int64(groupHeader + groupRecords*l.objectRecord())
	rest := size - int64(l.landSection())
	if rest <= 0 || rest%group != 0 || rest/group > objectGraphics/groupRecords {
		return 0
	}
	return int(rest/group) * groupRecords
}

// record returns the flags of a section's i-th record, and the bytes after them.
func (l tileLayout) record(section []byte, recordSize, i int) (TileFlags, []byte) {
	b := section[(i/groupRecords+1)*groupHeader+i*recordSize:]
	if l == narrowFlags {
		return TileFlags(binary.LittleEndian.Uint32(b)), b[l:]
	}
	return TileFlags(binary.LittleEndian.Uint64(b)), b[l:]
}

func readTileData(dir *folder) (*tileData, error) {
	file, err := dir.open("tiledata.mul")
	if err != nil {
		return nil, err
	}
	// The layout is not stored. No retail size fits both.
	layout := wideFlags
	if layout.objects(file.size) == 0 {
		layout = narrowFlags
	}
	objects := layout.objects(file.size)
	if objects == 0 {
		return nil, file.faultf("a size of %d bytes fits neither the old layout nor that of client 7.0.9", file.size)
	}
	b, err := file.read(0, file.size)
	if err != nil {
		return nil, err
	}
	hasTexture, err := readTextureIndex(dir)
	if err != nil {
		return nil, err
	}

	t := &tileData{path: file.path, layout: layout, shapes: make([]Shape, objects)}
	for i := range t.land {
		flags, rest := layout.record(b, layout.landRecord(), i)
		texture := binary.LittleEndian.Uint16(rest)
		stillWater := texture == 0 && flags&Wet != 0
		t.land[i] = Land{Graphic: uint16(i), Flags: flags, Textured: hasTexture(texture) && !stillWater}
	}
	for i := range t.shapes {
		flags, rest := layout.record(b[layout.landSection():], layout.objectRecord(), i)
		t.shapes[i] = Shape{Flags: flags, Weight: rest[0], Height: rest[12]}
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
	if file.size == 0 || file.size%indexRecordSize != 0 {
		return nil, file.faultf("a size of %d bytes is not a positive multiple of %d", file.size, indexRecordSize)
	}
	b, err := file.read(0, min(file.size, (1<<16)*indexRecordSize))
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
