package runtime

import (
	"fmt"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	maxPendingSteps = 5
	maxFastWalkKeys = 6
	turnDelay       = 80 * time.Millisecond
	fencePing       = 255 // a sequence that no other ping has
	teleportHeight  = 16
	fastTurnDelay   = 45 * time.Millisecond
)

// Pace is how long a step takes. A shard can change it with Orion's ChangePlayerWalkSpeed.
// By default a walking step takes 400 ms and a running one 200 ms, or half that when mounted or flying.
// A turn takes 80 ms, or 45 ms with fast rotation.
type Pace struct {
	Walk, Run               time.Duration
	MountedWalk, MountedRun time.Duration
}

var defaultPace = Pace{400 * time.Millisecond, 200 * time.Millisecond, 200 * time.Millisecond, 100 * time.Millisecond}

// A Step is a request to move one tile. If the player will not be facing that way, it only turns.
type Step struct {
	From      Point // must be Steps.End, so that a step planned before a correction is never sent
	Direction uo.Direction
	Z         int8 // the height at which it ends; the shard does not say

	Running      bool // it walks all the same if the player cannot run
	FastRotation bool // shorten the pause after a turn, if the shard allows it
}

// Steps is the state of the step queue.
type Steps struct {
	// End and Facing are where the player will be once every step sent has been accepted.
	End    Point
	Facing uo.Direction

	Pending int       // how many requests the shard has yet to answer
	Open    bool      // the queue has room, and the position is not in doubt
	Next    time.Time // the earliest time for the next step

	// These only grow, so comparing two snapshots shows what happened between them.
	Answers     int // accepted and denied requests
	Moves       int // changes of the confirmed position, by any means
	Corrections int // times that the shard denied or dropped a step, or moved the player
	Denials     int // denied steps, not counting those that were sent behind them
	Teleports   int // times that the shard put the player somewhere else than on a neighbouring tile

	Denied   Step     // the latest step that Denials counts
	Teleport Teleport // the latest that Teleports counts
}

// A Teleport says where the player was when the shard took it away.
type Teleport struct {
	Facet   uo.Facet
	From    Point // the last position that the shard had confirmed
	Entered Point // the end of the step that it had yet to answer, or else From
}

type pendingStep struct {
	Step
	to       Point
	sequence uint8
}

type stepCounts struct{ answers, moves, corrections, denials, teleports int }

// A stepQueue matches the shard's answers to the steps sent.
type stepQueue struct {
	pending  []pendingStep
	sequence uint8
	next     time.Time
	keys     []uint32

	// stale counts the requests that were in flight at a reset. Each may still get a denial, which would
	// reset the sequence under any new step, so none is sent until they are in. POL and Sphere leave some
	// unanswered, so a ping follows them as a fence: what has no answer by its echo will get none.
	stale      int
	needsFence bool
	fences     int  // not yet echoed
	lost       bool // the shard accepted a step that is not in the queue
	resyncing  bool

	counts   stepCounts
	denied   Step
	teleport Teleport
	facet    uo.Facet // at the last correction
}

// Step sends a step or a turn at once, without waiting for the answer. It returns [ErrNotReady]
// unless [Steps] is Open, its Next time has come and it ends at step.From.
//
// The client numbers the steps, spends fast-walk keys, and keeps at most five unanswered. A living
// player with a stamina of 1 or less walks in place of running.
func (c *Client) Step(step Step) error {
	if step.Direction > uo.DirectionNorthWest {
		return fmt.Errorf("unknown direction %d", step.Direction)
	}
	now := c.config.Clock.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.offline(); err != nil {
		return err
	}
	if steps := c.world.steps(); !steps.Open || now.Before(steps.Next) || step.From != steps.End {
		return ErrNotReady
	}
	c.post(c.world.step(step, now))
	c.notify()
	return nil
}

// Resync asks the shard for the player's position and surroundings. No step is taken until they come.
func (c *Client) Resync() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.offline(); err != nil {
		return err
	}
	c.world.queue.resyncing = true
	c.post(&uo.Resync{})
	c.notify()
	return nil
}

// startResync reports whether a Resync has to be sent, or one is under way already.
func (q *stepQueue) startResync() bool {
	first := !q.resyncing
	q.resyncing = true
	return first
}

func (w *world) steps() Steps {
	q := &w.queue
	s := Steps{
		End: w.player.Position, Facing: w.player.Facing, Next: q.next,
		Pending: len(q.pending) + q.stale, Open: len(q.pending) < maxPendingSteps && q.stale == 0 && !q.resyncing,
		Answers: q.counts.answers, Moves: q.counts.moves, Corrections: q.counts.corrections,
		Denials: q.counts.denials, Denied: q.denied, Teleports: q.counts.teleports, Teleport: q.teleport,
	}
	if n := len(q.pending); n > 0 {
		s.End, s.Facing = q.pending[n-1].to, q.pending[n-1].Direction
	}
	if q.resyncing {
		s.Pending++
	}
	return s
}

