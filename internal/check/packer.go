package check

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// packer copies items into the forms that they have in a bits block, and leaves out those that have none.
type packer struct {
	*checker
	use    *blockUse // or nil, for the fields that are written in the block
	counts map[*model.Count]*model.Count
	fields map[*model.Field]*model.Field
}

// blockUse is why a struct's fields are in a block: because of a field at pos.
type blockUse struct {
	words string
	pos   diag.Pos
	// inDoubt says that the field itself may be the mistake, so that one error is enough.
	inDoubt, refused bool
}

func usedAt(r *model.Record, pos diag.Pos) *blockUse {
	return &blockUse{words: r.Name + " is in one", pos: pos}
}

func (c *checker) newPacker(use *blockUse) packer {
	return packer{c, use, map[*model.Count]*model.Count{}, map[*model.Field]*model.Field{}}
}

func (p packer) refuse(pos diag.Pos, what, remedy string) {
	switch use := p.use; {
	case use == nil:
		p.errorf(pos, "a `bits` block cannot hold %s; %s", what, remedy)
	case !use.inDoubt:
		p.errorf(pos, "a `bits` block cannot hold %s, and %s on %v; %s", what, use.words, diag.Related(use.pos), remedy)
	case !use.refused:
		use.refused = true
		p.errorf(use.pos, "%s, and a `bits` block cannot hold %s, as on %v; use whole bytes, or else %s", use.words, what, diag.Related(pos), remedy)
	}
}

func (p packer) items(items []model.Item) (packed []model.Item) {
	for _, item := range items {
		if item = p.item(item); item != nil {
			packed = append(packed, item)
		}
	}
	return packed
}

func (p packer) item(item model.Item) model.Item {
	switch item := item.(type) {
	case *model.Field:
		field := *item
		if field.Type = p.value(item.Type, item.Pos); field.Type != nil {
			p.fields[item] = &field
			return &field
		}
	case *model.Const:
		return p.constant(*item)
	case *model.Count:
		if p.counts[item] = p.count(*item); p.counts[item] != nil {
			return p.counts[item]
		}
	case *model.Choice:
		choice := *item
		choice.Arms = nil
		for _, arm := range item.Arms {
			packed := *arm
			packed.Items = p.items(arm.Items)
			choice.Arms = append(choice.Arms, &packed)
		}
		return &choice
	case *model.Bits:
		return &model.Bits{Decl: item.Decl, Order: item.Order, Items: p.items(item.Items)}
	case *model.Pad:
		p.refuse(item.Pos, "`pad`, which counts bytes", "write spare bits as `_: {type: u3, const: 0}`, or as a field that takes whatever is sent")
	case *model.Split:
		p.refuse(item.Pos, "a split word", "give each part its own width, such as u3")
	case *model.Sized:
		p.refuse(item.Pos, "a `size` block", "put the `bits` block inside that")
	case *model.Zlib:
		p.refuse(item.Pos, "a `zlib` block", "put the `bits` block inside that")
	case *model.Tail:
		p.refuse(item.Fields[0].Pos, "an optional field", "send a bool and use `if`, since the zeros that fill the last byte would look like the field")
	}
	return nil
}

func (p packer) constant(c model.Const) model.Item {
	if extent := model.ExtentOf(c.Type); extent != nil && extent.IsCounted() {
		p.refuse(c.Pos, "a constant with a count", "give the count a constant of its own")
		return nil
	}
	if c.Type = p.value(c.Type, c.Pos); c.Type == nil {
		return nil
	}
	if form := model.NumberForm(c.Type); form != nil {
		number := model.NumOf(c.Value)
		if integer, ok := c.Type.(*model.Int); ok {
			number = number.Plus(integer.Offset)
		} else if float, ok := c.Value.(model.FloatValue); ok {
			number = model.Uint(uint64(float))
		}
		c.Bytes, c.Bits = nil, model.BitsOf(form, number.Bits())
	}
	return &c
}

func (p packer) count(c model.Count) *model.Count {
	t := p.value(c.Int, c.Pos)
	if t == nil {
		return nil
	}
	c.Int = t.(*model.Int)
	return &c
}

