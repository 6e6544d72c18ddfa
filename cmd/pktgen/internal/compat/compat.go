// Package compat compares two checked schemas, and says what the change does to the wire and to generated APIs.
//
// Each binary packet becomes a flat program (package flat). The old and the new are run side by side over all
// values and contexts at once (align.go, package logic), and what does not line up is explained (explain.go, blame.go).
// The interpreter then looks for bytes that show each break (package witness). No class depends on that search.
package compat

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

type comparer struct {
	*logic.Solver
	equality
	old, new    *catalog
	style       flat.Style
	sizes       model.Sizer // within limits
	findings    []*Finding
	byCause     map[cause]*Finding
	routes      []*route
	items       map[itemKey]*route
	unionRoutes map[unionKey]*route
	edits       map[[2]*model.Converted]string // see editOf
	sent        map[*model.Enum]bool           // the old enums that some packet holds
	served      logic.Set                      // the contexts that both schemas allow

	enums     map[*model.Enum]*model.Enum           // the new one for each old one
	records   map[*model.Record]*model.Record       // likewise, with packets' bodies
	unions    map[*model.UnionDecl]*model.UnionDecl // likewise
	cutsOf    map[*model.ContextVar][]model.Num     // see cuts
	explained map[*model.Member]Class               // for members whose fate a finding gives, its class
}

// maxRows bounds the layouts and witnesses of a report. Later findings have none.
const maxRows = 100_000

// Compare returns the changes from old to new: wire breaks first, then in the order of the new file.
func Compare(old, new *model.Schema) []*Finding {
	bare := old.Bare || new.Bare
	c := &comparer{
		Solver: logic.NewSolver(), old: newCatalog(old, bare), new: newCatalog(new, bare),
		equality:    equality{known: map[[2]any]bool{}},
		sizes:       model.SizesWithinLimits(nil),
		byCause:     map[cause]*Finding{},
		items:       map[itemKey]*route{},
		enums:       map[*model.Enum]*model.Enum{},
		records:     map[*model.Record]*model.Record{},
		cutsOf:      map[*model.ContextVar][]model.Num{},
		unions:      map[*model.UnionDecl]*model.UnionDecl{},
		unionRoutes: map[unionKey]*route{},
		edits:       map[[2]*model.Converted]string{},
		explained:   map[*model.Member]Class{},
	}
	if old.Encoding != new.Encoding {
		c.report(formatChanged, old.Pos, new.Pos, "the encoding is now %s, not %s", new.Encoding, old.Encoding)
		return c.findings
	}
	c.style = flat.StyleOf(c.old.Schema, c.new.Schema)
	c.sent = sentEnums(c.old.Schema)
	c.pairEnums()
	c.pairContexts()
	c.compareRanges()
	c.comparePackets()
	c.compareEnums()
	c.compareDefaultContexts()
	c.compareDeclarations()
	c.compareDepths()
	c.compareTransport()
	c.mergeImports(old.Imports, new.Imports)
	c.mergeByteOrder()
	c.dropShadowsOfChangedHeaders()
	slices.SortStableFunc(c.findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(b.Rule.Class, a.Rule.Class), cmp.Compare(c.fileOrder(a), c.fileOrder(b)), a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col)
	})
	rows := 0
	for _, f := range c.findings {
		_ = c.try(func() { c.illustrate(f) }) // a finding stands without its layouts
		if f.Old != nil {
			rows += len(f.Old.Rows)
		}
		if rows > maxRows {
			break
		}
	}
	return c.findings
}

// Removed returns the finding for a protocol that has no new schema.
func Removed(protocol string, old, new diag.Pos) *Finding {
	f := &Finding{Rule: schemaRemoved, Message: "the protocol " + protocol + " is gone, so nothing reads what its peers send", Pos: new, OldPos: old}
	f.subject.addDeclared(declared{owner: protocol}, declared{})
	return f
}

// fileOrder puts the findings in imported files after the schema's own.
func (c *comparer) fileOrder(f *Finding) string {
	return pick(f.Pos.File == c.new.Pos.File, "", f.Pos.FileName())
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func find[T any](list []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(list, wanted); i >= 0 {
		return list[i]
	}
	return nil
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
