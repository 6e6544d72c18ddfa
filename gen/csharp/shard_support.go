package csharp

import (
	"embed"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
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
	if g.clientVersion() != nil {
		sources = append(sources, own+"ClientVersion")
	}
	if len(g.sentBy(model.FromClient)) > 0 {
		sources = append(sources, "Handlers", own+"Hooks")
	}
	return g.fileWithSupport(sources...).file(g.Support("Support") + ".cs")
}

// fileWithSupport starts a file with hand-written sources, and leaves its namespace open.
func (g *shard) fileWithSupport(sources ...string) *printer {
	var usings, bodies []string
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
	p.atStart = false
	return p
}

// sortUsings puts System first, as C# programmers do.
func sortUsings(usings []string) []string {
	slices.SortFunc(usings, func(a, b string) int {
		return strings.Compare(strings.Replace(a, "System", "", 1), strings.Replace(b, "System", "", 1))
	})
	return slices.Compact(usings)
}
