package litenet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/internal/model"
)

const (
	// In version 1 it acknowledges 0 to 2, and in version 2 it holds one packet.
	ambiguous = "\x02\x00\x00\x02\x07\x00" + sevenZeros
	// Two packets in version 2, and nothing in version 1.
	twoInOne = "\x02\x00\x00\x00\x01\x00a\x01\x00b"

	sevenZeros   = "\x00\x00\x00\x00\x00\x00\x00"
	ping1, ping2 = "\x03\x01\x00", "\x04\x01\x00"
	refusal      = "\x0F"
)

func requestIn(v Version, time string) string {
	return string(rune(connect+v-1)) + "\x0D\x00\x00\x00" + time + sevenZeros + "\x00\x00\x00\x00\x10" + strings.Repeat("\x00", 16)
}

func acceptIn(v Version, time string) string {
	return string(rune(accept+v-1)) + time + sevenZeros + "\x00\x00\x00\x00\x00\x00"
}

// read takes datagrams whose sender is not known.
func read(chosen Version, datagrams ...string) (got transcript) {
	u := Transport(chosen)()
	for _, datagram := range datagrams {
		u.Unwrap(model.FromBoth, []byte(datagram), &got)
	}
	u.Flush(&got)
	return got
}

func TestTheHandshakeShowsTheVersion(t *testing.T) {
	for name, c := range map[string]struct {
		handshake []string
		version   Version
	}{
		"1":                          {[]string{requestIn(1, "a"), acceptIn(1, "a")}, 1},
		"2":                          {[]string{requestIn(2, "a"), acceptIn(2, "a")}, 2},
		"the request alone":          {[]string{requestIn(2, "a")}, 2},
		"refused, then 2":            {[]string{requestIn(1, "a"), refusal, requestIn(2, "b"), acceptIn(2, "b")}, 2},
		"with one time for both":     {[]string{requestIn(1, "a"), refusal, requestIn(2, "a"), acceptIn(2, "a")}, 2},
		"late repeats":               {[]string{requestIn(1, "a"), requestIn(2, "b"), acceptIn(2, "b"), requestIn(1, "a"), refusal}, 2},
		"ignored, then 1":            {[]string{requestIn(2, "a"), requestIn(1, "b"), acceptIn(1, "b")}, 1},
		"both, and the first wins":   {[]string{requestIn(1, "a"), requestIn(2, "b"), acceptIn(1, "a")}, 1},
		"one crosses the answer":     {[]string{requestIn(1, "a"), acceptIn(1, "a"), requestIn(2, "b"), ping1}, 1},
		"both, without the answer":   {[]string{requestIn(1, "a"), requestIn(2, "b"), ping1}, 1},
		"the server changes version": {[]string{requestIn(1, "a"), acceptIn(1, "a"), requestIn(2, "b"), ping1, acceptIn(2, "b")}, 2},
	} {
		for chosen := range Version(3) {
			got := read(chosen, append(c.handshake, ambiguous)...)
			assert.Equal(t, map[Version][]string{2: {sevenZeros}}[c.version], got.lines, name)
			assert.Empty(t, got.guesses, name)
		}
	}
}

func TestWithoutAHandshakeTheVersionIsAGuessThatIsTold(t *testing.T) {
	acknowledged := []string{onChannel(2, 0, "a"), onChannel(2, 1, "b"), onChannel(2, 2, "c"), ambiguous}
	for name, c := range map[string]struct {
		datagrams, want []string
		version         Version
	}{
		"nothing shows it":       {[]string{"\x00a"}, []string{"a"}, 1},
		"merged packets":         {[]string{twoInOne}, []string{"a", "b"}, 2},
		"merged datagrams":       {[]string{"\x0D\x02\x00\x00a"}, []string{"a"}, 2},
		"a later ping of 1":      {[]string{ambiguous, "\x00a", ping1}, []string{"a"}, 1},
		"a later ping of 2":      {[]string{ambiguous, "\x00a", ping2}, []string{sevenZeros, "a"}, 2},
		"only the refused half":  {[]string{requestIn(1, "a"), refusal, ambiguous, ping2}, []string{sevenZeros}, 2},
		"what it covers is seen": {acknowledged, []string{"a", "b", "c"}, 1},
		"it stays in doubt": {[]string{ambiguous}, []string{
			"a datagram is an acknowledgement in LiteNetLib 1.x, and holds packets in LiteNetLib 2.x; to choose, give --transport litenetlib1 or --transport litenetlib2",
		}, 1},
	} {
		got := read(0, c.datagrams...)
		assert.Equal(t, c.want, got.lines, name)
		require.Len(t, got.guesses, 1, name)
		assert.Contains(t, got.guesses[0], c.version.String()+" is assumed; to choose", name)
	}
}

func TestAWrongChoiceIsALoss(t *testing.T) {
	assert.Equal(t, []string{"a datagram of kind 2 has its form in LiteNetLib 2.x, but the connection is read as LiteNetLib 1.x"}, read(1, twoInOne).lines)
	assert.Equal(t, []string{"a datagram of kind 12 has its form in LiteNetLib 1.x, but the connection is read as LiteNetLib 2.x"}, read(2, "\x0C\x02\x00\x00a").lines)
}

func TestMergedPacketsAreReliableMessages(t *testing.T) {
	assert.Equal(t,
		[]string{"a", "b", "c", "a merged datagram ends inside the part at offset 7", "a gap: the capture lacks reliable message 1 on channel 0"},
		read(2, twoInOne, "\x0D\x0A\x00"+twoInOne, "\x02\x02\x00\x00\x01\x00c\x09\x00d").lines)
}

func TestAPacketOfVersion2IsShownOrReported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		packets := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune{0, 1, 7}), 1, 7, 7), 1, 3).Draw(t, "packets")
		datagram := "\x02\x00\x00\x02"
		for _, packet := range packets {
			datagram += string([]byte{byte(len(packet)), 0}) + packet
		}
		if got := read(0, datagram); got.bytes != len(datagram) {
			require.Equal(t, packets, got.lines)
		}
	})
}

func TestFewDatagramsWaitForTheVersion(t *testing.T) {
	u := Transport(0)()
	var got transcript
	for range 5000 {
		u.Unwrap(model.FromClient, []byte(ambiguous), &got)
		require.LessOrEqual(t, u.Held(), maxWaiting)
	}
	u.Flush(&got)
	assert.Equal(t, 5000*len(ambiguous), got.bytes)
}
