package model

import "cmp"

var opposites = map[CompareOp]CompareOp{
	Equal: NotEqual, NotEqual: Equal,
	Less: GreaterEqual, GreaterEqual: Less,
	Greater: LessEqual, LessEqual: Greater,
}

// Negate returns the opposite of c. It adds a Not only before a bool.
func Negate(c Cond) Cond {
	switch c := c.(type) {
	case *Not:
		return c.X
	case *And:
		return &Or{X: Negate(c.X), Y: Negate(c.Y)}
	case *Or:
		return &And{X: Negate(c.X), Y: Negate(c.Y)}
	case *Compare:
		opposite := *c
		opposite.Op = opposites[c.Op]
		return &opposite
	case *Truth:
	}
	return &Not{X: c}
}

// Both joins two conditions with an and. A nil one always holds.
func Both(x, y Cond) Cond {
	if x == nil || y == nil {
		return cmp.Or(x, y)
	}
	return &And{X: x, Y: y}
}

// Otherwise returns the condition that no arm with a condition is taken, or nil if there is no such arm.
func (c *Choice) Otherwise() Cond {
	var none Cond
	for _, arm := range c.Arms {
		if arm.When != nil {
			none = Both(none, Negate(arm.When))
		}
	}
	return none
}

// SentWhen returns, for each member that items carry, the condition under which they do. It is nil for
// one that every layout has, even if it is optional. It has the Computed ones too.
func SentWhen(items []Item) map[*Member]Cond {
	when := map[*Member]Cond{}
	addSent(when, items)
	return when
}

func addSent(when map[*Member]Cond, items []Item) {
	for _, item := range items {
		switch item := item.(type) {
		case *Choice:
			addChosen(when, item)
		case *Sized:
			addSent(when, item.Items)
		case *Zlib:
			addSent(when, item.Items)
		case *Bits:
			addSent(when, item.Items)
		case *Field, *Const, *Pad, *Count, *Split, *Tail:
			for _, m := range carried([]Item{item}) {
				when[m] = nil
			}
		}
	}
}

func addChosen(when map[*Member]Cond, c *Choice) {
	sure := map[*Member]int{} // the number of arms that always carry the member
	for _, arm := range c.Arms {
		taken := arm.When
		if taken == nil {
			taken = c.Otherwise()
		}
		for m, inner := range SentWhen(arm.Items) {
			way := Both(taken, inner)
			if before := when[m]; before != nil {
				way = &Or{X: before, Y: way}
			}
			if inner == nil {
				sure[m]++
			}
			when[m] = way
			if sure[m] == len(c.Arms) {
				when[m] = nil
			}
		}
	}
}
