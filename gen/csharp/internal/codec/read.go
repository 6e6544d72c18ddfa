package codec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// readRun checks a run's size and its constants at once. The reader's Explain finds what was wrong.
func (m *method) readRun(run *lower.Run) {
	size := run.Bytes()
	tests := []string{fmt.Sprintf("r.End - at < %d", size)}
	for _, known := range constantsOf(run.Cells, false) {
		for _, word := range known.words() {
			found, _ := getWord(wordOf(word.bytes), "r.Data", cs.Plus("at", int64(word.offset)))
			tests = append(tests, found+" != "+wordLiteral(word.bytes))
		}
	}
	isWrong, layout := strings.Join(tests, " || "), cs.String(layoutOf(run.Cells))
	if len(m.loops) > 0 {
		m.failIf(isWrong, cs.Call("r.ExplainItem", "at", layout), lower.Site{})
	} else {
		m.Linef("if (%s) return r.Explain(at, %s);", isWrong, layout)
	}
	if slices.ContainsFunc(run.Cells, func(cell lower.Cell) bool { return len(cell.Body) > 0 }) {
		m.usesRun = true
		if m.Target.hasSpans() {
			m.Linef("b = r.Run(at, %d);", size)
		} else {
			m.Line("b = r.Data;")
		}
	}
	m.inCells = true
	for _, cell := range run.Cells {
		m.ops(cell.Body)
		m.offset += cell.Size
	}
	m.inCells = false
}

func layoutOf(cells []lower.Cell) string {
	var layout []string
	for _, cell := range cells {
		switch {
		case cell.IsOpcode:
			layout = append(layout, fmt.Sprintf("%s!%X", cell.Path, cell.Constant))
		case cell.Constant != nil:
			layout = append(layout, fmt.Sprintf("%s=%X", cell.Path, cell.Constant))
		default:
			layout = append(layout, fmt.Sprintf("%s:%d", cell.Path, cell.Size))
		}
	}
	return strings.Join(layout, " ")
}

// varint reads a varint, and returns the local that holds its end.
func (m *method) varint(value *lower.Var, at string, bits int, site lower.Site) string {
	m.vars[value] = m.locals.Add(value.Field, cmp.Or(names.Pascal(value.Role), "Bits"))
	end := m.locals.Add(value.Field, "End")
	m.Linef("ulong %s;", m.vars[value])
	m.Linef("int %s = r.Varint(%s, %d, out %s);", end, at, bits, m.vars[value])
	m.failIf(end+" < 0", "r.Fault", site)
	return end
}

func (m *method) until(op *lower.Until) {
	size, arguments := m.name(op.Size), []any{"at", wordLiteral(op.Terminator), len(op.Terminator), op.Step}
	switch {
	case m.skims:
		m.Linef("int %s = %s;", size, cs.Call("marks.SizeUntilOnce", append([]any{"ref r"}, arguments...)...))
	case op.OrEnd:
		m.Linef("int %s = %s;", size, cs.Call("r.SizeUntilLeniently", arguments...))
		m.ops(op.Body)
		m.Linef("at = global::System.Math.Min(at + %s + %d, r.End);", size, len(op.Terminator))
		return
	default:
		m.Linef("int %s = %s;", size, cs.Call("r.SizeUntil", arguments...))
	}
	m.failIf(size+" < 0", "r.Fault", op.Site)
	m.ops(op.Body)
	m.Linef("at += %s + %d;", size, len(op.Terminator))
}

func (m *method) data(op *lower.Data) {
	target, size := m.expr(op.Target), m.as(op.Size, lower.Length)
	text, isText := op.Of.(*model.Text)
	if !isText {
		read := cs.Call("r.Raw", "at", size, "out "+target)
		if m.refills {
			read = cs.Call("r.RawOver", "at", size, "ref "+target, "ref reuse")
		}
		m.failIf("!"+read, "r.Fault", op.Site)
		return
	}
	read := charsetName(text.Charset)
	if op.Mend && text.Charset.HighHalf() == nil { // a code page has no ill-formed text
		read += "Leniently"
	}
	if trim := map[lower.Trim]string{lower.KeepAll: "", lower.FromNul: "r.BeforeNul", lower.FinalNul: "r.WithoutNul"}[op.Trim]; trim != "" {
		size = cs.Call(trim, "at", size, text.Charset.Unit())
		if m.refills || op.NoNul {
			local := m.locals.Add(op.Field(), "Size")
			m.Linef("int %s = %s;", local, size)
			size = local
		}
	}
	if op.NoNul {
		m.failIf("!"+cs.Call("r.LacksNul", "at", size, text.Charset.Unit()), "r.Fault", op.Site)
	}
	fails := "!" + cs.Call("r."+read, "at", size, "out "+target)
	if m.refills {
		fails = "!" + cs.Call("r.Keeps"+charsetName(text.Charset), "at", size, target) + " && " + fails
	}
	m.failIf(fails, "r.Fault", op.Site)
}

