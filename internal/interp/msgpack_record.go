package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// message reads a whole packet, which must be a wanted one.
func (u *unpacker) message(wanted func(*model.Packet) bool) (Message, error) {
	m, err := u.packetAndValue(wanted)
	if err != nil {
		err.Inflated = u.inflated
		return Message{}, err
	}
	return m, nil
}

func (u *unpacker) packetAndValue(wanted func(*model.Packet) bool) (Message, *Error) {
	if err := u.inflate(); err != nil {
		return Message{}, err
	}
	find := u.envelope
	if u.schema.Bare {
		find = u.onlyPacket
	}
	packet, err := find(wanted)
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
	return Message{packet, value}, err
}

func (u *unpacker) onlyPacket(wanted func(*model.Packet) bool) (*model.Packet, *Error) {
	i := slices.IndexFunc(u.schema.Packets, wanted)
	if i < 0 || slices.ContainsFunc(u.schema.Packets[i+1:], wanted) {
		return nil, u.errorf(UnknownOpcode, 0, "with `envelope: none` the bytes do not say which packet they are")
	}
	return u.schema.Packets[i], nil
}

func (u *unpacker) envelope(wanted func(*model.Packet) bool) (*model.Packet, *Error) {
	envelope, err := u.next()
	if err != nil {
		return nil, err
	}
	if envelope.family == nilFamily {
		return nil, u.errorf(UnknownOpcode, 0, "the message is nil")
	}
	if err := u.pair(envelope, "an array of the opcode and the fields"); err != nil {
		if envelope.family == mapFamily {
			err.Detail += "; if it is the class itself, add `envelope: none` and `keys: names` to the schema"
		}
		return nil, err
	}
	u.enter("opcode")
	defer u.leave()
	start := u.pos
	opcode, err := u.key()
	if err != nil {
		return nil, err
	}
	for _, p := range u.schema.Packets {
		if p.Key == opcode && wanted(p) {
			u.note(start, fmt.Sprint(opcode))
			return p, nil
		}
	}
	return nil, u.errorf(UnknownOpcode, start, "no packet that is expected here has the key %d", opcode)
}

// pair checks the header of the envelope or of a union.
func (u *unpacker) pair(header token, want string) *Error {
	switch {
	case header.family != arrayFamily:
		return u.unexpected(header, want)
	case header.number != model.Uint(2):
		return u.errorf(BadValue, header.start, "expected %s, found one of %s", want, header.number)
	}
	u.noteHeader(header)
	return nil
}

// key reads the first of a pair.
func (u *unpacker) key() (int32, *Error) {
	next, err := u.next()
	if err != nil {
		return 0, err
	}
	key, err := u.integer(model.Scalar{Bits: 32, Signed: true}, next)
	return int32(key.Int64()), err
}

func (u *unpacker) union(t *model.Union, header token) (model.Value, *Error) {
	if header.family == nilFamily {
		u.note(header.start, "null")
		return model.NullValue{}, nil
	}
	if err := u.pair(header, "an array of a key of "+t.Name+" and its fields"); err != nil {
		return nil, err
	}
	start := u.pos
	key, err := u.key()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(t.Cases, func(c *model.UnionCase) bool { return c.Key == key })
	if i < 0 {
		what := fmt.Sprintf("unknown key %d, read as null", key)
		u.note(start, what)
		if u.dropped != nil {
			span := u.span(u.b, start, u.pos, what)
			span.Text = t.Name + " has an " + cmp.Or(span.Text, "unknown key, read as null")
			u.dropped(span)
		}
		return model.NullValue{}, u.skipMember()
	}
	u.note(start, fmt.Sprint("key ", key))
	r := t.Cases[i].Struct.Record
	u.enter(r.Name)
	defer u.leave()
	body, err := u.next()
	if err != nil {
		return nil, err
	}
	if body.family == nilFamily && !r.ValueType {
		u.note(body.start, "null")
		return model.NullValue{}, nil
	}
	value, err := u.record(r, body)
	return model.UnionValue{Case: t.Cases[i], Value: value}, err
}

