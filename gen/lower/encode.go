package lower

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// writer lowers an encoder.
type writer struct {
	scope
	users countUsers
	slots map[*model.Count]*slot // of the counts that are not known when they are written
}

func (s scope) encode(f *Func) []Op {
	key := f.Key
	w := writer{scope: s, users: usersOf(key.Items()), slots: map[*model.Count]*slot{}}
	switch {
	case key.InBits:
		buffer := newBitBuffer()
		f.State = []*Var{buffer.Word, buffer.Filled}
		return w.structInBits(key, buffer)
	case key.IsWhole():
		return w.wholePacket(key.Packet)
	case key.Packet != nil:
		return w.packet(key.Packet)
	}
	return append(s.limitDepth(nil), w.body(key.Record)...)
}

func (w writer) with(s scope) writer {
	w.scope = s
	return w
}

func (w writer) named(name string) writer { return w.with(w.at(name)) }

func (w writer) field(f *model.Field) writer { return w.with(w.in(f.Name, f.Member, f.Type)) }

// longestSpelled is the most zeros that are spelled out like any other constant.
const longestSpelled = 8

func putConstant(data []byte) []Op {
	if len(data) > longestSpelled && len(bytes.Trim(data, "\x00")) == 0 {
		return run(Cell{Size: len(data)})
	}
	return onlyIf(len(data) > 0, run(Cell{Size: len(data), Constant: data}))
}

// putNumber writes a number that stands alone.
func (w writer) putNumber(form model.Form, number Expr) []Op {
	if converted := model.ConvertedOf(form); converted != nil {
		return w.putConverted(converted, number)
	}
	word, bits := sent(form, number)
	if word == nil {
		return do(&PutVarint{bits})
	}
	return run(Cell{Size: word.Bytes(), Word: *word, Value: bits})
}

// body writes the items of a record.
func (w writer) body(record *model.Record) []Op {
	s, computed := w.withComputed(record)
	return declaring(computed, w.with(s).items(record.Items))
}

func (w writer) items(items []model.Item) (ops []Op) {
	var late []Op
	for _, item := range items {
		ops = append(ops, w.item(item)...)
		if c, ok := item.(*model.Count); ok && w.slots[c] != nil && w.slots[c].waiting != nil {
			late = append(w.named(c.Name).patch(w.slots[c], w.slots[c].waiting), late...)
		}
	}
	return append(ops, late...)
}

func (w writer) item(item model.Item) []Op {
	switch item := item.(type) {
	case *model.Field:
		own := w.field(item)
		return slices.Concat(own.needValue(item.Member), own.compute(item.Member, item.Type, item.Is),
			own.value(uncheckedIf(item.Is != nil, item.Type), w.member(item.Member)))
	case *model.Const:
		return putConstant(item.Bytes)
	case *model.Pad:
		return putConstant(make([]byte, item.Size))
	case *model.Count:
		return w.countApart(item)
	case *model.Split:
		return w.split(item)
	case *model.Choice:
		return w.choice(item, func(arm *model.Arm) []Op { return w.items(arm.Items) })
	case *model.Bits:
		return w.bits(item.Order, w.steps(item.Items))
	case *model.Sized:
		ops, _ := w.block(item.Name, "size", item.Count, item.Count.Int, item.Items)
		return ops
	case *model.Zlib:
		return w.zlib(item)
	case *model.Tail:
		return w.tail(item)
	}
	panic(model.Unhandled{Case: item})
}

func (w writer) choice(c *model.Choice, write func(*model.Arm) []Op) []Op {
	return w.choose(c, nil, func(arm *model.Arm, absent []Op) []Op { return append(absent, write(arm)...) },
		func(members []*model.Member) []Op { return onlyIf(!c.ByContext, w.refuseSet(members, c.Name)) })
}

