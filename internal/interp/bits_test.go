package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// The same fields in both orders: opcodes from 0x01 are lsb, and from 0x81 msb.
const bitsSchema = `
pktgen: 1
protocol: bits
frames: {main: [id: {type: u8, role: opcode}]}
enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
  Hull: {type: u5, values: {heavy: 17}}
flags:
  Lamps: {type: u8, closed: true, values: {port: 1, mast: 4}}
structs:
  Widths: {fields: [a: u3, b: bool, c: i7]}
  Ranges: {fields: [only: {type: u8, min: 7, max: 7}, a: {type: i8, min: -2, max: 2}, b: {type: u8, min: 251}, team: Team, lamps: Lamps, hull: Hull]}
  Wide: {fields: [_: {type: u4, const: 9}, a: {type: i64, min: -9223372036854775807}]}
  Words: {fields: [a: u2, name: {type: ascii, count: u3}, b: bool, rows: {list: u4, count: {type: u8, min: 1, max: 3}}]}
  Crew: {fields: [awake: bool, health: {type: u8, max: 100}]}
packets:
  WidthsLow: {from: server, opcode: 0x01, bits: lsb, fields: [v: Widths]}
  WidthsHigh: {from: server, opcode: 0x81, bits: msb, fields: [v: Widths]}
  RangesLow: {from: server, opcode: 0x02, bits: lsb, fields: [v: Ranges]}
  RangesHigh: {from: server, opcode: 0x82, bits: msb, fields: [v: Ranges]}
  WideLow: {from: server, opcode: 0x03, bits: lsb, fields: [v: Wide]}
  WideHigh: {from: server, opcode: 0x83, bits: msb, fields: [v: Wide]}
  WordsLow: {from: server, opcode: 0x04, bits: lsb, fields: [v: Words]}
  WordsHigh: {from: server, opcode: 0x84, bits: msb, fields: [v: Words]}
  Both: {from: server, opcode: 5, fields: [out: Crew, n: u8, {bits: lsb, fields: [in: {list: Crew, count: n}]}, after: u8]}
  Inner: {from: server, opcode: 6, bits: lsb, fields: [a: u2, {bits: msb, fields: [b: u2]}, c: u2]}
  ShipCreate:
    from: server
    opcode: 7
    bits: lsb
    fields:
      - kind: {type: u8, max: 5}
      - position: {list: {type: i32, min: -8388608, max: 8388608}, count: 3}
      - rotation: {list: {type: i16, min: -1024, max: 1024}, count: 4}
      - velocity: {list: {type: i32, min: -2097152, max: 2097152}, count: 3}
      - hasFlags: bool
      - {if: hasFlags, then: [flags: u4]}
      - team: {type: u8, max: 2}
      - health: {type: u16, max: 1000}
      - thrust: {type: u8, max: 100}
  Marked: {from: server, opcode: 9, bits: lsb, fields: [a: bool, mark: {type: ascii, count: 2}]}
  Short: {from: server, opcode: 8, maxSize: 4, fields: [text: ascii]}
`

func TestBitsLieInEitherOrder(t *testing.T) {
	const (
		widths = `{"v":{"a":6,"b":true,"c":-3}}`                                                       // 110, 1, 1111101
		ranges = `{"v":{"only":7,"a":1,"b":255,"team":"blue","lamps":["port","mast"],"hull":"heavy"}}` // 011, 100, 10, 101, 10001
		wide   = `{"v":{"a":2}}`                                                                       // 1001, then 2^63 + 1
		words  = `{"v":{"a":1,"name":"hi","b":true,"rows":[10,3]}}`                                    // 01, 010, the text, 1, 01, 1010, 0011
	)
	requireWires(t, parse(t, bitsSchema), []wire{
		{"WidthsLow", widths, "01 DE 07", "01 DE FF"},
		{"WidthsHigh", widths, "81 DF A0", "81 DF BF"},
		{"RangesLow", ranges, "02 A3 8D", ""},
		{"RangesHigh", ranges, "82 72 B1", ""},
		{"WideLow", wide, "03 19 00000000000000 08", ""},
		{"WideHigh", wide, "83 98 00000000000000 10", ""},
		{"WordsLow", words, "04 09 6869 D3 01", "04 E9 6869 D3 F9"},
		{"WordsHigh", words, "84 50 6869 B4 60", "84 57 6869 B4 7F"},
		{"Both", `{"out":{"awake":true,"health":100},"in":[{"awake":true,"health":100}],"after":9}`, "05 0164 01 C9 09", ""},
		{"Inner", `{"a":1,"b":2,"c":3}`, "06 01 80 03", ""},
	})
}

