package lower

import "github.com/pktgen/pktgen/internal/model"

// countUsers holds, for each count that lies apart, the *Field, *Sized or *Zlib items
// that it measures. There are several only in branches that exclude each other.
type countUsers map[*model.Count][]model.Item

// usersOf finds who uses each count that lies apart among the items of a record.
func usersOf(items []model.Item) countUsers {
	users := countUsers{}
	model.Walk(items, func(item model.Item) {
		if c := measuredBy(item); c != nil {
			users[c] = append(users[c], item)
		}
	})
	return users
}

// outerCounts returns the counts that some items use, and that stand before them.
func outerCounts(items []model.Item) (outer []*model.Count) {
	met := map[*model.Count]bool{}
	model.Walk(items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Count:
			met[item] = true
		case *model.Split:
			for _, part := range item.Parts {
				met[part.Count] = true
			}
		case *model.Field, *model.Const, *model.Pad, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
		if c := measuredBy(item); c != nil && !met[c] {
			outer, met[c] = append(outer, c), true
		}
	})
	return outer
}

// measuredBy returns the count that measures an item, if that is an earlier item or part.
func measuredBy(item model.Item) *model.Count {
	if c := model.CountOf(item); c != nil && c.Apart && c.Formula == nil {
		return c
	}
	return nil
}

// only returns the one field that a count measures, or nil.
func (u countUsers) only(c *model.Count) *model.Field {
	if len(u[c]) != 1 {
		return nil
	}
	field, _ := u[c][0].(*model.Field)
	return field
}
