package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// windowBits is how many bits a [Bits] gives at least.
const windowBits = 57

// bitInput is how far a decoder has got in a bits block. The cursor stays on a byte before that.
type bitInput struct {
	order  model.Endian
	skims  bool
	narrow bool // see [Target.NarrowWords]

	bit     *Var
	moved   bool // the next bit is offset past the variable bit, and not past the cursor
	offset  int
	checked int // so many bits from there on are known to be in the input

	word        *Var
	used, valid int // the word holds the next valid bits, after used others
}

// inCell is a number to be read.
type inCell struct {
	width  int
	site   Site
	signed bool // use sign-extends it, so it may have other bits above its own
	use    func(bits, at Expr) []Op
	// orEnd is nil, or what to do if the input ends just before the number. It must be declared first.
	orEnd, declare func() []Op
}

type inStep = step[inCell, *bitInput]

// position returns the Int64 that counts the bits from the cursor to the next.
func (in *bitInput) position() Expr {
	if in.moved {
		return plus(in.bit, int64(in.offset))
	}
	return wide(in.offset)
}

// here returns the position of the byte that holds the next bit.
func (in *bitInput) here() Expr {
	if in.moved {
		return Here{As(shift(in.position(), ">>", 3), Length)}
	}
	return here(in.offset / 8)
}

var inputBits = times(As(Left{}, Int64), 8)

// left returns the bits that have not been read.
func (in *bitInput) left() Expr {
	if in.moved {
		return Binary{"-", inputBits, in.position()}
	}
	return plus(inputBits, -int64(in.offset))
}

// settle makes the variable bit the position of the next bit.
func (in *bitInput) settle() []Op {
	ops := onlyIf(!in.moved || in.offset > 0, do(&Set{in.bit, in.position()}))
	in.moved, in.offset = true, 0
	return ops
}

// leave is settle before operations that read on by themselves.
func (in *bitInput) leave() []Op {
	in.checked, in.used, in.valid = 0, 0, 0
	return in.settle()
}

// align moves the cursor past the byte of the last bit that has been read.
func (in *bitInput) align() []Op {
	bytes := bytesFor(in.position())
	*in = bitInput{order: in.order, skims: in.skims, narrow: in.narrow, bit: in.bit, word: in.word}
	return onlyIf(!isZero(bytes), do(&Advance{bytes, 1}))
}

// firstWidth returns the bits of the number that some steps start with, or 0. With no steps it is next.
func firstWidth(steps []inStep, next int) int {
	switch {
	case len(steps) == 0:
		return next
	case steps[0].cell == nil:
		return 0
	}
	return steps[0].cell.width
}

// read takes some steps. If a number is known to follow them, next is its width, and otherwise 0.
func (in *bitInput) read(steps []inStep, next int) (ops []Op) {
	for i, step := range steps {
		switch rest := steps[i+1:]; {
		case step.cell != nil && step.cell.orEnd != nil && in.checked < step.cell.width:
			ops = append(ops, in.unlessAtEnd(*step.cell)...)
		case step.cell != nil:
			ops = slices.Concat(ops, in.check(steps[i:]), in.cell(step.cell))
		case step.choice != nil && !in.moved && repeatsRest(step, rest):
			arms := map[*model.Arm][]Op{}
			for _, arm := range step.choice.Arms {
				own := *in
				arms[arm] = own.read(append(step.arm(arm), rest...), 0)
			}
			return append(ops, step.choose(in, arms)...)
		case step.choice != nil:
			ops = append(ops, in.choose(step, firstWidth(rest, next))...)
		default:
			ops = append(ops, step.other(in)...)
		}
	}
	return ops
}

// check makes sure of all the numbers that some steps start with.
func (in *bitInput) check(steps []inStep) []Op {
	if steps[0].cell.width <= in.checked {
		return nil
	}
	problem, end := CutBits{Bit: in.position()}, *in
	for i := 0; i < len(steps) && steps[i].cell != nil && (i == 0 || steps[i].cell.orEnd == nil); i++ {
		cell := steps[i].cell
		problem.Cells = append(problem.Cells, Cell{Size: cell.width, Site: cell.site})
		end.offset += cell.width
	}
	problem.Bytes, in.checked = bytesFor(end.position()), end.offset-in.offset
	if in.moved {
		return do(&Refuse{When: Binary{">", end.position(), inputBits}, Problem: problem})
	}
	in.checked += -end.offset & 7
	return do(&Refuse{When: Binary{"<", Left{}, problem.Bytes}, Problem: problem})
}

func (in *bitInput) cell(cell *inCell) (ops []Op) {
	if cell.declare != nil {
		ops = cell.declare()
	}
	at := in.here()
	if in.narrow {
		return append(ops, cell.use(in.takePieces(cell.width), at)...)
	}
	if cell.width <= windowBits {
		load, bits := in.take(cell.width, cell.signed)
		return slices.Concat(ops, load, cell.use(bits, at))
	}
	const half = 32
	loadFirst, bits := in.take(half, false)
	first := &Var{Field: cell.site.Field(), Role: "half", Of: Uint64}
	loadFirst = append(loadFirst, &Let{first, bits})
	loadSecond, second := in.take(cell.width-half, false)
	bits = Binary{"|", first, shift(second, "<<", half)}
	if in.order.IsBig() {
		bits = Binary{"|", shift(first, "<<", cell.width-half), second}
	}
	return slices.Concat(ops, loadFirst, loadSecond, cell.use(bits, at))
}

