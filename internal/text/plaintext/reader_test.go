package plaintext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
)

func TestReader(t *testing.T) {
	for input, want := range map[string]string{
		"":                          "",
		"a":                         "a",
		"\uFEFFя\r\nb\r":            "я\nb\n",
		"a\r\rb\r\r\nc\n\r\n":       "a\n\nb\nc\n\n",
		"\xEF\xF0\xE8":              "\xEF\xF0\xE8",
		"\xFF\xFEO\x04\r\x00\n\x00": "я\n",
		"\xFE\xFF\xD8\x34\xDD\x1E":  "𝄞",
		"a\x00b\x00":                "ab",
		"\x00a\x00b":                "ab",
	} {
		assert.NoError(t, iotest.TestReader(NewReader(strings.NewReader(input)), []byte(want)), "%q", input)
		assert.NoError(t, iotest.TestReader(NewReader(iotest.OneByteReader(strings.NewReader(input))), []byte(want)), "%q", input)
	}
}

func TestDamagedUTF16(t *testing.T) {
	for _, input := range []string{"\xFF\xFEa\x00b", "\xFF\xFEa\x00\x34\xD8", "\xFF\xFEa\x00\x1E\xDDb\x00"} {
		text, err := io.ReadAll(NewReader(strings.NewReader(input)))
		assert.ErrorIs(t, err, ErrBadUTF16)
		assert.Equal(t, "a", string(text))
	}
}
