package lower

import "github.com/pktgen/pktgen/internal/model"

// A bits block is lowered in two moves. Its items first become a flat list of steps, with small structs written out.
// The steps are then taken in order by something that knows where in the block it is, as far as that can be known
// beforehand, so that numbers whose places are known share one word and one check of the input.

// The numbers are arbitrary: each trades the size of the output for speed.
const (
	maxInlinedInBits = 48 // the most fields of a struct that are written out at each use
	maxRepeatedCells = 8  // the most numbers after a choice that each arm gets a copy of, so that their places are known
)

// NarrowPiece is the most bits that fit a word of 32 wherever in a byte they start, and leave it room to be shifted by whole bytes.
const NarrowPiece = 24

// inlinesInBits reports whether a struct in a bits block is written out, and not called.
func (l *Lowering) inlinesInBits(r *model.Record) bool {
	return l.InlinesInBits != nil && l.InlinesInBits(r) && l.fieldsInBits(r) <= maxInlinedInBits
}

func (l *Lowering) fieldsInBits(r *model.Record) int {
	if r.Cycle != nil {
		return maxInlinedInBits + 1
	}
	n, known := l.bitFields[r]
	if !known {
		model.Walk(r.InBits.Items, func(item model.Item) {
			if field, ok := item.(*model.Field); ok {
				n++
				model.Held(field.Type, func(inner *model.Record) { n = min(n+l.fieldsInBits(inner), maxInlinedInBits+1) })
			}
		})
		l.bitFields[r] = n
	}
	return n
}

// unchangedBits returns the zeros that say that nothing has changed, if a struct holds changes and
// they are worth a path of their own. That is the usual case, except inside other changes.
func (s scope) unchangedBits(r *model.Record) int {
	if r.Changes == nil || s.record.Changes != nil || UsesContext(r) || len(r.Changes.Members) < 2 {
		return 0
	}
	return len(r.Changes.Members)
}

// inside returns the scope of a struct that is written out where s is.
func (s scope) inside(r *model.Record, value Expr) scope {
	captures := map[*model.Member]Expr{}
	for _, m := range r.Captures {
		captures[m] = s.member(m)
	}
	s.record, s.self, s.captures = r, value, captures
	return s
}

// step is a number, a choice, or anything else in a block that P walks.
type step[Cell, P any] struct {
	cell   *Cell
	choice *model.Choice
	arm    func(*model.Arm) []step[Cell, P]
	choose func(p P, arms map[*model.Arm][]Op) []Op
	flag   Expr // the bool that alone decides the choice, or nil

	other  func(P) []Op
	closes bool // it is the end of the block
}

// declaringStep returns the step that declares some variables, if there are any.
func declaringStep[Cell, P any](vars []*Var) []step[Cell, P] {
	if len(vars) == 0 {
		return nil
	}
	return []step[Cell, P]{{other: func(P) []Op { return declarations(vars) }}}
}

// repeatsRest reports whether the steps after a choice are worth a copy in each arm.
func repeatsRest[Cell, P any](choice step[Cell, P], rest []step[Cell, P]) bool {
	cells := func(steps []step[Cell, P]) (n int) {
		for n < len(steps) && steps[n].cell != nil {
			n++
		}
		return n
	}
	for _, arm := range choice.choice.Arms {
		if steps := choice.arm(arm); cells(steps) < len(steps) {
			return false
		}
	}
	n := cells(rest)
	return len(choice.choice.Arms) <= 2 && n <= maxRepeatedCells && n == len(rest)-1 && rest[n].closes
}

// fixedBits returns the bits of a value that always takes the same, and so holds nothing that starts on a byte.
func fixedBits(t model.Type) (int, bool) {
	size := model.Sizer{}.TypeInBits(t).Anywhere()
	return size.Min, size.Fixed()
}

// withExtent returns a copy of text or bytes with another extent.
func withExtent(t model.Type, e model.Extent) model.Type {
	if text, ok := t.(*model.Text); ok {
		changed := *text
		changed.Extent = e
		return &changed
	}
	return &model.Bytes{Extent: e}
}

// withoutCount returns text or bytes as they are once their count has been dealt with.
func withoutCount(t model.Type) model.Type {
	if !model.ExtentOf(t).IsCounted() {
		return t
	}
	return withExtent(t, model.Extent{Kind: model.ToEnd})
}

func wide(n int) Const { return constant(model.Signed(int64(n)), Int64) }

// bytesFor returns the bytes that hold some bits.
func bytesFor(bits Expr) Expr {
	if n, ok := ConstantOf(bits); ok {
		return length((n + 7) / 8)
	}
	return As(shift(plus(bits, 7), ">>", 3), Length)
}

// fitsInt64 reports whether the numbers of a range, and the sum of any two, can be worked out as an Int64.
func fitsInt64(r model.Range) bool {
	return model.Range{Min: model.Signed(-1 << 61), Max: model.Signed(1 << 61)}.Covers(r)
}
