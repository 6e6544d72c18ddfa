package golang

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// testsSource is the tests of every generated package, from the imports on. They run on what casesOf prints.
//
//go:embed tests.go.txt
var testsSource string

// The tests that only some packages have, without their imports.
var (
	//go:embed limits_test.go.txt
	limitsTestsSource string
	//go:embed secrets_test.go.txt
	secretsTestsSource string
	//go:embed values_test.go.txt
	valuesTestsSource string
	//go:embed json_test.go.txt
	jsonTestsSource string
)

// testFiles returns the tests and their cases.
func (g *generator) testFiles() ([]gen.File, error) {
	var valid, refused []jen.Code
	for _, p := range g.Packets {
		cases := g.casesOf(p)
		for _, c := range cases {
			valid = append(valid, g.testCase(p, c))
		}
		for _, r := range sample.Refusals(g.schema, p, cases) {
			refused = append(refused, g.refusedCase(p, r))
		}
	}
	tests := testsSource
	if len(refused) > 0 {
		tests += "\n" + limitsTestsSource
	}
	cases, err := g.render(casesFile, func(f *jen.File) {
		declare(f).Var().Id("testCases").Op("=").Index().Id("testCase").Add(valueLines(valid...))
		if len(refused) > 0 {
			declare(f).Var().Id("testRefusals").Op("=").Index().Id("testCase").Add(valueLines(refused...))
		}
	})
	return append([]gen.File{cases, g.textFile(testsFile, tests)}, g.valuesTests()...), err
}

func (g *generator) textFile(name, source string) gen.File {
	return gen.File{Name: name, Content: fmt.Appendf(nil, "%s\n\npackage %s\n\n%s", g.marker(), g.pkg, source)}
}

// valuesTests returns the tests of the values file, if the output has that.
func (g *generator) valuesTests() []gen.File {
	imports, tests := []string{"testing"}, ""
	add := func(wanted bool, source string, needs ...string) {
		if wanted {
			imports, tests = append(imports, needs...), tests+"\n"+source
		}
	}
	add(g.with.Values, valuesTestsSource, "reflect", "strings")
	add(g.with.JSON, jsonTestsSource, "encoding/json")
	add(len(g.secretHolders()) > 0, secretsTestsSource, "fmt", "log/slog", "reflect", "strings")
	if tests == "" {
		return nil
	}
	slices.Sort(imports)
	return []gen.File{g.textFile(valuesTestsFile, "import (\n\t\""+strings.Join(slices.Compact(imports), "\"\n\t\"")+"\"\n)\n"+tests)}
}

// casesOf returns a packet's examples and values that reach every branch, with the interpreter's bytes.
func (g *generator) casesOf(p *model.Packet) (cases []sample.Case) {
	for _, example := range p.Examples {
		cases = append(cases, sample.Case{Name: example.Name, Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	return append(cases, sample.Branches(g.schema, p)...)
}

// startCase returns the first members of a testCase.
func (g *generator) startCase(p *model.Packet, name string, context model.Context) []jen.Code {
	values := []jen.Code{keyed("name", jen.Lit(p.Name+"/"+name))}
	if !slices.Equal(context, g.schema.DefaultContext()) {
		values = append(values, keyed("codec", g.codecLiteral(context)))
	}
	return values
}

func (g *generator) testCase(p *model.Packet, c sample.Case) jen.Code {
	values, codec := g.startCase(p, c.Name, c.Context), interp.Codec{Schema: g.schema, Context: c.Context}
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
	values = append(values,
		keyed("value", jen.Op("&").Id(names.Go(p.Name)).Add(elements(&model.Struct{Record: p.Record}, c.Value))),
		keyed("hex", jen.Lit(fmt.Sprintf("%X", c.Bytes))),
	)
	if secrets := sample.Secrets(p, c.Value); len(secrets) > 0 {
		values = append(values, keyed("secrets", jen.Index().String().ValuesFunc(func(texts *jen.Group) {
			for _, secret := range secrets {
				texts.Lit(secret)
			}
		})))
	}
	return valueLines(values...)
}

func (g *generator) refusedCase(p *model.Packet, r sample.Refusal) jen.Code {
	return valueLines(append(g.startCase(p, r.Path, r.Context),
		keyed("value", jen.New(jen.Id(names.Go(p.Name)))),
		keyed("hex", jen.Lit(fmt.Sprintf("%X", r.Bytes))),
		keyed("refusedAt", jen.Lit(r.Path)),
	)...)
}

func lacksLength(h *model.Header) bool { return h.Length == nil }
