package compat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDocsListEveryRule(t *testing.T) {
	var table strings.Builder
	for _, rule := range rules {
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", rule.Name, rule.Class, rule.Summary)
	}
	assert.Contains(t, readFile(t, "../../docs/review.md"), "|---|---|---|\n"+table.String()+"\n", "the table should be:\n%s", &table)
}

var builtIn = []string{"orion", "deathroom", "uo"}

func TestBuiltInSchemasEqualThemselvesInAnyOrder(t *testing.T) {
	for _, name := range builtIn {
		text := readFile(t, "../../schema/"+name+".yaml")
		root := parse(text)
		each(root, newMutant(1, root).shuffle)
		assert.Empty(t, compare(t, load(t, "old.yaml", text), load(t, "new.yaml", format(root, ""))), name)
	}
}

const header = "pktgen: 1\nprotocol: test\nframes: {main: [id: {type: u8, role: opcode}]}\n"

func packetOf(fields ...string) string {
	return "packets:\n  P:\n    from: server\n    opcode: 1\n    fields:\n      - " + strings.Join(fields, "\n      - ") + "\n"
}

func TestIndependentConditionsDoNotMultiply(t *testing.T) {
	fields := []string{"mask: u64"}
	for bit := range 64 {
		fields = append(fields, fmt.Sprintf("{if: mask & %d, then: [f%d: u8]}", uint64(1)<<bit, bit))
	}
	old := header + packetOf(fields...)
	findings := compare(t, load(t, "old.yaml", old), load(t, "new.yaml", strings.Replace(old, "f63: u8", "f63: u16", 1)))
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
	assert.Empty(t, compare(t, load(t, "old.yaml", schema(forward)), load(t, "new.yaml", schema(backward))))
}

func TestManyFieldsInReverseAreOneFinding(t *testing.T) {
	var fields []string
	for i := range 500 {
		fields = append(fields, fmt.Sprintf("f%d: u8", i))
	}
	old := load(t, "old.yaml", header+packetOf(fields...))
	slices.Reverse(fields)
	findings := compare(t, old, load(t, "new.yaml", header+packetOf(fields...)))
	require.Len(t, findings, 1)
	assert.Equal(t, fieldMoved, findings[0].Rule)
}

func TestIntricateConditionsAreAnErrorAndNoHang(t *testing.T) {
	// Pairing the bits of two numbers is the worst case of a diagram that orders one number before the other.
	var pairs []string
	for bit := range 28 {
		pairs = append(pairs, fmt.Sprintf("a & %d and b & %[1]d", 1<<bit))
	}
	fields := []string{"a: u32", "b: u32", "{if: " + strings.Join(pairs, " or ") + ", then: [x: u8]}"}
	s := load(t, "new.yaml", header+packetOf(fields...))
	_, err := Compare(s, s)
	assert.ErrorContains(t, err, "too intricate")
}

func BenchmarkCompare(b *testing.B) {
	text := readFile(b, "../../schema/uo.yaml")
	old, new := load(b, "old.yaml", text), load(b, "new.yaml", text)
	for b.Loop() {
		compare(b, old, new)
	}
}
