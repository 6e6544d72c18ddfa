package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

type game struct {
	*testing.T
	shard  *shardtest.Shard
	client *runtime.Client
	clock  *shardtest.Clock
}

func newGame(t *testing.T, shardConfig shardtest.Config, configure func(*runtime.Config)) *game {
	clock := shardtest.NewClock()
	shardConfig.Now, shardConfig.Start = clock.Now, runtime.Point{X: 50, Y: 60, Z: 7}
	shard, err := shardtest.Start(shardConfig)
	require.NoError(t, err)
	config := shard.ClientConfig()
	config.Clock = clock
	if configure != nil {
		configure(&config)
	}
	g := &game{t, shard, runtime.NewClient(config), clock}
	t.Cleanup(func() {
		g.client.Close()
		assert.NoError(t, shard.Close())
	})
	return g
}

func loggedIn(t *testing.T) *game {
	g := newGame(t, shardtest.Config{}, nil)
	require.NoError(t, g.client.Login(t.Context()))
	g.settle()
	return g
}

// settle waits until each side has handled the other's packets, and the answers to those.
func (g *game) settle() {
	for range 2 {
		_, err := g.client.Ping(g.Context())
		require.NoError(g, err)
	}
}

func (g *game) send(packets ...runtime.Packet) {
	g.shard.Do(func(w *shardtest.World) { w.Send(packets...) })
	g.settle()
}

func TestLogin(t *testing.T) {
	for _, version := range []uo.PeerVersion{{5, 0, 0, 1}, {5, 0, 9, 1}, {6, 0, 14, 2}, {7, 0, 15, 1}, {7, 0, 61, 0}} {
		g := newGame(t, shardtest.Config{Version: version}, func(c *runtime.Config) { c.Shard, c.Character = "europa", "IOLO" })
		require.ErrorIs(t, g.client.State().Err, runtime.ErrDisconnected)
		require.NoError(t, g.client.Login(t.Context()), version)
		state := g.client.State()
		assert.NoError(t, state.Err)
		assert.Equal(t, runtime.Point{X: 50, Y: 60, Z: 7}, state.Player.Position)
		assert.EqualValues(t, 7, shardtest.Received[*uo.SelectShard](g.shard)[0].Index)
		assert.EqualValues(t, 2, shardtest.Received[*uo.PlayCharacter](g.shard)[0].Slot)
		assert.ErrorIs(t, g.client.Login(t.Context()), runtime.ErrLoggedIn)
	}
}

func TestCreateCharacter(t *testing.T) {
	create := func(c *runtime.Config) { c.Character, c.CreateCharacter = "Shamino", true }
	g := newGame(t, shardtest.Config{}, create)
	require.NoError(t, g.client.Login(t.Context()))
	made := shardtest.Received[*uo.CreateCharacter](g.shard)[0]
	assert.Equal(t, "Shamino", made.Name)
	assert.EqualValues(t, 1, made.Slot)

	g = newGame(t, shardtest.Config{Version: uo.PeerVersion{7, 0, 15, 1}}, create)
	require.NoError(t, g.client.Login(t.Context()))
	assert.Equal(t, 1, shardtest.Count[*uo.CreateCharacterOld](g.shard))

	g = newGame(t, shardtest.Config{Characters: []string{"Dupre"}}, create)
	assert.ErrorContains(t, g.client.Login(t.Context()), "no free slot")
}

// answering makes the shard answer a packet of type P in another way.
func answering[P uo.Packet](answer func(*runtime.Conn)) shardtest.Config {
	return shardtest.Config{Intercept: func(conn *runtime.Conn, p uo.Packet) bool {
		_, match := p.(P)
		if match {
			answer(conn)
		}
		return match
	}}
}

func with(p runtime.Packet) func(*runtime.Conn) {
	return func(conn *runtime.Conn) { _ = conn.WritePacket(context.Background(), p) }
}

