package tstest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
)

// KeepVariable names the environment variable that gives a folder in which to leave each test's files.
const KeepVariable = "PKTGEN_KEEP"

// patience ends a program that hangs, so that its test fails by name.
const patience = 10 * time.Minute

// settings is the compilerOptions of a tsconfig.json.
type settings map[string]any

// strictest has every check that generated code promises to pass.
var strictest = settings{
	"strict": true, "noUncheckedIndexedAccess": true, "exactOptionalPropertyTypes": true, "noUnusedLocals": true,
	"noUnusedParameters": true, "noImplicitReturns": true, "noImplicitOverride": true, "noFallthroughCasesInSwitch": true,
	"erasableSyntaxOnly": true, "verbatimModuleSyntax": true, "target": "es2022", "skipLibCheck": true,
}

var (
	forNode    = settings{"module": "nodenext", "lib": []string{"es2022"}, "types": []string{"node"}, "rewriteRelativeImportExtensions": true}
	forBrowser = settings{"module": "preserve", "lib": []string{"es2022", "dom"}, "types": []string{}, "noEmit": true}
)

// Project is a folder of TypeScript that has passed tsc, with the JavaScript of each file beside it.
type Project struct {
	Dir   string
	tools Tools
}

// Compile checks files against Node's types, and fails the test with the compiler's messages.
// A name may hold folders. One file imports another as "./name.ts" or as "./name.js".
func (tools Tools) Compile(t testing.TB, files ...gen.File) Project {
	t.Helper()
	project, err := tools.TryCompile(t, files...)
	require.NoError(t, err)
	return project
}

// TryCompile is Compile for a test that expects the compiler to refuse.
func (tools Tools) TryCompile(t testing.TB, files ...gen.File) (Project, error) {
	project := tools.write(t, files)
	return project, project.tsc(t, forNode)
}

// CheckForBrowser checks files against the DOM's types and without Node's, as a project with a bundler does.
func (tools Tools) CheckForBrowser(t testing.TB, files ...gen.File) {
	t.Helper()
	require.NoError(t, tools.write(t, files).tsc(t, forBrowser))
}

func (tools Tools) write(t testing.TB, files []gen.File) Project {
	project := Project{t.TempDir(), tools}
	if keep := os.Getenv(KeepVariable); keep != "" {
		require.NoError(t, os.MkdirAll(keep, 0o755))
		dir, err := os.MkdirTemp(keep, strings.ReplaceAll(t.Name(), "/", "_")+"-")
		require.NoError(t, err)
		project.Dir = dir
	}
	tools.LinkModules(t, project.Dir)
	project.Write(t, gen.File{Name: "package.json", Content: []byte(`{"type": "module"}`)})
	project.Write(t, files...)
	return project
}

// LinkModules lets programs in a folder find the tools' packages.
func (tools Tools) LinkModules(t testing.TB, dir string) {
	require.NoError(t, os.Symlink(tools.modules, filepath.Join(dir, "node_modules")))
}

// Write adds files, or replaces them. It compiles nothing.
func (p Project) Write(t testing.TB, files ...gen.File) {
	for _, file := range files {
		path := filepath.Join(p.Dir, file.Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, file.Content, 0o644))
	}
}

func (p Project) tsc(t testing.TB, platform settings) error {
	options := maps.Clone(strictest)
	maps.Copy(options, platform)
	config, err := json.Marshal(map[string]settings{"compilerOptions": options})
	require.NoError(t, err)
	p.Write(t, gen.File{Name: "tsconfig.json", Content: config})
	if messages, err := p.node(t, filepath.Join(p.tools.modules, "typescript", "bin", "tsc"), "--pretty", "false").CombinedOutput(); err != nil {
		return fmt.Errorf("tsc: %w; set %s to a folder to see the files\n%s", err, KeepVariable, p.withSourceLines(string(messages)))
	}
	return nil
}

// withSourceLines puts the line at fault under each of the first messages, since the folder does not outlive the test.
func (p Project) withSourceLines(messages string) string {
	const most = 30
	var annotated strings.Builder
	lines := strings.Split(messages, "\n")
	for _, message := range lines[:min(len(lines), most)] {
		fmt.Fprintf(&annotated, "%.400s\n", message)
		name, place, _ := strings.Cut(message, "(")
		var number int
		if _, err := fmt.Sscanf(place, "%d,", &number); err != nil {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(p.Dir, name))
		if lines := strings.Split(string(source), "\n"); 0 < number && number <= len(lines) {
			fmt.Fprintf(&annotated, "    %.300s\n", strings.TrimSpace(lines[number-1]))
		}
	}
	return annotated.String()
}

func (p Project) node(t testing.TB, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, p.tools.node, args...)
	cmd.Dir = p.Dir
	return cmd
}

// Command returns the command that runs a file, named as it was given to Compile.
// The program may call gc(), and may not use eval.
func (p Project) Command(t testing.TB, name string, args ...string) *exec.Cmd {
	flags := []string{"--expose-gc", "--disallow-code-generation-from-strings", "--test-reporter=tap"}
	return p.node(t, append(append(flags, strings.TrimSuffix(name, ".ts")+".js"), args...)...)
}

// Run runs a file and returns its standard output. Any exit status but 0 fails the test.
func (p Project) Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	output, err := p.TryRun(t, name, args...)
	require.NoError(t, err)
	return output
}

// TryRun is Run for a test that expects the program to fail.
func (p Project) TryRun(t testing.TB, name string, args ...string) (string, error) {
	cmd := p.Command(t, name, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("running %s: %w\n%.20000s\n%.4000s", name, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}
