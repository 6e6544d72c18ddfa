package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// find returns a call that finds the header that starts b.
func find(pkg *gopkg.Package, side model.Direction, b, context jen.Code) *jen.Statement {
	return spell.Apply("find"+api.SideName(side), api.InState(pkg, context, b)...)
}

// search returns a call that finds the header that starts b, as a reader of this packet from any of some sides would.
func (c *printer) search(p *model.Packet, sides model.Direction, b jen.Code) *jen.Statement {
	if sides == model.FromBoth {
		c.searchesEither = true
		return spell.Apply("findEither", api.InState(c.Package, jen.Id("c"), b, api.PacketID(p))...)
	}
	return find(c.Package, sides, b, jen.Id("c"))
}

// dispatch prints the functions that find a packet from its first bytes.
func (c *printer) dispatch(f *jen.File) {
	found, codec := jen.Params(jen.Op("*").Id("packetHeader"), jen.Id("headerMiss")), jen.Id("c").Id("Codec")
	h, miss := spell.Ident("h"), spell.Ident("miss")
	for _, side := range api.Sides {
		spell.Declare(f).Func().Id("identify"+api.SideName(side)).Params(api.InState(c.Package, codec, spell.Input())...).Params(jen.Id("packetID"), jen.Error()).Block(
			jen.List(h(), miss()).Op(":=").Add(find(c.Package, side, spell.Buffer(), jen.Id("c"))),
			jen.If(h().Op("==").Nil().Op("||").Add(h()).Dot("id").Op("<").Lit(0)).Block(jen.Return(jen.Lit(0), spell.Apply("unidentified", spell.Buffer(), h(), miss()))),
			jen.Return(h().Dot("id"), jen.Nil()),
		)
		s := c.newFunction(&lower.Func{Body: lower.Dispatch(c.Schema.Dispatch(side), nil)})
		s.searchFrom(f, side, s.Body)
		name := "find" + api.SideName(side)
		spell.Declare(f, name+" returns the header that starts b, and the reason if it is no packet's.").
			Func().Id(name).Params(api.InState(c.Package, codec, spell.Input())...).Add(found).Block(s.code...)
	}
	if api.NeedsSender(c.Package) || api.NamesStates(c.Package) {
		c.findFrom(f, found)
	}
	if c.searchesEither {
		spell.Declare(f, "findEither is findServer, unless only findClient finds this packet.").
			Func().Id("findEither").Params(api.InState(c.Package, codec, spell.Input(), jen.Id("id").Id("packetID"))...).Add(found).Block(
			jen.If(jen.List(h(), miss()).Op(":=").Add(find(c.Package, model.FromClient, spell.Buffer(), jen.Id("c"))), h().Dot("isOf").Call(jen.Id("id"))).Block(
				jen.Return(h(), miss()),
			),
			jen.Return(find(c.Package, model.FromServer, spell.Buffer(), jen.Id("c"))),
		)
	}
}

func (f *function) identify(p *model.Packet) {
	search := spell.Apply("findFrom", api.InState(f.codec.Package, jen.Id("c"), spell.Buffer(), jen.Id("fromServer"))...)
	if !p.NeedsSender {
		search = f.codec.search(p, p.From, spell.Buffer())
	}
	f.emit(jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(search))
	f.emitIf(jen.Op("!").Id("h").Dot("isOf").Call(api.PacketID(p)),
		jen.Return(spell.Apply("otherPacket", spell.Buffer(), jen.Lit(p.Name), jen.Id("h"), jen.Id("miss"))))
}

func (f *function) recognize(op *lower.Recognize) {
	search := f.codec.search(op.Header.Packet, op.Sides, spell.Buffer().Index(f.start.use(), jen.Empty()))
	f.emit(jen.If(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(search), jen.Id("h").Op("!=").Op("&").Add(f.codec.header(op.Header))).Block(
		f.fail(spell.Apply("misread", jen.Lit(op.Path), jen.Id("h")), op.Site),
	))
}

func foundHeader(h jen.Code) jen.Code { return jen.Return(h, jen.Id("headerMiss").Values()) }

// minTableHeaders is how many headers make a table worth its 2 KiB. The number is arbitrary.
const minTableHeaders = 16

// searchFrom prints the top of a search. Headers that one byte tells are looked up in a table if they are
// many, since on real traffic the processor guesses the jump of a long switch wrongly.
func (f *function) searchFrom(file *jen.File, side model.Direction, ops []lower.Op) {
	for _, op := range ops {
		branch, ok := op.(*lower.If)
		switch {
		case !ok:
			f.op(op)
		case branch.Subject == nil:
			f.emitIf(f.expr(branch.Cases[0].When), f.block(func() { f.searchFrom(file, side, branch.Cases[0].Body) })...)
		default:
			f.lookUp(file, side, *branch)
		}
	}
}

func (f *function) lookUp(file *jen.File, side model.Direction, all lower.If) {
	others := lower.If{Subject: all.Subject}
	var entries []jen.Code
	for _, c := range all.Cases {
		if found, ok := c.Body[0].(*lower.Found); ok {
			entries = append(entries, f.expr(c.Values[0]).Op(":").Op("&").Add(f.codec.header(found.Header)))
		} else {
			others.Cases = append(others.Cases, c)
		}
	}
	if all.Subject.Type().Scalar != model.U8 || len(entries) < minTableHeaders {
		f.branch(&all)
		return
	}
	table := f.codec.global(side.String() + "Headers")
	spell.Declare(file).Var().Id(table).Op("=").Index(jen.Lit(256)).Op("*").Id("packetHeader").Add(spell.ValueLines(entries...))
	f.emit(jen.If(jen.Id("h").Op(":=").Id(table).Index(f.expr(all.Subject)), jen.Id("h").Op("!=").Nil()).Block(foundHeader(jen.Id("h"))))
	if len(others.Cases) > 0 {
		f.branch(&others)
	}
}

func (f *function) peekNumber(op *lower.PeekNumber) {
	value, offset, width := jen.Id("_"), f.term(op.Offset), f.declare(op.Size)
	if f.used[op.Value] {
		value = f.declare(op.Value)
	}
	f.vars[op.End] = func() spell.Term {
		if n, isConstant := lower.ConstantOf(op.Offset); isConstant {
			return spell.Primary(width).Plus(n)
		}
		return offset.Join("+", spell.Primary(width))
	}
	read, miss := spell.Apply("varintAt", spell.Buffer(), offset.Code, jen.Lit(op.Bits)), "missedVarint"
	if op.Converted != nil {
		read, miss = spell.Apply("convertedAt", spell.Buffer(), offset.Code, f.codec.converter(op.Converted)), "missedConverted"
	}
	f.emit(jen.List(value, width).Op(":=").Add(read))
	f.emitIf(jen.Add(width).Op("<=").Lit(0), jen.Return(spell.Apply(miss, jen.Lit(op.Field), spell.Buffer(), offset.Code, width)))
}

func (f *function) missed(op *lower.Missed) jen.Code {
	at := func(helper string, first jen.Code) jen.Code {
		return jen.Return(spell.Apply(helper, first, jen.Lit(op.Field), f.expr(op.Offset), f.expr(op.Size)))
	}
	switch op.Why {
	case lower.NoneAtAll, lower.NoneInContext:
		return foundHeader(jen.Nil())
	case lower.NoRoom:
		return at("missedLength", jen.Null())
	case lower.CutOff, lower.Unknown:
	}
	if op.Like != nil {
		return at("missedIn", jen.Op("&").Add(f.codec.unknownHeader(op.Like)))
	}
	return at("missedAt", jen.Null())
}
