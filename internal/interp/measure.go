package interp

import "github.com/pktgen/pktgen/internal/model"

// Enclosing is a record around a block, with what its fields hold.
type Enclosing struct {
	Record   *model.Record
	Value    *model.StructValue
	Computed []model.Value // one for each of the record's
}

// BlockSize returns the bytes that the items of a size or zlib block take, or false if an encoder
// refuses them. It is for whoever makes a value, and must have a formula give that size.
func BlockSize(items []model.Item, context model.Context, around []Enclosing) (int, bool) {
	e := &encoder{scope: scope{context: context}, slots: map[apart]slot{}}
	for _, outer := range around {
		e.push(outer.Record, outer.Value)
		copy(e.open[len(e.open)-1].computed, outer.Computed)
	}
	model.Walk(items, func(item model.Item) {
		if c := model.CountOf(item); c != nil && c.Apart {
			e.slots[e.apart(c)] = slot{hole: &hole{}} // it may lie before the block
		}
	})
	contents, err := e.block(items)
	return len(contents), err == nil
}
