// Package uo follows what an Ultima Online connection does beyond its packets:
// the seed, the relay to the game server, the start of compression and the client's version.
package uo

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/pktgen/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// The packets that steer a session, and the sizes of those that have one.
const (
	loginSeed, loginSeedSize       = 0xEF, 21
	accountLogin, accountLoginSize = 0x80, 62
	gameLogin, gameLoginSize       = 0x91, 65
	relay, relaySize               = 0x8C, 11
	loginDenied, loginDeniedSize   = 0x82, 2
	features, oldFeaturesSize      = 0xB9, 3
	containerContents              = 0x3C
	clientVersion                  = 0xBD

	bareSeedSize = 4
	featuresSize = 5
)

// maxRelays is how many keys are remembered until their clients come back with them.
const maxRelays = 4096

// oldClient stands for a client that is too old to send LoginSeed, until it tells its version.
var oldClient = model.Version{5, 0, 9, 1}

// gridClient is the first whose containers have a grid.
var gridClient = model.Version{6, 0, 1, 7}

var be = binary.BigEndian

// Protocol follows the connections of one input.
type Protocol struct {
	codec   interp.Codec
	version *model.ContextVar // nil if it is not to be followed
	relays  []relayed         // oldest first
}

// relayed is what the login connection knew of a client.
type relayed struct {
	key     uint32
	context model.Context
}

// For returns nil unless the codec's schema is or imports Ultima Online's. The contexts named in pinned keep their values.
func For(codec interp.Codec, pinned []string) traffic.Protocol {
	if codec.Schema.Name != "uo" && !slices.Contains(model.Names(codec.Schema.Imports), "uo") {
		return nil
	}
	p := &Protocol{codec: codec}
	for _, v := range codec.Schema.Context {
		if v.Name == "client" && v.IsVersion() && !slices.Contains(pinned, v.Name) {
			p.version = v
		}
	}
	return p
}

// IsSeed reports a log's entry that could be a bare seed.
func (p *Protocol) IsSeed(from model.Direction, entry []byte) bool {
	return from == model.FromClient && len(entry) == bareSeedSize
}

// Open reads the seed and the login after it.
func (p *Protocol) Open(first []byte, answered bool) traffic.Opening {
	seedSize := bareSeedSize
	if len(first) > 0 && first[0] == loginSeed && !isLogin(first[min(bareSeedSize, len(first)):]) {
		seedSize = loginSeedSize
	}
	rest := first[min(seedSize, len(first)):]
	seeded := traffic.Opening{Known: true}
	if seedSize == bareSeedSize {
		seeded.Skip = bareSeedSize
	}
	whole := func(b []byte) bool { return traffic.StartsWithPackets(p.codec, model.FromClient, b) }
	// A login is all that a client sends before it is answered.
	loginSized := len(rest) == accountLoginSize || len(rest) == gameLoginSize
	switch {
	case isLogin(rest):
		return seeded
	case len(rest) < gameLoginSize && !answered:
		return traffic.Opening{Wait: true}
	case whole(first):
		return traffic.Opening{}
	case looksRandom(rest) && (loginSized || seedSize == loginSeedSize && be.Uint32(first[5:]) < 0x100):
		seeded.Unreadable = "the connection looks encrypted, and cannot be read: its seed is followed by random bytes in place of a login"
		return seeded
	case whole(rest):
		return seeded
	case len(rest) == 0 || len(rest) < gameLoginSize && (rest[0] == accountLogin || rest[0] == gameLogin):
		// The login was captured after the answer, or it is lost.
		return traffic.Opening{Wait: true, Skip: min(seeded.Skip, len(first))}
	}
	return traffic.Opening{}
}

func isLogin(b []byte) bool {
	switch {
	case len(b) >= accountLoginSize && b[0] == accountLogin:
		return !looksRandom(b[:accountLoginSize])
	case len(b) >= gameLoginSize && b[0] == gameLogin:
		return !looksRandom(b[:gameLoginSize])
	}
	return false
}

// looksRandom tells ciphertext from a login, whose two names are text that is padded with zeros.
// By chance, 62 random bytes have fewer than 12 high ones or more than 5 zeros once in a million times.
func looksRandom(b []byte) bool {
	if len(b) < accountLoginSize {
		return false
	}
	high := 0
	for _, c := range b[:accountLoginSize] {
		high += int(c >> 7)
	}
	return high >= 12 && bytes.Count(b[:accountLoginSize], []byte{0}) <= 5
}
