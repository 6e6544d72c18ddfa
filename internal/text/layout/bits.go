package layout

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// bitSuffix follows a byte's offset, and says how many bits of that byte come first.
func bitSuffix(bit int) string { return fmt.Sprint(":", bit) }

// bitOffset spells the place of a bit.
func bitOffset(offset, bit int) string { return fmt.Sprint(offset) + bitSuffix(bit) }

// BitColumn is what follows a byte's offset in a dump, for a number in a bits block. Such columns line up.
func BitColumn(bit, width int) string {
	return fmt.Sprintf("%s  %2d %s", bitSuffix(bit), width, bitsWord(model.Exactly(width)))
}

// BitCount spells a size in bits.
func BitCount(bits model.Size) string { return bits.String() + " " + bitsWord(bits) }

func bitsWord(bits model.Size) string {
	if bits == model.Exactly(1) {
		return "bit"
	}
	return "bits"
}

// RecordInBits returns the rows of a struct that stands in a bits block, with offsets from its own first bit.
func RecordInBits(r *model.Record, o Options) []Row {
	t := newTable(o)
	t.items(r.InBits.Items, place{bitPlace: bitPlace{inBits: true, startsAnywhere: true}})
	return t.rows
}

// bitPlace is how far a place is into a bits block.
type bitPlace struct {
	inBits         bool
	before         model.BitSize
	startsAnywhere bool // what is laid out may start in the middle of a byte
}

func (p bitPlace) bitsBefore() model.Size {
	if p.startsAnywhere {
		return p.before.Anywhere()
	}
	return p.before[0]
}

// width returns the bits that something takes here.
func (p bitPlace) width(size model.BitSize) model.Size {
	if before := p.bitsBefore(); before.Fixed() && !p.startsAnywhere {
		return size[before.Min%8]
	}
	return size.Anywhere()
}

func (p place) afterBits(size model.BitSize) place {
	p.before = p.before.Then(size)
	return p
}

// bytesFor returns the bytes that hold some bits, with a number of spare bits counted in.
func bytesFor(bits, spare int) int {
	if bits == model.Unbounded {
		return bits
	}
	return bits/8 + (bits%8+spare)/8
}

// addBits is add for a place in a bits block.
func (t *table) addBits(p place, decl model.Decl, size model.BitSize, text string) *Row {
	before, width := p.bitsBefore(), p.width(size)
	p.at = p.at.Plus(model.Size{Min: bytesFor(before.Min, 0), Max: bytesFor(before.Max, 0)})
	first, last := before.Min%8, before.Min%8
	if !before.Fixed() {
		first, last = 0, 7
	}
	touched := func(width, bit int) int { return min(width, 1) * bytesFor(width, bit+7) }
	row := t.add(p, decl, model.Size{Min: touched(width.Min, first), Max: touched(width.Max, last)}, text)
	row.InBits, row.Bit, row.Width, row.shifts = true, before.Min%8, width, !before.Fixed()
	return row
}

// bits adds a row for a block, and then those of its items.
func (t *table) bits(block *model.Bits, p place) {
	decl := model.Decl{Pos: block.Pos, Doc: block.Doc}
	text := fmt.Sprintf("bits of %s, %s bit first", Contents(block.Items), [...]string{model.Big: "highest", model.Little: "lowest"}[block.Order])
	if p.startsAnywhere { // the zeros before it are unknown, so each of its items may lie up to seven bits later
		t.addItem(p, decl, block, text)
		t.items(block.Items, p.afterBits(t.sizes.ItemsInBits([]model.Item{&model.Bits{}})))
		return
	}
	p.at, p.bitPlace = p.at.Plus(p.before.Bytes()), bitPlace{}
	t.addItem(p, decl, block, text)
	p.inBits = true
	t.items(block.Items, p)
}

// typeText spells a type. A bool of one bit says no more, since its row has its width.
func typeText(typ model.Type) string {
	if flag, ok := typ.(*model.Bool); ok && flag.Form == (model.BitField{Scalar: model.Scalar{Bits: 1}}) {
		return "bool"
	}
	return typ.String()
}
