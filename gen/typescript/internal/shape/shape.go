// Package shape says what a schema's values are in TypeScript, and prints their types.
package shape

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Shapes knows the types of one output.
type Shapes struct {
	Schema *model.Schema
	gen.Selection
	presences lower.Presences
	tags      map[*model.Record]string
	big       map[*model.Member]bool
}

// New returns the shapes of a part of a schema. They do not depend on which part that is.
func New(s *model.Schema, selected gen.Selection) *Shapes {
	shapes := &Shapes{Schema: s, Selection: selected, presences: lower.NewPresences(s.Packets), tags: map[*model.Record]string{}, big: map[*model.Member]bool{}}
	for _, r := range s.Structs {
		maps.Copy(shapes.big, model.BigIntMembers(r))
	}
	for _, u := range s.Unions {
		for _, c := range u.Cases {
			shapes.tags[c.Struct.Record] = "$type"
		}
	}
	for _, p := range s.Packets {
		maps.Copy(shapes.big, model.BigIntMembers(p.Record))
		shapes.tags[p.Record] = "$packet"
	}
	return shapes
}

// Big is [model.IsBigInt] for a member.
func (s *Shapes) Big(m *model.Member) bool { return s.big[m] || model.IsBigInt(m.Type) }

// Presence says whether a member must have a value.
func (s *Shapes) Presence(m *model.Member) lower.Presence { return s.presences.Of(m) }

// MayLack reports whether a member may be undefined.
func (s *Shapes) MayLack(m *model.Member) bool { return s.Presence(m) != lower.Always }

// Tag returns the property that holds the name of a packet or of a union's case, and for any other record nothing.
func (s *Shapes) Tag(r *model.Record) string { return s.tags[r] }

// Type returns the type of a value whose integers are big or not.
func Type(t model.Type, big bool) string {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return names.TypeScriptEnum(t.Enum.Name)
		}
		return Integer(big)
	case *model.Bool:
		return "boolean"
	case *model.Float:
		return "number"
	case *model.Text, *model.GUID:
		return "string"
	case *model.Bytes:
		return "Uint8Array"
	case *model.List:
		if model.NotNull(t.Item) != t.Item {
			return "(" + Type(t.Item, big) + ")[]"
		}
		return Type(t.Item, big) + "[]"
	case *model.Nullable:
		return Type(t.Elem, big) + " | null"
	case *model.Struct, *model.Nested:
		return names.TypeScriptType(model.RecordOf(t).Name)
	case *model.Union:
		return names.TypeScriptType(t.Name)
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// Integer returns number or bigint.
func Integer(big bool) string {
	if big {
		return "bigint"
	}
	return "number"
}

// IsBigEnum reports whether an enum's members are bigint.
func IsBigEnum(e *model.Enum) bool { return e.Base.Bits > model.SafeBits }

// IsLiteralUnion reports whether an enum, which may be nil, has a type that takes its members alone.
func IsLiteralUnion(e *model.Enum) bool { return e != nil && e.Closed && !e.Flags }

var inherited = []string{"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}

// IsInherited reports whether every object seems to have a property of this name.
func IsInherited(name string) bool { return slices.Contains(inherited, name) }
