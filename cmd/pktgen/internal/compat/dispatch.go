package compat

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// compareDispatch finds the new headers that win some of the bytes which the old packet could have.
func (r *route) compareDispatch() {
	for _, change := range r.changes {
		if s := cmp.Or(change.x, change.y); s != nil && s.Header != nil && s.Unit.Outer == nil && change.rule.Class == Wire {
			return // its own header is reported, and no longer leads here
		}
	}
	old, new := r.oldFlat.Header, r.newFlat.Header
	rule, start := pick(isOpaque(old), catchAllNarrowed, packetShadowed), newProbe(r.oldFlat, r.contexts)
	for _, side := range sides {
		if !r.from.Has(side) {
			continue
		}
		r.ends(r.comparer.new.Dispatch(side), start, func(end *model.Dispatch, p probe) {
			winner := end.Header
			if winner == nil || winner == new {
				return
			}
			// An imported catch-all is in no output of this schema, and is there for the importer to take from.
			if rule == catchAllNarrowed && isImported(r.old) && !isImported(winner.Packet) {
				return
			}
			ours := logic.Never
			r.ends(r.comparer.old.Dispatch(side), p, func(end *model.Dispatch, p probe) {
				if end.Header == old {
					ours = r.Or(ours, p.contexts)
				}
			})
			if paths := r.pathsWith(p, ours); paths != logic.Never {
				change := r.notePacket(rule, r.old, winner.Packet, paths,
					"%s (opcode %s) now takes bytes that were read as %s", winner.Packet.Name, layout.Opcode(winner), r.old.Name)
				change.start, change.taker, change.about = slices.Collect(maps.Values(p.bits)), winner, winner.Packet.Name
			}
		})
	}
}

// pathsWith returns the old packet's valid paths on which its leading numbers have the probe's bits.
func (r *route) pathsWith(p probe, contexts logic.Set) logic.Set {
	r.Arrange(r.oldFlat.Tests()) // an equal packet has not been aligned
	paths := flat.Reach(r.Solver, r.oldFlat.Program, contexts)[len(r.oldFlat.Steps)]
	r.oldFlat.Leading(func(s *flat.Step, from model.Place, bits int) {
		number, isInt := s.Type.(*model.Int)
		if !isInt || s.Variable == nil {
			return
		}
		var word uint64
		var known bool
		switch form := number.Form.(type) {
		case model.Word, model.BitField, model.BitRange, model.Token:
			places := make([]int, len(s.Bits))
			for i, place := range s.Bits {
				places[i] = s.Packing.Place(bits + place)
			}
			word, known = p.number(from, 0, places)
		case model.Varint:
			word, known = p.varint(from, bits)
			word = pick(form.Zigzag, word>>1^-(word&1), word)
		case *model.Converted: // it may be anything
		}
		if known {
			form, _ := rangeOf(number)
			value := number.Form.Holds().FromBits(word + form.Min.Bits()).Plus(-number.Offset)
			paths = r.And(paths, r.Is(s.Variable, logic.Only(value).Intersect(s.Variable.Values)))
		}
	})
	return paths
}

// disconnection returns the end of a message if old peers, given a packet that is new to them, cannot find the next one.
func (c *comparer) disconnection(headers []*model.Header, from model.Direction) (warning string) {
	if c.old.Datagram {
		return ""
	}
	_ = c.try(func() { // the finding stands without the warning
		for _, h := range headers {
			for _, side := range sides {
				if from.Has(side) && h.Senders().Has(side) && warning == "" && c.losesStream(h, side) {
					warning = "; old peers will disconnect on it, since " +
						pick(h.Length == nil, "the frame "+h.Frame.Name+" has no length", "they cannot tell that its frame is one with a length")
				}
			}
		}
	})
	return warning
}

func (c *comparer) losesStream(h *model.Header, side model.Direction) (loses bool) {
	if c.old.Dispatch(side) == nil {
		return h.Length == nil
	}
	c.ends(c.old.Dispatch(side), newProbe(c.style.Flatten(h), c.exists(h.Packet)), func(end *model.Dispatch, _ probe) {
		loses = loses || end.Header == nil && (end.Unknown == nil || h.Length == nil)
	})
	return loses
}

// isOpaque reports whether a header is that of an `opcode: else` packet which only keeps the bytes.
func isOpaque(h *model.Header) bool {
	return h.CatchAll() && !slices.ContainsFunc(h.Packet.Items, func(item model.Item) bool {
		field, isField := item.(*model.Field)
		if !isField {
			return true
		}
		_, isBytes := field.Type.(*model.Bytes)
		return !isBytes
	})
}

// dropShadowsOfChangedHeaders leaves out that a packet takes another's bytes where its own new header is reported.
func (c *comparer) dropShadowsOfChangedHeaders() {
	changed := map[diag.Pos]bool{}
	for _, f := range c.findings {
		for _, s := range f.sites {
			if f.Rule == opcodeChanged || f.Rule == frameChanged {
				changed[s.new.Pos] = true
			}
		}
	}
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool {
		return (f.Rule == packetShadowed || f.Rule == catchAllNarrowed) && changed[f.Pos]
	})
}
