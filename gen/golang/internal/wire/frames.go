package wire

import (
	"fmt"
	"math"
	"math/bits"
)

// A frameLayout describes a header for the code that sizes packets and explains their faults.
type frameLayout struct {
	size           int // the least, if the header has varints
	trailer        int
	fields         []frameField
	opcode, length frameField // they have no size if the frame has none
	plain          bool       // its fields are whole words at their offsets, and it has no trailer
	fillsInput     bool       // the packet is a datagram with no length

	//only:length
	lengthFrom int // the length says the bytes from this field on
	//only:length
	lengthOffset int64 // and this much more
	//only:lengthMasks
	lengthMasks []uint64 // if it is only some bits of its field
	//only:limits
	limits lengthLimits
}

// lengthLimits is the min and max of a length, as the wire has them and in words. The zero value allows all.
type lengthLimits struct {
	least, most uint64
	words       string
}

func (l *lengthLimits) allows(word uint64) bool {
	return l.words == "" || l.least <= word && word <= l.most
}

type frameField struct {
	name         string
	index        int
	offset       int // in a plain header
	size         int // the least, for a varint
	constant     string
	littleEndian bool
	//only:varint
	varint int // its bits, if it is one
	//only:converted
	converted converter
}

// statedSize returns the size that the header which starts b gives, or else what stands for that, and the reason.
func (f *frameLayout) statedSize(b []byte) (int, headerMiss) {
	//only:plain
	if field := &f.length; f.plain && field.offset+field.size <= len(b) {
		word := wordOf(b[field.offset:field.offset+field.size], field.littleEndian)
		//only:limits
		if !f.limits.allows(word) {
			return f.walkToSize(b)
		}
		size := int64(min(word, 1<<62)) - f.lengthOffset
		if int64(f.size) <= size && size <= math.MaxInt32 {
			return int(size), headerMiss{}
		}
	}
	return f.walkToSize(b)
}

// walkToSize is statedSize for any header and any fault.
func (f *frameLayout) walkToSize(b []byte) (int, headerMiss) {
	var word uint64
	var pos, from, lengthAt, lengthSize int
	for i := range max(f.length.index+1, f.lengthFrom) {
		field := &f.fields[i]
		value, size := uint64(0), field.size
		if i == f.length.index {
			if len(b) < pos+size {
				return sizePending, headerMiss{f.length.name, int32(pos), int32(size), missedValue}
			}
			value = wordOf(b[pos:pos+size], field.littleEndian)
		}
		//only:varint
		if field.varint > 0 {
			value, size = varintAt(b, pos, field.varint)
			if size <= 0 {
				_, miss := missedVarint(field.name, b, pos, size)
				if size == 0 {
					return sizePending, miss
				}
				return sizeLost, miss
			}
		}
		//only:converted
		if field.converted != nil {
			value, size = convertedAt(b, pos, field.converted)
			if size <= 0 {
				_, miss := missedConverted(field.name, b, pos, size)
				return miss.unfoundSize(b), miss
			}
		}
		if i == f.length.index {
			word, lengthAt, lengthSize = value, pos, size
		}
		pos += size
		if i < f.lengthFrom {
			from = pos
		}
	}
	//only:lengthMasks
	if f.lengthMasks != nil {
		word = gatherBits(word, f.lengthMasks)
	}
	size := int64(from) + int64(min(word, 1<<62)) - f.lengthOffset
	if size < int64(max(f.size, pos)+f.trailer) || size > math.MaxInt32 {
		return sizeLost, headerMiss{f.length.name, int32(lengthAt), int32(lengthSize), missedSize}
	}
	//only:limits
	if !f.limits.allows(word) {
		return refusedSize(int(size)), headerMiss{f.length.name, int32(lengthAt), int32(lengthSize), missedSize}
	}
	return int(size), headerMiss{}
}

// sizeFault returns the error for what statedSize has given in place of a size.
func (f *frameLayout) sizeFault(b []byte, size int, miss headerMiss) *PacketError {
	err := miss.fault(b)
	//only:limits
	if size < sizeTooFar {
		err.Detail = fmt.Sprintf("a packet of %s has a length outside %s", byteCount(refusedSize(size)), f.limits.words)
	}
	return err
}

func gatherBits(word uint64, masks []uint64) (value uint64) {
	for _, mask := range masks {
		value = value<<bits.OnesCount64(mask) | word&mask>>bits.TrailingZeros64(mask)
	}
	return value
}

// offsetOf returns where a field starts in b, which holds the fields before it.
func (f *frameLayout) offsetOf(b []byte, field *frameField) (pos int) {
	for _, before := range f.fields[:field.index] {
		//only:varint
		if before.varint > 0 {
			pos = varintEnd(b, pos)
			continue
		}
		//only:converted
		if before.converted != nil {
			pos = convertedEnd(b, pos, before.converted)
			continue
		}
		pos += before.size
	}
	return pos
}

// streamSize returns the size that the header which starts b gives, or else what stands for that.
func (f *frameLayout) streamSize(b []byte) int {
	//only:length
	if f.length.size > 0 {
		size, _ := f.statedSize(b)
		return size
	}
	return sizeLost
}

// misstated returns the error for a length that does not agree with b, which starts with a header of this size.
func (f *frameLayout) misstated(b []byte, header int) *PacketError {
	size, miss := f.statedSize(b)
	if size <= 0 {
		return f.sizeFault(b, size, miss)
	}
	place := at(b, f.offsetOf(b, &f.length))
	switch {
	case size < header+f.trailer:
		return failure(ErrBadValue, place, f.length.name, "a packet of %s has no room for its frame", byteCount(size))
	case size > len(b):
		return failure(ErrTruncated, place, f.length.name, "says %s, but there are %d", byteCount(size), len(b))
	}
	return failure(ErrTrailingBytes, at(b, size), f.length.name, "%s beyond the stated length", byteCount(len(b)-size))
}
