package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

// pageOf returns a schema's page, with apostrophes for backticks.
func pageOf(t *testing.T, schema string, packets ...string) string {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(schema), &diags)
	require.NoError(t, diags.Err())
	return strings.ReplaceAll(generate(t, s, gen.Options{Packets: packets}), "`", "'")
}

const summed = `
pktgen: 1
protocol: summed
context: {playing: {type: bool, default: false}}
frames:
  main:
    fields:
      - {split: u8, into: [kind: {type: u8, mask: 0xF0, role: opcode}, qos: {type: u8, mask: 0x0F}]}
      - length: {type: varint, role: length, of: body}
    trailer: [crc: {type: u16, endian: little, checksum: crc16-modbus, from: length}]
structs:
  Node: {maxDepth: 5, fields: [kids: {list: Node, count: u8}]}
packets:
  Move: {from: client, opcode: 3, when: playing, salt: "35", fields: [step: {type: i32, stored: zigzag}, root: {type: Node, lenient: true}]}
  Ping: {from: client, opcode: 4}
`

func TestAPageExplainsWhatItsPacketsUse(t *testing.T) {
	page := pageOf(t, summed)
	for _, want := range []string{
		"| crc16-modbus | 16 | 0x8005 | 0xFFFF | in and out | 0x0000 |\n",
		"| 0x3 | [Move](#move) | client | 'playing' | 6 or more |\n",
		"| 'main' | 'kind' + 'qos' (1), 'length' (1 to 5) | 'crc' (2) |\n",
		"- It exists only when 'playing'.\n",
		`| 0 | 1 | 'kind' | always 3 in bits 0xF0 of a u8 |
| 0 | 1 | 'qos' | u8 in bits 0x0F of a u8 |
| 1 | 1 to 5 | 'length' | varint, the length of the body |
| 2+ | 1 to 5 | 'step' | i32 (stored as zigzag) |
| 3+ | 1 or more | 'root' | [Node](#node), lenient |
| 4+ | 2 | 'crc' | u16 (little-endian), the crc16-modbus of all before it from length on, and then of 35, which is not sent |
`,
		"a level past 5 is an error",
	} {
		assert.Contains(t, page, want)
	}
	ping := pageOf(t, summed, "Ping")
	assert.Contains(t, ping, "A 'varint' has")
	for _, note := range []string{"A 'zigzag' is", "A lenient field is", "Some packets exist only"} {
		assert.Contains(t, page, note)
		assert.NotContains(t, ping, note)
	}
}

func TestMessagePackPage(t *testing.T) {
	page := pageOf(t, `
pktgen: 1
protocol: unity
encoding: msgpack
envelope: none
compression: lz4
unions: {IEffect: {7: Damage}}
structs: {Damage: {doc: Hurts., fields: [amount: u8]}}
packets:
  Cast: {from: both, keys: names, fields: [at: {type: timestamp, key: T}, id: guid, effect: IEffect]}
`)
	for _, want := range []string{
		"| Packet | From | Size |\n|---|---|---|\n| [Cast](#cast) | both | 58 to 71 |\n",
		"| '\"T\"' | 'at' | timestamp |\n",
		"| '\"effect\"' | 'effect' | [IEffect](#ieffect) |\n",
		"| 7 | [Damage](#damage) | Hurts. |\n",
		"Nothing in it says which packet it is", "'Lz4BlockArray'", "keys are in quotes", "extension -1", "36 characters",
	} {
		assert.Contains(t, page, want)
	}
	assert.NotContains(t, page, "Union key")
}

func TestAPageStatesLimitsAndSecrets(t *testing.T) {
	const enums = "pktgen: 1\nprotocol: shop\nenums: {Size: {type: u8, closed: true, values: {small: 0}}}\n"
	binary := pageOf(t, enums+`
endian: little
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Buy: {from: client, opcode: 1, fields: [password: ascii, size: Size, ids: {list: u12, count: {type: u8, max: 4}}]}
`)
	for _, want := range []string{
		"ascii (NUL-terminated), secret |", "list (count u8 (max 4), packed, lowest bit first)",
		"It is closed: both sides refuse other numbers.", "A packed list is", "binds both sides", "A secret is",
	} {
		assert.Contains(t, binary, want)
	}
	keyed := pageOf(t, enums+`
encoding: msgpack
packets:
  Buy: {from: client, opcode: 1, fields: [quantity: {type: u8, min: 1}, size: {type: Size, lenient: true}]}
`)
	for _, want := range []string{"u8 (min 1), required |", ", lenient |", "A required member", "a lenient member's numbers"} {
		assert.Contains(t, keyed, want)
	}
	assert.NotContains(t, keyed, "A secret is")
}

func TestAContextShowsItsRange(t *testing.T) {
	page := pageOf(t, strings.Replace(summed, "context: {", "context: {proto: {type: u16, default: 2, min: 1, max: 2}, ", 1))
	assert.Contains(t, page, "| 'proto' | u16, 1 to 2 | 2 |")
}
