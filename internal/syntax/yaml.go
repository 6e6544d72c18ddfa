package syntax

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/pktgen/pktgen/internal/diag"
)

// Parse reads one YAML document. It returns nil if the file cannot be parsed, and a Null node if it is empty.
// A repeated key is reported and left out, so a tree may come with errors.
func Parse(name string, data []byte, diags *diag.List) *Node {
	file, text, ok := decodeSource(name, data, diags)
	if !ok {
		return nil
	}
	var found diag.List
	root := parseText(file, closeEmptyBlocks(text), &found)
	diags.Add(blameFalseSpaces(text, found.All())...)
	return root
}

func parseText(file *diag.File, text string, diags *diag.List) *Node {
	start := diag.Pos{File: file, Line: 1, Col: 1}
	s := &screen{file: file, text: cursor{text, 1, 1}, diags: diags, longKeys: map[*token.Token]longKey{}}
	if !s.run(scan(text)) {
		return nil
	}
	if len(s.out) == 0 {
		return &Node{Pos: start}
	}
	parsed, err := parser.Parse(s.out, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		pos, message := start, err.Error()
		var located yaml.Error
		if errors.As(err, &located) && located.GetToken() != nil {
			pos, message = s.pos(located.GetToken()), located.GetMessage()
		}
		diags.Errorf(pos, "%s", explain(message))
		return nil
	}
	return s.node(parsed.Docs[0].Body)
}

// scan returns the tokens up to the first invalid one.
func scan(text string) token.Tokens {
	var s scanner.Scanner
	s.Init(text + "#\n")  // a scalar that runs to the very end would get the position of its end
	tokens, _ := s.Scan() // an error is also the last token
	if strings.Contains(text, "\t") {
		countTabs(tokens, text)
	}
	return tokens
}

// countTabs mends columns: the scanner does not count a tab between tokens.
func countTabs(tokens token.Tokens, text string) {
	var line []rune
	lineNumber, drift := 0, 0
	for _, tk := range tokens {
		for lineNumber < tk.Position.Line && text != "" {
			var next string
			next, text, _ = strings.Cut(text, "\n")
			line, lineNumber, drift = nil, lineNumber+1, 0
			if strings.Contains(next, "\t") {
				line = []rune(next)
			}
		}
		if tk.Type == token.InvalidType || tk.Position.Line != lineNumber {
			continue
		}
		for i := tk.Position.Column - 1 + drift; i >= 0 && i < len(line) && (line[i] == '\t' || line[i] == ' '); i++ {
			drift++
		}
		tk.Position.Column += drift
	}
}

// explain rewords the library's messages that a user is likely to meet.
func explain(message string) string {
	switch {
	case strings.Contains(message, "tab character"), strings.Contains(message, "'\t'"):
		return "a tab where YAML needs spaces"
	case strings.HasPrefix(message, "value is not allowed in this context"):
		return "unexpected text; check the indentation, and that quotes go around the whole value"
	case message == "non-map value is specified":
		return `expected "key: value", with a space after the colon`
	case strings.HasSuffix(message, "is a reserved character"):
		return message + " in YAML; put the text in quotes"
	case strings.HasPrefix(message, "could not find end character"):
		return "this quote is never closed"
	case strings.HasPrefix(message, "invalid header option"):
		return `"|" and ">" start a block of text on the next line; put text that starts with one in quotes`
	}
	return "invalid YAML: " + message
}

func (s *screen) node(n ast.Node) *Node {
	tk := n.GetToken()
	switch n := n.(type) {
	case *ast.MappingNode:
		return s.mapping(n)
	case *ast.SequenceNode:
		list := &Node{Kind: Sequence, Pos: s.pos(tk), Items: make([]*Node, len(n.Values))}
		for i, item := range n.Values {
			list.Items[i] = s.node(item)
		}
		return list
	case *ast.LiteralNode:
		return &Node{Kind: Scalar, Pos: s.pos(tk), Text: s.textOf(n.Value.GetToken()), Quoted: true}
	case *ast.StringNode:
		scalar := &Node{Kind: Scalar, Pos: s.pos(tk), Text: s.textOf(tk), Quoted: !isPlain(tk), wraps: s.longKeys[tk].wraps}
		if !scalar.Quoted && isNull(scalar.Text) {
			scalar.Kind = Null
		}
		return scalar
	}
	return &Node{Pos: s.pos(tk)}
}

func isNull(text string) bool {
	return text == "null" || text == "Null" || text == "NULL" || text == "~"
}

func (s *screen) mapping(n *ast.MappingNode) *Node {
	mapping := &Node{Kind: Mapping, Pos: s.pos(n.Start), Pairs: make([]Pair, len(n.Values))}
	for i, entry := range n.Values {
		key := s.node(entry.Key)
		key.Kind = Scalar
		mapping.Pairs[i] = Pair{key, s.node(entry.Value)}
	}
	if n.Start.Type != token.MappingStartType {
		mapping.Pos = mapping.Pairs[0].Key.Pos
	}
	mapping.dropRepeatedKeys(s.diags)
	return mapping
}

func (n *Node) dropRepeatedKeys(diags *diag.List) {
	if len(n.Pairs) < 2 {
		return
	}
	seen := make(map[string]diag.Pos, len(n.Pairs))
	kept := n.Pairs[:0]
	for _, pair := range n.Pairs {
		if first, repeated := seen[pair.Key.Text]; repeated {
			diags.Errorf(pair.Key.Pos, "duplicate key %q; the first is on %v", pair.Key.Text, diag.Related(first))
			continue
		}
		seen[pair.Key.Text] = pair.Key.Pos
		kept = append(kept, pair)
	}
	n.Pairs = kept
}
