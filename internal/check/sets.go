package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// sets reads what a packet, which is whole, does to the context.
func (b *block) sets(node *syntax.Node) (sets []model.Assignment) {
	for _, pair := range b.pairs(node, "a mapping from contexts to their new values, such as {state: login}") {
		v := b.contextVar(pair.Key.Text)
		switch {
		case v == nil:
			b.errorf(pair.Key.Pos, "unknown context %q%s", pair.Key.Text, diag.Hint(pair.Key.Text, b.contextNames()))
		case slices.ContainsFunc(sets, func(set model.Assignment) bool { return set.Var == v }):
			b.errorf(pair.Key.Pos, "%s is set twice", v.Name)
		default:
			if to := b.newValue(v, b.expression(pair.Value, "formula")); to != nil {
				sets = append(sets, model.Assignment{Var: v, To: to})
			}
		}
	}
	return sets
}

// newValue returns nil after an error.
func (b *block) newValue(v *model.ContextVar, e *expr) model.Operand {
	if e == nil {
		return nil
	}
	r, target := b.afterwards(v.Type, func(*model.Member) bool { return false }), &model.ContextRef{Var: v}
	var x model.Operand
	switch {
	case e.isWord() && r.isConstant(e, target):
		if literal := r.literal(e, target); literal != nil {
			x = literal
		}
	case v.IsVersion():
		b.errorf(e.pos, "%s is a version, so it can be set only to a constant such as 7.0.61.0", v.Name)
	default:
		x = r.number(e, target)
	}
	switch from, to := model.IntOf(x), model.IntOf(target); {
	case x == nil:
	case model.IsSecret(x):
		b.errorf(e.pos, "a context shows in logs, so it cannot be set from a secret")
	case from != nil && to != nil && from.Enum != nil && to.Enum != nil && from.Enum != to.Enum:
		b.errorf(e.pos, "%s is %s, and %s is %s; pick a member for each, as in `A if %[1]s == B else C`", x, from.Enum.Name, v.Name, to.Enum.Name)
	case model.RangeOf(x).Intersect(v.Range()).Empty() && b.module == b.main:
		b.errorf(e.pos, "%s may be %s, and this never is", v.Name, v.SpellRange())
	default:
		return x
	}
	return nil
}
