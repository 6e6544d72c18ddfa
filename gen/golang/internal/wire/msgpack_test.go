package wire

import (
	"bytes"
	"encoding/hex"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func packedHex(t *testing.T, text string) []byte {
	t.Helper()
	b, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	require.NoError(t, err)
	return b
}

func TestPackIntTakesTheShortestForm(t *testing.T) {
	for n, want := range map[int64]string{
		0: "00", 127: "7f", 128: "cc80", 255: "ccff", 256: "cd0100", 65535: "cdffff", 65536: "ce00010000",
		math.MaxUint32: "ceffffffff", math.MaxUint32 + 1: "cf0000000100000000", math.MaxInt64: "cf7fffffffffffffff",
		-1: "ff", -32: "e0", -33: "d0df", -128: "d080", -129: "d1ff7f", -32768: "d18000", -32769: "d2ffff7fff",
		math.MinInt32: "d280000000", math.MinInt32 - 1: "d3ffffffff7fffffff", math.MinInt64: "d38000000000000000",
	} {
		assert.Equal(t, want, hex.EncodeToString(packInt(nil, n)))
		assert.Equal(t, len(want)/2, packedIntSize(n), n)
		if n >= 0 {
			assert.Equal(t, want, hex.EncodeToString(packUint64(nil, uint64(n))))
			assert.Equal(t, len(want)/2, packedUint64Size(uint64(n)), n)
		}
	}
	assert.Equal(t, "cfffffffffffffffff", hex.EncodeToString(packUint64(nil, math.MaxUint64)))
	assert.Equal(t, 9, packedUint64Size(math.MaxUint64))
}

// packedForms returns every way to write n.
func packedForms(n *big.Int) (forms [][]byte) {
	if n.IsInt64() && -32 <= n.Int64() && n.Int64() <= 127 {
		forms = append(forms, []byte{byte(n.Int64())})
	}
	for i := range byte(4) {
		size := 1 << i
		span := new(big.Int).Lsh(big.NewInt(1), uint(8*size))
		word := new(big.Int).Mod(n, span).FillBytes(make([]byte, size))
		if n.Sign() >= 0 && n.Cmp(span) < 0 {
			forms = append(forms, append([]byte{codeUint8 + i}, word...))
		}
		if half := span.Rsh(span, 1); n.Cmp(half) < 0 && n.Cmp(new(big.Int).Neg(half)) >= 0 {
			forms = append(forms, append([]byte{codeInt8 + i}, word...))
		}
	}
	return forms
}

func checkUnpackInt[T packedInt](t *testing.T, least int64, most uint64) {
	t.Helper()
	for shift := range uint(65) {
		for _, sign := range []int64{1, -1} {
			for delta := int64(-1); delta <= 1; delta++ {
				n := new(big.Int).Lsh(big.NewInt(sign), shift)
				n.Add(n, big.NewInt(delta))
				fits := n.Cmp(big.NewInt(least)) >= 0 && n.Cmp(new(big.Int).SetUint64(most)) <= 0
				for _, form := range packedForms(n) {
					var v T
					end, err := unpackInt(newUnpacker(form, 1<<30, 0), 0, &v)
					if !fits {
						require.NotNil(t, err, "%x as %T", form, v)
						require.ErrorIs(t, err, ErrBadValue)
						continue
					}
					require.Nil(t, err, "%x as %T", form, v)
					require.Equal(t, len(form), end)
					require.True(t, v < 0 && int64(v) == n.Int64() || v >= 0 && uint64(v) == n.Uint64(), "%x gave %d", form, v)
					_, err = unpackInt(newUnpacker(form[:len(form)-1], 1<<30, 0), 0, &v)
					require.ErrorIs(t, err, ErrTruncated)
				}
			}
		}
	}
}

func TestUnpackIntTakesAnyWidthThatFits(t *testing.T) {
	checkUnpackInt[int8](t, math.MinInt8, math.MaxInt8)
	checkUnpackInt[int16](t, math.MinInt16, math.MaxInt16)
	checkUnpackInt[int32](t, math.MinInt32, math.MaxInt32)
	checkUnpackInt[int64](t, math.MinInt64, math.MaxInt64)
	checkUnpackInt[uint8](t, 0, math.MaxUint8)
	checkUnpackInt[uint16](t, 0, math.MaxUint16)
	checkUnpackInt[uint32](t, 0, math.MaxUint32)
	checkUnpackInt[uint64](t, 0, math.MaxUint64)
}

func TestPackedFloatsAndBools(t *testing.T) {
	b := packBool(packFloat64(packFloat32(nil, 1.5), -2), true)
	require.Equal(t, packedHex(t, "ca3fc00000 cbc000000000000000 c3"), b)
	u := newUnpacker(append(b, packedHex(t, "d0df c2")...), 1<<30, 0)
	for pos, want := range map[int]float64{0: 1.5, 5: -2, 15: -33} {
		var narrow float32
		var wide float64
		_, err := unpackFloat32(u, pos, &narrow)
		require.Nil(t, err)
		_, err = unpackFloat64(u, pos, &wide)
		require.Nil(t, err)
		assert.Equal(t, []float64{want, want}, []float64{float64(narrow), wide})
	}
	for pos, want := range map[int]bool{14: true, 17: false} {
		got := !want
		_, err := unpackBool(u, pos, &got)
		require.Nil(t, err)
		assert.Equal(t, want, got)
	}
	_, err := unpackBool(u, 0, new(bool))
	assert.Equal(t, "expected a bool, found a float", err.Detail)
	_, err = unpackFloat32(u, 14, new(float32))
	assert.Equal(t, "expected a float, found a bool", err.Detail)
}

func TestPackedLengths(t *testing.T) {
	for n, want := range map[int][4]string{ // string, binary, array, map
		0:     {"a0", "c400", "90", "80"},
		15:    {"af", "c40f", "9f", "8f"},
		16:    {"b0", "c410", "dc0010", "de0010"},
		31:    {"bf", "c41f", "dc001f", "de001f"},
		32:    {"d920", "c420", "dc0020", "de0020"},
		255:   {"d9ff", "c4ff", "dc00ff", "de00ff"},
		256:   {"da0100", "c50100", "dc0100", "de0100"},
		65535: {"daffff", "c5ffff", "dcffff", "deffff"},
		65536: {"db00010000", "c600010000", "dd00010000", "df00010000"},
	} {
		data := bytes.Repeat([]byte{'x'}, n)
		text, _ := packText(nil, string(data))
		raw, _ := packBytes(nil, data)
		array, _ := packArrayHeader(nil, n)
		entries, _ := packMapHeader(nil, n)
		headers := [4]string{}
		for i, header := range [][]byte{text[:len(text)-n], raw[:len(raw)-n], array, entries} {
			headers[i] = hex.EncodeToString(header)
		}
		assert.Equal(t, want, headers)
		assert.Equal(t, []int{len(text), len(raw), len(array)}, []int{packedTextSize(string(data)), packedDataSize(n), packedHeaderSize(n)})

		gotText, gotRaw := "old", []byte("old")
		_, err := unpackText(newUnpacker(text, 1<<30, 0), 0, &gotText)
		require.Nil(t, err)
		_, err = unpackBytes(newUnpacker(raw, 1<<30, 0), 0, &gotRaw)
		require.Nil(t, err)
		clear(text)
		clear(raw)
		assert.True(t, gotText == string(data) && bytes.Equal(gotRaw, data), "length %d", n)

		for _, header := range []func(*unpacker, int) (int, int, *PacketError){
			func(u *unpacker, pos int) (int, int, *PacketError) { return u.listHeader(pos, 1) },
			func(u *unpacker, pos int) (int, int, *PacketError) { return u.recordHeader(pos, arrayToken, false) },
		} {
			got, end, err := header(newUnpacker(packNils(array, n), 1<<30, 0), 0)
			require.Nil(t, err)
			assert.Equal(t, []int{n, len(array)}, []int{got, end})
			if n > 0 {
				_, _, err = header(newUnpacker(packNils(array, n-1), 1<<30, 0), 0)
				assert.ErrorIs(t, err, ErrTruncated, "a count is checked against the bytes left")
			}
		}
		got, _, err := newUnpacker(packNils(entries, 2*n), 1<<30, 0).mapHeader(0, 1)
		require.Nil(t, err)
		assert.Equal(t, n, got)
	}
}

func TestPackedLengthOver32Bits(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("no length is that long here")
	}
	_, err := packArrayHeader(nil, math.MaxInt)
	assert.ErrorIs(t, err, ErrBadValue)
}

