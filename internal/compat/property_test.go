package compat

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/schematest"
	"github.com/pktgen/pktgen/internal/syntax"
)

const mutantsPerSchema = 30

// mutation is a random schema and a valid one a few edits away.
type mutation struct {
	old, new         *model.Schema
	oldText, newText string
	cases            map[*model.Packet][]sample.Case
	findings         []*Finding
}

func (m mutation) String() string {
	var text strings.Builder
	_ = Report{New: "new.yaml", Findings: m.findings}.WriteText(&text) // a Builder does not fail
	return fmt.Sprintf("%s\n--- old.yaml%s\n--- new.yaml%s\n--- end", text.String(), m.oldText, m.newText)
}

// eachMutation visits mutants of random schemas. PKTGEN_SEEDS=0-999 runs more of them.
func eachMutation(t *testing.T, seeds int, edits []func(*mutant), visit func(*testing.T, mutation)) {
	for _, seed := range schematest.Seeds(seeds) {
		encoding := pick(seed%4 == 3, model.MessagePack, model.Binary)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 5))
			root := excerpt(random, parse(string(schematest.New(t, encoding, seed).Text)))
			m := mutation{oldText: format(root, ""), cases: map[*model.Packet][]sample.Case{}}
			m.old = load(t, "old.yaml", m.oldText)
			for range mutantsPerSchema {
				if m.newText, m.new = mutate(random, root, edits); m.new != nil && m.newText != m.oldText {
					m.findings = compare(t, m.old, m.new)
					visit(t, m)
				}
			}
		})
	}
}

// mutate makes up to three edits, and keeps those that leave the schema valid.
func mutate(random *rand.Rand, root *syntax.Node, edits []func(*mutant)) (text string, s *model.Schema) {
	for i := range 1 + random.IntN(3) {
		m := &mutant{random, clone(root), i}
		oneOf(m, edits...)(m)
		edited, diags := format(m.root, ""), &diag.List{}
		if checked := check.Schema("new.yaml", []byte(edited), diags); diags.Errors() == 0 {
			root, text, s = m.root, edited, checked
		}
	}
	return text, s
}

func TestNoWireBreakMeansOldBytesReadTheSame(t *testing.T) {
	var passed, breaks, witnesses int
	eachMutation(t, 16, slices.Concat(damages, damages, refactors), func(t *testing.T, m mutation) {
		for _, f := range m.findings {
			require.Equal(t, "new.yaml", f.Pos.FileName(), "%s", m)
			if f.Rule.Class == Wire {
				breaks++
			}
			if f.Witness != nil {
				witnesses++
				requireTrueWitness(t, m.old, m.new, f)
			}
		}
		if !Breaks(m.findings, Wire) {
			passed++
			requireSameReading(t, m)
		}
	})
	t.Logf("%d mutants had no wire break; %d of %d wire breaks had a witness", passed, witnesses, breaks)
	require.Positive(t, passed)
	require.Greater(t, witnesses, breaks/2)
}

func TestRefactorsKeepTheWire(t *testing.T) {
	refactored := 0
	eachMutation(t, 8, refactors, func(t *testing.T, m mutation) {
		refactored++
		require.False(t, Breaks(m.findings, Wire), "%s", m)
	})
	t.Logf("%d refactored schemas", refactored)
	require.Positive(t, refactored)
}

func (m mutation) casesOf(p *model.Packet) []sample.Case {
	if m.cases[p] == nil {
		m.cases[p] = sample.Branches(m.old, p)
		random := rand.New(rand.NewPCG(1, 2))
		for range 10 {
			if c, ok := sample.Random(random, m.old, p); ok {
				m.cases[p] = append(m.cases[p], c)
			}
		}
	}
	return m.cases[p]
}

// requireSameReading is the judge. It shares nothing with the comparison but the interpreter.
func requireSameReading(t *testing.T, m mutation) {
	for _, p := range m.old.Packets {
		for _, c := range m.casesOf(p) {
			writer, reader := interp.Codec{Schema: m.old, Context: c.Context}, interp.New(m.new)
			for _, v := range m.new.Context {
				if was := find(m.old.Context, func(was *model.ContextVar) bool { return was.Name == v.Name }); was != nil {
					if reader.Context[v.Index] = c.Context[was.Index]; !v.Range().Has(c.Context[was.Index]) {
						reader.Schema = nil // the new schema cannot be given this context, which is an API break
					}
				}
			}
			for _, side := range sides {
				written, err := writer.Decode(side, c.Bytes)
				if err != nil || written.Packet != p || reader.Schema == nil {
					continue
				}
				read, err := reader.Decode(side, c.Bytes)
				if problem := misreading(m, side, written, read, err); problem != "" {
					t.Fatalf("%s from the %s, % X in context %v: %s\n%s", p.Name, side, c.Bytes, c.Context, problem, m)
				}
			}
		}
	}
}

