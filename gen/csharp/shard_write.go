package csharp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// writeMethod prints the method that checks a record and writes it to `w`.
type writeMethod struct {
	method
	slots map[*model.Count]slot
}

// slot is room that was left for a count.
type slot struct {
	at     string // an expression for its place
	size   int
	endian model.Endian
	split  *model.Split // with part, if the count shares its word
	part   *model.Part
}

func (g *shard) beginWrite(p *printer, r *model.Record, access string) *writeMethod {
	m := &writeMethod{g.newMethod(p, r), map[*model.Count]slot{}}
	m.gap()
	m.open("%s static void Write%s(ref %s w, %s%s)", access, names.Pascal(r.Name), g.Support("Writer"), g.valueParameter(r, "value"), m.extraParameters())
	if g.target == runUO && len(r.Members) > 0 {
		m.linef("value = value ?? new %s();", g.Type(r.Name))
	}
	return m
}

func (g *shard) writeStruct(p *printer, r *model.Record) {
	m := g.beginWrite(p, r, "private")
	m.items(r.Items)
	m.close()
}

func (g *shard) writePacket(p *printer, packet *model.Packet) {
	m := g.beginWrite(p, packet.Record, "internal")
	start, begin := m.locals.add("", "Start"), call("w.BeginPacket", label(packet.Name))
	hasLength := slices.ContainsFunc(packet.Headers, func(h *model.Header) bool { return h.Length != nil })
	if hasLength {
		begin = "int " + start + " = " + begin
	}
	m.line(begin + ";")
	var noFrame string
	if packet.Frame != nil {
		noFrame = "throw " + call("w.NoLayout", label(packet.Frame.Name)) + ";"
	}
	m.eachFrame(packet, noFrame, func(h *model.Header) {
		for _, field := range h.Fields {
			if field == h.Length {
				m.linef("w.WriteZeros(%d); // the length", field.Size)
			} else {
				m.item(field.Item)
			}
		}
	})
	m.gap()
	m.items(packet.Items)
	m.gap()
	if hasLength || slices.ContainsFunc(packet.Headers, func(h *model.Header) bool { return h.Contested }) {
		m.eachFrame(packet, "", func(h *model.Header) { m.finishFrame(h, start) })
	}
	m.close()
}

func (m *writeMethod) finishFrame(h *model.Header, start string) {
	if field := h.Length; field != nil {
		c := field.Count()
		m.slots[c] = slot{at: plus(start, int64(field.Offset)), size: field.Size, endian: c.Int.Endian}
		m.fill(c, m.checkedCount(c, "w.Position - "+start, field.Name))
	}
	if h.Contested {
		var field string
		if h.CatchAll() {
			field = h.Opcode.Name
		}
		m.do("CheckIdentity", "ref w", m.senderOf(h.Packet), headerName(h), label(field))
	}
}

func (m *writeMethod) items(items []model.Item) {
	for _, item := range items {
		m.item(item)
	}
}

func (m *writeMethod) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		m.value(m.member(item.Member), item.Name, item.Type)
	case *model.Const:
		m.constant(item.Bytes)
	case *model.Pad:
		m.do("w.WriteZeros", item.Size)
	case *model.Count:
		m.reserve(item, item.Name)
	case *model.Split:
		m.split(item)
	case *model.Choice:
		m.choice(item)
	case *model.Sized:
		start := m.beginBlock(item.Count, item.Name, item.Items)
		m.fill(item.Count, m.checkedCount(item.Count, "w.Position - "+start, item.Name))
		m.gap()
	case *model.Zlib:
		m.zlib(item)
	case *model.Tail:
		m.tail(item)
	}
}

func (m *writeMethod) constant(b []byte) {
	switch len(b) {
	case 1, 2, 4, 8:
		m.do("w.Write"+wireMethod(model.Scalar{Bits: 8 * len(b)}, model.Big), wordLiteral(b))
	default:
		m.do("w.WriteConstant", byteString(b))
	}
}

func (m *writeMethod) reserve(c *model.Count, name string) {
	s := slot{at: m.locals.add(name, "At"), size: c.Int.Wire.Bytes(), endian: c.Int.Endian}
	m.linef("int %s = w.Reserve(%d);", s.at, s.size)
	m.slots[c] = s
}

// checkedCount returns the number on the wire for a length, which is checked against the count's range.
func (m *writeMethod) checkedCount(c *model.Count, length, field string) string {
	longest := model.I64.Range().Max
	allowed := c.Int.Allowed.Intersect(model.I64.Range())
	if allowed.Min.Cmp(longest) > 0 {
		allowed.Min = longest
	}
	return cast(scalarType(c.Int.Wire), plus(call("w.Count", length, allowed.Min, allowed.Max, label(field)), c.Int.Offset))
}

// fill puts a number, of the count's type on the wire, into its slot.
func (m *writeMethod) fill(c *model.Count, number string) {
	s := m.slots[c]
	if s.part != nil {
		local := m.locals.add(c.Name, "Bits")
		m.linef("%s %s = %s;", splitWordType(s.split), local, number)
		number = placePart(local, false, s.part)
	}
	m.do("w.Fill"+endianSuffix(s.endian), s.at, s.size, number)
}

// putCount writes a prefix here, or fills a count that lies apart.
func (m *writeMethod) putCount(c *model.Count, number string) {
	if c.Apart {
		m.fill(c, number)
	} else {
		m.do("w.Write"+wireMethod(c.Int.Wire, c.Int.Endian), number)
	}
}

