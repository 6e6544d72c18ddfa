package sample_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

func TestBranchesReachBothLayoutsOfAStruct(t *testing.T) {
	s := checked(t, `
structs:
  Pick: {fields: [kind: {type: u8, max: 2}, {switch: kind, cases: {0: [], 1: [a: bool], 2: [b: u8]}}]}
packets:
  P: {from: server, opcode: 1, fields: [out: Pick, {bits: lsb, fields: [in: Pick]}]}`)
	cases := sample.Branches(s, s.Packets[0])
	for layout := range 2 {
		kinds := map[model.Value]bool{}
		for _, c := range cases {
			kinds[c.Value.Members[layout].(*model.StructValue).Members[0]] = true
		}
		assert.Len(t, kinds, 3)
	}
	var paths []string
	for _, refusal := range sample.Refusals(s, s.Packets[0], cases) {
		paths = append(paths, refusal.Path)
	}
	assert.Equal(t, []string{"out.kind", "in.kind"}, paths)
}

func TestValuesFitATightMaxSize(t *testing.T) {
	s := checked(t, `
packets:
  P:
    from: server
    opcode: 1
    maxSize: 8
    fields: [n: {type: u64, stored: varint}, a: utf8, b: utf8, c: {list: u8, count: u8}, d: {type: bytes, count: u8}, k: bool, {if: k, then: [e: u64]}]`)
	p, filled := s.Packets[0], map[string]bool{}
	cases := sample.Branches(s, p)
	for _, c := range cases {
		assert.LessOrEqual(t, len(c.Bytes), 8)
		for _, m := range p.Members[1:5] {
			filled[m.Name] = filled[m.Name] || !m.IsZero(c.Value.Members[m.Index])
		}
	}
	assert.Equal(t, map[string]bool{"a": true, "b": true, "c": true, "d": true}, filled, "there is room for one at a time")
	_, ok := sample.Random(rand.New(rand.NewPCG(1, 1)), s, p)
	assert.True(t, ok)
	refusals := sample.Refusals(s, p, cases)
	require.Len(t, refusals, 1)
	assert.Len(t, refusals[0].Bytes, 9)
}

func TestAtMaxSizeGivesBothSidesOfTheLimit(t *testing.T) {
	s := checked(t, "packets: {P: {from: server, opcode: 1, maxSize: 100, bits: lsb, fields: [a: {list: u3, count: u16}]}}")
	p := s.Packets[0]
	var lengths []int
	for _, v := range sample.AtMaxSize(rand.New(rand.NewPCG(1, 1)), s, p, sample.Branches(s, p)[0]) {
		lengths = append(lengths, len(v.Members[0].(model.ListValue)))
	}
	assert.Equal(t, []int{258, 259}, lengths) // 97 bytes hold 258 items and 2 bits
}

func TestOffGridReachesHalfStepsAndPassesClamps(t *testing.T) {
	s := checked(t, "packets: {P: {from: server, opcode: 1, fields: [a: {type: f32, min: 1, max: 9, step: 2, clamp: true}]}}")
	p, r, seen := s.Packets[0], rand.New(rand.NewPCG(1, 1)), map[float64]bool{}
	float := p.Members[0].Type.(*model.Float)
	for range 300 {
		c, _ := sample.Random(r, s, p)
		require.Contains(t, []float64{1, 3, 5, 7, 9}, float.Float64(c.Value.Members[0].(model.FloatValue)))
		v := sample.OffGrid(r, p, c.Value)
		_, err := interp.New(s).Encode(interp.Message{Packet: p, Value: v})
		require.NoError(t, err)
		seen[float.Float64(v.Members[0].(model.FloatValue))] = true
	}
	assert.Subset(t, slices.Collect(maps.Keys(seen)), []float64{-1, 2, 8, 11})
}

func TestTransitionsTakeEachWayAndOvershoot(t *testing.T) {
	s := checked(t, ships)
	changes := model.RecordOf(s.Packets[0].Members[0].Type)
	var all, refused string
	for _, each := range sample.Transitions(s, changes) {
		if each.RefusedAt == "" {
			all += spelled(changes, each.Changes)
		} else {
			refused += each.RefusedAt + " "
		}
	}
	for _, way := range []string{`"atChanged":false`, `"xNear":true`, `"xChanged":true,"xNear":false`, `"modeChanged":true`, `"fuelChanged":true`} {
		assert.Contains(t, all, way)
	}
	assert.Equal(t, "at.x fuel ", refused)
}

func TestOnlyTheBodyIsEditedAtItsFields(t *testing.T) {
	// Padded, the varint no longer fits its block, so that encoding stops after the first.
	s := checked(t, `packets: {P: {from: server, opcode: 1, fields: [
  {size: {type: u8, max: 1}, fields: [n: {type: u32, max: 9, stored: varint}]}, wide: {type: bytes, count: 40}, {bits: lsb, fields: [a: u3]}]}}`)
	p, r := s.Packets[0], rand.New(rand.NewPCG(1, 1))
	c := sample.Branches(s, p)[0]
	dirty := slices.Clone(c.Bytes)
	dirty[len(dirty)-1] |= 0xF8
	assert.Contains(t, sample.Miswritten(r, s, p, c), dirty)
}
