package helpers

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/pktgen/pktgen/gen/golang/internal/wire"
)

// helper is one declaration of package wire.
type helper struct {
	names    []string       // a method's is ".name"
	receiver string         // of a method
	source   string         // with its comment
	optional []optionalPart // in source order
	imports  []string       // of its file
}

// library is every helper, by file name and then in source order.
var library = sync.OnceValues(func() ([]*helper, error) {
	files, err := fs.Glob(wire.Source, "*.go")
	if err != nil {
		return nil, err
	}
	var all []*helper
	for _, name := range files {
		if name == "source.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		helpers, err := parseHelpers(name)
		if err != nil {
			return nil, fmt.Errorf("reading the Go helpers: %w", err)
		}
		all = append(all, helpers...)
	}
	return all, nil
})

func parseHelpers(name string) ([]*helper, error) {
	source, err := wire.Source.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var imports []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		imports = append(imports, imported)
	}
	var helpers []*helper
	for _, decl := range file.Decls {
		h, doc := describe(decl)
		if len(h.names) == 0 {
			continue
		}
		start := decl.Pos()
		if doc != nil {
			start = doc.Pos()
		}
		h.source, h.imports = string(source[start-file.FileStart:decl.End()-file.FileStart]), imports
		h.optional = optionalParts(decl, file.Comments, start, h.source)
		helpers = append(helpers, h)
	}
	return helpers, nil
}

// describe returns the names that decl declares, and its comment.
func describe(decl ast.Decl) (*helper, *ast.CommentGroup) {
	h := &helper{}
	if function, ok := decl.(*ast.FuncDecl); ok {
		h.names = []string{function.Name.Name}
		if function.Recv != nil {
			h.names[0] = "." + function.Name.Name
			ast.Inspect(function.Recv.List[0].Type, func(n ast.Node) bool {
				if ident, ok := n.(*ast.Ident); ok && h.receiver == "" {
					h.receiver = ident.Name
				}
				return true
			})
		}
		return h, function.Doc
	}
	group := decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			h.names = append(h.names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, ident := range spec.Names {
				h.names = append(h.names, ident.Name)
			}
		}
	}
	return h, group.Doc
}
