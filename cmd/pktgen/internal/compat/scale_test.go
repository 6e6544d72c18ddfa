package compat_test

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/report"
)

func TestIndependentConditionsDoNotMultiply(t *testing.T) {
	fields := []string{"mask: u64"}
	for bit := range 64 {
		fields = append(fields, fmt.Sprintf("{if: mask & %d, then: [f%d: u8]}", uint64(1)<<bit, bit))
	}
	old := header + packetOf(fields...)
	findings := compat.Compare(load(t, "old.yaml", old), load(t, "new.yaml", strings.Replace(old, "f63: u8", "f63: u16", 1)))
	require.Len(t, findings, 1)
	assert.Equal(t, "P.f63 is now u16, not u8", findings[0].Message)
	assert.NotNil(t, findings[0].Witness)
}

func TestALargeSwitchInAnotherOrder(t *testing.T) {
	var forward, backward []string
	for i := range 300 {
		forward = append(forward, fmt.Sprintf("%d: [f%[1]d: u8]", i))
		backward = append(backward, fmt.Sprintf("%d: [f%[1]d: u8]", 299-i))
	}
	schema := func(cases []string) string {
		return header + packetOf("kind: u16", "{switch: kind, cases: {"+strings.Join(cases, ", ")+"}}")
	}
	assert.Empty(t, compat.Compare(load(t, "old.yaml", schema(forward)), load(t, "new.yaml", schema(backward))))
}

func TestManyFieldsInReverseAreOneFinding(t *testing.T) {
	var fields []string
	for i := range 500 {
		fields = append(fields, fmt.Sprintf("f%d: u8", i))
	}
	old := load(t, "old.yaml", header+packetOf(fields...))
	slices.Reverse(fields)
	findings := compat.Compare(old, load(t, "new.yaml", header+packetOf(fields...)))
	require.Len(t, findings, 1)
	assert.Equal(t, "field-moved", findings[0].Rule.Name)
}

func TestManyChangesInReverseAreOneFinding(t *testing.T) {
	var fields []string
	for i := range 200 {
		fields = append(fields, fmt.Sprintf("f%d: {type: i16, stored: i9, near: 3}", i))
	}
	schema := func() string {
		return header + "structs: {S: {fields: [" + strings.Join(fields, ", ") + "]}}\n" + packetOf("{bits: lsb, fields: [c: {changes: S}]}")
	}
	old := load(t, "old.yaml", schema())
	slices.Reverse(fields)
	assert.Equal(t, []string{"field-moved"}, rulesOf(compat.Compare(old, load(t, "new.yaml", schema()))))
}

func BenchmarkCompare(b *testing.B) {
	text := readFile(b, "../../../../schema/uo.yaml")
	old, new := load(b, "old.yaml", text), load(b, "new.yaml", text)
	for b.Loop() {
		compat.Compare(old, new)
	}
}

// inventory has a tree of items with many kinds of component, which some packets hold.
func inventory(packets int) string {
	var text strings.Builder
	text.WriteString(header + `structs:
  Tag: {fields: [kind: u8, {switch: kind, cases: {0: [], 1: [number: u32], 2: [children: {list: Tag, count: u8}]}}]}
  Item: {fields: [id: u16, components: {list: Component, count: u8}]}
  Component:
    fields:
      - kind: {type: i32, stored: varint}
      - switch: kind
        cases:
`)
	for i := range 90 {
		fmt.Fprintf(&text, "          %d: [c%[1]d: %s]\n", i, []string{"Tag", "u16", "{list: Item, count: u8}"}[i%3])
	}
	text.WriteString("packets:\n")
	for i := range packets {
		fmt.Fprintf(&text, "  P%d: {from: server, opcode: %[1]d, fields: [slot%[1]d: u8, item: Item]}\n", i)
	}
	return text.String()
}

var inventoryEdits = map[string]struct {
	from, to    string
	rules       []string
	everyPacket bool
}{
	"none":      {},
	"packet":    {"slot3: u8", "slot3: u16", []string{"field-resized"}, false},
	"holder":    {"components:", "parts:", []string{"field-renamed"}, true},
	"component": {"c88: u16", "c88: u32", []string{"field-resized"}, true},
	"tag":       {"number: u32", "number: u64", []string{"field-resized"}, true},
}