func (u *unpacker) record(r *model.Record, header token) (*model.StructValue, *Error) {
	if err := u.checkRecord(r, header); err != nil {
		return nil, err
	}
	if err := u.spend(header.start, uint64(len(r.Members)), slotCost); err != nil {
		return nil, err
	}
	value := model.NewStruct(r)
	defer u.pop()
	if !u.push(r, value) {
		return nil, u.errorf(BadValue, header.start, "%s", tooDeep(r))
	}
	u.noteHeader(header)
	for index := range int(header.number.Bits()) {
		member, err := u.nextMember(r, index)
		switch {
		case err != nil:
		case member == nil:
			err = u.skipMember()
		default:
			err = u.member(member, value)
		}
		if err != nil {
			return nil, err
		}
	}
	if missing := firstRequired(r, value); missing != nil {
		return nil, u.within(missing.Name, func() *Error {
			return u.errorf(BadValue, u.pos, "it is left out, and its default is outside its limits")
		})
	}
	return value, u.fillIn(r, value, header.start)
}

func (u *unpacker) member(m *model.Member, into *model.StructValue) *Error {
	defer u.setLenient(u.setLenient(m.Lenient))
	return u.withinMember(m.Name, m, m.Type, func() (err *Error) {
		into.Members[m.Index], err = u.value(m.Type, m.Default)
		return err
	})
}

// firstRequired returns the member with the lowest key that is left out and must not be, or nil.
func firstRequired(r *model.Record, value *model.StructValue) (first *model.Member) {
	for _, m := range r.Members {
		if value.Members[m.Index] == nil && (first == nil || m.Key < first.Key) && m.Required() {
			first = m
		}
	}
	return first
}

// checkRecord refuses a header that is not the record's kind of container.
func (u *unpacker) checkRecord(r *model.Record, header token) *Error {
	want := arrayFamily
	if r.NamedKeys {
		want = mapFamily
	}
	if header.family == want {
		return nil
	}
	err := u.unexpected(header, fmt.Sprintf("%s of %s's fields", want, r.Name))
	if header.family == mapFamily {
		err.Detail += "; if its keys are strings, add `keys: names` to the schema"
	}
	return err
}

// nextMember returns the member whose value comes next, or nil. In a map it reads the key.
func (u *unpacker) nextMember(r *model.Record, index int) (*model.Member, *Error) {
	matches := func(m *model.Member) bool { return m.Key == index }
	if r.NamedKeys {
		key, err := u.next()
		if err != nil {
			return nil, err
		}
		if key.family != stringFamily && key.family != nilFamily {
			return nil, u.unexpected(key, "the name of a field of "+r.Name)
		}
		if u.trace != nil {
			u.note(key.start, string(appendString([]byte("key "), repairUTF8(key.data))))
		}
		matches = func(m *model.Member) bool { return key.family == stringFamily && m.KeyName == string(key.data) }
	}
	if i := slices.IndexFunc(r.Members, matches); i >= 0 {
		return r.Members[i], nil
	}
	return nil, nil
}

// skipMember passes over a value that no member takes.
func (u *unpacker) skipMember() *Error {
	start := u.pos
	err := u.skip()
	if err == nil {
		u.noteOpaque(start, "skipped")
	}
	return err
}

// fillIn gives each absent member its default. The value began at start.
func (u *unpacker) fillIn(r *model.Record, value *model.StructValue, start int) (err *Error) {
	for i := 0; err == nil && i < len(r.Members); i++ {
		if value.Members[i] == nil {
			value.Members[i], err = u.withDefaults(r.Members[i].Type, r.Members[i].Default, start)
		}
	}
	return err
}

// withDefaults returns v, or the zero value if it is nil. Of a struct, it returns a copy that is filled in.
func (u *unpacker) withDefaults(t model.Type, v model.Value, start int) (model.Value, *Error) {
	if v == nil {
		v = model.Zero(t)
	}
	fields, ok := v.(*model.StructValue)
	if !ok {
		return v, u.spend(start, 1, valueCost)
	}
	t = model.NotNull(t)
	if err := u.spend(start, valueCost+slotCost*uint64(len(fields.Members)), 1); err != nil {
		return nil, err
	}
	filled := &model.StructValue{Members: slices.Clone(fields.Members)}
	return filled, u.fillIn(model.RecordOf(t), filled, start)
}
