package main

import (
	"fmt"

	"github.com/pktgen/pktgen/bench/bits/arena"
	"github.com/pktgen/pktgen/bench/internal/measure"
)

// reportSizes gives the largest packet of each kind over all ticks.
func reportSizes(s *measure.Suite, ticks []tick) error {
	for _, kind := range []struct {
		work   string
		target int
		packet func(*tick) arena.Packet
	}{
		{"64 players of 72 bits", 0, func(t *tick) arena.Packet { p := t.snapshot(); return &p }},
		{"changes of 64 players of 72 bits", 0, func(t *tick) arena.Packet { p := t.delta(); return &p }},
		{"64 players of 92 bits", 745, soldierSnapshot},
		{"changes of 64 players of 92 bits", 200, soldierDelta},
	} {
		largest := 0
		for _, t := range ticks {
			data, err := kind.packet(&t).MarshalBinary()
			if err != nil {
				return err
			}
			largest = max(largest, len(data))
		}
		row := measure.Row{Work: "Bits size, " + kind.work, Ours: fmt.Sprint(largest, " bytes")}
		if kind.target > 0 {
			row.Target, row.Missed = fmt.Sprint("at most ", kind.target), largest > kind.target
		}
		s.Report(row)
	}
	return nil
}

// soldier's pitch follows its yaw, so that one who turns also looks up or down.
func soldier(p arena.Player) *arena.Soldier {
	return &arena.Soldier{At: p.At, Yaw: p.Yaw, Health: p.Health, Team: p.Team, Pitch: p.Yaw/2 - 90, Ammo: 30}
}

func soldierSnapshot(t *tick) arena.Packet {
	snapshot := &arena.SoldierSnapshot{Tick: t.baseline + 1}
	for _, p := range t.to {
		snapshot.Soldiers = append(snapshot.Soldiers, *soldier(p))
	}
	return snapshot
}

func soldierDelta(t *tick) arena.Packet {
	delta := &arena.SoldierDelta{Baseline: t.baseline, Soldiers: make([]arena.SoldierChanges, len(t.to))}
	for i := range delta.Soldiers {
		delta.Soldiers[i].Diff(soldier(t.from[i]), soldier(t.to[i]))
	}
	return delta
}