func TestLoginFailures(t *testing.T) {
	hangUp := func(conn *runtime.Conn) { conn.Close() }
	inUse := &uo.LoginDenied{Reason: uo.LoginDenialInUse}
	for name, c := range map[string]struct {
		shard     shardtest.Config
		configure func(*runtime.Config)
		want      error
		text      string
	}{
		"wrong password": {configure: func(c *runtime.Config) { c.Password = "guess" }, want: runtime.ErrRefused, text: "wrongPassword"},
		"hang-up":        {shard: answering[*uo.AccountLogin](hangUp), want: runtime.ErrRefused, text: "waiting for the shard list"},
		"game refusal":   {shard: answering[*uo.GameLogin](with(inUse)), want: runtime.ErrRefused, text: "inUse"},
		"compressed refusal": {
			shard: answering[*uo.GameLogin](func(conn *runtime.Conn) { conn.StartCompression(); with(inUse)(conn) }),
			want:  runtime.ErrRefused, text: "inUse",
		},
		"character in the world": {
			shard: answering[*uo.PlayCharacter](with(&uo.Popup{Reason: uo.PopupReasonCharacterInWorld})),
			want:  runtime.ErrRefused, text: "characterInWorld",
		},
		"no shard":      {configure: func(c *runtime.Config) { c.Shard = "Baja" }, want: runtime.ErrNoShard, text: `["Atlantic" "Europa"]`},
		"no character":  {configure: func(c *runtime.Config) { c.Character = "Nobody" }, want: runtime.ErrNoCharacter, text: `["Dupre" "Iolo"]`},
		"no characters": {shard: shardtest.Config{Characters: []string{""}}, want: runtime.ErrNoCharacter, text: "empty"},
		"not a shard": {
			shard: answering[*uo.AccountLogin](func(conn *runtime.Conn) { _ = conn.WriteFrame(context.Background(), []byte("\xFEhello")) }),
			want:  runtime.ErrBrokenStream, text: "login server",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, c.shard, c.configure)
			err := g.client.Login(t.Context())
			assert.ErrorIs(t, err, c.want)
			assert.ErrorContains(t, err, c.text)
			assert.ErrorIs(t, g.client.State().Err, runtime.ErrDisconnected)
		})
	}

	var refusal *runtime.AccountError
	require.ErrorAs(t, newGame(t, answering[*uo.GameLogin](with(inUse)), nil).client.Login(t.Context()), &refusal)
	assert.Equal(t, uo.LoginDenialInUse, refusal.Reason)
}

func TestEveryStageOfALoginCanBeCancelled(t *testing.T) {
	for _, stage := range []func(func(*runtime.Conn)) shardtest.Config{
		answering[*uo.AccountLogin], answering[*uo.SelectShard], answering[*uo.GameLogin], answering[*uo.PlayCharacter], answering[*uo.ClientVersion],
	} {
		ctx, cancel := context.WithCancel(t.Context())
		g := newGame(t, stage(func(*runtime.Conn) { cancel() }), nil)
		assert.ErrorIs(t, g.client.Login(ctx), context.Canceled)

		g = newGame(t, stage(func(*runtime.Conn) { g.client.Close() }), nil)
		assert.ErrorIs(t, g.client.Login(t.Context()), runtime.ErrClosed)
	}
}

func TestRelayAddress(t *testing.T) {
	for _, c := range []struct {
		relay  uint32
		ignore bool
		want   string
	}{{0x7F000002, false, "127.0.0.2:7775"}, {0, false, "login.test:7775"}, {0x7F000002, true, "login.test:2593"}} {
		var dialed string
		g := newGame(t, answering[*uo.SelectShard](with(&uo.Relay{Address: c.relay, Port: 7775})), func(config *runtime.Config) {
			shard := config.Address
			config.Address, config.IgnoreRelay = "login.test:2593", c.ignore
			config.Dial = func(_ context.Context, network, address string) (net.Conn, error) {
				first := dialed == ""
				dialed = address
				if !first {
					return nil, errors.New("far enough")
				}
				return net.Dial(network, shard)
			}
		})
		assert.ErrorContains(t, g.client.Login(t.Context()), "far enough")
		assert.Equal(t, c.want, dialed)
	}
}

