package wire

// A converter reads a converted number of a header, and returns it with its bytes as readVarint does.
type converter func(b []byte) (word uint64, width int)

// convertedAt reads at an offset, which may be past the end.
func convertedAt(b []byte, offset int, read converter) (word uint64, width int) {
	return read(b[min(offset, len(b)):])
}

// convertedEnd returns the offset after the converted number at an offset.
func convertedEnd(b []byte, offset int, read converter) int {
	_, width := convertedAt(b, offset, read)
	return offset + max(width, 1)
}

// missedConverted is missedVarint for a converted number.
func missedConverted(name string, b []byte, offset, width int) (*packetHeader, headerMiss) {
	if width == 0 {
		return missedAt(name, offset, max(len(b)-offset, 0)+1)
	}
	return nil, headerMiss{name, int32(offset), 1, missedDigits}
}

// widenAt makes room for n more bytes at an offset.
func widenAt(b []byte, offset, n int) []byte {
	if n == 0 {
		return b
	}
	all, _ := extend(b, n)
	copy(all[offset+n:], b[offset:])
	return all
}
