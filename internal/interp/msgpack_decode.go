package interp

import (
	"fmt"
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// unpacker reads one MessagePack packet.
type unpacker struct {
	place
	scope
	schema  *model.Schema
	trace   func(Span)
	dropped func(Span)
	budget  budget
	leniency

	b        []byte
	pos      int
	inflated bool // b is what LZ4 gave
}

func (c Codec) newUnpacker(b []byte) *unpacker {
	return &unpacker{
		place: place{showSecrets: c.ShowSecrets}, leniency: leniency{strict: c.Strict},
		schema: c.Schema, trace: c.Trace, dropped: c.Dropped, budget: newBudget(c.Schema), b: b,
	}
}

func (u *unpacker) note(start int, text string) { u.noteSpan(start, text, false) }

// noteOpaque is note for bytes that no field explains.
func (u *unpacker) noteOpaque(start int, text string) { u.noteSpan(start, text, true) }

func (u *unpacker) noteSpan(start int, text string, opaque bool) {
	if u.trace != nil {
		span := u.span(u.b, start, u.pos, text)
		span.Inflated, span.Lenient, span.Opaque = u.inflated, u.forgiven, opaque
		u.trace(span)
	}
	u.forgiven = ""
}

func (u *unpacker) noteHeader(t token) {
	if u.trace != nil {
		u.note(t.start, fmt.Sprintf("%s of %s", t.family, t.number))
	}
}

func (u *unpacker) unexpected(t token, want string) *Error {
	return u.errorf(BadValue, t.start, "expected %s, found %s", want, t.family)
}

// spend charges the budget for n things of the value that began at start.
func (u *unpacker) spend(start int, n, cost uint64) *Error {
	if !u.budget.affords(n, cost) {
		return u.errorf(BadValue, start, "%s", u.budget.exceeded())
	}
	return nil
}

// value reads a value. Nil reads as fallback, or as zero, where it is not kept or refused.
func (u *unpacker) value(t model.Type, fallback model.Value) (model.Value, *Error) {
	if t, ok := t.(*model.Any); ok {
		return u.anyValue(t)
	}
	next, err := u.next()
	if err == nil {
		err = u.spend(next.start, valueCost+uint64(len(next.data)), 1)
	}
	if err != nil {
		return nil, err
	}
	if nullable, ok := t.(*model.Nullable); ok {
		if next.family == nilFamily {
			u.note(next.start, "null")
			return model.NullValue{}, nil
		}
		t = nullable.Elem
	}
	if next.family == nilFamily && nilIsDefault(t) {
		if r := model.RecordOf(t); r != nil && r.HasRequired() {
			return nil, u.errorf(BadValue, next.start, "it is nil, and the defaults of %s are outside their limits", r.Name)
		}
		u.note(next.start, "nil, read as the default")
		return u.withDefaults(t, fallback, next.start)
	}
	switch t := t.(type) {
	case *model.List:
		return u.list(t, next)
	case *model.Map:
		return u.entries(t, next)
	case *model.Struct:
		return u.record(t.Record, next)
	case *model.Union:
		return u.union(t, next)
	case *model.Int, *model.Float, *model.Bool, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID:
	case *model.Nested, *model.Nullable, *model.Any:
		panic(model.Unhandled{Case: t})
	}
	value, err := u.limitedScalar(t, next)
	if err == nil && u.trace != nil {
		u.note(next.start, string(AppendValue(nil, t, value)))
	}
	return value, err
}

func nilIsDefault(t model.Type) bool {
	switch t := t.(type) {
	case *model.Text, *model.Bytes, *model.List, *model.Map:
		return true
	case *model.Struct, *model.Nested:
		return !model.RecordOf(t).ValueType
	case *model.Int, *model.Bool, *model.Float, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return false
}

// limitedScalar is scalar, within the limits of t unless this reading is lenient.
func (u *unpacker) limitedScalar(t model.Type, next token) (model.Value, *Error) {
	value, err := u.scalar(t, next)
	if err != nil {
		return nil, err
	}
	if fault := u.unforgiven(t, value); fault != "" {
		return nil, u.errorf(BadValue, next.start, "%s", fault)
	}
	return value, nil
}

func (u *unpacker) scalar(t model.Type, next token) (model.Value, *Error) {
	switch t := t.(type) {
	case *model.Int:
		return u.integer(t.Member, next)
	case *model.Float:
		return u.float(t, next)
	case *model.Bool:
		if next.family != boolFamily {
			return nil, u.unexpected(next, boolFamily.String())
		}
		return model.BoolValue(!next.number.IsZero()), nil
	case *model.Text:
		if next.family != stringFamily {
			return nil, u.unexpected(next, stringFamily.String())
		}
		text := repairUTF8(next.data)
		return model.TextValue(text), u.spend(next.start, uint64(len(text)-len(next.data)), 1)
	case *model.Timestamp:
		return u.timestamp(next)
	case *model.GUID:
		if next.family != stringFamily {
			return nil, u.unexpected(next, "a GUID as a string")
		}
		id, err := parseGUID(string(next.data))
		if err != nil {
			return nil, u.errorf(BadValue, next.start, "%v", err)
		}
		return id, nil
	case *model.Bytes:
		if next.family == arrayFamily {
			return u.byteArray(next)
		}
		if next.family != binaryFamily {
			return nil, u.unexpected(next, binaryFamily.String())
		}
		return model.BytesValue(append([]byte{}, next.data...)), nil
	case *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Any:
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
}

// byteArray reads bytes that were sent as an array of integers.
func (u *unpacker) byteArray(header token) (model.Value, *Error) {
	if err := u.spend(header.start, header.number.Bits(), 1); err != nil {
		return nil, err
	}
	data := make(model.BytesValue, header.number.Bits())
	for i := range data {
		u.enterIndex(i)
		var n model.Num
		next, err := u.next()
		if err == nil {
			n, err = u.integer(model.U8, next)
		}
		u.leave()
		if err != nil {
			return nil, err
		}
		data[i] = byte(n.Bits())
	}
	return data, nil
}

func (u *unpacker) integer(s model.Scalar, next token) (model.Num, *Error) {
	if next.family != intFamily {
		return model.Num{}, u.unexpected(next, intFamily.String())
	}
	if !s.Range().Has(next.number) {
		return model.Num{}, u.errorf(BadValue, next.start, "%s does not fit in %s", next.number, s)
	}
	return next.number, nil
}

func (u *unpacker) float(t *model.Float, next token) (model.Value, *Error) {
	bits := next.number.Bits()
	switch {
	case next.family == float32Family && t.Bits == 32, next.family == float64Family && t.Bits == 64:
		return model.FloatValue(bits), nil
	case next.family == float32Family:
		return t.Value(float64(math.Float32frombits(uint32(bits)))), nil
	case next.family == float64Family:
		return t.Value(math.Float64frombits(bits)), nil
	case next.family != intFamily:
		return nil, u.unexpected(next, float32Family.String())
	// An integer is rounded once, straight to the field's width.
	case next.number.Negative() && t.Bits == 32:
		return t.Value(float64(float32(int64(bits)))), nil
	case t.Bits == 32:
		return t.Value(float64(float32(bits))), nil
	case next.number.Negative():
		return t.Value(float64(int64(bits))), nil
	}
	return t.Value(float64(bits)), nil
}

func (u *unpacker) list(t *model.List, header token) (model.Value, *Error) {
	if header.family != arrayFamily {
		return nil, u.unexpected(header, arrayFamily.String())
	}
	u.noteHeader(header)
	if err := u.spend(header.start, header.number.Bits(), slotCost); err != nil {
		return nil, err
	}
	items := make(model.ListValue, header.number.Bits())
	for i := range items {
		var err *Error
		u.enterIndex(i)
		items[i], err = u.value(t.Item, nil)
		u.leave()
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (u *unpacker) entries(t *model.Map, header token) (model.Value, *Error) {
	if header.family != mapFamily {
		return nil, u.unexpected(header, mapFamily.String())
	}
	u.noteHeader(header)
	if err := u.spend(header.start, header.number.Bits(), entryCost); err != nil {
		return nil, err
	}
	entries := make(model.MapValue, header.number.Bits())
	seen := map[model.Value]bool{}
	for i := range entries {
		var err *Error
		u.enterIndex(i)
		entries[i], err = u.entry(t, seen)
		u.leave()
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(entries, model.CompareKeys)
	return entries, nil
}

func (u *unpacker) entry(t *model.Map, seen map[model.Value]bool) (entry model.MapEntry, err *Error) {
	next, err := u.next()
	if err == nil {
		err = u.spend(next.start, valueCost+uint64(len(next.data)), 1)
	}
	if err != nil {
		return entry, err
	}
	entry.Key, err = u.limitedScalar(t.Key, next)
	if err != nil {
		return entry, err
	}
	key := string(AppendValue(nil, t.Key, entry.Key))
	if seen[entry.Key] {
		return entry, u.errorf(BadValue, next.start, "the key %s is repeated", key)
	}
	seen[entry.Key] = true
	u.note(next.start, "key "+key)
	entry.Value, err = u.value(t.Value, nil)
	return entry, err
}
