package install

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheArchivesOfMakeDist(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test unpacks this system's archive with tar")
	}
	clone := newBuildShell(t).in(slowClone(t))
	native := "pktgen_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	const windows = "pktgen_v1.2.3_windows_amd64"
	platforms := "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH + " windows/amd64"
	clone.run("make", "dist", platforms)

	var sums string
	for _, name := range []string{native + ".tar.gz", windows + ".zip"} {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(clone.read("dist/"+name))), name)
	}
	assert.Equal(t, sums, clone.read("dist/SHA256SUMS"))
	clone.run("make", "dist", platforms)
	assert.Equal(t, sums, clone.read("dist/SHA256SUMS"), "a second build gives the same bytes")

	zipped, err := zip.OpenReader(filepath.Join(clone.dir, "dist", windows+".zip"))
	require.NoError(t, err)
	defer zipped.Close()
	checkManual(t, zipped, windows)
	for _, name := range []string{"pktgen.exe", "uowalk.exe"} {
		program, err := fs.ReadFile(zipped, windows+"/"+name)
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(string(program), "MZ"), "%s is a Windows program", name)
	}

	s := newBuildShell(t)
	s.run("tar", "-xzf", filepath.Join(clone.dir, "dist", native+".tar.gz"))
	require.NoError(t, os.RemoveAll(clone.dir))
	checkManual(t, os.DirFS(s.dir), native)
	bin := filepath.Join(s.dir, native)
	for _, name := range []string{"pktgen", "uowalk"} {
		assert.Contains(t, s.run(filepath.Join(bin, name), "--version"), "v1.2.3")
	}
	s.withPrograms(bin).newModule().doMainJob("pktgen")
	s.findRoute(filepath.Join(bin, "uowalk"))
}

func checkManual(t *testing.T, archive fs.FS, folder string) {
	t.Helper()
	for name, want := range map[string]string{
		"LICENSE":              "MIT",
		"README.md":            "pktgen",
		"docs/language.md":     "# The schema language",
		"THIRD_PARTY_LICENSES": "github.com/spf13/cobra",
	} {
		text, err := fs.ReadFile(archive, folder+"/"+name)
		if assert.NoError(t, err) {
			assert.Contains(t, string(text), want, name)
		}
	}
}
