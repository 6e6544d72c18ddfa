package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const shopSchema = `
pktgen: 1
protocol: shop
enums:
  Size: {type: u8, closed: true, values: {small: 0, large: 1}}
flags:
  Wrap: {type: u8, closed: true, values: {paper: 1, ribbon: 4}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length, of: rest, max: 8}]
packets:
  Buy: {from: client, opcode: 1, fields: [quantity: {type: i8, min: 1, max: 99}, discount: {type: f32, max: 1}]}
  Gift: {from: client, opcode: 2, fields: [size: Size, wrap: Wrap]}
  Basket: {from: client, opcode: 3, fields: [ids: {list: u8, count: {type: u32, max: 4}}]}
  Note: {from: client, opcode: 4, fields: [{size: {type: u8, max: 2}, fields: [text: {type: ascii, until: end}]}]}
  Tip: {from: client, opcode: 5, fields: [coins: {type: u8, max: 10, lenient: true}]}
`

func TestLimitsBindReading(t *testing.T) {
	c := parse(t, shopSchema)
	requireWires(t, c, []wire{
		{"Buy", `{"quantity":99,"discount":1}`, "01 05 63 3F800000", ""},
		{"Gift", `{"size":"large","wrap":["paper","ribbon"]}`, "02 02 01 05", ""},
	})
	assertRefusals(t, c, model.FromClient, map[string]string{
		"01 05 FF 3F800000":         "bad value quantity@2",
		"01 05 01 7FC00000":         "bad value discount@3",
		"02 02 02 00":               "bad value size@2",
		"02 02 00 02":               "bad value wrap@3",
		"03 04 000003E8":            "bad value ids@2",
		"04 04 03 616263":           "bad value text@2",
		"03 09 00000005 0102030405": "bad value length@1",
	})
}

func TestLenientWaivesALimitOnlyForReading(t *testing.T) {
	c := parse(t, shopSchema)
	assert.JSONEq(t, `{"coins":11}`, decoded(t, c, model.FromClient, "05 01 0B"))
	m, _ := c.Decode(model.FromClient, unhex(t, "05 01 0B"))
	_, err := c.Encode(m)
	assert.EqualError(t, err, "Tip.coins: bad value: 11 is outside 0 to 10")
}

func TestLimitsBindMessagePack(t *testing.T) {
	c := parse(t, `
pktgen: 1
protocol: shop
encoding: msgpack
packets:
  Buy: {from: client, opcode: 1, fields: [quantity: {type: i32, min: 1, max: 99}, discount: {type: f64, min: 0}]}
`)
	assertRefusals(t, c, model.FromClient, map[string]string{
		"9201 92 D1FC18 00":     "bad value quantity@3",
		"9201 92 01 CA7FC00000": "bad value discount@4",
		"9201 90":               "bad value quantity@3",
	})
}

func TestAContextOutsideItsRangeIsRefused(t *testing.T) {
	c := parse(t, `{pktgen: 1, protocol: ranged, context: {proto: {type: u8, default: 1, min: 1, max: 2}},
  frames: {main: [id: {type: u8, role: opcode}]}, packets: {Ping: {from: both, opcode: 1}}}`)
	ping := message(t, c, "Ping", "{}")
	for value, served := range []bool{false, true, true, false} {
		c.Context[0] = model.Uint(uint64(value))
		_, encodeErr := c.Encode(ping)
		_, decodeErr := c.Decode(model.FromClient, []byte{1})
		_, decodeAsErr := c.DecodeAs(ping.Packet, []byte{1})
		_, sizeErr := c.NextSize(model.FromClient, []byte{1})
		_, readErr := interp.ReadContextValue(c.Schema.Context[0], fmt.Sprint(value))
		for _, err := range []error{encodeErr, decodeErr, decodeAsErr, sizeErr, readErr} {
			if served {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, fmt.Sprintf("proto is %d, and the schema serves 1 to 2", value))
			}
		}
	}
}

func TestANegativeLengthCannotBeSkipped(t *testing.T) {
	c := parse(t, `{pktgen: 1, protocol: short, packets: {Ping: {from: server, opcode: else}},
  frames: {main: [length: {type: u8, role: length, of: body, offset: 5}, id: {type: u16, stored: varint, role: opcode}]}}`)
	_, err := c.NextSize(model.FromServer, unhex(t, "03 FFFF03"))
	var fault *interp.Error
	if assert.ErrorAs(t, err, &fault) {
		assert.Equal(t, "bad value length@0", where(t, err))
		assert.Zero(t, fault.Size, "the packet would end inside its own opcode")
	}
}
