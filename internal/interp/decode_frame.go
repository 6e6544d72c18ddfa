package interp

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// whole reads a packet that must take all of the input.
func (d *decoder) whole(h *model.Header) (*model.StructValue, *Error) {
	if most := h.Packet.MaxSize; most > 0 && len(d.b) > most {
		return nil, d.fail(BadValue, 0, "%s", tooLarge(len(d.b), most))
	}
	value, err := d.framed(h, h.FillsInput)
	switch {
	case err != nil || d.left() == 0:
		return value, err
	case h.Length != nil:
		return nil, d.failAt(h.Length.Name, TrailingBytes, d.pos, "%s beyond the stated length", bytesWord(d.left()))
	}
	return value, d.finishPacket(h.Packet)
}

func tooLarge(size, most int) string {
	return fmt.Sprintf("it takes %d bytes, and its maxSize is %d", size, most)
}

// finishPacket deals with the bytes after a packet's last field.
func (d *decoder) finishPacket(p *model.Packet) *Error {
	if p.LenientTrailing && d.left() > 0 {
		d.forgive(extraBytes)
	}
	return d.finish(p.IgnoreTrailing && (!p.LenientTrailing || !d.strict))
}

// framed reads a header, its body and its trailer.
func (d *decoder) framed(h *model.Header, fillsInput bool) (*model.StructValue, *Error) {
	defer d.setLenient(d.setLenient(false))
	return d.record(h.Packet.Record, func() *Error {
		start := d.pos
		if err := d.header(h); err != nil {
			return err
		}
		switch {
		case h.Length != nil:
			size, length, err := d.statedSize(h, start)
			if err != nil {
				return err
			}
			if have := d.end - start; size > have {
				return d.failAt(h.Length.Name, Truncated, start+length.start, "says %s, but there are %d", bytesWord(size-length.uncounted), max(0, have-length.uncounted))
			}
			return d.delimited(h, start, start+size)
		case fillsInput && d.left() < h.TrailerBytes():
			return d.failAt(h.Trailer[0].Name, Truncated, d.pos, "the trailer needs %s, with %d left", bytesWord(h.TrailerBytes()), d.left())
		case fillsInput:
			return d.delimited(h, start, d.end)
		}
		if err := d.body(h.Packet); err != nil {
			return err
		}
		return d.trailer(h, start)
	})
}

func (d *decoder) header(h *model.Header) *Error {
	if p := h.Packet; p.Frame != nil {
		d.set(p.Frame, h.FrameValue())
	}
	for _, field := range h.Fields {
		if err := d.item(field.Item); err != nil {
			// A nested packet's opcode has a longer path, and stays a bad value.
			if h.Opcode != nil && !h.CatchAll() && field.Item == h.Opcode.Item && err.Path == h.Opcode.Name && err.Kind == BadValue && !err.noNumber {
				err.Kind = UnknownOpcode
			}
			return err
		}
	}
	return nil
}

// statedSize returns the size of the packet whose header begins at start, and its length field.
func (d *decoder) statedSize(h *model.Header, start int) (int, statedLength, *Error) {
	size, length, err := headerBytes{d.b[start:d.end]}.packetSize(h, d.pos-start)
	if err != nil {
		placed := d.failAt(err.Path, err.Kind, start+err.Offset, "%s", err.Detail)
		if len(d.open) <= 1 { // or else the packet is inside another
			placed.Size = err.Size
		}
		return 0, length, placed
	}
	return size, length, nil
}

func (d *decoder) body(p *model.Packet) *Error {
	defer d.setLenient(d.setLenient(p.Lenient))
	return d.items(p.Items)
}

// delimited reads what follows the header of a packet whose end is known. The trailer is checked
// first, since a wrong checksum explains whatever else is wrong, and is traced in its turn.
func (d *decoder) delimited(h *model.Header, start, end int) *Error {
	bodyStart, bodyEnd, trace := d.pos, end-h.TrailerBytes(), d.trace
	d.pos, d.trace = bodyEnd, nil
	err := d.trailer(h, start)
	d.pos, d.trace = bodyStart, trace
	if err != nil {
		return err
	}
	err = d.bound(bodyEnd, func() *Error {
		if err := d.body(h.Packet); err != nil {
			return err
		}
		return d.finishPacket(h.Packet)
	})
	if err != nil || trace == nil {
		d.pos = end
		return err
	}
	return d.trailer(h, start)
}

// trailer reads the trailer of the packet that began at start.
func (d *decoder) trailer(h *model.Header, start int) *Error {
	for _, field := range h.Trailer {
		err := d.within(field.Name, func() *Error {
			if field.Const != nil {
				return d.constant(field.Const)
			}
			return d.checksum(field.Checksum, d.b[start:d.pos], h.Packet.Salt)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) checksum(c *model.Checksum, packet, salt []byte) *Error {
	start, digits := d.pos, 2*c.Form.Bytes()
	got, err := d.number(c.Form)
	if err != nil {
		return err
	}
	if want := expectedSum(c, packet, salt); got != want {
		return d.fail(BadValue, start, "the checksum is 0x%0*X, but the bytes give 0x%0*X", digits, got, digits, want)
	}
	d.note(start, fmt.Sprintf("0x%0*X", digits, got))
	return nil
}
