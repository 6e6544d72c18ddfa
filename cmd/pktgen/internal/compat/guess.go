package compat

import (
	"cmp"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

type move uint8

const (
	skipOld move = iota
	skipNew
	takeBoth // compareSteps judges the pair later
	takeBits // as many as the shorter has
)

// decide picks the likeliest reading of two steps. A wrong guess makes a finding clumsy but never loses
// one: every step that is skipped and every pair that differs is reported.
func (a *alignment) decide(at position, x, y *flat.Step, paths logic.Set) move {
	switch {
	// An end pairs with nothing, and an optional field's marker only with another.
	case y == nil || x.Is(flat.Optional) && !y.Is(flat.Optional):
		return skipOld
	case x == nil || y.Is(flat.Optional) && !x.Is(flat.Optional):
		return skipNew
	case a.closesStray(x):
		return skipOld
	case a.closesStray(y):
		return skipNew
	case x.Key != "" && x.Key == y.Key || x.Opcode && y.Opcode:
		return takeBoth
	}
	xMate, yMate := a.mate(x, a.after, paths), a.mate(y, a.before, paths)
	switch {
	case xMate != nil || yMate != nil:
		return a.skipTheMoved(at, x, y, xMate, yMate)
	case x.IsField() && y.IsField() && x.Key != "" && y.Key != "":
		return skipOld // both programs have both fields, but in other branches
	}
	return a.guess(at, x, y, paths)
}

// skipTheMoved decides between steps of which at least one has a mate elsewhere in the other program.
func (a *alignment) skipTheMoved(at position, x, y, xMate, yMate *flat.Step) move {
	switch {
	// A step whose mate has been passed can only have moved.
	case xMate != nil && xMate.Index < at.j:
		return skipOld
	case yMate != nil && yMate.Index < at.i:
		return skipNew
	// A step with no mate came or went, unless it is a filler that stayed while the field moved.
	case yMate == nil:
		return pick(leapt(y, a.before.At(at.i+1), a.after.At(xMate.Index+1)), skipOld, skipNew)
	case xMate == nil:
		return pick(leapt(x, a.after.At(at.j+1), a.before.At(yMate.Index+1)), skipNew, skipOld)
	}
	// The one that went further has moved. Of two that swapped, both have, so the sides take turns.
	further := cmp.Compare(xMate.Index-at.j, yMate.Index-at.i)
	skippedNew := at.j > 0 && a.strays[a.after.At(at.j-1)] != nil
	return pick(further > 0 || further == 0 && skippedNew, skipOld, skipNew)
}

// closesStray reports whether a step ends a block whose start the other program does not have.
func (a *alignment) closesStray(s *flat.Step) bool {
	return s.Is(flat.Close) && s.Block != nil && a.matched[s.Unit.Steps[len(s.Unit.Steps)-2]] == logic.Never
}

// leapt reports whether a field went over a filler, given what follows the field here and in the filler's program.
func leapt(filler, here, there *flat.Step) bool {
	return filler.Is(flat.Filler) && here != nil && alike(filler, here) && (there == nil || !alike(filler, there))
}

// mate returns the step of the other program that stands for s along the paths.
func (a *alignment) mate(s *flat.Step, other *flat.Program, paths logic.Set) *flat.Step {
	return find(other.ByKey[s.Key], func(mate *flat.Step) bool { return flat.Under(a.Solver, mate.Guard, paths) != logic.Never })
}

// guess decides between steps that no name ties to the other program. The cases are
// common edits, and those that keep the bytes come first so that they are never taken for a break.
func (a *alignment) guess(at position, x, y *flat.Step, paths logic.Set) move {
	whole := at.usedOld == 0 && at.usedNew == 0
	sameLength := func(withValues bool) bool {
		old, oldGives := stretch(a.before, at.i, withValues)
		new, newGives := stretch(a.after, at.j, withValues)
		longer := new - at.usedNew - (old - at.usedOld)
		return longer == 0 || oldGives && 0 < longer && longer < 8 || newGives && -8 < longer && longer < 0
	}
	nextOld, nextNew := a.before.At(at.i+1), a.after.At(at.j+1)
	switch {
	// Nothing changed, or only a name.
	case whole && alike(x, y):
		return takeBoth
	// Padding and constants were cut differently.
	case x.Is(flat.Filler) && y.Is(flat.Filler) && (!whole || sameLength(false) || sameLength(true)):
		return takeBits
	// Padding was put to use.
	case fitsPadding(y) && a.zeroBits(at, paths) >= y.Size && sameLength(true):
		return takeBits
	// A filler that is partly read is longer than its counterpart.
	case at.usedOld > 0:
		return skipOld
	case at.usedNew > 0:
		return skipNew
	// A field was retired, and a filler keeps its place.
	case x.IsField() && y.Is(flat.Filler) && x.Size == y.Size && sameLength(true):
		return takeBoth
	// One step was inserted or removed, since the next one fits.
	case nextNew != nil && nextNew.Key == "" && alike(x, nextNew):
		return skipNew
	case nextOld != nil && nextOld.Key == "" && alike(nextOld, y):
		return skipOld
	// A step was edited in place.
	case sameKind(x, y), a.replacesFiller(x, y):
		return takeBoth
	// They are unrelated. The end of a block waits for the other side to reach its own.
	case y.Is(flat.Close):
		return skipOld
	case x.Is(flat.Close):
		return skipNew
	// A new count or block start is often followed by what the old program has here.
	case y.Is(flat.Open), y.Serves():
		return skipNew
	}
	return skipOld
}

// replacesFiller reports whether a new field of fixed size stands where a filler did, and no deeper in structs.
func (a *alignment) replacesFiller(x, y *flat.Step) bool {
	return x.Is(flat.Filler) && y.IsField() && y.Key == "" && y.Size > 0 && len(a.after.Holders(y)) == len(a.before.Holders(x))
}

// stretch returns the bits in a run of fillers, and perhaps of fixed values that only this program has.
// It also says whether spare bits follow, which can make up for a difference.
func stretch(p *flat.Program, from int, withValues bool) (size int, hasSpare bool) {
	for _, s := range p.Steps[from:] {
		if !s.Is(flat.Filler) && (!withValues || !s.IsField() || s.Key != "" || s.Size == 0) {
			return size, s.Is(flat.Align)
		}
		size += s.Size
	}
	return size, false
}

// fitsPadding reports whether a step is a new value of adjacent bits that reads zeros as its own zero.
func fitsPadding(s *flat.Step) bool {
	if !s.IsField() || s.Key != "" || s.Size == 0 || s.IsScattered() || s.Unit.Change != nil {
		return false
	}
	return readsZeros(s.Type)
}

func readsZeros(t model.Type) bool {
	if convertedOf(t) != nil {
		return false
	}
	switch t := t.(type) {
	case *model.Int:
		return origin(t).IsZero() && t.Takes(model.Num{})
	case *model.Float:
		return t.Takes(0) && (t.Steps == nil || t.Steps.Origin == 0)
	case *model.List:
		return readsZeros(t.Item)
	case *model.Bool, *model.Text, *model.Bytes, *model.GUID:
		return true
	case *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.Any:
	}
	return false
}

func sameKind(x, y *flat.Step) bool {
	if x.IsField() && y.IsField() || isBoolAndFlag(x, y) || isBoolAndFlag(y, x) {
		return true
	}
	if x.Has(flat.Flags) != y.Has(flat.Flags) && !x.IsField() && !y.IsField() {
		return false
	}
	_, xZlib := x.Block.(*model.Zlib)
	_, yZlib := y.Block.(*model.Zlib)
	return x.Kind == y.Kind && xZlib == yZlib && (x.Block == nil) == (y.Block == nil)
}

// isBoolAndFlag reports whether a member could be what a nullable value has in its place.
func isBoolAndFlag(member, flag *flat.Step) bool {
	return member.Is(flat.Value) && member.Key == "" && flag.Has(flat.Flags) && model.SameInCode(member.Type, flag.Type)
}

// alike reports whether one step could be the other under a new name.
func alike(x, y *flat.Step) bool {
	if !sameKind(x, y) || x.Size != y.Size || x.Constant != y.Constant {
		return false
	}
	return x.Is(flat.Filler) || x.Type == nil || shapeRule(x, y) == nil
}
