package binary

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// reader builds a decoder. It gathers fields of fixed sizes into a run that has one bounds check,
// and reads them at constant offsets; b is resliced only before something of another size.
type reader struct {
	*function
	run    []readCell
	offset int  // the bytes at the start of b that have been read
	spent  bool // all of b has been read
	counts map[*model.Count]typed

	measuring bool // the function also serves to find the size of a packet in a stream
	counting  bool // it charges what it allocates to the packet's budget
	lenient   bool // what is read now is
	streaming bool // b ends where the input does for now, so that its end forgives nothing

	opcode *model.HeaderField // while a header is read as items

	source spell.Expr // what runs are read from: b, or a window on it
	base   spell.Expr // the window's offset in b, or nil

	// opening, if set, emits the check of the next run, which is the packet's first and ends at size.
	// With last, the packet ends there too.
	opening func(size int, layout string, last bool)
}

// readCell is a field of a run. Without a size, it is only statements in their turn.
type readCell struct {
	path string
	size int
	emit func(offset int)
	// copied, in place of emit, gives the two sides of the assignment of a byte in a loop.
	copied func(offset int) (target, value jen.Code)
}

func (c *binaryPrinter) newReader(r *model.Record) *reader {
	f := c.newFunction(r)
	f.decodes = true
	return &reader{function: f, counts: map[*model.Count]typed{}, source: spell.Buffer, counting: c.counting[r]}
}

// here returns the place of an offset of b.
func here(offset int) spell.Expr {
	return func() *jen.Statement { return spell.Apply("at", spell.Buffer(), jen.Lit(offset)) }
}

// here returns the place of an offset of the source.
func (r *reader) here(offset int) spell.Expr {
	if base := r.base; base != nil {
		return func() *jen.Statement { return spell.Apply("at", spell.Buffer(), plus(base(), int64(offset))) }
	}
	return here(offset)
}

func badValue(place spell.Expr, path string, formatAndArgs ...jen.Code) *jen.Statement {
	return spell.Apply("failure", append([]jen.Code{jen.Id("ErrBadValue"), place(), jen.Lit(path)}, formatAndArgs...)...)
}

// cell adds to the run. By the time that it is emitted, the walk may have left what is lenient or secret, or entered it.
func (r *reader) cell(path string, size int, emit func(offset int)) {
	cell, lenient, secret := readCell{path: path, size: size}, r.lenient, r.secret
	if emit != nil {
		cell.emit = func(offset int) {
			nowLenient, nowSecret := r.lenient, r.secret
			r.lenient, r.secret = lenient, secret
			emit(offset)
			r.lenient, r.secret = nowLenient, nowSecret
		}
	}
	r.run = append(r.run, cell)
}

// flush emits the run.
func (r *reader) flush() { r.flushRun(false) }

func (r *reader) flushRun(last bool) {
	end := r.offset
	var layout []string
	for _, cell := range r.run {
		if cell.size > 0 {
			end += cell.size
			layout = append(layout, fmt.Sprint(cell.path, ":", cell.size))
		}
	}
	if r.opening != nil {
		r.opening(end, strings.Join(layout, " "), last)
		r.opening = nil
	} else if end > r.offset {
		r.failIf(jen.Len(spell.Buffer()).Op("<").Lit(end), spell.Apply("truncated", spell.Buffer(), jen.Lit(r.offset), jen.Lit(strings.Join(layout, " "))))
	}
	var copies byteCopies
	for _, cell := range r.run {
		if cell.copied != nil {
			target, value := cell.copied(r.offset)
			copies.add(r.function, target, value)
		} else {
			copies.flush(r.function)
		}
		if cell.emit != nil {
			cell.emit(r.offset)
		}
		r.offset += cell.size
	}
	copies.flush(r.function)
	r.run = nil
}

// rest returns the input that has not been read. The caller must make b stand for it, or leave.
func (r *reader) rest() *jen.Statement {
	r.flush()
	rest := from(spell.Buffer, r.offset)
	if r.spent {
		rest = jen.Nil()
	}
	r.offset, r.spent = 0, false
	return rest
}

// advance makes b the input that has not been read.
func (r *reader) advance() {
	r.flush()
	if r.offset > 0 || r.spent {
		r.emit(spell.Buffer().Op("=").Add(r.rest()))
	}
}

