package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is four numbers, the most significant first.
type Version [4]uint16

// ParseVersion reads up to four numbers with dots between them; missing ones are
// zero. A letter after the third is the fourth, so 5.0.0a is 5.0.0.1.
func ParseVersion(text string) (Version, error) {
	var v Version
	parts := strings.Split(text, ".")
	if last := parts[len(parts)-1]; len(parts) == 3 && len(last) > 1 {
		if letter := last[len(last)-1]; 'a' <= letter && letter <= 'z' {
			parts[2], v[3] = last[:len(last)-1], uint16(letter-'a'+1)
		}
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil || i >= len(v) {
			return Version{}, fmt.Errorf("%q is not a version: write up to four numbers from 0 to 65535, such as 7.0.61.0", text)
		}
		v[i] = uint16(n)
	}
	return v, nil
}

// Pack returns a number that orders as the version does.
func (v Version) Pack() Num {
	return Uint(uint64(v[0])<<48 | uint64(v[1])<<32 | uint64(v[2])<<16 | uint64(v[3]))
}

// UnpackVersion undoes Pack.
func UnpackVersion(n Num) Version {
	word := n.Bits()
	return Version{uint16(word >> 48), uint16(word >> 32), uint16(word >> 16), uint16(word)}
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d.%d", v[0], v[1], v[2], v[3]) }
