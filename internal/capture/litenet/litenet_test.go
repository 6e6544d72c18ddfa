package litenet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func unwrap(datagrams ...string) (got []string) {
	var u Unwrapper
	note := func(err error) {
		if err != nil {
			got = append(got, err.Error())
		}
	}
	for _, datagram := range datagrams {
		note(u.Unwrap([]byte(datagram), func(b []byte) { got = append(got, string(b)) }))
	}
	note(u.Flush())
	return got
}

func fragment(sequence, id, part, total byte, payload string) string {
	return string([]byte{0x81, sequence, 0, 2, id, 0, part, 0, total, 0}) + payload
}

func TestUnwrap(t *testing.T) {
	assert.Equal(t, []string{"a", "a", "b"}, unwrap("\x00a", "\x20a", "\x03\x01\x00", "\x01\x00\x00\x02b"))
	assert.Equal(t, []string{"a", "a", "a"}, unwrap("\x01\x00\x00\x02a", "\x01\x00\x00\x02a", "\x01\x01\x00\x02a", "\x01\x00\x00\x00a", "\x01\x00\x00\x02a"))
	assert.Equal(t, []string{"a", "b"}, unwrap("\x0C\x02\x00\x00a\x03\x00\x03\x01\x00\x05\x00\x01\x00\x00\x02b"))
	assert.Equal(t, []string{"xy", "abc"}, unwrap(
		fragment(2, 1, 2, 3, "c"), fragment(0, 1, 0, 3, "a"), fragment(3, 2, 0, 2, "x"), fragment(0, 1, 0, 3, "a"),
		"\x0C\x0B\x00"+fragment(4, 2, 1, 2, "y"), fragment(1, 1, 1, 3, "b"), fragment(2, 1, 2, 3, "c")))
}

func TestBadDatagrams(t *testing.T) {
	for datagram, want := range map[string][]string{
		"\x1F":                       {"LiteNetLib has no datagram of kind 31"},
		"\x81\x00\x00\x02":           {"a channeled datagram has 4 bytes, and its header needs 10"},
		"\x0C\x02\x00\x00a\x09\x00b": {"a", "a merged datagram ends inside the part at offset 5"},
		"\x0C\x01\x00\x0C":           {"a merged datagram holds another"},
		fragment(0, 1, 2, 2, "a"):    {"a fragment is part 2 of 2, counted from 0"},
		fragment(0, 1, 0, 2, "a"):    {"a packet is lost, with 1 of its 2 fragments captured"},
	} {
		assert.Equal(t, want, unwrap(datagram))
	}
}

func TestFragmentsThatNeverEndAreDropped(t *testing.T) {
	var u Unwrapper
	for i := range byte(200) {
		err := u.Unwrap([]byte(fragment(i, i, 0, 2, strings.Repeat("a", 1000))), nil)
		require.Equal(t, i >= maxMessages, err != nil)
		require.Less(t, u.Held(), 80_000)
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add("\x0C\x0B\x00"+fragment(4, 2, 1, 2, "y"), fragment(3, 2, 0, 2, "x"))
	f.Fuzz(func(t *testing.T, first, second string) {
		var u Unwrapper
		delivered := 0
		for _, datagram := range []string{first, second} {
			u.Greets([]byte(datagram))
			_ = u.Unwrap([]byte(datagram), func(b []byte) { delivered += len(b) })
		}
		require.LessOrEqual(t, delivered, len(first)+len(second))
	})
}
