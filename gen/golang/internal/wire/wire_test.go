package wire

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

// placeOf gives a finished error's kind, path and offset.
func placeOf(t *testing.T, err error) string {
	t.Helper()
	var fault *PacketError
	require.ErrorAs(t, err, &fault)
	return fmt.Sprintf("%v %s@%d", fault.Kind, fault.Path, fault.Offset)
}

func TestDecodeErrors(t *testing.T) {
	packet := make([]byte, 10, 64)
	b, start := packet[4:], at(packet, 0)
	err := truncated(b, 1, "x:4 hue:2").inItem("", 3).inItem("rows", 2).inField("map").decoding("Timer", start)
	assert.EqualError(t, err, "Timer.map.rows[2][3].hue at byte 9: truncated: needs 2 bytes, with 1 left")
	assert.ErrorIs(t, err, ErrTruncated)
	assert.ErrorIs(t, fmt.Errorf("wrapped: %w", err), io.ErrUnexpectedEOF)
	assert.Nil(t, truncated(b, 0, "x:4 hue:2"))

	for want, fault := range map[string]*PacketError{
		"truncated rows[1].y@10": truncatedItem(b, "rows", "x:2 y:2"),
		"truncated rows[7].x@4":  itemOf("rows", 7).has(truncated(b, 0, "x:8")),
		"truncated rows@2":       truncatedCount(at(b, -2), "rows", 9, len(b)),
		"truncated name@4":       missingTerminator(0, "", "\x00").placed(at(b, 0), "name"),
		"bad value magic@4":      wrongConstant(at(b, 0), "magic", b, "\x01\x02"),
		"trailing bytes @9":      trailingBytes(b, 5, ""),
		"bad value id@4":         failure(ErrUnknownOpcode, at(b, 0), "id", "").inNested(),
		"bad value x@4":          truncated(b, 0, "x:8").inBlock().settled(ErrBadValue),
		"truncated x@4":          truncated(b, 0, "x:8").settled(ErrBadValue),
		"trailing bytes @4":      trailingBytes(b, 0, "").inBlock().settled(ErrBadValue),
	} {
		err := fault.decoding("Timer", start)
		assert.Equal(t, want, placeOf(t, err))
		assert.Equal(t, errors.Is(err, ErrTruncated), errors.Is(err, io.ErrUnexpectedEOF))
	}
}

func TestEncodeErrors(t *testing.T) {
	for want, fault := range map[string]*PacketError{
		"Timer.x: bad value: 31 is out of range: it must be 0 to 30":            outOfRange("x", 31, "0 to 30"),
		"Timer.rows: bad value: its length is 3, but must be 2":                 wrongLength("rows", 3, "2"),
		"Timer.x: bad value: it has a value, but with this kind it is not sent": notSent("x", "kind"),
		"Timer: bad value: these bytes would be read as Aura":                   misread("", &packetHeader{packet: "Aura"}),
	} {
		assert.EqualError(t, fault.encoding("Timer"), want)
	}
}

func TestHeaders(t *testing.T) {
	length, opcode := frameField{name: "length", index: 1, offset: 1, size: 2, littleEndian: true}, frameField{name: "command", index: 2, offset: 3, size: 1}
	h := &packetHeader{packet: "Timer", id: 5, opcode: "\x39", frame: &frameLayout{
		size: 4, fields: []frameField{{name: "id", size: 1, constant: "\xBF"}, length, opcode}, opcode: opcode, length: length, lengthOffset: -3,
	}}
	for input, want := range map[string]string{
		"":                          "truncated id@0",
		"\xBE\x03\x00\x39..":        "bad value id@0",
		"\xBF\x03":                  "truncated length@1",
		"\xBF\x03\x00\x3A..":        "unknown opcode command@3",
		"\xBF\x00\x00\x39..":        "bad value length@1",
		"\xBF\x03\x01\x39..":        "truncated length@1",
		"\xBF\x02\x00\x39..":        "truncated y@5",
		"\xBF\x04\x00\x39...":       "trailing bytes @6",
		"\xBF\x03\x00\x39.. beyond": "trailing bytes length@6",
	} {
		assert.Equal(t, want, placeOf(t, h.explain([]byte(input), "x:1 y:1")), "%q", input)
	}
	size, err := h.packetSize([]byte("\xBF\x00\x01"))
	require.NoError(t, err)
	assert.Equal(t, 259, size)

	assert.True(t, h.isOf(5))
	assert.Equal(t, "unknown opcode command@3", placeOf(t, unidentified(nil, h, headerMiss{})))
	assert.ErrorContains(t, otherPacket(nil, "Aura", h, headerMiss{}), "read as Timer")

	found, miss := missedAt("command", 1, 2)
	assert.False(t, found.isOf(0))
	assert.Equal(t, "truncated command@1", placeOf(t, otherPacket([]byte("ab"), "Aura", found, miss)))
	assert.Equal(t, "unknown opcode command@1", placeOf(t, miss.explainMiss([]byte("abc"), "")))
	_, miss = missedLength("length", 1, 2)
	assert.Equal(t, "bad value length@1", placeOf(t, miss.explainMiss([]byte("abc"), "")))
}

func TestBitsAreThoseOfOneLargeNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 1; width <= 63; width++ {
		var low, high []byte
		var lowWord, highWord uint64
		var lowFilled, highFilled int
		wantLow, wantHigh, values := new(big.Int), new(big.Int), make([]uint64, 11)
		for i := range values {
			values[i] = random.Uint64() >> (64 - width)
			low, lowWord, lowFilled = putLowBits(low, lowWord, lowFilled, values[i], width)
			high, highWord, highFilled = putHighBits(high, highWord, highFilled, values[i], width)
			value := new(big.Int).SetUint64(values[i])
			wantHigh.Lsh(wantHigh, uint(width)).Or(wantHigh, value)
			wantLow.Or(wantLow, value.Lsh(value, uint(i*width)))
		}
		low = flushLowBits(low, lowWord, lowFilled)
		high = flushHighBits(high, highWord, highFilled)

		size := (len(values)*width + 7) / 8
		require.Equal(t, wantHigh.Lsh(wantHigh, uint(8*size-len(values)*width)).FillBytes(make([]byte, size)), high)
		reversed := wantLow.FillBytes(make([]byte, size))
		slices.Reverse(reversed)
		require.Equal(t, reversed, low)
		for i := 0; i < len(values) && width <= 57; i++ {
			require.Equal(t, values[i], lowBitsAt(low, int64(i*width))&(1<<width-1))
			require.Equal(t, values[i], highBitsAt(high, int64(i*width))>>(64-width))
		}
	}
}

func TestFloor(t *testing.T) {
	for _, x := range []float64{0, 0.5, -0.5, -1, -1.5, 7, 1<<51 - 0.5, -1<<51 + 0.5, -1e-300} {
		assert.Equal(t, int64(math.Floor(x)), floor(x), x)
	}
}

func TestListsKeepTheirItemsMemory(t *testing.T) {
	inner := []byte("kept")
	list := [][]byte{inner}
	assert.Empty(t, setLength(&list, 0))
	assert.Same(t, &inner[0], &setLength(&list, 100)[0][0])
	assert.Len(t, list, 100)
	assert.Same(t, &inner[0], &resize(list[:0], 1000)[0][0])
	assert.Same(t, &list[3], itemAt(list, 3, 36))

	for _, room := range []int{0, 2, 3} {
		all, added := extend(make([]byte, 1, 1+room), 3)
		copy(added, []byte{boolByte(true), boolByte(false), 7})
		assert.Equal(t, []byte{0, 1, 0, 7}, all)
	}
}

func TestFormatFlags(t *testing.T) {
	known := []flagName{{1, "bold"}, {2, "wide"}, {0x0C, "both"}, {3, "loud"}}
	for set, want := range map[uint64]string{0: "0", 3: "bold|wide", 0x0D: "bold|both", 0x16: "wide|0x14"} {
		assert.Equal(t, want, formatFlags(set, known))
	}
	assert.Equal(t, "none", formatFlags(0, append(known, flagName{0, "none"})))
}

func TestPeerVersionAgreesWithTheCompiler(t *testing.T) {
	texts := []string{"7.0.61.0", "7", "5.0.0a", "5.0.0.1", "65535.1", "6.0.14.2", "", "7.", "1.2.3.4.5", "65536", "5.0a", "5.0.a", "-1", "1.2.3A"}
	for _, text := range texts {
		want, wantErr := model.ParseVersion(text)
		got, err := ParsePeerVersion(text)
		require.Equal(t, wantErr == nil, err == nil, text)
		assert.Equal(t, want.String(), got.String())
		for _, other := range texts {
			w, _ := model.ParseVersion(other)
			assert.Equal(t, want.Pack().Cmp(w.Pack()), got.Compare(PeerVersion(w)))
		}
	}
}
