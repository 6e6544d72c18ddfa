package interp

import "github.com/pktgen/pktgen/internal/model"

// appendConverted appends the digits of a number. They mean nothing if unsendable refuses it.
func appendConverted(dst []byte, form *model.Converted, bits uint64) []byte {
	e := &encoder{}
	value := &model.StructValue{Members: []model.Value{form.Scalar.FromBits(bits)}}
	_ = e.record(form.Wire, value, func() *Error { return e.items(form.Wire.Items) })
	return append(dst, e.bytes()...)
}

// unsendable refuses a number whose form is converted, if the formulas are wrong for it.
func (p *place) unsendable(form model.Form, bits uint64) *Error {
	converted := model.ConvertedOf(form)
	if converted == nil || converted.Proven {
		return nil
	}
	if n := converted.Scalar.FromBits(bits); converted.Fault(n) != "" {
		return p.refuse("%s%s", n, converted.Unsendable())
	}
	return nil
}

// converted reads the digits of a number with a decoder of their own, which is strict and traces nothing.
func (d *decoder) converted(form *model.Converted) (uint64, *Error) {
	start := d.pos
	if size := form.Size().Min; form.IsFlat() && size > d.left() {
		_, err := d.take(start, uint64(size))
		return 0, err
	}
	digits := &decoder{input: d.input, budget: budget{limit: model.DefaultBudget}}
	digits.push(form.Wire, nil)
	if err := digits.items(form.Wire.Items); err != nil {
		placed := d.fail(err.Kind, err.Offset, "%s", err.Detail)
		placed.noNumber = true
		return 0, placed
	}
	n, fault := digits.work(form.Value)
	if fault != "" {
		return 0, d.fail(BadValue, start, "%s", fault)
	}
	if !form.Values.Has(n) {
		return 0, d.fail(BadValue, start, "%s is outside %s", n, form.Values)
	}
	d.pos = digits.pos
	return n.Bits(), nil
}
