package golang_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

const clashingSchema = `pktgen: 1
protocol: clashing
encoding: msgpack
packets:
  Copy: {from: both, opcode: 0, fields: [clone: bool, marshalJson: bool]}
  PacketName: {from: both, opcode: 1}
  ServerReader: {from: both, opcode: 2}
  Harmless: {from: both, opcode: 3, fields: [packetName: string]}
`

func TestNamesThatAnExtraNeeds(t *testing.T) {
	var diags diag.List
	s := check.Schema("game.yaml", []byte(clashingSchema), &diags)
	require.NoError(t, diags.Err())
	for with, want := range map[gen.Extras]string{
		{Stream: true}: "game.yaml:7:3: name clash: packet ServerReader is ServerReader in Go, and so is a declaration that `with: stream` adds: rename it, or leave out stream",
		{Values: true}: "game.yaml:6:3: name clash: packet PacketName is PacketName in Go, and so is a declaration that `with: values` adds: rename it, or leave out values",
	} {
		_, err := golang.Generate(s, gen.Options{With: with})
		assert.EqualError(t, err, want)
		_, err = golang.Generate(s, gen.Options{With: with, Packets: []string{"Harmless"}})
		assert.NoError(t, err, "only the output's own names count")
	}
	_, err := golang.Generate(s, gen.Options{})
	assert.NoError(t, err)
}

func TestAFieldGivesWayToTheMethodsOfAnExtra(t *testing.T) {
	gotest.SkipIfShort(t)
	const fields = "[string: %s, clone: {list: u16%s}, equal: bool, marshalJson: u8, unmarshal_json: u8]"
	schemas := map[string]string{
		"binary": "frames: {main: [id: {type: u8, role: opcode}]}\nstructs: {Inner: {fields: " + fmt.Sprintf(fields, "utf8", ", count: u8") + "}}",
		"packed": "encoding: msgpack\nstructs: {Inner: {fields: " + fmt.Sprintf(fields, "string", "") + "}}",
	}
	// The key shows that only identifiers change.
	const packets = "\npackets: {Note: {from: both, opcode: 1, fields: [inner: Inner, String_: u8]}}"
	const program = `package main

import "fmt"

func main() {
	sent, got := Note{Inner: Inner{%[1]s: "hi", %[2]s: []uint16{7}, %[3]s: true, %[4]s: 1}, %[1]s: 2}, Note{}
	data, _ := sent.MarshalBinary()
	fmt.Println(got.UnmarshalBinary(data), got.Inner.%[1]s, got.Inner.%[2]s, got.%[1]s)
	%[5]s
}
`
	const asJSON = `{"inner":{"string":"hi","clone":[7],"equal":true,"marshalJson":1,"unmarshal_json":0},"String_":2}`
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module escaped\n\ngo 1.24\n"), 0o644))
	for encoding, text := range schemas {
		var diags diag.List
		s := check.Schema("game.yaml", []byte("pktgen: 1\nprotocol: game\n"+text+packets), &diags)
		require.NoError(t, diags.Err())
		for name, output := range map[string]struct {
			with  gen.Extras
			words []any
			want  string
		}{
			"plain":  {gen.Extras{}, []any{"String", "Clone", "Equal", "MarshalJSON", ""}, ""},
			"values": {gen.Extras{Values: true}, []any{"String_", "Clone_", "Equal_", "MarshalJSON", "fmt.Print(got.Clone().Equal(&sent), got.String())"}, "trueNote" + asJSON},
			"json":   {gen.Extras{JSON: true}, []any{"String", "Clone", "Equal", "MarshalJSON_", "data, _ = got.MarshalJSON(); fmt.Print(string(data))"}, asJSON},
		} {
			files, err := golang.Generate(s, gen.Options{Package: "main", With: output.with})
			require.NoError(t, err)
			folder := filepath.Join(dir, encoding+name)
			require.NoError(t, os.Mkdir(folder, 0o755))
			for _, file := range append(files, gen.File{Name: "main.go", Content: fmt.Appendf(nil, program, output.words...)}) {
				require.NoError(t, os.WriteFile(filepath.Join(folder, file.Name), file.Content, 0o644))
			}
			assert.Equal(t, "<nil> hi [7] 2\n"+output.want, runGo(t, folder, "run", "."), "%s %s", encoding, name)
		}
	}
	runGo(t, dir, "test", "./binaryplain", "./packedvalues")
}

func runGo(t *testing.T, dir string, args ...string) string {
	t.Helper()
	run := exec.CommandContext(t.Context(), "go", args...)
	run.Dir, run.Env = dir, append(os.Environ(), "GOWORK=off")
	output, err := run.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestAConnectionGivesWayToTheSchemasNames(t *testing.T) {
	const text = "{pktgen: 1, protocol: named, encoding: msgpack, packets: {NewServerConn: {from: both, opcode: 0}}}"
	var diags diag.List
	s := check.Schema("game.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	files, err := golang.Generate(s, gen.Options{With: gen.Extras{Stream: true}})
	require.NoError(t, err)
	stream := string(files[slices.IndexFunc(files, func(f gen.File) bool { return f.Name == "stream.gen.go" })].Content)
	assert.NotContains(t, stream, "type ServerConn")
	assert.Contains(t, stream, "func NewClientConn(")
}
