package binary

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

func (r *reader) choice(c *model.Choice, path string) {
	var afterwards []absence
	readArm := func(arm *model.Arm) {
		r.items(arm.Items, path)
		if afterwards == nil {
			clearing := r.clearing(arm.Absent)
			r.cell("", 0, func(int) { r.emit(clearing...) })
		}
	}
	if arm := r.decided[c]; arm != nil {
		readArm(arm)
		return
	}
	refusal := func() *jen.Statement { return badValue(here(r.offset), below(path, c.Name), r.noArm(c)...) }
	if len(c.Arms) == 1 && c.Refuses {
		r.flush()
		r.failIf(r.condition(model.Negate(c.Arms[0].When)), refusal())
		readArm(c.Arms[0])
		return
	}
	// Each arm carries on from the run before it, and leaves b at what follows.
	r.flush()
	offset := r.offset
	afterwards = absences(c)
	r.branch(c, func(arm *model.Arm) {
		r.offset = offset
		readArm(arm)
		r.advance()
	}, func() {
		r.offset = offset
		r.emit(r.fail(refusal()))
	})
	r.offset = 0
	for _, absent := range afterwards {
		r.emitIf(r.condition(absent.when), r.clearing(absent.members)...)
	}
}

func (r *reader) tail(t *model.Tail, path string) {
	r.advance()
	for _, field := range t.Fields {
		present := r.block(func() {
			r.items([]model.Item{field}, path)
			r.advance()
		})
		var absent []jen.Code
		for _, m := range model.Carried([]model.Item{field}) {
			absent = append(absent, r.clearValue(m))
		}
		has := r.has(field.Member)
		r.emit(has().Op("=").Len(spell.Buffer()).Op(">").Lit(0), jen.If(has()).Block(present...).Else().Block(absent...))
	}
}

// bounded reads the first size bytes of b with read, and then leaves b after them.
func (r *reader) bounded(size spell.Expr, path string, read func()) {
	after := r.name("after", lastName(path))
	r.emit(jen.Id(after).Op(":=").Add(spell.Buffer()).Index(size(), jen.Empty()), spell.Buffer().Op("=").Add(spell.Buffer()).Index(jen.Empty(), size()))
	streaming := r.streaming
	r.streaming = false
	r.within(func(err *jen.Statement) {
		if r.measuring {
			err.Dot("inBlock").Call()
		}
	}, read)
	r.streaming = streaming
	r.emit(spell.Buffer().Op("=").Id(after))
}

func (r *reader) sized(block *model.Sized, path string) {
	name := below(path, block.Name)
	size, start := r.count(block.Count, name, "size")
	r.checkRoom(size, 1, start, name)
	r.bounded(size.code, name, func() {
		r.items(block.Items, path)
		r.finish(name)
	})
}

func (r *reader) zlib(block *model.Zlib, path string) {
	name := below(path, block.Name)
	r.advance()
	start := spell.Ident(r.name(name, "at"))
	r.emit(start().Op(":=").Add(here(0)()))
	inflate := func() {
		lenient := r.lenient
		r.lenient = false
		size, _ := r.count(block.Count, name, "plainSize")
		r.lenient = lenient
		if tooLarge := spell.Outside(size.code, model.Range{Max: block.Count.Int.Decoded().Max}, model.Range{Max: model.Signed(int64(block.Max))}); tooLarge != nil {
			r.failIf(tooLarge, badValue(start, name, jen.Lit(fmt.Sprintf("the block would inflate to %%d bytes; the limit is %d", block.Max)), size.code()))
		}
		r.charge(size.as("int"), 1, start, name)
		z := spell.Ident(r.name("z", ""))
		r.emit(z().Op(":=").Add(spell.Apply("borrowInflater")), jen.Defer().Add(z()).Dot("release").Call())
		r.try(z().Dot("inflate").Call(spell.Buffer(), size.as("int")), placed(start, name))
	}
	if block.OmitEmpty {
		present := jen.Len(spell.Buffer()).Op(">").Lit(0)
		if block.Count.Apart {
			present.Op("||").Add(r.counts[block.Count].code()).Op("!=").Lit(0)
		}
		r.emit(jen.If(present).Block(r.block(inflate)...))
	} else {
		inflate()
	}
	r.within(func(err *jen.Statement) { placed(start, "")(err) }, func() {
		r.items(block.Items, path)
		r.finish(name)
	})
	r.spent = true
}

// placed gives an error its place and its field.
func placed(place spell.Expr, path string) func(err *jen.Statement) *jen.Statement {
	return func(err *jen.Statement) *jen.Statement { return err.Dot("placed").Call(place(), jen.Lit(path)) }
}
