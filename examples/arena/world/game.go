// Package world is a game, and the packets that keep a client's copy of it up to date. It knows no transport.
package world

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

const (
	maxPlayers  = 64
	edge        = 100 // metres from the middle to a wall
	botStride   = 0.2 // metres in a tick
	humanStride = 0.8
)

// Game stands in for yours. Its players are bots until humans join, and the same seed gives the same bots.
type Game struct {
	Players []packets.Player

	random *rand.Rand
	lastID uint16
	humans map[uint16]packets.Steer // by player
}

// NewGame returns a full arena.
func NewGame(seed uint64) *Game {
	g := &Game{random: rand.New(rand.NewPCG(seed, 0)), humans: map[uint16]packets.Steer{}}
	for range maxPlayers {
		g.add()
	}
	return g
}

// Step plays one tick. A quarter of the bots walk, and now and then one is hurt, leaves or joins.
func (g *Game) Step() {
	for i := range g.Players {
		p := &g.Players[i]
		if steer, human := g.humans[p.ID]; human {
			obey(p, steer)
			continue
		}
		if p.ID%4 == 0 {
			g.wander(p)
		}
		if g.oneIn(200) {
			p.Health -= min(p.Health, 10)
		}
	}
	if len(g.Players) > 0 && g.oneIn(40) {
		if i := g.random.IntN(len(g.Players)); g.isBot(g.Players[i]) {
			g.remove(i)
		}
	}
	if len(g.Players) < maxPlayers && g.oneIn(20) {
		g.add()
	}
}

// Join adds a human's player, for whom a bot makes room. It fails if humans have every place.
func (g *Game) Join() (id uint16, ok bool) {
	if len(g.Players) == maxPlayers {
		bot := slices.IndexFunc(g.Players, g.isBot)
		if bot < 0 {
			return 0, false
		}
		g.remove(bot)
	}
	id = g.add()
	g.humans[id] = packets.Steer{}
	return id, true
}

// Steer sets which way a player that joined walks, until the next call.
func (g *Game) Steer(id uint16, steer packets.Steer) { g.humans[id] = steer }

// Leave removes a player that joined.
func (g *Game) Leave(id uint16) {
	delete(g.humans, id)
	g.remove(g.place(id))
}

func obey(p *packets.Player, steer packets.Steer) {
	if steer != (packets.Steer{}) {
		degrees := math.Atan2(float64(steer.X), float64(steer.Z)) * 180 / math.Pi
		p.Yaw = float32(math.Mod(math.Round(degrees)+360, 360))
		walk(p, humanStride)
	}
}

func (g *Game) wander(p *packets.Player) {
	if g.oneIn(10) {
		p.Yaw = float32(g.random.IntN(360))
	}
	walk(p, botStride)
}

func walk(p *packets.Player, stride float64) {
	sin, cos := math.Sincos(float64(p.Yaw) * math.Pi / 180)
	p.At.X = min(max(p.At.X+float32(stride*sin), -edge), edge)
	p.At.Z = min(max(p.At.Z+float32(stride*cos), -edge), edge)
}

func (g *Game) add() (id uint16) {
	g.lastID++
	for g.place(g.lastID) >= 0 { // ids wrap, and a human may stay that long
		g.lastID++
	}
	team := packets.TeamRed
	if g.oneIn(2) {
		team = packets.TeamBlue
	}
	at := packets.Vec3{X: edge * (2*g.random.Float32() - 1), Z: edge * (2*g.random.Float32() - 1)}
	g.Players = append(g.Players, packets.Player{ID: g.lastID, At: at, Health: 100, Team: team})
	return g.lastID
}

// remove fills the gap with the last player. Changes go by place in the list, so shifting the rest would change them all.
func (g *Game) remove(i int) {
	last := len(g.Players) - 1
	g.Players[i] = g.Players[last]
	g.Players = g.Players[:last]
}

// place returns where a player is in the list, or -1.
func (g *Game) place(id uint16) int {
	return slices.IndexFunc(g.Players, func(p packets.Player) bool { return p.ID == id })
}

func (g *Game) isBot(p packets.Player) bool {
	_, human := g.humans[p.ID]
	return !human
}

func (g *Game) oneIn(n int) bool { return g.random.IntN(n) == 0 }
