package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// file is a parsed schema and what it imports.
type file struct {
	name    string
	data    []byte
	root    *syntax.Node
	imports []importedFile
	schema  *model.Schema // nil if it has an error
}

type importedFile struct {
	*file
	pos diag.Pos
}

// loader reads each file once and checks it alone, so that its errors are reported for it and not for its importers.
// A file is known by its protocol's name, which is the same by whatever path it is reached.
type loader struct {
	Options
	diags      *diag.List
	byName     map[string]*file // so that a file which many import is parsed once
	byProtocol map[protocolKey]*file
	loading    []*file // outermost first
	trials     *workspace
}

func (o Options) newLoader(diags *diag.List) *loader {
	return &loader{Options: o, diags: diags, byName: map[string]*file{}, byProtocol: map[protocolKey]*file{}, trials: newWorkspace()}
}

// protocolKey is a protocol's name or, for a file that lacks one, the file.
type protocolKey struct {
	name    string
	unnamed *file
}

func (f *file) key() protocolKey {
	if protocol := f.root.Get("protocol"); protocol != nil {
		return protocolKey{name: protocol.Text}
	}
	return protocolKey{unnamed: f}
}

func (l *loader) parse(name string, data []byte) *file {
	if f := l.byName[name]; f == nil || !bytes.Equal(f.data, data) {
		l.byName[name] = &file{name: name, data: data, root: syntax.Parse(name, data, l.diags)}
	}
	return l.byName[name]
}

// load returns nil if the file, or one that it imports, has an error.
func (l *loader) load(name string, data []byte, importedAt diag.Pos, check func(*file) *model.Schema) *file {
	errorsBefore := l.diags.Errors()
	f := l.parse(name, data)
	if f.root == nil {
		return nil
	}
	if first := l.byProtocol[f.key()]; first != nil {
		return l.again(first, f, importedAt)
	}
	l.byProtocol[f.key()] = f
	if len(l.byProtocol) > maxImports+1 {
		l.diags.Errorf(importedAt, "a schema imports at most %d others, directly or not", maxImports)
		return nil
	}
	l.loading = append(l.loading, f)
	complete := l.loadImports(f)
	l.loading = l.loading[:len(l.loading)-1]
	if complete {
		f.schema = check(f)
	}
	if f.schema == nil || l.diags.Errors() > errorsBefore {
		f.schema = nil
		return nil
	}
	return f
}

// again deals with a file whose protocol has been met before.
func (l *loader) again(first, f *file, importedAt diag.Pos) *file {
	switch i := slices.Index(l.loading, first); {
	case !bytes.Equal(first.data, f.data):
		protocol := first.root.Get("protocol")
		l.diags.Errorf(importedAt, "%s has the protocol name %s, which is taken on %v", f.name, protocol.Text, diag.Related(protocol.Pos))
	case i >= 0:
		var path []string
		for _, importer := range l.loading[i:] {
			path = append(path, importer.name)
		}
		l.diags.Errorf(importedAt, "this import closes a cycle (%s > %s); move what both need into a file of its own", strings.Join(path, " > "), f.name)
	case first.schema != nil:
		return first
	}
	return nil
}

func (l *loader) loadImports(f *file) (complete bool) {
	complete = true
	for _, node := range oneOrMany(f.root.Get("import")) {
		if node.Kind != syntax.Scalar {
			l.diags.Errorf(node.Pos, "expected the name of a built-in schema, or a path from this file")
			complete = false
		} else if imported := l.importFile(f.name, node.Text, node.Pos); imported != nil {
			f.imports = append(f.imports, importedFile{imported, node.Pos})
		} else {
			complete = false
		}
	}
	return complete
}

func (l *loader) importFile(importer, arg string, pos diag.Pos) *file {
	if l.Import == nil {
		l.diags.Errorf(pos, "a schema cannot import here")
		return nil
	}
	name, data, err := l.Import(importer, arg)
	if err != nil {
		l.diags.Errorf(pos, "%v", err)
		return nil
	}
	return l.load(name, data, pos, l.checkImported)
}

// oneOrMany returns the items of a list, or else the node itself. One that is missing or empty has none.
func oneOrMany(node *syntax.Node) []*syntax.Node {
	switch {
	case node == nil || node.Kind == syntax.Null && node.Text == "":
		return nil
	case node.Kind == syntax.Sequence:
		return node.Items
	}
	return []*syntax.Node{node}
}
