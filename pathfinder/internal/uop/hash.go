package uop

import (
	"encoding/binary"
	"math/bits"
)

// Hash returns the key under which a container lists a name: Bob Jenkins's lookup3 with zero seeds.
func Hash(name string) uint64 {
	const b, c = 1, 2 // the names that lookup3 gives these words of its state
	seed := 0xDEADBEEF + uint32(len(name))
	v := [3]uint32{seed, seed, seed}
	for len(name) > 0 {
		var words [12]byte
		name = name[copy(words[:], name):]
		for i := range v {
			v[i] += binary.LittleEndian.Uint32(words[4*i:])
		}
		if len(name) > 0 {
			for round, shift := range [...]int{4, 6, 8, 16, 19, 4} {
				x, y, z := &v[round%3], &v[(round+1)%3], &v[(round+2)%3]
				*x = (*x - *z) ^ bits.RotateLeft32(*z, shift)
				*z += *y
			}
			continue
		}
		for round, shift := range [...]int{14, 11, 25, 16, 4, 14, 24} {
			x, y := &v[(round+c)%3], &v[(round+b)%3]
			*x = (*x ^ *y) - bits.RotateLeft32(*y, shift)
		}
	}
	return uint64(v[b])<<32 | uint64(v[c])
}
