package golang_test

import (
	"bytes"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

const everyConstruct = "../../internal/interp/testdata/binary.yaml"

func loadSchema(t *testing.T, path string) *model.Schema {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema(path, text, &diags)
	require.NoError(t, diags.Err())
	return s
}

// The module has no requirements and the oldest go line that the docs promise.
func TestOutputInAnotherModule(t *testing.T) {
	gotest.SkipIfShort(t)
	module := t.TempDir()
	write := func(name string, content []byte) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(module, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(module, name), content, 0o600))
	}
	generate := func(folder, schema string, options gen.Options) {
		files, err := golang.Generate(loadSchema(t, schema), options)
		require.NoError(t, err)
		for _, file := range files {
			formatted, err := format.Source(file.Content)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(formatted, file.Content), "gofmt would change %s/%s", folder, file.Name)
			write(filepath.Join(folder, file.Name), file.Content)
		}
	}
	write("go.mod", []byte("module consumer\n\ngo 1.22\n"))
	generate("all", everyConstruct, gen.Options{})
	generate("awkward", "testdata/awkward.yaml", gen.Options{})
	generate("chosen", everyConstruct, gen.Options{Package: "chosen", Packets: []string{"Unknown", "Holder"}})
	generate("shop", "testdata/shop.yaml", gen.Options{With: gen.Extras{Stream: true}})
	generate("ranged", "testdata/ranged.yaml", gen.Options{With: gen.Extras{Stream: true}})
	for folder, name := range map[string]string{"chosen": "selection_test.go", "shop": "shop_test.go", "ranged": "ranged_test.go"} {
		test, err := os.ReadFile("testdata/" + name + ".txt")
		require.NoError(t, err)
		write(folder+"/"+name, test)
	}

	for _, args := range [][]string{{"vet", "./..."}, {"test", "./..."}} {
		command := exec.Command("go", args...)
		command.Dir, command.Env = module, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

func TestOnlyWhatIsNeededIsWritten(t *testing.T) {
	files, err := golang.Generate(loadSchema(t, everyConstruct), gen.Options{Packets: []string{"Holder"}})
	require.NoError(t, err)
	var all string
	for _, file := range files {
		all += string(file.Content)
	}
	assert.Contains(t, all, "type Lenient struct")
	for _, unneeded := range []string{"type Zipped", "type Layer", "compress/", "UTF16", "formatFlags"} {
		assert.NotContains(t, all, unneeded)
	}
}

// Work that doubled with each level would never end.
func TestListsInsideListsTakeLinearWork(t *testing.T) {
	const levels = 40
	var diags diag.List
	s := check.Schema("deep.yaml", []byte("{pktgen: 1, protocol: deep, frames: {main: [id: {type: u8, role: opcode}]}, packets: {Deep: {from: both, opcode: 1, fields: [x: "+
		strings.Repeat("{list: ", levels)+"u8"+strings.Repeat(", count: u8}", levels)+"]}}}"), &diags)
	require.NoError(t, diags.Err())
	_, err := golang.Generate(s, gen.Options{With: gen.Extras{Stream: true, Values: true, JSON: true}})
	assert.NoError(t, err)
}

func TestOptions(t *testing.T) {
	s := loadSchema(t, "testdata/awkward.yaml")
	files, err := golang.Generate(s, gen.Options{})
	require.NoError(t, err)
	assert.Contains(t, string(files[0].Content), "\npackage typepkt\n")

	for _, name := range []string{"func", "my-packets", "_", "1st"} {
		_, err := golang.Generate(s, gen.Options{Package: name})
		assert.ErrorContains(t, err, "cannot be the name of a Go package")
	}
	_, err = golang.Generate(s, gen.Options{Packets: []string{"Eror"}})
	assert.ErrorContains(t, err, `did you mean "Error"`)
}

func TestUnusualSchemasAgreeWithTheInterpreter(t *testing.T) {
	gotest.SkipIfShort(t)
	var sources []gotest.Source
	for _, path := range []string{"testdata/awkward.yaml", "testdata/rare.yaml", "../../internal/interp/testdata/sums.yaml", "internal/outputtest/testdata/sidestest/schema.yaml", "internal/outputtest/testdata/statestest/schema.yaml"} {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		text = bytes.Replace(text, []byte("protocol: type"), []byte("protocol: awkward"), 1)
		var diags diag.List
		s := check.Schema(path, text, &diags)
		require.NoError(t, diags.Err())
		sources = append(sources, gotest.Source{Schema: s, Text: text})
	}
	gotest.CompileAndCompare(t, sources...)
}

// Random schemas have too few packets for the table of one-byte headers.
func TestManyOneByteHeadersAgreeWithTheInterpreter(t *testing.T) {
	gotest.SkipIfShort(t)
	var sources []gotest.Source
	for i, extra := range []string{
		"",
		"  Other: {from: both, frame: main, opcode: else, fields: [x: u8]}\n",
		"  Long: {from: both, frame: long, opcode: 5}\n  Short: {from: server, frame: main, opcode: 200, fields: [x: u8]}\n",
	} {
		text := fmt.Appendf(nil, "pktgen: 1\nprotocol: many%d\nframes:\n  main: [id: {type: u8, role: opcode}]\n"+
			"  long: [id: {type: u8, const: 200}, sub: {type: u8, role: opcode}]\npackets:\n%s", i, extra)
		for opcode := range 20 {
			text = fmt.Appendf(text, "  P%d: {from: both, frame: main, opcode: %d, fields: [x: u8]}\n", opcode, 13*opcode)
		}
		var diags diag.List
		s := check.Schema("many.yaml", text, &diags)
		require.NoError(t, diags.Err())
		sources = append(sources, gotest.Source{Schema: s, Text: text})
	}
	gotest.CompileAndCompare(t, sources...)
}
