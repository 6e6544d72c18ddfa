package wire

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// PeerVersion is four numbers, the most significant first: 7.0.61.0 is PeerVersion{7, 0, 61, 0}.
type PeerVersion [4]uint16

// ParsePeerVersion reads up to four numbers with dots between them; missing ones
// are zero. A letter after the third is the fourth, so 5.0.0a is 5.0.0.1.
func ParsePeerVersion(text string) (PeerVersion, error) {
	var v PeerVersion
	parts := strings.Split(text, ".")
	if len(parts) == 3 && len(parts[2]) > 1 {
		digits, letter := parts[2][:len(parts[2])-1], text[len(text)-1]
		if 'a' <= letter && letter <= 'z' {
			parts[2], v[3] = digits, uint16(letter-'a')+1
		}
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil || i >= len(v) {
			return PeerVersion{}, fmt.Errorf("%q is not a version such as 7.0.61.0", text)
		}
		v[i] = uint16(n)
	}
	return v, nil
}

// Compare returns -1, 0 or 1 as v is older than, the same as or newer than w.
func (v PeerVersion) Compare(w PeerVersion) int { return cmp.Compare(v.rank(), w.rank()) }

// String returns all four numbers, with dots between them.
func (v PeerVersion) String() string { return fmt.Sprintf("%d.%d.%d.%d", v[0], v[1], v[2], v[3]) }

func (v PeerVersion) rank() uint64 { return versionRank(v[0], v[1], v[2], v[3]) }

// versionRank returns a number that orders as the version does.
func versionRank(major, minor, revision, patch uint16) uint64 {
	return uint64(major)<<48 | uint64(minor)<<32 | uint64(revision)<<16 | uint64(patch)
}
