package csharp

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/model"
)

func TestPlainServesAGame(t *testing.T) {
	t.Parallel()
	const unknownInBare = "lost id at offset 1: no packet has this header"
	runGame(t, "chat.yaml", "Chat.cs", map[string][]string{
		"Describes": {
			`ChatSay { Text = "a\"b\u000A", Mood = Glad, At = 1.5, Data = <01 AB>, Tags = ["x", null] }`,
			"ChatSay { Text = null, Mood = Calm, At = 0, Data = null, Tags = null, Loud = false }",
			"ChatSmile { }",
		},
		"RefusesAValueThatHoldsItself": {"BadValue at level 65, 0 bytes written", "True"},
		"GoesOnAfterBadPackets": {
			"ChatSay",
			"skipped Say.text at offset 6: the text is not valid utf8",
			"skipped id at offset 1: no packet has this header",
			"skipped at offset 0: a packet of 20015 bytes is above MaxPacketSize, 100",
			"ChatSay", unknownInBare, unknownInBare,
		},
		"TellsACleanEndFromACut":    {"ChatSay", "end", "ChatSay", "lost at offset 0: the stream ends inside a packet", "True"},
		"FollowsTheContext":         {unknownInBare + "; with Mood = Glad these bytes start Smile", "ChatSmile"},
		"BoundsAPacketWithNoLength": {"lost at offset 0: the packet goes on past MaxPacketSize, 10000", "True"},
		"NeverLooksBack":            {"21008 of 21008, after 21008"},
		"KeepsToTheBudget":          {"skipped Names.names at offset 2: the packet needs more memory than the schema's maxMemory of 1 MiB", "ChatSay"},
		"EncodesWithoutAllocating":  {"0"},
	})
}

func TestPlainIsSafeByDefault(t *testing.T) {
	t.Parallel()
	runGame(t, "shop.yaml", "Shop.cs", map[string][]string{
		"HidesSecrets": {
			`ShopLogin { User = "ann", Password = (hidden), Pin = (hidden) }`,
			"Login.password: the secret does not fit its type, ascii (NUL-terminated)",
			"Login.pin: the secret does not fit its type, u16 (max 9999)",
			"Login.pin at offset 6: the secret does not fit its type, u16 (max 9999)",
		},
		"FillsInTheContext":             {"7.0.0.0", "010200020506", "0102000105"},
		"PassesOverALengthPastItsLimit": {"length at offset 2: a packet of 204 bytes has a length outside 0 to 100", "True", "ShopLogin"},
		"WatchesTheStack":               {"ShopStock", "BadValue BadValue"},
		"HasRoomForTheLargestZlibBlock": {"40"},
	})
}

func TestPlainServesARealTimeGame(t *testing.T) {
	t.Parallel()
	manual := readSource(t, "../../docs/csharp.md")
	conversions := regexp.MustCompile("(?s)```csharp\n([^`]*implicit operator[^`]*)```").FindSubmatch(manual.Content)
	require.NotNil(t, conversions)
	runGame(t, "match.yaml", "Match.cs", map[string][]string{
		"ConvertsVectors":        {"ArenaPlayer { At = ArenaVec3 { X = 1, Y = -2.5, Z = 3 }, Pin = (hidden) }", "1 -2.5 3"},
		"LeavesNoGarbage":        {"0 bytes, True"},
		"SparesItsInput":         {"True"},
		"ChargesWhatItReuses":    {"Delta.players at offset 2: the packet needs more memory than the schema's maxMemory of 1 MiB"},
		"AppliesToSharedObjects": {"8 7 7"},
		"RefusesADifference": {
			"PlayerChanges.at.y: a difference of 500 leads outside -256.00098 to 255.99901",
			"PlayerChanges.pin: the secret does not fit its type, u16 (stored as u14, max 9999)",
			"ArenaPlayer { At = ArenaVec3 { X = 1, Y = 255.9, Z = 0 }, Pin = (hidden) }",
		},
		"ReusesAPacketOfEachType": {"ArenaChat", "True 2", "UnknownOpcode"},
		"KeepsToMaxSize": {
			"waits", "False 3",
			"Snapshot at offset 0: it takes 4096 bytes, and its maxSize is 1200", "True 0",
			"waits", "False 0",
			"ArenaChat", "False 0",
			"waits", "False 49",
			"Chat at offset 0: it goes on past its maxSize, 50", "False 50",
		},
		"NeverLooksBackInBits": {"9004 of 9004, after 9004"},
	}, gen.File{Name: "Conversions.cs", Content: append([]byte("using UnityEngine;\n"), conversions[1]...)})
}

