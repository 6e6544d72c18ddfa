package pathfinder

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// A Walker moves the player of one client. It follows one route at a time: a new move replaces the one
// in progress, whoever started that. It is safe for concurrent use.
//
// A move runs on its caller's goroutine, callbacks included, and returns nil once the shard has
// confirmed a position in the goal. Otherwise it returns a [*MoveError]. Ending its context stops that
// move and no other. Steps that have been sent are never taken back.
//
// It differs from the MoveXY command of the ClassicUO-BadNewbie client in these ways:
//
//   - A move succeeds only once the shard has confirmed the last step. A context that has ended is
//     always an error.
//   - A player who is at the goal already succeeds at once, whatever the stamina and MaxDistance.
//   - It goes around mobiles once one has blocked it, and avoids a step that was denied twice, unless
//     that leaves no route.
//   - It remembers obstacles that have left the view, so it cannot go in circles.
//   - It takes no diagonal step past a door, which a shard would deny.
//   - It leaves out nodes that cannot lie on a cheaper route, so MaxNodes reaches further.
type Walker struct {
	client      *runtime.Client
	terrain     *Terrain
	unsubscribe func()
	shardMoves  sync.WaitGroup

	mu           sync.Mutex
	settings     Settings
	badLocations map[image.Point]bool
	badObjects   map[badObject]uint8 // to the radius
	pads         map[pad]bool
	beforePads   map[pad]bool // the last places before teleports
	onShardMove  func(Goal, error)
	current      *trip // each trip is a generation: only the current one may step
	closed       bool
}

// NewWalker returns a walker with [DefaultSettings]. Until it is closed, it also obeys the shard's
// requests to walk to a place (packet 0x38) or to take a step (0x97). The client may log in later.
// Give a client one walker at a time: two would both obey the shard.
func NewWalker(client *runtime.Client, terrain *Terrain) *Walker {
	w := &Walker{
		client: client, terrain: terrain, settings: DefaultSettings(),
		badLocations: map[image.Point]bool{}, badObjects: map[badObject]uint8{},
		pads: map[pad]bool{}, beforePads: map[pad]bool{},
	}
	w.unsubscribe = runtime.Subscribe(client, func(p uo.Packet) {
		switch p := p.(type) {
		case *uo.Pathfind:
			w.obeyPathfind(p)
		case *uo.ForceWalk:
			w.obeyForceWalk(p)
		}
	})
	return w
}

// Settings returns the settings for the next move.
func (w *Walker) Settings() Settings {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.settings
}

// SetSettings changes the settings for the moves that start afterwards.
func (w *Walker) SetSettings(s Settings) { w.locked(func() { w.settings = s }) }

// SetBadLocation bans a tile, at every height and on every facet, for the moves that start afterwards.
func (w *Walker) SetBadLocation(x, y int) {
	w.locked(func() { w.badLocations[image.Pt(x, y)] = true })
}

// ClearBadLocations lifts the bans of SetBadLocation for the moves that start afterwards.
func (w *Walker) ClearBadLocations() { w.locked(func() { clear(w.badLocations) }) }

// SetBadObject bans the square of a radius around each item with a graphic and a hue, either of which
// may be [Any]. A move that starts afterwards avoids the items that are in view at its start, where they then lie.
func (w *Walker) SetBadObject(graphic, hue uint16, radius uint8) {
	w.locked(func() { w.badObjects[badObject{graphic, hue}] = radius })
}

// ClearBadObjects lifts the bans of SetBadObject for the moves that start afterwards.
func (w *Walker) ClearBadObjects() { w.locked(func() { clear(w.badObjects) }) }

// OnShardMove sets a function that gets the outcome of each move that the shard asks for.
// It runs on a goroutine of the walker's, and must not call Close.
func (w *Walker) OnShardMove(report func(goal Goal, err error)) {
	w.locked(func() { w.onShardMove = report })
}

// OpenIndex is [Terrain.OpenIndex] for the walker's settings, the facet and the mode that the player
// has now, and the map files that the shard asks for. Call it after the login. With [AutoFamily], it takes
// an index of the shard's family or of the client's rules.
func (w *Walker) OpenIndex(path string) error {
	state, settings := w.client.State(), w.Settings()
	if state.Err != nil {
		return state.Err
	}
	_, err := w.terrainFor(&state.Player).openIndex(path, settings.choice(&state))
	return err
}

// Family returns the family by which the next move would plan. Call it after the login.
//
// That is the one in the settings, or for [AutoFamily] the shard's. It is [ClientRules] in place of the
// shard's on POL, with a corner setting, and on Sphere when the only index is of the client's rules.
func (w *Walker) Family() Family {
	state, settings := w.client.State(), w.Settings()
	family, _ := w.terrainFor(&state.Player).settle(settings.choice(&state), settings.Exact)
	return family
}

