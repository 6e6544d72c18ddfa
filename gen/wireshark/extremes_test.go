package wireshark_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

// extreme is a schema that goes past one of Lua's limits if it is written out plainly, and good packets from the client besides its examples.
type extreme struct {
	name, text string
	packets    []string
}

// series joins n copies of a format, which may use the copy's index as #.
func series(n int, format, between string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, between)
}

func nest(n int, start, middle, end string) string {
	return series(n, start, "") + middle + strings.Repeat(end, n)
}

const plainFrame = "frames: {main: [id: {type: u8, role: opcode}]}\n"

func onePacket(fields string) string {
	return plainFrame + "packets: {P: {from: client, opcode: 1, fields: [" + fields + "]}}\n"
}

// sizes returns n size blocks around one byte.
func sizes(n int) string {
	var b []byte
	for ; n > 0; n-- {
		b = append(b, byte(n))
	}
	return string(b) + "\x07"
}

// ring returns n structs with the same fields, in which @ is the next struct.
func ring(n int, fields string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "  S%d: {fields: [%s]}\n", i, strings.ReplaceAll(fields, "@", fmt.Sprint("S", (i+1)%n)))
	}
	return "structs:\n" + text.String()
}

// Their nesting is about as deep as check allows.
func extremes() []extreme {
	zeros := func(n int) string { return string(make([]byte, n)) }
	return []extreme{
		{"size blocks", onePacket(nest(47, "{size: u8, fields: [", "x: u8", "]}")), []string{"\x01" + sizes(47)}},
		{"bits blocks", onePacket(nest(23, "{bits: lsb, fields: [a#: u3, {bits: msb, fields: [b#: u3, ", "x: u9", "]}]}")), []string{"\x01" + strings.Repeat("\xA5", 47)}},
		{"a tree in bits", "structs: {N: {maxDepth: 1000, fields: [more: bool, {if: more, then: [next: {list: N, count: u1}]}]}}\n" + onePacket("{bits: msb, fields: [root: N]}"),
			[]string{"\x01" + strings.Repeat("\xFF", 249) + "\xFC"}},
		{"ifs", onePacket("a: u8, " + nest(47, "{if: a > #, then: [", "x: u8", "]}")), []string{"\x01\x05", "\x01\xFF\x07"}},
		{"switches", onePacket(nest(31, "k#: u8, {switch: k#, cases: {0: [", "x: u8", "]}}")), []string{"\x01" + zeros(32)}},
		{"blocks after many fields", onePacket(series(48, "a#: u8, ", "") + "{size: u8, fields: [" + series(48, "b#: u8, ", "") + "{if: a0 == 0, then: [" +
			series(48, "c#: u8, ", "") + "{if: a1 == 0, then: [" + series(48, "d#: u8, ", "") + "{if: a2 == 0, then: [" + series(48, "e#: u8", ", ") + "]}]}]}]}"),
			[]string{"\x01" + zeros(48) + "\xC0" + zeros(192)}},
		{"lists", "types: {T: " + nest(30, "{count: u8, list: ", "u8", "}") + "}\n" + onePacket("x: "+nest(94, "{count: u8, list: ", "T", "}")),
			[]string{"\x01" + strings.Repeat("\x01", 125)}},
		{"maps", "encoding: msgpack\ntypes: {T: " + nest(30, "{map: u8, to: ", "u8", "}") + "}\npackets: {P: {from: client, opcode: 1, fields: [x: " + nest(94, "{map: u8, to: ", "T", "}") + "]}}",
			[]string{"\x92\x01\x91" + strings.Repeat("\x81\x01", 124) + "\x07"}},
		{"masks", onePacket("a: u8, b: u8, {if: a" + strings.Repeat(" & b", 255) + ", then: [x: u8]}"), []string{"\x01\x03\x04", "\x01\x03\x02\x07"}},
		{"a long formula", onePacket("a: u8, xs: {list: u8, count: a" + strings.Repeat(" + a - 1", 127) + "}"), []string{"\x01\x01\x07"}},
		{"many uses of a large union", "unions: {U: {tag: u16, cases: {" + series(300, "#: S#", ", ") + "}}}\nstructs: {" + series(300, "S#: {fields: [x: u8]}", ", ") + "}\n" +
			onePacket("first: U, "+series(20, "u#: {list: U, count: u8}", ", ")), []string{"\x01\x01\x2B\x07" + zeros(19) + "\x01\x00\x05\x08"}},
		{"a tree of unions", "unions: {U: {tag: u8, cases: {0: Leaf, 1: N}}}\nstructs: {Leaf: {fields: []}, N: {maxDepth: 1000, fields: [next: {type: U, nullable: true}]}}\n" + onePacket("root: N"),
			[]string{"\x01" + strings.Repeat("\x01\x01", 999) + "\x01\x00"}},
		{"a deep condition in blocks", onePacket("a: u8, " + nest(46, "{if: a > #, then: [", "{if: "+nest(16, "not (a == 1# or ", "a == 200", ")")+", then: [x: u8]}", "]}")),
			[]string{"\x01\xC8\x07", "\x01\xC9"}},
		{"values of one case", onePacket("a: u32, {switch: a, cases: {'" + series(40000, "#", ",") + "': [x: u8]}, else: []}"),
			[]string{"\x01\x00\x00\x9C\x3F\x07", "\x01\x00\x00\x9C\x40"}},
		{"cases", onePacket("a: u16, " + series(14, "{switch: a, cases: {"+series(9999, "#: []", ", ")+"}, else: []}", ", ") + ", x: u8"),
			[]string{"\x01\x27\x0E\x07"}},
		{"varints in a header", "frames: {main: [" + series(250, "v#: {type: u32, stored: varint}, ", "") + "id: {type: u8, role: opcode}]}\npackets: {P: {from: client, opcode: 1, fields: [x: u8]}}",
			[]string{zeros(250) + "\x01\x07"}},
		{"every part of the reader", `import: uo
context: {mode: {type: u8, default: 0, max: 9}}
types: {Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}}
frames: {own: {fields: [id: {type: u8, const: 0xFD}, n: {type: u8, role: length}, sub: {type: u8, role: opcode}], trailer: [sum: {type: u8, checksum: sum8}]}}
packets:
  Plain: {from: client, frame: own, opcode: 1, sets: {mode: x}, fields: [x: {type: Char, nullable: true}], examples: [{value: {x: 7}}]}
  Deep: {from: client, frame: own, opcode: 2, examples: [{value: {x: 7}}], fields: [` +
			nest(23, "{size: u8, fields: [", "{zlib: u32, fields: ["+nest(23, "{size: u8, fields: [", "x: u8", "]}")+"]}", "]}") + "]}", nil},
		{"a ring of structs with many blocks", "context: {v: {type: u8, default: 0}}\n" + ring(1000, "_: {type: u8, const: 0}, "+nest(46, "{if: v > #, then: [", "next: {list: @, count: u8}", "]}")) + onePacket("s: S0, x: u8"),
			[]string{"\x01\x00\x07"}},
		{"a long ring of structs", "encoding: msgpack\n" + ring(6000, "next: "+nest(17, "{map: u8, to: ", "@", "}")) + "packets: {P: {from: client, opcode: 1, fields: [s: S0]}}",
			[]string{"\x92\x01\x91\x91\x80"}},
	}
}

