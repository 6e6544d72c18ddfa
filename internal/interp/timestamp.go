package interp

import (
	"fmt"
	"math"
	"regexp"
	"time"

	"github.com/pktgen/pktgen/internal/model"
)

// timestampExtension is -1.
const timestampExtension = 0xFF

// The form of 8 bytes has the nanoseconds above this many bits of seconds.
const secondBits = 34

func checkTime(t model.TimeValue) error {
	switch {
	case t.Seconds < model.FirstSecond || t.Seconds > model.LastSecond:
		return fmt.Errorf("%d seconds since 1970 is outside the years 1 to 9999", t.Seconds)
	case t.Nanos < 0 || t.Nanos >= int32(time.Second):
		return fmt.Errorf("%d nanoseconds is a second or more", uint32(t.Nanos))
	}
	return nil
}

func (p *packer) timestamp(t model.TimeValue) *Error {
	if err := checkTime(t); err != nil {
		return p.refuse("%v", err)
	}
	seconds, nanos := uint64(t.Seconds), uint64(t.Nanos)
	switch {
	case nanos == 0 && seconds <= math.MaxUint32:
		p.extension(timestampExtension, model.Big.Append(nil, seconds, 4))
	case seconds>>secondBits == 0:
		p.extension(timestampExtension, model.Big.Append(nil, nanos<<secondBits|seconds, 8))
	default:
		p.extension(timestampExtension, model.Big.Append(model.Big.Append(nil, nanos, 4), seconds, 8))
	}
	return nil
}

func (u *unpacker) timestamp(next token) (model.Value, *Error) {
	if !next.isExtension(timestampExtension) {
		return nil, u.unexpected(next, "a timestamp")
	}
	var t model.TimeValue
	switch data := next.data[1:]; len(data) {
	case 4, 8:
		word := model.Big.Read(data)
		t = model.TimeValue{Seconds: int64(word & (1<<secondBits - 1)), Nanos: int32(word >> secondBits)}
	case 12:
		t = model.TimeValue{Seconds: int64(model.Big.Read(data[4:])), Nanos: int32(model.Big.Read(data[:4]))}
	default:
		return nil, u.errorf(BadValue, next.start, "a timestamp has 4, 8 or 12 bytes, not %d", len(data))
	}
	if err := checkTime(t); err != nil {
		return nil, u.errorf(BadValue, next.start, "%v", err)
	}
	return t, nil
}

func formatTime(t model.TimeValue) string {
	return time.Unix(t.Seconds, int64(t.Nanos)).UTC().Format(time.RFC3339Nano)
}

// finerThanNanos finds the digits that time.Parse would drop.
var finerThanNanos = regexp.MustCompile(`[.,]\d{9}0*[1-9]`)

func parseTime(text string) (model.TimeValue, error) {
	parsed, err := time.Parse(time.RFC3339Nano, text)
	t := model.TimeValue{Seconds: parsed.Unix(), Nanos: int32(parsed.Nanosecond())}
	switch {
	case err != nil:
		return t, fmt.Errorf("%q is not a time such as 2024-05-17T09:30:00Z", text)
	case finerThanNanos.MatchString(text):
		return t, fmt.Errorf("%s is finer than a nanosecond", text)
	case checkTime(t) != nil:
		return t, fmt.Errorf("%s is outside the years 1 to 9999", text)
	}
	return t, nil
}
