package binary

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// checkRoom refuses a count of things of unit bytes that b cannot hold.
func (r *reader) checkRoom(count typed, unit int, start spell.Expr, path string) {
	tooMany := jen.Len(spell.Buffer()).Op("<").Add(spell.Times(count.code(), unit))
	if count.typeName != "int" || unit > math.MaxInt32/smallCount {
		room := typed{code: spell.Buffer.Len(), typeName: "int"}
		if unit > 1 {
			room = room.op("/", jen.Lit(unit))
		}
		tooMany = count.code().Op(">").Add(room.as(count.typeName))
	}
	r.failIf(tooMany, spell.Apply("truncatedCount", start(), jen.Lit(path), count.code(), jen.Len(spell.Buffer())))
}

// data finds the bytes of a text or bytes field, and has use emit what is done with them.
// A count is of unit bytes, and a terminator is sought every step bytes.
func (r *reader) data(e model.Extent, unit, step int, path string, use func(raw jen.Code, start spell.Expr)) {
	switch e.Kind {
	case model.Fixed:
		r.cell(path, e.N*step, func(offset int) { use(between(r.source, offset, e.N*step), r.here(offset)) })
	case model.ToEnd:
		r.flush()
		use(from(spell.Buffer, r.offset), here(r.offset))
		r.spent = true
	case model.Terminated:
		r.advance()
		if r.forgivesEnd() {
			r.untilTerminatorOrEnd(e, step, path, use)
			return
		}
		size := spell.Ident(r.name(path, "length"))
		r.emit(size().Op(":=").Add(spell.Apply("findTerminator", spell.Buffer(), spell.ByteString(e.Terminator), jen.Lit(step))))
		r.failIf(size().Op("<").Lit(0), spell.Apply("missingTerminator", here(0)(), jen.Lit(path), spell.ByteString(e.Terminator)))
		use(spell.Buffer().Index(jen.Empty(), size()), here(0))
		r.skip(size().Op("+").Lit(len(e.Terminator)))
	case model.Counted:
		count, start := r.length(e, path)
		r.checkRoom(count, unit, start, path)
		use(spell.Buffer().Index(jen.Empty(), spell.Times(count.code(), unit)), start)
		r.skip(spell.Times(count.code(), unit))
	case model.SelfDescribing:
		panic(model.Unhandled{Case: e.Kind})
	}
}

// textCall returns a call of a charset's helper: verb is append, decode, cut or mend.
func (f *function) textCall(verb string, charset model.Charset, args ...jen.Code) *jen.Statement {
	switch charset {
	case model.ASCII:
		return spell.Apply(verb+"ASCII", args...)
	case model.UTF8:
		return spell.Apply(verb+"UTF8", args...)
	case model.UTF16BE:
		return spell.Apply(verb+"UTF16", append(args, jen.Id("utf16BE"))...)
	case model.UTF16LE:
		return spell.Apply(verb+"UTF16", append(args, jen.Id("utf16LE"))...)
	case model.CP1251, model.CP1252:
		f.codec.codePages[charset] = true
		return spell.Apply(verb+"CodePage", append(args, jen.Op("&").Id(charset.String()))...)
	default:
		panic(model.Unhandled{Case: charset})
	}
}

func (r *reader) text(t *model.Text, target spell.Expr, path string) {
	if r.lenient {
		r.lenientText(t, target, path)
		return
	}
	if t.NulTerminated() && !r.counting {
		r.try(r.textCall("cut", t.Charset, jen.Op("&").Add(target()), r.rest()), placed(here(0), path))
		return
	}
	unit := t.Charset.Unit()
	r.data(t.Extent, plan.CountUnit(t), unit, path, func(raw jen.Code, start spell.Expr) {
		if t.Extent.Kind == model.Fixed {
			raw = spell.Apply("beforeNul", raw, jen.Lit(unit))
		} else if t.Nul {
			raw = spell.Apply("withoutNul", raw, jen.Lit(unit))
		}
		r.charge(jen.Len(raw), textGrowth(t), start, path)
		decode := r.textCall("decode", t.Charset, jen.Op("&").Add(target()), raw)
		r.emit(jen.If(jen.Err().Op(":=").Add(decode), jen.Err().Op("!=").Nil()).Block(r.fail(placed(start, path)(jen.Err()))))
	})
}

func setLength(list spell.Expr, n jen.Code) *jen.Statement {
	return spell.Apply("setLength", jen.Op("&").Add(list()), n)
}

