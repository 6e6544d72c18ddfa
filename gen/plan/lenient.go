package plan

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// IsLenient reports whether an item itself says that it is lenient. It also is inside anything that is.
func IsLenient(item model.Item) bool {
	switch item := item.(type) {
	case *model.Field:
		return bool(item.Lenient)
	case *model.Const:
		return bool(item.Lenient)
	case *model.Pad:
		return bool(item.Lenient)
	case *model.Count:
		return bool(item.Lenient)
	case *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Tail:
		return false
	default:
		panic(model.Unhandled{Case: item})
	}
}

// Forgives reports whether anything in a value is lenient, so that a decoder may take fewer bytes than its Size.
func Forgives(t model.Type) bool { return forgives(t, map[*model.Record]bool{}) }

// PacketForgives is [Forgives] for a packet.
func PacketForgives(p *model.Packet) bool { return Forgives(&model.Nested{Packet: p}) }

func forgives(t model.Type, seen map[*model.Record]bool) bool {
	if list, ok := t.(*model.List); ok {
		return forgives(list.Item, seen)
	}
	if nested, ok := t.(*model.Nested); ok && bool(nested.Packet.Lenient) {
		return true
	}
	r := model.RecordOf(t)
	if r == nil || seen[r] {
		return false
	}
	seen[r] = true
	found := false
	model.Walk(r.Items, func(item model.Item) { found = found || IsLenient(item) })
	return found || slices.ContainsFunc(r.Members, func(m *model.Member) bool { return forgives(m.Type, seen) })
}
