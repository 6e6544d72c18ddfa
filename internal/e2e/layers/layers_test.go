// Package layers tests that imports flow one way.
package layers

import (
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

func TestTheCompilerFlowsOneWay(t *testing.T) {
	stages := []string{"internal/syntax", "internal/model", "internal/interp", "internal/check", "gen", "internal/project/output", "cmd/pktgen"}
	for i, stage := range stages {
		later := within(append(slices.Clone(stages[i+1:]), "generated", "runtime", "pathfinder")...)
		for _, path := range imports(t, stage) {
			assert.False(t, later(path), "%s imports %s", stage, path)
		}
	}
	for _, backEnd := range []string{"gen/golang", "gen/csharp", "gen/markdown", "gen/wireshark"} {
		for _, path := range imports(t, backEnd) {
			assert.False(t, within("internal/check", "internal/project/output", "schema")(path), "%s imports %s", backEnd, path)
		}
	}
}

func TestTheConsumersFlowOneWay(t *testing.T) {
	assert.Empty(t, imports(t, "generated/..."), "generated Go needs only the standard library")
	belowRuntime := []string{"generated", "internal/huffman", "internal/uologin", "golang.org/x/crypto/twofish", "runtime"}
	assert.Empty(t, slices.DeleteFunc(imports(t, "runtime"), within(belowRuntime...)))
	assert.Empty(t, slices.DeleteFunc(imports(t, "pathfinder"), within(append(belowRuntime, "pathfinder")...)))
}

func TestTheProductImportsNoTestSupport(t *testing.T) {
	for _, dir := range []string{"cmd/...", "runtime/...", "pathfinder"} {
		for _, path := range imports(t, dir) {
			assert.False(t, within("internal/testkit", "internal/e2e", "internal/tools")(path), "%s imports %s", dir, path)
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
