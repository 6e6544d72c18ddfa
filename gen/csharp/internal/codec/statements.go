package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

func (m *method) ops(ops []lower.Op) {
	for _, op := range ops {
		if m.quick && isLeftOutOfQuick(op) {
			continue
		}
		if !m.inCells {
			m.advance()
		}
		m.op(op)
	}
}

// block prints the contents of a C# block, and leaves `at` at the cursor.
func (m *method) block(ops []lower.Op) {
	m.ops(ops)
	if !m.inCells {
		m.advance()
	}
}

func (m *method) op(op lower.Op) {
	switch op := op.(type) {
	case *lower.Let:
		value := "0"
		if op.Value != nil {
			value = m.as(op.Value, op.Var.Of)
		} else if op.Var.Of.Kind == lower.IsBool {
			value = "false"
		}
		m.Linef("%s %s = %s;", m.typeName(op.Var.Of), m.name(op.Var), value)
	case *lower.Set:
		m.Linef("%s = %s;", m.place(op.Target), m.as(op.Value, op.Target.Type()))
	case *lower.Clear:
		m.clear(op)
	case *lower.If:
		m.branch(op)
	case *lower.Match:
		m.match(op)
	case *lower.Make:
		m.make(op)
	case *lower.Refuse:
		m.refuse(op)
	case *lower.Call:
		m.call(op)
	case *lower.Run:
		if m.Mode == lower.Encode {
			m.writeRun(op.Cells)
		} else {
			m.readRun(op)
		}
	case *lower.Each:
		m.each(op)

	case *lower.Head:
		m.ops(op.Body)
	case *lower.Identify: // the caller has, and gives the frame
	case *lower.Varint:
		end := m.varint(op.Value, "at", op.Bits, op.Site)
		m.ops(op.Body)
		m.Linef("at = %s;", end)
	case *lower.Until:
		m.until(op)
	case *lower.Data:
		m.data(op)
	case *lower.Advance:
		m.Linef("at += %s;", m.as(op.Bytes(), lower.Length))
	case *lower.MakeList:
		m.makeList(op)
	case *lower.Gather:
		m.gather(op)
	case *lower.Limit:
		m.limit(op)
	case *lower.FromEnd:
		m.fromEnd(op)
	case *lower.Inflate:
		m.inflate(op)
	case *lower.Finish:
		if !op.Ignores {
			m.failIf("at != r.End", "r.Trailing(at)", lower.Site{Path: op.Path, At: lower.Here{}})
		}

	case *lower.Hold:
		m.hold(op)
	case *lower.PutVarint:
		m.Linef("at = w.Varint(at, %s);", m.as(op.Value, lower.Uint64))
	case *lower.PutText:
		m.putText(op)
	case *lower.PutBytes:
		m.putBytes(op)
	case *lower.Terminate:
		m.terminate(op)
	case *lower.Store:
		m.Line(putWord(op.Word, "w.Buffer", m.expr(op.At), m.as(op.Value, op.Value.Type())))
	case *lower.StoreVarint:
		m.storeVarint(op)
	case *lower.Widen:
		m.Linef("at += w.Widen(%s, at, %s);", m.expr(op.At), m.expr(op.By))
	case *lower.PutBits:
		m.putBits(op)
	case *lower.FlushBits:
		m.Linef("at = %s;", cs.Call(bitsMethod("w.Flush", op.Order), "at", m.vars[op.Word], m.vars[op.Filled]))
	case *lower.Deflate:
		m.Linef("at = w.Compress(at - %s, at);", m.expr(op.Size))
	case *lower.Rewind:
		m.Linef("at = %s;", m.expr(op.To))
	case *lower.Recognize:
		isReadAs := cs.Call("IsReadAs", "w.ReadBack(at)", m.senderOf(op.Sides), HeaderName(op.Header), m.DispatchContext("context"))
		m.failIf("!"+isReadAs, m.bad("these bytes would be read as another packet"), op.Site)

	case *lower.Ensure:
		m.ensure(op.Target)
	case *lower.CopyBytes:
		m.Linef("%s = %s;", m.place(op.Target), cs.Call("CopyOfBytes", m.expr(op.Value), model.ExtentOf(op.Value.Type().Model).N))

	case *lower.PeekNumber:
		m.peek(op)
	case *lower.Found, *lower.Missed, *lower.Peeked:
		m.Line(m.leave([]lower.Op{op}))
	case *lower.Stated:
		m.stated(op)
	case *lower.Return: // only a size has one
		panic(model.Unhandled{Case: op})
	}
}

// leave returns the statement for operations that do nothing but leave the method, or else nothing.
func (m *method) leave(ops []lower.Op) string {
	if len(ops) != 1 || !lower.Ends(ops) {
		return ""
	}
	if refusal, ok := ops[0].(*lower.Refuse); ok {
		return m.fail(m.fault(refusal.Problem), refusal.Site)
	}
	if found, ok := ops[0].(*lower.Found); ok {
		return "return " + m.search.found(found.Header) + ";"
	}
	if peeked, ok := ops[0].(*lower.Peeked); ok {
		return fmt.Sprintf("{ value = %s; return %s; }", m.as(peeked.Value, lower.Uint64), m.expr(peeked.Size))
	}
	return m.missed(ops[0].(*lower.Missed))
}