// skip makes b the input after its first n bytes.
func (r *reader) skip(n jen.Code) {
	r.emit(spell.Buffer().Op("=").Add(spell.Buffer()).Index(n, jen.Empty()))
}

// finish emits the check that nothing is left of a packet or block.
func (r *reader) finish(path string) {
	checked := r.opening != nil
	r.flushRun(true)
	if !checked && !r.spent {
		r.failIf(jen.Len(spell.Buffer()).Op(">").Lit(r.offset), spell.Apply("trailingBytes", spell.Buffer(), jen.Lit(r.offset), jen.Lit(path)))
	}
	r.offset, r.spent = 0, false
}

// items reads the items of the record at path.
func (r *reader) items(items []model.Item, path string) {
	inherited := r.lenient
	defer func() { r.lenient = inherited }()
	for _, item := range items {
		r.lenient = inherited || model.IsLenient(item)
		switch item := item.(type) {
		case *model.Field:
			r.inMember(item.Member, item.Type, func() { r.value(item.Type, r.member(item.Member), below(path, item.Name)) })
		case *model.Const:
			r.unlessAtEnd(item.Name, nil, func() { r.constant(item, below(path, item.Name)) })
		case *model.Pad:
			r.unlessAtEnd(item.Name, nil, func() { r.cell(below(path, item.Name), item.Size, nil) })
		case *model.Count:
			r.countCell(item, below(path, item.Name), "")
		case *model.Split:
			r.split(item, path)
		case *model.Choice:
			r.choice(item, path)
		case *model.Sized:
			r.sized(item, path)
		case *model.Zlib:
			r.zlib(item, path)
		case *model.Tail:
			r.tail(item, path)
		default:
			panic(model.Unhandled{Case: item})
		}
	}
}

func (r *reader) value(t model.Type, target spell.Expr, path string) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		if r.forgivesEnd() {
			r.unlessAtEnd(path, nil, func() { r.scalar(t, target, path) }, target().Op("=").Add(zeroOf(t)))
		} else {
			r.scalar(t, target, path)
		}
	case *model.Text:
		r.text(t, target, path)
	case *model.Bytes:
		r.data(t.Extent, 1, 1, path, func(raw jen.Code, start spell.Expr) {
			r.charge(jen.Len(raw), 1, start, path)
			r.emit(target().Op("=").Append(target().Index(jen.Empty(), jen.Lit(0)), jen.Add(raw).Op("...")))
		})
	case *model.List:
		r.list(t, target, path)
	case *model.Nested:
		r.flush()
		r.within(func(err *jen.Statement) { err.Dot("inNested").Call() }, func() { r.callDecode(t, target, path) })
	case *model.Struct:
		if r.inlines(t) {
			r.records[t.Record] = target
			r.items(t.Record.Items, path)
			return
		}
		r.callDecode(t, target, path)
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	}
}

// scalar reads an integer, a bool or a float.
func (r *reader) scalar(t model.Type, target spell.Expr, path string) {
	form := formOf(t)
	if n, ok := t.(*model.Int); ok && form.Size() == model.Exactly(1) && r.base != nil && n.Allowed == n.Decoded() && !n.Closed() {
		r.run = append(r.run, readCell{path: path, size: 1, copied: func(offset int) (jen.Code, jen.Code) {
			return target(), fromWire(n, loadWord(r.source, offset, model.Byte), 8).as(intName(n))
		}})
		return
	}
	r.word(form, path, func(word typed, place spell.Expr) {
		r.limitedNumber(t, word, form.Holds().Storage().Bits, target, place, path)
	})
}

// word reads a number that stands alone, and has use emit what is done with its bits.
func (r *reader) word(form model.Form, path string, use func(word typed, place spell.Expr)) {
	switch form := form.(type) {
	case model.Word:
		r.cell(path, form.Bytes(), func(offset int) { use(loadWord(r.source, offset, form), r.here(offset)) })
	case model.Varint:
		r.varint(form, path, func(sent spell.Expr) { use(fromVarint(form, sent), here(0)) })
	case model.BitField, model.Token:
		panic(model.Unhandled{Case: form})
	}
}

