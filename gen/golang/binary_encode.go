package golang

import (
	"bytes"
	"fmt"
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// writer builds an encoder. It gathers fields of fixed sizes into a run, extends b once
// for the run, and writes them into that window w. Checks are emitted at once, before their run.
type writer struct {
	*function
	run    []writeCell
	window local

	users map[*model.Count]*model.Field // of the counts apart whose value is known when they are written
	slots map[*model.Count]*slot        // of the others
}

// writeCell is a field of a run: constant bytes, or a word, or bytes that a slice holds.
type writeCell struct {
	size     int
	constant []byte
	word     expr
	order    model.Endian
	data     expr
	slots    []*slot
}

// slot is the room that is left for a count until it is known.
type slot struct {
	position string // a local with its offset in b
	size     int
	order    model.Endian
	masks    []uint64 // if it shares its word
}

func (c *binaryPrinter) newWriter(r *model.Record) *writer {
	w := &writer{function: c.newFunction(r), window: local{name: "w"}, users: map[*model.Count]*model.Field{}, slots: map[*model.Count]*slot{}}
	uses := map[*model.Count]int{}
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			if e := model.ExtentOf(item.Type); e != nil && e.Count != nil && e.Count.Apart {
				uses[e.Count]++
				w.users[e.Count] = item
			}
		case *model.Sized:
			uses[item.Count]++
		case *model.Zlib:
			uses[item.Count]++
		}
	})
	for count, n := range uses {
		if n > 1 {
			delete(w.users, count)
		}
	}
	return w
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

func (w *writer) word(word typed, size int, order model.Endian) {
	w.run = append(w.run, writeCell{size: size, word: word.code, order: order})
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
	if len(run) == 1 && !isPadding(run[0].constant) {
		w.emit(buffer().Op("=").Add(appendCell(run[0])))
	} else if len(run) > 0 {
		w.extend(jen.Lit(size))
		w.store(run, w.window.use, false)
	}
	for _, cell := range run {
		for _, s := range cell.slots {
			w.emit(jen.Id(s.position).Op(":=").Len(buffer()).Op("-").Lit(size))
		}
		size -= cell.size
	}
}

func (w *writer) extend(size jen.Code) {
	w.emit(jen.List(buffer(), w.window.use()).Op("=").Add(apply("extend", buffer(), size)))
}

func appendCell(cell writeCell) jen.Code {
	switch {
	case cell.data != nil:
		return jen.Append(buffer(), cell.data().Op("..."))
	case cell.word != nil && cell.size == 1:
		return jen.Append(buffer(), cell.word())
	case cell.word != nil:
		return byteOrder(cell.order).Dot(fmt.Sprint("AppendUint", 8*cell.size)).Call(buffer(), cell.word())
	case cell.size > 16:
		return jen.Append(buffer(), byteString(cell.constant).Op("..."))
	}
	return jen.AppendFunc(func(args *jen.Group) {
		args.Add(buffer())
		for _, c := range cell.constant {
			args.Add(hexLiteral(uint64(c)))
		}
	})
}

// store writes a run into a slice that has room for it.
func (w *writer) store(run []writeCell, slice expr, inLoop bool) {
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
			w.emit(storeWord(slice, offset, cell.size, cell.order, cell.word()))
		case isPadding(cell.constant):
			w.emit(jen.Clear(between(slice, offset, cell.size)))
		case cell.size == 1:
			w.emit(storeWord(slice, offset, 1, model.Big, hexLiteral(uint64(cell.constant[0]))))
		default:
			w.emit(jen.Copy(from(slice, offset), byteString(cell.constant)))
		}
		offset += cell.size
	}
}

func refusal(path string, formatAndArgs ...jen.Code) *jen.Statement {
	return apply("refuse", append([]jen.Code{jen.Lit(path)}, formatAndArgs...)...)
}

// items writes the items of the record at path.
func (w *writer) items(items []model.Item, path string) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			w.value(item.Type, w.member(item.Member), below(path, item.Name))
		case *model.Const:
			w.constant(item.Bytes)
		case *model.Pad:
			w.constant(make([]byte, item.Size))
		case *model.Count:
			if size, order := wireOf(item.Int); w.users[item] != nil {
				w.word(w.earlyCount(item, path).to(wordName(size)), size, order)
			} else {
				w.reserve(item, item.Name)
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
		}
	}
}

func (w *writer) value(t model.Type, value expr, path string) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		size, order := wireOf(t)
		w.checkNumber(t, value, path)
		w.word(toWire(t, value, size), size, order)
	case *model.Text:
		w.text(t, value, path)
	case *model.Bytes:
		w.bytes(t, value, path)
	case *model.List:
		w.list(t, value, path)
	default:
		r := model.RecordOf(t)
		if w.inlines(t) {
			w.records[r] = value
			w.items(r.Items, path)
			return
		}
		w.flush()
		w.try(w.invoke(value, r, encodeMethod, buffer()), inField(path))
	}
}