func (x extreme) subject(t *testing.T) subject {
	s := checked(t, "pktgen: 1\nprotocol: extreme\n"+x.text)
	sub, packets := subject{codec: interp.New(cmp.Or(s.WithImports, s))}, slices.Clone(x.packets)
	for _, p := range s.Packets {
		for _, example := range p.Examples {
			packets = append(packets, string(example.Bytes))
		}
	}
	require.NotEmpty(t, packets)
	for _, packet := range packets {
		_, err := sub.codec.Decode(client, []byte(packet))
		require.NoError(t, err)
		sub.datagrams = append(sub.datagrams, datagram{client, []byte(packet), false}, datagram{client, []byte(packet[:len(packet)-1]), true})
	}
	return sub
}

func TestWhatCheckAcceptsLoadsAndRuns(t *testing.T) {
	for _, x := range extremes() {
		t.Run(x.name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("starts tshark and lua5.4")
			}
			x.subject(t).tryInBoth(t)
		})
	}
}

// One tree of the greatest depth fits on the stack, so this has a second in the last node of the first.
func TestAPacketTooDeepForLuasStackIsReported(t *testing.T) {
	luatest.Need(t, "tshark")
	const levels, blocks = 1000, 46
	tree := func(name, fields string) string {
		return fmt.Sprintf("  %s: {maxDepth: %d, fields: [%s]}\n", name, levels, nest(blocks, "{size: u32, fields: [", fields, "]}"))
	}
	s := checked(t, "pktgen: 1\nprotocol: deep\nstructs:\n"+tree("Inner", "kids: {list: Inner, until: end}")+
		tree("Outer", "kids: {list: Outer, count: u8}, rest: {list: Inner, until: end}")+onePacket("t: Outer"))
	var packet []byte // backwards, since a size comes before what it measures
	for level := range 2 * levels {
		if level >= levels {
			packet = append(packet, byte(min(level-levels, 1)))
		}
		for range blocks {
			packet = binary.LittleEndian.AppendUint32(packet, uint32(len(packet)))
		}
	}
	packet = append(packet, 1)
	slices.Reverse(packet)
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	sent := c.Handshake(1)
	for part := range slices.Chunk(packet, 60000) {
		sent = append(sent, c.Segment(client, part))
	}
	load := "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{7000}})
	shown := luatest.Tshark(t, luatest.Save(t, "deep.pcap", pcaptest.File{}.Bytes(sent...)), "-X", load, "-T", "fields", "-e", "_ws.expert.message")
	assert.Contains(t, shown, "too long: it nests deeper than Lua can follow")
}
