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

// dtoOutput is one output of the messagepack target.
type dtoOutput struct {
	gen.Selection
	schema *model.Schema
	names  names.DTO

	packetsNamespace, typesNamespace string
}

// MessagePack writes partial classes in C# 9 for MessagePack-CSharp to serialize.
func MessagePack(s *model.Schema, options gen.Options) ([]gen.File, error) {
	o, err := dtoPrepare(s, options)
	if err != nil {
		return nil, err
	}
	files := []gen.File{o.packetsFile()}
	if o.hasTypes() {
		files = append(files, o.typesFile())
	}
	if options.SelfTest {
		files = append(files, o.selfTestFile())
	}
	return files, nil
}

func dtoPrepare(s *model.Schema, options gen.Options) (o *dtoOutput, err error) {
	if s.Encoding != model.MessagePack {
		return nil, fmt.Errorf("the messagepack target needs a schema with `encoding: msgpack`, and %s is binary: use runuo or modernuo", s.Name)
	}
	if err = checkPrefix(options.Prefix); err != nil {
		return nil, err
	}
	o = &dtoOutput{schema: s, names: names.DTO{Prefix: options.Prefix}}
	if o.Selection, err = gen.Select(s, options.Packets); err != nil {
		return nil, err
	}
	namespace := cmp.Or(options.Namespace, names.Pascal(s.Name))
	if o.packetsNamespace, err = namespaceName(namespace); err != nil {
		return nil, err
	}
	if o.typesNamespace, err = namespaceName(cmp.Or(options.TypesNamespace, namespace)); err != nil {
		return nil, err
	}
	return o, o.checkNames()
}

// checkNames finds the clashes that the options cause. The checker has found the rest.
func (o *dtoOutput) checkNames() error {
	seen := map[[2]string]string{}
	for _, claim := range o.names.Claims(o.schema) {
		key := [2]string{claim.Scope, claim.Name}
		if first, taken := seen[key]; taken {
			return fmt.Errorf("with the prefix %q, %s and %s are both %s in C#: choose another prefix", o.names.Prefix, first, claim.What, claim.Name)
		}
		seen[key] = claim.What
	}
	full := []string{o.packetsNamespace + "." + o.names.Union(o.schema)}
	for _, p := range o.Packets {
		full = append(full, o.packetsNamespace+"."+o.names.Type(p.Name))
	}
	for _, r := range o.Structs {
		full = append(full, o.typesNamespace+"."+o.names.Type(r.Name))
	}
	for _, e := range o.Enums {
		full = append(full, o.typesNamespace+"."+o.names.Type(e.Name))
	}
	for _, name := range full {
		if strings.HasPrefix(o.packetsNamespace+".", name+".") || strings.HasPrefix(o.typesNamespace+".", name+".") {
			return fmt.Errorf("%s would be both a type and a namespace: choose another namespace, or a prefix", name)
		}
	}
	return nil
}

func (o *dtoOutput) hasTypes() bool { return len(o.Enums)+len(o.Structs) > 0 }

// fileName ends in .g.cs, so that the other halves of the partial types can have the plain names.
func (o *dtoOutput) fileName(part string) string { return o.names.Type(o.schema.Name) + part + ".g.cs" }

// start opens a file and its namespace.
func (o *dtoOutput) start(namespace string, usings []string) *printer {
	p := newFile(gen.Marker(o.schema, "messagepack"))
	p.line("#nullable enable")
	p.line("#pragma warning disable CS1591 // Only what the schema documents has a comment.")
	p.gap()
	for _, using := range usings {
		p.linef("using %s;", using)
	}
	p.gap()
	p.open("namespace %s", namespace)
	if namespace != o.typesNamespace && o.hasTypes() {
		// In here it wins over the project's global usings, which may also have a Timer or an Action.
		p.linef("using global::%s;", o.typesNamespace)
		p.gap()
	}
	return p
}

// dtoUsings returns the namespaces that some declarations need.
func dtoUsings(enums []*model.Enum, records []*model.Record) []string {
	var usings []string
	if slices.ContainsFunc(enums, func(e *model.Enum) bool { return e.Flags }) {
		usings = append(usings, "System")
	}
	for _, r := range records {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) {
				switch t.(type) {
				case *model.List, *model.Map:
					usings = append(usings, "System.Collections.Generic")
				}
			})
		}
	}
	if len(records) > 0 {
		usings = append(usings, "MessagePack")
	}
	return slices.Compact(usings)
}

