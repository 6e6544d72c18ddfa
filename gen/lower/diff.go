package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// differ lowers Diff, as [model.Changes] describes it. The changes are its scope's self, and start out cleared.
type differ struct {
	scope
	from, to Expr
	all      Expr // nil, or the condition that the first value does not count, so that everything is sent whole
}

func (s scope) diff(changes *model.Changes, from, to Expr) []Op {
	return append(do(&Clear{Target: s.self}), differ{s, from, to, nil}.members(changes)...)
}

// holdsIn lowers a condition on the members of a value.
func (s scope) holdsIn(value Expr, c model.Cond) Expr {
	s.self = value
	return s.condition(c)
}

func (d differ) members(changes *model.Changes) (ops []Op) {
	for _, change := range changes.Members {
		own := differ{d.at(change.Of.Name), Member{d.from, change.Of}, Member{d.to, change.Of}, d.all}
		if !change.Comes {
			ops = append(ops, own.member(change)...)
			continue
		}
		own.all = join("||", d.all, Negate(d.holdsIn(d.from, change.When)))
		ops = append(ops, when(d.holdsIn(d.to, change.When), own.member(change))...)
	}
	return ops
}

func (d differ) member(change *model.Change) []Op {
	changed, value := d.scope.member(change.Changed), d.scope.member(change.Value)
	if inner := change.Inner(); inner != nil {
		var anyDiffers Expr
		for _, change := range inner.Members {
			anyDiffers = join("||", anyDiffers, Member{value, change.Changed})
		}
		d.self = value
		return slices.Concat(do(&Ensure{value}), d.members(inner), do(&Set{changed, anyDiffers}))
	}
	if float := model.WithSteps(change.Type); float != nil {
		return when(join("||", d.all, unequal(float, d.from, d.to)), d.steps(change, float))
	}
	ops, differs := d.differs(change.Type, d.from, d.to)
	news := d.copy(change.Type, value, d.to, false)
	if change.Near != nil {
		news = d.nearInteger(change, change.Type.(*model.Int), news)
	}
	return append(ops, when(join("||", d.all, differs), append(do(&Set{changed, always}), news...))...)
}

// near sets the near form if a condition holds, and otherwise runs whole.
func (d differ) near(change *model.Change, fits, by Expr, whole []Op) []Op {
	target := d.scope.member(change.By)
	return when(fits, do(&Set{d.scope.member(change.Near), always}, &Set{target, As(by, target.Type())}), whole...)
}

func inRange(x Expr, possible, allowed model.Range) Expr {
	if isOutside := outside(x, possible, allowed); isOutside != nil {
		return Negate(isOutside)
	}
	return nil
}

func (d differ) nearInteger(change *model.Change, t *model.Int, whole []Op) []Op {
	reach := change.By.Type.(*model.Int).Allowed
	valid := join("&&", inRange(d.from, t.Member.Range(), t.Allowed), inRange(d.to, t.Member.Range(), t.Allowed))
	if d.all != nil {
		valid = join("&&", Negate(d.all), valid)
	}
	if fitsInt64(t.Allowed) {
		by := d.local("by", Int64)
		difference := &Let{by, Binary{"-", As(d.to, Int64), As(d.from, Int64)}}
		return append(do(difference), d.near(change, join("&&", valid, inRange(by, model.I64.Range(), reach)), by, whole)...)
	}
	within := func(high, low Expr, most uint64) Expr {
		return join("&&", Binary{">", high, low}, Binary{"<=", distance(low, high), hex(most, Uint64)})
	}
	fits := join("||", within(d.to, d.from, reach.Max.Bits()), within(d.from, d.to, -reach.Min.Bits()))
	return d.near(change, join("&&", valid, fits), Convert{distance(d.from, d.to), Int64}, whole)
}

// distance returns high - low as a Uint64, which holds it for any integers in that order.
func distance(low, high Expr) Expr { return Binary{"-", As(high, Uint64), As(low, Uint64)} }

// unsendable returns what stands for the integer of a first and of a second value that has none. They are far from
// each other and from all real ones, which differ by at most reach. With narrow words they stay within 53 bits if they can.
func (s scope) unsendable(t *model.Float) (before, after Const, reach model.Range) {
	far, most := uint64(1<<60), int64(2*model.MaxSteps)
	if s.NarrowWords && (model.Scalar{Bits: 40, Signed: true}).Range().Covers(t.Steps.Allowed) {
		far, most = 1<<48, 1<<40
	}
	return hex(2*far, Int64), hex(far, Int64), model.Range{Min: model.Signed(-most), Max: model.Signed(most)}
}

// stepsOf declares the integer for a float, which is otherwise if that cannot be sent or if unless holds.
func (s scope) stepsOf(t *model.Float, role string, value, otherwise, unless Expr) ([]Op, *Var) {
	steps, isKnown := s.local(role, Int64), sendable(t, value)
	if unless != nil {
		isKnown = join("&&", Negate(unless), isKnown)
	}
	ops, number := s.quantize(t, value)
	return append(do(&Let{steps, otherwise}), when(isKnown, append(ops, &Set{steps, number}))...), steps
}

func (d differ) steps(change *model.Change, t *model.Float) []Op {
	if t.ClampsZero() {
		d.all = join("||", d.all, Binary{"==", d.from, Float{0, t}})
	}
	noBefore, noAfter, apart := d.unsendable(t)
	first, before := d.stepsOf(t, "before", d.from, noBefore, d.all)
	second, after := d.stepsOf(t, "after", d.to, noAfter, nil)
	value := d.scope.member(change.Value)
	news := when(Binary{"!=", after, noAfter}, dequantize(t, value, after, false), &Set{value, d.to})
	if change.Near != nil {
		by := Binary{"-", after, before}
		reach := change.By.Type.(*model.Int).Allowed.Intersect(apart)
		fits, held := inRange(by, model.I64.Range(), reach), []Op(nil)
		if t.IsCoarse() {
			received := d.local("received", TypeOf(t))
			held = append(do(&Let{Var: received}), dequantize(t, received, before, false)...)
			fits = join("&&", fits, Binary{"==", round(t, received), before})
		}
		news = slices.Concat(held, d.near(change, fits, by, news))
	}
	return slices.Concat(first, second, when(Binary{"!=", after, before}, append(do(&Set{d.scope.member(change.Changed), always}), news...)))
}
