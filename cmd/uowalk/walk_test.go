package main

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func TestMain(m *testing.M) {
	os.Unsetenv(passwordVariable)
	goleak.VerifyTestMain(m)
}

// startShard returns a shard that takes steps with no delay, and the command line that reaches it.
func startShard(t *testing.T) (*shardtest.Shard, []string) {
	shard, args := startShardWith(t, shardtest.Config{})
	return shard, append(args, "--size", "256x256")
}

// startShardWith lets a test describe the shard, and leaves --size out.
func startShardWith(t *testing.T, config shardtest.Config) (*shardtest.Shard, []string) {
	config.Start = runtime.Point{X: 21, Y: 207, Z: -2}
	config.Intercept = func(conn *runtime.Conn, p uo.Packet) bool {
		if _, ok := p.(*uo.ClientVersion); ok {
			assert.NoError(t, conn.WritePacket(t.Context(), &orion.ChangePlayerWalkSpeed{}))
		}
		return false
	}
	shard, err := shardtest.Start(config)
	require.NoError(t, err)
	shard.Do(func(w *shardtest.World) { w.WalkDelay = 0 })
	t.Cleanup(func() { assert.NoError(t, shard.Close()) })
	return shard, []string{"walk", "--data", demoDir(t), "--server", shard.ClientConfig().Address, "--account", shardtest.Account, "--to", "26,207"}
}

func TestWalk(t *testing.T) {
	shard, args := startShard(t)
	t.Setenv(passwordVariable, shardtest.Password)
	got := uowalk(t, "", append(args, "--verbose")...)
	require.Zero(t, got.status, got.stderr)
	assert.Regexp(t, `^logged in at 21,207,-2 on felucca\nroute from 21,207,-2: 5 steps, \d+ nodes expanded\n(\d/5 .*\n)*5/5 26,207,.*\narrived at 26,207,.*\n$`, got.stdout)
	assert.Contains(t, got.stderr, "connecting")
	assert.NotContains(t, got.stderr, shardtest.Password)
	shard.Do(func(w *shardtest.World) { assert.Equal(t, 26, w.Position.X) })
}

func TestWalkOutcomes(t *testing.T) {
	_, args := startShard(t)
	for _, c := range []struct {
		status      int
		want, stdin string
		more        []string
	}{
		{0, "", shardtest.Password + "\r\n", nil},
		{0, "", shardtest.Password, nil},
		{1, "login refused: wrongPassword", "guess\n", nil},
		{1, "--create", shardtest.Password, []string{"--character", "Nobody"}},
		{1, "no route", shardtest.Password, []string{"--to", "2,245"}},
		{2, "no password", "", nil},
		{2, "HOST:PORT", "", []string{"--server", ":2593"}},
		{2, "port of --server", "", []string{"--server", "127.0.0.1:"}},
		{2, "port of --server", "", []string{"--server", "127.0.0.1:65536"}},
		{2, "--account is empty", "", []string{"--account", ""}},
		{2, "--data is empty", "", []string{"--data", ""}},
		{2, "--client-version", "", []string{"--client-version", "new"}},
		{2, "--create needs --character", "", []string{"--create"}},
	} {
		got := uowalk(t, c.stdin, append(args, c.more...)...)
		assert.Equal(t, c.status, got.status, got.stderr)
		assert.Contains(t, got.stderr, c.want)
	}
	got := uowalk(t, "", "walk")
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, `"server", "account", "data", "to" not set`)
}

func TestWalkTakesTheShardsMapSize(t *testing.T) {
	_, args := startShardWith(t, shardtest.Config{MapSize: image.Pt(256, 256)})
	got := uowalk(t, shardtest.Password, args...)
	assert.Zero(t, got.status, got.stderr)
	assert.Contains(t, got.stderr, "taking the shard's map size, 256x256")

	_, args = startShardWith(t, shardtest.Config{MapSize: image.Pt(6144, 4096)})
	got = uowalk(t, shardtest.Password, args...)
	assert.Equal(t, 1, got.status)
	assert.Contains(t, got.stderr, "the shard's 6144x4096 do not fit either\nIf the file is whole, give the map's size with --size")
	got = uowalk(t, shardtest.Password, append(args, "--size", "256x256")...)
	assert.Zero(t, got.status, got.stderr)
	assert.NotContains(t, got.stderr, "size")
}

func TestWalkByTheShardsFamily(t *testing.T) {
	index := filepath.Join(t.TempDir(), "demo.index")
	require.Zero(t, uowalk(t, "", "index", "--out", index).status)
	const noRoute, notice = "no route", "planning by the index's client rules; for the shard's, build one with --family sphere"
	for _, c := range []struct {
		server uo.ServerFamily
		more   []string
		status int
		want   string
	}{
		{uo.ServerFamilyRunuo, nil, 0, ""},
		{uo.ServerFamilySphere, nil, 0, ""},
		{uo.ServerFamilyPol, nil, 1, noRoute},
		{uo.ServerFamilyPol, []string{"--family", "runuo"}, 0, ""},
		{uo.ServerFamilyRunuo, []string{"--family", "client"}, 1, noRoute},
		{uo.ServerFamilyRunuo, []string{"--through-corner"}, 1, noRoute},
		{uo.ServerFamilyRunuo, []string{"--index", index}, 0, ""},
		{uo.ServerFamilySphere, []string{"--index", index, "--to", "26,207"}, 0, notice},
		{uo.ServerFamilySphere, []string{"--index", index, "--family", "sphere"}, 1, "use it with --family client"},
	} {
		_, args := startShardWith(t, shardtest.Config{Family: c.server, MapSize: image.Pt(256, 256)})
		// Only a server's family takes a Z that is a little off.
		got := uowalk(t, shardtest.Password, slices.Concat(args, []string{"--to", "22,207,1"}, c.more)...)
		assert.Equal(t, c.status, got.status, "%v: %s", c, got.stderr)
		assert.Contains(t, got.stderr, c.want)
		assert.Equal(t, c.want == notice, strings.Contains(got.stderr, "planning by"))
	}
}

func TestWalkWithEncryption(t *testing.T) {
	forms := []runtime.Encryption{runtime.EncryptionOn, runtime.EncryptionOff}
	for i, takes := range forms {
		other := forms[1-i]
		_, args := startShardWith(t, shardtest.Config{Family: uo.ServerFamilySphere, Encryption: takes, MapSize: image.Pt(256, 256)})
		for flag, status := range map[string]int{"": 0, "auto": 0, takes.String(): 0, other.String(): 1, "yes": 2} {
			args := args
			if flag != "" {
				args = slices.Concat(args, []string{"--encryption", flag})
			}
			got := uowalk(t, shardtest.Password, args...)
			assert.Equal(t, status, got.status, "%q where the shard takes %v: %s", flag, takes, got.stderr)
		}
	}
}
