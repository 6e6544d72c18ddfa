package syntax

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"

	"github.com/pktgen/pktgen/internal/diag"
)

// This file names the slips that people make in YAML, which the library misreads or explains badly.

// dropComments also warns where a # was probably meant as text.
func (s *screen) dropComments(all token.Tokens) token.Tokens {
	kept := all[:0]
	for _, tk := range all {
		if tk.Type != token.CommentType {
			kept = append(kept, tk)
			continue
		}
		n := len(kept)
		if n < 3 || tk.Value == "" || !isPlain(kept[n-1]) || kept[n-2].Type != token.MappingValueType ||
			lastLine(kept[n-1]) != tk.Position.Line {
			continue
		}
		if kept[n-3].Value == "doc" && tk.Value[0] != ' ' {
			s.diags.Warnf(s.pos(tk), `"#" starts a comment, so the text ends before it; put the text in quotes to keep it all`)
		}
	}
	return kept
}

// joinWrapped mends text that is wrapped inside brackets. The scanner cuts it in two
// unless the next line is indented beyond the text's key.
func joinWrapped(all token.Tokens) token.Tokens {
	kept, brackets := all[:0], 0
	for i := 0; i < len(all); i++ {
		tk, end := all[i], i+1
		brackets += bracketStep(tk)
		if brackets > 0 && isPlain(tk) {
			isLongKey := len(kept) > 0 && kept[len(kept)-1].Type == token.MappingKeyType
			for end+1 < len(all) && isPlain(all[end]) && (isLongKey || all[end+1].Type != token.MappingValueType) {
				end++
			}
			tk, i = joinLines(all[i:end]), end-1
		}
		kept = append(kept, tk)
	}
	return kept
}

// joinLines makes one scalar of pieces that stand on lines of their own.
func joinLines(pieces token.Tokens) *token.Token {
	first := pieces[0]
	if len(pieces) == 1 {
		return first
	}
	var value, origin strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			blankLines := max(piece.Position.Line-lastLine(pieces[i-1])-1, 0)
			value.WriteString(cmp.Or(strings.Repeat("\n", blankLines), " "))
		}
		value.WriteString(piece.Value)
		origin.WriteString(piece.Origin)
	}
	first.Value, first.Origin = value.String(), origin.String()
	return first
}

// bracketStep is 1 for a token that opens brackets, and -1 for one that closes them.
func bracketStep(tk *token.Token) int {
	switch tk.Type {
	case token.MappingStartType, token.SequenceStartType:
		return 1
	case token.MappingEndType, token.SequenceEndType:
		return -1
	}
	return 0
}

// refuseArrayType explains u8[4] inside brackets and [4]u8 anywhere, which are no YAML. tokens[i] is a "[".
func (s *screen) refuseArrayType(tokens token.Tokens, i int) bool {
	count, end := "", i+1
	if end < len(tokens) && isPlain(tokens[end]) {
		count, end = tokens[end].Value, end+1
	}
	if i == 0 || s.diags.Errors() > 0 || end == len(tokens) || tokens[end].Type != token.SequenceEndType {
		return false
	}
	var item string
	switch line := tokens[i].Position.Line; {
	case isPlain(tokens[i-1]) && tokens[i-1].Position.Line == line:
		item = s.textOf(tokens[i-1])
	case end+1 < len(tokens) && isPlain(tokens[end+1]) && tokens[end+1].Position.Line == line:
		item = tokens[end+1].Value
	default:
		return false
	}
	spelling := fmt.Sprintf("{list: %.40s}, with a `count` in a binary schema", item)
	if count != "" {
		spelling = fmt.Sprintf("{list: %.40s, count: %.40s}", item, count)
	}
	s.diags.Errorf(s.pos(tokens[i]), `YAML reads this "[" as the start of a list; the type is written %s; other text that has a "[" needs quotes`, spelling)
	return true
}

// refuseTag takes the source from the "!" on.
func (s *screen) refuseTag(pos diag.Pos, source string) {
	source = source[min(1, len(source)):min(len(source), 200)]
	if end := strings.IndexAny(source, "\n,}]#"); end >= 0 {
		source = source[:end]
	}
	source = strings.TrimSpace(source)
	if source == "" || source[0] == '!' || source[0] == '=' {
		s.diags.Errorf(pos, `YAML tags are not supported; put text that starts with "!" in quotes`)
		return
	}
	s.diags.Errorf(pos, `YAML reads "!" as a tag; write "not %s"`, source)
}

