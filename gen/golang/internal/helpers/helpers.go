// Package helpers copies the declarations of package wire that generated code uses.
package helpers

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/wire"
	"github.com/pktgen/pktgen/internal/names"
)

// helper is one declaration of package wire.
type helper struct {
	names    []string // a method's is ".name"
	receiver string   // of a method
	source   []byte   // with its comment
	mentions map[string]bool
	imports  []string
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
		h.source = source[start-file.FileStart : decl.End()-file.FileStart]
		h.mentions = map[string]bool{}
		addMentions(h.mentions, h.source)
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); h.mentions[path.Base(imported)+"."] {
				h.imports = append(h.imports, imported)
			}
		}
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

// addMentions adds each identifier of Go source: as ".name" if it follows a dot, and otherwise
// as "name". One that a dot follows is also added as "name.", which is how a package is used.
func addMentions(mentions map[string]bool, source []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	previous, name := token.ILLEGAL, ""
	for {
		_, kind, text := s.Scan()
		switch {
		case kind == token.EOF:
			return
		case kind == token.IDENT && previous == token.PERIOD:
			name = "." + text
			mentions[name] = true
		case kind == token.IDENT && previous != token.PACKAGE:
			name = text
			mentions[name] = true
		case kind == token.PERIOD && previous == token.IDENT:
			mentions[name+"."] = true
		}
		previous = kind
	}
}

// needed reports whether code that mentions these names needs the helper. A type brings its exported methods.
func (h *helper) needed(mentions map[string]bool) bool {
	if h.receiver != "" {
		return mentions[h.receiver] && (mentions[h.names[0]] || token.IsExported(h.names[0][1:]))
	}
	return slices.ContainsFunc(h.names, func(name string) bool { return mentions[name] })
}

// Names is every name that a helper declares at package level, which locals must not hide.
var Names = sync.OnceValue(func() map[string]bool {
	all, _ := library() // Generate reports the error
	declared := map[string]bool{}
	for _, h := range all {
		for _, name := range h.names {
			declared[name] = true
		}
	}
	return declared
})

// File returns a file of the declarations that the sources use, directly or not.
func File(pkg *gopkg.Package, name string, sources ...[]byte) (gen.File, error) {
	all, err := library()
	if err != nil {
		return gen.File{}, err
	}
	mentions := map[string]bool{}
	for _, source := range sources {
		addMentions(mentions, source)
	}
	// A schema may use an exported name that is only taken when the schema has a version or a GUID.
	maps.DeleteFunc(mentions, func(name string, _ bool) bool { return token.IsExported(name) })
	mentions["PacketError"] = true
	if pkg.HasVersion() {
		mentions["PeerVersion"], mentions["ParsePeerVersion"] = true, true
	}
	if names.UsesGUID(pkg.Records()) {
		mentions["GUID"], mentions["ParseGUID"] = true, true
	}

	chosen := map[*helper]bool{}
	for grew := true; grew; {
		grew = false
		for _, h := range all {
			if !chosen[h] && h.needed(mentions) {
				chosen[h], grew = true, true
				maps.Copy(mentions, h.mentions)
			}
		}
	}
	var body bytes.Buffer
	imports := map[string]bool{}
	for _, h := range all {
		if chosen[h] {
			fmt.Fprintf(&body, "\n%s\n", h.source)
			for _, imported := range h.imports {
				imports[strconv.Quote(imported)] = true
			}
		}
	}
	source, err := format.Source(fmt.Appendf(nil, "%s\n\npackage %s\n\nimport (\n%s\n)\n%s",
		pkg.Marker(), pkg.Name, strings.Join(slices.Sorted(maps.Keys(imports)), "\n"), &body))
	if err != nil {
		return gen.File{}, fmt.Errorf("printing %s: %w", name, err)
	}
	return gen.File{Name: name, Content: source}, nil
}
