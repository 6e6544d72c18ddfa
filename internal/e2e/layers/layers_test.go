// Package layers tests that imports flow one way.
package layers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/pktgen/pktgen/"

// imports returns all that the packages at and below dir import, directly or not, other than the standard library and themselves.
func imports(t *testing.T, dir string) []string {
	t.Helper()
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if and .DepOnly (not .Standard)}}{{.ImportPath}}{{end}}", module+dir).Output()
	require.NoError(t, err, dir)
	return strings.Fields(strings.ReplaceAll(string(out), module, ""))
}

func within(dirs ...string) func(string) bool {
	return func(path string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") })
	}
}

// below lists the top-level folders that each may import.
var below = map[string][]string{
	"cmd":        {"gen", "internal", "pathfinder", "runtime", "generated"},
	"gen":        {"internal"},
	"internal":   {"schema"},
	"schema":     {},
	"examples":   {"pathfinder", "runtime", "generated"},
	"pathfinder": {"runtime", "generated"},
	"runtime":    {"generated", "internal"},
	"generated":  {},
}

// belowTests lists what any test may import besides: the core with its test kit, and generated code as a subject.
var belowTests = []string{"internal", "generated"}

func TestTopLevelFoldersImportOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-json=ImportPath,Imports,TestImports,XTestImports", module+"...").Output()
	require.NoError(t, err)
	packages := 0
	for listed := json.NewDecoder(bytes.NewReader(out)); listed.More(); packages++ {
		var p struct {
			ImportPath                         string
			Imports, TestImports, XTestImports []string
		}
		require.NoError(t, listed.Decode(&p))
		importer := strings.TrimPrefix(p.ImportPath, module)
		top, _, _ := strings.Cut(importer, "/")
		require.Contains(t, below, top, "give the new folder its place in the order")
		allowed := append([]string{top}, below[top]...)
		assert.Empty(t, oursOutside(allowed, p.Imports), "%s imports upwards", importer)
		// Tests of the whole use every layer, and nothing can import them.
		if !within("internal/e2e")(importer) {
			inTests := oursOutside(slices.Concat(allowed, belowTests), slices.Concat(p.TestImports, p.XTestImports))
			assert.Empty(t, inTests, "the tests of %s import upwards: move them to the higher folder", importer)
		}
	}
	assert.Greater(t, packages, len(below))
}

// oursOutside returns those of the paths that are in this module, and in none of the folders.
func oursOutside(folders, paths []string) (outside []string) {
	for _, path := range paths {
		if path, ours := strings.CutPrefix(path, module); ours && !within(folders...)(path) {
			outside = append(outside, path)
		}
	}
	return outside
}

func TestTheCompilerFlowsOneWay(t *testing.T) {
	stages := []string{"internal/syntax", "internal/model", "internal/interp", "internal/check", "internal/source"}
	for i, stage := range stages {
		later := within(stages[i+1:]...)
		for _, path := range imports(t, stage) {
			assert.False(t, later(path), "%s imports %s", stage, path)
		}
	}
	for _, backEnd := range []string{"gen/golang", "gen/csharp", "gen/typescript", "gen/markdown", "gen/wireshark"} {
		for _, path := range imports(t, backEnd) {
			assert.False(t, within("internal/check", "schema")(path), "%s imports %s", backEnd, path)
		}
	}
}

// Otherwise broken output could not be generated again.
func TestTheCommandNeedsNoGeneratedCode(t *testing.T) {
	assert.False(t, slices.ContainsFunc(imports(t, "cmd/pktgen"), within("generated")))
}

func TestTheConsumersFlowOneWay(t *testing.T) {
	assert.Empty(t, imports(t, "generated/..."), "generated Go needs only the standard library")
	belowRuntime := []string{"generated", "internal/huffman", "internal/uologin", "golang.org/x/crypto/twofish", "runtime"}
	assert.Empty(t, slices.DeleteFunc(imports(t, "runtime"), within(belowRuntime...)))
	assert.Empty(t, slices.DeleteFunc(imports(t, "pathfinder"), within(append(belowRuntime, "pathfinder")...)))
}

func TestTheProductImportsNoTestSupport(t *testing.T) {
	for _, dir := range []string{"cmd/...", "runtime", "runtime/litenet", "pathfinder"} {
		for _, path := range imports(t, dir) {
			assert.False(t, within("internal/testkit", "gen/gentest", "runtime/shardtest", "internal/e2e", "internal/tools")(path), "%s imports %s", dir, path)
		}
	}
}

func TestTheArchitecturePageNamesEveryInternalFolder(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	require.NoError(t, err)
	folders, err := os.ReadDir("../..")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(folders), 16, "group them by job")
	for _, folder := range folders {
		assert.Contains(t, string(page), "`internal/"+folder.Name()+"`")
	}
}
