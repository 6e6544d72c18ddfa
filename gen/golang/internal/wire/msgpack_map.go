package wire

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// A sortedMap is a borrowed copy of a map's entries, in the order of their keys.
type sortedMap[K comparable, V any] struct {
	entries []mapEntry[K, V]
	pool    *sync.Pool
}

type mapEntry[K, V any] struct {
	key   K
	value V
}

// sortedMapPools has a pool for each type of sortedMap, under a nil pointer of that type.
var sortedMapPools sync.Map

// sortMap returns the entries of m. Call release when done with them.
func sortMap[K cmp.Ordered, V any](m map[K]V) *sortedMap[K, V] {
	s := borrowEntries(m)
	slices.SortFunc(s.entries, compareEntries[K, V])
	return s
}

func sortGUIDMap[V any](m map[GUID]V) *sortedMap[GUID, V] {
	s := borrowEntries(m)
	slices.SortFunc(s.entries, compareGUIDEntries[V])
	return s
}

func borrowEntries[K comparable, V any](m map[K]V) *sortedMap[K, V] {
	var s *sortedMap[K, V]
	found, ok := sortedMapPools.Load(s)
	if !ok {
		found, _ = sortedMapPools.LoadOrStore(s, new(sync.Pool))
	}
	pool := found.(*sync.Pool)
	s, ok = pool.Get().(*sortedMap[K, V])
	if !ok {
		s = &sortedMap[K, V]{pool: pool}
	}
	s.entries = slices.Grow(s.entries, len(m))
	for key, value := range m {
		s.entries = append(s.entries, mapEntry[K, V]{key, value})
	}
	return s
}

func compareGUIDEntries[V any](a, b mapEntry[GUID, V]) int { return bytes.Compare(a.key[:], b.key[:]) }

func compareEntries[K cmp.Ordered, V any](a, b mapEntry[K, V]) int { return cmp.Compare(a.key, b.key) }

func (s *sortedMap[K, V]) release() {
	clear(s.entries)
	s.entries = s.entries[:0]
	s.pool.Put(s)
}

// search returns the index of the first entry whose key is not below.
func (s *sortedMap[K, V]) search(below func(K) bool) int {
	low, high := 0, len(s.entries)
	for low < high {
		if middle := low + (high-low)/2; below(s.entries[middle].key) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// valueOfKey returns the value that the key had, whose memory a decoder can use again, or zero.
func valueOfKey[K cmp.Ordered, V any](s *sortedMap[K, V], key K) (value V) {
	if i := s.search(func(k K) bool { return k < key }); i < len(s.entries) && s.entries[i].key == key {
		return s.entries[i].value
	}
	return value
}

func valueOfGUIDKey[V any](s *sortedMap[GUID, V], key GUID) (value V) {
	if i := s.search(func(k GUID) bool { return bytes.Compare(k[:], key[:]) < 0 }); i < len(s.entries) && s.entries[i].key == key {
		return s.entries[i].value
	}
	return value
}

// emptyMap returns m with no entries, or a new map with room for some if m is nil. A map never gives
// memory back and does not say how much it has, so a large one is replaced when it shrinks past a power of two.
func emptyMap[K comparable, V any](m map[K]V, room int) map[K]V {
	if m == nil || len(m) >= 64 && bits.Len(uint(room)) < bits.Len(uint(len(m))) {
		return make(map[K]V, room)
	}
	clear(m)
	return m
}

// mapHeader reads the header of a map, for which nil is the same as no entries. Each entry takes that much memory.
func (u *unpacker) mapHeader(pos, entryBytes int) (n, end int, err *PacketError) {
	const fewestSlots = 8 // in a Go map that is not empty
	t, err := expectToken(u.b, pos, mapToken, true)
	if err == nil && t.number > 0 && u.memory.lacks(max(int(t.number), fewestSlots), entryBytes) {
		return 0, 0, u.overBudget(pos)
	}
	return int(t.number), t.end, err
}

// unpackIntKey reads a key that m does not have yet.
func unpackIntKey[K packedInt, V any](u *unpacker, pos int, m map[K]V, key *K) (int, *PacketError) {
	end, err := unpackInt(u, pos, key)
	if _, repeated := m[*key]; err == nil && repeated {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "the key %v is repeated", *key)
	}
	return end, err
}

// unpackGUIDKey reads a key that m does not have yet.
func unpackGUIDKey[V any](u *unpacker, pos int, m map[GUID]V, key *GUID) (int, *PacketError) {
	end, err := unpackGUID(u, pos, key)
	if _, repeated := m[*key]; err == nil && repeated {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "the key %v is repeated", *key)
	}
	return end, err
}

// unpackTextKey reads a key that m does not have yet. One of the old keys costs no new string.
func unpackTextKey[V any](u *unpacker, pos int, m map[string]V, old *sortedMap[string, V], key *string) (int, *PacketError) {
	t, data, valid, err := u.textToken(pos, false)
	if err != nil {
		return 0, err
	}
	if !valid {
		data = appendRepaired(make([]byte, 0, 256), data)
	}
	if i := old.search(func(k string) bool { return k < string(data) }); i < len(old.entries) && old.entries[i].key == string(data) {
		*key = old.entries[i].key
	} else {
		*key = u.newText(data, t.end)
	}
	if _, repeated := m[*key]; repeated {
		return 0, failure(ErrBadValue, at(u.b, pos), "", "the key %q is repeated", *key)
	}
	return t.end, nil
}
