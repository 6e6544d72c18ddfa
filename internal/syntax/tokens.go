package syntax

import (
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/pktgen/pktgen/internal/diag"
)

// screen goes over the tokens before the parser does. It refuses the YAML that the library misreads
// or that a schema has no use for, applies the limits, and leaves tokens that parse in linear time.
type screen struct {
	file  *diag.File
	text  cursor
	diags *diag.List
	out   token.Tokens
	texts []string // of scalars; see hide
	open  []level
	flow  int // how many of open are in brackets
	// longKeys has the true places of the keys whose tokens were moved to their "?".
	longKeys map[*token.Token]longKey
}

// level is a list or mapping that has begun.
type level struct {
	start *token.Token // its bracket, first dash or first key
	kind  Kind
	size  int // its keys or items so far
}

func (s *screen) pos(tk *token.Token) diag.Pos {
	if key, moved := s.longKeys[tk]; moved {
		return key.pos
	}
	return diag.Pos{File: s.file, Line: max(tk.Position.Line, 1), Col: max(tk.Position.Column, 1)}
}

// run reports whether the tokens may be parsed.
func (s *screen) run(all token.Tokens) bool {
	before := s.diags.Errors()
	tokens, ok := s.foldExplicitKeys(s.dropComments(joinWrapped(all)))
	if !ok {
		return false
	}
	s.out = make(token.Tokens, 0, len(tokens))
	for i, tk := range tokens {
		var prev, next *token.Token
		if i > 0 {
			prev = tokens[i-1]
		}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		if tk.Type == token.SequenceStartType && s.refuseArrayType(tokens, i) || !s.step(prev, tk, next) {
			return false
		}
	}
	if s.flow > 0 && s.diags.Errors() == before {
		start := s.open[len(s.open)-1].start
		s.diags.Errorf(s.pos(start), "this %q is never closed", start.Value)
	}
	return s.diags.Errors() == before
}

// step takes one token. It returns false if the rest cannot be trusted.
func (s *screen) step(prev, tk, next *token.Token) bool {
	switch tk.Type {
	case token.InvalidType:
		s.refuseInvalid(tk)
		return false
	case token.TagType:
		s.refuseTag(s.pos(tk), s.text.from(tk.Position))
		return true
	case token.AnchorType, token.AliasType:
		s.diags.Errorf(s.pos(tk), "YAML anchors and aliases are not supported; use a struct to share fields, "+
			"or put text that starts with %q in quotes", tk.Value)
		return true
	case token.MergeKeyType:
		s.diags.Errorf(s.pos(tk), "YAML merge keys are not supported; use a struct to share fields")
		return true
	case token.DirectiveType, token.DocumentHeaderType, token.DocumentEndType:
		return s.marker(tk, next)
	case token.SequenceStartType, token.MappingStartType:
		s.flow++
		s.out = append(s.out, tk)
		if tk.Type == token.MappingStartType {
			return s.push(tk, Mapping)
		}
		return s.push(tk, Sequence) && s.grow(tk)
	case token.SequenceEndType, token.MappingEndType:
		s.out = append(s.out, tk)
		return s.closeBracket(tk)
	case token.SequenceEntryType:
		return s.dash(tk, next)
	case token.MappingValueType:
		return s.colon(prev, tk, next)
	case token.CollectEntryType:
		if s.flow > 0 && s.open[len(s.open)-1].kind == Sequence && next != nil && next.Type != token.SequenceEndType && !s.grow(next) {
			return false
		}
	case token.LiteralType, token.FoldedType:
	default:
		s.scalar(prev, tk, next)
	}
	s.out = append(s.out, tk)
	return true
}

// marker takes %, --- and ..., which may only stand around the one document. The parser never sees them.
func (s *screen) marker(tk, next *token.Token) bool {
	switch {
	case tk.Type == token.DirectiveType:
		s.diags.Errorf(s.pos(tk), `YAML directives are not supported; remove the line, or put text that starts with "%%" in quotes`)
		return false
	case len(s.out) > 0 && next != nil && next.Type != token.DocumentHeaderType && next.Type != token.DocumentEndType:
		s.diags.Errorf(s.pos(tk), "a file holds one YAML document; remove this %q", tk.Value)
		return false
	}
	return true
}

func (s *screen) push(start *token.Token, kind Kind) bool {
	if len(s.open) == maxDepth {
		s.diags.Errorf(s.pos(start), "nesting is deeper than the limit of %d levels", maxDepth)
		return false
	}
	s.open = append(s.open, level{start: start, kind: kind})
	return true
}

// grow counts the key or item that starts at tk, and reports whether there is room for it.
func (s *screen) grow(tk *token.Token) bool {
	top := &s.open[len(s.open)-1]
	top.size++
	if top.size <= maxEntries {
		return true
	}
	if top.kind == Mapping {
		s.diags.Errorf(s.pos(tk), "this mapping has more than the limit of %d keys", maxEntries)
	} else {
		s.diags.Errorf(s.pos(tk), "this list has more than the limit of %d items", maxEntries)
	}
	return false
}

func (s *screen) closeBracket(tk *token.Token) bool {
	if s.flow == 0 {
		s.diags.Errorf(s.pos(tk), "this %q closes nothing", tk.Value)
		return false
	}
	top := s.open[len(s.open)-1]
	if (top.kind == Mapping) != (tk.Type == token.MappingEndType) {
		s.diags.Errorf(s.pos(tk), "this %q does not match the %q on %v", tk.Value, top.start.Value, diag.Related(s.pos(top.start)))
		return false
	}
	s.open, s.flow = s.open[:len(s.open)-1], s.flow-1
	return true
}

