package schematest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/check"
)

// libraryName is the protocol that a schema imports. Nothing else in a schema has these letters.
const libraryName = "shared9"

// library is the declarations that come from an imported file. They are the first of each section.
type library struct {
	qualifier string         // goes before each name that is declared now
	entries   map[string]int // by section; nil if the schema imports nothing
	replaced  *node          // an imported packet whose place the first packet takes, or nil
}

// closeLibrary makes all that has been declared so far the imported file's.
func (g *generator) closeLibrary() {
	if g.qualifier == "" {
		return
	}
	g.qualifier, g.entries = "", map[string]int{}
	for i, key := range g.root.keys {
		g.entries[key] = len(g.root.items[i].keys)
	}
}

// replaceFirst gives the imported file a packet with the header of the schema's first.
func (g *generator) replaceFirst() {
	g.replaced = table()
	for i, key := range g.packets.items[0].keys {
		if slices.Contains([]string{"from", "frame", "opcode"}, key) {
			g.replaced.set(key, g.packets.items[0].items[i])
		}
	}
}

func unqualified(text []byte) []byte { return bytes.ReplaceAll(text, []byte(libraryName+"."), nil) }

// files returns the schema as one that imports, and the options that let the checker find the other file.
func (g *generator) files() ([]byte, check.Options) {
	own, imported := table(), table()
	for i, key := range g.root.keys {
		n, cut := g.root.items[i], g.entries[key]
		if !n.isMap {
			own.set(key, n)
			imported.set(key, n)
			continue
		}
		own.set(key, &node{isMap: true, keys: n.keys[cut:], items: slices.Clone(n.items[cut:])})
		imported.set(key, &node{isMap: true, keys: n.keys[:cut], items: n.items[:cut]})
	}
	own.set("import", sequence(word(libraryName+"_types.yaml")))
	imported.set("protocol", word(libraryName))
	if g.replaced != nil {
		imported.set("packets", field("Old9q", g.replaced))
		first := &own.get("packets").items[0]
		*first = (*first).clone().set("replaces", word(libraryName+".Old9q"))
	}
	library := unqualified(g.print(imported))
	return g.print(own), check.Options{Import: func(_, path string) (string, []byte, error) { return path, library, nil }}
}

// bothFiles spells what files returns, for a test that fails.
func bothFiles(own []byte, o check.Options) string {
	_, library, _ := o.Import("", "")
	return fmt.Sprintf("%s\n# It imports:\n%s", own, library)
}
