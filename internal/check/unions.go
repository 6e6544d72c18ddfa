package check

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// unionType returns a union for a field, whose record then holds each of its structs, or nil after an error.
func (b *block) unionType(def *definition, pos diag.Pos) model.Type {
	if !def.started {
		def.started = true
		b.union(def)
	}
	if def.union == nil {
		return nil
	}
	for i, caseDef := range def.cases {
		t := b.recordType(caseDef, pos)
		if t == nil {
			return nil
		}
		def.union.Cases[i].Struct = t.(*model.Struct)
	}
	return def.union
}

// union reads the keys and finds the structs, without building them. It leaves def.union nil after an error.
func (c *checker) union(def *definition) {
	errorsBefore := c.diags.Errors()
	union := &model.Union{Decl: def.Decl}
	keys, structs := map[int]diag.Pos{}, map[*definition]diag.Pos{}
	for _, pair := range c.pairs(def.node, "a mapping from keys to structs, such as {0: Damage, 1: Heal}") {
		if pair.Key.Text == "doc" {
			union.Doc = (&mapping{c: c, rest: []syntax.Pair{pair}}).doc()
			continue
		}
		key, ok := c.bounded(pair.Key, "a union key", math.MinInt32, math.MaxInt32)
		if first, repeated := keys[key]; ok && repeated {
			c.errorf(pair.Key.Pos, "the key %d already has a struct, on %v", key, diag.Related(first))
		}
		caseDef := c.unionCase(pair.Value)
		if first, repeated := structs[caseDef]; caseDef != nil && repeated {
			c.errorf(pair.Value.Pos, "%s already has a key, on %v", caseDef.Name, diag.Related(first))
		}
		keys[key], structs[caseDef] = pair.Key.Pos, pair.Value.Pos
		union.Cases, def.cases = append(union.Cases, &model.UnionCase{Key: int32(key)}), append(def.cases, caseDef)
	}
	if len(union.Cases) == 0 && c.diags.Errors() == errorsBefore {
		c.errorf(def.Pos, "a union needs at least one struct")
	}
	if c.diags.Errors() == errorsBefore && !slices.Contains(def.cases, nil) {
		def.union = union
	}
}

func (c *checker) unionCase(node *syntax.Node) *definition {
	name, ok := c.text(node, "the name of a struct")
	switch def := c.named(name, node.Pos); {
	case !ok:
	case def == nil && !isBuiltinType(name):
		c.unknownType(name, node.Pos)
	case def == nil || def.kind != structKind || def.inPlace:
		c.errorf(node.Pos, "a union holds only structs from `structs`, and %s is not one", name)
	default:
		return def
	}
	return nil
}
