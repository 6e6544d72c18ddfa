package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The archives themselves are unpacked and run in package installtest.

func TestBadArgumentsWriteNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"LICENSE", "README.md", "docs"} {
		require.NoError(t, os.WriteFile(name, nil, 0o644))
	}
	for _, c := range []struct{ version, platform, want string }{
		{"", "linux/amd64", `version "" must be`},
		{"../v1", "linux/amd64", `version "../v1" must be`},
		{"v1 beta", "linux/amd64", `version "v1 beta" must be`},
		{"v1", "linux", `platform "linux" must be GOOS/GOARCH`},
	} {
		out := filepath.Join(t.TempDir(), "dist")
		assert.ErrorContains(t, release(c.version, []string{c.platform}, out, io.Discard), c.want)
		assert.NoDirExists(t, out)
	}
}