func (r *reader) list(t *model.List, target spell.Expr, path string) {
	if t.Packed {
		if plan.PrefixBits(t) == 0 {
			r.packedList(t, target, path)
		} else {
			r.unlessAtEnd(path, nil, func() { r.packedList(t, target, path) }, target().Op("=").Add(target()).Index(jen.Empty(), jen.Lit(0)))
		}
		return
	}
	if t.Extent.Kind == model.ToEnd || t.Extent.Kind == model.Terminated {
		r.openList(t, target, path)
		return
	}
	if r.shortItems(t) {
		r.lenientItems(t, target, path)
		return
	}
	count, start := r.length(t.Extent, path)
	r.checkRoom(count, model.Sizer{}.Type(t.Item).Min, start, path)
	r.charge(count.as("int"), memory.Size(t.Item), start, path)
	list := r.held(setLength(target, count.as("int")), path)
	loop := func() {
		if size, flat := r.itemSize(t); flat {
			r.flatLoop(t, list, size, path)
			return
		}
		index, body := r.readItem(t, list, path)
		r.emit(rangeOver(list, index, body))
	}
	choice, offset := r.sharedChoice(t)
	if choice == nil {
		loop()
		return
	}
	r.branch(choice, func(arm *model.Arm) { r.withArm(choice, arm, loop) }, func() {
		r.failIf(jen.Len(list()).Op(">").Lit(0), badValue(here(offset), path+"[0]."+choice.Name, r.noArm(choice)...))
	})
}

// flatLoop reads items of one size, after one check for them all. Each is read through a window of that size.
func (r *reader) flatLoop(t *model.List, list spell.Expr, size int, path string) {
	var layout string
	loop := r.eachWindow(t, list, spell.Buffer, size, path, func(item, window, position spell.Expr) {
		r.source, r.base = window, position
		r.opening = func(_ int, fields string, _ bool) { layout = fields }
		r.value(t.Item, item, "")
		r.flush()
		r.source, r.base, r.offset = spell.Buffer, nil, 0
	})
	if size > (model.Sizer{}).Type(t.Item).Min {
		r.failIf(jen.Len(spell.Buffer()).Op("/").Lit(size).Op("<").Len(list()), spell.Apply("truncatedItem", spell.Buffer(), jen.Lit(path), jen.Lit(layout)))
	}
	r.emit(loop...)
	r.skip(spell.Times(jen.Len(list()), size))
}

func (r *reader) readItem(t *model.List, target spell.Expr, path string) (index *local, body []jen.Code) {
	return r.eachItem(target, path, func(item, _ spell.Expr) {
		r.value(t.Item, item, "")
		r.advance()
	})
}

// openList reads a list whose length is not known before its end.
func (r *reader) openList(t *model.List, target spell.Expr, path string) {
	r.advance()
	if size := itemSizeToEnd(t); size > 0 {
		count := spell.Ident(r.name(path, "count"))
		r.emit(count().Op(":=").Add(dividedUp(jen.Len(spell.Buffer()), size)))
		r.charge(count(), memory.Size(t.Item), here(0), path)
		r.emit(setLength(target, count()))
	}
	r.emit(target().Op("=").Add(target()).Index(jen.Empty(), jen.Lit(0)))
	more := jen.Len(spell.Buffer()).Op(">").Lit(0)
	terminator := t.Extent.Terminator
	var start spell.Expr
	if terminator != nil {
		start = spell.Ident(r.name(path, "at"))
		r.emit(start().Op(":=").Add(here(0)()))
		more = jen.Len(spell.Buffer()).Op(">=").Lit(len(terminator)).Op("&&").Add(differs(spell.Buffer, 0, terminator))
	}
	index, body := r.readItem(t, target, path)
	grow := r.block(func() {
		if itemSizeToEnd(t) == 0 {
			r.charge(spell.Apply("growthAt", index.use()), memory.Size(t.Item), here(0), path)
		}
		r.emit(spell.Apply("addItem", jen.Op("&").Add(target())))
	})
	r.emit(jen.For(index.use().Op(":=").Lit(0), more, index.use().Op("++")).Block(append(grow, body...)...))
	if terminator == nil {
		r.spent = true
		return
	}
	r.unlessAtEnd(path, nil, func() {
		r.failIf(jen.Len(spell.Buffer()).Op("<").Lit(len(terminator)), spell.Apply("missingTerminator", start(), jen.Lit(path), spell.ByteString(terminator)))
		r.offset = len(terminator)
	})
}

// itemSizeToEnd returns the size of each item of a list that runs to the end, if they all have one, and otherwise 0.
// The bytes left then tell how many there are, so the list need not grow.
func itemSizeToEnd(t *model.List) int {
	if size := (model.Sizer{}).Type(t.Item); t.Extent.Kind == model.ToEnd && size.Fixed() {
		return size.Min
	}
	return 0
}

func dividedUp(x *jen.Statement, n int) *jen.Statement {
	if n == 1 {
		return x
	}
	return jen.Parens(plus(x, int64(n-1))).Op("/").Lit(n)
}
