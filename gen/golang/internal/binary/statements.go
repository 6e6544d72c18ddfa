package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

func (f *function) ops(ops []lower.Op) {
	for len(ops) > 0 {
		op, taken := withSameFault(ops)
		if f.Mode != lower.Skim || !f.skimOp(op) {
			f.op(op)
		}
		ops = ops[taken:]
	}
}

func (f *function) op(op lower.Op) {
	if lower.AsksLeft(op) && !takesRest(op) {
		f.advance()
	}
	switch op := op.(type) {
	case *lower.Let:
		f.let(op)
	case *lower.Set:
		f.set(op)
	case *lower.Clear:
		f.emit(f.clear(op.Target))
	case *lower.Ensure: // a struct is a value
	case *lower.CopyBytes:
		f.copyBytes(op)
	case *lower.If:
		f.branch(op)
	case *lower.Match:
		f.match(op)
	case *lower.Make:
		f.make(op)
	case *lower.Refuse:
		f.refuse(op)
	case *lower.Return:
		f.emit(jen.Return(f.expr(op.Value)))
	case *lower.Call:
		f.call(op)
	case *lower.Run:
		if f.Mode == lower.Encode {
			f.writeRun(op)
		} else {
			f.readRun(op)
		}
	case *lower.Each:
		f.each(op)

	case *lower.Head:
		f.ops(op.Body)
	case *lower.Identify:
		f.identify(op.Packet)
	case *lower.Varint:
		f.varint(op)
	case *lower.Until:
		f.until(op)
	case *lower.Data:
		f.data(op)
	case *lower.Advance:
		f.pass(op)
	case *lower.MakeList:
		f.charge(f.expr(op.Count), itemCost(op.List), op.Site)
		if op.Fresh {
			f.emit(f.expr(op.Target).Op("=").Nil())
		}
		f.emit(f.declare(op.List).Op(":=").Add(setLength(f.expr(op.Target), f.expr(op.Count))))
	case *lower.Gather:
		f.gather(op)
	case *lower.Limit:
		f.limit(op)
	case *lower.FromEnd:
		f.fromEnd(op)
	case *lower.Inflate:
		f.inflate(op)
	case *lower.Finish:
		f.finish(op)

	case *lower.Hold:
		f.hold(op)
	case *lower.PutVarint:
		f.setBuffer(jen.Qual("encoding/binary", "AppendUvarint").Call(spell.Buffer(), f.expr(op.Value)))
	case *lower.PutText:
		f.putText(op)
	case *lower.PutBytes:
		f.setBuffer(jen.Append(spell.Buffer(), f.expr(op.Value).Op("...")))
	case *lower.Terminate:
		f.try(spell.Apply("appendTerminator", spell.Buffer(), f.expr(op.Start), spell.ByteString(op.Terminator), jen.Lit(op.Step)), inField(op.Path), op.Site)
	case *lower.Store:
		f.emit(f.spot(op.At).store(op.Word, f.expr(op.Value)))
	case *lower.StoreVarint:
		f.storeVarint(op)
	case *lower.Widen:
		f.setBuffer(spell.Apply("widenAt", spell.Buffer(), f.expr(op.At), f.expr(op.By)))
	case *lower.PutBits:
		f.putBits(op)
	case *lower.FlushBits:
		f.setBuffer(spell.Apply(bitsHelper("flush", "", op.Order), spell.Buffer(), f.expr(op.Word), f.expr(op.Filled)))
	case *lower.Deflate:
		f.setBuffer(spell.Apply("deflate", spell.Buffer(), jen.Len(spell.Buffer()).Op("-").Add(f.expr(op.Size))))
	case *lower.Rewind:
		f.setBuffer(spell.Buffer().Index(jen.Empty(), f.expr(op.To)))
	case *lower.Recognize:
		f.recognize(op)

	case *lower.PeekNumber:
		f.peekNumber(op)
	case *lower.Peeked:
		f.emit(jen.Return(f.expr(op.Value), f.expr(op.Size)))
	case *lower.Found:
		f.emit(foundHeader(jen.Op("&").Add(f.codec.header(op.Header))))
	case *lower.Missed:
		f.emit(f.missed(op))
	case *lower.Stated: // the header tables do this
		panic(model.Unhandled{Case: op})
	}
}

func (f *function) setBuffer(value jen.Code) { f.emit(spell.Buffer().Op("=").Add(value)) }

