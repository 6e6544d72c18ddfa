package check

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASchemaServesWhatAllItsImportsDo(t *testing.T) {
	files := []string{
		"early.yaml", `{pktgen: 1, protocol: early, context: {proto: {type: u8, default: 1, min: 1, max: 5}},
			frames: {main: [id: {type: u8, role: opcode}]}, packets: {Old: {from: both, opcode: 1, when: proto == 1}}}`,
		"late.yaml", "{pktgen: 1, protocol: late, context: {proto: {type: u8, default: 9, min: 3, max: 9}}}",
		"apart.yaml", "{pktgen: 1, protocol: apart, context: {proto: {type: u8, default: 9, min: 8}}}",
	}
	for text, want := range map[string]string{
		"import: [early.yaml]": "1 to 5",
		"import: [early.yaml]\ncontext: {proto: {type: u8, default: 2}}":                    "1 to 5",
		"import: [early.yaml]\ncontext: {proto: {type: u8, default: 2, min: 2}}":            "2 to 5",
		"import: [early.yaml, late.yaml]\ncontext: {proto: {type: u8, default: 4}}":         "3 to 5",
		"import: [late.yaml, early.yaml]\ncontext: {proto: {type: u8, default: 4, max: 4}}": "3 to 4",
	} {
		s, err := importing(text, nil, files...)
		require.NoError(t, err, text)
		assert.Equal(t, want, s.WithImports.Context[0].SpellRange(), text)
	}
	for text, want := range map[string]string{
		"import: [early.yaml]\ncontext: {proto: {type: u8, default: 6}}":         "proto is 6, and the schema serves 1 to 5",
		"import: [early.yaml]\ncontext: {proto: {type: u8, default: 2, max: 6}}": "an importer can only narrow that",
		"import: [early.yaml, late.yaml]":                                        "the imports together let proto be 3 to 5, and its default is 9",
		"import: [early.yaml, apart.yaml]":                                       "so no value is left",
	} {
		_, err := importing(text, nil, files...)
		assert.ErrorContains(t, err, want, text)
	}
}
