package interp

import "github.com/pktgen/pktgen/internal/model"

// scope holds the value of each record that a walk is inside. Records are never recursive, so each has one.
type scope struct {
	context model.Context
	values  map[*model.Record]*model.StructValue
}

func newScope(context model.Context) scope {
	return scope{context, map[*model.Record]*model.StructValue{}}
}

func (s scope) get(m *model.Member) model.Value    { return s.values[m.Owner].Members[m.Index] }
func (s scope) set(m *model.Member, v model.Value) { s.values[m.Owner].Members[m.Index] = v }

func (s scope) getOrDefault(m *model.Member) model.Value {
	if v := s.get(m); v != nil {
		return v
	}
	return m.DefaultValue()
}

func (s scope) env() model.Env {
	return model.Env{Context: s.context, Member: func(m *model.Member) model.Num { return model.NumOf(s.get(m)) }}
}

// noArm says why a choice is refused.
func (s scope) noArm(c *model.Choice) string {
	if c.Selector == nil {
		return "there is no layout unless " + c.Arms[0].When.String()
	}
	value := *c.Arms[0].Values[0]
	value.Value = s.env().Value(c.Selector)
	return "there is no layout for " + value.String()
}
