package runtime_test

import (
	"context"
	"io"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// echoNames makes the shard answer each NameRequest, after a name that nobody asked for.
func (g *game) echoNames() {
	g.shard.Do(func(w *shardtest.World) {
		w.OnPacket = func(p uo.Packet) {
			if p, ok := p.(*uo.NameRequest); ok {
				w.Send(&uo.MobileName{Name: "nobody"}, &uo.MobileName{Serial: p.Serial, Name: "somebody"})
			}
		}
	})
}

func (g *game) askName(ctx context.Context, serial uint32) (*uo.MobileName, error) {
	return runtime.Request(ctx, g.client, &uo.NameRequest{Serial: serial}, func(p *uo.MobileName) bool { return p.Serial == serial })
}

func TestEachRequestGetsItsOwnAnswer(t *testing.T) {
	g := loggedIn(t)
	g.echoNames()
	var wg sync.WaitGroup
	for i := range uint32(300) {
		wg.Add(1)
		go func() {
			defer wg.Done()
			answer, err := g.askName(t.Context(), i+1)
			assert.NoError(t, err)
			assert.Equal(t, &uo.MobileName{Serial: i + 1, Name: "somebody"}, answer)
		}()
	}
	wg.Wait()

	first, err := runtime.Request[*uo.MobileName](t.Context(), g.client, &uo.NameRequest{Serial: 1}, nil)
	require.NoError(t, err)
	assert.Equal(t, "nobody", first.Name)
}

func TestARequestEndsWithItsContextOrTheConnection(t *testing.T) {
	g := loggedIn(t)
	ctx, cancel := context.WithCancel(t.Context())
	g.shard.Do(func(w *shardtest.World) { w.OnPacket = func(uo.Packet) { cancel() } })
	_, err := g.askName(ctx, 1)
	assert.ErrorIs(t, err, context.Canceled)

	g.shard.Do(func(w *shardtest.World) { w.OnPacket = func(uo.Packet) { w.Drop() } })
	_, err = g.askName(t.Context(), 1)
	assert.ErrorIs(t, err, runtime.ErrDisconnected)
}

func TestAHandlerMayMakeARequest(t *testing.T) {
	g := loggedIn(t)
	g.echoNames()
	answered := make(chan error, 1)
	runtime.Subscribe(g.client, func(p *uo.AttackTarget) {
		_, err := g.askName(t.Context(), p.Serial)
		answered <- err
	})
	g.send(&uo.AttackTarget{Serial: 9})
	assert.NoError(t, <-answered)
}

func (g *game) awaitState(holds func(runtime.State) bool) {
	for state := g.client.State(); !holds(state); state = g.client.State() {
		<-state.Changed
	}
}

func TestTheStateGoesOnWhileAHandlerBlocks(t *testing.T) {
	g := loggedIn(t)
	release := make(chan struct{})
	var seen []uint16
	runtime.Subscribe(g.client, func(p *uo.MobileStamina) {
		<-release
		seen = append(seen, p.Stamina)
	})
	for stamina := range uint16(3) {
		g.shard.Do(func(w *shardtest.World) { w.SetStamina(stamina) })
		g.awaitState(func(s runtime.State) bool { return s.Player.Stamina == int(stamina) })
	}
	g.shard.Do((*shardtest.World).Drop)
	g.awaitState(func(s runtime.State) bool { return s.Err != nil })

	close(release)
	assert.ErrorIs(t, g.client.Wait(t.Context()), runtime.ErrHungUp)
	assert.Equal(t, []uint16{0, 1, 2}, seen, "the handler misses nothing")
}

func TestABurstOfRequestsIsAnswered(t *testing.T) {
	g := loggedIn(t)
	before := shardtest.Count[*uo.ClientVersion](g.shard)
	g.shard.Do(func(w *shardtest.World) { // it reads nothing meanwhile
		for range 5000 {
			w.Send(&uo.ClientVersionRequest{})
		}
	})
	g.settle()
	assert.Equal(t, before+5000, shardtest.Count[*uo.ClientVersion](g.shard))
}

func TestBadPacketsReachSubscribersAndEndNothing(t *testing.T) {
	g := loggedIn(t)
	var unknown []*runtime.UnknownPacket
	var malformed []*runtime.MalformedPacket
	runtime.Subscribe(g.client, func(p *runtime.UnknownPacket) { unknown = append(unknown, p) })
	runtime.Subscribe(g.client, func(p *runtime.MalformedPacket) { malformed = append(malformed, p) })
	g.shard.Do(func(w *shardtest.World) {
		for i := range byte(100) {
			w.SendFrame(0xFE, i)
			w.SendFrame(0x21, i)
			w.SendFrame(0xA8, 0, 6, i, 0, 9)
		}
	})
	g.settle()
	require.Len(t, unknown, 100)
	require.Len(t, malformed, 200)
	assert.Equal(t, []byte{0xFE, 7}, unknown[7].Bytes)
	assert.Equal(t, []byte{0x21, 0}, malformed[0].Bytes)
	assert.Equal(t, []byte{0xA8, 0, 6, 0, 0, 9}, malformed[1].Bytes)
	assert.ErrorIs(t, malformed[1].Err, runtime.ErrBadPacket)
	assert.ErrorIs(t, malformed[1].Err, uo.ErrTruncated)
	assert.ErrorIs(t, malformed[1].Err, io.ErrUnexpectedEOF)
}
