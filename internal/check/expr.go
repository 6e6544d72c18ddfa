package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// expr is a condition before its names are resolved: a word or number, or an operator with its operands.
type expr struct {
	text string
	pos  diag.Pos
	x, y *expr // nil for a word; `not` has only x
}

func (e *expr) isWord() bool { return e.x == nil }

var comparisons = []string{"==", "!=", "<=", ">=", "<", ">"}

// foreignOperators gives our spelling of what other languages write. Longer ones come first.
var foreignOperators = []struct{ written, ours string }{
	{"===", "=="}, {"!==", "!="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"=<", "<="}, {"=>", ">="},
}

// textPos returns where a scalar's text starts.
func textPos(node *syntax.Node) diag.Pos {
	if node.Quoted {
		return node.Pos.Plus(1)
	}
	return node.Pos
}

// expression parses a condition. It returns nil after an error, or for a nil node.
func (c *checker) expression(node *syntax.Node) *expr {
	if node == nil {
		return nil
	}
	text, ok := c.text(node, "a condition")
	if !ok {
		return nil
	}
	p := &exprParser{checker: c}
	if !p.scan(text, textPos(node)) {
		return nil
	}
	e := p.or()
	if next := p.tokens[0]; e != nil && next.text != "" {
		c.errorf(next.pos, "unexpected %q in this condition%s", next.text, diag.Hint(next.text, []string{"and", "or"}))
		return nil
	}
	return e
}

type exprParser struct {
	*checker
	tokens []expr // the last is empty, and is never taken
	depth  int
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.'
}

func (p *exprParser) scan(text string, pos diag.Pos) bool {
	runes := []rune(text)
	for i := 0; i < len(runes); {
		if unicode.IsSpace(runes[i]) {
			i++
			continue
		}
		if len(p.tokens) == maxConditionTokens {
			p.errorf(pos, "a condition has at most %d names, numbers and operators", maxConditionTokens)
			return false
		}
		size := p.tokenSize(runes[i:], pos.Plus(i))
		if size == 0 {
			return false
		}
		p.tokens = append(p.tokens, expr{text: string(runes[i : i+size]), pos: pos.Plus(i)})
		i += size
	}
	p.tokens = append(p.tokens, expr{pos: pos.Plus(len(runes))})
	return true
}

// tokenSize returns the runes in the token that starts rest, or 0 after an error.
func (p *exprParser) tokenSize(rest []rune, pos diag.Pos) int {
	if isWordRune(rest[0]) || rest[0] == '-' && len(rest) > 1 && unicode.IsDigit(rest[1]) {
		size := 1
		for size < len(rest) && isWordRune(rest[size]) {
			size++
		}
		return size
	}
	ahead := string(rest[:min(3, len(rest))])
	for _, op := range foreignOperators {
		if strings.HasPrefix(ahead, op.written) {
			p.errorf(pos, "write `%s` instead of `%s`", op.ours, op.written)
			return 0
		}
	}
	for _, op := range append([]string{"&", "(", ")"}, comparisons...) {
		if strings.HasPrefix(ahead, op) {
			return len(op)
		}
	}
	if ours, ok := map[rune]string{'=': "==", '!': "not", '|': "or"}[rest[0]]; ok {
		p.errorf(pos, "write `%s` instead of `%c`", ours, rest[0])
	} else {
		p.errorf(pos, "unexpected %q in this condition; the operators are == != < <= > >= & and or not", string(rest[0]))
	}
	return 0
}

// accept takes the next token if it is one of ops.
func (p *exprParser) accept(ops ...string) *expr {
	next := &p.tokens[0]
	if !slices.Contains(ops, next.text) {
		return nil
	}
	p.tokens = p.tokens[1:]
	return next
}

// chain parses operands with any of ops between them, from left to right.
func (p *exprParser) chain(operand func() *expr, ops ...string) *expr {
	e := operand()
	for e != nil {
		op := p.accept(ops...)
		if op == nil {
			break
		}
		op.x, op.y = e, operand()
		if op.y == nil {
			return nil
		}
		e = op
	}
	return e
}

func (p *exprParser) or() *expr         { return p.chain(p.and, "or") }
func (p *exprParser) and() *expr        { return p.chain(p.not, "and") }
func (p *exprParser) comparison() *expr { return p.chain(p.masked, comparisons...) }
func (p *exprParser) masked() *expr     { return p.chain(p.primary, "&") }

func (p *exprParser) not() *expr {
	op := p.accept("not")
	if op == nil {
		return p.comparison()
	}
	op.x = p.nested(op.pos, p.not)
	if op.x == nil {
		return nil
	}
	return op
}

func (p *exprParser) nested(pos diag.Pos, parse func() *expr) *expr {
	if p.depth == maxConditionDepth {
		p.errorf(pos, "a condition nests at most %d deep", maxConditionDepth)
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	return parse()
}

func (p *exprParser) primary() *expr {
	if open := p.accept("("); open != nil {
		e := p.nested(open.pos, p.or)
		if e != nil && p.accept(")") == nil {
			p.errorf(open.pos, "this ( is never closed")
			return nil
		}
		return e
	}
	next := p.tokens[0]
	switch {
	case next.text == "":
		p.errorf(next.pos, "the condition ends where a name or a number should be")
	case !isWordRune([]rune(next.text)[0]) && next.text[0] != '-':
		p.errorf(next.pos, "expected a name or a number, found %q", next.text)
	default:
		return p.accept(next.text)
	}
	return nil
}
