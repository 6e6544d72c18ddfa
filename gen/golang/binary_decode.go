package golang

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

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

	source expr // what runs are read from: b, or a window on it
	base   expr // the window's offset in b, or nil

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
	return &reader{function: c.newFunction(r), counts: map[*model.Count]typed{}, source: buffer}
}

// here returns the place of an offset of b.
func here(offset int) expr {
	return func() *jen.Statement { return apply("at", buffer(), jen.Lit(offset)) }
}

// here returns the place of an offset of the source.
func (r *reader) here(offset int) expr {
	if base := r.base; base != nil {
		return func() *jen.Statement { return apply("at", buffer(), plus(base(), int64(offset))) }
	}
	return here(offset)
}

func badValue(place expr, path string, formatAndArgs ...jen.Code) *jen.Statement {
	return apply("failure", append([]jen.Code{jen.Id("ErrBadValue"), place(), jen.Lit(path)}, formatAndArgs...)...)
}

func (r *reader) cell(path string, size int, emit func(offset int)) {
	r.run = append(r.run, readCell{path: path, size: size, emit: emit})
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
		r.failIf(jen.Len(buffer()).Op("<").Lit(end), apply("truncated", buffer(), jen.Lit(r.offset), jen.Lit(strings.Join(layout, " "))))
	}
	var copies byteCopies
	for _, cell := range r.run {
		if cell.copied != nil {
			target, value := cell.copied(r.offset)
			copies.add(r.function, target, value)
		} else if copies.flush(r.function); cell.emit != nil {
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
	rest := from(buffer, r.offset)
	if r.spent {
		rest = jen.Nil()
	}
	r.offset, r.spent = 0, false
	return rest
}

// advance makes b the input that has not been read.
func (r *reader) advance() {
	if r.flush(); r.offset > 0 || r.spent {
		r.emit(buffer().Op("=").Add(r.rest()))
	}
}

// skip makes b the input after its first n bytes.
func (r *reader) skip(n jen.Code) { r.emit(buffer().Op("=").Add(buffer()).Index(n, jen.Empty())) }

// finish emits the check that nothing is left of a packet or block.
func (r *reader) finish(path string) {
	checked := r.opening != nil
	if r.flushRun(true); !checked && !r.spent {
		r.failIf(jen.Len(buffer()).Op(">").Lit(r.offset), apply("trailingBytes", buffer(), jen.Lit(r.offset), jen.Lit(path)))
	}
	r.offset, r.spent = 0, false
}

// items reads the items of the record at path.
func (r *reader) items(items []model.Item, path string) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			r.value(item.Type, r.member(item.Member), below(path, item.Name))
		case *model.Const:
			r.constant(item, below(path, item.Name))
		case *model.Pad:
			r.cell(below(path, item.Name), item.Size, nil)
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
		}
	}
}

func (r *reader) value(t model.Type, target expr, path string) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		size, order := wireOf(t)
		if n, ok := t.(*model.Int); ok && size == 1 && r.base != nil && n.Member.Range().Covers(n.Decoded()) {
			r.run = append(r.run, readCell{path: path, size: 1, copied: func(offset int) (jen.Code, jen.Code) {
				return target(), fromWire(n, loadWord(r.source, offset, 1, order), 8).as(intName(n))
			}})
			return
		}
		r.cell(path, size, func(offset int) {
			r.number(t, loadWord(r.source, offset, size, order), 8*size, target, r.here(offset), path)
		})
	case *model.Text:
		r.text(t, target, path)
	case *model.Bytes:
		r.data(t.Extent, 1, 1, path, func(raw jen.Code, _ expr) {
			r.emit(target().Op("=").Append(target().Index(jen.Empty(), jen.Lit(0)), jen.Add(raw).Op("...")))
		})
	case *model.List:
		r.list(t, target, path)
	case *model.Nested:
		r.flush()
		r.within(func(err *jen.Statement) { err.Dot("inNested").Call() }, func() { r.callDecode(t.Packet.Record, target, path) })
	case *model.Struct:
		if r.inlines(t) {
			r.records[t.Record] = target
			r.items(t.Record.Items, path)
			return
		}
		r.callDecode(t.Record, target, path)
	}
}

func (r *reader) callDecode(record *model.Record, target expr, path string) {
	r.try(r.invoke(target, record, decodeMethod, r.rest()), func(err *jen.Statement) *jen.Statement {
		if r.codec.measured[record] && !r.measuring {
			err.Dot("settled").Call(jen.Id("ErrTruncated"))
		}
		return inField(path)(err)
	})
}

