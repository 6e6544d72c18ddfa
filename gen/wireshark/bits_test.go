package wireshark_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
)

func TestFieldsInBitsShowTheirPlaces(t *testing.T) {
	luatest.Need(t, "tshark")
	const schema = `
structs:
  Spot: {fields: [x: {type: i8, min: -4, max: 3}, on: bool]}
packets:
  Move:
    from: client
    opcode: 1
    maxSize: 8
    fields:
      - plain: Spot
      - bits: lsb
        fields: [spot: Spot, yaw: {type: f32, min: 0.1, max: 2.1, step: 0.1}, name: {type: ascii, count: u3}, _: {type: u2, const: 2}]
`
	// After two plain bytes: 5 and 1 are D, 19 is 3 and a bit of the next byte, whose next three count the text.
	const good = "01 FE00 3D 03 41 02"
	shown := shownFor(t, schema, []string{good, "01 FE00 7D 03 41 02", "01 FE00 3D", good + "0000", "01 FE00 3D 03 41 01"}, "-O", "game")
	assert.Contains(t, shown, `
    plain: Spot
        x: -2
        on: False
    spot: Spot (4 bits at 3:0)
        x: 1 (3 bits at 3:0)
        on: True (1 bit at 3:3)
    yaw: 2 (5 bits at 3:4)
    name: count 1 (3 bits at 4:1)
    name: A (8 bits at 5:0)
    _: 0x02 (2 bits at 6:0)
`)
	for _, fault := range []string{
		"Move.yaw: bad value: 2.4 is outside 0.1 to 2.1",
		"Move.yaw: truncated: needs 5 bits, with 4 left",
		"Move: bad value: it takes 9 bytes, and its maxSize is 8",
		"Move._: bad value: expected 0x02, found 0x01",
	} {
		assert.Contains(t, shown, fault)
	}
	// Trees round floats, and filters do not. This is the f32 nearest to 0.1 + 3 * 0.1.
	exact := fmt.Sprint("game.Move.yaw == ", float64(float32(0.4)))
	assert.Equal(t, "2\n", shownFor(t, schema, []string{good, "01 FE00 3D 02 41 02"}, "-Y", exact, "-T", "fields", "-e", "frame.number"))
}

func TestASecretInBitsDoesNotShowThroughItsNeighbours(t *testing.T) {
	luatest.Need(t, "tshark")
	const schema = `
packets:
  Login: {from: client, opcode: 1, bits: msb, fields: [a: u3, pin: {type: u16, max: 999, secret: true}, _: {type: u1, const: 1}, b: u4]}
`
	// A good packet, a wrong constant, a cut after the secret, and one inside it. Only the secret's bits differ between the lists.
	one := shownFor(t, schema, []string{"01 A0 06 40", "01 A0 02 40", "01 A0 06", "01 A0"}, "-O", "game")
	other := shownFor(t, schema, []string{"01 B5 5E 40", "01 B5 5A 40", "01 B5 5E", "01 B5"}, "-O", "game")
	assert.Contains(t, one, "a: 5 (3 bits at 1:0)\n    pin: (hidden) (10 bits at 1:3)\n    _: 0x01 (1 bit at 2:5)\n    b: 9 (4 bits at 2:6)\n")
	assert.Equal(t, one, other)
}

func TestALenientNumberOfNoBitsIsNeverLeftOut(t *testing.T) {
	luatest.Need(t, "tshark")
	const schema = "packets: {P: {from: client, opcode: 1, lenient: true, bits: lsb, fields: [five: {type: u8, min: 5, max: 5}, more: {type: u8, min: 5, max: 6}]}}"
	assert.Contains(t, shownFor(t, schema, []string{"01"}, "-V"), "five: 5 (0 bits at 1:0)\n    more: 0 (0 bits at 1:0)\n")
}

// everyWidth has each width at each bit of a byte, as plain numbers and as distances, some of which lead out of their type.
func everyWidth(order string) string {
	var text strings.Builder
	for width := range 65 {
		most := uint64(1)<<width - 1
		fields := fmt.Sprintf("low: {type: i64, min: -9223372036854775808, max: %d}, high: {type: u64, min: %d}", int64(most+1<<63), ^(most - most>>3))
		if width > 1 {
			fields += fmt.Sprintf(", u: u%d, i: i%[1]d, f: {type: f64, stored: i%[1]d, step: 0.1, lenient: true}, g: {type: f32, stored: u%[1]d, step: 0.3, lenient: true}", width)
		}
		fmt.Fprintf(&text, "  W%d: {from: client, opcode: %[1]d, bits: %s, fields: [skip: {list: bool, count: u3}, %s]}\n", width, order, fields)
	}
	return "pktgen: 1\nprotocol: " + order + "\n" + plainFrame + "packets:\n" + text.String()
}

func TestEveryWidthInBothOrders(t *testing.T) {
	luatest.Need(t, "tshark")
	luatest.Need(t, "lua5.4")
	random := rand.New(rand.NewPCG(1, 1))
	var all []subject
	for _, order := range []string{"lsb", "msb"} {
		s := subject{codec: interp.New(checked(t, everyWidth(order)))}
		for width := range 65 {
			good := 0
			for try := 0; good < 6; try++ {
				require.Less(t, try, 100, "width %d", width)
				b := []byte{byte(width)}
				for range 52 {
					b = append(b, byte(random.Uint32()))
				}
				size, err := s.codec.NextSize(client, b)
				if err == nil {
					b, good = b[:size], good+1
					s.datagrams = append(s.datagrams, datagram{client, b[:1+random.IntN(size-1)], true})
				}
				s.datagrams = append(s.datagrams, datagram{client, b, err != nil})
			}
		}
		s.tryInLua54(t)
		all = append(all, s)
	}
	tryInTshark(t, all...)
}
