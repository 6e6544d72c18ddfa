package messagepack_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/model"
)

// unity returns the schema of the library's vectors. It has LZ4, trees and a maxMemory of 1 MiB.
func unity(t *testing.T) *model.Schema {
	return checkedSchema(t, readFile(t, "../../../golang/internal/outputtest/testdata/unitytest/schema.yaml").Content)
}

func TestMessagePackSerializer(t *testing.T) {
	t.Parallel()
	var file struct {
		Vectors []struct{ Hex, SourceGenerated, LZ4Block, LZ4BlockArray string }
	}
	r, err := gzip.NewReader(bytes.NewReader(readFile(t, "../../../../testdata/vectors/messagepack-csharp.json.gz").Content))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(r).Decode(&file))
	require.NotEmpty(t, file.Vectors)

	var input strings.Builder
	var answers [][]string // those that are right for each line
	for _, v := range file.Vectors {
		for _, form := range []string{v.Hex, v.SourceGenerated, v.LZ4Block, v.LZ4BlockArray} {
			fmt.Fprintln(&input, form)
			answers = append(answers, []string{v.Hex, v.SourceGenerated})
		}
	}
	const (
		memory = "refused: The packet needs more memory than the schema's maxMemory of 1048576 bytes."
		depth  = "refused: The packet has more levels than the schema's maxDepth of "
	)
	for hex, answer := range map[string]string{
		"9203 91 9200 dc7530" + strings.Repeat("90", 30_000):                              memory, // one-byte nodes
		"9204 91 dcffff" + strings.Repeat("a0", 0xffff):                                   memory,
		"c70663 d27fffffff 00":                                                            memory,
		"93 c70a62 ce000f0000ce000f0000 c51000" + strings.Repeat("00", 0x1000) + "c40100": memory,
		"9203 91" + strings.Repeat("9200 91", 8) + "90":                                   depth + "8.",
		"9202 9290" + strings.Repeat("92cd012c 91", 65) + "c0":                            depth + "64.",
		"9204 93 90 c400" + strings.Repeat("91", 1_000_000) + "c0":                        "refused: A value that the schema does not describe is nested more than 500 deep.",
		"9204 91 dd7fffffff":                                                              "refused: The packet ends inside an array or a map.",
		"c70563 08 10 61 0200":                                                            "refused: An LZ4 block is damaged, or does not hold the 8 bytes that it states.",
	} {
		fmt.Fprintln(&input, strings.ReplaceAll(hex, " ", ""))
		answers = append(answers, []string{answer})
	}
	answers = append(answers, []string{"written"}, []string{depth + "8."}, []string{depth + "64."})

	build := cstest.Build{Files: append(generate(t, unity(t), gen.Options{}), readFile(t, "testdata/Guarded.cs")), LangVersion: "9"}
	output := cstest.Dotnet(t).Compile(t, cstest.MessagePack(t).With(build)).Run(t, []byte(input.String()))
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r", "")), "\n")
	require.Len(t, lines, len(answers))
	for i, line := range lines {
		assert.Contains(t, answers[i], line)
	}
}

func TestTheSerializerKeepsToLimitsAndLeavesNoNull(t *testing.T) {
	t.Parallel()
	var input strings.Builder
	var want []string
	for _, c := range []struct{ members, answer string }{
		{"97 02 00 01 00 a141 91a142 a3616263", "2 with 2 letters, hidden"},
		{"97 02 00 01 00 c0 91c0 c0", "2 with 0 letters, hidden"},
		{"97 d1fc18 00 01 00 a0 91a0 a0", "not read: Buy.quantity must be from 1 to 99."},
		{"90", "not read: Buy.quantity must be from 1 to 99."},
		{"97 02 ca7fc00000 01 00 a0 91a0 a0", "not read: Buy.discount must be at least 0 and at most 1."},
		{"97 02 00 02 00 a0 91a0 a0", "not read: Buy.size must be named in Size."},
		{"97 02 00 01 0b a0 91a0 a0", "not written: Buy.tip must be from 0 to 10."},
	} {
		fmt.Fprintln(&input, "9200"+strings.ReplaceAll(c.members, " ", ""))
		want = append(want, c.answer)
	}
	files := generate(t, checkedSchema(t, readFile(t, "testdata/limited.yaml").Content), gen.Options{})
	build := cstest.Build{Files: append(files, readFile(t, "testdata/Limited.cs")), LangVersion: "9"}
	output := cstest.Dotnet(t).Compile(t, cstest.MessagePack(t).With(build)).Run(t, []byte(input.String()))
	assert.Equal(t, want, strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r", "")), "\n"))
}

// The library reads an array as bytes only inside a collection.
const looseSchema = `
pktgen: 1
protocol: loose
encoding: msgpack
envelope: none
maxMemory: 65536
packets: {Paint: {from: both, fields: [layers: {list: bytes}, extra: any, owners: {map: guid, to: any}]}}
`

func TestTheSerializerReadsAnyValuesGUIDKeysAndBytesInAnArray(t *testing.T) {
	t.Parallel()
	const id = "f0000000-0000-0000-0000-000000000000"
	library := cstest.MessagePack(t)
	answers := map[string]string{
		"91 91 93 0a141e":                      "0A141E, null, ",
		"91 91 dc0002 ccff d300000000000000c8": "FFC8, null, ",
		"91 91 90":                             ", null, ",
		"91 91 91 cd0100":                      "refused",
		"91 91 91 ff":                          "refused",
		"92 c0 92 a161 d200000007":             ", a+7, ",

		fmt.Sprintf("93 c0 c0 81 d924%x 01", id):                                ", null, " + id,
		fmt.Sprintf("93 c0 c0 82 d924%x 01 d924%x 02", id, strings.ToUpper(id)): "refused",

		"91 91 dd00010001" + strings.Repeat("00", 0x10001): "too large",
		"92 c0 dc0400" + strings.Repeat("80", 0x400):       "too large", // each is a dictionary
		"92 c0" + strings.Repeat("91", 1000) + "c0":        "too deep",
	}
	if library.Real { // refusing these is the library's work
		for _, hex := range []string{"91 91 91 c0", "91 91 91 ca3f800000", "92 c0 c70005", "92 c0 81 c0 01", "92 c0 82 01 01 01 01"} {
			answers[hex] = "refused"
		}
	}
	inputs := slices.Sorted(maps.Keys(answers))
	files := generate(t, checkedSchema(t, []byte(looseSchema)), gen.Options{})
	build := cstest.Build{Files: append(files, readFile(t, "testdata/Loose.cs")), LangVersion: "9"}
	output := cstest.Dotnet(t).Compile(t, library.With(build)).Run(t, []byte(strings.ReplaceAll(strings.Join(inputs, "\n"), " ", "")))
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(output, "\r", ""), "\n"), "\n")
	require.Len(t, lines, len(inputs))
	for i, input := range inputs {
		assert.Equal(t, answers[input], lines[i], "%.80s", input)
	}
}
