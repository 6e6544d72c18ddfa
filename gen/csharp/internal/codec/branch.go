package codec

import (
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// choose prints a choice as a switch or a chain of ifs. An arm for which isEmpty holds may be left out.
func (m *method) choose(c *model.Choice, refusal string, isEmpty func(*model.Arm) bool, body func(*model.Arm)) {
	m.Gap()
	defer m.Gap()
	if model.IntOf(c.Selector) != nil && c.Arms[0].When != nil {
		m.chooseBySwitch(c, refusal, body)
		return
	}
	branches := plan.BranchesOf(c, isEmpty)
	keyword := "if"
	for _, branch := range branches.Cases {
		m.Open("%s (%s)", keyword, m.condition(branch.When))
		body(branch.Arm)
		m.Close()
		keyword = "else if"
	}
	switch {
	case branches.Refuses:
		m.Open("else")
		m.Line(refusal)
		m.Close()
	case branches.Else == nil:
	case len(branches.Cases) == 0:
		body(branches.Else)
	default:
		m.Open("else")
		body(branches.Else)
		m.Close()
	}
}

func (m *method) chooseBySwitch(c *model.Choice, refusal string, body func(*model.Arm)) {
	m.Open("switch (%s)", m.operand(c.Selector))
	for _, arm := range c.Arms {
		for _, value := range arm.Values {
			m.Linef("case %s:", m.Literal(value))
		}
		if arm.When == nil {
			m.Line("default:")
		}
		m.Indented(func() {
			body(arm)
			m.Line("break;")
		})
	}
	if c.Refuses {
		m.Line("default:")
		m.Indented(func() { m.Line(refusal) })
	}
	m.Close()
}

// eachFrame prints a packet in its one frame, or a switch over its frames. Each must end in a return.
func (m *method) eachFrame(packet *model.Packet, refusal string, body func(*model.Header)) {
	if packet.Frame == nil {
		body(packet.Headers[0])
		return
	}
	choice := plan.FrameChoice(packet)
	m.Open("switch (%s)", m.operand(choice.Selector))
	for i, arm := range choice.Arms {
		m.Linef("case %s:", m.Literal(arm.Values[0]))
		m.Indented(func() { body(packet.Headers[i]) })
	}
	m.Line("default:")
	m.Indented(func() { m.Line(refusal) })
	m.Close()
}
