package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func TestStringKeys(t *testing.T) {
	c := load(t, "testdata/unity.yaml")
	requireWires(t, c, []wire{
		{"Named", `{"id":7,"name":"a"}`, "92 01 82 A26964 07 A14E A161", "92 01 85 A14E A162 C0 01 A16E 9101 D9014E A161 A26964 07"},
		{"Named", `{"id":0,"name":"x"}`, "92 01 82 A26964 00 A14E A178", "92 01 80 / 92 01 81 A14E C0"},
	})
	assertRefusals(t, c, model.FromBoth, map[string]string{"92 01 81 00 07": "bad value @3", "92 01 91 07": "bad value @2", "92 01 81 A26964 C2": "bad value id@6"})
	_, err := c.Decode(model.FromBoth, unhex(t, "92 05 80"))
	assert.ErrorContains(t, err, "`keys: names`")
}

func TestTimestampsAndGUIDs(t *testing.T) {
	c := load(t, "testdata/unity.yaml")
	const id = "00112233-4455-6677-8899-aabbccddeeff"
	requireWires(t, c, []wire{
		{"Time", `{"at":"1970-01-01T00:00:01Z"}`, "92 02 91 D6FF 00000001", "92 02 91 D7FF 0000000000000001 / 92 02 91 C70CFF 00000000 0000000000000001 / 92 02 91 C704FF 00000001"},
		{"Time", `{"at":"1970-01-01T00:00:02.000000001Z"}`, "92 02 91 D7FF 0000000400000002", ""},
		{"Time", `{"at":"2106-02-07T06:28:16Z"}`, "92 02 91 D7FF 0000000100000000", ""},
		{"Time", `{"at":"2514-05-30T01:53:04Z"}`, "92 02 91 C70CFF 00000000 0000000400000000", ""},
		{"Time", `{"at":"1969-12-31T23:59:59.5Z"}`, "92 02 91 C70CFF 1DCD6500 FFFFFFFFFFFFFFFF", ""},
		{"Time", `{"at":"0001-01-01T00:00:00Z"}`, "92 02 91 C70CFF 00000000 FFFFFFF1886E0900", "92 02 90"},
		{"Id", `{"id":"` + id + `"}`, fmt.Sprintf("92 03 91 D924 %X", id), fmt.Sprintf("92 03 91 D924 %X", strings.ToUpper(id))},
	})
	for _, value := range []string{"C0", "01", "D600 00000001", "D5FF 0001", "D7FF EE6B280000000000", "C70CFF FFFFFFFF 0000000000000000", "C70CFF 00000000 FFFFFFF1886E08FF"} {
		assertRefusals(t, c, model.FromBoth, map[string]string{"92 02 91" + value: "bad value at@3"})
	}
	for _, text := range []string{"", id[:35], id + "0", strings.ReplaceAll(id, "-", ""), "0" + id[:7] + "-" + id[8:35], "g" + id[1:]} {
		assertRefusals(t, c, model.FromBoth, map[string]string{fmt.Sprintf("92 03 91 D9%02X %X", len(text), text): "bad value id@3"})
	}
	assert.Equal(t, message(t, c, "Time", `{"at":"1970-01-01T00:00:01Z"}`), message(t, c, "Time", `{"at":"1970-01-01T03:00:01+03:00"}`))
}

func TestUnions(t *testing.T) {
	c := load(t, "testdata/unity.yaml")
	requireWires(t, c, []wire{
		{"Cast", `{"effect":{"Damage":{"amount":-1}}}`, "92 04 91 92 00 91FF", ""},
		{"Cast", `{"effect":{"Chain":{"next":{"Chain":{"next":null}}}}}`, "92 04 91 92 05 91 92 05 91 C0", ""},
		{"Cast", `{"effect":null}`, "92 04 91 C0", "92 04 90 / 92 04 91 92 09 9101 / 92 04 91 92 05 C0"},
	})
	assertRefusals(t, c, model.FromBoth, map[string]string{
		"92 04 91 91 00":                      "bad value effect@3",
		"92 04 91 92 A0 90":                   "bad value effect@4",
		"92 04 91 92 00 C0":                   "bad value effect.Damage@5",
		"92 04 91 92 00 91C2":                 "bad value effect.Damage.amount@6",
		"92 04 91 92 05 91 92 05 91 92 05 90": "bad value effect.Chain.next.Chain.next.Chain@11",
	})
	_, err := c.Encode(message(t, c, "Cast", `{"effect":{"Chain":{"next":{"Chain":{"next":{"Chain":{}}}}}}}`))
	assert.ErrorContains(t, err, "Chain is nested deeper than its maxDepth of 2")
}

