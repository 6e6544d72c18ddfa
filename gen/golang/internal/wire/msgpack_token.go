package wire

import "fmt"

// The first bytes of MessagePack values. A wider form of a kind has the next code.
const (
	codeFixMap    = 0x80
	codeFixArray  = 0x90
	codeFixString = 0xA0
	codeNil       = 0xC0
	codeNeverUsed = 0xC1
	codeFalse     = 0xC2
	codeTrue      = 0xC3
	codeBinary8   = 0xC4
	codeExt8      = 0xC7
	codeFloat32   = 0xCA
	codeFloat64   = 0xCB
	codeUint8     = 0xCC
	codeUint16    = 0xCD
	codeUint32    = 0xCE
	codeUint64    = 0xCF
	codeInt8      = 0xD0
	codeInt16     = 0xD1
	codeInt32     = 0xD2
	codeInt64     = 0xD3
	codeFixExt    = 0xD4
	codeString8   = 0xD9
	codeArray16   = 0xDC
	codeMap16     = 0xDE
	codeNegative  = 0xE0
)

// A tokenKind is the kind of a MessagePack value, whatever its width.
type tokenKind uint8

const (
	nilToken tokenKind = iota
	boolToken
	uintToken // any integer that is not negative
	negativeToken
	float32Token
	float64Token
	stringToken
	binaryToken
	extToken
	arrayToken
	mapToken
)

// String names the kind for an error.
func (k tokenKind) String() string {
	return [...]string{
		"nil", "a bool", "an integer", "an integer", "a float", "a float",
		"a string", "binary data", "an extension", "an array", "a map",
	}[k]
}

// A packedToken is one value, or the header of an array or a map.
type packedToken struct {
	kind   tokenKind
	number uint64 // a bool, the bits of an integer or a float, or a length
	end    int    // the offset after it
}

// values returns the number of values that follow a header and belong to it.
func (t packedToken) values() uint64 {
	if t.kind == mapToken {
		return 2 * t.number
	}
	if t.kind == arrayToken {
		return t.number
	}
	return 0
}

// readToken reads any form at b[pos]. It refuses a length that the bytes left cannot hold.
func readToken(b []byte, pos int) (packedToken, *PacketError) {
	if pos >= len(b) {
		return packedToken{}, cutValue(b, pos, 1)
	}
	code := b[pos]
	if code == codeNeverUsed {
		return packedToken{}, failure(ErrBadValue, at(b, pos), "", "0xC1 is not a MessagePack code")
	}
	kind, number, width := tokenForm(code)
	end := pos + 1 + width
	if end > len(b) {
		return packedToken{}, cutValue(b, pos, uint64(1+width))
	}
	for _, c := range b[pos+1 : end] {
		number = number<<8 | uint64(c)
	}
	var data, entries uint64
	switch kind {
	case negativeToken:
		unused := 64 - 8*max(width, 1)
		number = uint64(int64(number<<unused) >> unused)
		if int64(number) >= 0 {
			kind = uintToken
		}
	case stringToken, binaryToken:
		data = number
	case extToken:
		data = number + 1 // with its type
	case arrayToken:
		entries = number
	case mapToken:
		entries = 2 * number
	case nilToken, boolToken, uintToken, float32Token, float64Token:
	}
	if data+entries > uint64(len(b)-end) {
		return packedToken{}, cutValue(b, pos, uint64(1+width)+data+entries)
	}
	return packedToken{kind, number, end + int(data)}, nil
}

// tokenForm returns what a first byte says: the kind, and either the number or how many bytes follow with it.
func tokenForm(code byte) (kind tokenKind, number uint64, width int) {
	switch {
	case code < codeFixMap:
		return uintToken, uint64(code), 0
	case code < codeFixArray:
		return mapToken, uint64(code - codeFixMap), 0
	case code < codeFixString:
		return arrayToken, uint64(code - codeFixArray), 0
	case code < codeNil:
		return stringToken, uint64(code - codeFixString), 0
	case code < codeFalse:
		return nilToken, 0, 0
	case code < codeBinary8:
		return boolToken, uint64(code - codeFalse), 0
	case code < codeExt8:
		return binaryToken, 0, 1 << (code - codeBinary8)
	case code < codeFloat32:
		return extToken, 0, 1 << (code - codeExt8)
	case code == codeFloat32:
		return float32Token, 0, 4
	case code == codeFloat64:
		return float64Token, 0, 8
	case code < codeInt8:
		return uintToken, 0, 1 << (code - codeUint8)
	case code < codeFixExt:
		return negativeToken, 0, 1 << (code - codeInt8)
	case code < codeString8:
		return extToken, 1 << (code - codeFixExt), 0
	case code < codeArray16:
		return stringToken, 0, 1 << (code - codeString8)
	case code < codeMap16:
		return arrayToken, 0, 2 << (code - codeArray16)
	case code < codeNegative:
		return mapToken, 0, 2 << (code - codeMap16)
	}
	return negativeToken, uint64(code), 0
}

// expectToken reads a token of one kind. If orNil, nil reads as an empty one.
func expectToken(b []byte, pos int, want tokenKind, orNil bool) (packedToken, *PacketError) {
	t, err := readToken(b, pos)
	if err != nil || t.kind == want || orNil && t.kind == nilToken {
		return t, err
	}
	return t, wrongToken(b, pos, want, t.kind)
}

// skipValues passes over count values. It counts what is still owed, so depth costs no stack.
func skipValues(b []byte, pos, count int) (int, *PacketError) {
	for range count {
		start := pos
		for owed := uint64(1); owed > 0; owed-- {
			t, err := readToken(b, pos)
			if err != nil {
				return 0, failure(err.Kind, at(b, start), "", "%s", err.Detail)
			}
			pos, owed = t.end, owed+t.values()
		}
	}
	return pos, nil
}

// messageSize returns the size of the value that starts b.
func messageSize(b []byte) (int, error) {
	size, err := skipValues(b, 0, 1)
	if err != nil {
		return 0, err.decoding("", at(b, 0))
	}
	return size, nil
}

func cutValue(b []byte, pos int, need uint64) *PacketError {
	size := fmt.Sprint(need, " bytes")
	if need == 1 {
		size = "1 byte"
	}
	return failure(ErrTruncated, at(b, pos), "", "needs at least %s, with %d left", size, len(b)-pos)
}

func wrongToken(b []byte, pos int, want, found tokenKind) *PacketError {
	return failure(ErrBadValue, at(b, pos), "", "expected %v, found %v", want, found)
}
