package messagepack

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// shortcut returns the branch that reads the most common form of a value, or nil if its type has none.
// A helper that reads every form is too large for the compiler to inline, and the call costs more than the read.
func (plan *packPlan) shortcut(t model.Type, target jen.Code, place valuePlace) *jen.Statement {
	if model.Limited(t) {
		return nil
	}
	next := spell.Buffer().Index(jen.Id("pos"))
	window := func(size int) jen.Code {
		end := jen.Id("pos").Op("+").Lit(size)
		return spell.Buffer().Index(jen.Id("pos"), end, end)
	}
	switch t := t.(type) {
	case *model.Int:
		small := place.takeIf(atPos("isSmallInt"), target, converted(t, model.U8, next), 1)
		if t.Member.Bits < 64 && t.Member != model.U32 {
			return small
		}
		// So wide a type is mostly for ticks and ids, which soon pass 16 bits.
		return small.Else().Add(place.takeIf(atPos("isUint32"), target, converted(t, model.U32, spell.Apply("packedUint32", window(5))), 5))
	case *model.Bool:
		return place.takeIf(atPos("isBool"), target, next.Op("==").Id("codeTrue"), 1)
	case *model.Float:
		size := plan.factsOf(t).size
		return place.takeIf(atPos("is"+spell.TypeWords(t)), target, spell.Apply("packed"+spell.TypeWords(t), window(size)), size)
	case *model.Struct:
		if plan.vectors[t.Record] {
			test, read := vectorNames(t.Record)
			size := plan.factsOf(t).size
			isUsual := spell.ApplyTo("len", "b").Op("-").Id("pos").Op(">=").Lit(size).Op("&&").Add(spell.Apply(test, window(size)))
			return place.takeIf(isUsual, target, spell.Apply(read, window(size)), size)
		}
	case *model.Text, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Nested, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return nil
}

// converted returns a number of type from as a member of type t.
func converted(t *model.Int, from model.Scalar, n jen.Code) jen.Code {
	if t.Enum == nil && t.Member == from {
		return n
	}
	return spell.Type(t).Call(n)
}

func atPos(test string) jen.Code { return spell.ApplyTo(test, "b", "pos") }

// takeIf returns the branch that sets target to a value of that size, and moves past it.
func (p valuePlace) takeIf(condition, target, value jen.Code, size int) *jen.Statement {
	if p.endsPacket {
		return jen.If(condition).Block(jen.Add(target).Op("=").Add(value))
	}
	return jen.If(condition).Block(jen.List(target, jen.Id("pos")).Op("=").List(value, jen.Id("pos").Op("+").Lit(size)))
}

// isVector reports whether r is only floats without limits, and so few that reading them all can be inlined.
func isVector(r *model.Record) bool {
	notFloat := func(m *model.Member) bool {
		_, isFloat := m.Type.(*model.Float)
		return !isFloat || model.Limited(m.Type)
	}
	n := len(r.Members)
	return !r.NamedKeys && 0 < n && n <= 4 && n == arrayLength(r) && !slices.ContainsFunc(r.Members, notFloat)
}

func vectorNames(r *model.Record) (test, read string) {
	return "isUsual" + names.Go(r.Name), "readUsual" + names.Go(r.Name)
}

// vectorFunctions prints what the shortcut for a vector calls.
func (plan *packPlan) vectorFunctions(f *jen.File, r *model.Record) {
	if !plan.vectors[r] {
		return
	}
	hasCode := func(offset int, code string) jen.Code { return jen.Id("b").Index(jen.Lit(offset)).Op("==").Id(code) }
	tests := []jen.Code{hasCode(0, recordHead(r)[0])}
	var members []jen.Code
	offset := 1
	for _, m := range inKeyOrder(r) {
		tests = append(tests, hasCode(offset, "code"+spell.TypeWords(m.Type)))
		members = append(members, jen.Id(names.GoField(m.Member)).Op(":").Id("packed"+spell.TypeWords(m.Type)).Call(jen.Id("b").Index(jen.Lit(offset), jen.Empty())))
		offset += plan.factsOf(m.Type).size
	}
	name := names.Go(r.Name)
	test, read := vectorNames(r)
	spell.Declare(f, test+" reports whether b, which is long enough, has the form that pktgen writes, which "+read+" reads.").
		Func().Id(test).Params(spell.Input()).Bool().Block(jen.Return(joinWith("&&", tests)))
	spell.Declare(f).Func().Id(read).Params(spell.Input()).Id(name).Block(jen.Return(jen.Id(name).Values(members...)))
}
