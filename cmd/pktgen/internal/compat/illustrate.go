package compat

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// maxSites is how many of a finding's sites are searched for a witness.
const maxSites = 4

// illustrate gives a finding its contexts, its layouts and, if it breaks the wire, a witness.
func (c *comparer) illustrate(f *Finding) {
	if len(f.sites) == 0 {
		return
	}
	f.When = c.spellContexts(f)
	shown := f.sites[0]
	if f.Rule.Class == Wire {
		for _, s := range f.sites[:min(len(f.sites), maxSites)] {
			f.Witness = s.witness(f.Rule)
			if f.Witness != nil {
				shown = s
				break
			}
		}
	}
	if shown.oldRecord != nil {
		f.Old, f.New = recordLayout(shown.oldRecord, f.marks), recordLayout(shown.newRecord, f.marks)
		return
	}
	contexts, _ := c.settle(shown)
	marks := append(slices.Clone(f.marks), f.Pos, f.OldPos)
	f.Old = packetLayout(shown.old, headerOf(shown.oldFlat), contexts.old, marks)
	switch {
	case shown.taker != nil:
		f.New = packetLayout(shown.taker.Packet, shown.taker, contexts.new, marks)
	case shown.new != nil:
		f.New = packetLayout(shown.new, headerOf(shown.newFlat), contexts.new, marks)
	}
}

func headerOf(f *flat.Packet) *model.Header {
	if f == nil {
		return nil
	}
	return f.Header
}

// packetLayout lays a packet out under a header, or under its first if that is nil.
func packetLayout(p *model.Packet, h *model.Header, context model.Context, marks []diag.Pos) *Layout {
	if len(p.Headers) == 0 {
		return recordLayout(p.Record, marks)
	}
	rows := layout.Packet(cmp.Or(h, p.Headers[0]), layout.Options{Context: context, Expand: true})
	return &Layout{Name: p.Name, Rows: marked(rows, marks)}
}

func recordLayout(r *model.Record, marks []diag.Pos) *Layout {
	return &Layout{Name: r.Name, Keyed: true, Rows: marked(layout.Members(r), marks)}
}

func marked(rows []layout.Row, marks []diag.Pos) []Row {
	all := make([]Row, len(rows))
	for i, row := range rows {
		all[i] = Row{row, row.Pos.File != nil && slices.Contains(marks, row.Pos)}
	}
	return all
}

func (s site) witness(rule *Rule) *witness.Witness {
	if s.failure != nil || rule == leniencyRemoved { // no encoder writes what only a lenient reader takes
		return nil
	}
	contexts, paths := s.settle(s)
	return witness.Search{
		Writer:  interp.Codec{Schema: s.comparer.old.Schema, Context: contexts.old, ShowSecrets: true},
		Reader:  interp.Codec{Schema: s.comparer.new.Schema, Context: contexts.new, ShowSecrets: true},
		Context: contexts.text,
		Old:     s.old, New: s.new, From: s.from, Heirs: s.heirs,
		Header: headerOf(s.oldFlat), Logic: s.Solver, Paths: paths,
		Variable: func(path string) *logic.Variable { return s.variable(path, s.path+".") },
		Path:     s.path, Pin: s.pin, Start: s.start, Depth: s.depth, Size: s.size,
		Local:  s.oldFlat == nil && (rule == typeChanged || rule == defaultChanged) || rule == enumValueChanged || rule == encodingChanged,
		ByName: rule == enumValueChanged, Untold: rule == packetAmbiguous,
		Rewrites: rule == formulaChanged, Sets: s.sets,
	}.Run()
}
