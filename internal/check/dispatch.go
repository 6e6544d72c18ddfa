package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// candidate is a header as dispatch sees it: the bytes that it insists on.
type candidate struct {
	*model.Header
	constants []*model.HeaderField
	reach     int // where the last constant ends
	weight    int // how many bytes are constant
}

func newCandidate(h *model.Header) *candidate {
	c := &candidate{Header: h}
	for _, field := range h.Fields {
		if _, ok := field.Item.(*model.Const); ok {
			c.constants = append(c.constants, field)
			c.reach, c.weight = field.Offset+field.Size, c.weight+field.Size
		}
	}
	return c
}

// byRank puts the header that wins first.
func byRank(a, b *candidate) int { return cmp.Or(b.reach-a.reach, b.weight-a.weight) }

// constantFrom returns the first constant that has a byte at or after offset, or nil.
func (c *candidate) constantFrom(offset int) *model.HeaderField {
	for _, field := range c.constants {
		if field.Offset+field.Size > offset {
			return field
		}
	}
	return nil
}

type dispatchBuilder struct {
	*checker
	nodes int
}

func (c *checker) dispatch(from model.Direction) *model.Dispatch {
	var candidates []*candidate
	for _, p := range c.schema.Packets {
		for _, h := range p.Headers {
			if p.From.Has(from) {
				candidates = append(candidates, newCandidate(h))
			}
		}
	}
	slices.SortStableFunc(candidates, byRank)
	return (&dispatchBuilder{checker: c}).node(candidates, 0)
}

// node decides among candidates, in order of rank, that all match the bytes before offset.
func (b *dispatchBuilder) node(candidates []*candidate, offset int) *model.Dispatch {
	if len(candidates) == 0 {
		return nil
	}
	best := candidates[0]
	if b.nodes++; b.nodes == maxDispatchNodes {
		b.errorf(best.Frame.Pos, "the frames overlap in too many ways to tell packets apart")
	}
	if best.reach <= offset || b.nodes >= maxDispatchNodes {
		return b.leaf(best, candidates[1:])
	}

	node := probe(candidates, offset)
	end := node.Offset + node.Size
	node.Length = sharedLength(candidates, node.Offset)
	byValue := map[uint64][]*candidate{}
	var indifferent []*candidate
	for _, c := range candidates {
		if field := c.constantFrom(node.Offset); field != nil && field.Offset <= node.Offset {
			value := node.Endian.Read(field.Item.(*model.Const).Bytes[node.Offset-field.Offset:][:node.Size])
			byValue[value] = append(byValue[value], c)
			continue
		}
		indifferent = append(indifferent, c)
		if node.Length == nil && !b.facts[c.Packet.Record].broken && (model.Sizer{}).Packet(c.Header).Min < end {
			b.errorf(b.opcodePos[c.Packet], "%s may end before byte %d, which a reader needs to tell it from %s; give both frames the same length field",
				c.Packet.Name, end, best.Packet.Name)
		}
	}
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		matching := slices.Concat(byValue[value], indifferent)
		slices.SortStableFunc(matching, byRank)
		node.Cases = append(node.Cases, model.DispatchCase{Value: value, Next: b.node(matching, end)})
	}
	node.Default = b.node(indifferent, end)
	return node
}

func (b *dispatchBuilder) leaf(winner *candidate, losers []*candidate) *model.Dispatch {
	for _, loser := range losers {
		loser.Contested = true
		if byRank(winner, loser) != 0 || b.nodes >= maxDispatchNodes {
			continue
		}
		first, second := winner.Packet, loser.Packet
		if b.opcodePos[second].Line < b.opcodePos[first].Line {
			first, second = second, first
		}
		sender := first.From & second.From
		b.errorf(b.opcodePos[second], "%s has the same header as %s on line %d, and both are from %s",
			second.Name, first.Name, b.opcodePos[first].Line, sender)
		b.facts[first.Record].broken, b.facts[second.Record].broken = true, true
	}
	return &model.Dispatch{Header: winner.Header}
}

// probe picks the next bytes to read: the widest word that lies inside or outside each candidate's constant.
func probe(candidates []*candidate, offset int) *model.Dispatch {
	var first *model.HeaderField
	for _, c := range candidates {
		if field := c.constantFrom(offset); field != nil && (first == nil || max(field.Offset, offset) < max(first.Offset, offset)) {
			first = field
		}
	}
	node := &model.Dispatch{Field: first.Name, Offset: max(first.Offset, offset), Size: 8}
	for _, c := range candidates {
		if field := c.constantFrom(offset); field != nil {
			edge := field.Offset
			if edge <= node.Offset {
				edge += field.Size
			}
			for node.Offset+node.Size > edge {
				node.Size /= 2
			}
		}
	}
	if t, ok := first.Item.(*model.Const).Type.(*model.Int); ok && node.Size > 1 {
		node.Endian = t.Endian
	}
	return node
}

// sharedLength returns the length field that all candidates have before offset, or nil.
func sharedLength(candidates []*candidate, offset int) *model.HeaderField {
	shared := candidates[0].Length
	for _, c := range candidates {
		if c.Length == nil || c.Length.Offset+c.Length.Size > offset {
			return nil
		}
		a, b := shared.Count().Int, c.Length.Count().Int
		if c.Length.Offset != shared.Offset || a.Wire != b.Wire || a.Endian != b.Endian || a.Offset != b.Offset {
			return nil
		}
	}
	return shared
}