// varint reads a varint, and has use emit what is done with the number as it was sent.
func (r *reader) varint(form model.Varint, path string, use func(sent spell.Expr)) {
	r.advance()
	sent, width := spell.Ident(r.name(path, "sent")), spell.Ident(r.name(path, "width"))
	r.emit(jen.List(sent(), width()).Op(":=").Add(spell.Apply("readVarint", spell.Buffer(), jen.Lit(form.Scalar.Bits))))
	r.failIf(width().Op("<=").Lit(0), spell.Apply("badVarint", here(0)(), jen.Lit(path), width()))
	use(sent)
	r.skip(width())
}

func (r *reader) callDecode(t model.Type, target spell.Expr, path string) {
	record := model.RecordOf(t)
	r.try(r.callDecoder(target, record, decoderOf(t, r.lenient, r.streaming), r.rest()), func(err *jen.Statement) *jen.Statement {
		if r.codec.measured[record] && !r.measuring {
			err.Dot("settled").Call(jen.Id("ErrTruncated"))
		}
		return inField(path)(err)
	})
}

// limitedNumber is number, and then checkLimits.
func (r *reader) limitedNumber(t model.Type, word typed, wordBits int, target, place spell.Expr, path string) {
	r.number(t, word, wordBits, target, place, path)
	r.checkLimits(t, target, place, path)
}

// number sets target to what the low bits of a word stand for.
func (f *function) number(t model.Type, word typed, wordBits int, target, place spell.Expr, path string) {
	switch t := t.(type) {
	case *model.Bool:
		f.emit(target().Op("=").Add(word.code()).Op("!=").Lit(0))
	case *model.Float:
		f.emit(target().Op("=").Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)).Call(word.code()))
	case *model.Int:
		value := fromWire(t, word, wordBits)
		if !t.Member.Range().Covers(t.Decoded()) {
			value = f.checkedNumber(t, value, f.name(path, "value"), place, path)
		}
		f.emit(target().Op("=").Add(value.as(intName(t))))
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	}
}

// checkedNumber puts a number in a new local, and refuses it unless it fits its type in code.
func (f *function) checkedNumber(t *model.Int, value typed, name string, place spell.Expr, path string) typed {
	f.emit(jen.Id(name).Op(":=").Add(value.code()))
	if misfit := spell.Outside(spell.Ident(name), t.Decoded(), t.Member.Range()); misfit != nil {
		f.failIf(misfit, badValue(place, path, jen.Lit("%d does not fit in "+t.Member.String()), jen.Id(name)))
	}
	return typed{code: spell.Ident(name), typeName: value.typeName}
}

func (r *reader) constant(c *model.Const, path string) {
	isOpcode := r.opcode != nil && r.opcode.Item == model.Item(c)
	if form, ok := model.FormOf(c.Type).(model.Varint); ok {
		want, _ := binary.Uvarint(c.Bytes)
		r.varint(form, path, func(sent spell.Expr) {
			r.asOpcode(isOpcode, func() {
				r.failIf(sent().Op("!=").Add(spell.Hex(want)), badValue(here(0), path, jen.Lit(fmt.Sprintf("expected %#x, found %%#x", want)), sent()))
			})
		})
		return
	}
	r.cell(path, len(c.Bytes), func(offset int) {
		r.asOpcode(isOpcode, func() {
			r.failIf(differs(r.source, offset, c.Bytes), spell.Apply("wrongConstant", r.here(offset)(), jen.Lit(path), from(r.source, offset), spell.ByteString(c.Bytes)))
		})
	})
}

// asOpcode runs check, whose wrong constant is an unknown opcode if isOpcode.
func (r *reader) asOpcode(isOpcode bool, check func()) {
	r.within(func(err *jen.Statement) {
		if isOpcode {
			err.Dot("inOpcode").Call()
		}
	}, check)
}

// differs returns the condition that a slice does not hold want at an offset.
func differs(slice spell.Expr, offset int, want []byte) *jen.Statement {
	return compareBytes(slice, offset, "!=", want)
}

func compareBytes(slice spell.Expr, offset int, operator string, want []byte) *jen.Statement {
	if len(want) == 1 {
		return slice().Index(jen.Lit(offset)).Op(operator).Add(spell.Hex(uint64(want[0])))
	}
	return jen.String().Call(between(slice, offset, len(want))).Op(operator).Add(spell.ByteString(want))
}
