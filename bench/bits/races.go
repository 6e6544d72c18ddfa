package main

import (
	"errors"

	"github.com/pktgen/pktgen/bench/bits/arena"
	"github.com/pktgen/pktgen/bench/internal/measure"
)

const bufferSize = 1200

var (
	shipSides = sides[arena.ShipCreate]{
		codec[arena.ShipCreate]{(*arena.ShipCreate).AppendBinary, (*arena.ShipCreate).UnmarshalBinary},
		codec[arena.ShipCreate]{appendShip, decodeShip},
	}
	snapshotSides = sides[arena.Snapshot]{
		codec[arena.Snapshot]{(*arena.Snapshot).AppendBinary, (*arena.Snapshot).UnmarshalBinary},
		codec[arena.Snapshot]{appendSnapshot, decodeSnapshot},
	}
	deltaSides = sides[arena.Delta]{
		codec[arena.Delta]{(*arena.Delta).AppendBinary, (*arena.Delta).UnmarshalBinary},
		codec[arena.Delta]{appendDelta, decodeDelta},
	}
	snapshotStream = sides[arena.Snapshot]{snapshotSides.generated, codec[arena.Snapshot]{streamSnapshot, unstreamSnapshot}}
	deltaStream    = sides[arena.Delta]{deltaSides.generated, codec[arena.Delta]{streamDelta, unstreamDelta}}
)

func raceShips(s *measure.Suite, name string, within float64, ships []arena.ShipCreate) error {
	packets, err := shipSides.packets(ships)
	if err != nil {
		return err
	}
	out, into := make([]byte, 0, bufferSize), new(arena.ShipCreate)
	race(s, "encode, "+name, packedWords, within, func(n int) {
		for i := range uint(n) {
			_, err := ships[i%shipCount].AppendBinary(out)
			note(err)
		}
	}, func(n int) {
		for i := range uint(n) {
			_, err := appendShip(&ships[i%shipCount], out)
			note(err)
		}
	})
	race(s, "decode, "+name, packedWords, within, func(n int) {
		for i := range uint(n) {
			note(into.UnmarshalBinary(packets[i%shipCount]))
		}
	}, func(n int) {
		for i := range uint(n) {
			note(decodeShip(into, packets[i%shipCount]))
		}
	})
	return nil
}

func raceSnapshots(s *measure.Suite, ticks []tick) error {
	var snapshots []arena.Snapshot
	for _, t := range ticks {
		snapshots = append(snapshots, t.snapshot())
	}
	return errors.Join(
		raceWorlds(s, "64 players", bitStream, 1.15, snapshotStream, snapshots),
		raceWorlds(s, "64 players", oneLayout, 0, snapshotSides, snapshots),
	)
}

// raceDeltas times the codec alone, on lists of changes that are already filled.
func raceDeltas(s *measure.Suite, ticks []tick) error {
	var deltas []arena.Delta
	for _, t := range ticks {
		deltas = append(deltas, t.delta())
	}
	return errors.Join(
		raceWorlds(s, "changes of 64 players", bitStream, 1.15, deltaStream, deltas),
		raceWorlds(s, "changes of 64 players", oneLayout, 0, deltaSides, deltas),
	)
}

func raceWorlds[T any](s *measure.Suite, name, beside string, within float64, both sides[T], values []T) error {
	packets, err := both.packets(values)
	if err != nil {
		return err
	}
	out, into := make([]byte, 0, bufferSize), new(T)
	encoding := func(c codec[T]) func(int) {
		return func(n int) {
			for i := range uint(n) {
				_, err := c.encode(&values[i%tickCount], out)
				note(err)
			}
		}
	}
	decoding := func(c codec[T]) func(int) {
		return func(n int) {
			for i := range uint(n) {
				note(c.decode(into, packets[i%tickCount]))
			}
		}
	}
	race(s, "encode, "+name, beside, within, encoding(both.generated), encoding(both.hand))
	race(s, "decode, "+name, beside, within, decoding(both.generated), decoding(both.hand))
	return nil
}
