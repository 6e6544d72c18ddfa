package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// declareCount makes the variable of a count. If the end may cut the count off, that is zero until it is read.
func (r reader) declareCount(c *model.Count, role string) []Op {
	r.counts[c] = r.local(role, countType(c.Int))
	if r.forgives() {
		return do(&Let{Var: r.counts[c]})
	}
	return nil
}

func (r reader) setCount(c *model.Count, number Expr) []Op {
	count := countFrom(c.Int, number)
	if r.forgives() {
		return do(&Set{r.counts[c], count})
	}
	if read, ok := count.(*Var); ok && read.Role == "" { // a varint needs no second name
		read.Role, r.counts[c] = r.counts[c].Role, read
		return nil
	}
	return do(&Let{r.counts[c], count})
}

func (r reader) readCount(c *model.Count, role string) []Op {
	declaration := r.declareCount(c, role)
	return append(declaration, r.unlessAtEnd(r.readNumber(c.Int.Form, func(number, _ Expr) []Op { return r.setCount(c, number) }))...)
}

// count reads a count if it is a prefix, and checks it. It also returns where its field or block
// starts, which is good while the cursor stays at the data. A sentinel's count is zero.
func (r reader) count(c *model.Count, role string, sentinels []model.Sentinel) (ops []Op, count *Var, start Expr) {
	start = r.fieldStart(here(-c.PrefixSize().Min))
	if !c.Apart && (r.forgives() || !c.PrefixSize().Fixed()) {
		start, ops = r.mark("at")
	}
	if !c.Apart {
		ops = append(ops, r.readCount(c, role)...)
	}
	check, count := r.checkCount(c, start)
	if len(sentinels) == 0 {
		return append(ops, check...), count, start
	}
	var isSentinel Expr
	for _, sentinel := range sentinels {
		is := Binary{"==", count, sentinelCount(sentinel, count)}
		ops, isSentinel = append(ops, &Set{r.member(sentinel.Member), is}), join("||", isSentinel, is)
	}
	return append(ops, when(isSentinel, do(&Set{count, constant(model.Num{}, count.Of)}), check...)...), count, start
}

// fieldStart returns where the field starts, which outside a bits block is at a position.
func (r reader) fieldStart(position Expr) Expr {
	if r.start != nil {
		return r.start
	}
	return position
}

// checkCount returns a count that has been read or that a formula gives, and its checks.
func (r reader) checkCount(c *model.Count, at Expr) ([]Op, *Var) {
	if x := c.Formula; x != nil {
		count, allowed := r.local("count", Uint64), model.Range{Min: c.Int.Allowed.Min, Max: model.U64.Range().Max}
		if mostOf(c).Bits() <= smallCount {
			count.Of = Length
		}
		checks, value := r.worked(x, count.Of, allowed, "`"+x.String()+"` is ", ", and the length must be at least "+allowed.Min.String(), at)
		return append(checks, &Let{count, value}), count
	}
	count, limits := r.counts[c], c.Int.Reads(c.Lenient || model.Leniency(r.lenient))
	return r.refuse(outside(count, c.Int.Decoded(), limits), BadLength{Length: count, Allowed: limits, Count: c}, at), count
}

// length is count for a Fixed or Counted extent.
func (r reader) length(e model.Extent) (ops []Op, count, start Expr) {
	if e.IsFixed() {
		return nil, length(e.N), r.fieldStart(Here{})
	}
	return r.count(e.Count, "count", e.Sentinels)
}

func (r reader) text(t *model.Text, target Expr) []Op {
	data := Data{Target: target, Of: t, Mend: r.lenient}
	unit, step := countUnit(t), t.Charset.Unit()
	if t.Extent.IsFixed() {
		unit = step
	}
	if r.lenient || t.Extent.IsFixed() {
		data.Trim = FromNul
	} else if t.Nul {
		data.Trim = FinalNul
	}
	data.NoNul = !t.MayHoldNul() && data.Trim != FromNul && !t.NulTerminated()
	return r.data(data, t.Extent, unit, step)
}

