package model

import (
	"fmt"
	"slices"
)

// Converted is a number that is sent as other numbers, which formulas work out from it and back. Those are its *digits*.
// A pointer to it is the form. It stands wherever a Varint can, and takes at least one byte.
//
// An encoder works out the digits and, unless the form is Proven, refuses a value that they would not give back. A decoder
// reads them strictly, and refuses those for which Value fails or is outside Values. It takes any others, even if
// an encoder would write different ones; but a constant, and so an opcode, is its bytes.
//
// A fault has the path of the number, without a digit's name. Its offset is the digit's if that has a wrong
// value, or is cut off in a form that is not [Converted.IsFlat], and otherwise the number's.
type Converted struct {
	Decl
	Scalar Scalar // unsigned unless a value is negative
	Values Range
	// Wire has one member, the value, which only the Is of its items read. They are computed *Field items whose
	// form is a Word or a Varint, *Const of the same, *Split and *Choice. A digit that is not sent is zero.
	// In a header, none is a Varint.
	Wire  *Record
	Value Operand // reads only digits
	// Proven says that the checker has tried every value, so that an encoder need check no digit and no formula.
	Proven bool
}

func (*Converted) isForm() {}

func (c *Converted) Holds() Scalar  { return c.Scalar }
func (c *Converted) Range() Range   { return c.Values }
func (c *Converted) Size() Size     { return c.Wire.Size }
func (c *Converted) String() string { return c.Name }

// ConvertedOf returns a form if it is converted, and otherwise nil.
func ConvertedOf(form Form) *Converted {
	switch form := form.(type) {
	case *Converted:
		return form
	case Word, Varint, BitField, BitRange, Token:
	}
	return nil
}

// IsFlat reports whether every digit is always sent, and in the same bytes.
func (c *Converted) IsFlat() bool {
	return c.Wire.Size.Fixed() && !slices.ContainsFunc(c.Wire.Items, func(item Item) bool {
		_, isChoice := item.(*Choice)
		return isChoice
	})
}

// Unsendable is what every target says after a value for which the formulas are wrong.
func (c *Converted) Unsendable() string {
	return " cannot be sent: the formulas of " + c.Name + " do not give it back"
}

// Fault says why the formulas are wrong for a value, or returns "" if they give it back.
func (c *Converted) Fault(value Num) string {
	t := trial{wire: c.Wire, digits: make([]Num, len(c.Wire.Computed))}
	t.Member = func(m *Member) Num {
		if i := slices.Index(c.Wire.Computed, m); i >= 0 {
			return t.digits[i]
		}
		return value
	}
	if fault := t.items(c.Wire.Items); fault != "" {
		return fault
	}
	switch back, ok := t.Work(c.Value); {
	case !ok:
		return Unworkable(c.Value)
	case back != value:
		return fmt.Sprintf("it is sent as %s, and that is read as %s", t.spellDigits(), back)
	}
	return ""
}

// trial works out the digits of one value.
type trial struct {
	Env
	wire   *Record
	digits []Num
}

func (t *trial) items(items []Item) (fault string) {
	for i := 0; i < len(items) && fault == ""; i++ {
		switch item := items[i].(type) {
		case *Field:
			fault = t.digit(item.Member, item.Type, item.Is)
		case *Split:
			for j := 0; j < len(item.Parts) && fault == ""; j++ {
				if part := item.Parts[j]; part.Member != nil {
					fault = t.digit(part.Member, part.Type, part.Is)
				}
			}
		case *Choice:
			if arm := t.Take(item); arm != nil {
				fault = t.items(arm.Items)
			} else if fault = "there is no layout for " + t.spellDigits(); t.Fails(item) {
				fault = item.Unworkable()
			}
		case *Const:
		case *Pad, *Count, *Sized, *Zlib, *Bits, *Tail:
			panic(Unhandled{item})
		}
	}
	return fault
}

func (t *trial) digit(m *Member, sentAs Type, is Operand) string {
	n, ok := t.Work(is)
	if !ok {
		return Unworkable(is)
	}
	if integer, isInt := sentAs.(*Int); !Holdable(sentAs).Has(n) || isInt && !integer.Takes(n) {
		return fmt.Sprintf("%s would be %s, which does not fit its type, %s", m.Name, n, sentAs)
	}
	t.digits[slices.Index(t.wire.Computed, m)] = n
	return ""
}

func (t *trial) spellDigits() (text string) {
	for i, m := range t.wire.Computed {
		if i > 0 {
			text += ", "
		}
		text += m.Name + " " + t.digits[i].String()
	}
	return text
}

// Holdable returns the numbers that an encoder takes for an *Int, or for a *Bool that a formula gives.
func Holdable(t Type) Range {
	if integer, ok := t.(*Int); ok {
		return integer.Allowed
	}
	return Range{Max: Uint(1)}
}
