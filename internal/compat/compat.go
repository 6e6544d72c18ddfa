// Package compat compares two checked schemas, and says what the change does to the wire and to generated APIs.
//
// Each binary packet becomes a flat program (flatten.go). The old and the new are run side by side over all
// values and contexts at once (align.go, logic.go), and what does not line up is explained (explain.go, blame.go).
// The interpreter then looks for bytes that show each break (witness.go). No class depends on that search.
package compat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// Finding is one change.
type Finding struct {
	Rule    *Rule
	Message string
	Pos     diag.Pos // in the new schema; for what is gone, a place near where it was
	OldPos  diag.Pos // zero for what is new
	Packets []string // those whose bytes it concerns
	When    string   // the contexts that it is limited to, or ""

	Old, New *Layout // of one of the packets; nil on a side that has none
	Witness  *Witness

	sites []site
	marks []diag.Pos // of the rows that changed
}

// Layout is a packet, or a MessagePack struct, as one schema has it.
type Layout struct {
	Name  string
	Keyed bool // the offsets are MessagePack keys
	Rows  []Row
}

// Row is a line of a layout.
type Row struct {
	layout.Row
	Changed bool
}

// site is a place in a packet where a finding shows.
type site struct {
	*route
	paths set
	path  string       // of the old member, or "" for the whole packet
	pin   *model.Num   // the value or length that the member should have
	start map[int]byte // bytes that the packet must have, by offset

	byDefault bool // each schema is in its own default context

	oldRecord, newRecord *model.Record // MessagePack: those that hold the member
}

// cause tells findings apart, so that a struct or frame which many packets share is reported once.
type cause struct {
	rule     *Rule
	old, new diag.Pos
	detail   string
}

type comparer struct {
	*logic
	old, new *model.Schema
	findings []*Finding
	byCause  map[cause]*Finding
	routes   []*route

	enums     map[*model.Enum]*model.Enum     // the new one for each old one
	records   map[*model.Record]*model.Record // likewise, with packets' bodies
	explained map[*model.Member]Class         // for old members whose fate a finding gives, its class
}

// maxRows bounds the layouts and witnesses of a report. Later findings have none.
const maxRows = 100_000

// Compare returns the changes from old to new: wire breaks first, then in the order of the new file.
// It fails only if the conditions are too intricate.
func Compare(old, new *model.Schema) ([]*Finding, error) {
	c := &comparer{
		logic: newLogic(), old: old, new: new,
		byCause:   map[cause]*Finding{},
		enums:     map[*model.Enum]*model.Enum{},
		records:   map[*model.Record]*model.Record{},
		explained: map[*model.Member]Class{},
	}
	if old.Encoding != new.Encoding {
		c.report(formatChanged, old.Pos, new.Pos, "the encoding is now %s, not %s", new.Encoding, old.Encoding)
		return c.findings, nil
	}
	c.pairEnums()
	c.pairContexts()
	c.comparePackets()
	c.compareEnums()
	c.compareDefaultContexts()
	c.compareDeclarations()
	c.mergeByteOrder()
	c.dropShadowsOfChangedHeaders()
	if c.exhausted() {
		return nil, errors.New("the schemas' conditions are too intricate to compare")
	}
	slices.SortStableFunc(c.findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(b.Rule.Class, a.Rule.Class), a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col)
	})
	rows := 0
	for _, f := range c.findings {
		if c.illustrate(f); f.Old != nil {
			rows += len(f.Old.Rows)
		}
		if rows > maxRows {
			break
		}
	}
	return c.findings, nil
}

// Breaks reports whether a finding has at least the given class.
func Breaks(findings []*Finding, class Class) bool {
	return slices.ContainsFunc(findings, func(f *Finding) bool { return f.Rule.Class >= class })
}

func (c *comparer) report(rule *Rule, old, new diag.Pos, format string, args ...any) *Finding {
	message := fmt.Sprintf(format, args...)
	return c.finding(cause{rule, old, new, message}, old, new, message)
}

func (c *comparer) finding(why cause, old, new diag.Pos, message string) *Finding {
	f := c.byCause[why]
	if f == nil {
		f = &Finding{Rule: why.rule, Message: message, Pos: cmp.Or(new, c.new.Pos), OldPos: old}
		c.byCause[why] = f
		c.findings = append(c.findings, f)
	}
	return f
}

func (f *Finding) showsAt(s site) {
	f.sites = append(f.sites, s)
	if name := cmp.Or(s.new, s.old).Name; !slices.Contains(f.Packets, name) {
		f.Packets = append(f.Packets, name)
	}
}

// series joins names as a sentence does, and cuts a long list short.
func series(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// plural picks the form for a number of things.
func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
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
