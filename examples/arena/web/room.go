package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

const ticksPerSecond = 30

// room is the game and the pages that play it. Any goroutine may call its methods, and none waits for the network.
type room struct {
	timeout time.Duration

	mu      sync.Mutex
	game    *world.Game
	history world.History
	pages   map[*page]bool
}

type page struct {
	playerID uint16
	baseline world.Baseline
	// next holds the newest world until it is sent. A slow page misses worlds, and no queue grows.
	next chan []byte
}

func newRoom(game *world.Game, timeout time.Duration) *room {
	return &room{timeout: timeout, game: game, pages: map[*page]bool{}}
}

func (r *room) play(ctx context.Context) error {
	ticker := time.NewTicker(time.Second / ticksPerSecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
			if err := r.tick(); err != nil {
				return err
			}
		}
	}
}

func (r *room) tick() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pages) == 0 {
		return nil // the game waits for someone to watch
	}
	r.game.Step()
	if err := r.history.Record(r.game.Players); err != nil {
		return err
	}
	for p := range r.pages {
		packet, err := r.history.Packet(p.baseline)
		if err != nil {
			return err
		}
		select {
		case <-p.next: // it was not sent in time
		default:
		}
		p.next <- slices.Clone(packet)
	}
	return nil
}

// join returns nil if other pages have every place.
func (r *room) join() *page {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, ok := r.game.Join()
	if !ok {
		return nil
	}
	p := &page{playerID: id, next: make(chan []byte, 1)}
	r.pages[p] = true
	return p
}

func (r *room) leave(p *page) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.pages, p)
	r.game.Leave(p.playerID)
}

func (r *room) steer(p *page, steer packets.Steer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.game.Steer(p.playerID, steer)
}

// acknowledge reports whether the tick is a recent one, and newer than the page's last.
func (r *room) acknowledge(p *page, tick uint16) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := p.baseline
	r.history.Acknowledge(&p.baseline, tick)
	return p.baseline != before
}
