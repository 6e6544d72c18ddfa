package compat

import (
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
)

// The spare bits up to the next byte are padding whose width depends on all that came before. Until something
// is reported, both programs have read as many bits, so what either knows of its place in the byte holds for both.

// passSpareBits goes on where at least one of the programs skips to the next byte.
func (a *alignment) passSpareBits(at position, x, y *flat.Step, paths logic.Set) {
	if x.Is(flat.Align) && y.Is(flat.Align) {
		a.push(position{i: at.i + 1, j: at.j + 1}, paths)
		return
	}
	spare, other, pastSpare, pastOther := x, y, at.oldAt(at.i+1), at.newAt(at.j+1)
	if y.Is(flat.Align) {
		spare, other, pastSpare, pastOther = y, x, pastOther, pastSpare
	}
	phases := a.phasesAt(at.i, paths).Plus(at.usedOld) & a.after.PhasesAt(at.j).Plus(at.usedNew)
	room, _ := phases.Spare()
	switch {
	case phases&^flat.OnByte == 0:
		a.push(pastSpare, paths)
	case other.Is(flat.Filler) && room > 0:
		a.takeBits(at, x, y, min(room, other.Size-pick(other == x, at.usedOld, at.usedNew)), paths)
	case other != nil && other == y && fitsPadding(y) && a.zeroBits(at, paths) >= y.Size:
		a.takeBits(at, x, y, y.Size, paths)
	case other != nil && a.mate(other, pick(other == x, a.after, a.before), paths) == nil:
		a.stray(other, spare, paths)
		a.push(pastOther, paths)
	default:
		subject := "what follows " + spare.Unit.Owner.Name
		if other != nil {
			subject = other.Label()
		}
		a.note(blockChanged, x, y, paths, "%s %s starts on a byte", subject, pick(spare == y, "now", "no longer")).secondary = true
		a.push(pastSpare, paths)
	}
}

// phasesAt returns where in its byte an old step may start along some paths.
func (a *alignment) phasesAt(index int, paths logic.Set) flat.Phases {
	anywhere := a.before.PhasesAt(index)
	if _, exact := anywhere.Spare(); exact {
		return anywhere
	}
	if a.phases[paths] == nil {
		a.phases[paths] = flat.PhasesAlong(a.Solver, a.before, paths)
	}
	return a.phases[paths][index]
}

// width returns the fewest bits of an old filler or of spare bits, and whether there are never more.
func (a *alignment) width(x *flat.Step, paths logic.Set) (least int, exact bool) {
	if x.Is(flat.Align) {
		return a.phasesAt(x.Index, paths).Spare()
	}
	return x.Size, true
}

// zeroBits returns how many bits of padding, spare bits and constant zeros the old program is certain to have next.
func (a *alignment) zeroBits(at position, paths logic.Set) int {
	size := -at.usedOld
	for _, s := range a.before.Steps[at.i:] {
		if !s.Is(flat.Filler) && !s.Is(flat.Align) || strings.Contains(s.Constant, "1") {
			break
		}
		least, exact := a.width(s, paths)
		if size += least; !exact {
			break
		}
	}
	return size
}
