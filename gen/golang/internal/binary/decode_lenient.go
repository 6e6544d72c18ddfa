package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// forgivesEnd reports whether the end of b may cut off what is read now.
func (r *reader) forgivesEnd() bool { return r.lenient && !r.streaming }

// unlessAtEnd runs read, which may set some counts. Where the end is forgiven and
// has come, the counts are zero instead, and the statements of atEnd are run.
func (r *reader) unlessAtEnd(path string, counts []*model.Count, read func(), atEnd ...jen.Code) {
	if !r.forgivesEnd() {
		read()
		return
	}
	r.advance()
	outer := make([]typed, len(counts))
	for i, c := range counts {
		outer[i] = typed{code: spell.Ident(r.name(path, "count")), typeName: countType(c.Int)}
		r.emit(jen.Var().Add(outer[i].code()).Id(outer[i].typeName))
	}
	present := jen.If(jen.Len(spell.Buffer()).Op(">").Lit(0)).Block(r.block(func() {
		read()
		r.advance()
		for i, c := range counts {
			r.emit(outer[i].code().Op("=").Add(r.counts[c].code()))
			r.counts[c] = outer[i]
		}
	})...)
	if len(atEnd) > 0 {
		present.Else().Block(atEnd...)
	}
	r.emit(present)
}

// zeroOf returns the zero of a number or a bool.
func zeroOf(t model.Type) jen.Code {
	if _, isBool := t.(*model.Bool); isBool {
		return jen.False()
	}
	return jen.Lit(0)
}

// lenientText reads text that may be ill-formed and, unless more input may come, cut short.
func (r *reader) lenientText(t *model.Text, target spell.Expr, path string) {
	e, unit := t.Extent, t.Charset.Unit()
	mend := func(raw jen.Code, start spell.Expr) {
		r.charge(jen.Len(raw), mendedGrowth, start, path)
		r.emit(r.textCall("mend", t.Charset, jen.Op("&").Add(target()), raw))
	}
	if !r.forgivesEnd() || e.Kind != model.Fixed && e.Kind != model.Counted {
		r.data(e, plan.CountUnit(t), unit, path, mend)
		return
	}
	count, start := r.length(e, path)
	if e.Kind == model.Counted {
		unit = plan.CountUnit(t)
	}
	size := spell.Ident(r.name(path, "length"))
	r.emit(size().Op(":=").Add(spell.Apply("bytesUpTo", spell.Buffer(), count.as("uint64"), jen.Lit(unit))))
	mend(spell.Buffer().Index(jen.Empty(), size()), start)
	r.skip(size())
}

// untilTerminatorOrEnd is data for a terminator that the end may stand for.
func (r *reader) untilTerminatorOrEnd(e model.Extent, step int, path string, use func(raw jen.Code, start spell.Expr)) {
	size, end := spell.Ident(r.name(path, "length")), spell.Ident(r.name(path, "end"))
	r.emit(jen.List(size(), end()).Op(":=").Add(spell.Apply("terminatorOrEnd", spell.Buffer(), spell.ByteString(e.Terminator), jen.Lit(step))))
	use(spell.Buffer().Index(jen.Empty(), size()), here(0))
	r.skip(end())
}

// shortItems reports whether the last item of a list may take less than its size.
func (r *reader) shortItems(t *model.List) bool {
	return !r.streaming && (r.lenient || model.Forgives(t.Item))
}

// lenientItems reads a counted or fixed list whose last item may be cut short. Each item still takes a byte.
func (r *reader) lenientItems(t *model.List, target spell.Expr, path string) {
	count, start := r.length(t.Extent, path)
	least := model.Sizer{}.Type(t.Item).Min
	room := jen.Parens(jen.Int64().Call(jen.Len(spell.Buffer())).Op("+").Lit(least - 1)).Op("/").Lit(least)
	r.failIf(count.as("uint64").Op(">").Uint64().Call(room), spell.Apply("truncatedCount", start(), jen.Lit(path), count.code(), jen.Len(spell.Buffer())))
	r.charge(count.as("int"), memory.Size(t.Item), start, path)
	list := r.held(setLength(target, count.as("int")), path)
	index, body := r.eachItem(list, path, func(item, _ spell.Expr) {
		r.failIf(jen.Len(spell.Buffer()).Op("==").Lit(0), spell.Apply("missingItem", here(0)()))
		r.value(t.Item, item, "")
		r.advance()
	})
	r.emit(rangeOver(list, index, body))
}
