package uo

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// How encoding a decoded packet compares with the bytes that it came from.
const (
	sameBytes    = "the same bytes"
	addedNUL     = "a missing counted NUL is added"
	recompressed = "zlib blocks are compressed again"
)

// outcome counts the packets of one kind that fared one way.
type outcome struct{ how, packet string }

type tally map[outcome]int

func (counts tally) add(t *testing.T, c interp.Codec, from model.Direction, original []byte) {
	t.Helper()
	m, err := c.Decode(from, original)
	require.NoError(t, err, "%x", original)
	require.False(t, isRaw(m.Packet) && m.Value.Members[m.Packet.Member("data").Index] != nil, "%s has no layout", m.Packet.Name)
	encoded, err := c.Encode(m)
	require.NoError(t, err, "%x", original)

	if how := compare(t, c, m, from, original, encoded); how == sameBytes {
		counts[outcome{how: how}]++
	} else {
		counts[outcome{how, m.Packet.Name}]++
	}
}

// compare names the normalization that leads from original to encoded, and fails on any other difference.
func compare(t *testing.T, c interp.Codec, m interp.Message, from model.Direction, original, encoded []byte) string {
	t.Helper()
	if bytes.Equal(original, encoded) && !m.Packet.Compressed {
		return sameBytes
	}
	before, after := contents(t, c, from, original), contents(t, c, from, encoded)
	require.Len(t, after, len(before), "%x became %x", original, encoded)
	how := recompressed
	for i, was := range before {
		now := after[i]
		require.Equal(t, was.Text, now.Text, "%s of %x", was.Path, original)
		if !bytes.Equal(was.Bytes, now.Bytes) {
			require.False(t, m.Packet.Compressed, "%s changed in %x", was.Path, original)
			require.Equal(t, string(was.Bytes)+"\x00", string(now.Bytes), "%s of %x", was.Path, original)
			how = addedNUL
		}
	}
	require.True(t, how == addedNUL || m.Packet.Compressed, "%x became %x", original, encoded)
	return how
}

// contents returns the parts of a packet, inflated, and without the lengths that follow from them.
func contents(t *testing.T, c interp.Codec, from model.Direction, b []byte) (spans []interp.Span) {
	c.Trace = func(s interp.Span) {
		if s.Path != "length" && !strings.HasPrefix(s.Text, "count ") && !strings.HasPrefix(s.Text, "zlib stream") {
			s.Bytes = slices.Clone(s.Bytes)
			spans = append(spans, s)
		}
	}
	_, err := c.Decode(from, b)
	require.NoError(t, err)
	return spans
}

func TestVectorsEncodeBackToTheirBytes(t *testing.T) {
	s := readSchema(t)
	recorded, written := tally{}, tally{}
	for _, session := range readSessions(t) {
		c := interpreter(t, s, session.Client)
		for _, conn := range session.Connections {
			for _, p := range conn.Packets {
				recorded.add(t, c, sides[p.From], p.Hex)
			}
		}
	}
	for _, v := range readClassVectors(t) {
		written.add(t, interpreter(t, s, v.Client), model.FromServer, v.Hex)
	}
	assert.Equal(t, tally{{how: sameBytes}: 3787, {addedNUL, "Gump"}: 2, {recompressed, "CompressedGump"}: 8}, recorded)
	assert.Equal(t, tally{{how: sameBytes}: 365, {addedNUL, "Gump"}: 2, {recompressed, "CompressedGump"}: 2}, written)
}