func TestPasswordIsNeverShown(t *testing.T) {
	var shown bytes.Buffer
	for _, password := range []runtime.Password{shardtest.Password, "s3cret-wrong", "s3cret-пароль", runtime.Password(strings.Repeat("s3cret", 6))} {
		var config runtime.Config
		g := newGame(t, shardtest.Config{}, func(c *runtime.Config) {
			c.Password, c.Logger = password, slog.New(slog.NewJSONHandler(&shown, &slog.HandlerOptions{Level: slog.LevelDebug}))
			config = *c
		})
		err := g.client.Login(t.Context())
		g.client.Close()
		_ = g.client.Wait(t.Context())
		encoded, _ := json.Marshal(password)
		fmt.Fprintf(&shown, "%v %+v %#v %q %x %s", err, config, config, password, password, encoded)
		config.Logger.Info("config", "password", password)
	}
	assert.Contains(t, shown.String(), "connecting")
	for _, part := range []string{"s3cret", fmt.Sprintf("%x", "s3cret"), "п"} {
		assert.NotContains(t, shown.String(), part)
	}
}

func TestSubscribeAndSend(t *testing.T) {
	g := loggedIn(t)
	var texts []string
	var all []runtime.Packet
	cancel := runtime.Subscribe(g.client, func(p *uo.UnicodeMessage) {
		texts = append(texts, p.Text)
		assert.NoError(t, g.client.Send(t.Context(), &uo.DoubleClick{Serial: 5}), "a handler may send")
	})
	runtime.Subscribe(g.client, func(p runtime.Packet) { all = append(all, p) })
	quake, unknown := &orion.Earthquake{Magnitude: 3}, &uo.UnknownExtended{Command: 0xFACE, Data: []byte{0x77, 0x77}}
	g.send(&uo.UnicodeMessage{Text: "привет"}, quake, unknown)
	cancel()
	g.send(&uo.UnicodeMessage{Text: "unheard"})
	g.client.Close()
	require.NoError(t, g.client.Wait(t.Context()))

	assert.Equal(t, []string{"привет"}, texts)
	assert.Subset(t, all, []runtime.Packet{quake, unknown})
	assert.Equal(t, 1, shardtest.Count[*uo.DoubleClick](g.shard))
	assert.ErrorIs(t, g.client.Send(t.Context(), &uo.Ping{}), runtime.ErrClosed)
}

func TestConcurrentSenders(t *testing.T) {
	g := loggedIn(t)
	assert.ErrorIs(t, g.client.Send(t.Context(), &uo.Walk{Direction: 9}), uo.ErrBadValue)
	var wg sync.WaitGroup
	for range 400 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			assert.NoError(t, g.client.Send(t.Context(), &uo.DoubleClick{Serial: 5}))
		}()
	}
	wg.Wait()
	g.settle()
	assert.Equal(t, 400, shardtest.Count[*uo.DoubleClick](g.shard))
}

func TestOrion(t *testing.T) {
	g := loggedIn(t)
	g.send(&orion.VersionRequest{}, &orion.AssistantVersionRequest{}, &orion.VersionRequest{Frame: orion.VersionRequestFrameLegacy})
	assert.Equal(t, []*uo.UnknownExtended{
		{Command: 0xFACE, Data: []byte{0x00, 0x34, 1, 0, 3, 2}},
		{Command: 0xFACE, Data: []byte{0x80, 0x02, 3, 0, 1, 2}},
	}, shardtest.Received[*uo.UnknownExtended](g.shard))
	assert.Equal(t, []*uo.OrionLegacy{{Data: []byte{0x00, 0x34, 1, 0, 3, 2}}}, shardtest.Received[*uo.OrionLegacy](g.shard))

	g.send(&orion.Features{Frame: orion.FeaturesFrameLegacy}, &orion.AssistantFeatures{OptionFlags: orion.AssistantOptionsFastRotation})
	assert.Equal(t, runtime.Permissions{OpenDoors: true, FastRotation: true}, g.client.State().Allowed)
	g.send(&orion.Features{}, &orion.AssistantFeatures{OptionFlags: orion.AssistantOptionsIgnoreStaminaCheck})
	assert.Equal(t, runtime.Permissions{IgnoreStamina: true}, g.client.State().Allowed)
}

