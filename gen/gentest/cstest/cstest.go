// Package cstest compiles and runs C# from Go tests, with Mono or with the .NET SDK.
// It calls the compilers directly, so nothing is restored or downloaded.
package cstest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
)

// RequireVariable names the environment variable that, set to 1, makes a missing compiler a failure.
const RequireVariable = "PKTGEN_REQUIRE_CSHARP"

// Toolchain is a C# compiler and its runtime.
type Toolchain struct {
	compiler   []string // a command and the arguments that every build needs
	runtime    string
	extension  string
	runtimeCfg string // the contents of a .NET program's runtimeconfig.json
}

// Build is one run of a compiler. Warnings are errors.
type Build struct {
	Name        string     // of the assembly; "Program" by default
	Files       []gen.File // a name may hold folders
	LangVersion string     // such as "5" or "9"; the compiler's own by default
	References  []string   // paths of assemblies, which are copied beside the result
	Beside      []string   // paths of more assemblies, which only the running program needs
	Flags       []string   // such as "-unsafe" or "-nullable:enable"
	Library     bool       // there is no Main
}

// Assembly is a compiled program or library.
type Assembly struct {
	Path    string
	runtime string
}

// need returns a toolchain, or skips the test.
func need(t testing.TB, find func() (Toolchain, error)) Toolchain {
	t.Helper()
	if testing.Short() {
		t.Skip("it compiles C#")
	}
	toolchain, missing := find()
	switch {
	case missing == nil:
	case os.Getenv(RequireVariable) == "1":
		t.Fatalf("%s=1, but this C# suite cannot run: %v", RequireVariable, missing)
	default:
		t.Skipf("C# suite skipped: %v", missing)
	}
	return toolchain
}

// Mono is FindMono for a test, which it skips if need be.
func Mono(t testing.TB) Toolchain {
	t.Helper()
	return need(t, FindMono)
}

// FindMono returns mcs and mono from PATH. The error says what to install.
func FindMono() (Toolchain, error) {
	compiler, compilerErr := exec.LookPath("mcs")
	runtime, runtimeErr := exec.LookPath("mono")
	if compilerErr != nil || runtimeErr != nil {
		return Toolchain{}, errors.New("install Mono (Debian's mono-mcs), with mcs and mono on PATH")
	}
	return Toolchain{compiler: []string{compiler, "-codepage:utf8"}, runtime: runtime, extension: ".exe"}, nil
}

// Compile builds an assembly in a temporary folder, and fails the test with the compiler's messages.
func (c Toolchain) Compile(t testing.TB, b Build) Assembly {
	t.Helper()
	assembly, err := c.TryCompile(t, b)
	require.NoError(t, err)
	return assembly
}

// TryCompile is Compile for a test that expects the compiler to refuse.
func (c Toolchain) TryCompile(t testing.TB, b Build) (Assembly, error) {
	return c.CompileIn(t.Context(), t.TempDir(), b)
}

// CompileIn builds an assembly in a folder.
func (c Toolchain) CompileIn(ctx context.Context, dir string, b Build) (Assembly, error) {
	name, files := cmp.Or(b.Name, "Program"), slices.Clone(b.Files)
	output, target := name+c.extension, "exe"
	if b.Library {
		output, target = name+".dll", "library"
	} else if c.runtimeCfg != "" {
		files = append(files, gen.File{Name: name + ".runtimeconfig.json", Content: []byte(c.runtimeCfg)})
	}
	args := append([]string{"-warnaserror", "-target:" + target, "-out:" + output}, b.Flags...)
	if b.LangVersion != "" {
		args = append(args, "-langversion:"+b.LangVersion)
	}
	for _, path := range slices.Concat(b.Beside, b.References) {
		content, err := os.ReadFile(path)
		if err != nil {
			return Assembly{}, err
		}
		files = append(files, gen.File{Name: filepath.Base(path), Content: content})
	}
	for _, path := range b.References {
		args = append(args, "-r:"+filepath.Base(path))
	}
	for _, file := range b.Files {
		args = append(args, file.Name)
	}
	if err := writeAll(dir, files); err != nil {
		return Assembly{}, err
	}
	cmd := exec.CommandContext(ctx, c.compiler[0], slices.Concat(c.compiler[1:], args)...)
	cmd.Dir, cmd.Env = dir, environment()
	if messages, err := cmd.CombinedOutput(); err != nil {
		return Assembly{}, &refusal{string(messages), fmt.Sprintf("compiling %s: %v\n%s", name, err, withSourceLines(dir, string(messages)))}
	}
	return Assembly{filepath.Join(dir, output), c.runtime}, nil
}

func writeAll(dir string, files []gen.File) error {
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// refusal is a compiler's failure.
type refusal struct{ messages, summary string }

func (r *refusal) Error() string { return r.summary }

// withSourceLines puts the line at fault under each of the first messages, since the folder does not outlive the test.
func withSourceLines(dir, messages string) string {
	const most = 20
	var annotated strings.Builder
	for i, message := range strings.Split(messages, "\n") {
		if i == most {
			break
		}
		annotated.WriteString(message + "\n")
		name, place, _ := strings.Cut(message, "(")
		var number int
		if _, err := fmt.Sscanf(place, "%d,", &number); err != nil {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(dir, name))
		if lines := strings.Split(string(source), "\n"); 0 < number && number <= len(lines) {
			fmt.Fprintf(&annotated, "    %.300s\n", strings.TrimSpace(lines[number-1]))
		}
	}
	return annotated.String()
}

// Command returns the command that runs the program.
func (a Assembly) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, a.runtime, append([]string{a.Path}, args...)...)
	cmd.Dir, cmd.Env = filepath.Dir(a.Path), environment()
	return cmd
}

// Run runs the program and returns its standard output. Any exit status but 0 fails the test.
func (a Assembly) Run(t testing.TB, stdin []byte, args ...string) string {
	t.Helper()
	cmd := a.Command(t.Context(), args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		tail := stdout.Bytes()[max(0, stdout.Len()-4000):]
		t.Fatalf("running %s: %v\n%s\n%s", filepath.Base(a.Path), err, tail, &stderr)
	}
	return stdout.String()
}

// environment spares .NET the need for ICU, and keeps it from opening its debugging socket.
func environment() []string {
	return append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_EnableDiagnostics=0", "DOTNET_TieredPGO=0")
}
