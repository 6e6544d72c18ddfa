package sample_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

func checked(t *testing.T, text string) *model.Schema {
	t.Helper()
	var diags diag.List
	s := check.Schema("test.yaml", []byte("pktgen: 1\nprotocol: test\nframes: {main: [id: {type: u8, role: opcode}]}\n"+text), &diags)
	require.NoError(t, diags.Err())
	return s
}

func valueOf(t *testing.T, r *model.Record, text string) *model.StructValue {
	t.Helper()
	var diags diag.List
	v := interp.ReadStruct(r, syntax.Parse("value.yaml", []byte(text), &diags), &diags)
	require.NoError(t, diags.Err())
	return v
}

func spelled(r *model.Record, v *model.StructValue) string {
	return string(interp.AppendValue(nil, &model.Struct{Record: r}, v))
}

const ships = `
structs:
  Spot: {fields: [x: {type: f32, min: 0, max: 100, step: 0.5, near: 3}]}
  Ship:
    fields:
      - at: Spot
      - mode: u2
      - switch: mode
        cases: {0: [], 1: [fuel: {type: u8, min: 1, max: 4, near: 2}]}
packets:
  Delta: {from: server, opcode: 1, bits: lsb, fields: [ship: {changes: Ship}]}
`

func TestDiffGivesBytesWorkedOutByHand(t *testing.T) {
	s := checked(t, ships)
	p := s.Packets[0]
	changes := model.RecordOf(p.Members[0].Type)
	for _, c := range []struct {
		name, from, to string
		want           []byte
	}{
		{"within a step", "{at: {x: 10}}", "{at: {x: 10.2}}", []byte{0}},
		{"the greatest near", "{at: {x: 10}}", "{at: {x: 11.5}}", []byte{0b00_011_111}},
		{"the least near", "{at: {x: 10}}", "{at: {x: 8}}", []byte{0b00_100_111}},
		{"too far", "{at: {x: 10}}", "{at: {x: 12}}", []byte{0b11000_011, 0}},
		{"a member comes whole", "{}", "{mode: 1, fuel: 1}", []byte{0b00_0_1_01_1_0}},
		{"a member goes without a word", "{mode: 1, fuel: 1}", "{}", []byte{0b0_00_1_0}},
	} {
		news := sample.Diff(changes, valueOf(t, changes.Changes.Of, c.from), valueOf(t, changes.Changes.Of, c.to))
		b, err := interp.Codec{Schema: s}.Encode(interp.Message{Packet: p, Value: &model.StructValue{Members: []model.Value{news}}})
		require.NoError(t, err, c.name)
		assert.Equal(t, c.want, b[1:], c.name)
	}
}

func TestApplyNamesWhatItRefuses(t *testing.T) {
	changes := model.RecordOf(checked(t, ships).Packets[0].Members[0].Type)
	for _, c := range []struct{ value, news, path string }{
		{"{at: {x: 99.5}}", "{atChanged: true, at: {xChanged: true, xNear: true, xBy: 2}}", "at.x"},
		{"{at: {x: 100.5}}", "{atChanged: true, at: {xChanged: true, xNear: true, xBy: -2}}", "at.x"},
		{"{}", "{fuelChanged: true, fuelNear: true, fuelBy: 1}", "fuel"},
		{"{}", "{modeChanged: true, mode: 2}", "mode"},
	} {
		_, err := sample.Apply(changes, valueOf(t, changes, c.news), valueOf(t, changes.Changes.Of, c.value))
		var fault *interp.Error
		require.ErrorAs(t, err, &fault, c.news)
		assert.Equal(t, c.path, fault.Path)
	}
}

func TestApplyingADiffGivesWhatTheWireWouldCarry(t *testing.T) {
	tried := 0
	for _, seed := range schematest.Seeds(12) {
		s, r := schematest.New(t, model.Binary, seed), rand.New(rand.NewPCG(seed, 1))
		for _, changes := range s.Structs {
			for i := 0; changes.Changes != nil && i < 20; i++ {
				move, ok := sample.RandomMove(r, s.Schema, changes)
				if !ok {
					continue
				}
				if i%2 == 1 {
					move = sample.Roughened(r, changes, move)
				}
				of := changes.Changes.Of
				from, sendsFrom := sample.Carried(s.Schema, move.Context, of, move.From)
				to, sendsTo := sample.Carried(s.Schema, move.Context, of, move.To)
				if !sendsFrom || !sendsTo {
					continue
				}
				news, ok := sample.Carried(s.Schema, move.Context, changes, sample.Diff(changes, move.From, move.To))
				require.True(t, ok, "seed %d: %s from %s to %s", seed, changes.Name, spelled(of, move.From), spelled(of, move.To))
				got, err := sample.Apply(changes, news, from)
				require.NoError(t, err)
				if !assert.Equal(t, spelled(of, to), spelled(of, got), "seed %d: %s from %s to %s", seed, changes.Name, spelled(of, move.From), spelled(of, move.To)) {
					break
				}
				tried++
			}
		}
	}
	assert.Positive(t, tried)
}
