package gotest

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

var goNames sync.Map

// goName is names.Go, which would otherwise take a third of the time.
func goName(name string) string {
	known, ok := goNames.Load(name)
	if !ok {
		known = names.Go(name)
		goNames.Store(name, known)
	}
	return known.(string)
}

// goTypes is generated structs by their Go names.
type goTypes map[string]reflect.Type

// writeRecord fills a new struct from a dense value.
func (types goTypes) writeRecord(r *model.Record, dst reflect.Value, v *model.StructValue) {
	for i, m := range r.Members {
		if v.Members[i] == nil {
			continue
		}
		types.write(m.Type, fieldOf(dst, m), v.Members[i])
		if m.Optional {
			dst.FieldByName(names.GoHas(m)).SetBool(true)
		}
	}
}

func (types goTypes) write(t model.Type, dst reflect.Value, v model.Value) {
	whole := dst
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
		if dst.Kind() == reflect.Pointer {
			dst.Set(reflect.New(dst.Type().Elem()))
			dst = dst.Elem()
		}
	}
	switch v := v.(type) {
	case model.NullValue:
		whole.SetZero()
	case model.Num:
		setInteger(dst, v)
	case model.BoolValue:
		dst.SetBool(bool(v))
	case model.FloatValue:
		if dst.Kind() == reflect.Float32 {
			dst.Set(reflect.ValueOf(math.Float32frombits(uint32(v)))) // SetFloat would change a signalling NaN
		} else {
			dst.SetFloat(math.Float64frombits(uint64(v)))
		}
	case model.TextValue:
		dst.SetString(string(v))
	case model.BytesValue:
		dst.SetBytes(append([]byte{}, v...))
	case model.ListValue:
		dst.Set(reflect.MakeSlice(dst.Type(), len(v), len(v)))
		for i, item := range v {
			types.write(t.(*model.List).Item, dst.Index(i), item)
		}
	case model.MapValue:
		dst.Set(reflect.MakeMap(dst.Type()))
		for _, entry := range v {
			key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
			types.write(t.(*model.Map).Key, key, entry.Key)
			types.write(t.(*model.Map).Value, value, entry.Value)
			dst.SetMapIndex(key, value)
		}
	case *model.StructValue:
		types.writeRecord(model.RecordOf(t), dst, v)
	case model.UnionValue:
		held := reflect.New(types[goName(v.Case.Struct.Record.Name)])
		types.writeRecord(v.Case.Struct.Record, held.Elem(), v.Value)
		dst.Set(held)
	case model.TimeValue:
		dst.Set(reflect.ValueOf(time.Unix(v.Seconds, int64(v.Nanos))))
	case model.GUIDValue:
		dst.Set(reflect.ValueOf(v).Convert(dst.Type()))
	}
}

func setInteger(dst reflect.Value, n model.Num) {
	if dst.CanInt() {
		dst.SetInt(n.Int64())
	} else {
		dst.SetUint(n.Bits())
	}
}

// readRecord returns a struct's dense value. An optional member that is not there
// is absent only if it is zero, so that what a decoder fails to clear shows.
func readRecord(r *model.Record, src reflect.Value) *model.StructValue {
	v := model.NewStruct(r)
	for i, m := range r.Members {
		v.Members[i] = read(m.Type, fieldOf(src, m))
		plain := model.Member{Type: m.Type}
		if m.Optional && !src.FieldByName(names.GoHas(m)).Bool() && plain.IsZero(v.Members[i]) {
			v.Members[i] = nil
		}
	}
	return v
}

func read(t model.Type, src reflect.Value) model.Value {
	switch t := t.(type) {
	case *model.Nullable:
		if src.IsNil() {
			return model.NullValue{}
		}
		return read(t.Elem, reflect.Indirect(src))
	case *model.Int:
		if src.CanInt() {
			return model.Signed(src.Int())
		}
		return model.Uint(src.Uint())
	case *model.Bool:
		return model.BoolValue(src.Bool())
	case *model.Float:
		if t.Bits == 32 {
			return model.FloatValue(math.Float32bits(src.Interface().(float32)))
		}
		return model.FloatValue(math.Float64bits(src.Float()))
	case *model.Text:
		return model.TextValue(src.String())
	case *model.Bytes, *model.Any:
		return model.BytesValue(slices.Clone(src.Bytes()))
	case *model.List:
		items := make(model.ListValue, src.Len())
		for i := range items {
			items[i] = read(t.Item, src.Index(i))
		}
		return items
	case *model.Map:
		entries := model.MapValue{}
		for key, value := range src.Seq2() {
			entries = append(entries, model.MapEntry{Key: read(t.Key, key), Value: read(t.Value, value)})
		}
		slices.SortFunc(entries, model.CompareKeys)
		return entries
	case *model.Struct, *model.Nested:
		return readRecord(model.RecordOf(t), src)
	case *model.Union:
		for _, c := range t.Cases {
			if !src.IsNil() && src.Elem().Type().Elem().Name() == goName(c.Struct.Record.Name) {
				return model.UnionValue{Case: c, Value: readRecord(c.Struct.Record, src.Elem().Elem())}
			}
		}
		return model.NullValue{}
	case *model.Timestamp:
		when := src.Interface().(time.Time)
		return model.TimeValue{Seconds: when.Unix(), Nanos: int32(when.Nanosecond())}
	case *model.GUID:
		return src.Convert(reflect.TypeFor[model.GUIDValue]()).Interface().(model.GUIDValue)
	default:
		panic(model.Unhandled{Case: t})
	}
}

// fieldOf finds a member, whose name is escaped only in an output that has a method of that name.
func fieldOf(record reflect.Value, m *model.Member) reflect.Value {
	if field := record.FieldByName(names.GoField(m)); field.IsValid() {
		return field
	}
	return record.FieldByName(names.Go(m.Name))
}
