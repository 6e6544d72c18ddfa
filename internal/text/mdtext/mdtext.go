// Package mdtext puts text into GitHub Flavored Markdown so that it stays text.
package mdtext

import (
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
)

var (
	// An underscore between letters or digits is no emphasis, and is common in names.
	inline    = regexp.MustCompile("[\\\\`*\\[\\]<>&~$]|(^|[^\\pL\\pN])_+|_+([^\\pL\\pN]|$)")
	marks     = regexp.MustCompile("[\\\\`*\\[\\]<>&~$_]")
	lineStart = regexp.MustCompile(`^(\d*)([-+#=:|.)])`)
)

// Escape returns one line that renders as the text. White space becomes single spaces.
func Escape(text string) string {
	const joiner = "\u200D" // unseen, but part of many emoji
	parts := strings.Split(strings.Join(strings.Fields(text), " "), joiner)
	for i, part := range parts {
		parts[i] = diag.Printable(part)
	}
	text = strings.Join(parts, joiner)
	text = inline.ReplaceAllStringFunc(text, func(match string) string { return marks.ReplaceAllString(match, `\$0`) })
	if start := lineStart.FindStringSubmatch(text); start != nil && startsBlock(start[1], start[2], text[len(start[0]):]) {
		text = start[1] + `\` + text[len(start[1]):]
	}
	return text
}

func startsBlock(digits, mark, rest string) bool {
	if mark == "." || mark == ")" {
		return digits != "" && (rest == "" || rest[0] == ' ')
	}
	return digits == ""
}

// Code returns a code span of one line.
func Code(text string) string {
	text = diag.Printable(text)
	if text == "" {
		return ""
	}
	fence := backticks(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Block returns a fenced code block.
func Block(language, text string) string {
	fence := backticks(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

// backticks returns a run of them that is longer than any in the text.
func backticks(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// Row returns a row of a table. The cells are Markdown of one line each.
func Row(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString(strings.TrimRight("| "+strings.ReplaceAll(cell, "|", `\|`), " ") + " ")
	}
	return row.String() + "|\n"
}
