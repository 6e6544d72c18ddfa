package syntax

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// show prints a tree on one line: quoted scalars in quotes, a null as <what was written>.
func show(n *Node, positions bool) string {
	var text string
	var parts []string
	switch n.Kind {
	case Null:
		text = "<" + n.Text + ">"
	case Scalar:
		text = n.Text
		if n.Quoted {
			text = strconv.Quote(n.Text)
		}
	case Sequence:
		for _, item := range n.Items {
			parts = append(parts, show(item, positions))
		}
		text = "[" + strings.Join(parts, " ") + "]"
	case Mapping:
		for _, pair := range n.Pairs {
			parts = append(parts, show(pair.Key, positions)+"="+show(pair.Value, positions))
		}
		text = "{" + strings.Join(parts, " ") + "}"
	}
	if positions {
		text += fmt.Sprintf("@%d:%d", n.Pos.Line, n.Pos.Col)
	}
	return text
}

func messages(diags *diag.List) string {
	var lines []string
	for _, d := range diags.All() {
		lines = append(lines, strings.TrimPrefix(d.String(), "f:"))
	}
	return strings.Join(lines, "\n")
}

func parse(t *testing.T, source string) *Node {
	t.Helper()
	var diags diag.List
	root := Parse("f", []byte(source), &diags)
	require.Empty(t, messages(&diags), "%q", source)
	return root
}

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"":                                          "<>",
		"# only a comment":                          "<>",
		"---\na: 1\n...\n":                          "{a=1}",
		"a: 1\n---\n":                               "{a=1}",
		"a: [010, 7.10, 0X3A, 0010, 1_0, -5]":       "{a=[010 7.10 0X3A 0010 1_0 -5]}",
		"a: 99999999999999999999999":                "{a=99999999999999999999999}",
		"null: 1\ntrue: no\n~: .inf":                "{null=1 true=no ~=.inf}",
		"a:\nb: ~\nc: null\nd: 'null'\ne:":          `{a=<> b=<~> c=<null> d="null" e=<>}`,
		"a: {b: , c: }":                             "{a={b=<> c=<>}}",
		"a:\n- b\n- c:\n- d:\n  - e\nf: 1":          "{a=[b {c=<>} {d=[e]}] f=1}",
		"- - a\n  - b\n-\n  c: 1":                   "[[a b] {c=1}]",
		"fields: [x: f32, y: {type: f32}]":          "{fields=[{x=f32} {y={type=f32}}]}",
		"a: [\n  x: 1,\n  y: 2,\n]\nb: 1":           "{a=[{x=1} {y=2}] b=1}",
		"a: {\n  x: 1,\n  y: [2]\n}\nb: 1":          "{a={x=1 y=[2]} b=1}",
		"- a: {doc: one\n    two\n    three, b: c}": "[{a={doc=one two three b=c}}]",
		"1, 2:\n  - a: u8":                          "{1, 2=[{a=u8}]}",
		"if: a & b != 0 and not (c >= 1.2)":         "{if=a & b != 0 and not (c >= 1.2)}",
		"a: one\n  two\nb: x # note":                "{a=one two b=x}",
		"a: |\n  one\n\n  two\nb: >-\n  x\n  y\n":   `{a="one\n\ntwo\n" b="x y"}`,
		"a: |\nb: |":                                `{a="" b=""}`,
		"a: | # note\n  k: v # text\n  !x\n":        `{a="k: v # text\n!x\n"}`,
		`a: "x\ty\u0416\0"` + "\nb: 'it''s\t'":      `{a="x\tyЖ\x00" b="it's\t"}`,
		"a:\tb\t# note":                             "{a=b}",
		`{"a": [1, "x"], "b":{"c":null}}`:           `{"a"=[1 "x"] "b"={"c"=<null>}}`,
		"a: []\nb: {}\nc: ''":                       `{a=[] b={} c=""}`,
		"  a: 1\n  b: 2":                            "{a=1 b=2}",
	} {
		assert.Equal(t, want, show(parse(t, source), false), "%q", source)
	}
}

