package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

func (w writer) wholePacket(p *model.Packet) (ops []Op) {
	if p.When != nil {
		ops = w.refuse(Negate(w.condition(p.When)), Absent{p.When}, nil)
	}
	ops = append(ops, w.packet(p)...)
	if p.MaxSize > 0 && slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return model.SizesWithinLimits(nil).Packet(h).Max >= p.MaxSize }) {
		ops = append(ops, w.limitSize(p, since(InPacket{}), nil)...)
	}
	return slices.Concat(ops, w.byFrameMember(p, func(h *model.Header) (checks []Op) {
		for _, sides := range h.MustWinOn() {
			op := &Recognize{Header: h, Sides: sides}
			if h.CatchAll() {
				op.Path = h.Opcode.Name
			}
			checks = append(checks, op)
		}
		return onlyIf(h.Contested, checks)
	}))
}

// packet writes a header, the fields and a trailer.
func (w writer) packet(p *model.Packet) []Op {
	noFrame := &Refuse{Problem: NoFrame{Value: Member{w.self, p.Frame}}}
	if p.Frame != nil {
		noFrame.Path = p.Frame.Name
	}
	var unchosen []Op
	if p.Sided() {
		frame := Member{w.self, p.Frame}
		unchosen = w.at(p.Frame.Name).refuse(with(frame, "==", 0), NoFrame{frame, p}, nil)
	}
	return slices.Concat(
		unchosen,
		w.byFrameMember(p, w.header, noFrame),
		w.body(p.Record),
		w.byFrameMember(p, func(h *model.Header) []Op { return append(w.fillLength(h), w.trailer(h)...) }),
	)
}

// header writes a header, with zeros for a length that is not yet known.
func (w writer) header(h *model.Header) (ops []Op) {
	for _, field := range h.Fields {
		switch {
		case field != h.Length:
			ops = append(ops, w.item(field.Item)...)
		case constantLength(h) != nil:
			ops = append(ops, putConstant(constantLength(h))...)
		default:
			ops = append(ops, putConstant(make([]byte, field.Width.Min))...)
		}
	}
	return ops
}

// uncounted returns the bytes of a packet that its length leaves out, if every varint in the header has its least size.
func uncounted(length *model.HeaderField) int {
	return length.Covers.From.Least() + length.Covers.After
}

// countsItself reports whether a length is a varint whose own bytes are a part of what it says.
func countsItself(length *model.HeaderField) bool {
	return !length.Width.Fixed() && length.Covers.Of.IsWholePacket()
}

func selfCounted(length *model.HeaderField, others Expr) Expr {
	return apply(SelfCounted, Length, others, constant(model.Signed(length.Count().Int.Offset), Int64))
}

// lengthBytes returns the length field of a packet of this size whose header has one size,
// or nil if the field cannot say so, shares its word or is converted.
func lengthBytes(h *model.Header, size int) []byte {
	t, stated := h.Length.Count().Int, model.Signed(int64(size-uncounted(h.Length)))
	if h.Length.Part != nil || !t.Allowed.Has(stated) || model.ConvertedOf(t.Form) != nil {
		return nil
	}
	word, _ := Raw(t.Form)
	return word.Endian.Append(nil, stated.Plus(t.Offset).Bits(), word.Bytes())
}

// constantLength returns the length field of a packet whose size never varies, or nil.
func constantLength(h *model.Header) []byte {
	if size := h.Width.Plus(h.Packet.Size).Plus(model.Exactly(h.TrailerBytes())); size.Fixed() {
		return lengthBytes(h, size.Min)
	}
	return nil
}

// fillLength writes a packet's length. That comes before the trailer, since a checksum may cover it.
func (w writer) fillLength(h *model.Header) []Op {
	field := h.Length
	if field == nil || constantLength(h) != nil {
		return nil
	}
	from, t := field.Covers.From, field.Count().Int
	if from.After == field {
		from = field.At.Plus(field.Width.Min + from.Offset) // so far it takes only the room that was left for it
	}
	counted := plus(since(InPacket{from}), int64(h.TrailerBytes()-field.Covers.After))
	if countsItself(field) {
		counted = selfCounted(field, plus(since(InPacket{from}), int64(h.TrailerBytes()-field.Width.Min)))
	}
	allowed := t.Allowed
	if allowed.Min.Cmp(model.Signed(int64(h.Width.Min+h.TrailerBytes()-uncounted(field)))) <= 0 {
		allowed.Min = model.Num{}
	}
	w = w.named(field.Name)
	stated, room := w.local("", Length), slot{at: InPacket{field.At}, form: field.Form(), part: field.Part}
	return slices.Concat(do(&Let{stated, counted}), w.checkLength(stated, allowed), w.patch(&room, countOnWire(t, stated)))
}

func (w writer) trailer(h *model.Header) (ops []Op) {
	for _, field := range h.Trailer {
		if field.Const != nil {
			ops = append(ops, putConstant(field.Const.Bytes)...)
			continue
		}
		sum := w.at(field.Name).local("sum", Uint64)
		ops = slices.Concat(ops, do(&Let{sum, Checksum{field.Checksum, h.Packet.Salt}}), w.putNumber(field.Checksum.Form, sum))
	}
	return ops
}
