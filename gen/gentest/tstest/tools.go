// Package tstest type-checks TypeScript with tsc and runs it in Node, from Go tests.
// It takes its tools from the node_modules at the root, and downloads nothing.
package tstest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// RequireVariable names the environment variable that, set to 1, makes a missing tool a failure.
const RequireVariable = "PKTGEN_REQUIRE_TYPESCRIPT"

const oldestNode = 20

// Tools are Node and the packages of the root's package.json.
type Tools struct{ node, modules string }

// Need returns the tools, or skips the test.
func Need(t testing.TB) Tools {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles TypeScript")
	}
	tools, missing := find()
	switch {
	case missing == nil:
	case os.Getenv(RequireVariable) == "1":
		t.Fatalf("%s=1, but this TypeScript suite cannot run: %v", RequireVariable, missing)
	default:
		t.Skipf("TypeScript suite skipped: %v", missing)
	}
	return tools
}

var find = sync.OnceValues(func() (Tools, error) {
	root, err := moduleRoot()
	if err != nil {
		return Tools{}, err
	}
	return findIn(root)
})

// findIn returns an error that says what to install.
func findIn(root string) (Tools, error) {
	node, err := exec.LookPath("node")
	if err != nil || majorVersion(node) < oldestNode {
		return Tools{}, fmt.Errorf("install Node.js %d or later, with node on PATH, and run `npm ci` at the root", oldestNode)
	}
	tools := Tools{node, filepath.Join(root, "node_modules")}
	for _, name := range []string{"typescript", "esbuild", "fflate", "@types/node"} {
		if _, err := os.Stat(filepath.Join(tools.modules, name, "package.json")); err != nil {
			return Tools{}, errors.New("run `npm ci` at the root")
		}
	}
	return tools, nil
}

func majorVersion(node string) (major int) {
	version, _ := exec.Command(node, "--version").Output()
	_, _ = fmt.Sscanf(string(version), "v%d", &major)
	return major
}

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("run the tests from pktgen's source tree")
}
