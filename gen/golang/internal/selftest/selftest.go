// Package selftest prints the tests that come with a generated package.
package selftest

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

const (
	casesFile       = "cases.gen_test.go"
	testsFile       = "codec.gen_test.go"
	valuesTestsFile = "values.gen_test.go"
)

// testsSource is the tests of every generated package, from the imports on. They run on what casesOf prints.
//
//go:embed tests.go.txt
var testsSource string

// The tests that only some packages have, without their imports.
var (
	//go:embed limits_test.go.txt
	limitsTestsSource string
	//go:embed changes_test.go.txt
	changesTestsSource string
	//go:embed secrets_test.go.txt
	secretsTestsSource string
	//go:embed values_test.go.txt
	valuesTestsSource string
	//go:embed json_test.go.txt
	jsonTestsSource string
)

// Files returns the tests and their cases.
func Files(pkg *gopkg.Package) ([]gen.File, error) {
	var valid, refused []jen.Code
	for _, p := range pkg.Packets {
		cases := casesOf(pkg, p)
		for _, c := range cases {
			valid = append(valid, testCase(pkg, p, c))
		}
		for _, r := range sample.Refusals(pkg.Schema, p, cases) {
			refused = append(refused, refusedCase(pkg, p, r))
		}
	}
	tests, moves := testsSource, movesOf(pkg)
	if len(moves) > 0 {
		tests += "\n" + changesTestsSource
	}
	if len(refused) > 0 {
		tests += "\n" + limitsTestsSource
	}
	cases, err := pkg.Render(casesFile, func(f *jen.File) {
		spell.Declare(f).Var().Id("testCases").Op("=").Index().Id("testCase").Add(spell.ValueLines(valid...))
		if len(refused) > 0 {
			spell.Declare(f).Var().Id("testRefusals").Op("=").Index().Id("testCase").Add(spell.ValueLines(refused...))
		}
		if len(moves) > 0 { // a function, because Apply changes the values
			spell.Declare(f).Func().Id("testMoves").Params().Index().Id("testMove").Block(jen.Return(jen.Index().Id("testMove").Add(spell.ValueLines(moves...))))
		}
	})
	return append([]gen.File{cases, pkg.TextFile(testsFile, tests)}, valuesTests(pkg)...), err
}

// valuesTests returns the tests of the values file, if the output has that.
func valuesTests(pkg *gopkg.Package) []gen.File {
	imports, tests := []string{"testing"}, ""
	add := func(wanted bool, source string, needs ...string) {
		if wanted {
			imports, tests = append(imports, needs...), tests+"\n"+source
		}
	}
	add(pkg.With.Values, valuesTestsSource, "reflect", "strings")
	add(pkg.With.JSON, jsonTestsSource, "encoding/json")
	add(len(pkg.SecretHolders()) > 0, secretsTestsSource, "fmt", "log/slog", "reflect", "strings")
	if tests == "" {
		return nil
	}
	slices.Sort(imports)
	return []gen.File{pkg.TextFile(valuesTestsFile, "import (\n\t\""+strings.Join(slices.Compact(imports), "\"\n\t\"")+"\"\n)\n"+tests)}
}

