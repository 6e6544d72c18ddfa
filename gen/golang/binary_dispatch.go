package golang

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// nameHeaders names a variable for each header. Packets that are not selected have
// theirs too, so that a stream can be cut, and so that no other packet takes their bytes.
func (c *binaryPrinter) nameHeaders() {
	for _, p := range c.schema.Packets {
		for i, h := range p.Headers {
			name := "header" + names.Go(p.Name)
			if i > 0 {
				name += names.Go(h.Frame.Name)
			}
			c.headers[h] = c.global(name)
		}
	}
}

func (c *binaryPrinter) header(h *model.Header) *jen.Statement { return jen.Id(c.headers[h]) }

// search returns a call that finds the header that starts b, as a reader of this packet would.
func (c *binaryPrinter) search(p *model.Packet, b jen.Code) *jen.Statement {
	if p.From == model.FromBoth {
		c.searchesEither = true
		return apply("findEither", b, packetID(p))
	}
	return apply("find"+sideName(p.From), b)
}

// isUnsized reports whether, in some context, only decoding can tell where the packet ends.
func (c *binaryPrinter) isUnsized(h *model.Header) bool {
	if h.Length != nil {
		return false
	}
	_, fixed := h.FixedSizes(c.schema.DefaultContext())
	return !fixed
}

// constantSize returns the size of a packet that has no length field and one size, or 0.
func (c *binaryPrinter) constantSize(h *model.Header) int {
	if h.Length == nil {
		if sizes, fixed := h.FixedSizes(c.schema.DefaultContext()); fixed && len(sizes) == 1 {
			return sizes[0].Bytes
		}
	}
	return 0
}

func findOrFail(side model.Direction) []jen.Code {
	return []jen.Code{
		jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(apply("find"+sideName(side), buffer())),
		jen.If(jen.Id("h").Op("==").Nil()).Block(jen.Return(jen.Lit(0), jen.Id("miss").Dot("explainMiss").Call(buffer(), jen.Lit("")))),
	}
}

func (c *binaryPrinter) packetSize(f *jen.File, side model.Direction) {
	var cases []jen.Code
	var only jen.Code
	for _, p := range c.schema.Packets {
		for _, h := range p.Headers {
			if !p.From.Has(side) || h.Length != nil || c.constantSize(h) > 0 {
				continue
			}
			if body := c.varyingSize(h); len(body) > 0 {
				cases = append(cases, jen.Case(jen.Op("&").Add(c.header(h))).Block(body...))
				only = jen.If(jen.Id("h").Op("==").Op("&").Add(c.header(h))).Block(body...)
			}
		}
	}
	body := findOrFail(side)
	fromHeader := jen.Return(jen.Id("h").Dot("packetSize").Call(buffer()))
	if len(cases) > 1 {
		body = append(body, jen.If(jen.Id("h").Dot("tellsSize").Call()).Block(fromHeader), jen.Switch(jen.Id("h")).Block(cases...))
	} else if len(cases) == 1 {
		body = append(body, only)
	}
	c.packetSizeFunction(f, side, append(body, fromHeader)...)
}

// varyingSize returns statements that return the size of a packet whose header does not tell.
func (c *binaryPrinter) varyingSize(h *model.Header) []jen.Code {
	p, defaults := h.Packet, c.schema.DefaultContext()
	f := c.newFunction(p.Record)
	sizes, fixed := h.FixedSizes(defaults)
	if !fixed {
		for _, region := range p.Breaks.Regions(defaults) {
			if size := model.SizesIn(region.Sample).Packet(h); size.Fixed() {
				sizes = append(sizes, model.SizeCase{When: region.Cond(), Bytes: size.Min})
			}
		}
	}
	for _, size := range sizes {
		if result := jen.Return(jen.Lit(size.Bytes), jen.Nil()); size.When == nil {
			f.emit(result)
		} else {
			f.emit(jen.If(f.condition(size.When)).Block(result))
		}
	}
	if !fixed && c.selected[p.Record] != nil {
		scratch := func() *jen.Statement { return jen.New(jen.Id(names.Go(p.Name))) }
		f.emit(
			jen.List(jen.Id("rest"), jen.Err()).Op(":=").Add(f.invoke(scratch, p.Record, decodeMethod, buffer())),
			jen.If(jen.Err().Op("!=").Nil()).Block(
				jen.Return(jen.Lit(0), jen.Err().Dot("settled").Call(jen.Id("ErrBadValue")).Dot("decoding").Call(jen.Lit(p.Name), here(0)())),
			),
			jen.Return(jen.Len(buffer()).Op("-").Len(jen.Id("rest")), jen.Nil()),
		)
	}
	return f.code
}

