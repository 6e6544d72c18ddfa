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
	schema *model.Schema
	trace  func(Span)
	b      []byte
	pos    int
}

func (c Codec) newUnpacker(b []byte) *unpacker {
	return &unpacker{schema: c.Schema, trace: c.Trace, b: b}
}

func (u *unpacker) note(start int, text string) {
	if u.trace != nil {
		u.trace(Span{Path: u.path(), Offset: start, Size: u.pos - start, Bytes: u.b[start:u.pos], Text: text})
	}
}

func (u *unpacker) noteHeader(t token) {
	if u.trace != nil {
		u.note(t.start, fmt.Sprintf("%s of %s", t.family, t.number))
	}
}

func (u *unpacker) unexpected(t token, want string) *Error {
	return u.errorf(BadValue, t.start, "expected %s, found %s", want, t.family)
}

func (u *unpacker) message(wanted func(*model.Packet) bool) (Message, error) {
	packet, err := u.envelope(wanted)
	if err != nil {
		return Message{}, err
	}
	u.packet = packet.Name
	body, err := u.next()
	if err != nil {
		return Message{}, err
	}
	if body.family == nilFamily {
		return Message{}, u.errorf(UnknownOpcode, body.start, "the packet is nil")
	}
	value, err := u.record(packet.Record, body)
	if err != nil {
		return Message{}, err
	}
	return Message{packet, value}, nil
}

func (u *unpacker) envelope(wanted func(*model.Packet) bool) (*model.Packet, *Error) {
	envelope, err := u.next()
	switch {
	case err != nil:
		return nil, err
	case envelope.family == nilFamily:
		return nil, u.errorf(UnknownOpcode, 0, "the message is nil")
	case envelope.family != arrayFamily:
		return nil, u.unexpected(envelope, "an array of the opcode and the fields")
	case envelope.number != model.Uint(2):
		return nil, u.errorf(BadValue, 0, "expected an array of the opcode and the fields, found one of %s", envelope.number)
	}
	u.noteHeader(envelope)
	u.enter("opcode")
	defer u.leave()
	key, err := u.next()
	if err != nil {
		return nil, err
	}
	opcode, err := u.integer(model.Scalar{Bits: 32, Signed: true}, key)
	if err != nil {
		return nil, err
	}
	for _, p := range u.schema.Packets {
		if model.Signed(int64(p.Key)) == opcode && wanted(p) {
			u.note(key.start, opcode.String())
			return p, nil
		}
	}
	return nil, u.errorf(UnknownOpcode, key.start, "no packet that is expected here has the key %s", opcode)
}

func (u *unpacker) record(r *model.Record, header token) (*model.StructValue, *Error) {
	if header.family != arrayFamily {
		return nil, u.unexpected(header, "an array of "+r.Name+"'s fields")
	}
	u.noteHeader(header)
	byKey := make(map[int]*model.Member, len(r.Members))
	for _, member := range r.Members {
		byKey[member.Key] = member
	}
	value := model.NewStruct(r)
	for key := range int(header.number.Bits()) {
		start := u.pos
		var err *Error
		if member := byKey[key]; member != nil {
			u.enter(member.Name)
			value.Members[member.Index], err = u.value(member.Type, member.Default)
			u.leave()
		} else if err = u.skip(); err == nil {
			u.note(start, "skipped")
		}
		if err != nil {
			return nil, err
		}
	}
	return withDefaults(&model.Struct{Record: r}, value).(*model.StructValue), nil
}

// withDefaults returns v, or the zero value if it is nil. In a struct, it fills in the absent members.
func withDefaults(t model.Type, v model.Value) model.Value {
	if v == nil {
		v = model.Zero(t)
	}
	fields, ok := v.(*model.StructValue)
	if !ok {
		return v
	}
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
	}
	filled := slices.Clone(fields.Members)
	for i, member := range model.RecordOf(t).Members {
		if filled[i] == nil {
			filled[i] = withDefaults(member.Type, member.Default)
		}
	}
	return &model.StructValue{Members: filled}
}

// value reads a value. Nil reads as fallback, or as zero, where it is not kept or refused.
func (u *unpacker) value(t model.Type, fallback model.Value) (model.Value, *Error) {
	next, err := u.next()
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
		u.note(next.start, "nil, read as the default")
		return withDefaults(t, fallback), nil
	}
	switch t := t.(type) {
	case *model.List:
		return u.list(t, next)
	case *model.Map:
		return u.entries(t, next)
	case *model.Struct:
		return u.record(t.Record, next)
	}
	value, err := u.scalar(t, next)
	if err == nil && u.trace != nil {
		u.note(next.start, string(AppendValue(nil, t, value)))
	}
	return value, err
}

func nilIsDefault(t model.Type) bool {
	record := model.RecordOf(t)
	_, isMap := t.(*model.Map)
	return isMap || model.ExtentOf(t) != nil || record != nil && !record.ValueType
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
		return model.TextValue(repairUTF8(next.data)), nil
	}
	if next.family != binaryFamily {
		return nil, u.unexpected(next, binaryFamily.String())
	}
	return model.BytesValue(append([]byte{}, next.data...)), nil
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
	if err != nil {
		return entry, err
	}
	if entry.Key, err = u.scalar(t.Key, next); err != nil {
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
