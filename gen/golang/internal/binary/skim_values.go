package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

func (k *skimWalker) field(field *model.Field) {
	var target spell.Expr
	if k.cutter.tested[field.Member] {
		target = k.member(field.Member)
	}
	k.value(field.Type, target)
}

// value goes past a value. The target is nil unless conditions read it.
func (k *skimWalker) value(t model.Type, target spell.Expr) {
	if size := (model.Sizer{}).Type(t); target == nil && size.Fixed() && !isCounted(t) {
		k.fixed += size.Min
		return
	}
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		word := k.word(formOf(t))
		if target == nil {
			k.emit(jen.Id("_").Op("=").Add(word.code()))
		} else {
			k.set(t, word, formOf(t).Holds().Storage().Bits, target)
		}
	case *model.Text:
		k.data(t.Extent, plan.CountUnit(t), t.Charset.Unit())
	case *model.Bytes:
		k.data(t.Extent, 1, 1)
	case *model.List:
		k.list(t)
	case *model.Struct:
		k.record(skimKey{record: t.Record}, target)
	case *model.Nested:
		k.record(skimKey{t.Packet.Record, t.Packet.Headers[0]}, target)
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	}
}

func isCounted(t model.Type) bool {
	e := model.ExtentOf(t)
	return e != nil && e.Kind == model.Counted
}

func (k *skimWalker) record(key skimKey, target spell.Expr) {
	k.flush()
	call := k.cutter.callSkim(k.function, key, skimState())
	if target != nil {
		call = target().Op("=").Add(call)
	}
	k.emit(call)
}

// length returns the count of a Fixed or Counted extent, which is zero for a sentinel.
func (k *skimWalker) length(e model.Extent) jen.Code {
	if e.Kind == model.Fixed {
		return jen.Lit(e.N)
	}
	return k.count(e.Count, e.Sentinels...).as("uint64")
}

// data goes past text or bytes. A count is of unit bytes, and a terminator is sought every step bytes.
func (k *skimWalker) data(e model.Extent, unit, step int) {
	switch e.Kind {
	case model.Fixed, model.Counted:
		k.emit(k.step("pass", k.length(e), jen.Lit(unit)))
	case model.ToEnd:
		k.emit(k.step("passRest"))
	case model.Terminated:
		k.emit(k.step("passTerminated", spell.ByteString(e.Terminator), jen.Lit(step)))
	case model.SelfDescribing:
		panic(model.Unhandled{Case: e.Kind})
	}
}

func (k *skimWalker) list(t *model.List) {
	e, size := t.Extent, model.Sizer{}.Type(t.Item)
	switch {
	case t.Packed && plan.PrefixBits(t) > 0:
		k.setCount(e.Count, k.bind("bits", k.step("peekBits", jen.Lit(plan.PrefixBits(t)), jen.Id(bitsHelper("bitsAt", t))), "uint32"))
		k.checkCount(e.Count)
		k.emit(k.step("passBits", k.counts[e.Count].as("uint64"), jen.Lit(plan.ItemBits(t)), jen.Lit(plan.PrefixBits(t))))
	case t.Packed:
		k.emit(k.step("passBits", k.length(e), jen.Lit(plan.ItemBits(t)), jen.Lit(0)))
	case e.Kind == model.ToEnd || e.Kind != model.Terminated && size.Fixed():
		k.data(e, size.Min, 0)
	case e.Kind == model.Terminated:
		k.loop(t, func(jen.Code) jen.Code { return k.step("beforeTerminator", spell.ByteString(e.Terminator)) })
	default:
		count := k.length(e)
		k.loop(t, func(list jen.Code) jen.Code { return k.step("owesItem", list, count) })
	}
}

func (k *skimWalker) loop(t *model.List, more func(list jen.Code) jen.Code) {
	var list spell.Expr
	body := k.inner(func() {
		list = spell.Ident(k.name("list", ""))
		k.value(t.Item, nil)
	})
	k.emit(jen.For(list().Op(":=").Add(k.step("resume")), more(list()), k.step("endItem", list())).Block(body...))
}