func TestAnItemIsComparedOnceForAllPackets(t *testing.T) {
	for name, edit := range inventoryEdits {
		t.Run(name, func(t *testing.T) {
			edited := func(packets int) string { return strings.Replace(inventory(packets), edit.from, edit.to, 1) }
			cost, findings := allocations(t, inventory(100), edited(100))
			require.Equal(t, edit.rules, rulesOf(findings))
			for _, f := range findings {
				assert.Len(t, f.Packets, pick(edit.everyPacket, 100, 1))
				assert.Equal(t, f.Rule.Class == compat.Wire, f.Witness != nil)
			}
			if edit.everyPacket {
				few, _ := allocations(t, inventory(4), edited(4))
				assert.Less(t, cost/few, 4.0, "25 times the packets")
			}
		})
	}
}

func BenchmarkCompareSharedItems(b *testing.B) {
	for name, edit := range inventoryEdits {
		text := inventory(100)
		old, new := load(b, "old.yaml", text), load(b, "new.yaml", strings.Replace(text, edit.from, edit.to, 1))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compat.Compare(old, new)
			}
		})
	}
}

// components is inventory with a union in place of the switch.
func components(packets int) string {
	var text strings.Builder
	var cases []string
	text.WriteString(header + "structs:\n  Item: {fields: [id: u16, components: {list: Component, count: u8}]}\n")
	for i := range 100 {
		fmt.Fprintf(&text, "  C%d: {fields: [c%[1]d: %s]}\n", i, []string{"Component", "u16", "{list: Item, count: u8}", "{type: Item, nullable: true}"}[i%4])
		cases = append(cases, fmt.Sprintf("%d: C%[1]d", i))
	}
	text.WriteString("unions: {Component: {tag: u8, cases: {" + strings.Join(cases, ", ") + "}}}\npackets:\n")
	for i := range packets {
		fmt.Fprintf(&text, "  P%d: {from: server, opcode: %[1]d, fields: [item: Item, best: Component]}\n", i)
	}
	return text.String()
}

func TestAUnionIsComparedOnceForAllPackets(t *testing.T) {
	for rules, edit := range map[string][2]string{
		"field-resized":                  {"c97: u16", "c97: u32"},
		"union-key-changed":              {"98: C98", "200: C98"},
		"case-removed code-type-changed": {", 99: C99", ""},
	} {
		t.Run(rules, func(t *testing.T) {
			edited := func(packets int) string { return strings.Replace(components(packets), edit[0], edit[1], 1) }
			cost, findings := allocations(t, components(100), edited(100))
			require.Equal(t, strings.Fields(rules), rulesOf(findings))
			assert.Len(t, findings[0].Packets, 100)
			assert.NotNil(t, findings[0].Witness)
			few, _ := allocations(t, components(4), edited(4))
			assert.Less(t, cost/few, 6.0, "25 times the packets")
		})
	}
}

func TestConditionsThatMayFailDoNotMultiply(t *testing.T) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("a%d: u8", i), fmt.Sprintf("b%d: u8", i), fmt.Sprintf("{if: a%d != 7 and a%[1]d / b%[1]d > 2, then: [c%[1]d: u8]}", i))
	}
	old := header + packetOf(fields...)
	findings := compat.Compare(load(t, "old.yaml", old), load(t, "new.yaml", strings.Replace(old, "c39", "last", 1)))
	assert.Equal(t, []string{"field-renamed"}, rulesOf(findings))
}

func rulesOf(findings []*compat.Finding) (rules []string) {
	for _, f := range findings {
		rules = append(rules, f.Rule.Name)
	}
	return rules
}

// delta is a packet whose fields each depend on a bit of two flag words, and on a number of their own.
func delta(n int) string {
	var fields []string
	for i := range n {
		if i%64 == 0 {
			fields = append(fields, fmt.Sprintf("dirty%d: u64", i/64), fmt.Sprintf("cleared%d: u64", i/64), fmt.Sprintf("{if: dirty%d != 0, then: [tick%[1]d: u8]}", i/64))
		}
		fields = append(fields, fmt.Sprintf("kind%d: u8", i), fmt.Sprintf("{if: dirty%d & %d and not cleared%[1]d & %[3]d and kind%d != 3, then: [v%[4]d: u16]}",
			i/64, uint64(1)<<(i%64), uint64(1)<<(63-i%64), i))
	}
	return header + packetOf(fields...)
}

// allocations stands in for time, which a test cannot measure.
func allocations(t *testing.T, oldText, newText string) (float64, []*compat.Finding) {
	old, new := load(t, "old.yaml", oldText), load(t, "new.yaml", newText)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	findings := compat.Compare(old, new)
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc), findings
}

func requireLinear(t *testing.T, n int, schemas func(n int) (old, new string), check func(n int, findings []*compat.Finding)) {
	var costs []float64
	for _, size := range []int{n, 4 * n} {
		old, new := schemas(size)
		cost, findings := allocations(t, old, new)
		check(size, findings)
		costs = append(costs, cost)
	}
	assert.Less(t, costs[1]/costs[0], 7.0, "four times the size")
}

