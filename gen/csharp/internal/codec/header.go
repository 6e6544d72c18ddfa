package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// headerMethod prints a method that looks at the header with which `r` starts, in any order.
type headerMethod struct {
	*Output
	*cs.Printer
	locals cs.Locals
	result string       // the cast that makes a fault's -1 the method's result
	known  []headerWord // the varints that the statements in scope have read
}

// headerWord is a varint that has been read into locals.
type headerWord struct {
	at        model.Place
	form      model.Varint
	bits, end string
}

func (g *Output) newHeaderMethod(p *cs.Printer, result string) *headerMethod {
	return &headerMethod{Output: g, Printer: p, locals: cs.NewLocals("r", "context", "marks", "size"), result: result}
}

// scope prints the contents of a C# block.
func (m *headerMethod) scope(body func()) {
	outer := len(m.known)
	body()
	m.known = m.known[:outer]
}

func (m *headerMethod) refusal(fault, offset, field string) string {
	return fmt.Sprintf("return %s%s.At(%s, %s);", m.result, fault, offset, cs.String(field))
}

// offset returns where a place is, plus some bytes. It reads the varints before the place.
func (m *headerMethod) offset(at model.Place, plus int64) string {
	if at.After == nil {
		return fmt.Sprint(int64(at.Offset) + plus)
	}
	return cs.Plus(m.varint(at.After.Name, at.After.At, at.After.Form().(model.Varint)).end, int64(at.Offset)+plus)
}

// offsetAsFarAsKnown is offset as one expression, which cannot fail. It is past the end if the input ends before the place.
func offsetAsFarAsKnown(at model.Place) string {
	if at.After == nil {
		return fmt.Sprint(at.Offset)
	}
	return cs.Plus(cs.Call("r.VarintEnd", offsetAsFarAsKnown(at.After.At), at.After.Width.Max), int64(at.Offset))
}

// number prints what makes sure of a number, and returns an expression for its bits.
func (m *headerMethod) number(field string, at model.Place, form model.Form) string {
	switch form := form.(type) {
	case model.Word:
		start := m.offset(at, 0)
		m.Linef("if (r.End < %s) %s", m.offset(at, int64(form.Bytes())), m.refusal("r.CutHeader()", start, field))
		bits, _ := getWord(form, "r.Data", start)
		return bits
	case model.Varint:
		return m.varint(field, at, form).bits
	case model.BitField, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

func (m *headerMethod) varint(field string, at model.Place, form model.Varint) headerWord {
	for _, word := range m.known {
		if word.at.Same(at) && word.form.Scalar.Bits == form.Scalar.Bits {
			return word
		}
	}
	start := m.offset(at, 0)
	word := headerWord{at, form, m.locals.Add(field, "Bits"), m.locals.Add(field, "End")}
	m.Linef("ulong %s;", word.bits)
	m.Linef("int %s = r.Varint(%s, %d, out %s);", word.end, start, form.Scalar.Bits, word.bits)
	m.Linef("if (%s < 0) %s", word.end, m.refusal("r.Fault", start, field))
	m.known = append(m.known, word)
	return word
}

// length returns the bits of a length field, and what must be added to them to give the packet's size.
func (m *headerMethod) length(field *model.HeaderField) (bits, uncounted string) {
	bits = m.number(field.Name, field.At, field.Form())
	if field.Part != nil {
		word := field.Form().(model.Word)
		bits = extractPart(cs.Convert(arithmeticType(word), wordType(word), bits), word.Scalar.Bits, field.Part)
	}
	return bits, m.offset(field.Covers.From, int64(field.Covers.After)-field.Count().Int.Offset)
}
