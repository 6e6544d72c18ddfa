package docs

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// block is a fenced block of a page.
type block struct {
	line     int
	language string
	marks    []string // the words after the language
	text     string
}

func (b block) marked(word string) bool { return slices.Contains(b.marks, word) }

func (b block) fileName() string {
	for _, mark := range b.marks {
		if name, ok := strings.CutPrefix(mark, "file="); ok {
			return name
		}
	}
	return ""
}

var fence = regexp.MustCompile("^( *)(```+)(.*)")

// split returns a page's fenced blocks and the text around them.
func split(page string) (blocks []block, prose string) {
	var indent, ticks string
	for i, line := range slices.Collect(strings.Lines(strings.ReplaceAll(page, "\r\n", "\n"))) {
		match := fence.FindStringSubmatch(line)
		switch {
		case ticks == "" && match != nil:
			indent, ticks = match[1], match[2]
			language, marks, _ := strings.Cut(match[3], " ")
			blocks = append(blocks, block{line: i + 1, language: language, marks: strings.Fields(marks)})
		case ticks == "":
			prose += line
		case strings.TrimSpace(line) == ticks:
			ticks = ""
		default:
			blocks[len(blocks)-1].text += strings.TrimPrefix(line, indent)
		}
	}
	return blocks, prose
}

// step is a command of a console block and what it prints.
type step struct{ command, output string }

func (b block) steps() []step {
	var steps []step
	for line := range strings.Lines(strings.ReplaceAll(b.text, "\\\n", " ")) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			steps = append(steps, step{command: strings.TrimSpace(command)})
		} else if len(steps) > 0 {
			steps[len(steps)-1].output += line
		}
	}
	return steps
}

var trailingSpace = regexp.MustCompile(`(?m)[ \t\r]+$`)

func (s step) printed(got string) bool {
	tidy := func(text string) string {
		return strings.TrimRight(trailingSpace.ReplaceAllString(text, ""), "\n") + "\n"
	}
	pattern := "^"
	for line := range strings.Lines(tidy(s.output)) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + "$").MatchString(tidy(got))
}

func TestPagesAreReadAsDocumented(t *testing.T) {
	blocks, prose := split("a\n  ```yaml file=x.yaml invalid\n  k: v\n  ```\n````console\n$ one \\\n two\nfirst\n...\nlast\n$ three\n````\nb\n")
	assert.Equal(t, "a\nb\n", prose)
	assert.Equal(t, block{2, "yaml", []string{"file=x.yaml", "invalid"}, "k: v\n"}, blocks[0])
	assert.Equal(t, "x.yaml", blocks[0].fileName())

	steps := blocks[1].steps()
	assert.Equal(t, []step{{"one   two", "first\n...\nlast\n"}, {"three", ""}}, steps)
	assert.True(t, steps[0].printed("first\nlast\n"))
	assert.True(t, steps[0].printed("first \nx\ny\nlast"))
	assert.False(t, steps[0].printed("first\nlast\nmore\n"))
	assert.True(t, steps[1].printed(""))
	assert.False(t, steps[1].printed("warning\n"))
}
