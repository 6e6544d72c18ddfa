package codec

import (
	"fmt"
	"math"
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// number is an integer expression of a C# type.
type number struct{ expression, typeName string }

func (n number) as(typeName string) string { return cs.Convert(typeName, n.typeName, n.expression) }

// plus adds what the wire adds to a value.
func (n number) plus(offset int64) number {
	if offset == 0 {
		return n
	}
	return number{cs.Plus(n.as("long"), offset), "long"}
}

// putNumber writes a number that stands alone, and that its form can hold.
func (m *writeMethod) putNumber(form model.Form, n number) {
	switch form := form.(type) {
	case model.Word:
		m.put(form, n.as(wordType(form)))
		return
	case model.Varint:
		m.flush()
		m.Linef("at = w.Varint(at, %s);", varintBits(form, n))
		return
	case model.BitField, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

func varintBits(form model.Varint, n number) string {
	if form.Zigzag {
		return cs.Call("ToZigzag", n.as("long"))
	}
	return n.as(unsignedType(form.Scalar))
}

// checkedInt returns the number on the wire for a member, which it checks against its limits.
func (m *writeMethod) checkedInt(source string, t *model.Int) number {
	m.checkLimits(source, t)
	return number{source, m.TypeName(t)}.plus(t.Offset)
}

func (m *writeMethod) split(s *model.Split) {
	var pieces []string
	var at string
	for _, part := range s.Parts {
		switch {
		case part.Count != nil:
			if at == "" {
				at = m.position(part.Name, "At")
			}
			m.slots[part.Count] = slot{plan.SlotIn(s, part), at}
		case part.Member != nil:
			m.inMember(part.Member, part.Type, func() { pieces = append(pieces, m.part(part, s)) })
		}
	}
	constant := plan.ConstantBits(s)
	if len(pieces) == 0 {
		m.run.addConstant(s.Form.Endian.Append(nil, constant, s.Form.Bytes()))
		return
	}
	if constant != 0 {
		pieces = append(pieces, cs.Hex(constant, s.Form.Bytes()))
	}
	m.putNumber(s.Form, number{joinBits(pieces), arithmeticType(s.Form)})
}

// part checks a member and returns its bits in their place.
func (m *writeMethod) part(part *model.Part, s *model.Split) string {
	m.about(part.Name)
	source, wide := m.member(part.Member), arithmeticType(s.Form)
	t, isInt := part.Type.(*model.Int)
	if !isInt {
		suffix := map[string]string{"uint": "u", "ulong": "ul"}[wide]
		return fmt.Sprintf("%s ? %s%s : 0", source, cs.Hex(part.Place(1), s.Form.Bytes()), suffix)
	}
	return placePart(m.checkedInt(source, t).as(wide), t.Member.Signed || t.Offset != 0, part)
}

// slot is room that was left for a count.
type slot struct {
	plan.Slot
	at string // the local that holds its position
}

// reserve leaves the least room that a count can take, for fill to use.
func (m *writeMethod) reserve(c *model.Count, name string) {
	s := slot{plan.SlotOf(c), m.position(name, "At")}
	m.run.addConstant(make([]byte, s.Reserved()))
	m.slots[c] = s
}

// fill puts a number into its count's slot.
func (m *writeMethod) fill(c *model.Count, n number) {
	m.flush()
	s := m.slots[c]
	switch form := s.Form.(type) {
	case model.Word:
		if s.Part != nil {
			local, wide := m.locals.Add(c.Name, "Bits"), arithmeticType(form)
			others, _ := getWord(form, "w.Buffer", s.at)
			m.Linef("%s %s = %s;", wide, local, n.as(wide))
			n = number{others + " | " + cs.Grouped(placePart(local, false, s.Part)), wide}
		}
		m.Line(putWord(form, "w.Buffer", s.at, n.as(wordType(form))))
		return
	case model.Varint:
		moved := m.locals.Add("", "Moved")
		m.Linef("int %s = w.FillVarint(%s, at, %s);", moved, s.at, varintBits(form, n))
		for _, later := range m.positions[slices.Index(m.positions, s.at)+1:] {
			m.Linef("%s += %s;", later, moved)
		}
		m.Linef("at += %s;", moved)
		return
	case model.BitField, model.Token:
	}
	panic(model.Unhandled{Case: s.Form})
}

// putCount writes a prefix here, or fills a count that lies apart.
func (m *writeMethod) putCount(c *model.Count, n number) {
	if c.Apart {
		m.fill(c, n)
	} else {
		m.putNumber(c.Int.Form, n)
	}
}

// measured keeps a length in a local, which it returns.
func (m *writeMethod) measured(length string) string {
	local := m.locals.Add(m.field, "Length")
	if names.Camel(m.field) == "length" {
		local = m.locals.Add(m.field, "")
	}
	m.Linef("int %s = %s;", local, length)
	return local
}

// checkedCount returns the number on the wire for a length, which it checks against the count's range.
func (m *writeMethod) checkedCount(count *model.Int, length string) number {
	lengths := model.Range{Max: model.Uint(math.MaxInt32)}
	m.refuseIf(cs.Outside(length, lengths, count.Allowed), cs.Call("w.BadCount", length, spellRange(count.Allowed)))
	return number{length, "int"}.plus(count.Offset)
}
