package lower

import (
	"encoding/binary"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// reader lowers a decoder.
type reader struct {
	scope
	lenient   bool
	streaming bool
	skims     bool
	start     *Var // of a text or bytes in a bits block, which lies before the cursor; else nil
	counts    map[*model.Count]*Var
	opcode    *model.HeaderField // while a header is read
	peek      *peek              // while the digits of a converted number are read in place
}

func (s scope) decode(f *Func) []Op {
	key := f.Key
	r := reader{scope: s, lenient: key.Lenient, streaming: key.Streaming, skims: key.Mode == Skim, counts: map[*model.Count]*Var{}}
	switch {
	case key.InBits:
		f.State = []*Var{{Role: "bit", Of: Int64}}
		return r.structInBits(key, f.State[0])
	case key.IsWhole():
		return r.wholePacket(key.Packet)
	case key.Packet != nil:
		return r.openPacket(key.Header)
	}
	return append(s.limitDepth(Here{}), r.body(key.Record)...)
}

func (r reader) with(s scope) reader {
	r.scope = s
	return r
}

func (r reader) named(name string) reader { return r.with(r.at(name)) }

// forgives reports whether the end of the input may cut off what is read now.
func (r reader) forgives() bool { return r.lenient && !r.streaming }

var anyLeft = Binary{">", Left{}, length(0)}

// unlessAtEnd returns read, and where the end is forgiven, atEnd in its place when that has come.
func (r reader) unlessAtEnd(read []Op, atEnd ...Op) []Op {
	if !r.forgives() {
		return read
	}
	return when(anyLeft, read, atEnd...)
}

// mark returns a variable with the position of the cursor, and its declaration.
func (s scope) mark(role string) (*Var, []Op) {
	position := s.local(role, Position)
	return position, do(&Let{position, Here{}})
}

// body reads the items of a record.
func (r reader) body(record *model.Record) []Op {
	s, computed := r.withComputed(record)
	return declaring(computed, r.with(s).items(record.Items))
}

func (r reader) items(items []model.Item) (ops []Op) {
	for _, item := range items {
		ops = append(ops, r.item(item)...)
	}
	return ops
}

func (r reader) item(item model.Item) []Op {
	r.lenient = r.lenient || model.IsLenient(item)
	switch item := item.(type) {
	case *model.Field:
		return r.with(r.in(item.Name, item.Member, item.Type)).value(item.Type, r.member(item.Member))
	case *model.Const:
		return r.unlessAtEnd(r.named(item.Name).constant(item))
	case *model.Pad:
		return r.unlessAtEnd(run(Cell{Size: item.Size, Site: r.at(item.Name).site(nil)}))
	case *model.Count:
		return r.named(item.Name).readCount(item, "")
	case *model.Split:
		return r.split(item)
	case *model.Choice:
		return r.choose(item, Here{}, func(arm *model.Arm, absent []Op) []Op { return append(r.items(arm.Items), absent...) }, r.clearing)
	case *model.Sized:
		return r.sized(item)
	case *model.Zlib:
		return r.zlib(item)
	case *model.Bits:
		return r.bits(item.Order, r.steps(item.Items))
	case *model.Tail:
		return r.tail(item)
	}
	panic(model.Unhandled{Case: item})
}

func (r reader) value(t model.Type, target Expr) []Op {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return r.unlessAtEnd(r.readNumber(model.NumberForm(t), func(number, at Expr) []Op { return r.assign(t, target, number, at) }), &Clear{Target: target})
	case *model.Text:
		return r.text(t, target)
	case *model.Bytes:
		return r.data(Data{Target: target, Of: t}, t.Extent, 1, 1)
	case *model.List:
		return r.list(t, target)
	case *model.Struct, *model.Nested:
		return do(r.call(Key{Mode: Decode, Lenient: r.lenient, Streaming: r.streaming}, t, target))
	case *model.Nullable, *model.Union:
		return r.fork(t, target)
	case *model.GUID:
		return r.guid(t, target)
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// assign sets a target to what a number on the wire stands for, and checks it.
func (r reader) assign(t model.Type, target, number, at Expr) (ops []Op) {
	var value Expr
	switch t := t.(type) {
	case *model.Bool:
		value = with(number, "!=", 0)
	case *model.Float:
		if t.Steps != nil {
			return r.assignSteps(t, target, number, at)
		}
		value = apply(FloatOfBits, TypeOf(t), As(number, unsigned(t.Bits)))
	case *model.Int:
		ops, value = r.fitted(t, number, at)
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		panic(model.Unhandled{Case: t})
	}
	ops = append(ops, &Set{target, value})
	if r.lenient {
		return ops
	}
	return append(ops, r.checkLimits(t, target, (*model.Int).Natural, at)...)
}

// fitted returns the value of an integer, and refuses one that its type in code cannot hold.
func (r reader) fitted(t *model.Int, number, at Expr) (checks []Op, value Expr) {
	value = fromWire(t, number)
	if !t.Member.Range().Covers(t.Decoded()) {
		stored := r.local("value", value.Type())
		checks = append(do(&Let{stored, value}), r.refuse(outside(stored, t.Decoded(), t.Member.Range()), Misfit{stored, t.Member}, at)...)
		value = stored
	}
	return checks, As(value, TypeOf(t))
}

func (r reader) constant(c *model.Const) []Op {
	isOpcode := r.opcode != nil && r.opcode.Item == model.Item(c)
	form, isVarint := c.Varint()
	if r.peek != nil {
		return r.readNumber(wordOf(len(c.Bytes), model.Big), func(found, at Expr) []Op { return r.expect(found, model.Big.Read(c.Bytes), false, at) })
	}
	if !isVarint {
		return run(Cell{Size: len(c.Bytes), Site: r.site(nil), Constant: c.Bytes, IsOpcode: isOpcode})
	}
	want, _ := binary.Uvarint(c.Bytes)
	form.Zigzag = false // the number may be padded, so its bits are compared and not its bytes
	return r.readNumber(form, func(found, at Expr) []Op { return r.expect(found, want, isOpcode, at) })
}

func (r reader) expect(found Expr, want uint64, isOpcode bool, at Expr) []Op {
	return r.refuse(Binary{"!=", found, hex(want, found.Type())}, Mismatch{found, want, isOpcode}, at)
}

func (r reader) split(s *model.Split) (ops []Op) {
	for _, part := range s.Parts {
		if part.Count != nil {
			ops = append(ops, r.named(part.Name).declareCount(part.Count, "")...)
		}
	}
	read := r.named(s.Parts[0].Name).readNumber(s.Form, func(loaded, at Expr) []Op {
		word := &Var{Role: "word", Of: loaded.Type()}
		parts := do(&Let{word, loaded})
		for _, part := range s.Parts {
			parts = append(parts, r.part(part, word, s.Form.Scalar.Bits, at)...)
		}
		return parts
	})
	return append(ops, r.unlessAtEnd(read, r.zeroing(model.Carried([]model.Item{s}))...)...)
}

func (r reader) part(part *model.Part, word Expr, wordBits int, at Expr) []Op {
	number := extract(word, wordBits, part)
	switch {
	case part.Const != nil:
		return r.named(part.Name).expect(number, *part.Const, r.opcode != nil && r.opcode.Part == part, at)
	case part.Count != nil:
		return r.setCount(part.Count, number)
	case part.Member == nil:
		return nil
	case is[*model.Bool](part.Type):
		number = mask(word, part.Place(^uint64(0)))
	}
	return r.with(r.in(part.Name, part.Member, part.Type)).assign(part.Type, r.member(part.Member), number, at)
}

func (r reader) clearing(members []*model.Member) (ops []Op) {
	for _, m := range members {
		ops = append(ops, &Clear{Target: r.member(m), Absent: true})
		if m.Optional {
			ops = append(ops, &Clear{Target: Has{r.self, m}, Absent: true})
		}
	}
	return ops
}

// zeroing is for members that a lenient decoder does not find.
func (r reader) zeroing(members []*model.Member) (ops []Op) {
	for _, m := range members {
		ops = append(ops, &Clear{Target: r.member(m)})
	}
	return ops
}

func (r reader) tail(t *model.Tail) (ops []Op) {
	for _, field := range t.Fields {
		var absent []Op
		for _, m := range model.Carried([]model.Item{field}) {
			absent = append(absent, &Clear{Target: r.member(m), Absent: true})
		}
		has := Has{r.self, field.Member}
		ops = slices.Concat(ops, do(&Set{has, anyLeft}), when(has, r.item(field), absent...))
	}
	return ops
}

func (r reader) sized(block *model.Sized) []Op {
	own := r.named(block.Name)
	ops, size, start := own.count(block.Count, "size", nil)
	r.streaming = false
	contents := append(r.items(block.Items), &Finish{Site: own.site(nil)})
	return slices.Concat(ops, own.refuse(exceeds(size, 1), TooMany{size}, start), do(&Limit{block.Name, size, contents}))
}

func (r reader) zlib(block *model.Zlib) []Op {
	own := r.named(block.Name)
	own.lenient = false
	start, ops := own.mark("at")
	prefix, size, _ := own.count(block.Count, "plainSize", nil)
	limit := model.Signed(int64(block.Max))
	tooLarge := outside(size, model.Range{Max: mostOf(block.Count)}, model.Range{Max: limit})
	prefix = append(prefix, own.refuse(tooLarge, Complaint{"the block would inflate to ", size, " bytes; the limit is " + limit.String()}, start)...)
	op := &Inflate{Prefix: prefix, Size: size, Site: own.site(start), Body: append(r.items(block.Items), &Finish{Site: own.site(nil)})}
	if block.OmitEmpty {
		op.When = anyLeft
		if block.Count.Apart {
			op.When = Binary{"||", anyLeft, with(size, "!=", 0)}
		}
		if x := block.Count.Formula; x != nil {
			op.When = join("||", anyLeft, r.fault(x), r.number(x, Bool))
		}
	}
	return append(ops, op)
}
