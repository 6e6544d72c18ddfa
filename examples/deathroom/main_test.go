package main

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/deathroom"
	"github.com/pktgen/pktgen/generated/go/litenetlib"
	"github.com/pktgen/pktgen/runtime/litenet"
)

// game stands in for the server. It answers a login or a move with the world, and a shot with its broadcast.
type game struct {
	socket net.PacketConn
	client net.Addr
	player deathroom.PlayerState
	tick   int64
	next   uint16 // the reliable datagram that it waits for
}

func (g *game) serve() {
	buffer := make([]byte, 2000)
	for {
		n, client, err := g.socket.ReadFrom(buffer)
		if err != nil {
			return
		}
		g.client = client
		g.datagram(buffer[:n])
	}
}

func (g *game) send(p litenetlib.Packet) {
	data, _ := p.MarshalBinary()
	_, _ = g.socket.WriteTo(data, g.client)
}

func (g *game) datagram(data []byte) {
	packet, _ := litenetlib.DecodeClient(data)
	switch p := packet.(type) {
	case *litenetlib.Connect:
		g.send(&litenetlib.Accept{ConnectTime: p.ConnectTime})
	case *litenetlib.Merged:
		for _, part := range p.Parts {
			g.datagram(part)
		}
	case *litenetlib.Unreliable:
		g.message(p.Payload)
	case *litenetlib.Channeled:
		if p.Sequence == g.next {
			g.next++
			g.message(p.Payload)
		}
	}
}

func (g *game) message(data []byte) {
	g.tick++
	var answer deathroom.Packet = &deathroom.WorldStatePacket{PlayerStates: []*deathroom.PlayerState{&g.player}, ServerTick: g.tick}
	packet, _ := deathroom.DecodeClient(data)
	switch p := packet.(type) {
	case *deathroom.LoginPacket:
		g.player = deathroom.PlayerState{ID: 7, Username: p.Username, HealthPoint: 100}
	case *deathroom.PlayerMovePacket:
		g.player.Position = p.Position
	case *deathroom.PlayerShootPacket:
		answer = &deathroom.PlayerShootBroadcastPacket{ShooterID: g.player.ID, ServerTick: g.tick}
	}
	payload, _ := answer.MarshalBinary()
	g.send(&litenetlib.Unreliable{Payload: payload})
}

func TestTheBotLogsInMovesAndShoots(t *testing.T) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer socket.Close()
	go (&game{socket: socket}).serve()
	conn, err := litenet.Dial(t.Context(), socket.LocalAddr().String(), litenet.Config{Timeout: time.Minute})
	require.NoError(t, err)
	defer conn.Close()

	var out strings.Builder
	require.NoError(t, play(t.Context(), conn, "ann", 1, &out))
	assert.Equal(t, "tick 64: player 7, \"ann\", is at -0.0, 5.0 with 100 health\ntick 66: player 7 shoots\n", out.String())
}
