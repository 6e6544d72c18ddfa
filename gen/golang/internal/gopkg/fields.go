package gopkg

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"

	"github.com/pktgen/pktgen/internal/names"
)

// unescapeFields turns String_ into String, and so on, where this output has no such method.
// It is done here so that nothing which spells a member needs the output's options. No other identifier
// can be spelled so, since a name from the schema never holds an underscore.
func (pkg *Package) unescapeFields(source []byte) ([]byte, error) {
	var escaped []string
	for _, method := range pkg.absentMethods() {
		if bytes.Contains(source, []byte(method+"_")) {
			escaped = append(escaped, method+"_")
		}
	}
	if len(escaped) == 0 {
		return source, nil
	}
	file := token.NewFileSet().AddFile("", -1, len(source))
	var words scanner.Scanner
	words.Init(file, source, nil, 0)
	plain := slices.Clone(source)
	for pos, kind, word := words.Scan(); kind != token.EOF; pos, kind, word = words.Scan() {
		if kind == token.IDENT && slices.Contains(escaped, word) {
			plain[file.Offset(pos)+len(word)-1] = ' '
		}
	}
	return format.Source(plain)
}

func (pkg *Package) absentMethods() (methods []string) {
	if !pkg.With.Values {
		methods = append(methods, names.GoValuesMethods...)
	}
	if !pkg.With.JSON {
		methods = append(methods, names.GoJSONMethods...)
	}
	return methods
}
