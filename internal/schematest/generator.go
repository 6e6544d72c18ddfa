package schematest

import (
	"math/rand/v2"

	"github.com/pktgen/pktgen/internal/model"
)

// generator builds one schema. It keeps to the language's rules by itself, except that it
// does not know which names the targets keep for themselves.
type generator struct {
	rand  *rand.Rand
	names []string

	root, packets *node

	types   nameSet
	enums   []*enum
	named   []namedType
	context []variable

	contextTests int  // how many constants the contexts have been compared with
	contextSpent bool // more would pass the limit on a packet's layouts
}

func generate(encoding model.Encoding, seed uint64, names []string) *generator {
	g := &generator{rand: rand.New(rand.NewPCG(seed, uint64(encoding))), names: names, packets: table(), types: nameSet{}}
	g.root = g.documented(table().set("pktgen", word("1")).set("protocol", wordf("%s%d", encoding, uint32(seed))))
	if encoding == model.MessagePack {
		g.msgpackSchema()
	} else {
		g.binarySchema()
	}
	return g
}

func (g *generator) yaml() []byte {
	p := printer{rand: g.rand}
	p.block(g.root, "")
	return []byte(p.String())
}

func (g *generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

// between returns a number from least to most, both included.
func (g *generator) between(least, most int) int { return least + g.rand.IntN(most-least+1) }

func pick[T any](g *generator, from []T) T { return from[g.rand.IntN(len(from))] }

func (g *generator) direction() *node { return word(pick(g, []string{"server", "client", "both"})) }
