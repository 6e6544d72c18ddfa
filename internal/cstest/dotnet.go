package cstest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// oldestDotnet is the version that ModernUO builds with.
const oldestDotnet = 10

// Dotnet returns the compiler of the .NET SDK under DOTNET_ROOT or beside the dotnet on PATH, or skips the test.
func Dotnet(t testing.TB) Toolchain {
	t.Helper()
	for _, root := range dotnetRoots() {
		if toolchain, ok := dotnetIn(root); ok {
			return toolchain
		}
	}
	missing(t, fmt.Sprintf("the .NET SDK %d or later (conda-forge's dotnet-sdk), on PATH or under DOTNET_ROOT", oldestDotnet))
	return Toolchain{}
}

func dotnetRoots() []string {
	var roots []string
	if root := os.Getenv("DOTNET_ROOT"); root != "" {
		// The second is where a conda environment keeps the SDK.
		roots = append(roots, root, filepath.Join(root, "lib", "dotnet"))
	}
	if path, err := exec.LookPath("dotnet"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			roots = append(roots, filepath.Dir(path))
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
