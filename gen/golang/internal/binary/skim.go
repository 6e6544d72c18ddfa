package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A skim takes the helper type skimmer past a record, and returns the members that conditions test.
// The skimmer keeps its own faults: once it has stopped, its methods do nothing and return zero.

func skimmer(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("s").Dot(method).Call(args...)
}

// skimmedWord returns the word that the skimmer has just passed.
func skimmedWord(load lower.Load) jen.Code {
	word := skimmer("lastWord", jen.Lit(load.Word.Bytes()), isLittle(load.Word))
	if load.Type() == lower.Uint64 {
		return word
	}
	return spell.TypeOf(load.Type()).Call(word)
}

// skimName returns the name of a skim function, and has that function printed.
func (c *printer) skimName(key lower.Key) string {
	if c.skimNames[key] == "" {
		c.skimNames[key] = c.global("skim" + names.Go(key.Record.Name))
		c.toSkim = append(c.toSkim, key)
	}
	return c.skimNames[key]
}

func (c *printer) skimFunction(key lower.Key) jen.Code {
	f := c.newFunction(c.lowering.Func(key))
	parameters := append([]jen.Code{jen.Id(f.name("s", "")).Op("*").Id("skimmer")}, f.parameters()...)
	results := []jen.Code{jen.Id("p").Id(names.Go(key.Record.Name)), f.eachState(func(v *lower.Var) jen.Code { return jen.Id("_").Add(stateType(v)) })}
	return jen.Func().Id(c.skimNames[key]).Params(parameters...).Params(results...).Block(f.body(func() {
		f.advance()
		f.emit(f.endSkim())
	})...)
}

func (f *function) endSkim() jen.Code { return jen.Return(jen.Id("p"), f.stateOf(f.State)) }

// skimOp prints an operation that is not the same in a decoder, or else returns false.
func (f *function) skimOp(op lower.Op) bool {
	if run, ok := op.(*lower.Run); ok {
		for _, cell := range run.Cells {
			f.offset += cell.Size
			f.ops(cell.Body)
		}
		return true
	}
	if advance, ok := op.(*lower.Advance); ok {
		if n, isConstant := lower.ConstantOf(advance.Bytes()); isConstant {
			f.offset += n
			return true
		}
	}
	f.advance()
	return f.skimStep(op)
}

func (f *function) skimStep(op lower.Op) bool {
	switch op := op.(type) {
	case *lower.Refuse:
		if cut, ok := op.Problem.(lower.CutBits); ok {
			f.emit(skimmer("arrived", f.as(cut.Bytes, lower.Uint64), jen.Lit(1)))
		} else {
			f.giveUp(op)
		}
	case *lower.Varint:
		if read := skimmer("passVarint", jen.Lit(op.Bits)); f.used[op.Value] {
			f.emit(f.declare(op.Value).Op(":=").Add(read))
		} else {
			f.emit(read)
		}
		f.ops(op.Body)
	case *lower.Until:
		f.emit(skimmer("passTerminated", spell.ByteString(op.Terminator), jen.Lit(op.Step)))
	case *lower.Advance:
		if takesRest(op) {
			f.emit(skimmer("passRest"))
		} else {
			f.emit(skimmer("pass", f.as(op.Count, lower.Uint64), jen.Lit(op.Unit)))
		}
	case *lower.Call:
		call := spell.Apply(f.codec.skimName(op.Key), f.arguments(op, jen.Id("s"))...)
		if op.Value != nil {
			call = jen.List(f.expr(op.Value), f.stateOf(op.State)).Op("=").Add(call)
		} else if op.State != nil {
			call = jen.List(jen.Id("_"), f.stateOf(op.State)).Op("=").Add(call)
		}
		f.emit(call)
	case *lower.Each:
		f.resumed(op.Body, op.Bit, func(list jen.Code) jen.Code { return skimmer("owesItem", list, f.as(op.Count, lower.Uint64)) })
	case *lower.Gather:
		f.resumed(op.Body, nil, func(jen.Code) jen.Code { return f.expr(op.More) })
	case *lower.Limit:
		f.skimBlock("openBlock", op.Size, op.Body)
	case *lower.Inflate:
		inflate := func() {
			f.ops(op.Prefix)
			f.skimBlock("openZlib", op.Size, op.Body)
		}
		if op.When == nil {
			inflate()
		} else {
			f.emitIf(f.expr(op.When), f.block(inflate)...)
		}
	case *lower.Let, *lower.Set, *lower.If:
		return false
	case *lower.Run, *lower.Clear, *lower.Return, *lower.Head, *lower.Identify, *lower.Data, *lower.MakeList, *lower.FromEnd, *lower.Finish,
		*lower.Hold, *lower.PutVarint, *lower.PutText, *lower.PutBytes, *lower.Terminate, *lower.Store, *lower.StoreVarint, *lower.FlushBits, *lower.Ensure, *lower.CopyBytes,
		*lower.PutBits, *lower.Deflate, *lower.Rewind, *lower.Recognize, *lower.PeekNumber, *lower.Peeked, *lower.Match, *lower.Make, *lower.Widen,
		*lower.Found, *lower.Missed, *lower.Stated:
		panic(model.Unhandled{Case: op})
	}
	return true
}

func (f *function) giveUp(op *lower.Refuse) {
	leave := []jen.Code{skimmer("giveUp")}
	if lost, ok := op.Problem.(lower.Lost); !ok { // a tree that is too deep
		leave = append(leave, f.endSkim())
	} else if lost.IfStrict {
		leave[0] = skimmer("giveUpIfStrict")
	}
	if op.When == nil {
		f.emit(leave...)
	} else {
		f.emitIf(f.expr(op.When), leave...)
	}
}

// resumed prints a loop that goes on where an earlier try has left it.
func (f *function) resumed(ops []lower.Op, bit *lower.Var, more func(list jen.Code) jen.Code) {
	var list jen.Code
	body := f.block(func() {
		list = jen.Id(f.name("list", ""))
		f.ops(ops)
		f.advance()
	})
	resume, end := skimmer("resume"), skimmer("endItem", list)
	if bit != nil {
		resume, end = skimmer("resumeBits", jen.Op("&").Add(f.expr(bit))), skimmer("endBitsItem", list, f.expr(bit))
	}
	f.emit(jen.For(jen.Add(list).Op(":=").Add(resume), more(list), end).Block(body...))
}

func (f *function) skimBlock(open string, size lower.Expr, ops []lower.Op) {
	f.advance()
	block := jen.Id(f.name("block", ""))
	f.emit(jen.Add(block).Op(":=").Add(skimmer(open, f.as(size, lower.Uint64))))
	f.ops(ops)
	f.advance()
	f.emit(skimmer("closeBlock", block))
}
