package capture

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/internal/diag"
)

func TestNumbersMeanWhatTheirLanguageSays(t *testing.T) {
	for _, input := range []string{
		"new byte[] { 0x73, 12 }", "byte[] ping = { 115, 012 };", "byte[] ping = [0x73, 0b0000_1100];", "var ping = new byte[2]\n{\n\t(byte)'s', // id\n\t12,\n};",
		"unsigned char ping[2] = {0x73, 014};", "static const uint8_t ping[] = { 's', 12u };", `char ping[] = "s\f";`, `"s\014"`,
		"[]byte{0x73, 0o14}", "[2]uint8{115, 014}", "[]byte{'s', '\\f'}", `[]byte("s\x0c")`, "[115 12]",
		"let ping: [u8; 2] = [0x73u8, 012];", "vec![b's', 12_u8]", "&[115, 12]", "[73, 0c]", "[\n    115,\n    12,\n]",
		`b's\x0c'`, `bytearray(b"s\x0c")`, "bytes([115, 12])", "['0x73', '0xc']", `>>> b's\14'`,
		`bytes.fromhex("73 0c")`, `Buffer.from('730c', 'hex')`, `Convert.FromHexString("730C")`, `b, _ := hex.DecodeString("730c")`,
		"[10:00:01] 73 0c", "<Buffer 73 0c>", "Buffer.from([0x73, 12])", "Uint8Array(2) [ 115, 12 ]", `{"type":"Buffer","data":[115,12]}`,
		`2024-01-02 03:04:05 DEBUG got b's\x0c'`, "data: <Buffer 73 0c> (2 bytes)",
	} {
		_, got, err := readAll(input, Auto)
		assert.NoError(t, err, input)
		assert.Equal(t, "730c", hex.EncodeToString(got), input)
	}
}

func TestWhatALiteralLeavesOpenIsAnError(t *testing.T) {
	for input, want := range map[string]string{
		"[73 12]":                           "may be hex, or decimal as Go prints them",
		"0x73, 12":                          "this may be decimal or hex",
		"{0x73, 012}":                       "a leading zero is octal in C and Go, and decimal in C# and Rust",
		"b'730c'":                           "may be text, or hex",
		"[115, 256]":                        "a number that fits a byte",
		"new byte[] { 0x73, Count }":        "names are not looked up",
		"[]byte{0x73, 1 << 2}":              "expressions are not worked out",
		"[0u8, 1; 4]":                       "expressions are not worked out",
		`b's' + b'\x00' * 4`:                "a part of an expression",
		"<Buffer 73 0c ... 50 more bytes>":  "the rest of the bytes were not printed",
		"[ 115, 12, ... 50 more items ]":    "the rest of the bytes were not printed",
		"[]byte{0x73,\n0x0c,":               `the list ends without its "}"`,
		`b's\x0c`:                           "the string is not closed",
		`char ping[] = "\x73\x0cab";`:       "does not fit a byte",
		`new byte[] { 0x73, 12 } and 73 01`: "more bytes follow the literal",
	} {
		_, _, err := readAll(input, Auto)
		assert.ErrorAs(t, err, new(diag.Failure), input)
		assert.ErrorContains(t, err, want, input)
	}
}

func each(data []byte, format, separator string) string {
	items := make([]string, len(data))
	for i, c := range data {
		items[i] = fmt.Sprintf(format, c)
	}
	return strings.Join(items, separator)
}

// pythonRepr prints bytes as Python does.
func pythonRepr(data []byte) string {
	text := "b'"
	for _, c := range data {
		switch {
		case c == '\'' || c == '\\':
			text += `\` + string(c)
		case c == '\n':
			text += `\n`
		case c < ' ' || c > '~':
			text += fmt.Sprintf(`\x%02x`, c)
		default:
			text += string(c)
		}
	}
	return text + "'"
}

var literalStyles = map[string]func([]byte) string{
	"C":         func(b []byte) string { return "unsigned char p[] = {\n  " + each(b, "%#o", ",\n  ") + "\n};" },
	"C#":        func(b []byte) string { return "var p = new byte[] { " + each(b, "%03d", ", ") + " };" },
	"Go":        func(b []byte) string { return fmt.Sprintf("%#v", b) },
	"Go string": func(b []byte) string { return "[]byte(" + strconv.Quote(string(b)) + ")" },
	"Rust":      func(b []byte) string { return "vec![" + each(b, "%du8", ", ") + "]" },
	"Python":    pythonRepr,
	"Node":      func(b []byte) string { return fmt.Sprintf("<Buffer % x>", b) },
}

func TestEveryLanguagesLiterals(t *testing.T) {
	for name, style := range literalStyles {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			data := append(rapid.SliceOf(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte(`'"\#/*[]{}<> ,0x`)))).Draw(t, "data"), 0xFF)
			text := rapid.SampledFrom([]string{"", "12:00:01 DEBUG recv: ", "I get this:\n```\n"}).Draw(t, "prefix") + style(data)
			_, got, err := readAll(text, Auto)
			require.NoError(t, err, text)
			require.Equal(t, data, got, text)
		}))
	}
}
