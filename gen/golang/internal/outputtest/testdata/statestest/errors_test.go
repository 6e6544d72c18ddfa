package statestest

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnErrorNamesTheStateOfItsBytes(t *testing.T) {
	read := func(reuse bool) func([]byte) (Packet, error) {
		return func(b []byte) (Packet, error) {
			r := NewClientReader(bytes.NewReader(b))
			r.ReuseValues = reuse
			return r.Read()
		}
	}
	for _, decode := range []func([]byte) (Packet, error){DecodeClient, new(Decoder).DecodeClient, read(false), read(true)} {
		for input, want := range map[string]string{
			"\x00\x06abcd": "^Hello.*trailing bytes: [^;]*; with Codec.Stage = StageInGame these bytes are Move$",
			"\x00\x04ab":   "^[^;]*; with Codec.Stage = StageLobby these bytes are Chat$",
			"\x01\x09":     "^[^;]*unknown opcode[^;]*; with Codec.Stage = StageInGame these bytes (are|start) Jump$",
			"\x01\x0A":     "^[^;]*$",
			"\x00\x05abc":  "^[^;]*$",
		} {
			_, err := decode([]byte(input))
			require.Error(t, err)
			assert.Regexp(t, want, err.Error())
		}
	}
}

func TestAStreamNeedNotHoldAllOfThePacketThatIsNamed(t *testing.T) {
	for _, stream := range [][]byte{{1}, {1, 9, 1, 9}} {
		_, err := ClientPacketSize(stream)
		assert.ErrorContains(t, err, "with Codec.Stage = StageInGame these bytes start Jump")
	}
}
