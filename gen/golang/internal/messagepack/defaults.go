package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// defaults prints a record's constructor and its reset method, if it has them.
func (plan *packPlan) defaults(f *jen.File, r *model.Record) {
	name := names.Go(r.Name)
	if constructor := names.GoConstructor(r); constructor != "" {
		spell.Declare(f, constructor+" returns a new "+name+" whose members have their defaults.").
			Func().Id(constructor).Params().Op("*").Id(name).Block(
			jen.Id("p").Op(":=").New(jen.Id(name)),
			jen.Id("p").Dot("reset").Call(),
			jen.Return(jen.Id("p")),
		)
	}
	if plan.resets[r] {
		spell.Declare(f).Add(spell.Receiver(r)).Id("reset").Params().BlockFunc(func(body *jen.Group) {
			for _, m := range r.Members {
				body.Add(plan.setDefault(m))
			}
		})
	}
}

// setDefault returns the statement that gives a member its default, and keeps the memory that it has.
func (plan *packPlan) setDefault(m *model.Member) jen.Code {
	member, value := memberOfP(m), m.DefaultValue()
	if spell.IsNull(value) {
		return jen.Add(member).Op("=").Nil()
	}
	target, methods := member, member
	nullable, isNullable := m.Type.(*model.Nullable)
	if isNullable && spell.IsPointer(nullable) {
		methods = jen.Id("ensure").Call(jen.Op("&").Add(member))
		target = jen.Op("*").Add(methods)
	}
	assign := jen.Add(target).Op("=")
	switch t := spell.WithoutNull(m.Type).(type) {
	case *model.Map:
		return assign.Id("emptyMap").Call(member, jen.Lit(0))
	case *model.List, *model.Bytes, *model.Any:
		if isNullable {
			return assign.Id("emptySlice").Call(member)
		}
		return assign.Add(member).Index(jen.Empty(), jen.Lit(0))
	case *model.Struct:
		if !plan.recordFacts(t.Record).resetsZero {
			return jen.Add(methods).Dot("reset").Call()
		}
		return assign.Add(spell.Type(t)).Values()
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Timestamp, *model.GUID:
		return assign.Add(spell.Literal(t, value))
	case *model.Union, *model.Nullable, *model.Nested:
	}
	panic(model.Unhandled{Case: m.Type})
}
