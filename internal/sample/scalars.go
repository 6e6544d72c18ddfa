package sample

import (
	"math"
	"math/rand/v2"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// within returns a number from anywhere in the range.
func within(r *rand.Rand, limits model.Range) model.Num {
	bits := r.Uint64()
	if span := limits.Max.Bits() - limits.Min.Bits(); span < math.MaxUint64 {
		bits = r.Uint64N(span + 1)
	}
	return model.Scalar{Bits: 64, Signed: limits.Min.Negative()}.FromBits(limits.Min.Bits() + bits)
}

func (b *builder) integer(t *model.Int) model.Num {
	n := b.anyInteger(t)
	switch {
	case t.Takes(n):
		return n
	case t.Enum.Flags && t.Takes(model.Uint(n.Bits()&t.Enum.NamedBits())):
		return model.Uint(n.Bits() & t.Enum.NamedBits())
	}
	for _, i := range b.random.Perm(len(t.Enum.Members)) {
		if named := t.Enum.Members[i].Value; t.Takes(named) {
			return named
		}
	}
	return t.Allowed.Min
}

// anyInteger is integer as if no enum were closed.
func (b *builder) anyInteger(t *model.Int) model.Num {
	if t.Enum != nil && len(t.Enum.Members) > 0 && (b.plain || b.random.IntN(2) == 0) {
		n := pick(b.random, t.Enum.Members).Value
		if t.Enum.Flags {
			n = model.Uint(n.Bits() | pick(b.random, t.Enum.Members).Value.Bits())
		}
		if t.Allowed.Has(n) {
			return n
		}
	}
	if !t.Form.Size().Fixed() && b.saves() {
		return clamp(model.Signed(-t.Offset), t.Allowed)
	}
	if b.plain {
		return within(b.random, t.Allowed)
	}
	// A power of two and its neighbours are where encodings change their width.
	edge := t.Member.FromBits(uint64(pick(b.random, []int64{1, -1})<<b.random.IntN(t.Member.Bits) - b.random.Int64N(2)))
	small := model.Signed(b.random.Int64N(200) - 40)
	return clamp(pick(b.random, []model.Num{{}, t.Allowed.Min, t.Allowed.Max, edge, edge, small, within(b.random, t.Allowed), within(b.random, t.Allowed)}), t.Allowed)
}

func (b *builder) float(t *model.Float) model.FloatValue {
	if t.Steps != nil {
		return b.onGrid(t)
	}
	value := t.Value(float64(b.random.IntN(2000)-999) / 4)
	if !b.plain {
		anyBits := model.FloatValue(b.random.Uint64() >> (64 - t.Bits))
		value = pick(b.random, []model.FloatValue{value, value, anyBits, anyBits, pick(b.random, oddFloats(t))})
	}
	switch f := t.Float64(value); {
	case t.Min != nil && (f < *t.Min || math.IsNaN(f)):
		return t.Value(*t.Min)
	case t.Max != nil && (f > *t.Max || math.IsNaN(f)):
		return t.Value(*t.Max)
	}
	return value
}

func oddFloats(t *model.Float) []model.FloatValue {
	infinity := t.Value(math.Inf(1))
	return []model.FloatValue{0, 1, t.Value(math.Copysign(0, -1)), infinity, infinity - 1, t.Value(math.Inf(-1)), t.NaN(), t.NaN() | 1}
}

// beyondASCII has characters of each encoded length that a charset can write.
var beyondASCII = map[model.Charset][]rune{
	model.ASCII:   nil,
	model.CP1251:  []rune("жЁ№я"),
	model.CP1252:  []rune("é€ÿŒ"),
	model.UTF8:    []rune("ж€🗡é"),
	model.UTF16BE: []rune("ж€🗡Ā"),
	model.UTF16LE: []rune("ж€🗡Ā"),
}

func (b *builder) text(t *model.Text, form int) model.TextValue {
	extent := t.Extent
	if extent.IsFixed() {
		extent = model.Extent{}
	}
	room := b.length(extent, form, 8, func(count int) bool {
		return count >= countOfText(t, 0) && (!t.CountsBytes || count%t.Charset.Unit() == 0)
	})
	if t.Extent.IsFixed() {
		room = min(room, t.Extent.N)
		if !b.plain && b.random.IntN(3) == 0 {
			room = t.Extent.N * b.random.IntN(2)
		}
	}
	if t.CountsBytes {
		room /= 2
	}
	if t.Nul {
		room--
	}
	var text strings.Builder
	for room > 0 {
		r := b.character(t.Charset)
		if t.MayHoldNul() && !b.plain && b.random.IntN(16) == 0 {
			r = 0
		}
		units := 1
		switch t.Charset {
		case model.UTF8:
			units = utf8.RuneLen(r)
		case model.UTF16BE, model.UTF16LE:
			units = utf16.RuneLen(r)
		case model.ASCII, model.CP1251, model.CP1252:
		}
		if units <= room && !endsText(t, r) {
			text.WriteRune(r)
			room -= units
		}
	}
	return model.TextValue(text.String())
}

// endsText reports whether a character is a text's terminator.
func endsText(t *model.Text, r rune) bool {
	if !t.Extent.IsTerminated() || t.NulTerminated() {
		return false
	}
	_, err := interp.EncodeValue(t, model.TextValue(r))
	return err != nil
}

func (b *builder) character(c model.Charset) rune {
	switch roll := b.random.IntN(8); {
	case roll < 2 && beyondASCII[c] != nil:
		return pick(b.random, beyondASCII[c])
	case b.plain || roll > 3:
		return 'a' + b.random.Int32N(26)
	case roll == 2 && c.HighHalf() != nil:
		return pick(b.random, c.HighHalf()[:])
	case roll == 2 && beyondASCII[c] != nil:
		return pick(b.random, []rune{0x80, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFEFF, 0xFFFD, 0xFFFF, 0x10000, 0x10FFFF})
	}
	return 1 + b.random.Int32N(utf8.RuneSelf-1)
}

// time makes a timestamp of whole ticks of 100 ns, which is all that C# can hold.
func (b *builder) time(form int) model.TimeValue {
	const eightBytes = 1 << 34 // the first second that needs twelve
	first, last := int64(0), int64(math.MaxUint32)
	switch {
	case form == before1970:
		first, last = model.FirstSecond, -1
	case form == farFuture:
		first, last = eightBytes, model.LastSecond
	case form == withFraction && !b.plain:
		last = eightBytes - 1
	}
	t := model.TimeValue{Seconds: first + b.random.Int64N(last-first+1), Nanos: 100 * b.random.Int32N(1e7)}
	if !b.plain {
		t.Seconds = pick(b.random, []int64{t.Seconds, t.Seconds, first, last})
		t.Nanos = pick(b.random, []int32{t.Nanos, t.Nanos, 0, 999_999_900})
	}
	if form == wholeSeconds {
		t.Nanos = 0
	}
	return t
}

func (b *builder) guid() (id model.GUIDValue) {
	if !b.plain && b.random.IntN(8) == 0 {
		return id
	}
	for i := range id {
		id[i] = byte(b.random.Uint32())
	}
	return id
}
