package msgpacktest_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pkt "github.com/pktgen/pktgen/gen/golang/internal/outputtest/testdata/msgpacktest"
	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/internal/model"
)

const root = "../../../../../../"

// vector is bytes that MessagePack-CSharp wrote, read or refused.
type vector struct {
	Case, Packet, Hex, Canonical string
	HexSourceGen                 string `json:"hex_sourcegen"`
	Value                        any
	Consumed                     int
}

func loadVectors(t *testing.T) (file struct{ Vectors, Accepted, Rejected, Maps []vector }) {
	t.Helper()
	compressed, err := os.ReadFile(root + "testdata/vectors/deathroom.json.gz")
	require.NoError(t, err)
	text, err := gzip.NewReader(bytes.NewReader(compressed))
	require.NoError(t, err)
	decoder := json.NewDecoder(text)
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&file))
	for _, list := range [][]vector{file.Vectors, file.Accepted, file.Rejected, file.Maps} {
		require.NotEmpty(t, list)
	}
	return file
}

// requireValue compares a Go value with a vector's, whose names are C#'s.
func requireValue(t *testing.T, want any, got reflect.Value) {
	t.Helper()
	if want == nil {
		require.True(t, got.IsNil(), "%v is not nil", got)
		return
	}
	switch got.Kind() {
	case reflect.Pointer:
		require.False(t, got.IsNil())
		requireValue(t, want, got.Elem())
	case reflect.Struct:
		require.Len(t, want, got.NumField())
		for name, member := range want.(map[string]any) {
			requireValue(t, member, got.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) }))
		}
	case reflect.Slice:
		require.False(t, got.IsNil())
		require.Len(t, want, got.Len())
		for i, item := range want.([]any) {
			requireValue(t, item, got.Index(i))
		}
	case reflect.Map:
		require.False(t, got.IsNil())
		require.Len(t, want, got.Len())
		for key, value := range want.(map[string]any) {
			requireValue(t, value, got.MapIndex(reflect.ValueOf(key)))
		}
	case reflect.Float32:
		require.Equal(t, floatBits(t, reflect.ValueOf(want).String()), math.Float32bits(got.Interface().(float32)))
	case reflect.Int32, reflect.Int64:
		require.Equal(t, want, json.Number(strconv.FormatInt(got.Int(), 10)))
	default:
		require.Equal(t, want, got.Interface())
	}
}

func floatBits(t *testing.T, text string) uint32 {
	t.Helper()
	if text == "NaN" {
		return 0xffc00000
	}
	if digits, ok := strings.CutPrefix(text, "NaN:"); ok {
		bits, err := strconv.ParseUint(digits, 16, 32)
		require.NoError(t, err)
		return uint32(bits)
	}
	f, err := strconv.ParseFloat(text, 32)
	require.NoError(t, err)
	return math.Float32bits(float32(f))
}

