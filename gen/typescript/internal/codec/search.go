package codec

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// search says what a function that looks at a header makes of its outcomes.
type search struct {
	found    func(*function, *model.Header) string // the result for a header
	unknown  func(*model.Header) string            // if set, the result for an unknown opcode whose frame is known
	peeksBig bool                                  // the number of a [lower.Peeked] is a bigint
}

var sides = []model.Direction{model.FromServer, model.FromClient}

func sideName(side model.Direction) string { return names.Pascal(side.String()) }

func sendersOf(from model.Direction) string {
	if from == model.FromBoth {
		return `["server", "client"]`
	}
	return "[" + shape.String(from.String()) + "]"
}

// isIdentified reports whether dispatch must run even where the packet's type is known.
func isIdentified(p *model.Packet) bool { return p.Frame != nil || lower.Contested(p) }

func (m *module) printSearch(name, result string, s search, ops []lower.Op) string {
	return m.print(&lower.Func{Body: ops}, func(f *function) signature {
		f.search, f.start = &s, "r.at"
		f.dropNeedlessCases(ops)
		f.ops(ops)
		return signature{"function " + name, []string{"r: PacketCursor"}, result}
	})
}

// dropNeedlessCases removes the cases of a switch whose result is that of an unknown opcode.
func (f *function) dropNeedlessCases(ops []lower.Op) {
	last := len(ops) - 1
	unknown, _ := ops[last].(*lower.Missed)
	if last == 0 || unknown == nil || unknown.Like == nil || f.search.unknown == nil {
		return
	}
	if branch, ok := ops[last-1].(*lower.If); ok && branch.Subject != nil {
		branch.Cases = slices.DeleteFunc(branch.Cases, func(c lower.Case) bool {
			found, isFound := c.Body[0].(*lower.Found)
			return isFound && f.search.found(f, found.Header) == f.search.unknown(unknown.Like)
		})
	}
}

// readSearch returns the function that reads whichever packet a side has sent.
func (m *module) readSearch(side model.Direction) string {
	found := func(_ *function, h *model.Header) string {
		if h == nil {
			return "leftOut(0)"
		}
		return call(m.functionOf(lower.Whole(lower.Decode, h.Packet), false), "r", only(isIdentified(h.Packet), sendersOf(side)))
	}
	var wanted func(*model.Header) bool
	if len(m.Packets) < len(m.Schema.Packets) {
		wanted = func(h *model.Header) bool { return m.selected[h.Packet] }
	}
	ops := lower.Dispatch(m.Schema.Dispatch(side), wanted)
	return m.printSearch("readFrom"+sideName(side), sideName(side)+"Packet", search{found: found}, ops)
}

// headerSearch returns the function that tells which header a side's bytes start with.
func (m *module) headerSearch(side model.Direction) string {
	found := func(f *function, h *model.Header) string {
		name, at := "", small(0)
		if h.Opcode != nil {
			name, at = h.Opcode.Name, f.inPacket(h.Opcode.At)
		}
		return fmt.Sprintf("[%s, %s, %s, %s]", shape.String(h.Packet.Name), h.FrameValue(), shape.String(name), at)
	}
	return m.printSearch("headerFrom"+sideName(side), "PacketHeader", search{found: found}, lower.Dispatch(m.Schema.Dispatch(side), nil))
}

// skims reports whether only its content tells where a packet ends.
func (m *module) skims(p *model.Packet) bool {
	return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return lower.FramingOf(m.Schema, h).By == lower.ByContent })
}

// sizeSearch returns the function that gives the size of a side's next packet, or the skim that finds it.
func (m *module) sizeSearch(side model.Direction) string {
	result := "number" + only(slices.ContainsFunc(m.Packets, m.skims), " | Generator<void, number>")
	return m.printSearch("sizeFrom"+sideName(side), result, search{found: (*function).sizeOf, unknown: m.statedSize}, lower.Dispatch(m.Schema.Dispatch(side), nil))
}

func (f *function) sizeOf(h *model.Header) (size string) {
	p, framing := h.Packet, lower.FramingOf(f.Schema, h)
	if framing.By == lower.ByLength && p.MaxSize > 0 {
		return call("withinMaxSize", "r", f.statedSize(h), shape.String(p.Name), p.MaxSize)
	}
	if framing.By == lower.ByLength {
		return f.statedSize(h)
	}
	f.supposing(func() {
		for _, c := range framing.Sizes {
			if c.When == nil {
				size += fmt.Sprint(c.Bytes)
				return
			}
			size += fmt.Sprintf("%s ? %d : ", f.term(lower.Condition(c.When)).atLeast(either), c.Bytes)
			f.assume(lower.Condition(c.When), false)
		}
		size += f.skimOf(h, framing)
	})
	return size
}

