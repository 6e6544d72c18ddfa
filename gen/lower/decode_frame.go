package lower

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// wholePacket reads a packet that is all of the input.
func (r reader) wholePacket(p *model.Packet) (ops []Op) {
	if p.When != nil {
		ops = r.refuse(Negate(r.condition(p.When)), Absent{p.When}, Here{})
	}
	if p.Frame != nil || p.Headers[0].Contested {
		ops = append(ops, &Identify{p})
	}
	if p.MaxSize > 0 {
		ops = append(ops, r.limitSize(p, Left{}, Here{})...)
	}
	byFrame := func(build func(*model.Header) []Op) []Op {
		return eachFrame(p, Frame{Packet: p}, func(h *model.Header) Expr { return Frame{p, h} }, build)
	}
	var rest Expr // of the packet, after its header
	if p.Frame != nil && statesLength(p) {
		chosen := &Var{Role: "rest", Of: Length}
		ops, rest = append(ops, &Let{Var: chosen}), chosen
	}
	ops = append(ops, byFrame(func(h *model.Header) []Op {
		header, stated := r.header(h)
		if p.Frame != nil && statesLength(p) {
			return append(header, &Set{rest, stated})
		}
		rest = stated
		return header
	})...)

	knowsEnd := func(h *model.Header) bool { return h.Length != nil || h.FillsInput }
	body := slices.Concat(
		byFrame(func(h *model.Header) []Op { return onlyIf(knowsEnd(h), r.trailerFirst(h)) }),
		r.fields(p),
		byFrame(func(h *model.Header) []Op { return onlyIf(!knowsEnd(h), r.trailer(h)) }),
		do(&Finish{Ignores: p.IgnoreTrailing}),
	)
	if !statesLength(p) {
		return append(ops, body...)
	}
	ops = append(ops, &Limit{Name: "packet", Size: rest, Body: body})
	beyond := func(h *model.Header) []Op {
		if h.Length == nil {
			return nil
		}
		return do(&Finish{Site: Site{Path: h.Length.Name}})
	}
	if slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return Text(beyond(h)) != Text(beyond(p.Headers[0])) }) {
		return append(ops, byFrame(beyond)...)
	}
	return append(ops, beyond(p.Headers[0])...)
}

func (s scope) limitSize(p *model.Packet, size, at Expr) []Op {
	return s.refuse(with(size, ">", int64(p.MaxSize)), Complaint{"it takes ", size, fmt.Sprint(" bytes, and its maxSize is ", p.MaxSize)}, at)
}

func onlyIf(condition bool, ops []Op) []Op {
	if !condition {
		return nil
	}
	return ops
}

// openPacket reads a packet from the start of an input that may hold more.
func (r reader) openPacket(h *model.Header) []Op {
	p := h.Packet
	header, stated := r.header(h)
	if h.Length == nil {
		return slices.Concat(header, r.fields(p), r.trailer(h))
	}
	r.streaming = false
	rest := &Var{Role: "rest", Of: Length}
	body := slices.Concat(r.trailerFirst(h), r.fields(p), do(&Finish{Ignores: p.IgnoreTrailing}))
	return append(header, &Let{rest, stated}, &Limit{Name: p.Name, Size: rest, Body: body})
}

func (r reader) fields(p *model.Packet) []Op {
	r.lenient = bool(p.Lenient)
	return r.body(p.Record)
}

// header reads a header, checks its length, and sets the frame member. It also returns the bytes that are left of the packet.
func (r reader) header(h *model.Header) (ops []Op, rest Expr) {
	r.opcode = h.Opcode
	head := &Head{Header: h}
	var counted *Var // what was left where the length starts to count, if a varint follows that
	for _, field := range h.Fields {
		if h.Length != nil && field.At == h.Length.Covers.From && field.At.After != h.End().After {
			counted = &Var{Role: "counted", Of: Length}
			head.Body = append(head.Body, &Let{counted, Left{}})
		}
		head.Body = append(head.Body, r.item(field.Item)...)
	}
	ops, rest = do(head), Left{}
	if h.Length != nil {
		var checks []Op
		checks, rest = r.checkLength(h, counted)
		head.Body = append(head.Body, checks...)
	}
	if frame := h.Packet.Frame; frame != nil {
		ops = append(ops, &Set{r.member(frame), FrameValue(h)})
	}
	return ops, rest
}

// checkLength follows a header. It refuses a length that leaves no room for the frame, or that the input is too short for.
func (r reader) checkLength(h *model.Header, counted *Var) (checks []Op, rest Expr) {
	field, covers := h.Length, h.Length.Covers
	stated, t := r.counts[field.Count()], field.Count().Int

	// The length says rest + spent, and the input has room for available.
	spent, available := Expr(length(h.End().Offset-covers.From.Offset)), Expr(Left{})
	if counted == nil {
		available = plus(available, int64(h.End().Offset-covers.From.Offset))
	} else {
		spent, available = Binary{"-", counted, Left{}}, counted
	}
	spent, available = plus(spent, -int64(covers.After)), plus(available, -int64(covers.After))
	if n, ok := ConstantOf(spent); ok {
		rest = plus(As(stated, Length), -int64(n))
	} else {
		rest = Binary{"-", As(stated, Length), spent}
	}

	problem := Misstated{Header: h, Size: plus(As(stated, Uint64), int64(uncounted(field))), TooLong: Binary{">", stated, As(available, stated.Of)}}
	if covers.From.After != nil {
		before := plus(apply(Distance, Length, InPacket{}, InPacket{covers.From}), int64(covers.After))
		problem.Size = Binary{"+", As(stated, Uint64), As(before, Uint64)}
	}
	if least := plus(spent, int64(h.TrailerBytes())); !isZero(least) {
		problem.TooShort = Binary{"<", stated, As(least, stated.Of)}
	}
	if covers.After > 0 { // or available might be negative
		problem.TooLong = join("||", Binary{"<", Left{}, length(covers.After)}, problem.TooLong)
	}
	s, at := r.at(field.Name), InPacket{field.At}
	return append(
		s.refuse(outside(stated, t.Decoded(), t.Allowed), BadLength{stated, t.Allowed, field.Count(), h}, at),
		s.refuse(join("||", problem.TooShort, problem.TooLong), problem, at)...,
	), rest
}

// trailerFirst checks the trailer of a packet that ends with the input, and cuts it off.
func (r reader) trailerFirst(h *model.Header) (ops []Op) {
	size := h.TrailerBytes()
	if size == 0 {
		return nil
	}
	if h.Length == nil { // a length has been checked for room
		ops = r.at(h.Trailer[0].Name).refuse(Binary{"<", Left{}, length(size)}, Cut{size}, Here{})
	}
	return append(ops, &FromEnd{size, r.trailer(h)})
}

func (r reader) trailer(h *model.Header) (ops []Op) {
	for _, field := range h.Trailer {
		r := r.named(field.Name)
		if field.Const != nil {
			ops = append(ops, r.constant(field.Const)...)
			continue
		}
		ops = append(ops, r.readNumber(field.Checksum.Form, func(found, _ Expr) []Op {
			found = As(found, Uint64)
			sum := r.local("sum", Uint64)
			return append(do(&Let{sum, Checksum{field.Checksum, h.Packet.Salt}}), r.refuse(Binary{"!=", found, sum}, WrongChecksum{found, sum}, Here{})...)
		})...)
	}
	return ops
}
