package interp

import (
	"bytes"
	"compress/zlib"
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// encoder writes the items of one binary packet.
type encoder struct {
	place
	scope
	draft
	order  model.Endian // of the innermost bits block
	faults Faults
	slots  map[apart]slot
}

// slot is the place of a count that is written before it is known.
type slot struct {
	*hole
	word *model.Split // nil unless the count is a part of it
	part *model.Part
	bits *bitNumber // in place of the hole, in a bits block
}

// EncodeValue returns the bytes of one binary value, which must not need a count that lies apart.
func EncodeValue(t model.Type, v model.Value) ([]byte, *Error) {
	e := &encoder{slots: map[apart]slot{}}
	err := e.value(t, v)
	return e.bytes(), err
}

// record opens a value of r while write writes it.
func (e *encoder) record(r *model.Record, value *model.StructValue, write func() *Error) *Error {
	defer e.pop()
	if !e.push(r, value) {
		return e.refuse("%s", tooDeep(r))
	}
	return write()
}

// aside returns what write writes, and leaves the draft as it was.
func (e *encoder) aside(write func() *Error) ([]byte, *Error) {
	outer := e.draft
	e.draft = draft{}
	err := write()
	written := e.bytes()
	e.draft = outer
	return written, err
}

// block returns the bytes of items whose size is needed before they are written.
func (e *encoder) block(items []model.Item) ([]byte, *Error) {
	contents, err := e.aside(func() *Error { return e.items(items) })
	return e.faults.edited(contents), err
}

func (e *encoder) items(items []model.Item) *Error {
	for _, item := range items {
		if err := e.item(item); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) item(item model.Item) *Error {
	switch item := item.(type) {
	case *model.Field:
		return e.withinMember(item.Name, item.Member, item.Type, func() *Error {
			value, err := e.valueOf(item.Member, item.Type, item.Is)
			if err != nil {
				return err
			}
			return e.value(item.Type, value)
		})
	case *model.Const:
		if form, ok := item.Varint(); ok {
			return e.number(item.Type, item.Value, form)
		}
		if form := model.NumberForm(item.Type); model.IsBitForm(form) {
			return e.number(item.Type, item.Value, form)
		}
		e.write(item.Bytes)
	case *model.Pad:
		e.write(make([]byte, item.Size))
	case *model.Count:
		if model.IsBitForm(item.Int.Form) {
			e.slots[e.apart(item)] = slot{bits: e.putBits(item.Int.Form, 0)}
		} else {
			e.slots[e.apart(item)] = slot{hole: e.reserve()}
		}
	case *model.Bits:
		return e.inBlock(item.Order, func() *Error { return e.items(item.Items) })
	case *model.Split:
		return e.split(item)
	case *model.Choice:
		return e.choice(item)
	case *model.Sized:
		return e.sized(item)
	case *model.Zlib:
		return e.zlib(item)
	case *model.Tail:
		return e.optionalFields(item)
	default:
		panic(model.Unhandled{Case: item})
	}
	return nil
}

// countBits returns a length as its count holds it on the wire.
func (e *encoder) countBits(c *model.Count, length int) (uint64, *Error) {
	n := model.Signed(int64(length))
	if c.Int == e.faults.Exceed {
		n = model.Outside(c.Int).(model.Num)
	} else if !c.Int.Allowed.Has(n) {
		return 0, e.refuse("a length of %d is outside %s", length, c.Int.Allowed)
	}
	bits := n.Plus(c.Int.Offset).Bits()
	return bits, e.unsendable(c.Int.Form, bits)
}

// count writes a length: here if its count is a prefix, and otherwise in the slot that was left for it.
func (e *encoder) count(c *model.Count, length int) *Error {
	if c.Formula != nil {
		return e.matchCount(c, length)
	}
	bits, err := e.countBits(c, length)
	if err == nil {
		e.writeCount(c, bits)
	}
	return err
}

func (e *encoder) writeCount(c *model.Count, bits uint64) {
	switch s := e.slots[e.apart(c)]; {
	case s.bits != nil:
		s.bits.bits = model.BitsOf(c.Int.Form, bits)
	case s.hole == nil: // a prefix
		e.put(c.Int.Form, bits)
	case s.word == nil:
		s.bytes = e.faults.appendNumber(nil, c.Int.Form, bits)
	default:
		others := s.word.Form.Endian.Read(s.bytes) &^ s.part.Place(math.MaxUint64)
		s.bytes = appendNumber(nil, s.word.Form, others|s.part.Place(bits))
	}
}

func (e *encoder) sized(block *model.Sized) *Error {
	contents, err := e.block(block.Items)
	if err == nil {
		err = e.within(block.Name, func() *Error { return e.count(block.Count, len(contents)) })
	}
	e.write(contents)
	return err
}

func (e *encoder) split(s *model.Split) *Error {
	var word uint64
	room := e.reserve()
	for _, part := range s.Parts {
		switch {
		case part.Const != nil:
			word |= part.Place(*part.Const)
		case part.Count != nil:
			e.slots[e.apart(part.Count)] = slot{hole: room, word: s, part: part}
		case part.Member != nil:
			err := e.withinMember(part.Name, part.Member, part.Type, func() *Error {
				value, err := e.valueOf(part.Member, part.Type, part.Is)
				if err != nil {
					return err
				}
				bits, err := e.bits(part.Type, value, e.faults)
				word |= part.Place(bits)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	room.bytes = appendNumber(nil, s.Form, word)
	return nil
}

func (e *encoder) choice(c *model.Choice) *Error {
	arm := e.env().Take(c)
	if arm == nil {
		return e.refuseAt(c.Name, "%s", e.noArm(c, e.showSecrets))
	}
	for _, member := range arm.Absent {
		if !c.ByContext && !member.IsZero(e.get(member)) {
			return e.refuseAt(member.Name, "it has a value, but with this %s it is not sent", c.Name)
		}
	}
	return e.items(arm.Items)
}

func (e *encoder) optionalFields(t *model.Tail) *Error {
	var missing *model.Field
	for _, field := range t.Fields {
		switch {
		case e.get(field.Member) == nil:
			if missing == nil {
				missing = field
			}
		case missing != nil:
			return e.refuseAt(field.Name, "it cannot be sent without %s, which comes before it", missing.Name)
		default:
			if err := e.item(field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *encoder) zlib(block *model.Zlib) *Error {
	plain, err := e.block(block.Items)
	if err != nil {
		return err
	}
	if len(plain) > block.Max {
		return e.refuseAt(block.Name, "the block has %s; the limit is %d", bytesWord(len(plain)), block.Max)
	}
	prefix, err := e.aside(func() *Error {
		return e.within(block.Name, func() *Error { return e.count(block.Count, len(plain)) })
	})
	if err != nil || block.OmitEmpty && len(plain) == 0 {
		return err
	}
	stream := bytes.NewBuffer(prefix)
	writer := zlib.NewWriter(stream)
	_, _ = writer.Write(plain) // a Buffer does not fail
	_ = writer.Close()
	e.write(stream.Bytes())
	return nil
}
