package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// bits reads a block that holds some steps.
func (r reader) bits(order model.Endian, steps []inStep) []Op {
	in := &bitInput{order: order, skims: r.skims, narrow: r.NarrowWords, bit: &Var{Role: "bit", Of: Int64}, word: &Var{Role: "word", Of: Uint64}}
	steps = append(steps, inStep{other: (*bitInput).align, closes: true})
	return append(do(&Let{Var: in.bit}, &Let{Var: in.word}), in.read(steps, 0)...)
}

// structInBits is the body of the function for a struct in a block.
func (r reader) structInBits(key Key, bit *Var) []Op {
	in := &bitInput{order: key.Order, skims: r.skims, narrow: r.NarrowWords, bit: bit, moved: true, word: &Var{Role: "word", Of: Uint64}}
	s, computed := r.withComputed(key.Record)
	ops := append(r.limitDepth(in.here()), &Let{Var: in.word})
	ops = append(ops, declaring(computed, in.read(r.with(s).steps(key.Record.InBits.Items), 0))...)
	return append(ops, in.settle()...)
}

// onByte returns a step that starts on a byte, and reads whole bytes.
func onByte(read func() []Op) inStep {
	return inStep{other: func(in *bitInput) []Op { return append(in.align(), read()...) }}
}

func (r reader) steps(items []model.Item) (steps []inStep) {
	for _, item := range items {
		steps = append(steps, r.itemSteps(item)...)
	}
	return steps
}

func (r reader) itemSteps(item model.Item) []inStep {
	r.lenient = r.lenient || model.IsLenient(item)
	switch item := item.(type) {
	case *model.Field:
		return r.with(r.in(item.Name, item.Member, item.Type)).valueSteps(item.Type, r.member(item.Member))
	case *model.Const:
		form, own := model.NumberForm(item.Type), r.named(item.Name)
		if form == nil {
			return []inStep{onByte(func() []Op { return r.item(item) })}
		}
		return []inStep{{cell: own.cell(model.Width(form), func(bits, at Expr) []Op {
			return onlyIf(model.Width(form) > 0, own.refuse(Binary{"!=", bits, hex(item.Bits, Uint64)}, Mismatch{Found: bits, Want: item.Bits}, at))
		})}}
	case *model.Count:
		return []inStep{r.named(item.Name).countStep(item, "")}
	case *model.Choice:
		return []inStep{{
			choice: item, arm: func(arm *model.Arm) []inStep { return r.steps(arm.Items) },
			choose: func(in *bitInput, arms map[*model.Arm][]Op) []Op {
				return r.choose(item, in.here(), func(arm *model.Arm, absent []Op) []Op { return append(arms[arm], absent...) }, r.clearing)
			},
		}}
	case *model.Bits:
		return []inStep{onByte(func() []Op { return r.item(item) })}
	case *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
	}
	panic(model.Unhandled{Case: item})
}

// cell returns a number that, where the end is forgiven, may be left out.
func (r reader) cell(width int, use func(bits, at Expr) []Op, orEnd ...Op) *inCell {
	cell := &inCell{width: width, site: r.site(nil), use: use}
	if r.forgives() && width > 0 {
		cell.orEnd = func() []Op { return slices.Clone(orEnd) }
	}
	return cell
}

func (r reader) countStep(c *model.Count, role string) inStep {
	cell := r.cell(model.Width(c.Int.Form), func(bits, at Expr) []Op {
		checks, number := r.fromBits(c.Int.Form, bits, at)
		return append(checks, r.setCount(c, number)...)
	})
	cell.declare = func() []Op { return r.declareCount(c, role) }
	return inStep{cell: cell}
}

// counted returns the steps for a value with an extent. The function gets where that starts, once any prefix has been read.
func (r reader) counted(e model.Extent, read func(in *bitInput, start Expr) []Op) []inStep {
	if !e.IsCounted() || e.Count.Apart {
		return []inStep{{other: func(in *bitInput) []Op { return read(in, in.here()) }}}
	}
	steps, start := r.afterPrefix(r.countStep(e.Count, "count"))
	return append(steps, inStep{other: func(in *bitInput) []Op { return read(in, start(in)) }})
}

// afterPrefix returns the steps for a number that leads a value, and what tells just after them where that starts.
func (r reader) afterPrefix(number inStep) (steps []inStep, start func(*bitInput) Expr) {
	if r.forgives() {
		at := r.local("at", Position)
		mark := inStep{other: func(in *bitInput) []Op { return do(&Let{at, in.here()}) }}
		return []inStep{mark, number}, func(*bitInput) Expr { return at }
	}
	return []inStep{number}, func(in *bitInput) Expr {
		before := *in
		before.offset -= number.cell.width
		return before.here()
	}
}

