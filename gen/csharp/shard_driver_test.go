package csharp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/csharp/internal/shard"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/source"
)

// testShard is a compiler and a shard's core to build scripts with.
type testShard struct {
	target    codec.Target
	toolchain cstest.Toolchain
	server    string // empty for the stand-in
}

// eachTarget runs a test for every binary target, or for the one that the named server takes.
func eachTarget(t *testing.T, test func(*testing.T, testShard)) {
	targets := []codec.Target{codec.RunUO, codec.ModernUO, codec.Plain}
	server := os.Getenv(cstest.ServerVariable)
	for _, target := range targets {
		if server != "" && target != targetOfServer(t, server) {
			continue
		}
		t.Run(string(target), func(t *testing.T) {
			t.Parallel()
			find := cstest.Dotnet
			if target == codec.RunUO {
				find = cstest.Mono
			}
			test(t, testShard{target, find(t), server})
		})
	}
}

func targetOfServer(t *testing.T, path string) codec.Target {
	target, err := cstest.TargetOfServer(path)
	require.NoError(t, err)
	return codec.Target(target)
}

// build returns the settings under which a shard compiles its scripts, with the stand-in or the named core.
func (s testShard) build(t *testing.T, files ...gen.File) cstest.Build {
	// Doc comments are checked too, but need not be complete.
	b := cstest.Build{Files: files, LangVersion: "5", Flags: []string{"-doc:doc.xml", "-nowarn:1591"}}
	if s.target == codec.ModernUO {
		b.LangVersion, b.Flags = "14", append(b.Flags, "-unsafe")
	}
	if s.target == codec.Plain {
		b.LangVersion, b.Flags = "9", append(b.Flags, "-define:PLAIN")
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
	backEnd := map[codec.Target]func(*model.Schema, gen.Options) ([]gen.File, error){codec.RunUO: RunUO, codec.ModernUO: ModernUO, codec.Plain: Plain}
	files, err := backEnd[s.target](schema, options)
	require.NoError(t, err)
	return files
}

// driverBuild puts the output for some schemas in one folder with testdata/shard/Driver.cs.
func (s testShard) driverBuild(t *testing.T, schemas ...*model.Schema) cstest.Build {
	files := []gen.File{s.testdata(t, "Shard.cs")}
	for _, name := range []string{"Driver", "Changes", "Values", "Used"} {
		files = append(files, readSource(t, "testdata/shard/"+name+".cs"))
	}
	p := cs.NewFile("The tables of the driver.", "Server.Network", codec.DefaultNamespace)
	p.Open("internal static partial class Driver")
	p.Open("private static void AddProtocols()")
	for i := range schemas {
		p.Linef("Add%d();", i)
	}
	p.Close()
	for i, schema := range schemas {
		files = append(files, s.generate(t, schema, gen.Options{SelfTest: true})...)
		g, err := codec.New(schema, gen.Options{}, s.target)
		require.NoError(t, err)
		p.Open("private static void Add%d()", i)
		addProtocol(p, g)
		p.Close()
	}
	build := s.build(t, append(files, p.File("Tables.cs"))...)
	build.Flags = append(build.Flags, "-checked+") // code that passes with overflow checks does the same without them
	return build
}

func addProtocol(p *cs.Printer, g *codec.Output) {
	codecClass, sender := g.Support("Codec"), g.Support("Sender")
	contextIf := func(needed bool, argument string) string {
		return map[bool]string{true: argument}[needed]
	}
	context, hasContext := cs.Cast(g.Support("Context"), "c"), len(g.Schema.Context) > 0
	p.Linef("var p = Protocols[%q] = new Protocol { SelfTest = %s.Run };", g.Schema.Name, g.Support("SelfTest"))
	p.Linef("p.Decode = (server, b, c) => %s;", cs.Call(codecClass+".Decode", fmt.Sprintf("server ? %[1]s.Server : %[1]s.Client", sender), "b", contextIf(hasContext, context)))
	if hasContext {
		p.Linef("p.Context = typeof(%s);", g.Support("Context"))
	}
	if hasContext && g.Target != codec.Plain {
		p.Linef("p.ContextOf = state => %s.ContextOf(state);", codecClass)
	}
	if g.Target != codec.Plain && len(g.SentBy(model.FromServer)) > 0 {
		p.Linef("%s.Refused += error => _refused = error;", g.Support("Handlers"))
	}
	if g.SetsContext() {
		p.Linef("p.Follow = (v, c) => { var context = (%s)c[0]; try { %s.Follow((%s)v, ref context); } finally { c[0] = context; } };", g.Support("Context"), codecClass, g.Interface())
	}
	addNullables(p, g)
	for i, packet := range g.Packets {
		value, needs := cs.Cast(g.Type(packet.Name), "v"), g.NeedsContext(packet)
		from := codec.SenderArgument(packet, fmt.Sprintf("_fromServer ? %[1]s.Server : %[1]s.Client", sender))
		p.Open(`p.Packets["%d"] = new PacketCalls`, i)
		p.Linef("Data = typeof(%s),", g.Type(packet.Name))
		p.Linef("Encode = (v, c) => %s,", cs.Call(codecClass+".Encode", value, contextIf(needs, context)))
		p.Linef("Decode = (b, c) => %s,", cs.Call(codecClass+".Decode"+names.Pascal(packet.Name), from, "b", contextIf(needs, context)))
		p.Linef("DecodeInto = (b, v, c) => { var used = %s; %s; return used; },", value,
			cs.Call(codecClass+".DecodeInto", from, "b", g.ByReference(packet.Record, "used"), contextIf(needs, context)))
		p.Linef("Sets = %t,", len(packet.Sets) > 0)
		if packet.Sided() && g.Target != codec.Plain {
			p.Linef("ServerFrames = new[] { %s },", serverFrames(packet))
		}
		switch {
		case g.Target == codec.Plain:
			encode := cs.Call(codecClass+".Encode", cs.Cast(g.Interface(), "v"), "output", contextIf(hasContext, cs.Cast(g.Support("Context"), "ns.Context")))
			p.Linef("Send = (ns, v) => Shard.Sent(output => %s),", encode)
		case !packet.From.Has(model.FromServer):
		case g.Target == codec.RunUO:
			p.Linef("Send = (ns, v) => Shard.Sent(%s),", cs.Call("new "+g.Packet(packet.Name), contextIf(needs, "ns"), value))
		default:
			p.Linef("Send = (ns, v) => Shard.Sent(() => ns.Send%s(%s)),", g.Type(packet.Name), value)
		}
		p.CloseWith(";")
	}
	for _, r := range g.Structs {
		if r.Changes != nil {
			addChanges(p, g, r)
		}
	}
	if g.Target == codec.Plain {
		addFraming(p, g, contextIf(hasContext, context))
	} else if received := g.SentBy(model.FromClient); len(received) > 0 {
		handlers := g.Support("Handlers")
		p.Open("p.Subscribe = raise =>")
		for _, packet := range received {
			p.Linef("%s.%s += (state, packet) => raise(state, packet);", handlers, shard.EventName(packet))
		}
		p.Linef("%s.Malformed += (state, error) => raise(state, error);", handlers)
		p.Linef("%s.Register();", handlers)
		p.CloseWith(";")
	}
}

// addNullables tells the driver what reflection cannot: which references are nullable.
func addNullables(p *cs.Printer, g *codec.Output) {
	for _, r := range g.Records() {
		for _, m := range r.Members {
			if levels := nullableLevels(m.Type); levels != 0 {
				p.Linef("Values.NullableLevels[typeof(%s).GetField(%s)] = %d;", g.Type(r.Name), cs.String(names.Pascal(m.Name)), levels)
			}
		}
	}
}

func nullableLevels(t model.Type) (levels int) {
	if list, ok := model.NotNull(t).(*model.List); ok {
		levels = nullableLevels(list.Item) << 1
	}
	if t != model.NotNull(t) {
		levels |= 1
	}
	return levels
}

func addChanges(p *cs.Printer, g *codec.Output, r *model.Record) {
	changes, of := g.Type(r.Name), g.Type(r.Changes.Of.Name)
	p.Open("p.Changes[typeof(%s)] = new ChangesCalls", changes)
	p.Linef("Index = %q,", fmt.Sprint(slices.Index(g.Structs, r)))
	p.Linef("Of = typeof(%s),", of)
	p.Linef("Diff = (c, a, b) => { var changes = (%s)c; changes.Diff((%[2]s)a, (%[2]s)b); return changes; },", changes, of)
	p.Linef("Apply = (c, v) => { var changes = (%s)c; var target = (%s)v[0]; try { changes.Apply(%s); } finally { v[0] = target; } },",
		changes, of, g.ByReference(r.Changes.Of, "target"))
	p.CloseWith(";")
}

func addFraming(p *cs.Printer, g *codec.Output, context string) {
	sender := fmt.Sprintf("server ? %[1]s.Server : %[1]s.Client", g.Support("Sender"))
	p.Linef(`p.Size = (server, b, c) => %s ? size.ToString() : "more";`, cs.Call(g.Support("Codec")+".TryGetSize", sender, "b", "out int size", context))
	if g.Schema.Datagram {
		return
	}
	p.Open("p.NewReader = (server, c) =>")
	p.Linef("var reader = new %s(%s);", g.Support("Reader"), sender)
	if context != "" {
		p.Linef("reader.Context = %s;", context)
	}
	p.Line("return b => { reader.Feed(new[] { b }); return reader.TryRead(out var packet) ? packet : null; };")
	p.CloseWith(";")
}

func builtInSchema(t *testing.T, name string) *model.Schema {
	return schemaAt(t, filepath.Join("..", "..", "schema", name+".yaml"))
}

func schemaAt(t *testing.T, path string) *model.Schema {
	var diags diag.List
	s := source.Load(path, diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}

func checkedSchema(t *testing.T, text string) *model.Schema {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

// serverFrames lists, for each value of the frame member, the one that the server sends.
func serverFrames(packet *model.Packet) string {
	first := packet.HeadersFrom(model.FromServer)[0].FrameValue().String()
	frames := []string{first}
	for _, h := range packet.Headers {
		frames = append(frames, map[bool]string{true: h.FrameValue().String(), false: first}[h.Senders().Has(model.FromServer)])
	}
	return strings.Join(frames, ", ")
}
