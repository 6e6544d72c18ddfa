package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// Each number that the interpreter reads must have a row whose offset and size hold it.
func TestRowsAgreeWithTheInterpreter(t *testing.T) {
	checked := 0
	for _, seed := range schematest.Seeds(4) {
		s := schematest.New(t, model.Binary, seed)
		for _, p := range s.Packets {
			for _, c := range sample.Branches(s.Schema, p) {
				header := p.Headers[0]
				if p.Frame != nil {
					header = p.HeaderOf(c.Value)
				}
				rows := Packet(header, Options{Context: c.Context, Expand: true, WithinLimits: seed%2 == 0})
				codec := interp.Codec{Schema: s.Schema, Context: c.Context, Trace: func(span interp.Span) {
					path := strings.ReplaceAll(span.Path, "[0]", "[]")
					named := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Name != path })
					isNumber := func(r Row) bool { _, ok := r.Type.(*model.Int); return ok }
					if !slices.ContainsFunc(named, isNumber) || strings.HasPrefix(span.Text, "count") || strings.HasPrefix(span.Text, "zlib") {
						return // a block's count and stream are traced under the name of its first field
					}
					checked++
					require.True(t, slices.ContainsFunc(named, func(r Row) bool {
						if r.InBits && (r.Width != model.Exactly(span.Width) || 8*span.Offset+span.Bit < 8*r.Offset.Min+r.Bit || !r.Shifts() && r.Bit != span.Bit) {
							return false
						}
						if r.InBits && span.Width == 0 {
							return r.Offset.Min <= span.Offset && span.Offset <= r.Offset.Max
						}
						return r.InBits == span.InBits && r.Offset.Min <= span.Offset && span.Offset <= r.Offset.Max && r.Size.Min <= span.Size && span.Size <= r.Size.Max && r.Inflated == span.Inflated
					}), "seed %d, %s: %+v is in none of %+v", seed, p.Name, span, named)
				}}
				_, err := codec.ForValue(p, c.Value).DecodeAs(p, c.Bytes)
				require.NoError(t, err)
			}
		}
	}
	require.Greater(t, checked, 100)
}

func TestRowsInBits(t *testing.T) {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(`
pktgen: 1
protocol: test
frames: {main: [id: {type: u8, role: opcode}]}
structs:
  Tag: {fields: [on: bool, {bits: msb, fields: [a: u3]}, b: u2]}
packets:
  P:
    from: server
    opcode: 1
    fields:
      - bits: lsb
        fields:
          - x: {type: i16, min: -1024, max: 1024}
          - tag: Tag
          - name: {type: ascii, count: {type: u3, max: 2}}
          - {if: x > 0, then: [y: u3]}
          - tags: {list: Tag, count: u2}
      - last: u8
`), &diags)
	require.NoError(t, diags.Err())
	spelled := func(rows []Row) (lines []string) {
		for _, r := range rows {
			lines = append(lines, fmt.Sprintf("%s %s: %s in %s", r.OffsetText(), r.Name, BitCount(r.Width), r.Size))
		}
		return lines
	}
	require.Equal(t, []string{
		"0 id: 0 bits in 1",
		"1 _: 0 bits in 5 to 13",
		"1:0 x: 12 bits in 2",
		"2:4 tag: 14 bits in 3",
		"2:4 tag.on: 1 bit in 1",
		"3 tag._: 0 bits in 1",
		"3:0 tag.a: 3 bits in 1",
		"4:0 tag.b: 2 bits in 1",
		"4:2 name: 6 to 22 bits in 1 to 3",
		"5:0+ y: 3 bits in 1 to 2",
		"5:0+ tags: 2 to 52 bits in 1 to 8",
	}, spelled(Packet(s.Packets[0].Headers[0], Options{Expand: true, WithinLimits: true}))[:11])
	require.Equal(t, []string{
		"0:0 on: 1 bit in 1",
		"0:1 _: 8 to 15 bits in 2",
		"0:1+ a: 3 bits in 1 to 2",
		"1:1+ b: 2 bits in 1 to 2",
	}, spelled(RecordInBits(s.Structs[0], Options{})))
}

func TestRowsOfUnionsAndFormulas(t *testing.T) {
	var diags diag.List
	s := check.Schema("test.yaml", []byte(`
pktgen: 1
protocol: test
datagram: true
frames: {main: [id: {type: u8, role: opcode}]}
unions: {Step: {tag: u16, cases: {0: Stop, 1: Fork}}}
structs:
  Stop: {fields: [at: u8]}
  Fork: {fields: [left: Step, right: Step]}
packets:
  P:
    from: server
    opcode: 1
    fields:
      - {split: u8, into: [n: {type: u8, mask: 0xF0, is: len(xs) / 2}, k: {type: u8, mask: 0x0F}]}
      - step: {type: Step, nullable: true}
      - {zlib: n * 2, fields: [xs: {list: u8, until: end}], max: 30}
`), &diags)
	require.NoError(t, diags.Err())
	var lines []string
	for _, r := range Packet(s.Packets[0].Headers[0], Options{Expand: true}) {
		lines = append(lines, fmt.Sprintf("%s %s: %s %v", r.OffsetText(), r.Name, r.Text, r.When))
	}
	require.Equal(t, []string{
		"0 id: u8, always 0x01 []",
		"1 n: u8 in bits 0xF0 of a u8, written as len(xs) / 2 []",
		"1 k: u8 in bits 0x0F of a u8 []",
		"2 step: nullable Step []",
		"5 step.Stop.at: u8 [step is not null step is Stop]",
		"5 step.Fork.left: Step [step is not null step is Fork]",
		"8+ step.Fork.right: Step [step is not null step is Fork]",
		"3+ _: zlib stream of xs, at most 30 bytes inflated, its inflated size is n * 2 []",
		"z0 xs: list (until the end) of u8 []",
	}, lines)
}