func misreading(m mutation, side model.Direction, written, read interp.Message, err error) string {
	if err != nil {
		return err.Error()
	}
	sameAPI := !Breaks(m.findings, API)
	if name := written.Packet.Name; read.Packet.Name != name && (sameAPI || m.new.Packet(name) != nil && m.new.Packet(name).From.Has(side)) {
		return "read as " + read.Packet.Name
	}
	old, new := leavesOf(written), leavesOf(read)
	unclaimed := map[string]int{}
	for _, now := range new {
		unclaimed[now.value]++
	}
	for path, was := range old {
		now, kept := new[path]
		unclaimed[was.value]--
		switch {
		case kept && now.value != was.value, !kept && sameAPI, unclaimed[was.value] < 0:
			return fmt.Sprintf("%s was %q and is %q", path, was.value, now.value)
		case kept && was.enum != nil && now.enum != nil:
			for _, member := range was.enum.Members {
				if again := now.enum.ByName(member.Name); again != nil && again.Value != member.Value && member.Value.String() == was.value {
					return fmt.Sprintf("%s is no longer %s", path, member.Name)
				}
			}
		}
	}
	return ""
}

type valueLeaf struct {
	value string
	enum  *model.Enum
}

// leavesOf returns a message's numbers and texts by path. A bool is 0 or 1, and bytes are a list of numbers.
func leavesOf(m interp.Message) map[string]valueLeaf {
	leaves := map[string]valueLeaf{}
	var add func(t model.Type, v model.Value, path string)
	add = func(t model.Type, v model.Value, path string) {
		if nullable, ok := t.(*model.Nullable); ok {
			t = nullable.Elem
		}
		switch v := v.(type) {
		case nil:
		case *model.StructValue:
			for _, member := range model.RecordOf(t).Members {
				if member != m.Packet.Frame {
					add(member.Type, v.Members[member.Index], path+"."+member.Name)
				}
			}
		case model.ListValue:
			for i, item := range v {
				add(t.(*model.List).Item, item, fmt.Sprintf("%s[%d]", path, i))
			}
		case model.MapValue:
			for i, entry := range v {
				add(t.(*model.Map).Key, entry.Key, fmt.Sprintf("%s{%d}", path, i))
				add(t.(*model.Map).Value, entry.Value, fmt.Sprintf("%s[%d]", path, i))
			}
		case model.BytesValue:
			for i, b := range v {
				add(nil, model.Uint(uint64(b)), fmt.Sprintf("%s[%d]", path, i))
			}
		case model.BoolValue:
			leaves[path] = valueLeaf{value: pick(bool(v), "1", "0")}
		case model.Num:
			leaves[path] = valueLeaf{v.String(), enumOf(t)}
		default:
			leaves[path] = valueLeaf{value: fmt.Sprintf("%T %v", v, v)}
		}
	}
	add(&model.Struct{Record: m.Packet.Record}, m.Value, "")
	return leaves
}

// requireTrueWitness replays a witness as a user would, from what is printed.
func requireTrueWitness(t *testing.T, old, new *model.Schema, f *Finding) {
	w := f.Witness
	decode := func(s *model.Schema) (interp.Codec, interp.Message, error) {
		codec := interp.New(s)
		for _, setting := range w.Context {
			name, text, _ := strings.Cut(setting, "=")
			if v := find(s.Context, func(v *model.ContextVar) bool { return v.Name == name }); v != nil {
				value, err := interp.ReadContextValue(v, text)
				require.NoError(t, err)
				codec.Context[v.Index] = value
			}
		}
		message, err := codec.Decode(w.From, w.Bytes)
		return codec, message, err
	}
	writer, written, err := decode(old)
	require.NoError(t, err)
	require.Equal(t, w.Old, string(interp.AppendJSON(nil, written)))
	data, err := writer.Encode(written)
	require.NoError(t, err)
	require.Equal(t, w.Bytes, data)
	if _, read, err := decode(new); err == nil {
		require.Equal(t, w.New, string(interp.AppendJSON(nil, read)))
		require.NotEqual(t, w.Old, w.New)
	} else {
		require.Empty(t, w.New)
	}
}
