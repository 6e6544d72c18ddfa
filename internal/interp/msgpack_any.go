package interp

import (
	"bytes"

	"github.com/pktgen/pktgen/internal/model"
)

// keptValue returns the value of an `any` that has these bytes. Nil has one form, the empty one.
func keptValue(data []byte) model.BytesValue {
	if bytes.Equal(data, []byte{nilCode}) {
		return model.BytesValue{}
	}
	return append(model.BytesValue{}, data...)
}

func (u *unpacker) anyValue(t *model.Any) (model.Value, *Error) {
	start := u.pos
	if err := u.skip(); err != nil {
		return nil, err
	}
	if err := u.spend(start, valueCost+uint64(u.pos-start), 1); err != nil {
		return nil, err
	}
	value := keptValue(u.b[start:u.pos])
	if u.trace != nil {
		text := "nil"
		if len(value) > 0 {
			text = string(AppendValue(nil, t, value))
		}
		u.note(start, text)
	}
	return value, nil
}

func (p *packer) anyValue(data []byte) *Error {
	if len(data) == 0 {
		data = []byte{nilCode}
	}
	u := unpacker{b: data}
	if err := u.skip(); err != nil {
		return p.refuse("its bytes are not a MessagePack value: %s", err.Detail)
	}
	if u.pos < len(data) {
		return p.refuse("its bytes are not one MessagePack value: the first leaves %s", bytesWord(len(data)-u.pos))
	}
	p.b = append(p.b, data...)
	return nil
}
