package compat

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// probe is what is known of a packet's bytes on a way down a dispatch tree.
type probe struct {
	bytes map[int]byte
	size  model.Size
}

// compareDispatch finds the new headers that win some of the bytes which the old packet could have.
func (r *route) compareDispatch() {
	for _, change := range r.changes {
		if s := cmp.Or(change.x, change.y); s != nil && s.header != nil && s.unit.outer == nil && change.rule.Class == Wire {
			return // its own header is reported, and no longer leads here
		}
	}
	old, new := r.oldFlat.header, r.newFlat.header
	start := probe{r.oldFlat.fixedBytes(), model.Sizer{}.Packet(old)}
	for _, side := range sides {
		if !r.from.Has(side) {
			continue
		}
		leaves(r.comparer.new.Dispatch(side), start, func(winner *model.Header, p probe) {
			if winner == new {
				return
			}
			wasOurs := false
			leaves(r.comparer.old.Dispatch(side), p, func(h *model.Header, _ probe) { wasOurs = wasOurs || h == old })
			if paths := r.pathsWith(p); wasOurs && paths != never {
				change := r.notePacket(packetShadowed, r.old, winner.Packet, paths,
					"%s (opcode %s) now takes bytes that were read as %s", winner.Packet.Name, layout.Opcode(winner), r.old.Name)
				change.start = p.bytes
			}
		})
	}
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
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool { return f.Rule == packetShadowed && changed[f.Pos] })
}

// leaves visits each header that bytes may lead to, with what is then known of them.
func leaves(node *model.Dispatch, p probe, visit func(*model.Header, probe)) {
	if node == nil {
		return
	}
	if node.Header != nil {
		visit(node.Header, p)
		return
	}
	end := node.Offset + node.Size
	mayFall := node.Length != nil && p.size.Min < end
	certain := false
	for _, c := range node.Cases {
		if node.Length != nil && p.size.Max < end {
			break
		}
		if next, known, ok := p.with(node.Offset, node.Endian.Append(nil, c.Value, node.Size)); ok {
			certain = certain || known
			leaves(c.Next, next, visit)
		}
	}
	if mayFall || !certain {
		leaves(node.Default, p, visit)
	}
}

// with adds bytes to a probe. It reports whether they were known before, and whether they are possible.
func (p probe) with(offset int, bytes []byte) (next probe, known, ok bool) {
	known = true
	for i, b := range bytes {
		has, isKnown := p.bytes[offset+i]
		if isKnown && has != b {
			return p, false, false
		}
		known = known && isKnown
	}
	next = probe{maps.Clone(p.bytes), p.size}
	for i, b := range bytes {
		next.bytes[offset+i] = b
	}
	next.size.Min = max(next.size.Min, offset+len(bytes))
	return next, known, true
}

// leading visits the steps whose place in the packet is fixed, with their offsets in bits.
func (f *flat) leading(visit func(s *step, offset int)) {
	offset := 0
	for _, s := range f.steps {
		// A part in several pieces has others between them.
		if s.size == 0 || s.bits != nil && slices.Max(s.bits) != s.size-1 {
			return
		}
		visit(s, offset)
		offset += s.size
	}
}

// fixedBytes returns the bytes that every packet starts with, by offset.
func (f *flat) fixedBytes() map[int]byte {
	bytes := map[int]byte{}
	f.leading(func(s *step, offset int) {
		for at := (8 - offset%8) % 8; at+8 <= len(s.constant); at += 8 {
			var b byte
			for _, bit := range []byte(s.constant[at : at+8]) {
				b = b<<1 | (bit - '0')
			}
			bytes[(offset+at)/8] = b
		}
	})
	return bytes
}

// pathsWith returns the old packet's valid paths on which its leading numbers have the probe's bytes.
func (r *route) pathsWith(p probe) set {
	paths := r.reach(r.oldFlat.program, always)[len(r.oldFlat.steps)]
	r.oldFlat.leading(func(s *step, offset int) {
		number, isInt := s.typ.(*model.Int)
		if !isInt || s.variable == nil {
			return
		}
		var word uint64
		for _, place := range s.bits {
			b, known := p.bytes[(offset+place)/8]
			if !known {
				return
			}
			word = word<<1 | uint64(b>>(7-(offset+place)%8)&1)
		}
		value := number.Wire.FromBits(word).Plus(-number.Offset)
		paths = r.and(paths, r.is(s.variable, only(value).Intersect(s.variable.values)))
	})
	return paths
}
