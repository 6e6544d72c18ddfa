package wire

// These test for the forms that pktgen and MessagePack-CSharp usually write, which generated
// code then reads itself. Each is small enough for the compiler to inline.

// isNil reports whether the value at pos is nil.
func isNil(b []byte, pos int) bool { return uint(pos) < uint(len(b)) && b[pos] == codeNil }

// isSmallInt reports whether the byte at pos is a whole integer, from 0 to 127.
func isSmallInt(b []byte, pos int) bool { return uint(pos) < uint(len(b)) && b[pos] < codeFixMap }

// isUint32 reports whether a whole uint32 is at pos.
func isUint32(b []byte, pos int) bool { return len(b)-pos >= 5 && b[pos] == codeUint32 }

// isBool reports whether the value at pos is true or false.
func isBool(b []byte, pos int) bool { return uint(pos) < uint(len(b)) && b[pos]&^1 == codeFalse }

// isFloat32 reports whether a whole float32 is at pos.
func isFloat32(b []byte, pos int) bool { return len(b)-pos >= 5 && b[pos] == codeFloat32 }

// isFloat64 reports whether a whole float64 is at pos.
func isFloat64(b []byte, pos int) bool { return len(b)-pos >= 9 && b[pos] == codeFloat64 }

// isShortArray reports whether an array of n items, at most 15, starts at pos, with at least a byte for each.
func isShortArray(b []byte, pos, n int) bool {
	return len(b)-pos > n && b[pos] == codeFixArray|byte(n)
}

// isLongArray is isShortArray for 16 to 65,535 items.
func isLongArray(b []byte, pos, n int) bool {
	return len(b)-pos > n+2 && b[pos] == codeArray16 && b[pos+1] == byte(n>>8) && b[pos+2] == byte(n)
}

// isShortMap is isShortArray for a map of n entries.
func isShortMap(b []byte, pos, n int) bool { return len(b)-pos > 2*n && b[pos] == codeFixMap|byte(n) }

// isLongMap is isShortMap for 16 to 65,535 entries.
func isLongMap(b []byte, pos, n int) bool {
	return len(b)-pos > 2*n+2 && b[pos] == codeMap16 && b[pos+1] == byte(n>>8) && b[pos+2] == byte(n)
}

// isShortEnvelope reports whether the packet has this key, at most 127, in one byte, and its fields at offset 2.
func isShortEnvelope(b []byte, key byte) bool {
	return len(b) > 2 && b[0] == codeFixArray|2 && b[1] == key && b[2] != codeNil
}
