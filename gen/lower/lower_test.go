package lower_test

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

var update = flag.Bool("update", false, "rewrite the texts in testdata")

func cases(t *testing.T) *model.Schema {
	t.Helper()
	return load(t, "cases")
}

func load(t *testing.T, name string) *model.Schema {
	t.Helper()
	var diags diag.List
	s := source.Load("testdata/"+name+".yaml", diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}

func lowered(s *model.Schema, target lower.Target, mode lower.Mode, packet string) string {
	target.MaxLength = math.MaxInt32
	key := lower.Whole(mode, s.Packet(packet))
	if mode == lower.Skim {
		key = lower.InStream(mode, s.Packet(packet).Headers[0])
	}
	return lower.New(s.Packets, target).Func(key).String()
}

func assertText(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name + ".txt"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "to accept it: go test ./gen/lower -update")
}

func TestEachModeWithNoPass(t *testing.T) {
	s, target := cases(t), lower.Target{MeasuresText: true}
	for _, packet := range []string{"Welcome", "Blob"} {
		assertText(t, packet, lowered(s, target, lower.Decode, packet)+"\n"+lowered(s, target, lower.Encode, packet)+"\n"+lowered(s, target, lower.Size, packet))
	}
	assertText(t, "Dispatch", lower.Text(lower.Dispatch(s.Dispatch(model.FromServer), nil)))
}

func TestBitsShareWordsAndChecks(t *testing.T) {
	s, target := load(t, "bits"), lower.Target{InlinesInBits: func(*model.Record) bool { return true }}
	for _, packet := range []string{"Known", "Moves"} {
		assertText(t, packet, lowered(s, target, lower.Decode, packet)+"\n"+lowered(s, target, lower.Encode, packet)+"\n"+lowered(s, target, lower.Size, packet))
	}
}

func TestFormulasCheckOnlyWhatMayFail(t *testing.T) {
	s := load(t, "formulas")
	assertText(t, "Cast", lowered(s, lower.Target{}, lower.Decode, "Cast")+"\n"+lowered(s, lower.Target{}, lower.Encode, "Cast"))
}

func TestDiffAndApply(t *testing.T) {
	s := load(t, "bits")
	l, changes := lower.New(s.Packets, lower.Target{}), s.Structs[len(s.Structs)-1]
	assertText(t, "Changes", l.Func(lower.Key{Mode: lower.Diff, Record: changes}).String()+"\n"+l.Func(lower.Key{Mode: lower.Patch, Record: changes}).String())
}

func TestACountIsPatchedOnlyWhereTextIsDearToMeasure(t *testing.T) {
	s := cases(t)
	assertText(t, "MeasuresText", lowered(s, lower.Target{}, lower.Encode, "Named")+"\n"+lowered(s, lower.Target{MeasuresText: true}, lower.Encode, "Named"))
}

func TestASkimReadsTheSizeOfABlockThatMayBeShort(t *testing.T) {
	text := lowered(cases(t), lower.Target{Passes: []lower.Pass{lower.PruneSkims}}, lower.Skim, "Sloppy")
	assert.Equal(t, 2, strings.Count(text, "Call skim Padded lenient"), text)
	assert.NotContains(t, text, `"exact"`, "a strict one has its stated size")
}

// Each text has a function before the last of the passes, and after it.
func TestPasses(t *testing.T) {
	s := cases(t)
	for _, c := range []struct {
		name, packet string
		mode         lower.Mode
		passes       []lower.Pass
	}{
		{"MergeRuns-decode", "Move", lower.Decode, []lower.Pass{lower.MergeRuns}},
		{"MergeRuns-encode", "Move", lower.Encode, []lower.Pass{lower.MergeRuns}},
		{"FixedDataInRuns", "Move", lower.Decode, []lower.Pass{lower.CheckLengthFirst, lower.FixedDataInRuns}},
		{"EndRunsAtFaults", "Offset", lower.Decode, []lower.Pass{lower.MergeRuns, lower.EndRunsAtFaults}},
		{"DropClears", "Welcome", lower.Decode, []lower.Pass{lower.CheckLengthFirst, lower.DropClears}},
		{"InlineStructs", "Line", lower.Decode, []lower.Pass{lower.InlineStructs}},
		{"InlineItems", "Route", lower.Encode, []lower.Pass{lower.InlineItems}},
		{"HoistChoices", "Marks", lower.Decode, []lower.Pass{lower.HoistChoices}},
		{"StrideLoops-decode", "Marks", lower.Decode, []lower.Pass{lower.HoistChoices, lower.MergeRuns, lower.StrideLoops}},
		{"StrideLoops-encode", "Path", lower.Encode, []lower.Pass{lower.StrideLoops}},
		{"JoinPlainHeaders", "Offset", lower.Decode, []lower.Pass{lower.JoinPlainHeaders}},
		{"CheckLengthFirst", "Blob", lower.Decode, []lower.Pass{lower.CheckLengthFirst}},
		{"CheckHeadersAtOnce", "Move", lower.Decode, []lower.Pass{lower.CheckLengthFirst, lower.FixedDataInRuns, lower.MergeRuns, lower.CheckHeadersAtOnce}},
		{"PruneSkims", "Chat", lower.Skim, []lower.Pass{lower.PruneSkims}},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := lowered(s, lower.Target{Passes: c.passes[:len(c.passes)-1]}, c.mode, c.packet)
			after := lowered(s, lower.Target{Passes: c.passes}, c.mode, c.packet)
			require.NotEqual(t, before, after)
			assertText(t, c.name, before+"\n"+after)
		})
	}
}

func TestOnlyAPacketThatCanReachTheBudgetIsCharged(t *testing.T) {
	s := cases(t)
	costs := lower.Costs{Item: func(model.Type) int { return 8 }, TextByte: func(*model.Text) int { return 1 }}
	target := lower.Target{Passes: []lower.Pass{lower.DropCharges(lower.Budgeted(s.Packets, 16384, costs))}}
	var charged []string
	for _, p := range s.Packets {
		if lower.New(s.Packets, target).Func(lower.Whole(lower.Decode, p)).Budgeted {
			charged = append(charged, p.Name)
		}
	}
	slices.Sort(charged)
	assert.Equal(t, []string{"Blob", "Chat", "Line", "Sloppy", "Welcome"}, charged, "those that are lenient, or whose text or bytes can pass 16,384")
}
