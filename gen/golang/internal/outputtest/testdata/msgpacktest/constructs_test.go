package msgpacktest_test

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	pkt "github.com/pktgen/pktgen/gen/golang/internal/outputtest/testdata/msgpacktest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

func fromHex(t *testing.T, text string) []byte {
	t.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return b
}

func loadCodec(t *testing.T, path string) interp.Codec {
	t.Helper()
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	schema := check.Schema(path, source, &diags)
	require.NotNil(t, schema, "%v", diags)
	return interp.New(schema)
}

func pointer[T any](v T) *T { return &v }

func TestDefaults(t *testing.T) {
	item := pkt.Item{Name: "stick", Weight: 1}
	want := &pkt.Nullables{Lives: pointer[uint8](3), Title: pointer(""), Seed: []byte{}, Place: &pkt.Point{}, Item: &item}
	assert.Equal(t, want, pkt.NewNullables())
	assert.Equal(t, &pkt.Numbers{Medium: 7, Weapon: pkt.WeaponCurse, Alive: true}, pkt.NewNumbers())
	assert.Equal(t, &pkt.Unsent{Bag: pkt.Bag{Best: item, Notes: map[int32]string{}}}, pkt.NewUnsent())

	used := &pkt.Nullables{
		Count: pointer[int32](1), Title: pointer("x"), Blob: []byte{1}, Seed: []byte{2}, Place: &pkt.Point{X: 1},
		Item: &pkt.Item{Name: "y"}, Scores: []int32{}, Names: map[uint8]string{},
	}
	require.NoError(t, used.UnmarshalBinary(fromHex(t, "92ff90")))
	assert.Equal(t, want, used, "a short array leaves defaults")
}

func TestNilIsKeptOnlyWhereNullable(t *testing.T) {
	nullables := pkt.NewNullables()
	require.NoError(t, nullables.UnmarshalBinary(fromHex(t, "92ff9b"+strings.Repeat("c0", 11))))
	assert.Equal(t, &pkt.Nullables{}, nullables)
	require.NoError(t, nullables.UnmarshalBinary(fromHex(t, "92ff9b c0c0c0c0c0 c400 c0c0c0 90 80")))
	assert.Equal(t, &pkt.Nullables{Blob: []byte{}, Scores: []int32{}, Names: map[uint8]string{}}, nullables)

	var collections pkt.Collections
	require.NoError(t, collections.UnmarshalBinary(fromHex(t, "92d2fffeee90 93 c0 91 91c0 c0")))
	assert.Equal(t, pkt.NewCollections(), &collections)
}

func TestGapsAreNilAndAreSkipped(t *testing.T) {
	want := pkt.Gaps{First: "a", Second: pkt.Cell{Lit: true}, Last: 9}
	b, err := want.MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, fromHex(t, "92ce00011170 dc0012 c0 a161 91c3"+strings.Repeat("c0", 14)+"09"), b)

	var got pkt.Gaps
	require.NoError(t, got.UnmarshalBinary(fromHex(t, "92ce00011170 95 920102 a161 91c3 80 a0")))
	want.Last = -1
	assert.Equal(t, want, got)
}

func TestEncodingRefusesAndLeavesTheBuffer(t *testing.T) {
	for path, p := range map[string]pkt.Packet{
		"small":            &pkt.Numbers{Small: -6},
		"medium":           &pkt.Numbers{},
		"ratio":            &pkt.Numbers{Medium: 1, Ratio: float32(math.NaN())},
		"depth":            &pkt.Numbers{Medium: 1, Depth: 0.5},
		"count":            &pkt.Nullables{Count: pointer[int32](10)},
		"percents[1]":      &pkt.Collections{Percents: []uint8{100, 101}, Levels: []uint8{200}},
		"items[1].tags[0]": &pkt.Collections{Items: []*pkt.Item{nil, {Tags: []string{"\xff"}}}},
		"owners[1].weight": &pkt.Collections{Owners: map[uint64]*pkt.Item{math.MaxUint64: {Weight: 101}, 1: nil}},
		"boolParams[0]":    &pkt.Animation{BoolParams: map[string]bool{"\xff": true}},
	} {
		b, err := p.AppendBinary([]byte{7})
		var refusal *pkt.PacketError
		require.ErrorAs(t, err, &refusal, path)
		assert.ErrorIs(t, err, pkt.ErrBadValue)
		assert.Equal(t, path, refusal.Path)
		assert.Equal(t, []byte{7}, b)
	}
}

