package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// isKnownSent reports whether what holds here shows that some items have carried a member. They are those of the struct at path.
func (b resolver) isKnownSent(m *model.Member, items []model.Item, path []*model.Member) bool {
	guard, facts := model.SentWhen(items)[m], []model.Cond(nil)
	for _, c := range b.known {
		facts = append(facts, conjuncts(c)...)
	}
	if follows(guard, path, facts) {
		return true
	}
	return slices.ContainsFunc(facts, func(fact model.Cond) bool {
		ways := conjuncts(model.Negate(fact)) // each of them negated
		return len(ways) > 1 && !slices.ContainsFunc(ways, func(way model.Cond) bool {
			return !follows(guard, path, append(conjuncts(model.Negate(way)), facts...))
		})
	})
}

// conjuncts returns conditions that all hold just if c does.
func conjuncts(c model.Cond) []model.Cond {
	switch c := c.(type) {
	case *model.And:
		return append(conjuncts(c.X), conjuncts(c.Y)...)
	case *model.Not:
		if _, isBool := c.X.(*model.Truth); !isBool {
			return conjuncts(model.Negate(c.X))
		}
	case *model.Or, *model.Compare, *model.Truth:
	}
	return []model.Cond{c}
}

// follows reports whether some facts decide that a guard holds. They may test the same things, or give an operand a constant.
func follows(guard model.Cond, path []*model.Member, facts []model.Cond) bool {
	stated, values := map[string]bool{}, map[string]*model.Literal{}
	for _, fact := range facts {
		stated[identity(nil).cond(fact)] = true
		if test, ok := fact.(*model.Compare); ok && test.Op == model.Equal {
			values[identity(nil).operand(test.X)], _ = test.Y.(*model.Literal)
		}
	}
	inner := identity(path)
	holds, known := model.DecideBy(guard, func(test model.Cond) (holds, known bool) {
		if compared, ok := test.(*model.Compare); ok {
			value := values[inner.operand(compared.X)]
			if _, isConstant := compared.Y.(*model.Literal); isConstant && value != nil {
				return model.Env{}.Holds(&model.Compare{Op: compared.Op, X: value, Y: compared.Y}), true
			}
		}
		holds = stated[inner.cond(test)]
		return holds, holds || stated[inner.cond(model.Negate(test))]
	})
	return holds && known
}

// identity spells conditions so that two are equal just if they test the same members in the same way, whatever
// names hide others. It is the path to the struct whose conditions they are.
type identity []*model.Member

func (path identity) cond(c model.Cond) string {
	switch c := c.(type) {
	case *model.Compare:
		return fmt.Sprint("(", path.operand(c.X), c.Op, path.operand(c.Y), ")")
	case *model.Truth:
		return path.operand(c.X)
	case *model.Not:
		return "!" + path.cond(c.X)
	case *model.And:
		return "(" + path.cond(c.X) + " and " + path.cond(c.Y) + ")"
	case *model.Or:
		return "(" + path.cond(c.X) + " or " + path.cond(c.Y) + ")"
	}
	panic(model.Unhandled{Case: c})
}

func (path identity) operand(x model.Operand) string {
	switch x := x.(type) {
	case *model.MemberRef, *model.InnerRef:
		return fmt.Sprint(slices.Concat([]*model.Member(path), model.PathOf(x)))
	case *model.ContextRef:
		return x.Var.Name
	case *model.Literal:
		return x.Value.String()
	case *model.Masked:
		return "(" + path.operand(x.X) + "&" + path.operand(x.Y) + ")"
	case *model.Arithmetic:
		return "(" + path.operand(x.X) + string(x.Op) + path.operand(x.Y) + ")"
	case *model.Select:
		return "(" + path.cond(x.When) + "?" + path.operand(x.Then) + ":" + path.operand(x.Else) + ")"
	case *model.Measure:
		return string(x.Function) + path.operand(x.Of)
	}
	panic(model.Unhandled{Case: x})
}

// ifSent returns what x gives for a field, or zero if the context leaves that out: it may hold anything then, and is not sent.
func (b resolver) ifSent(field, x model.Operand) model.Operand {
	var sent model.Cond
	for _, m := range model.PathOf(field) {
		if b.afterwards && !m.Computed {
			when, _ := sentInContexts(m.Owner.Items, m)
			sent = model.Both(sent, when)
		}
	}
	if sent == nil {
		return x
	}
	return model.NewSelect(sent, x, literalOf(0), b.forU64)
}

// withoutIfSent returns the field of an enum that ifSent has wrapped, whose members' names still apply, or else x.
func withoutIfSent(x model.Operand) model.Operand {
	if sent, ok := x.(*model.Select); ok && model.PathOf(sent.Then) != nil && model.RangeOf(sent.Else) == (model.Range{}) {
		if t := model.IntOf(sent.Then); t != nil && t.Enum != nil {
			return sent.Then
		}
	}
	return x
}

// sentInContexts returns the contexts in which some items may carry a member, or nil for all. It reports false if they never do.
func sentInContexts(items []model.Item, m *model.Member) (when model.Cond, carries bool) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Choice:
			when, carries = chosenInContexts(item, m)
		case *model.Sized, *model.Zlib, *model.Bits:
			when, carries = sentInContexts(contentsOf(item), m)
		case *model.Field, *model.Split, *model.Tail:
			carries = slices.Contains(model.Carried([]model.Item{item}), m)
		case *model.Const, *model.Pad, *model.Count:
		}
		if carries {
			break
		}
	}
	return when, carries
}

func chosenInContexts(c *model.Choice, m *model.Member) (when model.Cond, carries bool) {
	sure := 0
	for _, arm := range c.Arms {
		way, has := sentInContexts(arm.Items, m)
		if !has {
			continue
		}
		if way == nil {
			sure++
		}
		if c.ByContext {
			way = model.Both(cmp.Or(arm.When, c.Otherwise()), way)
		}
		if way == nil || sure == len(c.Arms) {
			return nil, true
		}
		if carries {
			way = &model.Or{X: when, Y: way}
		}
		when, carries = way, true
	}
	return when, carries
}

// contentsOf returns the items of a size, zlib or bits block, and otherwise nil.
func contentsOf(item model.Item) []model.Item {
	switch item := item.(type) {
	case *model.Sized:
		return item.Items
	case *model.Zlib:
		return item.Items
	case *model.Bits:
		return item.Items
	case *model.Field, *model.Const, *model.Pad, *model.Count, *model.Split, *model.Choice, *model.Tail:
	}
	return nil
}
