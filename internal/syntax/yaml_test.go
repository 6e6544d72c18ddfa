package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
)

// show prints a tree on one line: quoted scalars in quotes, a null as <what was written>.
func show(n *Node, positions bool) string {
	var text string
	var parts []string
	switch n.Kind {
	case Null:
		text = "<" + n.Text + ">"
	case Scalar:
		if text = n.Text; n.Quoted {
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
		"":                                        "<>",
		"# only a comment":                        "<>",
		"---\na: 1\n...\n":                        "{a=1}",
		"a: 1\n---\n":                             "{a=1}",
		"a: [010, 7.10, 0X3A, 0010, 1_0, -5]":     "{a=[010 7.10 0X3A 0010 1_0 -5]}",
		"a: 99999999999999999999999":              "{a=99999999999999999999999}",
		"null: 1\ntrue: no\n~: .inf":              "{null=1 true=no ~=.inf}",
		"a:\nb: ~\nc: null\nd: 'null'\ne:":        `{a=<> b=<~> c=<null> d="null" e=<>}`,
		"a: {b: , c: }":                           "{a={b=<> c=<>}}",
		"a:\n- b\n- c:\n- d:\n  - e\nf: 1":        "{a=[b {c=<>} {d=[e]}] f=1}",
		"- - a\n  - b\n-\n  c: 1":                 "[[a b] {c=1}]",
		"fields: [x: f32, y: {type: f32}]":        "{fields=[{x=f32} {y={type=f32}}]}",
		"a: [\n  x: 1,\n  y: 2,\n]\nb: 1":         "{a=[{x=1} {y=2}] b=1}",
		"a: {\n  x: 1,\n  y: [2]\n}\nb: 1":        "{a={x=1 y=[2]} b=1}",
		"1, 2:\n  - a: u8":                        "{1, 2=[{a=u8}]}",
		"if: a & b != 0 and not (c >= 1.2)":       "{if=a & b != 0 and not (c >= 1.2)}",
		"a: one\n  two\nb: x # note":              "{a=one two b=x}",
		"a: |\n  one\n\n  two\nb: >-\n  x\n  y\n": `{a="one\n\ntwo\n" b="x y"}`,
		"a: |\nb: |":                              `{a="" b=""}`,
		"a: | # note\n  k: v # text\n  !x\n":      `{a="k: v # text\n!x\n"}`,
		`a: "x\ty\u0416\0"` + "\nb: 'it''s\t'":    `{a="x\tyЖ\x00" b="it's\t"}`,
		"a:\tb\t# note":                           "{a=b}",
		`{"a": [1, "x"], "b":{"c":null}}`:         `{"a"=[1 "x"] "b"={"c"=<null>}}`,
		"a: []\nb: {}\nc: ''":                     `{a=[] b={} c=""}`,
		"  a: 1\n  b: 2":                          "{a=1 b=2}",
	} {
		assert.Equal(t, want, show(parse(t, source), false), "%q", source)
	}
}

func TestPositions(t *testing.T) {
	for source, want := range map[string]string{
		"# c\nимя: [да, 'нет']  # c\n":     `{имя@2:1=[да@2:7 "нет"@2:11]@2:6}@2:1`,
		"- a: 1   \n  b:\n":                "[{a@1:3=1@1:6 b@2:3=<>@2:5}@1:3]@1:1",
		"a:\t\t{b:\t1, c: 2}":             "{a@1:1={b@1:6=1@1:9 c@1:12=2@1:15}@1:5}@1:1",
		"a: |\n  x\n\nb: y\n  z\nc: 1":     `{a@1:1="x\n"@1:4 b@4:1=y z@4:4 c@6:1=1@6:4}@1:1`,
		`{a: "\u0416\n\x41", b: 1}`:        `{a@1:2="Ж\nA"@1:5 b@1:21=1@1:24}@1:1`,
		"a: \"x\n  y\"\nb: {c: 1 , d: 2 }": `{a@1:1="x y"@1:4 b@3:1={c@3:5=1@3:8 d@3:12=2@3:15}@3:4}@1:1`,
	} {
		assert.Equal(t, want, show(parse(t, source), true), "%q", source)
	}
}
