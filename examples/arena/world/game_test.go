package world

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

func join(t *testing.T, g *Game) uint16 {
	id, ok := g.Join()
	require.True(t, ok)
	return id
}

func TestAHumanWalksEachWayAtOneSpeed(t *testing.T) {
	for yaw, steer := range map[float32]packets.Steer{
		0: {Z: 1}, 45: {X: 1, Z: 1}, 90: {X: 1}, 135: {X: 1, Z: -1}, 180: {Z: -1}, 225: {X: -1, Z: -1}, 270: {X: -1}, 315: {X: -1, Z: 1},
	} {
		g := NewGame(1)
		id := join(t, g)
		g.Players[g.place(id)].At = packets.Vec3{}
		g.Steer(id, steer)
		g.Step()
		g.Steer(id, packets.Steer{})
		g.Step()

		p := g.Players[g.place(id)]
		x, z := float64(steer.X), float64(steer.Z)
		assert.Equal(t, yaw, p.Yaw)
		assert.InDelta(t, humanStride*x/math.Hypot(x, z), p.At.X, 1e-6, "yaw %v", yaw)
		assert.InDelta(t, humanStride*z/math.Hypot(x, z), p.At.Z, 1e-6, "yaw %v", yaw)
	}
}

func TestAHumanStaysInsideTheWallsUntilLeaving(t *testing.T) {
	g := NewGame(1)
	id := join(t, g)
	g.Steer(id, packets.Steer{X: -1, Z: 1})
	for range 30_000 {
		g.Step()
	}
	require.GreaterOrEqual(t, g.place(id), 0)
	assert.Equal(t, packets.Vec3{X: -edge, Z: edge}, g.Players[g.place(id)].At)
	g.Leave(id)
	assert.Equal(t, -1, g.place(id))
	assert.Empty(t, g.humans)
}

func TestBotsMakeRoomButHumansDoNot(t *testing.T) {
	g := NewGame(1)
	var last uint16
	for range maxPlayers {
		last = join(t, g)
		require.Len(t, g.Players, maxPlayers)
	}
	_, ok := g.Join()
	assert.False(t, ok)
	g.Leave(last)
	join(t, g)
}

func TestAnIDInUseIsNotGivenAgain(t *testing.T) {
	g := NewGame(1)
	stays := join(t, g)
	g.lastID = stays - 1
	assert.NotEqual(t, stays, join(t, g))
}
