package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// packetMethods prints a packet's exported methods. If the context matters, they call forms that take it.
func (c *binaryPrinter) packetMethods(f *jen.File, p *model.Packet) {
	self := func(m method, args ...jen.Code) *jen.Statement {
		if needsContext(p.Record) {
			return jen.Id("p").Dot(inContext(m)).Call(append(args, jen.Id("c"))...)
		}
		return jen.Id("p").Dot(m.name).Call(args...)
	}
	marshal := []jen.Code{jen.Return(self(appendBinary, jen.Make(jen.Index().Byte(), jen.Lit(0), self(encodedSize))))}
	var size []jen.Code
	if p.Compressed {
		marshal = []jen.Code{jen.Return(self(appendBinary, jen.Nil()))}
		size = []jen.Code{
			jen.List(buffer(), jen.Id("_")).Op(":=").Add(self(appendBinary, jen.Nil())).Comment("// only compressing can tell"),
			jen.Return(jen.Len(buffer())),
		}
	} else {
		m := &measurer{function: c.newFunction(p.Record)}
		size = m.body(func() {
			m.header(p)
			m.items(p.Items)
		})
	}
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	for _, m := range []struct {
		method
		takesInput bool
		results    jen.Code
		body       []jen.Code
	}{
		{appendBinary, true, bytesOrError, c.appendBody(p, self(encodedSize))},
		{marshalBinary, false, bytesOrError, marshal},
		{unmarshalBinary, true, jen.Error(), c.unmarshalBody(p)},
		{encodedSize, false, jen.Int(), size},
	} {
		if !needsContext(p.Record) {
			packetMethod(f, p, m.method).Block(m.body...)
			continue
		}
		parameters, args := []jen.Code{jen.Id("c").Id("Codec")}, []jen.Code{apply("DefaultCodec")}
		if m.takesInput {
			parameters, args = slices.Insert(parameters, 0, jen.Code(input())), slices.Insert(args, 0, jen.Code(buffer()))
		}
		packetMethod(f, p, m.method).Block(jen.Return(jen.Id("p").Dot(inContext(m.method)).Call(args...)))
		declare(f).Add(receiver(p.Record)).Id(inContext(m.method)).Params(parameters...).Add(m.results).Block(m.body...)
	}
}

// eachFrame emits what build does for the header that the frame member names. With several, otherwise is the default case, or nil.
func (f *function) eachFrame(p *model.Packet, build func(*model.Header), otherwise func()) {
	if p.Frame == nil {
		build(p.Headers[0])
		return
	}
	enum := p.Frame.Type.(*model.Int).Enum
	var cases []jen.Code
	var only jen.Code
	for i, h := range p.Headers {
		value := intLiteral(enum, model.Signed(int64(i)), false)
		if body := f.block(func() { build(h) }); len(body) > 0 {
			cases = append(cases, jen.Case(value).Block(body...))
			only = jen.If(f.member(p.Frame)().Op("==").Add(value)).Block(body...)
		}
	}
	if otherwise != nil {
		cases = append(cases, jen.Default().Block(f.block(otherwise)...))
	}
	if len(cases) > 1 {
		f.emit(jen.Switch(f.member(p.Frame)()).Block(cases...))
	} else if len(cases) == 1 {
		f.emit(only)
	}
}

func (m *measurer) header(p *model.Packet) {
	if !slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Size != p.Headers[0].Size }) {
		m.constant += p.Headers[0].Size
		return
	}
	m.eachFrame(p, func(h *model.Header) { m.add(func() { m.constant += h.Size }) }, nil)
}

// lengthBytes returns the length field of a packet of this size, or nil if it cannot say so.
func lengthBytes(h *model.Header, size int) []byte {
	t, length := h.Length.Count().Int, model.Signed(int64(size))
	if !t.Allowed.Has(length) {
		return nil
	}
	return t.Endian.Append(nil, length.Plus(t.Offset).Bits(), h.Length.Size)
}