// These bytes were written by the Go of another compiler, mas-bandwidth/schema.
func TestShipCreateHasThePeersBytes(t *testing.T) {
	requireWires(t, parse(t, bitsSchema), []wire{{
		"ShipCreate",
		`{"kind":4,"position":[1234567,-2345678,3456789],"rotation":[100,-200,300,400],"velocity":[12345,-23456,34567],` +
			`"hasFlags":true,"flags":10,"team":2,"health":750,"thrust":42}`,
		"07 3cb4962453c3a5e2971619e10c4b41560e0c088cf4737008aabaab02", "",
	}})
}

func TestAFaultInBitsHasItsFieldAndTheOffsetOfItsFirstBit(t *testing.T) {
	assertRefusals(t, parse(t, bitsSchema), model.FromServer, map[string]string{
		"01 DE":                   "truncated v.c@1",
		"81":                      "truncated v.a@1",
		"01 DE 07 00":             "trailing bytes @3",
		"02 A5 8D":                "bad value v.a@1", // -2 + 5
		"02 AB 8D":                "bad value v.b@1", // 251 + 5 is not even a u8
		"02 E3 8D":                "bad value v.team@1",
		"82 72 51":                "bad value v.lamps@2",
		"03 18 00000000000000 08": "bad value v._@1",
		"83 9F FFFFFFFFFFFFFF F0": "bad value v.a@1",
		"04 09 68":                "truncated v.name@1",
		"04 09 6869 D7 01":        "bad value v.rows@4", // 1 + 3 items
		"84 50 6869 D4":           "truncated v.rows@4", // 3 items, with 5 bits left
		"09 01 68":                "truncated mark@2",   // it has no bit in the byte before
		"09 01 68FF":              "bad value mark@2",
		"05 0164 02 C9 FF 09":     "bad value in[1].health@5",
		"05 0164 03 C9 09":        "truncated in@4",
	})
}

func TestAnEncoderRefusesWhatItsBitsCannotHold(t *testing.T) {
	c := parse(t, bitsSchema)
	for _, test := range []struct{ packet, value, want string }{
		{"WidthsLow", `{"v":{"a":8}}`, "v.a: bad value: 8 is outside 0 to 7"},
		{"WidthsHigh", `{"v":{"c":64}}`, "v.c: bad value: 64 is outside -64 to 63"},
		{"RangesLow", `{"v":{"only":8,"b":251}}`, "v.only: bad value: 8 is outside 7 to 7"},
		{"WordsLow", `{"v":{"name":"12345678"}}`, "v.name: bad value: a length of 8 is outside 0 to 7"},
		{"WordsHigh", `{"v":{}}`, "v.rows: bad value: a length of 0 is outside 1 to 3"},
	} {
		_, err := c.Encode(message(t, c, test.packet, test.value))
		assert.EqualError(t, err, test.packet+"."+test.want)
	}
}

func TestSpansHaveBitsAndWidths(t *testing.T) {
	c := parse(t, bitsSchema)
	var places []string
	c.Trace = func(s interp.Span) {
		if s.InBits {
			places = append(places, fmt.Sprintf("%s %d.%d+%d", s.Path, s.Offset, s.Bit, s.Width))
		}
	}
	decoded(t, c, model.FromServer, "84 50 6869 B4 60")
	assert.Equal(t, []string{"v.a 1.0+2", "v.name 1.2+3", "v.b 4.0+1", "v.rows 4.1+2", "v.rows[0] 4.3+4", "v.rows[1] 4.7+4"}, places)
}

func TestMaxSizeBindsBothWays(t *testing.T) {
	c := parse(t, bitsSchema)
	requireWires(t, c, []wire{{"Short", `{"text":"ab"}`, "08 616200", ""}})
	long := message(t, c, "Short", `{"text":"abc"}`)
	_, err := c.Encode(long)
	require.EqualError(t, err, "Short: bad value: it takes 5 bytes, and its maxSize is 4")
	b, err := c.EncodeWith(long, interp.Faults{AnySize: true})
	require.NoError(t, err)
	_, err = c.Decode(model.FromServer, b)
	assert.EqualError(t, err, "Short at offset 0: bad value: it takes 5 bytes, and its maxSize is 4")
}

func TestLenientBitsEndWhereNoBitIsLeft(t *testing.T) {
	c := parse(t, `{pktgen: 1, protocol: sloppy, datagram: true, frames: {main: [id: {type: u8, role: opcode}]}, packets: {P: {from: server, opcode: 1,
  lenient: true, bits: lsb, fields: [a: {type: u8, max: 200}, only: {type: u8, min: 5, max: 5}, b: u4, c: u6]}}}`)
	assert.JSONEq(t, `{"a":255,"only":5,"b":0,"c":0}`, decoded(t, c, model.FromServer, "01 FF"))
	assertRefusals(t, c, model.FromServer, map[string]string{"01 FF 0F": "truncated c@2"})
}
