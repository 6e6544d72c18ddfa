package flat

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Style is what the programs of one comparison have in common. A split word may be the same bytes as an lsb block
// of the other schema, and its parts must then come in that order.
type Style struct {
	lowFirst map[string]bool // the identities of the names that lie in such blocks
}

// StyleOf returns the style for comparing some schemas.
func StyleOf(schemas ...*model.Schema) Style {
	s, seen := Style{map[string]bool{}}, map[*model.Record]bool{}
	var add func(members []*model.Member)
	add = func(members []*model.Member) {
		for _, m := range members {
			s.lowFirst[Identity(m.Name)] = true
			model.Held(m.Type, func(r *model.Record) {
				if !seen[r] {
					seen[r] = true
					add(r.Members)
				}
			})
		}
	}
	visit := func(item model.Item) {
		if block, ok := item.(*model.Bits); ok && block.Order == model.Little {
			add(model.Carried(block.Items))
		}
	}
	for _, schema := range schemas {
		for _, r := range schema.Structs {
			model.Walk(r.Items, visit)
		}
		for _, p := range schema.Packets {
			model.Walk(p.Items, visit)
		}
	}
	return s
}

// orderOf returns the order in which a word's parts are compared.
func (s Style) orderOf(word *model.Split) model.Endian {
	mayBeBlock := word.Form.Endian == model.Little || word.Form.Bytes() == 1
	if mayBeBlock && slices.ContainsFunc(word.Parts, func(p *model.Part) bool { return p.Member != nil && s.lowFirst[Identity(p.Name)] }) {
		return model.Little
	}
	return model.Big
}
