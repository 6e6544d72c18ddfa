package golang_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

const clashingSchema = `pktgen: 1
protocol: clashing
encoding: msgpack
packets:
  Copy: {from: both, opcode: 0, fields: [clone: bool, marshalJson: bool]}
  PacketName: {from: both, opcode: 1}
  ServerReader: {from: both, opcode: 2}
  Harmless: {from: both, opcode: 3, fields: [packetName: string]}
`

func TestNamesThatAnExtraNeeds(t *testing.T) {
	var diags diag.List
	s := check.Schema("game.yaml", []byte(clashingSchema), &diags)
	require.NoError(t, diags.Err())
	for with, want := range map[gen.Extras]string{
		{Stream: true}: "game.yaml:7:3: name clash: packet ServerReader is ServerReader in Go, and so is a declaration that `with: stream` adds: rename it, or leave out stream",
		{JSON: true}:   "game.yaml:5:55: name clash: field marshalJson is MarshalJSON in Go, and so is a method of Copy that `with: json` adds: rename it, or leave out json",
		{Values: true}: "game.yaml:6:3: name clash: packet PacketName is PacketName in Go, and so is a declaration that `with: values` adds: rename it, or leave out values\n" +
			"game.yaml:5:42: name clash: field clone is Clone in Go, and so is a method of Copy that `with: values` adds: rename it, or leave out values",
	} {
		_, err := golang.Generate(s, gen.Options{With: with})
		assert.EqualError(t, err, want)
		_, err = golang.Generate(s, gen.Options{With: with, Packets: []string{"Harmless"}})
		assert.NoError(t, err, "only the output's own names count")
	}
	_, err := golang.Generate(s, gen.Options{})
	assert.NoError(t, err)
}
