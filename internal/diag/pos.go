// Package diag holds messages about a user's file and prints them for people and for CI.
package diag

import (
	"fmt"
	"strings"
)

// File is a source file after decoding: UTF-8 with LF line ends.
type File struct {
	Name      string // as the user gave it
	text      string
	firstLine int
}

// NewFile keeps text so that messages can quote it.
func NewFile(name, text string) *File { return NewExcerpt(name, 1, text) }

// NewExcerpt is NewFile for the part of a file that starts at firstLine.
func NewExcerpt(name string, firstLine int, text string) *File {
	return &File{Name: name, text: text, firstLine: firstLine}
}

// Line returns line n, counted from 1, or "" if there is none.
func (f *File) Line(n int) string {
	if f == nil {
		return ""
	}
	at := f.firstLine
	for line := range strings.SplitSeq(f.text, "\n") {
		if at == n {
			return line
		}
		at++
	}
	return ""
}

// Pos is a place in a file.
type Pos struct {
	File *File
	Line int // from 1
	Col  int // in runes, from 1
}

// Plus returns the place that is the given number of runes further along the line.
func (p Pos) Plus(runes int) Pos {
	p.Col += runes
	return p
}

// FileName returns the name of the file, or "" if the place is in none.
func (p Pos) FileName() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

// String returns file:line:col.
func (p Pos) String() string {
	if p.File == nil {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Col)
}
