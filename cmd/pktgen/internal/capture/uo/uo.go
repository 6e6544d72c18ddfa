// Package uo follows what an Ultima Online connection does beyond its packets: the seed,
// encryption, the relay to the game server, the start of compression, the client's version and the server's family.
package uo

import (
	"encoding/binary"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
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
	shardList, shardListSize       = 0xA8, 46 // with one shard
	containerContents              = 0x3C
	corpseEquipment                = 0x89
	extended                       = 0xBF
	clilocAffixMessage             = 0xCC
	clientVersion                  = 0xBD

	contextMenu, mapPatches = 0x14, 0x18 // extended commands

	bareSeedSize = 4
	featuresSize = 5

	shardSize, shardNameSize = 40, 32
	maxShards                = 32 // that Sphere lists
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
	codec                       interp.Codec
	version, family, menuColors *model.ContextVar // each is nil if the schema lacks it
	pinned                      []string
	relays                      []relayed // oldest first
}

// relayed is what the login connection knew of a client.
type relayed struct {
	key     uint32
	session session
}

// For returns nil unless the codec's schema is or imports Ultima Online's. The contexts named in pinned keep their values.
func For(codec interp.Codec, pinned []string) traffic.Protocol {
	s := codec.Schema
	if s.Name != "uo" && !slices.Contains(model.Names(s.Imports), "uo") {
		return nil
	}
	p := &Protocol{codec: codec, pinned: pinned, family: s.ContextOf("uo", "server"), menuColors: s.ContextOf("uo", "menuColors")}
	if v := s.ContextOf("uo", "client"); v != nil && v.IsVersion() {
		p.version = v
	}
	return p
}

func (p *Protocol) follows(v *model.ContextVar) bool {
	return v != nil && !slices.Contains(p.pinned, v.Name)
}

// relayedWith returns the latest login session that was given a key, or nil.
func (p *Protocol) relayedWith(key uint32) *session {
	for i, r := range slices.Backward(p.relays) {
		if r.key == key {
			return &p.relays[i].session
		}
	}
	return nil
}

// IsSeed reports a log's entry that could be a bare seed.
func (p *Protocol) IsSeed(from model.Direction, entry []byte) bool {
	return from == model.FromClient && len(entry) == bareSeedSize
}
