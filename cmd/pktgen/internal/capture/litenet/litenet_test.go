package litenet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/model"
	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// transcript has each packet, and the words of each report.
type transcript struct {
	lines   []string
	guesses []string
	bytes   int
}

func (t *transcript) Packet(_ model.Direction, b []byte) {
	t.lines, t.bytes = append(t.lines, string(b)), t.bytes+len(b)
}

func (t *transcript) PassOver(_ traffic.Weight, _ model.Direction, size int, why string) {
	t.lines, t.bytes = append(t.lines, why), t.bytes+size
}

func (t *transcript) Guess(what string) { t.guesses = append(t.guesses, what) }

func (*transcript) SetContext(model.Context) {}

// unwrap takes the client's datagrams, and the server's acknowledgements.
func unwrap(datagrams ...string) []string {
	u := Transport(1)()
	var got transcript
	for _, datagram := range datagrams {
		from := model.FromClient
		if datagram[0] == ack {
			from = model.FromServer
		}
		u.Unwrap(from, []byte(datagram), &got)
	}
	u.Flush(&got)
	return got.lines
}

var greeting = "\x05\x0D\x00\x00\x00" + strings.Repeat("\x00", 12) + "\x10" + strings.Repeat("\x00", 16)

func onChannel(id byte, sequence int, payload string) string {
	return string([]byte{channeled, byte(sequence), byte(sequence >> 8), id}) + payload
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
		"\x1F":                       {"LiteNetLib 1.x has no datagram of kind 31 and size 1"},
		"\x81\x00\x00\x02":           {"a channeled datagram has 4 bytes, and its header needs 10"},
		"\x0C\x02\x00\x00a\x09\x00b": {"a", "a merged datagram ends inside the part at offset 5"},
		"\x0C\x01\x00\x0C":           {"a merged datagram holds another"},
		fragment(0, 1, 2, 2, "a"):    {"a fragment is part 2 of 2, counted from 0"},
		fragment(0, 1, 0, 2, "a"):    {"a packet is lost, with 1 of its 2 fragments captured"},
	} {
		assert.Equal(t, want, unwrap(datagram))
	}
}

func TestHolesInReliableChannels(t *testing.T) {
	const ordered, sequenced, gap = 2, 1, "a gap: the capture lacks reliable "
	for name, c := range map[string]struct{ datagrams, want []string }{
		"between two": {
			[]string{onChannel(ordered, 5, "a"), onChannel(ordered, 8, "b")},
			[]string{"a", "b", gap + "messages 6 to 7 from the client on channel 2"},
		},
		"filled late":     {[]string{onChannel(ordered, 0, "a"), onChannel(ordered, 2, "c"), onChannel(ordered, 1, "b")}, []string{"a", "c", "b"}},
		"where they wrap": {[]string{onChannel(0, sequences-1, "a"), onChannel(0, 1, "b")}, []string{"a", "b", gap + "message 0 from the client on channel 0"}},
		"after the handshake": {
			[]string{greeting, onChannel(ordered, 1, "a")},
			[]string{"a", gap + "message 0 from the client on channel 2"},
		},
		"shown by an acknowledgement": {
			[]string{onChannel(ordered, 0, "a"), "\x02\x00\x00\x02\x03" + strings.Repeat("\x00", 8)},
			[]string{"a", gap + "message 1 from the client on channel 2"},
		},
		"too old to come": {
			[]string{onChannel(ordered, 0, "a"), onChannel(ordered, 2, "b"), onChannel(ordered, window+1, "c")},
			[]string{"a", "b", gap + "message 1 from the client on channel 2", "c", gap + "messages 3 to 128 from the client on channel 2"},
		},
		"a sequenced channel may skip": {[]string{onChannel(sequenced, 1, "a"), onChannel(sequenced, 5, "b")}, []string{"a", "b"}},
	} {
		assert.Equal(t, c.want, unwrap(c.datagrams...), name)
	}
}

func TestEachReliableMessageIsShownOnceOrReported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const sent = 300
		datagrams, captured := []string{greeting}, map[int]bool{sent: true}
		for base := 0; base < sent; base += inFlight / 2 {
			for _, i := range rapid.SliceOfN(rapid.IntRange(base, min(base+inFlight/2, sent)-1), 0, 50).Draw(t, "captured") {
				datagrams, captured[i] = append(datagrams, onChannel(2, i, fmt.Sprint("got ", i))), true
			}
		}
		told := map[int]int{}
		for _, line := range unwrap(append(datagrams, onChannel(2, sent, fmt.Sprint("got ", sent)))...) {
			numbers := regexp.MustCompile(`\d+`).FindAllString(strings.TrimSuffix(line, "channel 2"), -1)
			first, _ := strconv.Atoi(numbers[0])
			last, _ := strconv.Atoi(numbers[len(numbers)-1])
			for i := first; i <= last; i++ {
				require.Equal(t, captured[i], strings.HasPrefix(line, "got"), line)
				told[i]++
			}
		}
		for i := range sent + 1 {
			require.Equal(t, 1, told[i], "message %d", i)
		}
	})
}

func TestFragmentsThatNeverEndAreDropped(t *testing.T) {
	var u Unwrapper
	var got transcript
	for i := range byte(200) {
		u.Unwrap(model.FromClient, []byte(fragment(i, i, 0, 2, strings.Repeat("a", 1000))), &got)
		require.Len(t, got.lines, max(int(i)+1-maxMessages, 0))
		require.Less(t, u.Held(), 80_000)
	}
	u.Flush(&got)
	assert.Equal(t, 200*1000, got.bytes)
}

func FuzzUnwrap(f *testing.F) {
	f.Add("\x0C\x0B\x00"+fragment(4, 2, 1, 2, "y"), fragment(3, 2, 0, 2, "x"))
	f.Add(ambiguous, "\x0D\x07\x00\x02\x00\x00\x02\x01\x00a")
	f.Fuzz(func(t *testing.T, first, second string) {
		var u Unwrapper
		var got transcript
		for _, datagram := range []string{first, second} {
			u.Unwrap(model.FromClient, []byte(datagram), &got)
		}
		u.Flush(&got)
		require.LessOrEqual(t, got.bytes, len(first)+len(second))
	})
}
