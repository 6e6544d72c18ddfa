package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

type dispatchBuilder struct {
	*checker
	withImports bool // the packets of each module have been told apart already
	nodes       int
	blamed      map[*model.Packet]bool
}

func (c *checker) dispatch(s *model.Schema, from model.Direction) *model.Dispatch {
	var candidates []*candidate
	for _, p := range s.Packets {
		for _, h := range p.Headers {
			if h.Senders().Has(from) {
				candidates = append(candidates, c.candidate(h))
			}
		}
	}
	slices.SortStableFunc(candidates, byPrecedence)
	b := &dispatchBuilder{checker: c, withImports: s != c.schema, blamed: map[*model.Packet]bool{}}
	return b.byContext(candidates, s.DefaultContext())
}

// byPrecedence lets an importer's header win over an equal one that it imports.
func byPrecedence(a, b *candidate) int { return cmp.Or(byRank(a, b), b.module.order-a.module.order) }

// node decides among candidates, in order of precedence, that all match what lies before the cursor.
// Frames are those that could still hold the packet, whatever its opcode.
func (b *dispatchBuilder) node(candidates, frames []*candidate, at cursor) *model.Dispatch {
	if len(candidates) == 0 {
		return nil
	}
	best := candidates[0]
	b.nodes++
	if b.nodes == maxDispatchNodes {
		b.errorf(best.Frame.Pos, "the frames overlap in too many ways to tell packets apart")
	}
	if best.next(at) == nil || b.nodes >= maxDispatchNodes {
		return b.leaf(best, candidates[1:])
	}
	probe := nextProbe(candidates, at)
	if !b.allFind(probe, candidates) {
		return &model.Dispatch{Header: best.Header}
	}

	node := probe.node()
	node.Length = sharedLength(candidates, probe)
	byValue := map[uint64][]*candidate{}
	var indifferent []*candidate
	for _, c := range b.rivals(probe, candidates) {
		if value, insists := probe.valueIn(c); insists {
			byValue[value] = append(byValue[value], c)
		} else {
			indifferent = append(indifferent, c)
			b.allowShort(node, c, best)
		}
	}
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		matching := slices.Concat(byValue[value], indifferent)
		slices.SortStableFunc(matching, byPrecedence)
		possible := probe.framesLeft(frames, func(own uint64) bool { return own == value })
		node.Cases = append(node.Cases, model.DispatchCase{Value: value, Next: b.node(matching, possible, probe.after())})
	}
	possible := probe.framesLeft(frames, func(own uint64) bool { return byValue[own] == nil })
	node.Default = b.node(indifferent, possible, probe.after())
	if node.Default == nil {
		node.Unknown = delimited(possible, probe.cursor)
	}
	return node
}

// rivals returns the candidates to follow past a probe. A trial leaves out the branches with only imported packets, which can hold no error.
func (b *dispatchBuilder) rivals(p probe, candidates []*candidate) []*candidate {
	if !b.trial || !b.withImports {
		return candidates
	}
	own := map[uint64]bool{}
	for _, c := range candidates {
		if c.module != b.main {
			continue
		}
		value, insists := p.valueIn(c)
		if !insists {
			return candidates
		}
		own[value] = true
	}
	return keep(candidates, func(c *candidate) bool {
		value, insists := p.valueIn(c)
		return !insists || own[value]
	})
}

// concerns reports whether a clash of two candidates is for this schema's author to mend, and has not been reported yet.
func (b *dispatchBuilder) concerns(x, y *candidate) bool {
	if !b.withImports {
		return true
	}
	return !b.tolerant && (x.module == b.main) != (y.module == b.main) && !b.givesWay(x.Packet.Decl) && !b.givesWay(y.Packet.Decl)
}

func (b *dispatchBuilder) allFind(p probe, candidates []*candidate) bool {
	owner := candidates[slices.IndexFunc(candidates, func(c *candidate) bool { return slices.Contains(c.patterns, p.first) })]
	for _, c := range candidates {
		if p.finds(c) {
			continue
		}
		if b.concerns(c, owner) {
			b.errorf(c.Frame.Pos, "a reader cannot tell frame %s from frame %s on %v: one has a varint where the other has not, or a wider one, and no constant before that differs",
				c.Frame.Name, owner.Frame.Name, diag.Related(owner.Frame.Pos))
		}
		for _, c := range candidates {
			b.facts[c.Packet.Record].broken = true
		}
		return false
	}
	return true
}

// allowShort deals with a packet that may end before the number that a node reads.
func (b *dispatchBuilder) allowShort(node *model.Dispatch, c, best *candidate) {
	end := node.At.Least() + node.Form.Size().Min
	switch {
	case node.Length != nil || b.facts[c.Packet.Record].broken || (model.Sizer{}).Packet(c.Header).Min >= end:
	case c.module.datagram:
		node.MayEnd = true
	case b.concerns(c, best):
		b.errorf(b.opcodePos[c.Packet], "%s may end before byte %d, which a reader needs to tell it from %s; give both frames the same length field",
			c.Packet.Name, end, best.Packet.Name)
	}
}

func (b *dispatchBuilder) leaf(winner *candidate, losers []*candidate) *model.Dispatch {
	hidden := false // behind an imported catch-all, so the loser never had these bytes
	for _, loser := range losers {
		loser.Contested = true
		switch {
		case b.nodes >= maxDispatchNodes || !b.concerns(winner, loser):
		case b.withImports && !hidden:
			b.refuseTaken(winner, loser)
			hidden = loser.module != b.main && loser.CatchAll()
		case !b.withImports && byRank(winner, loser) == 0:
			b.refuseTie(winner.Packet, loser.Packet)
		}
	}
	return &model.Dispatch{Header: winner.Header}
}

func (b *dispatchBuilder) refuseTie(first, second *model.Packet) {
	if b.opcodePos[second].Line < b.opcodePos[first].Line {
		first, second = second, first
	}
	remedy := ""
	if first.When != nil || second.When != nil {
		remedy = "; they may share it only if their `when`s exclude each other"
	}
	b.errorf(b.opcodePos[second], "%s has the same header as %s on %v, and both are from %s%s",
		second.Name, first.Name, diag.Related(b.opcodePos[first]), first.From&second.From, remedy)
	b.facts[first.Record].broken, b.facts[second.Record].broken = true, true
}

// refuseTaken reports a packet that would take the bytes of an imported one, or lose its own to it.
func (b *dispatchBuilder) refuseTaken(winner, loser *candidate) {
	own, imported := winner, loser
	if own.module != b.main {
		own, imported = loser, winner
	}
	if !loser.CatchAll() && !b.blamed[own.Packet] {
		b.blamed[own.Packet] = true
		b.errorf(b.opcodePos[own.Packet], "the header of %s is taken by %s on %v; choose another, or say `replaces: %s`",
			own.Packet.Name, imported.Packet.Name, diag.Related(b.opcodePos[imported.Packet]), imported.Packet.Name)
	}
}
