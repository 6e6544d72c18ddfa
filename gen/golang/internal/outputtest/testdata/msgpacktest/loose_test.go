package msgpacktest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pkt "github.com/pktgen/pktgen/gen/golang/internal/outputtest/testdata/msgpacktest"
)

func TestBytesAlsoComeAsAnArray(t *testing.T) {
	used := pkt.Loose{RGB: []byte{9, 9, 9, 9}}
	for array, want := range map[string]string{"93 0a141e": "0a141e", "90": "", "dc0002 ccff d300000000000000c8": "ffc8"} {
		require.NoError(t, used.UnmarshalBinary(fromHex(t, "9209 91"+array)))
		assert.Equal(t, want, fmt.Sprintf("%x", used.RGB))
	}
	for _, item := range []string{"cd0100", "ff", "c0", "ca3f800000", "90"} {
		err := used.UnmarshalBinary(fromHex(t, "9209 91 92 01"+item))
		require.ErrorIs(t, err, pkt.ErrBadValue, item)
		assert.ErrorContains(t, err, "Loose.rgb[1] at byte 5", item)
	}
}

func TestAnyKeepsItsBytes(t *testing.T) {
	var loose pkt.Loose
	for _, value := range []string{"d200000001", "82 a161 c0 a161 c70005", strings.Repeat("91", 1_000_000) + "c0"} {
		packet := fromHex(t, "9209 95 c400"+value+"80 80 92 c0 07")
		require.NoError(t, loose.UnmarshalBinary(packet))
		written, err := loose.MarshalBinary()
		require.NoError(t, err)
		assert.Equal(t, packet, written)
		clear(packet)
		assert.Equal(t, fromHex(t, value), loose.Extra, "it does not keep the input")
		assert.Empty(t, loose.Arguments[0])
	}
	require.NoError(t, loose.UnmarshalBinary(fromHex(t, "9209 90")))
	assert.Empty(t, loose.Extra)

	for _, value := range []string{"9201", "0102", "c0c0", "91c1", "dbffffffff"} {
		_, err := (&pkt.Loose{Extra: fromHex(t, value)}).MarshalBinary()
		require.ErrorIs(t, err, pkt.ErrBadValue, value)
		assert.ErrorContains(t, err, "Loose.extra", value)
	}
}

func TestGUIDKeysAreSortedAsTextAndNotRepeated(t *testing.T) {
	const low, high = "00000001-0000-0000-0000-0000000000ff", "f0000000-0000-0000-0000-000000000000"
	written, err := (&pkt.Loose{Online: map[pkt.GUID]bool{{0: 0xF0}: true, {3: 1, 15: 0xFF}: false}}).MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, fromHex(t, fmt.Sprintf("9209 95 c400 c0 80 82 d924%x c2 d924%x c3 90", low, high)), written)

	err = new(pkt.Loose).UnmarshalBinary(fromHex(t, fmt.Sprintf("9209 93 c0 c0 82 d924%x 01 d924%x 02", high, strings.ToUpper(high))))
	assert.ErrorContains(t, err, "the key "+high+" is repeated")
}
