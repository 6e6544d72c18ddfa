package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/diag"
)

func TestExplicitKeys(t *testing.T) {
	for source, want := range map[string]string{
		"? a\n: b": "{a@1:3=b@2:3}@1:3",
		"a: 1\n? 1, 2,\n  3\n: - b: u8\n  - c\nd: 2": "{a@1:1=1@1:4 1, 2, 3@2:3=[{b@4:5=u8@4:8}@4:5 c@5:5]@4:3 d@6:1=2@6:4}@1:1",
		"- ? a # note\n  : b: 1\n    c: 2":           "[{a@1:5={b@2:5=1@2:8 c@3:5=2@3:8}@2:5}@1:5]@1:1",
		"? a\n:\n- b\n? c\n: ? d\n  : []":            "{a@1:3=[b@3:3]@3:1 c@4:3={d@5:5=[]@6:5}@5:5}@1:3",
		"? 'a\n  b'\n: one\n  two":                   `{"a b"@1:3=one two@3:3}@1:3`,
		"? >-\n  a\n  b\n: c":                        `{"a b"@1:3=c@4:3}@1:3`,
		"{? '1, 2' : [a], ? b\n    c\n  : d}":        `{"1, 2"@1:4=[a@1:14]@1:13 b c@1:20=d@3:5}@1:1`,
		"[? a : b]":                                  "[{a@1:4=b@1:8}@1:4]@1:1",
	} {
		assert.Equal(t, want, show(parse(t, source), true), "%q", source)
	}
	assert.Equal(t, "{a=<> b=what? c=u8?}", show(parse(t, "? a\n:\nb: what?\nc: u8?"), false))
}

func TestExplicitKeyErrors(t *testing.T) {
	const (
		noText  = `"?" starts a key, which must be text on a line of its own; put text that starts with "?" in quotes`
		noValue = `this "?" starts a key, and needs a ":" below it that starts the value`
	)
	for source, want := range map[string]string{
		"? [1, 2]\n: a":           "1:1: " + noText,
		"? - 1\n: a":              "1:1: " + noText,
		"doc: ? what":             "1:6: " + noText,
		"? a":                     "1:1: " + noValue,
		"? a: 1":                  "1:1: " + noValue,
		"? a\n? b\n: 1":           "1:1: " + noValue,
		"{? a, b: 1}":             "1:2: " + noValue,
		"? 'a\n: 1":               "1:3: this quote is never closed",
		"a: 1\n? a\n: 2":          `2:3: duplicate key "a"; the first is on line 1`,
		"? \"\\xZZ\"\n: 2":        `1:3: \x needs 2 hex digits; for a plain backslash use single quotes`,
		"a:\n  b: []\n ? c\n : 1": "3:4: the indentation of this line matches no list or mapping above it",
	} {
		var diags diag.List
		Parse("f", []byte(source), &diags)
		assert.Equal(t, want, messages(&diags), "%q", source)
	}
}

func TestPlacesInsideAWrappedKey(t *testing.T) {
	for source, want := range map[string]string{
		"1, 2, 3: a":              "1:1 1:4 1:7",
		"'1, 2, 3': a":            "1:2 1:5 1:8",
		"? 1,\n  2,\n    3\n: a":  "1:3 2:3 3:5",
		"{? '1, 2,\n    3' : a}":  "1:5 1:8 2:5",
		"? >-\n  1,\n  2, 3\n: a": "2:3 3:3 3:6",
	} {
		key := parse(t, source).Pairs[0].Key
		var places []string
		for _, digit := range "123" {
			pos := key.TextPos(strings.IndexRune(key.Text, digit))
			places = append(places, fmt.Sprintf("%d:%d", pos.Line, pos.Col))
		}
		assert.Equal(t, want, strings.Join(places, " "), "%q", source)
	}
}
