package syntax

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// The limits on a document. The YAML library needs a few hundred bytes for each token, and its
// time is quadratic in each of the last three, so they are checked before it parses.
const (
	MaxFileSize   = 8 << 20 // bytes
	maxMarks      = 600_000 // structural characters; each makes at most two tokens
	maxDepth      = 100     // lists and mappings inside each other
	maxEntries    = 10_000  // in one mapping or list
	maxTabs       = 1000    // on one line, with every "<"
	maxBlankLines = 100     // in a row
)

// decodeSource returns the file as UTF-8 with LF line ends and no blanks before them.
func decodeSource(name string, data []byte, diags *diag.List) (file *diag.File, text string, ok bool) {
	if len(data) > MaxFileSize {
		diags.Errorf(diag.Pos{File: diag.NewFile(name, ""), Line: 1, Col: 1},
			"the file is larger than the limit of %d MiB", MaxFileSize>>20)
		return nil, "", false
	}
	decoded, _ := io.ReadAll(plaintext.NewReader(bytes.NewReader(data))) // memory cannot fail
	var clean strings.Builder
	clean.Grow(len(decoded) + 1)
	for line := range bytes.Lines(decoded) {
		clean.Write(bytes.TrimRight(line, " \t\u00A0\n"))
		clean.WriteByte('\n')
	}
	text = clean.String()
	file = diag.NewFile(name, text)
	return file, text, checkCharacters(file, text, diags) && checkLines(file, text, diags)
}

// checkCharacters refuses what the library would replace or drop in silence, and more than it can scan in time.
func checkCharacters(file *diag.File, text string, diags *diag.List) bool {
	pos := diag.Pos{File: file, Line: 1}
	marks, indenting := 0, true
	for i, r := range text {
		pos.Col++
		switch {
		case r == '\n':
			pos.Line, pos.Col, indenting = pos.Line+1, 0, true
			continue
		case r == ' ' || r == '\t':
			continue
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"):
			diags.Errorf(pos, plaintext.NotUTF8)
			return false
		case r == 0:
			diags.Errorf(pos, plaintext.HasNUL)
			return false
		case unicode.IsControl(r):
			diags.Errorf(pos, "control character %U; is this a text file?", r)
			return false
		case indenting && (unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B'):
			diags.Errorf(pos, "the indentation has %s; use plain spaces", diag.FalseSpace(r))
			return false
		case r < utf8.RuneSelf && isMark[r]:
			marks++
			if marks > maxMarks {
				diags.Errorf(pos, "the file has more than the limit of %d punctuation marks", maxMarks)
				return false
			}
		}
		indenting = false
	}
	return true
}

// checkLines applies the limits on lines, and names those that a merge or a paste leaves behind.
func checkLines(file *diag.File, text string, diags *diag.List) bool {
	pos, blanks := diag.Pos{File: file, Col: 1}, 0
	for line := range strings.Lines(text) {
		pos.Line++
		if blanks++; line != "\n" {
			blanks = 0
		}
		switch {
		case strings.HasPrefix(line, "<<<<<<< "):
			diags.Errorf(pos, "this is a merge conflict marker")
		case strings.HasPrefix(line, "```"):
			diags.Errorf(pos, "this is a Markdown code fence; remove the line")
		case blanks > maxBlankLines:
			diags.Errorf(pos, "there are more than the limit of %d blank lines in a row", maxBlankLines)
		case strings.Count(line, "\t")+strings.Count(line, "<") > maxTabs:
			diags.Errorf(pos, `this line has more than the limit of %d tabs and "<"`, maxTabs)
		default:
			continue
		}
		return false
	}
	return true
}

// isMark tells the characters that can start a token.
var isMark = func() (table [utf8.RuneSelf]bool) {
	for _, c := range "[]{},:-?&*!|>%#'\"" {
		table[c] = true
	}
	return table
}()
