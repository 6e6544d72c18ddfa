package binary

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (c *binaryPrinter) unmarshalBody(p *model.Packet) []jen.Code {
	r := c.newReader(p.Record)
	r.exit = func(err *jen.Statement) jen.Code {
		return jen.Return(err.Dot("decoding").Call(jen.Lit(p.Name), r.start.use()))
	}
	if p.When != nil {
		r.failIf(r.condition(model.Negate(p.When)),
			spell.Apply("failure", jen.Id("ErrUnknownOpcode"), here(0)(), jen.Lit(""), jen.Lit("it is sent only when "+p.When.String())))
	}
	if p.Frame != nil || p.Headers[0].Contested {
		r.emit(
			jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(c.search(p, spell.Buffer())),
			jen.If(jen.Op("!").Id("h").Dot("isOf").Call(api.PacketID(p))).Block(
				jen.Return(spell.Apply("otherPacket", spell.Buffer(), jen.Lit(p.Name), jen.Id("h"), jen.Id("miss"))),
			),
		)
	}
	whole := r.remember("whole", spell.Buffer())
	endsWithInput := func(h *model.Header) bool { return h.Length != nil || h.FillsInput }
	r.eachHeader(p, func(h *model.Header) {
		r.beginWhole(h, whole)
		if endsWithInput(h) {
			r.trailerFirst(h, whole)
		}
		r.setFrame(h)
	})
	r.fields(p)
	r.trailerLast(p, whole, endsWithInput)
	r.endPacket(p)
	r.emit(jen.Return(jen.Nil()))
	return r.body()
}

// beginWhole reads the header of a packet that is all of b.
func (r *reader) beginWhole(h *model.Header, whole spell.Expr) {
	if isPlain(h) {
		r.opening = func(size int, layout string, last bool) {
			r.emit(jen.If(malformedStart(h, size, last)).Block(jen.Return(r.codec.header(h).Dot("explain").Call(spell.Buffer(), jen.Lit(layout)))))
		}
		r.headerMembers(h)
		return
	}
	counted := r.headerItems(h)
	if h.Length != nil {
		r.checkLength(h, whole, counted, "!=")
	}
}

// eachHeader emits what build does for the header h that a search has found.
func (r *reader) eachHeader(p *model.Packet, build func(*model.Header)) {
	if p.Frame == nil {
		build(p.Headers[0])
		return
	}
	var cases []jen.Code
	for _, h := range p.Headers {
		body := r.block(func() {
			build(h)
			r.advance()
		})
		if len(body) > 0 {
			cases = append(cases, jen.Case(jen.Op("&").Add(r.codec.header(h))).Block(body...))
		}
	}
	r.emit(jen.Switch(jen.Id("h")).Block(cases...))
}

// setFrame sets the frame member, if the packet has one.
func (r *reader) setFrame(h *model.Header) {
	if frame := h.Packet.Frame; frame != nil {
		r.advance()
		index := model.Signed(int64(slices.Index(h.Packet.Headers, h)))
		r.emit(r.member(frame)().Op("=").Add(spell.IntLiteral(frame.Type.(*model.Int).Enum, index, false)))
	}
}

// headerMembers reads the members of a plain header, which is checked before the run is read.
func (r *reader) headerMembers(h *model.Header) {
	r.offset = h.Width.Min
	for _, field := range h.Fields {
		if member, ok := field.Item.(*model.Field); ok {
			word, offset := formOf(member.Type).(model.Word), field.At.Offset
			r.cell("", 0, func(int) {
				r.inMember(member.Member, member.Type, func() {
					r.limitedNumber(member.Type, loadWord(spell.Buffer, offset, word), word.Scalar.Storage().Bits, r.member(member.Member), here(offset), member.Name)
				})
			})
		}
	}
}

// headerItems reads a header that is not plain, as if it were fields. If a varint lies between
// where the length starts to count and the header's end, it returns a local with what len(b) was there.
func (r *reader) headerItems(h *model.Header) (counted spell.Expr) {
	r.opcode = h.Opcode
	for _, field := range h.Fields {
		if h.Length != nil && field.At == h.Length.Covers.From && field.At.After != h.End().After {
			r.advance()
			counted = r.remember("counted", jen.Len(spell.Buffer()))
		}
		r.items([]model.Item{field.Item}, "")
	}
	r.advance()
	r.opcode = nil
	return counted
}

// checkLength follows headerItems. It returns the bytes that the length leaves for the fields and the
// trailer, and refuses them if they are too few for the trailer, or compare to len(b) by an operator.
func (r *reader) checkLength(h *model.Header, whole, counted spell.Expr, operator string) typed {
	covers, rest := h.Length.Covers, r.counts[h.Length.Count()].to("int64")
	if counted == nil {
		rest = rest.plus(int64(covers.From.Offset - h.End().Offset + covers.After))
	} else {
		rest = rest.op("-", jen.Int64().Call(counted().Op("-").Len(spell.Buffer()))).plus(int64(covers.After))
	}
	size := spell.Ident(r.name("rest", ""))
	r.emit(size().Op(":=").Add(rest.code()))
	wrong := size().Op(operator).Int64().Call(jen.Len(spell.Buffer()))
	if operator != "!=" || len(h.Trailer) > 0 {
		wrong.Op("||").Add(size()).Op("<").Lit(h.TrailerBytes())
	}
	if length := h.Length.Count(); model.Limited(length.Int) {
		wrong.Op("||").Add(countPast(length, r.counts[length], length.Int.Allowed))
	}
	r.failIf(wrong, r.codec.header(h).Dot("frame").Dot("misstated").Call(whole(), jen.Len(whole()).Op("-").Len(spell.Buffer())))
	return typed{code: size, typeName: "int64"}
}

