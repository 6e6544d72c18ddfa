package wire

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReadVarint(t *testing.T) {
	for _, c := range []struct {
		input       string
		bits, width int
		word        uint64
	}{
		{"", 32, 0, 0},
		{"\x80\x80\x80\x80", 32, 0, 0},
		{"\x81\x80\x80\x80\x00rest", 32, 5, 1},
		{"\xFF\xFF\xFF\xFF\x0F", 32, 5, 1<<32 - 1},
		{"\xFF\xFF\xFF\xFF\x10", 32, -1, 0},
		{"\x80\x80\x80\x80\x80", 32, -1, 0},
		{"\xFF\x01", 8, 2, 255},
		{"\x80\x02", 8, -1, 0},
		{"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01", 64, 10, 1<<64 - 1},
		{"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02", 64, -1, 0},
	} {
		word, width := readVarint([]byte(c.input), c.bits)
		assert.Equal(t, []any{c.word, c.width}, []any{word, width}, "%X", c.input)
	}
}

func TestLengthThatCountsItself(t *testing.T) {
	for length, want := range map[int]int{0: 1, 126: 127, 127: 129, 16381: 16383, 16382: 16385} {
		assert.Equal(t, want, selfCounted(length, 0))
	}
	assert.Equal(t, 128, selfCounted(127, -1))
}