func (f *function) let(op *lower.Let) {
	switch _, isConstant := op.Value.(lower.Const); {
	case op.Value == nil:
		f.emit(jen.Var().Add(f.declare(op.Var), spell.TypeOf(op.Var.Of)))
	case op.Var.Of == lower.Position: // which only a fault may need, and not every fault is printed
		name, value, declaration := f.name(op.Var.Field, op.Var.Role), f.expr(op.Value), jen.Null()
		f.emit(declaration)
		f.vars[op.Var] = func() spell.Term {
			*declaration = *jen.Id(name).Op(":=").Add(value)
			return spell.Primary(jen.Id(name))
		}
	case isConstant && op.Var.Of != lower.Length && op.Var.Of != lower.Bool:
		f.emit(f.declare(op.Var).Op(":=").Add(spell.TypeOf(op.Var.Of)).Call(f.expr(op.Value)))
	default:
		f.emit(f.declare(op.Var).Op(":=").Add(f.expr(op.Value)))
	}
}

func (f *function) set(op *lower.Set) {
	if context, ok := op.Target.(lower.Context); ok && context.Var.IsVersion() {
		f.emit(spell.ContextValue(context).Op("=").Add(spell.ContextLiteral(context.Var, op.Value.(lower.Const).Value)))
	} else if update, ok := op.Value.(lower.Binary); ok && update.Op == "+" && update.X == op.Target && lower.Spell(update.Y) == "1" {
		f.emit(f.expr(op.Target).Op("++"))
	} else if update, ok := op.Value.(lower.Binary); ok && slices.Contains([]string{"+", "<<", ">>"}, update.Op) && update.X == op.Target {
		f.emit(f.expr(op.Target).Op(update.Op + "=").Add(f.expr(update.Y)))
	} else {
		f.emit(f.expr(op.Target).Op("=").Add(f.expr(op.Value)))
	}
}

// branch prints an If. Each arm carries on from the run before it, and leaves b at what follows.
func (f *function) branch(op *lower.If) {
	moves := !lower.Stays(op)
	lower.Walk([]lower.Op{op}, func(inner lower.Op) {
		if !moves && lower.AsksLeft(inner) {
			f.advance() // here, since one arm must not reslice b alone
		}
	})
	before := f.cursor
	arm := func(ops []lower.Op) []jen.Code {
		f.cursor = before
		return f.block(func() {
			f.ops(ops)
			if moves && !lower.Ends(ops) {
				f.advance()
			}
		})
	}
	var bodies [][]jen.Code
	for _, c := range op.Cases {
		bodies = append(bodies, arm(c.Body))
	}
	otherwise := arm(op.Else)
	if moves {
		f.offset, f.spent = 0, false
	}
	switch {
	case len(op.Cases) > 1:
		f.emit(f.switchOn(op, bodies, otherwise))
	case len(op.Cases) == 0 || len(bodies[0]) == len(otherwise) && lower.Text(op.Cases[0].Body) == lower.Text(op.Else) && sameCode(bodies[0], otherwise):
		f.emit(jen.Block(otherwise...))
	case len(otherwise) == 0:
		f.emitIf(f.expr(op.Cases[0].When), bodies[0]...)
	case len(bodies[0]) == 0:
		f.emitIf(f.expr(lower.Negate(op.Cases[0].When)), otherwise...)
	case len(otherwise) == 1 && otherwise[0] == f.lastIf:
		f.emit(jen.If(f.expr(op.Cases[0].When)).Block(bodies[0]...).Else().Add(f.lastIf))
	default:
		f.emit(jen.If(f.expr(op.Cases[0].When)).Block(bodies[0]...).Else().Block(otherwise...))
	}
}

func sameCode(a, b []jen.Code) bool { return jen.Block(a...).GoString() == jen.Block(b...).GoString() }

func (f *function) switchOn(op *lower.If, bodies [][]jen.Code, otherwise []jen.Code) jen.Code {
	var clauses []jen.Code
	for i, c := range op.Cases {
		values := c.Values
		if op.Subject == nil {
			values = []lower.Expr{c.When}
		}
		clauses = append(clauses, jen.Case(f.exprs(values)...).Block(bodies[i]...))
	}
	if len(otherwise) > 0 {
		clauses = append(clauses, jen.Default().Block(otherwise...))
	}
	if op.Subject == nil {
		return jen.Switch().Block(clauses...)
	}
	return jen.Switch(f.expr(op.Subject)).Block(clauses...)
}

// invoke returns a call of one of a record's unexported methods, and has that method printed.
func (f *function) invoke(call *lower.Call, args ...jen.Code) *jen.Statement {
	return f.expr(call.Value).Dot(f.codec.need(call.Key)).Call(f.arguments(call, args...)...)
}

