package check

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

var update = flag.Bool("update", false, "rewrite testdata/*.want")

const preamble = `
pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
`

func run(text string) (*model.Schema, error) {
	var diags diag.List
	s := Schema("test.yaml", []byte(text), &diags)
	return s, diags.Err()
}

func mustRun(t *testing.T, text string) *model.Schema {
	t.Helper()
	s, err := run(text)
	require.NoError(t, err)
	return s
}

// Each .want file is all that one run reports, so a missing error and a needless one both fail.
func TestEveryErrorIsReportedInOneRun(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			var diags diag.List
			assert.Nil(t, Schema(filepath.Base(file), text, &diags))
			var got strings.Builder
			for _, d := range diags.All() {
				fmt.Fprintf(&got, "%d:%d: %s\n", d.Pos.Line, d.Pos.Col, d.Message)
			}
			wantFile := strings.TrimSuffix(file, ".yaml") + ".want"
			if *update {
				require.NoError(t, os.WriteFile(wantFile, []byte(got.String()), 0o644))
			}
			want, err := os.ReadFile(wantFile)
			require.NoError(t, err)
			assert.Equal(t, string(want), got.String())
		})
	}
}

func TestWholeFileErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "this is not a schema",
		"- a":                               "this is not a schema",
		"protocol: a":                       "a schema needs `pktgen`",
		"pktgen: 1":                         "a schema needs `protocol`",
		"pktgen: 2\nnovelty: 1":             "this schema has format 2, and this pktgen reads format 1",
		"pktgen: 1\nprotocol: ../up":        `"../up" cannot name a protocol`,
		"pktgen: 1\nencoding: messagepack":  "expected binary or msgpack",
		"pktgen: 1\nprotocol: a\nPackets: ": `did you mean "packets"?`,
		"pktgen: 1\nprotocol: a\npackets: {A: {from: both, opcode: 1}}": "a binary schema needs `frames`",
	} {
		s, err := run(text)
		assert.Nil(t, s, text)
		assert.ErrorContains(t, err, want, text)
	}
}

// lines returns line(0) to line(n-1), one to a line.
func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	chain := func(n int, fields string) string {
		return "structs:\n  S0: {fields: [a: u8]}\n" + lines(n, func(i int) string {
			return fmt.Sprintf("  S%d: {fields: [%s]}", i+1, strings.ReplaceAll(fields, "@", fmt.Sprint("S", i)))
		})
	}
	condition := func(text string) string {
		return "structs: {S: {fields: [a: u8, {if: " + text + ", then: []}]}}"
	}
	manyPackets := "packets:\n" + lines(100, func(i int) string { return fmt.Sprintf("  P%d: {from: both, opcode: %d, fields: [a: S12]}", i, i) })
	contexts := "context:\n" + lines(11, func(i int) string { return fmt.Sprintf("  c%d: {type: bool, default: true}", i) }) +
		"structs:\n  S:\n    fields:\n" + lines(11, func(i int) string { return fmt.Sprintf("    - {if: c%d, then: []}", i) })
	wide := "structs:\n  S:\n    fields:\n    - k: u16\n    - switch: k\n      cases:\n" +
		lines(600, func(i int) string { return fmt.Sprintf("        %d: [f%d: u8]", i, i) })
	for want, text := range map[string]string{
		"lack each other's fields more than":      wide,
		"S32 nests structs more than 32 deep":     chain(500, "a: @"),
		"S13 expands to more than 16384 fields":   chain(100, "a: @, b: @"),
		"S2 expands to more than 262144 values":   chain(30, "a: {list: @, count: 65535}"),
		"the packets together expand to more":     chain(12, "a: @, b: @") + manyPackets,
		"a condition nests at most 32 deep":       condition(strings.Repeat("(", 40) + "a" + strings.Repeat(")", 40)),
		"a condition has at most 512":             condition(strings.Repeat("a or ", 100000) + "a"),
		"S has more than 1024 layouts by context": contexts,
	} {
		_, err := run(preamble + text)
		assert.ErrorContains(t, err, want)
		assert.Len(t, err, 1, want)
	}
}

