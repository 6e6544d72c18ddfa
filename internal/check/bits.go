package check

import (
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// One struct may stand inside and outside bits blocks. So fields are read alike everywhere, and a packer then
// copies them into the forms that they have in a block.

// spelling is what a type said that matters only in a bits block, or only to `changes`.
type spelling struct {
	stored  bool // so its width is given
	limited bool
	ordered bool // it said `endian`
	near    int
}

func (b *block) bitsBlock(decl model.Decl, orderNode, fields *syntax.Node) {
	order := model.Big
	if orderNode != nil {
		if name, _ := oneOf(b.checker, orderNode, word("lsb"), word("msb")); name == "lsb" {
			order = model.Little
		}
	}
	contents := b.inner(fields)
	b.absorb(contents)
	decl.Name = "bits"
	if members := model.Carried(contents.items); len(members) > 0 {
		decl.Name = members[0].Name
	}
	p := b.newPacker(nil)
	block := &model.Bits{Decl: decl, Order: order, Items: p.items(contents.items)}
	for field, packed := range p.fields {
		if field.Member.Type == field.Type {
			field.Member.Type = packed.Type
		}
	}
	if end := contents.ending; end != nil && end.guard == nil {
		b.add(block, decl.Pos, end)
	} else {
		b.add(block, decl.Pos, nil)
	}
}

// body reads the fields of a struct or a packet, which `bits` puts in one block.
func (b *block) body(m *mapping, fields *syntax.Node) {
	if !b.binary() || !m.has("bits") {
		b.fields(fields)
		return
	}
	order := m.take("bits")
	b.bitsBlock(model.Decl{Pos: order.Pos}, order, fields)
}

// packIfOdd makes a list a bits block of its own, if its items are u1 to u31 and it cannot be whole bytes.
func (c *checker) packIfOdd(t *model.List, order model.Endian) {
	isPlain := func(t model.Type) bool {
		number, ok := t.(*model.Int)
		if !ok || number.Enum != nil || !number.Form.Size().Fixed() {
			return false
		}
		wire, said := number.Form.Holds(), c.spellings[t]
		return !wire.Signed && wire.Bits <= 32 && !said.stored && !said.ordered
	}
	hasPrefix := t.Extent.IsCounted() && !t.Extent.Count.Apart
	if !isPlain(t.Item) || !t.Extent.IsFixed() && !t.Extent.IsCounted() || hasPrefix && !isPlain(t.Extent.Count.Int) {
		return
	}
	numbers := []*model.Int{t.Item.(*model.Int)}
	if hasPrefix {
		numbers = append(numbers, t.Extent.Count.Int)
	}
	if item := numbers[0].Form; model.IsBitForm(item) || item.Holds().Bits == 24 && model.IsBitForm(numbers[len(numbers)-1].Form) {
		for _, number := range numbers {
			number.Form = model.BitField{Scalar: number.Form.Holds()}
		}
		t.Packed, t.BitOrder = true, order
	}
}
