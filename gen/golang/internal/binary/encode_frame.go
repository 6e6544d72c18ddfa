package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

func (c *binaryPrinter) appendBody(p *model.Packet, size jen.Code) []jen.Code {
	w := c.newWriter(p.Record)
	w.exit = func(err *jen.Statement) jen.Code {
		return jen.Return(spell.Buffer().Index(jen.Empty(), w.start.use()), err.Dot("encoding").Call(jen.Lit(p.Name)))
	}
	if p.When != nil {
		w.failIf(w.condition(model.Negate(p.When)), refusal("", jen.Lit("it is sent only when "+p.When.String())))
	}
	oneRun := p.Frame == nil && isPlain(p.Headers[0]) && p.Size.Fixed() && w.isFlat(p.Items) && !holdsText(&model.Struct{Record: p.Record})
	if !p.Compressed && !oneRun {
		// A buffer that has been used before is likely to have room, and then the size is not needed.
		least := p.Headers[0].Width.Min + p.Size.Min
		w.emit(jen.If(jen.Cap(spell.Buffer()).Op("-").Len(spell.Buffer()).Op("<").Lit(least)).Block(
			spell.Buffer().Op("=").Qual("slices", "Grow").Call(spell.Buffer(), size),
		))
	}
	w.packet(p)
	if plan.Contested(p) {
		w.flush()
		w.eachFrame(p, w.refuseMisread, nil)
	}
	return w.body()
}

// packet writes a header, a body and a trailer.
func (w *writer) packet(p *model.Packet) {
	w.eachFrame(p, func(h *model.Header) {
		w.header(h)
		if p.Frame != nil {
			w.flush()
		}
	}, func() { w.emit(w.fail(refusal(p.Frame.Name, jen.Lit("there is no frame %d"), w.member(p.Frame)()))) })
	w.items(p.Items, "")
	w.flush()
	w.eachFrame(p, func(h *model.Header) {
		if h.Length != nil && constantLength(h) == nil {
			w.fillLength(h)
		}
		w.trailer(h)
	}, nil)
}

// header writes a header, with zeros for a length that is not yet known.
func (w *writer) header(h *model.Header) {
	for _, field := range h.Fields {
		split, isSplit := field.Item.(*model.Split)
		switch {
		case isSplit:
			w.word(split.Form, w.splitWord(split, ""))
		case field != h.Length:
			w.items([]model.Item{field.Item}, "")
		case constantLength(h) != nil:
			w.constant(constantLength(h))
		default:
			w.constant(make([]byte, plan.SlotOf(field.Count()).Reserved()))
		}
	}
}

// fillLength writes a packet's length, once its fields are written and before its trailer is.
func (w *writer) fillLength(h *model.Header) {
	field, t := h.Length, h.Length.Count().Int
	place := field.Covers.From
	if place.After == field {
		place = field.At.Plus(field.Width.Min + place.Offset) // so far it takes only the room that was left for it
	}
	from := offsetIn(spell.Buffer, w.start.use, place)
	if place.Offset != 0 {
		from = jen.Parens(from)
	}
	counted := jen.Len(spell.Buffer()).Op("-").Add(from)
	if countsItself(field) {
		counted = spell.Apply("selfCounted", plus(counted, int64(h.TrailerBytes()-field.Width.Min)), spell.Number(model.Signed(t.Offset), false))
	} else {
		counted = plus(counted, int64(h.TrailerBytes()-field.Covers.After))
	}
	length := typed{code: spell.Ident(w.name(field.Name, "")), typeName: "int"}
	w.emit(length.code().Op(":=").Add(counted))
	possible := *t
	if t.Allowed.Min.Cmp(model.Signed(int64(h.Width.Min+h.TrailerBytes()-uncounted(field)))) <= 0 {
		possible.Allowed.Min = model.Num{}
	}
	position := func() *jen.Statement { return offsetIn(spell.Buffer, w.start.use, field.At) }
	w.patch(&slot{Slot: plan.Slot{Form: field.Form(), Part: field.Part}, position: position}, w.checkedCount(&possible, length, field.Name))
}

// refuseMisread refuses bytes in which a reader would find another header.
func (w *writer) refuseMisread(h *model.Header) {
	if !h.Contested {
		return
	}
	path := ""
	if h.CatchAll() {
		path = h.Opcode.Name
	}
	search := w.codec.search(h.Packet, spell.Buffer().Index(w.start.use(), jen.Empty()))
	w.emit(jen.If(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(search), jen.Id("h").Op("!=").Op("&").Add(w.codec.header(h))).Block(
		w.fail(spell.Apply("misread", jen.Lit(path), jen.Id("h"))),
	))
}
