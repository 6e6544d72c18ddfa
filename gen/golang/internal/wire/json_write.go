package wire

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// maxJSONDepth is the most arrays and objects inside each other, as in encoding/json.
const maxJSONDepth = 10000

// The bits that "NaN" stands for, which are .NET's.
const (
	plainNaN32 = 0xffc00000
	plainNaN64 = 0xfff8000000000000
)

// A jsonWriter appends JSON, and puts in the commas itself. What is called for each
// member is not inlined, or it would be most of the time that a large schema takes to compile.
type jsonWriter struct {
	b     []byte
	depth int
	//only:hidden
	hides   bool // secrets are left out
	tooDeep bool // the value holds itself, so the rest of it is not to be written
}

// next returns the output, ready for another value.
func (w *jsonWriter) next() []byte {
	if n := len(w.b); n == 0 || w.b[n-1] == '[' || w.b[n-1] == '{' || w.b[n-1] == ':' {
		return w.b
	}
	return append(w.b, ',')
}

//go:noinline
func (w *jsonWriter) begin(bracket byte) {
	w.b = append(w.next(), bracket)
	w.depth++
	w.tooDeep = w.tooDeep || w.depth > maxJSONDepth
}

//go:noinline
func (w *jsonWriter) end(bracket byte) {
	w.b = append(w.b, bracket)
	w.depth--
}

//go:noinline
func (w *jsonWriter) key(name string) *jsonWriter {
	writeJSONString(w, name)
	w.b = append(w.b, ':')
	return w
}

//go:noinline
func (w *jsonWriter) null() { w.b = append(w.next(), "null"...) }

// named returns the name of a value's type, and then what has been written.
//
//go:noinline
func (w *jsonWriter) named(name string) string { return name + string(w.b) }

// result returns what has been written for a value of the named type.
//
//go:noinline
func (w *jsonWriter) result(name string) ([]byte, error) {
	if w.tooDeep {
		return nil, refuse("", "it has more than %d levels, or holds itself", maxJSONDepth).encoding(name)
	}
	return w.b, nil
}

// anyInteger is the types of integers, enums and flags.
type anyInteger interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// A namedNumber is a member of an enum or of flags.
type namedNumber[T anyInteger] struct {
	value T
	name  string
}

func appendInteger[T anyInteger](b []byte, v T) []byte {
	if v < 0 {
		return strconv.AppendInt(b, int64(v), 10)
	}
	return strconv.AppendUint(b, uint64(v), 10)
}

func integerText[T anyInteger](v T) string { return string(appendInteger(nil, v)) }

//go:noinline
func writeJSONInt[T anyInteger](w *jsonWriter, v T) { w.b = appendInteger(w.next(), v) }

// writeJSONEnum writes the name of v, or its number.
func writeJSONEnum[T anyInteger](w *jsonWriter, v T, members []namedNumber[T]) {
	for _, member := range members {
		if member.value == v {
			writeJSONString(w, member.name)
			return
		}
	}
	writeJSONInt(w, v)
}

// enumKeyText returns the name of a map's key, or its number.
func enumKeyText[T anyInteger](v T, members []namedNumber[T]) string {
	for _, member := range members {
		if member.value == v {
			return member.name
		}
	}
	return integerText(v)
}

// writeJSONFlags writes a list of names, and then one number for the bits that have none.
func writeJSONFlags[T anyInteger](w *jsonWriter, v T, members []namedNumber[T]) {
	w.begin('[')
	unnamed := v
	for _, member := range members {
		if v&member.value == member.value && unnamed&member.value != 0 {
			writeJSONString(w, member.name)
			unnamed &^= member.value
		}
	}
	if unnamed != 0 {
		writeJSONInt(w, unnamed)
	}
	w.end(']')
}

//go:noinline
func writeJSONBool(w *jsonWriter, v bool) { w.b = strconv.AppendBool(w.next(), v) }

//go:noinline
func writeJSONFloat32(w *jsonWriter, v float32) {
	w.b = appendJSONFloat(w.next(), float64(v), 32, uint64(math.Float32bits(v)), plainNaN32)
}

//go:noinline
func writeJSONFloat64(w *jsonWriter, v float64) {
	w.b = appendJSONFloat(w.next(), v, 64, math.Float64bits(v), plainNaN64)
}

func appendJSONFloat(b []byte, v float64, width int, pattern, plainNaN uint64) []byte {
	switch size := math.Abs(v); {
	case pattern == plainNaN:
		return append(b, `"NaN"`...)
	case math.IsNaN(v):
		return fmt.Appendf(b, `"NaN:%x"`, pattern)
	case math.IsInf(v, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(v, -1):
		return append(b, `"-Infinity"`...)
	case v == 0 && pattern != 0:
		return append(b, "-0.0"...) // Many readers take -0 for the integer 0.
	case v != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(b, v, 'e', -1, width)
	}
	return strconv.AppendFloat(b, v, 'f', -1, width)
}

// writeJSONString also escapes the controls that JSON allows, since a terminal would obey them.
func writeJSONString(w *jsonWriter, text string) {
	b := append(w.next(), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	b = append(b, '"')
	w.b = b
}

//go:noinline
func writeJSONBytes(w *jsonWriter, data []byte) {
	w.b = append(hex.AppendEncode(append(w.next(), '"'), data), '"')
}

// sortedEntries returns the entries of m in the order of their keys.
func sortedEntries[K cmp.Ordered, V any](m map[K]V) []mapEntry[K, V] {
	return entriesInOrder(m, compareEntries[K, V])
}

func sortedGUIDEntries[V any](m map[GUID]V) []mapEntry[GUID, V] {
	return entriesInOrder(m, compareGUIDEntries[V])
}

func entriesInOrder[K comparable, V any](m map[K]V, compare func(a, b mapEntry[K, V]) int) []mapEntry[K, V] {
	entries := make([]mapEntry[K, V], 0, len(m))
	for key, value := range m {
		entries = append(entries, mapEntry[K, V]{key, value})
	}
	slices.SortFunc(entries, compare)
	return entries
}
