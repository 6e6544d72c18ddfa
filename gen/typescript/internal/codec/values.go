package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// zero returns the value of a type that is zero or empty.
func (m *module) zero(t model.Type, big bool) term {
	switch t := t.(type) {
	case *model.Int:
		return small(0).as(big)
	case *model.Bool:
		return plain("false")
	case *model.Float:
		return plain("0")
	case *model.Text:
		return plain(`""`)
	case *model.Bytes:
		return plain("new Uint8Array()")
	case *model.GUID:
		return plain("zeroGuid")
	case *model.List:
		return plain("[]")
	case *model.Nullable:
		return plain("null")
	case *model.Struct, *model.Nested:
		return called(m.emptyOf(model.RecordOf(t)))
	case *model.Union: // which has no zero that an encoder takes
		return plain("undefined!")
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// emptyValues returns the exported functions that make a value to apply first changes to.
func (m *module) emptyValues() (functions []string) {
	for _, r := range m.Structs {
		if r.Changes != nil {
			functions = append(functions, m.emptyOf(r.Changes.Of))
		}
	}
	return functions
}

// emptyOf returns the name of the function that makes a record of zeros. Changes have their flags alone.
func (m *module) emptyOf(r *model.Record) string {
	type key struct{ *model.Record }
	return m.declare(key{r}, "empty"+names.Pascal(r.Name), func(name string) string {
		var c code
		if slices.ContainsFunc(m.Structs, func(other *model.Record) bool { return other.Changes != nil && other.Changes.Of == r }) {
			c.line("/** Returns a value that is all zeros, from which a first diff can start. */")
			name = "export function " + name
		} else {
			name = "function " + name
		}
		c.line("%s(): %s {", name, names.TypeScriptType(r.Name))
		c.indented(func() {
			c.listed("return {", m.properties(r, func(member *model.Member) string {
				if presence := m.Presence(member); presence == lower.Optional || presence == lower.InBranch && r.Changes != nil {
					return "undefined"
				}
				return stored(m.zero(member.Type, m.Big(member)), member.Type, m.Big(member)).text
			}), "};")
		})
		c.line("}")
		return c.String()
	})
}

// isSet returns what is true unless a value, which may be undefined, is zero or empty.
func (m *module) isSet(value string, t model.Type) term {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Text:
		return plain(value)
	case *model.Float: // -0 and NaN are set
		return not(called("Object.is", orElse(value, 0), 0))
	case *model.Bytes, *model.List:
		return plain(value + "?.length")
	case *model.GUID:
		return join(orElse(value, "zeroGuid"), "!==", plain("zeroGuid"))
	case *model.Nullable, *model.Union:
		return join(orElse(value, "null"), "!==", plain("null"))
	case *model.Struct, *model.Nested:
		return called(m.setTest(model.RecordOf(t)), value)
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// setTest returns the name of the function that reports whether any member of a record is set.
func (m *module) setTest(r *model.Record) string {
	type key struct{ *model.Record }
	return m.declare(key{r}, "anySetIn"+names.Pascal(r.Name), func(name string) string {
		return m.print(&lower.Func{}, func(f *function) signature {
			if len(r.Members) > 0 {
				f.line("if (!value) return false;")
			}
			for _, member := range r.Members {
				test := m.isSet(m.property(plain("value"), member), member.Type)
				if member.Optional {
					test = join(plain(m.property(plain("value"), member)), "!==", plain("undefined"))
				}
				f.guarded("if ("+test.text+")", "return true;")
			}
			f.line("return false;")
			return signature{"function " + name, []string{"value: " + names.TypeScriptType(r.Name) + " | undefined"}, "boolean"}
		})
	})
}

// nameTest returns the name of the function that reports whether a closed enum takes a number.
func (m *module) nameTest(e *model.Enum) string {
	return m.declare(e, "namedIn"+names.Pascal(e.Name), func(name string) string {
		big := shape.IsBigEnum(e)
		var c code
		c.line("function %s(value: %s): boolean {", name, shape.Integer(big))
		c.indented(func() {
			if e.Flags {
				c.line("return (value & ~%s) === %s;", shape.Number(model.Uint(e.NamedBits()), true, big), small(0).as(big))
				return
			}
			if all, isDense := denseRange(e); isDense {
				c.line("return value >= %s && value <= %s;", shape.Number(all.Min, false, big), shape.Number(all.Max, false, big))
				return
			}
			c.line("switch (value) {")
			for _, member := range e.Members {
				c.line("  case %s:", shape.Number(member.Value, false, big))
			}
			c.line("%s", only(len(e.Members) > 0, "    return true;"))
			c.line("}")
			c.line("return false;")
		})
		c.line("}")
		return c.String()
	})
}

// denseRange returns the range of an enum's values, if it names every number in that.
func denseRange(e *model.Enum) (all model.Range, isDense bool) {
	values := map[model.Num]bool{}
	for i, member := range e.Members {
		if i == 0 || member.Value.Cmp(all.Min) < 0 {
			all.Min = member.Value
		}
		if i == 0 || member.Value.Cmp(all.Max) > 0 {
			all.Max = member.Value
		}
		values[member.Value] = true
	}
	return all, uint64(len(values)) > all.Span()
}

// tagOf returns the tag of a union's case, or 0 if it has none.
func (f *function) tagOf(place lower.Expr) term {
	union, tags := f.typeOf(place).(*model.Union), between(0, 0)
	for _, c := range union.Cases {
		tags = tags.union(integer(c.Tag, false).span)
	}
	big := !tags.fits(safe)
	name := f.declare(union.UnionDecl, "tagOf"+names.Pascal(union.Name), func(name string) string {
		lines := []string{
			fmt.Sprintf("function %s(value: %s | undefined): %s {", name, names.TypeScriptType(union.Name), shape.Integer(big)),
			"  switch (value?.$type) {",
		}
		for _, c := range union.Cases {
			lines = append(lines, fmt.Sprintf("    case %s: return %s;", shape.String(c.Struct.Record.Name), shape.Number(c.Tag, false, big)))
		}
		return strings.Join(append(lines, "    default: return "+small(0).as(big).text+";", "  }", "}"), "\n")
	})
	return called(name, f.read(place)).within(tags, big)
}