func TestConditionsCostInLineWithTheirNumber(t *testing.T) {
	for name, edit := range map[string]struct {
		from, to string
		rules    []string
	}{
		"none":      {},
		"type":      {"v9: u16", "v9: u32", []string{"field-resized"}},
		"condition": {"kind9 != 3", "kind9 != 4", []string{"condition-changed"}},
		"field":     {"v9: u16", "v9: u16, extra: u8", []string{"field-added"}},
	} {
		t.Run(name, func(t *testing.T) {
			requireLinear(t, 64,
				func(n int) (string, string) { return delta(n), strings.Replace(delta(n), edit.from, edit.to, 1) },
				func(_ int, findings []*compat.Finding) { assert.Equal(t, edit.rules, rulesOf(findings)) })
		})
	}
}

func TestFieldsUnderTwoFlagWords(t *testing.T) {
	schema := func(skip int) string {
		fields := []string{"dirty: u64", "cleared: u64"}
		for i := range 64 {
			if i != skip {
				fields = append(fields, fmt.Sprintf("{if: dirty & %d and not cleared & %[1]d, then: [v%d: u16]}", uint64(1)<<i, i))
			}
		}
		return header + packetOf(fields...)
	}
	all, fewer := load(t, "all.yaml", schema(-1)), load(t, "fewer.yaml", schema(5))
	assert.Empty(t, compat.Compare(all, load(t, "same.yaml", schema(-1))))
	assert.Equal(t, []string{"field-removed"}, rulesOf(compat.Compare(all, fewer)))
	assert.Equal(t, []string{"field-added"}, rulesOf(compat.Compare(fewer, all)))
}

func TestChangingEveryPacketCostsInLineWithTheirNumber(t *testing.T) {
	schema := func(n int, name string, shift int) string {
		var text strings.Builder
		text.WriteString("pktgen: 1\nprotocol: test\nframes: {main: [id: {type: u16, role: opcode}]}\npackets:\n")
		for i := range n {
			fmt.Fprintf(&text, "  %s%d: {from: both, opcode: %d, fields: [a: u8]}\n", name, i, i+shift)
		}
		return text.String()
	}
	for rule, new := range map[string]func(int) string{
		"opcode-changed": func(n int) string { return schema(n, "P", 1) },
		"packet-renamed": func(n int) string { return schema(n, "Q", 0) },
	} {
		requireLinear(t, 150,
			func(n int) (string, string) { return schema(n, "P", 0), new(n) },
			func(n int, findings []*compat.Finding) {
				assert.Equal(t, slices.Repeat([]string{rule}, n), rulesOf(findings))
			})
	}
}

func TestGivingUpIsAFindingForThatPacketAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("it uses up the work that a packet may take")
	}
	// The first condition puts all bits of a before those of b, and the second pairs them: the worst case of a diagram.
	var singles, pairs []string
	for bit := range 28 {
		singles, pairs = append(singles, fmt.Sprintf("a & %d", 1<<bit)), append(pairs, fmt.Sprintf("a & %d and b & %[1]d", 1<<bit))
	}
	old := header + packetOf("a: u32", "b: u32", "{if: "+strings.Join(singles, " or ")+", then: [x: u8]}", "{if: "+strings.Join(pairs, " or ")+", then: [y: u8]}") +
		"  Q: {from: server, opcode: 2, fields: [a: u8, {if: a > 3, then: [b: u8]}]}\n"
	assert.Empty(t, compat.Compare(load(t, "old.yaml", old), load(t, "new.yaml", old)), "what is equal needs no reasoning")
	findings := compat.Compare(load(t, "old.yaml", old), load(t, "new.yaml", strings.NewReplacer("a > 3", "a > 4", "y: u8", "y: u8, z: u8").Replace(old)))
	require.Equal(t, []string{"not-compared", "condition-changed"}, rulesOf(findings))
	assert.Equal(t, "P was not compared: its conditions are too intricate", findings[0].Message)
	assert.NotNil(t, findings[1].Witness)
	for _, write := range []func(report.Report, io.Writer) error{report.Report.WriteText, report.Report.WriteMarkdown, report.Report.WriteJSON, report.Report.WriteGitHub} {
		assert.Regexp(t, "(?s)not-compared.*condition-changed", printed(t, report.Report{Findings: findings, FailOn: compat.Wire}, write))
	}
	assert.Empty(t, compat.Waive(findings, []compat.Waiver{{Rule: findings[0].Rule, Name: "P"}}))
}
