package messagepack_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/messagepack"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

func checkedSchema(t *testing.T, text []byte) *model.Schema {
	t.Helper()
	var diags diag.List
	s := check.Schema("test.yaml", text, &diags)
	require.NoError(t, diags.Err())
	return s
}

func readFile(t *testing.T, path string) gen.File {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return gen.File{Name: filepath.Base(path), Content: content}
}

func generate(t *testing.T, s *model.Schema, options gen.Options) []gen.File {
	t.Helper()
	files, err := messagepack.Generate(s, options)
	require.NoError(t, err)
	return files
}

func deathRoom(t *testing.T) *model.Schema {
	return checkedSchema(t, readFile(t, "../../../../schema/deathroom.yaml").Content)
}

func TestMessagePackDeathRoom(t *testing.T) {
	t.Parallel()
	library := cstest.MessagePack(t)
	files := generate(t, deathRoom(t), gen.Options{Namespace: "DeathRoom.Common.Network", TypesNamespace: "DeathRoom.Common.Dto"})
	probe := cstest.Dotnet(t).Compile(t, library.With(cstest.Build{Files: append(files, readFile(t, "testdata/Probe.cs"))}))

	t.Run("keys, union cases and initializers are the game's", func(t *testing.T) {
		// This is what the probe prints for the server's own classes, at commit b3da197e of IU-Capstone-Project-2025/DeathRoom.
		want := string(readFile(t, "testdata/deathroom.txt").Content)
		assert.Equal(t, strings.ReplaceAll(want, "\r", ""), strings.ReplaceAll(probe.Run(t, nil, "describe"), "\r", ""))
	})

	t.Run("vectors", func(t *testing.T) {
		var input strings.Builder
		var want []string
		vectors := vectors(t)
		for _, v := range vectors.Vectors {
			fmt.Fprintf(&input, "%s\n%s\n", v.Hex, v.SourceGenerated)
			want = append(want, v.Packet+" "+v.Hex, v.Packet+" "+v.Hex)
		}
		for _, v := range vectors.Accepted {
			fmt.Fprintln(&input, v.Hex)
			if v.Packet == "" {
				want = append(want, "null")
			} else {
				want = append(want, v.Packet+" "+v.Canonical)
			}
		}
		if library.Real { // refusing is the library's work, so the stand-in would prove nothing
			for _, v := range vectors.Rejected {
				fmt.Fprintln(&input, v.Hex)
				want = append(want, "refused")
			}
		}
		output := strings.NewReplacer("\r", "", " 92d2000000", " 92").Replace(probe.Run(t, []byte(input.String()), "rewrite"))
		require.Greater(t, len(want), 250)
		assert.Equal(t, want, strings.Split(strings.TrimSpace(output), "\n"))
	})
}

type vector struct {
	Packet, Hex, Canonical string
	SourceGenerated        string `json:"hex_sourcegen"`
}

func vectors(t *testing.T) (vectors struct{ Vectors, Accepted, Rejected []vector }) {
	r, err := gzip.NewReader(bytes.NewReader(readFile(t, "../../../../testdata/vectors/deathroom.json.gz").Content))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(r).Decode(&vectors))
	return vectors
}

// suite is outputs whose self-tests run in one program.
type suite struct {
	files []gen.File
	calls []string
}

func (suite *suite) add(t *testing.T, s *model.Schema, options gen.Options) {
	options.SelfTest = true
	for _, file := range generate(t, s, options) {
		suite.files = append(suite.files, gen.File{Name: fmt.Sprint(len(suite.calls), "/", file.Name), Content: file.Content})
	}
	class := options.Namespace + "." + names.DTO{Prefix: options.Prefix}.SelfTest(s)
	suite.calls = append(suite.calls, fmt.Sprintf("System.Console.Write(\"%s: \");\n%s.Run(System.Console.Out);\n", s.Name, class))
}

func (suite *suite) run(t *testing.T, language string) string {
	main := gen.File{Name: "Main.cs", Content: []byte(strings.Join(suite.calls, ""))}
	build := cstest.Build{Files: append(suite.files, main), LangVersion: language, Flags: []string{"-doc:doc.xml"}}
	return cstest.Dotnet(t).Compile(t, cstest.MessagePack(t).With(build)).Run(t, nil)
}

func (suite *suite) mustPass(t *testing.T, language string) {
	output := suite.run(t, language)
	totals := regexp.MustCompile(`(?m)^\w+: ([1-9]\d*) of (\d+) checks passed`).FindAllStringSubmatch(output, -1)
	require.Len(t, totals, len(suite.calls), "%.6000s", output)
	for _, total := range totals {
		assert.Equal(t, total[2], total[1])
	}
}

func TestMessagePackSelfTestsPassAsCSharp9(t *testing.T) {
	t.Parallel()
	var suite suite
	suite.add(t, deathRoom(t), gen.Options{Namespace: "Whole"})
	suite.add(t, unity(t), gen.Options{Namespace: "Unity"})
	suite.add(t, deathRoom(t), gen.Options{Namespace: "Part", TypesNamespace: "Part.event", Packets: []string{"LoginPacket"}})
	suite.add(t, checkedSchema(t, []byte(awkwardSchema)), gen.Options{Namespace: "Awkward"})
	var schemas []*model.Schema
	for _, seed := range schematest.Seeds(12) {
		s := schematest.New(t, model.MessagePack, seed).Schema
		options := gen.Options{Namespace: fmt.Sprint("Random", seed)}
		if seed%2 == 0 {
			options.TypesNamespace = options.Namespace + ".Dto"
		}
		if seed%3 == 0 {
			options.Prefix = "Net"
		}
		suite.add(t, s, options)
		schemas = append(schemas, s)
	}
	if len(schemas) >= 12 {
		assert.Empty(t, schematest.Unreached(schemas...))
	}
	suite.mustPass(t, "9")
}

