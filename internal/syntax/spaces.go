package syntax

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
)

// falseSeparator is a colon or a dash before a character that a web page or a word processor puts for a space.
var falseSeparator = regexp.MustCompile(`(:|^ *-)([\p{Zs}\x{200B}\x{FEFF}])`)

// blameFalseSpaces rewrites each error on a line that has such a character, which is then its likely cause.
func blameFalseSpaces(text string, found []diag.Diagnostic) []diag.Diagnostic {
	if len(found) == 0 {
		return nil
	}
	lines := strings.Split(text, "\n")
	var blamed diag.List
	for _, d := range found {
		col, space := falseSpaceIn(lines[min(d.Pos.Line, len(lines))-1])
		if col == 0 || d.Severity != diag.Error {
			blamed.Add(d)
			continue
		}
		d.Pos.Col = col
		blamed.Errorf(d.Pos, "this is %s; use a plain space", diag.FalseSpace(space))
	}
	return blamed.All()
}

// falseSpaceIn returns the first false separator's column, or 0. It looks only at the start of a long line.
func falseSpaceIn(line string) (col int, space rune) {
	line = line[:min(len(line), 1000)]
	for _, match := range falseSeparator.FindAllStringSubmatchIndex(line, -1) {
		if r, _ := utf8.DecodeRuneInString(line[match[4]:]); r != ' ' {
			return utf8.RuneCountInString(line[:match[4]]) + 1, r
		}
	}
	return 0, 0
}

// keyOfBlock matches a line up to its key, if that has a block of text.
var keyOfBlock = regexp.MustCompile(`^( *(?:- +)*)[^\s#-].*: +[|>][-+]?(?: +#.*)?$`)

// closeEmptyBlocks blanks the comments that follow a block of text which has no lines.
// After a blank line, the scanner would take them for the text.
func closeEmptyBlocks(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	keyIndent, empty := -1, false // of the block that the line may be in
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		switch indent := len(line) - len(content); {
		case content == "\n":
		case keyIndent >= 0 && indent > keyIndent:
			empty = false
		case empty && content[0] == '#':
			line = "\n"
		default:
			keyIndent, empty = -1, false
			if strings.ContainsAny(line, "|>") {
				if match := keyOfBlock.FindStringSubmatch(strings.TrimSuffix(line, "\n")); match != nil {
					keyIndent, empty = len(match[1]), true
				}
			}
		}
		out.WriteString(line)
	}
	if empty {
		return strings.TrimRight(out.String(), "\n") + "\n" // scan adds a comment of its own
	}
	return out.String()
}
