package check

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// project is schemas by name. The one to check is main.
type project map[string]string

func (p project) options() Options {
	texts := map[string][]byte{}
	for name, text := range p {
		texts[name] = fmt.Appendf(nil, "pktgen: 1\nprotocol: %s\n%s", name, text)
	}
	return Options{Import: func(_, name string) (string, []byte, error) { return name, texts[name], nil }}
}

func (o Options) checkMain() error {
	var diags diag.List
	_, text, _ := o.Import("", "main")
	o.Schema("main", text, &diags)
	return diags.Err()
}

// shapes say whether one of n files imports an earlier one. The last is main, and all import base.
var shapes = map[string]func(importer, imported, n int) bool{
	"fan":      func(importer, _, n int) bool { return importer == n },
	"chain":    func(importer, imported, _ int) bool { return imported == importer-1 },
	"diamonds": func(importer, imported, _ int) bool { return imported >= importer-2 },
}

// contents give what base declares, and a packet of any file, whose number is %[1]d.
var contents = map[string]struct{ all, base, packet string }{
	"bare": {
		base:   "frames: {main: [id: {type: u16, role: opcode}]}\n",
		packet: "  P%[1]d: {from: both, opcode: %[1]d}\n",
	},
	"examples": {
		base:   "context: {v: {type: u8, default: 1}}\nstructs: {S: {fields: [x: u8]}}\nframes: {main: [id: {type: u16, role: opcode}]}\n",
		packet: "  P%[1]d: {from: both, opcode: %[1]d, when: v >= 1, fields: [s: base.S], examples: [{value: {s: {x: 1}}}]}\n",
	},
	"msgpack": {
		all:    "encoding: msgpack\n",
		packet: "  P%[1]d: {from: both, opcode: %[1]d, fields: [a: u8]}\n",
	},
}

func shaped(shape, content string, n, packetsInBase, packetsInEach int) project {
	c, opcode := contents[content], 0
	packets := func(count int) string {
		text := "packets:\n"
		for range count {
			opcode++
			text += fmt.Sprintf(c.packet, opcode)
		}
		return text
	}
	p := project{"base": c.all + c.base + strings.ReplaceAll(packets(packetsInBase), "base.", "")}
	for i := range n + 1 {
		imports := "base"
		for j := range i {
			if shapes[shape](i, j, n) {
				imports += fmt.Sprint(", m", j)
			}
		}
		p[fmt.Sprint("m", i)] = c.all + "import: [" + imports + "]\n" + packets(packetsInEach)
	}
	p["main"] = p[fmt.Sprint("m", n)]
	return p
}

func allocations(t *testing.T, p project) float64 {
	options := p.options()
	return testing.AllocsPerRun(1, func() { require.NoError(t, options.checkMain()) })
}

func TestWorkIsLinearInImports(t *testing.T) {
	for shape := range shapes {
		for content := range contents {
			t.Run(shape+"/"+content, func(t *testing.T) {
				few, many := allocations(t, shaped(shape, content, 15, 1, 10)), allocations(t, shaped(shape, content, 60, 1, 10))
				assert.Less(t, many/few, 4.4, "with four times the files")

				few, many = allocations(t, shaped(shape, content, 1, 300, 1)), allocations(t, shaped(shape, content, 60, 300, 1))
				assert.Less(t, many/few, 2.0, "a large file costs the same however many import it")
			})
		}
	}
}

func BenchmarkImports(b *testing.B) {
	for _, shape := range []string{"fan", "chain", "diamonds"} {
		for _, n := range []int{15, 30, 60} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				options := shaped(shape, "examples", n, 50, 50).options()
				for b.Loop() {
					require.NoError(b, options.checkMain())
				}
			})
		}
	}
}

