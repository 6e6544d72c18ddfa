package sample

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const forest = `
pktgen: 1
protocol: forest
context: {state: {type: u8, default: 0}}
frames:
  main:
    fields: [id: {type: u8, role: opcode}, length: {type: varint, role: length}]
    trailer: [crc: {type: u32, checksum: crc32}]
structs:
  Info: {fields: [flags: u32]}
  Node: {maxDepth: 9, fields: [info: Info, {if: info.flags == 123456, then: [kids: {list: Node, count: varint}]}]}
packets:
  Tree: {from: server, opcode: 1, when: state >= 200, fields: [root: Node, {if: state < 100 or state == 222, then: [a: u8]}]}
  Sloppy: {from: server, opcode: 2, lenient: true, fields: [a: u32, b: u32, c: u32]}
`

func depth(p *model.Packet, v *model.StructValue) (deepest int) {
	walkStructs(nil, &model.Struct{Record: p.Record}, v, func(open stack) { deepest = max(deepest, open[len(open)-1].level) })
	return deepest
}

func TestBranchesStayWhereThePacketExistsAndGoRoundATree(t *testing.T) {
	s := load(t, []byte(forest))
	p := s.Packet("Tree")
	deepest, withA := 0, false
	for _, c := range Branches(s, p) {
		assert.True(t, p.ExistsIn(c.Context))
		deepest, withA = max(deepest, depth(p, c.Value)), withA || c.Value.Members[1] != nil
	}
	assert.Equal(t, 2, deepest)
	assert.True(t, withA)
	_, ok := RandomIn(rand.New(rand.NewPCG(1, 2)), s, p, s.DefaultContext())
	assert.False(t, ok)
}

func TestSpoiledTreesLieOnBothSidesOfTheLimit(t *testing.T) {
	s, r := load(t, []byte(forest)), rand.New(rand.NewPCG(1, 2))
	p, depths := s.Packet("Tree"), map[int]bool{}
	for range 100 {
		c, ok := Random(r, s, p)
		require.True(t, ok)
		depths[depth(p, Spoil(r, p, c.Value))] = true
	}
	assert.True(t, depths[9] && depths[10], depths)
}

func TestMiswrittenPacketsGetPastTheChecksum(t *testing.T) {
	s, r := load(t, []byte(forest)), rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for i := range 100 {
		p := s.Packets[i%2]
		c, ok := Random(r, s, p)
		require.True(t, ok)
		codec := interp.Codec{Schema: s, Context: c.Context, Trace: func(span interp.Span) {
			seen["cut at "+span.Path] = seen["cut at "+span.Path] || span.Lenient != ""
		}}
		for _, b := range Miswritten(r, s, p, c) {
			value, err := codec.DecodeAs(p, b)
			var fault *interp.Error
			if errors.As(err, &fault) {
				assert.NotContains(t, []string{"crc", "length"}, fault.Path)
				seen["too deep"] = seen["too deep"] || strings.Contains(fault.Detail, "maxDepth")
			} else if p.Name == "Tree" && model.EqualValues(value, c.Value) {
				seen["padded"] = true
			}
		}
	}
	assert.Subset(t, seen, map[string]bool{"too deep": true, "padded": true, "cut at a": true, "cut at b": true, "cut at c": true})
}

// Structs that all hold each other have more ways round than a search could try.
func TestBranchesReachEveryCaseOfALargeRecursiveUnion(t *testing.T) {
	const cases = 14
	var union, structs []string
	for i := range cases {
		union = append(union, fmt.Sprintf("%d: S%d", i, i))
		structs = append(structs, fmt.Sprintf("S%d: {fields: [left: Expr, right: Expr]}", i))
	}
	s := load(t, fmt.Appendf(nil, `{pktgen: 1, protocol: exprs, encoding: msgpack, unions: {Expr: {%s}}, structs: {%s},
  packets: {Run: {from: both, opcode: 1, fields: [root: Expr]}}}`, strings.Join(union, ", "), strings.Join(structs, ", ")))
	p, reached := s.Packets[0], map[*model.Record]bool{}
	for _, c := range Branches(s, p) {
		assert.Less(t, len(c.Bytes), 1000)
		walkStructs(nil, &model.Struct{Record: p.Record}, c.Value, func(open stack) { reached[open[len(open)-1].record] = true })
	}
	assert.Len(t, reached, cases+1)
}
