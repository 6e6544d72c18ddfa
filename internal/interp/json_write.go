package interp

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode"

	"github.com/pktgen/pktgen/internal/model"
)

// AppendJSON appends {"packet":...,"value":...}, with no line end.
func AppendJSON(dst []byte, m Message) []byte { return new(printer).message(dst, m) }

// SpillJSON is AppendJSON in little memory, since a value's JSON can be many times its size. Whenever
// dst has grown large, it writes the front of it to w. The caller writes what is returned.
// Without showSecrets, each secret is [Hidden].
func SpillJSON(w io.Writer, dst []byte, m Message, showSecrets bool) ([]byte, error) {
	p := printer{w: w, hides: !showSecrets}
	dst = p.message(dst, m)
	return dst, p.err
}

// AppendValue appends a value as JSON.
func AppendValue(dst []byte, t model.Type, v model.Value) []byte {
	return new(printer).value(dst, t, v)
}

// printer appends JSON to a slice, which it empties into w if there is one.
type printer struct {
	w     io.Writer
	err   error
	hides bool
}

// Hidden is the JSON that stands for a secret.
const Hidden = `{"hidden":true}`

const spillSize = 32 << 10

// spill keeps the last byte, which separate looks at.
func (p *printer) spill(dst []byte) []byte {
	if p.w == nil || len(dst) < spillSize {
		return dst
	}
	last := len(dst) - 1
	if p.err == nil {
		_, p.err = p.w.Write(dst[:last])
	}
	return append(dst[:0], dst[last])
}

func (p *printer) message(dst []byte, m Message) []byte {
	dst = appendString(append(dst, `{"packet":`...), m.Packet.Name)
	dst = p.record(append(dst, `,"value":`...), m.Packet.Record, m.Value, m.Packet.Frame)
	return append(dst, '}')
}

func (p *printer) value(dst []byte, t model.Type, v model.Value) []byte {
	dst = p.spill(dst)
	switch t := t.(type) {
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); isNull {
			return append(dst, "null"...)
		}
		return p.value(dst, t.Elem, v)
	case *model.Int:
		return appendInt(dst, t.Enum, v.(model.Num))
	case *model.Bool:
		return strconv.AppendBool(dst, bool(v.(model.BoolValue)))
	case *model.Float:
		return appendFloat(dst, t, v.(model.FloatValue))
	case *model.Text:
		return p.text(dst, string(v.(model.TextValue)))
	case *model.Bytes, *model.Any:
		dst = append(dst, '"')
		for chunk := range slices.Chunk(v.(model.BytesValue), spillSize) {
			dst = hex.AppendEncode(p.spill(dst), chunk)
		}
		return append(dst, '"')
	case *model.List:
		dst = append(dst, '[')
		for _, item := range v.(model.ListValue) {
			dst = p.value(separate(dst), t.Item, item)
		}
		return append(dst, ']')
	case *model.Map:
		dst = append(dst, '{')
		for _, entry := range v.(model.MapValue) {
			dst = append(p.key(separate(dst), t.Key, entry.Key), ':')
			dst = p.value(dst, t.Value, entry.Value)
		}
		return append(dst, '}')
	case *model.Union:
		chosen, ok := v.(model.UnionValue)
		if !ok {
			return append(dst, "null"...)
		}
		dst = append(appendString(append(dst, '{'), chosen.Case.Struct.Record.Name), ':')
		return append(p.value(dst, chosen.Case.Struct, chosen.Value), '}')
	case *model.Timestamp:
		return appendString(dst, formatTime(v.(model.TimeValue)))
	case *model.GUID:
		return appendString(dst, formatGUID(v.(model.GUIDValue)))
	case *model.Struct, *model.Nested:
		return p.record(dst, model.RecordOf(t), v.(*model.StructValue), nil)
	default:
		panic(model.Unhandled{Case: t})
	}
}

// separate adds a comma unless dst has just opened an array or object.
func separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

func (p *printer) record(dst []byte, r *model.Record, v *model.StructValue, frame *model.Member) []byte {
	dst = append(dst, '{')
	for i, member := range r.Members {
		if value := v.Members[i]; value != nil && (member != frame || !member.IsZero(value)) {
			dst = append(appendString(separate(dst), member.Name), ':')
			if member.Secret && p.hides {
				dst = append(dst, Hidden...)
			} else {
				dst = p.value(dst, member.Type, value)
			}
		}
	}
	return append(dst, '}')
}

func (p *printer) key(dst []byte, t model.Type, key model.Value) []byte {
	if id, ok := key.(model.GUIDValue); ok {
		return appendString(dst, formatGUID(id))
	}
	n, isNumber := key.(model.Num)
	if !isNumber {
		return p.text(dst, string(key.(model.TextValue)))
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

func appendString(dst []byte, s string) []byte { return new(printer).text(dst, s) }

// text also escapes the controls that JSON allows, since a terminal would obey them.
func (p *printer) text(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, r := range s {
		dst = p.spill(dst)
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
