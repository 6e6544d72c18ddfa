package compat

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// style is a way to choose values. The first give the witness that is easiest to read.
type style uint8

const (
	spare   style = iota // small numbers that differ, and nothing that the finding does not need
	plain                // the same, with an item in each list and every optional field
	highest              // the greatest numbers, text beyond ASCII, two items in a list
	lowest               // the least numbers, empty lists, nils
	special              // plain, with sentinels set
	random               // and each style after it
)

// maxValues keeps fixed lists of fixed lists from filling the memory.
const maxValues = 1 << 17

// filler makes a value of an old packet that leads along a site's paths.
type filler struct {
	site
	style   style
	rand    *rand.Rand
	context model.Context
	numbers map[*model.Member]model.Num
	made    int
}

func (f *filler) packet(h *model.Header, p *model.Packet, prefix string) *model.StructValue {
	value := model.NewStruct(p.Record)
	if h != nil {
		for _, field := range h.Fields {
			f.items([]model.Item{field.Item}, value, prefix)
		}
		if p.Frame != nil {
			value.Members[p.Frame.Index] = model.Signed(int64(slices.Index(p.Headers, h)))
		}
	}
	f.items(p.Items, value, prefix)
	return value
}

// leadsTo reports whether the site lies in or at a path.
func (f *filler) leadsTo(path string) bool { return inside(f.path, path) }

// inside reports whether a path is another or lies inside it.
func inside(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[{"))
}

func (f *filler) items(items []model.Item, into *model.StructValue, prefix string) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			f.member(item.Member, item.Type, into, prefix)
		case *model.Split:
			for _, part := range item.Parts {
				if part.Member != nil {
					f.member(part.Member, part.Type, into, prefix)
				}
			}
		case *model.Choice:
			env := model.Env{Context: f.context, Member: func(m *model.Member) model.Num { return f.numbers[m] }}
			if arm := env.Take(item); arm != nil {
				f.items(arm.Items, into, prefix)
			}
		case *model.Sized:
			f.items(item.Items, into, prefix)
		case *model.Zlib:
			f.items(item.Items, into, prefix)
		case *model.Tail:
			for _, field := range item.Fields[:f.optionalCount(item, prefix)] {
				f.member(field.Member, field.Type, into, prefix)
			}
		}
	}
}

func (f *filler) optionalCount(tail *model.Tail, prefix string) int {
	switch f.style {
	case spare:
		return 1 + slices.IndexFunc(tail.Fields, func(field *model.Field) bool { return f.leadsTo(prefix + field.Name) })
	case lowest:
		return 0
	}
	return len(tail.Fields)
}

func (f *filler) member(m *model.Member, t model.Type, into *model.StructValue, prefix string) {
	empty := false
	if extent := model.ExtentOf(t); extent != nil {
		for _, sentinel := range extent.Sentinels {
			isSet := f.truth(prefix+sentinel.Member.Name, !empty && (f.style == special || f.style >= random && f.rand.IntN(3) == 0))
			f.set(sentinel.Member, isSet, into)
			empty = empty || bool(isSet)
		}
	}
	if empty {
		f.set(m, model.Zero(t), into)
	} else {
		f.set(m, f.value(t, prefix+m.Name), into)
	}
}

func (f *filler) set(m *model.Member, value model.Value, into *model.StructValue) {
	into.Members[m.Index] = value
	switch value := value.(type) {
	case model.Num:
		f.numbers[m] = value
	case model.BoolValue:
		f.numbers[m] = model.Uint(pick[uint64](bool(value), 1, 0))
	}
}

func (f *filler) value(t model.Type, path string) model.Value {
	if f.made++; f.made > maxValues {
		return nil
	}
	switch t := t.(type) {
	case *model.Int:
		return f.number(t, path)
	case *model.Bool:
		return f.truth(path, f.style != lowest && (f.style < random || f.rand.IntN(2) == 0))
	case *model.Float:
		low, high := floatLimits(t)
		return t.Value(min(max(float64(f.made)+pick(f.style == highest, 0.1, 0.5), low), high))
	case *model.Text:
		return f.text(t, path)
	case *model.Bytes:
		data := make(model.BytesValue, f.length(t.Extent, 4, path))
		for i := range data {
			data[i] = byte(0xA0 + f.made + i)
		}
		return data
	case *model.List:
		items := make(model.ListValue, f.length(t.Extent, 1, path))
		for i := range items {
			items[i] = f.value(t.Item, path+"[]")
		}
		return items
	case *model.Map:
		if f.length(model.Extent{}, 1, path) == 0 {
			return model.MapValue{}
		}
		return model.MapValue{{Key: f.value(t.Key, path+"{}"), Value: f.value(t.Value, path+"[]")}}
	case *model.Nullable:
		if f.style == lowest && (f.path == path || !f.leadsTo(path)) {
			return model.NullValue{}
		}
		return f.value(t.Elem, path)
	case *model.Nested:
		return f.packet(t.Packet.Headers[0], t.Packet, path+".")
	}
	value := model.NewStruct(model.RecordOf(t))
	f.items(model.RecordOf(t).Items, value, path+".")
	return value
}

