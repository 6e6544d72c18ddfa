package interp

import (
	"bytes"
	"compress/zlib"

	"github.com/pktgen/pktgen/internal/model"
)

// encoder writes the items of one binary packet.
type encoder struct {
	place
	scope
	b     []byte
	slots map[*model.Count]slot
}

// slot is the room left for a count, which is filled in once it is known.
type slot struct {
	offset, size int
	order        model.Endian
	part         *model.Part // if the count shares its word
}

func (c Codec) encodeBinary(m Message) ([]byte, *Error) {
	e := &encoder{place: place{packet: m.Packet.Name}, scope: newScope(c.Context), slots: map[*model.Count]slot{}}
	header, err := e.framed(m.Packet, m.Value)
	if err == nil && header.Contested {
		if _, err = c.winner(m.Packet, []*model.Header{header}, e.b); err != nil {
			err.Kind, err.Offset, err.Path = BadValue, -1, ""
			if header.CatchAll() {
				err.Path = header.Opcode.Name
			}
		}
	}
	return e.b, err
}

// EncodeValue returns the bytes of one binary value, which must not need a count that lies apart.
func EncodeValue(t model.Type, v model.Value) ([]byte, *Error) {
	e := &encoder{scope: newScope(nil), slots: map[*model.Count]slot{}}
	err := e.value(t, v)
	return e.b, err
}

// framed writes a header and its body, and returns the header that it chose.
func (e *encoder) framed(p *model.Packet, value *model.StructValue) (*model.Header, *Error) {
	e.values[p.Record] = value
	h, start := p.Headers[0], len(e.b)
	if p.Frame != nil {
		index := model.NumOf(e.get(p.Frame)).Bits()
		if index >= uint64(len(p.Headers)) {
			return nil, e.refuseAt(p.Frame.Name, "there is no frame %d", index)
		}
		h = p.Headers[index]
	}
	for _, field := range h.Fields {
		if err := e.item(field.Item); err != nil {
			return nil, err
		}
	}
	if err := e.items(p.Items); err != nil || h.Length == nil {
		return h, err
	}
	return h, e.within(h.Length.Name, func() *Error { return e.fill(h.Length.Count(), len(e.b)-start) })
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
		return e.within(item.Name, func() *Error { return e.value(item.Type, e.getOrDefault(item.Member)) })
	case *model.Const:
		e.b = append(e.b, item.Bytes...)
	case *model.Pad:
		e.zeros(item.Size)
	case *model.Count:
		e.reserve(item)
	case *model.Split:
		return e.split(item)
	case *model.Choice:
		return e.choice(item)
	case *model.Sized:
		e.reservePrefix(item.Count)
		start := len(e.b)
		if err := e.items(item.Items); err != nil {
			return err
		}
		return e.within(item.Name, func() *Error { return e.fill(item.Count, len(e.b)-start) })
	case *model.Zlib:
		return e.zlib(item)
	case *model.Tail:
		return e.tail(item)
	}
	return nil
}

func (e *encoder) zeros(n int) { e.b = append(e.b, make([]byte, n)...) }

func (e *encoder) reserve(c *model.Count) {
	e.slots[c] = slot{offset: len(e.b), size: c.Int.Wire.Bytes(), order: c.Int.Endian}
	e.zeros(c.Int.Wire.Bytes())
}

func (e *encoder) reservePrefix(c *model.Count) {
	if !c.Apart {
		e.reserve(c)
	}
}

// countBits returns a length as its count holds it on the wire.
func (e *encoder) countBits(c *model.Count, length int) (uint64, *Error) {
	n := model.Signed(int64(length))
	if !c.Int.Allowed.Has(n) {
		return 0, e.refuse("a length of %d is outside %s", length, c.Int.Allowed)
	}
	return n.Plus(c.Int.Offset).Bits(), nil
}

func (e *encoder) fill(c *model.Count, length int) *Error {
	bits, err := e.countBits(c, length)
	if err == nil {
		e.fillBits(c, bits)
	}
	return err
}

func (e *encoder) fillBits(c *model.Count, bits uint64) {
	s := e.slots[c]
	room := e.b[s.offset : s.offset+s.size]
	if s.part != nil {
		bits = s.order.Read(room) | s.part.Place(bits)
	}
	s.order.Append(room[:0], bits, s.size)
}

func (e *encoder) split(s *model.Split) *Error {
	var word uint64
	for _, part := range s.Parts {
		switch {
		case part.Const != nil:
			word |= part.Place(*part.Const)
		case part.Count != nil:
			e.slots[part.Count] = slot{len(e.b), s.Word.Bytes(), s.Endian, part}
		case part.Member != nil:
			e.enter(part.Name)
			bits, err := e.bits(part.Type, e.getOrDefault(part.Member))
			e.leave()
			if err != nil {
				return err
			}
			word |= part.Place(bits)
		}
	}
	e.b = s.Endian.Append(e.b, word, s.Word.Bytes())
	return nil
}

func (e *encoder) choice(c *model.Choice) *Error {
	arm := e.env().Take(c)
	if arm == nil {
		return e.refuseAt(c.Name, "%s", e.noArm(c))
	}
	for _, member := range arm.Absent {
		if !member.IsZero(e.get(member)) {
			return e.refuseAt(member.Name, "it has a value, but with this %s it is not sent", c.Name)
		}
	}
	return e.items(arm.Items)
}

func (e *encoder) tail(t *model.Tail) *Error {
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
	blockStart := len(e.b)
	e.reservePrefix(block.Count)
	start := len(e.b)
	if err := e.items(block.Items); err != nil {
		return err
	}
	plain := e.b[start:]
	if len(plain) > block.Max {
		return e.refuseAt(block.Name, "the block has %s; the limit is %d", bytesWord(len(plain)), block.Max)
	}
	if err := e.within(block.Name, func() *Error { return e.fill(block.Count, len(plain)) }); err != nil {
		return err
	}
	if block.OmitEmpty && len(plain) == 0 {
		e.b = e.b[:blockStart]
		return nil
	}
	var stream bytes.Buffer
	writer := zlib.NewWriter(&stream)
	_, _ = writer.Write(plain) // a Buffer does not fail
	_ = writer.Close()
	e.b = append(e.b[:start], stream.Bytes()...)
	return nil
}
