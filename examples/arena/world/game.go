// Package world is a game, and the packets that keep a client's copy of it up to date. It knows no transport.
package world

import (
	"math"
	"math/rand/v2"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

const (
	maxPlayers = 64
	edge       = 100 // metres from the middle to a wall
	stride     = 0.2 // metres in a tick
)

// Game stands in for yours. Its players are bots, and the same seed gives the same game.
type Game struct {
	Players []packets.Player

	random *rand.Rand
	lastID uint16
}

// NewGame returns a full arena.
func NewGame(seed uint64) *Game {
	g := &Game{random: rand.New(rand.NewPCG(seed, 0))}
	for range maxPlayers {
		g.join()
	}
	return g
}

// Step plays one tick. A quarter of the players walk, and now and then one is hurt, leaves or joins.
func (g *Game) Step() {
	for i := range g.Players {
		p := &g.Players[i]
		if p.ID%4 == 0 {
			g.walk(p)
		}
		if g.oneIn(200) {
			p.Health -= min(p.Health, 10)
		}
	}
	if len(g.Players) > 0 && g.oneIn(40) {
		g.leave(g.random.IntN(len(g.Players)))
	}
	if len(g.Players) < maxPlayers && g.oneIn(20) {
		g.join()
	}
}

func (g *Game) walk(p *packets.Player) {
	if g.oneIn(10) {
		p.Yaw = float32(g.random.IntN(360))
	}
	sin, cos := math.Sincos(float64(p.Yaw) * math.Pi / 180)
	p.At.X = min(max(p.At.X+float32(stride*sin), -edge), edge)
	p.At.Z = min(max(p.At.Z+float32(stride*cos), -edge), edge)
}

func (g *Game) join() {
	g.lastID++
	team := packets.TeamRed
	if g.oneIn(2) {
		team = packets.TeamBlue
	}
	at := packets.Vec3{X: edge * (2*g.random.Float32() - 1), Z: edge * (2*g.random.Float32() - 1)}
	g.Players = append(g.Players, packets.Player{ID: g.lastID, At: at, Health: 100, Team: team})
}

// leave fills the gap with the last player. Changes go by place in the list, so shifting the rest would change them all.
func (g *Game) leave(i int) {
	last := len(g.Players) - 1
	g.Players[i] = g.Players[last]
	g.Players = g.Players[:last]
}

func (g *Game) oneIn(n int) bool { return g.random.IntN(n) == 0 }