func TestPositions(t *testing.T) {
	for source, want := range map[string]string{
		"# c\nимя: [да, 'нет']  # c\n":     `{имя@2:1=[да@2:7 "нет"@2:11]@2:6}@2:1`,
		"- a: 1   \n  b:\n":                "[{a@1:3=1@1:6 b@2:3=<>@2:5}@1:3]@1:1",
		"a:\t\t{b:\t1, c: 2}":              "{a@1:1={b@1:6=1@1:9 c@1:12=2@1:15}@1:5}@1:1",
		"a: |\n  x\n\nb: y\n  z\nc: 1":     `{a@1:1="x\n"@1:4 b@4:1=y z@4:4 c@6:1=1@6:4}@1:1`,
		`{a: "\u0416\n\x41", b: 1}`:        `{a@1:2="Ж\nA"@1:5 b@1:21=1@1:24}@1:1`,
		"a: \"x\n  y\"\nb: {c: 1 , d: 2 }": `{a@1:1="x y"@1:4 b@3:1={c@3:5=1@3:8 d@3:12=2@3:15}@3:4}@1:1`,
	} {
		assert.Equal(t, want, show(parse(t, source), true), "%q", source)
	}
}

func TestParseErrors(t *testing.T) {
	for source, want := range map[string]string{
		"- if: !hasName\n  then: []":    `1:7: YAML reads "!" as a tag; write "not hasName"`,
		"- if: !(a or b)\n  then: []":   `1:7: YAML reads "!" as a tag; write "not (a or b)"`,
		"- if: ! a\n  then: []":         `1:7: YAML reads "!" as a tag; write "not a"`,
		"- {if: !a, then: []}":          `1:8: YAML reads "!" as a tag; write "not a"`,
		"- {then: [], if: !a}":          `1:18: YAML reads "!" as a tag; write "not a"`,
		"a: !!str 1":                    `1:4: YAML tags are not supported; put text that starts with "!" in quotes`,
		"a: {type: u8, doc: one, two}":  `1:25: "two" has no value; inside {braces} a comma ends the text, so put text that has one in quotes`,
		"a: {type u8}":                  `1:5: "type u8" has no value; write "key: value"`,
		"doc: item #3":                  `1:11: warning: "#" starts a comment, so the text ends before it; put the text in quotes to keep it all`,
		"a: 1\ndoc: one\ttwo":           `2:9: a tab inside unquoted text; use a space, or put the text in quotes`,
		"a:\n\tb: 1":                    `2:1: a tab where YAML needs spaces`,
		"a:\n  b: 1\n  \tc: 1":          `3:3: a tab where YAML needs spaces`,
		"a:\n\t- b: 1":                  `2:1: a tab where YAML needs spaces`,
		"a:\n\u00A0\u00A0b: 1":          `2:1: the indentation has U+00A0, a no-break space, which only looks like a space; use plain spaces`,
		"a: 1\n---\nb: 2":               `2:1: a file holds one YAML document; remove this "---"`,
		"a: 1\n---\n---\nb: 2":          `3:1: a file holds one YAML document; remove this "---"`,
		"a:\n  - b\n  -\nc: 1":          `3:3: this list item is empty; fill it in or remove the "-"`,
		"a:\n-\nc: 1":                   `2:1: this list item is empty; fill it in or remove the "-"`,
		"a: &x [1]\nb: *x":              "1:4: " + anchors("&") + "\n2:4: " + anchors("*"),
		"a:\n  <<: {b: 1}":              `2:3: YAML merge keys are not supported; use a struct to share fields`,
		"a: 1\nb: 2\n'a': 3":            `3:1: duplicate key "a"; the first is on line 1`,
		"doc: Note: this":               `1:10: a second ":" on one line; put text that has a ":" in quotes, or a mapping in {braces}`,
		"a: 1\n  b: 2":                  `2:4: this line is indented too far, so it continues the value on line 1; align it, or put text that has a ":" in quotes`,
		"- a: u8\n    - b: u8\n- c: u8": `2:5: this line is indented too far, so it continues the value on line 1`,
		"- a: u8\n    - b: u8\n\n\n":    `2:5: this line is indented too far, so it continues the value on line 1`,
		"a:\n    b: 1\n  c: 2":          `3:3: the indentation of this line matches no list or mapping above it`,
		"a:\n  - b: 1\n   - c: 2":       `3:4: the indentation of this line matches no list or mapping above it`,
		"a:\n  - b: 1\n  c: 2":          `3:3: the indentation of this line matches no list or mapping above it`,
		"- a: []u8":                     "1:6: " + arrayType("{list: u8}, with a `count` in a binary schema"),
		"- a: [4]u8":                    "1:6: " + arrayType("{list: u8, count: 4}"),
		"- a: {type: Vec[], doc: b}":    "1:16: " + arrayType("{list: Vec}, with a `count` in a binary schema"),
		"fields: [a: u8[n], b: u8]":     "1:15: " + arrayType("{list: u8, count: n}"),
		"a: {type: Map<K, V>}":          `1:18: "V>" has no value; a map is written {map: KEY, to: TYPE}, and text that has a comma needs quotes`,
		"a: 1\n- b":                     `2:1: a list item cannot stand here; check its indentation, and the key above it`,
		"a: 1\nb:2\nc: 3":               `2:1: expected "key: value", with a space after the colon`,
		"a:\n  b:2\n  c: 3":             `2:3: expected "key: value", with a space after the colon`,
		"a:\nb\nc: 3":                   `2:1: expected "key: value", with a space after the colon`,
		"a:\n  - b: 1\n  -c: 2":         `3:3: a list item needs a space after its "-"`,
		"- a: {type: u8\n- b: u8":       `1:6: this "{" is not closed before line 2`,
		"a: [1, 2\nb: 3":                `1:4: this "[" is never closed`,
		"a: [1, 2":                      `1:4: this "[" is never closed`,
		"a: {b: [1}":                    `1:10: this "}" does not match the "[" on line 1`,
		"a: \"one\nb: 2":                `1:4: this quote is never closed`,
		"a: 'one' two":                  `1:10: unexpected text; check the indentation, and that quotes go around the whole value`,
		"a: `b`":                        "1:4: '`' is a reserved character in YAML; put the text in quotes",
		"if: > 3":                       `1:5: "|" and ">" start a block of text on the next line; put text that starts with one in quotes`,
		"a: 1\ndoc: \xC8\xEC\xFF":       `2:6: the text is not UTF-8; save the file as UTF-8`,
		"a: 1\x01":                      `1:5: control character U+0001; is this a text file?`,
		"a\x00:\x00":                    "1:2: " + plaintext.HasNUL,
		"\x00a\x00:":                    "1:1: " + plaintext.HasNUL,
		"\uFEFFa: \xC8":                 "1:4: " + plaintext.NotUTF8,
		"a:\u00A01":                     `1:3: this is U+00A0, a no-break space, which only looks like a space; use a plain space`,
		"```yaml\na: 1\n```":            `1:1: this is a Markdown code fence; remove the line`,
		"a: 1\n<<<<<<< HEAD\nb: 1":      `2:1: this is a merge conflict marker`,
		`a: "\uD800"`:                   `1:5: invalid YAML: not enough length for escaped UTF-16 surrogate pair`,
		`a: "\xZZ"`:                     `1:4: \x needs 2 hex digits; for a plain backslash use single quotes`,
		`a: "C:\Users\me\Documents"`:    `1:4: \U needs 8 hex digits; for a plain backslash use single quotes`,
	} {
		var diags diag.List
		Parse("f", []byte(source), &diags)
		assert.Equal(t, want, messages(&diags), "%q", source)
	}
}