// resumed prints a skim's loop. Its mark remembers how far an earlier run got.
func (m *method) resumed(loop *lower.Each, more func(index string) string) {
	mark, index, bit := m.locals.Add(loop.Path, "Mark"), m.nextIndex(), loop.Bit
	if loop.Once {
		index = m.locals.Add("", "Done")
	}
	if bit == nil {
		m.Linef("int %s = marks.Resume(ref at);", mark)
	} else {
		m.Linef("int %s = marks.ResumeBits(ref at, ref %s);", mark, m.vars[bit])
	}
	m.Open("for (int %[1]s = marks.Progress(%[2]s); %[3]s; %[1]s++)", index, mark, more(index))
	if loop.Once {
		m.block(loop.Body)
	} else {
		m.inLoop(loop.Path, loop.Index, index, loop.Body)
	}
	m.do("marks.Advance", mark, "at", m.vars[bit])
	m.Close()
	m.Gap()
}

func (m *method) limit(op *lower.Limit) {
	m.Gap()
	defer m.Gap()
	if m.skims { // it decodes the block, whose bytes are all there, but only in the first run that gets here
		mark := m.locals.Add("", "Mark")
		m.Linef("int %s = marks.Resume(ref at);", mark)
		outliving := m.outerVarsSetIn(op.Body)
		m.Open("if (marks.Progress(%s) == 0)", mark)
		m.Line("marks.InBlock = true;")
		m.skims = false
		m.limit(op)
		m.skims = true
		m.Line("marks.InBlock = false;")
		m.do("marks.Advance", mark, "at")
		m.Close()
		for _, local := range outliving {
			m.Linef("%[1]s = marks.Keep(%[1]s);", local)
		}
		return
	}
	if m.decodesToSize {
		m.Line("r.OpenBlocks++;")
		defer m.Line("r.OpenBlocks--;")
	}
	outer, end := m.locals.Add("", "OuterEnd"), "at + "+m.as(op.Size, lower.Length)
	m.Linef("int %s = r.End;", outer)
	if op.IsFilled() {
		m.Linef("r.End = %s;", end)
		m.ops(op.Body)
	} else {
		local := m.locals.Add(op.Name, "End")
		m.Linef("int %s = r.End = %s;", local, end)
		m.ops(op.Body)
		m.Linef("at = %s;", local)
	}
	m.Linef("r.End = %s;", outer)
}

// outerVarsSetIn returns the locals that are declared already, and that some operations set.
func (m *method) outerVarsSetIn(ops []lower.Op) (locals []string) {
	lower.Walk(ops, func(op lower.Op) {
		if set, ok := op.(*lower.Set); ok {
			if v, _ := set.Target.(*lower.Var); m.vars[v] != "" && !slices.Contains(locals, m.vars[v]) {
				locals = append(locals, m.vars[v])
			}
		}
	})
	return locals
}

func (m *method) fromEnd(op *lower.FromEnd) {
	fields := m.locals.Add("", "FieldsStart")
	m.Linef("int %s = at;", fields)
	m.Linef("at = r.End - %d;", op.Size)
	m.ops(op.Body)
	m.offset = 0
	m.Linef("at = %s;", fields)
	m.Linef("r.End -= %d;", op.Size)
	m.Gap()
}

func (m *method) inflate(op *lower.Inflate) {
	contents, outer := m.locals.Add("", "Inflated"), m.locals.Add("", "Outer")
	inflate := func(declaration string) {
		m.ops(op.Prefix)
		m.advance()
		m.Linef("%s%s = r.Inflate(at, %s);", declaration, contents, m.as(op.Size, lower.Length))
		m.failIf(contents+" == null", "r.Fault", op.Site)
	}
	if op.When == nil {
		inflate("byte[] ")
	} else {
		m.Linef("byte[] %s = Empty<byte>.List;", contents)
		m.Open("if (%s)", m.expr(op.When))
		inflate("")
		m.Close()
		m.Gap()
	}
	m.Linef("%s %s = r.Divert(%s, %s);", m.ReaderType(), outer, contents, m.expr(op.At))
	m.Line("at = 0;")
	m.block(op.Body)
	m.Linef("at = r.Rejoin(%s);", outer)
	m.Gap()
}
