package csharp

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

func TestFormulasAndUnionsAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	s := script{schema: schemaAt(t, "testdata/shard/formulas.yaml")}
	s.selfTest()
	s.exerciseAll(400)
	s.exerciseChanges(40)
	addEdgesOfArithmetic(&s)
	addMeasuredNull(t, &s)
	eachTarget(t, func(t *testing.T, shard testShard) {
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, s.schema)), shard.answerable(s.exchanges))
	})
}

// addEdgesOfArithmetic has the numbers at which C#'s own operators throw, wrap around or drop bits of a count.
func addEdgesOfArithmetic(s *script) {
	context, edges := s.schema.DefaultContext(), []int64{math.MinInt64, -7, -1, 0, 2, math.MaxInt64}
	for _, a := range edges {
		for _, b := range edges {
			for _, small := range []int8{-1, 0, 31, 63, 64} {
				for extra := range 6 { // the decoder must want just as many bytes for the branches
					decode := func(packet, fields string) {
						p := s.schema.Packet(packet)
						var bytes []byte
						_, _ = fmt.Sscanf(fmt.Sprintf("%X%04X%s", p.Headers[0].Opcode.Item.(*model.Const).Bytes, 3+len(fields)/2+extra, fields), "%X", &bytes)
						s.decodeAs(context, p, append(bytes, make([]byte, extra)...))
					}
					decode("Arithmetic", fmt.Sprintf("%016X%016X%016X%02X01", uint64(a), uint64(b), uint64(b), uint8(small)))
					if extra < 3 {
						decode("Products", fmt.Sprintf("%016X%02X%016X", uint64(a), uint8(small), uint64(b)))
					}
				}
			}
		}
	}
}

// addMeasuredNull leaves null a member of fixed length that a count reads. Its zeros would make that count wrong.
func addMeasuredNull(t *testing.T, s *script) {
	index := len(s.schema.Packets) - 3
	require.Equal(t, "Measured", s.schema.Packets[index].Name)
	s.add("encode", index, s.schema.DefaultContext(), " { - - 0 -", "error BadValue|Measured|key|-1")
}
