package uo

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/uologin"
)

// NewSession follows the version only in a whole connection, since other input may lack the seed or mix clients.
func (p *Protocol) NewSession(whole bool) traffic.Session {
	return &session{protocol: p, codec: p.codec, followsVersion: whole && p.follows(p.version), whole: whole}
}

type stage uint8

const (
	unknownStage stage = iota
	loginStage
	gameStage
)

type session struct {
	protocol *Protocol
	codec    interp.Codec
	whole    bool
	stage    stage
	guess    string

	encrypted                    bool
	followsVersion, knowsVersion bool
	family                       uologin.Family
	knowsFamily                  bool

	// Sphere makes the relay's key of these.
	account string
	shards  []string
}

func (s *session) Context() model.Context { return s.codec.Context }

func (s *session) Guess() string { return s.guess }

func (s *session) Opened(o traffic.Opening) { s.encrypted = o.Ciphers[model.FromClient] != nil }

// with returns the context with one variable changed. That may be nil.
func (s *session) with(v *model.ContextVar, value model.Num) model.Context {
	context := slices.Clone(s.codec.Context)
	if v != nil {
		context[v.Index] = value
	}
	return context
}

func (s *session) setVersion(v model.Version) {
	s.knowsVersion = true
	if s.followsVersion {
		s.codec.Context = s.with(s.protocol.version, v.Pack())
	}
}

func (s *session) assumeOldClient() {
	s.setVersion(oldClient)
	if s.followsVersion {
		s.guess = "this is an old client, which counts as " + oldClient.String() + " until it tells its version; --set client overrules that"
	}
}

func (s *session) setFamily(f uologin.Family) {
	s.family, s.knowsFamily = f, true
	if p := s.protocol; p.follows(p.family) {
		s.codec.Context = s.with(p.family, model.Uint(uint64(f)))
	}
}

// Quirk knows the two forms of ServUO that only their size tells from RunUO's.
func (s *session) Quirk(from model.Direction, packet []byte) (model.Context, string) {
	switch {
	case from != model.FromServer:
	case packet[0] == containerContents:
		return s.with(s.protocol.version, gridClient.Pack()), "the items have a grid slot, which ServUO sends even to clients before " + gridClient.String()
	case isExtended(packet, contextMenu):
		return s.with(s.protocol.menuColors, model.Uint(1)), "an entry of format 2 has a colour, as ServUO may send it"
	}
	return nil, ""
}

func isExtended(packet []byte, command uint16) bool {
	return len(packet) >= 5 && packet[0] == extended && be.Uint16(packet[3:]) == command
}

func (s *session) Saw(from model.Direction, packet []byte) (nextPort uint16) {
	if from == model.FromServer {
		return s.sawFromServer(packet)
	}
	switch id := packet[0]; {
	case id == loginSeed && len(packet) == loginSeedSize:
		s.setVersion(versionIn(packet))
	case id == accountLogin:
		s.stage, s.account = loginStage, textOf(packet[1:min(1+nameSize, len(packet))])
		if !s.knowsVersion {
			s.assumeOldClient()
		}
	case id == gameLogin && len(packet) == gameLoginSize:
		s.stage = gameStage
		s.inherit(s.protocol.relayedWith(be.Uint32(packet[1:])))
	case id == clientVersion && len(packet) > 3:
		text := packet[3:]
		if end := bytes.IndexAny(text, "\x00 "); end >= 0 {
			text = text[:end]
		}
		if v, err := model.ParseVersion(string(text)); err == nil {
			s.setVersion(v)
		}
	}
	return 0
}

func (s *session) sawFromServer(packet []byte) (nextPort uint16) {
	p := s.protocol
	switch id := packet[0]; {
	case id == shardList && len(packet) >= shardListSize:
		s.setFamily(uologin.FamilyOfList(packet[3], be.Uint16(packet[6:])))
		s.shards = nil
		for rest := packet[shardListSize-shardSize:]; len(rest) >= shardSize && len(s.shards) < maxShards; rest = rest[shardSize:] {
			s.shards = append(s.shards, textOf(rest[2:2+shardNameSize]))
		}
	case id == relay && len(packet) == relaySize:
		key := be.Uint32(packet[7:])
		if s.knowsFamily {
			s.setFamily(s.family.WithKey(key, s.shards, s.account))
		}
		p.relays = append(p.relays[max(len(p.relays)+1-maxRelays, 0):], relayed{key, *s})
		return be.Uint16(packet[5:])
	case id == corpseEquipment || id == clilocAffixMessage || isExtended(packet, mapPatches):
		if v := p.family; s.whole && !s.knowsFamily && p.follows(v) {
			s.guess = "the login is missing, so the server counts as " + v.Spell(s.codec.Context[v.Index]) +
				", on which the layout of a few packets depends; --set " + v.Name + " overrules that"
		}
	}
	return 0
}

func textOf(padded []byte) string {
	text, _, _ := bytes.Cut(padded, []byte{0})
	return string(text)
}

func (s *session) inherit(login *session) {
	if login == nil {
		return
	}
	if v := s.protocol.version; s.followsVersion && !s.knowsVersion {
		s.codec.Context = s.with(v, login.codec.Context[v.Index])
	}
	s.knowsVersion = true
	if login.knowsFamily {
		s.setFamily(login.family)
	}
}

func (s *session) Compresses(next []byte, unsure bool) bool {
	if s.stage == loginStage || s.stage == unknownStage && !unsure || len(next) == loginDeniedSize && next[0] == loginDenied {
		return false
	}
	// Without the login connection, the size of the first packet is all that shows an old client.
	first, _, _ := new(huffman.Decoder).Next(nil, next)
	opensOld := len(first) == oldFeaturesSize && first[0] == features
	if opensOld && !s.knowsVersion {
		s.assumeOldClient()
	}
	if s.stage == gameStage || opensOld || len(first) == featuresSize && first[0] == features {
		return true
	}
	return traffic.HoldsCompressedPackets(s.codec, next) && !traffic.StartsWithPackets(s.codec, model.FromServer, next)
}
