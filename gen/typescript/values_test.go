package typescript_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// undefined is as testdata/driver/values.ts spells it.
const undefined = "u"

// carrier turns a schema's values into the driver's JSON, and back.
type carrier struct {
	shapes *shape.Shapes
	turn   int // by turns, an absent member is undefined and has no key
}

// isFlag reports whether a member may always be left out.
func (c *carrier) isFlag(m *model.Member) bool { return c.shapes.Presence(m) == lower.Omittable }

func (c *carrier) record(r *model.Record, v *model.StructValue) any {
	object := map[string]any{}
	if tag := c.shapes.Tag(r); tag != "" {
		object[tag] = "s" + r.Name
	}
	for i, m := range r.Members {
		c.turn++
		json := c.value(m.Type, v.Members[i], c.shapes.Big(m))
		if m.Optional && v.Members[i] == (model.NullValue{}) {
			json = nil // a union with no case that is there all the same
		}
		if json != undefined || c.turn%2 == 0 {
			object[m.Name] = json
		}
	}
	return object
}

func (c *carrier) value(t model.Type, v model.Value, isBig bool) any {
	elem := model.NotNull(t)
	switch v := v.(type) {
	case nil:
		return undefined
	case model.NullValue:
		if elem == t {
			return undefined // a union that has no case
		}
		return nil
	case model.Num:
		if isBig {
			return "n" + v.String()
		}
		return "f" + v.String()
	case model.BoolValue:
		return bool(v)
	case model.FloatValue:
		return "f" + strings.Replace(strconv.FormatFloat(elem.(*model.Float).Float64(v), 'g', -1, 64), "Inf", "Infinity", 1)
	case model.TextValue:
		return "s" + string(v)
	case model.BytesValue:
		return "x" + hex.EncodeToString(v)
	case model.GUIDValue:
		return fmt.Sprintf("s%x-%x-%x-%x-%x", v[:4], v[4:6], v[6:8], v[8:10], v[10:])
	case model.ListValue:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = c.value(elem.(*model.List).Item, item, isBig)
		}
		return items
	case *model.StructValue:
		return c.record(model.RecordOf(elem), v)
	case model.UnionValue:
		return c.record(v.Case.Struct.Record, v.Value)
	case model.MapValue, model.TimeValue:
	}
	panic(model.Unhandled{Case: v})
}

// context leaves out by turns the variables that have their default.
func (c *carrier) context(s *model.Schema, context model.Context) any {
	object := map[string]any{}
	for _, v := range s.Context {
		if c.turn++; context[v.Index] != v.Default || c.turn%3 == 0 {
			object[v.Name] = c.variable(v, context[v.Index])
		}
	}
	if len(object) == 0 {
		return nil
	}
	return object
}

func (c *carrier) variable(v *model.ContextVar, n model.Num) any {
	if v.IsVersion() {
		return "s" + model.UnpackVersion(n).String()
	}
	if _, isBool := v.Type.(*model.Bool); isBool {
		return !n.IsZero()
	}
	return c.value(v.Type, n, model.IsBigInt(v.Type))
}

// misfit is the cause of a panic when JavaScript gives what the schema's type cannot be.
type misfit struct{ want, got any }

func (m misfit) String() string { return fmt.Sprintf("expected %v, and got %.300v", m.want, m.got) }

func as[T any](want, json any) T {
	typed, ok := json.(T)
	if !ok {
		panic(misfit{want, json})
	}
	return typed
}

func marked(want, json any, mark string) string {
	text, ok := strings.CutPrefix(as[string](want, json), mark)
	if !ok {
		panic(misfit{want, json})
	}
	return text
}

// readRecord takes an object with no key but the record's. If whole, it must have all of those.
func (c *carrier) readRecord(r *model.Record, json any, whole bool) *model.StructValue {
	object, v, keys := as[map[string]any](r.Name, json), model.NewStruct(r), 0
	if tag := c.shapes.Tag(r); tag != "" {
		if keys++; object[tag] != "s"+r.Name {
			panic(misfit{tag + " " + r.Name, json})
		}
	}
	for i, m := range r.Members {
		member, has := object[m.Name]
		if has {
			keys++
			v.Members[i] = c.read(m.Type, member, place{c.shapes.Big(m), whole})
		} else if whole {
			panic(misfit{"the key " + m.Name, json})
		}
	}
	if keys != len(object) {
		panic(misfit{"only the keys of " + r.Name, json})
	}
	return v
}

