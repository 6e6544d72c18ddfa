package types

import (
	"math/bits"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func enumType(f *jen.File, e *model.Enum) {
	name := names.Go(e.Name)
	kind, unnamed, fate := " is an enum.", " Numbers that have no name are ", "valid too."
	if e.Flags {
		kind, unnamed, fate = " is a set of flags.", " Bits that have no name are ", "kept."
	}
	if e.Closed {
		fate = "refused."
	}
	summary := name + kind + unnamed + fate
	spell.Declare(f, summary, e.Doc).Type().Id(name).Add(spell.ScalarType(e.Base))
	if len(e.Members) > 0 {
		spell.Declare(f, "The values of "+name+".").Const().DefsFunc(func(g *jen.Group) {
			for _, m := range e.Members {
				spell.Comment(g, m.Doc)
				g.Id(names.GoConst(e, m)).Id(name).Op("=").Add(spell.Number(m.Value, e.Flags))
			}
		})
	}
	if e.Flags {
		flagsString(f, e)
	} else {
		enumString(f, e)
	}
	if e.Closed {
		spell.Declare(f).Func().Params(jen.Id("v").Id(name)).Id("isNamed").Params().Bool().Block(isNamed(e)...)
	}
}

func isNamed(e *model.Enum) []jen.Code {
	if e.Flags {
		return []jen.Code{jen.Return(jen.Id("v").Op("&^").Add(spell.Hex(e.NamedBits())).Op("==").Lit(0))}
	}
	var body []jen.Code
	if len(e.Members) > 0 {
		body = append(body, jen.Switch(jen.Id("v")).Block(jen.CaseFunc(func(values *jen.Group) {
			for _, m := range e.Members {
				values.Id(names.GoConst(e, m))
			}
		}).Block(jen.Return(jen.True()))))
	}
	return append(body, jen.Return(jen.False()))
}

func enumString(f *jen.File, e *model.Enum) {
	name := names.Go(e.Name)
	digits := jen.Qual("strconv", "FormatUint").Call(jen.Uint64().Call(jen.Id("v")), jen.Lit(10))
	if e.Base.Signed {
		digits = jen.Qual("strconv", "FormatInt").Call(jen.Int64().Call(jen.Id("v")), jen.Lit(10))
	}
	spell.Declare(f, "String returns the schema's name for v, or its number.").
		Func().Params(jen.Id("v").Id(name)).Id("String").Params().String().BlockFunc(func(g *jen.Group) {
		switch len(e.Members) {
		case 0:
		case 1:
			g.If(jen.Id("v").Op("==").Id(names.GoConst(e, e.Members[0]))).Block(jen.Return(jen.Lit(e.Members[0].Name)))
		default:
			g.Switch(jen.Id("v")).BlockFunc(func(g *jen.Group) {
				for _, m := range e.Members {
					g.Case(jen.Id(names.GoConst(e, m))).Block(jen.Return(jen.Lit(m.Name)))
				}
			})
		}
		g.Return(jen.Lit(name + "(").Op("+").Add(digits).Op("+").Lit(")"))
	})
}

func flagsString(f *jen.File, e *model.Enum) {
	var singles, groups []jen.Code // a group is named only if it covers more than single flags do
	for _, m := range e.Members {
		entry := jen.Values(spell.Number(m.Value, true), jen.Lit(m.Name))
		if bits.OnesCount64(m.Value.Bits()) > 1 {
			groups = append(groups, entry)
		} else {
			singles = append(singles, entry)
		}
	}
	known := jen.Index().Id("flagName").Add(spell.ValueLines(append(singles, groups...)...))
	spell.Declare(f, "String returns the schema's names for the flags in v, joined by |.").
		Func().Params(jen.Id("v").Id(names.Go(e.Name))).Id("String").Params().String().Block(
		jen.Return(jen.Id("formatFlags").Call(jen.Uint64().Call(jen.Id("v")), known)),
	)
}
