package main

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/pktgen/pktgen/examples/arena/packets"
)

// maxMessage is in bytes, and above any packet that a page sends. A message is one packet.
const maxMessage = 64

// serveSocket gives a page a player for as long as its WebSocket lasts.
func (r *room) serveSocket(w http.ResponseWriter, request *http.Request) {
	conn, err := websocket.Accept(w, request, nil) // with no options, it refuses an Origin other than the Host
	if err != nil {
		return
	}
	conn.SetReadLimit(maxMessage)
	p := r.join()
	if p == nil {
		_ = conn.Close(websocket.StatusTryAgainLater, "The arena is full.")
		return
	}
	ctx, hangUp := context.WithCancel(request.Context())
	defer hangUp()
	go func() {
		defer hangUp()
		send(ctx, conn, p)
	}()
	status, reason := r.receive(ctx, conn, p)
	r.leave(p)
	_ = conn.Close(status, reason)
}

// send returns when the connection ends.
func send(ctx context.Context, conn *websocket.Conn, p *page) {
	packet, err := (&packets.Welcome{PlayerID: p.playerID}).MarshalBinary()
	for err == nil && conn.Write(ctx, websocket.MessageBinary, packet) == nil {
		select {
		case packet = <-p.next:
		case <-ctx.Done():
			return
		}
	}
}

// receive handles a page's packets until the connection should end, and says why.
func (r *room) receive(ctx context.Context, conn *websocket.Conn, p *page) (websocket.StatusCode, string) {
	// Only a newly acknowledged world puts this off, so it drops both a silent page and one that cannot keep up.
	deadline := time.AfterFunc(r.timeout, func() { _ = conn.CloseNow() })
	defer deadline.Stop()
	for {
		kind, message, err := conn.Read(ctx)
		if err != nil {
			return websocket.StatusGoingAway, ""
		}
		packet, err := packets.DecodeClient(message)
		if err != nil || kind != websocket.MessageBinary {
			return websocket.StatusPolicyViolation, "The page sent a bad packet."
		}
		switch packet := packet.(type) {
		case *packets.Ack:
			if r.acknowledge(p, packet.Tick) {
				deadline.Reset(r.timeout)
			}
		case *packets.Steer:
			r.steer(p, *packet)
		default:
			return websocket.StatusPolicyViolation, "The page sent a packet that is only for UDP."
		}
	}
}
