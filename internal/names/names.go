// Package names decides what a schema's names become in each target. The checker
// refuses a schema whose names would clash, and back ends print the names given here.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Claim is an identifier that generated code declares. No two claims may share a scope and a name.
type Claim struct {
	Scope string   // such as "Go" or "Go type Timer"; messages say "in " + Scope
	Name  string   // the identifier
	What  string   // such as "field timerId" or "a generated method"
	Pos   diag.Pos // zero if the schema does not choose the name
}

// claimers lists each target's claims. A target adds itself from its own file.
var claimers []func(*model.Schema) []Claim

// Claims returns the claims of each target.
func Claims(s *model.Schema) []Claim {
	var claims []Claim
	for _, claimer := range claimers {
		claims = append(claims, claimer(s)...)
	}
	return claims
}

// Words cuts a name at underscores and where a capital starts a word: HTTPRequest_id is HTTP, Request, id.
func Words(name string) []string {
	var words []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' }) {
		start, afterCapital := 0, false
		for i, r := range part {
			if i > 0 && unicode.IsUpper(r) {
				if next, _ := utf8.DecodeRuneInString(part[i+utf8.RuneLen(r):]); !afterCapital || unicode.IsLower(next) {
					words, start = append(words, part[start:i]), i
				}
			}
			afterCapital = unicode.IsUpper(r)
		}
		words = append(words, part[start:])
	}
	return words
}

// Pascal joins a name's words, each with a capital. The words of a name like AUTO_OPEN lose their other capitals.
func Pascal(name string) string {
	if strings.Contains(name, "_") && name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	var joined strings.Builder
	joined.Grow(len(name))
	for _, word := range Words(name) {
		first, size := utf8.DecodeRuneInString(word)
		joined.WriteRune(unicode.ToUpper(first))
		joined.WriteString(word[size:])
	}
	return joined.String()
}

// Camel is Pascal with the first word in lower case.
func Camel(name string) string {
	words := Words(Pascal(name))
	if len(words) > 0 {
		words[0] = strings.ToLower(words[0])
	}
	return strings.Join(words, "")
}
