package runtime_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func (g *game) fireNextTimer() {
	require.True(g, g.clock.Await(g.Context(), 30*time.Second))
	g.clock.FireNext(30 * time.Second)
}

// runUntilTheEnd moves the clock whenever the client sleeps, and returns how the connection ended.
func (g *game) runUntilTheEnd() error {
	ctx, cancel := context.WithCancelCause(g.Context())
	go func() { cancel(g.client.Wait(ctx)) }()
	for g.clock.Await(ctx, time.Minute) {
		g.clock.FireNext(time.Minute)
	}
	return context.Cause(ctx)
}

func TestSilenceEndsAConnection(t *testing.T) {
	for set, want := range map[time.Duration]time.Duration{0: 15 * time.Second, 10 * time.Minute: 10 * time.Minute} {
		t.Run(want.String(), func(t *testing.T) {
			t.Parallel()
			g := newGame(t, shardtest.Config{}, func(c *runtime.Config) { c.Silence = set })
			require.NoError(t, g.client.Login(t.Context()))
			echoes := make(chan *uo.Ping, 64)
			runtime.Subscribe(g.client, func(p *uo.Ping) { echoes <- p })
			for range 30 {
				g.fireNextTimer()
				assert.Zero(t, (<-echoes).Sequence)
			}
			require.NoError(t, g.client.State().Err, "a shard that answers pings is not silent")

			start := g.clock.Now()
			g.shard.Do(func(*shardtest.World) { // the shard is frozen meanwhile
				err := g.runUntilTheEnd()
				assert.ErrorIs(t, err, runtime.ErrSilent)
				assert.ErrorContains(t, err, want.String())
			})
			assert.GreaterOrEqual(t, g.clock.Now().Sub(start), want)
		})
	}
}

func TestAJumpOfTheClockIsNotTheShardsSilence(t *testing.T) {
	t.Parallel()
	g := loggedIn(t)
	g.shard.Do(func(*shardtest.World) {
		require.True(t, g.clock.Await(t.Context(), time.Minute))
		g.clock.Advance(time.Hour)
	})
	g.settle()
	assert.NoError(t, g.client.State().Err)
}

func TestASlowHandlerIsNotTheShardsSilence(t *testing.T) {
	t.Parallel()
	g := newGame(t, shardtest.Config{}, nil)
	runtime.Subscribe(g.client, func(*uo.CharacterList) { // the login waits for it
		for range 20 {
			g.fireNextTimer()
		}
	})
	require.NoError(t, g.client.Login(t.Context()))
	assert.Len(t, g.forms(), 2)
}
