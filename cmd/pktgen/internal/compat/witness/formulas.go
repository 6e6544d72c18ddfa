package witness

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// A computed field gets a number first, and what follows is made to fit it, as a decoder would read it.
// An encoder may still work out another. That attempt then fails, or shows something else.

func (f *filler) env() model.Env {
	return model.Env{
		Context: f.Writer.Context,
		Member:  func(m *model.Member) model.Num { return model.NumOf(f.values[m]) },
		Whole:   func(m *model.Member) model.Value { return f.values[m] },
	}
}

// plan picks the number of a computed field. It is most likely a length.
func (f *filler) plan(m *model.Member, t model.Type, path string) {
	allowed := model.Holdable(t)
	wanted := model.Uint(uint64(f.usualLength(1, path)))
	if f.style == spare {
		wanted = model.Uint(1)
	}
	if f.Pin != nil && path == f.Path {
		wanted = *f.Pin
	}
	f.values[m] = f.constrain(path, allowed, nearest(allowed, wanted))
}

func nearest(allowed model.Range, wanted model.Num) model.Num {
	switch {
	case wanted.Cmp(allowed.Min) < 0:
		return allowed.Min
	case wanted.Cmp(allowed.Max) > 0:
		return allowed.Max
	}
	return wanted
}

// binaryCase picks the case of a union that leads to the break, or else one that its tag allows and that ends soon.
func (f *filler) binaryCase(t *model.Union, path string) *model.UnionCase {
	chosen := t.Cases[f.rand.IntN(len(t.Cases))]
	if f.style < random || !f.goesInto(chosen.Struct, path+"."+chosen.Struct.Record.Name) {
		rank := func(c *model.UnionCase) int {
			if r := c.Struct.Record; r.Cycle == nil {
				return r.Size.Min - maxValues
			}
			return c.Struct.Record.Size.Min
		}
		chosen = slices.MinFunc(t.Cases, func(a, b *model.UnionCase) int { return cmp.Compare(rank(a), rank(b)) })
	}
	sought := f.soughtCase(t, path)
	if t.From == nil {
		return cmp.Or(sought, chosen)
	}
	given := t.ByTag(f.env().Value(t.From))
	ref, isField := t.From.(*model.MemberRef)
	if !isField || model.IntOf(ref) == nil {
		return cmp.Or(given, chosen)
	}
	chosen = cmp.Or(sought, given, chosen)
	f.values[ref.Member] = chosen.Tag
	if holder := f.holders[ref.Member]; holder != nil {
		holder.Members[ref.Member.Index] = chosen.Tag
	}
	return chosen
}