func TestMapsLoseOldKeysAndRefuseRepeats(t *testing.T) {
	p := pkt.Animation{IntParams: map[string]int32{"a": 1, "b": 2}}
	require.NoError(t, p.UnmarshalBinary(fromHex(t, "9205 950000c0c0 82 a16303 a16204")))
	assert.Equal(t, map[string]int32{"b": 4, "c": 3}, p.IntParams)

	for _, entries := range []string{"a16203 a16204", "a1ff03 a1fe04", "a16203 c004"} {
		var refusal *pkt.PacketError
		require.ErrorAs(t, p.UnmarshalBinary(fromHex(t, "9205 950000c0c0 82"+entries)), &refusal)
		assert.Equal(t, fault{"bad value", "intParams[1]", 11}, fault{refusal.Kind.Error(), refusal.Path, refusal.Offset})
	}
}

func TestHugeCountsAllocateNothingLarge(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, members := range []string{"91 c67fffffff", "92 c0 92c0 df0fffffff", "93 c0c0 dd7fffffff", "94 c0c0c0 91 ddffffffff"} {
		assert.ErrorIs(t, new(pkt.Collections).UnmarshalBinary(fromHex(t, "92d2fffeee90"+members+"0000")), pkt.ErrTruncated)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

// fault is what every target must agree on.
type fault struct {
	Kind, Path string
	Offset     int
}

func interpretedFault(t *testing.T, err error) fault {
	t.Helper()
	var e *interp.Error
	require.ErrorAs(t, err, &e)
	return fault{e.Kind.String(), e.Path, e.Offset}
}

func TestAgreesWithInterpreter(t *testing.T) {
	gotest.Bind(loadCodec(t, "schema.yaml").Schema, gotest.API{
		DecodeServer: pkt.DecodeServer, DecodeClient: pkt.DecodeClient,
		ServerPacketSize: pkt.ServerPacketSize, ClientPacketSize: pkt.ClientPacketSize, Decoder: new(pkt.Decoder),
	}).Compare(t, randomValues())
}

// randomValues returns how many to try for each packet.
func randomValues() int {
	if testing.Short() {
		return 10
	}
	return 200
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	codec := loadCodec(t, "schema.yaml")
	random := rand.New(rand.NewPCG(3, 4))
	var decoder pkt.Decoder
	for range 20 {
		for _, packet := range codec.Schema.Packets {
			valid, ok := sample.Random(random, codec.Schema, packet)
			require.True(t, ok)
			decode := decoder.DecodeClient
			if packet.From == model.FromServer {
				decode = decoder.DecodeServer
			}
			assertWarm(t, decode, valid.Bytes, valid.Bytes)
		}
	}
}

// assertWarm checks that decoding b, and encoding the result into a buffer that just fits, allocate nothing the second time.
func assertWarm[P interface{ AppendBinary([]byte) ([]byte, error) }](t *testing.T, decode func([]byte) (P, error), b, want []byte) {
	t.Helper()
	written := make([]byte, 0, len(want))
	var err error
	allocs := testing.AllocsPerRun(5, func() {
		var p P
		p, err = decode(b)
		if err == nil {
			written, err = p.AppendBinary(written[:0])
		}
	})
	require.NoError(t, err)
	require.Equal(t, want, written)
	if !gotest.RaceDetector {
		assert.Zero(t, allocs, "%x", b)
	}
}

func TestCompressedInputNamesTheKeyToAdd(t *testing.T) {
	for _, input := range []string{"c70963 d200000003 30920090", "92 d46203 c40430920090", "93 d5620102 c4021092 c403200090"} {
		_, err := pkt.DecodeServer(fromHex(t, input))
		assert.ErrorIs(t, err, pkt.ErrBadValue)
		assert.ErrorContains(t, err, "add `compression: lz4`")
		assert.ErrorContains(t, new(pkt.Empty).UnmarshalBinary(fromHex(t, input)), "add `compression: lz4`")
	}
}

func TestNilAndEmptyDifferOnlyWhereNullable(t *testing.T) {
	assert.True(t, (&pkt.Collections{}).Equal(&pkt.Collections{Blob: []byte{}, Path: []pkt.Point{}, Ammo: map[pkt.Weapon]uint16{}}))
	for _, empty := range []*pkt.Nullables{{Blob: []byte{}}, {Scores: []int32{}}, {Names: map[uint8]string{}}} {
		assert.False(t, empty.Equal(&pkt.Nullables{}))
		assert.True(t, empty.Equal(empty.Clone()))
	}
	assert.True(t, (&pkt.Point{Y: math.NaN()}).Equal(&pkt.Point{Y: math.NaN()}))
	assert.False(t, (&pkt.Point{}).Equal(&pkt.Point{Y: math.Copysign(0, -1)}))
	assert.Nil(t, (*pkt.Bag)(nil).Clone())
	assert.False(t, new(pkt.Bag).Equal(nil))
}
