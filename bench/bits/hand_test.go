package main

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/bench/bits/arena"
)

func TestShipsAgree(t *testing.T) {
	ships := newShips()
	compare(t, shipSides, func(r *rand.Rand) (value, into arena.ShipCreate) {
		value = pick(r, ships)
		spoil(r, &value)
		return value, pick(r, ships)
	})
}

func TestSnapshotsAgree(t *testing.T) {
	ticks := newTicks()
	next := func(r *rand.Rand) (value, into arena.Snapshot) {
		return someTick(r, ticks).snapshot(), someTick(r, ticks).snapshot()
	}
	compare(t, snapshotSides, next)
	compare(t, snapshotStream, next)
}

func TestDeltasAgree(t *testing.T) {
	ticks := newTicks()
	next := func(r *rand.Rand) (value, into arena.Delta) {
		value = someTick(r, ticks).delta()
		if len(value.Players) > 0 {
			spoil(r, &value.Players[r.IntN(len(value.Players))])
		}
		return value, someTick(r, ticks).delta()
	}
	compare(t, deltaSides, next)
	compare(t, deltaStream, next)
}

func TestWholeJobsAgree(t *testing.T) {
	ticks := newTicks()
	compare(t, new(link).sides(), func(r *rand.Rand) (value, into tick) {
		value = *someTick(r, ticks)
		// NaN equals nothing, so the receiver has another value that cannot be sent.
		from := slices.Clone(value.from)
		for i := range from {
			for _, f := range []*float32{&from[i].At.X, &from[i].At.Y, &from[i].At.Z, &from[i].Yaw} {
				if math.IsNaN(float64(*f)) {
					*f = 1000
				}
			}
		}
		return value, tick{from: from, to: []arena.Player{{Health: 1}}}
	})
}

// A sender never writes a near difference that leaves the range, but a receiver with another world meets one.
func TestNearDifferencesStayInRange(t *testing.T) {
	const step = 1.0 / stepsPerMetre
	s := new(link).sides()
	along := func(axis int, on, others float32) []arena.Player {
		at := [3]float32{others, others, others}
		at[axis] = on
		return []arena.Player{{At: arena.Vec3{X: at[0], Y: at[1], Z: at[2]}}}
	}
	for _, c := range []struct {
		from, by float32
		accepted bool
	}{
		{256 - 2*step, step, true}, {256 - step, step, false}, {256, -step, false},
		{-256 + step, -step, true}, {-256, -step, false}, {-256 - step, step, false},
		{float32(math.NaN()), step, false},
	} {
		for axis := range 3 {
			for _, othersBy := range []float32{0, step} {
				data, err := s.encode(&tick{from: along(axis, 0, 0), to: along(axis, c.by, othersBy)})
				require.NoError(t, err)
				from := along(axis, c.from, 0)
				accepted, err := s.decode(&tick{from: from}, &tick{from: from}, data)
				require.NoError(t, err)
				require.Equal(t, c.accepted, accepted, "%+v on axis %d", c, axis)
			}
		}
	}
}

// compare gives both sides values, and then their bytes, whole and damaged. The decoders start
// from a used value, which next must give anew for the same seed.
func compare[T any](t *testing.T, s sides[T], next func(*rand.Rand) (value, into T)) {
	encoded, decoded := map[bool]int{}, map[bool]int{}
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		value, ours := next(r)
		_, theirs := next(rand.New(rand.NewPCG(seed, 0)))
		data, err := s.encode(&value)
		require.NoError(t, err)
		encoded[data != nil]++
		if data == nil {
			continue
		}
		appended, err := s.hand.encode(&value, slices.Repeat([]byte{0xFF}, bufferSize)[:1])
		require.NoError(t, err)
		require.Equal(t, append([]byte{0xFF}, data...), appended)

		inputs := [][]byte{data, data[:r.IntN(len(data))], data[:len(data)-1], append(slices.Clone(data), 0)}
		for range 8 {
			changed := slices.Clone(data)
			changed[r.IntN(len(data))] ^= pick(r, []byte{1 << r.IntN(8), byte(r.Uint32())})
			inputs = append(inputs, changed)
		}
		for _, input := range inputs {
			accepted, err := s.decode(&ours, &theirs, input)
			require.NoError(t, err)
			decoded[accepted]++
		}
	}
	for _, accepted := range []bool{true, false} {
		require.Greater(t, encoded[accepted], 500, "values with accepted = %t", accepted)
		require.Greater(t, decoded[accepted], 500, "packets with accepted = %t", accepted)
	}
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// someTick returns a world of any size up to one too many, with an odd player in it.
func someTick(r *rand.Rand, ticks []tick) *tick {
	a, b, n := pick(r, ticks), pick(r, ticks), pick(r, []int{0, 1, 2, 3, r.IntN(maxPlayers), maxPlayers, maxPlayers + 1})
	t := &tick{uint16(r.Uint32()), slices.Concat(a.from, b.from)[:n], slices.Concat(a.to, b.to)[:n]}
	switch r.IntN(8) {
	case 0:
		copy(t.to, t.from)
	case 1:
		copy(t.to, b.to)
	}
	if n > 0 {
		i := r.IntN(n)
		spoil(r, &t.from[i])
		if r.IntN(2) == 0 {
			t.to[i] = t.from[i]
			t.to[i].At.X += pick(r, []float32{0, 1, -1, 511, 512, -512, -513}) / stepsPerMetre
		}
		spoil(r, &t.to[i])
	}
	return t
}

// spoil sets up to two members of a struct to values at or beside some limit.
func spoil(r *rand.Rand, pointer any) {
	for range r.IntN(3) {
		v := reflect.ValueOf(pointer).Elem()
		for v.Kind() == reflect.Struct {
			v = v.Field(r.IntN(v.NumField()))
		}
		edge := pick(r, []int64{0, 2, 5, 15, 100, 512, 1000, 1024, 1 << 15, 1 << 21, 1 << 23, 1 << 31}) + r.Int64N(3) - 1
		switch {
		case v.CanInt():
			v.SetInt(edge * pick(r, []int64{1, -1}))
		case v.CanUint():
			v.SetUint(uint64(edge))
		case v.CanFloat():
			const half = 0.5 / stepsPerMetre
			f := pick(r, []float32{0, half, 0.5, maxYaw, 256 - half, 256, 256 + half, 1e30, float32(math.Inf(1)), float32(math.NaN())})
			f *= pick(r, []float32{1, -1})
			v.SetFloat(float64(math.Nextafter32(f, pick(r, []float32{f, -1000, 1000}))))
		default:
			v.SetBool(!v.Bool())
		}
	}
}