func arrayType(spelling string) string {
	return `YAML reads this "[" as the start of a list; the type is written ` + spelling + `; other text that has a "[" needs quotes`
}

func anchors(mark string) string {
	return `YAML anchors and aliases are not supported; use a struct to share fields, or put text that starts with "` + mark + `" in quotes`
}

func TestAnySavedFormGivesTheSameTree(t *testing.T) {
	const clean = "# Схема\n# two\ndoc: |\n  один\n\n  𝄞 two\nlist:\n  - a: {b: 1} # note\n\n  - c: one\n      two\n  - 'd'\n"
	want := show(parse(t, clean), true)
	utf16Form := func(order binary.AppendByteOrder, text string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			b = order.AppendUint16(b, unit)
		}
		return string(b)
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, source := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"CRLF":            crlf,
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"CR CR LF":        strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"trailing blanks": strings.ReplaceAll(clean, "\n", "  \t\n"),
		"no last newline": strings.TrimSuffix(clean, "\n"),
		"UTF-16LE":        utf16Form(binary.LittleEndian, "\uFEFF"+crlf),
		"UTF-16BE":        utf16Form(binary.BigEndian, "\uFEFF"+clean),
	} {
		assert.Equal(t, want, show(parse(t, source), true), name)
	}
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	assert.NotNil(t, parse(t, nested(maxDepth)))
	assert.Len(t, parse(t, numbered("k%d: 1\n", maxEntries)).Pairs, maxEntries)
	assert.NotNil(t, parse(t, "a: "+strings.Repeat("<", maxTabs)+"\n"+strings.Repeat("\n", 2000)))
	for want, source := range map[string]string{
		`2:1: this line has more than the limit of 1000 tabs and "<<"`:           "a: 1\nb: \"" + strings.Repeat("\t", 100_000) + `"`,
		`1:1: this line has more than the limit of 1000 tabs and "<<"`:           "a: " + strings.Repeat("<", 100_000),
		"3193:1: the file has too many blank lines in or after a block of text":  "a: |\n  b" + strings.Repeat("\n", 100_000),
		"1:1: the file is larger than the limit of 8 MiB":                        strings.Repeat(" ", MaxFileSize+1),
		"1:101: nesting is deeper than the limit of 100 levels":                  nested(100_000),
		"1:201: nesting is deeper than the limit of 100 levels":                  strings.Repeat("- ", 1000) + "a",
		"10001:1: this mapping has more than the limit of 10000 keys":            numbered("k%d: 1\n", 100_000),
		"10001:1: this list has more than the limit of 10000 items":              numbered("- f%d: u8\n", 200_000),
		"1:20002: this list has more than the limit of 10000 items":              "[" + strings.Repeat("1,", 10_001) + "]",
		"1:600001: the file has more than the limit of 600000 punctuation marks": strings.Repeat("[", 1<<20),
	} {
		var diags diag.List
		assert.Nil(t, Parse("f", []byte(source), &diags))
		assert.Equal(t, want, messages(&diags))
	}
}

