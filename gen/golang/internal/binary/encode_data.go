package binary

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// textUnits returns the code units of a text, without a NUL.
func textUnits(t *model.Text, value spell.Expr) *jen.Statement {
	switch t.Charset {
	case model.ASCII, model.UTF8:
		return jen.Len(value())
	case model.CP1251, model.CP1252:
		return jen.Qual("unicode/utf8", "RuneCountInString").Call(value())
	case model.UTF16BE, model.UTF16LE:
		return spell.Apply("utf16Units", value())
	default:
		panic(model.Unhandled{Case: t.Charset})
	}
}

// countedLength returns what a Counted value's count says, unless that is a sentinel.
func countedLength(t model.Type, value spell.Expr) typed {
	length := typed{code: value.Len(), typeName: "int"}
	if text, ok := t.(*model.Text); ok {
		perUnit := text.Charset.Unit() / plan.CountUnit(text)
		length.code = func() *jen.Statement { return spell.Times(textUnits(text, value), perUnit) }
		if text.Nul {
			length = length.plus(int64(perUnit))
		}
	}
	return length
}

// countOf checks the length of a Counted value, and returns its count as the wire has it.
func (w *writer) countOf(t model.Type, value spell.Expr, path string) typed {
	e := model.ExtentOf(t)
	length := countedLength(t, value)
	if _, isText := t.(*model.Text); isText || len(e.Sentinels) > 0 {
		if len(e.Sentinels) > 0 {
			length = length.to(countType(e.Count.Int))
		}
		name := spell.Ident(w.name(path, "count"))
		w.emit(name().Op(":=").Add(length.code()))
		length = typed{code: name, typeName: length.typeName}
	}
	if len(e.Sentinels) == 0 {
		return w.checkedCount(e.Count.Int, length, path)
	}

	var cases []jen.Code
	refuse := func(condition jen.Code, err *jen.Statement) {
		cases = append(cases, jen.Case(condition).Block(w.fail(err)))
	}
	for i, sentinel := range e.Sentinels {
		set, name := w.member(sentinel.Member), sentinel.Member.Name
		refuse(set().Op("&&").Len(value()).Op(">").Lit(0), refusal(path, jen.Lit("it must be empty when "+name+" is set")))
		for _, other := range e.Sentinels[i+1:] {
			refuse(set().Op("&&").Add(w.member(other.Member)()), refusal(path, jen.Lit(name+" and "+other.Member.Name+" are both set")))
		}
		cases = append(cases, jen.Case(set()).Block(length.code().Op("=").Add(spell.Number(sentinel.Value, true))))
	}
	for _, sentinel := range e.Sentinels {
		if !sentinel.Value.Negative() {
			refuse(length.code().Op("==").Add(spell.Number(sentinel.Value, true)), refusal(path, jen.Lit("a length of %d would be read as "+sentinel.Member.Name), length.code()))
		}
	}
	if refused := refusedLength(e.Count.Int, length); refused != nil {
		refuse(refused, spell.Apply("wrongLength", jen.Lit(path), length.code(), jen.Lit(e.Count.Int.Allowed.String())))
	}
	w.emit(jen.Switch().Block(cases...))
	return countOnWire(e.Count.Int, length)
}

// earlyCount is countOf for the one field that uses a count apart.
func (w *writer) earlyCount(c *model.Count, path string) typed {
	field := w.users.Early(c)
	return w.countOf(field.Type, w.member(field.Member), below(path, field.Name))
}

// length checks the length of a value against its extent, and writes the count.
func (w *writer) length(t model.Type, value spell.Expr, path string) {
	e := model.ExtentOf(t)
	_, isText := t.(*model.Text)
	switch {
	case e.Kind == model.Fixed && !isText:
		w.failIf(jen.Len(value()).Op("!=").Lit(e.N), spell.Apply("wrongLength", jen.Lit(path), jen.Len(value()), jen.Lit(model.Signed(int64(e.N)).String())))
	case e.Kind != model.Counted || w.users.Early(e.Count) != nil:
	case e.Count.Apart:
		w.fill(e.Count, w.countOf(t, value, path))
	default:
		w.word(e.Count.Int.Form, w.countOf(t, value, path))
	}
}

