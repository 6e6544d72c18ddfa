package csharp

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

const helpersSchema = `
pktgen: 1
protocol: helpers
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
packets:
  Zipped: {from: client, opcode: 0, fields: [{zlib: u32, fields: [data: {type: bytes, until: end}]}]}
  Ascii: {from: client, opcode: 1, fields: [text: {type: ascii, until: end}]}
  Cyrillic: {from: client, opcode: 2, fields: [text: {type: cp1251, until: end}]}
  Western: {from: client, opcode: 3, fields: [text: {type: cp1252, until: end}]}
  Utf8: {from: client, opcode: 4, fields: [text: {type: utf8, until: end}]}
  Utf16: {from: client, opcode: 5, fields: [text: {type: utf16be, until: end}]}
`

const oneByteSchema = "{pktgen: 1, protocol: tiny, frames: {main: [id: {type: u8, role: opcode}]}, packets: {One: {from: both, opcode: 1, fields: [n: u8]}}}"

const datagramSchema = `
pktgen: 1
protocol: gram
datagram: true
frames: {main: {fields: [id: {type: u8, role: opcode}], trailer: [first: {type: u16, const: 1}, second: {type: u8, const: 2}]}}
packets: {Rest: {from: both, opcode: 1, fields: [rest: {type: bytes, until: end}]}}
`

const chunksSchema = `
pktgen: 1
protocol: chunks
frames: {main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]}
structs:
  Slot: {fields: [used: bool, {if: used, then: [a: u64, b: u64, name: ascii, note: ascii]}]}
  Chunk: {fields: [{size: u16, fields: [{zlib: u32, fields: [slots: {list: Slot, count: u32}]}]}]}
packets:
  Chunks: {from: client, opcode: 1, fields: [chunks: {list: Chunk, count: u8}]}
`

// inflationBomb has a packet of 4 KB whose chunks each fit the budget, but not together.
func inflationBomb(t *testing.T) script {
	const slots, chunks = 500_000, 8
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	_, _ = w.Write(append(binary.BigEndian.AppendUint32(nil, slots), make([]byte, slots)...))
	require.NoError(t, w.Close())
	chunk := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16(nil, uint16(4+stream.Len())), 4+slots)
	packet := helpersPacket(1, append([]byte{chunks}, bytes.Repeat(append(chunk, stream.Bytes()...), chunks)...))
	s := script{schema: checkedSchema(t, chunksSchema)}
	s.add("decode", model.FromClient, nil, fmt.Sprintf(" %X", packet), "a bad value in a later chunk").also =
		regexp.MustCompile(`^error BadValue\|Chunks\|chunks\[[1-3]\]\.slots\|\d+$`).MatchString
	return s
}

func TestShardAwkwardNamesAndHandWrittenDecoders(t *testing.T) {
	t.Parallel()
	awkward := script{schema: schemaAt(t, "testdata/shard/awkward.yaml")}
	awkward.selfTest()
	awkward.exerciseAll(200)
	helpers := script{schema: checkedSchema(t, helpersSchema)}
	addTextExchanges(&helpers)
	addZlibExchanges(t, &helpers)
	constructs, oneByte := script{schema: schemaAt(t, "testdata/shard/constructs.yaml")}, checkedSchema(t, oneByteSchema)
	constructs.selfTest()
	constructs.exerciseAll(400)
	bomb, datagram := inflationBomb(t), script{schema: checkedSchema(t, datagramSchema)}
	for size := range 5 {
		datagram.decodeAs(nil, datagram.schema.Packets[0], []byte{1, 0, 1, 2}[:size])
	}
	eachTarget(t, func(t *testing.T, shard testShard) {
		build := shard.driverBuild(t, awkward.schema, helpers.schema, constructs.schema, oneByte, bomb.schema, datagram.schema)
		// The options give one more copy, in the shard's own namespace, that a script uses.
		options := gen.Options{Namespace: "Server.Network", Prefix: "Моя_", Packets: []string{"Header"}, SelfTest: true}
		build.Files = append(build.Files, shard.generate(t, awkward.schema, options)...)
		build.Files = append(build.Files, gen.File{Name: "Use.cs", Content: []byte(
			"public class Use { public object Row = new Server.Network.Моя_Header { R = new Server.Network.Моя_Row[2] }; }")})
		runExchanges(t, shard.toolchain.Compile(t, build), shard.answerable(slices.Concat(awkward.exchanges, helpers.exchanges, constructs.exchanges, bomb.exchanges, datagram.exchanges)))
	})
}

func TestShardStructsAndGrowableListsAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	holders := script{schema: schemaAt(t, "testdata/shard/holders.yaml")}
	holders.selfTest()
	holders.exerciseAll(400)
	eachTarget(t, func(t *testing.T, shard testShard) {
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, holders.schema)), shard.answerable(holders.exchanges))
	})
}

func helpersPacket(opcode int, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{byte(opcode)}, uint32(5+len(body))), body...)
}

// addTextExchanges tries every byte, and the edges of UTF-8 and UTF-16, in every charset.
func addTextExchanges(s *script) {
	bodies := strings.Fields("\xC0\x80 \xC2\x80 \xDF\xBF \xE0\x9F\xBF \xE0\xA0\x80 \xED\xA0\x80 \xEF\xBB\xBFa \xEF\xBF\xBD \xEF\xBF\xBF \xE2\x82 " +
		"\xF0\x8F\xBF\xBF \xF0\x90\x80\x80 \xF4\x8F\xBF\xBF \xF4\x90\x80\x80 \xD8\x01 \xDC\x01\xD8\x01 \xDB\xFF\xDF\xFF \xFE\xFF \xFF\xFE")
	for b := range 256 {
		bodies = append(bodies, string([]byte{byte(b)}))
	}
	for opcode, packet := range s.schema.Packets[1:] {
		for _, body := range bodies {
			s.decodeAs(nil, packet, helpersPacket(opcode+1, []byte(body)))
			s.encode(nil, packet, &model.StructValue{Members: []model.Value{model.TextValue(body)}})
		}
		for _, r := range slices.Concat(model.CP1251.HighHalf()[:], model.CP1252.HighHalf()[:]) {
			s.encode(nil, packet, &model.StructValue{Members: []model.Value{model.TextValue(string(r))}})
		}
	}
}

// addZlibExchanges tries stored, fixed and dynamic blocks, whole and damaged.
func addZlibExchanges(t *testing.T, s *script) {
	r, packet := rand.New(rand.NewPCG(3, 0)), s.schema.Packets[0]
	for _, size := range []int{0, 1, 20, 300, 2000, 70_000} {
		var data []byte
		for len(data) < size {
			if start := r.IntN(len(data) + 1); r.IntN(3) == 0 {
				data = append(data, data[start:min(len(data), start+r.IntN(300))]...)
			}
			data = append(data, byte(r.NormFloat64()*8))
		}
		s.encode(nil, packet, &model.StructValue{Members: []model.Value{model.BytesValue(data)}})
		for _, level := range []int{zlib.NoCompression, zlib.HuffmanOnly, zlib.BestSpeed, zlib.BestCompression} {
			var stream bytes.Buffer
			w, err := zlib.NewWriterLevel(&stream, level)
			require.NoError(t, err)
			_, _ = w.Write(data)
			require.NoError(t, w.Close())
			length := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
			s.decodeAs(nil, packet, helpersPacket(0, slices.Concat(length, stream.Bytes())))
			for i := 0; i < 60 && size <= 2000; i++ {
				s.decodeAs(nil, packet, helpersPacket(0, slices.Concat(length, sample.Damage(r, stream.Bytes()))))
			}
		}
	}
}

func TestShardSelfTestNoticesAFault(t *testing.T) {
	t.Parallel()
	schema := builtInSchema(t, "orion")
	files, err := RunUO(schema, gen.Options{Packets: []string{"ManageOption"}, SelfTest: true})
	require.NoError(t, err)
	for i := range files {
		files[i].Content = bytes.Replace(files[i].Content, []byte("Put32(b, at, 0xBF000BFA)"), []byte("Put32(b, at, 0xFA0B00BF)"), 1)
	}
	main := "class P { static void Main() { System.Console.Write(Pktgen.OrionPacketSelfTest.Run(System.Console.Out) > 0); } }"
	shard := testShard{target: codec.RunUO, toolchain: cstest.Mono(t)}
	build := shard.build(t, append(files, gen.File{Name: "P.cs", Content: []byte(main)})...)
	assert.Regexp(t, `(?s)^OrionManageOption, .*: encoding gave FA-0B-00-BF-CE.*failed\s+True$`, shard.toolchain.Compile(t, build).Run(t, nil))
}

