package csharp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/cstest"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// serverVariable names a built core, Server.dll or RunUO.exe, that takes the stand-in's place. See make test-shard.
const serverVariable = "PKTGEN_SERVER"

// testShard is a compiler and a shard's core to build scripts with.
type testShard struct {
	target    shardTarget
	toolchain cstest.Toolchain
	server    string // empty for the stand-in
}

// eachShard runs a test for both targets, or for the one that the named server takes.
func eachShard(t *testing.T, test func(*testing.T, testShard)) {
	server := os.Getenv(serverVariable)
	for _, target := range []shardTarget{runUO, modernUO} {
		if server != "" && target != targetOfServer(t, server) {
			continue
		}
		t.Run(string(target), func(t *testing.T) {
			t.Parallel()
			find := map[shardTarget]func(testing.TB) cstest.Toolchain{runUO: cstest.Mono, modernUO: cstest.Dotnet}[target]
			test(t, testShard{target, find(t), server})
		})
	}
}

func targetOfServer(t *testing.T, path string) shardTarget {
	assembly, err := os.ReadFile(path)
	require.NoError(t, err, "%s must name a shard's built core", serverVariable)
	if strings.Contains(string(assembly), "\x00SpanWriter\x00") {
		return modernUO
	}
	return runUO
}

// build returns the settings under which a shard compiles its scripts, with the stand-in or the named core.
func (s testShard) build(t *testing.T, files ...gen.File) cstest.Build {
	// Doc comments are checked too, but need not be complete.
	b := cstest.Build{Files: files, LangVersion: "5", Flags: []string{"-doc:doc.xml", "-nowarn:1591"}}
	if s.target == modernUO {
		b.LangVersion, b.Flags = "14", append(b.Flags, "-unsafe")
	}
	if s.server == "" {
		b.Files = append(b.Files, s.testdata(t, "StandIn.cs"))
		b.Flags = append(b.Flags, "-define:STAND_IN")
		return b
	}
	b.References = []string{s.server}
	b.Beside, _ = filepath.Glob(filepath.Join(filepath.Dir(s.server), "*.dll"))
	return b
}

func (s testShard) testdata(t *testing.T, name string) gen.File {
	return readSource(t, filepath.Join("testdata", "shard", string(s.target), name))
}

func readSource(t *testing.T, path string) gen.File {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return gen.File{Name: filepath.Base(path), Content: content}
}

func (s testShard) generate(t *testing.T, schema *model.Schema, options gen.Options) []gen.File {
	files, err := generateShard(schema, options, s.target)
	require.NoError(t, err)
	return files
}

// driverBuild puts the output for some schemas in one folder with testdata/shard/Driver.cs.
func (s testShard) driverBuild(t *testing.T, schemas ...*model.Schema) cstest.Build {
	files := []gen.File{readSource(t, "testdata/shard/Driver.cs"), readSource(t, "testdata/shard/Values.cs"), s.testdata(t, "Shard.cs")}
	p := newFile("The tables of the driver.", "Server.Network", defaultShardNamespace)
	p.open("internal static partial class Driver")
	p.open("private static void AddProtocols()")
	for i := range schemas {
		p.linef("Add%d();", i)
	}
	p.close()
	for i, schema := range schemas {
		files = append(files, s.generate(t, schema, gen.Options{SelfTest: true})...)
		g, err := newShard(schema, gen.Options{}, s.target)
		require.NoError(t, err)
		p.open("private static void Add%d()", i)
		addProtocol(p, g)
		p.close()
	}
	return s.build(t, append(files, p.file("Tables.cs"))...)
}

func addProtocol(p *printer, g *shard) {
	codec, sender := g.Support("Codec"), g.Support("Sender")
	contextIf := func(needed bool, argument string) string {
		return map[bool]string{true: argument}[needed]
	}
	context, hasContext := cast(g.Support("Context"), "c"), len(g.schema.Context) > 0
	p.linef("var p = Protocols[%q] = new Protocol { SelfTest = %s.Run };", g.schema.Name, g.Support("SelfTest"))
	p.linef("p.Decode = (server, b, c) => %s;", call(codec+".Decode", fmt.Sprintf("server ? %[1]s.Server : %[1]s.Client", sender), "b", contextIf(hasContext, context)))
	if hasContext {
		p.linef("p.Context = typeof(%s);", g.Support("Context"))
		p.linef("p.ContextOf = state => %s.ContextOf(state);", codec)
	}
	for i, packet := range g.Packets {
		value, needs := cast(g.Type(packet.Name), "v"), usesContext(packet.Record)
		p.open(`p.Packets["%d"] = new PacketCalls`, i)
		p.linef("Data = typeof(%s),", g.Type(packet.Name))
		p.linef("Encode = (v, c) => %s,", call(codec+".Encode", value, contextIf(needs, context)))
		p.linef("Decode = (b, c) => %s,", call(codec+".Decode"+names.Pascal(packet.Name), "b", contextIf(needs, context)))
		switch {
		case !packet.From.Has(model.FromServer):
		case g.target == runUO:
			p.linef("Send = (ns, v) => Shard.Sent(%s),", call("new "+g.Packet(packet.Name), contextIf(needs, "ns"), value))
		default:
			p.linef("Send = (ns, v) => Shard.Sent(() => ns.Send%s(%s)),", g.Type(packet.Name), value)
		}
		p.closeWith(";")
	}
	if received := g.sentBy(model.FromClient); len(received) > 0 {
		handlers := g.Support("Handlers")
		p.open("p.Subscribe = raise =>")
		for _, packet := range received {
			p.linef("%s.%s += (state, packet) => raise(state, packet);", handlers, eventName(packet))
		}
		p.linef("%s.Malformed += (state, error) => raise(state, error);", handlers)
		p.linef("%s.Register();", handlers)
		p.closeWith(";")
	}
}

func builtInSchema(t *testing.T, name string) *model.Schema {
	return checkedSchema(t, string(readSource(t, filepath.Join("..", "..", "schema", name+".yaml")).Content))
}

func checkedSchema(t *testing.T, text string) *model.Schema {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}