func (m *method) branch(op *lower.If) {
	if len(op.Cases) == 0 {
		m.ops(op.Else)
		return
	}
	if leave := m.leave(op.Cases[0].Body); leave != "" && (op.Subject == nil || len(op.Cases) == 1) && len(op.Else) == 0 {
		m.Linef("if (%s) %s", m.expr(op.Cases[0].When), leave)
		m.branch(&lower.If{Cases: op.Cases[1:]})
		return
	}
	m.Gap()
	defer m.Gap()
	switch {
	case len(op.Cases) > 1 && op.Subject != nil && op.Subject.Type().Kind == lower.IsInteger:
		m.switchOn(op)
	case len(op.Cases) == 1 && len(op.Cases[0].Body) == 0:
		m.arm("if ("+m.expr(lower.Negate(op.Cases[0].When))+")", op.Else)
	default:
		keyword := "if"
		for _, c := range op.Cases {
			m.arm(keyword+" ("+m.expr(c.When)+")", c.Body)
			keyword = "else if"
		}
		if len(op.Else) > 0 {
			m.arm("else", op.Else)
		}
	}
}

func (m *method) arm(head string, ops []lower.Op) {
	m.Open("%s", head)
	m.block(ops)
	m.Close()
}

func (m *method) switchOn(op *lower.If) {
	section := func(label string, ops []lower.Op) {
		if leave := m.leave(ops); leave != "" && m.search != nil {
			m.Line(label + " " + leave)
			return
		}
		m.Line(label)
		m.Indented(func() {
			m.block(ops)
			m.endSection(ops)
		})
	}
	m.Open("switch (%s)", m.expr(op.Subject))
	for _, c := range op.Cases {
		last := len(c.Values) - 1
		for _, value := range c.Values[:last] {
			m.Linef("case %s:", m.expr(value))
		}
		section("case "+m.expr(c.Values[last])+":", c.Body)
	}
	if len(op.Else) > 0 {
		section("default:", op.Else)
	}
	m.Close()
}

// endSection ends the operations of one case of a switch.
func (m *method) endSection(ops []lower.Op) {
	if !lower.Ends(ops) {
		m.Line("break;")
	}
}

func (m *method) call(call *lower.Call) {
	switch {
	case call.Mode == lower.Skim:
		m.skimCall(call)
	case call.Mode == lower.Encode:
		m.invoke(call, m.methodOf(call.Key), m.expr(call.Value), "")
	case m.refills:
		name, reuse := m.refillOf(call.Key)
		m.invoke(call, name, m.recordToFill(call), reuse)
	default:
		m.invoke(call, m.methodOf(call.Key), m.recordToFill(call), "")
	}
}

func (m *method) invoke(call *lower.Call, name, value, last string) {
	m.Linef("at = %s;", cs.Call(name, "ref "+m.side(), "at", value+m.arguments(call), last))
	m.failIf("at < 0", m.side()+".Fault", call.Site)
}

// recordToFill returns the argument that a decoder's call fills, and charges a class to the budget.
func (m *method) recordToFill(call *lower.Call) string {
	target, made := m.expr(call.Value), "new "+m.Type(call.Record.Name)+"()"
	if m.Target.IsStruct(call.Record) {
		return "ref " + target
	}
	if _, isItem := call.Value.(lower.Item); !isItem { // a list has paid for its items
		m.failIf("!"+cs.Call("r.Spend", m.objectBytes(call.Record)), "r.Fault", lower.Site{Path: call.Path, At: lower.Here{}, Secret: call.Secret})
	}
	if m.refills {
		return fmt.Sprintf("reuse.Claim(%[1]s) ? %[1]s : (%[1]s = %[2]s)", target, made)
	}
	return target + " = " + made
}

// skimCall skims a record that the marks keep, since a later run does not set all its members again.
func (m *method) skimCall(call *lower.Call) {
	typeName := m.Type(call.Record.Name)
	kept := "marks.Keep(new " + typeName + "())"
	if m.Target.IsStruct(call.Record) {
		kept = "marks.Keep(new " + typeName + "[1])[0]"
	}
	if call.Value == nil {
		m.invoke(call, m.methodOf(call.Key), m.ByReference(call.Record, kept), "marks")
		return
	}
	local := m.locals.Add(call.Field(), "Kept")
	m.Linef("%s %s = %s;", m.ByReference(call.Record, "var"), local, m.ByReference(call.Record, kept))
	m.invoke(call, m.methodOf(call.Key), m.ByReference(call.Record, local), "marks")
	m.Linef("%s = %s;", m.expr(call.Value), local)
}
