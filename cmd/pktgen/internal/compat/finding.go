package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// Finding is one change.
type Finding struct {
	Rule    *Rule
	Message string
	Pos     diag.Pos // in the new schema; for what is gone, a place near where it was
	OldPos  diag.Pos // zero for what is new
	Packets []string // those whose bytes it concerns
	When    string   // the contexts that it is limited to, or ""
	Waived  bool

	Old, New *Layout // of one of the packets; nil on a side that has none
	Witness  *witness.Witness

	subject subject
	listed  map[string]bool // Packets
	sites   []site
	marks   []diag.Pos // of the rows that changed
}

// Scope says which packets and contexts a finding concerns, unless its message does.
func (f *Finding) Scope() string {
	var parts []string
	unnamed := func(packet string) bool {
		return !slices.Contains(strings.FieldsFunc(f.Message, func(r rune) bool { return strings.ContainsRune(" .,:;", r) }), packet)
	}
	if slices.ContainsFunc(f.Packets, unnamed) {
		parts = append(parts, "in "+prose.Series(f.Packets))
	}
	if f.When != "" {
		parts = append(parts, "for "+f.When)
	}
	return strings.Join(parts, ", ")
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
	paths logic.Set
	path  string        // of the old member, or "" for the whole packet
	pin   *model.Num    // the value or length that the member should have
	start []witness.Bit // bits that the packet must have

	taker     *model.Header        // the new header that gets those bytes, if it is not the route's
	depth     int                  // the levels that a tree should have
	size      int                  // the bytes that the packet should have more than
	sets      [2]*model.ContextVar // the old and the new context that the packet should leave unequal
	byDefault bool                 // each schema is in its own default context

	oldRecord, newRecord *model.Record // MessagePack: those that hold the member
}

// cause tells findings apart, so that a struct or frame which many packets share is reported once.
type cause struct {
	rule     *Rule
	old, new diag.Pos
	detail   string
}

// Breaks reports whether a finding that is not waived has at least the given class.
func Breaks(findings []*Finding, class Class) bool {
	return slices.ContainsFunc(findings, func(f *Finding) bool { return f.Rule.Class >= class && !f.Waived })
}

func (c *comparer) report(rule *Rule, old, new diag.Pos, format string, args ...any) *Finding {
	message := fmt.Sprintf(format, args...)
	f := c.finding(cause{rule, old, new, message}, old, new, message)
	f.subject.addDeclared(c.old.declared[old], pick(rule == packetRemoved, declared{}, c.new.declared[new]))
	return f
}

func (c *comparer) finding(why cause, old, new diag.Pos, message string) *Finding {
	f := c.byCause[why]
	if f == nil {
		f = &Finding{Rule: why.rule, Message: message, Pos: cmp.Or(new, c.new.Pos), OldPos: old, listed: map[string]bool{}}
		c.byCause[why] = f
		c.findings = append(c.findings, f)
	}
	return f
}

func (f *Finding) showsAt(s site) {
	f.sites = append(f.sites, s)
	if name := cmp.Or(s.new, s.old).Name; !f.listed[name] {
		f.listed[name] = true
		f.Packets = append(f.Packets, name)
	}
}
