package main

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

// The counts are powers of two, so that taking the next value costs a mask.
const (
	shipCount   = 4096
	tickCount   = 256
	playerCount = 64
)

func newShips() []arena.ShipCreate {
	r := rand.New(rand.NewPCG(1, 1))
	within := func(limit int32) int32 { return r.Int32N(2*limit+1) - limit }
	ships := make([]arena.ShipCreate, shipCount)
	for i := range ships {
		ships[i] = arena.ShipCreate{
			Kind: uint8(r.IntN(6)), X: within(1 << 23), Y: within(1 << 23), Z: within(1 << 23),
			Qx: int16(within(1024)), Qy: int16(within(1024)), Qz: int16(within(1024)), Qw: int16(within(1024)),
			Vx: within(1 << 21), Vy: within(1 << 21), Vz: within(1 << 21),
			Team: uint8(r.IntN(3)), Health: uint16(r.IntN(1001)), Thrust: uint8(r.IntN(101)),
		}
		if r.IntN(2) == 0 {
			ships[i].HasFlags, ships[i].Flags = true, uint8(r.IntN(16))
		}
	}
	return ships
}

// tick is a world at two times.
type tick struct {
	baseline uint16
	from, to []arena.Player
}

// newTicks returns worlds in which a quarter of the players move by up to half a metre on each axis.
// Half of those also turn, and one in eight gets another health.
func newTicks() []tick {
	r := rand.New(rand.NewPCG(2, 2))
	within := func(limit float32) float32 { return (2*r.Float32() - 1) * limit }
	ticks := make([]tick, tickCount)
	for i := range ticks {
		from := make([]arena.Player, playerCount)
		for j := range from {
			from[j] = arena.Player{
				At:  arena.Vec3{X: within(250), Y: within(250), Z: within(250)},
				Yaw: 359 * r.Float32(), Health: uint8(r.IntN(101)), Team: arena.Team(r.IntN(3)),
			}
		}
		to := slices.Clone(from)
		for _, j := range r.Perm(playerCount)[:playerCount/4] {
			p := &to[j]
			p.At = arena.Vec3{X: p.At.X + within(0.5), Y: p.At.Y + within(0.5), Z: p.At.Z + within(0.5)}
			if r.IntN(2) == 0 {
				p.Yaw = 359 * r.Float32()
			}
			if r.IntN(8) == 0 {
				p.Health = uint8(r.IntN(101))
			}
		}
		ticks[i] = tick{uint16(i), from, to}
	}
	return ticks
}

func (t *tick) snapshot() arena.Snapshot { return arena.Snapshot{Tick: t.baseline + 1, Players: t.to} }

func (t *tick) delta() arena.Delta {
	delta := arena.Delta{Baseline: t.baseline, Players: make([]arena.PlayerChanges, len(t.to))}
	for i := range delta.Players {
		delta.Players[i].Diff(&t.from[i], &t.to[i])
	}
	return delta
}

// withFlags makes ships whose one branch always goes the same way.
func withFlags(ships []arena.ShipCreate) []arena.ShipCreate {
	for i := range ships {
		ships[i].HasFlags = true
	}
	return ships
}
