package witness

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// found is a value that a decoder found.
type found struct {
	path    string // with indexes
	text    string // as JSON
	meaning string // the same for all types in code that hold the same bytes
}

// inventory is a packet's values, by their paths without indexes.
type inventory struct {
	paths  []string
	values map[string][]found
}

func takeInventory(m interp.Message) *inventory {
	all := &inventory{values: map[string][]found{}}
	all.add(&model.Struct{Record: m.Packet.Record}, m.Value, "")
	return all
}

func (all *inventory) add(t model.Type, value model.Value, path string) {
	if value != (model.NullValue{}) {
		t = model.NotNull(t)
	}
	meaning := ""
	switch value := value.(type) {
	case nil:
		return
	case *model.StructValue:
		for _, m := range model.RecordOf(t).Members {
			all.add(m.Type, value.Members[m.Index], strings.TrimPrefix(path+"."+m.Name, "."))
		}
		return
	case model.ListValue:
		all.note(path, fmt.Sprint(len(value), prose.Plural(len(value), " item", " items")), fmt.Sprint(len(value)))
		for i, item := range value {
			all.add(t.(*model.List).Item, item, fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.UnionValue:
		inner := path + "." + value.Case.Struct.Record.Name
		all.note(inner, "a "+value.Case.Struct.Record.Name, "")
		all.add(value.Case.Struct, value.Value, inner)
		return
	case model.MapValue:
		for i, entry := range value {
			all.add(t.(*model.Map).Key, entry.Key, path+"{}")
			all.add(t.(*model.Map).Value, entry.Value, fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.BytesValue:
		all.note(path, string(interp.AppendValue(nil, t, value)), fmt.Sprint(len(value)))
		for i, b := range value {
			all.add(flat.PlainByte, model.Uint(uint64(b)), fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case model.Num:
		meaning = value.String()
	case model.BoolValue:
		meaning = model.NumOf(value).String()
	case model.FloatValue, model.TextValue, model.NullValue, model.TimeValue, model.GUIDValue:
		meaning = string(interp.AppendValue(nil, t, value))
	default:
		panic(model.Unhandled{Case: value})
	}
	all.note(path, string(interp.AppendValue(nil, t, value)), meaning)
}

func (all *inventory) note(path, text, meaning string) {
	key := withoutIndexes(path)
	if all.values[key] == nil {
		all.paths = append(all.paths, key)
	}
	all.values[key] = append(all.values[key], found{path, text, meaning})
}

func withoutIndexes(path string) string {
	parts := strings.Split(path, "[")
	for i := 1; i < len(parts); i++ {
		_, rest, _ := strings.Cut(parts[i], "]")
		parts[i] = "]" + rest
	}
	return strings.Join(parts, "[")
}
