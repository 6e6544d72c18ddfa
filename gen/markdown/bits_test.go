package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const arena = `
pktgen: 1
protocol: arena
datagram: true
frames: {main: [id: {type: u8, role: opcode}]}
types:
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}
enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
structs:
  Vec3: {fields: [x: Metres, y: Metres, z: Metres]}
  Player: {fields: [at: Vec3, yaw: {type: f32, min: 0, max: 359, step: 1}, health: {type: u8, max: 100}, team: Team]}
  Tag: {fields: [on: bool, level: {type: i8, min: -4, max: 3}]}
packets:
  Snapshot:
    from: server
    opcode: 1
    maxSize: 1200
    fields: [tick: u16, {bits: lsb, fields: [players: {list: Player, count: {type: u8, max: 64}}]}]
  Delta: {from: server, opcode: 2, maxSize: 500, bits: lsb, fields: [players: {list: {changes: Player}, count: {type: u8, max: 64}}]}
  Both:
    from: server
    opcode: 3
    fields: [plain: Tag, {bits: msb, fields: [packed: Tag, name: {type: ascii, count: u2}]}]
    examples: [bytes: 03 01FE D4 41]
  Heat: {from: server, opcode: 4, fields: [degrees: {type: f32, min: -40, max: 80, step: 0.5, clamp: true}]}
`

func TestAPageShowsBitsStepsAndSizes(t *testing.T) {
	page := pageOf(t, arena)
	for _, want := range []string{
		"| 0x01 | [Snapshot](#snapshot) | server | 4 to 580 |\n| 0x02 | [Delta](#delta) | server | 2 to 500 |\n",
		"- Size: 4 to 580\n- Its 'maxSize' is 1200:",
		"| 3 | 1 to 577 | | bits of players, lowest bit first |\n| 3:0 | 7 to 4615 bits | 'players' |",
		"| 1 | 1 | 'degrees' | f32 (step 0.5 from -40, stored as u8, min -40, max 80, clamped) |\n",
		`### Tag

Size outside a bits block: 2. Offsets are from the start of the struct.

| Offset | Size | Field | Type |
|---|---|---|---|
| 0 | 1 | 'on' | bool |
| 1 | 1 | 'level' | i8 (min -4, max 3) |

Size in a bits block: 4 bits. Offsets are from the first bit of the struct.

| Offset | Size | Field | Type |
|---|---|---|---|
| 0:0 | 1 bit | 'on' | bool |
| 0:1 | 3 bits | 'level' | i8 (stored as 3 bits from -4) |
`,
		`
   2             FE  plain.level   -2
   3:0   1 bit   D4  packed.on     true
   3:1   3 bits  D4  packed.level  1
   3:4   2 bits  D4  name          count 1
   4             41  name          "A"
`,
		"### Player\n\nSize in a bits block: 72 bits.",
		"It holds the changes of [Vec3](#vec3).\n\nSize in a bits block: 3 to 60 bits.",
		"| 0:2 | 10 bits | 'xBy' | i16 (stored as i10) | 'xChanged and xNear' |",
	} {
		assert.Contains(t, page, want)
	}
}

func TestOnlyTheBitsThatAreUsedAreExplained(t *testing.T) {
	const block, step, clamp, distance, text, changed, near = "A bits block starts", "with a 'step'", "a 'clamped' float", "its distance from", "text and bytes have", "A struct of changes", "If 'xNear'"
	for packet, used := range map[string][]string{
		"Snapshot": {block, step}, "Delta": {block, step, changed, near}, "Both": {block, distance, text}, "Heat": {step, clamp},
	} {
		page := pageOf(t, arena, packet)
		for _, note := range []string{block, step, clamp, distance, text, changed, near} {
			assert.Equal(t, slices.Contains(used, note), strings.Contains(page, note), "%s: %s", packet, note)
		}
	}
}
