package main

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The hand_ files are tuned by hand. They refuse what generated code refuses and reuse memory as it
// does, but do not say what is wrong or where. An encoder may write in its buffer's spare capacity.

var errRefused = errors.New("refused")

var le = binary.LittleEndian

const (
	opSnapshot = 1
	opDelta    = 2
	opShip     = 3

	maxPlayers = 64
	maxYaw     = 359
	maxHealth  = 100
	maxTeam    = 2

	// A coordinate is 18 signed bits, in steps of 1/512 metre.
	stepsPerMetre = 512
	stepsSign     = 1 << 17
	stepsMask     = 1<<18 - 1
)

func bit(v bool) uint64 {
	if v {
		return 1
	}
	return 0
}

func resize[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }

// itemAt returns &items[i]. The test, which always holds, makes the compiler keep the address in a register.
func itemAt[T any](items []T, i int) (item *T) {
	if len(items) != math.MaxInt {
		item = &items[i]
	}
	return item
}

// steps returns a coordinate's steps from the least one, which are above stepsMask if it cannot be sent.
// A float64 above 2^17 has 26 bits below a step. The sum is exact near every half step, so dropping those rounds half up.
func steps(metres float32) uint64 {
	const base = 1 << 17
	return (math.Float64bits(float64(metres)+(base+(stepsSign+0.5)/stepsPerMetre)) - math.Float64bits(base)) >> 26
}

// metres returns the coordinate in the lowest 18 bits of a word.
func metres(word uint64) float32 { return float32(int32(word<<14)>>14) * (1.0 / stepsPerMetre) }

func isYaw(yaw float32) bool { return yaw >= 0 && yaw <= maxYaw }

func degrees(yaw float32) uint64 { return uint64(int64(float64(yaw) + 0.5)) }
