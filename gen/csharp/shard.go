package csharp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// RunUO generates C# 5 for RunUO 2.x and ServUO.
func RunUO(s *model.Schema, options gen.Options) ([]gen.File, error) {
	return generateShard(s, options, runUO)
}

// ModernUO generates C# for ModernUO.
func ModernUO(s *model.Schema, options gen.Options) ([]gen.File, error) {
	return generateShard(s, options, modernUO)
}

// shardTarget is a family of servers. Its value is the target's name, and its folder under support.
type shardTarget string

const (
	runUO    shardTarget = "runuo"
	modernUO shardTarget = "modernuo"
)

// Every type holds the prefix, so all protocols can share a namespace.
const defaultShardNamespace = "Pktgen"

// shard prints one output. The two targets share the data types and the codec, and differ in how they send and receive.
type shard struct {
	gen.Selection
	names.Shard
	schema    *model.Schema
	target    shardTarget
	namespace string

	zeroTests []*model.Record // those whose IsZero the codec calls
}

func generateShard(s *model.Schema, options gen.Options, target shardTarget) ([]gen.File, error) {
	g, err := newShard(s, options, target)
	if err != nil {
		return nil, err
	}
	files := []gen.File{g.typesFile(), g.codecFile()}
	if len(g.sentBy(model.FromServer)) > 0 {
		files = append(files, g.sendFile())
	}
	if len(g.sentBy(model.FromClient)) > 0 {
		files = append(files, g.handlersFile())
	}
	if glue, needed := g.glueFile(); needed {
		files = append(files, glue)
	}
	if options.SelfTest {
		files = append(files, g.selfTestFile())
	}
	return append(files, g.supportFile()), nil
}

func newShard(s *model.Schema, options gen.Options, target shardTarget) (*shard, error) {
	if s.Encoding != model.Binary {
		return nil, fmt.Errorf("target %s needs a binary schema, and %s is %s: use target messagepack", target, s.Name, s.Encoding)
	}
	if err := checkPrefix(options.Prefix); err != nil {
		return nil, err
	}
	namespace, err := namespaceName(cmp.Or(options.Namespace, defaultShardNamespace))
	if err != nil {
		return nil, err
	}
	selection, err := gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	g := &shard{Selection: selection, Shard: names.ShardOf(s, options.Prefix), schema: s, target: target, namespace: namespace}
	return g, g.checkNames()
}

// checkNames finds the clashes that the options bring. The checker has dealt with those of the defaults.
func (g *shard) checkNames() error {
	type place struct{ scope, name string }
	taken := map[place]string{}
	for _, claim := range g.Claims(g.schema) {
		key := place{claim.Scope, claim.Name}
		if other, ok := taken[key]; ok {
			return fmt.Errorf("with the prefix %s, %s and %s are both %s in C#: choose another prefix", g.Prefix, other, claim.What, claim.Name)
		}
		taken[key] = claim.What
	}
	for _, part := range strings.Split(g.namespace, ".") {
		if names.ShardRelies(part) {
			return fmt.Errorf("the namespace %s would hide the type %s, which the output uses: choose another", g.namespace, part)
		}
	}
	return nil
}

// newFile starts a file and opens the namespace.
func (g *shard) newFile(usings ...string) *printer {
	p := newFile(gen.Marker(g.schema, string(g.target)), usings...)
	p.open("namespace %s", g.namespace)
	return p
}

func (g *shard) sentBy(side model.Direction) []*model.Packet {
	return slices.DeleteFunc(slices.Clone(g.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
}

// records returns the structs and then the packets' bodies.
func (g *shard) records() []*model.Record {
	records := slices.Clone(g.Structs)
	for _, p := range g.Packets {
		records = append(records, p.Record)
	}
	return records
}

// typeName returns the C# type of a member.
func (g *shard) typeName(t model.Type) string {
	switch t := t.(type) {
	case nil:
		return g.Support("Version")
	case *model.Int:
		if t.Enum != nil {
			return g.Type(t.Enum.Name)
		}
		return scalarType(t.Member)
	case *model.Bool:
		return "bool"
	case *model.Float:
		return floatType(t)
	case *model.Text:
		return "string"
	case *model.Bytes:
		return "byte[]"
	case *model.List:
		return g.typeName(t.Item) + "[]"
	}
	return g.Type(model.RecordOf(t).Name)
}

// valueParameter declares a record that is only read. ModernUO's are structs, which `in` spares a copy.
func (g *shard) valueParameter(r *model.Record, name string) string {
	if g.target == modernUO {
		return "in " + g.Type(r.Name) + " " + name
	}
	return g.Type(r.Name) + " " + name
}

func usesContext(r *model.Record) bool { return len(r.Breaks) > 0 }