func (s *screen) refuseInvalid(tk *token.Token) {
	if tag := strings.TrimSpace(tk.Origin); strings.HasPrefix(tag, "!") {
		// The scanner has stopped at a brace after the tag.
		s.refuseTag(s.pos(tk).Plus(1-utf8.RuneCountInString(tag)), tag)
		return
	}
	s.diags.Errorf(s.pos(tk), "%s", explain(tk.Error))
}

func (s *screen) unclosed(tk *token.Token) bool {
	start := s.open[len(s.open)-1].start
	s.diags.Errorf(s.pos(start), "this %q is not closed before %v", start.Value, diag.Related(s.pos(tk)))
	return false
}

// checkKey explains the two usual ways in which a colon ends up where no key can be.
func (s *screen) checkKey(key, colon *token.Token) bool {
	n := len(s.out)
	afterColon := n >= 2 && s.out[n-2].Type == token.MappingValueType
	switch {
	case s.flow > 0 && key.Position.Line != colon.Position.Line:
		return s.unclosed(colon)
	case s.flow > 0 && afterColon:
		s.diags.Errorf(s.pos(colon), `unexpected ":"; a "," or a closing bracket is missing before it, or the text needs quotes`)
	case key.Position.Line != colon.Position.Line && afterColon && s.out[n-2].Position.Line == key.Position.Line:
		s.diags.Errorf(s.pos(colon), `this line is indented too far, so it continues the value on %v; `+
			`align it, or put text that has a ":" in quotes`, diag.Related(s.pos(key)))
	case key.Position.Line != colon.Position.Line:
		s.diags.Errorf(s.pos(key), `expected "key: value", with a space after the colon`)
	case afterColon && s.out[n-2].Position.Line == key.Position.Line:
		s.diags.Errorf(s.pos(colon), `a second ":" on one line; put text that has a ":" in quotes, or a mapping in {braces}`)
	default:
		return true
	}
	return false
}

func (s *screen) checkPlain(tk *token.Token, isKey bool) {
	pos := s.pos(tk)
	if first, _, _ := strings.Cut(tk.Value, " "); strings.Contains(first, ":\u00A0") || strings.HasPrefix(first, "-\u00A0") {
		before, _, _ := strings.Cut(first, "\u00A0")
		s.diags.Errorf(pos.Plus(utf8.RuneCountInString(before)), "this is %s; use a plain space", diag.FalseSpace('\u00A0'))
		return
	}
	for line := range strings.SplitSeq(strings.Trim(tk.Origin, " \t\n"), "\n") {
		text := strings.TrimLeft(line, " \t")
		pos.Col += len(line) - len(text)
		if tab := strings.IndexByte(text, '\t'); tab >= 0 {
			s.diags.Errorf(pos.Plus(utf8.RuneCountInString(text[:tab])), "a tab inside unquoted text; use a space, or put the text in quotes")
			return
		}
		// The library lets an item that is indented too far, and all after it, join the text above.
		if !isKey && pos.Line > tk.Position.Line && strings.Contains(text+" ", ": ") {
			s.diags.Errorf(pos, "this line is indented too far, so it continues the value on %v", diag.Related(s.pos(tk)))
			return
		}
		pos.Line, pos.Col = pos.Line+1, 1
	}
}

// checkEscapes refuses "C:\Users": the library takes any characters for the digits of an escape.
func (s *screen) checkEscapes(tk *token.Token) {
	pos := s.pos(tk)
	source, ok := strings.CutPrefix(s.text.from(&token.Position{Line: pos.Line, Column: pos.Col}), `"`)
	for i := 0; ok && i+1 < len(source) && source[i] != '"'; i++ {
		if source[i] != '\\' {
			continue
		}
		i++
		kind := strings.IndexByte("xuU", source[i])
		if kind < 0 {
			continue
		}
		digits := 2 << kind
		if _, err := strconv.ParseUint(source[i+1:min(i+1+digits, len(source))], 16, 32); err != nil {
			s.diags.Errorf(s.pos(tk), `\%c needs %d hex digits; for a plain backslash use single quotes`, source[i], digits)
			return
		}
	}
}

// lastLine returns the line on which a plain scalar ends.
func lastLine(tk *token.Token) int {
	return tk.Position.Line + strings.Count(strings.TrimSpace(tk.Origin), "\n")
}

// cursor finds places in the source. It only moves forward, so all the finding takes one pass.
type cursor struct {
	rest      string
	line, col int // of rest
}

func (c *cursor) from(p *token.Position) string {
	for ; c.line < p.Line; c.line, c.col = c.line+1, 1 {
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
	for ; c.col < p.Column && c.rest != "" && c.rest[0] != '\n'; c.col++ {
		_, size := utf8.DecodeRuneInString(c.rest)
		c.rest = c.rest[size:]
	}
	return c.rest
}
