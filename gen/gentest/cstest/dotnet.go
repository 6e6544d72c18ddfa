package cstest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// oldestDotnet is the version that ModernUO builds with.
const oldestDotnet = 10

// Dotnet is FindDotnet for a test, which it skips if need be.
func Dotnet(t testing.TB) Toolchain {
	t.Helper()
	return need(t, FindDotnet)
}

// FindDotnet returns the compiler of the .NET SDK under DOTNET_ROOT or beside the dotnet on PATH. The error says what to install.
func FindDotnet() (Toolchain, error) {
	for _, root := range dotnetRoots() {
		if toolchain, ok := dotnetIn(root); ok {
			return toolchain, nil
		}
	}
	return Toolchain{}, fmt.Errorf("install the .NET SDK %d or later (conda-forge's dotnet-sdk), on PATH or under DOTNET_ROOT", oldestDotnet)
}

// BeyondNetStandard compiles against Mono's class library, and returns the compiler's complaints. That library, from which
// Unity's comes, has the API of .NET Standard 2.1 and none of later .NET, whose SDK no longer holds the standard itself.
func BeyondNetStandard(t testing.TB, b Build) []string {
	t.Helper()
	toolchain := Dotnet(t)
	toolchain.compiler = slices.DeleteFunc(toolchain.compiler, func(argument string) bool { return strings.HasPrefix(argument, "-r:") })
	mono, err := filepath.EvalSymlinks(Mono(t).runtime)
	require.NoError(t, err)
	for _, name := range []string{"mscorlib.dll", "System.dll", "System.Core.dll"} {
		toolchain.compiler = append(toolchain.compiler, "-r:"+filepath.Join(filepath.Dir(mono), "..", "lib", "mono", "4.5", name))
	}
	var refusal *refusal
	if _, err := toolchain.TryCompile(t, b); !errors.As(err, &refusal) {
		require.NoError(t, err)
		return nil
	}
	// Debian builds the library with a compiler that marks this one indexer in a way that Roslyn refuses.
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(refusal.messages), "\n"), func(message string) bool {
		return strings.Contains(message, "CS0570: 'ReadOnlySpan<T>.this[int].get'")
	})
}

func dotnetRoots() []string {
	var roots []string
	if root := os.Getenv("DOTNET_ROOT"); root != "" {
		// The second is where a conda environment keeps the SDK.
		roots = append(roots, root, filepath.Join(root, "lib", "dotnet"))
	}
	if path, err := exec.LookPath("dotnet"); err == nil {
		if host, err := filepath.EvalSymlinks(path); err == nil {
			roots = append(roots, filepath.Dir(host))
		}
	}
	return roots
}

func dotnetIn(root string) (Toolchain, bool) {
	host, err := exec.LookPath(filepath.Join(root, "dotnet"))
	sdk, _ := newest(filepath.Join(root, "sdk"))
	pack, major := newest(filepath.Join(root, "packs", "Microsoft.NETCore.App.Ref"))
	if err != nil || sdk == "" || major < oldestDotnet {
		return Toolchain{}, false
	}
	compiler := []string{host, filepath.Join(sdk, "Roslyn", "bincore", "csc.dll"), "-nologo", "-noconfig", "-nostdlib", "-warn:9999", "-utf8output"}
	references, _ := filepath.Glob(filepath.Join(pack, "ref", "*", "*.dll"))
	for _, path := range references {
		compiler = append(compiler, "-r:"+path)
	}
	config := fmt.Sprintf(`{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%d.0.0"}}}`, major)
	return Toolchain{compiler: compiler, runtime: host, extension: ".dll", runtimeCfg: config}, true
}

// newest returns a folder in dir with the highest major version, and that version.
func newest(dir string) (path string, major int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var n int
		if _, err := fmt.Sscanf(entry.Name(), "%d.", &n); err == nil && n >= major {
			path, major = filepath.Join(dir, entry.Name()), n
		}
	}
	return path, major
}
