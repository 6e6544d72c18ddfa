package gen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestASelectionKeepsThePacketsThatSetTheContext(t *testing.T) {
	var diags diag.List
	s := check.Schema("login.yaml", []byte(`
pktgen: 1
protocol: login
context: {inGame: {type: bool, default: false}}
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Enter: {from: client, opcode: 0, when: not inGame, sets: {inGame: true}}
  Move: {from: client, opcode: 0, when: inGame}
  Chat: {from: client, opcode: 1}
`), &diags)
	require.NoError(t, diags.Err())

	selection, err := gen.Select(s, []string{"Move"})
	require.NoError(t, err)
	assert.Equal(t, s.Packets[:2], selection.Packets)
}
