package uologin

import (
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
)

func TestStreamsAreAClients(t *testing.T) {
	file, err := os.Open("../../testdata/vectors/uo-encryption.json.gz")
	require.NoError(t, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	var vectors struct {
		Cases []struct{ Client, Seed, Stream, Keystream string }
	}
	require.NoError(t, json.NewDecoder(text).Decode(&vectors))
	require.Len(t, vectors.Cases, 5)

	for _, c := range vectors.Cases {
		version, err := uo.ParsePeerVersion(c.Client)
		require.NoError(t, err)
		seed, err := strconv.ParseUint(c.Seed, 16, 32)
		require.NoError(t, err)
		want, err := hex.DecodeString(c.Keystream)
		require.NoError(t, err)
		start := func() *Stream {
			game := GameCiphers(uint32(seed))
			return map[string]*Stream{"login": LoginCiphers(uint32(seed), version).FromClient, "client": game.FromClient, "server": game.FromServer}[c.Stream]
		}
		for _, size := range []int{1, 7, 16, 64, 256, 1000} {
			got, stream := make([]byte, len(want)), start()
			for part := range slices.Chunk(got, size) {
				stream.Apply(part)
			}
			assert.Equal(t, want, got, "%s in parts of %d", c.Stream, size)
		}
		for skipped := range want {
			got, stream := make([]byte, len(want)-skipped), start()
			stream.Skip(skipped)
			stream.Apply(got)
			require.Equal(t, want[skipped:], got, "%s from %d", c.Stream, skipped)
		}
	}
}

// The keys are those that Sphere lists for these clients.
func TestLoginKeys(t *testing.T) {
	for version, want := range map[[3]uint32][2]uint32{
		{5, 0, 0}: {0xA25D527F, 0x2E93A5FD}, {6, 0, 14}: {0xA31DA27F, 0x2C022D1D}, {7, 0, 114}: {0xACCA227F, 0x37062ADD},
	} {
		low, high := loginKeys(version[0], version[1], version[2])
		assert.Equal(t, want, [2]uint32{low, high}, version)
	}
}

func TestFamily(t *testing.T) {
	for _, c := range []struct {
		flags uint8
		index uint16
		key   uint32
		want  uo.ServerFamily
	}{
		{0x5D, 0, 0x12345678, uo.ServerFamilyRunuo},
		{0x5D, 0, 0xFEFE0000, uo.ServerFamilyRunuo},
		{0x5D, 1, 0x7F000001, uo.ServerFamilyRunuo},
		{0xFF, 0, 0x12345678, uo.ServerFamilyRunuo},
		{0xFF, 1, 0x12345678, uo.ServerFamilySphere},
		{0xFF, 1, 0x7F000001, uo.ServerFamilySphere},
		{0xFF, 1, 0xFEFED120, uo.ServerFamilySphere},
		{0xFF, 1, 0xFEFE0021, uo.ServerFamilyPol},
	} {
		assert.Equal(t, c.want, uo.ServerFamily(FamilyOfList(c.flags, c.index).WithKey(c.key, []string{"Other", "Shard"}, "ann7649")), "%+v", c)
	}
}
