package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// applier lowers Apply, as [model.Changes] describes it. The changes are its scope's self. Whatever may be refused
// is first worked out in variables, so that a fault leaves the value as it was.
type applier struct {
	scope
	value  Expr
	tested map[*model.Member]bool
	locals *[]Op // the declarations of the scope's news
}

func (s scope) applyChanges(changes *model.Changes, value Expr) []Op {
	s.news = map[string]Expr{}
	a := applier{s, value, testedIn([]*model.Record{changes.Of}), new([]Op)}
	prepare := a.eachChange(changes, applier.prepare)
	s.self = value
	return slices.Concat(*a.locals, prepare, s.refuseLayouts(changes.Of.InBits.Items), a.assignAll(changes))
}

// eachChange returns what build gives for each member, to be run if that has changed. The applier's value is then the member.
func (a applier) eachChange(changes *model.Changes, build func(applier, *model.Change) []Op) (ops []Op) {
	for _, change := range changes.Members {
		own := a
		own.scope, own.value = a.in(change.Of.Name, change.Of, change.Type), Member{a.value, change.Of}
		ops = append(ops, when(a.member(change.Changed), build(own, change))...)
	}
	return ops
}

// prepare works out the new value of a member that has a near form, or that a condition reads.
func (a applier) prepare(change *model.Change) []Op {
	whole := a.member(change.Value)
	if inner := change.Inner(); inner != nil {
		a.self = whole
		return a.eachChange(inner, applier.prepare)
	}
	if change.Near == nil && !a.tested[change.Of] {
		return nil
	}
	next := a.local("next", a.value.Type())
	declaration := &Let{Var: next}
	if a.tested[change.Of] {
		declaration.Value = a.value
	}
	a.news[Spell(a.value)], *a.locals = next, append(*a.locals, declaration)
	if change.Near == nil {
		return do(&Set{next, whole})
	}
	return when(a.member(change.Near), a.addDifference(change.Type, next, As(a.member(change.By), Int64)), &Set{next, whole})
}

func (a applier) addDifference(t model.Type, next *Var, by Expr) []Op {
	refuse := func(limits string, isOutside, leadsOutside Expr, ops ...Op) []Op {
		return slices.Concat(
			a.refuse(isOutside, Bad{"there is a difference to add to it, but it is outside " + limits}, nil), ops,
			a.refuse(leadsOutside, Complaint{"a difference of ", by, " leads outside " + limits}, nil),
		)
	}
	sum := a.local("sum", Int64)
	if float, ok := t.(*model.Float); ok {
		ops, number := a.quantize(float, a.value)
		limits := float.SpellLimits()
		ops = append(ops, &Let{sum, Binary{"+", number, by}})
		return append(refuse(limits, opposite(sendable(float, a.value)), outside(sum, model.I64.Range(), float.Steps.Allowed), ops...), dequantize(float, next, sum, false)...)
	}
	integer := t.(*model.Int)
	allowed, isOutside := integer.Allowed, outside(a.value, integer.Member.Range(), integer.Allowed)
	if fitsInt64(allowed) {
		add := &Let{sum, Binary{"+", As(a.value, Int64), by}}
		return append(refuse(allowed.String(), isOutside, outside(sum, model.I64.Range(), allowed), add), &Set{next, As(sum, next.Of)})
	}
	leadsOutside := join("||",
		join("&&", with(by, ">", 0), Binary{">", As(by, Uint64), distance(a.value, hex(allowed.Max.Bits(), Uint64))}),
		join("&&", with(by, "<", 0), Binary{">", As(Binary{"*", by, wide(-1)}, Uint64), distance(hex(allowed.Min.Bits(), Uint64), a.value)}),
	)
	return append(refuse(allowed.String(), isOutside, leadsOutside), &Set{next, As(Binary{"+", As(a.value, Uint64), As(by, Uint64)}, next.Of)})
}

// refuseLayouts refuses the values for which a choice among some items has no arm.
func (s scope) refuseLayouts(items []model.Item) (ops []Op) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			if inner, ok := item.Type.(*model.Struct); ok {
				ops = append(ops, s.in(item.Name, item.Member, inner).inside(inner.Record, s.member(item.Member)).refuseLayouts(inner.Items())...)
			}
		case *model.Choice:
			if !slices.ContainsFunc(item.Arms, func(arm *model.Arm) bool { return model.ReadsContext(arm.When) }) {
				ops = append(ops, s.branch(item, nil, func(arm *model.Arm) []Op { return s.refuseLayouts(arm.Items) }))
			}
		case *model.Bits:
			ops = append(ops, s.refuseLayouts(item.Items)...)
		case *model.Const, *model.Count, *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
		}
	}
	return ops
}

func (a applier) assignAll(changes *model.Changes) []Op {
	ops := a.eachChange(changes, applier.assign)
	for _, change := range changes.Members {
		if change.When != nil {
			member := Member{a.value, change.Of}
			comes := onlyIf(a.KnowsAbsence, do(&Ensure{member})) // no change tells of one that comes as zero
			ops = append(ops, when(Negate(a.holdsIn(a.value, change.When)), do(&Clear{Target: member, Absent: true}), comes...)...)
		}
	}
	return ops
}

func (a applier) assign(change *model.Change) []Op {
	whole := a.member(change.Value)
	if inner := change.Inner(); inner != nil {
		a.self = whole
		return append(do(&Ensure{a.value}), a.assignAll(inner)...)
	}
	if next := a.news[Spell(a.value)]; next != nil {
		return do(&Set{a.value, next})
	}
	return a.copy(change.Type, a.value, whole, true)
}