func (m *writeMethod) split(s *model.Split) {
	wordType := splitWordType(s)
	var pieces []string
	var constant uint64
	var at string
	m.gap()
	for _, part := range s.Parts {
		switch {
		case part.Const != nil:
			constant |= part.Place(*part.Const)
		case part.Count != nil:
			if at == "" {
				at = m.locals.add(part.Name, "At")
				m.linef("int %s = w.Position;", at)
			}
			m.slots[part.Count] = slot{at, s.Word.Bytes(), s.Endian, s, part}
		case part.Member != nil:
			pieces = append(pieces, m.part(part, s))
		}
	}
	word := hexLiteral(constant, s.Word.Bytes())
	if len(pieces) > 0 {
		if constant != 0 {
			pieces = append(pieces, word)
		}
		word = convert(scalarType(s.Word), wordType, joinBits(pieces))
	}
	m.do("w.Write"+wireMethod(s.Word, s.Endian), word)
	m.gap()
}

// part checks a member and returns its bits in their place.
func (m *writeMethod) part(part *model.Part, s *model.Split) string {
	source, wordType := m.member(part.Member), splitWordType(s)
	t, isInt := part.Type.(*model.Int)
	if !isInt {
		suffix := map[string]string{"uint": "u", "ulong": "ul"}[wordType]
		return fmt.Sprintf("%s ? %s%s : 0", source, hexLiteral(part.Place(1), s.Word.Bytes()), suffix)
	}
	m.checkRange(source, part.Name, t)
	return placePart(m.toWire(t, source, wordType), t.Member.Signed || t.Offset != 0, part)
}

func (m *writeMethod) choice(c *model.Choice) {
	isEmpty := func(arm *model.Arm) bool { return len(arm.Items)+len(arm.Absent) == 0 }
	m.choose(c, "throw "+call("w.NoLayout", label(c.Name))+";", isEmpty, func(arm *model.Arm) {
		for _, absent := range arm.Absent {
			m.do("w.CheckUnused", m.isUnset("value", absent), label(absent.Name), label(c.Name))
		}
		m.items(arm.Items)
	})
}

// beginBlock writes a block's prefix and items, and returns the local that holds where the items start.
func (m *writeMethod) beginBlock(c *model.Count, name string, items []model.Item) string {
	m.gap()
	if !c.Apart {
		m.reserve(c, name+"Size")
	}
	start := m.locals.add(name, "Start")
	m.linef("int %s = w.Position;", start)
	m.items(items)
	return start
}

func (m *writeMethod) zlib(block *model.Zlib) {
	start := m.beginBlock(block.Count, block.Name, block.Items)
	limited, count := *block.Count.Int, *block.Count
	limited.Allowed = limited.Allowed.Intersect(model.Range{Max: model.Signed(int64(block.Max))})
	count.Int = &limited
	m.fill(block.Count, m.checkedCount(&count, "w.Position - "+start, block.Name))
	defer m.gap()
	if !block.OmitEmpty {
		m.do("w.Compress", start)
		return
	}
	m.open("if (w.Position > %s)", start)
	m.do("w.Compress", start)
	m.close()
	if !block.Count.Apart {
		m.open("else")
		m.do("w.Rewind", m.slots[block.Count].at)
		m.close()
	}
}

func (m *writeMethod) tail(t *model.Tail) {
	for i, field := range t.Fields {
		has := "value." + m.Has(field.Member)
		m.gap()
		m.open("if (%s)", has)
		if i > 0 {
			before := t.Fields[i-1]
			problem := "it cannot be sent without " + before.Name + ", which comes before it"
			m.do("w.Require", "value."+m.Has(before.Member), stringLiteral(problem), label(field.Name))
		}
		m.item(field)
		m.close()
		m.open("else")
		for _, member := range model.Carried([]model.Item{field}) {
			m.do("w.CheckUnused", m.isZero(m.member(member), member.Type), label(member.Name), label(m.Has(field.Member)))
		}
		m.close()
		m.gap()
	}
}

// isUnset tests that a member of owner may be left out.
func (g *shard) isUnset(owner string, member *model.Member) string {
	test := g.isZero(owner+"."+names.Pascal(member.Name), member.Type)
	if member.Optional {
		return "!" + owner + "." + g.Has(member) + " && " + test
	}
	return test
}

func (g *shard) isZero(source string, t model.Type) string {
	switch t.(type) {
	case *model.Int:
		return source + " == 0"
	case *model.Bool:
		return "!" + source
	case *model.Float:
		return call(g.Support("Float")+".Bits", source) + " == 0" // -0 is a value
	case *model.Text:
		return call("string.IsNullOrEmpty", source)
	case *model.Bytes, *model.List:
		return call("LengthOf", source) + " == 0"
	}
	if record := model.RecordOf(t); !slices.Contains(g.zeroTests, record) {
		g.zeroTests = append(g.zeroTests, record)
	}
	return call("IsZero", source)
}

// zeroTestMethods prints the IsZero overloads. Printing one may ask for more.
func (g *shard) zeroTestMethods(p *printer) {
	for i := 0; i < len(g.zeroTests); i++ {
		record := g.zeroTests[i]
		var tests []string
		for _, member := range record.Members {
			tests = append(tests, g.isUnset("value", member))
		}
		all := strings.Join(tests, "\n"+strings.Repeat("    ", p.depth+2)+"&& ")
		switch {
		case len(tests) == 0:
			all = "true"
		case g.target == runUO:
			all = "value == null || (" + all + ")"
		}
		p.gap()
		p.open("private static bool IsZero(%s)", g.valueParameter(record, "value"))
		p.linef("return %s;", all)
		p.close()
	}
}
