package binary

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// layoutOf names the cells for the helper truncated.
func layoutOf(cells []lower.Cell) jen.Code {
	var layout []string
	for _, cell := range cells {
		if cell.Size > 0 {
			layout = append(layout, fmt.Sprint(cell.Path, ":", cell.Size))
		}
	}
	return jen.Lit(strings.Join(layout, " "))
}

func (f *function) readRun(run *lower.Run) {
	if !run.Checked {
		f.emitIf(jen.Len(spell.Buffer()).Op("<").Lit(f.offset+run.Bytes()),
			f.fail(spell.Apply("truncated", spell.Buffer(), jen.Lit(f.offset), layoutOf(run.Cells)), lower.Site{}))
	}
	var copies byteCopies
	for _, cell := range run.Cells {
		if set := copiedByte(cell); set != nil && f.window != nil {
			copies.add(f, f.expr(set.Target), f.expr(set.Value))
		} else {
			copies.flush(f)
			f.expect(cell)
			f.ops(cell.Body)
		}
		f.offset += cell.Size
	}
	copies.flush(f)
}

// copiedByte returns the assignment of a cell that is only that, of an integer of one byte, or nil.
func copiedByte(cell lower.Cell) *lower.Set {
	if cell.Size == 1 && len(cell.Body) == 1 {
		if set, ok := cell.Body[0].(*lower.Set); ok && set.Value.Type().Kind == lower.IsInteger {
			return set
		}
	}
	return nil
}

func (f *function) expect(cell lower.Cell) {
	if cell.Constant != nil {
		found := f.spot(lower.Here{})
		err := spell.Apply("wrongConstant", f.here(lower.Here{}), jen.Lit(cell.Path), found.from(), spell.ByteString(cell.Constant))
		f.emitIf(found.compare("!=", cell.Constant), f.fail(inOpcode(err, cell.IsOpcode), cell.Site))
	}
}

func (f *function) varint(op *lower.Varint) {
	f.advance()
	value, width := jen.Id("_"), jen.Id("n")
	if f.used[op.Value] {
		value = f.declare(op.Value)
	} else {
		width = jen.Id(f.name(op.Field(), "width"))
	}
	f.emit(jen.List(value, width).Op(":=").Add(spell.Apply("readVarint", spell.Buffer(), jen.Lit(op.Bits))))
	f.emitIf(jen.Add(width).Op("<=").Lit(0), f.fail(spell.Apply("badVarint", f.expr(op.At), jen.Lit(op.Path), width), op.Site))
	f.ops(op.Body)
	f.skip(width)
}

func (f *function) until(op *lower.Until) {
	data := op.Body[0].(*lower.Data)
	if text, ok := data.Of.(*model.Text); ok && text.NulTerminated() && !data.Mend && !f.Budgeted { // one pass finds and checks it
		f.try(f.textCall("cut", text.Charset, f.address(data.Target), f.rest()), f.placed(op.Site), op.Site)
		return
	}
	f.advance()
	size, terminator := f.declare(op.Size), spell.ByteString(op.Terminator)
	end := jen.Add(size).Op("+").Lit(len(op.Terminator))
	if op.OrEnd {
		end = jen.Id(f.name(op.Size.Field, "end"))
		f.emit(jen.List(size, end).Op(":=").Add(spell.Apply("terminatorOrEnd", spell.Buffer(), terminator, jen.Lit(op.Step))))
	} else {
		f.emit(jen.Add(size).Op(":=").Add(spell.Apply("findTerminator", spell.Buffer(), terminator, jen.Lit(op.Step))))
		f.refuse(&lower.Refuse{
			When:    lower.Binary{Op: "<", X: op.Size, Y: lower.Const{Of: lower.Length}},
			Problem: lower.Unterminated{Terminator: op.Terminator}, Site: op.Site,
		})
	}
	f.ops(op.Body)
	f.skip(end)
}

// takesRest reports whether an operation is about all that is left, which needs no reslicing.
func takesRest(op lower.Op) bool {
	data, _ := op.(*lower.Data)
	advance, _ := op.(*lower.Advance)
	return data != nil && data.Size == lower.Expr(lower.Left{}) || advance != nil && advance.Count == lower.Expr(lower.Left{})
}

func (f *function) pass(op *lower.Advance) {
	if n, isConstant := lower.ConstantOf(op.Bytes()); isConstant {
		f.offset += n
	} else if takesRest(op) {
		f.spent = true
	} else {
		f.advance()
		f.skip(f.expr(op.Bytes()))
	}
}

