package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// secretHolders returns the output's records that hold a secret.
func (g *generator) secretHolders() []*model.Record {
	return slices.DeleteFunc(g.records(), func(r *model.Record) bool { return !r.HoldsSecret() })
}

// hiding keeps an error from quoting a secret of the type t, unless that is nil.
func hiding(err *jen.Statement, t model.Type) *jen.Statement {
	if t == nil {
		return err
	}
	return err.Dot("hiding").Call(jen.Lit(model.SecretFault(t)))
}

// secretMethods prints what fmt and log/slog call in place of looking at the members of a record that holds a secret.
func secretMethods(f *jen.File, r *model.Record) {
	shown := jen.Id("p").Dot("withoutSecrets").Call()
	declare(f, "Format prints the type's name and then the value as JSON, without its secrets, whatever the verb.").
		Add(valueReceiver(r)).Id("Format").Params(jen.Id("f").Qual("fmt", "State"), jen.Id("_").Rune()).Block(
		jen.Qual("fmt", "Fprint").Call(jen.Id("f"), shown),
	)
	declare(f, "LogValue gives log/slog the value without its secrets.").
		Add(valueReceiver(r)).Id("LogValue").Params().Qual("log/slog", "Value").Block(
		jen.Return(jen.Qual("log/slog", "AnyValue").Call(shown)),
	)
	declare(f).Add(receiver(r)).Id("withoutSecrets").Params().Id("shownValue").Block(
		jen.Id("w").Op(":=").Id("jsonWriter").Values(keyed("hides", jen.True())),
		writeWhole(r),
		jen.Return(jen.Id("shownValue").Values(jen.Lit(r.Name), jen.Id("w").Dot("b"))),
	)
}
