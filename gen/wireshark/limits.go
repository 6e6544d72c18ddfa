package wireshark

import (
	"cmp"
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

func withIntLimits(out *luaTable, t *model.Int) *luaTable {
	if t.Allowed != t.Natural() {
		withRange(out, t.Allowed)
	}
	return out
}

func withRange(out *luaTable, r model.Range) *luaTable {
	return out.set("min", num(r.Min)).set("max", num(r.Max))
}

func withFloatLimits(out *luaTable, t *model.Float) *luaTable {
	if t.Min != nil {
		out.set("min", floatLimit(t, *t.Min, -math.MaxFloat32))
	}
	if t.Max != nil {
		out.set("max", floatLimit(t, *t.Max, math.MaxFloat32))
	}
	return out
}

// floatLimit writes the last double that rounds to a limit. MessagePack may send a double for an f32, and Lua cannot round it.
func floatLimit(t *model.Float, limit float64, outwards float32) code {
	if t.Bits == 32 {
		halfway := (limit + float64(math.Nextafter32(float32(limit), outwards))) / 2
		if float32(halfway) != float32(limit) {
			halfway = math.Nextafter(halfway, limit)
		}
		limit = halfway
	}
	return double(limit)
}

// required lists the names of the members that a MessagePack peer must send, by key.
func required(r *model.Record) *luaTable {
	t := table("")
	for _, m := range slices.SortedFunc(slices.Values(r.Members), func(a, b *model.Member) int { return cmp.Compare(a.Key, b.Key) }) {
		if m.Required() {
			t.add(quote(m.Name))
		}
	}
	return t
}