// In each of these, main alone shows nothing wrong, or the fault depends on what an earlier trial has left.
func TestAnImportMustBeSoundByItself(t *testing.T) {
	const (
		shared = "context: {v: {type: u8, default: 1}}\nenums: {Kind: {type: u8, values: {a: 0}}}\n" +
			"structs: {S: {fields: [{if: v >= 2, then: [x: u8]}]}}\nframes: {main: [id: {type: u8, role: opcode}]}\npackets: {Old: {from: both, opcode: 1}}"
		raises = "import: base\ncontext: {v: {type: u8, default: 2}}\n"
	)
	example := func(imports, bytes string) string {
		return "import: [" + imports + "]\npackets: {P: {from: both, opcode: 2, fields: [s: base.S], examples: [{bytes: " + bytes + "}]}}"
	}
	for name, c := range map[string]struct{ first, second, want string }{
		"a sibling's default":  {raises, example("base", "02"), ""},
		"an import's default":  {raises, example("base, first", "02 07"), ""},
		"a failing example":    {raises, example("base", "02 07"), `second:4:78: example "example 1": the bytes do not decode`},
		"a taken header":       {"import: base", "import: base\npackets: {New: {from: both, opcode: 1}}", "second:4:37: the header of New is taken by base.Old"},
		"a sibling's header":   {example("base", "02"), example("base", "02"), ""},
		"a name that was held": {"import: base\nstructs: {Kind: {fields: [k: base.Kind]}}", "import: base\nstructs: {BaseKind: {fields: [k: base.Kind]}}", ""},
		"a clash of names":     {"import: base", "import: base\nstructs: {ab: {fields: []}, Ab: {fields: []}}", "second:4:29: "},
	} {
		err := project{"base": shared, "first": c.first, "second": c.second, "main": "import: [first, second]"}.options().checkMain()
		if c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.want, name)
		}
	}
}

func TestAFileWithNoProtocolCannotImportForEver(t *testing.T) {
	_, err := importing("import: other.yaml", nil, "other.yaml", "pktgen: 1\nimport: other.yaml")
	assert.ErrorContains(t, err, "other.yaml:2:9: this import closes a cycle (other.yaml > other.yaml)")
}

// tangled returns files whose contexts, names, budgets and headers often get in each other's way.
func tangled(r *rand.Rand) project {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	p := project{"m0": "context: {v: {type: u8, default: 1}}\nenums: {Kind: {type: u8, values: {a: 0}}}\n" +
		"structs: {S: {fields: [{if: v >= 2, then: [x: u8]}]}, Z: {fields: [{zlib: u32, max: 40000000, fields: []}]}}\n" +
		"frames: {main: [id: {type: u8, role: opcode}, n: {type: u8, role: length}]}\npackets: {P: {from: both, opcode: 1}}"}
	for i := 1; i < 7; i++ {
		imports := []string{"m0"}
		for j := 1; j < i; j++ {
			if r.IntN(3) == 0 {
				imports = append(imports, fmt.Sprint("m", j))
			}
		}
		r.Shuffle(len(imports), func(a, b int) { imports[a], imports[b] = imports[b], imports[a] })
		p[fmt.Sprint("m", i)] = fmt.Sprintf("import: [%s]\ncontext: {%s}\nstructs: {%s: {fields: [k: m0.Kind]}}\n"+
			"frames: {main: [%s]}\npackets: {P: {from: %s, frame: %s, opcode: %s, %s fields: [s: m0.S], examples: [{%s}]}}",
			strings.Join(imports, ", "),
			pick("", "", "v: {type: u8, default: 2}", "v: {type: u8, default: 0}", "w: {type: u8, default: 0}", "w: {type: bool, default: true}"),
			pick("Kind", "M0Kind", "Other"),
			pick("id: {type: u8, role: opcode}", "id: {type: varu32, role: opcode}", "id: {type: u8, const: 9}, sub: {type: u8, role: opcode}"),
			pick("client", "server", "both"), pick("m0.main", "m0.main", "m0.main", "main"), pick("1", "2", "3", "4", "5", "6", "7", "8", "9", "else"),
			pick("", "", "when: v >= 2,", "when: v < 2,", "replaces: m0.P,"), pick("", "", "", "value: {s: {x: 1}}", "context: {v: 2}"))
	}
	return p
}

func TestATrialAgreesWithACheckFromScratch(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(300) {
		p := tangled(rand.New(rand.NewPCG(seed, 0)))
		l := p.options().newLoader(new(diag.List))
		for i := range len(p) {
			name, text, _ := l.Import("", fmt.Sprint("m", i))
			l.load(name, text, diag.Pos{}, func(f *file) *model.Schema {
				tried, s := l.try(f), l.check(f)
				require.Equal(t, s != nil, tried != nil, "%s of %q", name, p)
				verdicts[s != nil]++
				if s != nil {
					require.Equal(t, s.Budget, tried.Budget)
					require.Equal(t, s.DefaultContext(), tried.DefaultContext())
				}
				return s
			})
		}
	}
	assert.Greater(t, verdicts[true], 600)
	assert.Greater(t, verdicts[false], 200)
}
