package model

import (
	"fmt"
	"strings"
)

// How tightly an operator binds, from the loosest on.
const (
	bindsSelect = iota
	bindsOr
	bindsBitOr
	bindsBitXor
	bindsBitAnd
	bindsShift
	bindsSum
	bindsProduct
	bindsWord
)

var bindings = map[ArithmeticOp]int{
	BitOr: bindsBitOr, BitXor: bindsBitXor, BitAnd: bindsBitAnd, ShiftLeft: bindsShift, ShiftRight: bindsShift,
	Add: bindsSum, Subtract: bindsSum, Multiply: bindsProduct, Divide: bindsProduct, Remainder: bindsProduct,
}

// grouped spells an operand, in parentheses if it binds less tightly than its place asks.
func grouped(x Operand, least int) string {
	binds := bindsWord
	switch x := x.(type) {
	case *Select:
		binds = bindsSelect
	case *Masked:
		binds = bindsBitAnd
	case *Arithmetic:
		binds = bindings[x.Op]
	case *MemberRef, *InnerRef, *ContextRef, *Literal, *Measure:
	}
	if binds < least {
		return "(" + x.String() + ")"
	}
	return x.String()
}

// term is grouped for a part of a formula, where a bare member of an enum could be taken for a field.
func term(x Operand, least int) string {
	if literal, ok := x.(*Literal); ok && literal.Member() != nil {
		return literal.Enum.Name + "." + literal.String()
	}
	return grouped(x, least)
}

func (c *Compare) String() string {
	return fmt.Sprintf("%s %s %s", grouped(c.X, bindsBitOr), c.Op, grouped(c.Y, bindsBitOr))
}

func (c *Truth) String() string { return c.X.String() }
func (c *Or) String() string    { return c.X.String() + " or " + c.Y.String() }

func (c *And) String() string {
	side := func(x Cond) string {
		if _, ok := x.(*Or); ok {
			return "(" + x.String() + ")"
		}
		return x.String()
	}
	return side(c.X) + " and " + side(c.Y)
}

func (c *Not) String() string {
	if _, ok := c.X.(*Truth); ok {
		return "not " + c.X.String()
	}
	return "not (" + c.X.String() + ")"
}

func (x *MemberRef) String() string  { return x.Member.Name }
func (x *InnerRef) String() string   { return strings.Join(Names(x.Path), ".") }
func (x *ContextRef) String() string { return x.Var.Name }
func (x *Masked) String() string     { return x.X.String() + " & " + x.Y.String() }
func (x *Measure) String() string    { return string(x.Function) + "(" + x.Of.String() + ")" }

func (x *Arithmetic) String() string {
	return term(x.X, bindings[x.Op]) + " " + string(x.Op) + " " + term(x.Y, bindings[x.Op]+1)
}

func (x *Select) String() string {
	if x.IsCondition() {
		return x.When.String()
	}
	return term(x.Then, bindsOr) + " if " + x.When.String() + " else " + term(x.Else, bindsSelect)
}

func (x *Literal) String() string {
	switch {
	case x.Version:
		return UnpackVersion(x.Value).String()
	case x.Member() != nil:
		return x.Member().Name
	case x.Hex && !x.Value.Negative():
		return fmt.Sprintf("0x%X", x.Value.Bits())
	}
	return x.Value.String()
}

// Member returns the enum member that the literal equals, or nil.
func (x *Literal) Member() *EnumMember {
	if x.Enum == nil {
		return nil
	}
	return x.Enum.ByValue(x.Value)
}
