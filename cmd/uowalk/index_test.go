package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// onATerminal makes every output count as one.
func onATerminal(t *testing.T) {
	before := isTerminal
	isTerminal = func(io.Writer) bool { return true }
	t.Cleanup(func() { isTerminal = before })
}

func TestIndex(t *testing.T) {
	path := filepath.Join(t.TempDir(), "demo.index")
	data := []string{"--data", demoDir(t), "--size", "256x256"}
	route := slices.Concat([]string{"route", "--index", path, "--from", "21,207", "--to", "171,28", "--max-nodes", "500"}, data)

	got := uowalk(t, "", slices.Concat([]string{"index", "--out", path}, data)...)
	assert.Equal(t, outcome{0, "wrote " + path + ": facet 0, 256x256 tiles\n", "uowalk: reading map0.mul, not map0LegacyMUL.uop; --map-format chooses\n"}, got)
	got = uowalk(t, "", append(route, "--map-format", "uop")...)
	assert.Zero(t, got.status)
	assert.Empty(t, got.stderr)
	assert.Contains(t, got.stdout, " to 171,28,")

	got = uowalk(t, "", append(route, "--family", "sphere")...)
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "; use it with --family client (")
	got = uowalk(t, "", append(route, "--family", "sphere", "--index", filepath.Join(data[1], "tiledata.mul"))...)
	assert.Contains(t, got.stderr, "rebuild it with: uowalk index --data '"+data[1]+"' --size 256x256 --family sphere --out ")

	_, walk := startShard(t)
	got = uowalk(t, shardtest.Password, append(walk, "--index", path)...)
	assert.Zero(t, got.status, got.stderr)
	got = uowalk(t, shardtest.Password, append(walk, "--index", path, "--through-corner")...)
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "; use it with no --through-corner (")
}

// interrupter ends a context at the first sign of progress.
type interrupter struct {
	strings.Builder
	cancel context.CancelFunc
}

func (w *interrupter) Write(b []byte) (int, error) {
	w.cancel()
	return w.Builder.Write(b)
}

func TestAnInterruptedBuildLeavesTheOldIndex(t *testing.T) {
	onATerminal(t)
	dir := t.TempDir()
	path := filepath.Join(dir, "demo.index")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o666))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	root, stderr := newRootCommand(), &interrupter{cancel: cancel}
	root.SetArgs([]string{"index", "--out", path})
	root.SetErr(stderr)
	assert.Equal(t, 1, run(ctx, root))
	assert.Regexp(t, `^\rindexing \[#* +\] +\d+%.*\r +\ruowalk: interrupted\n$`, stderr.String())

	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestIndexRefusals(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{2, `"out" not set`, []string{"index"}},
		{2, "--out is empty", []string{"index", "--out", ""}},
		{1, "not a regular file", []string{"index", "--out", dir}},
		{1, filepath.Join(dir, "a", "b"), []string{"index", "--out", filepath.Join(dir, "a", "b")}},
		{1, "build it with: uowalk index --out ", []string{"route", "--index", filepath.Join(dir, "absent")}},
		{2, "--patches needs --data", []string{"route", "--patches", "all"}},
		{2, "want all, or", []string{"route", "--patches", "7"}},
		{2, "lets no player cut a corner", []string{"route", "--family", "runuo", "--through-corner"}},
	} {
		got := uowalk(t, "", c.args...)
		assert.Equal(t, c.status, got.status, got.stderr)
		assert.Contains(t, got.stderr, c.want)
	}
}

func TestOnlyALongSearchShowsProgress(t *testing.T) {
	onATerminal(t)
	files, err := new(mapFlags).open(pathfinder.FileOptions{})
	require.NoError(t, err)
	defer files.Close()
	for delay, want := range map[time.Duration]string{0: `^(\rsearching: \d+ nodes so far)+\r +\r$`, time.Hour: `^$`} {
		var shown strings.Builder
		q := pathfinder.Query{From: pathfinder.Point{X: 21, Y: 207, Z: -2}, Goal: pathfinder.Goal{X: 171, Y: 28}}
		_, err := findRoute(t.Context(), pathfinder.NewTerrain(files, 0), q, newStatusLine(&shown, delay))
		require.NoError(t, err)
		assert.Regexp(t, want, shown.String())
	}
}
