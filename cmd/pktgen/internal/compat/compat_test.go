package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/model"
)

func TestTheDocsListEveryRule(t *testing.T) {
	var table strings.Builder
	for _, rule := range compat.Rules {
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", rule.Name, rule.Class, rule.Summary)
	}
	assert.Contains(t, readFile(t, "../../../../docs/review.md"), "|---|---|---|\n"+table.String()+"\n", "the table should be:\n%s", &table)
}

var builtIn = []string{"orion", "deathroom", "uo"}

func TestBuiltInSchemasEqualThemselvesInAnyOrder(t *testing.T) {
	for _, name := range builtIn {
		text := readFile(t, "../../../../schema/"+name+".yaml")
		root := parse(text)
		each(root, newMutant(1, root).shuffle)
		assert.Empty(t, compat.Compare(load(t, "old.yaml", text), load(t, "new.yaml", format(root, ""))), name)
	}
}

const header = "pktgen: 1\nprotocol: test\nframes: {main: [id: {type: u8, role: opcode}]}\n"

func packetOf(fields ...string) string {
	return "packets:\n  P:\n    from: server\n    opcode: 1\n    fields:\n      - " + strings.Join(fields, "\n      - ") + "\n"
}

// A model from a later checker could hold what this package was not taught. Here it is a form that no binary schema has.
func TestAnUnknownFormIsAWireBreak(t *testing.T) {
	text := header + packetOf("a: u32")
	old, new := load(t, "old.yaml", text), load(t, "new.yaml", text)
	new.Packet("P").Member("a").Type.(*model.Int).Form = model.Token{Scalar: model.U32}
	findings := compat.Compare(old, new)
	require.Len(t, findings, 1)
	assert.Equal(t, "not-compared", findings[0].Rule.Name)
	assert.Equal(t, compat.Wire, findings[0].Rule.Class)
}
