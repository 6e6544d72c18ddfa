package csharp

import (
	"embed"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// support is the hand-written C#. Each file has one namespace, and names its types as if the prefix were Proto.
//
//go:embed support
var support embed.FS

// supportFile joins the hand-written files that the output needs.
func (g *shard) supportFile() gen.File {
	own := string(g.target) + "/"
	sources := []string{"Errors", "Codec", own + "Buffers", "Reader", "Writer", "Text"}
	if slices.ContainsFunc(g.records(), func(r *model.Record) bool { return r.Compressed }) {
		sources = append(sources, "Zlib")
	}
	if slices.ContainsFunc(g.schema.Context, (*model.ContextVar).IsVersion) {
		sources = append(sources, "Version")
	}
	return g.fileWithSupport(nil, sources...).file(g.Support("Support") + ".cs")
}

// glueFile joins the codec to the shard. It is apart so that RunUO's types, codec and support compile in any program.
func (g *shard) glueFile() (file gen.File, needed bool) {
	own := string(g.target) + "/"
	var sources []string
	if g.target == runUO && len(g.sentBy(model.FromServer)) > 0 {
		sources = append(sources, own+"Base")
	}
	if len(g.sentBy(model.FromClient)) > 0 {
		sources = append(sources, "Handlers", own+"Hooks")
	}
	if g.clientVersion() != nil {
		sources = append(sources, own+"ClientVersion")
	}
	p := g.fileWithSupport([]string{"Server.Network"}, sources...)
	if len(g.schema.Context) > 0 {
		g.contextOfConnection(p)
	}
	return p.file(g.Support("Shard") + ".cs"), len(sources)+len(g.schema.Context) > 0
}

func (g *shard) contextOfConnection(p *printer) {
	context := g.Support("Context")
	p.gap()
	p.open("public static partial class %s", g.Support("Codec"))
	p.doc("The context in which packets to and from a connection are sent and read.")
	p.open("public static %s ContextOf(NetState state)", context)
	p.linef("%s context = DefaultContext;", context)
	if client := g.clientVersion(); client != nil {
		p.open("if (state != null)")
		p.linef("context.%[1]s = VersionOf(state.Version, context.%[1]s);", names.Pascal(client.Name))
		p.close()
		p.gap()
	}
	p.line("AdjustContext(state, ref context);")
	p.line("return context;")
	p.close()
	p.gap()
	p.doc("Implement this in a file of your own to set what a NetState does not tell. The state may be null.")
	p.linef("static partial void AdjustContext(NetState state, ref %s context);", context)
	p.close()
}

// fileWithSupport starts a file with hand-written sources, and leaves its namespace open.
func (g *shard) fileWithSupport(usings []string, sources ...string) *printer {
	var bodies []string
	for _, name := range sources {
		// The names are constants, and a test reads each.
		source, _ := support.ReadFile("support/" + name + ".cs")
		head, body, _ := strings.Cut(strings.ReplaceAll(string(source), "\r\n", "\n"), "namespace Template\n{\n")
		for _, using := range strings.FieldsFunc(head, func(r rune) bool { return r == '\n' }) {
			usings = append(usings, strings.TrimSuffix(strings.TrimPrefix(using, "using "), ";"))
		}
		bodies = append(bodies, strings.TrimSuffix(body, "}\n"))
	}
	p := g.newFile(sortUsings(usings)...)
	p.text.WriteString(strings.ReplaceAll(strings.Join(bodies, "\n"), "ProtoPacket", g.Support("")))
	p.atStart = len(bodies) == 0
	return p
}

// sortUsings puts System first, as C# programmers do.
func sortUsings(usings []string) []string {
	slices.SortFunc(usings, func(a, b string) int {
		return strings.Compare(strings.Replace(a, "System", "", 1), strings.Replace(b, "System", "", 1))
	})
	return slices.Compact(usings)
}
