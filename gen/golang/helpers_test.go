package golang_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/gen/golang/internal/wire"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// The linter cannot tell which helpers or optional parts of them are dead, since only generated code calls them.
func TestEveryHelperIsCopiedForSomeSchema(t *testing.T) {
	gotest.SkipIfShort(t)
	schemas := []*model.Schema{loadSchema(t, everyConstruct), loadSchema(t, "testdata/rare.yaml"), loadSchema(t, "../../schema/uo.yaml")}
	for _, name := range []string{"binarytest", "bitstest", "msgpacktest", "unitytest", "statestest"} {
		schemas = append(schemas, loadSchema(t, "internal/outputtest/testdata/"+name+"/schema.yaml"))
	}
	for seed := range uint64(30) {
		schemas = append(schemas, schematest.New(t, model.Binary, seed).Schema, schematest.New(t, model.MessagePack, seed).Schema)
	}
	copied := map[string]bool{}
	for _, s := range schemas {
		files, err := golang.Generate(s, gen.Options{With: gen.Extras{Stream: true, Values: true, JSON: true}})
		if err != nil {
			require.ErrorContains(t, err, "name clash")
		}
		for _, file := range files {
			for line := range strings.Lines(string(file.Content)) {
				copied[signature(line)] = true
			}
		}
	}

	names, err := fs.Glob(wire.Source, "*.go")
	require.NoError(t, err)
	for _, name := range names {
		source, err := wire.Source.ReadFile(name)
		require.NoError(t, err)
		optional := false
		for line := range strings.Lines(string(source)) {
			if (optional || strings.HasPrefix(line, "func ")) && !strings.HasSuffix(name, "_test.go") {
				assert.True(t, copied[signature(line)], "no output has this of %s: %s", name, signature(line))
			}
			optional = strings.HasPrefix(strings.TrimSpace(line), "//only:")
		}
	}
}

func signature(line string) string {
	head, _, _ := strings.Cut(line, " {")
	return strings.Join(strings.Fields(head), " ")
}
