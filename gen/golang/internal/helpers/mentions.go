package helpers

import (
	"go/scanner"
	"go/token"
)

// mentionsOf returns each identifier of Go source: as ".name" if it follows a dot, and otherwise as "name". One that a
// dot follows is also there as "name.", which is how a package is used, and a key of a literal as "name:".
func mentionsOf(source []byte) map[string]bool {
	mentions := map[string]bool{}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	earlier, previous, name := token.ILLEGAL, token.ILLEGAL, ""
	for {
		_, kind, text := s.Scan()
		switch {
		case kind == token.EOF:
			return mentions
		case kind == token.IDENT && previous == token.PERIOD:
			name = "." + text
			mentions[name] = true
		case kind == token.IDENT && previous != token.PACKAGE:
			name = text
			mentions[name] = true
		case kind == token.PERIOD && previous == token.IDENT:
			mentions[name+"."] = true
		case kind == token.COLON && previous == token.IDENT && (earlier == token.LBRACE || earlier == token.COMMA):
			mentions[name+":"] = true
		}
		earlier, previous = previous, kind
	}
}
