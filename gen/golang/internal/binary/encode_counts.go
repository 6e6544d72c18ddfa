package binary

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// checkedCount refuses a length that a count cannot hold, and returns it as the wire has it.
func (w *writer) checkedCount(t *model.Int, length typed, path string) typed {
	if refused := refusedLength(t, length); refused != nil {
		w.failIf(refused, spell.Apply("wrongLength", jen.Lit(path), length.code(), jen.Lit(t.Allowed.String())))
	}
	return countOnWire(t, length)
}

func refusedLength(t *model.Int, length typed) *jen.Statement {
	if t.Allowed.Max.Bits() > math.MaxInt32 && length.typeName == "int" {
		length = length.to("int64") // an int may have 32 bits
	}
	return spell.Outside(length.code, lengths, t.Allowed)
}

func countOnWire(t *model.Int, length typed) typed {
	if t.Offset != 0 {
		length = length.to(countType(t))
	}
	return length.plus(t.Offset)
}

// slot is the room that is left for a count or a packet's length until it is known.
type slot struct {
	plan.Slot
	position spell.Expr // its offset in b
	waiting  spell.Expr // if set, the local in which the number waits for the end of the count's block
}

// reserve leaves room for a count.
func (w *writer) reserve(c *model.Count, name string) {
	s := &slot{Slot: plan.SlotOf(c), position: spell.Ident(w.name(name, "at"))}
	w.slots[c] = s
	w.run = append(w.run, writeCell{size: s.Reserved(), constant: make([]byte, s.Reserved()), slots: []*slot{s}})
}

// reserveApart is reserve for a count that lies apart. If writing it may move what
// follows, that is put off until no offset of a later byte is in use.
func (w *writer) reserveApart(c *model.Count) *slot {
	w.reserve(c, c.Name)
	s := w.slots[c]
	if s.Grows() {
		s.waiting = spell.Ident(w.name(c.Name, ""))
		w.emit(jen.Var().Add(s.waiting()).Id(wordName(s.Form)))
	}
	return s
}

// patchWaiting ends the block in which reserveApart has returned these slots.
func (w *writer) patchWaiting(slots []*slot) {
	for _, s := range slices.Backward(slots) {
		if s.waiting != nil {
			w.patch(s, typed{code: s.waiting, typeName: wordName(s.Form)})
		}
	}
}

// fill writes a count into the room that reserve has left.
func (w *writer) fill(c *model.Count, count typed) {
	if s := w.slots[c]; s.waiting != nil {
		w.emit(s.waiting().Op("=").Add(count.as(wordName(s.Form))))
	} else {
		w.patch(s, count)
	}
}

// patch writes a number into a slot. It is the only code that does.
func (w *writer) patch(s *slot, count typed) {
	w.flush()
	switch form := s.Form.(type) {
	case model.Word:
		w.emit(s.patchWord(form, count.to(wordName(form))))
	case model.Varint:
		w.emit(spell.Buffer().Op("=").Add(spell.Apply("patchVarint", spell.Buffer(), s.position(), toVarint(form, count))))
	case model.BitField, model.Token:
		panic(model.Unhandled{Case: form})
	}
}

func (s *slot) patchWord(form model.Word, value typed) jen.Code {
	assign := "="
	if s.Part != nil {
		value, assign = place(value, s.Part, true), "|="
	}
	if form.Bytes() == 1 {
		return spell.Buffer().Index(s.position()).Op(assign).Add(value.code())
	}
	room := spell.Expr(func() *jen.Statement { return spell.Buffer().Index(s.position(), jen.Empty()) })
	if s.Part != nil {
		value = union([]typed{loadWord(room, 0, form), value})
	}
	return storeWord(room, 0, form, value.code())
}

// measured writes a block, after room for its count if that is a prefix, and returns a local with its size.
func (w *writer) measured(c *model.Count, name string, write func()) typed {
	if !c.Apart {
		w.reserve(c, name+"_size")
	}
	start := w.mark(name)
	write()
	w.flush()
	size := spell.Ident(w.name(name, "size"))
	w.emit(size().Op(":=").Len(spell.Buffer()).Op("-").Add(start()))
	return typed{code: size, typeName: "int"}
}

func (w *writer) split(s *model.Split, path string) {
	var slots []*slot
	for _, part := range s.Parts {
		if part.Count != nil && w.users.Early(part.Count) == nil {
			w.slots[part.Count] = &slot{Slot: plan.SlotIn(s, part), position: spell.Ident(w.name(part.Name, "at"))}
			slots = append(slots, w.slots[part.Count])
		}
	}
	w.word(s.Form, w.splitWord(s, path))
	w.run[len(w.run)-1].slots = slots
}

// splitWord checks the parts of a word and returns it, with zeros for counts that are not yet known.
func (w *writer) splitWord(s *model.Split, path string) typed {
	var pieces []typed
	for _, part := range s.Parts {
		if part.Count != nil && w.users.Early(part.Count) != nil {
			pieces = append(pieces, place(w.earlyCount(part.Count, path).to(wordName(s.Form)), part, true))
		} else if part.Member != nil {
			value := w.member(part.Member)
			w.inMember(part.Member, part.Type, func() { w.checkNumber(part.Type, value, below(path, part.Name)) })
			integer, _ := part.Type.(*model.Int)
			pieces = append(pieces, place(toWire(part.Type, value, s.Form), part, integer == nil || !integer.Form.Holds().Signed))
		}
	}
	if constant := plan.ConstantBits(s); constant != 0 || len(pieces) == 0 {
		pieces = append(pieces, typed{code: func() *jen.Statement { return spell.Hex(constant) }, typeName: wordName(s.Form)})
	}
	return union(pieces)
}
