package wireshark_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Each example is also cut at every byte, and has each byte changed in several ways.
func TestFormulasUnionsAndConvertedTypes(t *testing.T) {
	text, err := os.ReadFile("testdata/spells.yaml")
	require.NoError(t, err)
	s := checked(t, string(text))
	sub := subject{codec: interp.New(s)}
	for _, p := range s.Packets {
		for _, example := range p.Examples {
			sub.datagrams = append(sub.datagrams, datagram{p.From, example.Bytes, false})
			for i, b := range example.Bytes {
				sub.datagrams = append(sub.datagrams, datagram{p.From, example.Bytes[:i+1], true})
				if p.Compressed && i > 4 {
					continue // Wireshark's zlib forgives some damage
				}
				for _, other := range []byte{0, b + 1, b - 1, b ^ 0x80, 0xFF} {
					sub.datagrams = append(sub.datagrams, datagram{p.From, slices.Replace(slices.Clone(example.Bytes), i, i+1, other), true})
				}
			}
		}
	}
	sub.tryInBoth(t)
}

// A packet holds two operands and the halves of their result, and has a last field only if a reader gets that result too.
func TestArithmeticIsExact(t *testing.T) {
	type step struct {
		op   model.ArithmeticOp
		a, b model.Scalar
	}
	var steps []step
	text := "pktgen: 1\nprotocol: sums\ndatagram: true\n" + plainFrame + "packets:\n"
	for op := range strings.FieldsSeq("+ - * / % & | ^ << >>") {
		for _, types := range [][2]model.Scalar{{model.I64, model.I64}, {model.U64, model.U64}, {model.I64, model.U64}, {model.U64, model.I64}} {
			text += fmt.Sprintf("  P%d: {from: client, opcode: %[1]d, fields: [a: %s, b: %s, high: i64, low: u32, "+
				"{if: (a %s b) >> 32 == high + 0 and (a %[4]s b) & 0xFFFFFFFF == low, then: [right: u8]}]}\n", len(steps), types[0], types[1], op)
			steps = append(steps, step{model.ArithmeticOp(op), types[0], types[1]})
		}
	}
	sub, r := subject{codec: interp.New(checked(t, text))}, rand.New(rand.NewPCG(1, 1))
	operand := func() uint64 {
		n := []uint64{r.Uint64() >> r.IntN(64), 1<<r.IntN(65) + uint64(r.IntN(3)) - 1, uint64(r.IntN(66))}[r.IntN(3)]
		return []uint64{n, n, -n}[r.IntN(3)]
	}
	outcomes := map[bool]int{}
	for id, s := range steps {
		for range 100 {
			a, b := operand(), operand()
			if r.IntN(4) == 0 { // the doubles' quotient is then wrong in its last digit
				a = b*uint64(r.IntN(9)) + uint64(r.IntN(3)) - 1
			}
			result, _ := s.op.Apply(s.a.FromBits(a), s.b.FromBits(b))
			high, _ := model.ShiftRight.Apply(result, model.Uint(32))
			packet := []byte{byte(id)}
			for _, n := range []uint64{a, b, high.Bits()} {
				packet = binary.BigEndian.AppendUint64(packet, n)
			}
			packet = append(binary.BigEndian.AppendUint32(packet, uint32(result.Bits())), 1)
			_, err := sub.codec.Decode(client, packet)
			if outcomes[err == nil]++; err != nil {
				require.ErrorContains(t, err, "has no result")
			}
			sub.datagrams = append(sub.datagrams, datagram{client, packet, false})
		}
	}
	require.Greater(t, min(outcomes[true], outcomes[false]), 500)
	sub.tryInBoth(t)
}

const shownSchema = `
types: {Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}}
unions: {Effect: {tag: u8, cases: {0: Nothing, 7: Heal}}}
structs: {Nothing: {fields: []}, Heal: {fields: [amount: Char, by: {type: guid, endian: little, nullable: true}]}}
packets:
  Cast: {from: client, opcode: 1, fields: [n: {type: u8, is: len(xs) * 2}, xs: {list: u8, count: n / 2}, effect: Effect]}
  Share: {from: client, opcode: 2, fields: [total: u64, parts: i8, xs: {list: u8, count: total / parts}]}
  Login: {from: client, opcode: 3, fields: [pin: {type: u8, secret: true}, effect: {type: Effect, tag: pin + 1}]}
`

func TestTheTreeShowsValuesAndCauses(t *testing.T) {
	luatest.Need(t, "tshark")
	datagrams := []string{
		"01 02 09 07 2B 01 33221100 5544 7766 8899AABBCCDDEEFF", "01 00 07 01 00", "01 00 05", "01 00 07 00 00",
		"02 0000000000000001 00", "02 7FFFFFFFFFFFFFFF FF", "03 62",
	}
	shown := shownFor(t, shownSchema, datagrams, "-V")
	for _, want := range []string{
		"    effect: Heal\n        effect: tag 7\n        amount: 42\n        by: not null\n        by: 00112233-4455-6677-8899-aabbccddeeff\n",
		"        amount: 0\n        by: null\n",
		"Cast.effect: bad value: Effect has no case for the tag 5",
		"Cast.effect.Heal.amount: bad value: -1 is outside 0 to 252",
		"Share.xs: bad value: `total / parts` has no result",
		"Share.xs: bad value: `total / parts` is -9223372036854775807, and the length must be at least 0",
		"Login.effect: bad value: Effect has no case for the tag that a secret gives",
	} {
		assert.Contains(t, shown, want)
	}
	filter := "game.Cast.n == 2 && game.Cast.effect.Heal.amount == 42 && game.Cast.effect.Heal.by == 00112233-4455-6677-8899-AABBCCDDEEFF"
	assert.Equal(t, "1\n", shownFor(t, shownSchema, datagrams, "-Y", filter, "-T", "fields", "-e", "frame.number"))
}

// The first packet runs out of filters inside its Item, which a shared struct then holds.
func TestSharedFiltersBelongToNoPacket(t *testing.T) {
	luatest.Need(t, "tshark")
	schema := "unions: {Part: {tag: u8, cases: {0: Bag, 1: Nothing}}}\n" +
		"structs: {Item: {fields: [n: u8, wide: {list: Wide, count: u8}, part: Part]}, Nothing: {fields: []}, " +
		"Bag: {fields: [held: Item]}, Wide: {fields: [" + series(1000, "f#: u8", ", ") + "]}}\n" +
		"packets: {A: {from: server, opcode: 1, fields: [item: Item]}, B: {from: client, opcode: 2, fields: [wide: {list: Wide, count: u8}, item: Item]}}"
	shown := shownFor(t, schema, []string{"02 00 05 00 00 06 00 01"}, "-T", "fields", "-e", "game.A.item.n", "-e", "game.Item.n", "-e", "game.Part.Bag")
	assert.Equal(t, "\t5,6\t1\n", shown)
}

// Each struct takes no bytes, and holds two more.
func TestAUnionThatReadsNothingIsBounded(t *testing.T) {
	luatest.Need(t, "tshark")
	const schema = `
context: {kind: {type: u8, default: 1}}
unions: {U: {cases: {0: Leaf, 1: Fork}}}
structs:
  Leaf: {fields: []}
  Fork: {fields: [left: {type: U, tag: kind}, right: {type: U, tag: kind}]}
packets: {P: {from: client, opcode: 1, fields: [root: {type: U, tag: kind}]}}
`
	assert.Contains(t, shownFor(t, schema, []string{"01"}, "-T", "fields", "-e", "_ws.expert.message"), "Fork is nested deeper than its maxDepth of 64")
}