// BenchmarkParse shows how time grows: MB/s should stay level. A packet takes 13 lines.
func BenchmarkParse(b *testing.B) {
	const packet = "  P%d:\n    from: server\n    opcode: 0x39\n    doc:\n    fields:\n      - a: u8\n      - b: {type: u16, max: 100}\n" +
		"      - if: a == 1\n        then:\n          - c: utf16be\n        else:\n          - d: u32 # note\n      - e: {list: u8, count: u8}\n"
	for _, keys := range []int{750, 1500, 3000, 6000, maxEntries} {
		source := []byte("packets:\n" + numbered(packet, keys))
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				require.NotNil(b, Parse("f", source, new(diag.List)))
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("pktgen: 1\ndoc: |\n  text\nlist:\n  - a: {b: [1, c: 'x'], d: \"\\u0416\"} # note\n  - if: a & b\n    then:\n    - e: >-\n        f\n")
	f.Add("---\n? a\n: !b &c *d\n<<: e\t\n...\n")
	f.Add("? 1,\n  2\n: - {? 'a\n    b' : c[]}\n? |\n  d\n: e: f\n")
	f.Fuzz(func(t *testing.T, source string) {
		var diags diag.List
		root := Parse("f", []byte(source), &diags)
		require.True(t, root != nil || diags.Errors() > 0, "no tree and no reason")
		require.NoError(t, diag.WriteText(io.Discard, diags.All()))
		if root != nil {
			requireSound(t, root, 0)
		}
	})
}

func requireSound(t *testing.T, n *Node, depth int) {
	require.True(t, n.Pos.File != nil && n.Pos.Line > 0 && n.Pos.Col > 0 && depth <= 2*maxDepth && utf8.ValidString(n.Text))
	for _, item := range n.Items {
		requireSound(t, item, depth+1)
	}
	for _, pair := range n.Pairs {
		require.Equal(t, Scalar, pair.Key.Kind)
		require.Same(t, pair.Value, n.Get(pair.Key.Text))
		requireSound(t, pair.Value, depth+1)
	}
}

func TestAnEmptyBlockOfTextMayStandBeforeAComment(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  doc: |\n\n  # note\n  b: 1":                  "",
		"a:\n  doc: >- # why\n\n# note\n\n  # more\n  b: 1": "",
		"a:\n  doc: |\n\n    # text\n  # note\n  b: 1":      "\n# text\n",
		"a:\n  doc: |\n    c: |\n\n    # text\n  b: 1":      "c: |\n\n# text\n",
	} {
		a := parse(t, text).Get("a")
		assert.Equal(t, want, a.Get("doc").Text, text)
		assert.Equal(t, "1", a.Get("b").Text, text)
	}
	assert.Empty(t, parse(t, "doc: |\n\n# the end\n").Get("doc").Text)
}

func TestAFalseSpaceIsTheOnlyErrorOfItsLine(t *testing.T) {
	for _, text := range []string{"a:\u00A01\nb: 2", "a:\u202F1\nb: 2", "a:\u2009[1]\nb: 2"} {
		var diags diag.List
		assert.Nil(t, Parse("f", []byte(text), &diags))
		require.Len(t, diags.All(), 1, text)
		assert.ErrorContains(t, diags.Err(), "f:1:3: this is U+", text)
	}
}