// takePieces is take for a target with narrow words, in which no two numbers share one.
func (in *bitInput) takePieces(width int) (bits Expr) {
	if width == 0 {
		return constant(model.Num{}, Uint64)
	}
	for before := 0; before < width; before += NarrowPiece {
		piece, below := BitField{in.position(), min(NarrowPiece, width-before), in.order}, before
		if in.order.IsBig() {
			below = width - before - piece.Width
		}
		bits = join("+", bits, shift(piece, "<<", below))
		in.offset, in.checked = in.offset+piece.Width, in.checked-piece.Width
	}
	return bits
}

// take returns the next bits, which are there, as a Uint64.
func (in *bitInput) take(width int, signed bool) (load []Op, bits Expr) {
	if width == 0 {
		return nil, constant(model.Num{}, Uint64)
	}
	if in.valid < width {
		load = do(&Set{in.word, in.load(width)})
	}
	below := in.used
	if in.order.IsBig() {
		below = 64 - in.used - width
	}
	if bits = shift(in.word, ">>", below); !signed && below+width < 64 {
		bits = mask(bits, model.Scalar{Bits: width}.Mask())
	}
	in.offset, in.checked, in.used, in.valid = in.offset+width, in.checked-width, in.used+width, in.valid-width
	return load, bits
}

// load returns a word that holds at least the next width bits. Where their place is known, it lies within the checked bytes.
func (in *bitInput) load(width int) Expr {
	there := (in.offset + in.checked) / 8
	for size := 8; size > 0 && !in.moved && !in.skims; size /= 2 {
		start := min(in.offset/8, there-size)
		if used := in.offset - 8*start; start >= 0 && used+width <= 8*size {
			in.used, in.valid = used, 8*size-used
			if in.order.IsBig() {
				in.used += 64 - 8*size
			}
			return As(Load{wordOf(size, in.order), here(start)}, Uint64)
		}
	}
	in.used, in.valid = 0, windowBits
	return Bits{in.position(), in.order}
}

// join ends some branches so that they agree on where they are, and makes that the state of in.
func (in *bitInput) join(branches []bitInput, next int) (endings [][]Op) {
	in.moved, in.offset, in.used, in.checked, in.valid = true, 0, 0, branches[0].checked, branches[0].valid
	for _, branch := range branches {
		in.checked, in.valid = min(in.checked, branch.checked), min(in.valid, branch.valid)
	}
	if next == 0 || in.valid < next {
		in.valid = 0
	}
	drop := ">>"
	if in.order.IsBig() {
		drop = "<<"
	}
	for _, branch := range branches {
		rest := onlyIf(in.valid > 0 && branch.used > 0, do(&Set{in.word, shift(in.word, drop, branch.used)}))
		endings = append(endings, append(branch.settle(), rest...))
	}
	return endings
}

func (in *bitInput) choose(step inStep, next int) []Op {
	before, arms := *in, map[*model.Arm][]Op{}
	var branches []bitInput
	for _, arm := range step.choice.Arms {
		own := before
		arms[arm] = own.read(step.arm(arm), next)
		branches = append(branches, own)
	}
	for i, ending := range in.join(branches, next) {
		arms[step.choice.Arms[i]] = append(arms[step.choice.Arms[i]], ending...)
	}
	return step.choose(&before, arms)
}

func (in *bitInput) unlessAtEnd(cell inCell) (ops []Op) {
	if cell.declare != nil {
		ops, cell.declare = cell.declare(), nil
	}
	isThere, there := Binary{">", in.left(), wide(0)}, *in
	read := append(there.check([]inStep{{cell: &cell}}), there.cell(&cell)...)
	endings := in.join([]bitInput{there, *in}, 0)
	return append(ops, when(isThere, append(read, endings[0]...), append(cell.orEnd(), endings[1]...)...)...)
}

// unlessZeros takes some steps or, if the input goes on with so many zeros, passes those and runs instead.
func (in *bitInput) unlessZeros(width int, instead []Op, steps []inStep) (ops []Op) {
	if in.valid < width {
		in.used, in.valid = 0, windowBits
		ops = do(&Set{in.word, Bits{in.position(), in.order}})
	}
	zeros, other := *in, *in
	_, bits := zeros.take(width, false)
	zeros.checked = 0
	read := other.read(steps, 0)
	areZeros := Binary{"&&", with(bits, "==", 0), Binary{"<=", zeros.position(), inputBits}}
	endings := in.join([]bitInput{zeros, other}, 0)
	return append(ops, when(areZeros, append(instead, endings[0]...), append(read, endings[1]...)...)...)
}
