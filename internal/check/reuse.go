package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// Each imported file must be sound by itself, with only what it imports. Building those imports anew for each
// would take quadratic time, so these trials share a workspace, where a module is built once and then adopted.
// The model that callers get, and every error, come from a checker whose workspace is its own.

// workspace is what checkers know of the modules that they have built.
type workspace struct {
	built      map[*file]*builtModule
	variables  map[string][]*model.ContextVar
	inAlias    map[*syntax.Node]bool
	facts      map[*model.Record]*recordFacts
	spellings  map[model.Type]spelling
	limitsOf   map[*model.Member]model.Range // of an integer, over all of its branches
	inCharsets map[*model.Member]bool        // it is text that branches send in several
	isRead     map[*model.Member]bool
	opcodePos  map[*model.Packet]diag.Pos
	candidates map[*model.Header]*candidate
	plainNames map[*model.Decl]string // of those that the last checker has qualified
}

func newWorkspace() *workspace {
	return &workspace{
		built: map[*file]*builtModule{}, variables: map[string][]*model.ContextVar{}, inAlias: map[*syntax.Node]bool{},
		facts: map[*model.Record]*recordFacts{}, opcodePos: map[*model.Packet]diag.Pos{},
		limitsOf: map[*model.Member]model.Range{}, inCharsets: map[*model.Member]bool{}, isRead: map[*model.Member]bool{},
		spellings: map[model.Type]spelling{}, candidates: map[*model.Header]*candidate{}, plainNames: map[*model.Decl]string{},
	}
}

// builtModule is an imported module with no error, and what it adds to a schema.
type builtModule struct {
	*module
	enums   []*model.Enum
	structs []*model.Record
	unions  []*model.Union
	packets []*model.Packet
	absent  int
}

// checkImported returns a schema that is good only for its settings, or nil if it added an error.
func (l *loader) checkImported(f *file) *model.Schema {
	if s := l.try(f); s != nil {
		return s
	}
	return l.check(f)
}

// try is check in the shared workspace. It keeps its errors to itself.
func (l *loader) try(f *file) *model.Schema {
	c := l.newChecker(l.trials, new(diag.List))
	c.trial = true
	c.run([]*file{f})
	for decl, name := range c.plainNames {
		decl.Name = name
	}
	clear(c.plainNames)
	if c.diags.Errors() > 0 {
		return nil
	}
	return c.schema
}

// openImported is open, unless an earlier checker has built the module.
func (c *checker) openImported(f *file) *module {
	earlier := c.built[f]
	if earlier == nil {
		return c.open(f, true)
	}
	c.modules[f.root.Pos.File] = earlier.module
	return earlier.module
}

// declareOnce builds the declarations of the module that is being read, or adopts them from an earlier checker.
func (c *checker) declareOnce(f *file) {
	if earlier := c.built[f]; earlier != nil {
		c.adopt(f, earlier)
		return
	}
	before, absent := *c.schema, c.absent
	c.declarations(c.top)
	if s := c.schema; c.imported && c.diags.Errors() == 0 {
		c.built[f] = &builtModule{
			module: c.module, absent: c.absent - absent,
			enums: slices.Clone(s.Enums[len(before.Enums):]), structs: slices.Clone(s.Structs[len(before.Structs):]),
			unions: slices.Clone(s.Unions[len(before.Unions):]), packets: slices.Clone(s.Packets[len(before.Packets):]),
		}
	}
}

func (c *checker) adopt(f *file, m *builtModule) {
	s := c.schema
	s.Enums, s.Structs, s.Unions = append(s.Enums, m.enums...), append(s.Structs, m.structs...), append(s.Unions, m.unions...)
	for _, p := range m.packets {
		s.AddPacket(p)
		c.facts[p.Record].broken = false // another importer's packets may have clashed with it
	}
	// A context's default depends on which modules declare it, and in what order.
	c.declares = nil
	c.context(f.root.Get("context"))
	c.needBudget(m.budget)
	if c.absent += m.absent; c.absent > maxAbsent {
		c.errorf(m.Pos, "branches lack each other's fields more than %d times in all", maxAbsent)
	}
}

// variable gives v the one address that its name and type have in a workspace, since the conditions of adopted modules point there.
func (w *workspace) variable(v *model.ContextVar) *model.ContextVar {
	for _, known := range w.variables[v.Name] {
		if sameContextType(known, v) {
			*known = *v
			return known
		}
	}
	w.variables[v.Name] = append(w.variables[v.Name], v)
	return v
}

func (c *checker) candidate(h *model.Header) *candidate {
	if c.candidates[h] == nil {
		c.candidates[h] = newCandidate(h, c.moduleAt(h.Packet.Pos))
	}
	return c.candidates[h]
}
