package compat

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
)

// The two programs must keep pace. One that ran through its tests ahead of the other would
// meet it at every pair of places, and the work would grow with the square of the conditions.

// lags reports whether a test of the new program should be taken before one of the old:
// what the old one guards comes only after the new one's block.
func lags(y, x *flat.Step, before, after *flat.Program) bool {
	for _, s := range before.Steps[x.Index:x.Target] {
		if mates := after.ByKey[s.Key]; len(mates) == 1 {
			return mates[0].Index >= y.Target
		}
	}
	isElse := x.Guard.Arm.When == nil
	return !isElse && y.Index < x.Index
}

// isExtra reports whether a value or count of one program is certain to be a stray while the other stands at a test:
// the other has nothing for it along these paths, and the test may lead to something that comes later here.
func (a *alignment) isExtra(s, test *flat.Step, own *flat.Program, paths logic.Set) bool {
	if !s.Is(flat.Value) && !s.Is(flat.Count) {
		return false
	}
	other := pick(own == a.before, a.after, a.before)
	if test.Target == test.Index+1 {
		return false
	}
	guarded := own.ByKey[other.At(test.Index+1).Key]
	if len(guarded) != 1 || guarded[0].Index <= s.Index || a.mate(s, other, paths) != nil {
		return false
	}
	return flat.Under(a.Solver, guarded[0].Guard, flat.Under(a.Solver, test.Guard, paths)) != logic.Never
}
