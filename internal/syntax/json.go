package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// maxJSONValues bounds the memory of a tree, at about 100 bytes a node.
const maxJSONValues = 2_000_000

// ParseJSON reads one JSON value that starts on firstLine of the named file. It returns nil on any error.
// Strings are Quoted; numbers and bools keep their source text, so that no digit is lost.
func ParseJSON(name string, firstLine int, data []byte, diags *diag.List) *Node {
	text := string(data)
	p := jsonParser{text: text, diags: diags, place: diag.Pos{File: diag.NewExcerpt(name, firstLine, text), Line: firstLine, Col: 1}}
	before := diags.Errors()
	root := p.value(0)
	if root != nil && p.skipSpace() {
		p.expected("nothing after the value")
	}
	if diags.Errors() > before {
		return nil
	}
	return root
}

// jsonParser is our own because encoding/json gives no positions and mends bad text in silence.
type jsonParser struct {
	text    string
	at      int      // the next byte
	place   diag.Pos // of the byte at counted
	counted int
	values  int
	spare   []Node
	diags   *diag.List
}

func (p *jsonParser) pos() diag.Pos {
	p.place.Col += utf8.RuneCountInString(p.text[p.counted:p.at])
	p.counted = p.at
	return p.place
}

// skipSpace reports whether anything is left.
func (p *jsonParser) skipSpace() bool {
	for ; p.at < len(p.text); p.at++ {
		switch p.text[p.at] {
		case '\n':
			p.place.Line, p.place.Col, p.counted = p.place.Line+1, 1, p.at+1
		case ' ', '\t', '\r':
		default:
			return true
		}
	}
	return false
}

func (p *jsonParser) accept(c byte) bool {
	if p.skipSpace() && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *jsonParser) expected(what string) *Node {
	found := "the end of the input"
	if p.at < len(p.text) {
		r, _ := utf8.DecodeRuneInString(p.text[p.at:])
		found = strconv.Quote(string(r))
		if strings.ContainsRune("'“”„«", r) {
			found += `; JSON text goes in straight double quotes`
		}
	}
	p.diags.Errorf(p.pos(), "invalid JSON: expected %s, found %s", what, found)
	return nil
}

func (p *jsonParser) newNode(kind Kind) *Node {
	if len(p.spare) == 0 {
		p.spare = make([]Node, min((len(p.text)-p.at)/6+1, 256))
	}
	n := &p.spare[0]
	p.spare = p.spare[1:]
	p.values++
	n.Kind, n.Pos = kind, p.pos()
	return n
}

// maxJSONDepth has room for the deepest tree that a schema allows, at four levels for each of its own.
const maxJSONDepth = 8200

func (p *jsonParser) value(depth int) *Node {
	if !p.skipSpace() {
		return p.expected("a value")
	}
	c := p.text[p.at]
	switch {
	case p.values >= maxJSONValues:
		p.diags.Errorf(p.pos(), "more than the limit of %d values", maxJSONValues)
		return nil
	case depth == maxJSONDepth && (c == '{' || c == '['):
		p.diags.Errorf(p.pos(), "nesting is deeper than the limit of %d levels", maxJSONDepth)
		return nil
	case c == '{':
		return p.object(depth + 1)
	case c == '[':
		return p.array(depth + 1)
	case c == '"':
		return p.quoted()
	}
	return p.word()
}

func (p *jsonParser) object(depth int) *Node {
	n := p.newNode(Mapping)
	p.at++
	for !p.accept('}') {
		if len(n.Pairs) > 0 && !p.accept(',') {
			return p.expected(`"," or "}"`)
		}
		if !p.skipSpace() || p.text[p.at] != '"' {
			return p.expected("a key in double quotes")
		}
		key := p.quoted()
		if key == nil {
			return nil
		}
		if !p.accept(':') {
			return p.expected(`":"`)
		}
		value := p.value(depth)
		if value == nil {
			return nil
		}
		n.Pairs = append(n.Pairs, Pair{key, value})
	}
	n.dropRepeatedKeys(p.diags)
	return n
}

func (p *jsonParser) array(depth int) *Node {
	n := p.newNode(Sequence)
	p.at++
	for !p.accept(']') {
		if len(n.Items) > 0 && !p.accept(',') {
			return p.expected(`"," or "]"`)
		}
		item := p.value(depth)
		if item == nil {
			return nil
		}
		n.Items = append(n.Items, item)
	}
	return n
}

// word reads a number, true, false or null.
func (p *jsonParser) word() *Node {
	end := p.at
	for end < len(p.text) && isWordByte(p.text[end]) {
		end++
	}
	if end == p.at {
		return p.expected("a value")
	}
	n := p.newNode(Scalar)
	n.Text, p.at = p.text[p.at:end], end
	switch {
	case n.Text == "null":
		n.Kind = Null
	case n.Text != "true" && n.Text != "false" && !isJSONNumber(n.Text):
		hint := diag.Hint(n.Text, []string{"true", "false", "null"})
		if hint == "" {
			hint = "; numbers are decimal, and text goes in double quotes"
		}
		p.diags.Errorf(n.Pos, "invalid JSON: %s is not a value%s", n.Text, hint)
		return nil
	}
	return n
}

func isWordByte(c byte) bool {
	return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' || c == '+' || c == '.' || c == '_'
}

func isJSONNumber(s string) bool {
	s = strings.TrimPrefix(s, "-")
	rest, ok := cutDigits(s)
	if !ok || s[0] == '0' && len(s)-len(rest) > 1 {
		return false
	}
	if strings.HasPrefix(rest, ".") {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && rest != "" && rest[0]|0x20 == 'e' {
		rest = rest[1:]
		if rest != "" && (rest[0] == '+' || rest[0] == '-') {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && rest == ""
}

func cutDigits(s string) (rest string, found bool) {
	i := 0
	for i < len(s) && s[i] >= '0' && s[i] <= '9' {
		i++
	}
	return s[i:], i > 0
}

func (p *jsonParser) quoted() *Node {
	n := p.newNode(Scalar)
	n.Quoted = true
	p.at++
	var unescaped []byte // nil until the first escape
	for start := p.at; p.at < len(p.text); {
		switch c := p.text[p.at]; {
		case c == '"':
			n.Text = p.text[start:p.at]
			if unescaped != nil {
				n.Text = string(append(unescaped, n.Text...))
			}
			p.at++
			return n
		case c == '\\':
			unescaped = append(unescaped, p.text[start:p.at]...)
			r, ok := p.escape()
			if !ok {
				return nil
			}
			unescaped, start = utf8.AppendRune(unescaped, r), p.at
		case c < ' ':
			return p.expected("a closing quote")
		case c < utf8.RuneSelf:
			p.at++
		default:
			_, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				p.diags.Errorf(p.pos(), plaintext.NotUTF8)
				return nil
			}
			p.at += size
		}
	}
	return p.expected("a closing quote")
}

func (p *jsonParser) escape() (rune, bool) {
	rest := p.text[p.at:]
	if len(rest) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
			p.at += 2
			return rune("\"\\/\b\f\n\r\t"[i]), true
		}
	}
	r, ok := codeUnit(rest)
	if !ok {
		p.diags.Errorf(p.pos(), `invalid JSON: unknown escape; a backslash is written \\`)
		return 0, false
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(rest[6:])
		r = utf16.DecodeRune(r, low)
		if r == utf8.RuneError {
			p.diags.Errorf(p.pos(), "invalid JSON: %s is half of a surrogate pair", rest[:6])
			return 0, false
		}
		p.at += 6
	}
	p.at += 6
	return r, true
}

// codeUnit reads \uXXXX at the start of s.
func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}