// casesOf returns a packet's examples and values that reach every branch, with the interpreter's bytes.
func casesOf(pkg *gopkg.Package, p *model.Packet) (cases []sample.Case) {
	for _, example := range p.Examples {
		cases = append(cases, sample.Case{Name: example.Name, Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	return append(cases, sample.Branches(pkg.Schema, p)...)
}

// startCase returns the first members of a testCase.
func startCase(pkg *gopkg.Package, p *model.Packet, name string, context model.Context, sender model.Direction) []jen.Code {
	values := []jen.Code{spell.Keyed("name", jen.Lit(p.Name+"/"+name))}
	if !slices.Equal(context, pkg.Schema.DefaultContext()) {
		values = append(values, spell.Keyed("codec", api.CodecLiteral(pkg, context)))
	}
	if p.NeedsSender {
		values = append(values, spell.Keyed("unmarshalFrom", jen.Func().Params(spell.Input(), jen.Id("p").Id("Packet")).Error().Block(jen.Return(
			jen.Id("p").Assert(jen.Id("sidedPacket")).Dot(api.UnmarshalFrom).Call(spell.Buffer(), api.IsServer(sender), api.WithContext(pkg, api.CodecLiteral(pkg, context))),
		))))
	}
	return values
}

func testCase(pkg *gopkg.Package, p *model.Packet, c sample.Case) jen.Code {
	codec := c.Codec(pkg.Schema, p)
	values := startCase(pkg, p, c.Name, c.Context, codec.Sender)
	for _, side := range api.Sides {
		// On one of its two sides, a packet may lose to a longer header.
		if m, err := codec.Decode(side, c.Bytes); err == nil && m.Packet == p && p.HeaderOf(m.Value) == p.HeaderOf(c.Value) {
			values = append(values, spell.Keyed("from"+api.SideName(side), jen.True()))
		}
	}
	if p.Compressed || pkg.Schema.LZ4 {
		values = append(values, spell.Keyed("compressed", jen.True()))
	}
	if p.Compressed {
		values = append(values, spell.Keyed("zlib", jen.True()))
	}
	if pkg.Schema.Datagram && slices.ContainsFunc(p.Headers, lacksLength) {
		values = append(values, spell.Keyed("fillsInput", jen.True()))
	}
	if !pkg.Schema.Encoding.SelfDescribing() && (pkg.Schema.Datagram || model.PacketForgives(p) && slices.ContainsFunc(p.Headers, lacksLength)) {
		values = append(values, spell.Keyed("mayBeCut", jen.True()))
	}
	if sample.IsInexact(p) {
		values = append(values, spell.Keyed("inexact", jen.True()))
	}
	values = append(values,
		spell.Keyed("value", pointerTo(p.Record, c.Value)),
		spell.Keyed("hex", jen.Lit(fmt.Sprintf("%X", c.Bytes))),
	)
	if secrets := sample.Secrets(p, c.Value); len(secrets) > 0 {
		values = append(values, spell.Keyed("secrets", jen.Index().String().ValuesFunc(func(texts *jen.Group) {
			for _, secret := range secrets {
				texts.Lit(secret)
			}
		})))
	}
	return spell.ValueLines(values...)
}

func refusedCase(pkg *gopkg.Package, p *model.Packet, r sample.Refusal) jen.Code {
	return spell.ValueLines(append(startCase(pkg, p, cmp.Or(r.Path, "maxSize"), r.Context, r.Sender),
		spell.Keyed("value", jen.New(jen.Id(names.Go(p.Name)))),
		spell.Keyed("hex", jen.Lit(fmt.Sprintf("%X", r.Bytes))),
		spell.Keyed("refusedAt", jen.Lit(r.Path)),
	)...)
}

// movesOf returns the cases for Diff and Apply.
func movesOf(pkg *gopkg.Package) (moves []jen.Code) {
	for _, r := range pkg.Records() {
		if r.Changes == nil {
			continue
		}
		for _, t := range sample.Transitions(pkg.Schema, r) {
			values := []jen.Code{
				spell.Keyed("name", jen.Lit(r.Name+"/"+t.Name)),
				spell.Keyed("from", pointerTo(r.Changes.Of, t.From)),
				spell.Keyed("to", pointerTo(r.Changes.Of, t.To)),
				spell.Keyed("changes", pointerTo(r, t.Changes)),
			}
			if t.RefusedAt != "" {
				values = append(values, spell.Keyed("refusedAt", jen.Lit(t.RefusedAt)))
			}
			moves = append(moves, spell.ValueLines(values...))
		}
	}
	return moves
}

func pointerTo(r *model.Record, v *model.StructValue) jen.Code {
	return jen.Op("&").Id(names.Go(r.Name)).Add(spell.Elements(&model.Struct{Record: r}, v))
}

func lacksLength(h *model.Header) bool { return h.Length == nil }
