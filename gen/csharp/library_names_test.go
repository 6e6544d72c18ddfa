package csharp

import (
	"testing"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/model"
)

// libraryNamesSchema has the type NetState, and MethodImpl or BitConverter with another prefix.
const libraryNamesSchema = `
pktgen: 1
protocol: net
frames: {main: [id: {type: u16, role: opcode}, length: {type: u16, role: length}]}
structs:
  Impl: {fields: [system: u8, math: f64]}
packets:
  State: {from: both, opcode: 1, fields: [list: {list: Impl, until: end}]}
  Converter: {from: both, opcode: 2, fields: [span: {type: bytes, count: u8}, encoding: utf8]}
`

// memberNamesSchema has the enum DecodeInto, and FirstItems or RefillAllItems with another prefix.
const memberNamesSchema = `
pktgen: 1
protocol: decode
frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}
enums:
  Into: {type: u8, closed: true, values: {a: 0, b: 2}}
  Items: {type: u8, closed: true, values: {a: 0, b: 2}}
packets:
  AllItems: {from: both, opcode: 1, fields: [into: Into, {if: into == b, then: [list: {list: Items, until: end}]}]}
`

func TestNoMemberOfTheCodecHidesAnEnum(t *testing.T) {
	t.Parallel()
	schema := checkedSchema(t, memberNamesSchema)
	eachTarget(t, func(t *testing.T, shard testShard) {
		var files []gen.File
		for _, prefix := range []string{"", "First", "RefillAll"} {
			files = append(files, shard.generate(t, schema, gen.Options{Prefix: prefix, SelfTest: true})...)
		}
		build := shard.build(t, files...)
		build.Library = true
		shard.toolchain.Compile(t, build)
	})
}

func TestNoNameHidesALibraryType(t *testing.T) {
	t.Parallel()
	schemas := []*model.Schema{schemaAt(t, "testdata/shard/constructs.yaml"), schemaAt(t, "testdata/shard/bits.yaml"), schemaAt(t, "testdata/shard/formulas.yaml"), checkedSchema(t, helpersSchema), builtInSchema(t, "orion")}
	named := checkedSchema(t, libraryNamesSchema)
	eachTarget(t, func(t *testing.T, shard testShard) {
		var files []gen.File
		for _, schema := range schemas {
			files = append(files, shard.generate(t, schema, gen.Options{Namespace: "Outer.Inner", SelfTest: true})...)
		}
		files = append(files, cstest.Decoys("Outer", files))
		for _, prefix := range []string{"", "Method", "Bit"} {
			files = append(files, shard.generate(t, named, gen.Options{Namespace: "My.System.Math.Packet", Prefix: prefix, SelfTest: true})...)
		}
		build := shard.build(t, files...)
		build.Library = true
		shard.toolchain.Compile(t, build)
	})
}
