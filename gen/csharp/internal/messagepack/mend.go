package messagepack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// The library reads nil as null, even into a property that is not nullable. The serializer puts the
// default in its place, as the other targets do, so that a peer cannot make a handler meet a null.

func hasReferences(m *model.Member) bool { return holdsReference(m.Type) }

// holdsReference reports whether a null may be out of place in a value of t, not counting the members of its records.
func holdsReference(t model.Type) bool {
	if isReference(t) {
		return true
	}
	switch t := model.NotNull(t).(type) {
	case *model.List:
		return holdsReference(t.Item)
	case *model.Map:
		return holdsReference(t.Value)
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return false
}

func (s serializer) mendMethods() {
	if len(s.mended) == 0 {
		return
	}
	s.Gap()
	s.Line("#nullable disable // These are the nulls that the types do not admit.")
	for _, r := range slices.Concat(s.packetRecords(), s.Structs) {
		if !s.mended[r] {
			continue
		}
		s.Gap()
		s.Open("private static %s Mend(%[1]s value)", s.qualified(&model.Struct{Record: r}))
		for _, m := range r.Members {
			property := "value." + s.names.Property(m)
			mended := s.mend(m.Type, property, 1)
			if text, ok := m.Default.(model.TextValue); ok && isReference(m.Type) {
				mended = property + " ?? " + cs.String(string(text))
			}
			if mended != property {
				s.Linef("%s = %s;", property, mended)
			}
		}
		s.Line("return value;")
		s.Close()
	}
	s.Gap()
	printSource(s.Printer, mendSource)
	s.Gap()
	s.Line("#nullable enable")
}

// mend returns an expression for a value with no null out of place. Depth is that of the lambdas around it.
func (s serializer) mend(t model.Type, value string, depth int) string {
	if nullable, ok := t.(*model.Nullable); ok {
		held := fmt.Sprint("held", depth)
		if _, isUnion := nullable.Elem.(*model.Union); isUnion {
			return s.mendInside(nullable.Elem, value, depth)
		}
		if mended := s.mendInside(nullable.Elem, held, depth+1); mended != held {
			return fmt.Sprintf("%s switch { { } %s => %s, _ => %[1]s }", value, held, mended)
		}
		return value
	}
	return s.mendInside(t, orEmpty(t, value), depth)
}

// orEmpty returns an expression that gives an empty value in place of a null.
func orEmpty(t model.Type, value string) string {
	switch t := t.(type) {
	case *model.Text:
		return value + ` ?? ""`
	case *model.Bytes:
		return cs.Call("OrEmpty", value)
	case *model.List:
		if t.Array {
			return cs.Call("OrEmpty", value)
		}
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	if isReference(t) {
		return value + " ?? new()"
	}
	return value
}

// mendInside is mend for a value that is not null, unless it is a union.
func (s serializer) mendInside(t model.Type, value string, depth int) string {
	item := fmt.Sprint("item", depth)
	each := func(itemType model.Type) string {
		if mended := s.mend(itemType, item, depth+1); mended != item {
			return cs.Call("MendEach", value, item+" => "+mended)
		}
		return value
	}
	switch t := t.(type) {
	case *model.List:
		return each(t.Item)
	case *model.Map:
		return each(t.Value)
	case *model.Struct:
		if s.mended[t.Record] {
			return cs.Call("Mend", value)
		}
	case *model.Union:
		var arms []string
		for _, c := range t.Cases {
			if s.mended[c.Struct.Record] {
				arms = append(arms, fmt.Sprintf("%s %s => Mend(%[2]s)", s.qualified(c.Struct), item))
			}
		}
		if len(arms) > 0 {
			return value + " switch {" + s.Continuation() + strings.Join(append(arms, "_ => "+value), ","+s.Continuation()) + " }"
		}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
	case *model.Nullable, *model.Nested:
		panic(model.Unhandled{Case: t})
	}
	return value
}
