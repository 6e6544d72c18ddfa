package spell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"
)

// commentWidth is where comments are wrapped, not counting the indent.
const commentWidth = 100

// Comment adds the paragraphs that are not empty as one comment.
func Comment(g *jen.Group, paragraphs ...string) {
	for _, line := range CommentLines(paragraphs...) {
		g.Comment(line)
	}
}

// Declare starts a declaration of a file: an empty line, a comment, and the statement to continue.
func Declare(f *jen.File, paragraphs ...string) *jen.Statement {
	f.Line()
	Comment(f.Group, paragraphs...)
	return f.Null()
}

func CommentLines(paragraphs ...string) []string {
	var lines []string
	for _, paragraph := range paragraphs {
		paragraph = strings.TrimSpace(strings.Map(commentRune, paragraph))
		if paragraph == "" {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "//")
		}
		for line := range strings.SplitSeq(paragraph, "\n") {
			lines = append(lines, wrap(line)...)
		}
	}
	return lines
}

// commentRune replaces what Go does not allow in source, or would hide from a reader.
func commentRune(r rune) rune {
	if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF') {
		return ' '
	}
	return r
}

func wrap(text string) []string {
	lines := []string{"//"}
	for _, word := range strings.Fields(text) {
		last := &lines[len(lines)-1]
		if *last != "//" && utf8.RuneCountInString(*last+word) >= commentWidth {
			lines = append(lines, "//")
			last = &lines[len(lines)-1]
		}
		if *last == "//" && (strings.HasPrefix(word, "+build") || strings.HasPrefix(word, "go:")) {
			word = `"` + word + `"` // or it would look like a directive
		}
		*last += " " + word
	}
	return lines
}
