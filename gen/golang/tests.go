package golang

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// testsSource is the tests of every generated package, from the imports on. They run on what testCases prints.
//
//go:embed tests.go.txt
var testsSource string

func (g *generator) tests() gen.File {
	return gen.File{Name: testsFile, Content: fmt.Appendf(nil, "%s\n\npackage %s\n\n%s", g.marker(), g.pkg, testsSource)}
}

// testCases prints the schema's examples and values that reach every branch, with the interpreter's bytes.
func (g *generator) testCases(f *jen.File) {
	var cases []jen.Code
	for _, p := range g.Packets {
		for _, example := range p.Examples {
			cases = append(cases, g.testCase(p, sample.Case{Name: example.Name, Context: example.Context, Value: example.Value, Bytes: example.Bytes}))
		}
		for _, c := range sample.Branches(g.schema, p) {
			cases = append(cases, g.testCase(p, c))
		}
	}
	declare(f).Var().Id("testCases").Op("=").Index().Id("testCase").Add(valueLines(cases...))
}

func (g *generator) testCase(p *model.Packet, c sample.Case) jen.Code {
	values := []jen.Code{keyed("name", jen.Lit(p.Name+"/"+c.Name))}
	codec := interp.New(g.schema)
	if c.Context != nil && !slices.Equal(c.Context, codec.Context) {
		codec.Context = c.Context
		values = append(values, keyed("codec", g.codecLiteral(c.Context)))
	}
	for _, side := range sides {
		// On one of its two sides, a packet may lose to a longer header.
		if m, err := codec.Decode(side, c.Bytes); err == nil && m.Packet == p {
			values = append(values, keyed("from"+sideName(side), jen.True()))
		}
	}
	if p.Compressed {
		values = append(values, keyed("compressed", jen.True()))
	}
	return valueLines(append(values,
		keyed("value", jen.Op("&").Id(names.Go(p.Name)).Add(elements(&model.Struct{Record: p.Record}, c.Value))),
		keyed("hex", jen.Lit(fmt.Sprintf("%X", c.Bytes))),
	)...)
}
