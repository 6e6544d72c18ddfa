package schematest

import (
	"fmt"
	"math/rand/v2"

	"github.com/pktgen/pktgen/internal/model"
)

// generator builds one schema. It keeps to the language's rules by itself, except that it
// does not know which names the targets keep for themselves.
type generator struct {
	rand  *rand.Rand
	names []string

	root, packets *node
	library

	types     nameSet
	enums     []*enum
	closed    []*enum // only for members, since a constant or an opcode would need a name
	odd       []*enum // only for bits blocks
	named     []namedType
	converted []*converted
	unions    []union  // of a binary schema
	structs   []string // MessagePack: those that a union may hold
	context   []variable
	trees     []namedType // those that no packet holds yet
	datagram  bool
	stateful  bool // every packet has a `when`
	namedKeys bool

	place   place // of the fields that are being chosen
	inFrame bool
	widths  []int       // those that no number has had since all were last dealt
	changes []namedType // the structs whose changes no packet holds yet

	contextTests int  // how many constants the contexts have been compared with
	contextSpent bool // more would pass the limit on a packet's layouts
}

func generate(encoding model.Encoding, seed uint64, names []string) *generator {
	g := &generator{rand: rand.New(rand.NewPCG(seed, uint64(encoding))), names: names, packets: table(), types: nameSet{}}
	g.root = g.documented(table().set("pktgen", word("1")).set("protocol", wordf("%s%d", encoding, uint32(seed))))
	if g.oneIn(4) {
		g.root.set("maxMemory", word(pick(g, []string{"32 MiB", "100000000"})))
	}
	if g.oneIn(4) {
		g.root.set("maxDepth", word("7"))
	}
	if g.oneIn(3) {
		g.qualifier = libraryName + "."
	}
	if encoding == model.MessagePack {
		g.msgpackSchema()
	} else {
		g.binarySchema()
	}
	return g
}

// yaml returns the schema as one file, which holds what it would otherwise import.
func (g *generator) yaml() []byte { return unqualified(g.print(g.root)) }

func (g *generator) print(root *node) []byte {
	p := printer{rand: g.rand}
	p.block(root, "")
	return []byte(p.String())
}

// section returns a mapping at the top level, and adds it if it is not there.
func (g *generator) section(key string) *node {
	if !g.root.has(key) {
		g.root.set(key, table())
	}
	return g.root.get(key)
}

// aliased sometimes gives a type a name, and returns that name in its place.
func (g *generator) aliased(t *node) *node {
	if !g.oneIn(6) {
		return t
	}
	aliases := g.section("types")
	name := fmt.Sprintf("%sAlias%dq", g.qualifier, len(aliases.keys))
	aliases.set(name, t)
	return typed(name)
}

func (g *generator) oneIn(n int) bool { return g.rand.IntN(n) == 0 }

// between returns a number from least to most, both included.
func (g *generator) between(least, most int) int { return least + g.rand.IntN(most-least+1) }

func pick[T any](g *generator, from []T) T { return from[g.rand.IntN(len(from))] }

func (g *generator) direction() *node { return word(pick(g, []string{"server", "client", "both"})) }
