package csharp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// valueWords writes values as testdata/shard/Values.cs reads and writes them.
type valueWords struct {
	strings.Builder
	nullRecords bool // an absent record is null, and not written out as zeros
	nullEmpties bool // so is a member that is empty or zero, as in a new variable
}

func (w *valueWords) record(r *model.Record, v *model.StructValue) {
	w.WriteString(" {")
	for i, m := range r.Members {
		if w.nullEmpties && isEmpty(m.Type, v.Members[i]) {
			w.absent(m.Type)
		} else {
			w.value(m.Type, v.Members[i])
		}
		if m.Optional {
			w.value(&model.Bool{}, model.BoolValue(v.Members[i] != nil))
		}
	}
}

func (w *valueWords) value(t model.Type, v model.Value) {
	if v != nil {
		t = model.NotNull(t)
	}
	switch v := v.(type) {
	case nil:
		w.absent(t)
	case model.NullValue:
		w.WriteString(" -")
	case model.GUIDValue:
		fmt.Fprintf(w, " %x", v[:])
	case model.UnionValue:
		fmt.Fprintf(w, " %X", v.Case.Tag.Bits())
		w.record(v.Case.Struct.Record, v.Value)
	case model.Num, model.BoolValue:
		fmt.Fprintf(w, " %X", model.NumOf(v).Bits())
	case model.FloatValue:
		fmt.Fprintf(w, " %X", uint64(v))
	case model.TextValue:
		w.WriteString(" '")
		for _, unit := range utf16.Encode([]rune(v)) {
			fmt.Fprintf(w, "%02X%02X", byte(unit), unit>>8)
		}
		if !utf8.ValidString(string(v)) {
			w.WriteString("00D8") // C#'s kind of ill-formed text
		}
	case model.BytesValue:
		fmt.Fprintf(w, " '%X", []byte(v))
	case model.ListValue:
		if item, ok := t.(*model.List).Item.(*model.Int); ok && item.Member == model.U8 && item.Enum == nil {
			w.WriteString(" '") // in C# it is a byte[] too
			for _, item := range v {
				fmt.Fprintf(w, "%02X", model.NumOf(item).Bits())
			}
			return
		}
		fmt.Fprintf(w, " %X", len(v))
		for _, item := range v {
			w.value(t.(*model.List).Item, item)
		}
	case *model.StructValue:
		w.record(model.RecordOf(t), v)
	case model.MapValue, model.TimeValue:
		panic(model.Unhandled{Case: v})
	}
}

func isEmpty(t model.Type, v model.Value) bool {
	if t != model.NotNull(t) {
		return false
	}
	if record, ok := v.(*model.StructValue); ok {
		return !slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return !isEmpty(m.Type, record.Members[m.Index]) })
	}
	empties := []model.Value{model.Num{}, model.BoolValue(false), model.FloatValue(0), model.TextValue(""), model.BytesValue{}, model.ListValue{}}
	return slices.ContainsFunc(empties, func(empty model.Value) bool { return model.EqualValues(empty, v) })
}

func (w *valueWords) absent(t model.Type) {
	_, isUnion := t.(*model.Union)
	_, isGUID := t.(*model.GUID)
	switch r := model.RecordOf(t); {
	case isGUID:
		w.value(t, model.GUIDValue{})
	case r != nil && !w.nullRecords:
		w.record(r, model.NewStruct(r))
	case r != nil || model.ExtentOf(t) != nil || isUnion || t != model.NotNull(t):
		w.WriteString(" -")
	default:
		w.WriteString(" 0")
	}
}

func contextWords(s *model.Schema, context model.Context) string {
	if len(s.Context) == 0 {
		return ""
	}
	words := " {"
	for i, v := range s.Context {
		if v.IsVersion() {
			words += " {"
		}
		words += fmt.Sprintf(" %X", context[i].Bits())
	}
	return words
}

// decodeAnswer is what the driver should say for the result of decoding.
func decodeAnswer(s *model.Schema, m interp.Message, err error) string {
	if err != nil {
		return errorAnswer(err)
	}
	var w valueWords
	w.record(m.Packet.Record, m.Value)
	return ascii(names.ShardOf(s, "").Type(m.Packet.Name)) + w.String()
}

func errorAnswer(err error) string {
	var e *interp.Error
	if !errors.As(err, &e) {
		return err.Error()
	}
	return fmt.Sprintf("error %s|%s|%s|%d", names.Pascal(strings.ReplaceAll(e.Kind.String(), " ", "_")), ascii(e.Packet), ascii(e.Path), e.Offset)
}

func ascii(name string) string { return strings.Trim(cs.String(name), `"`) }
