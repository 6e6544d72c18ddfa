package csharp

import (
	"cmp"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

const randomValuesToAProtocol = 10_000

// One build holds orion, uo and the example side by side, as a shard's Scripts folder would.
func TestShardProtocols(t *testing.T) {
	t.Parallel()
	schemas := []*model.Schema{builtInSchema(t, "orion"), builtInSchema(t, "uo")}
	crossLanguage := sync.OnceValue(func() []exchange { return crossLanguageExchanges(t, schemas[0], schemas[1]) })
	eachTarget(t, func(t *testing.T, shard testShard) {
		build := shard.driverBuild(t, schemas...)
		var scenarios []shardScenario
		if shard.target != codec.Plain {
			build, scenarios = withScenarios(t, shard, build, schemas)
		}
		driver := shard.toolchain.Compile(t, build)
		t.Run("self-tests", func(t *testing.T) {
			runExchanges(t, driver, []exchange{{request: "selftest orion", want: "passed"}, {request: "selftest uo", want: "passed"}})
		})
		t.Run("Orion vectors", func(t *testing.T) { runExchanges(t, driver, orionVectorExchanges(t, schemas[0])) })
		t.Run("same as generated Go", func(t *testing.T) { runExchanges(t, driver, shard.answerable(crossLanguage())) })
		if shard.target == codec.Plain {
			return
		}
		for _, schema := range schemas {
			t.Run("receiving "+schema.Name, func(t *testing.T) { runExchanges(t, driver, receivingExchanges(schema, shard)) })
		}
		runScenarios(t, driver, scenarios)
		if shard.target == codec.RunUO && shard.server == "" {
			t.Run("ServUO p58", func(t *testing.T) {
				build.Flags = append(build.Flags, "-define:ServUO58")
				runScenarios(t, shard.toolchain.Compile(t, build), scenarios)
			})
		}
	})
}

// withScenarios adds the example and the scenarios to the driver, and returns those that apply to the shard.
func withScenarios(t *testing.T, shard testShard, build cstest.Build, schemas []*model.Schema) (cstest.Build, []shardScenario) {
	fixedSends, fixedCount := fixedSizeSends(t, shard, schemas)
	build.Files = append(build.Files, fixedSends,
		readSource(t, "testdata/shard/Scenarios.cs"), shard.testdata(t, "Sending.cs"),
		readSource(t, filepath.Join("..", "..", "examples", "shard", string(shard.target), "OrionLogin.cs")))
	return build, slices.DeleteFunc(shardScenarios(fixedCount), func(s shardScenario) bool {
		return s.only != "" && s.only != shard.target || shard.server != "" && s.needsStandIn(shard.target)
	})
}

func runScenarios(t *testing.T, driver cstest.Assembly, scenarios []shardScenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			output := strings.ReplaceAll(driver.Run(t, nil, s.name), "\r", "")
			assert.Equal(t, s.prints, strings.Split(strings.TrimSpace(output), "\n"))
		})
	}
}

// crossLanguageExchanges holds generated Go to the interpreter's answers as it collects them for C#.
func crossLanguageExchanges(t *testing.T, orionSchema, uoSchema *model.Schema) (exchanges []exchange) {
	for _, generated := range []*gotest.Package{
		gotest.Bind(orionSchema, gotest.API{
			DecodeServer: orion.DecodeServer, ServerPacketSize: orion.ServerPacketSize,
			DecodeClient: orion.DecodeClient, ClientPacketSize: orion.ClientPacketSize, Decoder: new(orion.Decoder),
		}),
		gotest.Bind(uoSchema, gotest.API{
			DecodeServer: uo.DecodeServer, ServerPacketSize: uo.ServerPacketSize,
			DecodeClient: uo.DecodeClient, ClientPacketSize: uo.ClientPacketSize, Decoder: new(uo.Decoder), Codec: uo.DefaultCodec(),
		}),
	} {
		var first error
		s := script{
			schema:     generated.Schema,
			checkValue: func(c model.Context, m interp.Message) { first = cmp.Or(first, generated.In(c).CheckValue(m)) },
			checkBytes: func(c model.Context, p *model.Packet, b []byte) {
				first = cmp.Or(first, generated.In(c).CheckBytes(b, p))
			},
		}
		assert.GreaterOrEqual(t, s.exerciseAll(randomValuesToAProtocol), randomValuesToAProtocol)
		assert.NoError(t, first)
		exchanges = append(exchanges, s.exchanges...)
	}
	return exchanges
}

