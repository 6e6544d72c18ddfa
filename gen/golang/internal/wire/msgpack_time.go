package wire

import (
	"encoding/binary"
	"strings"
	"time"
)

// extTimestamp is the type of MessagePack's own extension for times, -1.
const extTimestamp = 0xFF

// The years 1 to 9999, which C# and RFC 3339 can both hold, in seconds since 1970 began.
const (
	firstSecond = -62135596800
	lastSecond  = 253402300799
)

// packTimestamp appends the shortest of the three forms that holds t.
func packTimestamp(b []byte, t time.Time) ([]byte, *PacketError) {
	seconds, nanos := t.Unix(), uint32(t.Nanosecond())
	if seconds < firstSecond || seconds > lastSecond {
		return nil, refuse("", "the year %d is outside 1 to 9999", t.UTC().Year())
	}
	switch packedTimestampSize(t) {
	case 6:
		return binary.BigEndian.AppendUint32(append(b, codeFixExt+2, extTimestamp), uint32(seconds)), nil
	case 10:
		return binary.BigEndian.AppendUint64(append(b, codeFixExt+3, extTimestamp), uint64(nanos)<<34|uint64(seconds)), nil
	}
	b = binary.BigEndian.AppendUint32(append(b, codeExt8, 12, extTimestamp), nanos)
	return binary.BigEndian.AppendUint64(b, uint64(seconds)), nil
}

func packedTimestampSize(t time.Time) int {
	switch seconds := uint64(t.Unix()); {
	case seconds < 1<<32 && t.Nanosecond() == 0:
		return 6
	case seconds < 1<<34:
		return 10
	}
	return 15
}

// unpackTimestamp reads any of the three forms, as a time in UTC.
func unpackTimestamp(u *unpacker, pos int, v *time.Time) (int, *PacketError) {
	t, err := readToken(u.b, pos)
	if err != nil {
		return 0, err
	}
	if t.kind != extToken {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "expected a timestamp, found %v", t.kind)
	}
	var seconds, nanos int64
	switch kind, data := extensionData(u.b, t); {
	case kind != extTimestamp:
		return 0, failure(ErrBadValue, at(u.b, pos), "", "expected a timestamp, found extension %d", int8(kind))
	case len(data) == 4:
		seconds = int64(binary.BigEndian.Uint32(data))
	case len(data) == 8:
		both := binary.BigEndian.Uint64(data)
		seconds, nanos = int64(both&(1<<34-1)), int64(both>>34)
	case len(data) == 12:
		seconds, nanos = int64(binary.BigEndian.Uint64(data[4:])), int64(binary.BigEndian.Uint32(data))
	default:
		return 0, failure(ErrBadValue, at(u.b, pos), "", "a timestamp has 4, 8 or 12 bytes, not %d", len(data))
	}
	if seconds < firstSecond || seconds > lastSecond || nanos >= int64(time.Second) {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "%d seconds and %d nanoseconds is no time in the years 1 to 9999", seconds, nanos)
	}
	*v = time.Unix(seconds, nanos).UTC()
	return t.end, nil
}

func writeJSONTimestamp(w *jsonWriter, t time.Time) {
	w.b = append(t.UTC().AppendFormat(append(w.next(), '"'), time.RFC3339Nano), '"')
}

func readJSONTimestamp(v *time.Time, r *jsonReader) {
	text := r.scalar("a time")
	t, err := time.Parse(time.RFC3339Nano, text)
	_, fraction, _ := strings.Cut(strings.ReplaceAll(text, ",", "."), ".")
	digits := strings.TrimSuffix(fraction, strings.TrimLeft(fraction, "0123456789"))
	if len(strings.TrimRight(digits, "0")) > 9 {
		r.failf("%s is finer than a nanosecond", text)
	}
	if err != nil || t.Unix() < firstSecond || t.Unix() > lastSecond {
		r.failf("%q is not a time such as 2018-01-02T03:04:05Z, in the years 1 to 9999", text)
	}
	*v = t.UTC()
}
