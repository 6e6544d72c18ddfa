package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/model"
)

func TestBytesAlsoComeAsAnArray(t *testing.T) {
	c := load(t, "testdata/loose.yaml")
	requireWires(t, c, []wire{
		{"Paint", `{"rgb":"0a141e","extra":"","owners":{}}`, "93 C403 0A141E C0 80", "91 93 0A141E / 91 DC0003 CC0A D10014 D3000000000000001E"},
		{"Paint", `{"rgb":"","extra":"","owners":{}}`, "93 C400 C0 80", "91 90 / 90"},
	})
	for _, item := range []string{"CD0100", "FF", "C0", "CA3F800000", "90"} {
		assertRefusals(t, c, model.FromBoth, map[string]string{"91 92 01" + item: "bad value rgb[1]@3"})
	}
	assertRefusals(t, c, model.FromBoth, map[string]string{
		"91 DD7FFFFFFF 00": "truncated rgb@1",
		"91 DD00010001" + strings.Repeat("00", 0x10001): "bad value rgb@1",
	})
}

func TestAnyKeepsItsBytes(t *testing.T) {
	c := load(t, "testdata/loose.yaml")
	for _, value := range []string{"07", "d200000001", "a1ff", "82a161c0a161c70005", strings.Repeat("91", 1000) + "c0"} {
		requireWires(t, c, []wire{{"Paint", `{"rgb":"","extra":"` + value + `","owners":{}}`, "93 C400" + value + "80", ""}})
	}
	for _, null := range []string{`null`, `"c0"`} {
		assert.Equal(t, message(t, c, "Paint", `{"extra":""}`), message(t, c, "Paint", `{"extra":`+null+`}`))
	}
	for _, value := range []string{"9201", "0102", "c0c0", "91c1", "dbffffffff"} {
		_, err := c.Encode(message(t, c, "Paint", `{"extra":"`+value+`"}`))
		assert.ErrorContains(t, err, "Paint.extra: bad value: its bytes are not", value)
	}
	assertRefusals(t, c, model.FromBoth, map[string]string{
		"92 C0 92 01 A2 00": "truncated extra@2",
		"92 C0 91 C1":       "bad value extra@2",
		"92 C0" + strings.Repeat("91", 0x10000) + "C0": "bad value extra@2",
	})
}

func TestASchemasOwnAnyWins(t *testing.T) {
	c := parse(t, "{pktgen: 1, protocol: own, encoding: msgpack, structs: {any: {fields: [n: u8]}}, packets: {P: {from: both, opcode: 0, fields: [x: any]}}}")
	requireWires(t, c, []wire{{"P", `{"x":{"n":1}}`, "92 00 91 91 01", ""}})
}

func TestGUIDKeysAreSortedAsTextAndNotRepeated(t *testing.T) {
	c := load(t, "testdata/loose.yaml")
	const low, high = "00000001-0000-0000-0000-0000000000ff", "f0000000-0000-0000-0000-000000000000"
	entries := func(first, second string) string {
		return fmt.Sprintf("93 C400 C0 82 D924%X 01 D924%X 01", first, second)
	}
	requireWires(t, c, []wire{{"Paint", `{"rgb":"","extra":"","owners":{"` + low + `":"01","` + high + `":"01"}}`, entries(low, high), entries(high, low)}})
	assertRefusals(t, c, model.FromBoth, map[string]string{
		entries(high, strings.ToUpper(high)): "bad value owners[1]@44",
		"93 C400 C0 81 C0 01":                "bad value owners[0]@5",
	})
}
