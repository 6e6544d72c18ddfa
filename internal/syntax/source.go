package syntax

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// The limits on a document. The YAML library needs a few hundred bytes for each token and is
// quadratic in the keys of a mapping, so they are checked before it parses.
const (
	MaxFileSize = 8 << 20 // bytes
	maxMarks    = 600_000 // structural characters; each makes at most two tokens
	maxDepth    = 100     // lists and mappings inside each other
	maxEntries  = 10_000  // in one mapping or list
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

var blockHeader = regexp.MustCompile(`(^|\s)[|>][-+1-9]*(\s+#.*)?$`)

// checkLines refuses the three patterns that take the scanner quadratic time, when they add up to
// far more than any real file has. It also names the lines that a merge or a paste leaves behind.
func checkLines(file *diag.File, text string, diags *diag.List) bool {
	pos := diag.Pos{File: file, Col: 1}
	budget := int64(len(text))*20 + 1e8 // in steps of about a nanosecond
	blockIndent, blockSize := -1, 0     // of the block of text that the line is in
	afterBlank := false
	for line := range strings.SplitSeq(text, "\n") {
		pos.Line++
		if strings.HasPrefix(line, "<<<<<<< ") {
			diags.Errorf(pos, "this is a merge conflict marker")
			return false
		}
		if strings.HasPrefix(line, "```") {
			diags.Errorf(pos, "this is a Markdown code fence; remove the line")
			return false
		}
		cause := `tabs or "<" on long lines`
		budget -= int64(strings.Count(line, "\t")+strings.Count(line, "<<")) * int64(len(line))
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case line == "" && blockIndent >= 0:
			cause = "blank lines in or after a block of text"
			blockSize++
			if afterBlank {
				budget -= 20 * int64(blockSize)
			}
		case blockIndent >= 0 && indent > blockIndent:
			blockSize += len(line)
		case strings.ContainsAny(line, "|>") && blockHeader.MatchString(line):
			blockIndent, blockSize = indent, 0
		default:
			blockIndent = -1
		}
		afterBlank = line == ""
		if budget < 0 {
			diags.Errorf(pos, "the file has too many %s", cause)
			return false
		}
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
