package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// length checks the length of a value against its extent, and writes the count. Text of a fixed size is checked as it is written.
func (w writer) length(t model.Type, value Expr) []Op {
	switch e := model.ExtentOf(t); e.Kind {
	case model.Fixed:
		return onlyIf(!is[*model.Text](t), w.refuse(with(lengthOf(value), "!=", int64(e.N)), WrongSize{lengthOf(value), e.N}, nil))
	case model.Counted:
		if w.early(e.Count) != nil {
			return nil
		}
		checks, number := w.count(t, value)
		if e.Count.Apart {
			return append(checks, w.fill(e.Count, number)...)
		}
		return append(checks, w.putNumber(e.Count.Int.Form, number)...)
	case model.ToEnd, model.Terminated:
		return nil
	case model.SelfDescribing:
	}
	panic(model.Unhandled{Case: t})
}

// terminated follows data with its extent's terminator, if there is one, which a reader seeks every step bytes.
func (w writer) terminated(e model.Extent, step int, data []Op) []Op {
	if e.Terminator == nil {
		return data
	}
	start, mark := w.mark("start")
	return slices.Concat(mark, data, do(&Terminate{start, e.Terminator, step, w.site(nil)}))
}

func (w writer) bytes(t *model.Bytes, value Expr) []Op {
	held := w.local("", TypeOf(t))
	return slices.Concat(do(&Hold{held, value}), w.length(t, held), w.terminated(t.Extent, 1, do(&PutBytes{held, t.Extent.N})))
}

func (w writer) text(t *model.Text, value Expr) []Op {
	e, unit := t.Extent, t.Charset.Unit()
	put := &PutText{Value: value, Charset: t.Charset, Size: e.N * unit, Room: e.N * unit, MayHoldNul: t.MayHoldNul(), Site: w.site(nil)}
	data, nul := do(put), putConstant(make([]byte, unit))
	switch {
	case t.NulTerminated(): // PutText has refused a NUL
		return append(data, nul...)
	case t.Nul && put.Size > 0:
		put.Room -= unit
	case t.Nul && len(e.Sentinels) > 0:
		data = append(data, when(w.noSentinel(e), nul)...)
	case t.Nul:
		data = append(data, nul...)
	}
	if !e.IsCounted() || w.knowsLength(t) {
		return append(w.length(t, value), w.terminated(e, unit, data)...)
	}
	room := w.reservePrefix(e.Count, "countAt")
	start, mark := w.mark("start")
	checks, number := w.checkCount(t, over(since(start), countUnit(t)))
	return slices.Concat(w.checkSentinels(&e, value), room, mark, data, checks, w.fill(e.Count, number))
}

// eachItem returns a loop that has no body yet, and what must come before it.
func (w writer) eachItem(t *model.List, value Expr) (hold []Op, loop *Each, item Item) {
	list, index := w.local("", TypeOf(t)), &Var{Role: "index", Of: Length}
	loop = &Each{Index: index, List: list, Count: lengthOf(list), Of: t, Path: w.path}
	if t.Extent.IsFixed() {
		loop.Count = length(t.Extent.N)
	}
	return do(&Hold{list, value}), loop, Item{list, index}
}

func (w writer) list(t *model.List, value Expr) []Op {
	if t.Packed {
		return w.bits(t.BitOrder, w.valueSteps(t.Unpacked(), value))
	}
	hold, loop, item := w.eachItem(t, value)
	inner, terminator := w.with(w.inItem()), t.Extent.Terminator
	loop.Body = inner.value(t.Item, item)
	if terminator != nil {
		loop.Start = &Var{Role: "itemStart", Of: Position}
		loop.Body = append(loop.Body, inner.refuse(Holds{loop.Start, terminator}, Bad{"the item begins with its list's terminator"}, nil)...)
	}
	return slices.Concat(hold, w.length(t, loop.List), do(loop), putConstant(terminator))
}
