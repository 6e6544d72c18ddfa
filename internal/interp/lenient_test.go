package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func TestLenientReadingsAreNotedAndStrictRefusesThem(t *testing.T) {
	const zeros = `"on":false,"f":0,"inner":0,"data":""}`
	for _, test := range []struct{ input, value, firstNote, strictly string }{
		{"01 00", `{"a":0,` + zeros, "a@2: it is left out", "truncated a@2"},
		{"01 02 0006", `{"a":1,` + zeros, "_@4: it is left out", "truncated _@4"},
		{"01 05 0006 09 FFFF", `{"a":1,` + zeros, "on@7: it is left out", "truncated on@7"},
		{"01 0D 0005 09 0000 06 00000000 00 01 AA", `{"a":0,"on":false,"f":0,"inner":0,"data":"aa"}`, "inner@13: it is left out", "truncated inner@13"},
		{"01 0E 0005 09 0000 06 00000000 0100 00 EE", `{"a":0,` + zeros, "@15: bytes follow the last field", "trailing bytes @15"},
		{"02 03 09 6162", `{"counted":"ab","fixed":"","ended":""}`, "counted@3: the text is cut short", "truncated counted@2"},
		{"02 09 03 610062 78797A 0000", `{"counted":"a","fixed":"xyz","ended":""}`, "counted@3: the text ends at a NUL", "bad value counted@2"},
		{"02 09 03 E28261 80797A 0000", `{"counted":"\uFFFDa","fixed":"\uFFFDyz","ended":""}`, "counted@3: the text is ill-formed", "bad value counted@2"},
		{"02 02 00 78", `{"counted":"","fixed":"x","ended":""}`, "fixed@3: the text is cut short", "truncated fixed@3"},
		{"02 0B 00 000000 D83D 0061 DC00 00", `{"counted":"","fixed":"","ended":"\uFFFDa\uFFFD\uFFFD"}`, "ended@6: the terminator is missing", "truncated ended@6"},
		{"03 05 02 010002 03", `{"items":[{"a":1,"b":2},{"a":3,"b":0}],"ended":[]}`, "items[1].b@7: it is left out", "truncated items@2"},
		{"03 03 00 0007", `{"items":[],"ended":[7]}`, "ended@5: the terminator is missing", "truncated ended@3"},
		{"04 05 010002 01 03", `{"first":{"a":1,"b":2},"items":[{"a":3,"b":0}]}`, "items[0].b@7: it is left out", "truncated items@5"},
		{"05 6162", `{"name":"ab"}`, "name@1: the terminator is missing", "truncated name@1"},
	} {
		c := load(t, "testdata/lenient.yaml")
		var notes []string
		c.Trace = func(s interp.Span) {
			if s.Lenient != "" {
				notes = append(notes, fmt.Sprintf("%s@%d: %s", s.Path, s.Offset, s.Lenient))
			}
		}
		assert.JSONEq(t, test.value, decoded(t, c, model.FromServer, test.input), test.input)
		require.NotEmpty(t, notes, test.input)
		assert.Equal(t, test.firstNote, notes[0], test.input)
		c.Strict = true
		assertRefusals(t, c, model.FromServer, map[string]string{test.input: test.strictly})
	}
}

func TestWhatLeniencyDoesNotForgive(t *testing.T) {
	c := load(t, "testdata/lenient.yaml")
	assertRefusals(t, c, model.FromServer, map[string]string{
		"01":              "truncated length@1",
		"01 01 00":        "truncated a@2",
		"01 03 0005 08":   "bad value _@4",
		"01 04 0005 0900": "truncated _@5",
		"01 0D 0005 09 0000 06 00000000 00 02 AA": "truncated data@13",
		"03 01 FF":        "truncated items@2",
		"03 04 02 010002": "truncated items@2",
		"03 02 00 00":     "truncated ended@3",
		"04 01 01":        "truncated first.b@3",
	})
	_, err := c.NextSize(model.FromServer, unhex(t, "05 6162"))
	assert.Equal(t, "truncated name@1", where(t, err), "in a stream the rest may yet come")
}

func TestATidyPacketIsWrittenAndReadAsEver(t *testing.T) {
	c := load(t, "testdata/lenient.yaml")
	c.Trace = func(s interp.Span) { assert.Empty(t, s.Lenient, s.Path) }
	requireWires(t, c, []wire{
		{"Numbers", `{"a":0,"on":true,"f":0,"inner":2,"data":""}`, "01 0D 0005 09 0000 07 00000000 0102 00", ""},
		{"Texts", `{"counted":"a","fixed":"x","ended":"b"}`, "02 09 0161 780000 00620000", "02 09 0161 7800FF 00620000"},
	})
}
