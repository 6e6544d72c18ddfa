package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// measurer builds a function that returns an encoded size. It adds up what it can
// in one expression, and emits statements only for branches and loops.
type measurer struct {
	*function
	constant int
	terms    []jen.Code
}

var sizeVariable = ident("size")

// sum runs measure in a block of its own, and returns the expression, or nil for zero, and the statements.
func (m *measurer) sum(measure func()) (total *jen.Statement, statements []jen.Code) {
	constant, terms := m.constant, m.terms
	m.constant, m.terms = 0, nil
	statements = m.block(measure)
	if m.constant > 0 {
		m.terms = append([]jen.Code{jen.Lit(m.constant)}, m.terms...)
	}
	if len(m.terms) > 0 {
		total = joined("+", m.terms)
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
	for _, item := range items {
		if size := (model.Sizer{}).Item(item); size.Fixed() {
			m.constant += size.Min
			continue
		}
		switch item := item.(type) {
		case *model.Field:
			m.value(item.Type, m.member(item.Member))
		case *model.Choice:
			m.branch(item, func(arm *model.Arm) { m.add(func() { m.items(arm.Items) }) }, nil)
		case *model.Sized:
			m.constant += item.Count.PrefixBytes()
			m.items(item.Items)
		case *model.Tail:
			for _, field := range item.Fields {
				present := m.block(func() { m.add(func() { m.items([]model.Item{field}) }) })
				m.emit(jen.If(m.has(field.Member)()).Block(present...))
			}
		}
	}
}

// value measures a value whose size varies.
func (m *measurer) value(t model.Type, value expr) {
	if r := model.RecordOf(t); r != nil {
		m.terms = append(m.terms, m.invoke(value, r, sizeMethod))
		return
	}
	if list, ok := t.(*model.List); ok && list.Packed {
		m.terms = append(m.terms, packedSize(list, value))
		return
	}
	e := model.ExtentOf(t)
	m.constant += len(e.Terminator)
	if e.Kind == model.Counted {
		m.constant += e.Count.PrefixBytes()
	}
	switch t := t.(type) {
	case *model.Bytes:
		m.terms = append(m.terms, jen.Len(value()))
	case *model.Text:
		unit := t.Charset.Unit()
		m.terms = append(m.terms, times(textUnits(t, value), unit))
		if t.Nul && len(e.Sentinels) > 0 {
			m.emit(jen.If(m.noSentinel(*e)).Block(sizeVariable().Op("+=").Lit(unit)))
		} else if t.Nul {
			m.constant += unit
		}
	case *model.List:
		m.list(t, value)
	}
}

func (m *measurer) list(t *model.List, value expr) {
	if size := (model.Sizer{}).Type(t.Item); size.Fixed() {
		m.terms = append(m.terms, times(jen.Len(value()), size.Min))
		return
	}
	if choice, _ := m.sharedChoice(t); choice != nil {
		m.branch(choice, func(arm *model.Arm) {
			m.withArm(choice, arm, func() {
				size, _ := m.itemSize(t)
				m.emit(sizeVariable().Op("+=").Add(times(jen.Len(value()), size)))
			})
		}, nil)
		return
	}
	index, body := m.eachItem(value, "", func(item, _ expr) { m.add(func() { m.value(t.Item, item) }) })
	m.emit(rangeOver(value, index, body))
}
