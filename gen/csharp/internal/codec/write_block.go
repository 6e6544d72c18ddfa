package codec

import (
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

func (m *writeMethod) choice(c *model.Choice) {
	m.flush()
	m.about(c.Name)
	mustBeUnset := func(arm *model.Arm) []*model.Member {
		if c.ByContext {
			return nil
		}
		return arm.Absent
	}
	isEmpty := func(arm *model.Arm) bool { return len(arm.Items)+len(mustBeUnset(arm)) == 0 }
	m.choose(c, m.refusal("w.NoLayout()"), isEmpty, func(arm *model.Arm) {
		for _, absent := range mustBeUnset(arm) {
			m.about(absent.Name)
			m.refuseIf(m.isSet("value", absent), cs.Call("w.Unsent", cs.String(c.Name)))
		}
		m.scope(func() { m.items(arm.Items) })
	})
}

// block writes a block with its count, whose range is limit's, and returns the local that holds where the items start.
func (m *writeMethod) block(name string, c *model.Count, limit *model.Int, items []model.Item) string {
	m.Gap()
	if !c.Apart {
		m.reserve(c, name+"Size")
	}
	start := m.position(name, "Start")
	m.items(items)
	m.flush()
	m.about(name)
	m.fill(c, m.checkedCount(limit, m.measured("at - "+start)))
	return start
}

func (m *writeMethod) zlib(block *model.Zlib) {
	start := m.block(block.Name, block.Count, plan.InflatedCount(block), block.Items)
	compress := cs.Call("w.Compress", start, "at")
	switch {
	case !block.OmitEmpty:
		m.Linef("at = %s;", compress)
	case block.Count.Apart:
		m.Linef("at = at > %s ? %s : at;", start, compress)
	default:
		m.Linef("at = at > %s ? %s : %s;", start, compress, m.slots[block.Count].at)
	}
	m.Gap()
}

func (m *writeMethod) tail(t *model.Tail) {
	m.flush()
	for i, field := range t.Fields {
		m.about(field.Name)
		m.Gap()
		m.Open("if (value.%s)", m.Has(field.Member))
		if i > 0 {
			before := t.Fields[i-1]
			m.require("!value."+m.Has(before.Member), "it cannot be sent without "+before.Name+", which comes before it")
		}
		m.scope(func() { m.item(field) })
		m.Close()
		m.Open("else")
		for _, member := range model.Carried([]model.Item{field}) {
			m.about(member.Name)
			m.refuseIf(m.hasValue(m.member(member), member.Type), cs.Call("w.Unsent", cs.String(m.Has(field.Member))))
		}
		m.Close()
		m.Gap()
	}
}
