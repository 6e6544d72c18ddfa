package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// packedBit returns the place of a packed list's item, in bits.
func packedBit(t *model.List, index *jen.Statement) *jen.Statement {
	return plus(spell.Times(index, plan.ItemBits(t)), int64(plan.PrefixBits(t)))
}

// packedSize returns the bytes that a packed list takes.
func packedSize(t *model.List, list spell.Expr) *jen.Statement {
	return jen.Parens(plus(spell.Times(jen.Len(list()), plan.ItemBits(t)), int64(plan.PrefixBits(t)+7))).Op("/").Lit(8)
}

// bitsHelper returns the name of bitsAt or putBits in a list's order.
func bitsHelper(name string, t *model.List) string {
	if t.BitOrder == model.Little {
		return name + "Little"
	}
	return name
}

func bitsAt(t *model.List, bit jen.Code, width int) typed {
	return typed{code: func() *jen.Statement {
		return spell.Apply(bitsHelper("bitsAt", t), spell.Buffer(), bit, jen.Lit(width))
	}, typeName: "uint32"}
}

func (r *reader) packedList(t *model.List, target spell.Expr, path string) {
	item, prefix := t.Item.(*model.Int), plan.PrefixBits(t)
	var count typed
	if prefix == 0 {
		count, _ = r.length(t.Extent, path)
	} else {
		r.advance()
		r.cell(path, (prefix+7)/8, nil)
		r.flush()
		r.offset = 0 // the items start in the count's last byte
		count = r.bindCount(t.Extent.Count, bitsAt(t, jen.Lit(0), prefix), r.name(path, "count"))
		r.counts[t.Extent.Count] = count
		r.checkCount(t.Extent.Count, nil, here(0), path)
	}
	room := jen.Parens(plus(jen.Int64().Call(jen.Len(spell.Buffer())).Op("*").Lit(8), -int64(prefix))).Op("/").Lit(plan.ItemBits(t))
	tooMany := count.as("int64").Op(">").Add(room)
	if count.typeName == "uint64" {
		tooMany = count.code().Op(">").Uint64().Call(room)
	}
	r.failIf(tooMany, spell.Apply("truncatedCount", here(0)(), jen.Lit(path), count.code(), jen.Len(spell.Buffer())))
	r.charge(count.as("int"), memory.Size(item), here(0), path)
	r.emit(setLength(target, count.as("int")))
	index, body := r.eachItem(target, path, func(element, index spell.Expr) {
		r.emit(element().Op("=").Add(bitsAt(t, packedBit(t, index()), plan.ItemBits(t)).as(intName(item))))
		r.checkLimits(item, element, func() *jen.Statement {
			return spell.Apply("at", spell.Buffer(), jen.Parens(packedBit(t, index())).Op("/").Lit(8))
		}, "")
	})
	r.emit(rangeOver(target, index, body))
	r.skip(packedSize(t, target))
}

func (w *writer) packedList(t *model.List, value spell.Expr, path string) {
	item, prefix, putBits := t.Item.(*model.Int), plan.PrefixBits(t), bitsHelper("putBits", t)
	var count typed
	if prefix > 0 {
		count = w.countOf(t, value, path)
	} else {
		w.length(t, value, path)
	}
	w.flush()
	w.extend(packedSize(t, value))
	w.emit(jen.Clear(w.window.use()))
	if prefix > 0 {
		w.emit(spell.Apply(putBits, w.window.use(), jen.Lit(0), jen.Lit(prefix), count.as("uint32")))
	}
	index, body := w.eachItem(value, path, func(element, index spell.Expr) {
		w.checkNumber(item, element, "")
		w.emit(spell.Apply(putBits, w.window.use(), packedBit(t, index()), jen.Lit(plan.ItemBits(t)), intValue(item, element).as("uint32")))
	})
	w.emit(rangeOver(value, index, body))
}
