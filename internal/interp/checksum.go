package interp

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// checksum computes a checksum over data and then salt.
func checksum(algorithm model.Algorithm, data, salt []byte) uint64 {
	switch algorithm := algorithm.(type) {
	case model.CRC:
		return crc(algorithm, slices.Concat(data, salt))
	case model.Sum:
		return byteSum(algorithm, slices.Concat(data, salt))
	case model.Xor8:
		var sum byte
		for _, b := range slices.Concat(data, salt) {
			sum ^= b
		}
		return uint64(sum)
	}
	panic(model.Unhandled{Case: algorithm})
}

func byteSum(s model.Sum, data []byte) (sum uint64) {
	for _, b := range data {
		sum += uint64(b)
	}
	switch s.Finish {
	case model.AsIs:
		return sum & s.Mask()
	case model.Negated:
		return -sum & s.Mask()
	case model.Inverted:
		return ^sum & s.Mask()
	}
	panic(model.Unhandled{Case: s.Finish})
}

// crc divides bit by bit, as the definition does, so that it shares no table with generated code.
// The register lies in the top bits of a word, which suits every width.
func crc(c model.CRC, data []byte) uint64 {
	unused := 64 - c.Width
	register, poly := c.Init<<unused, c.Poly<<unused
	for _, b := range data {
		if c.Reflect {
			b = bits.Reverse8(b)
		}
		register ^= uint64(b) << 56
		for range 8 {
			register = register<<1 ^ poly*(register>>63)
		}
	}
	if c.Reflect {
		return bits.Reverse64(register) ^ c.XorOut
	}
	return register>>unused ^ c.XorOut
}

// expectedSum returns the checksum that follows packet, which is all the bytes before it.
func expectedSum(c *model.Checksum, packet, salt []byte) uint64 {
	from, _ := headerBytes{packet}.offset(c.From) // the header is whole by now
	return checksum(c.Algorithm, packet[from:], salt)
}
