package csharp

import (
	"regexp"
	"testing"

	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/model"
)

const statesSchema = `
pktgen: 1
protocol: staged
enums: {Stage: {type: u8, values: {hello: 0, lobby: 1, inGame: 2}}}
context: {stage: {type: Stage, default: hello}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  bare: [id: {type: u8, role: opcode}]
packets:
  Hello: {from: client, frame: main, opcode: 0xF0, when: stage == hello, fields: [a: u8]}
  Chat: {from: client, frame: main, opcode: 0xF0, when: stage == lobby, fields: [a: u16]}
  Move: {from: client, frame: main, opcode: 0xF0, when: stage == inGame, fields: [a: u32]}
  Jump: {from: client, frame: bare, opcode: 0xF1, when: stage == inGame, fields: [height: {type: u8, max: 9}]}
  Quit: {from: client, frame: bare, opcode: 0xF2}
`

func TestAnErrorNamesTheStateOfItsBytes(t *testing.T) {
	t.Parallel()
	schema := checkedSchema(t, statesSchema)
	eachTarget(t, func(t *testing.T, shard testShard) {
		s := script{schema: schema}
		says := func(verb, bytes, pattern string) {
			s.add(verb+"?", model.FromClient, schema.DefaultContext(), " "+bytes, pattern).also = regexp.MustCompile(pattern).MatchString
		}
		says("decode", "F0000701020304", `^Hello .*; with Stage = InGame these bytes are Move$`)
		says("decode", "F000050102", `; with Stage = Lobby these bytes are Chat$`)
		says("decode", "F109", `; with Stage = InGame these bytes are Jump$`)
		says("decode", "F10A", `no packet has this header$`)
		says("decode", "F00006010203", `^[^;]+$`)
		if shard.target == codec.Plain {
			says("stream", "F109", `; with Stage = InGame these bytes start Jump$`)
			says("stream", "F000050102", `; with Stage = Lobby these bytes are Chat$`)
		} else {
			says("receive", "F0000701020304", `; with Stage = InGame these bytes are Move$`)
			says("receive", "F109", `; with Stage = InGame these bytes are Jump$`)
		}
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, schema)), shard.answerable(s.exchanges))
	})
}
