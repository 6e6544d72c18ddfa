package typescript_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
	"github.com/pktgen/pktgen/gen/typescript"
	"github.com/pktgen/pktgen/gen/typescript/internal/runtime"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// schemasVariable names the environment variable that gives a pattern of paths to take in place of the edge schemas.
const schemasVariable = "PKTGEN_SCHEMAS"

// output is one run of the generator.
type output struct {
	schema  *model.Schema
	packets []string
	text    []byte // of a schema that is in no file
}

func (o output) generate(t *testing.T) []gen.File {
	files, err := typescript.Generate(o.schema, gen.Options{Packets: o.packets, SelfTest: true})
	require.NoError(t, err, o.schema.Name)
	if o.text != nil {
		files = append(files, gen.File{Name: "schema.yaml", Content: o.text})
	}
	return files
}

func (o output) subject(t *testing.T, d *driver, folder string) subject {
	selected, err := gen.Select(o.schema, o.packets)
	require.NoError(t, err)
	return subject{trial.Judge{Schema: o.schema}, &carrier{shapes: shape.New(o.schema, selected)}, d, folder + "/" + o.schema.Name}
}

// compareAll compiles some outputs at once, runs their self-tests, and gives each about that many random values.
func compareAll(t *testing.T, random int, outputs ...output) (files []gen.File) {
	for i, o := range outputs {
		files = append(files, inFolder(fmt.Sprint(i), o.generate(t)...)...)
	}
	d := startDriver(t, files)
	for i, o := range outputs {
		s := o.subject(t, d, fmt.Sprint(i))
		failures, log := s.selfTest(t)
		assert.Zero(t, failures, "%.3000s", log)
		differences := s.differences(random)
		for _, err := range differences[:min(len(differences), 5)] {
			t.Error(err)
		}
	}
	return files
}

// outputsAt returns one for each binary schema that matches a pattern.
func outputsAt(t *testing.T, patterns ...string) (outputs []output) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			if s := tstest.Schema(t, path); !s.Encoding.SelfDescribing() {
				outputs = append(outputs, output{schema: s})
			}
		}
	}
	return outputs
}

// part selects one of an output's packets.
func (o output) part(index int) output {
	o.packets = []string{o.schema.Packets[index%len(o.schema.Packets)].Name}
	return o
}

func TestRealProtocolsAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	tstest.Need(t)
	outputs := outputsAt(t, "../../schema/*.yaml", "../../examples/protocols/*.yaml")
	compareAll(t, 40, append(outputs, output{schema: tstest.Schema(t, "uo"), packets: []string{"Walk", "UnicodeMessage"}})...)
}

func TestEdgeSchemasAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	tools := tstest.Need(t)
	patterns := []string{
		"testdata/edges/*.yaml",
		"../gentest/gotest/testdata/*.yaml",
		"../golang/internal/outputtest/testdata/*/schema.yaml",
		"../csharp/testdata/*/*.yaml",
		"../../internal/interp/testdata/formulas.yaml",
		"../../internal/sample/testdata/formulas.yaml",
	}
	if pattern := os.Getenv(schemasVariable); pattern != "" {
		patterns = []string{pattern}
	}
	tools.CheckForBrowser(t, compareAll(t, 30, outputsAt(t, patterns...)...)...)
}

// Whatever the checker accepts must pass tsc and its own self-test, and agree with the interpreter.
func TestRandomSchemasAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	tstest.Need(t)
	for batch := range slices.Chunk(schematest.Fewest(t, model.Binary, namesOfJavaScript(t)), 20) {
		t.Run(fmt.Sprint(batch[0].Seed, "-", batch[len(batch)-1].Seed), func(t *testing.T) {
			var outputs []output
			for _, s := range batch {
				whole := output{schema: s.Schema, text: s.Text}
				outputs = append(outputs, whole)
				if s.Seed <= 4 || os.Getenv(schematest.SeedsVariable) != "" {
					outputs = append(outputs, whole.part(int(s.Seed)))
				}
			}
			compareAll(t, 10, outputs...)
		})
	}
}

const wordsOfJavaScript = `abstract any arguments as async await bigint boolean break case catch class const continue debugger declare default
	delete do else enum eval export extends false finally for function if implements import in infer instanceof interface keyof let never new
	null number object of package private protected public readonly return satisfies static string super switch symbol this throw true try
	type typeof undefined unknown var void while with yield constructor hasOwnProperty length prototype then toJSON toString valueOf
	Array ArrayBuffer BigInt Boolean Date Error Event Function Infinity Iterator JSON Map Math NaN Node Number Object Partial Promise Record Set
	String Symbol console document globalThis name process require window`

var (
	identifier = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)
	notCode    = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\])*"`)
)

// namesOfJavaScript returns the language's own, and the ends of the identifiers that a generated
// module brings along. A schema that takes them as names is the likeliest to collide with one.
func namesOfJavaScript(t *testing.T) []string {
	var code strings.Builder
	for seed := range uint64(2) {
		for _, file := range (output{schema: schematest.Named(t, model.Binary, seed, strings.Fields("qa qb qc qd qe qf")).Schema}).generate(t)[:1] {
			code.Write(file.Content)
		}
	}
	for _, declaration := range runtime.Declarations(nil) {
		code.WriteString(" " + declaration.Name)
	}
	found := map[string]bool{}
	for _, name := range identifier.FindAllString(notCode.ReplaceAllString(code.String(), " "), -1) {
		for words := names.Words(name); len(words) > 0 && !strings.ContainsAny(name, "qQ"); words = words[1:] {
			found[strings.Join(words, "")] = true
		}
	}
	for _, word := range strings.Fields(wordsOfJavaScript) {
		found[word] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool { return name[0] <= '9' })
}

const driftingSchema = `
pktgen: 1
protocol: drift
context: {level: {type: u8, default: 0}}
frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}
structs:
  Place: {fields: [x: {type: u12, near: 4}]}
packets:
  Move: {from: both, opcode: 1, fields: [speed: {type: u8, max: 9}, name: {type: ascii, count: {type: u8, max: 20}}, turn: u16]}
  Rise: {from: both, opcode: 2, sets: {level: to}, fields: [to: u8, other: u8]}
  Delta: {from: server, opcode: 3, bits: lsb, fields: [place: {changes: Place}]}
`

func checked(t *testing.T, text string) *model.Schema {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

// The comparison is worth something only if it fails when code and schema have drifted apart.
func TestADifferenceIsFound(t *testing.T) {
	t.Parallel()
	tstest.Need(t)
	original := output{schema: checked(t, driftingSchema)}
	d := startDriver(t, inFolder("old", original.generate(t)...))
	require.Empty(t, original.subject(t, d, "old").differences(30))
	for _, drift := range []struct{ old, new, want string }{
		{"turn: u16", "turn: i16", "Move: encoding differs"},
		{"max: 9}", "max: 9, lenient: true}", "Move.speed at offset 3: bad value"},
		{"opcode: 1,", "opcode: 1, trailing: ignore,", "trailing bytes"},
		{"level: to", "level: other", "Rise: the context after follow differs"},
		{"near: 4", "near: 5", "PlaceChanges: diff differs"},
	} {
		edited := output{schema: checked(t, strings.Replace(driftingSchema, drift.old, drift.new, 1))}
		assert.Contains(t, fmt.Sprint(edited.subject(t, d, "old").differences(30)), drift.want)
	}
}
