package check

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const base = `
pktgen: 1
protocol: base
endian: little
context:
  client: {type: version, default: 7.0}
  unread: {type: bool, default: false}
types: {Port: u16}
enums: {Direction: {type: u8, values: {north: 0, south: 1}}, Unused: {type: u8, values: {}}}
structs:
  Point: {fields: [x: u16, {if: client >= 7.0, then: [z: i8]}]}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length}]
  extended: [id: {type: u8, const: 0xBF}, length: {type: u8, role: length}, command: {type: u8, role: opcode}]
packets:
  Walk: {from: both, frame: main, opcode: 2, fields: [to: Direction, {if: unread, then: []}]}
  Party: {from: client, frame: extended, opcode: 6}
  Other: {from: both, frame: extended, opcode: else, fields: [data: {type: bytes, until: end}]}
`

// importing checks main.yaml among files that are given as name, text, name, text.
func importing(main string, also []string, files ...string) (*model.Schema, error) {
	texts := map[string]string{"main.yaml": "pktgen: 1\nprotocol: main\n" + main, "base.yaml": base}
	for i := 0; i < len(files); i += 2 {
		texts[files[i]] = files[i+1]
	}
	options := Options{Also: also, Import: func(_, name string) (string, []byte, error) {
		if text, ok := texts[name]; ok {
			return name, []byte(text), nil
		}
		return "", nil, fmt.Errorf("cannot read %s", name)
	}}
	var diags diag.List
	s := options.Schema("main.yaml", []byte(texts["main.yaml"]), &diags)
	return s, diags.Err()
}

func decodedName(t *testing.T, s *model.Schema, from model.Direction, data ...byte) string {
	t.Helper()
	message, err := interp.New(s).Decode(from, data)
	require.NoError(t, err)
	return message.Packet.Name
}

func TestAnImporterHoldsOnlyWhatItNeeds(t *testing.T) {
	s, err := importing(`
import: base.yaml
structs: {Point: {fields: [y: u16]}}
packets:
  Ask:
    from: client
    frame: base.extended
    opcode: 0x70
    fields: [to: base.Direction, theirs: base.Point, ours: Point, port: base.Port, {if: to == base.Direction.south, then: [n: u8]}]
    examples:
      - {bytes: BF 0C 70 01 0100 02 0003 0400 05, value: {to: south, theirs: {x: 1, z: 2}, ours: {y: 3}, port: 4, n: 5}}
      - {bytes: BF 0A 70 00 0000 0000 0000, context: {client: 6.0, unread: true}}
`, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"Ask"}, model.Names(s.Packets))
	assert.Equal(t, []string{"base_Point", "Point"}, model.Names(s.Structs))
	assert.Equal(t, []string{"Direction"}, model.Names(s.Enums))
	assert.Equal(t, []string{"client"}, model.Names(s.Context))
	assert.Equal(t, "base.Walk", decodedName(t, s.WithImports, model.FromClient, 2, 3, 1))
	assert.Equal(t, "base.Other", decodedName(t, s.WithImports, model.FromClient, 0xBF, 3, 0x71))
	assert.Equal(t, "Ask", decodedName(t, s.WithImports, model.FromClient, s.Packets[0].Examples[0].Bytes...))
}

func TestATakenHeaderNeedsReplaces(t *testing.T) {
	for packet, want := range map[string]string{
		"frame: base.main, opcode: 2":                           "the header of A is taken by base.Walk on line 16 of base.yaml; choose another, or say `replaces: base.Walk`",
		"frame: base.extended, opcode: 6":                       "taken by base.Party",
		"frame: base.main, opcode: 0xBF":                        "taken by base.Party",
		"frame: longer, opcode: 1":                              "taken by base.Walk",
		"frame: base.extended, opcode: else":                    "",
		"frame: base.extended, opcode: 6, replaces: base.Walk":  "taken by base.Party",
		"frame: base.extended, opcode: 6, replaces: base.Party": "",
		"frame: base.extended, opcode: 6, replaces: Party":      `did you mean "base.Party"?`,
		"frame: extended, opcode: 7":                            `did you mean "base.extended"?`,
		"frame: uo.extended, opcode: 7":                         "no protocol named uo is under `import`",
		"frame: base.main, opcode: 9, fields: [a: base.Walk]":   "base.Walk is an imported packet",
	} {
		_, err := importing(`
import: [base.yaml]
frames: {longer: [id: {type: u8, const: 2}, length: {type: u8, role: length}, sub: {type: u8, role: opcode}]}
packets: {A: {from: client, `+packet+`}}`, nil)
		if want == "" {
			assert.NoError(t, err, packet)
		} else {
			assert.ErrorContains(t, err, want, packet)
			assert.Len(t, err, 1, packet)
		}
	}
}