// dispatch prints the functions that find a packet from its first bytes.
func (c *binaryPrinter) dispatch(f *jen.File) {
	found := jen.Params(jen.Op("*").Id("packetHeader"), jen.Id("headerMiss"))
	for _, side := range sides {
		declare(f).Func().Id("identify"+sideName(side)).Params(input()).Params(jen.Id("packetID"), jen.Error()).Block(
			append(findOrFail(side), jen.Return(jen.Id("h").Dot("identity").Call()))...)
		body := []jen.Code{jen.Return(jen.Nil(), jen.Id("headerMiss").Values())}
		if root := c.schema.Dispatch(side); root != nil {
			body = c.root(f, side, root)
		}
		name := "find" + sideName(side)
		declare(f, name+" returns the header that starts b, or nil and the reason.").Func().Id(name).Params(input()).Add(found).Block(body...)
	}
	if c.searchesEither {
		declare(f, "findEither is findServer, unless only findClient finds this packet.").
			Func().Id("findEither").Params(input(), jen.Id("id").Id("packetID")).Add(found).Block(
			jen.If(jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(apply("findClient", buffer())), jen.Id("h").Dot("isOf").Call(jen.Id("id"))).Block(
				jen.Return(jen.Id("h"), jen.Id("miss")),
			),
			jen.Return(apply("findServer", buffer())),
		)
	}
}

// minTableHeaders is how many headers make a table worth its 2 KiB. The number is arbitrary.
const minTableHeaders = 16

// root is node for the whole tree. Headers that one byte tells are looked up in a table if they are
// many, since on real traffic the processor guesses the jump of a long switch wrongly.
func (c *binaryPrinter) root(f *jen.File, side model.Direction, root *model.Dispatch) []jen.Code {
	others := *root
	others.Cases = nil
	var entries []jen.Code
	for _, next := range root.Cases {
		if next.Next.Header == nil {
			others.Cases = append(others.Cases, next)
		} else {
			entries = append(entries, caseValue(root, next).Op(":").Op("&").Add(c.header(next.Next.Header)))
		}
	}
	if root.Size != 1 || root.Length != nil || len(entries) < minTableHeaders {
		return c.node(root, 0)
	}
	table := c.global(side.String() + "Headers")
	declare(f).Var().Id(table).Op("=").Index(jen.Lit(256)).Op("*").Id("packetHeader").Add(valueLines(entries...))
	found := jen.Id(table).Index(buffer().Index(jen.Lit(root.Offset)))
	return slices.Concat(
		requireField(0, root.Field, root.Offset, root.Size),
		[]jen.Code{jen.If(jen.Id("h").Op(":=").Add(found), jen.Id("h").Op("!=").Nil()).Block(jen.Return(jen.Id("h"), jen.Id("headerMiss").Values()))},
		c.node(&others, root.Offset+root.Size),
	)
}

func caseValue(node *model.Dispatch, c model.DispatchCase) *jen.Statement {
	return jen.Id(fmt.Sprintf("0x%0*X", 2*node.Size, c.Value))
}

func returnMiss(helper, name string, offset, size int) jen.Code {
	return jen.Return(apply(helper, jen.Lit(name), jen.Lit(offset), jen.Lit(size)))
}

// requireField returns the check that b holds a field of a header, unless that is known.
func requireField(known int, name string, offset, size int) []jen.Code {
	if offset+size <= known {
		return nil
	}
	return []jen.Code{jen.If(jen.Len(buffer()).Op("<").Lit(offset + size)).Block(returnMiss("missedAt", name, offset, size))}
}

