package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// An awaited is a packet that a login cannot go on without.
type awaited[P Packet] struct {
	id   byte
	name string
}

var (
	shardList     = awaited[*uo.ShardList]{0xA8, "the shard list"}
	gameRelay     = awaited[*uo.Relay]{0x8C, "the game server's address"}
	characterList = awaited[*uo.CharacterList]{0xA9, "the character list"}
	worldEntry    = awaited[*uo.EnterWorld]{0x1B, "the player's place in the world"}
	loginComplete = awaited[*uo.LoginComplete]{0x55, "the end of the login"}
)

const idLoginSeed, idLoginDenied, idPopup = 0xEF, 0x82, 0x53

// expect handles packets until the awaited one, or a refusal.
func (a awaited[P]) expect(c *Client, s *session, conn *Conn) (none P, err error) {
	for {
		p, err := c.receive(s, conn)
		if err != nil {
			return none, a.failed(s, err)
		}
		if wanted, ok := p.(P); ok {
			return wanted, nil
		}
		switch p := p.(type) {
		case *uo.LoginDenied:
			return none, &AccountError{p.Reason}
		case *uo.Popup:
			if p.Reason != uo.PopupReasonIdleWarning {
				return none, &CharacterError{p.Reason}
			}
		case *MalformedPacket:
			if id := p.Bytes[0]; id == a.id || id == idLoginDenied || id == idPopup {
				return none, a.failed(s, fmt.Errorf("packet 0x%02X is malformed: %w", id, p.Err))
			}
		}
	}
}

// failed says how far the login came. It takes a connection that is closed or reset for the shard's answer.
func (a awaited[P]) failed(s *session, err error) error {
	err = cmp.Or(context.Cause(s.ctx), err)
	if isHangUp(err) {
		err = fmt.Errorf("%w: %w and gave no reason", ErrRefused, ErrHungUp)
	}
	return fmt.Errorf("waiting for %s: %w", a.name, err)
}

func isHangUp(err error) bool {
	var network *net.OpError
	if errors.As(err, &network) {
		return !network.Timeout()
	}
	// A packet that ends too soon is an unexpected end too, but not of the connection.
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) || errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, ErrBadPacket)
}