// constantLength returns the length field of a packet whose size never varies, or nil.
func constantLength(h *model.Header) []byte {
	if !h.Packet.Size.Fixed() {
		return nil
	}
	return lengthBytes(h, h.Size+h.Packet.Size.Min)
}

func (c *binaryPrinter) appendBody(p *model.Packet, size jen.Code) []jen.Code {
	w := c.newWriter(p.Record)
	w.exit = func(err *jen.Statement) jen.Code {
		return jen.Return(buffer().Index(jen.Empty(), w.start.use()), err.Dot("encoding").Call(jen.Lit(p.Name)))
	}
	if !p.Compressed && (p.Frame != nil || !p.Size.Fixed() || !w.isFlat(p.Items) || holdsText(&model.Struct{Record: p.Record})) {
		// A buffer that has been used before is likely to have room, and then the size is not needed.
		least := p.Headers[0].Size + p.Size.Min
		w.emit(jen.If(jen.Cap(buffer()).Op("-").Len(buffer()).Op("<").Lit(least)).Block(
			buffer().Op("=").Qual("slices", "Grow").Call(buffer(), size),
		))
	}
	w.packet(p)
	if slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Contested }) {
		w.flush()
		w.eachFrame(p, w.refuseMisread, nil)
	}
	return w.body()
}

// packet writes a header and a body.
func (w *writer) packet(p *model.Packet) {
	w.eachFrame(p, func(h *model.Header) {
		for _, field := range h.Fields {
			switch {
			case field != h.Length:
				w.items([]model.Item{field.Item}, "")
			case constantLength(h) != nil:
				w.constant(constantLength(h))
			default:
				w.constant(make([]byte, field.Size))
			}
		}
		if p.Frame != nil {
			w.flush()
		}
	}, func() { w.emit(w.fail(refusal(p.Frame.Name, jen.Lit("there is no frame %d"), w.member(p.Frame)()))) })
	w.items(p.Items, "")
	w.flush()
	w.eachFrame(p, func(h *model.Header) {
		if h.Length == nil || constantLength(h) != nil {
			return
		}
		t := h.Length.Count().Int
		length := typed{code: ident(w.name(h.Length.Name, "")), typeName: "int"}
		w.emit(length.code().Op(":=").Len(buffer()).Op("-").Add(w.start.use()))
		possible := *t
		if t.Allowed.Min.Cmp(model.Signed(int64(h.Size))) <= 0 {
			possible.Allowed.Min = model.Num{}
		}
		room := slot{size: h.Length.Size, order: t.Endian}
		w.emit(room.store(plus(w.start.use(), int64(h.Length.Offset)), w.checkedCount(&possible, length, h.Length.Name)))
	}, nil)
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
	search := w.codec.search(h.Packet, buffer().Index(w.start.use(), jen.Empty()))
	w.emit(jen.If(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(search), jen.Id("h").Op("!=").Op("&").Add(w.codec.header(h))).Block(
		w.fail(apply("misread", jen.Lit(path), jen.Id("h"))),
	))
}

func (c *binaryPrinter) unmarshalBody(p *model.Packet) []jen.Code {
	r := c.newReader(p.Record)
	r.exit = func(err *jen.Statement) jen.Code {
		return jen.Return(err.Dot("decoding").Call(jen.Lit(p.Name), r.start.use()))
	}
	if p.Frame != nil || p.Headers[0].Contested {
		r.emit(
			jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(c.search(p, buffer())),
			jen.If(jen.Op("!").Id("h").Dot("isOf").Call(packetID(p))).Block(
				jen.Return(apply("otherPacket", buffer(), jen.Lit(p.Name), jen.Id("h"), jen.Id("miss"))),
			),
		)
	}
	r.eachHeader(p, func(h *model.Header) {
		r.opening = func(size int, layout string, last bool) {
			r.emit(jen.If(malformedStart(h, size, last)).Block(jen.Return(c.header(h).Dot("explain").Call(buffer(), jen.Lit(layout)))))
		}
		r.headerMembers(h)
	})
	r.items(p.Items, "")
	r.endPacket(p)
	r.emit(jen.Return(jen.Nil()))
	return r.body()
}