// node returns statements that follow a node of the tree, and return. So far b is known to have some bytes.
func (c *binaryPrinter) node(node *model.Dispatch, known int) []jen.Code {
	if node.Header != nil {
		return []jen.Code{jen.Return(jen.Op("&").Add(c.header(node.Header)), jen.Id("headerMiss").Values())}
	}
	end := node.Offset + node.Size
	var code []jen.Code
	var reaches *jen.Statement // the condition that the stated length covers the node's field
	if field := node.Length; field != nil {
		code, known = requireField(known, field.Name, field.Offset, field.Size), max(known, field.Offset+field.Size)
		t := field.Count().Int
		stated := loadWord(buffer, field.Offset, field.Size, t.Endian).to(countType(t)).plus(-t.Offset)
		if node.Default == nil {
			code = append(code, jen.If(stated.code().Op("<").Lit(end)).Block(returnMiss("missedLength", field.Name, field.Offset, field.Size)))
		} else {
			reaches = stated.code().Op(">=").Lit(end)
		}
	}

	match, word := requireField(known, node.Field, node.Offset, node.Size), loadWord(buffer, node.Offset, node.Size, node.Endian)
	unknown := returnMiss("missedAt", node.Field, node.Offset, node.Size)
	switch {
	case len(node.Cases) == 0:
	case len(node.Cases) == 1 && node.Default == nil:
		match = append(match, jen.If(word.code().Op("!=").Add(caseValue(node, node.Cases[0]))).Block(unknown))
		return append(append(code, match...), c.node(node.Cases[0].Next, max(known, end))...)
	case len(node.Cases) == 1:
		match = append(match, jen.If(word.code().Op("==").Add(caseValue(node, node.Cases[0]))).Block(c.node(node.Cases[0].Next, max(known, end))...))
	default:
		match = append(match, jen.Switch(word.code()).BlockFunc(func(cases *jen.Group) {
			for _, next := range node.Cases {
				cases.Case(caseValue(node, next)).Block(c.node(next.Next, max(known, end))...)
			}
		}))
	}
	if reaches != nil {
		code = append(code, jen.If(reaches).Block(match...))
	} else {
		code, known = append(code, match...), max(known, end)
	}
	if node.Default == nil {
		return append(code, unknown)
	}
	return append(code, c.node(node.Default, known)...)
}

func keyed(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// headerTables prints the description of each header and frame.
func (c *binaryPrinter) headerTables(f *jen.File) {
	frames := map[string]string{}
	var frameTables, headerTables []jen.Code
	for _, p := range c.schema.Packets {
		id := jen.Lit(-1)
		if c.selected[p.Record] != nil {
			id = packetID(p)
		}
		for _, h := range p.Headers {
			if frames[h.Frame.Name] == "" {
				frames[h.Frame.Name] = c.global("frame" + names.Go(h.Frame.Name))
				frameTables = append(frameTables, jen.Id(frames[h.Frame.Name]).Op("=").Add(frameTable(h)))
			}
			values := []jen.Code{keyed("packet", jen.Lit(p.Name)), keyed("id", id), keyed("frame", jen.Op("&").Id(frames[h.Frame.Name]))}
			if h.Opcode != nil && !h.CatchAll() {
				values = append(values, keyed("opcode", byteString(h.Opcode.Item.(*model.Const).Bytes)))
			}
			if size := c.constantSize(h); size > 0 {
				values = append(values, keyed("size", jen.Lit(size)))
			}
			headerTables = append(headerTables, c.header(h).Op("=").Id("packetHeader").Values(values...))
		}
	}
	declare(f).Var().Defs(frameTables...)
	declare(f).Var().Defs(headerTables...)
}

func frameTable(h *model.Header) jen.Code {
	describe := func(field *model.HeaderField) jen.Code {
		values := []jen.Code{keyed("name", jen.Lit(field.Name)), keyed("offset", jen.Lit(field.Offset)), keyed("size", jen.Lit(field.Size))}
		if constant, ok := field.Item.(*model.Const); ok && field != h.Opcode {
			values = append(values, keyed("constant", byteString(constant.Bytes)))
		}
		if field == h.Length && field.Count().Int.Endian == model.Little {
			values = append(values, keyed("littleEndian", jen.True()))
		}
		return jen.Values(values...)
	}
	var fields []jen.Code
	for _, field := range h.Fields {
		fields = append(fields, describe(field))
	}
	values := []jen.Code{keyed("size", jen.Lit(h.Size)), keyed("fields", jen.Index().Id("frameField").Add(valueLines(fields...)))}
	if h.Opcode != nil {
		values = append(values, keyed("opcode", jen.Id("frameField").Add(describe(h.Opcode))))
	}
	if h.Length != nil {
		values = append(values, keyed("length", jen.Id("frameField").Add(describe(h.Length))))
		if offset := h.Length.Count().Int.Offset; offset != 0 {
			values = append(values, keyed("lengthOffset", number(model.Signed(offset), false)))
		}
	}
	return jen.Id("frameLayout").Add(valueLines(values...))
}
