package lower_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

const preamble = `pktgen: 1
protocol: sample
context:
  wide: {type: bool, default: false}
frames:
  bare: [id: {type: u8, role: opcode}]
  sized: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  P:
    from: server
    opcode: 1
`

// packet checks a schema of one packet, whose fields are given in YAML's flow style.
func packet(t *testing.T, frame, fields string) (*model.Schema, *model.Packet) {
	t.Helper()
	var diags diag.List
	s := check.Schema("sample.yaml", fmt.Appendf(nil, "%s    frame: %s\n    fields: [%s]\n", preamble, frame, fields), &diags)
	require.NotNil(t, s, "%v", diags)
	return s, s.Packets[0]
}

func TestFraming(t *testing.T) {
	for _, c := range []struct {
		frame, fields string
		by            lower.Delimiter
		sizes         []int
	}{
		{"sized", "x: u8", lower.ByLength, nil},
		{"bare", "x: u16", lower.ByHeader, []int{3}},
		{"bare", "{if: wide, then: [x: u32]}", lower.ByContext, []int{1, 5}},
		{"bare", "{if: wide, then: [x: ascii]}", lower.ByContent, []int{1}},
		{"bare", "x: ascii", lower.ByContent, nil},
	} {
		s, p := packet(t, c.frame, c.fields)
		framing := lower.FramingOf(s, p.Headers[0])
		var sizes []int
		for _, size := range framing.Sizes {
			sizes = append(sizes, size.Bytes)
		}
		assert.Equal(t, c.by, framing.By, c.fields)
		assert.Equal(t, c.sizes, sizes, c.fields)
	}
}
