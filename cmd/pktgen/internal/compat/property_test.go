package compat_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/report"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

const mutantsPerSchema = 20

// mutation is a random schema and a valid one a few edits away.
type mutation struct {
	old, new         *model.Schema
	oldText, newText string
	cases            map[*model.Packet][]sample.Case
	findings         []*compat.Finding
}

func (m mutation) String() string {
	var text strings.Builder
	_ = report.Report{New: "new.yaml", Findings: m.findings}.WriteText(&text) // a Builder does not fail
	return fmt.Sprintf("%s\n--- old.yaml%s\n--- new.yaml%s\n--- end", text.String(), m.oldText, m.newText)
}

// eachMutation visits mutants of random schemas. PKTGEN_SEEDS=0-999 runs more of them.
func eachMutation(t *testing.T, seeds int, edits []func(*mutant), visit func(*testing.T, mutation)) {
	eachMutationOf(t, seeds, func(t *testing.T, seed uint64, random *rand.Rand) *syntax.Node {
		encoding := pick(seed%4 == 3, model.MessagePack, model.Binary)
		return excerpt(random, parse(string(schematest.New(t, encoding, seed).Text)))
	}, edits, visit)
}

func eachMutationOf(t *testing.T, seeds int, schema func(*testing.T, uint64, *rand.Rand) *syntax.Node, edits []func(*mutant), visit func(*testing.T, mutation)) {
	if testing.Short() {
		t.Skip("it checks and compares hundreds of schemas")
	}
	for _, seed := range schematest.Seeds(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 5))
			root := schema(t, seed, random)
			m := mutation{oldText: format(root, ""), cases: map[*model.Packet][]sample.Case{}}
			m.old = load(t, "old.yaml", m.oldText)
			for range mutantsPerSchema {
				m.newText, m.new = mutate(random, root, edits)
				if m.new != nil && m.newText != m.oldText {
					m.findings = compat.Compare(m.old, m.new)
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
	requireTrueVerdicts(t, func(visit func(*testing.T, mutation)) {
		eachMutation(t, 16, slices.Concat(damages, damages, formulaDamages, refactors, nameEdits), visit)
	})
}

func requireTrueVerdicts(t *testing.T, each func(visit func(*testing.T, mutation))) {
	var passed, breaks, witnesses int
	each(func(t *testing.T, m mutation) {
		for _, f := range m.findings {
			require.Equal(t, "new.yaml", f.Pos.FileName(), "%s", m)
			require.NotEqual(t, "not-compared", f.Rule.Name, "%s", m)
			if f.Rule.Class == compat.Wire {
				breaks++
			}
			requireWaivable(t, f)
			if f.Witness != nil {
				witnesses++
				requireTrueWitness(t, m.old, m.new, f)
			}
		}
		if !compat.Breaks(m.findings, compat.Wire) {
			passed++
			requireSameReading(t, m)
			requireSameTypeScript(t, m)
		}
	})
	t.Logf("%d mutants had no wire break; %d of %d wire breaks had a witness", passed, witnesses, breaks)
	require.Positive(t, passed)
	require.Greater(t, witnesses, breaks/2)
}

func TestRefactorsKeepTheWire(t *testing.T) {
	refactored := 0
	eachMutation(t, 8, append(slices.Clone(refactors), respell), func(t *testing.T, m mutation) {
		if slices.ContainsFunc(m.old.Structs, hasNamedKeys) || slices.ContainsFunc(m.old.Packets, func(p *model.Packet) bool { return hasNamedKeys(p.Record) }) {
			return // there a field's name is on the wire
		}
		if (m.has("field-added") || m.has("field-moved")) && !slices.Equal(changedMembers(m.old), changedMembers(m.new)) {
			return // changes have a bit for each struct, and follow the order in which the members first appear
		}
		refactored++
		for _, f := range m.findings {
			// A new struct inside a tree is one more level, and with no envelope only names say which packet is which.
			excused := f.Rule.Name == "limit-lowered" || m.old.Bare && f.Rule.Name == "packet-removed"
			require.True(t, f.Rule.Class != compat.Wire || excused, "%s", m)
		}
	})
	t.Logf("%d refactored schemas", refactored)
	require.Positive(t, refactored)
}

func TestRandomSchemasEqualThemselves(t *testing.T) {
	for _, seed := range schematest.Seeds(pick(testing.Short(), 2, 20)) {
		text := string(schematest.New(t, pick(seed%4 == 3, model.MessagePack, model.Binary), seed).Text)
		m := mutation{findings: compat.Compare(load(t, "old.yaml", text), load(t, "new.yaml", text))}
		require.Empty(t, rulesOf(m.findings), "seed %d: %s", seed, m)
	}
}

func changedMembers(s *model.Schema) (all []string) {
	for _, r := range s.Structs {
		if r.Changes != nil {
			all = append(all, strings.Join(model.Names(r.Changes.Of.Members), " "))
		}
	}
	slices.Sort(all)
	return all
}

func hasNamedKeys(r *model.Record) bool { return r.NamedKeys }

func (m mutation) casesOf(p *model.Packet) []sample.Case {
	if m.cases[p] == nil {
		m.cases[p] = sample.Branches(m.old, p)
		random := rand.New(rand.NewPCG(1, 2))
		for range 10 {
			c, ok := sample.Random(random, m.old, p)
			if !ok { // such a search is slow, and the next would fare no better
				break
			}
			m.cases[p] = append(m.cases[p], c)
		}
	}
	return m.cases[p]
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
