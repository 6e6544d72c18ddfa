package binary

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// find returns a call that finds the header that starts b.
func find(pkg *gopkg.Package, side model.Direction, b, context jen.Code) *jen.Statement {
	return spell.Apply("find"+api.SideName(side), api.InState(pkg, context, b)...)
}

// search returns a call that finds the header that starts b, as a reader of this packet would.
func (c *binaryPrinter) search(p *model.Packet, b jen.Code) *jen.Statement {
	if p.From == model.FromBoth {
		c.searchesEither = true
		return spell.Apply("findEither", api.InState(c.Package, jen.Id("c"), b, api.PacketID(p))...)
	}
	return find(c.Package, p.From, b, jen.Id("c"))
}

// dispatch prints the functions that find a packet from its first bytes.
func (c *binaryPrinter) dispatch(f *jen.File) {
	found, codec := jen.Params(jen.Op("*").Id("packetHeader"), jen.Id("headerMiss")), jen.Id("c").Id("Codec")
	h, miss := spell.Ident("h"), spell.Ident("miss")
	for _, side := range api.Sides {
		spell.Declare(f).Func().Id("identify"+api.SideName(side)).Params(api.InState(c.Package, codec, spell.Input())...).Params(jen.Id("packetID"), jen.Error()).Block(
			jen.List(h(), miss()).Op(":=").Add(find(c.Package, side, spell.Buffer(), jen.Id("c"))),
			jen.If(h().Op("==").Nil().Op("||").Add(h()).Dot("id").Op("<").Lit(0)).Block(jen.Return(jen.Lit(0), spell.Apply("unidentified", spell.Buffer(), h(), miss()))),
			jen.Return(h().Dot("id"), jen.Nil()),
		)
		s := &searcher{function: c.newFunction(nil), file: f, side: side}
		s.root(c.Schema.Dispatch(side))
		name := "find" + api.SideName(side)
		spell.Declare(f, name+" returns the header that starts b, and the reason if it is no packet's.").
			Func().Id(name).Params(api.InState(c.Package, codec, spell.Input())...).Add(found).Block(s.code...)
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

// searcher builds the function that follows one side's dispatch tree. Every path through it returns.
type searcher struct {
	*function
	file *jen.File
	side model.Direction

	// What the code so far has found out, on this path.
	known   int // b has at least so many bytes
	varints []headerNumber
}

// headerNumber is a number that a search has read.
type headerNumber struct {
	name         string
	at           model.Place
	form         model.Form
	word         typed
	offset, size spell.Expr
	end          spell.Expr
}

// path returns the statements of a branch, whose findings do not hold outside it.
func (s *searcher) path(build func()) []jen.Code {
	known, varints := s.known, len(s.varints)
	code := s.block(build)
	s.known, s.varints = known, s.varints[:varints]
	return code
}

func foundHeader(h jen.Code) jen.Code { return jen.Return(h, jen.Id("headerMiss").Values()) }

// minTableHeaders is how many headers make a table worth its 2 KiB. The number is arbitrary.
const minTableHeaders = 16

// root is node for the top of the tree. Headers that one byte tells are looked up in a table if they are
// many, since on real traffic the processor guesses the jump of a long switch wrongly.
func (s *searcher) root(root *model.Dispatch) {
	if root == nil {
		s.emit(foundHeader(jen.Nil()))
		return
	}
	if root.When != nil {
		s.emitIf(s.condition(root.When), s.path(func() { s.root(root.Then) })...)
		s.root(root.Default)
		return
	}
	others := *root
	others.Cases = nil
	var entries []jen.Code
	for _, next := range root.Cases {
		if next.Next.Header == nil {
			others.Cases = append(others.Cases, next)
		} else {
			entries = append(entries, caseValue(root, next).Op(":").Op("&").Add(s.codec.header(next.Next.Header)))
		}
	}
	if root.Form != model.Byte || root.Length != nil || root.MayEnd || len(entries) < minTableHeaders {
		s.node(root)
		return
	}
	table := s.codec.global(s.side.String() + "Headers")
	spell.Declare(s.file).Var().Id(table).Op("=").Index(jen.Lit(256)).Op("*").Id("packetHeader").Add(spell.ValueLines(entries...))
	found := jen.Id(table).Index(masked(root, s.read(root.Field, root.At, root.Form).word).code())
	s.emit(jen.If(jen.Id("h").Op(":=").Add(found), jen.Id("h").Op("!=").Nil()).Block(foundHeader(jen.Id("h"))))
	s.node(&others)
}

func caseValue(node *model.Dispatch, c model.DispatchCase) *jen.Statement {
	return jen.Id(fmt.Sprintf("0x%0*X", 2*node.Form.Size().Min, c.Value))
}

func masked(node *model.Dispatch, word typed) typed {
	if node.Masked() {
		return word.op("&", spell.Hex(node.Mask))
	}
	return word
}

// offset returns where a place is in b, plus some bytes. It reads the varints before the place.
func (s *searcher) offset(place model.Place, more int) spell.Expr {
	if place.After == nil {
		return func() *jen.Statement { return jen.Lit(place.Offset + more) }
	}
	end := s.read(place.After.Name, place.After.At, place.After.Form()).end
	return func() *jen.Statement { return plus(end(), int64(place.Offset+more)) }
}

// missed returns the end of a search that fails at this number.
func (n headerNumber) missed(helper string, first ...jen.Code) jen.Code {
	return jen.Return(spell.Apply(helper, append(first, jen.Lit(n.name), n.offset(), n.size())...))
}

// read returns a number of the header, after any check that b holds it.
func (s *searcher) read(name string, at model.Place, form model.Form) headerNumber {
	n := headerNumber{name: name, at: at, form: form, offset: s.offset(at, 0)}
	switch form := form.(type) {
	case model.Word:
		n.size, n.end = func() *jen.Statement { return jen.Lit(form.Bytes()) }, s.offset(at, form.Bytes())
		if at.After != nil || at.Offset+form.Bytes() > s.known {
			s.emitIf(jen.Len(spell.Buffer()).Op("<").Add(n.end()), n.missed("missedAt"))
		}
		if at.After == nil {
			n.word, s.known = loadWord(spell.Buffer, at.Offset, form), max(s.known, at.Offset+form.Bytes())
		} else {
			n.word = loadWord(func() *jen.Statement { return spell.Buffer().Index(n.offset(), jen.Empty()) }, 0, form)
		}
		return n
	case model.Varint:
		return s.readVarint(n, form.Scalar.Bits)
	case model.BitField, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

func (s *searcher) readVarint(n headerNumber, bits int) headerNumber {
	if i := slices.IndexFunc(s.varints, func(met headerNumber) bool { return met.at.Same(n.at) && met.form.Size() == n.form.Size() }); i >= 0 {
		met := s.varints[i]
		met.name = n.name
		return met
	}
	name, declared, width := s.name(n.name, "sent"), jen.Id("_"), spell.Ident(s.name(n.name, "width"))
	s.emit(jen.List(declared, width()).Op(":=").Add(spell.Apply("varintAt", spell.Buffer(), n.offset(), jen.Lit(bits))))
	s.emitIf(width().Op("<=").Lit(0), jen.Return(spell.Apply("missedVarint", jen.Lit(n.name), spell.Buffer(), n.offset(), width())))
	n.word = typed{typeName: "uint64", code: func() *jen.Statement {
		*declared = *jen.Id(name)
		return jen.Id(name)
	}}
	n.size, n.end = width, func() *jen.Statement { return n.offset().Op("+").Add(width()) }
	if n.at == (model.Place{}) {
		n.end = width
	}
	s.varints = append(s.varints, n)
	return n
}

// reaches returns the condition that the stated length covers a node's number, or else its opposite.
func (s *searcher) reaches(node *model.Dispatch, operator string) (condition *jen.Statement, length headerNumber) {
	field, t := node.Length, node.Length.Count().Int
	length = s.read(field.Name, field.At, field.Form())
	stated := length.word
	if field.Part != nil {
		stated = extract(stated, field.Form().Holds().Storage().Bits, field.Part)
	}
	stated = stated.to(countType(t)).plus(-t.Offset)
	from, least := field.Covers.From, node.Form.Size().Min
	needed := s.offset(node.At, least)()
	if distance := node.At.Offset - from.Offset; from.Plus(distance).Same(node.At) { // no varint lies between them
		return stated.code().Op(operator).Lit(distance + least), length
	}
	if from != (model.Place{}) {
		needed.Op("-").Parens(s.offset(from, 0)())
	}
	return stated.code().Op(operator).Id(stated.typeName).Call(needed), length
}

func (s *searcher) node(node *model.Dispatch) {
	if node.Header != nil {
		s.emit(foundHeader(jen.Op("&").Add(s.codec.header(node.Header))))
		return
	}
	var guards []jen.Code // without which the search goes straight to Default
	if node.Length != nil && node.Default == nil {
		tooShort, length := s.reaches(node, "<")
		s.emitIf(tooShort, length.missed("missedLength"))
	} else if node.Length != nil {
		reaches, _ := s.reaches(node, ">=")
		guards = append(guards, reaches)
	}
	if node.MayEnd && node.Default != nil {
		guards = append(guards, jen.Len(spell.Buffer()).Op(">=").Add(s.offset(node.At, node.Form.Size().Min)()))
	}
	if len(guards) > 0 {
		s.emitIf(spell.Joined("&&", guards), s.path(func() { s.match(node) })...)
	} else {
		s.match(node)
	}
	if node.Default != nil {
		s.node(node.Default)
	}
}

// match reads a node's number and follows its cases. It goes on only if the node has a Default.
func (s *searcher) match(node *model.Dispatch) {
	n := s.read(node.Field, node.At, node.Form)
	word, unknown := masked(node, n.word), n.missed("missedAt")
	if node.Unknown != nil {
		unknown = n.missed("missedIn", jen.Op("&").Add(s.codec.unknownHeader(node.Unknown)))
	}
	switch {
	case len(node.Cases) == 0:
	case len(node.Cases) == 1 && node.Default == nil:
		s.emitIf(word.code().Op("!=").Add(caseValue(node, node.Cases[0])), unknown)
		s.node(node.Cases[0].Next)
		return
	case len(node.Cases) == 1:
		s.emitIf(word.code().Op("==").Add(caseValue(node, node.Cases[0])), s.path(func() { s.node(node.Cases[0].Next) })...)
	default:
		var cases []jen.Code
		for _, next := range node.Cases {
			cases = append(cases, jen.Case(caseValue(node, next)).Block(s.path(func() { s.node(next.Next) })...))
		}
		s.emit(jen.Switch(word.code()).Block(cases...))
	}
	if node.Default == nil {
		s.emit(unknown)
	}
}
