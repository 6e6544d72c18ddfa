package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func TestVarintsAndOddWidths(t *testing.T) {
	c := load(t, "testdata/varints.yaml")
	requireWires(t, c, []wire{
		{"Hello", `{"version":-128,"host":"a"}`, "08 00 80FFFFFF0F 01 61", "8C00 808000 80FFFFFF0F 818000 61"},
		{"Hello", `{"version":300,"host":"` + strings.Repeat("a", 128) + `"}`, "8501 00 AC02 8001" + strings.Repeat("61", 128), ""},
		{"Numbers", `{"small":255,"zig":-32768,"wide":18446744073709551615}`, "12 AC02 FF01 FFFF03 FFFFFFFFFFFFFFFFFF01 01", ""},
		{"Numbers", `{"small":0,"zig":-2,"wide":0}`, "06 AC02 00 03 00 01", "0C AC8200 8000 03 00 8180808000"},
		{"Numbers", `{"small":127,"zig":64,"wide":128}`, "08 AC02 7F 8001 8001 01", ""},
		{"Odd", `{"a":66051,"b":-2,"c":1108152157446}`, "0D 01 030201 FEFFFF 010203040506", ""},
	})
	assertRefusals(t, c, model.FromServer, map[string]string{
		"04 AC02 8002":                       "bad value small@3",
		"05 AC02 808000":                     "bad value small@3",
		"03 AC02 80":                         "truncated small@3",
		"06 AC02 00 808004":                  "bad value zig@4",
		"0E AC02 00 00 80808080808080808002": "bad value wide@5",
		"06 AC02 00 00 00 02":                "bad value _@6",
		"FFFFFFFFFF 01":                      "bad value length@0",
		"FFFFFFFF0F 01":                      "bad value length@0",
		"05 8080808080":                      "bad value id@1",
		"00 01":                              "bad value length@0",
		"01 AC02":                            "bad value length@0",
		"80":                                 "truncated length@0",
	})
	_, err := c.DecodeAs(c.Schema.Packet("Odd"), unhex(t, "05 8080808080"))
	assert.EqualError(t, err, "Odd.id at offset 1: bad value: the varint goes on past 5 bytes")
	_, err = c.Encode(message(t, c, "Odd", `{"b":8388608}`))
	assert.EqualError(t, err, "Odd.b: bad value: 8388608 is outside -8388608 to 8388607")
}

func TestAPacketExistsOnlyInItsStates(t *testing.T) {
	c := load(t, "testdata/varints.yaml")
	c.Context[0] = model.Uint(1)
	requireWires(t, c, []wire{{"Play", `{}`, "01 00", ""}})
	_, err := c.Encode(message(t, c, "Hello", `{}`))
	assert.EqualError(t, err, "Hello: bad value: the packet exists only when state == hello")
	_, err = c.DecodeAs(c.Schema.Packet("Hello"), unhex(t, "03 00 00 00"))
	assert.Equal(t, "unknown opcode @0", where(t, err))

	c.Context[0] = model.Uint(2)
	assertRefusals(t, c, model.FromClient, map[string]string{"01 00": "unknown opcode id@1"})
}

func TestAnUnknownOpcodeHasASizeIfItsFrameHasALength(t *testing.T) {
	c := load(t, "testdata/varints.yaml")
	size, err := c.NextSize(model.FromServer, unhex(t, "8201 7F"))
	require.NoError(t, err)
	assert.Equal(t, 132, size)
	assertRefusals(t, c, model.FromServer, map[string]string{"01 7F": "unknown opcode id@1"})

	_, err = load(t, "testdata/lenient.yaml").NextSize(model.FromServer, unhex(t, "7F 00"))
	assert.Equal(t, "unknown opcode id@0", where(t, err), "it may be in the frame that has no length")
}

func TestEachLevelOfATreeHasItsOwnCountsAndMembers(t *testing.T) {
	c := load(t, "testdata/varints.yaml")
	leaf := `{"big":false,"left":[],"right":[]}`
	requireWires(t, c, []wire{
		{"Tree", `{"root":{"big":true,"left":[` + leaf + `],"extra":9,"right":[` + leaf + `,` + leaf + `]}}`, "0E 02 020101 000000 09 000000 000000", ""},
		{"Tree", `{"root":{"big":false,"left":[{"big":false,"left":[` + leaf + `],"right":[]}],"right":[]}}`, "0A 02 000001 000001 000000", ""},
	})
	_, err := c.Decode(model.FromServer, unhex(t, "0D 02 000001 010000 000001 000000"))
	assert.EqualError(t, err, "Tree.root.left[0].right[0].left[0] at offset 11: bad value: Node is nested deeper than its maxDepth of 3")
	_, err = c.Encode(message(t, c, "Tree", `{"root":{"left":[{"right":[{"left":[{}]}]}]}}`))
	assert.Equal(t, "bad value root.left[0].right[0].left[0]@-1", where(t, err))
}

func TestConditionsReadIntoStructsAndOptionalFields(t *testing.T) {
	requireWires(t, load(t, "testdata/varints.yaml"), []wire{
		{"Reads", `{"first":{"flags":1},"second":{"flags":0},"a":5}`, "04 03 01 00 05", ""},
		{"Reads", `{"first":{"flags":0},"second":{"flags":1},"more":7,"b":8}`, "05 03 00 01 07 08", ""},
	})
}

