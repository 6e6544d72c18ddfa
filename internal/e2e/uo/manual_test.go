package uo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// tableRows returns the body of the manual's table whose first line starts with header.
func tableRows(t *testing.T, header string) []string {
	t.Helper()
	_, rest, found := strings.Cut(readManual(t), "\n"+header)
	require.True(t, found, "docs/uo.md has no table %q", header)
	table, _, _ := strings.Cut(rest, "\n\n")
	return strings.Split(strings.TrimSpace(table), "\n")[2:]
}

// isRaw reports whether some or all of a packet's body is left as bytes, which the schema always calls data.
func isRaw(p *model.Packet) bool { return p.Member("data") != nil }

func TestManualCountsTheLayouts(t *testing.T) {
	s := readSchema(t)
	var raw, catchAll []string
	for _, p := range s.Packets {
		assert.NotEmpty(t, p.Doc, p.Name)
		for _, member := range p.Members {
			_, isBytes := member.Type.(*model.Bytes)
			assert.Equal(t, member.Name == "data", isBytes, "%s.%s", p.Name, member.Name)
		}
		id := p.Headers[0].Fields[0].Item.(*model.Const).Bytes[0]
		row := fmt.Sprintf("| 0x%02X | `%s` | %s |", id, p.Name, p.From)
		if p.Headers[0].CatchAll() {
			catchAll = append(catchAll, row)
		} else if isRaw(p) {
			raw = append(raw, row)
		}
	}
	slices.Sort(raw)
	slices.Sort(catchAll)
	assert.Equal(t, raw, firstColumns(tableRows(t, "| Id | Packet | From | Raw ")))
	assert.Equal(t, catchAll, firstColumns(tableRows(t, "| Id | Packet | From | Holds ")))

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
	full := len(s.Packets) - len(raw) - len(catchAll)
	assert.Contains(t, readManual(t), fmt.Sprintf("Of its %d packets, %d have a full layout", len(s.Packets), full))
	assert.Contains(t, readManual(t), fmt.Sprintf("The vectors cover %d of the full layouts. The other %d ", len(seen), full-len(seen)))
}

func firstColumns(rows []string) []string {
	for i, row := range rows {
		rows[i] = strings.Join(strings.SplitAfter(row, "|")[:4], "")
	}
	return rows
}
