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

// The tests of what --with values and --with json add, without their imports.
var (
	//go:embed values_test.go.txt
	valuesTestsSource string
	//go:embed json_test.go.txt
	jsonTestsSource string
)

// valuesTests returns the file of those tests, if the output has either.
func (g *generator) valuesTests() []gen.File {
	var imports, tests string
	if g.with.JSON {
		imports, tests = "\t\"encoding/json\"\n", "\n"+jsonTestsSource
	}
	if g.with.Values {
		imports, tests = imports+"\t\"reflect\"\n\t\"strings\"\n", "\n"+valuesTestsSource+tests
	}
	if tests == "" {
		return nil
	}
	source := fmt.Appendf(nil, "%s\n\npackage %s\n\nimport (\n%s\t\"testing\"\n)\n%s", g.marker(), g.pkg, imports, tests)
	return []gen.File{{Name: valuesTestsFile, Content: source}}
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
	if p.Compressed || g.schema.LZ4 {
		values = append(values, keyed("compressed", jen.True()))
	}
	if g.schema.Datagram && slices.ContainsFunc(p.Headers, lacksLength) {
		values = append(values, keyed("fillsInput", jen.True()))
	}
	if g.schema.Encoding == model.Binary && (g.schema.Datagram || model.PacketForgives(p) && slices.ContainsFunc(p.Headers, lacksLength)) {
		values = append(values, keyed("mayBeCut", jen.True()))
	}
	return valueLines(append(values,
		keyed("value", jen.Op("&").Id(names.Go(p.Name)).Add(elements(&model.Struct{Record: p.Record}, c.Value))),
		keyed("hex", jen.Lit(fmt.Sprintf("%X", c.Bytes))),
	)...)
}

func lacksLength(h *model.Header) bool { return h.Length == nil }
