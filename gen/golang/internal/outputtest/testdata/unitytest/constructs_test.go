package unitytest_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	pkt "github.com/pktgen/pktgen/gen/golang/internal/outputtest/testdata/unitytest"
)

// requireBadValue checks the kind and the path of an error, and some of its words.
func requireBadValue(t *testing.T, err error, path, detail string) {
	t.Helper()
	var fault *pkt.PacketError
	require.ErrorAs(t, err, &fault)
	assert.ErrorIs(t, err, pkt.ErrBadValue)
	assert.Equal(t, path, fault.Path)
	assert.Contains(t, fault.Detail, detail)
}

func marshalError(p pkt.Packet) error {
	_, err := p.MarshalBinary()
	return err
}

func TestStringKeysInAnyOrder(t *testing.T) {
	const name, level, unknown = "a46e616d65", "a36c766c", "a178 920102"
	for entries, want := range map[string]pkt.Profile{
		"80":                                              {Name: "guest", Level: 1},
		"82" + level + "05" + name + "a161":               {Name: "a", Level: 5},
		"82" + level + "05" + level + "06":                {Name: "guest", Level: 6},
		"83" + unknown + "c001 d9036c766c07":              {Name: "guest", Level: 7},
		"85" + name + "a161" + strings.Repeat(unknown, 4): {Name: "a", Level: 1},
	} {
		used := pkt.Profile{Name: "old", Level: 9, ID: pkt.GUID{1}, Seen: &time.Time{}, Friends: make([]pkt.GUID, 1)}
		require.NoError(t, used.UnmarshalBinary(fromHex(t, "9200"+entries)))
		assert.True(t, used.Equal(&want), "%s gives %v", entries, used)
	}
	requireBadValue(t, new(pkt.Profile).UnmarshalBinary(fromHex(t, "9200 810101")), "", "expected a string")
	requireBadValue(t, new(pkt.Profile).UnmarshalBinary(fromHex(t, "9200 90")), "", "keys: indexes")
	requireBadValue(t, new(pkt.Tree).UnmarshalBinary(fromHex(t, "9203 91 80")), "root", "keys: names")
}

func TestTimestamps(t *testing.T) {
	zoned := time.Date(2018, 1, 2, 6, 4, 5, 678901234, time.FixedZone("", 3*60*60))
	b, err := (&pkt.Stamps{Times: []time.Time{zoned}}).MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, fromHex(t, "92019191 d7ffa1dcd7c85a4af6a5"), b)
	var p pkt.Stamps
	require.NoError(t, p.UnmarshalBinary(b))
	assert.Equal(t, []time.Time{zoned.UTC()}, p.Times)
	assert.True(t, p.Equal(&pkt.Stamps{Times: []time.Time{zoned}}))

	requireBadValue(t, marshalError(&pkt.Stamps{Times: []time.Time{zoned.AddDate(8000, 0, 0)}}), "times[0]", "the year 10018")
	for bad, detail := range map[string]string{
		"c0": "found nil", "d60100000000": "extension 1", "d5ff0000": "not 2",
		"d7ffee6b280000000000": "1000000000 nanoseconds", "c70cff000000000000003afff44180": "the years 1 to 9999",
	} {
		requireBadValue(t, p.UnmarshalBinary(fromHex(t, "92019191"+bad)), "times[0]", detail)
	}
}

func TestGUID(t *testing.T) {
	const text = "00112233-4455-6677-8899-aabbccddeeff"
	id, err := pkt.ParseGUID(strings.ToUpper(text))
	require.NoError(t, err)
	assert.Equal(t, fromHex(t, "00112233445566778899aabbccddeeff"), id[:])
	assert.Equal(t, text, id.String())
	for _, bad := range []string{"", text[1:], strings.ReplaceAll(text, "-", "0"), "g" + text[1:], "{" + text + "}"} {
		_, err := pkt.ParseGUID(bad)
		assert.ErrorContains(t, err, "is not a GUID")
	}
}

func TestUnions(t *testing.T) {
	damage := &pkt.Damage{Amount: 1}
	p := pkt.Cast{Effects: []pkt.IEffect{damage, damage, damage}, Last: &pkt.Damage{}}
	require.NoError(t, p.UnmarshalBinary(fromHex(t, "9202 92 93 92009105 9209920102 9200c0 920180")))
	assert.Equal(t, pkt.Cast{Effects: []pkt.IEffect{&pkt.Damage{Amount: 5}, nil, nil}, Last: &pkt.Heal{}}, p)
	assert.Same(t, damage, p.Effects[0])

	requireBadValue(t, p.UnmarshalBinary(fromHex(t, "9202 9290 920091a0")), "last.Damage.amount", "expected an integer")
	requireBadValue(t, p.UnmarshalBinary(fromHex(t, "9202 9290 92fec0")), "last.Push", "found nil")
	requireBadValue(t, marshalError(&pkt.Cast{Last: (*pkt.Heal)(nil)}), "last", "nil pointer")
}

func TestDepth(t *testing.T) {
	nested := func(levels int) []byte { return fromHex(t, "9203 91"+strings.Repeat("920091", levels-1)+"90") }
	var p pkt.Tree
	require.NoError(t, p.UnmarshalBinary(nested(8)))
	require.NoError(t, marshalError(&p))
	requireBadValue(t, marshalError(&pkt.Tree{Root: pkt.Node{Next: &p.Root}}), "root.next"+strings.Repeat(".kids[0]", 7), "maxDepth of 8")
	requireBadValue(t, p.UnmarshalBinary(nested(100_000)), "root"+strings.Repeat(".kids[0]", 8), "maxDepth of 8")
}

