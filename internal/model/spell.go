package model

import (
	"fmt"
	"strconv"
	"strings"
)

// spell writes a type's name and those options that are not empty.
func spell(name string, options ...string) string {
	var given []string
	for _, option := range options {
		if option != "" {
			given = append(given, option)
		}
	}
	if len(given) == 0 {
		return name
	}
	return name + " (" + strings.Join(given, ", ") + ")"
}

func when(condition bool, format string, args ...any) string {
	if !condition {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

func (e Endian) option() string { return when(e == Little, "little-endian") }

func orderOption(form Form) string { return OrderOf(form).option() }

func (t *Int) String() string {
	name := t.Member.String()
	if t.Enum != nil {
		name = t.Enum.Name
	}
	stored := t.Form.String() != t.Member.String()
	switch form := t.Form.(type) {
	case Word:
		if t.Enum == nil && form.Scalar.Storage() == t.Member { // as u24, a type's name
			name, stored = form.String(), false
		}
	case *Converted:
		if t.Enum == nil && form.Scalar.Bits == t.Member.Bits {
			name, stored = form.Name, false
		}
	case Varint, BitField, BitRange, Token:
	}
	natural := t.Natural()
	return spell(name,
		when(stored, "stored as %s", t.Form),
		when(!stored && t.Enum != nil, "%s", t.Form),
		orderOption(t.Form),
		when(t.Offset != 0, "offset %d", t.Offset),
		when(t.Allowed.Min != natural.Min, "min %s", t.Allowed.Min),
		when(t.Allowed.Max != natural.Max, "max %s", t.Allowed.Max))
}

func (t *Bool) String() string {
	return spell("bool", when(t.Form.String() != U8.String(), "stored as %s", t.Form), orderOption(t.Form))
}

func (t *Float) String() string {
	options := []string{orderOption(t.Form)}
	if steps := t.Steps; steps != nil {
		return spell(fmt.Sprint("f", t.Bits), fmt.Sprint("step ", steps.Size, when(steps.Origin != 0, " from %v", steps.Origin)), "stored as "+t.Form.String(), options[0],
			"min "+t.SpellLimit(*t.Min), "max "+t.SpellLimit(*t.Max), when(steps.Clamp, "clamped"))
	}
	if t.Min != nil {
		options = append(options, fmt.Sprint("min ", *t.Min))
	}
	if t.Max != nil {
		options = append(options, fmt.Sprint("max ", *t.Max))
	}
	return spell(fmt.Sprint("f", t.Bits), options...)
}

// SpellLimit writes a value in the fewest digits that a float of this width needs.
func (t *Float) SpellLimit(f float64) string { return strconv.FormatFloat(f, 'g', -1, t.Bits) }

// SpellLimits says between which limits a float lies. It has at least one.
func (t *Float) SpellLimits() string {
	switch {
	case t.Min == nil:
		return "at most " + t.SpellLimit(*t.Max)
	case t.Max == nil:
		return "at least " + t.SpellLimit(*t.Min)
	}
	return t.SpellLimit(*t.Min) + " to " + t.SpellLimit(*t.Max)
}

func (t *Text) String() string {
	switch t.Extent.Kind {
	case SelfDescribing:
		return "string"
	case Terminated:
		if t.NulTerminated() {
			return spell(t.Charset.String(), "NUL-terminated")
		}
	case Fixed, Counted, ToEnd:
	}
	return spell(t.Charset.String(), t.Extent.String(), when(t.CountsBytes, "in bytes"), when(t.Nul, "with a NUL"))
}

// NulTerminated reports whether one zero code unit ends the text.
func (t *Text) NulTerminated() bool {
	return len(t.Extent.Terminator) == t.Charset.Unit() && Big.Read(t.Extent.Terminator) == 0
}

func (t *Bytes) String() string { return spell("bytes", t.Extent.String()) }

func (t *List) String() string {
	isUnusualArray := t.Array && t.Extent.String() == "" // a binary schema's lists are arrays unless they say otherwise
	return spell("list", t.Extent.String(), when(t.Packed, "packed"), when(t.BitOrder == Little, "lowest bit first"), when(isUnusualArray, "array")) + " of " + t.Item.String()
}

func (t *Struct) String() string   { return t.Record.Name }
func (t *Nested) String() string   { return "packet " + t.Packet.Name }
func (t *Map) String() string      { return "map from " + t.Key.String() + " to " + t.Value.String() }
func (t *Nullable) String() string { return "nullable " + t.Elem.String() }

func (*Timestamp) String() string { return "timestamp" }
func (t *GUID) String() string    { return spell("guid", t.Order.option()) }

func (t *Union) String() string { return spell(t.Name, when(t.From != nil, "tag %s", t.From)) }
func (*Any) String() string     { return "any" }

func (e Extent) String() string {
	switch e.Kind {
	case Fixed:
		return fmt.Sprint("count ", e.N)
	case Counted:
		text := "count " + e.Count.String()
		for _, sentinel := range e.Sentinels {
			text += fmt.Sprintf(", 0x%X for %s", sentinel.Wire.Bits(), sentinel.Member.Name)
		}
		return text
	case ToEnd:
		return "until the end"
	case Terminated:
		return fmt.Sprintf("until % X", e.Terminator)
	case SelfDescribing:
	}
	return ""
}

// String returns the field's name or the formula if the count is apart, and otherwise the prefix's type.
func (c *Count) String() string {
	if c.Apart {
		return c.Name
	}
	if c.Int.Form == (Varint{Scalar: U32}) && c.Int.Offset == 0 && c.Int.Allowed == U32.Range() {
		return "varint"
	}
	prefix := *c.Int
	prefix.Member = prefix.Form.Holds()
	prefix.Allowed = prefix.Allowed.Intersect(prefix.Member.Range())
	return prefix.String()
}
