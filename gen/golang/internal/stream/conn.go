package stream

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// conn prints one side's end of a connection. With a context, the reader's Codec is the one that both share.
type conn struct {
	*gopkg.Package
	file       *jen.File
	name       string
	side, peer model.Direction
}

var (
	connReader = spell.Ident("c").Dot("reader")
	connWriter = spell.Ident("c").Dot("writer")
	connCodec  = connReader.Dot("Codec")
)

// connection prints nothing if the schema has one of its names.
func connection(f *jen.File, pkg *gopkg.Package, side model.Direction) {
	c := conn{pkg, f, api.SideName(side) + "Conn", side, model.FromBoth &^ side}
	declared := pkg.OwnNames()
	if slices.ContainsFunc([]string{c.name, "New" + c.name}, func(name string) bool { _, taken := declared[name]; return taken }) {
		return
	}
	c.declare()
	c.readMethods()
	c.writeMethod()
	if pkg.HasContext() {
		c.contextMethods()
	}
}

func (c conn) method(name string, doc ...string) *jen.Statement {
	return spell.Declare(c.file, doc...).Func().Params(jen.Id("c").Op("*").Id(c.name)).Id(name)
}

// locked returns a body that holds the mutex, if there is one.
func (c conn) locked(body ...jen.Code) []jen.Code {
	if !c.HasContext() {
		return body
	}
	mutex := spell.Ident("c").Dot("link").Dot("mutex")
	return append([]jen.Code{mutex().Dot("Lock").Call(), jen.Defer().Add(mutex()).Dot("Unlock").Call()}, body...)
}

func (c conn) declare() {
	reader, writer := api.SideName(c.peer)+"Reader", api.SideName(c.side)+"Writer"
	summary := c.name + " is the " + c.side.String() + "'s end of a connection: a [" + reader + "] and a [" + writer + "]"
	if c.HasContext() {
		summary += " on one context"
	}
	spell.Declare(c.file, summary+". One goroutine may read while another writes.").Type().Id(c.name).StructFunc(func(fields *jen.Group) {
		spell.Comment(fields, "MaxPacketSize and ReuseValues are as in ["+reader+"]. They belong to the goroutine that reads.")
		fields.Id("MaxPacketSize").Int()
		fields.Id("ReuseValues").Bool()
		fields.Line()
		fields.Id("reader").Op("*").Id(reader)
		fields.Id("writer").Op("*").Id(writer)
		if c.HasContext() {
			fields.Id("link").Id("sharedLink").Comment("its mutex guards reader.Codec, which is the context of both")
		}
	})
	values, link := []jen.Code{spell.Keyed("MaxPacketSize", jen.Id("defaultMaxPacketSize"))}, spell.Ident("peer")
	if c.HasContext() {
		values = append(values, spell.Keyed("link", jen.Id("sharedLink").Values(spell.Keyed("peer", jen.Id("peer")))))
		link = func() *jen.Statement { return jen.Op("&").Id("c").Dot("link") }
	}
	spell.Declare(c.file, "New"+c.name+" returns the "+c.side.String()+"'s end of a connection to its "+c.peer.String()+". It never closes that.").
		Func().Id("New"+c.name).Params(jen.Id("peer").Qual("io", "ReadWriter")).Op("*").Id(c.name).Block(
		jen.Id("c").Op(":=").Op("&").Id(c.name).Values(values...),
		jen.List(connReader(), connWriter()).Op("=").List(spell.Apply("New"+reader, link()), spell.Apply("New"+writer, link())),
		jen.Return(jen.Id("c")),
	)
}

func (c conn) readMethods() {
	reader := api.SideName(c.peer) + "Reader"
	doc := "Read is [" + reader + ".Read]."
	if c.HasContext() {
		doc += " While it waits, the context may change, and it reads the bytes in the one that holds once they have come."
	}
	c.method("Read", doc).Params().Params(jen.Id(api.SideName(c.peer)+"Packet"), jen.Error()).Block(c.locked(
		jen.List(connReader().Dot("MaxPacketSize"), connReader().Dot("ReuseValues")).Op("=").List(jen.Id("c").Dot("MaxPacketSize"), jen.Id("c").Dot("ReuseValues")),
		jen.Return(connReader().Dot("Read").Call()),
	)...)
	forward := func(name string, result jen.Code) {
		c.method(name, name+" is ["+reader+"."+name+"], for the goroutine that reads.").Params().Add(result).Block(jen.Return(connReader().Dot(name).Call()))
	}
	forward("Skipped", jen.Bool())
	if !c.Schema.Datagram {
		forward("Buffered", jen.Index().Byte())
	}
}

func (c conn) writeMethod() {
	doc, p := "Write is ["+api.SideName(c.side)+"Writer.Write].", spell.Ident("p")
	body := []jen.Code{api.WithContext(c.Package, connWriter().Dot("Codec").Op("=").Add(connCodec())), jen.Return(connWriter().Dot("Write").Call(p()))}
	if follows(c.Package, c.side) {
		doc += " The context changes before the bytes leave, so that their answer is read in the new one. If none of them leave, it stays as it was."
		before, after := spell.Ident("before"), spell.Ident("after")
		body = []jen.Code{
			before().Op(":=").Add(connCodec()),
			connWriter().Dot("Codec").Op("=").Add(before()),
			jen.List(spell.Buffer(), after(), jen.Err()).Op(":=").Add(connWriter()).Dot("encode").Call(p()),
			connCodec().Op("=").Add(after()),
			jen.Err().Op("=").Add(connWriter()).Dot("sink").Dot("send").Call(spell.Buffer(), jen.Err()),
			jen.If(jen.Op("!").Add(connWriter()).Dot("sink").Dot("hasSent").Call()).BlockFunc(func(undo *jen.Group) {
				spell.Comment(undo, "What has been set since then stays.")
				for _, v := range c.Schema.Settable() {
					name := names.Go(v.Name)
					undo.If(connCodec().Dot(name).Op("==").Add(after()).Dot(name)).Block(connCodec().Dot(name).Op("=").Add(before()).Dot(name))
				}
			}),
			jen.Return(jen.Err()),
		}
	}
	c.method("Write", doc).Params(p().Id(api.SideName(c.side) + "Packet")).Error().Block(c.locked(body...)...)
}

func (c conn) contextMethods() {
	c.method("Codec", "Codec returns the context, which starts as [DefaultCodec]. Any goroutine may call it.").
		Params().Id("Codec").Block(c.locked(jen.Return(connCodec()))...)
	c.method("UpdateCodec", "UpdateCodec lets change alter the context between two packets. Any goroutine may call it, and change must not use c.").
		Params(jen.Id("change").Func().Params(jen.Op("*").Id("Codec"))).Block(c.locked(jen.Id("change").Call(jen.Op("&").Add(connCodec())))...)
}