// orionVectorExchanges asks for the very bytes that RunUO's own writer gave.
func orionVectorExchanges(t *testing.T, schema *model.Schema) []exchange {
	file, err := os.Open(filepath.Join("..", "..", "testdata", "vectors", "orion.json.gz"))
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	var all struct{ Vectors, Malformed []struct{ From, Hex string } }
	require.NoError(t, json.NewDecoder(unzipped).Decode(&all))
	require.NotEmpty(t, all.Vectors)

	s := script{schema: schema}
	for i, vector := range slices.Concat(all.Vectors, all.Malformed) {
		b, err := hex.DecodeString(vector.Hex)
		require.NoError(t, err)
		from := map[string]model.Direction{"server": model.FromServer, "client": model.FromClient}[vector.From]
		m, err := interp.New(schema).Decode(from, b)
		require.Equal(t, i < len(all.Vectors), err == nil, vector.Hex)
		s.decode(nil, from, b)
		if err == nil {
			s.encode(nil, m.Packet, m.Value)
			s.exchanges[len(s.exchanges)-1].want = vector.Hex
		}
	}
	return s.exchanges
}

// receivingExchanges passes each of the client's packets, whole and damaged, through the shard's handler table.
func receivingExchanges(schema *model.Schema, shard testShard) []exchange {
	s, r := script{schema: schema}, rand.New(rand.NewPCG(2, 0))
	for _, packet := range schema.Packets {
		if !packet.From.Has(model.FromClient) {
			continue
		}
		for _, c := range sample.Branches(schema, packet) {
			// A connection gives only the first context, the client's version.
			if len(c.Context) > 1 && !slices.Equal(c.Context[1:], schema.DefaultContext()[1:]) {
				continue
			}
			whole := s.receive(c.Context, c.Bytes)
			// A real core may lack the table for old clients.
			if shard.server != "" && !slices.Equal(c.Context, schema.DefaultContext()) {
				whole.also = func(got string) bool { return got == "unframed" }
			}
			for range 10 {
				// The shard would cut most damaged bytes differently, or give them to another handler.
				if b := sample.Damage(r, c.Bytes); bytesShareRoute(b, c.Bytes) {
					s.receive(c.Context, b).also = func(got string) bool { return got == "unframed" }
				}
			}
		}
	}
	return s.exchanges
}

func bytesShareRoute(a, b []byte) bool {
	if len(a) == 0 || a[0] != b[0] {
		return false
	}
	return a[0] != 0xBF || min(len(a), len(b)) >= 5 && a[3] == b[3] && a[4] == b[4]
}

// fixedSizeSends writes the method with which the Allocations scenario sends each fixed-size packet that may be all zeros.
func fixedSizeSends(t *testing.T, shard testShard, schemas []*model.Schema) (file gen.File, count int) {
	p := cs.NewFile("Part of the Allocations scenario.", "Server.Network", codec.DefaultNamespace)
	p.Open("internal static partial class Driver")
	p.Open("private static void SendEveryFixedSizePacket(NetState state)")
	for _, schema := range schemas {
		g, err := codec.New(schema, gen.Options{}, shard.target)
		require.NoError(t, err)
		for _, packet := range g.SentBy(model.FromServer) {
			_, fixed := packet.Headers[0].FixedSizes(schema.DefaultContext())
			_, err := interp.New(schema).Encode(interp.Message{Packet: packet, Value: model.NewStruct(packet.Record)})
			if fixed && err == nil && shard.target == codec.ModernUO {
				p.Linef("state.Send%[1]s(default(%[1]s));", g.Type(packet.Name))
				count++
			}
		}
	}
	return p.File("FixedSends.cs"), count
}

// shardScenario is a method in testdata/shard/Scenarios.cs or Sending.cs, and the lines that it prints.
type shardScenario struct {
	name   string
	only   codec.Target
	sends  bool // it watches what goes out
	prints []string
}

