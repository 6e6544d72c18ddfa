package interp

import "slices"

// draft is bytes being written, with holes for the numbers that are known only later. A hole
// takes no room until it is filled, so a length may have any width.
type draft struct {
	pieces []*hole // all that lies before tail: runs of bytes, and the holes between them
	tail   []byte
	// openBits is the last piece, while more bits may join it. Bytes that are written end it, even if there are none.
	openBits *bitString
}

// hole is a place in a draft.
type hole struct {
	bytes []byte
	bits  *bitString // if set, it stands for the bytes
}

func (d *draft) write(b []byte) { d.tail, d.openBits = append(d.tail, b...), nil }

// reserve leaves a hole at the end.
func (d *draft) reserve() *hole {
	h := &hole{}
	d.pieces, d.tail = append(d.pieces, &hole{bytes: d.tail}, h), nil
	return h
}

// bytes joins what has been written with what the holes now hold.
func (d *draft) bytes() []byte {
	if len(d.pieces) == 0 {
		return d.tail
	}
	runs := make([][]byte, 0, len(d.pieces)+1)
	for _, piece := range d.pieces {
		if piece.bits != nil {
			piece.bytes = piece.bits.bytes()
		}
		runs = append(runs, piece.bytes)
	}
	return slices.Concat(append(runs, d.tail)...)
}