func TestStepKeepsThePace(t *testing.T) {
	g := loggedIn(t)
	step := runtime.Step{From: g.client.State().Steps.End, Direction: uo.DirectionEast, Z: 7}
	require.NoError(t, g.client.Step(step))
	g.settle()
	stale := step
	step.From.X++
	g.clock.Advance(399 * time.Millisecond)
	assert.ErrorIs(t, g.client.Step(step), runtime.ErrNotReady)
	g.clock.Advance(time.Millisecond)
	assert.ErrorIs(t, g.client.Step(stale), runtime.ErrNotReady)
	require.NoError(t, g.client.Step(step))
	g.settle()
	assert.Equal(t, runtime.Point{X: 52, Y: 60, Z: 7}, g.client.State().Player.Position)
}

func TestUnexpectedAnswerCausesOneResync(t *testing.T) {
	g := loggedIn(t)
	g.shard.Do(func(w *shardtest.World) { w.Lagging, w.Position.X = true, 55 })
	g.send(&uo.WalkAccepted{Sequence: 3}, &uo.WalkAccepted{Sequence: 4})
	assert.False(t, g.client.State().Steps.Open)
	g.shard.Do((*shardtest.World).CatchUp)
	g.settle()
	steps := g.client.State().Steps
	assert.True(t, steps.Open)
	assert.Equal(t, 55, steps.End.X)
	assert.Equal(t, 1, shardtest.Count[*uo.Resync](g.shard))
}

func TestGarbage(t *testing.T) {
	g := loggedIn(t)
	g.shard.Do(func(w *shardtest.World) {
		w.SendFrame(0xFE, 1, 2)
		w.SendFrame(0xBF, 0, 8, 0xFA, 0xCE, 0, 0x3B, 1) // an Orion packet that is too short
		w.SetStamina(3)
	})
	g.settle()
	assert.Equal(t, 3, g.client.State().Player.Stamina)

	g.shard.Do(func(w *shardtest.World) { w.SendNoise(make([]byte, 20_000)) }) // no end mark ever comes
	assert.ErrorIs(t, g.client.Wait(t.Context()), runtime.ErrBrokenStream)
}

func TestLoginAgainAfterADrop(t *testing.T) {
	g := loggedIn(t)
	g.send(&uo.WorldObject{Serial: 0x40000001, X: 50, Y: 61}, &uo.MobileMoved{Serial: 9, X: 50, Y: 61}, &orion.Features{})
	require.Len(t, g.client.Items(), 1)
	require.Len(t, g.client.Mobiles(), 1)
	changed := g.client.State().Changed
	g.shard.Do((*shardtest.World).Drop)
	<-changed
	require.ErrorIs(t, g.client.Wait(t.Context()), runtime.ErrDisconnected)
	assert.ErrorIs(t, g.client.Step(runtime.Step{}), runtime.ErrDisconnected)

	require.NoError(t, g.client.Login(t.Context()))
	assert.Empty(t, g.client.Items())
	assert.True(t, g.client.State().Allowed.OpenDoors)
}

func TestCloseShowsWithoutAConnection(t *testing.T) {
	g := newGame(t, shardtest.Config{}, nil)
	requireCloseShows := func() {
		before := g.client.State()
		require.NotErrorIs(t, before.Err, runtime.ErrClosed)
		g.client.Close()
		require.ErrorIs(t, g.client.State().Err, runtime.ErrClosed)
		require.ErrorIs(t, g.client.State().Err, runtime.ErrDisconnected)
		<-before.Changed
	}
	requireCloseShows()

	require.NoError(t, g.client.Login(t.Context()))
	g.shard.Do((*shardtest.World).Drop)
	require.ErrorIs(t, g.client.Wait(t.Context()), runtime.ErrDisconnected)
	requireCloseShows()
}
