package uologin

import (
	"hash/crc32"
	"slices"
)

// A Family is a value of the context "server" in the schema uo.
type Family uint8

// The families.
const (
	RunUO Family = iota
	Sphere
	POL
)

// polKey is the upper half of every key that POL relays a client with.
const polKey = 0xFEFE

// FamilyOfList tells what it can from the flags of a shard list and the index of its first shard.
// POL's list is like Sphere's, so pass the result through [Family.WithKey].
func FamilyOfList(flags uint8, firstIndex uint16) Family {
	if flags == 0xFF && firstIndex == 1 {
		return Sphere
	}
	return RunUO
}

// WithKey settles the family once the relay's key is known. RunUO's keys are random, and so show nothing.
// Sphere's is a checksum of a listed shard's name and the account's, which for some accounts starts like POL's.
func (f Family) WithKey(key uint32, shards []string, account string) Family {
	isSpheres := func(shard string) bool { return key == crc32.ChecksumIEEE([]byte(shard+account)) }
	if f == Sphere && key>>16 == polKey && !slices.ContainsFunc(shards, isSpheres) {
		return POL
	}
	return f
}
