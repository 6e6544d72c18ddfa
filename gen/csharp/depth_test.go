package csharp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

// Apply clears each member under all the conditions around it. This would not end if each level of those doubled the work.
func TestDeepConditionsArePrintedOnce(t *testing.T) {
	fields := "[last: u3]"
	for i := range 30 {
		fields = fmt.Sprintf("[f%[1]d: bool, {if: f%[1]d, then: %[2]s}]", i, fields)
	}
	var diags diag.List
	s := check.Schema("deep.yaml", []byte(`
pktgen: 1
protocol: deep
frames: {main: [id: {type: u8, role: opcode}]}
structs: {Deep: {fields: `+fields+`}}
packets: {Delta: {from: server, opcode: 1, bits: lsb, fields: [deep: {changes: Deep}]}}
`), &diags)
	require.NoError(t, diags.Err())
	files, err := Plain(s, gen.Options{})
	require.NoError(t, err)
	var text strings.Builder
	for _, file := range files {
		text.Write(file.Content)
	}
	assert.Contains(t, text.String(), "!f29Next || !f28Next || ")
}
