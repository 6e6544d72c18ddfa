package messagepack

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (o *output) union(p *cs.Printer, u *model.Union) {
	for _, c := range u.Cases {
		p.Linef("[global::MessagePack.Union(%d, typeof(%s))]", c.Key, o.names.Type(c.Struct.Record.Name))
	}
	p.Open("public partial interface %s", o.names.Interface(u.Name))
	p.Close()
}

func (o *output) record(p *cs.Printer, r *model.Record, interfaces []string) {
	name, bases := o.names.Type(r.Name), ""
	if len(interfaces) > 0 {
		bases = " : " + strings.Join(interfaces, ", ")
	}
	if r.NamedKeys && len(r.Members) == 0 {
		p.Line("[global::MessagePack.MessagePackObject(keyAsPropertyName: true)] // No key says that it is a map.")
	} else {
		p.Line("[global::MessagePack.MessagePackObject]")
	}
	if r.ValueType {
		p.Open("public partial struct %s%s", name, bases)
	} else {
		p.Open("public partial class %s%s", name, bases)
		// Otherwise a constructor in another part of the class would be chosen, and would skip the initializers.
		p.Line("[global::MessagePack.SerializationConstructor]")
		p.Linef("public %s() { }", name)
	}
	for _, m := range r.Members {
		o.property(p, m)
	}
	p.Close()
}

func (o *output) property(p *cs.Printer, m *model.Member) {
	annotated := !holdsNullReferences(m.Type)
	name, typeName, initializer := o.names.Property(m), o.typeName(m.Type, annotated), ""
	switch {
	case m.Owner.ValueType && isReference(m.Type) && annotated:
		typeName += "?" // a C# 9 struct has no initializers, so this starts as null
	case !m.Owner.ValueType && !startsAs(m.Type, m.DefaultValue()):
		initializer = " = " + speller{o, o.hiddenIn(m.Owner), annotated}.spell(m.Type, m.DefaultValue()) + ";"
	}
	p.Gap()
	if !annotated {
		p.Line("#nullable disable // Items may be null, but saying so makes the 3.1.4 source generator warn.")
		defer p.Line("#nullable enable")
	}
	p.Doc(m.Doc, limitsNote(m.Type))
	if m.Owner.NamedKeys {
		p.Linef("[global::MessagePack.Key(%s)]", cs.String(m.KeyName))
	} else {
		p.Linef("[global::MessagePack.Key(%d)]", m.Key)
	}
	p.Linef("%s %s %s { get; set; }%s", cs.FieldModifiers(name), typeName, name, initializer)
}

// isInherited reports whether a name means a method of System.Object inside any class.
func isInherited(name string) bool { return name == "Finalize" || names.CSharpHides(name) }

// hiddenIn returns the names that do not mean an enum in an initializer of r. A property
// may have the name of its own type, but not that of another.
func (o *output) hiddenIn(r *model.Record) func(string) bool {
	return func(name string) bool {
		return isInherited(name) || slices.ContainsFunc(r.Members, func(m *model.Member) bool {
			return o.names.Property(m) == name && o.typeName(m.Type, true) != name
		})
	}
}

// typeName spells a type. Unless it is annotated, a nullable reference has no question mark.
func (o *output) typeName(t model.Type, annotated bool) string {
	switch t := t.(type) {
	case *model.Int:
		model.RequireToken(t.Form)
		if t.Enum != nil {
			return o.names.Type(t.Enum.Name)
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
	case *model.Any:
		if !annotated {
			return "object"
		}
		return "object?"
	case *model.Timestamp:
		return "global::System.DateTime"
	case *model.GUID:
		return "global::System.Guid"
	case *model.Union:
		if !annotated {
			return o.names.Interface(t.Name)
		}
		return o.names.Interface(t.Name) + "?"
	case *model.List:
		if t.Array {
			return o.typeName(t.Item, annotated) + "[]"
		}
		return "List<" + o.typeName(t.Item, annotated) + ">"
	case *model.Map:
		return "Dictionary<" + o.typeName(t.Key, annotated) + ", " + o.typeName(t.Value, annotated) + ">"
	case *model.Nullable:
		if !annotated && isReference(t.Elem) {
			return o.typeName(t.Elem, annotated)
		}
		return o.typeName(t.Elem, annotated) + "?"
	case *model.Struct:
		return o.names.Type(t.Record.Name)
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

// qualified returns the name of a packet's or a struct's class that nothing can hide.
func (o *output) qualified(t *model.Struct) string {
	namespace := o.typesNamespace
	if packet := o.schema.Packet(t.Record.Name); packet != nil && packet.Record == t.Record {
		namespace = o.packetsNamespace
	}
	return "global::" + namespace + "." + o.names.Type(t.Record.Name)
}
