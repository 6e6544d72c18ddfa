package codec

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

//go:embed support
var support embed.FS

// namesInSupport returns every name that the hand-written part of the codec has.
var namesInSupport = sync.OnceValue(func() map[string]bool {
	named := map[string]bool{}
	files, _ := support.ReadDir("support") // they are embedded
	for _, file := range files {
		text, _ := support.ReadFile("support/" + file.Name())
		addNames(named, string(text))
	}
	return named
})

// Source is a file of hand-written C#, made ready for one output.
type Source struct {
	usings []string
	body   string // what its one namespace holds
}

// Sources reads files from a package's support folder. They name their types as if the prefix were Proto, call
// the target's bytes ByteInput and ByteOutput, and the codec's own types CodecReader and CodecWriter.
// They may test the symbols of defines with #if, #else and #endif.
func (g *Output) Sources(folder embed.FS, files ...string) []Source {
	sources := make([]Source, len(files))
	for i, name := range files {
		// The names are constants, and a test reads each.
		text, _ := folder.ReadFile("support/" + name + ".cs")
		head, body, _ := strings.Cut(preprocess(string(text), g.defines()), "namespace Template\n{\n")
		for _, using := range strings.FieldsFunc(head, func(r rune) bool { return r == '\n' }) {
			sources[i].usings = append(sources[i].usings, strings.TrimSuffix(strings.TrimPrefix(using, "using "), ";"))
		}
		sources[i].body = g.placeholders().Replace(strings.TrimSuffix(body, "}\n"))
	}
	return sources
}

func (g *Output) defines() map[string]bool {
	return map[string]bool{
		"SPANS":   g.Target.hasSpans(),
		"SHARD":   g.Target != Plain,
		"PLAIN":   g.Target == Plain,
		"CONTEXT": len(g.Schema.Context) > 0,
		"LIMITS":  g.limitsContext(),
		"MAXSIZE": g.limitsStreams(),
		"STATES":  g.namesStates(),
		"SETS":    g.SetsContext(),
		"WHEN":    g.dispatchesOnContext(),
	}
}

func (g *Output) placeholders() *strings.Replacer {
	budget := fmt.Sprint(g.Schema.Budget, " bytes")
	if g.Schema.Budget%(1<<20) == 0 {
		budget = fmt.Sprint(g.Schema.Budget>>20, " MiB")
	}
	return strings.NewReplacer("ProtoPacket", g.Support(""), "ByteInput", g.Target.inputType(), "ByteOutput", g.Target.outputType(),
		"CodecReader", g.ReaderType(), "CodecWriter", g.writerType(), "BUDGET_BYTES", fmt.Sprint(g.Schema.Budget), "BUDGET_WORDS", budget)
}

// ReaderType names the type through which the codec reads bytes.
func (g *Output) ReaderType() string { return g.innerType("Reader") }

func (g *Output) writerType() string { return g.innerType("Writer") }

// innerType names a type inside the codec. A shard adds to that class, so there the name must hide neither
// a type of the shard's nor one of the schema's: it is one that the checker reserves, or has an underscore.
func (g *Output) innerType(role string) string {
	if g.Target == Plain { // whose Support("Reader") reads streams
		return role
	}
	return g.Support(role)
}

// preprocess keeps the lines that the symbols choose.
func preprocess(text string, defined map[string]bool) string {
	var kept strings.Builder
	var keeps []bool // for each conditional that is open
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		directive, symbol, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch last := len(keeps) - 1; {
		case directive == "#if":
			keeps = append(keeps, defined[symbol])
		case directive == "#else":
			keeps[last] = !keeps[last]
		case directive == "#endif":
			keeps = keeps[:last]
		case !slices.Contains(keeps, false):
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// Attributes for the JIT.
const (
	inline   = "[global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]"
	noInline = "[global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]"
)

// SupportFile holds the hand-written code that is public, or that the output's other files use.
func (g *Output) SupportFile(users []gen.File) gen.File {
	files := []string{"Exception"}
	if slices.ContainsFunc(g.Schema.Context, (*model.ContextVar).IsVersion) {
		files = append(files, "Version")
	}
	if _, identifies := g.members[opcodeFaultKey{}]; identifies {
		files = append(files, "Identify")
	}
	if g.namesStates() {
		files = append(files, "States")
	}
	files = append(files, "Words", "Fault", "Reader", "Writer", "Budget", "Text", "Lenient", "Varint", "Checksum", "Zlib", "Lists", "Reuse", "SameText", "Bits", "Changes", "Formulas", "Guid")
	if g.Target == Plain {
		files = append(files, "Marks", "Describe")
	}
	var texts []string
	for _, file := range users {
		texts = append(texts, string(file.Content))
	}
	used := prune(g.Sources(support, files...), texts)
	used.body = "    #pragma warning disable 414, 649 // what reads or sets a field may have been left out\n\n" + used.body
	p := g.FileWith([]Source{used})
	return p.File(g.Support("Support") + ".cs")
}

// FileWith starts a file with hand-written sources, and leaves its namespace open.
func (g *Output) FileWith(sources []Source) *cs.Printer {
	var usings, bodies []string
	for _, source := range sources {
		usings, bodies = append(usings, source.usings...), append(bodies, source.body)
	}
	p := g.NewFile(sortUsings(usings)...)
	p.Verbatim(strings.Join(bodies, "\n"))
	return p
}

// sortUsings puts System first, as C# programmers do.
func sortUsings(usings []string) []string {
	slices.SortFunc(usings, func(a, b string) int {
		return strings.Compare(strings.Replace(a, "System", "", 1), strings.Replace(b, "System", "", 1))
	})
	return slices.Compact(usings)
}
