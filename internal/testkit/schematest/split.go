package schematest

import (
	"math/bits"

	"github.com/pktgen/pktgen/internal/model"
)

// cutWord returns contiguous masks that cover a word, in any order.
func (g *generator) cutWord(width int) []uint64 {
	var masks []uint64
	for at := 0; at < width; {
		n := min(width-at, pick(g, []int{1, 1, g.between(2, 8), g.between(1, width), width / 2}))
		masks = append(masks, model.Scalar{Bits: n}.Mask()<<at)
		at += n
	}
	g.rand.Shuffle(len(masks), func(i, j int) { masks[i], masks[j] = masks[j], masks[i] })
	return masks
}

// split returns a split word. If owed is not nil, one part is that count.
func (g *generator) split(s *scope, owed *count) (*node, shape) {
	whole := g.wireUnsigned()
	parts := sequence()
	for masks := g.cutWord(whole.Bits); len(masks) > 0; {
		mask, width, pieces := wordf("0x%X", masks[0]), bits.OnesCount64(masks[0]), 1
		if len(masks) > 1 && g.oneIn(5) {
			mask, width, pieces = sequence(mask, wordf("0x%X", masks[1])), width+bits.OnesCount64(masks[1]), 2
		}
		masks = masks[pieces:]
		wire := model.Scalar{Bits: width}
		if owed != nil && (width > 2 || len(masks) == 0) {
			owed.most = wire.Mask()
			parts.items = append(parts.items, field(owed.name, typed(wire.Storage().String()).set("mask", mask)))
			owed = nil
			continue
		}
		name, part := g.part(s, wire)
		parts.items = append(parts.items, field(name, g.documented(part.set("mask", mask))))
	}
	return g.documented(g.anyEndian(options("split", word(whole.String())).set("into", parts), whole.Bits)), exactly(bytesOf(whole))
}

func (g *generator) part(s *scope, wire model.Scalar) (string, *node) {
	switch choice := g.rand.IntN(8); {
	case choice == 0:
		return g.blankOrName(s), typed("pad")
	case choice == 1:
		return g.blankOrName(s), typed(wire.Storage().String()).set("const", word(g.spell(g.within(wire.Range()))))
	case wire.Bits == 1 && choice > 3:
		name := g.fieldName(s)
		s.see(variable{name: name})
		return name, typed("bool")
	}
	t := g.integer()
	if t.Bits < wire.Bits {
		t = integer{Scalar: model.Scalar{Bits: wire.Storage().Bits, Signed: g.oneIn(4)}}
	}
	wire.Signed = t.Signed
	name, n := g.fieldName(s), typed(t.name())
	s.see(variable{name: name, integer: &t, values: g.limit(n, t, g.offset(n, t, wire))})
	return name, g.secret(n)
}
