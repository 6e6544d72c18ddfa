package interp

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// work returns a formula's result, or else says why it has none.
func (s *scope) work(x model.Operand) (n model.Num, fault string) {
	n, ok := s.env().Work(x)
	if !ok {
		return n, model.Unworkable(x)
	}
	return n, ""
}

// computedCount returns a count that a formula gives, for what begins at start.
func (d *decoder) computedCount(c *model.Count, start int) (uint64, *Error) {
	n, fault := d.work(c.Formula)
	if least := c.Int.Allowed.Min; fault == "" && n.Cmp(least) < 0 {
		fault = fmt.Sprintf("`%s` is %s, and the length must be at least %s", c.Formula, d.spellResult(c.Formula, n), least)
	}
	if fault != "" {
		return 0, d.fail(BadValue, start, "%s", fault)
	}
	return n.Bits(), nil
}

func (p *place) spellResult(x model.Operand, n model.Num) string {
	if model.IsSecret(x) && !p.showSecrets {
		return model.SecretResult
	}
	return n.String()
}

// matchCount refuses a length that a count's formula does not give.
func (e *encoder) matchCount(c *model.Count, length int) *Error {
	switch n, fault := e.work(c.Formula); {
	case fault != "":
		return e.refuse("%s", fault)
	case n != model.Signed(int64(length)):
		return e.refuse("its length must be `%s`, which is %s, not %d", c.Formula, e.spellResult(c.Formula, n), length)
	}
	return nil
}

// valueOf returns what is sent for a member as the type t. It works out a computed one.
func (e *encoder) valueOf(m *model.Member, t model.Type, is model.Operand) (model.Value, *Error) {
	if is == nil {
		return e.getOrDefault(m), nil
	}
	n, fault := e.work(is)
	if held := model.Holdable(t); fault == "" && !held.Has(n) {
		fault = fmt.Sprintf("`%s` is %s, which is outside %s", is, e.spellResult(is, n), held)
	}
	if fault != "" {
		return nil, e.refuse("%s", fault)
	}
	var value model.Value = n
	if _, isBool := t.(*model.Bool); isBool {
		value = model.BoolValue(!n.IsZero())
	}
	e.set(m, value)
	return value, nil
}

// After returns the context that follows a packet. The value is as a decoder gives it, or as an encoder takes it.
func (c Codec) After(m Message) (model.Context, error) {
	if len(m.Packet.Sets) == 0 {
		return c.Context, nil
	}
	s, after := scope{context: c.Context}, slices.Clone(c.Context)
	s.push(m.Packet.Record, m.Value)
	for _, set := range m.Packet.Sets {
		n, fault := s.work(set.To)
		if fault == "" && !set.Var.Range().Has(n) {
			fault = fmt.Sprint("it would set ", set.Var.Name, " to ", n, set.Var.Unsettable())
		}
		if fault != "" {
			return c.Context, &Error{Kind: BadValue, Packet: m.Packet.Name, Offset: -1, Detail: fault}
		}
		after[set.Var.Index] = n
	}
	return after, nil
}