func TestUnpackTextRepairsAsDotNetDoes(t *testing.T) {
	for data, want := range map[string]string{
		"61fffe62": "a??b", "e282": "?", "e28261": "?a", "f09f92": "?", "f09f9261": "?a", "c080": "??", "eda080": "???",
		"f4908080": "????", "e080": "??", "efbfbd80": "??", "e2e282ac": "?€", "6161616161616161ff": "aaaaaaaa?",
	} {
		b := packedHex(t, data)
		got := string(b) // Equal bytes in the old value are no reason to keep them.
		_, err := unpackText(newUnpacker(append([]byte{codeFixString | byte(len(b))}, b...), 1<<30, 0), 0, &got)
		require.Nil(t, err)
		assert.Equal(t, strings.ReplaceAll(want, "?", "\uFFFD"), got)
	}
}

func TestPackedTextIsCheckedAtEveryByte(t *testing.T) {
	for n := 1; n <= 40; n++ {
		for i := range n {
			text := []byte("abcdefghijklmnopqrstuvwxyz0123456789ABCD")[:n]
			b, err := packText(append(make([]byte, 0, 2+n), 1), string(text))
			require.Nil(t, err)
			require.Equal(t, text, b[len(b)-n:])

			text[i], b[len(b)-n+i] = 0x80, 0x80
			_, err = packText(make([]byte, 0, 64), string(text))
			require.ErrorIs(t, err, ErrBadValue)
			var got string
			_, err = unpackText(newUnpacker(b, 1<<30, 0), 1, &got)
			require.Nil(t, err)
			require.Equal(t, strings.ToValidUTF8(string(text), "\uFFFD"), got)
		}
	}
}

