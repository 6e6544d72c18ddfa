package interp

import "github.com/pktgen/pktgen/internal/model"

// bitPlace returns where a bit lies in its byte, and in a number of some width.
// The byte has had inByte bits so far, and the number inNumber.
func bitPlace(order model.Endian, inByte, inNumber, width int) (ofByte, ofNumber int) {
	if order == model.Little {
		return inByte, inNumber
	}
	return 7 - inByte, width - 1 - inNumber
}

// bitInput is a decoder's state in a bits block. Its position is then after the last byte that it has touched.
type bitInput struct {
	inBits bool
	order  model.Endian
	spare  int // the bits of that byte that have not been read
	width  int // of the number that has just been read, for the next Span; -1 if that is of something else
}

// here returns the offset of the byte that holds the next bit.
func (d *decoder) here() int { return d.pos - min(d.spare, 1) }

// reachData moves to the first bit of text or bytes. Without a prefix, that is on a byte.
func (d *decoder) reachData(e model.Extent) {
	if d.inBits && e.PrefixBits() == 0 {
		d.spare = 0
	}
}

func (d *decoder) bitsLeft() uint64 { return 8*uint64(d.left()) + uint64(d.spare) }

// inBlock runs read on bits that start and end on a byte.
func (d *decoder) inBlock(order model.Endian, read func() *Error) *Error {
	outer := d.bitInput
	d.bitInput = bitInput{inBits: true, order: order, width: -1}
	err := read()
	d.bitInput, d.spare = outer, 0
	return err
}

func (d *decoder) bitsBlock(block *model.Bits) *Error {
	read := func() *Error { return d.inBlock(block.Order, func() *Error { return d.items(block.Items) }) }
	if d.trace != nil && !d.showSecrets && block.HoldsSecret() {
		return d.veiled(read)
	}
	return read()
}

// takeBits reads a number in a bits block, and returns its two's complement.
func (d *decoder) takeBits(form model.Form) (number uint64, err *Error) {
	start, width := d.here(), model.Width(form)
	if uint64(width) > d.bitsLeft() {
		return 0, d.fail(Truncated, start, "needs %s, with %d left", bitsWord(width), d.bitsLeft())
	}
	for i := range width {
		if d.spare == 0 {
			d.pos, d.spare = d.pos+1, 8
		}
		ofByte, ofNumber := bitPlace(d.order, 8-d.spare, i, width)
		number |= uint64(d.b[d.pos-1]>>ofByte&1) << ofNumber
		d.spare--
	}
	d.width = width
	switch form := form.(type) {
	case model.BitRange:
		if number > form.Range().Span() {
			return 0, d.fail(BadValue, start, "%s + %d does not fit in %s", form.Min, number, form.Scalar)
		}
		number += form.Min.Bits()
	case model.BitField, model.Word, model.Varint, model.Token, *model.Converted:
	}
	return number, nil
}

// bitString is the numbers of a bits block, from a byte on. A count among them may be known only later.
type bitString struct {
	order   model.Endian
	numbers []*bitNumber
}

type bitNumber struct {
	bits  uint64
	width int
}

func (s *bitString) bytes() (b []byte) {
	written := 0
	for _, number := range s.numbers {
		for i := range number.width {
			if written%8 == 0 {
				b = append(b, 0)
			}
			ofByte, ofNumber := bitPlace(s.order, written%8, i, number.width)
			b[len(b)-1] |= byte(number.bits>>ofNumber&1) << ofByte
			written++
		}
	}
	return b
}

// inBlock runs write in a bits block.
func (e *encoder) inBlock(order model.Endian, write func() *Error) *Error {
	outer := e.order
	e.order, e.openBits = order, nil
	err := write()
	e.order, e.openBits = outer, nil
	return err
}

// putBits writes a number in a bits block, given its two's complement.
func (e *encoder) putBits(form model.Form, number uint64) *bitNumber {
	if e.openBits == nil {
		e.openBits = &bitString{order: e.order}
		e.reserve().bits = e.openBits
	}
	put := &bitNumber{model.BitsOf(form, number), model.Width(form)}
	e.openBits.numbers = append(e.openBits.numbers, put)
	return put
}
