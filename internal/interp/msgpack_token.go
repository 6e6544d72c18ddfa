package interp

import "github.com/pktgen/pktgen/internal/model"

// family is the kind of a MessagePack value, whatever its width.
type family uint8

const (
	nilFamily family = iota
	boolFamily
	intFamily
	float32Family
	float64Family
	stringFamily
	binaryFamily
	arrayFamily
	mapFamily
	extensionFamily
)

func (f family) String() string {
	return [...]string{
		"nil", "a bool", "an integer", "a float", "a float", "a string", "binary data", "an array", "a map", "an extension",
	}[f]
}

// token is one value, or the header of an array or map.
type token struct {
	family family
	start  int
	number model.Num // a bool, an integer, a float's bits, or a length
	data   []byte    // of a string, binary data or an extension
}

// inside returns how many values follow the token as its contents.
func (t token) inside() uint64 {
	if t.family == mapFamily {
		return 2 * t.number.Bits()
	}
	if t.family == arrayFamily {
		return t.number.Bits()
	}
	return 0
}

func (t token) isExtension(kind byte) bool { return t.family == extensionFamily && t.data[0] == kind }

// wideForms describes the codes 0xC4 to 0xDF: size bytes follow with a number or a length.
var wideForms = map[byte]struct {
	family family
	size   int
	signed bool
}{
	0xC4: {binaryFamily, 1, false}, 0xC5: {binaryFamily, 2, false}, 0xC6: {binaryFamily, 4, false},
	0xC7: {extensionFamily, 1, false}, 0xC8: {extensionFamily, 2, false}, 0xC9: {extensionFamily, 4, false},
	0xCA: {float32Family, 4, false}, 0xCB: {float64Family, 8, false},
	0xCC: {intFamily, 1, false}, 0xCD: {intFamily, 2, false}, 0xCE: {intFamily, 4, false}, 0xCF: {intFamily, 8, false},
	0xD0: {intFamily, 1, true}, 0xD1: {intFamily, 2, true}, 0xD2: {intFamily, 4, true}, 0xD3: {intFamily, 8, true},
	0xD9: {stringFamily, 1, false}, 0xDA: {stringFamily, 2, false}, 0xDB: {stringFamily, 4, false},
	0xDC: {arrayFamily, 2, false}, 0xDD: {arrayFamily, 4, false},
	0xDE: {mapFamily, 2, false}, 0xDF: {mapFamily, 4, false},
}

// next reads a token. It refuses an array or map whose entries cannot fit in the bytes left.
func (u *unpacker) next() (token, *Error) {
	t, err := u.head()
	if err != nil {
		return t, err
	}
	need := t.number.Bits()
	switch t.family {
	case extensionFamily:
		t.data, err = u.take(t.start, need+1) // with its type byte
	case stringFamily, binaryFamily:
		t.data, err = u.take(t.start, need)
	case arrayFamily, mapFamily:
		need = t.inside()
		if left := len(u.b) - u.pos; need > uint64(left) {
			err = u.errorf(Truncated, t.start, "%s of %s needs at least %s, with %d left", t.family, t.number, bytesWord(need), left)
		}
	case nilFamily, boolFamily, intFamily, float32Family, float64Family:
	}
	return t, err
}

func (u *unpacker) head() (token, *Error) {
	t := token{start: u.pos}
	first, err := u.take(t.start, 1)
	if err != nil {
		return t, err
	}
	code := first[0]
	short := func(f family, n byte) (token, *Error) {
		t.family, t.number = f, model.Uint(uint64(n))
		return t, nil
	}
	switch {
	case code <= 0x7F || code >= 0xE0:
		t.family, t.number = intFamily, model.Signed(int64(int8(code)))
		return t, nil
	case code <= 0x8F:
		return short(mapFamily, code&0x0F)
	case code <= 0x9F:
		return short(arrayFamily, code&0x0F)
	case code <= 0xBF:
		return short(stringFamily, code&0x1F)
	case code == 0xC0:
		return short(nilFamily, 0)
	case code == 0xC1:
		return t, u.errorf(BadValue, t.start, "0xC1 is not a MessagePack code")
	case code <= 0xC3:
		return short(boolFamily, code&1)
	case code >= 0xD4 && code <= 0xD8:
		return short(extensionFamily, 1<<(code-0xD4))
	}
	form := wideForms[code]
	b, err := u.take(t.start, uint64(form.size))
	t.family, t.number = form.family, model.Scalar{Bits: 8 * form.size, Signed: form.signed}.FromBits(model.Big.Read(b))
	return t, err
}

func (u *unpacker) take(start int, n uint64) ([]byte, *Error) {
	if left := len(u.b) - u.pos; n > uint64(left) {
		return nil, u.errorf(Truncated, start, "needs %s, with %d left", bytesWord(n), left)
	}
	u.pos += int(n)
	return u.b[u.pos-int(n) : u.pos], nil
}

// skip passes over one value of any depth without recursion.
func (u *unpacker) skip() *Error {
	start := u.pos
	for pending := uint64(1); pending > 0; pending-- {
		t, err := u.next()
		if err != nil {
			err.Offset = start
			return err
		}
		pending += t.inside()
	}
	return nil
}
