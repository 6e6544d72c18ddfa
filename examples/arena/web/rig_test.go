package main

import (
	"context"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

// patience only guards against a hang. No test that passes waits that long.
const patience = time.Minute

// rig is the site on a free port, with a game that moves only when the test says.
type rig struct {
	t    *testing.T
	room *room
	url  string
}

func newRig(t *testing.T, timeout time.Duration) *rig {
	room := newRoom(world.NewGame(1), timeout)
	site, err := newSite(room, "arena.test")
	require.NoError(t, err)
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return &rig{t, room, server.URL}
}

func (r *rig) tick() { require.NoError(r.t, r.room.tick()) }

// with holds the room's lock during a call.
func (r *rig) with(use func(*room)) {
	r.room.mu.Lock()
	defer r.room.mu.Unlock()
	use(r.room)
}

// await waits until something is true of the room.
func (r *rig) await(what string, condition func() bool) {
	r.t.Helper()
	require.Eventually(r.t, func() (met bool) {
		r.with(func(*room) { met = condition() })
		return met
	}, patience, time.Millisecond, what)
}

func (r *rig) awaitGone(id uint16) {
	r.t.Helper()
	r.await("the player leaves", func() bool { return find(r.room.game.Players, id) == nil })
}

// world returns the last tick's world, as exact as the wire has it.
func (r *rig) world() (snapshot packets.Snapshot) {
	r.with(func(room *room) { require.NoError(r.t, snapshot.UnmarshalBinary(room.history.Snapshot())) })
	return snapshot
}

func find(players []packets.Player, id uint16) *packets.Player {
	if i := slices.IndexFunc(players, func(p packets.Player) bool { return p.ID == id }); i >= 0 {
		return &players[i]
	}
	return nil
}

// client speaks to the server as a page would.
type client struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
	id   uint16
}

func dial(t *testing.T, url string) *client {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, url+"/play", nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &client{t: t, ctx: ctx, conn: conn}
}

func join(t *testing.T, url string) *client {
	c := dial(t, url)
	c.id = c.receive().(*packets.Welcome).PlayerID
	return c
}

func (c *client) receive() packets.Packet {
	_, message, err := c.conn.Read(c.ctx)
	require.NoError(c.t, err)
	packet, err := packets.DecodeServer(message)
	require.NoError(c.t, err)
	return packet
}

// closed returns the status with which the server has closed the connection.
func (c *client) closed() websocket.StatusCode {
	_, _, err := c.conn.Read(c.ctx)
	require.Error(c.t, err)
	require.NoError(c.t, c.ctx.Err())
	return websocket.CloseStatus(err)
}

func marshal(t *testing.T, packet packets.Packet) []byte {
	bytes, err := packet.MarshalBinary()
	require.NoError(t, err)
	return bytes
}