func (f *function) data(op *lower.Data) {
	var raw, size jen.Code
	if n, isConstant := lower.ConstantOf(op.Size); isConstant {
		raw, size = f.spot(lower.Here{}).bytes(n), jen.Lit(n)
	} else if takesRest(op) {
		raw = f.spot(lower.Here{}).from()
		size = jen.Len(raw)
	} else {
		f.advance()
		raw, size = spell.Buffer().Index(jen.Empty(), f.expr(op.Size)), f.as(op.Size, lower.Length)
	}
	target := f.expr(op.Target)
	text, isText := op.Of.(*model.Text)
	switch {
	case !isText:
		f.charge(size, 1, op.Site)
		f.emit(jen.Add(target).Op("=").Append(jen.Add(target).Index(jen.Empty(), jen.Lit(0)), jen.Add(raw).Op("...")))
	case op.Mend: // which stops at a NUL itself
		f.charge(size, mendedCost, op.Site)
		f.emit(f.textCall("mend", text.Charset, f.address(op.Target), raw))
	default:
		if trim := map[lower.Trim]string{lower.KeepAll: "", lower.FromNul: "beforeNul", lower.FinalNul: "withoutNul"}[op.Trim]; trim != "" {
			raw = spell.Apply(trim, raw, jen.Lit(text.Charset.Unit()))
			size = jen.Len(raw)
		}
		f.charge(size, textCost(text), op.Site)
		if op.NoNul {
			f.tryText(spell.Apply("refuseNul", raw, jen.Lit(text.Charset.Unit())), op.Site)
		}
		f.tryText(f.textCall("decode", text.Charset, f.address(op.Target), raw), op.Site)
	}
}

// tryText emits a call that gives only an error, which has no place yet.
func (f *function) tryText(call jen.Code, site lower.Site) {
	err := jen.Err()
	f.placed(site)(err)
	f.emit(jen.If(jen.Err().Op(":=").Add(call), spell.ErrIsSet()).Block(f.fail(err, site)))
}

func setLength(list, n jen.Code) *jen.Statement {
	return spell.Apply("setLength", jen.Op("&").Add(list), n)
}

func (f *function) gather(op *lower.Gather) {
	list, site := f.expr(op.List), op.Site
	site.At = lower.Here{}
	if op.Expected != nil {
		count := jen.Id(f.name(op.Field(), "count"))
		f.emit(jen.Add(count).Op(":=").Add(f.expr(op.Expected)))
		f.charge(count, itemCost(op.List), site)
		f.emit(setLength(list, count))
	}
	f.emit(f.clear(op.List))
	index, body := f.loopBody(op.Index, op.Body, func() {
		if op.Expected == nil {
			f.charge(spell.Apply("growthAt", f.expr(op.Index)), itemCost(op.List), site)
		}
		f.emit(spell.Apply("addItem", jen.Op("&").Add(list)))
	}, inItem(op.Path))
	f.emit(jen.For(index.use().Op(":=").Lit(0), f.expr(op.More), index.use().Op("++")).Block(body...))
	f.spent = op.Of.Extent.RunsToEnd()
}

// measures reports whether the function also serves to find the size of a packet in a stream.
func (f *function) measures() bool { return f.codec.measured[f.Record] && !f.IsWhole() }

func (f *function) limit(op *lower.Limit) {
	f.advance()
	after, size := jen.Id(f.name("after", op.Name)), f.expr(op.Size)
	f.emit(jen.Add(after).Op(":=").Add(spell.Buffer()).Index(size, jen.Empty()))
	f.setBuffer(spell.Buffer().Index(jen.Empty(), size))
	f.within(func(err *jen.Statement) {
		if f.measures() {
			err.Dot("inBlock").Call()
		}
	}, func() { f.ops(op.Body) })
	f.setBuffer(after)
}

func (f *function) fromEnd(op *lower.FromEnd) {
	f.advance()
	fields, end := jen.Id(f.name("fields", "")), jen.Id(f.name("end", ""))
	f.emit(jen.Add(end).Op(":=").Len(spell.Buffer()).Op("-").Lit(op.Size), jen.Add(fields).Op(":=").Add(spell.Buffer()).Index(jen.Empty(), end))
	f.skip(end)
	f.ops(op.Body)
	f.setBuffer(fields)
	f.offset = 0
}

func (f *function) inflate(op *lower.Inflate) {
	f.advance()
	inflate := func() {
		f.ops(op.Prefix)
		size, z := f.as(op.Size, lower.Length), jen.Id(f.name("z", ""))
		f.charge(size, 1, op.Site)
		f.emit(jen.Add(z).Op(":=").Add(spell.Apply("borrowInflater")), jen.Defer().Add(z).Dot("release").Call())
		f.try(jen.Add(z).Dot("inflate").Call(f.rest(), size), f.placed(op.Site), op.Site)
	}
	if op.When == nil {
		inflate()
	} else {
		f.emitIf(f.expr(op.When), f.block(inflate)...)
	}
	f.within(f.placed(lower.Site{At: op.At}), func() { f.ops(op.Body) })
	f.spent = true
}

func (f *function) finish(op *lower.Finish) {
	switch {
	case f.spent:
	case !op.Ignores:
		f.emitIf(jen.Len(spell.Buffer()).Op(">").Lit(f.offset),
			f.fail(spell.Apply("trailingBytes", spell.Buffer(), jen.Lit(f.offset), jen.Lit(op.Path)), op.Site))
	case f.offset == 0:
		f.emit(jen.Id("_").Op("=").Add(spell.Buffer()).Comment("// the rest is ignored"))
	}
	f.offset, f.spent = 0, false
}