func (w *writer) checkNumber(t model.Type, value expr, path string) {
	switch t := t.(type) {
	case *model.Int:
		if refused := outside(value, t.Member.Range(), t.Allowed); refused != nil {
			w.failIf(refused, apply("outOfRange", jen.Lit(path), value(), jen.Lit(t.Allowed.String())))
		}
	case *model.Float:
		if t.Min == nil && t.Max == nil {
			return
		}
		tests := []jen.Code{jen.Qual("math", "IsNaN").Call(typed{code: value, typeName: fmt.Sprint("float", t.Bits)}.as("float64"))}
		if t.Min != nil {
			tests = append(tests, value().Op("<").Id(spellFloat(*t.Min, t.Bits)))
		}
		if t.Max != nil {
			tests = append(tests, value().Op(">").Id(spellFloat(*t.Max, t.Bits)))
		}
		w.failIf(joined("||", tests), apply("outOfRange", jen.Lit(path), value(), jen.Lit(floatLimits(t))))
	}
}

// checkedCount refuses a length that a count cannot hold, and returns it as the wire has it.
func (w *writer) checkedCount(t *model.Int, length typed, path string) typed {
	if refused := refusedLength(t, length); refused != nil {
		w.failIf(refused, apply("wrongLength", jen.Lit(path), length.code(), jen.Lit(t.Allowed.String())))
	}
	return countOnWire(t, length)
}

func refusedLength(t *model.Int, length typed) *jen.Statement {
	if t.Allowed.Max.Bits() > math.MaxInt32 && length.typeName == "int" {
		length = length.to("int64") // an int may have 32 bits
	}
	return outside(length.code, lengths, t.Allowed)
}

func countOnWire(t *model.Int, length typed) typed {
	if t.Offset != 0 {
		length = length.to(countType(t))
	}
	return length.plus(t.Offset)
}

// reserve leaves room for a count.
func (w *writer) reserve(c *model.Count, name string) {
	size, order := wireOf(c.Int)
	w.slots[c] = &slot{position: w.name(name, "at"), size: size, order: order}
	w.run = append(w.run, writeCell{size: size, constant: make([]byte, size), slots: []*slot{w.slots[c]}})
}

// fill writes a count into its slot.
func (w *writer) fill(c *model.Count, count typed) {
	w.flush()
	s := w.slots[c]
	w.emit(s.store(jen.Id(s.position), count))
}

func (s *slot) store(position jen.Code, count typed) jen.Code {
	word := count.to(wordName(s.size))
	if s.masks != nil {
		word = place(word, s.masks, true)
	}
	if s.size == 1 {
		if s.masks != nil {
			return buffer().Index(position).Op("|=").Add(word.code())
		}
		return buffer().Index(position).Op("=").Add(word.code())
	}
	room, value := expr(func() *jen.Statement { return buffer().Index(position, jen.Empty()) }), word.code()
	if s.masks != nil {
		value = byteOrder(s.order).Dot(fmt.Sprint("Uint", 8*s.size)).Call(room()).Op("|").Add(value)
	}
	return storeWord(room, 0, s.size, s.order, value)
}

// mark flushes, and returns a local that holds the length of b.
func (w *writer) mark(path string) expr {
	w.flush()
	position := ident(w.name(path, "start"))
	w.emit(position().Op(":=").Len(buffer()))
	return position
}

// measured writes a block, after room for its count if that is a prefix, and returns a local with its size.
func (w *writer) measured(c *model.Count, name string, write func()) typed {
	if !c.Apart {
		w.reserve(c, name+"_size")
	}
	start := w.mark(name)
	write()
	w.flush()
	size := ident(w.name(name, "size"))
	w.emit(size().Op(":=").Len(buffer()).Op("-").Add(start()))
	return typed{code: size, typeName: "int"}
}

func (w *writer) split(s *model.Split, path string) {
	size := s.Word.Bytes()
	var pieces []typed
	var slots []*slot
	var constant uint64
	for _, part := range s.Parts {
		switch {
		case part.Const != nil:
			constant |= part.Place(*part.Const)
		case part.Count != nil && w.users[part.Count] != nil:
			pieces = append(pieces, place(w.earlyCount(part.Count, path).to(wordName(size)), part.Masks, true))
		case part.Count != nil:
			w.slots[part.Count] = &slot{w.name(part.Name, "at"), size, s.Endian, part.Masks}
			slots = append(slots, w.slots[part.Count])
		case part.Member != nil:
			value := w.member(part.Member)
			w.checkNumber(part.Type, value, below(path, part.Name))
			integer, _ := part.Type.(*model.Int)
			pieces = append(pieces, place(toWire(part.Type, value, size), part.Masks, integer == nil || !integer.Wire.Signed))
		}
	}
	if constant != 0 || len(pieces) == 0 {
		pieces = append(pieces, typed{code: func() *jen.Statement { return hexLiteral(constant) }, typeName: wordName(size)})
	}
	w.word(union(pieces), size, s.Endian)
	w.run[len(w.run)-1].slots = slots
}
