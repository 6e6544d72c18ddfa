package mapfile

import (
	"encoding/binary"
	"fmt"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// patchNumberSize is that of a block's number in mapdiflN.mul and stadiflN.mul.
const patchNumberSize = 4

// patches replace whole blocks. The n-th number in a list says which block the n-th record replaces.
type patches struct {
	land, index, statics     *dataFile
	landList, staticList     []byte
	landBlocks, staticBlocks map[int64]int64 // the latest record for each block
}

func openPatches(dir *folder, facet uo.Facet, e Edition) (p patches, err error) {
	open := func(pattern string) (file *dataFile) {
		if err == nil {
			file, err = dir.open(fmt.Sprintf(pattern, facet))
		}
		return file
	}
	readList := func(pattern string, count int) (list []byte, records map[int64]int64) {
		if file := open(pattern); err == nil {
			list, err = file.read(0, int64(count)*patchNumberSize)
		}
		records = map[int64]int64{}
		for i := 0; i < len(list); i += patchNumberSize {
			records[int64(binary.LittleEndian.Uint32(list[i:]))] = int64(i / patchNumberSize)
		}
		return list, records
	}
	if e.LandPatches > 0 {
		p.landList, p.landBlocks = readList("mapdifl%d.mul", e.LandPatches)
		p.land = open("mapdif%d.mul")
	}
	if e.StaticPatches > 0 {
		p.staticList, p.staticBlocks = readList("stadifl%d.mul", e.StaticPatches)
		p.index, p.statics = open("stadifi%d.mul"), open("stadif%d.mul")
	}
	return p, err
}