func (m *module) skimOf(h *model.Header, framing lower.Framing) string {
	if !m.selected[h.Packet] {
		return "leftOut(r.at)"
	}
	key := lower.InStream(lower.Skim, h)
	if framing.Decodes {
		key.Mode = lower.Decode
	}
	return call("skimmed", "r", call(m.functionOf(key, true), "r", `""`), shape.String(h.Packet.Name), only(h.Packet.MaxSize > 0, fmt.Sprint(h.Packet.MaxSize)))
}

// statedSize returns a call that reads the size from a header's length field.
func (m *module) statedSize(h *model.Header) string {
	// A frame's packets differ only in their constants, which as varints may differ in width.
	type key struct {
		frame       model.Decl
		width, from int
	}
	return m.declare(key{h.Frame, h.Width.Min, h.Length.At.Least()}, "sizeIn"+names.Pascal(h.Frame.Name), func(name string) string {
		return m.printSearch(name, "number", search{}, lower.StatedSize(h))
	}) + "(r)"
}

func (f *function) stated(op *lower.Stated) {
	path, at, bits := shape.String(op.Length.Name), f.here(op.Offset), f.exact(op.Bits)
	size := bits
	if n, isConstant := lower.ConstantOf(op.Uncounted); isConstant {
		size = size.plus(n)
	} else {
		size = arithmetic(size, "+", f.exact(op.Uncounted))
	}
	size = called("statedSize", size.number(), f.number(op.Least), path, at)
	if op.Limited != nil {
		t := op.Length.Count().Int
		size = f.constant(f.name("", "size"), size)
		refusal := call("wrongLength", bits.plus(int(-t.Offset)), shape.String(t.Allowed.String()), path, at)
		f.guarded("if ("+f.term(op.Limited).text+")", "throw "+call("passable", refusal, size)+";")
	}
	f.line("return %s;", size)
}

func (f *function) missed(op *lower.Missed) string {
	path, at := shape.String(op.Field), f.here(op.Offset)
	unknown := func(detail string) string {
		return call("new PacketError", shape.String("unknown opcode"), shape.String(detail), path, at)
	}
	var fault string
	switch op.Why {
	case lower.CutOff:
		fault = call("cutHeader", path, at)
	case lower.NoRoom:
		fault = call("badValue", shape.String("it leaves no room for "+op.Wanted), path, at)
	case lower.NoneAtAll:
		fault = unknown("this side sends no packets")
	case lower.NoneInContext:
		fault = unknown("this side sends no packets in this context")
	case lower.Unknown:
		if op.Like != nil && f.search.unknown != nil {
			return "return " + f.search.unknown(op.Like) + ";"
		}
		fault = call("unknownOpcode", "r", at, f.number(op.Size), path)
	}
	return "throw " + fault + ";"
}

func (f *function) peek(op *lower.PeekNumber) {
	at, offset := f.here(op.Offset), f.number(op.Offset)
	var value, size term
	if op.Converted == nil {
		value = f.constant(f.name(op.Field, ""), f.varintAt(at, op.Bits, op.Field))
		f.lines[len(f.lines)-1].matters = true
		size = join(called("varintEnd", "r", at), "-", at)
	} else {
		peeked := f.constant(f.name(op.Field, "peeked"), called(f.peeker(op.Converted), "r", at)).text
		value, size = plain(peeked+"[0]").within(peekedSpan(op.Converted), !peekedSpan(op.Converted).fits(safe)), plain(peeked+"[1]")
		f.guarded("if ("+size.text+" <= 0)", "throw "+call("badHeaderNumber", size, shape.String(op.Field), at)+";")
	}
	f.vars[op.Value], f.vars[op.Size] = value, f.constant(f.name(op.Field, "width"), size.within(positions, false))
	f.vars[op.End] = sum(f.vars[op.Size], offset)
}

func peekedSpan(form *model.Converted) span {
	if form.Values.Min.Negative() {
		return spanOf(model.U64.Range())
	}
	return spanOf(model.Range{Max: form.Values.Max})
}

// peeker returns the name of the function that gives a converted number of a header, and its size.
func (m *module) peeker(form *model.Converted) string {
	return m.declare(form, "peek"+names.Pascal(form.Name), func(name string) string {
		lowered, big := lower.Peek(form), !peekedSpan(form).fits(safe)
		return m.print(lowered, func(f *function) signature {
			f.search, f.cell = &search{peeksBig: big}, &cell{}
			f.ops(lowered.Body)
			return signature{"function " + name, []string{"r: PacketCursor", "at: number"}, "[value: " + shape.Integer(big) + ", size: number]"}
		})
	})
}
