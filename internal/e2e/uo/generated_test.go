package uo

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/model"
)

func generated(s *model.Schema) *gotest.Package {
	return gotest.Bind(s, gotest.API{
		DecodeServer: uo.DecodeServer, ServerPacketSize: uo.ServerPacketSize,
		DecodeClient: uo.DecodeClient, ClientPacketSize: uo.ClientPacketSize,
		Decoder: new(uo.Decoder), Codec: uo.DefaultCodec(),
	})
}

func TestGeneratedGoAgreesOnEveryVector(t *testing.T) {
	s := readSchema(t)
	pkg := generated(s)
	eachVector(t, func(client string, from model.Direction, b []byte) {
		reference := interpreter(t, s, client)
		code := pkg.In(reference.Context)

		want, err := reference.Decode(from, b)
		require.NoError(t, err)
		got, err := code.Decode(from, b)
		require.NoError(t, err, "%x", b)
		require.Equal(t, want.Packet.Name, got.Packet.Name)
		require.True(t, model.EqualValues(trial.Dense(s, want.Packet.Record, want.Value), got.Value), "%x", b)

		encoded, err := code.Encode(got)
		require.NoError(t, err, "%x", b)
		wantBytes, err := reference.Encode(want)
		require.NoError(t, err)
		if want.Packet.Compressed {
			compare(t, reference, want, from, b, encoded)
		} else {
			require.Equal(t, wantBytes, encoded)
		}
		require.NoError(t, code.CheckBytes(b), "reused values and decoders")
	})
}

func TestOrionCommandsPassThrough(t *testing.T) {
	sent := &orion.VersionRequest{}
	b, err := sent.MarshalBinary()
	require.NoError(t, err)

	carrier, err := uo.DecodeServer(b)
	require.NoError(t, err)
	assert.Equal(t, &uo.UnknownExtended{Command: 0xFACE, Data: b[5:]}, carrier)

	whole, err := carrier.MarshalBinary()
	require.NoError(t, err)
	received, err := orion.DecodeServer(whole)
	require.NoError(t, err)
	assert.Equal(t, sent, received)
}
