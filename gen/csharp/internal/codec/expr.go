package codec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// term is an expression, its outermost operator if it has one, and its type in C#, where arithmetic widens a small number to int.
type term struct {
	text, op, typeName string
}

func rank(op string) int {
	switch op {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "<<", ">>":
		return 7
	case "+", "-":
		return 8
	case "*", "/", "%":
		return 9
	case "":
		return 10
	}
	return 6 // a comparison
}

// operand returns a term as it stands beside an operator. Only arithmetic and comparisons are left to their ranks, which few know for the others.
func (x term) operand(op string, isLeft bool) string {
	isPlain := rank(x.op) >= rank("+") && rank(op) != rank("<<") && rank(op) >= rank("==") || rank(x.op) == rank("==") && rank(op) <= rank("&&")
	chains := x.op == op && rank(op) <= rank("&") || isLeft && rank(x.op) == rank(op) && rank(op) >= rank("+")
	if x.op == "" || chains || isPlain && rank(x.op) > rank(op) {
		return x.text
	}
	return "(" + x.text + ")"
}

func (x term) join(op string, y term, typeName string) term {
	return term{x.operand(op, true) + " " + op + " " + y.operand(op, false), op, typeName}
}

func (x term) cast(typeName string) term {
	if x.typeName == typeName {
		return x
	}
	return term{text: cs.Cast(typeName, x.text), typeName: typeName}
}

// widenings lists the types that each integer becomes without a cast.
var widenings = map[string]string{
	"byte": "short ushort int uint long ulong", "sbyte": "short int long", "short": "int long",
	"ushort": "int uint long ulong", "int": "long", "uint": "long ulong",
}

func widens(from, to string) bool { return slices.Contains(strings.Fields(widenings[from]), to) }

func (m *method) typeName(t lower.Type) string {
	switch {
	case t.Model != nil || t.Kind == lower.IsValue:
		return m.TypeName(t.Model)
	case t.Kind == lower.IsBool:
		return "bool"
	case t.Kind == lower.IsInteger:
		return cs.ScalarType(t.Scalar)
	}
	return "int"
}

func (m *method) expr(x lower.Expr) string { return m.term(x).text }

// as returns an expression where C# expects a type, as in an assignment or an argument.
func (m *method) as(x lower.Expr, t lower.Type) string {
	x = lower.As(x, t)
	if conversion, ok := x.(lower.Convert); ok {
		x = conversion.X
	}
	value, want := m.term(x), m.typeName(t)
	if widens(value.typeName, want) {
		return value.text
	}
	return value.cast(want).text
}

// ContextCondition writes a condition that reads only the variable `context`.
func (g *Output) ContextCondition(c model.Cond) string { return g.conditionIn(c, "context") }

func (g *Output) conditionIn(c model.Cond, context string) string {
	return (&method{Output: g, Func: &lower.Func{}, context: context}).expr(lower.Condition(c))
}

func (m *method) term(x lower.Expr) term {
	own := func(text string) term { return term{text: text, typeName: m.typeName(x.Type())} }
	switch x := x.(type) {
	case *lower.Var:
		return own(m.vars[x])
	case lower.Const:
		return own(m.constant(x))
	case lower.Float:
		return own(cs.Float(x.Of, x.Value))
	case lower.Self:
		return own(m.self)
	case lower.Member:
		return own(m.frameToWrite(x, m.member(x)))
	case lower.Has:
		return own(m.expr(x.Of) + "." + m.Has(x.Member))
	case lower.Item:
		return own(m.item(x))
	case lower.Inside:
		return own(m.inside(x.Nullable))
	case lower.Context:
		return own(m.context + "." + names.Pascal(x.Var.Name))
	case lower.Frame:
		if x.Header == nil {
			return own("frame")
		}
		return m.term(lower.FrameValue(x.Header))
	case lower.Binary:
		return m.binary(x)
	case lower.Not:
		return own("!" + cs.Grouped(m.expr(x.X)))
	case lower.Convert:
		return m.convert(m.exact(x.X), x)
	case lower.Apply:
		return m.apply(x)
	case lower.Left:
		return m.left()
	case lower.Here:
		return m.position(x)
	case lower.InPacket:
		return m.inPacket(x.Place)
	case lower.Load:
		text, typeName := getWord(x.Word, m.buffer(), m.expr(x.At))
		if m.inCells {
			inCell, _ := lower.ConstantOf(x.At.(lower.Here).Offset)
			text, typeName = getWord(x.Word, "b", m.inRun(m.offset+inCell))
		}
		return term{text: text, typeName: typeName}
	case lower.Bits:
		return own(m.bitsAt(x))
	case lower.Holds:
		found, _ := getWord(wordOf(x.Bytes), m.buffer(), m.expr(x.At))
		return term{found + " == " + wordLiteral(x.Bytes), "==", "bool"}
	case lower.Before:
		found, _ := getWord(wordOf(x.Terminator), "r.Data", "at")
		return term{fmt.Sprintf("r.End - at >= %d && %s != %s", len(x.Terminator), found, wordLiteral(x.Terminator)), "&&", "bool"}
	case lower.Checksum:
		return own(m.checksum(x.Checksum, x.Salt, m.buffer(), m.inPacket(x.From).text, m.here()))
	case lower.SizeOf, lower.BitField: // a writer grows as it goes, and words are wide
	}
	panic(model.Unhandled{Case: x})
}

func (m *method) bitsAt(x lower.Bits) string {
	switch bit := m.expr(x.Bit); {
	case !m.quick:
		return cs.Call(bitsMethod("Get", x.Order), "r.Data", "at", bit)
	case m.Target.hasSpans(): // whose span starts at the cursor
		return cs.Call(bitsMethod("Peek", x.Order), "data", 0, bit)
	default:
		return cs.Call(bitsMethod("Peek", x.Order), "data", "at", bit)
	}
}

