package values

import (
	"math/bits"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// enumKind ends the names of the helpers for e.
func enumKind(e *model.Enum) string {
	if e.Flags {
		return "JSONFlags"
	}
	return "JSONEnum"
}

func enumTableName(e *model.Enum) string { return "namesOf" + names.Go(e.Name) }

// enumNames returns the table of e's names.
func enumNames(e *model.Enum) *jen.Statement { return jen.Id(enumTableName(e)) }

func (j *jsonPrinter) enums(f *jen.File) {
	for _, e := range j.Enums {
		if j.With.JSON {
			enumJSONMethods(f, e)
		}
		if j.With.JSON || j.usedEnums[e] {
			enumTable(f, e)
		}
	}
}

// enumTable lists single flags before groups, which are named only if they cover more.
func enumTable(f *jen.File, e *model.Enum) {
	var singles, groups []jen.Code
	for _, m := range e.Members {
		entry := jen.Values(jen.Id(names.GoConst(e, m)), jen.Lit(m.Name))
		if e.Flags && bits.OnesCount64(m.Value.Bits()) > 1 {
			groups = append(groups, entry)
		} else {
			singles = append(singles, entry)
		}
	}
	spell.Declare(f).Var().Add(enumNames(e)).Op("=").Index().Id("namedNumber").Types(jen.Id(names.Go(e.Name))).Add(spell.ValueLines(append(singles, groups...)...))
}

func enumJSONMethods(f *jen.File, e *model.Enum) {
	name := names.Go(e.Name)
	spell.Declare(f, marshalJSONDoc).Func().Params(jen.Id("v").Id(name)).Add(marshalJSONSignature()).Block(
		jen.Var().Id("w").Id("jsonWriter"),
		spell.Apply("write"+enumKind(e), jen.Op("&").Id("w"), jen.Id("v"), enumNames(e)),
		jen.Return(jen.Id("w").Dot("result").Call(jen.Lit(e.Name))),
	)
	read := spell.Apply("read"+enumKind(e), jen.Op("&").Id("value"), jen.Id("r"), enumNames(e))
	spell.Declare(f, unmarshalJSONDoc).Func().Params(jen.Id("v").Op("*").Id(name)).Add(unmarshalJSONSignature()).Block(unmarshalBody("v", e.Name, read)...)
}
