package flat

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

func (c cursor) variable(m *model.Member, t model.Type) *logic.Variable {
	if m == nil {
		return nil
	}
	var values model.Range
	switch t := t.(type) {
	case *model.Int:
		values = t.Natural()
	case *model.Bool:
		values.Max = model.Uint(1)
	case *model.Text, *model.Bytes, *model.List:
		values = model.U32.Range()
	case *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return nil
	default:
		panic(model.Unhandled{Case: t})
	}
	if c.mayBeAbsent() {
		values = values.Union(model.Range{})
	}
	v := c.scope.Variables[m]
	if v == nil {
		v = &logic.Variable{Values: values}
		c.scope.Variables[m], c.Variables[c.prefix+m.Name] = v, v
	}
	v.Values = v.Values.Union(values)
	return v
}

// mayBeAbsent reports whether the current member, or one around it, is optional or nullable. Conditions then read it as zero.
func (c cursor) mayBeAbsent() bool {
	for u := c.outer; u != nil; u = u.Outer {
		if u.Member != nil && (u.Member.Optional || model.NotNull(u.Type) != u.Type) {
			return true
		}
	}
	return false
}

// countVariable returns the variable of a count that no formula of its own schema reads. One of the other schema may.
func countVariable(t model.Type) *logic.Variable {
	return &logic.Variable{Values: t.(*model.Int).Natural()}
}