func TestNewValuesShareBlocksButNotMemory(t *testing.T) {
	var b []byte
	var want []string
	for i := range 300 {
		want = append(want, strings.Repeat(string(rune('a'+i%26)), i%20))
		b, _ = packText(b, want[i])
	}
	texts := make([]*string, len(want))
	allocs := testing.AllocsPerRun(1, func() {
		clear(texts)
		u, pos := newUnpacker(b, 1<<30, 0), 0
		for i := range texts {
			u.itemsLeft = len(texts) - i
			pos, _ = unpackText(u, pos, u.ensureText(&texts[i]))
		}
	})
	assert.Less(t, allocs, 25.0)
	for i, text := range texts {
		require.Equal(t, want[i], *text)
	}
}

func TestEnsureKeepsWhatIsThere(t *testing.T) {
	var p *int
	*ensure(&p) = 7
	assert.Equal(t, 7, *ensure(&p))
	var s []int
	assert.NotNil(t, emptySlice(s))
	assert.NotNil(t, *ensureSlice(&s))
	assert.Equal(t, 3, cap(emptySlice([]int{1, 2, 3})))
}

func TestMessageSizeSkipsAnyDepth(t *testing.T) {
	deep := append(bytes.Repeat([]byte{codeFixArray | 1}, 2_000_000), codeNil)
	mixed := packedHex(t, "96 81a161c3 c40101 d5010000 c7010100 de0001e0cb0000000000000000 dd00000000")
	for _, message := range [][]byte{deep, mixed} {
		size, err := messageSize(append(message[:len(message):len(message)], codeNeverUsed))
		require.NoError(t, err)
		assert.Equal(t, len(message), size)
	}
	for n := range mixed {
		_, err := messageSize(mixed[:n])
		assert.ErrorIs(t, err, ErrTruncated)
	}
	_, err := messageSize(packedHex(t, "9201c1"))
	assert.ErrorIs(t, err, ErrBadValue)
}

