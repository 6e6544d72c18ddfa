package golang_test

import (
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

type orionVector struct{ Packet, From, Hex, Why string }

// The interpreter's tests hold it to the fields that these vectors state, and to the place of each fault.
// Here generated code must give the same as the interpreter, so it meets them too.
func TestOrionVectors(t *testing.T) {
	compressed, err := os.Open("../../testdata/vectors/orion.json.gz")
	require.NoError(t, err)
	defer compressed.Close()
	text, err := gzip.NewReader(compressed)
	require.NoError(t, err)
	var file struct{ Vectors, Malformed []orionVector }
	require.NoError(t, json.NewDecoder(text).Decode(&file))
	require.Len(t, file.Vectors, 87)
	require.Len(t, file.Malformed, 34)

	s := loadSchema(t, "../../schema/orion.yaml")
	reference := interp.New(s)
	generated := gotest.Bind(s, gotest.API{
		DecodeServer: orion.DecodeServer, DecodeClient: orion.DecodeClient,
		ServerPacketSize: orion.ServerPacketSize, ClientPacketSize: orion.ClientPacketSize, Decoder: new(orion.Decoder),
	}).In(s.DefaultContext())
	input := func(v orionVector) (model.Direction, []byte) {
		b, err := hex.DecodeString(v.Hex)
		require.NoError(t, err)
		if v.From == "client" {
			return model.FromClient, b
		}
		return model.FromServer, b
	}

	for _, v := range file.Vectors {
		from, b := input(v)
		want, err := reference.Decode(from, b)
		require.NoError(t, err)
		got, err := generated.Decode(from, b)
		require.NoError(t, err, v.Hex)
		require.Same(t, want.Packet, got.Packet)
		assert.True(t, model.EqualValues(trial.Dense(s, want.Packet.Record, want.Value), got.Value), v.Hex)
		written, err := generated.Encode(got)
		require.NoError(t, err)
		assert.Equal(t, b, written)
		assert.NoError(t, generated.CheckBytes(b))
	}
	for _, v := range file.Malformed {
		from, b := input(v)
		var want, got *interp.Error
		_, err := reference.Decode(from, b)
		require.ErrorAs(t, err, &want, v.Why)
		_, err = generated.Decode(from, b)
		require.ErrorAs(t, err, &got, v.Why)
		assert.Equal(t, []any{want.Kind, want.Packet, want.Path, want.Offset}, []any{got.Kind, got.Packet, got.Path, got.Offset}, v.Why)
	}
}