func TestConditionsResolve(t *testing.T) {
	for written, want := range map[string]string{
		"flags & bold":                  "flags & bold != 0",
		"flags & 3 == 1":                "flags & 0x3 == bold",
		"0x80 & a != 0":                 "a & 0x80 != 0",
		"3 < a":                         "a > 3",
		"key == serial":                 "key == serial",
		"serial == key":                 "key == serial",
		"key == Key.graphic":            "key == graphic",
		"a == Key.serial":               "a == 1",
		"key == 1":                      "key == serial",
		"not a == 1 and on or a > wide": "not (a == 1) and on or a > wide",
		"not (a > 1 or on == false)":    "not (a > 1 or not on)",
		"on and (a or wide)":            "on and (a != 0 or wide != 0)",
		"7.10 <= client":                "client >= 7.10.0.0",
		"client < 5.0.0a":               "client < 5.0.0.1",
	} {
		s := mustRun(t, preamble+`
context: {client: {type: version, default: 7.0}}
enums: {Key: {type: u8, values: {graphic: 0, serial: 1}}}
flags: {Style: {type: u8, values: {bold: 1}}}
structs:
  S:
    fields: [a: u8, wide: i32, on: bool, key: Key, serial: u32, flags: Style, {if: "`+written+`", then: []}]
`)
		items := s.Structs[0].Items
		assert.Equal(t, want, items[len(items)-1].(*model.Choice).Arms[0].When.String(), written)
	}
}

func TestSlipsInConditionsAreRefused(t *testing.T) {
	for written, want := range map[string]string{
		"on or a == 1 or on":             "`on` is tested twice",
		"not (on == true) or on != true": "`not on` is tested twice",
		"a < 3 and not a >= 3":           "`a < 3` is tested twice",
		"on or (a == 1 and a == 2)":      "`a == 1` and `a == 2` never both hold",
		"not (a == 1 and on and a == 2)": "one of `a != 1` and `a != 2` always holds",
	} {
		_, err := run(preamble + "structs: {S: {fields: [a: u8, on: bool, {if: " + written + ", then: []}]}}")
		assert.ErrorContains(t, err, want)
	}
}

func TestInPlaceStructsCaptureTheInnermostName(t *testing.T) {
	s := mustRun(t, preamble+`
structs:
  Outer:
    fields:
      - far: bool
      - near: bool
      - middle:
          type: Middle
          fields:
            - near: bool
            - inner: {type: Inner, fields: [{if: far and near, then: [x: u8]}]}
`)
	require.Equal(t, []string{"Inner", "Middle", "Outer"}, model.Names(s.Structs))
	inner, middle, outer := s.Structs[0], s.Structs[1], s.Structs[2]
	assert.Equal(t, []*model.Member{outer.Member("far"), middle.Member("near")}, inner.Captures)
	assert.Equal(t, []*model.Member{outer.Member("far")}, middle.Captures)
	assert.Empty(t, outer.Captures)
}

func TestSizesFollowTheContext(t *testing.T) {
	s := mustRun(t, `
pktgen: 1
protocol: test
context: {client: {type: version, default: 7.0}}
frames: {main: [id: {type: u8, role: opcode}]}
structs:
  Slot: {fields: [serial: u32, {if: client >= 6.0.1.7, then: [grid: u8]}]}
packets:
  Pair: {from: server, opcode: 1, fields: [slots: {list: Slot, count: 2}, {if: client > 7.0.8, then: [_: {type: pad, count: 2}]}]}
  Text: {from: server, opcode: 2, fields: [text: {type: utf16be, count: u8}]}
`)
	pair, text := s.Packets[0].Headers[0], s.Packets[1].Headers[0]
	assert.Equal(t, model.Size{Min: 9, Max: 13}, model.Sizer{}.Packet(pair))
	cases, fixed := pair.FixedSizes(s.DefaultContext())
	require.True(t, fixed)
	assert.Equal(t, "[{client < 6.0.1.7 9} {client < 7.0.8.1 11} {<nil> 13}]", fmt.Sprint(cases))

	assert.Equal(t, model.Size{Min: 2, Max: 512}, model.Sizer{}.Packet(text))
	_, fixed = text.FixedSizes(s.DefaultContext())
	assert.False(t, fixed)
}

func TestAnExampleIsCompletedFromEitherHalf(t *testing.T) {
	s := mustRun(t, preamble+`
packets:
  A: {from: server, opcode: 1, fields: [a: u8], examples: [value: {a: 7}, bytes: 01000408]}
`)
	examples := s.Packets[0].Examples
	assert.Equal(t, []byte{1, 0, 4, 7}, examples[0].Bytes)
	assert.Equal(t, []model.Value{model.Uint(8)}, examples[1].Value.Members)
}

func TestAPacketWithACyrillicNameMayHaveTwoFrames(t *testing.T) {
	s := mustRun(t, preamble+`  old: [id: {type: u8, const: 0xFC}, command: {type: u8, role: opcode}]
packets:
  Привет: {from: server, frame: [main, old], opcode: 1}
`)
	assert.Equal(t, []string{"main", "old"}, model.Names(s.Enums[0].Members))
}