func TestValueThatHoldsItselfEnds(t *testing.T) {
	node := &pkt.Node{Kids: make([]pkt.Node, 2)}
	node.Kids[0].Next, node.Kids[1].Next = node, node
	p := &pkt.Tree{Root: *node}
	assert.ErrorIs(t, marshalError(p), pkt.ErrBadValue)
	assert.Zero(t, p.EncodedSize())
	_, err := p.MarshalJSON()
	requireBadValue(t, err, "", "holds itself")
	assert.Less(t, len(p.String()), 1<<20)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestBudget(t *testing.T) {
	const budget = 1 << 20
	most := uint64(budget * 5 / 4)
	if gotest.RaceDetector {
		most *= 2
	}
	compressed, err := (&pkt.Chat{Blob: make([]byte, budget*2/3)}).MarshalBinary()
	require.NoError(t, err)
	for why, input := range map[string][]byte{
		"one-byte structs":      fromHex(t, "9203 91 9200 dc7530"+strings.Repeat("90", 30_000)),
		"many short lists":      fromHex(t, "9203 91 9200 dc07d0"+strings.Repeat("9200 9f"+strings.Repeat("90", 15), 2000)),
		"pointers":              fromHex(t, "9203 91 9200 dc1f40"+strings.Repeat("9400908090", 8000)),
		"maps":                  fromHex(t, "9203 91 9200 dc07d0"+strings.Repeat("9300 90 81a090", 2000)),
		"text":                  fromHex(t, "9204 91 91 db00100001"+strings.Repeat("61", budget+1)),
		"text that is repaired": fromHex(t, "9204 91 91 db00080000"+strings.Repeat("ff", budget/2)),
		"a stated length":       fromHex(t, "c70663 d27fffffff 00"),
		"inflated, then copied": compressed,
	} {
		var decoder pkt.Decoder
		for range 2 {
			allocated := allocatedBy(func() { _, err = decoder.DecodeServer(input) })
			assert.ErrorIs(t, err, pkt.ErrBadValue, why)
			assert.ErrorContains(t, err, "maxMemory of 1048576 bytes", why)
			assert.Less(t, allocated, most, why)
		}
	}
	_, err = pkt.DecodeClient(fromHex(t, "9202 91 dcea60"+strings.Repeat("92cd012c90", 60_000)))
	assert.ErrorContains(t, err, "maxMemory", "a union's structs")
}

// Each packet has its one large part at another place of a tree.
func TestDecoderKeepsAboutItsLargestPacket(t *testing.T) {
	if testing.Short() {
		t.Skip("it decodes many large packets")
	}
	names := map[string]pkt.Node{}
	for i := range 1000 {
		names[fmt.Sprint(i)] = pkt.Node{}
	}
	for why, large := range map[string]pkt.Node{"a list": {Kids: make([]pkt.Node, 2000)}, "a map": {Named: names}} {
		live := func() int64 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC() // The second empties the pools.
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		decoder, before := new(pkt.Decoder), live()
		for i := range 100 {
			kids := make([]pkt.Node, 100)
			kids[i] = large
			b, err := (&pkt.Tree{Root: pkt.Node{Kids: kids}}).MarshalBinary()
			require.NoError(t, err)
			_, err = decoder.DecodeServer(b)
			require.NoError(t, err)
		}
		assert.Less(t, live()-before, int64(2<<20), why)
		runtime.KeepAlive(decoder)
	}
}

func TestJSONFaults(t *testing.T) {
	p := pkt.Cast{Last: &pkt.Damage{Amount: 1}}
	for text, want := range map[string]string{
		`{"efects": []}`:                               "Cast.efects: bad value: Cast has no such field",
		`{"last": null, "last": null}`:                 "Cast.last: bad value: it is given twice",
		`{"effects": null}`:                            "Cast.effects: bad value: expected a list, found null",
		`{"effects": [null, {"Heel": {}}]}`:            "Cast.effects[1].Heel: bad value: IEffect has no such case",
		`{"last": {}}`:                                 "Cast.last: bad value: expected an object with one key, the name of a case, but it has 0",
		`{"last": {"Damage": {"amount": 1.5}}}`:        `Cast.last.Damage.amount: bad value: "1.5" is not a whole number`,
		`{"last": {"Damage": {"amount": 2147483648}}}`: "Cast.last.Damage.amount: bad value: 2147483648 does not fit in int32",
		`{"last": {"Push": {"x": 1e39}}}`:              "Cast.last.Push.x: bad value: 1e39 is too large for f32",
		`{"last": `:                                    "Cast: bad value: unexpected end of JSON input",
	} {
		assert.EqualError(t, p.UnmarshalJSON([]byte(text)), want)
	}
	require.NoError(t, json.Unmarshal([]byte("null"), &p))
	assert.Equal(t, `Cast{"effects":[],"last":{"Damage":{"amount":1}}}`, fmt.Sprint(&p), "a fault or null changes nothing")

	requireBadValue(t, json.Unmarshal([]byte(`{"blob": "aGk="}`), new(pkt.Chat)), "blob", "not pairs of hex digits")
	requireBadValue(t, json.Unmarshal([]byte(`{"times": ["2024-05-17T09:30:00.0000000001Z"]}`), new(pkt.Stamps)), "times[0]", "finer than a nanosecond")
}
