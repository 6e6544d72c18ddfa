package witness

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/internal/model"
)

// style is a way to choose values. The first give the witness that is easiest to read.
type style uint8

const (
	spare   style         = iota // small numbers that differ, and nothing that the finding does not need
	plain                        // the same, with an item in each list and every optional field
	highest                      // the greatest numbers, text beyond ASCII, two items in a list
	lowest                       // the least numbers, empty lists, nils
	special                      // plain, with sentinels set
	long                         // texts and lists of a length that needs two bytes of a varint, and is worth compressing
	random                       // and each style after it
	tiny    = random + 18        // and each style after it: random, with numbers that formulas can make counts of
)

// maxValues keeps fixed lists of fixed lists from filling the memory.
const maxValues = 1 << 17

// filler makes a value of an old packet that leads along a search's paths.
type filler struct {
	Search
	style   style
	rand    *rand.Rand
	values  map[*model.Member]model.Value        // the latest of each member
	holders map[*model.Member]*model.StructValue // where that stands
	level   int                                  // in a tree
	deepest int
	made    int
	bulk    int // if not 0, the length that every list and text should have
}

func (f *filler) packet(h *model.Header, p *model.Packet, prefix string) *model.StructValue {
	value := model.NewStruct(p.Record)
	if h != nil {
		for _, field := range h.Fields {
			f.items([]model.Item{field.Item}, value, prefix)
		}
		if p.Frame != nil {
			value.Members[p.Frame.Index] = h.FrameValue()
		}
	}
	f.items(p.Items, value, prefix)
	return value
}

// leadsTo reports whether the break lies in or at a path.
func (f *filler) leadsTo(path string) bool { return inside(f.Path, path) }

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
			if arm := f.env().Take(item); arm != nil {
				f.items(arm.Items, into, prefix)
			}
		case *model.Sized:
			f.items(item.Items, into, prefix)
		case *model.Zlib:
			f.items(item.Items, into, prefix)
		case *model.Bits:
			f.items(item.Items, into, prefix)
		case *model.Tail:
			for _, field := range item.Fields {
				delete(f.values, field.Member)
			}
			for _, field := range item.Fields[:f.optionalCount(item, prefix)] {
				f.member(field.Member, field.Type, into, prefix)
			}
		case *model.Const, *model.Pad, *model.Count: // the encoder supplies them
		default:
			panic(model.Unhandled{Case: item})
		}
	}
}

func (f *filler) optionalCount(tail *model.Tail, prefix string) int {
	if f.style == spare {
		return 1 + slices.IndexFunc(tail.Fields, func(field *model.Field) bool { return f.leadsTo(prefix + field.Name) })
	}
	if f.style == lowest {
		return 0
	}
	return len(tail.Fields)
}

func (f *filler) member(m *model.Member, t model.Type, into *model.StructValue, prefix string) {
	if m.Computed {
		f.plan(m, t, prefix+m.Name)
		return
	}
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
	f.values[m], f.holders[m] = value, into
}

