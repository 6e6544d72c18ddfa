package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// slot is the room that is left for a count or a packet's length until it is known.
type slot struct {
	at      Expr
	form    model.Form  // of the count, or of the whole word if it shares one
	part    *model.Part // the count's place in that word, or nil
	waiting *Var        // if set, the number waits there for the end of the count's block
}

// patch writes a number into a slot.
func (w writer) patch(s *slot, number Expr) []Op {
	if converted := model.ConvertedOf(s.form); converted != nil {
		return w.patchConverted(converted, s.at, number)
	}
	word, bits := sent(s.form, number)
	if word == nil {
		return do(&StoreVarint{At: s.at, Value: bits})
	}
	if s.part != nil {
		bits = join("|", Load{*word, s.at}, place(number, *word, s.part, true))
	}
	return do(&Store{s.at, *word, bits})
}

// reserve leaves the least room that a count can take.
func (w writer) reserve(c *model.Count, role string) []Op {
	size, position := c.Int.Form.Size().Min, w.local(role, Position)
	w.slots[c] = &slot{at: position, form: c.Int.Form}
	return run(Cell{Size: size, Constant: make([]byte, size), Slot: position})
}

func (w writer) reservePrefix(c *model.Count, role string) []Op {
	if c.Apart {
		return nil
	}
	return w.reserve(c, role)
}

// countApart writes a count that lies apart, or leaves room for it. If filling that may move
// what follows, it is put off until no position of a later byte is in use.
func (w writer) countApart(c *model.Count) []Op {
	if w.early(c) != nil {
		checks, count := w.earlyCount(c)
		return append(checks, w.field(w.early(c)).putNumber(c.Int.Form, count)...)
	}
	w = w.named(c.Name)
	ops := w.reserve(c, "at")
	if c.Int.Form.Size().Fixed() {
		return ops
	}
	w.slots[c].waiting = w.local("", Uint64)
	return append(ops, &Let{Var: w.slots[c].waiting})
}

// fill gives the number to a count for which room has been left.
func (w writer) fill(c *model.Count, number Expr) []Op {
	s := w.slots[c]
	if c.Formula != nil { // which is not sent
		return nil
	}
	if s.waiting != nil {
		return do(&Set{s.waiting, As(number, Uint64)})
	}
	return w.patch(s, number)
}

// knowsLength reports whether a value's count can be told before the value is written.
func (w writer) knowsLength(t model.Type) bool { return w.MeasuresText || !is[*model.Text](t) }

// early returns the one field that a count apart measures, if its length can be written at once, and otherwise nil.
func (w writer) early(c *model.Count) *model.Field {
	if field := w.users.only(c); field != nil && w.knowsLength(field.Type) {
		return field
	}
	return nil
}

func (w writer) earlyCount(c *model.Count) (checks []Op, number Expr) {
	field := w.early(c)
	return w.field(field).count(field.Type, w.member(field.Member))
}

// checkLength refuses a length outside some limits.
func (w writer) checkLength(length Expr, allowed model.Range) []Op {
	return w.refuse(outside(length, model.Range{Max: model.Signed(w.MaxLength)}, allowed), BadLength{Length: length, Allowed: allowed}, nil)
}

// matchFormula refuses a length that a formula does not give.
func (w writer) matchFormula(x model.Operand, length Expr) []Op {
	want := w.local("count", integer(model.Scalar{Bits: 64, Signed: model.I64.Range().Covers(model.RangeOf(x))}))
	problem := resultOf(x, Complaint{"its length must be `" + x.String() + "`, which is ", want, ""})
	return slices.Concat(w.refuseFault(x, nil), do(&Let{want, w.number(x, want.Of)}), w.refuse(Binary{"!=", As(length, want.Of), want}, problem, nil))
}

// checkSentinels refuses a sentinel that is set beside a value, or beside another.
func (w writer) checkSentinels(e *model.Extent, value Expr) (checks []Op) {
	for i, sentinel := range e.Sentinels {
		set, name := w.member(sentinel.Member), sentinel.Member.Name
		checks = append(checks, w.refuse(join("&&", set, apply(IsSet, Bool, value)), Bad{"it must be empty when " + name + " is set"}, nil)...)
		for _, other := range e.Sentinels[i+1:] {
			checks = append(checks, w.refuse(join("&&", set, w.member(other.Member)), Bad{name + " and " + other.Member.Name + " are both set"}, nil)...)
		}
	}
	return checks
}

// count checks a Counted value that has not been written yet, and returns the number that is sent for its length.
func (w writer) count(t model.Type, value Expr) (checks []Op, number Expr) {
	checks, number = w.checkCount(t, countOf(t, value))
	return append(w.checkSentinels(model.ExtentOf(t), value), checks...), number
}

// checkCount checks the length of a Counted value, and returns the number that is sent for it.
func (w writer) checkCount(t model.Type, length Expr) (ops []Op, number Expr) {
	e := model.ExtentOf(t)
	c := e.Count.Int
	if e.Count.Formula != nil {
		return w.matchFormula(e.Count.Formula, length), nil
	}
	if len(e.Sentinels) == 0 {
		if is[*model.Text](t) {
			count := w.local("count", Length)
			ops, length = do(&Let{count, length}), count
		}
		return append(ops, w.checkLength(length, c.Allowed)...), countOnWire(c, length)
	}
	count, choice := w.local("count", countType(c)), &If{}
	for _, sentinel := range e.Sentinels {
		stands := sentinelCount(sentinel, count)
		choice.Cases = append(choice.Cases, Case{When: w.member(sentinel.Member), Body: do(&Set{count, stands})})
		if !sentinel.Value.Negative() {
			misread := Bad{"a length of " + sentinel.Value.String() + " would be read as " + sentinel.Member.Name}
			choice.Else = append(choice.Else, w.refuse(Binary{"==", count, stands}, misread, nil)...)
		}
	}
	choice.Else = append(choice.Else, w.checkLength(count, c.Allowed)...)
	return do(&Let{count, As(length, count.Of)}, choice), countOnWire(c, count)
}
