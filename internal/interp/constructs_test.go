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

func TestBinaryConstructs(t *testing.T) {
	requireWires(t, load(t, "testdata/binary.yaml"), []wire{
		{"Numbers", `{"a":-2,"b":258,"c":-9223372036854775808,"d":"NaN:7f800001","e":1.5,"f":true}`,
			"01 FE 0201 8000000000000000 7F800001 000000000000F83F 01", "01 FE 0201 8000000000000000 7F800001 000000000000F83F 02"},
		{"Stored", `{"text":3006123,"layer":"head","style":["wide",128],"on":true}`, "02 17EB 02 82 0001", "02 17EB 02 82 0100"},
		{"Texts", `{"fixed":"Я","counted":"é","line":"€\u000d","ended":"Ā🗡"}`,
			"03 DF0000 04 E9000000 800D0D0A 0100D83DDDE10000", "03 DF0041 02 E900 800D0D0A 0100D83DDDE10000"},
		{"Texts", `{"fixed":"abc","counted":"","line":"","ended":""}`, "03 616263 02 0000 0D0A 0000", "03 616263 00 0D0A 0000"},
		{"Lists", `{"pair":[1,2],"all":false,"apart":["a",""],"ended":[256]}`, "04 02 0102 0161 00 0100 00", ""},
		{"Lists", `{"pair":[1,2],"all":true,"apart":[],"ended":[]}`, "04 FF 0102 00", ""},
		{"Packed", `{"words":[2748,1]}`, "05 002ABC0010", "05 002ABC001F"},
		{"Packed", `{"words":[4095]}`, "05 001FFF", ""},
		{"Word", `{"delta":-1,"size":2748,"last":true,"data":"0102"}`, "06 AFBC0680 0102", ""},
		{"Block", `{"a":1,"after":9}`, "07 01 01 09", ""},
		{"Block", `{"a":1,"b":0,"c":3,"after":9}`, "07 04 01 0000 03 09", ""},
		{"Zipped", `{"text":""}`, "08 02", "08 0B 00 789C030000000001"},
		{"Versioned", `{"hue":5,"grid":1}`, "09 0005 01", ""},
		{"Holder", `{"items":[{"a":1},{"a":2}]}`, "0A 08 0B0301 0B0302", "0A 09 0B0401EE 0B0302"},
		{"Numbered", `{"sequence":1,"first":7}`, "0C 01 0100 07", ""},
		{"Invite", `{}`, "BF 04 06 01", ""},
		{"Party", `{"data":"02"}`, "BF 04 06 02", ""},
		{"Party", `{"data":""}`, "BF 03 06", ""},
		{"Unknown", `{"sub":7,"data":"01"}`, "BF 04 07 01", ""},
		{"Either", `{}`, "0D 02", ""},
		{"Either", `{"frame":"sub"}`, "BF 03 0E", ""},
	})
}

func TestZlibBlocksReadAnyCompressorsStream(t *testing.T) {
	c := load(t, "testdata/binary.yaml")
	written, err := c.Encode(message(t, c, "Zipped", `{"text":"abc"}`))
	require.NoError(t, err)
	stored := unhex(t, "08 11 03 7801 01 0300 FCFF 616263 024D0127")
	for _, input := range [][]byte{written, stored} {
		m, err := c.Decode(model.FromServer, input)
		require.NoError(t, err)
		assert.Equal(t, line("Zipped", `{"text":"abc"}`), string(interp.AppendJSON(nil, m)))
	}
}

func TestContextPicksTheLayout(t *testing.T) {
	c := load(t, "testdata/binary.yaml")
	c.Context[0] = model.Version{5, 9}.Pack()
	requireWires(t, c, []wire{{"Versioned", `{"hue":5}`, "09 05", ""}})
	written, err := c.Encode(message(t, c, "Versioned", `{"hue":5,"grid":1}`))
	require.NoError(t, err)
	assert.Equal(t, unhex(t, "09 05"), written, "this client is not sent the grid")

	c.Context[0] = model.Version{4}.Pack()
	_, err = c.Decode(model.FromServer, unhex(t, "09 05"))
	assert.EqualError(t, err, "Versioned.client at offset 1: bad value: there is no layout unless client >= 5.0.0.0")
}