// place is what a value takes over from its member: that integers are bigint, and that objects have every key.
type place struct{ big, whole bool }

func (c *carrier) read(t model.Type, json any, in place) model.Value {
	if json == undefined {
		return nil
	}
	switch t := t.(type) {
	case *model.Nullable:
		if json == nil {
			return model.NullValue{}
		}
		return c.read(t.Elem, json, in)
	case *model.Int:
		return readInteger(t, json, in.big)
	case *model.Bool:
		return model.BoolValue(as[bool](t, json))
	case *model.Float:
		f := readNumber(t, json)
		if math.IsNaN(f) {
			return t.NaN()
		}
		if t.Float64(t.Value(f)) != f {
			panic(misfit{t, json})
		}
		return t.Value(f)
	case *model.Text:
		return model.TextValue(marked(t, json, "s"))
	case *model.Bytes:
		b, _ := hex.DecodeString(marked(t, json, "x"))
		return model.BytesValue(b)
	case *model.GUID:
		var guid model.GUIDValue
		b, _ := hex.DecodeString(strings.ReplaceAll(marked(t, json, "s"), "-", ""))
		if copy(guid[:], b); c.value(t, guid, false) != json {
			panic(misfit{t, json})
		}
		return guid
	case *model.List:
		items := model.ListValue{}
		for _, item := range as[[]any](t, json) {
			items = append(items, c.read(t.Item, item, in))
		}
		return items
	case *model.Struct, *model.Nested:
		return c.readRecord(model.RecordOf(t), json, in.whole)
	case *model.Union:
		if json == nil {
			return model.NullValue{}
		}
		for _, each := range t.Cases {
			if r := each.Struct.Record; as[map[string]any](t, json)["$type"] == "s"+r.Name {
				return model.UnionValue{Case: each, Value: c.readRecord(r, json, in.whole)}
			}
		}
		panic(misfit{t, json})
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func readNumber(t model.Type, json any) float64 {
	if f, ok := json.(float64); ok {
		return f
	}
	f, _ := strconv.ParseFloat(marked(t, json, "f"), 64)
	return f
}

// readInteger refuses a fraction and -0. A spoiled number may have been rounded up past 64 bits.
func readInteger(t *model.Int, json any, isBig bool) model.Num {
	var digits string
	if isBig {
		digits = marked("a bigint", json, "n")
	} else if f := readNumber(t, json); f == math.Trunc(f) && !math.IsInf(f, 0) && (f != 0 || !math.Signbit(f)) {
		digits = big.NewFloat(min(f, math.Nextafter(1<<64, 0))).Text('f', 0)
	}
	n, err := interp.ParseInt(digits)
	if err != nil {
		panic(misfit{t, json})
	}
	return n
}

// held returns a value as JavaScript holds it, which has one NaN and rounds a spoiled number of more than 53 bits.
func (c *carrier) held(r *model.Record, v *model.StructValue) *model.StructValue {
	return c.readRecord(r, c.record(r, v), false)
}

// eachMember visits the members of a value and of all the structs in it, with their paths as errors have them.
func eachMember(r *model.Record, v *model.StructValue, path string, visit func(m *model.Member, value *model.Value, path string)) {
	var enter func(t model.Type, v model.Value, path string)
	enter = func(t model.Type, v model.Value, path string) {
		t = model.NotNull(t)
		if chosen, ok := v.(model.UnionValue); ok {
			t, v, path = chosen.Case.Struct, chosen.Value, path+"."+chosen.Case.Struct.Record.Name
		}
		if inner, ok := v.(*model.StructValue); ok {
			eachMember(model.RecordOf(t), inner, path+".", visit)
		}
		items, _ := v.(model.ListValue)
		for i, item := range items {
			enter(t.(*model.List).Item, item, fmt.Sprintf("%s[%d]", path, i))
		}
	}
	for i, m := range r.Members {
		visit(m, &v.Members[i], path+m.Name)
		enter(m.Type, v.Members[i], path+m.Name)
	}
}

func spelled(r *model.Record, v *model.StructValue) string {
	return string(interp.AppendValue(nil, &model.Struct{Record: r}, v))
}