func (w writer) value(t model.Type, value Expr) []Op {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		checks, number := w.checkedNumber(t, value)
		return append(checks, w.putNumber(model.NumberForm(t), number)...)
	case *model.Text:
		return w.text(t, value)
	case *model.Bytes:
		return w.bytes(t, value)
	case *model.List:
		return w.list(t, value)
	case *model.Struct, *model.Nested:
		return do(w.call(Key{Mode: Encode}, t, value))
	case *model.Nullable, *model.Union:
		return w.fork(t, value)
	case *model.GUID:
		return w.guid(t, value)
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// uncheckedIf returns a type without the range that a computed field has been checked for already.
func uncheckedIf(isComputed bool, t model.Type) model.Type {
	integer, ok := t.(*model.Int)
	if !ok || !isComputed {
		return t
	}
	unchecked := *integer
	unchecked.Allowed = integer.Member.Range()
	return &unchecked
}

// checkedNumber returns the number that is sent for a value, and refuses one outside its limits.
func (s scope) checkedNumber(t model.Type, value Expr) (checks []Op, number Expr) {
	if float := model.WithSteps(t); float != nil {
		return s.checkedSteps(float, value)
	}
	return s.checkNumber(t, value), toWire(t, value)
}

func (s scope) checkNumber(t model.Type, value Expr) []Op {
	return s.checkLimits(t, value, func(t *model.Int) model.Range { return t.Member.Range() }, nil)
}

// split checks the parts of a word and writes it, with zeros for the counts that are not yet known.
func (w writer) split(s *model.Split) (ops []Op) {
	var word Expr
	var fixed uint64
	cell := Cell{Size: s.Form.Bytes(), Word: s.Form}
	for _, part := range s.Parts {
		switch {
		case part.Const != nil:
			fixed |= part.Place(*part.Const)
		case part.Member != nil:
			own, value := w.in(part.Name, part.Member, part.Type), w.member(part.Member)
			ops = slices.Concat(ops, own.needValue(part.Member), own.compute(part.Member, part.Type, part.Is),
				own.checkNumber(uncheckedIf(part.Is != nil, part.Type), value))
			word = join("|", word, place(toWire(part.Type, value), s.Form, part, !model.FormOf(part.Type).Holds().Signed))
		case part.Count != nil && w.early(part.Count) != nil:
			checks, count := w.earlyCount(part.Count)
			ops, word = append(ops, checks...), join("|", word, place(count, s.Form, part, true))
		case part.Count != nil:
			if cell.Slot == nil {
				cell.Slot = w.at(part.Name).local("at", Position)
			}
			w.slots[part.Count] = &slot{at: cell.Slot, form: s.Form, part: part}
		}
	}
	switch {
	case word == nil:
		cell.Constant = s.Form.Endian.Append(nil, fixed, cell.Size)
	case fixed != 0:
		cell.Value = join("|", word, hex(fixed, word.Type()))
	default:
		cell.Value = word
	}
	return append(ops, run(cell)...)
}

// refuseSet refuses a value in members that a choice leaves out.
func (w writer) refuseSet(members []*model.Member, choice string) []Op {
	var checks []*Refuse
	for _, m := range members {
		checks = append(checks, &Refuse{w.isGiven(m), NotSent{choice}, w.at(m.Name).site(nil)})
	}
	if len(checks) == 1 {
		return do(checks[0])
	}
	first := &If{}
	for _, check := range checks {
		first.Cases = append(first.Cases, Case{When: check.When, Body: do(&Refuse{Problem: check.Problem, Site: check.Site})})
	}
	return onlyIf(len(checks) > 0, do(first))
}

func (w writer) tail(t *model.Tail) (ops []Op) {
	for i, field := range t.Fields {
		own := w.at(field.Name)
		var gap []Op
		if i > 0 {
			before := t.Fields[i-1]
			gap = own.refuse(Not{Has{w.self, before.Member}}, Bad{"it cannot be sent without " + before.Name + ", which comes before it"}, nil)
		}
		var isSet Expr
		for _, m := range model.Carried([]model.Item{field}) {
			if m != field.Member || !w.KnowsAbsence {
				isSet = join("||", isSet, apply(IsSet, Bool, w.member(m)))
			}
		}
		ops = append(ops, when(Has{w.self, field.Member}, append(gap, w.item(field)...), own.refuse(isSet, NotThere{field.Member}, nil)...)...)
	}
	return ops
}

// block writes items with their count, whose limits are those of the type t, and returns a variable with their size.
func (w writer) block(name, role string, c *model.Count, t *model.Int, items []model.Item) ([]Op, *Var) {
	own := w.named(name)
	room := own.reservePrefix(c, role+"At")
	start, mark := own.mark("start")
	contents, size := w.items(items), own.local(role, Length)
	ops := slices.Concat(room, mark, contents, do(&Let{size, since(start)}))
	if c.Formula != nil {
		ops = append(ops, own.matchFormula(c.Formula, size)...)
	}
	return slices.Concat(ops, own.checkLength(size, t.Allowed), own.fill(c, countOnWire(t, size))), size
}

func (w writer) zlib(block *model.Zlib) []Op {
	count := *block.Count.Int
	count.Allowed = count.Allowed.Intersect(model.Range{Max: model.Signed(int64(block.Max))})
	ops, size := w.block(block.Name, "plainSize", block.Count, &count, block.Items)
	deflate := do(&Deflate{size})
	switch {
	case !block.OmitEmpty:
		return append(ops, deflate...)
	case block.Count.Apart:
		return append(ops, when(with(size, ">", 0), deflate)...)
	}
	return append(ops, when(with(size, ">", 0), deflate, &Rewind{w.slots[block.Count].at})...)
}
