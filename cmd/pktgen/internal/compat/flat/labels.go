package flat

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// Label names a unit in a message. One of a frame stands bare, since the message starts by naming the frame.
func (u *Unit) Label() string {
	u = u.Declared()
	name, where := u.Owner.Name+"."+u.Name, " in "+u.Owner.Name
	if u.Frame != nil {
		name, where = u.Name, ""
	}
	switch {
	case u.Member != nil, u.Computed:
		return name
	case u.Name != "" && u.Name != "_":
		return fmt.Sprintf("%s (%s)", name, u.What)
	}
	return u.What + where
}

// OwnerLabel names what declares a unit, as the subject of a message.
func (u *Unit) OwnerLabel() string {
	if u.Frame != nil {
		return "it"
	}
	return u.Declared().Owner.Name
}

// Short names a unit among others of its record.
func (u *Unit) Short() string {
	if u.Member != nil || u.Computed {
		return u.Declared().Name
	}
	return u.What
}

// Label names a step in a message.
func (s *Step) Label() string {
	switch {
	case !s.Is(Count):
		return s.Unit.Label()
	case !s.IsPrefix:
		return s.Unit.Owner.Name + "." + s.Unit.Name
	case s.Has(Tags):
		return "the tag of " + s.Users[0].Type.(*model.Union).Name
	case s.Has(Flags):
		return "the flag of " + s.Unit.Label()
	}
	return "the count of " + s.Unit.Label()
}

// Spell says how a value or count lies on the wire.
func (s *Step) Spell() string {
	if s.Part != nil {
		return layout.Masks(s.Part, s.Word)
	}
	if !s.Is(Length) && !s.Has(Measures) {
		return Spell(s.Type)
	}
	return layout.CountType(&model.Count{Int: s.Type.(*model.Int)})
}

// Spell leaves out of a type what the checker has worked out, so that its author knows it.
func Spell(t model.Type) string {
	switch t := t.(type) {
	case *model.Bool:
		if t.Form == (model.BitField{Scalar: model.Scalar{Bits: 1}}) {
			return "bool"
		}
	case *model.Int:
		return spellInt(*t)
	case *model.Float:
		if t.Steps != nil && t.Steps.Origin == 0 && t.Steps.Allowed == t.Form.Range() && model.OrderOf(t.Form) == model.Big {
			return fmt.Sprintf("f%d (step %v, stored as %s)", t.Bits, t.Steps.Size, t.Form)
		}
	case *model.List:
		return strings.TrimSuffix(t.String(), t.Item.String()) + Spell(t.Item)
	case *model.Nullable:
		return strings.TrimSuffix(t.String(), t.Elem.String()) + Spell(t.Elem)
	case *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Map, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return t.String()
}

func spellInt(t model.Int) string {
	switch form := t.Form.(type) {
	case model.BitRange:
		t.Form = model.Word{Scalar: t.Member}
	case model.BitField:
		t.Form = model.Word{Scalar: form.Scalar} // so that u4 is a type's name, as u24 is
	case model.Word, model.Varint, model.Token, *model.Converted:
	}
	return t.String()
}
