package binary

import (
	"bytes"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// writer builds an encoder. It gathers fields of fixed sizes into a run, extends b once
// for the run, and writes them into that window w. Checks are emitted at once, before their run.
type writer struct {
	*function
	run    []writeCell
	window local

	users plan.CountUsers
	slots map[*model.Count]*slot // of the counts that are not known when they are written
}

// writeCell is a field of a run: constant bytes, or a word, or bytes that a slice holds.
type writeCell struct {
	size     int
	constant []byte
	word     spell.Expr
	form     model.Word
	data     spell.Expr
	slots    []*slot
}

func (c *binaryPrinter) newWriter(r *model.Record) *writer {
	return &writer{function: c.newFunction(r), window: local{name: "w"}, users: plan.UsersOf(r), slots: map[*model.Count]*slot{}}
}

func (w *writer) constant(data []byte) {
	if last := len(w.run) - 1; last >= 0 && w.run[last].constant != nil && w.run[last].slots == nil && !isPadding(data) && !isPadding(w.run[last].constant) {
		data = append(bytes.Clone(w.run[last].constant), data...)
		w.run = w.run[:last]
	}
	if len(data) > 0 {
		w.run = append(w.run, writeCell{size: len(data), constant: data})
	}
}

// isPadding reports whether data is too many zeros to spell out.
func isPadding(data []byte) bool { return len(data) > 8 && len(bytes.Trim(data, "\x00")) == 0 }

// word writes the bits of a number that stands alone.
func (w *writer) word(form model.Form, value typed) {
	switch form := form.(type) {
	case model.Word:
		w.run = append(w.run, writeCell{size: form.Bytes(), word: value.to(wordName(form)).code, form: form})
	case model.Varint:
		w.flush()
		w.emit(spell.Buffer().Op("=").Qual("encoding/binary", "AppendUvarint").Call(spell.Buffer(), toVarint(form, value)))
	case model.BitField, model.Token:
		panic(model.Unhandled{Case: form})
	}
}

func runSize(run []writeCell) (size int) {
	for _, cell := range run {
		size += cell.size
	}
	return size
}

// flush emits the run.
func (w *writer) flush() {
	run, size := w.run, runSize(w.run)
	w.run = nil
	if len(run) == 1 && !isPadding(run[0].constant) && (run[0].word == nil || !isOdd(run[0].form)) {
		w.emit(spell.Buffer().Op("=").Add(appendCell(run[0])))
	} else if len(run) > 0 {
		w.extend(jen.Lit(size))
		w.store(run, w.window.use, false)
	}
	for _, cell := range run {
		for _, s := range cell.slots {
			w.emit(s.position().Op(":=").Len(spell.Buffer()).Op("-").Lit(size))
		}
		size -= cell.size
	}
}

func (w *writer) extend(size jen.Code) {
	w.emit(jen.List(spell.Buffer(), w.window.use()).Op("=").Add(spell.Apply("extend", spell.Buffer(), size)))
}

func appendCell(cell writeCell) jen.Code {
	switch {
	case cell.data != nil:
		return jen.Append(spell.Buffer(), cell.data().Op("..."))
	case cell.word != nil && cell.size == 1:
		return jen.Append(spell.Buffer(), cell.word())
	case cell.word != nil:
		return byteOrder(cell.form.Endian).Dot(fmt.Sprint("AppendUint", 8*cell.size)).Call(spell.Buffer(), cell.word())
	case cell.size > 16:
		return jen.Append(spell.Buffer(), spell.ByteString(cell.constant).Op("..."))
	}
	return jen.AppendFunc(func(args *jen.Group) {
		args.Add(spell.Buffer())
		for _, c := range cell.constant {
			args.Add(spell.Hex(uint64(c)))
		}
	})
}

// store writes a run into a slice that has room for it.
func (w *writer) store(run []writeCell, slice spell.Expr, inLoop bool) {
	var copies byteCopies
	defer copies.flush(w.function)
	offset := 0
	for _, cell := range run {
		isCopy := inLoop && cell.word != nil && cell.size == 1
		if !isCopy {
			copies.flush(w.function)
		}
		switch {
		case isCopy:
			copies.add(w.function, slice().Index(jen.Lit(offset)), cell.word())
		case cell.data != nil:
			w.emit(jen.Copy(between(slice, offset, cell.size), cell.data()))
		case cell.word != nil:
			w.emit(storeWord(slice, offset, cell.form, cell.word()))
		case isPadding(cell.constant):
			w.emit(jen.Clear(between(slice, offset, cell.size)))
		case cell.size == 1:
			w.emit(storeWord(slice, offset, model.Byte, spell.Hex(uint64(cell.constant[0]))))
		default:
			w.emit(jen.Copy(from(slice, offset), spell.ByteString(cell.constant)))
		}
		offset += cell.size
	}
}

func refusal(path string, formatAndArgs ...jen.Code) *jen.Statement {
	return spell.Apply("refuse", append([]jen.Code{jen.Lit(path)}, formatAndArgs...)...)
}

// items writes the items of the record at path.
func (w *writer) items(items []model.Item, path string) {
	var waiting []*slot
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			w.inMember(item.Member, item.Type, func() { w.value(item.Type, w.member(item.Member), below(path, item.Name)) })
		case *model.Const:
			w.constant(item.Bytes)
		case *model.Pad:
			w.constant(make([]byte, item.Size))
		case *model.Count:
			if w.users.Early(item) != nil {
				w.word(item.Int.Form, w.earlyCount(item, path))
			} else {
				waiting = append(waiting, w.reserveApart(item))
			}
		case *model.Split:
			w.split(item, path)
		case *model.Choice:
			w.choice(item, path)
		case *model.Sized:
			size := w.measured(item.Count, item.Name, func() { w.items(item.Items, path) })
			w.fill(item.Count, w.checkedCount(item.Count.Int, size, below(path, item.Name)))
		case *model.Zlib:
			w.zlib(item, path)
		case *model.Tail:
			w.tail(item, path)
		default:
			panic(model.Unhandled{Case: item})
		}
	}
	w.patchWaiting(waiting)
}

func (w *writer) value(t model.Type, value spell.Expr, path string) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		w.checkNumber(t, value, path)
		w.word(formOf(t), toWire(t, value, formOf(t)))
	case *model.Text:
		w.text(t, value, path)
	case *model.Bytes:
		w.bytes(t, value, path)
	case *model.List:
		w.list(t, value, path)
	case *model.Struct, *model.Nested:
		r := model.RecordOf(t)
		if w.inlines(t) {
			w.records[r] = value
			w.items(r.Items, path)
			return
		}
		w.flush()
		w.try(w.invoke(value, r, encodeMethod, spell.Buffer()), inField(path))
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	}
}

// mark flushes, and returns a local that holds the length of b.
func (w *writer) mark(path string) spell.Expr {
	w.flush()
	position := spell.Ident(w.name(path, "start"))
	w.emit(position().Op(":=").Len(spell.Buffer()))
	return position
}
