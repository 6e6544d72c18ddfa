package world

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

// record adds ticks of an empty world, and returns the last as the wire has it.
func record(t *testing.T, h *History, ticks int) uint16 {
	for range ticks {
		require.NoError(t, h.Record(nil))
	}
	return uint16(h.newest())
}

const whole = -1

// baselineSent returns the tick that the next packet builds on, or whole.
func baselineSent(t *testing.T, h *History, b Baseline) int {
	bytes, err := h.Packet(b)
	require.NoError(t, err)
	packet, err := packets.DecodeServer(bytes)
	require.NoError(t, err)
	if delta, ok := packet.(*packets.Delta); ok {
		return int(delta.Baseline)
	}
	return whole
}

func TestABaselineOnlyMovesForwardAcrossTheWrap(t *testing.T) {
	var h History
	var b Baseline
	require.EqualValues(t, 5, record(t, &h, 1<<16-FirstTick+6))
	for _, step := range []struct {
		ack  uint16
		want int
	}{{6, whole}, {65500, whole}, {65534, 65534}, {2, 2}, {2, 2}, {65535, 2}, {30000, 2}, {4, 4}} {
		h.Acknowledge(&b, step.ack)
		assert.Equal(t, step.want, baselineSent(t, &h, b), "after the ack of %d", step.ack)
	}
}

func TestATickBeforeTheFirstIsNoBaseline(t *testing.T) {
	var h History
	var b Baseline
	h.Acknowledge(&b, record(t, &h, 1)-1)
	assert.Equal(t, whole, baselineSent(t, &h, b))
}

func TestABaselineExpiresAndStaysSoWhenItsTickComesAgain(t *testing.T) {
	var h History
	var b Baseline
	tick := record(t, &h, 1)
	h.Acknowledge(&b, tick)
	record(t, &h, Kept-1)
	assert.Equal(t, int(tick), baselineSent(t, &h, b))
	record(t, &h, 1)
	assert.Equal(t, whole, baselineSent(t, &h, b))
	require.Equal(t, tick+1, record(t, &h, 1<<16-Kept+1))
	assert.Equal(t, whole, baselineSent(t, &h, b))
}

func TestAWorldThatTheSchemaRefusesIsNotRecorded(t *testing.T) {
	var h History
	tick := record(t, &h, 1)
	require.ErrorIs(t, h.Record([]packets.Player{{Health: 101}}), packets.ErrBadValue)
	assert.Equal(t, tick+1, record(t, &h, 1))
}

func TestChangesTakeAFractionOfTheWhole(t *testing.T) {
	var h History
	var b Baseline
	game := NewGame(1)
	for i := range 3000 {
		game.Step()
		require.NoError(t, h.Record(game.Players))
		packet, err := h.Packet(b)
		require.NoError(t, err)
		require.LessOrEqual(t, len(h.Snapshot()), 708)
		if i > 0 {
			require.LessOrEqual(t, len(packet), 200)
		}
		h.Acknowledge(&b, uint16(h.newest()))
	}
}
