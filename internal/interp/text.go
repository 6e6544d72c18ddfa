package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/model"
)

var (
	errNul           = errors.New("the text holds a NUL")
	errNotUTF8       = errors.New("the text is not valid UTF-8")
	errOddBytes      = errors.New("UTF-16 text has an odd number of bytes")
	errLoneSurrogate = errors.New("the text has half of a UTF-16 surrogate pair")
)

func encodeUTF16(order model.Endian, text string) (b []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.Append(b, uint64(unit), 2)
	}
	return b
}

func encodeText(c model.Charset, text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return nil, errNotUTF8
	}
	switch c {
	case model.UTF8:
		return []byte(text), nil
	case model.UTF16BE:
		return encodeUTF16(model.Big, text), nil
	case model.UTF16LE:
		return encodeUTF16(model.Little, text), nil
	case model.ASCII, model.CP1251, model.CP1252:
		return encodeSingleBytes(c, text)
	}
	panic(model.Unhandled{Case: c})
}

func encodeSingleBytes(c model.Charset, text string) (b []byte, err error) {
	for _, r := range text {
		code := int(r)
		if r >= utf8.RuneSelf {
			high := c.HighHalf()
			if high == nil || !slices.Contains(high[:], r) {
				return nil, fmt.Errorf("%q cannot be written in %s", r, c)
			}
			code = utf8.RuneSelf + slices.Index(high[:], r)
		}
		b = append(b, byte(code))
	}
	return b, nil
}

// decodeText puts U+FFFD for what is ill-formed, and also returns the first such flaw.
func decodeText(c model.Charset, b []byte) (_ string, flaw error) {
	switch c {
	case model.UTF8:
		if !utf8.Valid(b) {
			return repairUTF8(b), errNotUTF8
		}
		return string(b), nil
	case model.UTF16BE:
		return decodeUTF16(model.Big, b)
	case model.UTF16LE:
		return decodeUTF16(model.Little, b)
	case model.ASCII, model.CP1251, model.CP1252:
		return decodeSingleBytes(c.HighHalf(), b)
	}
	panic(model.Unhandled{Case: c})
}

// decodeSingleBytes reads a code page, or ASCII if high is nil.
func decodeSingleBytes(high *[128]rune, b []byte) (_ string, flaw error) {
	var text strings.Builder
	text.Grow(len(b))
	for _, code := range b {
		switch {
		case code < utf8.RuneSelf:
			text.WriteByte(code)
		case high == nil:
			text.WriteRune(utf8.RuneError)
			if flaw == nil {
				flaw = fmt.Errorf("byte 0x%02X is not ASCII", code)
			}
		default:
			text.WriteRune(high[code-utf8.RuneSelf])
		}
	}
	return text.String(), flaw
}

func decodeUTF16(order model.Endian, b []byte) (_ string, flaw error) {
	var text strings.Builder
	for ; len(b) >= 2; b = b[2:] {
		r := rune(order.Read(b[:2]))
		if utf16.IsSurrogate(r) {
			next := rune(order.Read(b[2:min(4, len(b)&^1)]))
			r = utf16.DecodeRune(r, next)
			if r == utf8.RuneError {
				flaw = errLoneSurrogate
			} else {
				b = b[2:]
			}
		}
		text.WriteRune(r)
	}
	if len(b) > 0 {
		text.WriteRune(utf8.RuneError)
		flaw = errOddBytes
	}
	return text.String(), flaw
}

// repairUTF8 puts one U+FFFD for each maximal ill-formed part, as .NET does.
func repairUTF8(b []byte) string {
	var text strings.Builder
	text.Grow(len(b))
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			// FullRune is false exactly for the start of a valid sequence.
			for size < len(b) && !utf8.FullRune(b[:size+1]) {
				size++
			}
		}
		text.WriteRune(r)
		b = b[size:]
	}
	return text.String()
}
