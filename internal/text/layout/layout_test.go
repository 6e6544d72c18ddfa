package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// Each number that the interpreter reads must have a row whose offset and size hold it.
func TestRowsAgreeWithTheInterpreter(t *testing.T) {
	checked := 0
	for _, seed := range schematest.Seeds(4) {
		s := schematest.New(t, model.Binary, seed)
		for _, p := range s.Packets {
			for _, c := range sample.Branches(s.Schema, p) {
				header := p.Headers[0]
				if p.Frame != nil {
					header = p.Headers[c.Value.Members[p.Frame.Index].(model.Num).Bits()]
				}
				rows := Packet(header, Options{Context: c.Context, Expand: true})
				codec := interp.Codec{Schema: s.Schema, Context: c.Context, Trace: func(span interp.Span) {
					path := strings.ReplaceAll(span.Path, "[0]", "[]")
					named := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Name != path })
					isNumber := func(r Row) bool { _, ok := r.Type.(*model.Int); return ok }
					if !slices.ContainsFunc(named, isNumber) || strings.HasPrefix(span.Text, "count") || strings.HasPrefix(span.Text, "zlib") {
						return // a block's count and stream are traced under the name of its first field
					}
					checked++
					require.True(t, slices.ContainsFunc(named, func(r Row) bool {
						return r.Offset.Min <= span.Offset && span.Offset <= r.Offset.Max && r.Size.Min <= span.Size && span.Size <= r.Size.Max && r.Inflated == span.Inflated
					}), "seed %d, %s: %+v is in none of %+v", seed, p.Name, span, named)
				}}
				_, err := codec.DecodeAs(p, c.Bytes)
				require.NoError(t, err)
			}
		}
	}
	require.Greater(t, checked, 100)
}
