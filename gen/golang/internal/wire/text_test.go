package wire

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

// testCharset is one charset's helpers, and a plain way to get the same bytes.
type testCharset struct {
	letters string
	unit    int
	spell   func(string) []byte
	append  func([]byte, string, nulRule) ([]byte, *PacketError)
	decode  func(*string, []byte) *PacketError
	cut     func(*string, []byte) ([]byte, *PacketError)
}

func testUTF16(order unitOrder, standard binary.AppendByteOrder) testCharset {
	return testCharset{
		"abcdefghijklmnop\x01\x7FЯĀ\uFFFD\uFFFF🗡", 2,
		func(s string) (b []byte) {
			for _, unit := range utf16.Encode([]rune(s)) {
				b = standard.AppendUint16(b, unit)
			}
			return b
		},
		func(b []byte, s string, nul nulRule) ([]byte, *PacketError) { return appendUTF16(b, s, nul, order) },
		func(s *string, b []byte) *PacketError { return decodeUTF16(s, b, order) },
		func(s *string, b []byte) ([]byte, *PacketError) { return cutUTF16(s, b, order) },
	}
}

func testPage(charset model.Charset) testCharset {
	page := &codePage{charset.String(), *charset.HighHalf()}
	return testCharset{
		"abc" + string(page.high[:]), 1,
		func(s string) (b []byte) {
			for _, r := range s {
				if r >= 0x80 {
					r = 0x80 + rune(slices.Index(page.high[:], r))
				}
				b = append(b, byte(r))
			}
			return b
		},
		func(b []byte, s string, nul nulRule) ([]byte, *PacketError) { return appendCodePage(b, s, nul, page) },
		func(s *string, b []byte) *PacketError { return decodeCodePage(s, b, page) },
		func(s *string, b []byte) ([]byte, *PacketError) { return cutCodePage(s, b, page) },
	}
}

func asBytes(s string) []byte { return []byte(s) }

var testCharsets = map[string]testCharset{
	"ascii":   {"ab\x01\x7F", 1, asBytes, appendASCII, decodeASCII, cutASCII},
	"utf8":    {"abЯ\uFFFD🗡", 1, asBytes, appendUTF8, decodeUTF8, cutUTF8},
	"utf16be": testUTF16(utf16BE, binary.BigEndian),
	"utf16le": testUTF16(utf16LE, binary.LittleEndian),
	"cp1251":  testPage(model.CP1251),
	"cp1252":  testPage(model.CP1252),
}

func TestTextRoundTrip(t *testing.T) {
	for name, c := range testCharsets {
		random, letters := rand.New(rand.NewPCG(1, 2)), []rune(c.letters)
		for range 2000 {
			text, choices := make([]rune, random.IntN(24)), 1+random.IntN(len(letters))
			for i := range text {
				text[i] = letters[random.IntN(choices)]
			}
			want, raw := string(text), c.spell(string(text))
			written, err := c.append(slices.Grow([]byte{9}, random.IntN(40)), want, noNul)
			require.Nil(t, err)
			require.Equal(t, append([]byte{9}, raw...), written, "%s %q", name, want)
			if c.unit == 2 {
				require.Equal(t, len(raw)/2, utf16Units(want))
			}

			// The old string is the same, longer, shorter, or differs in one place.
			olds := []string{want, want + "a", string(text[:len(text)/2])}
			if len(text) > 0 {
				text[random.IntN(len(text))] = 'z'
				olds = append(olds, string(text))
			}
			for _, old := range olds {
				whole, ended := old, old
				require.Nil(t, c.decode(&whole, raw))
				rest, err := c.cut(&ended, slices.Concat(raw, make([]byte, c.unit), []byte{7}))
				require.Nil(t, err)
				require.Equal(t, []any{want, want, []byte{7}}, []any{whole, ended, rest}, "%s over %q", name, old)
			}
		}
	}
}

func TestTextWithNuls(t *testing.T) {
	for name, c := range testCharsets {
		for _, want := range []string{"\x00", "\x00\x00a", "abcdefgh\x00ijklmnop\x00", c.letters + "\x00" + c.letters} {
			raw, err := c.append(make([]byte, 0, 1024), want, anyNul)
			require.Nil(t, err, name)
			require.Equal(t, c.spell(want), raw, name)
			got := "old"
			require.Nil(t, c.decode(&got, raw), name)
			assert.Equal(t, want, got, name)
			assert.NotNil(t, refuseNul(raw, c.unit), name)
		}
		assert.Nil(t, refuseNul(c.spell(c.letters), c.unit), name)
	}
}

