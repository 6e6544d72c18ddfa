package spell

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// ValueBehind returns the value of a nullable that is not nil. A struct's methods take the pointer itself.
func ValueBehind(t *model.Nullable, value jen.Code) jen.Code {
	if IsPointer(t) && model.RecordOf(t.Elem) == nil {
		return jen.Op("*").Add(value)
	}
	return value
}

// KeyOrder returns what the names of the helpers that sort a map say about its keys: nothing if < compares them.
func KeyOrder(t *model.Map) string {
	if _, isGUID := t.Key.(*model.GUID); isGUID {
		return "GUID"
	}
	return ""
}

// TypeWords spells a type as a part of an identifier.
func TypeWords(t model.Type) string {
	switch t := t.(type) {
	case *model.List:
		return "ListOf" + TypeWords(t.Item)
	case *model.Map:
		return "MapOf" + TypeWords(t.Key) + "To" + TypeWords(t.Value)
	case *model.Nullable:
		return "Nullable" + TypeWords(t.Elem)
	case *model.Struct:
		return names.Go(t.Record.Name)
	case *model.Int:
		if t.Enum != nil {
			return names.Go(t.Enum.Name)
		}
		if t.Member.Signed {
			return "Int" + strconv.Itoa(t.Member.Bits)
		}
		return "Uint" + strconv.Itoa(t.Member.Bits)
	case *model.Float:
		return "Float" + strconv.Itoa(t.Bits)
	case *model.Bool:
		return "Bool"
	case *model.Text:
		return "String"
	case *model.Bytes:
		return "Bytes"
	case *model.Any:
		return "Any"
	case *model.Timestamp:
		return "Timestamp"
	case *model.GUID:
		return "GUID"
	case *model.Union:
		return "UnionOf" + names.Go(t.Name)
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

// Type returns the type that holds a value of t.
func Type(t model.Type) *jen.Statement {
	switch t := t.(type) {
	case *model.Int:
		if t.Enum != nil {
			return jen.Id(names.Go(t.Enum.Name))
		}
		return ScalarType(t.Member)
	case *model.Bool:
		return jen.Bool()
	case *model.Float:
		return jen.Id("float" + strconv.Itoa(t.Bits))
	case *model.Text:
		return jen.String()
	case *model.Bytes, *model.Any:
		return jen.Index().Byte()
	case *model.List:
		return jen.Index().Add(Type(t.Item))
	case *model.Map:
		return jen.Map(Type(t.Key)).Add(Type(t.Value))
	case *model.Nullable:
		if IsPointer(t) {
			return jen.Op("*").Add(Type(t.Elem))
		}
		return Type(t.Elem)
	case *model.Union:
		return jen.Id(names.Go(t.Name))
	case *model.Timestamp:
		return jen.Qual("time", "Time")
	case *model.GUID:
		return jen.Id("GUID")
	case *model.Struct, *model.Nested:
		return jen.Id(names.Go(model.RecordOf(t).Name))
	default:
		panic(model.Unhandled{Case: t})
	}
}

// IsPointer reports whether nil takes a pointer. A slice or a map has a nil of its own.
func IsPointer(t *model.Nullable) bool {
	switch t.Elem.(type) {
	case *model.Bytes, *model.List, *model.Map, *model.Union, *model.Any:
		return false
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Struct, *model.Nested, *model.Nullable, *model.Timestamp, *model.GUID:
		return true
	default:
		panic(model.Unhandled{Case: t.Elem})
	}
}

// ScalarType returns the smallest integer type that holds s.
func ScalarType(s model.Scalar) *jen.Statement {
	name := "int" + strconv.Itoa(s.Storage().Bits)
	if !s.Signed {
		name = "u" + name
	}
	return jen.Id(name)
}

func PointerType(r *model.Record) *jen.Statement { return jen.Op("*").Id(names.Go(r.Name)) }
