package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// maxPut is the most bits of one [PutBits].
const maxPut = 63

// bitOutput is how far an encoder has got in a bits block.
type bitOutput struct {
	order  model.Endian
	narrow bool // see [Target.NarrowWords]
	BitBuffer
	moved   bool      // the buffer may hold bits. Otherwise the cursor is just before the pending ones
	isStale bool      // it has been flushed, and must be emptied before it is used
	pending []outBits // that no operation has written yet
}

// outBits is a Uint64 that fits its width.
type outBits struct {
	value Expr
	width int
	flag  Expr // the bool member that it stands for, or nil
}

// outCell is a number to be written.
type outCell struct {
	width int
	name  string
	flag  Expr
	value func() (checks []Op, bits Expr)
}

type outStep = step[outCell, *bitOutput]

func widthOf(all []outBits) (width int) {
	for _, bits := range all {
		width += bits.width
	}
	return width
}

// gather returns some bits side by side, as the first of size bits.
func (out *bitOutput) gather(all []outBits, size int) (word Expr) {
	var known uint64
	before := 0
	for _, bits := range all {
		below := before
		if out.order.IsBig() {
			below = size - before - bits.width
		}
		if c, ok := bits.value.(Const); ok {
			known |= c.Value.Bits() << below
		} else {
			word = join("|", word, shift(bits.value, "<<", below))
		}
		before += bits.width
	}
	if word == nil || known != 0 {
		word = join("|", word, hex(known, Uint64))
	}
	return word
}

// cut returns the first width bits of a number, and the others.
func (out *bitOutput) cut(bits outBits, width int) (first, rest outBits) {
	part := func(below, width int) outBits {
		all := model.Scalar{Bits: width}.Mask()
		if c, ok := bits.value.(Const); ok {
			return outBits{value: hex(c.Value.Bits()>>below&all, Uint64), width: width}
		}
		if below > 0 {
			return outBits{value: shift(bits.value, ">>", below), width: width}
		}
		return outBits{value: mask(bits.value, all), width: width}
	}
	if others := bits.width - width; out.order.IsBig() {
		return part(others, width), part(0, others)
	}
	return part(0, width), part(width, bits.width-width)
}

// writeBytes writes the first size bytes of the pending bits, whose place is known. Zeros fill the last.
func (out *bitOutput) writeBytes(size int) []Op {
	var taken []outBits
	for room := 8 * size; room > 0 && len(out.pending) > 0; {
		next, rest := out.pending[0], out.pending[1:]
		if next.width > room {
			first, others := out.cut(next, room)
			next, rest = first, append([]outBits{others}, rest...)
		}
		taken, out.pending, room = append(taken, next), rest, room-next.width
	}
	cell, word := Cell{Size: size, Word: wordOf(size, out.order)}, out.gather(taken, 8*size)
	if c, ok := word.(Const); ok {
		cell.Constant = cell.Word.Endian.Append(nil, c.Value.Bits(), size)
	} else {
		cell.Value = As(word, unsigned(8*size))
	}
	return run(cell)
}

func (out *bitOutput) put(cell *outCell) []Op {
	ops, value := cell.value()
	if cell.width == 0 {
		return ops
	}
	most := maxPut
	if out.narrow {
		ops, most = append(ops, out.move()...), NarrowPiece
	}
	straddles := cell.width > most || !out.moved && widthOf(out.pending)+cell.width > 64
	if straddles && !is[Const](value) {
		whole := &Var{Field: cell.name, Role: "bits", Of: Uint64}
		ops, value = append(ops, &Let{whole, value}), whole
	}
	bits := outBits{value, cell.width, cell.flag}
	if !out.moved {
		if out.pending = append(out.pending, bits); widthOf(out.pending) >= 64 {
			ops = append(ops, out.writeBytes(8)...)
		}
		return ops
	}
	if widthOf(out.pending)+bits.width > most {
		ops = append(ops, out.settle()...)
	}
	for bits.width > most {
		first, rest := out.cut(bits, min(most, bits.width/2))
		out.pending, bits = []outBits{first}, rest
		ops = append(ops, out.settle()...)
	}
	out.pending = append(out.pending, bits)
	return ops
}

// settle gives the pending bits to the buffer.
func (out *bitOutput) settle() []Op {
	ops, pending, width := out.move(), out.pending, widthOf(out.pending)
	if out.pending = nil; width == 0 {
		return ops
	}
	return append(ops, &PutBits{out.BitBuffer, out.gather(pending, width), width, out.order})
}

// move gives up knowing where the pending bits lie.
func (out *bitOutput) move() []Op {
	ops := onlyIf(out.isStale, do(&Set{out.Word, hex(0, Uint64)}, &Set{out.Filled, length(0)}))
	out.moved, out.isStale = true, false
	return ops
}

// align writes all the bits so far, and zeros up to the next byte.
func (out *bitOutput) align() (ops []Op) {
	if out.moved {
		ops = append(out.settle(), &FlushBits{out.BitBuffer, out.order})
		out.moved, out.isStale = false, true
	}
	for size := 8; size > 0; size /= 2 {
		if (widthOf(out.pending)+7)/8 >= size {
			ops = append(ops, out.writeBytes(size)...)
		}
	}
	return ops
}

func (out *bitOutput) write(steps []outStep) (ops []Op) {
	for i, step := range steps {
		switch rest := steps[i+1:]; {
		case step.cell != nil:
			ops = append(ops, out.put(step.cell)...)
		case step.choice != nil && !out.moved && repeatsRest(step, rest):
			return append(ops, step.choose(out, out.arms(step, rest))...)
		case step.choice != nil:
			// A flag or two are worth a copy in each arm, where they join the bits that follow.
			if len(out.pending) > 2 || len(step.choice.Arms) > 2 {
				ops = append(ops, out.settle()...)
			}
			ops = append(ops, out.move()...)
			ops = append(ops, step.choose(out, out.arms(step, []outStep{{other: (*bitOutput).settle}}))...)
			out.pending = nil
		default:
			ops = append(ops, step.other(out)...)
		}
	}
	return ops
}

// arms writes each arm of a choice, and then some more steps.
func (out *bitOutput) arms(step outStep, rest []outStep) map[*model.Arm][]Op {
	arms := map[*model.Arm][]Op{}
	for i, arm := range step.choice.Arms {
		own := *out
		own.pending = slices.Clone(out.pending)
		for j, bits := range own.pending {
			if bits.flag != nil && bits.flag == step.flag { // the first arm is taken just if it is set
				own.pending[j].value = hex(uint64(1-i), Uint64)
			}
		}
		arms[arm] = own.write(append(step.arm(arm), rest...))
	}
	return arms
}
