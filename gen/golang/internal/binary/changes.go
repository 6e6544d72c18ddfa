package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// changesMethods prints Diff and Apply for a struct that holds the changes of another.
func (c *printer) changesMethods(file *jen.File, r *model.Record) {
	method := func(mode lower.Mode, last ...jen.Code) (values jen.Code, body []jen.Code) {
		f := c.newFunction(c.lowering.Func(lower.Key{Mode: mode, Record: r}))
		var parameters []jen.Code
		for _, v := range f.Values {
			parameters = append(parameters, f.declare(v))
		}
		return jen.List(parameters...).Op("*").Id(names.Go(r.Changes.Of.Name)), f.body(func() { f.emit(last...) })
	}
	values, body := method(lower.Diff)
	spell.Declare(file, "Diff makes p the changes that turn from into to. It compares them as the wire would carry them, "+
		"and takes the near form where that fits. A value outside its limits is left for the encoder to refuse.").
		Add(spell.Receiver(r)).Id("Diff").Params(values).Block(body...)
	values, body = method(lower.Patch, jen.Return(jen.Nil()))
	spell.Declare(file, "Apply turns the value from which the changes were made into the new one, which shares no memory with p. "+
		"The error is a [*PacketError], and the target is then as it was.").
		Add(spell.Receiver(r)).Id("Apply").Params(values).Error().Block(body...)
}

func (f *function) copyBytes(op *lower.CopyBytes) {
	into := f.expr(op.Target).Index(jen.Empty(), jen.Lit(0))
	if op.Fresh {
		into = jen.Index().Byte().Call(jen.Nil())
	}
	f.emit(f.expr(op.Target).Op("=").Append(into, f.expr(op.Value).Op("...")))
}

func (f *function) same(a, b lower.Expr) spell.Term {
	if _, isText := a.Type().Model.(*model.Text); isText {
		return f.term(a).Join("==", f.term(b))
	}
	return spell.Primary(jen.Qual("bytes", "Equal").Call(f.expr(a), f.expr(b)))
}