func (r reader) valueSteps(t model.Type, target Expr) []inStep {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		form := model.NumberForm(t)
		cell := r.cell(model.Width(form), func(bits, at Expr) []Op {
			checks, number := r.fromBits(form, bits, at)
			return append(checks, r.assign(t, target, number, at)...)
		}, &Clear{Target: target})
		cell.signed = isSignExtended(form) && !is[*model.Bool](t)
		return []inStep{{cell: cell}}
	case *model.Text, *model.Bytes:
		return r.counted(*model.ExtentOf(t), func(in *bitInput, start Expr) []Op { return r.dataInBits(in, t, target, start) })
	case *model.List:
		return r.counted(t.Extent, func(in *bitInput, start Expr) []Op { return r.listInBits(in, t, target, start) })
	case *model.Struct:
		if r.inlinesInBits(t.Record) && !r.skims { // a skim has no list for an item's members to stand in
			s, computed := r.inside(t.Record, target).withComputed(t.Record)
			own := r.with(s)
			if zeros := r.unchangedBits(t.Record); zeros > 0 {
				return []inStep{{other: func(in *bitInput) []Op {
					return in.unlessZeros(zeros, own.clearing(t.Record.Members), own.steps(t.Items()))
				}}}
			}
			return append(declaringStep[inCell, *bitInput](computed), own.steps(t.Items())...)
		}
		return []inStep{{other: func(in *bitInput) []Op {
			call := r.call(Key{Mode: Decode, Lenient: r.lenient, Streaming: r.streaming, InBits: true, Order: in.order}, t, target)
			call.State = []*Var{in.bit}
			return append(in.leave(), call)
		}}}
	case *model.Nullable, *model.Union:
		return r.forkSteps(t, target)
	case *model.GUID:
		return []inStep{onByte(func() []Op { return r.guid(t, target) })}
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// dataInBits reads text or bytes whose count has been read, as if that lay apart.
func (r reader) dataInBits(in *bitInput, t model.Type, target, start Expr) []Op {
	e := *model.ExtentOf(t)
	var aligned []Op
	if e.PrefixBits() == 0 { // its first bit is on a byte
		aligned, start = in.align(), Here{}
	}
	if e.IsCounted() {
		count := *e.Count
		count.Apart = true
		r.counts[&count], e.Count = r.counts[e.Count], &count
	}
	r.start = r.local("at", Position)
	return slices.Concat(aligned, do(&Let{r.start, start}), in.align(), r.value(withExtent(t, e), target))
}

// listInBits reads a list whose count has been read.
func (r reader) listInBits(in *bitInput, t *model.List, target, start Expr) (ops []Op) {
	count := Expr(length(t.Extent.N))
	if c := t.Extent.Count; c != nil {
		ops, count = r.checkCount(c, start)
	}
	least, isFixed := fixedBits(t.Item)
	tooMany := Binary{">", times(As(count, Int64), least), in.left()}
	if count.Type() == Uint64 {
		tooMany = Binary{">", count, As(over(in.left(), least), Uint64)}
	}
	ops = append(ops, r.refuse(tooMany, TooManyBits{count, in.left()}, start)...)
	if r.skims && isFixed {
		if count.Type() == Uint64 { // a skim may not have checked it
			count = apply(Min, Uint64, count, hex(1<<36, Uint64))
		}
		return slices.Concat(ops, in.leave(), do(&Set{in.bit, Binary{"+", in.bit, times(As(count, Int64), least)}}))
	}
	list, index := r.local("", TypeOf(t)), &Var{Role: "index", Of: Length}
	ops = slices.Concat(ops, do(&MakeList{List: list, Target: target, Count: As(count, Length), Site: r.site(start)}), in.leave())

	loop, item, own := &Each{Index: index, List: list, Count: count, Of: t, Path: r.path, InBits: true, Bit: in.bit}, *in, r.with(r.inItem())
	if isFixed {
		item.checked = least
	} else if !r.streaming && (r.lenient || model.Forgives(t.Item)) {
		loop.Body = own.refuse(Binary{"==", item.left(), wide(0)}, MissingItem{}, item.here())
	}
	loop.Body = append(loop.Body, item.read(own.valueSteps(t.Item, Item{list, index}), 0)...)
	loop.Body = append(loop.Body, item.settle()...)
	return append(ops, loop)
}
