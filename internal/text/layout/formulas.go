package layout

import "github.com/pktgen/pktgen/internal/model"

// carry gives the row its member. A computed one has is, the formula that an encoder writes.
func (r *Row) carry(m *model.Member, typ model.Type, is model.Operand) {
	r.Member, r.Type = m, typ
	model.Formulas(&model.Field{Type: typ}, func(x model.Operand) { r.Formulas = append(r.Formulas, x) })
	r.say("written as", is)
}

// say ends the row's text with some words and a formula, unless that is nil.
func (r *Row) say(words string, formula model.Operand) {
	if formula != nil {
		r.Text += ", " + words + " " + formula.String()
		r.Formulas = append(r.Formulas, formula)
	}
}