func (w *writer) terminate(e model.Extent, start spell.Expr, step int, path string) {
	w.try(spell.Apply("appendTerminator", spell.Buffer(), start(), spell.ByteString(e.Terminator), jen.Lit(step)), inField(path))
}

func (w *writer) bytes(t *model.Bytes, value spell.Expr, path string) {
	w.length(t, value, path)
	if t.Extent.Kind == model.Fixed {
		w.run = append(w.run, writeCell{size: t.Extent.N, data: value})
		return
	}
	w.flush()
	if t.Extent.Kind == model.Terminated {
		defer w.terminate(t.Extent, w.mark(path), 1, path)
	}
	w.emit(spell.Buffer().Op("=").Append(spell.Buffer(), value().Op("...")))
}

func (w *writer) text(t *model.Text, value spell.Expr, path string) {
	e, unit := t.Extent, t.Charset.Unit()
	w.length(t, value, path)
	w.flush()
	var start spell.Expr
	if e.Kind == model.Fixed || e.Kind == model.Terminated && !t.NulTerminated() {
		start = w.mark(path)
	}
	w.try(w.textCall("append", t.Charset, spell.Buffer(), value()), inField(path))
	nul := make([]byte, unit)
	switch {
	case e.Kind == model.Fixed:
		room := e.N * unit
		if t.Nul {
			room -= unit
		}
		w.try(spell.Apply("padText", spell.Buffer(), start(), jen.Lit(room), jen.Lit(e.N*unit)), inField(path))
	case start != nil:
		w.terminate(e, start, unit, path)
	case t.Nul && len(e.Sentinels) > 0:
		w.emit(jen.If(w.noSentinel(e)).Block(spell.Buffer().Op("=").Add(appendCell(writeCell{size: unit, constant: nul}))))
	case t.Nul || e.Kind == model.Terminated:
		w.constant(nul)
	}
}

// noSentinel returns the condition that none of an extent's sentinels is set.
func (f *function) noSentinel(e model.Extent) *jen.Statement {
	var members []jen.Code
	for _, sentinel := range e.Sentinels {
		members = append(members, jen.Op("!").Add(f.member(sentinel.Member)()))
	}
	return spell.Joined("&&", members)
}

func (w *writer) list(t *model.List, value spell.Expr, path string) {
	if t.Packed {
		w.packedList(t, value, path)
		return
	}
	w.length(t, value, path)
	w.flush()
	value = w.held(value(), path)
	if choice, _ := w.sharedChoice(t); choice == nil {
		w.loop(t, value, path)
	} else {
		w.branch(choice, func(arm *model.Arm) { w.withArm(choice, arm, func() { w.loop(t, value, path) }) }, func() {
			w.failIf(jen.Len(value()).Op(">").Lit(0), refusal(path+"[0]."+choice.Name, w.noArm(choice)...))
		})
	}
	w.constant(t.Extent.Terminator)
}

// loop writes a list's items. If each is one run, b is extended once for them all.
func (w *writer) loop(t *model.List, value spell.Expr, path string) {
	terminator := t.Extent.Terminator
	refuseTerminator := func(item spell.Expr) {
		if terminator != nil {
			w.failIf(compareBytes(item, 0, "==", terminator), refusal("", jen.Lit("the item begins with its list's terminator")))
		}
	}
	if size, flat := w.itemSize(t); flat && size <= math.MaxInt16 && !holdsText(t.Item) {
		w.extend(spell.Times(jen.Len(value()), size))
		w.emit(w.eachWindow(t, value, w.window.use, size, path, func(item, window, _ spell.Expr) {
			w.value(t.Item, item, "")
			w.store(w.run, window, true)
			w.run = nil
			refuseTerminator(window)
		})...)
		return
	}
	index, body := w.eachItem(value, path, func(item, _ spell.Expr) {
		var start spell.Expr
		if terminator != nil {
			start = w.mark("item")
		}
		w.value(t.Item, item, "")
		w.flush()
		refuseTerminator(func() *jen.Statement { return spell.Buffer().Index(start(), jen.Empty()) })
	})
	w.emit(rangeOver(value, index, body))
}

// holdsText reports whether a flat type has text, which an encoder writes outside runs.
func holdsText(t model.Type) bool {
	_, found := t.(*model.Text)
	if r := model.RecordOf(t); r != nil {
		for _, m := range r.Members {
			found = found || holdsText(m.Type)
		}
	}
	return found
}
