// Package schematest makes random schemas for tests. They use every construct of the
// language, with names and docs that are awkward for the targets.
package schematest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// SeedsVariable names the environment variable that gives property tests other seeds, as in 100-199 or 7.
const SeedsVariable = "PKTGEN_SEEDS"

// Seeds returns the numbers from 1 to n, unless SeedsVariable names others.
func Seeds(n int) []uint64 {
	first, last := uint64(1), uint64(n)
	if text := os.Getenv(SeedsVariable); text != "" {
		if _, err := fmt.Sscanf(text+"-"+text, "%d-%d", &first, &last); err != nil || last < first {
			panic(fmt.Sprintf("%s=%s: write one seed, or a range such as 100-199", SeedsVariable, text))
		}
	}
	var seeds []uint64
	for i := range last - first + 1 {
		seeds = append(seeds, first+i)
	}
	return seeds
}

// Schema is a random schema that the checker has accepted. Its protocol is named after its seed, as in binary7.
type Schema struct {
	*model.Schema
	Text []byte // as one file, even if the model was built from a file that imports another
}

// Text returns the schema of a seed, without examples. It is valid, except that a target may refuse one of its names.
func Text(encoding model.Encoding, seed uint64) []byte {
	return generate(encoding, seed, awkwardNames).yaml()
}

// New returns the schema of a seed. It fails the test if the checker refuses anything but a name.
func New(t testing.TB, encoding model.Encoding, seed uint64) Schema {
	t.Helper()
	return Named(t, encoding, seed, awkwardNames)
}

// Named is New with the caller's own names to choose from.
func Named(t testing.TB, encoding model.Encoding, seed uint64, names []string) Schema {
	t.Helper()
	for {
		g := generate(encoding, seed, names)
		s, clashing := accept(t, g.yaml())
		if s.Schema != nil {
			if len(s.Context) > 0 {
				g.limitContexts(s.Schema, seed)
				s, _ = accept(t, g.yaml())
			}
			if encoding == model.Binary {
				g.limitSizes(s.Schema)
				s, _ = accept(t, g.yaml())
			}
			g.addExamples(s.Schema)
			if g.entries != nil {
				return g.importing(t)
			}
			s, _ = accept(t, g.yaml())
			return s
		}
		before := len(names)
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(clashing, name) })
		if len(names) == before {
			seed += 1 << 32 // the name is one that the generator made up, or the union's
			if seed>>32 > 100 {
				t.Fatalf("names still clash: %q\n%s", clashing, s.Text)
			}
		}
	}
}

var (
	clashMessage = regexp.MustCompile(`would both be`)
	firstName    = regexp.MustCompile(`[\pL\d_]+`)
)

// accept checks a schema. If names clash it returns them, and no model.
func accept(t testing.TB, text []byte) (s Schema, clashing []string) {
	t.Helper()
	var diags diag.List
	checked := check.Schema("random.yaml", text, &diags)
	if diags.Err() == nil {
		return Schema{checked, text}, nil
	}
	lines := strings.Split(string(text), "\n")
	for _, d := range diags.All() {
		if d.Severity != diag.Error {
			continue
		}
		if !clashMessage.MatchString(d.Message) {
			t.Fatalf("a valid schema is refused:\n%v\n%s", diags.Err(), text)
		}
		clashing = append(clashing, firstName.FindString(string([]rune(lines[d.Pos.Line-1])[d.Pos.Col-1:])))
	}
	return Schema{Text: text}, clashing
}

// importing checks the schema as two files.
func (g *generator) importing(t testing.TB) Schema {
	t.Helper()
	var diags diag.List
	text, options := g.files()
	s := Schema{options.Schema("random.yaml", text, &diags), g.yaml()}
	if diags.Err() != nil {
		t.Fatalf("a valid schema is refused:\n%v\n%s", diags.Err(), bothFiles(text, options))
	}
	return s
}

// addExamples gives some packets an example, with its bytes, its value or both.
func (g *generator) addExamples(s *model.Schema) {
	for i, p := range s.Packets {
		c, ok := sample.Random(rand.New(rand.NewPCG(g.rand.Uint64(), 0)), s, p)
		if !ok || len(c.Bytes) > 200 || g.oneIn(2) {
			continue
		}
		example, form := options("name", word(strconv.Quote(g.prose()))), g.rand.IntN(4)
		if form != 0 {
			example.set("bytes", wordf(`"% X"`, c.Bytes))
		}
		if form != 1 || p.NeedsSender {
			example.set("value", word(string(interp.AppendValue(nil, &model.Struct{Record: p.Record}, c.Value))))
		}
		context := table()
		for _, v := range s.Context {
			if c.Context[v.Index] != v.Default {
				context.set(v.Name, word(v.Spell(c.Context[v.Index])))
			}
		}
		if len(context.keys) > 0 {
			example.set("context", context)
		}
		g.packets.items[i].set("examples", sequence(example))
	}
}
