package csharp

import (
	"fmt"
	"testing"

	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/model"
)

const rangedSchema = `
pktgen: 1
protocol: ranged
context:
  client: {type: version, default: 7.0, min: 6.0, max: 7.9}
  proto: {type: i8, default: 0, max: 2}
frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}
packets:
  Move: {from: both, opcode: 0xF0, fields: [x: u8, {if: client >= 7.0 or proto == 2, then: [z: u8]}]}
`

func TestAContextOutsideItsRangeIsRefused(t *testing.T) {
	t.Parallel()
	schema := checkedSchema(t, rangedSchema)
	eachTarget(t, func(t *testing.T, shard testShard) {
		s := script{schema: schema}
		s.selfTest()
		s.exerciseAll(20)
		for _, c := range []struct {
			major, proto uint64
			variable     string
		}{{5, 0, "Client"}, {8, 0, "Client"}, {7, 3, "Proto"}} {
			context, bytes := model.Context{model.Uint(c.major << 48), model.Uint(c.proto)}, " F000050102"
			want := fmt.Sprintf("error BadValue||RangedPacketContext.%s|-1", c.variable)
			s.add("encode", 0, context, " { 1 2", want)
			s.add("decode", model.FromClient, context, bytes, want)
			s.add("decodeAs", 0, context, bytes, want)
			if shard.target == codec.Plain {
				s.add("size", model.FromClient, context, bytes, want)
				s.add("stream", model.FromClient, context, bytes, want)
			} else if c.variable == "Client" { // a connection tells no other
				s.add("receive", "client", context, bytes, want)
			}
		}
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, schema)), shard.answerable(s.exchanges))
	})
}