func TestEncoderRefusals(t *testing.T) {
	c := load(t, "testdata/binary.yaml")
	pair := `"pair":[1,2],`
	for _, test := range []struct{ packet, value, want string }{
		{"Numbers", `{"e":-1}`, "e: bad value: -1 is not at least 0"},
		{"Numbers", `{"e":"NaN"}`, "e: bad value: NaN is not at least 0"},
		{"Stored", `{"text":5}`, "text: bad value: 5 is outside 3000000 to 3065535"},
		{"Stored", `{"text":3000000,"layer":255}`, "layer: bad value: 255 is outside 0 to 254"},
		{"Texts", `{"fixed":"abcd"}`, "fixed: bad value: the text takes 4 bytes, with room for 3"},
		{"Texts", `{"fixed":"é"}`, "fixed: bad value: 'é' cannot be written in cp1251"},
		{"Texts", `{"counted":"a\u0000"}`, "counted: bad value: the text holds a NUL"},
		{"Texts", `{"counted":"` + strings.Repeat("a", 127) + `"}`, "counted: bad value: a length of 256 is outside 0 to 255"},
		{"Texts", `{"line":"a\r\nb"}`, "line: bad value: it holds its terminator 0D 0A"},
		{"Lists", `{"pair":[1]}`, "pair: bad value: its length must be 2, not 1"},
		{"Lists", `{` + pair + `"all":true,"apart":["a"]}`, "apart: bad value: it must be empty when all is set"},
		{"Lists", `{` + pair + `"apart":[` + strings.Repeat(`"",`, 254) + `""]}`, "apart: bad value: a length of 255 would be read as all"},
		{"Lists", `{` + pair + `"ended":[256,255]}`, "ended[1]: bad value: the item begins with its list's terminator 00"},
		{"Packed", `{"words":[4096]}`, "words[0]: bad value: 4096 is outside 0 to 4095"},
		{"Word", `{"delta":8}`, "delta: bad value: 8 is outside -8 to 7"},
		{"Word", `{"data":"01020304"}`, "data: bad value: a length of 4 is outside 0 to 3"},
		{"Block", `{"c":1}`, "c: bad value: it cannot be sent without b, which comes before it"},
		{"Zipped", `{"text":"123456789"}`, "text: bad value: the block has 9 bytes; the limit is 8"},
		{"Party", `{"data":"` + strings.Repeat("00", 253) + `"}`, "length: bad value: a length of 256 is outside 0 to 255"},
		{"Party", `{"data":"01"}`, "Party: bad value: these bytes are read as Invite"},
		{"Unknown", `{"sub":6}`, "sub: bad value: these bytes are read as Party"},
		{"Either", `{"frame":2}`, "frame: bad value: there is no frame 2"},
	} {
		_, err := c.Encode(message(t, c, test.packet, test.value))
		assert.ErrorContains(t, err, test.want)
	}
}

func TestDecoderRefusals(t *testing.T) {
	c := load(t, "testdata/binary.yaml")
	for input, want := range map[string]string{
		"EE":                                 "unknown opcode id@0",
		"02 0000 00 00 0000":                 "bad value layer@3",
		"02 0000 01 00 0000 00":              "trailing bytes @7",
		"03 000000 03 410000":                "bad value counted@4",
		"03 000000 04 00004100":              "bad value counted@4",
		"03 000000 00 41 0D":                 "truncated line@5",
		"03 000000 00 0D0A D83D 0000":        "bad value ended@7",
		"04 01 0102 01 80":                   "bad value apart[0]@4",
		"04 FE 0102 00":                      "truncated apart@4",
		"04 00 0102 0101":                    "truncated ended@4",
		"05 002ABC00":                        "truncated words@1",
		"06 00000000":                        "bad value _@1",
		"07 02 01 00 09":                     "truncated b@3",
		"07 05 01 0000 03 04 09":             "trailing bytes a@6",
		"07 09 01":                           "truncated a@1",
		"08 0B 09 789C030000000001":          "bad value text@2",
		"08 0B 01 789C030000000001":          "bad value text@2",
		"08 0B 00 789C030000000002":          "bad value text@2",
		"08 0C 00 789C030000000001 00":       "bad value text@2",
		"08 0F 00 7820000000010300 00000001": "bad value text@2",
		"0A 05 0C0301":                       "bad value items[0].id@2",
		"0A 05 0B0401":                       "truncated items[0].length@3",
		"0B 01 00":                           "bad value length@1",
		"0B 03 00 00":                        "trailing bytes length@3",
	} {
		_, err := c.Decode(model.FromServer, unhex(t, input))
		assert.Equal(t, want, where(t, err), input)
	}

	_, err := c.DecodeAs(c.Schema.Packet("Party"), unhex(t, "BF 04 06 01"))
	assert.Equal(t, "unknown opcode action@3", where(t, err))
	_, err = c.NextSize(model.FromServer, unhex(t, "07 02 01 00 09"))
	assert.Equal(t, "bad value b@3", where(t, err), "more input cannot lengthen a block, so a stream must not wait for it")
}

