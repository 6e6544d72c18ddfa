package flat

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// IsCall reports whether a step is a union, or a struct that holds itself through a nullable value.
// In place, the first would multiply and the second never end. So their structs are programs of their own.
func (s *Step) IsCall() bool {
	_, isUnion := s.Type.(*model.Union)
	return isUnion || model.RecordOf(s.Type) != nil
}

func (c cursor) union(t *model.Union) {
	s := &Step{Kind: Value, Type: t, Recursive: c.deepens(t)}
	if t.From != nil {
		s.From = logic.Formula{X: t.From, Scope: c.scope}
	} else {
		c.prefixed(s, t.Tag).Role = Tags
	}
	c.add(s)
}

// FlagPath returns the path under which a packet has the variable that is 0 if a value is null.
func FlagPath(value string) string { return value + "?" }

// nullable adds the same steps as a bool and an `if` do.
func (c cursor) nullable(t *model.Nullable, m *model.Member) {
	flag, path := c.add(c.number(Count, t.Flag)), FlagPath(c.outer.Path)
	if c.Variables[path] == nil {
		c.Variables[path] = &logic.Variable{Values: model.Holdable(t.Flag)}
	}
	flag.Role, flag.IsPrefix, flag.Variable = Flags, true, c.Variables[path]

	isSet := flag.Variable.Formula()
	isSet.X.(*model.MemberRef).Member.Name = c.outer.Name + " is not null"
	choice := &model.Choice{Decl: c.outer.Decl, Arms: []*model.Arm{{When: &model.Truth{X: isSet.X}}}}
	c.guard, c.recurs = &Guard{c.guard, choice, choice.Arms[0], isSet.Scope, c.owner, true}, c.deepens(t)
	test := c.add(&Step{Kind: Test})
	c.value(t.Elem, m)
	test.Target, c.to.End = len(c.to.Steps), c.to.End|test.Phases
}
