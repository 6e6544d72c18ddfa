package codec

import (
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

func (f *function) ops(ops []lower.Op) {
	for _, op := range ops {
		f.markStatement()
		f.op(op)
	}
}

func (f *function) op(op lower.Op) {
	switch op := op.(type) {
	case *lower.Let:
		f.let(op)
	case *lower.Set:
		f.set(op)
	case *lower.Clear:
		f.clear(op)
	case *lower.Ensure:
		f.ensure(op.Target)
	case *lower.CopyBytes:
		f.assign(op.Target, called("Uint8Array.from", f.term(op.Value)))
	case *lower.Hold:
		f.hold(op)
	case *lower.If:
		f.branch(op)
	case *lower.Match:
		f.match(op)
	case *lower.Make:
		f.make(op)
	case *lower.Refuse:
		f.refuse(op)
	case *lower.Call:
		f.call(op)
	case *lower.Run:
		f.run(op)
	case *lower.Each:
		f.each(op)

	case *lower.Head:
		f.ops(op.Body)
	case *lower.Identify:
		f.add(&line{local: "foundFrame", text: call("identify", f.cursor, "senders", shape.String(op.Packet.Name)), matters: true})
	case *lower.Varint:
		f.varint(op)
	case *lower.Until:
		f.until(op)
	case *lower.Data:
		f.data(op)
	case *lower.Advance:
		f.advance(f.number(op.Bytes()))
	case *lower.MakeList:
		f.makeList(op)
	case *lower.Gather:
		f.gatherItems(op)
	case *lower.Limit:
		f.limit(op)
	case *lower.FromEnd:
		f.fromEnd(op)
	case *lower.Inflate:
		f.inflate(op)
	case *lower.Finish:
		if !op.Ignores {
			f.do("refuseRest", shape.String(op.Path))
		}

	case *lower.PutVarint:
		f.do("putVarint", f.exact(op.Value))
	case *lower.PutText:
		f.putText(op)
	case *lower.PutBytes:
		f.do("putBytes", f.term(op.Value))
	case *lower.Terminate:
		f.do("terminate", f.number(op.Start), shape.Bytes(op.Terminator), op.Step, shape.String(op.Path))
	case *lower.Store:
		f.store(op.Word, f.number(op.At), op.Value)
	case *lower.StoreVarint:
		f.do(map[bool]string{false: "patchVarint", true: "setVarint"}[op.HasRoom], f.number(op.At), f.exact(op.Value))
	case *lower.Widen:
		f.do("widen", f.number(op.At), f.number(op.By))
	case *lower.PutBits:
		f.do(map[bool]string{false: "putLowBits", true: "putHighBits"}[op.Order.IsBig()], f.word(op.Value, 32), op.Width)
	case *lower.FlushBits:
		f.do("flushBits")
	case *lower.Deflate:
		f.do("deflateLast", f.number(op.Size))
	case *lower.Rewind:
		f.line("%s.at = %s;", f.cursor, f.number(op.To))
	case *lower.Recognize:
		f.do("recognize", sendersOf(op.Sides), shape.String(op.Header.Packet.Name), op.Header.FrameValue(), shape.String(op.Path))

	case *lower.PeekNumber:
		f.peek(op)
	case *lower.Found, *lower.Missed, *lower.Peeked:
		f.line("%s", f.leave([]lower.Op{op}))
	case *lower.Stated:
		f.stated(op)
	case *lower.Return: // only a size has one
		panic(model.Unhandled{Case: op})
	}
}

// do calls a helper that takes the cursor first.
func (f *function) do(helper string, args ...any) {
	f.line("%s;", call(helper, append([]any{f.cursor}, args...)...))
}

// leave returns the statement for operations that do nothing but leave the function, or else nothing.
func (f *function) leave(ops []lower.Op) string {
	if len(ops) != 1 || !lower.Ends(ops) {
		return ""
	}
	if refusal, ok := ops[0].(*lower.Refuse); ok {
		return "throw " + f.fault(refusal.Problem, refusal.Site) + ";"
	}
	if found, ok := ops[0].(*lower.Found); ok {
		return "return " + f.search.found(f, found.Header) + ";"
	}
	if peeked, ok := ops[0].(*lower.Peeked); ok {
		return "return [" + f.exact(peeked.Value).as(f.search.peeksBig).text + ", " + f.number(peeked.Size).text + "];"
	}
	return f.missed(ops[0].(*lower.Missed))
}

func (f *function) branch(op *lower.If) {
	if len(op.Cases) == 0 {
		f.ops(op.Else)
		return
	}
	first := op.Cases[0]
	switch {
	case len(op.Cases) > 1 && op.Subject != nil && op.Subject.Type().Kind == lower.IsInteger:
		f.switchOn(op)
	case len(first.Body) == 1 && lower.Ends(first.Body):
		f.guarded("if ("+f.term(first.When).text+")", f.leave(first.Body))
		f.learn(first.When, false)
		f.branch(&lower.If{Cases: op.Cases[1:], Else: op.Else})
		return
	case len(op.Cases) == 1 && len(first.Body) == 0:
		f.chain(&lower.If{Cases: []lower.Case{{When: lower.Not{X: first.When}, Body: op.Else}}})
	default:
		f.chain(op)
	}
	ends := lower.Ends(op.Else)
	for _, c := range op.Cases {
		ends = ends || lower.Ends(c.Body)
	}
	for _, c := range op.Cases {
		if ends { // what the other branches have learnt still holds
			f.learn(c.When, true)
			f.learn(c.When, false)
		}
	}
}

func (f *function) chain(op *lower.If) {
	var tests []term // first, since they may declare locals
	f.supposing(func() {
		for _, c := range op.Cases {
			tests = append(tests, f.test(c.When))
			f.assume(c.When, false)
		}
	})
	f.supposing(func() {
		for i, c := range op.Cases {
			f.line("%sif (%s) {", only(i > 0, "} else "), tests[i])
			f.arm(c.When, c.Body)
			f.assume(c.When, false)
		}
		if len(op.Else) == 0 {
			f.line("}")
			return
		}
		otherwise := f.add(&line{text: "} else {"})
		f.arm(nil, op.Else)
		f.line("}")
		f.joinElseIf(otherwise)
	})
}

// arm prints a branch, in which a condition holds unless that is nil.
func (f *function) arm(when lower.Expr, ops []lower.Op) {
	f.inBlock(func() {
		f.assume(when, true)
		if has, ok := when.(lower.Has); ok && !f.decodes() {
			f.scope.facts[presence{lower.Member(has)}] = true
		}
		f.ops(ops)
	})
}

func (f *function) switchOn(op *lower.If) {
	subject := f.exact(op.Subject)
	labels, sharing := make([][]string, len(op.Cases)), map[string]int{}
	for i, c := range op.Cases {
		if leave := f.leaveSearch(c.Body); leave != "" { // cases that end alike share their statement
			if _, isShared := sharing[leave]; !isShared {
				sharing[leave] = i
			}
			i = sharing[leave]
		}
		for _, value := range c.Values {
			labels[i] = append(labels[i], "case "+f.exact(value).as(subject.big).text+":")
		}
	}
	f.line("switch (%s) {", f.widened(subject, op.Subject))
	f.indented(func() {
		for i, c := range op.Cases {
			f.section(labels[i], c.When, c.Body)
		}
		if len(op.Else) > 0 {
			f.section([]string{"default:"}, nil, op.Else)
		}
	})
	f.line("}")
}

// leaveSearch is leave in a search, whose statements declare nothing.
func (f *function) leaveSearch(ops []lower.Op) string {
	if f.search == nil {
		return ""
	}
	return f.leave(ops)
}

// section prints one case of a switch, unless it has no label.
func (f *function) section(labels []string, when lower.Expr, ops []lower.Op) {
	if len(labels) == 0 {
		return
	}
	last := len(labels) - 1
	for _, label := range labels[:last] {
		f.line("%s", label)
	}
	if leave := f.leaveSearch(ops); leave != "" {
		f.line("%s %s", labels[last], leave)
		return
	}
	f.line("%s {", labels[last])
	f.arm(when, ops)
	if !lower.Ends(ops) {
		f.indented(func() { f.line("break;") })
	}
	f.line("}")
}

func (f *function) match(op *lower.Match) {
	subject := f.read(op.Subject)
	if f.changesValues() {
		subject = f.constant(f.name(f.nameOf(op.Subject)), subject)
	}
	f.line("switch (%s?.$type) {", subject)
	f.indented(func() {
		for _, c := range op.Cases {
			f.vars[c.Var] = subject
			f.section([]string{"case " + shape.String(model.RecordOf(c.Var.Of.Model).Name) + ":"}, nil, c.Body)
		}
		if len(op.Else) > 0 {
			f.section([]string{"default:"}, nil, op.Else)
		}
	})
	f.line("}")
}