// data finds the bytes of a text or bytes field. A count is of unit bytes, and a terminator is sought every step bytes.
func (r reader) data(data Data, e model.Extent, unit, step int) []Op {
	data.Site = r.site(r.fieldStart(Here{}))
	switch e.Kind {
	case model.ToEnd:
		data.Size = Left{}
		return do(&data, &Advance{Left{}, 1})
	case model.Terminated:
		size := r.local("length", Length)
		data.Size = size
		return do(&Until{size, e.Terminator, step, r.forgives(), data.Site, do(&data)})
	case model.Fixed, model.Counted:
		ops, count, start := r.length(e)
		data.At = start
		if data.Mend && r.forgives() {
			size := r.local("length", Length)
			data.Size = size
			return append(ops, &Let{size, apply(UpTo, Length, As(count, Uint64), length(unit))}, &data, &Advance{size, 1})
		}
		data.Size = times(count, unit)
		return slices.Concat(ops, r.refuse(exceeds(count, unit), TooMany{count}, start), do(&data, &Advance{count, unit}))
	case model.SelfDescribing:
	}
	panic(model.Unhandled{Case: e.Kind})
}

func (r reader) list(t *model.List, target Expr) []Op {
	switch t.Extent.Kind {
	case model.Fixed, model.Counted:
		if t.Packed {
			return r.bits(t.BitOrder, r.valueSteps(t.Unpacked(), target))
		}
		return r.countedList(t, target)
	case model.ToEnd, model.Terminated:
		return r.openList(t, target)
	case model.SelfDescribing:
	}
	panic(model.Unhandled{Case: t.Extent.Kind})
}

// fill makes a list of a count that has been checked, and reads each of its items.
func (r reader) fill(t *model.List, target, count, start Expr, read func(r reader, item Item) []Op) []Op {
	list, index := r.local("", TypeOf(t)), &Var{Role: "index", Of: Length}
	return do(
		&MakeList{List: list, Target: target, Count: As(count, Length), Site: r.site(start)},
		&Each{Index: index, List: list, Count: count, Of: t, Path: r.path, Body: read(r.with(r.inItem()), Item{list, index})},
	)
}

func (r reader) countedList(t *model.List, target Expr) []Op {
	ops, count, start := r.length(t.Extent)
	least := model.Sizer{}.Type(t.Item).Min
	tooMany, isMissing := exceeds(count, least), Expr(nil)
	if !r.streaming && (r.lenient || model.Forgives(t.Item)) { // the last item may be cut short, but each takes a byte
		tooMany = Binary{">", As(count, Uint64), As(overUp(As(Left{}, Int64), least), Uint64)}
		isMissing = Binary{"==", Left{}, length(0)}
	}
	return slices.Concat(ops, r.refuse(tooMany, TooMany{count}, start), r.fill(t, target, count, start, func(r reader, item Item) []Op {
		return append(r.refuse(isMissing, MissingItem{}, Here{}), r.value(t.Item, item)...)
	}))
}

// openList reads a list whose length is not known before its end.
func (r reader) openList(t *model.List, target Expr) []Op {
	start, ops := r.mark("at")
	index, terminator := &Var{Role: "index", Of: Length}, t.Extent.Terminator
	loop := &Gather{Index: index, List: target, Of: t, More: anyLeft, Site: r.site(start)}
	loop.Body = r.with(r.inItem()).value(t.Item, Item{target, index})
	if size := itemSizeToEnd(t); size > 0 {
		loop.Expected = overUp(Left{}, size)
	}
	if terminator == nil {
		return append(ops, loop)
	}
	loop.More = Before{terminator}
	size := length(len(terminator))
	end := append(r.refuse(Binary{"<", Left{}, size}, Unterminated{terminator}, start), &Advance{size, 1})
	return slices.Concat(ops, do(loop), r.unlessAtEnd(end))
}

// itemSizeToEnd returns the size of each item of a list that runs to the end, if they all have one, and otherwise 0.
func itemSizeToEnd(t *model.List) int {
	if size := (model.Sizer{}).Type(t.Item); t.Extent.RunsToEnd() && size.Fixed() {
		return size.Min
	}
	return 0
}

func isOpen(t *model.List) bool { return t.Extent.RunsToEnd() || t.Extent.IsTerminated() }