// MapSize returns the width and the height in tiles that the walker takes the player's facet to have.
// Call it after the login.
func (w *Walker) MapSize() (width, height int, err error) {
	state := w.client.State()
	if state.Err != nil {
		return 0, 0, state.Err
	}
	return w.terrainFor(&state.Player).grid.Size(state.Player.Facet)
}

func (w *Walker) terrainFor(p *runtime.Player) *Terrain {
	return w.terrain.forShard(p.Facet, w.client.Maps())
}

func (w *Walker) locked(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

// MoveXY walks to within accuracy tiles of x, y, at any height. Its arguments are those of the script
// command; optimized is normally true (see Move.Unoptimized). [Walker.Move] has more options.
func (w *Walker) MoveXY(ctx context.Context, x, y int, optimized bool, accuracy int, running bool) error {
	return w.Move(ctx, Move{Goal: Goal{X: x, Y: y, Accuracy: accuracy}, Unoptimized: !optimized, Running: running})
}

// MoveXYZ walks to within accuracy tiles of x, y, and within accuracyZ of the height z.
func (w *Walker) MoveXYZ(ctx context.Context, x, y int, z int8, accuracy, accuracyZ int, running bool) error {
	return w.Move(ctx, Move{Goal: Goal{X: x, Y: y, Accuracy: accuracy, HasZ: true, Z: z, AccuracyZ: accuracyZ}, Running: running})
}

// Move walks to a goal. A move that is refused at the start, or finds the player there already,
// leaves the move in progress alone.
func (w *Walker) Move(ctx context.Context, m Move) error {
	t, err := w.begin(ctx, m)
	if t != nil {
		err = t.run()
	}
	return w.explain(m.Goal, err)
}

func (w *Walker) explain(goal Goal, err error) error {
	if err == nil {
		return nil
	}
	failure := &MoveError{Goal: goal, At: w.client.State().Player.Position, Err: err}
	if blocked := (*blockerError)(nil); errors.As(err, &blocked) {
		failure.Blocker = &blocked.mobile
	}
	return failure
}

// begin makes a move the current one. It returns no trip if there is nothing to do.
func (w *Walker) begin(ctx context.Context, m Move) (*trip, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if uint(m.Goal.X) >= world.MaxSize || uint(m.Goal.Y) >= world.MaxSize {
		return nil, fmt.Errorf("the goal is %w", ErrOutsideMap)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, ErrStopped
	}
	state := w.client.State()
	t := newTrip(w, m, &state)
	if t.arrived(&state) {
		return nil, nil
	}
	if err := t.checkPlayer(&state); err != nil {
		return nil, err
	}

	t.banned = w.bans()
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	w.stop(ErrReplaced)
	w.current = t
	return t, nil
}

// bans takes the snapshot that a trip keeps to its end. The caller holds the lock.
func (w *Walker) bans() (banned []image.Rectangle) {
	for at := range w.badLocations {
		banned = append(banned, grid.TileAt(Point{X: at.X, Y: at.Y}))
	}
	for _, item := range w.client.Items() {
		for bad, radius := range w.badObjects {
			if !item.Multi && bad.matches(item.Graphic, item.Hue) {
				banned = append(banned, grid.TileAt(item.Position).Inset(-int(radius)))
			}
		}
	}
	return banned
}

// Stop ends the move in progress, if any, with [ErrStopped]. No step of it is sent after Stop returns.
func (w *Walker) Stop() { w.locked(func() { w.stop(ErrStopped) }) }

func (w *Walker) stop(cause error) {
	if w.current != nil {
		w.current.cancel(cause)
		w.current = nil
	}
}

// Close stops the walker for good: the move in progress and any later one end with [ErrStopped].
// It leaves the client connected.
func (w *Walker) Close() {
	w.unsubscribe()
	w.locked(func() {
		w.closed = true
		w.stop(ErrStopped)
	})
	w.shardMoves.Wait()
}

// playerRules returns the rules that follow from the player's own state.
func playerRules(p *runtime.Player) Rules {
	const gameMasterBody, seaHorseGraphic = 0x03DB, 0x3EB3
	rules := Rules{Facet: p.Facet, GameMaster: p.Body == gameMasterBody}
	switch {
	case p.Dead || rules.GameMaster:
		rules.Mode = Dead
	case p.Flying:
		rules.Mode = Flying
	case p.Mount == seaHorseGraphic:
		rules.Mode = SeaHorse
	}
	return rules
}