func TestUnchangedTextIsKept(t *testing.T) {
	for name, c := range testCharsets {
		for _, text := range []string{strings.Repeat("ab", 500), strings.Repeat(c.letters, 100)} {
			raw := c.spell(text)
			ended := append(bytes.Clone(raw), 0, 0)
			assert.Zero(t, testing.AllocsPerRun(5, func() {
				_ = c.decode(&text, raw)
				_, _ = c.cut(&text, ended)
			}), name)
		}
	}
}

func TestUnwritableText(t *testing.T) {
	for name, c := range testCharsets {
		for bad, detail := range map[string]string{"\x00": "holds a NUL", "\xFF": "not valid UTF-8", "\xED\xA0\x80": "not valid UTF-8"} {
			for before := range 10 {
				b, err := c.append(slices.Grow([]byte{9}, 64), "abcdefghi"[:before]+bad+"abcdefghi"[before:], noNul)
				require.NotNil(t, err, name)
				assert.Contains(t, err.Detail, detail, name)
				assert.Equal(t, []byte{9}, b)
			}
		}
	}
	for name, text := range map[string]string{"ascii": "é", "cp1251": "é", "cp1252": "Я"} {
		_, err := testCharsets[name].append(nil, text, anyNul)
		assert.Contains(t, err.Detail, "'"+text+"' cannot be written")
	}
}

// An old string that looks like the input must not hide what is wrong with the input.
func TestIllFormedText(t *testing.T) {
	for _, c := range []struct{ charset, raw, old string }{
		{"ascii", "a\x80", "a\x80"},
		{"ascii", "abcdefghijklmno\x80", ""},
		{"utf16be", "\x00a\x00\x00\xD8\x00", ""},
		{"utf8", "a\xFF", "a\xFF"},
		{"utf16be", "\x00a\x00", "a"},
		{"utf16be", "\xD8\x3D", "\uFFFD"},
		{"utf16be", "\xD8\x3D\x00a", "\uFFFDa"},
		{"utf16le", "\xE1\xDD\x3D\xD8", "\uFFFD"},
	} {
		err := testCharsets[c.charset].decode(&c.old, []byte(c.raw))
		require.NotNil(t, err, c)
		assert.ErrorIs(t, err, ErrBadValue)
	}

	notUTF8 := "abc\xE9"
	_, err := cutUTF16(&notUTF8, []byte("a\x00b\x00c\x00\xE9\x00\x00\x00"), utf16LE)
	require.Nil(t, err)
	assert.Equal(t, "abcé", notUTF8)

	withNul := "ab\x00d"
	rest, err := cutUTF16(&withNul, []byte("a\x00b\x00\x00\x00d\x00\x00\x00"), utf16LE)
	require.Nil(t, err)
	assert.Equal(t, "ab", withNul)
	assert.Len(t, rest, 4)

	for name, c := range testCharsets {
		old := "abcd"
		_, err := c.cut(&old, c.spell(old))
		assert.ErrorIs(t, err, ErrTruncated, name)
	}
}

func TestExtents(t *testing.T) {
	assert.Equal(t, 4, findTerminator([]byte("a\x00\x00b\x00\x00"), "\x00\x00", 2))
	assert.Equal(t, -1, findTerminator([]byte("ab\r"), "\r\n", 1))
	assert.Equal(t, "a\x00\x00b", string(beforeNul([]byte("a\x00\x00b\x00\x00cd"), 2)))
	assert.Equal(t, "abc", string(beforeNul([]byte("abc"), 1)))
	assert.Equal(t, "a\x00", string(withoutNul([]byte("a\x00\x00"), 1)))
	assert.Equal(t, "a\x00", string(withoutNul([]byte("a\x00"), 2)))
	assert.Empty(t, withoutNul(nil, 2))

	b, err := appendTerminator([]byte("\r\nab"), 2, "\r\n", 1)
	require.Nil(t, err)
	assert.Equal(t, "\r\nab\r\n", string(b))
	_, err = appendTerminator([]byte("ax"), 0, "xx", 1)
	assert.ErrorIs(t, err, ErrBadValue, "the data's end and the terminator's start make a terminator")

	b, err = padText([]byte("-abXXX")[:3], 1, 2, 4)
	require.Nil(t, err)
	assert.Equal(t, "-ab\x00\x00", string(b))
	_, err = padText([]byte("abc"), 0, 2, 3)
	assert.ErrorIs(t, err, ErrBadValue)
}
