package main

import (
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
)

func raceShips(s *measure.Suite) error {
	ships := newShips()
	packets, err := shipSides.packets(ships)
	if err != nil {
		return err
	}
	out, into := make([]byte, 0, bufferSize), new(arena.ShipCreate)
	race(s, "encode, ShipCreate", 1.3, func(n int) {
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
	race(s, "decode, ShipCreate", 1.3, func(n int) {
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
	packets, err := snapshotSides.packets(snapshots)
	if err != nil {
		return err
	}
	out, into := make([]byte, 0, bufferSize), new(arena.Snapshot)
	race(s, "encode, 64 players", 1.15, func(n int) {
		for i := range uint(n) {
			_, err := snapshots[i%tickCount].AppendBinary(out)
			note(err)
		}
	}, func(n int) {
		for i := range uint(n) {
			_, err := appendSnapshot(&snapshots[i%tickCount], out)
			note(err)
		}
	})
	race(s, "decode, 64 players", 1.15, func(n int) {
		for i := range uint(n) {
			note(into.UnmarshalBinary(packets[i%tickCount]))
		}
	}, func(n int) {
		for i := range uint(n) {
			note(decodeSnapshot(into, packets[i%tickCount]))
		}
	})
	return nil
}

// raceDeltas times the codec alone, on lists of changes that are already filled.
func raceDeltas(s *measure.Suite, ticks []tick) error {
	var deltas []arena.Delta
	for _, t := range ticks {
		deltas = append(deltas, t.delta())
	}
	packets, err := deltaSides.packets(deltas)
	if err != nil {
		return err
	}
	out, into := make([]byte, 0, bufferSize), new(arena.Delta)
	race(s, "encode, changes of 64 players", 1.15, func(n int) {
		for i := range uint(n) {
			_, err := deltas[i%tickCount].AppendBinary(out)
			note(err)
		}
	}, func(n int) {
		for i := range uint(n) {
			_, err := appendDelta(&deltas[i%tickCount], out)
			note(err)
		}
	})
	race(s, "decode, changes of 64 players", 1.15, func(n int) {
		for i := range uint(n) {
			note(into.UnmarshalBinary(packets[i%tickCount]))
		}
	}, func(n int) {
		for i := range uint(n) {
			note(decodeDelta(into, packets[i%tickCount]))
		}
	})
	return nil
}
