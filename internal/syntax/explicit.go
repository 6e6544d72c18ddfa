package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"

	"github.com/pktgen/pktgen/internal/diag"
)

// longKey is where a key after a "?" was written.
type longKey struct {
	pos   diag.Pos
	wraps []wrap
}

// placeKey takes the source from the key on, and the line of its colon.
func placeKey(pos diag.Pos, source string, lastLine int) longKey {
	key, offset := longKey{pos: pos}, 0
	for pos.Line < lastLine {
		var line string
		line, source, _ = strings.Cut(source, "\n")
		switch first := pos == key.pos; {
		case first && strings.IndexAny(line, "|>") == 0:
		case first && strings.IndexAny(line, `'"`) == 0:
			offset += utf8.RuneCountInString(line)
		case line != "":
			offset += utf8.RuneCountInString(line) + 1
		}
		text := strings.TrimLeft(source, " ")
		pos.Line, pos.Col, source = pos.Line+1, len(source)-len(text)+1, text
		key.wraps = append(key.wraps, wrap{offset, pos})
	}
	return key
}

// foldExplicitKeys turns "? key" and ": value", as programs write a long key, into the tokens of "key: value".
// The library's own reading of them takes only one line for a key. It returns false after an error.
func (s *screen) foldExplicitKeys(all token.Tokens) (token.Tokens, bool) {
	kept, brackets, source := all[:0], 0, s.text
	for i := 0; i < len(all); i++ {
		mark := all[i]
		brackets += bracketStep(mark)
		if mark.Type != token.MappingKeyType {
			kept = append(kept, mark)
			continue
		}
		key, size := explicitKey(all[i+1:])
		if i+1+size < len(all) && all[i+1+size].Type == token.InvalidType {
			s.refuseInvalid(all[i+1+size])
			return nil, false
		}
		i += size + 1
		switch {
		case key == nil || len(kept) > 0 && brackets == 0 && followsKeyOnItsLine(kept[len(kept)-1], mark):
			s.diags.Errorf(s.pos(mark), `"?" starts a key, which must be text on a line of its own; put text that starts with "?" in quotes`)
			return nil, false
		case i == len(all) || all[i].Type != token.MappingValueType || brackets == 0 && all[i].Position.Column != mark.Position.Column:
			s.diags.Errorf(s.pos(mark), `this "?" starts a key, and needs a ":" below it that starts the value`)
			return nil, false
		}
		// Indentation is judged by the "?", and the value may start a list or a mapping beside its colon.
		s.longKeys[key] = placeKey(s.pos(key), source.from(key.Position), all[i].Position.Line)
		keyAt, colonAt := *mark.Position, *mark.Position
		key.Position, all[i].Position = &keyAt, &colonAt
		kept = append(kept, key, all[i])
		if lines := valueLines(all[i+1:], mark.Position.Column); brackets == 0 && len(lines) > 0 {
			kept = append(kept, joinLines(lines))
			i += len(lines)
		}
	}
	return kept, true
}

func followsKeyOnItsLine(prev, tk *token.Token) bool {
	return prev.Type == token.MappingValueType && prev.Position.Line == tk.Position.Line
}

// explicitKey returns the text at the start of tokens as one token, and how many it took. It is nil if they start with no text.
func explicitKey(tokens token.Tokens) (key *token.Token, size int) {
	switch {
	case len(tokens) == 0:
		return nil, 0
	case len(tokens) > 1 && (tokens[0].Type == token.LiteralType || tokens[0].Type == token.FoldedType) && tokens[1].Type == token.StringType:
		return &token.Token{Type: token.SingleQuoteType, Value: tokens[1].Value, Position: tokens[0].Position}, 2
	case isScalar(tokens[0]):
		return tokens[0], 1
	}
	return nil, 0
}

// valueLines returns the pieces of a plain value whose lines are indented beyond column.
// After a quoted key, the scanner cuts such a value unless it is indented beyond the quote.
func valueLines(tokens token.Tokens, column int) token.Tokens {
	size := 0
	for size < len(tokens) && isPlain(tokens[size]) && tokens[size].Position.Column > column &&
		(size+1 == len(tokens) || tokens[size+1].Type != token.MappingValueType) {
		size++
	}
	return tokens[:size]
}
