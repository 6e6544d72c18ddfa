package runtime_test

import (
	"bytes"
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func withFrame(compressed bool, frame ...byte) func(*runtime.Conn) {
	return func(conn *runtime.Conn) {
		if compressed {
			conn.StartCompression()
		}
		_ = conn.WriteFrame(context.Background(), frame)
	}
}

func TestAMalformedPacketThatLoginAwaitsFailsIt(t *testing.T) {
	for text, shard := range map[string]shardtest.Config{
		"the shard list: packet 0xA8 is malformed: bad packet: ShardList.shards":  answering[*uo.AccountLogin](withFrame(false, 0xA8, 0, 6, 0, 0, 9)),
		"the character list: packet 0xA9 is malformed: bad packet: CharacterList": answering[*uo.GameLogin](withFrame(true, 0xA9, 0, 5, 7, 'A')),
		"place in the world: packet 0x1B is malformed":                            answering[*uo.PlayCharacter](withFrame(false, 0x1B, 0, 0)),
		"place in the world: packet 0x53 is malformed":                            answering[*uo.PlayCharacter](withFrame(false, 0x53)),
	} {
		err := newGame(t, shard, nil).client.Login(t.Context())
		assert.ErrorIs(t, err, runtime.ErrBadPacket)
		assert.ErrorContains(t, err, text)
	}
}

func TestLoginPassesOverOtherBadPackets(t *testing.T) {
	g := newGame(t, shardtest.Config{Intercept: func(conn *runtime.Conn, p uo.Packet) bool {
		if _, ok := p.(*uo.PlayCharacter); ok {
			for range 40 {
				withFrame(false, 0xFE, 1)(conn)
				withFrame(false, 0x21, 1)(conn)
			}
		}
		return false
	}}, nil)
	assert.NoError(t, g.client.Login(t.Context()))
}

func TestAHangUpIsNotBlamedOnThePassword(t *testing.T) {
	for _, stage := range []func(func(*runtime.Conn)) shardtest.Config{
		answering[*uo.AccountLogin], answering[*uo.SelectShard], answering[*uo.GameLogin], answering[*uo.PlayCharacter],
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			err := newGame(t, stage(closing), nil).client.Login(t.Context())
			require.ErrorIs(t, err, runtime.ErrHungUp)
			assert.ErrorIs(t, err, runtime.ErrRefused)
			assert.NotContains(t, err.Error(), "password")
		})
	}
}

func TestANewCharacterWithAnotherNameIsReported(t *testing.T) {
	for name, renamed := range map[string]bool{"Generic Player": true, "shamino": false} {
		var log bytes.Buffer
		g := newGame(t, shardtest.Config{}, func(c *runtime.Config) {
			c.Character, c.CreateCharacter, c.Logger = "Shamino", true, slog.New(slog.NewTextHandler(&log, nil))
		})
		require.NoError(t, g.client.Login(t.Context()))
		g.send(&uo.MobileStatus{Serial: shardtest.PlayerSerial, Name: name})
		assert.Equal(t, name, g.client.State().Player.Name)
		assert.Equal(t, renamed, bytes.Contains(log.Bytes(), []byte(`asked=Shamino name="Generic Player"`)))

		g.send(&uo.MobileStatus{Serial: shardtest.PlayerSerial, Name: "A disguise"})
		assert.Equal(t, renamed, g.client.State().Renamed)
	}
}
