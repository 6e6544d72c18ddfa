// Package golang is the Go back end. It prints types, codecs and their tests
// through jennifer, and copies the helpers that they call from gen/golang/internal/wire.
package golang

import (
	"bytes"
	"fmt"
	"go/token"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
)

// The files of an output. Their endings keep them apart from hand-written files in the same folder.
const (
	typesFile   = "types.gen.go"
	codecFile   = "codec.gen.go"
	streamFile  = "stream.gen.go"
	valuesFile  = "values.gen.go"
	helpersFile = "wire.gen.go"
	casesFile   = "cases.gen_test.go"
	testsFile   = "codec.gen_test.go"

	valuesTestsFile = "values.gen_test.go"
)

// generator holds one output's input. The selection's packets, structs and enums are the ones to print.
type generator struct {
	gen.Selection
	schema *model.Schema
	pkg    string
	with   gen.Extras
}

// Generate returns the files of one Go package.
func Generate(s *model.Schema, options gen.Options) (_ []gen.File, err error) {
	defer model.Catch(&err)
	selection, err := gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	pkg, err := packageName(s, options.Package)
	if err != nil {
		return nil, err
	}
	g := &generator{Selection: selection, schema: s, pkg: pkg, with: options.With}
	if err := g.checkExtras(); err != nil {
		return nil, err
	}

	var files []gen.File
	var sources [][]byte
	for _, part := range g.parts() {
		file, err := g.render(part.file, part.print)
		if err != nil {
			return nil, err
		}
		files, sources = append(files, file), append(sources, file.Content)
	}
	helpers, err := g.helpers(sources...)
	if err != nil {
		return nil, err
	}
	tests, err := g.testFiles()
	if err != nil {
		return nil, err
	}
	return append(append(files, helpers), tests...), nil
}

// part is a file of code that may call helpers.
type part struct {
	file  string
	print func(*jen.File)
}

func (g *generator) parts() []part {
	parts := []part{{typesFile, g.types}, {codecFile, g.codec}}
	if g.with.Stream {
		parts = append(parts, part{streamFile, g.stream})
	}
	if g.with.Values || g.with.JSON || len(g.secretHolders()) > 0 {
		parts = append(parts, part{valuesFile, g.values})
	}
	return parts
}

func packageName(s *model.Schema, given string) (string, error) {
	if given != "" {
		if !token.IsIdentifier(given) || given == "_" {
			return "", fmt.Errorf("%q cannot be the name of a Go package: use letters and digits, and no keyword", given)
		}
		if strings.HasSuffix(given, "_test") || given == "documentation" {
			return "", fmt.Errorf("%q cannot be the name of a Go package: the go command gives that name a meaning of its own", given)
		}
		return given, nil
	}
	name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(s.Name))
	if token.IsKeyword(name) || name == "main" || name == "init" || name == "documentation" {
		name += "pkt"
	}
	return name, nil
}

func (g *generator) codec(f *jen.File) {
	g.entryPoints(f)
	if g.schema.Encoding == model.MessagePack {
		g.messagePackCodec(f)
	} else {
		g.binaryCodec(f)
	}
}

// render prints one file.
func (g *generator) render(name string, fill func(*jen.File)) (gen.File, error) {
	f := jen.NewFile(g.pkg)
	f.HeaderComment(g.marker())
	fill(f)
	var source bytes.Buffer
	if err := f.Render(&source); err != nil {
		return gen.File{}, fmt.Errorf("printing %s: %w", name, err)
	}
	return gen.File{Name: name, Content: source.Bytes()}, nil
}

func (g *generator) marker() string { return "// " + gen.Marker(g.schema, "go") }
