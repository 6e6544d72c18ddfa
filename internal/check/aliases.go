package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/syntax"
)

// alias is a name for a type with its options. Each use reads its node afresh.
type alias struct {
	nesting int // of types inside it, once it is known to be sound
	used    bool
}

// innerTypeKeys are the keys of a type whose values may name another.
var innerTypeKeys = []string{"type", "list", "map", "to", "count", "changes"}

// placeKeys say something of one field, and not of a type.
var placeKeys = []string{"fields", "role", "of", "mask", "key", "sentinel", "checksum", "from", "is", "tag"}

func (c *checker) aliases(section *syntax.Node) []*definition {
	defs := c.defineAll(section, aliasKind)
	for _, def := range defs {
		if def.node.Get("wire") != nil {
			def.kind = convertedKind
		}
	}
	for _, def := range defs {
		c.measureAlias(def)
	}
	return defs
}

// measureAlias sets def.alias, unless expanding it would be wrong or would not end.
func (c *checker) measureAlias(def *definition) {
	if def.started || def.kind != aliasKind {
		return
	}
	def.started = true
	c.expanding = append(c.expanding, def)
	nesting, ok := c.aliasNesting(def, def.node)
	c.expanding = c.expanding[:len(c.expanding)-1]
	if ok && nesting > maxAliasNesting {
		c.errorf(def.Pos, "%s nests types more than %d deep", def.Name, maxAliasNesting)
	} else if ok {
		def.alias = &alias{nesting: nesting}
	}
}

func (c *checker) aliasNesting(def *definition, node *syntax.Node) (nesting int, ok bool) {
	c.inAlias[node] = true
	if inner := c.named(node.Text, node.Pos); inner != nil && inner.kind == aliasKind {
		if slices.Contains(c.expanding, inner) {
			c.errorf(node.Pos, "the alias %s stands for itself; for a tree, let a struct hold a list of itself", inner.Name)
			return 0, false
		}
		c.measureAlias(inner)
		if inner.alias == nil {
			return 0, false
		}
		return inner.alias.nesting + 1, true
	}
	for _, pair := range node.Pairs {
		switch key := pair.Key.Text; {
		case slices.Contains(placeKeys, key):
			c.errorf(pair.Key.Pos, "an alias cannot have `%s`; write it where %s is used", key, def.Name)
			return 0, false
		case slices.Contains(innerTypeKeys, key):
			inner, ok := c.aliasNesting(def, pair.Value)
			if !ok {
				return 0, false
			}
			nesting = max(nesting, inner+1)
		}
	}
	return nesting, true
}

// expand returns the type that an alias stands for, or nil after an error.
func (c *checker) expand(def *definition) *typeSpec {
	def.alias.used = true
	spec := c.typeSpec(def.node)
	if spec != nil {
		spec.aliased = true
	}
	return spec
}

// unusedAliases tries as a field each alias that nothing else has tried.
func (c *checker) unusedAliases(defs []*definition) {
	for _, def := range defs {
		if def.alias == nil || def.alias.used {
			continue
		}
		if spec := c.typeSpec(def.node); spec != nil && spec.name == "varint" && c.binary() && c.named(spec.name, spec.namePos) == nil {
			spec.doc()
			c.countType(spec) // that word is only for counts
			continue
		}
		b := c.newRecord(def.Decl, nil)
		b.anyField(syntax.Pair{Key: &syntax.Node{Kind: syntax.Scalar, Pos: def.Pos, Text: def.Name}, Value: def.node})
	}
}