func (o *dtoOutput) packetsFile() gen.File {
	var records []*model.Record
	for _, packet := range o.Packets {
		records = append(records, packet.Record)
	}
	p := o.start(o.packetsNamespace, dtoUsings(nil, records))
	union := o.names.Union(o.schema)
	p.doc(o.schema.Doc, "Serialize a packet as "+union+", not as its own class, so that its key is written.")
	for _, packet := range o.Packets {
		p.linef("[Union(%d, typeof(%s))]", packet.Key, o.names.Type(packet.Name))
	}
	p.open("public partial interface %s", union)
	p.close()
	for _, packet := range o.Packets {
		p.gap()
		p.doc(packet.Doc, dtoSenders[packet.From])
		o.record(p, packet.Record, " : "+union)
	}
	return p.file(o.fileName("Packets"))
}

var dtoSenders = map[model.Direction]string{
	model.FromServer: "Sent by the server.",
	model.FromClient: "Sent by the client.",
	model.FromBoth:   "Sent by either side.",
}

func (o *dtoOutput) typesFile() gen.File {
	p := o.start(o.typesNamespace, dtoUsings(o.Enums, o.Structs))
	for _, e := range o.Enums {
		p.enum(o.names.Type(e.Name), e, "Flags")
	}
	for _, r := range o.Structs {
		p.gap()
		p.doc(r.Doc)
		o.record(p, r, "")
	}
	return p.file(o.fileName("Types"))
}

func (o *dtoOutput) record(p *printer, r *model.Record, bases string) {
	name := o.names.Type(r.Name)
	p.line("[MessagePackObject]")
	if r.ValueType {
		p.open("public partial struct %s", name)
	} else {
		p.open("public partial class %s%s", name, bases)
		// Otherwise a constructor in another part of the class would be chosen, and would skip the initializers.
		p.line("[SerializationConstructor]")
		p.linef("public %s() { }", name)
	}
	for _, m := range r.Members {
		o.property(p, m)
	}
	p.close()
}

func (o *dtoOutput) property(p *printer, m *model.Member) {
	annotated := !dtoHoldsNullReferences(m.Type)
	name, typeName, initializer := o.names.Property(m), o.typeName(m.Type, annotated), ""
	switch {
	case m.Owner.ValueType && dtoIsReference(m.Type) && annotated:
		typeName += "?" // a C# 9 struct has no initializers, so this starts as null
	case !m.Owner.ValueType && !dtoStartsAs(m.Type, m.DefaultValue()):
		initializer = " = " + dtoValues{o, o.hiddenIn(m.Owner)}.spell(m.Type, m.DefaultValue()) + ";"
	}
	p.gap()
	if !annotated {
		p.line("#nullable disable // Items may be null, but saying so makes the 3.1.4 source generator warn.")
		defer p.line("#nullable enable")
	}
	p.doc(m.Doc, dtoLimits(m.Type))
	p.linef("[Key(%d)]", m.Key)
	p.linef("%s %s %s { get; set; }%s", fieldModifiers(name), typeName, name, initializer)
}

// hiddenIn returns the names that do not mean an enum in an initializer of r. A property
// may have the name of its own type, but not that of another.
func (o *dtoOutput) hiddenIn(r *model.Record) func(string) bool {
	return func(name string) bool {
		return names.CSharpHides(name) || slices.ContainsFunc(r.Members, func(m *model.Member) bool {
			return o.names.Property(m) == name && o.typeName(m.Type, true) != name
		})
	}
}

// typeName spells a type. Unless it is annotated, a nullable reference has no question mark.
func (o *dtoOutput) typeName(t model.Type, annotated bool) string {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return o.names.Type(t.Enum.Name)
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
		return "List<" + o.typeName(t.Item, annotated) + ">"
	case *model.Map:
		return "Dictionary<" + o.typeName(t.Key, annotated) + ", " + o.typeName(t.Value, annotated) + ">"
	case *model.Nullable:
		if !annotated && dtoIsReference(t.Elem) {
			return o.typeName(t.Elem, annotated)
		}
		return o.typeName(t.Elem, annotated) + "?"
	}
	return o.names.Type(model.RecordOf(t).Name)
}

// dtoLimits states a number's min and max, which nothing in a data class enforces.
func dtoLimits(t model.Type) string {
	var limits []string
	switch t := t.(type) {
	case *model.Nullable:
		return dtoLimits(t.Elem)
	case *model.Int:
		if t.Allowed.Min != t.Member.Range().Min {
			limits = append(limits, "at least "+t.Allowed.Min.String())
		}
		if t.Allowed.Max != t.Member.Range().Max {
			limits = append(limits, "at most "+t.Allowed.Max.String())
		}
	case *model.Float:
		if t.Min != nil {
			limits = append(limits, "at least "+strings.TrimRight(floatLiteral(t, *t.Min), "fd"))
		}
		if t.Max != nil {
			limits = append(limits, "at most "+strings.TrimRight(floatLiteral(t, *t.Max), "fd"))
		}
	}
	if len(limits) == 0 {
		return ""
	}
	return "A sender keeps it " + strings.Join(limits, " and ") + "."
}
