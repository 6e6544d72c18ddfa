// Package messagepack prints data classes for MessagePack-CSharp.
package messagepack

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// output is one output of the messagepack target.
type output struct {
	gen.Selection
	schema *model.Schema
	names  names.DTO

	packetsNamespace, typesNamespace string
}

// Generate writes partial classes in C# 9 for MessagePack-CSharp to serialize.
func Generate(s *model.Schema, options gen.Options) ([]gen.File, error) {
	o, err := prepare(s, options)
	if err != nil {
		return nil, err
	}
	files := []gen.File{o.packetsFile()}
	if o.hasTypes() {
		files = append(files, o.typesFile())
	}
	files = append(files, o.serializerFile())
	if !options.SelfTest {
		return files, nil
	}
	selfTest, err := o.selfTestFile()
	if err != nil {
		return nil, err
	}
	return append(files, selfTest), nil
}

func prepare(s *model.Schema, options gen.Options) (o *output, err error) {
	switch s.Encoding {
	case model.MessagePack:
	case model.Binary:
		return nil, fmt.Errorf("the messagepack target needs a schema with `encoding: msgpack`, and %s is binary: use csharp, runuo or modernuo", s.Name)
	}
	if err := cs.CheckPrefix(options.Prefix); err != nil {
		return nil, err
	}
	o = &output{schema: s, names: names.DTO{Prefix: options.Prefix}}
	o.Selection, err = gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	namespace := cmp.Or(options.Namespace, names.Pascal(s.Name))
	o.packetsNamespace, err = cs.Namespace(namespace)
	if err != nil {
		return nil, err
	}
	o.typesNamespace, err = cs.Namespace(cmp.Or(options.TypesNamespace, namespace))
	if err != nil {
		return nil, err
	}
	return o, o.checkNames()
}

// checkNames finds the clashes that the options cause. The checker has found the rest.
func (o *output) checkNames() error {
	full := []string{o.packetsNamespace + "." + o.names.Union(o.schema), o.packetsNamespace + "." + o.names.Serializer(o.schema)}
	for _, p := range o.Packets {
		full = append(full, o.packetsNamespace+"."+o.names.Type(p.Name))
	}
	for _, r := range o.Structs {
		full = append(full, o.typesNamespace+"."+o.names.Type(r.Name))
	}
	for _, e := range o.Enums {
		full = append(full, o.typesNamespace+"."+o.names.Type(e.Name))
	}
	for _, u := range o.Unions {
		full = append(full, o.typesNamespace+"."+o.names.Interface(u.Name))
	}
	for _, name := range full {
		if strings.HasPrefix(o.packetsNamespace+".", name+".") || strings.HasPrefix(o.typesNamespace+".", name+".") {
			return fmt.Errorf("%s would be both a type and a namespace: choose another namespace, or a prefix", name)
		}
	}
	return nil
}

func (o *output) hasTypes() bool { return len(o.Enums)+len(o.Structs) > 0 }

// fileName ends in .g.cs, so that the other halves of the partial types can have the plain names.
func (o *output) fileName(part string) string { return o.names.Type(o.schema.Name) + part + ".g.cs" }

// start opens a file and its namespace.
func (o *output) start(namespace string, usings []string) *cs.Printer {
	p := cs.NewFile(gen.Marker(o.schema, "messagepack"))
	p.Line("#nullable enable")
	p.Line("#pragma warning disable CS1591 // Only what the schema documents has a comment.")
	p.Gap()
	for _, using := range usings {
		p.Linef("using %s;", using)
	}
	p.Gap()
	p.Open("namespace %s", namespace)
	if namespace != o.typesNamespace && o.hasTypes() {
		// In here it wins over the project's global usings, which may also have a Timer or an Action.
		p.Linef("using global::%s;", o.typesNamespace)
		p.Gap()
	}
	return p
}

// usingsOf returns the namespace of List and Dictionary, if a record has one.
func usingsOf(records []*model.Record) (usings []string) {
	for _, r := range records {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) {
				if isGenericCollection(t) {
					usings = []string{"System.Collections.Generic"}
				}
			})
		}
	}
	return usings
}

func isGenericCollection(t model.Type) bool {
	switch t := t.(type) {
	case *model.Map:
		return true
	case *model.List:
		return !t.Array
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return false
}

// printSource prints C# that is kept in a file.
func printSource(p *cs.Printer, source string) {
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" {
			p.Gap()
		} else {
			p.Line(line)
		}
	}
}

func (o *output) packetRecords() (records []*model.Record) {
	for _, packet := range o.Packets {
		records = append(records, packet.Record)
	}
	return records
}

// envelope returns the packets as the union that they are to the library.
func (o *output) envelope() *model.Union {
	all := &model.Union{UnionDecl: &model.UnionDecl{Decl: model.Decl{Name: o.schema.Union}}}
	for _, packet := range o.Packets {
		all.Cases = append(all.Cases, &model.UnionCase{Key: packet.Key, Struct: &model.Struct{Record: packet.Record}})
	}
	return all
}

func (o *output) packetsFile() gen.File {
	p := o.start(o.packetsNamespace, usingsOf(o.packetRecords()))
	var interfaces []string
	if !o.schema.Bare {
		interfaces = []string{o.names.Union(o.schema)}
		p.Doc(o.schema.Doc, "Write and read packets through "+o.names.Serializer(o.schema)+", which checks them.")
		o.union(p, o.envelope())
	}
	for _, packet := range o.Packets {
		p.Gap()
		p.Doc(packet.Doc, senders[packet.From])
		o.record(p, packet.Record, interfaces)
	}
	return p.File(o.fileName("Packets"))
}

var senders = map[model.Direction]string{
	model.FromServer: "Sent by the server.",
	model.FromClient: "Sent by the client.",
	model.FromBoth:   "Sent by either side.",
}

func (o *output) typesFile() gen.File {
	p := o.start(o.typesNamespace, usingsOf(o.Structs))
	for _, e := range o.Enums {
		p.Enum(o.names.Type(e.Name), e)
	}
	interfaces := map[*model.Record][]string{}
	for _, u := range o.Unions {
		p.Gap()
		p.Doc(u.Doc)
		o.union(p, u)
		for _, c := range u.Cases {
			interfaces[c.Struct.Record] = append(interfaces[c.Struct.Record], o.names.Interface(u.Name))
		}
	}
	for _, r := range o.Structs {
		p.Gap()
		p.Doc(r.Doc)
		o.record(p, r, interfaces[r])
	}
	return p.File(o.fileName("Types"))
}
