package csharp

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

func TestShardBitsStepsAndChangesAgreeWithTheReference(t *testing.T) {
	t.Parallel()
	s := script{schema: schemaAt(t, "testdata/shard/bits.yaml")}
	s.selfTest()
	s.exerciseAll(300)
	s.exerciseChanges(100)
	asked := map[string]int{}
	for _, e := range s.exchanges {
		verb, _, _ := strings.Cut(e.request, " ")
		asked[verb]++
		asked[e.want]++
	}
	require.Greater(t, asked["move"], 200)
	for _, refusal := range []string{"PlayerChanges|at.x", "UnitChanges|home.y", "UnitChanges|wide"} {
		require.Positive(t, asked["error BadValue|"+refusal+"|-1"], "no difference leaves the range of %s", refusal)
	}
	eachTarget(t, func(t *testing.T, shard testShard) {
		runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, s.schema)), shard.answerable(s.exchanges))
	})
}

// exerciseChanges tries Diff and Apply of every struct on pairs of values: as a decoder gives them, off their grids and spoiled.
func (s *script) exerciseChanges(moves int) {
	for i, changes := range s.schema.Structs {
		r := rand.New(rand.NewPCG(2, uint64(i)))
		for n := 0; n < moves && changes.Changes != nil; n++ {
			move, ok := sample.RandomMove(r, s.schema, changes)
			if !ok {
				break
			}
			rough := sample.Roughened(r, changes, move)
			s.diff(i, move, n%2 == 0)
			s.diff(i, rough, false)
			s.diff(i, sample.Move{Context: move.Context, From: move.To, To: move.To}, false)
			s.move(changes, move, n%2 == 0)
			s.move(changes, rough, false)
			if news, ok := sample.RandomChanges(r, s.schema, changes, move.Context); ok {
				s.apply(i, move.Context, news, move.From, n%2 == 0)
				s.apply(i, move.Context, news, rough.From, false)
			}
		}
	}
}

// wordsOf writes values that have no absent member. With nulls, what is empty in them is null in C#.
func wordsOf(r *model.Record, nulls bool, values ...*model.StructValue) string {
	words := valueWords{nullRecords: nulls, nullEmpties: nulls}
	for _, v := range values {
		words.record(r, v)
	}
	return words.String()
}

func (s *script) diff(index int, move sample.Move, nulls bool) {
	changes := s.schema.Structs[index]
	news := sample.Diff(changes, move.From, move.To)
	s.add("diff", index, move.Context, wordsOf(changes.Changes.Of, nulls, move.From, move.To), wordsOf(changes, false, news))
	s.apply(index, move.Context, news, move.From, nulls)
}

func (s *script) apply(index int, context model.Context, news, value *model.StructValue, nulls bool) {
	changes := s.schema.Structs[index]
	e := s.add("apply", index, context, wordsOf(changes, nulls, news)+wordsOf(changes.Changes.Of, nulls, value), "")
	result, err := sample.Apply(changes, news, value)
	var refusal *interp.Error
	if errors.As(err, &refusal) {
		refusal.Packet = changes.Name
		e.want = errorAnswer(refusal)
	} else {
		e.want = wordsOf(changes.Changes.Of, false, result)
	}
}

// move asks that a receiver who was sent the first value, and then the changes, has the second as the wire would carry it.
// The changes travel in each packet that holds just them.
func (s *script) move(changes *model.Record, move sample.Move, nulls bool) {
	of := changes.Changes.Of
	baseline, sendsFrom := sample.Carried(s.schema, move.Context, of, move.From)
	want, sendsTo := sample.Carried(s.schema, move.Context, of, move.To)
	for i, packet := range s.schema.Packets {
		if !sendsFrom || !sendsTo || len(packet.Members) != 1 || packet.Members[0].Optional || model.RecordOf(packet.Members[0].Type) != changes {
			continue
		}
		carrier := &model.StructValue{Members: []model.Value{sample.Diff(changes, move.From, move.To)}}
		if _, err := (interp.Codec{Schema: s.schema, Context: move.Context}).Encode(interp.Message{Packet: packet, Value: carrier}); err == nil {
			s.add("move", i, move.Context, wordsOf(of, nulls, move.From, move.To, baseline), wordsOf(of, false, want))
		}
	}
}
