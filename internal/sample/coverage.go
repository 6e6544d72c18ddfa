package sample

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// goal is one of the ways through a part of a schema: an arm, a frame, a number of optional fields, or a form of a value.
// The zero goal is none.
type goal struct {
	arm    *model.Arm
	packet *model.Packet
	tail   *model.Tail
	of     model.Type
	way    int
}

// The forms of a list, text, bytes, map, any or nullable value. Each sentinel is one more, after these.
const (
	filled = iota
	empty  // for a nullable value, null
	firstSentinel
)

// The forms of a timestamp.
const (
	withFraction = iota // in 8 bytes
	wholeSeconds        // in 4
	before1970          // in 12
	farFuture           // in 12
	timeForms
)

// forms returns how many forms values of a type have. Those of a union are its cases, and then nil if that can be sent.
func forms(t model.Type) int {
	switch t := t.(type) {
	case *model.Union:
		if mayBeNil(t) {
			return len(t.Cases) + 1
		}
		return len(t.Cases)
	case *model.Timestamp:
		return timeForms
	case *model.Nullable, *model.Map, *model.Any:
		return firstSentinel
	case *model.Text, *model.Bytes, *model.List:
		if extent := model.ExtentOf(t); !extent.IsFixed() {
			return firstSentinel + len(extent.Sentinels)
		}
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.GUID:
	}
	return 0
}

// maxAttempts is how often a goal is aimed at before it counts as out of reach.
const maxAttempts = 12

type coverage struct {
	reached  map[goal]bool
	attempts map[goal]int
	searched map[model.Struct]bool // the structs that the current search has been in
	spent    map[model.Struct]bool // those in which nothing is wanted, as long as no attempts are forgiven
	wishes   map[*model.Member]model.Num
}

func newCoverage() *coverage {
	return &coverage{reached: map[goal]bool{{}: true}, attempts: map[goal]int{}, spent: map[model.Struct]bool{}, wishes: map[*model.Member]model.Num{}}
}

// add reports whether any of the goals is new.
func (c *coverage) add(goals []goal) bool {
	before := len(c.reached)
	for _, g := range goals {
		c.reached[g] = true
	}
	clear(c.spent)
	if len(c.reached) > before {
		// An arm that leads to many goals is aimed at many times.
		for _, g := range goals {
			delete(c.attempts, g)
		}
	}
	return len(c.reached) > before
}

func (c *coverage) open(g goal) bool { return c.attempts[g] < maxAttempts }

func (c *coverage) wants(g goal) bool { return !c.reached[g] && c.open(g) }

func (c *coverage) wantsPacket(p *model.Packet) bool {
	for way := range p.Headers {
		if c.wants(goal{packet: p, way: way}) {
			return true
		}
	}
	return c.wantsItems(p.Items)
}

func (c *coverage) wantsArm(arm *model.Arm) bool {
	g := goal{arm: arm}
	return c.open(g) && (!c.reached[g] || c.wantsItems(arm.Items))
}

func (c *coverage) wantsItems(items []model.Item) bool {
	return slices.ContainsFunc(items, func(item model.Item) bool {
		switch item := item.(type) {
		case *model.Field:
			return c.wantsType(item.Type)
		case *model.Choice:
			return slices.ContainsFunc(item.Arms, c.wantsArm)
		case *model.Sized:
			return c.wantsItems(item.Items)
		case *model.Zlib:
			return c.wantsItems(item.Items)
		case *model.Bits:
			return c.wantsItems(item.Items)
		case *model.Tail:
			for way := range len(item.Fields) + 1 {
				if c.wants(goal{tail: item, way: way}) || way > 0 && c.wantsType(item.Fields[way-1].Type) {
					return true
				}
			}
		case *model.Const, *model.Pad, *model.Count, *model.Split:
		}
		return false
	})
}

func (c *coverage) wantsType(t model.Type) bool {
	for way := range forms(t) {
		if c.wants(goal{of: t, way: way}) {
			return true
		}
	}
	return c.wantsInside(t)
}

func (c *coverage) wantsInside(t model.Type) bool {
	switch t := t.(type) {
	case *model.List:
		return c.wantsType(t.Item)
	case *model.Map:
		return c.wantsType(t.Value)
	case *model.Nullable:
		return c.wantsType(t.Elem)
	case *model.Struct:
		return c.wantsStruct(t)
	case *model.Nested:
		return c.wantsItems(t.Packet.Items)
	case *model.Union:
		return slices.ContainsFunc(t.Cases, func(each *model.UnionCase) bool { return c.wantsStruct(t.StructOf(each)) })
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
	}
	return false
}

func (c *coverage) wantsStruct(t *model.Struct) (wants bool) {
	if c.spent[*t] || c.searched[*t] {
		return false
	}
	if c.searched == nil {
		c.searched = map[model.Struct]bool{}
		defer func() {
			if !wants {
				maps.Copy(c.spent, c.searched)
			}
			c.searched = nil
		}()
	}
	c.searched[*t] = true
	return c.wantsItems(t.Items())
}
