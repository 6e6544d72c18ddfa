package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// measurer builds a function that returns an encoded size. It adds up what it can
// in one expression, and emits statements only for branches and loops.
type measurer struct {
	*function
	constant int
	terms    []jen.Code

	// widths are the locals for the bytes of varints that count something further on, perhaps in another block.
	widths map[*model.Count]spell.Expr
}

func (c *binaryPrinter) newMeasurer(r *model.Record) *measurer {
	return &measurer{function: c.newFunction(r), widths: map[*model.Count]spell.Expr{}}
}

// tooDeep is the size of a tree past its maxDepth. Being negative, it ends every loop above, so a value that holds itself is no hang.
const tooDeep = -1 << 28

var sizeVariable = spell.Ident("size")

// sum runs measure in a block of its own, and returns the expression, or nil for zero, and the statements.
func (m *measurer) sum(measure func()) (total *jen.Statement, statements []jen.Code) {
	constant, terms := m.constant, m.terms
	m.constant, m.terms = 0, nil
	statements = m.block(measure)
	if m.constant > 0 {
		m.terms = append([]jen.Code{jen.Lit(m.constant)}, m.terms...)
	}
	if len(m.terms) > 0 {
		total = spell.Joined("+", m.terms)
	}
	m.constant, m.terms = constant, terms
	return total, statements
}

// add emits statements that add what measure finds to the size.
func (m *measurer) add(measure func()) {
	total, statements := m.sum(measure)
	if total != nil {
		m.emit(sizeVariable().Op("+=").Add(total))
	}
	m.emit(statements...)
}

// body returns a whole function for what measure finds.
func (m *measurer) body(measure func()) []jen.Code {
	total, statements := m.sum(measure)
	if total == nil {
		total = jen.Lit(0)
	}
	if len(statements) == 0 {
		return []jen.Code{jen.Return(total)}
	}
	return append(append([]jen.Code{sizeVariable().Op(":=").Add(total)}, statements...), jen.Return(sizeVariable()))
}

func (m *measurer) items(items []model.Item) {
	var widths []spell.Expr
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			m.value(item.Type, m.member(item.Member))
		case *model.Const, *model.Pad, *model.Split:
			m.constant += model.Sizer{}.Item(item).Min
		case *model.Choice:
			m.choice(item)
		case *model.Sized:
			m.sized(item)
		case *model.Tail:
			for _, field := range item.Fields {
				present := m.block(func() { m.add(func() { m.items([]model.Item{field}) }) })
				m.emit(jen.If(m.has(field.Member)()).Block(present...))
			}
		case *model.Count:
			if size := item.Int.Form.Size(); size.Fixed() {
				m.constant += size.Min
				continue
			}
			m.widths[item] = spell.Ident(m.name(item.Name, "width"))
			m.emit(jen.Var().Add(m.widths[item]()).Int())
			widths = append(widths, m.widths[item])
		case *model.Zlib: // only encoding can tell
			panic(model.Unhandled{Case: item})
		}
	}
	for _, width := range widths {
		m.emit(sizeVariable().Op("+=").Add(width()))
	}
}

func (m *measurer) choice(c *model.Choice) {
	if size := (model.Sizer{}).Item(c); size.Fixed() && len(plan.OuterCounts([]model.Item{c})) == 0 {
		m.constant += size.Min
		return
	}
	m.branch(c, func(arm *model.Arm) { m.add(func() { m.items(arm.Items) }) }, nil)
}

// apart returns a local with the size of what measure finds, which is also added.
func (m *measurer) apart(name string, measure func()) typed {
	size := spell.Ident(m.name(name, "size"))
	total, statements := m.sum(measure)
	if total == nil {
		total = jen.Lit(0)
	}
	if len(statements) == 0 {
		m.emit(size().Op(":=").Add(total), sizeVariable().Op("+=").Add(size()))
	} else {
		m.emit(size().Op(":=").Op("-").Add(sizeVariable()))
		m.emit(jen.Block(append(statements, sizeVariable().Op("+=").Add(total))...), size().Op("+=").Add(sizeVariable()))
	}
	return typed{code: size, typeName: "int"}
}