func TestAReplacedPacketStaysOnTheOtherSide(t *testing.T) {
	s, err := importing("import: base.yaml\npackets: {Run: {from: client, frame: base.main, opcode: 2, replaces: base.Walk}}", nil)
	require.NoError(t, err)
	assert.Equal(t, "Run", decodedName(t, s.WithImports, model.FromClient, 2, 2))
	assert.Equal(t, "base.Walk", decodedName(t, s.WithImports, model.FromServer, 2, 3, 0))
}

func TestErrorsOfImportsNameTheFileAndLine(t *testing.T) {
	const head = "pktgen: 1\nprotocol: other\n"
	for other, want := range map[string]string{
		head + "import: missing.yaml":                      "other.yaml:3:9: cannot read missing.yaml",
		head + "import: [main.yaml]":                       "other.yaml:3:10: this import closes a cycle (main.yaml > other.yaml > main.yaml)",
		head + "import: other.yaml":                        "other.yaml:3:9: this import closes a cycle (other.yaml > other.yaml)",
		head + "structs: {A: {fields: [a: u77]}}":          "other.yaml:3:27: unknown type",
		head + "encoding: msgpack":                         "main.yaml:3:21: other is a msgpack schema, and main is a binary one",
		head + "context: {client: {type: u8, default: 1}}": "other.yaml:3:11: the context client has another type on line 6 of base.yaml",
		"pktgen: 1\nprotocol: base":                        "main.yaml:3:21: other.yaml has the protocol name base, which is taken on line 3 of base.yaml",
	} {
		_, err := importing("import: [base.yaml, other.yaml]", nil, "other.yaml", other)
		assert.ErrorContains(t, err, want)
		assert.Len(t, err, 1, other)
	}
}

func TestAlsoAddsASchemaThatImportsTheMainOne(t *testing.T) {
	s, err := importing("frames: {main: [id: {type: u8, role: opcode}]}\npackets: {A: {from: both, opcode: 1}, B: {from: both, opcode: 2}}",
		[]string{"shard.yaml"}, "shard.yaml", "pktgen: 1\nprotocol: shard\nimport: main.yaml\npackets: {C: {from: both, opcode: 2, replaces: main.B}}")
	require.NoError(t, err)
	assert.Equal(t, "A", decodedName(t, s.WithImports, model.FromClient, 1))
	assert.Equal(t, "shard.C", decodedName(t, s.WithImports, model.FromClient, 2))
}

func TestAMessagePackImportKeepsItsUnionKeys(t *testing.T) {
	const other = "pktgen: 1\nprotocol: other\nencoding: msgpack\nkeys: names\nstructs: {S: {fields: [a: u8]}}\npackets: {P: {from: both, opcode: 1}}"
	main := func(more string) string {
		return "encoding: msgpack\nimport: other.yaml\npackets: {A: {from: both, opcode: 1, fields: [s: other.S]" + more + "}}"
	}
	_, err := importing(main(""), nil, "other.yaml", other)
	assert.ErrorContains(t, err, "the opcode of A is taken by other.P")
	s, err := importing(main(", replaces: other.P"), nil, "other.yaml", other)
	require.NoError(t, err)
	assert.Equal(t, "A", decodedName(t, s.WithImports, model.FromClient, 0x92, 1, 0x91, 0x81, 0xA1, 'a', 7))
}
