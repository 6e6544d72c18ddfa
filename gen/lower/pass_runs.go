package lower

import (
	"math"
	"slices"
)

// MergeRuns joins neighbouring runs, so that they share one check of the input, or one reservation of room.
// An encoder's checks move in front of the run that they interrupt.
func MergeRuns(_ *Lowering, f *Func) {
	f.Body = rewrite(f.Body, func(block []Op) []Op { return mergeRuns(f.Mode, block) })
}

func mergeRuns(mode Mode, block []Op) []Op {
	merged := make([]Op, 0, len(block))
	var open *Run
	for _, op := range block {
		next, isRun := op.(*Run)
		switch {
		case isRun && open != nil && !next.Checked:
			for _, cell := range next.Cells {
				open.Cells = addCell(open.Cells, cell, mode == Encode)
			}
			continue
		case open != nil && mode == Encode && Stays(op) && !looksAtOutput(op):
			merged = append(merged[:len(merged)-1], op, open)
			continue
		case open != nil && is[*Clear](op):
			open.Cells = append(open.Cells, Cell{Body: do(op)})
			continue
		}
		merged, open = append(merged, op), nil
		if isRun && !next.Checked {
			open = next
		}
	}
	return merged
}

func addCell(cells []Cell, cell Cell, joinsConstants bool) []Cell {
	last := &cells[len(cells)-1]
	if !joinsConstants || last.Constant == nil || cell.Constant == nil || last.Slot != nil || cell.Slot != nil {
		return append(cells, cell)
	}
	last.Size, last.Constant = last.Size+cell.Size, slices.Concat(last.Constant, cell.Constant)
	return cells
}

// looksAtOutput reports whether an operation depends on what has been written before it.
func looksAtOutput(op Op) (looks bool) {
	walkExprs(do(op), func(x Expr) { looks = looks || is[Here](x) || is[Holds](x) || is[Load](x) || is[Checksum](x) })
	return looks
}

// EndRunsAtFaults ends a run after each cell whose number may be wrong, for a target that checks a run's constants
// before it reads any cell. Or a later field would be blamed first. It follows [MergeRuns].
func EndRunsAtFaults(_ *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) (runs []Op) {
		all, ok := op.(*Run)
		if !ok {
			return do(op)
		}
		for cells := all.Cells; len(cells) > 0; {
			end := slices.IndexFunc(cells[:len(cells)-1], mayBeWrong) + 1
			if end == 0 {
				end = len(cells)
			}
			runs, cells = append(runs, &Run{Cells: cells[:end:end]}), cells[end:]
		}
		return runs
	})
}

// mayBeWrong leaves out a number's limits, which are common: there the run goes on, since that is faster.
func mayBeWrong(cell Cell) bool {
	return slices.ContainsFunc(cell.Body, func(op Op) bool {
		check, ok := op.(*Refuse)
		return ok && !is[OutOfRange](check.Problem)
	})
}

// FixedDataInRuns makes a cell of text or bytes that has a fixed size, so that it can share a run.
func FixedDataInRuns(_ *Lowering, f *Func) { f.Body = rewrite(f.Body, fixedDataInRuns) }

func fixedDataInRuns(block []Op) []Op {
	changed := make([]Op, 0, len(block))
	for i := 0; i < len(block); i++ {
		op := block[i]
		if put, ok := op.(*PutBytes); ok && put.Size > 0 {
			op = &Run{Cells: []Cell{{Size: put.Size, Value: put.Value}}}
		}
		if data, ok := op.(*Data); ok && is[Const](data.Size) && i > 0 { // outside a cell, it stands between its check and its Advance
			size, _ := ConstantOf(data.Size)
			changed, i = changed[:len(changed)-1], i+1
			op = &Run{Cells: []Cell{{Size: size, Site: Site{Path: data.Path}, Body: do(data)}}}
		}
		changed = append(changed, op)
	}
	return changed
}

// StrideLoops gives a stride to each loop whose body is one run, so that all its items share one check or one reservation.
// It follows [MergeRuns].
func StrideLoops(_ *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) []Op {
		loop, ok := op.(*Each)
		if !ok || loop.List == nil || f.Mode == Size {
			return do(op)
		}
		item := onlyRun(loop.Body)
		if item == nil || f.Mode == Encode && item.Bytes() > math.MaxInt16 { // or the room for all might overflow
			return do(op)
		}
		if f.Mode == Encode {
			loop.Stride = item.Bytes()
			return do(loop)
		}
		if slices.ContainsFunc(loop.Body, func(op Op) bool { return op != Op(item) && !is[*Clear](op) }) {
			return do(op)
		}
		loop.Stride, item.Checked = item.Bytes(), true
		if loop.Stride == leastSize(loop.Of.Item) { // which the count has been checked for
			return do(loop)
		}
		isCut := Binary{"<", over(Left{}, loop.Stride), lengthOf(loop.List)}
		return do(&Refuse{isCut, CutItem{item.Cells}, Site{Path: loop.Path}}, loop)
	})
}

// onlyRun returns the one run of a block in which nothing else moves the cursor, or nil.
func onlyRun(block []Op) (only *Run) {
	for _, op := range block {
		if next, ok := op.(*Run); ok && only == nil {
			only = next
		} else if !Stays(op) && !is[*Recognize](op) {
			return nil
		}
	}
	return only
}

// IsOneRun reports whether an encoder writes all its bytes at once.
func IsOneRun(f *Func) bool { return onlyRun(f.Body) != nil }

// DropClears is for a target whose decoders fill new values, in which every member is zero already.
func DropClears(_ *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) []Op {
		clearing, ok := op.(*Clear)
		return onlyIf(!ok || clearing.NotNull, do(op))
	})
	dropUnused(f)
}
