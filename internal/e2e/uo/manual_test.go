package uo

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

func readManual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, "docs", "uo.md"))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var packetName = regexp.MustCompile("`(\\w+)`")

// listedAsRaw returns the names in the manual's table of packets without a full layout.
func listedAsRaw(t *testing.T) (names []string) {
	t.Helper()
	_, rest, found := strings.Cut(readManual(t), "\n| Raw because |")
	require.True(t, found, "docs/uo.md has no table of raw packets")
	table, _, _ := strings.Cut(rest, "\n\n")
	for _, match := range packetName.FindAllStringSubmatch(table, -1) {
		names = append(names, match[1])
	}
	return names
}

// isRaw reports whether some or all of a packet's body is left as bytes, which the schema always calls data.
func isRaw(p *model.Packet) bool { return p.Member("data") != nil }

func TestManualCountsTheLayouts(t *testing.T) {
	s := readSchema(t)
	var raw []string
	for _, p := range s.Packets {
		assert.NotEmpty(t, p.Doc, p.Name)
		for _, member := range p.Members {
			_, isBytes := member.Type.(*model.Bytes)
			assert.Equal(t, member.Name == "data", isBytes, "%s.%s", p.Name, member.Name)
		}
		if p.Headers[0].CatchAll() || isRaw(p) {
			raw = append(raw, p.Name)
		}
	}
	assert.ElementsMatch(t, raw, listedAsRaw(t))

	seen := map[*model.Packet]bool{}
	eachVector(t, func(client string, from model.Direction, b []byte) {
		m, err := interpreter(t, s, client).Decode(from, b)
		require.NoError(t, err)
		seen[m.Packet] = true
	})
	cover := func(client, server, from string, b []byte) {
		if m, err := interpreterOn(t, s, client, server).Decode(sides[from], b); err == nil && !isRaw(m.Packet) {
			seen[m.Packet] = true
		}
	}
	eachSpherePacket(t, func(client, from string, b []byte) { cover(client, "sphere", from, b) })
	for _, p := range readOtherPrograms(t) {
		cover(p.Client, p.server(), p.From, p.Hex)
	}
	for _, p := range readClassicUO(t) {
		cover(p.Client, "runuo", "client", p.Hex)
	}
	full := len(s.Packets) - len(raw)
	assert.Contains(t, readManual(t), fmt.Sprintf("Of its %d packets, %d have a full layout", len(s.Packets), full))
	assert.Contains(t, readManual(t), fmt.Sprintf(" cover %d of the full layouts. The other %d ", len(seen), full-len(seen)))
}
