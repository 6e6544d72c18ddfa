package uo

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// NewSession starts to follow a connection.
func (p *Protocol) NewSession() traffic.Session { return &session{protocol: p, codec: p.codec} }

type stage uint8

const (
	unknownStage stage = iota
	loginStage
	gameStage
)

type session struct {
	protocol     *Protocol
	codec        interp.Codec
	stage        stage
	knowsVersion bool
	guess        string
}

func (s *session) Context() model.Context { return s.codec.Context }

func (s *session) setVersion(v model.Version) {
	s.knowsVersion = true
	s.codec.Context = s.contextFor(v)
}

func (s *session) assumeOldClient() {
	s.setVersion(oldClient)
	if s.protocol.version != nil {
		s.guess = "this is an old client, which counts as " + oldClient.String() + " until it tells its version; --set client overrules that"
	}
}

func (s *session) Guess() string { return s.guess }

func (s *session) contextFor(v model.Version) model.Context {
	context := slices.Clone(s.codec.Context)
	if variable := s.protocol.version; variable != nil {
		context[variable.Index] = v.Pack()
	}
	return context
}

func (s *session) Quirk(from model.Direction, packet []byte) (model.Context, string) {
	if from != model.FromServer || packet[0] != containerContents {
		return nil, ""
	}
	return s.contextFor(gridClient), "the items have a grid slot, which ServUO sends even to clients before " + gridClient.String()
}

func (s *session) Saw(from model.Direction, packet []byte) (nextPort uint16) {
	p := s.protocol
	switch id := packet[0]; {
	case from == model.FromServer && id == relay && len(packet) == relaySize:
		p.relays = append(p.relays[max(len(p.relays)+1-maxRelays, 0):], relayed{be.Uint32(packet[7:]), s.codec.Context})
		return be.Uint16(packet[5:])
	case from == model.FromServer:
	case id == loginSeed && len(packet) == loginSeedSize:
		var v model.Version
		for i := range v {
			v[i] = uint16(min(be.Uint32(packet[5+4*i:]), 0xFFFF))
		}
		s.setVersion(v)
	case id == accountLogin:
		s.stage = loginStage
		if !s.knowsVersion {
			s.assumeOldClient()
		}
	case id == gameLogin && len(packet) == gameLoginSize:
		s.stage = gameStage
		s.inherit(be.Uint32(packet[1:]))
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

func (s *session) inherit(key uint32) {
	for _, r := range slices.Backward(s.protocol.relays) {
		if r.key == key && !s.knowsVersion {
			s.codec.Context, s.knowsVersion = r.context, true
		}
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