// step queues a step and returns its packet.
func (w *world) step(step Step, now time.Time) *uo.Walk {
	q := &w.queue
	step.Running = step.Running && w.player.canRun()
	to, delay := step.From, turnDelay
	if step.Direction == w.steps().Facing {
		to, delay = step.From.Next(step.Direction), w.stepDelay(step.Running)
		to.Z = step.Z
	} else if step.FastRotation && w.allowed.FastRotation {
		delay = fastTurnDelay
	}

	walk := &uo.Walk{Direction: step.Direction, Running: step.Running, Sequence: q.sequence}
	if len(q.keys) > 0 {
		walk.FastWalkKey, q.keys = q.keys[0], q.keys[1:]
	}
	q.pending = append(q.pending, pendingStep{step, to, q.sequence})
	q.sequence = q.sequence%255 + 1 // 0 only follows a reset
	q.next = now.Add(delay)
	return walk
}

func (p *Player) canRun() bool {
	exhausted := !p.Dead && p.MaxStamina > 0 && p.Stamina <= 1
	return !exhausted && p.Speed != uo.SpeedModeWalkOnly && p.Speed != uo.SpeedModeMountedWalkOnly
}

func (w *world) stepDelay(running bool) time.Duration {
	p := &w.player
	switch fast := p.Mount != 0 || p.Flying || p.Speed == uo.SpeedModeMounted || p.Speed == uo.SpeedModeMountedWalkOnly; {
	case fast && running:
		return w.pace.MountedRun
	case fast:
		return w.pace.MountedWalk
	case running:
		return w.pace.Run
	}
	return w.pace.Walk
}

func (w *world) applyToSteps(p Packet) {
	q := &w.queue
	switch p := p.(type) {
	case *uo.WalkAccepted:
		q.counts.answers++
		if len(q.pending) == 0 || q.pending[0].sequence != p.Sequence {
			q.lost = true
			return
		}
		w.movePlayer(q.pending[0].to, q.pending[0].Direction)
		q.pending = slices.Delete(q.pending, 0, 1)
	case *uo.WalkDenied:
		q.counts.answers++
		teleported := w.noteTeleport(pointAt(p.X, p.Y, p.Z))
		if !teleported && len(q.pending) > 0 {
			q.counts.denials++
			q.denied = q.pending[0].Step
		}
		w.correct(pointAt(p.X, p.Y, p.Z), p.Direction)
		q.stale = max(q.stale-1, 0)
	case *uo.PlayerUpdate:
		if p.Serial != w.player.Serial {
			return
		}
		w.noteTeleport(pointAt(p.X, p.Y, p.Z))
		w.correct(pointAt(p.X, p.Y, p.Z), p.Direction)
		// The shard answers in order, so whatever went before a Resync will get no answer now.
		if q.resyncing {
			q.stale, q.lost, q.resyncing = 0, false, false
		}
	case *uo.Ping:
		if p.Sequence == fencePing && q.fences > 0 {
			q.fences--
			if q.fences == 0 {
				q.stale = 0
			}
		}
	case *uo.FastWalkKeys:
		q.keys = slices.Clone(p.Keys)
	case *uo.AddFastWalkKey:
		if len(q.keys) < maxFastWalkKeys {
			q.keys = append(q.keys, p.Key)
		}
	}
}

// noteTeleport reports whether a correction is a teleport. The answer to a Resync may be anywhere.
func (w *world) noteTeleport(to Point) bool {
	q, from := &w.queue, w.player.Position
	rise := int(to.Z) - int(from.Z)
	if q.resyncing || w.player.Facet == q.facet && from.Distance(to) <= 1 && max(rise, -rise) < teleportHeight {
		return false
	}
	q.counts.teleports++
	q.teleport = Teleport{Facet: q.facet, From: from, Entered: from}
	if len(q.pending) > 0 {
		q.teleport.Entered = q.pending[0].to
	}
	return true
}

// fence returns the ping that must follow a correction, or nil.
func (q *stepQueue) fence() Packet {
	needed := q.needsFence && q.stale > 0
	q.needsFence = false
	if !needed {
		return nil
	}
	q.fences++
	return &uo.Ping{Sequence: fencePing}
}

// correct takes the shard's word for the player's position, and resets the sequence.
func (w *world) correct(at Point, facing uo.Direction) {
	q := &w.queue
	if len(q.pending) > 0 || at != w.player.Position {
		q.counts.corrections++
	}
	q.stale, q.needsFence, q.facet = q.stale+len(q.pending), len(q.pending) > 0, w.player.Facet
	q.pending, q.sequence = q.pending[:0], 0
	w.movePlayer(at, facing)
}

// shift moves the pending steps along with a player who is carried.
func (q *stepQueue) shift(from, to Point) {
	for i := range q.pending {
		p := &q.pending[i].to
		p.X, p.Y, p.Z = p.X+to.X-from.X, p.Y+to.Y-from.Y, p.Z+to.Z-from.Z
	}
}