func TestEnvelope(t *testing.T) {
	for _, good := range []string{"9205", "92d200000005", "dc0002cc05"} {
		pos, err := newUnpacker(packedHex(t, good+"90"), 1<<30, 0).envelope(5)
		require.Nil(t, err)
		assert.Equal(t, len(good)/2, pos)
	}
	for bad, want := range map[string]error{
		"c0": ErrUnknownOpcode, "920690": ErrUnknownOpcode, "9205c0": ErrUnknownOpcode,
		"93059090": ErrBadValue, "92c090": ErrBadValue, "9205": ErrTruncated,
	} {
		_, err := newUnpacker(packedHex(t, bad), 1<<30, 0).envelope(5)
		assert.ErrorIs(t, err, want, bad)
	}
}

func TestSortedMapAndKeys(t *testing.T) {
	m := map[string]int{"я": 3, "b": 2, "": 1}
	old := sortMap(m)
	defer old.release()
	assert.Equal(t, []mapEntry[string, int]{{"", 1}, {"b", 2}, {"я", 3}}, old.entries)
	assert.Equal(t, []int{2, 0, 0}, []int{valueOfKey(old, "b"), valueOfKey(old, "a"), valueOfKey(old, "ё")})

	var key string
	u := newUnpacker(packedHex(t, "a162 c0 05"), 1<<30, 0)
	_, err := unpackTextKey(u, 0, m, old, &key)
	assert.Equal(t, `the key "b" is repeated`, err.Detail)
	m = emptyMap(m, 0)
	assert.Zero(t, testing.AllocsPerRun(1, func() { _, err = unpackTextKey(u, 0, m, old, &key) }))
	require.Nil(t, err)
	_, err = unpackTextKey(u, 2, m, old, &key)
	assert.Equal(t, "expected a string, found nil", err.Detail)
	_, err = unpackIntKey(u, 3, map[int8]bool{5: false}, new(int8))
	assert.Equal(t, "the key 5 is repeated", err.Detail)
}

func TestPutPackedAgreesWithPack(t *testing.T) {
	w := make([]byte, 16)
	putPackedFloat32(w, 1.5)
	putPackedFloat64(w[5:], -2)
	putPackedBool(w[14:], true)
	putPackedBool(w[15:], false)
	assert.Equal(t, packBool(packBool(packFloat64(packFloat32(nil, 1.5), -2), true), false), w)
}

// A shortcut must never take what the general reader would refuse or read as something else.
func TestShortcutsAgreeWithReadToken(t *testing.T) {
	for code := range 256 {
		for size := range 12 {
			b := append([]byte{0, byte(code)}, make([]byte, 10)...)[:1+size]
			got, err := readToken(b, 1)
			is := func(kind tokenKind) bool { return err == nil && got.kind == kind }
			require.Equal(t, is(nilToken), isNil(b, 1), "%x", b)
			require.Equal(t, is(uintToken) && got.end == 2, isSmallInt(b, 1), "%x", b)
			require.Equal(t, is(uintToken) && got.end == 6, isUint32(b, 1) || code == codeInt32 && err == nil, "%x", b)
			require.Equal(t, is(boolToken), isBool(b, 1), "%x", b)
			require.Equal(t, is(float32Token), isFloat32(b, 1), "%x", b)
			require.Equal(t, is(float64Token), isFloat64(b, 1), "%x", b)
			require.Equal(t, is(arrayToken) && got.number == 3, isShortArray(b, 1, 3), "%x", b)
		}
	}
	for text, want := range map[string]bool{"920590": true, "920690": false, "9205c0": false, "9205": false, "930590": false} {
		assert.Equal(t, want, isShortEnvelope(packedHex(t, text), 5), text)
	}
}
