package unitytest_test

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	pkt "github.com/pktgen/pktgen/gen/golang/internal/outputtest/testdata/unitytest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func fromHex(t *testing.T, text string) []byte {
	t.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return b
}

// loadSchema returns this package's schema, with another line in place of its compression.
func loadSchema(t *testing.T, line string) *model.Schema {
	t.Helper()
	source, err := os.ReadFile("schema.yaml")
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema("schema.yaml", bytes.Replace(source, []byte("compression: lz4"), []byte(line), 1), &diags)
	require.NoError(t, diags.Err())
	return s
}

type vector struct {
	Name, Packet                                        string
	Value                                               json.RawMessage
	Hex, SourceGenerated, LZ4Block, LZ4BlockArray, Bare string
}

func loadVectors(t *testing.T) []vector {
	compressed, err := os.ReadFile("../../../../../../testdata/vectors/messagepack-csharp.json.gz")
	require.NoError(t, err)
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	require.NoError(t, err)
	var file struct{ Vectors []vector }
	require.NoError(t, json.NewDecoder(r).Decode(&file))
	require.Len(t, file.Vectors, 12)
	return file.Vectors
}

func TestReadsAndWritesWhatTheLibraryDoes(t *testing.T) {
	compressed, plain := interp.New(loadSchema(t, "compression: lz4")), interp.New(loadSchema(t, ""))
	var decoder pkt.Decoder
	for _, v := range loadVectors(t) {
		packet, decode := compressed.Schema.Packet(v.Packet), decoder.DecodeServer
		if packet.From == model.FromClient {
			decode = decoder.DecodeClient
		}
		for _, form := range []string{v.Hex, v.SourceGenerated, v.LZ4Block, v.LZ4BlockArray} {
			p, err := decode(fromHex(t, form))
			require.NoError(t, err, v.Name)
			text, err := json.Marshal(p)
			require.NoError(t, err)
			require.Equal(t, string(v.Value), string(text), v.Name)

			written, err := p.MarshalBinary()
			require.NoError(t, err)
			assert.LessOrEqual(t, len(written), len(v.Hex)/2, v.Name)
			if len(v.Hex)/2 < 64 {
				assert.Equal(t, v.Hex, hex.EncodeToString(written), v.Name)
			}
			// The interpreter inflates both sides' bytes with another LZ4, and writes the value plain.
			for _, b := range [][]byte{written, fromHex(t, form)} {
				value, err := compressed.DecodeAs(packet, b)
				require.NoError(t, err, v.Name)
				again, err := plain.Encode(interp.Message{Packet: packet, Value: value})
				require.NoError(t, err)
				require.Equal(t, v.Hex, hex.EncodeToString(again), v.Name)
			}
		}
	}
}

func TestInterpreterWithoutAnEnvelope(t *testing.T) {
	bare := interp.New(loadSchema(t, "envelope: none"))
	for _, v := range loadVectors(t) {
		packet := bare.Schema.Packet(v.Packet)
		value, err := bare.DecodeAs(packet, fromHex(t, v.Bare))
		require.NoError(t, err, v.Name)
		assert.Equal(t, string(v.Value), string(interp.AppendValue(nil, &model.Struct{Record: packet.Record}, value)), v.Name)
		again, err := bare.Encode(interp.Message{Packet: packet, Value: value})
		require.NoError(t, err)
		assert.Equal(t, v.Bare, hex.EncodeToString(again), v.Name)
	}
}

func TestAgreesWithInterpreter(t *testing.T) {
	gotest.Bind(loadSchema(t, "compression: lz4"), gotest.API{
		DecodeServer: pkt.DecodeServer, DecodeClient: pkt.DecodeClient,
		ServerPacketSize: pkt.ServerPacketSize, ClientPacketSize: pkt.ClientPacketSize, Decoder: new(pkt.Decoder),
		NewServerReader: pkt.NewServerReader, NewClientReader: pkt.NewClientReader,
		Types: []any{new(pkt.Damage), new(pkt.Heal), new(pkt.Chain), new(pkt.Push)},
	}).Compare(t, 10)
}
