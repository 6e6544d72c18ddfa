package codec

import (
	"cmp"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// wait yields for as long as a condition says that bytes are missing.
func (f *function) wait(isMissing term) { f.guarded("while ("+isMissing.text+")", "yield;") }

func (f *function) advance(bytes term) { f.line("%s.at += %s;", f.cursor, bytes) }

// varintAt returns the call that reads a varint.
func (f *function) varintAt(at term, bits int, path string) term {
	big := bits > model.SafeBits
	return called(map[bool]string{false: "varintAt", true: "bigVarintAt"}[big], f.cursor, at, bits, shape.String(path)).
		within(spanOf(model.Scalar{Bits: bits}.Range()), big)
}

func (f *function) varint(op *lower.Varint) {
	if f.waits {
		f.line("yield* %s;", call("untilVarint", f.cursor, model.Varint{Scalar: model.Scalar{Bits: op.Bits}}.Size().Max))
	}
	f.vars[op.Value] = f.constant(f.name(op.Value.Field, cmp.Or(op.Value.Role, "varint")), f.varintAt(f.here(nil), op.Bits, op.Path))
	f.lines[len(f.lines)-1].matters = true
	f.ops(op.Body)
	f.line("%s.at = %s;", f.cursor, call("varintEnd", f.cursor, f.here(nil)))
}

func (f *function) until(op *lower.Until) {
	terminator, name := shape.Bytes(op.Terminator), f.name(op.Size.Field, op.Size.Role)
	found := call("findTerminator", f.cursor, f.here(nil), f.cursor+".end", terminator, op.Step)
	switch {
	case f.waits:
		found = "yield* " + call("untilTerminator", f.cursor, terminator, op.Step)
	case op.OrEnd:
		found = call("terminatorOrEnd", f.cursor, terminator, op.Step)
	case len(op.Terminator) == 1 && op.Step == 1:
		found = call("findByte", f.cursor, f.left(), op.Terminator[0])
	}
	size := f.constant(name, plain(found).within(positions, false))
	if f.vars[op.Size] = size; !f.waits && !op.OrEnd {
		f.guarded("if ("+name+" < 0)", "throw "+f.fault(lower.Unterminated{}, op.Site)+";")
	}
	f.ops(op.Body)
	if size = size.plus(len(op.Terminator)); op.OrEnd {
		size = called("Math.min", size, f.left())
	}
	f.advance(size)
}

// limit runs its body as a decoder does, since all the bytes are there.
func (f *function) limit(op *lower.Limit) {
	waits, end := f.waits, arithmetic(f.here(nil), "+", f.number(op.Size))
	outer := f.constant(f.name("outer", "end"), plain(f.cursor+".end"))
	if !op.IsFilled() {
		end = f.constant(f.name(op.Name, "end"), end)
	}
	f.line("%s.end = %s;", f.cursor, end)
	f.waits = false
	f.ops(op.Body)
	if f.waits = waits; !op.IsFilled() {
		f.line("%s.at = %s;", f.cursor, end)
	}
	f.line("%s.end = %s;", f.cursor, outer)
}

func (f *function) fromEnd(op *lower.FromEnd) {
	fields := f.constant(f.name("fields", "start"), f.here(nil))
	f.line("%[1]s.at = %[1]s.end - %[2]d;", f.cursor, op.Size)
	f.ops(op.Body)
	f.line("%s.end -= %d;", f.cursor, op.Size)
	f.line("%s.at = %s;", f.cursor, fields)
}

// inflate reads its body with a cursor of its own.
func (f *function) inflate(op *lower.Inflate) {
	outer, name := f.cursor, f.name(op.Field(), "plain")
	inflate := func() {
		f.ops(op.Prefix)
		f.spend(f.number(op.Size), 1, op.Site)
		f.add(&line{local: name, sets: op.When != nil, matters: true, text: call("inflateRest", outer, f.number(op.Size), shape.String(op.Path), f.number(op.At))})
	}
	if op.When == nil {
		inflate()
	} else {
		test := f.term(op.When)
		f.constant(name, called("blockCursor", outer, 0))
		f.line("if (%s) {", test)
		f.inBlock(inflate)
		f.line("}")
	}
	rethrown := call("inBlock", "error", f.number(op.At))
	f.cursor = name
	f.catching(rethrown, func() { f.ops(op.Body) })
	if f.cursor = outer; f.Budgeted {
		f.line("%s.memory = %s.memory;", outer, name)
	}
	f.line("%[1]s.at = %[1]s.end;", outer)
}