func TestDeathRoomVectors(t *testing.T) {
	file := loadVectors(t)
	schema := loadCodec(t, root+"schema/deathroom.yaml").Schema
	var decoder deathroom.Decoder
	run := func(t *testing.T, v vector, input, canonical string) {
		b, want := fromHex(t, input), fromHex(t, canonical)
		fresh, reused, nextSize := deathroom.DecodeClient, decoder.DecodeClient, deathroom.ClientPacketSize
		if schema.Packet(v.Packet).From == model.FromServer {
			fresh, reused, nextSize = deathroom.DecodeServer, decoder.DecodeServer, deathroom.ServerPacketSize
		}
		for _, decode := range []func([]byte) (deathroom.Packet, error){fresh, reused} {
			scratch := bytes.Clone(b)
			p, err := decode(scratch)
			require.NoError(t, err)
			clear(scratch)
			require.Equal(t, v.Packet, reflect.TypeOf(p).Elem().Name())
			requireValue(t, v.Value, reflect.ValueOf(p))
			written, err := p.MarshalBinary()
			require.NoError(t, err)
			require.Equal(t, want, written)
			require.Equal(t, len(want), p.EncodedSize())
		}
		assertWarm(t, reused, b, want)
		size, err := nextSize(b)
		require.NoError(t, err)
		if v.Consumed == 0 {
			v.Consumed = len(b)
		}
		assert.Equal(t, v.Consumed, size)
	}
	for _, v := range file.Vectors {
		t.Run(v.Packet+" "+v.Case, func(t *testing.T) {
			run(t, v, v.Hex, v.Hex)
			run(t, v, v.HexSourceGen, v.Hex)
		})
	}
	for _, v := range file.Accepted {
		t.Run(v.Case, func(t *testing.T) {
			if v.Packet != "" {
				run(t, v, v.Hex, v.Canonical)
				return
			}
			_, err := deathroom.DecodeClient(fromHex(t, v.Hex))
			assert.ErrorIs(t, err, deathroom.ErrUnknownOpcode)
			_, err = deathroom.DecodeServer(fromHex(t, v.Hex))
			assert.ErrorIs(t, err, deathroom.ErrUnknownOpcode)
		})
	}
}

// rejectedAt gives the place of each kind of fault. The interpreter is the judge of the other rejected vectors.
var rejectedAt = map[string]fault{
	"empty input":                  {"truncated", "", 0},
	"envelope of 3":                {"bad value", "", 0},
	"union key above int":          {"bad value", "opcode", 1},
	"unknown key with 0xc1":        {"unknown opcode", "opcode", 1},
	"body is a map":                {"bad value", "", 2},
	"nil for float":                {"bad value", "direction.x", 5},
	"nil for a vector in a player": {"bad value", "playerStates[0].position", 8},
	"bin for string":               {"bad value", "username", 3},
	"int 2147483648 as uint32":     {"bad value", "healthAmount", 4},
	"0xc1 in an extra member":      {"bad value", "", 5},
	"cut float":                    {"truncated", "direction.z", 15},
	"list of 2147483647":           {"truncated", "playerStates", 3},
	"string of 4294967295 bytes":   {"truncated", "username", 3},
}

func TestDeathRoomRejected(t *testing.T) {
	codec := loadCodec(t, root+"schema/deathroom.yaml")
	placed := 0
	for _, v := range loadVectors(t).Rejected {
		t.Run(v.Case, func(t *testing.T) {
			b := fromHex(t, v.Hex)
			var faults []fault
			for _, side := range []model.Direction{model.FromClient, model.FromServer} {
				decode := deathroom.DecodeClient
				if side == model.FromServer {
					decode = deathroom.DecodeServer
				}
				_, err := decode(b)
				var refusal *deathroom.PacketError
				require.ErrorAs(t, err, &refusal)
				got := fault{refusal.Kind.Error(), refusal.Path, refusal.Offset}
				_, wantErr := codec.Decode(side, b)
				assert.Equal(t, interpretedFault(t, wantErr), got)
				if got.Kind == "truncated" {
					assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
				}
				faults = append(faults, got)
			}
			if want, ok := rejectedAt[v.Case]; ok {
				assert.Contains(t, faults, want)
				placed++
			}
		})
	}
	assert.Len(t, rejectedAt, placed)
}

func TestMapVectors(t *testing.T) {
	const envelope = "9205" // The vectors are bare objects.
	vectors := loadVectors(t).Maps
	var decoder pkt.Decoder
	for i, v := range vectors {
		t.Run(v.Case, func(t *testing.T) {
			b := fromHex(t, envelope+v.Hex)
			p, err := decoder.DecodeClient(b)
			require.NoError(t, err)
			requireValue(t, v.Value, reflect.ValueOf(p))
			want := b
			if v.Case == "insertion order, not sorted" {
				want = fromHex(t, envelope+vectors[i+1].Hex)
			}
			assertWarm(t, decoder.DecodeClient, b, want)
		})
	}
}
