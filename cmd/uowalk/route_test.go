package main

import (
	"bytes"
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/pathfinder/demo"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func uowalk(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	status := run(t.Context(), root)
	return outcome{status, stdout.String(), stderr.String()}
}

func demoDir(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "файлы UO")
	require.NoError(t, os.CopyFS(dir, demo.FS()))
	return dir
}

func TestRouteAsJSON(t *testing.T) {
	got := uowalk(t, "", "route", "--data", demoDir(t), "--size", "256x256", "--from", "97,137,20", "--to", "104,136", "--turn-cost", "0", "--format", "json")
	require.Zero(t, got.status, got.stderr)
	var route struct {
		Found          bool
		Cost, Expanded int
		Path           []map[string]int
	}
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &route))
	assert.True(t, route.Found)
	assert.Equal(t, 136, route.Cost)
	assert.Positive(t, route.Expanded)
	assert.Equal(t, map[string]int{"x": 97, "y": 137, "z": 20}, route.Path[0])
}

func TestRouteAsText(t *testing.T) {
	got := uowalk(t, "", "route", "--from", "21,207", "--to", "26,205", "--facing", "E")
	assert.Regexp(t, `^from 21,207,-2 to 26,205,-?\d: 5 steps, cost 72, \d+ nodes expanded\n   3 E  to 24,207,.*\n   2 NE to 26,205,.*\n$`, got.stdout)
	assert.Contains(t, uowalk(t, "", "route", "--to", "22,207").stdout, "1 step, cost 10, 1 node expanded")
}

func TestNoRoute(t *testing.T) {
	got := uowalk(t, "", "route", "--to", "60,236", "--format", "json")
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, `^{"found":false,"reason":"unreachable","cost":-1,"expanded":\d+,"path":\[\]}\n$`, got.stdout)
	assert.Contains(t, got.stderr, "no route")

	got = uowalk(t, "", "route", "--max-nodes", "100", "--format", "json")
	assert.Equal(t, 1, got.status)
	assert.JSONEq(t, `{"found":false,"reason":"node-limit","cost":-1,"expanded":100,"path":[]}`, got.stdout)
	assert.Contains(t, got.stderr, "--max-nodes")
}

func TestThePictureInTheDocsIsCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("compresses a large picture")
	}
	name := filepath.Join(t.TempDir(), "route.png")
	require.Zero(t, uowalk(t, "", "route", "--png", name).status)
	pixels := func(name string) []byte {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		var same bytes.Buffer // compressors differ between Go versions
		require.NoError(t, png.Encode(&same, picture))
		return same.Bytes()
	}
	assert.True(t, bytes.Equal(pixels("../../docs/route.png"), pixels(name)), "run: go run ./cmd/uowalk route --png docs/route.png")
}

func TestMistakes(t *testing.T) {
	dir := demoDir(t)
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{2, "unknown command", []string{"run"}},
		{2, "want X,Y or X,Y,Z", []string{"route", "--to", "5"}},
		{2, "Z: want a whole number from -128 to 127", []string{"route", "--from", "1,2,128"}},
		{2, "from 0 to 100000", []string{"route", "--turn-cost", "-1"}},
		{2, "want one of text, json", []string{"route", "--format", "xml"}},
		{2, "a multiple of 8", []string{"route", "--size", "250x250"}},
		{2, "both --from and --to", []string{"route", "--data", dir}},
		{2, "--data is empty", []string{"route", "--data", ""}},
		{2, "--png is empty", []string{"route", "--png", ""}},
		{2, "--size needs --data", []string{"route", "--size", "64x64"}},
		{2, "--to X,Y,Z", []string{"route", "--to", "22,207", "--accuracy-z", "3"}},
		{2, "unknown command", []string{"help", "run"}},
		{2, "unknown command", []string{"completion", "csh"}},
		{2, "name a shell", []string{"completion"}},
		{0, "", []string{"help", "route"}},
		{0, "", []string{"completion", "bash"}},
		{1, "goal 300,1 is outside the map of 256x256 tiles", []string{"route", "--to", "300,1"}},
		{1, "nowhere to stand at the start", []string{"route", "--from", "2,245"}},
		{1, "map3.mul", []string{"route", "--facet", "3"}},
		{1, "--size WxH", []string{"route", "--data", dir, "--from", "1,1", "--to", "2,2"}},
		{1, "tiledata.mul", []string{"route", "--data", t.TempDir(), "--from", "1,1", "--to", "2,2"}},
		{1, "absent", []string{"route", "--to", "22,207", "--png", filepath.Join(dir, "absent", "route.png")}},
	} {
		got := uowalk(t, "", c.args...)
		assert.Equal(t, c.status, got.status, "%v", c.args)
		assert.Contains(t, got.stderr, c.want)
	}
}
