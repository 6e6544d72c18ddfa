package values

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// secretMethods prints what fmt and log/slog call in place of looking at the members of a record that holds a secret.
func secretMethods(f *jen.File, r *model.Record) {
	shown := jen.Id("p").Dot("withoutSecrets").Call()
	spell.Declare(f, "Format prints the type's name and then the value as JSON, without its secrets, whatever the verb.").
		Add(spell.ValueReceiver(r)).Id("Format").Params(jen.Id("f").Qual("fmt", "State"), jen.Id("_").Rune()).Block(
		jen.Qual("fmt", "Fprint").Call(jen.Id("f"), shown),
	)
	spell.Declare(f, "LogValue gives log/slog the value without its secrets.").
		Add(spell.ValueReceiver(r)).Id("LogValue").Params().Qual("log/slog", "Value").Block(
		jen.Return(jen.Qual("log/slog", "AnyValue").Call(shown)),
	)
	spell.Declare(f).Add(spell.Receiver(r)).Id("withoutSecrets").Params().Id("shownValue").Block(
		jen.Id("w").Op(":=").Id("jsonWriter").Values(spell.Keyed("hides", jen.True())),
		writeWhole(r),
		jen.Return(jen.Id("shownValue").Values(jen.Lit(r.Name), jen.Id("w").Dot("b"))),
	)
}
