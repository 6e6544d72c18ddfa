package interp

import "slices"

// draft is bytes being written, with holes for the numbers that are known only later. A hole
// takes no room until it is filled, so a length may have any width.
type draft struct {
	pieces []*hole // all that lies before tail: runs of bytes, and the holes between them
	tail   []byte
}

// hole is a place in a draft.
type hole struct{ bytes []byte }

func (d *draft) write(b []byte) { d.tail = append(d.tail, b...) }

// reserve leaves a hole at the end.
func (d *draft) reserve() *hole {
	h := &hole{}
	d.pieces, d.tail = append(d.pieces, &hole{d.tail}, h), nil
	return h
}

// bytes joins what has been written with what the holes now hold.
func (d *draft) bytes() []byte {
	if len(d.pieces) == 0 {
		return d.tail
	}
	runs := make([][]byte, 0, len(d.pieces)+1)
	for _, piece := range d.pieces {
		runs = append(runs, piece.bytes)
	}
	return slices.Concat(append(runs, d.tail)...)
}
