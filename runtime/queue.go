package runtime

import (
	"context"
	"sync"
	"time"
)

// entryWeight is about what an entry costs besides its bytes, so that tiny ones count too.
const entryWeight = 64

// A queue passes work to one goroutine, in batches. Adding never waits; one producer can hold itself
// back with awaitBelow.
type queue[T any] struct {
	mu      sync.Mutex
	entries []T
	weight  int // in bytes, of the entries and of the batch that is being worked on
	taken   int // the batch's part of it
	emptied int // how often the weight has fallen to zero

	filled, drained chan struct{}
}

func newQueue[T any]() *queue[T] {
	return &queue[T]{filled: make(chan struct{}, 1), drained: make(chan struct{}, 1)}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (q *queue[T]) put(entry T, size int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.entries = append(q.entries, entry)
	q.weight += size + entryWeight
	signal(q.filled)
}

// take waits for entries and returns them all, or none if there are none and stop is closed.
func (q *queue[T]) take(stop <-chan struct{}) []T {
	for stopped := false; ; {
		q.mu.Lock()
		batch := q.entries
		q.entries, q.taken = nil, q.weight
		q.mu.Unlock()
		if len(batch) > 0 || stopped {
			return batch
		}
		select {
		case <-q.filled:
		case <-stop:
			stopped = true
		}
	}
}

// done says that the last batch has been dealt with.
func (q *queue[T]) done() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.weight -= q.taken
	if q.weight == 0 {
		q.emptied++
	}
	signal(q.drained)
}

func (q *queue[T]) catchUps() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.emptied
}

func (q *queue[T]) below(limit int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.weight < limit
}

// awaitBelow reports whether the weight fell below limit before ctx ended or the timeout came.
func (q *queue[T]) awaitBelow(ctx context.Context, limit int, timeout <-chan time.Time) bool {
	for !q.below(limit) {
		select {
		case <-q.drained:
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}
