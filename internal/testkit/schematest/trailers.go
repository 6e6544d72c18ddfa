package schematest

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// addTrailer gives a frame a checksum, a constant or both.
func (m frameMaker) addTrailer(f *frame) {
	for range m.between(1, 2) {
		wire := m.wireUnsigned()
		n := typed(wire.String()).set("const", word(m.spell(m.within(wire.Range()))))
		if !m.oneIn(4) {
			n, wire = m.checksum()
			f.checksum = true
			// The first key of a field is its name. A split word has none.
			if from := pick(m.generator, f.fields); m.oneIn(2) && len(from.keys) == 1 && from.keys[0] != "_" && nameable(from.keys[0]) {
				n.set("from", word(pick(m.generator, []string{from.keys[0], from.keys[0], "body"})))
			}
		}
		f.trailer, f.size = append(f.trailer, m.field(m.anyEndian(n, wire.Bits))), f.size+bytesOf(wire)
	}
}

func (g *generator) checksum() (*node, model.Scalar) {
	simple := []model.Algorithm{model.Xor8{}}
	for _, sum := range model.Sums {
		simple = append(simple, sum)
	}
	chosen := pick(g, simple)
	wire, algorithm := model.Scalar{Bits: chosen.Bits()}, word(chosen.String())
	switch g.rand.IntN(3) {
	case 0:
		name := pick(g, slices.Sorted(maps.Keys(model.NamedCRCs)))
		wire.Bits, algorithm = model.NamedCRCs[name].Width, word(name)
	case 1:
		wire = g.wireUnsigned()
		register := model.Scalar{Bits: pick(g, []int{wire.Bits, wire.Bits, g.between(3, wire.Bits)})}
		number := func(low uint64) *node { return wordf("0x%X", g.rand.Uint64()&register.Mask()|low) }
		algorithm = options("width", wordf("%d", register.Bits)).set("poly", number(1))
		for _, key := range []string{"init", "xorOut"} {
			if g.oneIn(2) {
				algorithm.set(key, number(0))
			}
		}
		if g.oneIn(2) {
			algorithm.set("reflect", word("true"))
		}
	}
	return typed(wire.String()).set("checksum", algorithm), wire
}