func TestSplitHeadersAndTrailers(t *testing.T) {
	c := load(t, "testdata/frames.yaml")
	zeros := func(n int) string { return strings.Repeat("00", n) }
	requireWires(t, c, []wire{
		{"Publish", `{"qos":0,"data":""}`, "30 00", ""},
		{"Publish", `{"qos":2,"id":258,"data":"ff"}`, "32 03 0102 FF", "32 8300 0102 FF"},
		{"Short", `{"a":7}`, "E803 07", ""},
		{"Whole", `{"data":"` + zeros(125) + `"}`, "F8 7F" + zeros(125), "F8 8001" + zeros(125)},
		{"Whole", `{"data":"` + zeros(126) + `"}`, "F8 8101" + zeros(126), ""},
		{"Summed", `{"data":"ff03"}`, "F9 02 01 FF03 03 0D", ""},
		{"Salted", `{"a":4}`, "F9 01 02 04 36 0D", ""},
		{"Open", `{"name":"a"}`, "FA 6100 9B", ""},
		{"Holder", `{"inner":{"name":""},"after":1}`, "F9 04 03 FA00FA 01 F8 0D", ""},
	})
	assertRefusals(t, c, model.FromServer, map[string]string{
		"40 00":                    "unknown opcode kind@0",
		"E801":                     "bad value length@0",
		"F8 8200":                  "bad value length@1",
		"F9 00 02 00 0D":           "bad value sum@3",
		"F9 00 02 32 0D":           "truncated a@3",
		"F9 00 01 01 0A":           "bad value end@4",
		"F9 00 01 01":              "truncated length@1",
		"F9 02 02 04 00 36 0D":     "trailing bytes @4",
		"FA 6100":                  "truncated xor@3",
		"F9 04 03 FA00FB 01 F9 0D": "bad value inner.xor@5",
	})
	_, err := c.DecodeAs(c.Schema.Packet("Publish"), unhex(t, "40 00"))
	assert.Equal(t, "unknown opcode kind@0", where(t, err))

	var paths []string
	c.Trace = func(s interp.Span) { paths = append(paths, fmt.Sprint(s.Path, "@", s.Offset)) }
	decoded(t, c, model.FromServer, "F9 01 02 04 36 0D")
	assert.Equal(t, []string{"kind@0", "length@1", "id@2", "a@3", "sum@4", "end@5"}, paths)
}

// The sums of "123456789" are the check values in the CRC RevEng catalogue.
func TestChecksumsGiveTheirCheckValues(t *testing.T) {
	const ones = "0xFFFFFFFFFFFFFFFF"
	for algorithm, sum := range map[string]string{
		"crc32": "CBF43926", "crc32c": "E3069283", "crc16-modbus": "4B37", "crc16-xmodem": "31C3",
		"crc16-ccitt-false": "29B1", "crc16-mcrf4xx": "6F91", "crc8": "F4", "xor8": "31",
		"sum8": "DD", "sum8-negated": "23", "sum8-inverted": "22", "sum16": "01DD", "sum16-negated": "FE23", "sum16-inverted": "FE22",
		"{width: 5, poly: 0x05, init: 0x1F, xorOut: 0x1F, reflect: true}": "19", // USB
		"{width: 7, poly: 0x09}":                      "75",     // MMC
		"{width: 24, poly: 0x864CFB, init: 0xB704CE}": "21CF02", // OpenPGP
		"{width: 64, poly: 0x42F0E1EBA9EA3693, reflect: true, init: " + ones + ", xorOut: " + ones + "}": "995DC9BBDF1939FA", // XZ
	} {
		c := parse(t, fmt.Sprintf(`
pktgen: 1
protocol: sums
frames: {main: {fields: [id: {type: u8, role: opcode}], trailer: [sum: {type: u%d, checksum: %s}]}}
packets: {Digits: {from: server, opcode: 0x31, fields: [rest: {type: ascii, count: 8}]}}
`, 4*len(sum), algorithm))
		requireWires(t, c, []wire{{"Digits", `{"rest":"23456789"}`, "31 3233343536373839" + sum, ""}})
	}
}

// Loading the schema runs its examples both ways.
func TestSumsOfRealProtocols(t *testing.T) {
	assertRefusals(t, load(t, "testdata/sums.yaml"), model.FromClient, map[string]string{
		"01 03 0000 0002 F9": "bad value lrc@6",
		"04 81 7BFF":         "bad value sum@2",
		"424D E2 0000 0071":  "bad value sum@5",
	})
}

func TestADatagramEndsWithItsInput(t *testing.T) {
	c := load(t, "testdata/datagram.yaml")
	requireWires(t, c, []wire{
		{"Rest", `{"data":""}`, "01", ""},
		{"Rest", `{"data":"02"}`, "01 02", ""},
		{"Rest", `{"data":"020405"}`, "01 020405", ""},
		{"Sub", `{}`, "01 0203", ""},
		{"Read", `{"address":107,"count":3}`, "11 03 006B 0003 7687", ""},
	})
	assertRefusals(t, c, model.FromClient, map[string]string{
		"11 03 006B 0003 8776": "bad value crc@6",
		"11 03 00":             "truncated crc@2",
		"01 0203 00":           "trailing bytes @3",
	})
	size, err := c.NextSize(model.FromClient, unhex(t, "01 0203 00"))
	require.NoError(t, err)
	assert.Equal(t, 4, size)
}
