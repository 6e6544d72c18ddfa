package flat

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// A prefix, a count apart and a field that says `is: len(items)` are three spellings of one step.

func (c cursor) count(t *model.Int) *Step {
	s := c.number(Count, t)
	s.Variable = countVariable(t)
	return s
}

// counted says where a value or block gets its length.
func (c cursor) counted(user *Step, count *model.Count) {
	switch {
	case count.Formula != nil:
		user.From = logic.Formula{X: count.Formula, Scope: c.scope}
	case count.Apart:
		user.Count = c.counts[count]
		user.Count.Users = append(user.Count.Users, user)
	default:
		c.prefixed(user, count.Int)
	}
}

func (c cursor) prefixed(user *Step, t *model.Int) *Step {
	user.Count = c.add(c.count(t))
	user.Count.IsPrefix, user.Count.Users = true, []*Step{user}
	return user.Count
}

// computed makes a step that of a computed field, and returns where to add it.
func (c cursor) computed(s *Step, decl model.Decl, m *model.Member, is model.Operand) cursor {
	c = c.within(decl, "the computed field")
	c.outer.Computed, c.outer.Type = true, s.Type
	s.Kind, s.Role, s.Formula, s.Variable = Count, Computes, logic.Formula{X: is, Scope: c.scope}, c.variable(m, s.Type)
	return c
}

// Given returns the length of a value or block, or the tag of a union. Its X is nil if no number gives that.
func (s *Step) Given() logic.Formula {
	if s.Count != nil {
		return s.Count.Variable.Formula()
	}
	return s.From
}

// settleCounts finds the computed fields whose formula says only what a count or a tag leaves unsaid.
func (p *Program) settleCounts() {
	var computed []*Step
	byVariable := map[*logic.Variable][]*Step{}
	for _, s := range p.Steps {
		if s.Has(Computes) {
			computed, byVariable[s.Variable] = append(computed, s), append(byVariable[s.Variable], s)
		} else if ref, ok := s.From.X.(*model.MemberRef); ok && ref.Member.Computed {
			for _, count := range byVariable[s.From.Scope.Lookup(ref)] {
				if !count.Guard.excludes(s.Guard) {
					count.Users = append(count.Users, s)
				}
			}
		}
	}
	for _, s := range computed {
		switch {
		case readsTag(s.Formula.X):
			s.Role = Tags
		case s.measuresUsers():
			s.Role, s.Type = Measures, asCount(s.Type.(*model.Int))
		}
	}
}

// excludes reports whether two branches are in different arms of one choice.
func (g *Guard) excludes(other *Guard) bool {
	ours, theirs := g.Chain(), other.Chain()
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return ours[i].Choice == theirs[i].Choice
		}
	}
	return false
}

// readsTag reports whether the checker has made a formula, for a field that unions take their tag from.
func readsTag(x model.Operand) (reads bool) {
	model.Inspect(x, func(x model.Operand) {
		if measure, ok := x.(*model.Measure); ok {
			_, isUnion := model.TypeOf(measure.Of).(*model.Union)
			reads = reads || isUnion
		}
	}, nil)
	return reads
}

// measuresUsers reports whether a formula adds up the lengths of the first user in each branch, in any order.
func (s *Step) measuresUsers() bool {
	lengths, byContext := map[string]bool{}, false
	for i, user := range s.Users {
		if slices.ContainsFunc(s.Users[:i], func(earlier *Step) bool { return !earlier.Guard.excludes(user.Guard) }) {
			continue
		}
		if !user.Is(Value) || user.IsCall() {
			return false
		}
		lengths[user.length()] = true
		byContext = byContext || slices.ContainsFunc(user.Guard.Chain(), func(g *Guard) bool { return g.Choice.ByContext })
	}
	terms, count := map[string]bool{}, 0
	var add func(x model.Operand)
	add = func(x model.Operand) {
		term := x.String()
		switch x := x.(type) {
		case *model.Arithmetic:
			if isSum(x) && !lengths[term] {
				add(x.X)
				add(x.Y)
				return
			}
		case *model.Select: // the checker makes the length of a member zero in the contexts that leave it out
			if byContext && model.OnContextsAlone(x.When) && x.Else.String() == "0" {
				term = x.Then.String()
			}
		case *model.Measure, *model.MemberRef, *model.InnerRef, *model.ContextRef, *model.Literal, *model.Masked:
		}
		terms[term] = true
		count++
	}
	add(s.Formula.X)
	_, isInt := s.Type.(*model.Int)
	return isInt && count == len(lengths) && maps.Equal(terms, lengths)
}

func isSum(x *model.Arithmetic) bool {
	switch x.Op {
	case model.Add:
		return true
	case model.Subtract, model.Multiply, model.Divide, model.Remainder, model.BitAnd, model.BitOr, model.BitXor, model.ShiftLeft, model.ShiftRight:
	}
	return false
}

// length spells the formula for the count of a value.
func (s *Step) length() string {
	length := "len(" + s.Unit.Name + ")"
	text, isText := s.Type.(*model.Text)
	if !isText {
		return length
	}
	switch {
	case text.Nul && text.CountsBytes:
		return "(" + length + " + 1) * 2"
	case text.Nul:
		return length + " + 1"
	case text.CountsBytes:
		return length + " * 2"
	}
	return length
}

// asCount returns an integer type as the checker gives it to a count, which is never negative.
func asCount(t *model.Int) *model.Int {
	count := *t
	switch form := t.Form.(type) {
	case model.Varint:
		form.Scalar.Signed = form.Zigzag
		count.Form = form
	case model.Word, model.BitField, model.BitRange, model.Token, *model.Converted:
	}
	count.Member, count.Allowed = model.U64, t.Allowed.Intersect(model.U64.Range())
	return &count
}
