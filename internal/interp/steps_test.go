package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

const stepsSchema = `
pktgen: 1
protocol: steps
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Stored: {from: server, opcode: 1, fields: [v: {type: f32, stored: i8, step: 0.5}]}
  Ranged: {from: server, opcode: 2, fields: [v: {type: f64, min: -10, max: 90, step: 0.25, endian: little}]}
  Clamped: {from: server, opcode: 3, fields: [v: {type: f32, min: 0, max: 10, step: 4, clamp: true}]}
  Zigzag: {from: server, opcode: 4, fields: [v: {type: f64, stored: zigzag, step: 0.125}]}
  Low: {from: server, opcode: 5, bits: lsb, fields: [v: {type: f32, min: -10, max: 90, step: 0.25}]}
  High: {from: server, opcode: 6, bits: msb, fields: [v: {type: f32, stored: i10, step: 0.25}]}
  Huge: {from: server, opcode: 7, fields: [v: {type: f64, stored: u64, step: 1}]}
`

func TestStepsRoundHalfUp(t *testing.T) {
	c := parse(t, stepsSchema)
	for _, test := range []struct{ packet, value, hex, back string }{
		{"Stored", "0.24", "01 00", "0"},
		{"Stored", "0.25", "01 01", "0.5"},
		{"Stored", "-0.25", "01 00", "0"},
		{"Stored", "-0.26", "01 FF", "-0.5"},
		{"Stored", "-0.75", "01 FF", "-0.5"},
		{"Stored", "63.74", "01 7F", "63.5"},
		{"Stored", "-64.25", "01 80", "-64"},
		{"Ranged", "-10", "02 0000", "-10"},
		{"Ranged", "-9.875", "02 0100", "-9.75"},
		{"Ranged", "90", "02 9001", "90"},
		{"Clamped", "9.9", "03 02", "8"},
		{"Clamped", "10", "03 03", "10"}, // the third step is 12, which a decoder keeps within the limits
		{"Clamped", `"Infinity"`, "03 03", "10"},
		{"Clamped", "-5", "03 00", "0"},
		{"Zigzag", "-8.125", "04 8101", "-8.125"},
		{"Low", "90", "05 90 01", "90"},
		{"High", "-0.75", "06 FF 40", "-0.75"},
		{"Huge", "2251799813685248", "07 0008000000000000", "2251799813685248"},
	} {
		b, err := c.Encode(message(t, c, test.packet, `{"v":`+test.value+`}`))
		require.NoError(t, err, test)
		assert.Equal(t, unhex(t, test.hex), b, test)
		assert.JSONEq(t, `{"v":`+test.back+`}`, decoded(t, c, model.FromServer, test.hex), test)
	}
}

func TestStepsOutsideTheirLimitsAreRefused(t *testing.T) {
	c := parse(t, stepsSchema)
	for _, test := range [][2]string{
		{"Stored", "63.75"}, {"Stored", "-64.26"}, {"Stored", `"NaN"`}, {"Ranged", "90.01"}, {"Ranged", "-10.01"}, {"Clamped", `"NaN"`}, {"Huge", "2251799813685249"},
	} {
		_, err := c.Encode(message(t, c, test[0], `{"v":`+test[1]+`}`))
		assert.Equal(t, "bad value v@-1", where(t, err), test)
	}
	assertRefusals(t, c, model.FromServer, map[string]string{
		"02 9101":             "bad value v@1",
		"03 04":               "bad value v@1", // a clamp is for encoders
		"05 91 01":            "bad value v@1",
		"07 0008000000000001": "bad value v@1",
		"07 FFFFFFFFFFFFFFFF": "bad value v@1",
	})
}
