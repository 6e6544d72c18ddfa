package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// shortcut returns the branch that reads the most common form of a value, or nil if its type has none.
// A helper that reads every form is too large for the compiler to inline, and the call costs more than the read.
func (plan *packPlan) shortcut(t model.Type, target jen.Code) *jen.Statement {
	rest := jen.Id("u").Dot("b").Index(jen.Id("pos"), jen.Empty())
	switch t := t.(type) {
	case *model.Int:
		small := jen.Id("u").Dot("b").Index(jen.Id("pos"))
		if t.Enum != nil || t.Member != model.U8 {
			small = goType(t).Call(small)
		}
		return takeIf(atPos("isSmallInt"), target, small, 1)
	case *model.Float:
		return takeIf(atPos("is"+typeWords(t)), target, jen.Id("packed"+typeWords(t)).Call(rest), plan.factsOf(t).size)
	case *model.Struct:
		if plan.vectors[t.Record] {
			test, read := vectorNames(t.Record)
			return takeIf(jen.Id("b").Op(":=").Add(rest).Op(";").Add(call(test, "b")), target, call(read, "b"), plan.factsOf(t).size)
		}
	}
	return nil
}

func atPos(test string) jen.Code { return jen.Id("u").Dot(test).Call(jen.Id("pos")) }

// takeIf returns the branch that sets target to a value of that size, and moves past it.
func takeIf(condition, target, value jen.Code, size int) *jen.Statement {
	return jen.If(condition).Block(jen.List(target, jen.Id("pos")).Op("=").List(value, jen.Id("pos").Op("+").Lit(size)))
}

// isVector reports whether r is only floats, and so few that reading them all can be inlined.
func isVector(r *model.Record) bool {
	notFloat := func(m *model.Member) bool {
		_, isFloat := m.Type.(*model.Float)
		return !isFloat
	}
	n := len(r.Members)
	return 0 < n && n <= 4 && n == arrayLength(r) && !slices.ContainsFunc(r.Members, notFloat)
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
	tests := []jen.Code{call("len", "b").Op(">=").Lit(plan.facts[r].size), hasCode(0, recordHead(r)[0])}
	var members []jen.Code
	offset := 1
	for _, m := range inKeyOrder(r) {
		tests = append(tests, hasCode(offset, "code"+typeWords(m.Type)))
		members = append(members, jen.Id(names.Go(m.Name)).Op(":").Id("packed"+typeWords(m.Type)).Call(jen.Id("b").Index(jen.Lit(offset), jen.Empty())))
		offset += plan.factsOf(m.Type).size
	}
	name := names.Go(r.Name)
	test, read := vectorNames(r)
	declare(f, test+" reports whether b starts with the form that pktgen writes, which "+read+" reads.").
		Func().Id(test).Params(input()).Bool().Block(jen.Return(joinWith("&&", tests)))
	declare(f).Func().Id(read).Params(input()).Id(name).Block(jen.Return(jen.Id(name).Values(members...)))
}