// enterBlock finds the indented list or mapping that a dash or a key belongs to, or begins one.
func (s *screen) enterBlock(tk *token.Token, kind Kind) bool {
	col, closed := tk.Position.Column, false
	for len(s.open) > 0 {
		top := s.open[len(s.open)-1]
		topCol := top.start.Position.Column
		if topCol == col && top.kind == kind {
			return true
		}
		// A list may stand in the column of its key.
		if topCol < col || topCol == col && kind == Sequence {
			break
		}
		s.open, closed = s.open[:len(s.open)-1], true
	}
	switch {
	case closed && kind == Mapping && strings.HasPrefix(s.textOf(tk), "-"):
		s.diags.Errorf(s.pos(tk), `a list item needs a space after its "-"`)
	case closed:
		s.diags.Errorf(s.pos(tk), "the indentation of this line matches no list or mapping above it")
	case kind == Sequence && len(s.out) > 0 && !awaitsValue(s.out[len(s.out)-1]):
		s.diags.Errorf(s.pos(tk), "a list item cannot stand here; check its indentation, and the key above it")
	default:
		return s.push(tk, kind)
	}
	return false
}

func (s *screen) dash(tk, next *token.Token) bool {
	if s.flow > 0 {
		return s.unclosed(tk)
	}
	if next == nil || next.Position.Line > tk.Position.Line && next.Position.Column <= tk.Position.Column {
		s.diags.Errorf(s.pos(tk), `this list item is empty; fill it in or remove the "-"`)
	}
	ok := s.enterBlock(tk, Sequence) && s.grow(tk)
	s.out = append(s.out, tk)
	return ok
}

func (s *screen) colon(key, tk, next *token.Token) bool {
	if key != nil && key.Type == token.MergeKeyType {
		return true // already refused
	}
	if key == nil || !isScalar(key) {
		s.diags.Errorf(s.pos(tk), `a key must stand before this ":"; put text that has a ":" in quotes`)
		return false
	}
	if !s.checkKey(key, tk) || s.flow == 0 && !s.enterBlock(key, Mapping) {
		return false
	}
	if s.open[len(s.open)-1].kind == Mapping && !s.grow(key) {
		return false
	}
	s.out = append(s.out, tk)
	if !s.startsValue(key, next) {
		// The parser would insert this itself, and move every later token to do so.
		at := *tk.Position
		at.Column++
		s.out = append(s.out, &token.Token{Type: token.ImplicitNullType, Value: "null", Position: &at})
	}
	return true
}

// startsValue reports whether next begins the value of key.
func (s *screen) startsValue(key, next *token.Token) bool {
	switch {
	case next == nil || next.Type == token.DocumentEndType || next.Type == token.DocumentHeaderType:
		return false
	case s.flow > 0:
		return next.Type != token.CollectEntryType && next.Type != token.MappingEndType && next.Type != token.SequenceEndType
	case next.Position.Column == key.Position.Column:
		return next.Type == token.SequenceEntryType
	}
	return next.Position.Column > key.Position.Column
}

func (s *screen) scalar(prev, tk, next *token.Token) {
	inBlock := prev != nil && (prev.Type == token.LiteralType || prev.Type == token.FoldedType)
	isKey := next != nil && next.Type == token.MappingValueType
	if isPlain(tk) && !inBlock {
		s.checkPlain(tk, isKey)
		tk.Type = token.StringType // or the parser would judge the numbers
	}
	if s.flow > 0 && !isKey && s.open[len(s.open)-1].kind == Mapping &&
		(prev.Type == token.CollectEntryType || prev.Type == token.MappingStartType) {
		advice := `write "key: value"`
		if prev.Type == token.CollectEntryType && strings.HasSuffix(tk.Value, ">") {
			advice = "a map is written {map: KEY, to: TYPE}, and text that has a comma needs quotes"
		} else if prev.Type == token.CollectEntryType {
			advice = "inside {braces} a comma ends the text, so put text that has one in quotes"
		}
		s.diags.Errorf(s.pos(tk), "%q has no value; %s", tk.Value, advice)
	}
	if tk.Type == token.DoubleQuoteType && strings.Contains(tk.Origin, `\`) {
		s.checkEscapes(tk)
	}
	s.hide(tk)
}

// hide moves a scalar's text to s.texts. The parser gives every node a path made of the keys
// above it, which with long keys would take memory far beyond the size of the file.
func (s *screen) hide(tk *token.Token) {
	tk.Position.Offset = ^len(s.texts) // negative, unlike any offset of the library's
	s.texts = append(s.texts, tk.Value)
	tk.Value, tk.Origin = "", ""
}

// textOf returns what hide took from a token.
func (s *screen) textOf(tk *token.Token) string {
	if tk.Position.Offset >= 0 {
		return ""
	}
	return s.texts[^tk.Position.Offset]
}

func awaitsValue(tk *token.Token) bool {
	return tk.Type == token.MappingValueType || tk.Type == token.SequenceEntryType
}

func isScalar(tk *token.Token) bool {
	return isPlain(tk) || tk.Type == token.SingleQuoteType || tk.Type == token.DoubleQuoteType
}

func isPlain(tk *token.Token) bool {
	switch tk.Type {
	case token.StringType, token.NullType, token.BoolType, token.IntegerType, token.BinaryIntegerType,
		token.OctetIntegerType, token.HexIntegerType, token.FloatType, token.InfinityType, token.NanType:
		return true
	}
	return false
}
