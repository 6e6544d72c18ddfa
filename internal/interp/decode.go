package interp

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// decoder reads the items of one binary packet.
type decoder struct {
	place
	scope
	trace  func(Span)
	counts map[*model.Count]uint64 // those read apart from their extent

	b        []byte // the input, or an inflated block
	pos, end int
	bounded  bool // end comes from a stated length
	zlibAt   int  // the offset of the block that b was inflated from, or -1
}

func (c Codec) newDecoder(p *model.Packet, b []byte) *decoder {
	return &decoder{
		place: place{packet: p.Name}, scope: newScope(c.Context), trace: c.Trace,
		counts: map[*model.Count]uint64{}, b: b, end: len(b), zlibAt: -1,
	}
}

func (d *decoder) left() int { return d.end - d.pos }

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

// note traces the bytes from start up to here.
func (d *decoder) note(start int, text string) {
	if d.trace != nil {
		d.trace(Span{d.path(), start, d.pos - start, d.b[start:d.pos], text, d.zlibAt >= 0})
	}
}

func (d *decoder) noteValue(start int, t model.Type, v model.Value) {
	if d.trace != nil {
		d.note(start, string(AppendValue(nil, t, v)))
	}
}

// whole reads a packet that must take all of the input.
func (d *decoder) whole(h *model.Header) (*model.StructValue, *Error) {
	value, err := d.framed(h)
	switch {
	case err != nil || d.left() == 0:
		return value, err
	case h.Length != nil:
		return nil, d.failAt(h.Length.Name, TrailingBytes, d.pos, "%s beyond the stated length", bytesWord(d.left()))
	}
	return value, d.finish(h.Packet.IgnoreTrailing)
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
	d.note(start, "ignored")
	return nil
}

// framed reads a header and its body.
func (d *decoder) framed(h *model.Header) (*model.StructValue, *Error) {
	p, start := h.Packet, d.pos
	value := model.NewStruct(p.Record)
	d.values[p.Record] = value
	if p.Frame != nil {
		d.set(p.Frame, model.Signed(int64(slices.Index(p.Headers, h))))
	}
	for _, field := range h.Fields {
		if err := d.item(field.Item); err != nil {
			if field == h.Opcode && err.Kind == BadValue && len(d.steps) == 0 {
				err.Kind = UnknownOpcode
			}
			return nil, err
		}
	}
	if h.Length == nil {
		return value, d.items(p.Items)
	}
	length, err := d.statedLength(h, start)
	if err != nil {
		return nil, err
	}
	if length > d.end-start {
		return nil, d.failAt(h.Length.Name, Truncated, start+h.Length.Offset, "says %s, but there are %d", bytesWord(length), d.end-start)
	}
	return value, d.bound(start+length, func() *Error {
		if err := d.items(p.Items); err != nil {
			return err
		}
		return d.finish(p.IgnoreTrailing)
	})
}

// statedLength returns what the length field says in the header that begins at start.
func (d *decoder) statedLength(h *model.Header, start int) (int, *Error) {
	field, t := h.Length, h.Length.Count().Int
	at := start + field.Offset
	if at+field.Size > d.end {
		return 0, d.failAt(field.Name, Truncated, at, "the input ends inside the header")
	}
	length := model.Uint(t.Endian.Read(d.b[at : at+field.Size])).Plus(-t.Offset)
	if !(model.Range{Min: model.Signed(int64(h.Size)), Max: model.Uint(model.Unbounded)}).Has(length) {
		return 0, d.failAt(field.Name, BadValue, at, "%s cannot be the length of a packet whose header has %s", length, bytesWord(h.Size))
	}
	return int(length.Int64()), nil
}