// awkwardSchema has names that C# would read as something else, and defaults that are hard to write.
const awkwardSchema = `
pktgen: 1
protocol: awkward
encoding: msgpack
enums:
  Key: {type: i8, values: {low: -128, run: 1}}
  Run: {type: u64, values: {most: 0xFFFFFFFFFFFFFFFF}}
  Equals: {type: u8, values: {one: 1}}
flags:
  Flags: {type: u8, values: {a: 1, b: 2}}
structs:
  System: {value: true, fields: [name: string, tags: {list: u8}]}
  AwkwardPacketSerializer: {fields: [walk: {type: u8, max: 9}]}
  Action: {fields: [timer: {type: i64, default: -9223372036854775808}]}
packets:
  Message:
    from: both
    opcode: 70000
    fields:
      - message: string
      - key: {type: Key, default: low}
      - run: {type: Key, default: -5}
      - most: {type: Run, default: most}
      - same: {type: Equals, default: one}
      - flags: {type: Flags, default: [a, b], nullable: true}
      - toString: {type: f32, default: "NaN:7fc00001"}
      - finalize: {type: f64, default: -0.0}
      - system: System
      - action: Action
`

func TestMessagePackTypesWinOverGlobalUsings(t *testing.T) {
	t.Parallel()
	suite := suite{files: []gen.File{{Name: "Usings.cs", Content: []byte("global using System;")}}}
	suite.add(t, checkedSchema(t, []byte(awkwardSchema)), gen.Options{Namespace: "Game.Network", TypesNamespace: "Game.Dto"})
	suite.mustPass(t, "latest")
}

func TestMessagePackNoNameHidesALibraryType(t *testing.T) {
	t.Parallel()
	var suite suite
	suite.add(t, unity(t), gen.Options{Namespace: "Outer.Inner"})
	attribute := strings.ReplaceAll(awkwardSchema, "Action", "KeyAttribute")
	suite.add(t, checkedSchema(t, []byte(attribute)), gen.Options{Namespace: "Outer.Inner.MessagePack"})
	suite.files = append(suite.files, cstest.Decoys("Outer", suite.files))
	suite.mustPass(t, "9")
}

func TestMessagePackSelfTestFindsDrift(t *testing.T) {
	t.Parallel()
	var suite suite
	suite.add(t, deathRoom(t), gen.Options{Namespace: "Drifted", Packets: []string{"LoginPacket", "PickUpHealthPacket"}})
	drift := strings.NewReplacer(".Union(0,", ".Union(9,", " = 50;", " = 51;")
	suite.files[0].Content = []byte(drift.Replace(string(suite.files[0].Content)))

	output := suite.run(t, "9")
	assert.Contains(t, output, "LoginPacket: with a password, written: expected 920092A3616E6EA27077, got 92")
	assert.Contains(t, output, "PickUpHealthPacket: defaults: expected 9205920032, got 92")
}

func TestMessagePackFiles(t *testing.T) {
	fileNames := func(options gen.Options) (all []string) {
		for _, file := range generate(t, deathRoom(t), options) {
			all = append(all, file.Name)
		}
		return all
	}
	assert.Equal(t, []string{"DeathroomPackets.g.cs", "DeathroomTypes.g.cs", "DeathroomPacketSerializer.g.cs"}, fileNames(gen.Options{}))
	assert.Equal(t, []string{"NetDeathroomPackets.g.cs", "NetDeathroomPacketSerializer.g.cs", "NetDeathroomPacketSelfTest.g.cs"},
		fileNames(gen.Options{Prefix: "Net", Packets: []string{"LoginPacket"}, SelfTest: true}))

	packets := string(generate(t, deathRoom(t), gen.Options{Prefix: "Net", Packets: []string{"LoginPacket"}})[0].Content)
	assert.Contains(t, packets, "namespace Deathroom\n")
	assert.Contains(t, packets, "public partial class NetLoginPacket : INetPacket\n")
	assert.NotContains(t, packets, "PlayerMovePacket")
}

func TestMessagePackCommentsStateLimits(t *testing.T) {
	s := checkedSchema(t, []byte(awkwardSchema+`
      - health: {type: i32, min: 0, max: 100, nullable: true}
      - ratio: {type: f32, max: 0.1}
`))
	packets := string(generate(t, s, gen.Options{})[0].Content)
	assert.Contains(t, packets, "<summary>It must be from 0 to 100.</summary>")
	assert.Contains(t, packets, "<summary>It must be at most 0.1.</summary>")
}

func TestMessagePackRefusals(t *testing.T) {
	awkward := checkedSchema(t, []byte(awkwardSchema))
	for _, test := range []struct {
		schema  *model.Schema
		options gen.Options
		want    string
	}{
		{schematest.New(t, model.Binary, 1).Schema, gen.Options{}, "needs a schema with `encoding: msgpack`"},
		{awkward, gen.Options{Namespace: "a..b"}, `"a..b" is not a C# namespace`},
		{awkward, gen.Options{TypesNamespace: "1st"}, `"1st" is not a C# namespace`},
		{awkward, gen.Options{Prefix: "a b"}, `the prefix "a b" cannot start a C# name`},
		{awkward, gen.Options{Packets: []string{"Mesage"}}, `did you mean "Message"?`},
		{awkward, gen.Options{Namespace: "Game", TypesNamespace: "Game.Message"}, "Game.Message would be both a type and a namespace"},
	} {
		_, err := messagepack.Generate(test.schema, test.options)
		assert.ErrorContains(t, err, test.want)
	}
}
