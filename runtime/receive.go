package runtime

import (
	"errors"
	"fmt"
	"io"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// read handles packets until the connection fails, and returns why.
func (c *Client) read(s *session, conn *Conn) error {
	for {
		if _, err := c.receive(s, conn); errors.Is(err, io.EOF) {
			return ErrHungUp
		} else if err != nil {
			return err
		}
	}
}

// receive reads one packet, applies it, answers it and hands it to those who wait. It returns the
// packet as the runtime itself reads it, which may be an [UnknownPacket] or a [MalformedPacket].
func (c *Client) receive(s *session, conn *Conn) (Packet, error) {
	if err := s.awaitRoom(); err != nil {
		return nil, err
	}
	frame, err := conn.ReadFrame(s.ctx)
	if err != nil && !errors.Is(err, ErrBadPacket) {
		return nil, err
	}
	own := decodeOwn(conn, frame, err)
	c.mu.Lock()
	decoders := c.decoders
	c.mu.Unlock()
	packets := merge(own, decodeAdded(decoders, conn, frame))
	c.logSkipped(packets)

	c.mu.Lock()
	c.world.apply(own)
	renamed, name := c.checkName(s), c.world.player.Name
	reply, onLoginServer := c.answer(own), s.conn == nil
	if reply != nil && !onLoginServer {
		c.post(reply)
	}
	c.notify()
	requests, heard, entered := c.requests, len(c.subscribers) > 0, s.entered
	c.mu.Unlock()

	if renamed {
		c.config.Logger.Warn("the shard gave the new character another name", "asked", c.config.Character, "name", name)
	}
	// Sphere asks an old client for its version before it lists the shards.
	if reply != nil && onLoginServer {
		if err := conn.WritePacket(s.ctx, reply); err != nil {
			return nil, err
		}
	}
	for _, p := range packets {
		for _, request := range requests {
			(*request)(p)
		}
		if heard {
			s.inbox.put(p, len(frame))
		}
	}
	if heard {
		s.awaitHandlers(entered)
	}
	return own, nil
}

func (c *Client) logSkipped(packets []Packet) {
	for _, p := range packets {
		switch p := p.(type) {
		case *UnknownPacket:
			c.config.Logger.Warn("skipped a packet", "error", fmt.Errorf("%w: no packet has the id 0x%02X", ErrBadPacket, p.Bytes[0]))
		case *MalformedPacket:
			c.config.Logger.Warn("skipped a packet", "error", p.Err)
		}
	}
}

// answer returns what the client owes the shard for a packet, or nil. The caller holds the lock.
func (c *Client) answer(p Packet) Packet {
	switch p := p.(type) {
	case *uo.ClientVersionRequest:
		return &uo.ClientVersion{Version: versionText(c.config.Version)}
	case *uo.WalkAccepted:
		if c.world.queue.lost && c.world.queue.startResync() {
			return &uo.Resync{}
		}
	case *uo.WalkDenied, *uo.PlayerUpdate:
		return c.world.queue.fence()
	case *uo.DeathScreen:
		if p.State == uo.DeathStateDied {
			return &uo.DeathScreen{State: uo.DeathStateGhost}
		}
	}
	return answerOrion(p, c.config)
}

// versionText spells a version as its client does: up to 5.0.6e the fourth number was a letter.
func versionText(v uo.PeerVersion) string {
	if v.Compare(uo.PeerVersion{5, 0, 6, 5}) <= 0 && v[3] >= 1 && v[3] <= 26 {
		return fmt.Sprintf("%d.%d.%d%c", v[0], v[1], v[2], 'a'+rune(v[3])-1)
	}
	return v.String()
}
