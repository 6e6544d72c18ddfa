package runtime

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/huffman"
)

// sphereSession is a login connection and then its game connection, as packets.
type sphereSession struct {
	Version string `json:"client_version"`
	recording
}

// streams returns what the server sent on each connection.
func (s sphereSession) streams() (login, game []byte) {
	relayed := false
	for _, frame := range s.packets("server") {
		if relayed {
			game = huffman.Encode(game, frame)
		} else {
			login, relayed = append(login, frame...), frame[0] == gameRelay.id
		}
	}
	return login, game
}

func TestClientReplaysSphereSessions(t *testing.T) {
	var doc struct{ Sessions []sphereSession }
	readVectors(t, "sphere-session", &doc)
	require.Len(t, doc.Sessions, 4)
	for i, session := range doc.Sessions {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			version, err := uo.ParsePeerVersion(session.Version)
			require.NoError(t, err)
			login, game := session.streams()
			loginTape := newTape(login, 9, 1)
			tapes := []*tape{loginTape, newTape(game, 300, 2)}
			client := NewClient(Config{
				Address: "recording:1", Account: "admina", Version: version, Character: "Somebody", CreateCharacter: true,
				Dial: func(context.Context, string, string) (net.Conn, error) {
					next := tapes[0]
					tapes = tapes[1:]
					return next, nil
				},
			})
			var heard []Packet
			Subscribe(client, func(p Packet) { heard = append(heard, p) })
			require.NoError(t, client.Login(t.Context()))
			require.ErrorIs(t, client.Wait(t.Context()), ErrHungUp)

			require.Len(t, heard, len(session.packets("server")))
			for _, p := range heard {
				require.Implements(t, (*uo.Packet)(nil), p, "%+v", p)
			}
			assert.Equal(t, version[0] == 5, bytes.Contains(loginTape.written.Bytes(), []byte("\xBD\x00\x0B5.0.9.1\x00")))
			assert.Equal(t, uo.ServerFamilySphere, client.State().Server)
			checkFinalState(t, client, heard)
		})
	}
}

// checkFinalState compares the player with the last packets about it.
func checkFinalState(t *testing.T, client *Client, heard []Packet) {
	state := client.State()
	player := state.Player
	var update *uo.PlayerUpdate
	var status *uo.MobileStatus
	for _, p := range heard {
		switch p := p.(type) {
		case *uo.PlayerUpdate:
			update = p
		case *uo.MobileStatus:
			if p.Serial == player.Serial {
				status = p
			}
		}
	}
	assert.Equal(t, pointAt(update.X, update.Y, update.Z), player.Position)
	assert.Equal(t, status.Name, player.Name)
	assert.True(t, state.Renamed)
	assert.Positive(t, player.MaxStamina)
	assert.Positive(t, player.MaxHits)
	assert.NotZero(t, player.Notoriety)
	assert.True(t, slices.Contains(serials(client.Contents(player.Serial)), player.Backpack))
}
