package interp_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

const (
	minusOne = " FFFFFFFFFFFFFFFF "
	one      = " 0000000000000001 "
	twoTo32  = " 0000000100000000 "
	someID   = `"00112233-4455-6677-8899-aabbccddeeff"`
)

func TestFormulas(t *testing.T) {
	requireWires(t, load(t, "testdata/formulas.yaml"), []wire{
		{"Grid", `{"width":-1,"height":-2,"cells":[5,6]}`, "01" + minusOne + "FFFFFFFFFFFFFFFE 0506", ""},
		{"IdSet", `{"name":"a"}`, "02 00 6100", ""},
		{"IdSet", `{"ids":[]}`, "02 01", ""},
		{"IdSet", `{"ids":[1,2]}`, "02 03 0001 0002", ""},
		{"Shared", `{"xs":[9],"text":"a"}`, "03 01 09 0061", ""},
		{"Shared", `{"more":4,"xs":[8,9],"text":"🗡"}`, "03 02 04 0809 D83DDDE1", ""},
		{"Masked", `{"mask":[128,1],"values":[1,2],"perSlot":"aabb"}`, "04 8001 0102 AABB", ""},
		{"Ratio", `{"a":-7,"b":2,"low":9}`, "05 F9 0102 09 83", "05 F9 FF02 09 00"},
		{"Ratio", `{"a":7,"b":2}`, "05 07 0102 02", ""},
		{"Block", `{"words":1,"data":"0102"}`, "06 01 0102", ""},
	})
}

func TestAnEmptyMemberMayBeSentInAnotherBranchThanItCameIn(t *testing.T) {
	c := load(t, "testdata/formulas.yaml")
	input := unhex(t, "02 00 00")
	assert.Equal(t, `{"name":""}`, decoded(t, c, model.FromServer, "02 00 00"))
	written, err := c.Encode(message(t, c, "IdSet", `{"name":""}`))
	require.NoError(t, err)
	assert.Equal(t, unhex(t, "02 01"), written)
	checkBytes(t, c, model.FromServer, input)
}

func TestConvertedNumbers(t *testing.T) {
	requireWires(t, load(t, "testdata/formulas.yaml"), []wire{
		{"Numbers", `{"a":29,"b":127,"text":""}`, "07 1EFE 7F 01FE 0202", "07 1E01 807F 0101 0202"},
		{"Numbers", `{"a":899,"b":999,"text":"a"}`, "07 1E1E 83E7 02FE 61 0202", ""},
		{"Framed", `{"data":"09"}`, "EE 03 0202 09", "EE 8003 0202 09"},
		{"Framed", `{"data":"` + strings.Repeat("00", 126) + `"}`, "EE 8080 0202" + strings.Repeat("00", 126), ""},
	})
}

func TestUnionsNullsAndGUIDs(t *testing.T) {
	requireWires(t, load(t, "testdata/formulas.yaml"), []wire{
		{"Effects", `{"effects":[{"Damage":{"amount":30}},{"Chain":{"next":{"Chain":{"next":null}}}}]}`, "08 02 000102 07010700", ""},
		{"Tagged", `{"between":9,"effect":{"Heal":{"amount":3}}}`, "09 01 09 03", ""},
		{"Alike", `{"kind":"heal","effects":[{"Heal":{"amount":3}},{"Heal":{"amount":4}}]}`, "0A 01 02 03 04", ""},
		{"Alike", `{"kind":99,"effects":[]}`, "0A 63 00", ""},
		{"Ids", `{"plain":` + someID + `,"net":null}`, "0B 00112233445566778899AABBCCDDEEFF 00", ""},
		{"Ids", `{"plain":` + someID + `,"net":` + someID + `}`, "0B 00112233445566778899AABBCCDDEEFF 01 33221100554477668899AABBCCDDEEFF", ""},
		{"Tight", `{"smalls":[{"Heal":{"amount":9}},{"Nothing":{}}],"x":3}`, "0C 29C6", ""}, // 001 0 1001 1 1 00011
		{"Tight", `{"smalls":[],"x":null}`, "0C 00", ""},
	})
}

func TestDecoderRefusalsOfFormulasAndUnions(t *testing.T) {
	assertRefusals(t, load(t, "testdata/formulas.yaml"), model.FromServer, map[string]string{
		"01" + minusOne + one:                    "bad value cells@17",
		"01" + twoTo32 + twoTo32:                 "bad value cells@17", // which would wrap around to no items
		"01 8000000000000000" + minusOne:         "bad value cells@17",
		"01" + twoTo32 + one + "05":              "truncated cells@17",
		"02 04 0001 0002 0003":                   "bad value n@1",
		"03 01 09 00":                            "truncated text@3",
		"05 07 0100 02":                          "bad value a@4",
		"05 07 00 02":                            "bad value a@3",
		"05 07 01":                               "truncated b@3",
		"06 02 0102":                             "truncated data@2",
		"07 00FE 7F 01FE 0202":                   "bad value a@1",
		"07 1F1E 7F 01FE 0202":                   "bad value a@1",
		"07 1E":                                  "truncated a@1",
		"07 1EFE 83":                             "truncated b@4",
		"07 1EFE 83E8 01FE 0202":                 "bad value b@3",
		"07 1EFE 7F 01FE 2001":                   "bad value end@6", // the same number in other bytes
		"08 01 02 00":                            "bad value effects[0]@2",
		"08 01 01 10":                            "bad value effects[0].Heal.amount@3",
		"08 01 0701 0701 0700":                   "bad value effects[0].Chain.next.Chain.next.Chain@7",
		"09 02 09 03":                            "bad value effect@3",
		"0A 63 01 03":                            "bad value effects[0]@3",
		"0B 00112233445566778899AABBCCDDEE":      "truncated plain@1",
		"0B 00112233445566778899AABBCCDDEEFF 01": "truncated net@18",
	})
}

