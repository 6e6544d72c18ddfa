package interp_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/syntax"
)

// FuzzDecode tries bytes against the schemas in testdata, which have every construct between them.
func FuzzDecode(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(f, err)
	var codecs []interp.Codec
	random := rand.New(rand.NewPCG(1, 1))
	for i, path := range paths {
		c := load(f, path)
		codecs = append(codecs, c)
		for _, p := range c.Schema.Packets {
			for _, valid := range sample.Branches(c.Schema, p) {
				for _, b := range append(sample.Miswritten(random, c.Schema, p, valid), valid.Bytes) {
					f.Add(uint8(i), b)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, schema uint8, b []byte) {
		for _, from := range []model.Direction{model.FromServer, model.FromClient} {
			checkBytes(t, codecs[int(schema)%len(codecs)], from, b)
		}
	})
}

func checkBytes(t *testing.T, c interp.Codec, from model.Direction, b []byte) {
	size, sizeErr := c.NextSize(from, b)
	require.True(t, sizeErr != nil || size > 0, "a stream would stand still")
	strict, wasLenient := c, false
	strict.Strict = true
	c.Trace = func(s interp.Span) { wasLenient = wasLenient || s.Lenient != "" }
	m, err := c.Decode(from, b)
	strictly, strictErr := strict.Decode(from, b)
	require.Equal(t, err != nil || wasLenient, strictErr != nil, "Strict must refuse just what is bad or is noted as lenient")
	if strictErr != nil {
		return
	}
	require.True(t, model.EqualValues(m.Value, strictly.Value))
	require.NoError(t, sizeErr)
	assert.LessOrEqual(t, size, len(b))

	var diags diag.List
	again, ok := interp.ReadMessage(c.Schema, syntax.ParseJSON("line", 1, interp.AppendJSON(nil, m), &diags), &diags)
	require.True(t, ok, diags.Err())
	// An encoder has limits that a decoder does not.
	if written, err := c.Encode(again); err == nil {
		value, err := strict.DecodeAs(m.Packet, written)
		require.NoError(t, err)
		for i, member := range m.Packet.Members {
			// A computed field may pick another branch for a member that is zero.
			moved := len(m.Packet.Computed) > 0 && member.IsZero(m.Value.Members[i]) && member.IsZero(value.Members[i])
			require.True(t, moved || model.EqualValues(m.Value.Members[i], value.Members[i]), "%s", interp.AppendJSON(nil, m))
		}
	}
}
