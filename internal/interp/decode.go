package interp

import (
	"bytes"
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// decoder reads the items of one binary packet.
type decoder struct {
	place
	scope
	input
	bitInput
	leniency
	budget budget
	trace  func(Span)
	counts map[apart]model.Num
}

// input is the bytes that a decoder is in.
type input struct {
	b        []byte // the input, or an inflated block
	pos, end int
	bounded  bool // end comes from a stated length
	zlibAt   int  // the offset of the block that b was inflated from, or -1
}

func (c Codec) newDecoder(p *model.Packet, b []byte) *decoder {
	return &decoder{
		place: place{packet: p.Name, showSecrets: c.ShowSecrets}, scope: scope{context: c.Context}, input: newInput(b), leniency: leniency{strict: c.Strict},
		budget: newBudget(c.Schema), trace: c.Trace, counts: map[apart]model.Num{},
	}
}

func newInput(b []byte) input { return input{b: b, end: len(b), zlibAt: -1} }

func (in *input) left() int { return in.end - in.pos }

func (d *decoder) fail(kind Kind, offset int, format string, args ...any) *Error {
	if d.zlibAt >= 0 {
		offset = d.zlibAt
	}
	err := d.errorf(kind, offset, format, args...)
	err.withinBlock = d.bounded
	return err
}

func (d *decoder) failAt(name string, kind Kind, offset int, format string, args ...any) *Error {
	return d.within(name, func() *Error { return d.fail(kind, offset, format, args...) })
}

// take reads n bytes of the field that began at start.
func (d *decoder) take(start int, n uint64) ([]byte, *Error) {
	if n > uint64(d.left()) {
		return nil, d.fail(Truncated, start, "needs %s, with %d left", bytesWord(n), d.left())
	}
	d.pos += int(n)
	return d.b[d.pos-int(n) : d.pos], nil
}

// spend charges the budget for n things of the field that began at start.
func (d *decoder) spend(start int, n, cost uint64) *Error {
	if !d.budget.affords(n, cost) {
		return d.fail(BadValue, start, "%s", d.budget.exceeded())
	}
	return nil
}

// note traces the bytes from start up to here.
func (d *decoder) note(start int, text string) { d.noteSpan(start, text, false) }

// noteOpaque is note for bytes that no field explains.
func (d *decoder) noteOpaque(start int, text string) { d.noteSpan(start, text, true) }

func (d *decoder) noteSpan(start int, text string, opaque bool) {
	if d.trace != nil {
		end := d.pos
		if d.inBits && d.width == 0 {
			end = start
		}
		span := d.span(d.b, start, end, text)
		span.Inflated, span.Lenient, span.Opaque = d.zlibAt >= 0, d.forgiven, opaque
		if d.inBits && d.width >= 0 {
			span.InBits, span.Order, span.Width = true, d.order, d.width
			span.Bit = 8*(d.pos-start) - d.spare - d.width
		}
		d.trace(span)
	}
	d.forgiven, d.width = "", -1
}

func (d *decoder) noteValue(start int, t model.Type, v model.Value) {
	if d.trace != nil {
		d.note(start, string(AppendValue(nil, t, v)))
	}
}

// finish deals with the bytes after the last field of a packet or block.
func (d *decoder) finish(ignore bool) *Error {
	if d.left() == 0 {
		return nil
	}
	if !ignore {
		return d.fail(TrailingBytes, d.pos, "%s after the last field", bytesWord(d.left()))
	}
	start := d.pos
	d.pos = d.end
	d.noteOpaque(start, "ignored")
	return nil
}

// bound runs read with a nearer end.
func (d *decoder) bound(end int, read func() *Error) *Error {
	outerEnd, outerBounded := d.end, d.bounded
	d.end, d.bounded = end, true
	err := read()
	d.end, d.bounded = outerEnd, outerBounded
	return err
}

// record opens a new value of r while read fills it in.
func (d *decoder) record(r *model.Record, read func() *Error) (*model.StructValue, *Error) {
	if err := d.spend(d.here(), uint64(len(r.Members)+len(r.Computed)), slotCost); err != nil {
		return nil, err
	}
	value := model.NewStruct(r)
	defer d.pop()
	if !d.push(r, value) {
		return nil, d.fail(BadValue, d.here(), "%s", tooDeep(r))
	}
	return value, read()
}

// named reads an item that has a name in paths, and that may be lenient by itself.
func (d *decoder) named(name string, lenient model.Leniency, read func() *Error) *Error {
	defer d.setLenient(d.setLenient(d.lenient || lenient))
	return d.within(name, read)
}

func (d *decoder) items(items []model.Item) *Error {
	for _, item := range items {
		if err := d.item(item); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) item(item model.Item) *Error {
	start := d.here()
	switch item := item.(type) {
	case *model.Field:
		defer d.setLenient(d.setLenient(d.lenient || item.Lenient))
		return d.withinMember(item.Name, item.Member, item.Type, func() *Error {
			value, err := d.value(item.Type)
			d.set(item.Member, value)
			return err
		})
	case *model.Const:
		return d.named(item.Name, item.Lenient, func() *Error { return d.constant(item) })
	case *model.Pad:
		return d.named(item.Name, item.Lenient, func() *Error { return d.padding(item) })
	case *model.Count:
		return d.named(item.Name, item.Lenient, func() *Error {
			n, err := d.readCount(item)
			if err == nil {
				d.counts[d.apart(item)] = n
				d.noteValue(start, item.Int, n)
			}
			return err
		})
	case *model.Split:
		return d.split(item)
	case *model.Choice:
		arm := d.env().Take(item)
		if arm == nil {
			return d.failAt(item.Name, BadValue, start, "%s", d.noArm(item, d.showSecrets))
		}
		return d.items(arm.Items)
	case *model.Sized:
		return d.sized(item)
	case *model.Zlib:
		return d.zlib(item)
	case *model.Bits:
		return d.bitsBlock(item)
	case *model.Tail:
		for _, field := range item.Fields {
			if d.left() == 0 {
				break
			}
			if err := d.item(field); err != nil {
				return err
			}
		}
		return nil
	default:
		panic(model.Unhandled{Case: item})
	}
}

func (d *decoder) padding(pad *model.Pad) *Error {
	start := d.pos
	if !d.cutOff(leftOut) {
		if _, err := d.take(start, uint64(pad.Size)); err != nil {
			return err
		}
	}
	d.note(start, "padding")
	return nil
}

func (d *decoder) constant(c *model.Const) *Error {
	if model.ExtentOf(c.Type) != nil {
		d.spare = 0
	}
	start := d.here()
	if !d.numberCutOff(model.NumberForm(c.Type)) {
		if err := d.match(c); err != nil {
			return err
		}
	}
	if n, ok := c.Value.(model.Num); ok && !n.Negative() {
		d.note(start, fmt.Sprintf("0x%0*X", 2*len(c.Bytes), n.Bits()))
	} else {
		d.noteValue(start, c.Type, c.Value)
	}
	return nil
}

// match reads a constant's bytes. Those of a varint may be padded.
func (d *decoder) match(c *model.Const) *Error {
	start := d.here()
	if form := model.NumberForm(c.Type); model.IsBitForm(form) {
		found, err := d.number(model.BitField{Scalar: model.Scalar{Bits: model.Width(form)}})
		if err == nil && found != c.Bits {
			return d.fail(BadValue, start, "expected 0x%X, found 0x%X", c.Bits, found)
		}
		return err
	}
	var got []byte
	var err *Error
	if form, ok := c.Varint(); ok {
		var bits uint64
		bits, err = d.varint(form)
		got = appendNumber(nil, form, bits)
	} else {
		got, err = d.take(start, uint64(len(c.Bytes)))
	}
	if err == nil && !bytes.Equal(got, c.Bytes) {
		return d.fail(BadValue, start, "expected % X, found % X", c.Bytes, d.b[start:d.pos])
	}
	return err
}

func (d *decoder) split(s *model.Split) *Error {
	start := d.pos
	if d.cutOff(leftOut) {
		d.zeroParts(s)
		return nil
	}
	if trace := d.trace; trace != nil && !d.showSecrets && s.HoldsSecret() {
		d.trace = func(span Span) {
			span.Bytes = nil // each part lists the whole word
			trace(span)
		}
		defer func() { d.trace = trace }()
	}
	var word uint64
	err := d.within(s.Parts[0].Name, func() (err *Error) {
		word, err = d.number(s.Form)
		return err
	})
	for i := 0; err == nil && i < len(s.Parts); i++ {
		part := s.Parts[i]
		err = d.withinMember(part.Name, part.Member, part.Type, func() *Error { return d.part(part, part.Extract(word), start) })
	}
	return err
}

func (d *decoder) part(part *model.Part, bits uint64, start int) *Error {
	switch {
	case part.Const != nil:
		if bits != *part.Const {
			return d.fail(BadValue, start, "expected 0x%X, found 0x%X", *part.Const, bits)
		}
		d.note(start, fmt.Sprintf("0x%X", bits))
	case part.Type == nil:
		d.note(start, "padding")
	case part.Count != nil:
		d.setPart(part, countOf(part.Count, bits), start)
	default:
		value, err := d.fromBits(part.Type, bits, start)
		if err != nil {
			return err
		}
		d.setPart(part, value, start)
		return d.spend(start, 1, valueCost)
	}
	return nil
}

func (d *decoder) setPart(part *model.Part, value model.Value, start int) {
	if part.Count != nil {
		d.counts[d.apart(part.Count)] = value.(model.Num)
	} else {
		d.set(part.Member, value)
	}
	d.noteValue(start, part.Type, value)
}
