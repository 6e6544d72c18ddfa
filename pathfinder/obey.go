package pathfinder

import (
	"context"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// runDistance is how far away a shard's goal must be for the walker to run, as the game client does.
const runDistance = 15

// obeyPathfind begins the move at once, so that requests replace each other in the order of their packets.
func (w *Walker) obeyPathfind(p *uo.Pathfind) {
	player, to := w.client.State().Player, Point{X: int(p.X), Y: int(p.Y), Z: world.ClampZ(int(p.Z))}
	goal := Goal{X: to.X, Y: to.Y, Z: to.Z, AccuracyZ: grid.Headroom - 1}
	// Shards are loose about Z, so it counts only if it picks out a storey. The search reports a bad map.
	heights, _ := w.terrainFor(&player).Heights(playerRules(&player), to.X, to.Y)
	goal.HasZ = slices.ContainsFunc(heights, func(z int8) bool { return grid.Gap(z, to.Z) <= goal.AccuracyZ })

	w.mu.Lock()
	closed, report := w.closed, w.onShardMove
	if !closed {
		w.shardMoves.Add(1)
	}
	w.mu.Unlock()
	if closed {
		return
	}
	t, err := w.begin(context.Background(), Move{Goal: goal, Running: player.Position.Distance(to) >= runDistance})
	go func() {
		defer w.shardMoves.Done()
		if t != nil {
			err = t.run()
		}
		if report != nil {
			report(goal, w.explain(goal, err))
		}
	}()
}

// obeyForceWalk drops a request that is blocked or comes too early, as the game client does.
func (w *Walker) obeyForceWalk(p *uo.ForceWalk) {
	state := w.client.State()
	step := runtime.Step{From: state.Steps.End, Direction: p.Direction, Running: p.Running}
	if p.Direction == state.Steps.Facing {
		rules := playerRules(&state.Player)
		rules.Items = w.client.Items()
		landing, ok, _ := w.terrainFor(&state.Player).CanWalk(rules, step.From, p.Direction)
		if !ok {
			return
		}
		step.Direction, step.Z = landing.Direction, landing.To.Z
	}
	_ = w.client.Step(step)
}
