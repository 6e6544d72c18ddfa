// Formulas times converted numbers and a list of unions beside hand-written codecs.
//
// Those refuse the same input and reuse memory as generated code does, but do not say what is wrong or where. Each race
// goes through 64 packets of seeded values, so that the processor cannot learn their branches. Both sides allocate
// a struct wherever a list's case differs from the one before; the rows that say "the same" allocate nothing.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/pktgen/pktgen/bench/formulas/game"
	"github.com/pktgen/pktgen/bench/internal/measure"
)

func main() { measure.Main(run) }

const packets = 64

func run(s *measure.Suite) error {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // every run times the same values
	prices, scores, effects := make([]game.Prices, packets), make([]game.Scores, packets), make([]game.Effects, packets)
	for i := range packets {
		for range 256 {
			prices[i].Prices = append(prices[i].Prices, uint16(random.IntN(mostShort+1)>>random.IntN(12)))
			scores[i].Scores = append(scores[i].Scores, uint32(random.IntN(mostThree+1)>>random.IntN(20)))
		}
		for range 64 {
			target := random.Uint32()
			effects[i].Effects = append(effects[i].Effects, []game.Effect{
				&game.Damage{Target: target, Amount: 40, Critical: target%8 == 0}, &game.Heal{Target: target, Amount: 15},
				&game.Push{Target: target, X: 1.5, Y: -2}, &game.Stun{Target: target, Ticks: 9},
			}[random.IntN(4)])
		}
	}
	return errors.Join(
		race(s, "256 converted numbers of two digits", prices, appendPrices, decodePrices),
		race(s, "256 converted numbers of three digits", scores, appendScores, decodeScores),
		race(s, "a list of 64 unions", effects, appendEffects, decodeEffects),
		race(s, "the same 64 unions again", slices.Repeat(effects[:1], packets), appendEffects, decodeEffects),
		failed,
	)
}

// failed keeps the results of the timed calls alive.
var failed error

func note(err error) {
	if err != nil {
		failed = err
	}
}

// packet is a pointer to a generated packet.
type packet[T any] interface {
	*T
	game.Packet
}

func race[T any, P packet[T]](s *measure.Suite, work string, values []T, encode func([]byte, P) ([]byte, error), decode func([]byte, P) error) error {
	data := make([][]byte, len(values))
	for i := range values {
		var err error
		if data[i], err = P(&values[i]).MarshalBinary(); err != nil {
			return err
		}
	}
	if err := agreeOnDamage(data[0], encode, decode); err != nil {
		return err
	}
	out := make([]byte, 0, 4096)
	both := func(verb string, ours, theirs func(i int) error) {
		side := func(step func(i int) error) measure.Side {
			return measure.Side{Run: func(n int) {
				for i := range n {
					note(step(i % packets))
				}
			}}
		}
		s.Race(measure.Race{Work: "Binary " + verb + ", " + work, Beside: "hand-written", Target: measure.Within(1.15), Ours: side(ours), Theirs: side(theirs)})
	}
	both("encode", func(i int) error {
		_, err := P(&values[i]).AppendBinary(out)
		return err
	}, func(i int) error {
		_, err := encode(out, &values[i])
		return err
	})
	ours, theirs := P(new(T)), P(new(T))
	both("decode", func(i int) error { return ours.UnmarshalBinary(data[i]) }, func(i int) error { return decode(data[i], theirs) })
	return nil
}

// agreeOnDamage compares the codecs on a packet, on each cut of it, and on each change of one of its first bytes.
func agreeOnDamage[T any, P packet[T]](data []byte, encode func([]byte, P) ([]byte, error), decode func([]byte, P) error) error {
	inputs := [][]byte{data}
	for i := range data {
		inputs = append(inputs, data[:i])
		for value := 0; value < 256 && i < 16; value++ {
			changed := slices.Clone(data)
			changed[i] = byte(value)
			inputs = append(inputs, changed)
		}
	}
	for _, input := range inputs {
		ours, theirs := P(new(T)), P(new(T))
		ourErr, theirErr := ours.UnmarshalBinary(input), decode(input, theirs)
		ourBytes, _ := ours.MarshalBinary()
		theirBytes, _ := encode(nil, theirs)
		if (ourErr == nil) != (theirErr == nil) || ourErr == nil && !bytes.Equal(ourBytes, theirBytes) {
			return fmt.Errorf("the hand-written codec of %s differs on %X", reflect.TypeFor[T]().Name(), input)
		}
	}
	return nil
}
