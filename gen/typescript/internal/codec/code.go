package codec

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
)

// code is the lines of a function.
type code struct {
	lines []*line
	depth int
}

type line struct {
	depth int
	text  string // empty for a mark, before which lines can be put

	local   string // that the line declares or sets; text is then the value
	typed   string // what follows the local's name in its declaration
	sets    bool
	matters bool // the value must be worked out even if nothing reads it
}

func (c *code) add(l *line) *line {
	l.depth, c.lines = c.depth, append(c.lines, l)
	return l
}

func (c *code) line(format string, args ...any) { c.add(&line{text: fmt.Sprintf(format, args...)}) }

// insert puts a line before a mark.
func (c *code) insert(mark, l *line) {
	at := len(c.lines) - 1
	for c.lines[at] != mark {
		at--
	}
	l.depth, c.lines = mark.depth, slices.Insert(c.lines, at, l)
}

func (c *code) indented(body func()) {
	c.depth++
	body()
	c.depth--
}

// guarded prints a head such as `if (x)` with one statement.
func (c *code) guarded(head, statement string) {
	if 2*c.depth+len(head)+len(statement) < shape.MaxLine {
		c.line("%s %s", head, statement)
		return
	}
	c.line("%s {", head)
	c.indented(func() { c.line("%s", statement) })
	c.line("}")
}

// joinElseIf makes `else if` of an else that has just been printed, if that holds nothing but an if.
func (c *code) joinElseIf(otherwise *line) {
	first := len(c.lines) - 1
	for c.lines[first-1] != otherwise {
		first--
	}
	inner := slices.DeleteFunc(slices.Clone(c.lines[first:len(c.lines)-1]), func(l *line) bool { return l.local+l.text == "" })
	isAnother := func(l *line) bool { return l.depth == c.depth+1 && !strings.HasPrefix(l.text, "}") }
	if len(inner) == 0 || inner[0].local != "" || !strings.HasPrefix(inner[0].text, "if (") || slices.ContainsFunc(inner[1:], isAnother) {
		return
	}
	if test, statement, isOneLine := strings.Cut(inner[0].text, ") throw "); isOneLine && len(inner) == 1 {
		otherwise.text, inner[0].text = "} else "+test+") {", "throw "+statement
		return
	}
	if len(inner) > 1 {
		otherwise.text, c.lines = "} else "+inner[0].text, append(c.lines[:first], inner[1:]...)
		for _, l := range inner[1:] {
			l.depth--
		}
	}
}

// listed prints some items between brackets, each on a line of its own if they are too long for one.
func (c *code) listed(before string, items []string, after string) {
	all := strings.Join(items, ", ")
	if len(items) > 0 && strings.HasSuffix(before, "{") {
		all = " " + all + " "
	}
	if 2*c.depth+len(before+all+after) <= shape.MaxLine {
		c.line("%s", before+all+after)
		return
	}
	c.line("%s", before)
	c.indented(func() {
		for _, item := range items {
			c.line("%s,", item)
		}
	})
	c.line("%s", after)
}

// dropUnread removes the locals that nothing reads, which the compiler would complain of. It returns what is read.
func (c *code) dropUnread() map[string]int {
	reads := map[string]int{}
	count := func(l *line, by int) {
		for name := range identifiers(l.text) {
			reads[name] += by
		}
	}
	for _, l := range c.lines {
		count(l, 1)
	}
	for dropped := true; dropped; {
		dropped = false
		for _, l := range slices.Backward(c.lines) {
			switch {
			case l.local == "" || reads[l.local] > 0:
			case l.matters:
				*l = line{depth: l.depth, text: l.text + ";"}
			default:
				count(l, -1)
				*l, dropped = line{}, true
			}
		}
	}
	return reads
}

func (c *code) String() string {
	isSet := map[string]bool{}
	for _, l := range c.lines {
		isSet[l.local] = isSet[l.local] || l.sets
	}
	var lines []string
	for _, l := range c.lines {
		if text := l.statement(isSet[l.local]); text != "" {
			lines = append(lines, strings.Repeat("  ", l.depth)+text)
		}
	}
	return strings.Join(lines, "\n")
}

func (l *line) statement(isSet bool) string {
	switch {
	case l.local == "":
		return l.text
	case l.sets:
		return assignment(l.local, l.text)
	case l.text == "":
		return "let " + l.local + l.typed + ";"
	case isSet:
		return "let " + l.local + l.typed + " = " + l.text + ";"
	}
	return "const " + l.local + l.typed + " = " + l.text + ";"
}

func assignment(target, value string) string {
	if added, ok := strings.CutPrefix(value, target+" + "); ok && !strings.ContainsAny(added, "?&|^<>") {
		return target + " += " + added + ";"
	}
	return target + " = " + value + ";"
}

// tokens matches a comment, a string, a template, a spread, a property, a key, a number or a name.
var (
	tokens = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\]|\\.)*"|` + "`(?:[^`\\\\]|\\\\.)*`" +
		`|\.\.\.|[.#][\pL\d_$]+|[\pL\d_$]+(?:\??:)?`)
	placeholders = regexp.MustCompile(`\$\{[^}]*\}`)
)

// identifiers yields the names that some code reads.
func identifiers(code string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, token := range tokens.FindAllString(code, -1) {
			if token[0] == '`' {
				identifiers(strings.Join(placeholders.FindAllString(token, -1), " "))(yield)
			} else if !strings.ContainsAny(token, `/".#:`) && !yield(token) {
				return
			}
		}
	}
}

// call returns a call. Arguments that are empty are left out.
func call(function string, args ...any) string {
	var spelled []string
	for _, arg := range args {
		if text := fmt.Sprint(arg); text != "" {
			spelled = append(spelled, text)
		}
	}
	return function + "(" + strings.Join(spelled, ", ") + ")"
}

func only(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
