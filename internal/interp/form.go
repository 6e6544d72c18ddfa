package interp

import (
	"encoding/binary"

	"github.com/pktgen/pktgen/internal/model"
)

// appendNumber appends the bits of a number that stands alone.
func appendNumber(dst []byte, form model.Form, bits uint64) []byte {
	switch form := form.(type) {
	case model.Word:
		return form.Endian.Append(dst, bits, form.Bytes())
	case model.Varint:
		if form.Zigzag {
			return binary.AppendVarint(dst, form.Scalar.FromBits(bits).Int64())
		}
		return binary.AppendUvarint(dst, bits&form.Scalar.Mask())
	case *model.Converted:
		return appendConverted(dst, form, bits)
	case model.Token:
		p := packer{b: dst}
		p.integer(form.Scalar.FromBits(bits))
		return p.b
	case model.BitField, model.BitRange:
		panic(model.Unhandled{Case: form}) // its word or block writes it
	default:
		panic(model.Unhandled{Case: form})
	}
}

// put writes the bits of a number that is no part of a split word.
func (e *encoder) put(form model.Form, bits uint64) {
	if model.IsBitForm(form) {
		e.putBits(form, bits)
	} else {
		e.tail = e.faults.appendNumber(e.tail, form, bits)
	}
}

// number reads the bits of a number that is no part of a split word.
func (d *decoder) number(form model.Form) (uint64, *Error) {
	switch form := form.(type) {
	case model.Word:
		b, err := d.take(d.pos, uint64(form.Bytes()))
		return form.Endian.Read(b), err
	case model.Varint:
		return d.varint(form)
	case model.BitField, model.BitRange:
		return d.takeBits(form)
	case *model.Converted:
		return d.converted(form)
	case model.Token:
		panic(model.Unhandled{Case: form}) // its message reads it
	default:
		panic(model.Unhandled{Case: form})
	}
}

func (d *decoder) varint(form model.Varint) (uint64, *Error) {
	start, most := d.pos, form.Size().Max
	var bits uint64
	for i, b := range d.b[start:d.end] {
		if i == most-1 && b>>(form.Scalar.Bits-7*i) != 0 {
			err := d.fail(BadValue, start, "the varint has more than %d bits", form.Scalar.Bits)
			if b >= 0x80 {
				err.Detail = "the varint goes on past " + bytesWord(most)
			}
			err.noNumber = true
			return 0, err
		}
		bits |= uint64(b&0x7F) << (7 * i)
		if b < 0x80 {
			d.pos += i + 1
			if form.Zigzag {
				bits = bits>>1 ^ -(bits & 1)
			}
			return bits & form.Scalar.Mask(), nil
		}
	}
	return 0, d.fail(Truncated, start, "the varint needs more than the %s left", bytesWord(d.left()))
}
