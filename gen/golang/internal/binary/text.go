package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// textCall returns a call of a charset's helper: verb is append, decode, cut or mend.
func (f *function) textCall(verb string, charset model.Charset, args ...jen.Code) *jen.Statement {
	switch charset {
	case model.ASCII:
		return spell.Apply(verb+"ASCII", args...)
	case model.UTF8:
		return spell.Apply(verb+"UTF8", args...)
	case model.UTF16BE:
		return spell.Apply(verb+"UTF16", append(args, jen.Id("utf16BE"))...)
	case model.UTF16LE:
		return spell.Apply(verb+"UTF16", append(args, jen.Id("utf16LE"))...)
	case model.CP1251, model.CP1252:
		f.codec.codePages[charset] = true
		return spell.Apply(verb+"CodePage", append(args, jen.Op("&").Id(charset.String()))...)
	}
	panic(model.Unhandled{Case: charset})
}

func (c *printer) codePageTables(f *jen.File) {
	for _, charset := range []model.Charset{model.CP1251, model.CP1252} {
		if !c.codePages[charset] {
			continue
		}
		var rows []jen.Code
		for row := range slices.Chunk(charset.HighHalf()[:], 8) {
			rows = append(rows, jen.ListFunc(func(g *jen.Group) {
				for _, r := range row {
					g.Add(spell.Hex(uint64(r)))
				}
			}))
		}
		spell.Declare(f).Var().Id(charset.String()).Op("=").Id("codePage").Values(
			jen.Id("name").Op(":").Lit(charset.String()),
			jen.Id("high").Op(":").Index(jen.Lit(128)).Rune().Add(spell.ValueLines(rows...)),
		)
	}
}
