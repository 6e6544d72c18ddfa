package shardtest

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A Clock moves only when it is told to.
type Clock struct {
	mu     sync.Mutex
	now    time.Time
	timers []*timer // by time
	armed  chan struct{}
}

type timer struct {
	at   time.Time
	fire func()
}

// NewClock returns a clock that stands still.
func NewClock() *Clock {
	return &Clock{now: time.Date(1997, time.September, 24, 0, 0, 0, 0, time.UTC), armed: make(chan struct{}, 1)}
}

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// AfterFunc calls f when the clock has moved on by d.
func (c *Clock) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &timer{c.now.Add(d), f}
	i, _ := slices.BinarySearchFunc(c.timers, t.at, func(t *timer, at time.Time) int { return t.at.Compare(at) })
	c.timers = slices.Insert(c.timers, i, t)
	select {
	case c.armed <- struct{}{}:
	default:
	}
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		before := len(c.timers)
		c.timers = slices.DeleteFunc(c.timers, func(other *timer) bool { return other == t })
		return len(c.timers) < before
	}
}

// Advance moves the clock on by d, firing timers on the way.
func (c *Clock) Advance(d time.Duration) {
	end := c.Now().Add(d)
	for c.fireBy(end) {
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = end
}

func (c *Clock) fireBy(limit time.Time) bool {
	c.mu.Lock()
	if len(c.timers) == 0 || c.timers[0].at.After(limit) {
		c.mu.Unlock()
		return false
	}
	t := c.timers[0]
	c.timers, c.now = c.timers[1:], t.at
	c.mu.Unlock()
	t.fire()
	return true
}

// FireNext jumps to the next timer, if that is due within the horizon.
func (c *Clock) FireNext(horizon time.Duration) { c.fireBy(c.Now().Add(horizon)) }

// Await waits until a timer is due within the horizon. In a loop with FireNext, it lets time pass
// only while something sleeps, however slow the machine. It returns false if ctx ends first.
func (c *Clock) Await(ctx context.Context, horizon time.Duration) bool {
	for ctx.Err() == nil {
		c.mu.Lock()
		due := len(c.timers) > 0 && c.timers[0].at.Sub(c.now) <= horizon
		c.mu.Unlock()
		if due {
			return true
		}
		select {
		case <-c.armed:
		case <-ctx.Done():
		}
	}
	return false
}
