// Bits times packets of bits blocks beside hand-written codecs, and gives their sizes.
//
// The hand-written codecs refuse the same input, but do not say where. Each side takes many seeded
// values in turn, so that the branch predictor cannot learn one. Buffers and values are reused.
package main

import (
	"errors"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	ticks := newTicks()
	return errors.Join(
		raceShips(s, "ShipCreate", 1.3, withFlags(newShips())), raceShips(s, "ShipCreate, flags at random", 0, newShips()),
		raceSnapshots(s, ticks), raceDeltas(s, ticks), raceWholeJob(s, ticks), reportSizes(s, ticks), failed,
	)
}

// The hand-written sides. Only some rows have a target; the others show what more could be had.
const (
	packedWords = "words packed by hand"
	bitStream   = "a bit writer and reader"
	oneLayout   = "code for this layout alone"
)

func race(s *measure.Suite, work, beside string, within float64, ours, theirs func(n int)) {
	s.Race(measure.Race{
		Work: "Bits " + work, Beside: beside, Target: measure.Within(within), NoAllocs: within > 0,
		Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
	})
}

// failed keeps the results of the timed calls alive.
var failed error

func note(err error) {
	if err != nil {
		failed = err
	}
}
