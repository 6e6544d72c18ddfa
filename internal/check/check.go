// Package check turns a schema's text into a model, and decides every rule of the language on the way.
// It goes on after an error, and keeps quiet about what only follows from one.
package check

import (
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Options say how to check a schema. With the zero value it cannot import.
type Options struct {
	// Import returns the name and the text of what one file imports. The importer is empty for Also.
	Import func(importer, arg string) (name string, data []byte, err error)
	// Also adds the packets of more schemas to WithImports. Theirs win where headers are the same.
	Also []string
	// LayoutOnly leaves out in silence an example that fails.
	LayoutOnly bool
}

// Schema checks a schema that has no imports.
func Schema(name string, data []byte, diags *diag.List) *model.Schema {
	return Options{}.Schema(name, data, diags)
}

// Schema checks a schema and its imports, and runs their examples. It returns nil if it added an error.
func (o Options) Schema(name string, data []byte, diags *diag.List) *model.Schema {
	l := o.newLoader(diags)
	main := l.load(name, data, diag.Pos{}, func(f *file) *model.Schema { return l.check(f) })
	if main == nil {
		return nil
	}
	if len(o.Also) == 0 {
		return main.schema
	}
	files := []*file{main}
	for _, arg := range o.Also {
		also := l.importFile("", arg, diag.Pos{})
		if also == nil {
			return nil
		}
		files = append(files, also)
	}
	return l.check(files...)
}

// checker builds the model of one schema, together with all that it imports.
type checker struct {
	*module // the one that is being read
	main    *module
	modules map[*diag.File]*module
	// tolerant says that the modules were not written for each other, so they may share a header.
	tolerant bool
	// trial says that only the verdict is wanted, and not the model.
	trial       bool
	modulesRead int

	diags, exampleDiags *diag.List
	schema              *model.Schema // until narrow, it has what every module declares

	*workspace
	recursion
	expanding  []*definition // the aliases being measured
	changes    map[*model.Record]*definition
	hintsLeft  int
	triedSteps uint64 // so far, against maxTriedStepsInAll
	absent     int    // so far, against maxAbsent
}

// check builds the first file's schema. Any others only add packets to its WithImports.
func (l *loader) check(files ...*file) *model.Schema {
	before := l.diags.Errors()
	c := l.newChecker(newWorkspace(), l.diags)
	c.tolerant = len(files) > 1
	c.run(files)
	if l.diags.Errors() > before {
		return nil
	}
	return c.schema
}

func (l *loader) newChecker(w *workspace, diags *diag.List) *checker {
	c := &checker{workspace: w, diags: diags, exampleDiags: diags, schema: &model.Schema{}, hintsLeft: maxHints, modules: map[*diag.File]*module{}}
	c.changes = map[*model.Record]*definition{}
	if l.LayoutOnly {
		c.exampleDiags = new(diag.List)
	}
	return c
}

func (c *checker) binary() bool { return !c.schema.Encoding.SelfDescribing() }

func (c *checker) run(files []*file) {
	c.main = c.open(files[0], false)
	if c.main == nil {
		return
	}
	for _, f := range files {
		if c.read(importedFile{f, f.root.Pos}) == nil {
			return
		}
	}
	c.module = c.main
	c.importedDefaults()
	if !c.withinTotalLimit() {
		return
	}
	if c.binary() {
		markLenientText(c.schema)
	}
	c.narrow()
	errorsBefore := c.diags.Errors()
	c.tellApart(c.schema)
	if whole := c.schema.WithImports; whole != nil && c.diags.Errors() == errorsBefore {
		c.tellApart(whole)
	}
	for _, def := range c.packets {
		c.examples(def)
	}
	c.clashes()
}

// tellApart makes sure that a reader can find which packet it has.
func (c *checker) tellApart(s *model.Schema) {
	switch {
	case c.binary():
		s.ServerDispatch = c.dispatch(s, model.FromServer)
		s.ClientDispatch = c.dispatch(s, model.FromClient)
	case !s.Bare:
		c.uniqueUnionKeys(s)
	}
}