func TestPlainRefusesADiffOfACopy(t *testing.T) {
	t.Parallel()
	files, err := Plain(schemaAt(t, "testdata/plain/match.yaml"), gen.Options{Packets: []string{"Delta"}})
	require.NoError(t, err)
	slip := "class Slip { void Fill(Pktgen.ArenaDelta delta, Pktgen.ArenaPlayer p) => delta.Players[0].Diff(p, p); }"
	files = append(files, gen.File{Name: "Slip.cs", Content: []byte("using Pktgen;\n" + slip)})
	_, err = cstest.Dotnet(t).TryCompile(t, cstest.Build{Files: files, LangVersion: "9", Library: true})
	assert.Regexp(t, `^[^\n]*\nSlip.cs\S+ error CS0206[^\n]*\n[^\n]*\s*$`, err)
}

// runGame builds a program in testdata/plain, and holds each of its scenarios to the lines that it should print.
func runGame(t *testing.T, schema, source string, scenarios map[string][]string, more ...gen.File) {
	files, err := Plain(schemaAt(t, "testdata/plain/"+schema), gen.Options{})
	require.NoError(t, err)
	files = append(slices.Concat(files, more), readSource(t, "testdata/plain/"+source))
	program := cstest.Dotnet(t).Compile(t, cstest.Build{Files: files, LangVersion: "9"})
	for scenario, want := range scenarios {
		got := strings.TrimSpace(strings.ReplaceAll(program.Run(t, nil, scenario), "\r", ""))
		assert.Equal(t, want, strings.Split(got, "\n"), scenario)
	}
}

func TestPlainNeedsOnlyWhatUnityHas(t *testing.T) {
	t.Parallel()
	var files []gen.File
	for _, schema := range []*model.Schema{schemaAt(t, "testdata/shard/constructs.yaml"), schemaAt(t, "testdata/shard/bits.yaml"), schemaAt(t, "testdata/shard/formulas.yaml"), checkedSchema(t, helpersSchema)} {
		output, err := Plain(schema, gen.Options{SelfTest: true})
		require.NoError(t, err)
		files = append(files, output...)
	}
	for _, file := range files {
		assert.NotRegexp(t, `Reflection|typeof|GetType|Activator|dynamic |unsafe `, string(file.Content), file.Name)
	}
	build := cstest.Build{Files: files, LangVersion: "9", Library: true, Flags: []string{"-nullable:enable"}}
	assert.Empty(t, cstest.BeyondNetStandard(t, build))

	later := "class Later { object Hex = System.Convert.ToHexString(new byte[1]); }"
	build.Files = slices.Concat(files, []gen.File{{Name: "Later.cs", Content: []byte(later)}})
	assert.Len(t, cstest.BeyondNetStandard(t, build), 1, "the check notices what only later .NET has")
}

func TestSupportHoldsOnlyWhatIsUsed(t *testing.T) {
	schema := checkedSchema(t, oneByteSchema)
	for name, generate := range map[string]func(*model.Schema, gen.Options) ([]gen.File, error){"runuo": RunUO, "modernuo": ModernUO, "csharp": Plain} {
		files, err := generate(schema, gen.Options{})
		require.NoError(t, err)
		support := files[len(files)-1].Content
		assert.Empty(t, regexp.MustCompile(`Utf8|Cp1251|Zlib|Varint|Crc|Get32|Spend|Search`).FindAllString(string(support), -1), name)
		assert.Less(t, bytes.Count(support, []byte("\n")), 450, name)
		assert.Contains(t, string(support), "TrailingBytes,", "public members stay")
	}
}

func TestOnlyAMethodThatNeedsThePacketsStartKeepsIt(t *testing.T) {
	files, err := Plain(checkedSchema(t, `pktgen: 1
protocol: sizes
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  Fixed: {from: server, opcode: 1, fields: [n: u8]}
  Varying: {from: server, opcode: 2, fields: [text: {type: utf8, until: end}]}
`), gen.Options{})
	require.NoError(t, err)
	for name, needsStart := range map[string]bool{"WriteFixed": false, "WriteVarying": true} {
		assert.Equal(t, needsStart, strings.Contains(methodIn(t, files, name), "int start = at;"), name)
	}
}

func TestSizesListNoOpcodeWhereTheFrameGivesTheLength(t *testing.T) {
	files, err := Plain(checkedSchema(t, `pktgen: 1
protocol: sizes
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  First: {from: server, opcode: 1, fields: [text: utf8]}
  Second: {from: server, opcode: 2, fields: [text: utf8]}
`), gen.Options{})
	require.NoError(t, err)
	method := methodIn(t, files, "SizeFromServer")
	assert.Contains(t, method, "return SizeInMain(ref r);")
	assert.NotContains(t, method, "switch")
}

// methodIn returns the source of a codec's method that returns an int.
func methodIn(t *testing.T, files []gen.File, name string) string {
	var source string
	for _, file := range files {
		source += string(file.Content)
	}
	method := regexp.MustCompile(`(?s)static int ` + name + `\(.*?\n {8}\}`).FindString(source)
	require.NotEmpty(t, method, name)
	return method
}
