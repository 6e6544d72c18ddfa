package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/text/mdtext"
)

var notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)

// heading writes one, and notes its anchor under a name. GitHub numbers the anchors of headings that repeat.
func (p *page) heading(level int, title, name string) {
	fmt.Fprintf(p, "\n%s %s\n", strings.Repeat("#", level), mdtext.Escape(title))
	slug := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	anchor := slug
	if n := p.slugs[slug]; n > 0 {
		anchor = fmt.Sprintf("%s-%d", slug, n)
	}
	p.slugs[slug]++
	p.anchors[name] = anchor
}

func (p *page) section(title string, entries int) {
	if entries > 0 {
		p.heading(2, title, "")
	}
}

func (p *page) paragraph(markdown string) { p.WriteString("\n" + markdown + "\n") }

var blankLine = regexp.MustCompile(`\n\s*\n`)

// doc writes a schema's text. Its paragraphs stay, and so do the lines of a list with dashes.
func (p *page) doc(text string) {
	for _, paragraph := range blankLine.Split(text, -1) {
		var lines []string
		for line := range strings.Lines(paragraph) {
			if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem {
				lines = append(lines, "- "+mdtext.Escape(item))
			} else if escaped := mdtext.Escape(line); escaped != "" {
				lines = append(lines, escaped)
			}
		}
		if len(lines) > 0 {
			p.paragraph(strings.Join(lines, "\n"))
		}
	}
}

func (p *page) link(name string) string {
	return fmt.Sprintf("[%s](#%s)", mdtext.Escape(name), p.anchors[name])
}

// table is rows of Markdown cells. A column that is empty in every row is left out.
type table struct {
	head []string
	rows [][]string
}

func newTable(head ...string) *table { return &table{head: head} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (p *page) table(t *table) {
	if len(t.rows) == 0 {
		return
	}
	var columns []int
	for i := range t.head {
		if slices.ContainsFunc(t.rows, func(row []string) bool { return row[i] != "" }) {
			columns = append(columns, i)
		}
	}
	line := func(row []string) string {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = row[column]
		}
		return mdtext.Row(cells...)
	}
	p.WriteString("\n" + line(t.head) + strings.Repeat("|---", len(columns)) + "|\n")
	for _, row := range t.rows {
		p.WriteString(line(row))
	}
}
