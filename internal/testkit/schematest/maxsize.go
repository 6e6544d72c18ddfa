package schematest

import (
	"math/rand/v2"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// limitSizes gives some packets, or the whole schema, a maxSize that some of their values reach.
func (g *generator) limitSizes(s *model.Schema) {
	random, ofSchema, largest := rand.New(rand.NewPCG(g.rand.Uint64(), 0)), g.oneIn(5), 0
	for i, p := range s.Packets {
		isOwn := g.oneIn(5)
		if !isOwn && !ofSchema {
			continue
		}
		c, _ := sample.Random(random, s, p)
		size := max(1, len(c.Bytes)+pick(g, []int{0, 0, 1, 20, 300}))
		for _, h := range p.Headers {
			size = max(size, model.SizesWithinLimits(nil).Packet(h).Min)
		}
		switch {
		case p.Compressed: // compressors differ, so targets would not agree on what is too large
			g.packets.items[i].set("maxSize", word("1 MiB"))
		case isOwn:
			g.packets.items[i].set("maxSize", wordf("%d", size))
		default:
			largest = max(largest, size)
		}
	}
	if ofSchema {
		g.root.set("maxSize", wordf("%d", max(largest, 64)))
	}
}
