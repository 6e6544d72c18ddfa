package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// namedConverter is a converted type that a header has, and the function that reads it there.
type namedConverter struct {
	form     *model.Converted
	function string
}

// converter returns the function that reads a converted number of a header, and has it printed.
func (c *printer) converter(form *model.Converted) jen.Code {
	i := slices.IndexFunc(c.converters, func(known namedConverter) bool { return known.form == form })
	if i < 0 {
		i, c.converters = len(c.converters), append(c.converters, namedConverter{form, c.global("peek" + names.Go(form.Name))})
	}
	return jen.Id(c.converters[i].function)
}

func (c *printer) converterFunctions(file *jen.File) {
	for _, converter := range c.converters {
		spell.Declare(file).Func().Id(converter.function).Params(spell.Input()).Params(jen.Uint64(), jen.Int()).
			Block(c.newFunction(lower.Peek(converter.form)).body(func() {})...)
	}
}
