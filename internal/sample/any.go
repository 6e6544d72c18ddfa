package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// anyValues are MessagePack values of each kind but nil, and not all in their shortest forms.
var anyValues = []string{
	"\x82\xA1a\x92\x01\xC0\x02\x80", // {"a": [1, nil], 2: {}}
	"\x07", "\xFF", "\xC3", "\xD2\x00\x00\x00\x01", "\xCA\x3F\x80\x00\x00", "\xA2hi", "\xD9\x01\xFF", "\xC4\x02\xC1\x00",
	"\x90", "\xDC\x00\x01\x91\x91\xC0", "\xD6\xFF\x00\x00\x00\x3C", "\xC7\x00\x05",
}

func (b *builder) anyValue(form int) model.BytesValue {
	switch {
	case form == empty:
		return model.BytesValue{}
	case b.plain:
		return model.BytesValue(anyValues[0])
	}
	return model.BytesValue(pick(b.random, anyValues))
}

// notOneValue returns bytes that are cut short, hold two values, or have the code that is never used.
func notOneValue(r *rand.Rand, value model.BytesValue) model.BytesValue {
	return pick(r, []model.BytesValue{slices.Concat(model.BytesValue{0x92}, value), slices.Concat(value, model.BytesValue{1, 2}), {0x91, 0xC1}})
}
