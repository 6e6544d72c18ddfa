package plan

import "github.com/pktgen/pktgen/internal/model"

// CountUsers holds, for each count that lies apart, the *Field, *Sized or *Zlib items
// that it measures. There are several only in branches that exclude each other.
type CountUsers map[*model.Count][]model.Item

// UsersOf finds who uses each count that lies apart in a record.
func UsersOf(r *model.Record) CountUsers {
	users := CountUsers{}
	model.Walk(r.Items, func(item model.Item) {
		if c := countOf(item); c != nil && c.Apart {
			users[c] = append(users[c], item)
		}
	})
	return users
}

// OuterCounts returns the counts that some items use, and that stand before them.
func OuterCounts(items []model.Item) (outer []*model.Count) {
	met := map[*model.Count]bool{}
	model.Walk(items, func(item model.Item) {
		if own, ok := item.(*model.Count); ok {
			met[own] = true
		}
		if split, ok := item.(*model.Split); ok {
			for _, part := range split.Parts {
				met[part.Count] = true
			}
		}
		if c := countOf(item); c != nil && c.Apart && !met[c] {
			outer, met[c] = append(outer, c), true
		}
	})
	return outer
}

// countOf returns the count that measures an item, or nil.
func countOf(item model.Item) *model.Count {
	switch item := item.(type) {
	case *model.Field:
		if e := model.ExtentOf(item.Type); e != nil {
			return e.Count
		}
		return nil
	case *model.Sized:
		return item.Count
	case *model.Zlib:
		return item.Count
	case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Choice, *model.Tail:
		return nil
	default:
		panic(model.Unhandled{Case: item})
	}
}

// Early returns the one field that a count measures, whose length an encoder can write at once.
// With nil, the encoder leaves a [Slot] and fills it when it reaches the count's user.
func (u CountUsers) Early(c *model.Count) *model.Field {
	if len(u[c]) != 1 {
		return nil
	}
	field, _ := u[c][0].(*model.Field)
	return field
}

// Slot is the room that an encoder leaves for a count until it knows the number.
type Slot struct {
	Form model.Form  // of the count, or of the whole word if it shares one
	Part *model.Part // the count's place in that word, or nil
}

// SlotOf returns the room for a count that stands alone.
func SlotOf(c *model.Count) Slot { return Slot{Form: c.Int.Form} }

// SlotIn returns the room for a count that is a part of a split word.
func SlotIn(s *model.Split, part *model.Part) Slot { return Slot{s.Form, part} }

// Reserved returns the bytes to leave: the fewest that the number can take.
func (s Slot) Reserved() int { return s.Form.Size().Min }

// Grows reports whether filling the slot may move all that was written after it.
func (s Slot) Grows() bool { return !s.Form.Size().Fixed() }

// InflatedCount returns the type of a zlib block's count, narrowed to the block's own limit.
func InflatedCount(block *model.Zlib) *model.Int {
	count := *block.Count.Int
	count.Allowed = count.Allowed.Intersect(model.Range{Max: model.Signed(int64(block.Max))})
	return &count
}

// CountUnit returns the bytes that one of a text's count stands for.
func CountUnit(t *model.Text) int {
	if t.CountsBytes {
		return 1
	}
	return t.Charset.Unit()
}
