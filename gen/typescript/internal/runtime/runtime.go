// Package runtime holds the TypeScript that is the same for every schema, and gives a module those parts that it reaches.
//
// Its files are real modules, so that they can be checked, but they share one scope in the output. A module that lacks a
// feature does not get a line that ends in "// if: feature", nor the lines from one that says only that up to "// end".
// Without the feature "context" it does not get a last parameter or argument of that name. schema.ts stands for what is generated.
package runtime

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed *.ts
var files embed.FS

// order is that of the output: what a user calls comes first.
var order = strings.Fields("errors reader entry states context cursor checks numbers bits text legacy_text zlib checksums formulas frames skims")

// Declaration is a function, class, type or variable, with its comment.
type Declaration struct{ Name, Text string }

var (
	declared    = regexp.MustCompile(`(?m)^export (?:function\*?|class|interface|type|const|let) (\w+)`)
	ifBlock     = regexp.MustCompile(`(?m)^ *// if: (?P<feature>\w+)\n(?P<code>(?:.*\n)*?) *// end\n`)
	ifLine      = regexp.MustCompile(`(?m)^(?P<code>.*) // if: (?P<feature>\w+)\n`)
	blankLines  = regexp.MustCompile(`\n{3,}`)
	lastContext = regexp.MustCompile(`, context(\?: Context)?\)`)
)

// all cuts the files at the blank lines that are followed by no indent.
var all = sync.OnceValue(func() (all []Declaration) {
	for _, name := range order {
		text, err := files.ReadFile(name + ".ts")
		if err != nil {
			panic(err)
		}
		for _, part := range strings.Split(strings.TrimSpace(string(text)), "\n\n") {
			if match := declared.FindStringSubmatch(part); match != nil {
				all = append(all, Declaration{match[1], part})
			} else if strings.HasPrefix(part, " ") {
				all[len(all)-1].Text += "\n\n" + part
			}
		}
	}
	return all
})

var public = strings.Fields("PacketError PacketErrorKind PacketReader PacketBytes Sender")

// Declarations returns all that there are, as a module with some features has them.
func Declarations(features map[string]bool) []Declaration {
	declarations := slices.Clone(all())
	for i, d := range declarations {
		text := keep(ifLine, keep(ifBlock, d.Text, features), features)
		if !features["context"] {
			text = lastContext.ReplaceAllString(text, ")")
		}
		if !slices.Contains(public, d.Name) {
			text = declared.ReplaceAllStringFunc(text, func(head string) string { return strings.TrimPrefix(head, "export ") })
		}
		declarations[i].Text = blankLines.ReplaceAllString(strings.TrimSpace(text), "\n\n")
	}
	return declarations
}

// keep replaces each match of a marker by its code, or by nothing if its feature is lacking.
func keep(marker *regexp.Regexp, text string, features map[string]bool) string {
	return marker.ReplaceAllStringFunc(text, func(marked string) string {
		match := marker.FindStringSubmatch(marked)
		if !features[match[marker.SubexpIndex("feature")]] {
			return ""
		}
		return strings.TrimSuffix(match[marker.SubexpIndex("code")], "\n") + "\n"
	})
}