// eachHeader emits what build does for the header h that a search has found, and sets the frame member.
func (r *reader) eachHeader(p *model.Packet, build func(*model.Header)) {
	if p.Frame == nil {
		build(p.Headers[0])
		return
	}
	var cases []jen.Code
	for i, h := range p.Headers {
		cases = append(cases, jen.Case(jen.Op("&").Add(r.codec.header(h))).Block(r.block(func() {
			build(h)
			r.advance()
			r.emit(r.member(p.Frame)().Op("=").Add(intLiteral(p.Frame.Type.(*model.Int).Enum, model.Signed(int64(i)), false)))
		})...))
	}
	r.emit(jen.Switch(jen.Id("h")).Block(cases...))
}

// headerMembers reads the members of a header that is checked before the run is read.
func (r *reader) headerMembers(h *model.Header) {
	r.offset = h.Size
	for _, field := range h.Fields {
		if member, ok := field.Item.(*model.Field); ok {
			size, order := wireOf(member.Type)
			r.cell("", 0, func(int) {
				r.number(member.Type, loadWord(buffer, field.Offset, size, order), 8*size, r.member(member.Member), here(field.Offset), member.Name)
			})
		}
	}
}

// endPacket deals with what follows the last field.
func (r *reader) endPacket(p *model.Packet) {
	if !p.IgnoreTrailing {
		r.finish("")
		return
	}
	resliced := r.opening == nil
	if r.flush(); resliced && r.offset == 0 && !r.spent {
		r.emit(jen.Id("_").Op("=").Add(buffer()).Comment("// the rest is ignored"))
	}
	r.offset, r.spent = 0, false
}

// malformedStart returns the condition that b is not a packet with this header and at least, or with exact just, size bytes.
func malformedStart(h *model.Header, size int, exact bool) jen.Code {
	tests := []jen.Code{jen.Len(buffer()).Op("<").Lit(size)}
	if exact {
		tests[0] = jen.Len(buffer()).Op("!=").Lit(size)
	}
	var constant []byte
	endConstant := func(end int) {
		if len(constant) > 0 {
			tests = append(tests, differs(buffer, end-len(constant), constant))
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
		endConstant(field.Offset)
		if field == h.Length {
			t := field.Count().Int
			stated := loadWord(buffer, field.Offset, field.Size, t.Endian).to(countType(t)).plus(-t.Offset)
			tests = append(tests, stated.code().Op("!=").Add(typed{code: buffer.length(), typeName: "int"}.as(stated.typeName)))
		}
	}
	endConstant(h.Size)
	return joined("||", tests)
}

// openPacket reads a packet from the start of b, which may hold more: one inside another, or one in a stream.
func (r *reader) openPacket(p *model.Packet) {
	h := p.Headers[0]
	end := jen.Id("_")
	if p.Frame == nil && h.Length != nil {
		end = jen.Id(r.name("end", ""))
		r.emit(jen.Var().Add(end).Int())
	}
	open := func(h *model.Header) {
		r.emit(jen.If(jen.List(end, r.err.use()).Op("=").Add(r.codec.header(h)).Dot("open").Call(buffer()), jen.Err().Op("!=").Nil()).Block(r.fail(jen.Err())))
	}
	if p.Frame != nil {
		r.emit(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(r.codec.search(p, buffer())))
		r.eachHeader(p, func(h *model.Header) {
			open(h)
			r.headerMembers(h)
		})
		r.items(p.Items, "")
		return
	}
	open(h)
	if h.Length == nil {
		r.headerMembers(h)
		r.items(p.Items, "")
		return
	}
	r.bounded(func() *jen.Statement { return jen.Add(end) }, names.Go(p.Name), func() {
		r.headerMembers(h)
		r.items(p.Items, "")
		r.endPacket(p)
	})
}
