package traffic

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// secrets is the packets, by name, whose secrets must not be shown. The interpreter hides the
// fields that it reads; this is for the bytes that it does not reach, and for quoted input.
type secrets map[string]*model.Packet

func secretsOf(c interp.Codec) secrets {
	s := secrets{}
	for _, p := range c.Schema.Packets {
		if !c.ShowSecrets && p.HoldsSecret() {
			s[p.Name] = p
		}
	}
	return s
}

func (s secrets) sentBy(from model.Direction) bool {
	for _, p := range s {
		if p.From.Has(from) {
			return true
		}
	}
	return false
}

// mayBeIn reports whether the bytes of a packet that no field explains may hold a secret.
func (s secrets) mayBeIn(p *Packet, codec interp.Codec) bool {
	name := p.Name()
	switch {
	case s[name] != nil || name == "" && s.sentBy(p.From):
		return true
	case p.Err == nil || len(s) == 0:
		return false
	case s.start(p.Bytes, codec): // the user has named the wrong side
		return true
	}
	var fault *interp.Error
	if !errors.As(p.Err, &fault) || !p.Unsized && fault.Kind != interp.TrailingBytes {
		return false
	}
	// Other packets follow, in the rows that a dump shows.
	for at := max(fault.Offset, 0); at < min(len(p.Bytes), fault.Offset+unreadRows*rowBytes); at++ {
		if s.start(p.Bytes[at:], codec) {
			return true
		}
	}
	return false
}

// start reports whether b has the header of such a packet, from either side.
func (s secrets) start(b []byte, codec interp.Codec) bool {
	const longestHeader = 64
	return slices.ContainsFunc([]model.Direction{model.FromClient, model.FromServer}, func(from model.Direction) bool {
		return s[packetName(codec.Decode(from, b[:min(len(b), longestHeader)]))] != nil
	})
}

// namedIn reports whether JSON, which may be ill-formed, names such a packet or a secret member of one.
func (s secrets) namedIn(text []byte) bool {
	isNamed := func(m *model.Member) bool { return m.Secret && bytes.Contains(text, []byte(m.Name)) }
	for name, p := range s {
		if bytes.Contains(text, []byte(name)) || slices.ContainsFunc(p.Members, isNamed) {
			return true
		}
	}
	return false
}

// unquoted returns err without the lines of input that it would quote.
func unquoted(err error) error {
	var located diag.Failure
	if !errors.As(err, &located) {
		return err
	}
	located = slices.Clone(located)
	for i := range located {
		located[i].Pos.File = diag.NewFile(located[i].Pos.FileName(), "")
	}
	return located
}

// packetName returns the name of what was decoded, or failed to be. It is empty if the header did not tell.
func packetName(m interp.Message, err error) string {
	if m.Packet != nil {
		return m.Packet.Name
	}
	var fault *interp.Error
	if errors.As(err, &fault) {
		return fault.Packet
	}
	return ""
}
