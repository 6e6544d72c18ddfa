package wire

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each value is the usual check value: the checksum of the text 123456789.
func TestChecksums(t *testing.T) {
	const ones = 1<<64 - 1
	for name, c := range map[string]struct {
		of   func([]byte, string) uint64
		want uint64
	}{
		"crc32":         {crc32Of, 0xCBF43926},
		"crc32c":        {crc32cOf, 0xE3069283},
		"crc32 by hand": {newCRCTable(32, 0x04C11DB7, 0xFFFFFFFF, 0xFFFFFFFF, true).checksum, 0xCBF43926},
		"modbus":        {newCRCTable(16, 0x8005, 0xFFFF, 0, true).checksum, 0x4B37},
		"riello":        {newCRCTable(16, 0x1021, 0xB2AA, 0, true).checksum, 0x63D0},
		"xmodem":        {newCRCTable(16, 0x1021, 0, 0, false).checksum, 0x31C3},
		"3 bits, GSM":   {newCRCTable(3, 3, 0, 7, false).checksum, 4},
		"5 bits, USB":   {newCRCTable(5, 5, 0x1F, 0x1F, true).checksum, 0x19},
		"64 bits, XZ":   {newCRCTable(64, 0x42F0E1EBA9EA3693, ones, ones, true).checksum, 0x995DC9BBDF1939FA},
		"sum":           {sumOf, 0x1DD},
		"xor8":          {xor8Of, 0x31},
	} {
		assert.Equal(t, c.want, c.of([]byte("123456789"), ""), name)
		assert.Equal(t, c.want, c.of([]byte("12345"), "6789"), name)
	}
}
