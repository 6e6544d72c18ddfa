package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// expr is a condition or a formula before its names are resolved: a word or number, or an operator with its operands.
type expr struct {
	text    string // a function's has its opening parenthesis
	pos     diag.Pos
	x, y    *expr // nil for a word; `not` and a function have only x
	when    *expr // of `x if when else y`
	grouped bool  // it stands in parentheses
}

func (e *expr) isWord() bool { return e.x == nil }

// words calls visit for each name and number.
func (e *expr) words(visit func(*expr)) {
	switch {
	case e == nil:
	case e.isWord():
		visit(e)
	default:
		e.x.words(visit)
		e.when.words(visit)
		e.y.words(visit)
	}
}

// isCondition reports whether the outermost operator gives true or false.
func (e *expr) isCondition() bool {
	return !e.isWord() && (slices.Contains(comparisons, e.text) || e.text == "not" || e.text == "and" || e.text == "or")
}

// arithmetic is the operators on numbers, from the loosest binding to the tightest.
var arithmetic = [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

var comparisons = []string{"==", "!=", "<=", ">=", "<", ">"}

// foreignOperators gives our spelling of what other languages write. Longer ones come first.
var foreignOperators = []struct{ written, ours string }{
	{"===", "=="}, {"!==", "!="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"=<", "<="}, {"=>", ">="},
	{"//", "/"}, {">>>", ">>"}, {"**", "* or <<"}, {"?", "A if CONDITION else B"}, {"~", "^ with a mask"},
}

// textPos returns where a scalar's text starts.
func textPos(node *syntax.Node) diag.Pos {
	if node.Quoted {
		return node.Pos.Plus(1)
	}
	return node.Pos
}

// expression parses what is called a condition or a formula. It returns nil after an error, or for a nil node.
func (c *checker) expression(node *syntax.Node, what string) *expr {
	if node == nil {
		return nil
	}
	text, ok := c.text(node, "a "+what)
	if !ok {
		return nil
	}
	p := &exprParser{checker: c, what: what}
	if !p.scan(text, textPos(node)) {
		return nil
	}
	e := p.selection()
	if next := p.tokens[0]; e != nil && next.text != "" {
		c.errorf(next.pos, "unexpected %q in this %s%s", next.text, what, diag.Hint(next.text, []string{"and", "or", "if"}))
		return nil
	}
	return e
}

type exprParser struct {
	*checker
	what   string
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
			p.errorf(pos, "a %s has at most %d names, numbers and operators", p.what, maxConditionTokens)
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
	if isWordRune(rest[0]) {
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
	for _, op := range slices.Concat(slices.Concat(arithmetic...), comparisons, []string{"(", ")"}) {
		if strings.HasPrefix(ahead, op) {
			return len(op)
		}
	}
	if rest[0] == ',' {
		p.errorf(pos, "unexpected \",\" in this %s; the functions are len(x) and ones(x), and `A if A < B else B` picks the lesser of two", p.what)
	} else if ours, ok := map[rune]string{'=': "==", '!': "not"}[rest[0]]; ok {
		p.errorf(pos, "write `%s` instead of `%c`", ours, rest[0])
	} else {
		p.errorf(pos, "unexpected %q in this %s; the operators are + - * / %% & | ^ << >> == != < <= > >= and or not if else", string(rest[0]), p.what)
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

func (p *exprParser) selection() *expr {
	then := p.or()
	if then == nil {
		return nil
	}
	op := p.accept("if")
	if op == nil {
		return then
	}
	if op.x, op.when = then, p.or(); op.when == nil {
		return nil
	}
	if p.accept("else") == nil {
		p.errorf(op.pos, "this `if` needs an `else`, as in `1 if running else 0`")
		return nil
	}
	if op.y = p.nested(op.pos, p.selection); op.y == nil {
		return nil
	}
	return op
}

func (p *exprParser) or() *expr  { return p.chain(p.and, "or") }
func (p *exprParser) and() *expr { return p.chain(p.not, "and") }

// comparison refuses a chain, which Python and C read differently.
func (p *exprParser) comparison() *expr {
	e := p.chain(func() *expr { return p.number(0) }, comparisons...)
	if e != nil && !e.grouped && e.isCondition() && !e.x.grouped && e.x.isCondition() {
		p.errorf(e.pos, "`%s` follows another comparison; join them with `and` or `or`, or put one in parentheses", e.text)
		return nil
	}
	return e
}

func (p *exprParser) number(level int) *expr {
	if level == len(arithmetic) {
		return p.signed()
	}
	return p.chain(func() *expr { return p.number(level + 1) }, arithmetic[level]...)
}

func (p *exprParser) signed() *expr {
	minus := p.accept("-")
	if minus == nil {
		return p.primary()
	}
	switch x := p.nested(minus.pos, p.signed); {
	case x == nil:
		return nil
	case x.isWord() && unicode.IsDigit([]rune(x.text)[0]):
		return &expr{text: "-" + x.text, pos: minus.pos}
	default:
		minus.x, minus.y = &expr{text: "0", pos: minus.pos}, x
		return minus
	}
}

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
		p.errorf(pos, "a %s nests at most %d deep", p.what, maxConditionDepth)
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	return parse()
}

func (p *exprParser) primary() *expr {
	next := p.tokens[0]
	switch {
	case next.text == "(":
		return p.group()
	case next.text == "":
		p.errorf(next.pos, "the %s ends where a name or a number should be", p.what)
	case !isWordRune([]rune(next.text)[0]):
		p.errorf(next.pos, "expected a name or a number, found %q", next.text)
	case p.tokens[1].text == "(":
		call := p.accept(next.text)
		if call.text, call.x = call.text+"(", p.group(); call.x != nil {
			return call
		}
	default:
		return p.accept(next.text)
	}
	return nil
}

func (p *exprParser) group() *expr {
	open := p.accept("(")
	e := p.nested(open.pos, p.selection)
	if e == nil {
		return nil
	}
	if p.accept(")") == nil {
		p.errorf(open.pos, "this ( is never closed")
		return nil
	}
	e.grouped = true
	return e
}
