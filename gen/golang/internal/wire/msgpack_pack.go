package wire

import (
	"encoding/binary"
	"math"
)

// packInt appends n in its shortest form.
func packInt(b []byte, n int64) []byte {
	if uint64(n) < codeFixMap {
		return append(b, byte(n))
	}
	return packWideInt(b, n)
}

func packWideInt(b []byte, n int64) []byte {
	switch {
	case n > math.MaxUint32:
		return binary.BigEndian.AppendUint64(append(b, codeUint64), uint64(n))
	case n > math.MaxUint16:
		return append(b, codeUint32, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	case n > math.MaxUint8:
		return append(b, codeUint16, byte(n>>8), byte(n))
	case n > math.MaxInt8:
		return append(b, codeUint8, byte(n))
	case n >= -32:
		return append(b, byte(n))
	case n >= math.MinInt8:
		return append(b, codeInt8, byte(n))
	case n >= math.MinInt16:
		return append(b, codeInt16, byte(n>>8), byte(n))
	case n >= math.MinInt32:
		return append(b, codeInt32, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	}
	return binary.BigEndian.AppendUint64(append(b, codeInt64), uint64(n))
}

func packedIntSize(n int64) int {
	switch {
	case -32 <= n && n <= math.MaxInt8:
		return 1
	case math.MinInt8 <= n && n <= math.MaxUint8:
		return 2
	case math.MinInt16 <= n && n <= math.MaxUint16:
		return 3
	case math.MinInt32 <= n && n <= math.MaxUint32:
		return 5
	}
	return 9
}

// packUint64 is packInt for the one type that an int64 cannot hold.
func packUint64(b []byte, n uint64) []byte {
	if n > math.MaxUint32 {
		return binary.BigEndian.AppendUint64(append(b, codeUint64), n)
	}
	return packInt(b, int64(n))
}

func packedUint64Size(n uint64) int { return packedIntSize(int64(min(n, math.MaxInt64))) }

func packBool(b []byte, v bool) []byte {
	if v {
		return append(b, codeTrue)
	}
	return append(b, codeFalse)
}

func packFloat32(b []byte, v float32) []byte {
	n := math.Float32bits(v)
	return append(b, codeFloat32, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}

func packFloat64(b []byte, v float64) []byte {
	return binary.BigEndian.AppendUint64(append(b, codeFloat64), math.Float64bits(v))
}

// putPackedBool fills the start of w, which has room.
func putPackedBool(w []byte, v bool) {
	w[0] = codeFalse
	if v {
		w[0] = codeTrue
	}
}

func putPackedFloat32(w []byte, v float32) {
	w[0] = codeFloat32
	binary.BigEndian.PutUint32(w[1:], math.Float32bits(v))
}

func putPackedFloat64(w []byte, v float64) {
	w[0] = codeFloat64
	binary.BigEndian.PutUint64(w[1:], math.Float64bits(v))
}

// packNils appends what stands for a gap in the keys.
func packNils(b []byte, count int) []byte {
	for range count {
		b = append(b, codeNil)
	}
	return b
}

func packBytes(b, data []byte) ([]byte, *PacketError) {
	b, err := packDataHeader(b, codeBinary8, len(data))
	if err != nil {
		return nil, err
	}
	return append(b, data...), nil
}

// packDataHeader appends the length of a string or of binary data.
func packDataHeader(b []byte, code8 byte, n int) ([]byte, *PacketError) {
	if n <= math.MaxUint8 {
		return append(b, code8, byte(n)), nil
	}
	return packWideHeader(b, code8+1, n)
}

// packedDataSize returns the size of n bytes after packDataHeader.
func packedDataSize(n int) int {
	if n <= math.MaxUint8 {
		return 2 + n
	}
	return packedHeaderSize(n) + n
}

func packArrayHeader(b []byte, n int) ([]byte, *PacketError) {
	if n < 16 {
		return append(b, codeFixArray|byte(n)), nil
	}
	return packWideHeader(b, codeArray16, n)
}

func packMapHeader(b []byte, n int) ([]byte, *PacketError) {
	if n < 16 {
		return append(b, codeFixMap|byte(n)), nil
	}
	return packWideHeader(b, codeMap16, n)
}

func packWideHeader(b []byte, code16 byte, n int) ([]byte, *PacketError) {
	switch {
	case n <= math.MaxUint16:
		return append(b, code16, byte(n>>8), byte(n)), nil
	case uint64(n) <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(b, code16+1), uint32(n)), nil
	}
	return nil, refuse("", "a length of %d does not fit in 32 bits", n)
}

// packedHeaderSize returns the size of the header of an array or a map.
func packedHeaderSize(n int) int {
	switch {
	case n < 16:
		return 1
	case n <= math.MaxUint16:
		return 3
	}
	return 5
}
