// Package codec prints the data types, the encoders and the decoders of a binary schema. It knows no shard's handlers.
package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// DefaultNamespace can be shared by all protocols, since every type holds the prefix.
const DefaultNamespace = "Pktgen"

// Output prints the files of one output that all binary targets have.
type Output struct {
	gen.Selection
	names.Shard
	Schema    *model.Schema
	Target    Target
	Namespace string

	// The codec's private members are printed only if something needs them.
	members     map[any]string // the name of each, by a key that says what it does
	memberNames map[string]bool
	unprinted   []func(*cs.Printer)

	lowering      *lower.Lowering
	refilling     *lower.Lowering // for DecodeInto
	selected      map[*model.Packet]bool
	decodesToSize bool // so a reader counts the blocks that it is in
	recordBytes   map[*model.Record]int
	references    map[*model.Record]bool // see holdsReferences
	overwriters   map[lower.Key]bool     // see overwritesAll
}

// New checks the options against the schema.
func New(s *model.Schema, options gen.Options, target Target) (*Output, error) {
	if s.Encoding.SelfDescribing() {
		return nil, fmt.Errorf("target %s needs a binary schema, and %s is %s: use target messagepack", target, s.Name, s.Encoding)
	}
	if err := cs.CheckPrefix(options.Prefix); err != nil {
		return nil, err
	}
	namespace, err := cs.Namespace(cmp.Or(options.Namespace, DefaultNamespace))
	if err != nil {
		return nil, err
	}
	selection, err := gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	g := &Output{Selection: selection, Shard: names.ShardOf(s, options.Prefix), Schema: s, Target: target, Namespace: namespace}
	g.members, g.memberNames, g.recordBytes = map[any]string{}, map[string]bool{}, map[*model.Record]int{}
	g.selected, g.references, g.overwriters = map[*model.Packet]bool{}, map[*model.Record]bool{}, map[lower.Key]bool{}
	g.lowering, g.refilling = target.lowering(g.Packets, lower.DropClears), target.lowering(g.Packets)
	for _, packet := range g.Packets {
		g.selected[packet] = true
		for _, h := range packet.Headers {
			g.decodesToSize = g.decodesToSize || target == Plain && lower.FramingOf(s, h).Decodes
		}
	}
	for _, e := range g.Enums { // which a member must not hide
		g.memberNames[g.Type(e.Name)] = true
	}
	return g, g.checkNames()
}

// checkNames finds the clashes that the options bring. The checker has dealt with those of the defaults.
func (g *Output) checkNames() error {
	type place struct{ scope, name string }
	taken := map[place]string{}
	for _, claim := range g.Claims(g.Schema) {
		key := place{claim.Scope, claim.Name}
		if other, ok := taken[key]; ok {
			return fmt.Errorf("with the prefix %s, %s and %s are both %s in C#: choose another prefix", g.Prefix, other, claim.What, claim.Name)
		}
		taken[key] = claim.What
	}
	return nil
}

// need returns the name of a member of the codec. The first call with a key has it printed, later.
func (g *Output) need(key any, name string, write func(p *cs.Printer, name string)) string {
	if known, ok := g.members[key]; ok {
		return known
	}
	unique := name
	for n := 2; g.memberNames[unique]; n++ {
		unique = fmt.Sprint(name, "_", n)
	}
	g.members[key], g.memberNames[unique] = unique, true
	g.unprinted = append(g.unprinted, func(p *cs.Printer) { write(p, unique) })
	return unique
}

// printNeeded prints the members that are needed, which may need more.
func (g *Output) printNeeded(p *cs.Printer) {
	for len(g.unprinted) > 0 {
		next := g.unprinted[0]
		g.unprinted = g.unprinted[1:]
		next(p)
	}
}

// NewFile starts a file and opens the namespace.
func (g *Output) NewFile(usings ...string) *cs.Printer {
	if g.hasGrowableLists() {
		usings = sortUsings(append(usings, "System.Collections.Generic"))
	}
	p := cs.NewFile(gen.Marker(g.Schema, string(g.Target)), usings...)
	p.Open("namespace %s", g.Namespace)
	return p
}

// SentBy returns the output's packets that one side sends.
func (g *Output) SentBy(side model.Direction) []*model.Packet {
	return slices.DeleteFunc(slices.Clone(g.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
}

// Records returns the structs and then the packets' bodies.
func (g *Output) Records() []*model.Record {
	records := slices.Clone(g.Structs)
	for _, p := range g.Packets {
		records = append(records, p.Record)
	}
	return records
}

// TypeName returns the C# type of a member.
func (g *Output) TypeName(t model.Type) string {
	switch t := t.(type) {
	case nil:
		return g.Support("Version")
	case *model.Int:
		if t.Enum != nil {
			return g.Type(t.Enum.Name)
		}
		return cs.ScalarType(t.Member)
	case *model.Bool:
		return "bool"
	case *model.Float:
		return cs.FloatType(t)
	case *model.Text:
		return "string"
	case *model.Bytes:
		return "byte[]"
	case *model.List:
		if !t.Array {
			return "List<" + g.TypeName(t.Item) + ">"
		}
		return g.TypeName(t.Item) + "[]"
	case *model.Struct, *model.Nested:
		return g.Type(model.RecordOf(t).Name)
	case *model.Nullable:
		if g.isReference(t) {
			return g.TypeName(t.Elem)
		}
		return g.TypeName(t.Elem) + "?"
	case *model.Union:
		return g.Union(t.Name)
	case *model.GUID:
		return "global::System.Guid"
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// isReference reports whether C# holds a value by a reference. For a nullable, that is whether it needs no question mark.
func (g *Output) isReference(t model.Type) bool {
	t = model.NotNull(t)
	if r := model.RecordOf(t); r != nil {
		return !g.Target.IsStruct(r)
	}
	_, isUnion := t.(*model.Union)
	return isUnion || model.ExtentOf(t) != nil
}

// qualified returns the name of one of the output's types that no member can hide.
func (g *Output) qualified(typeName string) string { return "global::" + g.Namespace + "." + typeName }

// Declaration starts a part of a record's type.
func (g *Output) Declaration(r *model.Record) string {
	if g.Target.IsStruct(r) {
		return "public partial struct " + g.Type(r.Name)
	}
	return "public sealed partial class " + g.Type(r.Name)
}

// ValueParameter declares a record that is only read. Where the language has `in`, that spares a struct its copy.
func (g *Output) ValueParameter(r *model.Record, name string) string {
	if g.Target.IsStruct(r) && g.Target != RunUO {
		return "in " + g.Type(r.Name) + " " + name
	}
	return g.Type(r.Name) + " " + name
}

// ByReference turns a parameter or an argument into one through which a record can be changed.
func (g *Output) ByReference(r *model.Record, text string) string {
	if g.Target.IsStruct(r) {
		return "ref " + text
	}
	return text
}
