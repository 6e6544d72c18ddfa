package csharp

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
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

func TestPlainServesUnionsAndStates(t *testing.T) {
	t.Parallel()
	const id = "00112233-4455-6677-8899-aabbccddeeff"
	runGame(t, "quest.yaml", "Quest.cs", map[string][]string{
		"Describes": {
			"QuestLoot { Rewards = [QuestGold { Amount = 5 }, QuestChest { Inside = QuestKey { Id = " + id + ", Pin = (hidden) } }, null], Key = null, Note = null, Id = null }",
			`QuestLoot { Rewards = null, Key = QuestKey { Id = 00000000-0000-0000-0000-000000000000, Pin = (hidden) }, Note = "", Id = ` + id + " }",
		},
		"RefusesWhatIsNoCase":    {"1 BadValue", "1 BadValue", "130 BadValue", "True"},
		"ChargesForEachCase":     {"20000", "the packet needs more memory than the schema's maxMemory of 1 MiB"},
		"LeavesNoGarbage":        {"0 bytes, True"},
		"FollowsBothSides":       {"Play", "True", "2", "BadValue True", "2", "True", "3"},
		"WaitsOnlyOutsideABlock": {"False", "False", "BadValue Names.codes"},
	})
}

func TestShardKeepsAContextForEachConnection(t *testing.T) {
	t.Parallel()
	schema := schemaAt(t, "testdata/plain/quest.yaml")
	eachTarget(t, func(t *testing.T, shard testShard) {
		if shard.target == codec.Plain || shard.server != "" {
			return // only a shard's stand-in sends without a socket
		}
		files := append(shard.generate(t, schema, gen.Options{}), shard.testdata(t, "Shard.cs"), readSource(t, "testdata/shard/Connections.cs"))
		output := shard.toolchain.Compile(t, shard.build(t, files...)).Run(t, nil)
		assert.Equal(t, []string{
			"act 1", "grown to 2", "malformed Grow", "refused Grow", "Play 2", "Hello 1", "sent: E1-00-04-01", "Play 3", "Play 1",
		}, strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r", "")), "\n"))
	})
}

func TestCheckRefusesAUnionWithAGeneratedName(t *testing.T) {
	var diags diag.List
	check.Schema("test.yaml", []byte(`{pktgen: 1, protocol: tiny, frames: {main: [id: {type: u8, role: opcode}]},
  unions: {PacketFloat: {tag: u8, cases: {0: A}}}, structs: {A: {fields: []}}, packets: {One: {from: both, opcode: 1, fields: [a: PacketFloat]}}}`), &diags)
	assert.ErrorContains(t, diags.Err(), "TinyPacketFloat in C#")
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
