package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// schemaWith checks a packet with a header of one byte.
func schemaWith(body string) (*model.Schema, error) {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(`
pktgen: 1
protocol: test
frames: {main: [id: {type: u8, role: opcode}]}
structs:
  Tag: {fields: [lit: bool, mark: {type: bytes, count: 1}]}
packets:
  P: {from: server, opcode: 1, `+body+`}`), &diags)
	return s, diags.Err()
}

func packetOf(t *testing.T, body string) *model.Packet {
	t.Helper()
	s, err := schemaWith(body)
	require.NoError(t, err)
	return s.Packets[0]
}

func TestSizesOfBitsBlocks(t *testing.T) {
	for body, want := range map[string][2]string{ // what a decoder may read, and what an encoder may write
		`bits: lsb, fields: [a: {type: u8, min: 3, max: 3}]`:                       {"1", "1"},
		`bits: lsb, fields: [a: u7, b: bool]`:                                      {"2", "2"},
		`bits: lsb, fields: [a: u7, b: u2]`:                                        {"3", "3"},
		`bits: msb, fields: [a: bool, {if: a, then: [b: u8]}]`:                     {"2 to 3", "2 to 3"},
		`bits: msb, fields: [a: u6, b: {type: ascii, count: u3}, c: bool]`:         {"4 to 11", "4 to 11"},
		`bits: lsb, fields: [a: bool, {bits: msb, fields: [b: bool]}, c: bool]`:    {"4", "4"},
		`bits: lsb, fields: [a: u7, tags: {list: Tag, count: 3}]`:                  {"7", "7"}, // only the first bool fits into a byte that has begun
		`bits: lsb, fields: [a: {list: u5, count: {type: u8, max: 4}}]`:            {"2 to 6", "2 to 4"},
		`bits: lsb, fields: [a: {list: u5, count: {type: u8, min: 2, max: 4}}]`:    {"2 to 5", "3 to 4"},
		`maxSize: 20, bits: lsb, fields: [a: {list: u64, count: u32}]`:             {"5 or more", "5 to 20"},
		`fields: [a: Tag, b: {type: f32, min: 0, max: 256, step: 1}]`:              {"5", "5"},
		`fields: [{bits: lsb, fields: [a: bool]}, {bits: lsb, fields: [b: bool]}]`: {"3", "3"},
	} {
		h := packetOf(t, body).Headers[0]
		assert.Equal(t, want, [2]string{model.Sizer{}.Packet(h).String(), model.SizesWithinLimits(nil).Packet(h).String()}, body)
	}
}

func TestANumberTakesTheFewestBits(t *testing.T) {
	for spelled, want := range map[string]int{
		`{type: u8, max: 0}`: 0, `{type: u8, max: 1}`: 1, `{type: u8, max: 127}`: 7, `{type: u8, max: 128}`: 8,
		`{type: i8, max: -1}`: 7, `{type: i8, min: -1}`: 8, `{type: u64, min: 1}`: 64, `{type: i64, min: 0}`: 63,
		`{type: u8, stored: u6, max: 1}`: 6, `{type: u12, min: 4090}`: 3, `u8`: 8, `f64`: 64,
		`{type: f32, min: 0, max: 255.4, step: 1}`: 8, `{type: f32, min: 0, max: 255.5, step: 1}`: 9,
	} {
		assert.Equal(t, want, model.Width(model.NumberForm(packetOf(t, "bits: lsb, fields: [a: "+spelled+"]").Members[0].Type)), spelled)
	}
}

func TestEachStepOfAFloatThatIsNotCoarseComesBack(t *testing.T) {
	for spelled, coarse := range map[string]bool{
		`{type: f32, min: -0.1, max: 1000, step: 0.1}`: false, `{type: f32, stored: i18, step: 0.001953125}`: false,
		`{type: f64, stored: i32, step: 0.3}`: false, `{type: f32, stored: i32, step: 0.3}`: true, `{type: f32, min: 1e9, max: 1.001e9, step: 1}`: true,
	} {
		float := packetOf(t, "bits: lsb, fields: [a: "+spelled+"]").Members[0].Type.(*model.Float)
		assert.Equal(t, coarse, float.IsCoarse(), spelled)
		lost := 0
		for i := range int64(1000) {
			for _, n := range []int64{float.Steps.Allowed.Min.Int64() + i, float.Steps.Allowed.Max.Int64() - i} {
				if back, ok := float.Quantize(float.Float64(float.Dequantize(n))); !ok || back != n {
					lost++
				}
			}
		}
		assert.Equal(t, coarse, lost > 0, spelled)
	}
}
