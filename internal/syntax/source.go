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

// The limits on a document. The YAML library needs a few hundred bytes for each token, and its
// time is quadratic in each of the last two, so they are checked before it parses.
const (
	MaxFileSize = 8 << 20 // bytes
	maxMarks    = 600_000 // structural characters; each makes at most two tokens
	maxDepth    = 100     // lists and mappings inside each other
	maxEntries  = 10_000  // in one mapping or list
	maxTabs     = 1000    // on one line, with every "<<"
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
	pos, block := diag.Pos{File: file, Col: 1}, textBlock{indent: -1}
	for line := range strings.SplitSeq(text, "\n") {
		pos.Line++
		block.add(line)
		switch {
		case strings.HasPrefix(line, "<<<<<<< "):
			diags.Errorf(pos, "this is a merge conflict marker")
		case strings.HasPrefix(line, "```"):
			diags.Errorf(pos, "this is a Markdown code fence; remove the line")
		case strings.Count(line, "\t")+strings.Count(line, "<<") > maxTabs:
			diags.Errorf(pos, `this line has more than the limit of %d tabs and "<<"`, maxTabs)
		case block.rescanned > len(text)+maxRescanned:
			diags.Errorf(pos, "the file has too many blank lines in or after a block of text")
		default:
			continue
		}
		return false
	}
	return true
}

// maxRescanned lets a short block have 3,000 blank lines in a row. A limit on their number alone would have to be tiny to suit a long one.
const maxRescanned = 5_000_000

var blockHeader = regexp.MustCompile(`(^|\s)[|>][-+1-9]*(\s+#.*)?$`)

// textBlock follows the | and > blocks. The scanner goes over all of one again for each blank line that follows another.
type textBlock struct {
	indent, size int // the indent is its header's, or -1 outside a block
	afterBlank   bool
	rescanned    int // bytes, in all blocks
}

func (b *textBlock) add(line string) {
	switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
	case b.indent >= 0 && line == "":
		if b.size++; b.afterBlank {
			b.rescanned += b.size
		}
	case b.indent >= 0 && indent > b.indent:
		b.size += len(line)
	case strings.ContainsAny(line, "|>") && blockHeader.MatchString(line):
		b.indent, b.size = indent, 0
	default:
		b.indent = -1
	}
	b.afterBlank = line == ""
}

var isMark = func() (table [utf8.RuneSelf]bool) {
	for _, c := range "[]{},:-?&*!|>%#'\"" {
		table[c] = true
	}
	return table
}()