// number sets target to what the low bits of a word stand for.
func (r *reader) number(t model.Type, word typed, wordBits int, target, place expr, path string) {
	switch t := t.(type) {
	case *model.Bool:
		r.emit(target().Op("=").Add(word.code()).Op("!=").Lit(0))
	case *model.Float:
		r.emit(target().Op("=").Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)).Call(word.code()))
	case *model.Int:
		value := fromWire(t, word, wordBits)
		if !t.Member.Range().Covers(t.Decoded()) {
			value = r.checkedNumber(t, value, r.name(path, "value"), place, path)
		}
		r.emit(target().Op("=").Add(value.as(intName(t))))
	}
}

// checkedNumber puts a number in a new local, and refuses it unless it fits its type in code.
func (r *reader) checkedNumber(t *model.Int, value typed, name string, place expr, path string) typed {
	r.emit(jen.Id(name).Op(":=").Add(value.code()))
	if misfit := outside(ident(name), t.Decoded(), t.Member.Range()); misfit != nil {
		r.failIf(misfit, badValue(place, path, jen.Lit("%d does not fit in "+t.Member.String()), jen.Id(name)))
	}
	return typed{code: ident(name), typeName: value.typeName}
}

func (r *reader) constant(c *model.Const, path string) {
	r.cell(path, len(c.Bytes), func(offset int) {
		r.failIf(differs(r.source, offset, c.Bytes), apply("wrongConstant", r.here(offset)(), jen.Lit(path), from(r.source, offset), byteString(c.Bytes)))
	})
}

// differs returns the condition that a slice does not hold want at an offset.
func differs(slice expr, offset int, want []byte) *jen.Statement {
	return compareBytes(slice, offset, "!=", want)
}

func compareBytes(slice expr, offset int, operator string, want []byte) *jen.Statement {
	if len(want) == 1 {
		return slice().Index(jen.Lit(offset)).Op(operator).Add(hexLiteral(uint64(want[0])))
	}
	return jen.String().Call(between(slice, offset, len(want))).Op(operator).Add(byteString(want))
}

// countCell reads a count into a local, whose name is the field's and a suffix.
func (r *reader) countCell(c *model.Count, path, suffix string) {
	size, order := wireOf(c.Int)
	r.cell(path, size, func(offset int) { r.setCount(c, loadWord(r.source, offset, size, order), r.here(offset), path, suffix) })
}

func (r *reader) setCount(c *model.Count, word typed, place expr, path, suffix string) {
	r.counts[c] = r.checkedNumber(c.Int, word.to(countType(c.Int)).plus(-c.Int.Offset), r.name(path, suffix), place, path)
}

// count returns a count that was read earlier, or reads a prefix, and the place where its field or block starts.
// It leaves b at the data, and the place is good while b stays there.
func (r *reader) count(c *model.Count, path, suffix string) (count typed, start expr) {
	if !c.Apart {
		r.countCell(c, path, suffix)
	}
	r.advance()
	return r.counts[c], here(-c.PrefixBytes())
}

func (r *reader) split(s *model.Split, path string) {
	targets := make([]expr, len(s.Parts))
	reads := false
	for i, part := range s.Parts {
		if part.Member != nil {
			targets[i] = r.member(part.Member)
		}
		reads = reads || part.Member != nil || part.Count != nil || part.Const != nil
	}
	size := s.Word.Bytes()
	r.cell(below(path, s.Parts[0].Name), size, func(offset int) {
		if !reads {
			return
		}
		word := typed{code: ident(r.name("word", "")), typeName: wordName(size)}
		r.emit(word.code().Op(":=").Add(loadWord(r.source, offset, size, s.Endian).code()))
		for i, part := range s.Parts {
			value, partPath := extract(word, 8*size, part.Masks), below(path, part.Name)
			_, isBool := part.Type.(*model.Bool)
			switch {
			case part.Const != nil:
				want := hexLiteral(*part.Const)
				r.failIf(value.code().Op("!=").Add(want), badValue(r.here(offset), partPath, jen.Lit("expected %#x, found %#x"), apply(word.typeName, want), value.code()))
			case part.Count != nil:
				r.setCount(part.Count, value, r.here(offset), partPath, "")
			case isBool:
				r.number(part.Type, word.op("&", hexLiteral(part.Place(^uint64(0)))), 8*size, targets[i], nil, partPath)
			case part.Member != nil:
				r.number(part.Type, value, 8*size, targets[i], r.here(offset), partPath)
			}
		}
	})
}
