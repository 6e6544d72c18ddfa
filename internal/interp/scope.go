package interp

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// scope holds the records that a walk is inside, the outermost first.
type scope struct {
	context  model.Context
	open     []openRecord
	anyDepth bool
}

type openRecord struct {
	record *model.Record
	value  *model.StructValue
	level  int // in its cycle, from 1

	computed []model.Value // of the record's Computed
}

// apart is a count that lies apart, in one of the open records. In a tree the same count is open at several levels.
type apart struct {
	count *model.Count
	depth int
}

func (s *scope) apart(c *model.Count) apart { return apart{c, len(s.open)} }

// push enters a record, and reports whether its cycle allows that level. Call pop either way.
func (s *scope) push(r *model.Record, v *model.StructValue) bool {
	level := 1
	if n := len(s.open); n > 0 && s.open[n-1].record.Deepens(r) {
		level += s.open[n-1].level
	}
	s.open = append(s.open, openRecord{r, v, level, make([]model.Value, len(r.Computed))})
	return r.Cycle == nil || s.anyDepth || level <= r.Cycle.MaxDepth
}

func (s *scope) pop() { s.open = s.open[:len(s.open)-1] }

func tooDeep(r *model.Record) string {
	return fmt.Sprintf("%s is nested deeper than its maxDepth of %d", r.Name, r.Cycle.MaxDepth)
}

// slot finds a member in the innermost record that has it.
func (s *scope) slot(m *model.Member) *model.Value {
	for _, open := range slices.Backward(s.open) {
		if open.record == m.Owner && m.Computed {
			return &open.computed[slices.Index(m.Owner.Computed, m)]
		}
		if open.record == m.Owner {
			return &open.value.Members[m.Index]
		}
	}
	panic(model.Unhandled{Case: m})
}

func (s *scope) get(m *model.Member) model.Value    { return *s.slot(m) }
func (s *scope) set(m *model.Member, v model.Value) { *s.slot(m) = v }

func (s *scope) getOrDefault(m *model.Member) model.Value {
	if v := s.get(m); v != nil {
		return v
	}
	zero := m.DefaultValue()
	if _, isList := zero.(model.ListValue); isList && m.Measured {
		return model.ListValue{}
	}
	if _, isBytes := zero.(model.BytesValue); isBytes && m.Measured {
		return model.BytesValue{}
	}
	return zero
}

func (s *scope) env() model.Env {
	return model.Env{Context: s.context, Whole: s.get, Member: func(m *model.Member) model.Num { return model.NumOf(s.get(m)) }}
}

// noArm says why a choice is refused.
func (s *scope) noArm(c *model.Choice, showSecrets bool) string {
	if s.env().Fails(c) {
		return c.Unworkable()
	}
	if c.Selector == nil {
		return "there is no layout unless " + c.Arms[0].When.String()
	}
	if model.IsSecret(c.Selector) && !showSecrets {
		return "there is no layout for its value"
	}
	value := *c.Arms[0].Values[0]
	value.Value = s.env().Value(c.Selector)
	return "there is no layout for " + value.String()
}
