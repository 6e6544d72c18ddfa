package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// This file is all that the lowering knows of converted numbers. Their digits are the computed fields of a
// record that is written out at each use, so the walks that serve any record serve them too.

// inDigits returns the scope of a converted number's digits, in which faults keep the number's own path.
func (s scope) inDigits(form *model.Converted, value Expr) (scope, []*Var) {
	s.captures, s.keepsPath = map[*model.Member]Expr{form.Wire.Members[0]: value}, true
	return s.withComputed(form.Wire)
}

// heldValue returns a variable with a number that a form is to send, and its declaration.
func (s scope) heldValue(form *model.Converted, number Expr) (*Var, Op) {
	value := s.local("value", TypeOf(form.Wire.Members[0].Type))
	return value, &Let{value, As(number, value.Of)}
}

// peek is how far a reader has got that does not move the cursor.
type peek struct {
	offset int
	size   *Var // if set, it stands for the offset, and the bytes are not known to be there
}

// word reads the next word, and has use make something of it.
func (p *peek) word(form model.Word, use func(number, at Expr) []Op) []Op {
	if p.size == nil {
		at := here(p.offset)
		p.offset += form.Bytes()
		return use(Load{form, at}, at)
	}
	end := plus(p.size, int64(form.Bytes()))
	return slices.Concat(when(Binary{"<", Left{}, end}, do(cutOff())), use(Load{form, Here{p.size}}, nil), do(&Set{p.size, end}))
}

func cutOff() *Peeked { return &Peeked{constant(model.Num{}, Uint64), length(0)} }

// digits reads the digits of a number that starts at a position, and returns the number.
func (r reader) digits(form *model.Converted, how *peek, at Expr) ([]Op, Expr) {
	s, vars := r.inDigits(form, nil)
	inner := reader{scope: s, skims: r.skims, peek: how}
	ops := declaring(vars, inner.items(form.Wire.Items))
	checks, value := inner.worked(form.Value, integer(form.Scalar), form.Values, "", " is outside "+form.Values.String(), at)
	return append(ops, checks...), value
}

// readConverted is readNumber for a converted form. A flat one is one cell, so that it can share a run.
func (r reader) readConverted(form *model.Converted, use func(number, at Expr) []Op) []Op {
	if form.IsFlat() && !r.skims { // which sees only the word that it has just passed
		ops, number := r.digits(form, &peek{}, Here{})
		return run(Cell{Size: form.Size().Min, Site: r.site(nil), Body: append(ops, use(number, Here{})...)})
	}
	start, mark := r.mark("at")
	ops, number := r.digits(form, nil, start)
	return slices.Concat(mark, ops, use(number, start))
}

// Peek returns the function that reads a converted number of a header at the start of its input. Each
// of its paths ends in [Peeked], and it never moves the cursor. It serves [PeekNumber] and [InPacket].
func Peek(form *model.Converted) *Func {
	how, size := &peek{}, Expr(length(form.Size().Min))
	first := when(Binary{"<", Left{}, size}, do(cutOff()))
	if !form.IsFlat() {
		how.size = &Var{Role: "width", Of: Length}
		first, size = do(&Let{Var: how.size}), how.size
	}
	ops, number := reader{scope: scope{path: form.Name}}.digits(form, how, nil)
	ops = replace(ops, func(op Op) []Op {
		refusal, ok := op.(*Refuse)
		if !ok {
			return do(op)
		}
		bad := do(&Peeked{constant(model.Num{}, Uint64), length(-1)})
		if refusal.When == nil {
			return bad
		}
		return when(refusal.When, bad)
	})
	f := &Func{Body: slices.Concat(first, ops, do(&Peeked{As(number, Uint64), size}))}
	dropUnused(f)
	return f
}

// putConverted is putNumber for a converted form.
func (w writer) putConverted(form *model.Converted, number Expr) []Op {
	ops, _ := w.sendDigits(form, number)
	return ops
}

// sendDigits is putConverted, and also returns the writer that has the digits as its variables.
func (w writer) sendDigits(form *model.Converted, number Expr) ([]Op, writer) {
	value, hold := w.heldValue(form, number)
	s, vars := w.inDigits(form, value)
	inner, wide := writer{scope: s}, integer(model.Scalar{Bits: 64, Signed: model.I64.Range().Covers(form.Values)})
	differs := join("||", inner.fault(form.Value), inner.beyond(form.Value, wide.Scalar.Range()), Binary{"!=", inner.number(form.Value, wide), As(value, wide)})
	ops := append(declaring(vars, inner.items(form.Wire.Items)), &Refuse{When: differs})
	return append(do(hold), replace(ops, func(op Op) []Op {
		refusal, ok := op.(*Refuse)
		if !ok {
			return do(op)
		}
		return onlyIf(!form.Proven, do(&Refuse{refusal.When, Complaint{"", value, form.Unsendable()}, w.site(nil)}))
	})...), inner
}

// patchConverted writes a number over the least bytes of its form, which have been left for it, and makes room for any more.
func (w writer) patchConverted(form *model.Converted, at, number Expr) []Op {
	sent, inner := w.sendDigits(form, number)
	ops := replace(sent, func(op Op) []Op { return onlyIf(!is[*Run](op) && !is[*PutVarint](op), do(op)) })
	offset, written := 0, (*Var)(nil)
	if !form.IsFlat() {
		width := measurer{scope: inner.scope, into: w.local("width", Length)}
		written = w.local("written", Length)
		ops = slices.Concat(ops, width.items(form.Wire.Items).declare(width.into), do(&Widen{at, plus(width.into, -int64(form.Size().Min))}, &Let{Var: written}))
	}
	next := func(store func(to Expr) Op, size Expr) []Op {
		if written != nil {
			return append(do(store(Binary{"+", at, written})), grow(written, size)...)
		}
		to := plus(at, int64(offset))
		n, _ := ConstantOf(size)
		offset += n
		return do(store(to))
	}
	return append(ops, replace(inner.items(form.Wire.Items), func(op Op) (stores []Op) {
		if varint, ok := op.(*PutVarint); ok {
			return next(func(to Expr) Op { return &StoreVarint{At: to, Value: varint.Value, HasRoom: true} }, apply(VarintSize, Length, varint.Value))
		}
		digit, ok := op.(*Run)
		if !ok {
			return onlyIf(is[*If](op), do(op)) // the digits have their values already
		}
		for _, cell := range wordsOf(digit.Cells[0]) {
			stores = append(stores, next(func(to Expr) Op { return &Store{to, cell.Word, cell.Value} }, length(cell.Size))...)
		}
		return stores
	})...)
}

// wordsOf returns a cell, or one for each of its bytes if it is a constant.
func wordsOf(cell Cell) (words []Cell) {
	for _, b := range cell.Constant {
		words = append(words, Cell{Size: 1, Word: model.Byte, Value: hex(uint64(b), unsigned(8))})
	}
	if words == nil {
		return []Cell{cell}
	}
	return words
}

// convertedSize measures a number whose digits vary.
func (m measurer) convertedSize(form *model.Converted, number Expr) sum {
	value, hold := m.heldValue(form, number)
	s, vars := m.inDigits(form, value)
	inner := measurer{scope: s, into: m.local("width", Length)}
	ops := slices.Concat(do(hold), declaring(vars, inner.computeAll(form.Wire.Items)), inner.items(form.Wire.Items).declare(inner.into))
	return sum{ops: ops, late: []Expr{inner.into}}
}