func (f *filler) value(t model.Type, path string) model.Value {
	f.made++
	if f.made > maxValues {
		return nil
	}
	switch t := t.(type) {
	case *model.Int:
		return f.number(t, path)
	case *model.Bool:
		return f.truth(path, f.style != lowest && (f.style < random || f.rand.IntN(2) == 0))
	case *model.Float:
		low, high := flat.FloatLimits(t)
		if f.style >= random && path == f.Path { // an end of its range, for a limit that has moved
			return t.Value([]float64{max(low, -math.MaxFloat32), min(high, math.MaxFloat32)}[f.rand.IntN(2)])
		}
		fraction := 0.5
		if f.style == highest {
			fraction = 0.1 // which no two widths hold alike
		}
		return t.Value(min(max(float64(f.made)+fraction, low), high))
	case *model.Text:
		return f.text(t, path)
	case *model.Bytes:
		data := make(model.BytesValue, f.length(t.Extent, 4, path))
		for i := range data {
			data[i] = byte(0xA0 + f.made + i)
		}
		return data
	case *model.List:
		n := f.length(t.Extent, 1, path)
		items := model.ListValue{}
		for len(items) < n && f.made <= maxValues && (t.Extent.IsFixed() || t.Extent.IsCounted() && t.Extent.Count.Formula != nil || f.goesInto(t, path)) {
			items = append(items, f.value(t.Item, path+"[]"))
		}
		return items
	case *model.Map:
		if f.length(model.Extent{}, 1, path) == 0 || !f.goesInto(t, path) {
			return model.MapValue{}
		}
		return model.MapValue{{Key: f.value(t.Key, path+"{}"), Value: f.value(t.Value, path+"[]")}}
	case *model.Nullable:
		isNull := f.style == lowest && (f.Path == path || !f.leadsTo(path)) || !f.goesInto(t, path)
		if t.Flag != nil && !isNull && f.style == spare && !f.leadsTo(path) {
			isNull = f.Depth == 0
		}
		if !f.truth(flat.FlagPath(path), !isNull) {
			return model.NullValue{}
		}
		return f.value(t.Elem, path)
	case *model.Nested:
		return f.packet(t.Packet.Headers[0], t.Packet, path+".")
	case *model.Struct:
		return f.record(t, path)
	case *model.Union:
		return f.union(t, path)
	case *model.Timestamp:
		return model.TimeValue{Seconds: int64(f.made)}
	case *model.GUID:
		return model.GUIDValue{15: byte(f.made), 3: 1} // which shows the order
	case *model.Any:
		return model.BytesValue{0x81, 0xC2, 0xC3} // {false: true}, which no other type reads
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (f *filler) record(t *model.Struct, path string) *model.StructValue {
	r := t.Record
	value := model.NewStruct(r)
	if r.Cycle != nil {
		// A deeper level has the same members, and later conditions of this one must not see them.
		outer, holders := f.values, f.holders
		f.values, f.holders, f.level = maps.Clone(outer), maps.Clone(holders), f.level+1
		f.deepest = max(f.deepest, f.level)
		defer func() { f.values, f.holders, f.level = outer, holders, f.level-1 }()
		if f.level > r.Cycle.MaxDepth+f.Depth {
			f.made = maxValues
		}
	}
	f.items(t.Items(), value, path+".")
	return value
}

// goesInto reports whether a value that may be left empty gets contents. A tree
// has two levels, unless the break lies deeper or one branch must reach a depth.
func (f *filler) goesInto(t model.Type, path string) bool {
	holdsTree := false
	model.Held(t, func(r *model.Record) { holdsTree = holdsTree || r.Cycle != nil })
	if f.Depth > 0 {
		return !holdsTree || f.deepest < f.Depth
	}
	return !holdsTree || f.level < 2 || f.leadsTo(path)
}

func (f *filler) union(t *model.Union, path string) model.Value {
	var chosen *model.UnionCase
	if f.Header != nil {
		chosen = f.binaryCase(t, path)
	} else {
		chosen = cmp.Or(f.soughtCase(t, path), t.Cases[f.rand.IntN(len(t.Cases))])
		if f.style == spare && !f.leadsTo(path) && f.Depth == 0 || !f.goesInto(chosen.Struct, path) {
			return model.NullValue{}
		}
	}
	return model.UnionValue{Case: chosen, Value: f.record(t.StructOf(chosen), path+"."+chosen.Struct.Record.Name)}
}

// soughtCase returns the case that the break lies in, or one that leads deeper into a tree, or nil.
func (f *filler) soughtCase(t *model.Union, path string) (sought *model.UnionCase) {
	for _, c := range t.Cases {
		if f.leadsTo(path+"."+c.Struct.Record.Name) || f.deepest < f.Depth && c.Struct.Record.Cycle != nil {
			sought = c
		}
	}
	return sought
}
