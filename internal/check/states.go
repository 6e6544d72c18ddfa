package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// state is the contexts in which the same packets exist.
type state struct {
	when       model.Cond
	candidates []*candidate
}

// byContext returns a tree that first picks the packets which exist in the context.
func (b *dispatchBuilder) byContext(all []*candidate, defaults model.Context) *model.Dispatch {
	states := b.states(all, defaults)
	trees := make([]*model.Dispatch, len(states))
	for i, s := range states {
		if len(s.candidates) == 0 {
			trees[i] = allUnknown(all)
		} else {
			trees[i] = b.node(s.candidates, framesOf(s.candidates), cursor{})
		}
	}
	var root *model.Dispatch
	for i, tree := range slices.Backward(trees) {
		switch {
		case tree == nil:
		case root == nil && !slices.Contains(trees, nil):
			root = tree // the last state needs no test
		default:
			root = &model.Dispatch{When: states[i].when, Then: tree, Default: root}
		}
	}
	return root
}

func (b *dispatchBuilder) states(all []*candidate, defaults model.Context) []*state {
	breaks := model.Breaks{}
	for _, c := range all {
		breaks.AddCond(c.Packet.When)
		if regionCount(breaks) > maxContextRegions {
			b.errorf(c.Packet.Pos, "with %s, the `when`s of one side cut the contexts into more than %d cases", c.Packet.Name, maxContextRegions)
			for _, c := range all {
				b.facts[c.Packet.Record].broken = true
			}
			return nil
		}
	}
	var states []*state
	for _, region := range breaks.Regions(defaults) {
		existing := existingIn(region.Sample, all)
		i := slices.IndexFunc(states, func(s *state) bool { return slices.Equal(s.candidates, existing) })
		if i < 0 {
			states = append(states, &state{region.Cond(), existing})
			continue
		}
		// The state of the last region goes last, where its open-ended test is left out.
		s := states[i]
		s.when = &model.Or{X: s.when, Y: region.Cond()}
		states = append(slices.Delete(states, i, i+1), s)
	}
	return states
}

// existingIn returns the candidates whose packets exist in a context, and are not replaced there.
func existingIn(context model.Context, all []*candidate) []*candidate {
	existing := keep(all, func(c *candidate) bool { return c.Packet.ExistsIn(context) })
	replaced := map[*model.Packet]bool{}
	for _, c := range existing {
		for _, p := range c.Packet.Replaces {
			replaced[p] = true
		}
	}
	return slices.DeleteFunc(existing, func(c *candidate) bool { return replaced[c.Packet] })
}

// allUnknown returns the tree for a state in which a side sends nothing. That is nil unless it can give a packet's size.
func allUnknown(all []*candidate) *model.Dispatch {
	frames := framesOf(all)
	header := delimited(frames, cursor{})
	if header == nil || len(all[0].patterns) == 0 || slices.ContainsFunc(frames, func(f *candidate) bool { return len(f.patterns) > 0 }) {
		return nil
	}
	probe := nextProbe(all[:1], cursor{})
	node := probe.node()
	node.Length, node.Unknown = sharedLength(all[:1], probe), header
	return node
}
