package lower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Condition lowers a condition that stands in no function. It reads every member from a Self that has no record.
func Condition(c model.Cond) Expr { return scope{self: Self{}}.condition(c) }

func (s scope) condition(c model.Cond) Expr {
	switch c := c.(type) {
	case *model.Truth:
		return s.operand(c.X, Bool)
	case *model.Not:
		return Negate(s.condition(c.X))
	case *model.And:
		return Binary{"&&", s.condition(c.X), s.condition(c.Y)}
	case *model.Or:
		return Binary{"||", s.condition(c.X), s.condition(c.Y)}
	case *model.Compare:
		x := s.operand(c.X, Type{})
		y := s.operand(c.Y, x.Type())
		if c.Widen != nil {
			x, y = As(x, integer(*c.Widen)), As(y, integer(*c.Widen))
		}
		return Binary{string(c.Op), x, y}
	}
	panic(model.Unhandled{Case: c})
}

// operand lowers an operand. A literal has the type of what it stands beside.
func (s scope) operand(x model.Operand, beside Type) Expr {
	switch x := x.(type) {
	case *model.MemberRef:
		return orZero(s.newest(s.member(x.Member)))
	case *model.InnerRef:
		value := s.member(x.Path[0])
		for _, m := range x.Path[1:] {
			value = Member{value, m}
		}
		return orZero(s.newest(value))
	case *model.ContextRef:
		return Context{x.Var}
	case *model.Masked:
		value := s.operand(x.X, beside)
		return Binary{"&", value, s.operand(x.Y, value.Type())}
	case *model.Literal:
		return Const{Literal: *x, Of: beside}
	case *model.Arithmetic:
		return s.arithmetic(x)
	case *model.Select:
		return s.selection(x)
	case *model.Measure:
		return s.measure(x)
	}
	panic(model.Unhandled{Case: x})
}

func orZero(value Expr) Expr {
	if nullable, ok := value.Type().Model.(*model.Nullable); ok {
		return apply(OrZero, TypeOf(nullable.Elem), value)
	}
	return value
}

func (s scope) newest(member Expr) Expr {
	if len(s.news) == 0 {
		return member
	}
	return cmp.Or(s.news[Spell(member)], member)
}

// branch returns a choice whose arms are what build gives. The position is for a value that has no arm.
func (s scope) branch(c *model.Choice, at Expr, build func(*model.Arm) []Op) *If {
	op := &If{}
	if c.Selector != nil {
		op.Subject = s.operand(c.Selector, Type{})
	}
	for _, arm := range c.Arms {
		if arm.When == nil {
			op.Else = build(arm)
			continue
		}
		taken := Case{When: s.condition(arm.When), Body: build(arm)}
		for _, value := range arm.Values {
			taken.Values = append(taken.Values, s.operand(value, op.Subject.Type()))
		}
		op.Cases = append(op.Cases, taken)
	}
	if c.Refuses {
		op.Else = do(&Refuse{Problem: NoLayout{c, op.Subject}, Site: s.at(c.Name).site(at)})
	}
	return op
}

// eachRead calls visit for each member that a decoder reads again at an item, and the members that lead to it.
func eachRead(item model.Item, visit func(path []*model.Member)) {
	read := func(x model.Operand) {
		if path := model.PathOf(x); path != nil {
			visit(path)
		}
	}
	inspect := func(x model.Operand) { model.Inspect(x, read, nil) }
	switch item := item.(type) {
	case *model.Choice:
		model.InspectCond(item.Arms[0].When, read, nil) // the other arms read the same
	case *model.Field:
		if item.Is == nil {
			model.Formulas(item, inspect)
		}
	case *model.Sized, *model.Zlib:
		model.Formulas(item, inspect)
	case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Bits, *model.Tail:
	}
}

// choose is branch, with what absent gives for the members that the arm does not carry.
func (s scope) choose(c *model.Choice, at Expr, build func(arm *model.Arm, absent []Op) []Op, absent func([]*model.Member) []Op) []Op {
	var checks []Op
	if fault := s.conditionFault(c.Arms[0].When); fault != nil {
		checks = s.at(c.Name).refuse(fault, Bad{c.Unworkable()}, at)
	}
	return append(checks, s.takeArm(c, at, build, absent)...)
}

func (s scope) takeArm(c *model.Choice, at Expr, build func(arm *model.Arm, absent []Op) []Op, absent func([]*model.Member) []Op) []Op {
	afterwards := absences(c)
	op := s.branch(c, at, func(arm *model.Arm) []Op {
		if afterwards != nil {
			return build(arm, nil)
		}
		return build(arm, absent(arm.Absent))
	})
	if len(op.Cases) == 0 {
		return op.Else
	}
	if len(op.Cases) == 1 && c.Refuses {
		refusal := op.Else[0].(*Refuse)
		refusal.When = Negate(op.Cases[0].When)
		return append(op.Else, op.Cases[0].Body...)
	}
	ops := do(op)
	for _, group := range afterwards {
		ops = append(ops, when(s.condition(group.when), absent(group.members))...)
	}
	return ops
}

// eachFrame returns what build gives for the one header of a packet, or else a switch on the subject.
func eachFrame(p *model.Packet, subject Expr, value func(*model.Header) Expr, build func(*model.Header) []Op, otherwise ...Op) []Op {
	if p.Frame == nil {
		return build(p.Headers[0])
	}
	op := &If{Subject: subject, Else: otherwise}
	for _, h := range p.Headers {
		if body := build(h); len(body) > 0 || otherwise != nil {
			op.Cases = append(op.Cases, Case{When: Binary{"==", subject, value(h)}, Values: []Expr{value(h)}, Body: body})
		}
	}
	if len(op.Cases) == 0 {
		return nil
	}
	return do(op)
}

// byFrameMember is eachFrame for the header that the packet's frame member names.
func (s scope) byFrameMember(p *model.Packet, build func(*model.Header) []Op, otherwise ...Op) []Op {
	return eachFrame(p, Member{s.self, p.Frame}, FrameValue, build, otherwise...)
}

// FrameValue returns the value of the frame member that names a header.
func FrameValue(h *model.Header) Expr {
	t := TypeOf(h.Packet.Frame.Type)
	return Const{Literal: model.Literal{Value: h.FrameValue(), Enum: t.Enum()}, Of: t}
}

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
