package interp

import (
	"fmt"
	"math"
	"strconv"
	"unicode"

	"github.com/pktgen/pktgen/internal/model"
)

// AppendJSON appends {"packet":...,"value":...}, with no line end.
func AppendJSON(dst []byte, m Message) []byte {
	dst = appendString(append(dst, `{"packet":`...), m.Packet.Name)
	dst = appendRecord(append(dst, `,"value":`...), m.Packet.Record, m.Value, m.Packet.Frame)
	return append(dst, '}')
}

// AppendValue appends a value as JSON.
func AppendValue(dst []byte, t model.Type, v model.Value) []byte {
	switch t := t.(type) {
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); isNull {
			return append(dst, "null"...)
		}
		return AppendValue(dst, t.Elem, v)
	case *model.Int:
		return appendInt(dst, t.Enum, v.(model.Num))
	case *model.Bool:
		return strconv.AppendBool(dst, bool(v.(model.BoolValue)))
	case *model.Float:
		return appendFloat(dst, t, v.(model.FloatValue))
	case *model.Text:
		return appendString(dst, string(v.(model.TextValue)))
	case *model.Bytes:
		return fmt.Appendf(dst, `"%x"`, []byte(v.(model.BytesValue)))
	case *model.List:
		dst = append(dst, '[')
		for _, item := range v.(model.ListValue) {
			dst = AppendValue(separate(dst), t.Item, item)
		}
		return append(dst, ']')
	case *model.Map:
		dst = append(dst, '{')
		for _, entry := range v.(model.MapValue) {
			dst = append(appendKey(separate(dst), t.Key, entry.Key), ':')
			dst = AppendValue(dst, t.Value, entry.Value)
		}
		return append(dst, '}')
	}
	return appendRecord(dst, model.RecordOf(t), v.(*model.StructValue), nil)
}

// separate adds a comma unless dst has just opened an array or object.
func separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

func appendRecord(dst []byte, r *model.Record, v *model.StructValue, frame *model.Member) []byte {
	dst = append(dst, '{')
	for i, member := range r.Members {
		if value := v.Members[i]; value != nil && (member != frame || !member.IsZero(value)) {
			dst = append(appendString(separate(dst), member.Name), ':')
			dst = AppendValue(dst, member.Type, value)
		}
	}
	return append(dst, '}')
}

func appendKey(dst []byte, t model.Type, key model.Value) []byte {
	n, isNumber := key.(model.Num)
	if !isNumber {
		return AppendValue(dst, t, key)
	}
	literal := model.Literal{Value: n, Enum: t.(*model.Int).Enum}
	return appendString(dst, literal.String())
}

func appendInt(dst []byte, enum *model.Enum, n model.Num) []byte {
	switch {
	case enum == nil:
	case enum.Flags:
		members, rest := enum.Split(n.Bits())
		dst = append(dst, '[')
		for _, member := range members {
			dst = appendString(separate(dst), member.Name)
		}
		if rest != 0 {
			dst = strconv.AppendUint(separate(dst), rest, 10)
		}
		return append(dst, ']')
	case enum.ByValue(n) != nil:
		return appendString(dst, enum.ByValue(n).Name)
	}
	return append(dst, n.String()...)
}

func appendFloat(dst []byte, t *model.Float, v model.FloatValue) []byte {
	f := t.Float64(v)
	switch size := math.Abs(f); {
	case v == t.NaN():
		return append(dst, `"NaN"`...)
	case math.IsNaN(f):
		return fmt.Appendf(dst, `"NaN:%x"`, uint64(v))
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	case f == 0 && math.Signbit(f):
		return append(dst, "-0.0"...) // many readers take -0 for the integer 0
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(dst, f, 'e', -1, t.Bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, t.Bits)
}

// appendString also escapes the controls that JSON allows, since a terminal would obey them.
func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, string(r)...)
		}
	}
	return append(dst, '"')
}
