package uop_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/pathfinder/internal/uop"
	"github.com/pktgen/pktgen/pathfinder/internal/uop/uoptest"
)

func TestHashMatchesTheGameClient(t *testing.T) {
	assert.Equal(t, uint64(0xDBB7AFA433A3764B), uop.Hash("build/map0legacymul/00000000.dat"))
	assert.Equal(t, uint64(0xC0ABB2BF18A1AA7E), uop.Hash("build/map1legacymul/00000112.dat"))
	assert.Equal(t, uint64(0xC0F9572E70EE2C15), uop.Hash("build/multicollection/000001.bin"))
}

func sample() []byte {
	return uoptest.Build(uoptest.File{Name: "a", Data: []byte("plain")}, uoptest.File{Name: "b", Data: []byte("packed"), Compress: true})
}

func TestEntries(t *testing.T) {
	r := bytes.NewReader(sample())
	index, err := uop.ReadIndex(r, r.Size())
	require.NoError(t, err)
	require.Len(t, index, 2)
	for name, want := range map[string]string{"a": "plain", "b": "packed"} {
		got, err := index[uop.Hash(name)].Read(r, 6)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	_, err = index[uop.Hash("b")].Read(r, 5)
	assert.EqualError(t, err, "longer than the limit of 5 bytes")
}

func TestDamagedContainers(t *testing.T) {
	const table, slot = 28, 28 + 12 + 34
	for want, damage := range map[string]func(b []byte){
		"not a UOP container":           func(b []byte) { b[0] = 0 },
		"the chain of UOP tables loops": func(b []byte) { binary.LittleEndian.PutUint64(b[table+4:], table) },
		"but the file ends at":          func(b []byte) { b[table+3] = 0xFF },
		"runs past the end":             func(b []byte) { b[slot+7] = 0xFF },
		"unknown compression method 3":  func(b []byte) { b[slot+32] = 3 },
	} {
		b := sample()
		damage(b)
		_, err := uop.ReadIndex(bytes.NewReader(b), int64(len(b)))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzContainer(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, b []byte) {
		r := bytes.NewReader(b)
		index, _ := uop.ReadIndex(r, r.Size())
		for _, entry := range index {
			require.True(t, entry.Offset >= 0 && entry.Size >= 0 && entry.Offset+entry.Size <= r.Size(), "%+v", entry)
			content, _ := entry.Read(r, 1000)
			require.LessOrEqual(t, len(content), 1001)
		}
	})
}