func (f *function) call(call *lower.Call) {
	if f.Mode == lower.Encode {
		f.try(f.invoke(call, spell.Buffer()), inField(call.Path), call.Site, call.State...)
		return
	}
	f.try(f.invoke(call, f.rest(), f.budgetArgument(call.Record)), func(err *jen.Statement) {
		if f.codec.measured[call.Record] && !f.measures() {
			err.Dot("settled").Call(jen.Id("ErrTruncated"))
		}
		inField(call.Path)(err)
		if call.Packet != nil {
			err.Dot("inNested").Call()
		}
	}, call.Site, call.State...)
}

// loopBody returns the index of a loop, and its body, which starts with what first emits.
func (f *function) loopBody(v *lower.Var, ops []lower.Op, first func(), locate func(err, index *jen.Statement)) (index *local, body []jen.Code) {
	body = f.block(func() {
		index = &local{name: f.name("i", "")}
		f.vars[v] = func() spell.Term { return spell.Primary(index.use()) }
		first()
		f.within(func(err *jen.Statement) { locate(err, index.use()) }, func() { f.ops(ops) })
		if f.window == nil {
			f.advance()
		}
	})
	return index, body
}

func inItem(path string) func(err, index *jen.Statement) {
	return func(err, index *jen.Statement) { err.Dot("inItem").Call(jen.Lit(path), index) }
}

func inTightItem(path string) func(err, index *jen.Statement) {
	return func(err, index *jen.Statement) {
		cause := *err
		*err = *spell.Apply("itemOf", jen.Lit(path), index).Dot("has").Call(&cause)
	}
}

func (f *function) each(op *lower.Each) {
	f.advance()
	if op.Stride > 0 {
		f.stride(op)
		return
	}
	var pointer *local
	locate := inItem(op.Path)
	if _, isUnion := op.Of.Item.(*model.Union); op.InBits || isUnion {
		locate = inTightItem(op.Path)
	}
	index, body := f.loopBody(op.Index, op.Body, func() {
		if op.Start != nil {
			f.let(&lower.Let{Var: op.Start, Value: lower.Here{}})
		}
		if op.InBits && model.RecordOf(op.Of.Item) != nil { // whose fields the loop may write out
			pointer = &local{name: f.name("item", "")}
			f.items[op.Index] = pointer
		}
	}, locate)
	if delete(f.items, op.Index); pointer != nil && pointer.used {
		body = slices.Insert(body, 0, jen.Code(jen.Id(pointer.name).Op(":=").Add(spell.Apply("itemIn", f.expr(op.List), index.use()))))
	}
	if index.used {
		f.emit(jen.For(index.use().Op(":=").Range().Add(f.expr(op.List))).Block(body...))
	} else {
		f.emit(jen.For(jen.Range().Add(f.expr(op.List))).Block(body...))
	}
}

// stride prints a loop that reaches each item's bytes through a window.
func (f *function) stride(op *lower.Each) {
	list, all := f.expr(op.List), jen.Code(spell.Buffer())
	total := spell.Times(jen.Len(list), op.Stride)
	if f.Mode == lower.Encode {
		f.extend(total)
		all = f.room.use()
	}
	var window, pointer *local
	index, body := f.loopBody(op.Index, op.Body, func() {
		f.base, window, pointer = jen.Id(f.name("pos", "")), &local{name: f.name("raw", "")}, &local{name: f.name("item", "")}
		f.window = window
		if model.RecordOf(op.Of.Item) != nil {
			f.items[op.Index] = pointer
		}
	}, inTightItem(op.Path))
	position, end := f.base, jen.Add(f.base).Op("+").Lit(op.Stride)
	f.cursor = cursor{}
	delete(f.items, op.Index)
	if len(body) > 0 {
		body = slices.Concat(
			pointer.declared(jen.Id(pointer.name).Op(":=").Add(spell.Apply("itemAt", list, index.use(), position))),
			window.declared(jen.Id(window.name).Op(":=").Add(all).Index(position, end, end)),
			body,
		)
		both := jen.List(index.use(), position)
		f.emit(jen.For(
			jen.Add(both).Op(":=").List(jen.Lit(0), jen.Lit(0)),
			index.use().Op("<").Len(list),
			jen.Add(both).Op("=").List(index.use().Op("+").Lit(1), end),
		).Block(body...))
	}
	if f.Mode != lower.Encode {
		f.skip(total)
	}
}
