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

const spells = `
pktgen: 1
protocol: spells
types:
  Smart:
    doc: One *or* two bytes.
    type: u16
    max: 32767
    wire:
      - first: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: first >= 128, then: [second: {type: u8, is: value & 0xFF}]}
    value: first if first < 128 else (first & 0x7F) << 8 | second
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
enums: {Kind: {type: u8, values: {damage: 0, heal: 17}}}
flags: {Has: {type: u8, values: {id: 1}}}
context: {kind: {type: Kind, default: damage}, ready: {type: bool, default: false}}
frames: {main: [opcode: {type: Char, role: opcode}]}
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal}}
  Small: {tag: {type: u8, max: 1}, cases: {0: Heal, 1: Nothing}}
  Loose: {cases: {3: Nothing}}
structs:
  Damage: {fields: [amount: Smart]}
  Heal: {fields: [by: {type: guid, nullable: true}]}
  Nothing: {fields: []}
packets:
  Cast:
    from: server
    opcode: 1
    sets: {kind: next, ready: true}
    fields:
      - next: Kind
      - w: u8
      - h: u8
      - has: {type: Has, is: Has.id if id else 0}
      - which: Kind
      - rows: {list: {list: u8, count: (w * h | 1) + 1}, count: Smart}
      - {if: has & id, then: [id: u8]}
      - effect: {type: Effect, tag: which}
      - loose: {type: Loose, tag: w + 3}
      - {size: h * 2, fields: [rest: {type: bytes, until: end}]}
      - {bits: lsb, fields: [small: Small]}
    examples: [value: {effect: {Heal: {}}, loose: {Nothing: {}}, small: {Nothing: {}}}]
  Ping: {from: client, opcode: 2}
`

func TestFormulasUnionsAndConvertedTypes(t *testing.T) {
	var diags diag.List
	s := check.Schema("spells.yaml", []byte(spells), &diags)
	require.NoError(t, diags.Err())
	page := strings.ReplaceAll(generate(t, s, gen.Options{}), "`", "'")
	for _, want := range []string{
		"| 'kind' | [Kind](#kind) (u8) | damage | [Cast](#cast) |\n",
		"- It sets 'kind' to 'next'.\n- It sets 'ready' to 'true'.\n",
		"| 0 | 1 | 'opcode' | [Char](#char), always 0x01, sent as 02 | |\n",
		"| 'has' | [Has](#has) (u8), written as 'Has.id if id != 0 else 0' |",
		"| 'which' | [Kind](#kind) (u8), written as 'tag(effect)' |",
		`| 'rows' | list (count [Smart](#smart)) of list (count '(w * h \| 1) + 1') of u8 |`,
		"| 'effect' | [Effect](#effect) (tag 'which') |",
		"| block of rest, its size is 'h * 2' |",
		"| 0 | 1 to 17 | 'by' | nullable guid |",
		"It is a tag of type [Kind](#kind) (u8), and then the struct that has this tag. A field that says 'tag' takes it from there",
		"| Tag | Name | Struct |\n|---|---|---|\n| 0 | 'damage' | [Damage](#damage) |\n| 17 (0x11) | 'heal' | [Heal](#heal) |\n",
		"In a bits block the tag is u8 (stored as u1).",
		"### Loose\n\nIt is one of these structs.",
		`### Smart

One \*or\* two bytes.

Size: 1 to 2. A number from 0 to 32767, called 'value' here, is sent as these fields.

| Offset | Size | Field | Type | Sent if |
|---|---|---|---|---|
| 0 | 1 | 'first' | u8, written as 'value if value < 128 else 0x80 \| value >> 8' | |
| 1 | 1 | 'second' | u8, written as 'value & 0xFF' | 'first >= 128' |

A reader takes it to be 'first if first < 128 else (first & 0x7F) << 8 | second', and refuses a result outside that range. A field that is not sent is 0.
`,
	} {
		assert.Equal(t, 1, strings.Count(page, want), want)
	}
	ping := strings.ReplaceAll(generate(t, s, gen.Options{Packets: []string{"Ping"}}), "`", "'")
	assert.Contains(t, ping, "### Char")
	assert.NotContains(t, ping, "Smart")
	for _, n := range []note{setting, tagsApart, nullables, binaryGUIDs} {
		text := strings.ReplaceAll(noteTexts[n], "`", "'")
		assert.Contains(t, page, text)
		assert.NotContains(t, ping, text)
	}
}
