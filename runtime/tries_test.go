package runtime_test

import (
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

const auto, on, off = runtime.EncryptionAuto, runtime.EncryptionOn, runtime.EncryptionOff

var (
	stockSphere = shardtest.Config{Family: uo.ServerFamilySphere, Encryption: on}
	stockServUO = shardtest.Config{Encryption: off}
)

// forms returns the form of each connection so far.
func (g *game) forms() (all []runtime.Encryption) {
	g.shard.Do(func(w *shardtest.World) { all = append(all, w.Forms...) })
	return all
}

func closing(conn *runtime.Conn) { conn.Close() }

// atFirst answers the first n packets of type P in another way.
func atFirst[P uo.Packet](n int, answer func(*runtime.Conn)) func(*runtime.Conn, uo.Packet) bool {
	return func(conn *runtime.Conn, p uo.Packet) bool {
		if _, match := p.(P); !match || n == 0 {
			return false
		}
		n--
		answer(conn)
		return true
	}
}

func TestLoginFindsTheFormThatAShardTakes(t *testing.T) {
	for name, c := range map[string]struct {
		shard  shardtest.Config
		choice runtime.Encryption
		want   []runtime.Encryption
	}{
		"Sphere":                {stockSphere, auto, []runtime.Encryption{off, on, on}},
		"Sphere, as told":       {stockSphere, on, []runtime.Encryption{on, on}},
		"ServUO":                {stockServUO, auto, []runtime.Encryption{off, off}},
		"one that hangs up":     {shardtest.Config{Encryption: on}, auto, []runtime.Encryption{off, on, on}},
		"both":                  {shardtest.Config{}, auto, []runtime.Encryption{off, off}},
		"both, told to encrypt": {shardtest.Config{}, on, []runtime.Encryption{on, on}},
	} {
		for _, c.shard.Version = range []uo.PeerVersion{{5, 0, 9, 1}, {7, 0, 61, 0}} {
			for _, c.shard.RelayKey = range []uint32{0x12345678, 0xEF345678} {
				g := newGame(t, c.shard, func(config *runtime.Config) { config.Encryption = c.choice })
				require.NoError(t, g.client.Login(t.Context()), name)
				assert.Equal(t, c.want, g.forms(), name)
				for range 200 { // past the first table of the cipher
					require.NoError(t, g.client.Send(t.Context(), &uo.DoubleClick{Serial: 5}))
				}
				g.settle()
				assert.Equal(t, 200, shardtest.Count[*uo.DoubleClick](g.shard), name)
			}
		}
	}
}

func TestTheNextLoginStartsWithTheFormThatWorked(t *testing.T) {
	g := newGame(t, stockSphere, nil)
	for range 2 {
		require.NoError(t, g.client.Login(t.Context()))
		g.client.Close()
	}
	assert.Equal(t, []runtime.Encryption{off, on, on, on, on}, g.forms())
}

func TestAFixedFormIsTheOnlyOneSent(t *testing.T) {
	t.Parallel()
	g := newGame(t, stockSphere, func(c *runtime.Config) { c.Encryption = off })
	assert.ErrorContains(t, g.client.Login(t.Context()), "login refused: other")
	assert.Equal(t, []runtime.Encryption{off}, g.forms())

	g = newGame(t, stockServUO, func(c *runtime.Config) { c.Encryption = on })
	assert.ErrorContains(t, g.client.Login(t.Context()), "gave no reason (tried 3 times)")
	assert.Equal(t, []runtime.Encryption{on, on, on}, g.forms())
}

func TestAWrongPasswordIsSentOnce(t *testing.T) {
	wrong := &uo.LoginDenied{Reason: uo.LoginDenialWrongPassword}
	for _, c := range []struct {
		shard    shardtest.Config
		password runtime.Password
		want     []runtime.Encryption
	}{
		{stockServUO, "guess", []runtime.Encryption{off}},
		{shardtest.Config{}, "guess", []runtime.Encryption{off}},
		{stockSphere, "guess", []runtime.Encryption{off, on}},
		{answering[*uo.GameLogin](with(wrong)), shardtest.Password, []runtime.Encryption{off, off}},
	} {
		g := newGame(t, c.shard, func(config *runtime.Config) { config.Password = c.password })
		for range 3 {
			var refusal *runtime.AccountError
			require.ErrorAs(t, g.client.Login(t.Context()), &refusal)
			assert.Equal(t, wrong.Reason, refusal.Reason)
		}
		assert.Equal(t, c.want, g.forms())
	}
}

func TestARefusalOfTheAccountIsNotTriedAgain(t *testing.T) {
	for _, reason := range []uo.LoginDenial{uo.LoginDenialInvalidAccount, uo.LoginDenialInUse, uo.LoginDenialBlocked} {
		g := newGame(t, answering[*uo.AccountLogin](with(&uo.LoginDenied{Reason: reason})), nil)
		assert.ErrorContains(t, g.client.Login(t.Context()), reason.String())
		assert.Len(t, g.forms(), 1)
	}
}

func TestALoginIsTriedAgainAtEveryStage(t *testing.T) {
	stages := map[string]func(int, func(*runtime.Conn)) func(*runtime.Conn, uo.Packet) bool{
		"account": atFirst[*uo.AccountLogin], "shard": atFirst[*uo.SelectShard], "game": atFirst[*uo.GameLogin],
		"character": atFirst[*uo.PlayCharacter], "version": atFirst[*uo.ClientVersion],
	}
	faults := map[string]func(*runtime.Conn){
		"hang-up": closing, "stall": func(*runtime.Conn) {},
		"cut": func(conn *runtime.Conn) { withFrame(false, 0x8C)(conn); conn.Close() },
	}
	failures := make(chan error)
	for name, stage := range stages {
		for kind, fault := range faults {
			shard := stockServUO
			shard.Intercept = stage(2, fault)
			g := newGame(t, shard, func(c *runtime.Config) { c.Clock, c.Silence = nil, time.Second })
			go func() {
				if err := g.client.Login(t.Context()); err != nil {
					failures <- fmt.Errorf("%s, %s: %w", name, kind, err)
				} else {
					failures <- nil
				}
			}()
		}
	}
	for range len(stages) * len(faults) {
		assert.NoError(t, <-failures)
	}
}

func TestTheTriesAreFew(t *testing.T) {
	t.Parallel()
	g := newGame(t, answering[*uo.AccountLogin](closing), nil)
	assert.ErrorContains(t, g.client.Login(t.Context()), "(tried 3 times); with encryption: ")
	assert.Equal(t, []runtime.Encryption{off, on, off, on, off, on}, g.forms())

	g = newGame(t, answering[*uo.SelectShard](func(*runtime.Conn) {}), func(c *runtime.Config) {
		c.Clock, c.Silence, c.Encryption = nil, 50*time.Millisecond, off
	})
	assert.ErrorIs(t, g.client.Login(t.Context()), runtime.ErrSilent)

	g = newGame(t, answering[*uo.SelectShard](closing), nil)
	assert.ErrorIs(t, g.client.Login(t.Context()), runtime.ErrHungUp)
	assert.Equal(t, []runtime.Encryption{off, off, off}, g.forms(), "a shard that has answered gets only that form")
}

func TestTriesAreOneLoginToOtherCalls(t *testing.T) {
	t.Parallel()
	waited := make(chan error, 1)
	var g *game
	dials := 0
	g = newGame(t, answering[*uo.AccountLogin](closing), func(c *runtime.Config) {
		c.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			switch dials++; dials {
			case 1:
				go func() { waited <- g.client.Wait(t.Context()) }()
			case 3:
				assert.ErrorIs(t, g.client.Login(ctx), runtime.ErrLoggedIn)
				assert.Empty(t, waited)
				g.client.Close()
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}
	})
	assert.ErrorIs(t, g.client.Login(t.Context()), runtime.ErrClosed)
	assert.NoError(t, <-waited)
	assert.Equal(t, 3, dials)
}

func TestATryDoesNotCreateASecondCharacter(t *testing.T) {
	t.Parallel()
	characters := []string{"Dupre", "", ""}
	g := newGame(t, shardtest.Config{Characters: characters, Intercept: atFirst[*uo.CreateCharacter](1, func(conn *runtime.Conn) {
		characters[1] = "Generic Player"
		conn.Close()
	})}, func(c *runtime.Config) { c.Character, c.CreateCharacter = "Walker1", true })
	require.NoError(t, g.client.Login(t.Context()))
	assert.Equal(t, 1, shardtest.Count[*uo.CreateCharacter](g.shard))
	assert.Equal(t, "Generic Player", shardtest.Received[*uo.PlayCharacter](g.shard)[0].Name)
	g.send(&uo.MobileStatus{Serial: shardtest.PlayerSerial, Name: "Generic Player"})
	assert.True(t, g.client.State().Renamed)
}

func TestEncryptionAsText(t *testing.T) {
	for _, want := range []runtime.Encryption{auto, on, off} {
		text, err := want.MarshalText()
		require.NoError(t, err)
		got := runtime.Encryption(9)
		require.NoError(t, got.UnmarshalText(text))
		assert.Equal(t, want, got)
	}
	assert.ErrorContains(t, new(runtime.Encryption).UnmarshalText([]byte("yes")), `auto, on or off, not "yes"`)
	assert.ErrorContains(t, newGame(t, shardtest.Config{}, func(c *runtime.Config) { c.Encryption = 9 }).client.Login(t.Context()), "Encryption(9)")
}
