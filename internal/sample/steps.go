package sample

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// onGrid returns a value of a float with a step that comes back from the wire as it is. Only a coarse float has others on its grid.
func (b *builder) onGrid(t *model.Float) (v model.FloatValue) {
	for range maxRandomRuns {
		v = t.Dequantize(b.integer(t.Integer()).Int64())
		if n, ok := t.Quantize(t.Float64(v)); ok && t.Dequantize(n) == v {
			break
		}
	}
	return v
}

// OffGrid returns a copy in which an encoder has to alter the floats that have a step: they lie between two
// steps, on or next to a half step, at a limit, or beyond a clamp. Absent members become zero, as in [Spoil].
func OffGrid(r *rand.Rand, p *model.Packet, v *model.StructValue) *model.StructValue {
	s := newSpoiler(r)
	moved := s.record(p.Record, v)
	s.leaveGrids()
	return moved
}

// IsInexact reports whether a decoder may give a float that an encoder then alters: a coarse one, or one that is read leniently.
func IsInexact(p *model.Packet) bool {
	floats := p.SteppedFloats()
	return slices.ContainsFunc(floats, (*model.Float).IsCoarse) || len(floats) > 0 && model.PacketForgives(p)
}

// grids returns the floats with a step as which a slot may be sent.
func (s slot) grids() (grids []*model.Float) {
	for _, t := range append(slices.Clip(s.wires), s.of) {
		if float, ok := t.(*model.Float); ok && float.Steps != nil {
			grids = append(grids, float)
		}
	}
	return grids
}

func (s *spoiler) hasSteps() bool {
	return slices.ContainsFunc(s.slots, func(each slot) bool { return len(each.grids()) > 0 })
}

func (s *spoiler) leaveGrids() {
	for _, each := range s.slots {
		// A zero may be that of a member which is not sent, and must then stay.
		v, _ := (*each.value).(model.FloatValue)
		if grids := each.grids(); len(grids) > 0 && v != 0 {
			*each.value = offGrid(s.random, pick(s.random, grids), v)
		}
	}
}

// offGrid returns a value that an encoder takes, mostly within a step of v.
func offGrid(r *rand.Rand, t *model.Float, v model.FloatValue) model.FloatValue {
	if t.Steps.Clamp && r.IntN(3) == 0 {
		return pastLimit(r, t)
	}
	at, side := t.Float64(v), pick(r, []float64{1, -1})
	half := t.Steps.Origin + float64((t.Steps.Round(at)+side/2)*t.Steps.Size)
	f := pick(r, []float64{half, half, nextFloat(t, half, 1), nextFloat(t, half, -1), at + float64(side*r.Float64()*t.Steps.Size), pick(r, []float64{*t.Min, *t.Max})})
	return t.Value(min(max(f, *t.Min), *t.Max))
}

// pastLimit returns a value that lies just or far outside the limits of a float with a step.
func pastLimit(r *rand.Rand, t *model.Float) model.FloatValue {
	limit, side := *t.Max, 1.0
	if r.IntN(2) == 0 {
		limit, side = *t.Min, -1
	}
	return t.Value(pick(r, []float64{nextFloat(t, limit, side), limit + float64(side*t.Steps.Size), side * 1e30, math.Inf(int(side))}))
}

// nextFloat returns the neighbour of f, at t's width, on the side of a sign.
func nextFloat(t *model.Float, f, side float64) float64 {
	if t.Bits == 32 {
		return float64(math.Nextafter32(float32(f), float32(math.Inf(int(side)))))
	}
	return math.Nextafter(f, math.Inf(int(side)))
}
