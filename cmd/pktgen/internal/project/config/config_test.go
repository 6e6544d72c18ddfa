package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestParse(t *testing.T) {
	var diags diag.List
	outputs := Parse("app/pktgen.yaml", []byte("\uFEFFpktgen: 1\r\noutputs:\r\n"+
		"  - {schema: orion, target: go, out: ., packets: [A, B]}\r\n"+
		"  - schema: ..\\схема\r\n    target: go\r\n    out: a b\\c\r\n    package: c\r\n    packets: A, B\r\n"), &diags)
	require.NoError(t, diags.Err())
	require.Len(t, outputs, 2)
	assert.Equal(t, []string{"orion", "app", "./схема", filepath.FromSlash("app/a b/c")},
		[]string{outputs[0].Schema, outputs[0].Dir, outputs[1].Schema, outputs[1].Dir})
	assert.Equal(t, gen.Options{Packets: []string{"A", "B"}}, outputs[0].Options)
	assert.Equal(t, gen.Options{Package: "c", Packets: []string{"A", "B"}}, outputs[1].Options)
}

func TestParseErrors(t *testing.T) {
	const head = "pktgen: 1\noutputs:\n"
	for text, want := range map[string]string{
		"":                                  `1:1: the file must be a mapping with the keys pktgen, outputs`,
		"pktgen: 1":                         `1:1: the file needs the key "outputs"`,
		"pktgen: 2\noutputs: []":            `1:9: this pktgen reads format 1, not "2"`,
		"pktgen: 1\nOutputs: []":            `2:1: unknown key "Outputs"; did you mean "outputs"?`,
		"pktgen: 1\nprotocol: a":            `1:1: this is a schema, not a list of outputs`,
		head + "  schema: uo":               `3:3: "outputs" must be a list`,
		head + "- uo":                       `3:3: an output must be a mapping with the keys schema, target, out`,
		head + "- {schema: uo, target: go}": `3:3: an output needs the key "out"`,
		head + "- {schema: uo, language: go, out: a}":             `3:16: unknown key "language"; did you mean "target"?`,
		head + "- {schema: uo, target: go, output: a}":            `3:28: unknown key "output"; did you mean "out"?`,
		head + "- {schema: uo, target: go, out: }":                `3:32: "out" needs a value`,
		head + `- {schema: uo, target: go, out: "a\new"}`:         `3:33: "out" has a control character`,
		head + "- {schema: uo, target: Go, out: a}":               `3:24: "Go" is not a target`,
		head + "- {schema: uo, target: [go, runuo], out: a}":      `3:24: "target" takes one value`,
		head + "- {schema: UO, target: go, out: a}":               `3:12: "UO" is not a built-in schema`,
		head + "- {schema: uo, target: go, out: a, namespace: A}": `3:36: the go target has no option "namespace"`,
		head + "- {schema: uo, target: go, out: a, packets: []}":  `3:45: "packets" must be a list of one or more packet names`,
	} {
		var diags diag.List
		assert.Empty(t, Parse("f", []byte(text), &diags))
		if all := diags.All(); assert.Len(t, all, 1, text) {
			assert.True(t, strings.HasPrefix(all[0].String(), "f:"+want), "%s\nwant %s", all[0], want)
		}
	}
}
