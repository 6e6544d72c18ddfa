package wire

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// GUID is a UUID, or a .NET Guid. Its bytes are in the order of its text, as in RFC 9562
// and in Go's UUID packages, whose types convert to it.
type GUID [16]byte

// guidLength is the length of a GUID's text.
const guidLength = 36

// ParseGUID reads the dashed form, such as f70b4a42-c9a0-4ffb-92a3-1390c128a1b2, in either case.
func ParseGUID(text string) (GUID, error) {
	var g GUID
	err := g.UnmarshalText([]byte(text))
	return g, err
}

// String returns the dashed form in lower case.
func (g GUID) String() string { return string(appendGUID(make([]byte, 0, guidLength), g)) }

// MarshalText returns the dashed form in lower case.
func (g GUID) MarshalText() ([]byte, error) { return appendGUID(make([]byte, 0, guidLength), g), nil }

// UnmarshalText reads the dashed form, in either case.
func (g *GUID) UnmarshalText(text []byte) error {
	parsed, ok := guidFromText(text)
	if !ok {
		return fmt.Errorf("%.40q is not a GUID: 32 hex digits in groups of 8-4-4-4-12", string(text))
	}
	*g = parsed
	return nil
}

func guidFromText(text []byte) (g GUID, ok bool) {
	if len(text) != guidLength {
		return g, false
	}
	filled := 0
	for _, size := range [...]int{4, 2, 2, 2, 6} {
		_, err := hex.Decode(g[filled:], text[:2*size])
		filled, text = filled+size, text[2*size:]
		if err != nil || len(text) > 0 && text[0] != '-' {
			return g, false
		}
		text = text[min(1, len(text)):]
	}
	return g, true
}

func appendGUID(b []byte, g GUID) []byte {
	b = append(hex.AppendEncode(b, g[:4]), '-')
	for i := 4; i < 10; i += 2 {
		b = append(hex.AppendEncode(b, g[i:i+2]), '-')
	}
	return hex.AppendEncode(b, g[10:])
}

// guidOf returns the GUID whose text has the digits of two numbers.
func guidOf(high, low uint64) (g GUID) {
	binary.BigEndian.PutUint64(g[:8], high)
	binary.BigEndian.PutUint64(g[8:], low)
	return g
}

func guidHigh(g GUID) uint64 { return binary.BigEndian.Uint64(g[:8]) }
func guidLow(g GUID) uint64  { return binary.BigEndian.Uint64(g[8:]) }

func writeJSONGUID(w *jsonWriter, g GUID) { w.b = append(appendGUID(append(w.next(), '"'), g), '"') }

func readJSONGUID(v *GUID, r *jsonReader) {
	if err := v.UnmarshalText([]byte(r.scalar("a GUID"))); err != nil {
		r.failf("%v", err)
	}
}