// bound runs read with a nearer end.
func (d *decoder) bound(end int, read func() *Error) *Error {
	outerEnd, outerBounded := d.end, d.bounded
	d.end, d.bounded = end, true
	err := read()
	d.end, d.bounded = outerEnd, outerBounded
	return err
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
	start := d.pos
	switch item := item.(type) {
	case *model.Field:
		return d.within(item.Name, func() *Error {
			value, err := d.value(item.Type)
			d.set(item.Member, value)
			return err
		})
	case *model.Const:
		return d.within(item.Name, func() *Error { return d.constant(item) })
	case *model.Pad:
		return d.within(item.Name, func() *Error {
			_, err := d.take(start, uint64(item.Size))
			if err == nil {
				d.note(start, "padding")
			}
			return err
		})
	case *model.Count:
		return d.within(item.Name, func() (err *Error) {
			d.counts[item], err = d.readCount(item)
			return err
		})
	case *model.Split:
		return d.split(item)
	case *model.Choice:
		arm := d.env().Take(item)
		if arm == nil {
			return d.failAt(item.Name, BadValue, start, "%s", d.noArm(item))
		}
		return d.items(arm.Items)
	case *model.Sized:
		return d.sized(item)
	case *model.Zlib:
		return d.zlib(item)
	case *model.Tail:
		for _, field := range item.Fields {
			if d.left() == 0 {
				break
			}
			if err := d.item(field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) constant(c *model.Const) *Error {
	start := d.pos
	got, err := d.take(start, uint64(len(c.Bytes)))
	if err != nil {
		return err
	}
	if !bytes.Equal(got, c.Bytes) {
		return d.fail(BadValue, start, "expected % X, found % X", c.Bytes, got)
	}
	if n, ok := c.Value.(model.Num); ok && !n.Negative() {
		d.note(start, fmt.Sprintf("0x%0*X", 2*len(got), n.Bits()))
	} else {
		d.noteValue(start, c.Type, c.Value)
	}
	return nil
}

func (d *decoder) split(s *model.Split) *Error {
	start := d.pos
	var word uint64
	err := d.within(s.Parts[0].Name, func() (err *Error) {
		word, err = d.word(s.Word, s.Endian)
		return err
	})
	for i := 0; err == nil && i < len(s.Parts); i++ {
		part := s.Parts[i]
		err = d.within(part.Name, func() *Error { return d.part(part, part.Extract(word), start) })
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
	default:
		value, err := d.fromBits(part.Type, bits, start)
		if err != nil {
			return err
		}
		if part.Count != nil {
			d.counts[part.Count] = value.(model.Num).Bits()
		} else {
			d.set(part.Member, value)
		}
		d.noteValue(start, part.Type, value)
	}
	return nil
}

// count returns a count that was read earlier, or reads a prefix.
func (d *decoder) count(c *model.Count) (uint64, *Error) {
	if c.Apart {
		return d.counts[c], nil
	}
	return d.readCount(c)
}

func (d *decoder) readCount(c *model.Count) (uint64, *Error) {
	start := d.pos
	word, err := d.word(c.Int.Wire, c.Int.Endian)
	if err != nil {
		return 0, err
	}
	n, err := d.fromBits(c.Int, word, start)
	if err != nil {
		return 0, err
	}
	if c.Name == "" {
		d.note(start, fmt.Sprint("count ", n))
	} else {
		d.noteValue(start, c.Int, n)
	}
	return n.(model.Num).Bits(), nil
}

func (d *decoder) sized(block *model.Sized) *Error {
	start := d.pos
	var size uint64
	err := d.within(block.Name, func() (err *Error) {
		if size, err = d.count(block.Count); err == nil && size > uint64(d.left()) {
			err = d.fail(Truncated, start, "the block needs %s, with %d left", bytesWord(size), d.left())
		}
		return err
	})
	if err != nil {
		return err
	}
	return d.bound(d.pos+int(size), func() *Error { return d.block(block.Name, block.Items) })
}

// block reads items that must use all the bytes that are left.
func (d *decoder) block(name string, items []model.Item) *Error {
	if err := d.items(items); err != nil {
		return err
	}
	return d.within(name, func() *Error { return d.finish(false) })
}

func (d *decoder) zlib(block *model.Zlib) *Error {
	start := d.pos
	var plain []byte
	err := d.within(block.Name, func() *Error {
		if block.OmitEmpty && d.left() == 0 && d.counts[block.Count] == 0 {
			return nil
		}
		size, err := d.count(block.Count)
		if err != nil {
			return err
		}
		if size > uint64(block.Max) {
			return d.fail(BadValue, start, "the block would inflate to %s; the limit is %d", bytesWord(size), block.Max)
		}
		stream := d.pos
		var damage error
		if plain, damage = inflate(d.b[stream:d.end], int(size)); damage != nil {
			return d.fail(BadValue, start, "%v", damage)
		}
		d.pos = d.end
		d.note(stream, "zlib stream of "+bytesWord(size))
		return nil
	})
	if err != nil {
		return err
	}
	inner := *d
	inner.b, inner.pos, inner.end, inner.bounded, inner.zlibAt = plain, 0, len(plain), true, start
	return inner.block(block.Name, block.Items)
}

// presetDictionary is a flag in a zlib header. The library lets an empty dictionary pass, and other targets do not.
const presetDictionary = 0x20

func inflate(stream []byte, size int) ([]byte, error) {
	source := bytes.NewReader(stream)
	reader, err := zlib.NewReader(source)
	var plain []byte
	if err == nil {
		plain, err = io.ReadAll(io.LimitReader(reader, int64(size)+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the zlib stream is damaged: %w", err)
	case stream[1]&presetDictionary != 0:
		return nil, errors.New("the zlib stream needs a preset dictionary")
	case len(plain) != size:
		return nil, fmt.Errorf("the zlib stream does not inflate to the stated %s", bytesWord(size))
	case source.Len() > 0:
		return nil, errors.New("bytes follow the zlib stream")
	}
	return plain, nil
}
