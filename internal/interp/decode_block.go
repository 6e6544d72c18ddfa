package interp

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"

	"github.com/pktgen/pktgen/internal/model"
)

func (d *decoder) sized(block *model.Sized) *Error {
	start := d.pos
	var size uint64
	err := d.within(block.Name, func() (err *Error) {
		size, err = d.count(block.Count)
		if err == nil && size > uint64(d.left()) {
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
		if block.OmitEmpty && d.left() == 0 && d.saysNothing(block.Count) {
			return nil
		}
		defer d.setLenient(d.setLenient(false))
		size, err := d.count(block.Count)
		if err != nil {
			return err
		}
		if size > uint64(block.Max) {
			return d.fail(BadValue, start, "the block would inflate to %s; the limit is %d", bytesWord(size), block.Max)
		}
		if err := d.spend(start, size, 1); err != nil {
			return err
		}
		stream := d.pos
		var damage error
		plain, damage = inflate(d.b[stream:d.end], int(size))
		if damage != nil {
			return d.fail(BadValue, start, "%v", damage)
		}
		d.pos = d.end
		d.noteOpaque(stream, "zlib stream of "+bytesWord(size))
		return nil
	})
	if err != nil {
		return err
	}
	outer := d.input
	d.input = input{b: plain, end: len(plain), bounded: true, zlibAt: start}
	err = d.block(block.Name, block.Items)
	d.input = outer
	return err
}

// saysNothing reports whether a count is a prefix, or is known to be zero.
func (d *decoder) saysNothing(c *model.Count) bool {
	if c.Formula == nil {
		return d.counts[d.apart(c)].IsZero()
	}
	n, fault := d.work(c.Formula)
	return fault == "" && n.IsZero()
}

// presetDictionary is a flag in a zlib header. The library lets an empty dictionary pass, and other targets do not.
const presetDictionary = 0x20

func inflate(stream []byte, size int) ([]byte, error) {
	source := bytes.NewReader(stream)
	reader, err := zlib.NewReader(source)
	// A short stream that states a great size gets no more room than deflate could fill.
	const maxRatio = 1032
	plain := bytes.NewBuffer(make([]byte, 0, min(size, maxRatio*len(stream))+bytes.MinRead))
	if err == nil {
		_, err = plain.ReadFrom(io.LimitReader(reader, int64(size)+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the zlib stream is damaged: %w", err)
	case stream[1]&presetDictionary != 0:
		return nil, errors.New("the zlib stream needs a preset dictionary")
	case plain.Len() != size:
		return nil, fmt.Errorf("the zlib stream does not inflate to the stated %s", bytesWord(size))
	case source.Len() > 0:
		return nil, errors.New("bytes follow the zlib stream")
	}
	return plain.Bytes(), nil
}