func TestMessagePackConstructs(t *testing.T) {
	c := load(t, "testdata/msgpack.yaml")
	requireWires(t, c, []wire{
		{"Gear", `{"name":"none","stats":{"level":3},"worn":{},"weight":null}`, "92 01 95 A46E6F6E65 9103 80 C0 C0", "92 01 90 / 92 01 94 C0 C0 C0 9101 FF"},
		{"Gear", `{"name":"","stats":{"level":0},"worn":{"hand":"ff","200":""},"weight":-0.0}`,
			"92 01 95 A0 9100 82 01 C401FF CCC8 C400 C0 CB8000000000000000", "92 01 95 A0 9100 82 CCC8 C0 01 C401FF C0 CA80000000"},
	})
	_, err := c.Decode(model.FromBoth, unhex(t, "92 01 93 A0 90 82 01 C0 CC01 C0"))
	assert.Equal(t, "bad value worn[1]@8", where(t, err))
	_, err = c.Decode(model.FromServer, unhex(t, "92 00 90"))
	assert.Equal(t, "unknown opcode opcode@1", where(t, err))
	_, err = c.Encode(message(t, c, "Gear", `{"stats":{"level":10}}`))
	assert.EqualError(t, err, "Gear.stats.level: bad value: 10 is outside 0 to 9")

	deep := unhex(t, "92 01 96 C0 C0 C0 C0 C0"+strings.Repeat("91", 2_000_000)+"00")
	_, err = c.Decode(model.FromBoth, deep)
	assert.NoError(t, err, "skipping has no depth limit")
}

func TestTraceCoversEveryByteInOrder(t *testing.T) {
	c := load(t, "testdata/binary.yaml")
	var spans []string
	c.Trace = func(s interp.Span) {
		spans = append(spans, fmt.Sprintf("%d %X %s=%s", s.Offset, s.Bytes, s.Path, s.Text))
	}
	_, err := c.Decode(model.FromServer, unhex(t, "04 01 0102 0161 0100 00"))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"0 04 id=0x04", "1 01 n=1", "2 01 pair[0]=1", "3 02 pair[1]=2", "4 01 apart[0]=count 1", `5 61 apart[0]="a"`,
		"6 0100 ended[0]=256", "8 00 ended=end of list",
	}, spans)
}

func TestPackedListsFollowTheByteOrder(t *testing.T) {
	requireWires(t, parse(t, `
pktgen: 1
protocol: little
endian: little
types: {Triple: u24}
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Plain: {from: server, opcode: 1, fields: [x: {list: u24, count: u16}]}
  Alias: {from: server, opcode: 2, fields: [x: {list: Triple, count: u16}]}
  Twelve: {from: server, opcode: 3, fields: [x: {list: u12, count: u16}]}
  BigPlain: {from: server, opcode: 4, fields: [x: {list: u24, count: u16, endian: big}]}
  BigTwelve: {from: server, opcode: 5, fields: [x: {list: u12, count: u16, endian: big}]}
`), []wire{
		{"Plain", `{"x":[258]}`, "01 0100 020100", ""},
		{"Alias", `{"x":[258]}`, "02 0100 020100", ""},
		{"Twelve", `{"x":[258]}`, "03 0100 0201", ""},
		{"Twelve", `{"x":[291,1110]}`, "03 0200 236145", ""},
		{"BigPlain", `{"x":[258]}`, "04 0001 000102", ""},
		{"BigTwelve", `{"x":[258]}`, "05 0001 1020", ""},
	})
}

func TestASentinelIsTheNumberOnTheWire(t *testing.T) {
	requireWires(t, parse(t, `
pktgen: 1
protocol: nullable
endian: little
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Nick: {from: server, opcode: 1, fields: [name: {type: utf8, count: {type: u16, offset: 1}, sentinel: {isNull: 0}}]}
`), []wire{
		{"Nick", `{"isNull":true,"name":""}`, "01 0000", ""},
		{"Nick", `{"isNull":false,"name":""}`, "01 0100", ""},
		{"Nick", `{"isNull":false,"name":"a"}`, "01 0200 61", ""},
	})
}