// value returns nil after an error.
func (p packer) value(t model.Type, pos diag.Pos) model.Type {
	said := p.spellings[t]
	if said.ordered {
		p.refuse(pos, "a field with `endian`", "leave that out, since the block gives the order of all its bits")
		return nil
	}
	var packed model.Type
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		if packed = p.number(t, said, pos); packed != nil {
			p.spellings[packed] = spelling{stored: true, near: said.near} // so that packing it again changes nothing
		}
	case *model.Text:
		if text := *t; p.extent(&text.Extent, pos) {
			packed = &text
		}
	case *model.Bytes:
		if data := *t; p.extent(&data.Extent, pos) {
			packed = &data
		}
	case *model.List:
		list := t.Unpacked()
		if !list.Extent.IsFixed() && !list.Extent.IsCounted() {
			p.refuse(pos, "a list with `until`", "give it a `count`")
		} else if list.Item = p.value(t.Item, pos); list.Item != nil && p.extent(&list.Extent, pos) {
			packed = list
		}
	case *model.Struct:
		packed = &model.Struct{Record: t.Record, InBits: true}
	case *model.Nested:
		p.refuse(pos, "a packet", "use a struct")
	case *model.Nullable:
		if elem := p.value(t.Elem, pos); elem != nil {
			packed = &model.Nullable{Elem: elem, Flag: p.value(t.Flag, pos).(*model.Bool)}
		}
	case *model.Union:
		packed = p.union(*t, pos)
	case *model.GUID:
		packed = t
	case *model.Map, *model.Timestamp, *model.Any:
		panic(model.Unhandled{Case: t})
	}
	return packed
}

func (p packer) union(t model.Union, pos diag.Pos) model.Type {
	if t.InBits = true; t.Tag != nil {
		tag := p.value(t.Tag, pos)
		if tag == nil {
			return nil
		}
		t.Tag = tag.(*model.Int)
	}
	return &t
}

func (p packer) extent(e *model.Extent, pos diag.Pos) bool {
	switch {
	case len(e.Sentinels) > 0:
		p.refuse(pos, "a `sentinel`", "send a bool, which takes one bit, and use `if`")
		return false
	case !e.IsCounted():
		return true
	case !e.Count.Apart:
		e.Count = p.count(*e.Count)
	default:
		if packed, isInside := p.counts[e.Count]; isInside {
			e.Count = packed
		}
	}
	return e.Count != nil
}

func (p packer) number(t model.Type, said spelling, pos diag.Pos) model.Type {
	var form model.Form
	switch outside := model.NumberForm(t).(type) {
	case model.Word:
		form = model.BitField{Scalar: outside.Scalar}
	case model.BitField, model.BitRange:
		form = outside
	case model.Varint:
		p.refuse(pos, "a varint", "give the number a `max`, or a width such as u12")
		return nil
	case *model.Converted:
		p.refuse(pos, outside.Name+", which is sent in whole bytes", "use a field with `is` for each of its parts")
		return nil
	case model.Token:
		panic(model.Unhandled{Case: outside})
	}
	switch t := t.(type) {
	case *model.Bool:
		if !said.stored {
			form = model.BitField{Scalar: model.Scalar{Bits: 1}}
		}
		return &model.Bool{Form: form}
	case *model.Float:
		float := *t
		if float.Form = form; t.Steps != nil && !said.stored {
			float.Form = fewestBits(model.I64, t.Steps.Allowed)
		}
		return &float
	case *model.Int:
		integer := *t
		if integer.Form = form; !said.stored && (said.limited || t.Closed()) {
			integer.Allowed = t.Allowed.Intersect(namedRange(t))
			integer.Form, integer.Offset = fewestBits(t.Member, integer.Allowed), 0
		}
		return &integer
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// namedRange returns a range that has zero and all the values of a closed enum, or else all of the type.
func namedRange(t *model.Int) (named model.Range) {
	switch {
	case !t.Closed():
		return t.Member.Range()
	case t.Enum.Flags:
		return model.Range{Max: model.Uint(t.Enum.NamedBits())}
	}
	values := []model.Num{{}}
	for _, m := range t.Enum.Members {
		values = append(values, m.Value)
	}
	return model.Range{Min: slices.MinFunc(values, model.Num.Cmp), Max: slices.MaxFunc(values, model.Num.Cmp)}
}

func fewestBits(inCode model.Scalar, values model.Range) model.Form {
	width := bits.Len64(values.Span())
	if values.Min.IsZero() && width > 0 {
		return model.BitField{Scalar: model.Scalar{Bits: width}}
	}
	return model.BitRange{Scalar: inCode, Min: values.Min, Bits: width}
}
