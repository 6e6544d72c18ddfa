package plaintext

import (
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
		"\uFEFF\xEF\xF0":            "\xEF\xF0",
		"a\x00b\x00":                "a\x00b\x00",
		"\xFF\xFEa\x00b":            "a\uFFFD",
	} {
		assert.NoError(t, iotest.TestReader(NewReader(strings.NewReader(input)), []byte(want)), "%q", input)
		assert.NoError(t, iotest.TestReader(NewReader(iotest.OneByteReader(strings.NewReader(input))), []byte(want)), "%q", input)
	}
}
