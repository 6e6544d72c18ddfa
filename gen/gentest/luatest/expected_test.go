package luatest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/model"
)

func TestEachVersionsFormatsAreReadAndNoOtherValue(t *testing.T) {
	f32, when := &model.Float{Bits: 32}, &model.Timestamp{}
	value := canonical(f32, "9497.400390625")
	assert.Equal(t, value, canonical(f32, "9497.40039"))
	assert.NotContains(t, []string{value, rounded(f32, value)}, canonical(f32, "9497.40137"), "the next float")
	assert.Equal(t, rounded(f32, canonical(f32, "1.97172809")), canonical(f32, "1.97173"))
	for _, shown := range []string{"Jan  1, 1 00:00:00.000000100 UTC", "0001-01-01T00:00:00.000000100Z"} {
		assert.Equal(t, "-62135596800.000000100", canonical(when, shown))
	}
}