func TestJSONThatIsRefused(t *testing.T) {
	c := load(t, "testdata/unity.yaml")
	for _, test := range []struct{ packet, value, want string }{
		{"Time", `{"at":"2024-05-17"}`, `at: "2024-05-17" is not a time such as`},
		{"Time", `{"at":"2024-05-17T00:00:00.0000000001Z"}`, "is finer than a nanosecond"},
		{"Time", `{"at":"0001-01-01T00:00:00+01:00"}`, "is outside the years 1 to 9999"},
		{"Id", `{"id":"1234"}`, `id: "1234" is not a GUID`},
		{"Cast", `{"effect":{"Damag":{}}}`, `IEffect has no struct "Damag"; did you mean "Damage"?`},
		{"Cast", `{"effect":{}}`, `effect: expected null, or one struct of IEffect under its name`},
	} {
		var diags diag.List
		interp.ReadMessage(c.Schema, syntax.ParseJSON("line", 1, []byte(line(test.packet, test.value)), &diags), &diags)
		assert.ErrorContains(t, diags.Err(), test.want)
	}
}

// The block has five literals, a match of ten bytes one back, and five more literals: 20 bytes of a Text with 16 a's.
const lz4Text = "56 920591B061 0100 50 6161616161"

func TestLZ4(t *testing.T) {
	c := load(t, "testdata/unity.yaml")
	for _, input := range []string{
		"C71363 D200000014" + lz4Text,
		"C70F63 14" + lz4Text,
		"92 D462 14 C40E" + lz4Text,
		"93 D562 0311 C404 30920591 C40B 26B061 0100 50 6161616161",
	} {
		assert.Equal(t, `{"text":"`+strings.Repeat("a", 16)+`"}`, decoded(t, c, model.FromBoth, input))
	}
	assertRefusals(t, c, model.FromBoth, map[string]string{
		"C70F63 13" + lz4Text:                       "bad value @0",
		"C70F63 15" + lz4Text:                       "bad value @0",
		"C70F63 FF" + lz4Text:                       "bad value @0",
		"C71363 D200100000" + lz4Text:               "bad value @0",
		"C70F63 14 56 920591B061 0900 506161616161": "bad value @0",
		"92 D562 1414 C40E" + lz4Text:               "bad value @0",
		"92 D462 14 C0":                             "bad value @4",
		"C71363 D200000014 56":                      "truncated @0",
	})
	_, err := c.Decode(model.FromBoth, unhex(t, "C70663 04 40 92059101"))
	assert.EqualError(t, err, "Text.text at offset 3 of the inflated bytes: bad value: expected a string, found an integer")
	_, err = c.Decode(model.FromBoth, unhex(t, "C71363 D27FFFFFFF"+lz4Text))
	assert.ErrorContains(t, err, "maxMemory of 64 MiB")

	long := `{"text":"` + strings.Repeat("a", 200) + `"}`
	written, err := c.Encode(message(t, c, "Text", long))
	require.NoError(t, err)
	assert.Equal(t, unhex(t, fmt.Sprintf("C7%02X63 D2000000CD", len(written)-3)), written[:8])
	assert.Equal(t, long, decoded(t, c, model.FromBoth, fmt.Sprintf("%X", written)))
}

func TestASchemaWithoutLZ4NamesIt(t *testing.T) {
	for _, input := range []string{"C70F63 14" + lz4Text, "92 D462 14 C40E" + lz4Text} {
		_, err := load(t, "testdata/msgpack.yaml").Decode(model.FromBoth, unhex(t, input))
		assert.ErrorContains(t, err, "add `compression: lz4`")
	}
}

func TestNoEnvelope(t *testing.T) {
	c := parse(t, `{pktgen: 1, protocol: bare, encoding: msgpack, envelope: none, packets: {A: {from: both, fields: [a: u8]}, B: {from: client, fields: [b: u8]}}}`)
	written, err := c.Encode(message(t, c, "B", `{"b":7}`))
	require.NoError(t, err)
	assert.Equal(t, unhex(t, "91 07"), written)
	value, err := c.DecodeAs(c.Schema.Packet("B"), written)
	require.NoError(t, err)
	assert.Equal(t, []model.Value{model.Uint(7)}, value.Members)
	assert.Equal(t, `{"a":7}`, decoded(t, c, model.FromServer, "91 07"))
	assertRefusals(t, c, model.FromClient, map[string]string{"91 07": "unknown opcode @0"})
}
