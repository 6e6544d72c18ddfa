package csharp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// method is one C# method that reads or writes a record, which it knows as `value`.
type method struct {
	*shard
	*printer
	record   *model.Record
	locals   localNames
	captures map[*model.Member]string // the parameter that holds each
	loops    int                      // how many enclose the current line
}

func (g *shard) newMethod(p *printer, r *model.Record) method {
	m := method{shard: g, printer: p, record: r, captures: map[*model.Member]string{}}
	m.locals = newLocalNames("r", "w", "value", "context", "frame", "i", "j", "k")
	for _, captured := range r.Captures {
		m.captures[captured] = m.locals.add(captured.Name, "")
	}
	return m
}

// localNames hands out names that are unique in a method, since C# lets no local hide another.
type localNames map[string]bool

func newLocalNames(reserved ...string) localNames {
	locals := localNames{}
	for _, name := range reserved {
		locals[name] = true
	}
	return locals
}

// add makes a name from a field's and a role, as in linesCount.
func (l localNames) add(field, role string) string {
	base := names.Camel(field) + role
	if names.Camel(field) == "" {
		base = names.Camel(role)
	}
	name := base
	for n := 2; l[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	l[name] = true
	return names.CSharpEscape(name)
}

// loopIndex names the index of a loop that starts here.
func (m *method) loopIndex() string {
	if usual := []string{"i", "j", "k"}; m.loops < len(usual) {
		return usual[m.loops]
	}
	return m.locals.add("", "Index")
}

// extraParameters declares what a record needs from outside it.
func (m *method) extraParameters() string {
	var list string
	for _, captured := range m.record.Captures {
		list += ", " + m.typeName(captured.Type) + " " + m.captures[captured]
	}
	if usesContext(m.record) {
		list += ", " + m.Support("Context") + " context"
	}
	return list
}

// extraArguments passes the extraParameters of a record inside this one.
func (m *method) extraArguments(inner *model.Record) string {
	var list string
	for _, captured := range inner.Captures {
		list += ", " + m.member(captured)
	}
	if usesContext(inner) {
		list += ", context"
	}
	return list
}

func (m *method) member(member *model.Member) string {
	if parameter, ok := m.captures[member]; ok {
		return parameter
	}
	return "value." + names.Pascal(member.Name)
}

func (m *method) charset(c model.Charset) string {
	return m.Support("Charset") + "." + [...]string{
		model.ASCII: "Ascii", model.CP1251: "Cp1251", model.CP1252: "Cp1252",
		model.UTF8: "Utf8", model.UTF16BE: "Utf16BE", model.UTF16LE: "Utf16LE",
	}[c]
}

// choose prints a choice as a switch or a chain of ifs. An arm for which isEmpty holds may be left out.
func (m *method) choose(c *model.Choice, refusal string, isEmpty func(*model.Arm) bool, body func(*model.Arm)) {
	m.gap()
	defer m.gap()
	if model.IntOf(c.Selector) != nil && c.Arms[0].When != nil {
		m.chooseBySwitch(c, refusal, body)
		return
	}
	type branch struct {
		when model.Cond
		body func()
	}
	var branches []branch
	for _, arm := range c.Arms {
		branches = append(branches, branch{arm.When, func() { body(arm) }})
	}
	switch last := len(c.Arms) - 1; {
	case c.Refuses:
		branches = append(branches, branch{nil, func() { m.line(refusal) }})
	case isEmpty(c.Arms[last]):
		branches = branches[:last]
	}
	if len(branches) == 2 && branches[1].when == nil && isEmpty(c.Arms[0]) {
		branches = []branch{{model.Negate(branches[0].when), branches[1].body}}
	}
	for i, b := range branches {
		switch {
		case b.when == nil && i == 0:
			b.body()
			continue
		case b.when == nil:
			m.open("else")
		case i == 0:
			m.open("if (%s)", m.condition(b.when))
		default:
			m.open("else if (%s)", m.condition(b.when))
		}
		b.body()
		m.close()
	}
}

func (m *method) chooseBySwitch(c *model.Choice, refusal string, body func(*model.Arm)) {
	m.open("switch (%s)", m.operand(c.Selector))
	for _, arm := range c.Arms {
		for _, value := range arm.Values {
			m.linef("case %s:", m.literal(value))
		}
		if arm.When == nil {
			m.line("default:")
		}
		m.indented(func() {
			m.atStart = true
			body(arm)
			m.line("break;")
		})
	}
	if c.Refuses {
		m.line("default:")
		m.indented(func() { m.line(refusal) })
	}
	m.close()
}

// eachFrame prints a packet's header, or a switch over its headers.
func (m *method) eachFrame(packet *model.Packet, refusal string, body func(*model.Header)) {
	if packet.Frame == nil {
		body(packet.Headers[0])
		return
	}
	frames := packet.Frame.Type.(*model.Int).Enum
	choice := &model.Choice{Selector: &model.MemberRef{Member: packet.Frame}, Refuses: refusal != ""}
	for i := range packet.Headers {
		frame := &model.Literal{Value: model.Uint(uint64(i)), Enum: frames}
		choice.Arms = append(choice.Arms, &model.Arm{Values: []*model.Literal{frame}, When: &model.Compare{}})
	}
	m.gap()
	m.chooseBySwitch(choice, refusal, func(arm *model.Arm) { body(packet.Headers[slices.Index(choice.Arms, arm)]) })
	m.gap()
}

// call writes a call without the arguments that are empty, which stand for optional ones.
func call(function string, arguments ...any) string {
	var given []string
	for _, argument := range arguments {
		if text := fmt.Sprint(argument); text != "" {
			given = append(given, text)
		}
	}
	return function + "(" + strings.Join(given, ", ") + ")"
}

func (m *method) do(function string, arguments ...any) { m.line(call(function, arguments...) + ";") }

// label is a field's name as an argument. A list's item has none.
func label(field string) string {
	if field == "" {
		return ""
	}
	return stringLiteral(field)
}

// enterArguments are those of Enter, for which a list inside a list has a null name.
func enterArguments(field, index string) []any {
	if field == "" {
		return []any{"null", index}
	}
	return []any{label(field), index}
}

// wireMethod returns the end of the name of the reader's and writer's methods for a number.
func wireMethod(wire model.Scalar, endian model.Endian) string {
	name := map[model.Scalar]string{model.U8: "Byte", {Bits: 8, Signed: true}: "SByte"}[wire]
	switch {
	case name != "":
		return name
	case wire.Signed:
		return fmt.Sprintf("Int%d%s", wire.Bits, endianSuffix(endian))
	}
	return fmt.Sprintf("UInt%d%s", wire.Bits, endianSuffix(endian))
}

func floatMethod(t *model.Float) string {
	if t.Bits == 32 {
		return "Single" + endianSuffix(t.Endian)
	}
	return "Double" + endianSuffix(t.Endian)
}

func endianSuffix(endian model.Endian) string {
	if endian == model.Little {
		return "LE"
	}
	return ""
}

// wordLiteral writes up to eight bytes as one big-endian number.
func wordLiteral(b []byte) string { return hexLiteral(model.Big.Read(b), len(b)) }

// byteString writes bytes as a string with a character for each, which costs no allocation.
func byteString(b []byte) string {
	runes := make([]rune, len(b))
	for i := range b {
		runes[i] = rune(b[i])
	}
	return stringLiteral(string(runes))
}

// splitWordType is what a split word's arithmetic is done in.
func splitWordType(s *model.Split) string {
	return scalarType(model.Scalar{Bits: max(32, s.Word.Bits)})
}