func TestEncoderRefusalsOfFormulasAndUnions(t *testing.T) {
	c := load(t, "testdata/formulas.yaml")
	for _, refused := range [][3]string{
		{"Grid", `{"width":2,"height":2,"cells":[1]}`, "Grid.cells: bad value: its length must be `width * height`, which is 4, not 1"},
		{"Grid", `{"width":4294967296,"height":4294967296}`, "Grid.cells: bad value: `width * height` has no result"},
		{"IdSet", `{"ids":[1,2,3]}`, "IdSet.n: bad value: `0 if len(name) > 0 else len(ids) + 1` is 4, which is outside 0 to 3"},
		{"IdSet", `{"name":"a","ids":[1]}`, "IdSet.ids: bad value: it has a value, but with this n it is not sent"},
		{"Shared", `{"xs":[1],"text":"ab"}`, "Shared.text: bad value: its length must be `n`, which is 1, not 2"},
		{"Ratio", `{"a":1,"b":null}`, "Ratio.a: bad value: `a / b` has no result"},
		{"Block", `{"words":1,"data":"01"}`, "Block.data: bad value: its length must be `words * 2`, which is 2, not 1"},
		{"Wide", `{"n":3000008980}`, "Wide.n: bad value: 3000008980 cannot be sent: the formulas of Lossy do not give it back"},
		{"Tagged", `{}`, "Tagged.effect: bad value: it needs a value: one of the structs of Effect"},
		{"Alike", `{"kind":"damage","effects":[{"Heal":{}}]}`, "Alike.effects[0]: bad value: it is Heal, so `kind` must be heal"},
		{"Tight", `{"smalls":[{"Nothing":{}}]}`, "Tight.smalls: bad value: its length must be `n * 2`, which is 0, not 1"},
	} {
		_, err := c.Encode(message(t, c, refused[0], refused[1]))
		assert.ErrorContains(t, err, refused[2])
	}
}

func TestFormulasReadAndSetTheContext(t *testing.T) {
	c := load(t, "testdata/formulas.yaml")
	after, err := c.After(message(t, c, "Masked", `{"values":[1,2]}`))
	require.NoError(t, err)
	assert.Equal(t, model.Context{model.Uint(8)}, after)

	after, err = c.After(message(t, c, "Masked", `{"values":[1,2,3]}`))
	require.EqualError(t, err, "Masked: bad value: it would set slots to 12, which is outside 0 to 9")
	assert.Equal(t, model.Context{model.Uint(2)}, after)

	c.Context[0] = model.Uint(1)
	requireWires(t, c, []wire{{"Masked", `{"mask":[0,0],"values":[],"perSlot":"aa"}`, "04 0000 AA", ""}})
}

func TestAComputedCountIsCheckedBeforeAnythingIsAllocated(t *testing.T) {
	c := load(t, "testdata/formulas.yaml")
	for _, width := range []string{" 00000000000FFFFF ", " 000000007FFFFFFF ", twoTo32, " 7FFFFFFFFFFFFFFF "} {
		input := unhex(t, "01"+width+one+"05")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := c.Decode(model.FromServer, input)
		runtime.ReadMemStats(&after)
		assert.Equal(t, "truncated cells@17", where(t, err))
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<16), width)
	}
}

func TestALengthComesFromNoLeftOutZerosAndTellsNoSecret(t *testing.T) {
	c := parse(t, `
pktgen: 1
protocol: lengths
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Keyed: {from: server, opcode: 1, fields: [key: {type: bytes, count: 2}, echo: {type: bytes, count: len(key)}]}
  Pin: {from: server, opcode: 2, fields: [pin: {type: u16, secret: true}, digits: {type: bytes, count: pin - 9000}]}
`)
	c.ShowSecrets = false
	_, err := c.Encode(message(t, c, "Keyed", `{}`))
	require.ErrorContains(t, err, "Keyed.key: bad value: its length must be 2, not 0")
	_, err = c.Encode(message(t, c, "Pin", `{"pin":9321}`))
	require.ErrorContains(t, err, "which is a secret number")
	_, err = c.Decode(model.FromServer, unhex(t, "02 0001"))
	assert.ErrorContains(t, err, "`pin - 9000` is a secret number")
}
