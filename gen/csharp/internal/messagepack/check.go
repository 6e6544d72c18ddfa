package messagepack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// The serializer walks a value before it is written and after it is read, to check its numbers.
// The walk also ends a cycle, which the library would follow until the stack ends.

func hasLimits(m *model.Member) bool { return m.Owner.Cycle != nil || holdsLimited(m.Type) }

func holdsLimited(t model.Type) (found bool) {
	model.WalkType(t, func(inner model.Type) { found = found || model.Limited(inner) })
	return found
}

// limitsOf returns the tests that the number in source is outside the limits of t, and words for what it must be.
func limitsOf(source string, t model.Type, isNamed string) (broken []string, mustBe string) {
	var words []string
	switch t := t.(type) {
	case *model.Float:
		for _, bound := range cs.FloatBounds(source, t) {
			broken, words = append(broken, bound.Broken), append(words, bound.Words)
		}
	case *model.Int:
		plain := source
		if t.Enum != nil {
			plain = cs.Cast(cs.ScalarType(t.Member), source)
		}
		if outside := cs.Outside(plain, t.Member.Range(), t.Allowed); outside != "" {
			broken, words = append(broken, outside), append(words, "from "+t.Allowed.String())
		}
		if t.Closed() {
			broken, words = append(broken, "!"+cs.Call(isNamed, source)), append(words, "named in "+t.Enum.Name)
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return broken, strings.Join(words, " and ")
}

// limitsNote states a number's limits, for its property's comment.
func limitsNote(t model.Type) string {
	if _, mustBe := limitsOf("", model.NotNull(t), ""); mustBe != "" {
		return "It must be " + mustBe + "."
	}
	return ""
}

func (s serializer) checkPacket(t model.Type, walk string) {
	if holdsAny(t, s.checked) {
		s.Linef("var walk = %s;", walk)
		s.check(nil, &model.Nullable{Elem: t}, "packet", 1)
	}
}

func (s serializer) checkMethods() {
	for _, r := range slices.Concat(s.packetRecords(), s.Structs) {
		if !s.checked[r] {
			continue
		}
		s.Gap()
		s.Open("private static void Check(%s value, Walk walk)", s.qualified(&model.Struct{Record: r}))
		if r.Cycle != nil {
			s.Linef("walk.Descend(%d, %d);", s.shapes.treeNumber(r.Cycle), r.Cycle.MaxDepth)
		}
		for _, m := range r.Members {
			s.check(m, m.Type, "value."+s.names.Property(m), 1)
		}
		s.Close()
	}
	for _, e := range s.Enums {
		if e.Closed {
			s.NameTest("IsNamed", "global::"+s.typesNamespace+"."+s.names.Type(e.Name), e)
		}
	}
}

// check prints the walk over one value of a member, which may be null whatever its type says. Depth is that of the blocks around it.
func (s serializer) check(m *model.Member, t model.Type, value string, depth int) {
	switch {
	case model.Limited(t):
		s.checkNumber(m, t, value)
	case holdsLimited(t) || holdsAny(t, s.checked):
		s.Open("switch (%s)", value)
		s.checkCases(m, t, depth)
		s.Close()
	}
}

// checkNumber does not quote the number, which may be a part of a secret.
func (s serializer) checkNumber(m *model.Member, t model.Type, value string) {
	tests, mustBe := limitsOf(value, t, "IsNamed")
	broken := strings.Join(tests, " || ")
	if m.Lenient {
		broken = "walk.IsWriting && (" + broken + ")"
	}
	s.Linef("if (%s) throw Refusal(%s);", broken, cs.String(m.Owner.Name+"."+m.Name+" must be "+mustBe+"."))
}

// checkCases prints the cases of a switch, which keep their variables to themselves as an if does not.
func (s serializer) checkCases(m *model.Member, t model.Type, depth int) {
	held, item := fmt.Sprint("held", depth), fmt.Sprint("item", depth)
	when := func(pattern string, body func()) {
		s.Linef("case %s %s:", pattern, held)
		s.Indented(func() {
			body()
			s.Line("break;")
		})
	}
	each := func(body func()) {
		when("{ }", func() {
			s.Open("foreach (var %s in %s)", item, held)
			body()
			s.Close()
		})
	}
	checkRecord := func() { s.Linef("Check(%s, walk);", held) }
	if r := model.RecordOf(t); r != nil && !r.ValueType && r.HasRequired() {
		s.Line("case null:")
		s.Indented(func() {
			s.Linef("throw Refusal(%s);", cs.String(m.Owner.Name+"."+m.Name+" has a null, and the defaults of "+r.Name+" are outside their limits."))
		})
	}
	switch t := model.NotNull(t).(type) {
	case *model.Int, *model.Float:
		when("{ }", func() { s.checkNumber(m, t, held) })
	case *model.List:
		each(func() { s.check(m, t.Item, item, depth+1) })
	case *model.Map:
		each(func() {
			s.check(m, t.Key, item+".Key", depth+1)
			s.check(m, t.Value, item+".Value", depth+1)
		})
	case *model.Struct:
		when("{ }", checkRecord)
	case *model.Union:
		for _, c := range t.Cases {
			if s.checked[c.Struct.Record] {
				when(s.qualified(c.Struct), checkRecord)
			}
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any, *model.Nullable, *model.Nested:
		panic(model.Unhandled{Case: t})
	}
}
