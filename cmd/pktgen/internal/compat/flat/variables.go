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
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return nil
	default:
		panic(model.Unhandled{Case: t})
	}
	if c.mayBeAbsent() && !values.Has(model.Num{}) {
		values = hull(values, model.Range{})
	}
	v := c.scope.Variables[m]
	if v == nil {
		v = &logic.Variable{Values: values}
		c.scope.Variables[m], c.Variables[c.prefix+m.Name] = v, v
	}
	v.Values = hull(v.Values, values)
	return v
}

// mayBeAbsent reports whether the current member, or one around it, is optional. Conditions then read it as zero.
func (c cursor) mayBeAbsent() bool {
	for u := c.outer; u != nil; u = u.Outer {
		if u.Member != nil && u.Member.Optional {
			return true
		}
	}
	return false
}

func hull(a, b model.Range) model.Range {
	if b.Min.Cmp(a.Min) < 0 {
		a.Min = b.Min
	}
	if b.Max.Cmp(a.Max) > 0 {
		a.Max = b.Max
	}
	return a
}
