package wire

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValueScanResumes(t *testing.T) {
	value := []byte("\x93\xDC\x01\x00" + strings.Repeat("\xA2ab", 256) + "\x81\xCD\x01\x02\xC4\x03abc\xD5\x07ab")
	var scan valueScan
	for n := range len(value) {
		require.Equal(t, sizePending, scan.valueSize(value[:n], len(value)), n)
		require.Greater(t, scan.pos, n-6, "only the token that is cut will be looked at again")
	}
	assert.Equal(t, len(value), scan.valueSize(append(value, 1), len(value)))
	assert.Equal(t, 1, scan.valueSize([]byte{1}, 1))
}

func TestValueScanGivesUp(t *testing.T) {
	for input, want := range map[string]int{
		"\x92\x01\xC1":              sizeLost,
		"\xDB\x00\x00\x00\x5F":      sizePending,
		"\xDB\x00\x00\x00\x60":      sizeTooFar,
		"\xDF\xFF\xFF\xFF\xFF":      sizeTooFar,
		strings.Repeat("\x91", 200): sizeTooFar,
	} {
		assert.Equal(t, want, new(valueScan).valueSize([]byte(input), 100), "%X", input)
	}
}