// needsStandIn reports whether a real core would need a socket.
func (s shardScenario) needsStandIn(target codec.Target) bool {
	return s.name == "Example" || s.sends && target == codec.ModernUO
}

func shardScenarios(fixedSizePackets int) []shardScenario {
	return []shardScenario{
		{name: "Example", prints: []string{
			"sent: BF-00-0B-FA-CE-00-32-FF-FF-FF-F5",
			"sent: BF-00-07-FA-CE-00-34",
			"message: Welcome, Orion 1.0.3.2.", "delivered BF000BFACE003401000302",
			"Bad Orion packet: Version.build at offset 10: needs 1 byte, with 0 left", "delivered BF000AFACE0034010003",
		}},
		{name: "Register", prints: []string{
			"no handler for FC0009003401000302",
			"version 1.0.3.2 in Orion", "delivered BF000BFACE003401000302",
			"version 1.0.3.2 in Legacy", "delivered FC0009003401000302",
			"delivered BF0006000542", "  stock: BF05 42",
			"UnknownOpcode: command at offset 5: no packet has this header", "delivered BF0007FACE0041",
			"TrailingBytes: Version at offset 11: 1 byte left over", "delivered BF000CFACE00340100030200",
			"delivered BF0008FACE00437A", // it lacks its NUL, but no one has subscribed
		}},
		{name: "StockHandlers", prints: []string{
			"73: 2 throttled; BF: 0 ingame; 08: 15",
			"delivered 7301", "  stock: 73 01",
			"delivered 7302", "  stock: 73 02",
			"delivered BF0006000542", "  stock: BF05 42",
			"version 1.0.3.2 in Orion", "delivered BF000BFACE003401000302",
			"ping 3", "delivered 7303",
			"ping 4", "delivered 7304",
		}},
		{name: "LaterScript", only: codec.RunUO, prints: []string{
			"delivered 5640000001010000020003", "  stock: 56 40",
			"delivered 5640000001010000020003", "  stock: 56 40",
			"0 without a character",
			"UnknownOpcode: command at offset 3: no packet has this header", "delivered FC00050041",
		}},
		{name: "BeforeLogin", prints: []string{"delivered FC0009003401000302", "ping 1", "delivered 7301"}},
		{name: "FaultySubscriber", prints: []string{"version 1.0.3.2 in Orion", "thrown: FastTextPrint.text: the text holds a NUL"}},
		{name: "Versions", prints: []string{"5.0.0.0", "5.0.0.1", "5.0.2.2", "6.0.1.7", "7.0.65535.1", "7.0.61.0"}},
		{name: "Arguments", sends: true, prints: []string{
			"BF000BFACE003200000008", "FC00050034", "BF000AFACE003D030000", "BF0017FACE800101020304050607080000000000000000",
		}},
		{name: "LongPackets", sends: true, prints: []string{
			"65535 bytes",
			"OrionPacketException: not sent: IgnoreTilesInFilters.length: a length of 65537 is outside 0 to 65535", "0 bytes",
			"OrionPacketException: not sent: IgnoreTilesInFilters: compressed, the packet would outgrow the shard's buffer of 64 KiB", "0 bytes",
		}},
		{name: "Refusal", sends: true, prints: []string{
			"UoPacketException: not sent: UnicodeMessage.text: the text has half of a UTF-16 surrogate pair", "0 bytes",
			"BadValue in text", "0 bytes",
		}},
		{name: "RefusalWithCompression", only: codec.RunUO, prints: []string{"refused", "0 bytes", "0 bytes"}},
		{name: "LastOfAllScripts", only: codec.RunUO, prints: []string{
			"delivered 7301", "  stock: 73 01", "ping 2", "delivered 7302", "ping 3", "delivered 7303",
		}},
		{name: "TooEarly", only: codec.ModernUO, prints: []string{
			"The shard has no handler for 0xBF yet: call Register from Initialize, not from Configure.",
		}},
		{name: "Allocations", only: codec.ModernUO, sends: true, prints: []string{fmt.Sprintf("%d packets, 0 bytes allocated", fixedSizePackets+2)}},
	}
}
