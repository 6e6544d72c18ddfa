package check

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// sizes checks what the size function gives for some hex, where 0 stands for an unknown opcode that ends the stream.
func sizes(t *testing.T, codec interp.Codec, want map[string]int) {
	t.Helper()
	for text, size := range want {
		data, err := interp.ParseHex(text)
		require.NoError(t, err)
		got, err := codec.NextSize(model.FromServer, data)
		assert.Equal(t, size, got, text)
		if size == 0 {
			assert.ErrorContains(t, err, "unknown opcode", text)
		}
	}
}

func TestAnUnknownOpcodeHasASizeIfEveryFrameThatFitsHasALength(t *testing.T) {
	sizes(t, interp.New(mustRun(t, `
pktgen: 1
protocol: test
frames:
  fixed: [id: {type: u8, role: opcode}]
  trade: [id: {type: u8, const: 0x6F}, length: {type: u8, role: length}, command: {type: u8, role: opcode}]
  magic: [id: {type: u8, const: 0xBF}, length: {type: u8, role: length, of: body}, magic: {type: u8, const: 0xFA}, command: {type: u8, role: opcode}]
packets:
  A: {from: server, frame: fixed, opcode: 1}
  B: {from: server, frame: trade, opcode: 1}
  C: {from: server, frame: magic, opcode: 1}
`)), map[string]int{"01": 1, "02 05": 0, "6F 05 09": 5, "BF 05 FA 09": 9, "BF 05 00 09": 0})
}

func TestEachStateMayHaveItsOwnFrame(t *testing.T) {
	codec := interp.New(mustRun(t, `
pktgen: 1
protocol: test
context: {state: {type: u8, default: 0}}
frames:
  plain: [id: {type: u8, role: opcode}]
  long: [length: {type: varint, role: length, of: rest}, id: {type: u32, stored: varint, role: opcode}]
packets:
  Hello: {from: server, frame: plain, opcode: 2, when: state == 0, examples: [bytes: "02"]}
  Play: {from: server, frame: long, opcode: 300, when: state == 2, examples: [bytes: 02 AC02]}
`))
	sizes(t, codec, map[string]int{"02 AC02": 1, "03": 0})
	codec.Context = model.Context{model.Uint(1)}
	sizes(t, codec, map[string]int{"02 AC02": 0})
	codec.Context = model.Context{model.Uint(2)}
	sizes(t, codec, map[string]int{"02 AC02": 3, "8001 07": 130, "03 AC8200": 4})
}

func TestBitsOfAHeaderAreToldApart(t *testing.T) {
	s := mustRun(t, `
pktgen: 1
protocol: test
endian: little
datagram: true
frames:
  free: [{split: u16, into: [kind: {mask: 0x0FF0, role: opcode}, rest: {mask: [0xF000, 0x000F]}]}]
  exact: [{split: u16, into: [kind: {mask: 0x0FF0, role: opcode}, _: {mask: [0xF000, 0x000F], const: 0x21}]}, _: {type: u8, const: 9}]
packets:
  Free: {from: server, frame: free, opcode: 0xAB, examples: [{bytes: B1 2A, value: {rest: 0x21}}]}
  Exact: {from: server, frame: exact, opcode: 0xAB, examples: [bytes: B1 2A 09]}
  Next: {from: server, frame: free, opcode: 0xAC}
`)
	assert.Equal(t, "Free", decodedName(t, s, model.FromServer, 0xB1, 0x2A))
	assert.Equal(t, "Exact", decodedName(t, s, model.FromServer, 0xB1, 0x2A, 9))
	assert.Equal(t, "Next", decodedName(t, s, model.FromServer, 0xC1, 0x2A))
}

func TestStructsThatHoldEachOtherAreOneCycleInAnyOrder(t *testing.T) {
	const holder, held = "  A: {fields: [bs: {list: B, count: u8}, {if: big, then: [x: u32]}]}\n", "  B: {maxDepth: 5, fields: [n: u16, a: A]}\n"
	for _, structs := range []string{holder + held, held + holder} {
		s := mustRun(t, preamble+"context: {big: {type: bool, default: false}}\nstructs:\n"+structs)
		require.Equal(t, []string{"A", "B"}, model.Names(s.Structs))
		a, b := s.Structs[0], s.Structs[1]
		assert.True(t, a.Deepens(b) && b.Deepens(a))
		assert.Equal(t, 5, a.Cycle.MaxDepth)
		assert.Equal(t, model.Size{Min: 3, Max: model.Unbounded}, b.Size)
		assert.Len(t, b.Breaks, 1)
	}
}

func TestANameOfTheSchemaWinsOverANewWord(t *testing.T) {
	s := mustRun(t, preamble+`
types: {Text: {type: utf8, count: varint}, UnusedCount: {type: varint, max: 9}}
structs:
  u48: {fields: [a: u8]}
  S:
    fields:
      - prefixed: {type: utf8, count: varint}
      - varint: u8
      - aliased: Text
      - apart: {type: utf8, count: varint}
      - own: u48
      - stored: {type: u64, stored: u48}
      - u40: {type: bytes, count: u40}
`)
	var types []string
	for _, member := range s.Structs[1].Members {
		types = append(types, member.Type.String())
	}
	assert.Equal(t, []string{"utf8 (count varint)", "utf8 (count varint)", "utf8 (count varint)", "u48", "u48", "bytes (count u40)"}, types)
	isApart := func(name string) bool { return model.ExtentOf(s.Structs[1].Member(name).Type).Count.Apart }
	assert.Equal(t, []bool{false, false, true}, []bool{isApart("prefixed"), isApart("aliased"), isApart("apart")})
	assert.IsType(t, &model.Struct{}, s.Structs[1].Member("own").Type)
}
