package binary

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// maxAbsences is the most absent members that the arms of a choice list between them. The number is
// arbitrary: in the arms they cost no test, but a wide switch would repeat each member in nearly every arm.
const maxAbsences = 64

// absence is members that are absent under the same condition.
type absence struct {
	when    model.Cond
	members []*model.Member
}

// absences returns the members to deal with after a switch, or nil if each arm is to deal with its own.
func absences(c *model.Choice) []absence {
	total := 0
	for _, arm := range c.Arms {
		total += len(arm.Absent)
	}
	if len(c.Arms) <= 2 || total <= maxAbsences {
		return nil
	}
	carriers := map[*model.Member][]int{}
	for i, arm := range c.Arms {
		for _, m := range model.Carried(arm.Items) {
			carriers[m] = append(carriers[m], i)
		}
	}
	var groups []absence
	index := map[string]int{}
	for _, m := range model.Carried([]model.Item{c}) {
		if len(carriers[m]) == len(c.Arms) {
			continue
		}
		key := fmt.Sprint(carriers[m])
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, absence{when: noneOf(c, carriers[m])})
		}
		groups[index[key]].members = append(groups[index[key]].members, m)
	}
	return groups
}

// noneOf returns the condition that a switch, whose cases exclude each other, has taken none of some arms.
func noneOf(c *model.Choice, arms []int) model.Cond {
	hasElse := c.Arms[arms[len(arms)-1]].When == nil
	var taken model.Cond // one of the arms or, if the else is among them, one of the others
	or := func(i int) {
		if taken == nil {
			taken = c.Arms[i].When
		} else {
			taken = &model.Or{X: taken, Y: c.Arms[i].When}
		}
	}
	if !hasElse {
		for _, i := range arms {
			or(i)
		}
		return model.Negate(taken)
	}
	for i := range c.Arms {
		if _, carries := slices.BinarySearch(arms, i); !carries {
			or(i)
		}
	}
	return taken
}

// isSet returns the condition that a member holds something other than a new variable does.
func (f *function) isSet(m *model.Member) *jen.Statement {
	if m.Optional {
		return f.has(m)().Op("||").Add(f.isNonZero(m))
	}
	return f.isNonZero(m)
}

func (f *function) anySet(members []*model.Member) *jen.Statement {
	if len(members) == 0 {
		return jen.False()
	}
	set := f.isSet(members[0])
	for _, m := range members[1:] {
		set.Op("||").Line().Add(f.isSet(m))
	}
	return set
}

func (f *function) isNonZero(m *model.Member) *jen.Statement {
	if r := model.RecordOf(m.Type); r != nil {
		return f.member(m)().Dot(f.codec.need(r, isSetMethod)).Call()
	}
	return spell.IsNonZero(m.Type, f.member(m))
}

// clearing returns statements that clear members, and keep the memory of their slices.
func (f *function) clearing(members []*model.Member) []jen.Code {
	var statements []jen.Code
	for _, m := range members {
		statements = append(statements, f.clearValue(m))
		if m.Optional {
			statements = append(statements, f.has(m)().Op("=").False())
		}
	}
	return statements
}

func (f *function) clearValue(m *model.Member) jen.Code {
	value := f.member(m)
	switch m.Type.(type) {
	case *model.Int, *model.Float:
		return value().Op("=").Lit(0)
	case *model.Bool:
		return value().Op("=").False()
	case *model.Text:
		return value().Op("=").Lit("")
	case *model.Bytes, *model.List:
		return value().Op("=").Add(value()).Index(jen.Empty(), jen.Lit(0))
	case *model.Struct, *model.Nested:
		return value().Dot(f.codec.need(model.RecordOf(m.Type), resetMethod)).Call()
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: m.Type})
}
