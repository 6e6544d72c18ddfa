package traffic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// Each byte of a good packet is in some row. No row shows a byte with any of a secret, wherever the packet is cut.
func TestRowsCoverAllBytesAndShowNoSecret(t *testing.T) {
	sharedBytes := 0
	for _, seed := range schematest.Seeds(12) {
		s, random := schematest.New(t, model.Binary, seed), rand.New(rand.NewPCG(seed, 0))
		for _, packet := range s.Packets {
			for _, c := range sample.Branches(s.Schema, packet) {
				r := reading{interp.Codec{Schema: s.Schema, Context: c.Context}, packet}
				rows := func(b []byte) []interp.Span {
					p := Packet{Bytes: b, From: c.Codec(s.Schema, packet).Sender}
					_ = r.fill(&p, true) // a cut packet has rows too
					return slices.DeleteFunc(p.Spans, func(span interp.Span) bool { return span.Inflated })
				}
				whole := rows(c.Bytes)
				covered, secret := make([]bool, len(c.Bytes)), make([]bool, len(c.Bytes))
				for _, span := range whole {
					for i := span.Offset; i < span.Offset+span.Size; i++ {
						covered[i], secret[i] = true, secret[i] || span.Secret
					}
				}
				require.NotContains(t, covered, false, "seed %d, %s: % X", seed, packet.Name, c.Bytes)
				for _, span := range append(rows(c.Bytes[:random.IntN(len(c.Bytes)+1)]), whole...) {
					if !span.Secret && !span.Opaque && slices.Contains(secret[span.Offset:][:span.Size], true) {
						require.Nil(t, span.Bytes, "seed %d, %s.%s: % X", seed, packet.Name, span.Path, c.Bytes)
						sharedBytes++
					}
				}
			}
		}
	}
	require.Positive(t, sharedBytes)
}
