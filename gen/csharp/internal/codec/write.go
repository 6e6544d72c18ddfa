package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// constant is known bytes at an offset in a run.
type constant struct {
	offset int
	bytes  []byte
}

// constantsOf returns the known bytes of some cells, joined where they touch. A writer knows its zeros too.
func constantsOf(cells []lower.Cell, withZeros bool) (all []constant) {
	offset := 0
	for _, cell := range cells {
		known := cell.Constant
		if withZeros && known == nil && cell.Value == nil {
			known = make([]byte, cell.Size)
		}
		if last := len(all) - 1; known != nil && last >= 0 && all[last].offset+len(all[last].bytes) == offset {
			all[last].bytes = append(all[last].bytes, known...)
		} else if known != nil {
			all = append(all, constant{offset, slices.Clone(known)})
		}
		offset += cell.Size
	}
	return all
}

// words cuts a constant into the fewest pieces of 8, 4, 2 and 1 bytes.
func (c constant) words() []constant {
	var words []constant
	for _, size := range []int{8, 4, 2, 1} {
		for len(c.bytes) >= size {
			words = append(words, constant{c.offset, c.bytes[:size]})
			c = constant{c.offset + size, c.bytes[size:]}
		}
	}
	return words
}

// storesOf cuts a constant into words. In a span one wide store is cheaper than two narrow ones,
// so the last word may run over bytes of the run that are stored after it.
func (m *method) storesOf(c constant, runSize int) []constant {
	spare := map[int]int{3: 1, 5: 3, 6: 2, 7: 1}[len(c.bytes)%8]
	if m.Target.hasSpans() && c.offset+len(c.bytes)+spare <= runSize {
		c.bytes = append(c.bytes, make([]byte, spare)...)
	}
	return c.words()
}

// isLongPad reports whether clearing a cell is quicker than storing its zeros, and shorter to read.
func isLongPad(cell lower.Cell) bool {
	return cell.Constant == nil && cell.Value == nil && cell.Size > 32
}

func (m *method) writeRun(cells []lower.Cell) {
	if i := slices.IndexFunc(cells, isLongPad); i >= 0 {
		m.writeRun(cells[:i])
		m.advance()
		m.Linef("at = w.Zeros(at, %d);", cells[i].Size)
		m.writeRun(cells[i+1:])
		return
	}
	size := (&lower.Run{Cells: cells}).Bytes()
	switch {
	case size == 0:
		return
	case !m.quick:
		m.Linef("b = w.Run(at, %d);", size)
	case m.Target.hasSpans():
		m.Linef("b = room.Slice(at, %d);", size)
	default:
		m.Line("b = room;")
	}
	m.usesRun = true
	for _, known := range constantsOf(cells, true) {
		for _, word := range m.storesOf(known, size) {
			m.Line(putWord(wordOf(word.bytes), "b", m.inRun(word.offset), wordLiteral(word.bytes)))
		}
	}
	for _, cell := range cells {
		if cell.Slot != nil {
			m.Linef("int %s = %s;", m.name(cell.Slot), m.here())
		}
		if cell.Value != nil {
			m.Line(putWord(cell.Word, "b", m.inRun(m.offset), m.as(cell.Value, cell.Value.Type())))
		}
		m.offset += cell.Size
	}
}

// hold declares a local for an array. Null becomes empty, unless it stands for a fixed number of zeros.
func (m *method) hold(op *lower.Hold) {
	value, zeros := m.expr(op.Value), model.ExtentOf(op.Var.Of.Model).N
	if member, ok := op.Value.(lower.Member); ok && m.Mode == lower.Encode && member.Member.Measured {
		zeros = 0
	}
	if zeros == 0 {
		value += " ?? " + m.emptyList(op.Var.Of.Model)
	}
	m.Linef("var %s = %s;", m.nameList(op.Var, zeros), value)
}

func (m *method) putBytes(op *lower.PutBytes) {
	if op.Size > 0 {
		m.Linef("at = %[1]s == null ? w.Zeros(at, %[2]d) : w.Append(at, %[1]s);", m.expr(op.Value), op.Size)
	} else {
		m.Linef("at = w.Append(at, %s);", m.expr(op.Value))
	}
}

func (m *method) putText(op *lower.PutText) {
	var start string
	if op.Size > 0 {
		start = m.locals.Add(op.Path, "Start")
		m.Linef("int %s = at;", start)
	}
	m.Linef("at = w.%s(at, %s, %t);", charsetName(op.Charset), m.expr(op.Value), op.MayHoldNul)
	m.failIf("at < 0", "w.Fault", op.Site)
	if op.Size > 0 {
		m.writeRun([]lower.Cell{{Size: op.Size - op.Room}})
		m.Linef("at = w.PadText(%s, %s, %d);", start, m.here(), op.Size)
		m.offset = 0
		m.failIf("at < 0", "w.Fault", op.Site)
	}
}

func (m *method) terminate(op *lower.Terminate) {
	size := len(op.Terminator)
	m.writeRun([]lower.Cell{{Size: size, Constant: op.Terminator}})
	m.failIf(cs.Call("w.EndsEarly", m.expr(op.Start), "at", wordLiteral(op.Terminator), size, op.Step), m.bad("it holds its terminator"), op.Site)
}

func (m *method) storeVarint(op *lower.StoreVarint) {
	at, value := m.expr(op.At), m.as(op.Value, lower.Uint64)
	if op.HasRoom {
		m.do("w.PutVarint", at, value)
	} else {
		m.Linef("at += w.FillVarint(%s, at, %s);", at, value)
	}
}

func (m *method) putBits(op *lower.PutBits) {
	if m.quick {
		m.putBitsQuickly(op)
		return
	}
	m.Linef("at = %s;", cs.Call(bitsMethod("w.Put", op.Order), "at", m.bitBuffer(op.BitBuffer), m.as(op.Value, lower.Uint64), op.Width))
}

func (m *method) bitBuffer(buffer lower.BitBuffer) string {
	return "ref " + m.vars[buffer.Word] + ", ref " + m.vars[buffer.Filled]
}