// length picks how many items to make; usual is for the plain style.
func (f *filler) length(e model.Extent, usual int, path string) int {
	n := usual
	switch {
	case e.Kind == model.Fixed:
		return min(e.N, maxValues)
	case f.style == special && f.pin != nil && path == f.path:
		n = int(min(f.pin.Bits(), maxValues))
	case f.style == spare && !f.leadsTo(path), f.style == lowest && (f.path == path || !f.leadsTo(path)):
		n = 0
	case f.style == highest:
		n = 2 * usual
	case f.style >= random:
		n = f.rand.IntN(3*usual + 1)
	}
	if e.Count != nil {
		allowed := e.Count.Int.Allowed
		n = int(min(max(uint64(n), allowed.Min.Bits()), allowed.Max.Bits(), maxValues))
	}
	return n
}

func (f *filler) text(t *model.Text, path string) model.Value {
	n := f.length(t.Extent, 2, path)
	if t.Extent.Kind == model.Fixed {
		n = min(n-pick(t.Nul, 1, 0), pick(f.style == highest, n, 2))
	}
	letters := make([]rune, max(n, 0))
	for i := range letters {
		letters[i] = 'a' + rune(f.made+i)%26
	}
	if f.style == highest && n > 0 && t.Charset != model.ASCII {
		letters[0] = pick(t.Charset == model.CP1252, 'é', 'ж')
		if t.Charset == model.UTF8 {
			letters = letters[:max(1, n-1)]
		}
	}
	return model.TextValue(letters)
}

func (f *filler) truth(path string, wanted bool) model.BoolValue {
	n := f.constrain(path, model.Range{Max: model.Uint(1)}, model.Uint(pick[uint64](wanted, 1, 0)))
	return model.BoolValue(!n.IsZero())
}

func (f *filler) number(t *model.Int, path string) model.Num {
	wanted := model.Uint(uint64(f.made))
	switch {
	case f.pin != nil && path == f.path:
		wanted = *f.pin
	case f.style == highest:
		wanted = t.Allowed.Max
	case f.style == lowest:
		wanted = t.Allowed.Min
	case f.style >= random:
		wanted = t.Member.FromBits(f.rand.Uint64() >> f.rand.IntN(64))
	case t.Enum != nil && len(t.Enum.Members) > 0:
		wanted = t.Enum.Members[f.made%len(t.Enum.Members)].Value
	}
	if !t.Allowed.Has(wanted) {
		wanted = pick(wanted.Cmp(t.Allowed.Min) < 0, t.Allowed.Min, t.Allowed.Max)
	}
	return f.constrain(path, t.Allowed, wanted)
}

// constrain returns the wanted number, or another if a condition reads it and the paths rule it out.
func (f *filler) constrain(path string, allowed model.Range, wanted model.Num) model.Num {
	if f.oldFlat == nil {
		return wanted
	}
	if v := f.oldFlat.variables[path]; v != nil && v.word != nil {
		wanted, f.paths = f.fix(v, f.paths, allowed, wanted)
	}
	return wanted
}

// fix gives a variable a value that it has on some of the paths: the first wanted one that it can have,
// or else the least that is not negative, or else the least. It returns the paths that are left.
func (l *logic) fix(v *variable, paths set, allowed model.Range, wanted ...model.Num) (model.Num, set) {
	left := l.and(paths, l.is(v, allowed))
	if left == never {
		return wanted[0], paths
	}
	for _, n := range wanted {
		if narrowed := l.and(left, l.is(v, only(n))); narrowed != never {
			return n, narrowed
		}
	}
	var bits uint64
	negative := false
	for i, bit := range slices.Backward(v.word[:]) {
		if narrowed := l.without(left, bit); narrowed != never {
			left = narrowed
		} else if i == 64 {
			negative = true
		} else {
			bits |= 1 << i
		}
	}
	return pick(negative, model.Signed(int64(bits)), model.Uint(bits)), left
}