func TestShardRunUOCodecNeedsNoShard(t *testing.T) {
	t.Parallel()
	files, err := RunUO(builtInSchema(t, "uo"), gen.Options{Packets: []string{"Drop", "DropAccepted"}})
	require.NoError(t, err)
	files = slices.DeleteFunc(files, func(f gen.File) bool { return !regexp.MustCompile(`Types|Codec|Support`).MatchString(f.Name) })
	main := "class P { static void Main() { System.Console.Write(Pktgen.UoPacketCodec.Encode(new Pktgen.UoDrop()).Length); } }"
	build := cstest.Build{Files: append(files, gen.File{Name: "P.cs", Content: []byte(main)}), LangVersion: "4"}
	assert.Equal(t, "15", cstest.Mono(t).Compile(t, build).Run(t, nil))
}

func TestShardRefusesBadOptions(t *testing.T) {
	schema := checkedSchema(t, "{pktgen: 1, protocol: chat, frames: {main: [id: {type: u8, role: opcode}]}, packets: {State: {from: server, opcode: 1}, PacketState: {from: client, opcode: 2}}}")
	for want, options := range map[string]gen.Options{
		`the prefix "1x" cannot start a C# name`:           {Prefix: "1x"},
		`"My..Shard" is not a C# namespace`:                {Namespace: "My..Shard"},
		`chat has no packet "Stat"; did you mean "State"?`: {Packets: []string{"Stat"}},
		"are both PacketPacketState in C#":                 {Prefix: "Packet"},
	} {
		_, err := ModernUO(schema, options)
		assert.ErrorContains(t, err, want)
	}
	_, err := RunUO(builtInSchema(t, "deathroom"), gen.Options{})
	assert.ErrorContains(t, err, "target runuo needs a binary schema")
}

func TestShardCommentsSayWhenAMemberIsSent(t *testing.T) {
	schema := checkedSchema(t, `
pktgen: 1
protocol: notes
frames:
  main: [id: {type: u8, role: opcode}]
packets:
  Shape:
    from: server
    opcode: 1
    fields:
      - kind: u8
      - filled: bool
      - switch: kind
        cases:
          1: [radius: u8, hue: u8]
          2: [{if: filled, then: [radius: u8], else: [width: u8]}, hue: u8]
        else: [other: u8, hue: u8]
`)
	const only, unset = "Sent only if ", "; otherwise leave it unset."
	notes := map[string]string{}
	for _, m := range schema.Packets[0].Members {
		notes[m.Name] = codec.SendingNote(model.SentWhen(schema.Packets[0].Items)[m])
	}
	assert.Equal(t, map[string]string{
		"kind": "", "filled": "", "hue": "",
		"radius": only + "kind == 1 or kind == 2 and filled" + unset,
		"width":  only + "kind == 2 and not filled" + unset,
		"other":  only + "kind != 1 and kind != 2" + unset,
	}, notes)

	files, err := ModernUO(schema, gen.Options{})
	require.NoError(t, err)
	assert.Contains(t, string(files[0].Content), "<summary>"+notes["width"]+"</summary>")
	assert.Contains(t, string(files[2].Content), `<param name="width">`+notes["width"]+"</param>")
}

func TestShardKnowsTheLengthOfEachHuffmanCode(t *testing.T) {
	source, err := os.ReadFile("internal/codec/support/Writer.cs")
	require.NoError(t, err)
	var want string
	for b := range 256 {
		// Eight codes take as many bytes as one takes bits, and the end code takes one more.
		want += fmt.Sprintf("%X", len(huffman.Encode(nil, bytes.Repeat([]byte{byte(b)}, 8)))-1)
	}
	assert.Equal(t, want, string(bytes.Join(regexp.MustCompile(`[0-9AB]{64}`).FindAll(source, -1), nil)))
}

func TestEachSideKeepsToItsOwnHeader(t *testing.T) {
	t.Parallel()
	s := script{schema: schemaAt(t, "../golang/internal/outputtest/testdata/sidestest/schema.yaml")}
	s.selfTest()
	s.exerciseAll(200)
	eachTarget(t, func(t *testing.T, shard testShard) {
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, s.schema)), shard.answerable(s.exchanges))
	})
}
