package codec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// cell is where in a run the printer is. The run starts at the local `at`, and the cursor has passed it.
type cell struct {
	offset  int
	isAsked bool // for its position

	start, view string // in a loop with a stride: the locals that stand in for `at` and the cursor's view
}

func (f *function) run(run *lower.Run) {
	if f.cell != nil && f.cell.start != "" { // its loop has made the room
		f.cells(run)
		return
	}
	passed := call("take", f.cursor, run.Bytes(), layoutOf(run.Cells))
	if f.Mode == lower.Encode {
		passed = call("reserve", f.cursor, run.Bytes())
	} else if f.waits {
		f.wait(join(f.left(), "<", small(run.Bytes())))
	}
	start, mark := f.add(&line{text: passed + ";"}), f.fillings[0].mark
	f.cell = &cell{}
	f.cells(run)
	if f.cell.isAsked {
		start.local, start.text, start.matters, start.sets = "at", passed, true, f.hasAt || f.depth > f.fillings[0].depth
		if start.sets && !f.hasAt {
			f.insert(mark, &line{local: "at", typed: ": number"})
		}
		f.hasAt = true
	}
	f.cell = nil
}

func (f *function) cells(run *lower.Run) {
	for _, cell := range run.Cells {
		if f.Mode == lower.Encode {
			f.write(cell)
		} else {
			f.expect(cell)
			f.ops(cell.Body)
		}
		f.cell.offset += cell.Size
	}
}

// layoutOf names some cells for the helper cutOff.
func layoutOf(cells []lower.Cell) string {
	var layout []string
	for _, cell := range cells {
		if cell.Size > 0 {
			layout = append(layout, fmt.Sprint(cell.Path, ":", cell.Size))
		}
	}
	return shape.String(strings.Join(layout, " "))
}

// wordOf returns a constant as a word that a DataView has a method for, or else false.
func wordOf(data []byte) (model.Word, lower.Const, bool) {
	word := model.Word{Scalar: model.Scalar{Bits: 8 * len(data)}}
	if len(data) != 1 && len(data) != 2 && len(data) != 4 {
		return word, lower.Const{}, false
	}
	return word, lower.Const{Literal: model.Literal{Value: model.Uint(model.Big.Read(data)), Hex: true}, Of: lower.Uint64}, true
}

func (f *function) expect(cell lower.Cell) {
	if len(cell.Constant) == 0 {
		return
	}
	kind, path := shape.String(f.kindOfMismatch(cell.IsOpcode)), shape.String(cell.Path)
	if word, want, ok := wordOf(cell.Constant); ok {
		f.line("%s;", call("expectWord", f.load(lower.Load{Word: word, At: lower.Here{}}, false), f.term(want), path, f.here(nil), kind))
		return
	}
	detail := shape.String(fmt.Sprintf("expected % X", cell.Constant))
	f.guarded("if (!"+f.term(lower.Holds{At: lower.Here{}, Bytes: cell.Constant}).text+")", "throw "+call("new PacketError", kind, detail, path, f.here(nil))+";")
}

func (f *function) write(cell lower.Cell) {
	const mostInWords = 16 // past which one call is shorter, and no slower
	switch {
	case cell.Value != nil && !isInteger(cell.Value.Type()):
		f.line("%s.bytes.set(%s, %s);", f.cursor, f.term(cell.Value), f.here(nil))
	case cell.Value != nil:
		f.store(cell.Word, f.here(nil), cell.Value)
	case cell.Constant == nil:
		f.line("%s.bytes.fill(0, %s, %s);", f.cursor, f.here(nil), f.past(cell.Size))
	case cell.Size > mostInWords:
		f.line("%s.bytes.set(%s, %s);", f.cursor, shape.Bytes(cell.Constant), f.here(nil))
	default:
		for done, size := 0, 4; done < cell.Size; done += size {
			for size > cell.Size-done {
				size /= 2
			}
			word, constant, _ := wordOf(cell.Constant[done : done+size])
			f.store(word, f.past(done), constant)
		}
	}
	if cell.Slot != nil {
		f.vars[cell.Slot] = f.constant(f.name(cell.Slot.Field, cell.Slot.Role), f.here(nil))
	}
}

// past returns a position in the cell that is being printed.
func (f *function) past(bytes int) term {
	f.cell.isAsked = true
	return plain(cmp.Or(f.cell.start, "at")).within(positions, false).plus(f.cell.offset + bytes)
}
