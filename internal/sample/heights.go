package sample

import (
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// heights has, for each struct of a cycle, the fewest levels that a value of it takes. A union or a branch may leave no way to end at once.
type heights map[*model.Record]int

// endless is the height of a struct for which no end has been found.
const endless = math.MaxInt32

// heights returns those of the innermost struct's cycle.
func (b *builder) heights() heights {
	cycle := b.innermost().record.Cycle
	if known := b.trees[cycle]; known != nil {
		return known
	}
	h := heights{}
	for _, r := range cycle.Records {
		h[r] = endless
	}
	for lowered := true; lowered; {
		lowered = false
		for _, r := range cycle.Records {
			if below := h.ofItems(r.Items); below < h[r]-1 {
				h[r], lowered = below+1, true
			}
		}
	}
	b.trees[cycle] = h
	return h
}

func (h heights) ofItems(items []model.Item) (height int) {
	for _, item := range items {
		height = max(height, h.ofItem(item))
	}
	return height
}

func (h heights) ofItem(item model.Item) int {
	switch item := item.(type) {
	case *model.Field:
		return h.ofType(item.Type)
	case *model.Choice:
		height := endless
		for _, arm := range item.Arms {
			height = min(height, h.ofItems(arm.Items))
		}
		return height
	case *model.Sized:
		return h.ofItems(item.Items)
	case *model.Zlib:
		return h.ofItems(item.Items)
	case *model.Bits:
		return h.ofItems(item.Items)
	case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Tail:
	}
	return 0
}

func (h heights) ofType(t model.Type) int {
	switch t := t.(type) {
	case *model.Struct:
		return h[t.Record]
	case *model.List:
		if t.Extent.IsFixed() || t.Extent.IsCounted() && !t.Extent.Count.Int.Allowed.Has(model.Num{}) {
			return h.ofType(t.Item)
		}
	case *model.Union:
		if !mayBeNil(t) {
			height := endless
			for _, c := range t.Cases {
				height = min(height, h[c.Struct.Record])
			}
			return height
		}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Nested, *model.Map, *model.Nullable, *model.Timestamp, *model.GUID, *model.Any:
	}
	return 0
}

// endingArm returns one of the arms that end a tree soonest, or nil if the tree may grow or any arm will do.
func (b *builder) endingArm(choice *model.Choice) *model.Arm {
	if !b.isGrown() {
		return nil
	}
	lowest := leastOf(len(choice.Arms), func(i int) int { return b.heights().ofItems(choice.Arms[i].Items) })
	if len(lowest) == len(choice.Arms) {
		return nil
	}
	return choice.Arms[pick(b.random, lowest)]
}