func (m *method) left() term {
	switch {
	case m.search != nil:
		return term{text: "r.End", typeName: "int"}
	case m.peeks:
		return term{"end - at", "-", "int"}
	case !m.quick:
		return term{"r.End - at", "-", "int"}
	case m.Target.hasSpans():
		return term{text: "data.Length", typeName: "int"}
	}
	return term{"end - at", "-", "int"}
}

func (m *method) convert(from term, x lower.Convert) term {
	to := m.typeName(x.To)
	if _, rounds := x.To.Model.(*model.Float); rounds { // without a cast, C# may keep more digits
		return term{text: cs.Cast(to, from.text), typeName: to}
	}
	return from.cast(to)
}

// exact is term, but gives a constant of 64 bits its type in C#, where arithmetic on it would otherwise have 32.
func (m *method) exact(x lower.Expr) term {
	value := m.term(x)
	if c, ok := x.(lower.Const); ok && c.Enum == nil {
		value.text += map[lower.Type]string{lower.Int64: "L", lower.Uint64: "UL"}[c.Of]
	}
	return value
}

func (m *method) constant(c lower.Const) string {
	switch {
	case c.Of.Kind == lower.IsBool:
		return strconv.FormatBool(!c.Value.IsZero())
	case c.Digits > 0:
		return cs.Hex(c.Value.Bits(), c.Digits/2)
	}
	return m.Literal(&c.Literal)
}

// member reads or writes a member. Inside a class that is null, a member reads as zero.
func (m *method) member(x lower.Member) string {
	path, nulls := m.memberPath(x)
	if len(nulls) == 0 {
		return path
	}
	return fmt.Sprintf("(%s ? default(%s) : %s)", strings.Join(nulls, " || "), m.typeName(x.Type()), path)
}

// place returns what is assigned to. No class on the way to it is null.
func (m *method) place(x lower.Expr) string {
	path, _ := m.memberPath(x)
	return path
}

func (m *method) memberPath(x lower.Expr) (path string, nulls []string) {
	member, ok := x.(lower.Member)
	if !ok {
		return m.expr(x), nil
	}
	owner, nulls := m.memberPath(member.Of)
	_, isSelf := member.Of.(lower.Self)
	parameter, _ := member.Of.(*lower.Var) // those of Diff and Apply are never null, but a captured member may be
	if !isSelf && !slices.Contains(m.Values, parameter) && !m.Target.IsStruct(member.Member.Owner) {
		nulls = append(nulls, owner+" == null")
	}
	return owner + "." + names.Pascal(member.Member.Name), nulls
}

func (m *method) item(x lower.Item) string {
	if local, ok := m.items[x]; ok {
		return local
	}
	if m.zerosFor(x.List) > 0 {
		return cs.Call("ItemAt", m.expr(x.List), m.expr(x.Index))
	}
	return m.expr(x.List) + "[" + m.expr(x.Index) + "]"
}

func (m *method) isHeld(x lower.Expr) bool {
	v, _ := x.(*lower.Var)
	_, held := m.held[v]
	return held
}

// zerosFor returns the fixed length of a list or bytes that a writer holds, for which null stands for zeros, or else 0.
func (m *method) zerosFor(x lower.Expr) int {
	v, _ := x.(*lower.Var)
	return m.held[v]
}

func (m *method) position(x lower.Here) term {
	offset, isConstant := lower.ConstantOf(x.Offset)
	switch {
	case m.search != nil:
		return m.term(x.Offset)
	case !isConstant:
		return term{text: "at"}.join("+", m.term(x.Offset), "int")
	}
	return plus("at", m.offset+offset)
}

func plus(position string, n int) term {
	if n == 0 {
		return term{text: position, typeName: "int"}
	}
	return term{cs.Plus(position, int64(n)), "+", "int"}
}

func (m *method) inPacket(place model.Place) term {
	if place.After == nil {
		m.usesStart = true
		return plus("start", place.Offset)
	}
	start := m.inPacket(place.After.At).text
	if form := model.ConvertedOf(place.After.Form()); form != nil {
		return plus(cs.Call(m.endOf(form), m.buffer(), start, m.buffer()+".Length"), place.Offset)
	}
	return plus(cs.Call("EndOfVarint", m.buffer(), start), place.Offset)
}

func (m *method) binary(x lower.Binary) term {
	operands := x.X.Type()
	number, isNumber := x.Y.(lower.Const)
	if isNumber && number.Enum == nil { // an enum is compared with its limits as a number
		operands.Model = nil
	}
	result := m.typeName(operands)
	if widens(result, "int") {
		result = "int"
	}
	side := func(y lower.Expr) term {
		if operands.Kind != lower.IsInteger {
			return m.term(y)
		}
		conversion, converts := y.(lower.Convert)
		if converts {
			y = conversion.X
		}
		value := m.exact(y) // just once, or each level of an expression would double the work
		switch {
		case !converts:
		case result == "int" && widens(value.typeName, m.typeName(operands)):
			return value
		case x.Op == "|" && result == "ulong" && value.typeName == "int": // or the compiler warns of its sign
			return value.cast("uint").cast(result)
		default:
			value = m.convert(value, conversion)
		}
		if value.typeName == result {
			return value
		}
		return value.cast(m.typeName(operands))
	}
	right := side
	if isNumber || x.Op == "<<" || x.Op == ">>" {
		right = m.term
	}
	if x.Type() == lower.Bool {
		return side(x.X).join(x.Op, right(x.Y), "bool")
	}
	return side(x.X).join(x.Op, right(x.Y), result)
}
