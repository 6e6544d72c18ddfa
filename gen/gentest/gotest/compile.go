package gotest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// KeepVariable names the environment variable that gives a folder in which to leave the schemas and their Go.
const KeepVariable = "PKTGEN_KEEP"

const module = "github.com/pktgen/pktgen"

// Source is a schema and the text that it was checked from.
type Source struct {
	Schema *model.Schema
	Text   []byte
	// Alone names packets that each get a package of their own too, as with --packets. Those
	// are not compared, but show whether a package has the helpers that it needs and no others.
	Alone []string
}

// SkipIfShort skips a test that runs the Go compiler, under -short.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiling generated Go is slow")
	}
}

// CompileAndCompare generates a package for each schema, all in one new module. It vets
// them, runs their tests and compares them with the interpreter. Their protocols' names must differ.
func CompileAndCompare(t *testing.T, sources ...Source) {
	t.Helper()
	dir := t.TempDir()
	if keep := os.Getenv(KeepVariable); keep != "" {
		dir = filepath.Join(keep, sources[0].Schema.Name)
	}
	write := func(name string, content []byte) {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, content, 0o644))
	}
	writeModule(t, write)
	packages := 1 // all comparisons are in one, since linking them is slow
	generate := func(folder string, s *model.Schema, packets ...string) {
		options := gen.Options{Package: "generated", Packets: packets, With: gen.Extras{Stream: hasStream(s), Values: true, JSON: true}}
		files, err := golang.Generate(s, options)
		if errors.Is(err, golang.ErrNameClash) {
			options.With = gen.Extras{Stream: hasStream(s)}
			files, err = golang.Generate(s, options)
		}
		require.NoError(t, err, folder)
		for _, file := range files {
			write(folder+"/"+file.Name, file.Content)
		}
		packages++
	}
	for _, source := range sources {
		name := source.Schema.Name
		write(name+"/schema.yaml", source.Text)
		write("compare/"+name+"_schema_test.go", comparingTest(source.Schema))
		generate(name, source.Schema)
		for i, packet := range source.Alone {
			generate(fmt.Sprint(name, "/alone", i), source.Schema, packet)
		}
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=all", "-count=1", "-ldflags=-s -w", "./...")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "set %s to a folder to see the files\n%s", KeepVariable, output)
	assert.Equal(t, packages, strings.Count("\n"+string(output), "\nok "), "%s", output)
}

// writeModule starts a module whose path is under ours, so that it may import this package.
func writeModule(t *testing.T, write func(string, []byte)) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	require.NoError(t, err)
	root := strings.TrimSpace(string(output))
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	require.NoError(t, err)
	sum, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)
	renamed := strings.Replace(string(mod), module, module+"/scratch", 1)
	write("go.mod", fmt.Appendf(nil, "%s\nrequire %[2]s v0.0.0\nreplace %[2]s => %q\n", renamed, module, root))
	write("go.sum", sum)
}

// hasStream reports whether a schema leaves free the names that its readers and writers need.
func hasStream(s *model.Schema) bool {
	return !slices.ContainsFunc(names.Claims(s), func(c names.Claim) bool { return streamName.MatchString(c.Name) })
}

var streamName = regexp.MustCompile(`^(New)?(Server|Client)(Packet|Reader|Writer)$`)

func comparingTest(s *model.Schema) []byte {
	codec := "nil"
	if len(s.Context) > 0 {
		codec = "g.DefaultCodec()"
	}
	readers := ""
	if hasStream(s) {
		readers = "NewServerReader: g.NewServerReader, NewClientReader: g.NewClientReader,"
	}
	var types []string
	for _, name := range append(model.Names(s.Packets), model.Names(s.Structs)...) {
		types = append(types, "new(g."+goName(name)+")")
	}
	return fmt.Appendf(nil, `package compare

import (
	"testing"

	"%[1]s/gen/gentest/gotest"
	g "%[1]s/scratch/%[2]s"
)

func Test_%[2]s(t *testing.T) {
	gotest.CompareFile(t, "../%[2]s/schema.yaml", gotest.API{
		DecodeServer: g.DecodeServer, ServerPacketSize: g.ServerPacketSize,
		DecodeClient: g.DecodeClient, ClientPacketSize: g.ClientPacketSize,
		Decoder: new(g.Decoder), Codec: %[3]s, %[4]s
		Types: []any{%[5]s},
	})
}
`, module, s.Name, codec, readers, strings.Join(types, ", "))
}

// CompareFile exercises every packet of the schema in a file. The tests that CompileAndCompare writes call it.
func CompareFile(t *testing.T, path string, api API) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema(path, text, &diags)
	require.NoError(t, diags.Err())
	Bind(s, api).Compare(t, 30)
}

// Compare exercises every packet and all changes, with that many random values for each.
func (p *Package) Compare(t *testing.T, random int) {
	t.Helper()
	for i, packet := range p.Schema.Packets {
		if err := p.Exercise(rand.New(rand.NewPCG(1, uint64(i))), packet, random); err != nil {
			t.Errorf("%s, packet %s: %v", p.Schema.Name, packet.Name, err)
		}
	}
	for i, r := range p.Schema.Structs {
		if r.Changes == nil {
			continue
		}
		if err := p.ExerciseChanges(rand.New(rand.NewPCG(2, uint64(i))), r, 2*random); err != nil {
			t.Errorf("%s, %s: %v", p.Schema.Name, r.Name, err)
		}
	}
}