func (m *measurer) sized(block *model.Sized) {
	if block.Count.Int.Form.Size().Fixed() {
		m.constant += block.Count.PrefixSize().Min
		m.items(block.Items)
		return
	}
	m.setWidth(block.Count, countOnWire(block.Count.Int, m.apart(block.Name, func() { m.items(block.Items) })))
}

func varintSize(form model.Form, value typed) *jen.Statement {
	return spell.Apply("varintSize", toVarint(form.(model.Varint), value))
}

// setWidth emits the statement that accounts for a varint count.
func (m *measurer) setWidth(c *model.Count, count typed) {
	if c.Apart {
		m.emit(m.widths[c]().Op("=").Add(varintSize(c.Int.Form, count)))
	} else {
		m.emit(sizeVariable().Op("+=").Add(varintSize(c.Int.Form, count)))
	}
}

// count measures the count of a Counted value.
func (m *measurer) count(t model.Type, value spell.Expr) {
	e := model.ExtentOf(t)
	c, length := e.Count, countedLength(t, value)
	switch {
	case c.Int.Form.Size().Fixed():
		m.constant += c.PrefixSize().Min
	case !c.Apart && len(e.Sentinels) == 0:
		m.terms = append(m.terms, varintSize(c.Int.Form, countOnWire(c.Int, length)))
	default:
		count := typed{code: spell.Ident(m.name("count", "")), typeName: countType(c.Int)}
		m.emit(count.code().Op(":=").Add(length.as(count.typeName)))
		for _, sentinel := range e.Sentinels {
			m.emitIf(m.member(sentinel.Member)(), count.code().Op("=").Add(spell.Number(sentinel.Value, true)))
		}
		m.setWidth(c, countOnWire(c.Int, count))
	}
}

// value measures a value.
func (m *measurer) value(t model.Type, value spell.Expr) {
	if size := (model.Sizer{}).Type(t); size.Fixed() && !isCounted(t) {
		m.constant += size.Min
		return
	}
	if form := model.FormOf(t); form != nil {
		m.terms = append(m.terms, varintSize(form, toWire(t, value, form)))
		return
	}
	if r := model.RecordOf(t); r != nil {
		size := m.invoke(value, r, sizeMethod)
		if r.Cycle != nil && !m.record.Deepens(r) {
			size = spell.Apply("max", size, jen.Lit(0))
		}
		m.terms = append(m.terms, size)
		return
	}
	e := model.ExtentOf(t)
	list, _ := t.(*model.List)
	if e.Kind == model.Counted && (list == nil || !list.Packed || e.Count.Apart) {
		m.count(t, value)
	}
	if list != nil && list.Packed {
		m.terms = append(m.terms, packedSize(list, value))
		return
	}
	m.constant += len(e.Terminator)
	switch t := t.(type) {
	case *model.Bytes:
		m.terms = append(m.terms, jen.Len(value()))
	case *model.Text:
		unit := t.Charset.Unit()
		m.terms = append(m.terms, spell.Times(textUnits(t, value), unit))
		if t.Nul && len(e.Sentinels) > 0 {
			m.emit(jen.If(m.noSentinel(*e)).Block(sizeVariable().Op("+=").Lit(unit)))
		} else if t.Nul {
			m.constant += unit
		}
	case *model.List:
		m.list(t, value)
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	}
}

func (m *measurer) list(t *model.List, value spell.Expr) {
	if size := (model.Sizer{}).Type(t.Item); size.Fixed() {
		m.terms = append(m.terms, spell.Times(jen.Len(value()), size.Min))
		return
	}
	if choice, _ := m.sharedChoice(t); choice != nil {
		m.branch(choice, func(arm *model.Arm) {
			m.withArm(choice, arm, func() {
				size, _ := m.itemSize(t)
				m.emit(sizeVariable().Op("+=").Add(spell.Times(jen.Len(value()), size)))
			})
		}, nil)
		return
	}
	index, body := m.eachItem(value, "", func(item, _ spell.Expr) {
		m.add(func() { m.value(t.Item, item) })
		if m.record.Cycle != nil {
			m.emitIf(sizeVariable().Op("<").Lit(0), jen.Return(jen.Lit(tooDeep)))
		}
	})
	m.emit(rangeOver(value, index, body))
}
