package world

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/pktgen/pktgen/generated/go/uo"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Fingerprint tells one map from another, but does not resist forgery. It joins two CRCs, because
// processors compute those at several gigabytes a second.
type Fingerprint struct{ ieee, castagnoli uint32 }

// Write never fails.
func (f *Fingerprint) Write(b []byte) (int, error) {
	f.Add(b)
	return len(b), nil
}

// Add takes in some bytes.
func (f *Fingerprint) Add(b []byte) {
	f.ieee, f.castagnoli = crc32.Update(f.ieee, crc32.IEEETable, b), crc32.Update(f.castagnoli, castagnoli, b)
}

// Sum returns the fingerprint of the bytes so far.
func (f *Fingerprint) Sum() uint64 { return uint64(f.ieee)<<32 | uint64(f.castagnoli) }

// FingerprintOf reads every block of a facet that has the given size.
func FingerprintOf(m Map, facet uo.Facet, width, height int) (uint64, error) {
	var f Fingerprint
	var block Block
	var b []byte
	le := binary.LittleEndian
	for column := 0; column*BlockSize < width; column++ {
		for row := 0; row*BlockSize < height; row++ {
			block, b = Block{Statics: block.Statics[:0]}, b[:0]
			if err := m.ReadBlock(facet, column, row, &block); err != nil {
				return 0, err
			}
			for i := range BlockSize * BlockSize {
				land := &block.Land[i/BlockSize][i%BlockSize]
				b = append(le.AppendUint64(le.AppendUint16(b, land.Graphic), uint64(land.Flags)), uint8(land.Z), 0)
				if land.Textured {
					b[len(b)-1] = 1
				}
			}
			for _, s := range block.Statics {
				b = append(le.AppendUint64(le.AppendUint16(b, s.Graphic), uint64(s.Flags)), uint8(s.X), uint8(s.Y), uint8(s.Z), s.Height)
			}
			f.Add(b)
		}
	}
	return f.Sum(), nil
}