// trailerFirst checks the trailer at the end of b, and cuts it off.
func (r *reader) trailerFirst(h *model.Header, whole spell.Expr) {
	if len(h.Trailer) == 0 {
		return
	}
	fields, end := spell.Ident(r.name("fields", "")), spell.Ident(r.name("end", ""))
	if h.Length == nil {
		layout := fmt.Sprint(h.Trailer[0].Name, ":", h.TrailerBytes())
		r.failIf(jen.Len(spell.Buffer()).Op("<").Lit(h.TrailerBytes()), spell.Apply("truncated", spell.Buffer(), jen.Lit(0), jen.Lit(layout)))
	}
	r.emit(end().Op(":=").Len(spell.Buffer()).Op("-").Lit(h.TrailerBytes()), fields().Op(":=").Add(spell.Buffer()).Index(jen.Empty(), end()))
	r.skip(end())
	r.trailer(h, whole)
	r.emit(spell.Buffer().Op("=").Add(fields()))
	r.offset = 0
}

// trailerLast reads the trailer after the fields, in the frames for which it has not been read first.
func (r *reader) trailerLast(p *model.Packet, whole spell.Expr, readFirst func(*model.Header) bool) {
	follows := func(h *model.Header) bool { return len(h.Trailer) > 0 && !readFirst(h) }
	if !slices.ContainsFunc(p.Headers, follows) {
		return
	}
	if p.Frame != nil {
		r.advance()
	}
	r.eachHeader(p, func(h *model.Header) {
		if follows(h) {
			r.trailer(h, whole)
		}
	})
}

// fields reads a packet's own fields.
func (r *reader) fields(p *model.Packet) {
	r.lenient = bool(p.Lenient)
	r.items(p.Items, "")
	r.lenient = false
}

// endPacket deals with what follows the last field.
func (r *reader) endPacket(p *model.Packet) {
	if !p.IgnoreTrailing {
		r.finish("")
		return
	}
	resliced := r.opening == nil
	r.flush()
	if resliced && r.offset == 0 && !r.spent {
		r.emit(jen.Id("_").Op("=").Add(spell.Buffer()).Comment("// the rest is ignored"))
	}
	r.offset, r.spent = 0, false
}

// malformedStart returns the condition that b is not a packet with this plain header and at least, or with exact just, size bytes.
func malformedStart(h *model.Header, size int, exact bool) jen.Code {
	tests := []jen.Code{jen.Len(spell.Buffer()).Op("<").Lit(size)}
	if exact {
		tests[0] = jen.Len(spell.Buffer()).Op("!=").Lit(size)
	}
	var constant []byte
	endConstant := func(end int) {
		if len(constant) > 0 {
			tests = append(tests, differs(spell.Buffer, end-len(constant), constant))
		}
		constant = nil
	}
	for _, field := range h.Fields {
		if c, ok := field.Item.(*model.Const); ok {
			constant = append(constant, c.Bytes...)
			continue
		}
		if field == h.Length && exact && lengthBytes(h, size) != nil {
			constant = append(constant, lengthBytes(h, size)...)
			continue
		}
		endConstant(field.At.Offset)
		if field == h.Length {
			stated := statedSize(field)
			tests = append(tests, stated.code().Op("!=").Add(typed{code: spell.Buffer.Len(), typeName: "int"}.as(stated.typeName)))
			if t := field.Count().Int; model.Limited(t) {
				sizes := func(r model.Range) model.Range {
					return model.Range{Min: r.Min.Plus(int64(uncounted(field))), Max: r.Max.Plus(int64(uncounted(field)))}
				}
				tests = append(tests, spell.Outside(stated.operand, sizes(t.Decoded()), sizes(t.Allowed)))
			}
		}
	}
	endConstant(h.Width.Min)
	return spell.Joined("||", tests)
}

// openPacket reads a packet from the start of b, which may hold more: one inside another, or one in a stream.
func (r *reader) openPacket(p *model.Packet) {
	whole := r.remember("whole", spell.Buffer())
	if h := p.Headers[0]; p.Frame == nil && h.Length != nil {
		r.openWithLength(h, whole)
		return
	}
	if p.Frame != nil {
		r.emit(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(r.codec.search(p, spell.Buffer())))
	}
	// A stream does not decode to find the size of a packet that has a length.
	hasLength := func(h *model.Header) bool { return h.Length != nil }
	r.eachHeader(p, func(h *model.Header) {
		switch {
		case hasLength(h):
			return
		case isPlain(h):
			r.openPlain(h, jen.Id("_"))
			r.headerMembers(h)
		default:
			r.headerItems(h)
		}
		r.setFrame(h)
	})
	r.fields(p)
	r.trailerLast(p, whole, hasLength)
}

// openPlain checks a plain header, and sets end to where the packet ends.
func (r *reader) openPlain(h *model.Header, end jen.Code) {
	r.emit(jen.If(jen.List(end, r.err.use()).Op("=").Add(r.codec.header(h)).Dot("open").Call(spell.Buffer()), spell.ErrIsSet()).Block(r.fail(jen.Err())))
}

func (r *reader) openWithLength(h *model.Header, whole spell.Expr) {
	var end spell.Expr
	if isPlain(h) {
		end = spell.Ident(r.name("end", ""))
		r.emit(jen.Var().Add(end()).Int())
		r.openPlain(h, end())
	} else {
		end = r.checkLength(h, whole, r.headerItems(h), ">").code
	}
	r.bounded(end, names.Go(h.Packet.Name), func() {
		if isPlain(h) {
			r.headerMembers(h)
		}
		r.trailerFirst(h, whole)
		r.fields(h.Packet)
		r.endPacket(h.Packet)
	})
}
