// Package uotest makes up captures of Ultima Online sessions.
package uotest

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
	"github.com/pktgen/pktgen/internal/uologin"
)

// Shard lists. POL's is like Sphere's.
var (
	RunUOList  = padded("\xA8\x00\x2E\x5D\x00\x01\x00\x00Shard", 46)
	SphereList = padded("\xA8\x00\x2E\xFF\x00\x01\x00\x01Shard", 46)
)

// SphereLikePOL is a session whose key Sphere has made, and which starts like POL's.
var SphereLikePOL = Session{List: SphereList, Account: "ann7649", Key: 0xFEFED120}

// FamilyPackets read differently by family. From Sphere they hold the layer 1, the arguments "hi", and 11 blocks of land.
var FamilyPackets = []string{
	"\x89\x00\x0D\x40\x00\x00\x01\x01\x40\x00\x00\x02\x00",
	string(padded("\xCC\x00\x38", 50)) + "h\x00i\x00\x00\x00",
	"\xBF\x00\x11\x00\x18\x00\x00\x00\x01\x00\x00\x00\x0B\x00\x00\x00\x16",
}

// ServUOPackets are for an old client: contents without and with a grid slot, and a flagged menu entry without and with a colour.
var ServUOPackets = []string{
	string(padded("\x3C\x00\x18\x00\x01\x40\x00\x00\x02", 24)),
	string(padded("\x3C\x00\x19\x00\x01\x40\x00\x00\x02", 25)),
	"\xBF\x00\x14\x00\x14\x00\x02\x00\x00\x00\x01\x01\x00\x2D\xDE\xAB\x00\x00\x00\x20",
	"\xBF\x00\x16\x00\x14\x00\x02\x00\x00\x00\x01\x01\x00\x2D\xDE\xAB\x00\x00\x00\x20\x7C\x00",
}

// A Session is a login connection to port 2593, and a game connection to port 2594.
type Session struct {
	List      []byte
	Account   string // ann by default
	Key       uint32 // of the relay
	Seed      uint32 // of the login; 127.0.0.1 by default
	OldClient bool   // 5.0.9.1, which sends a bare seed, and not 7.0.61.0
	Encrypted bool
	Keys      model.Version // whose login keys it uses, if not the client's own
	Game      []string      // the server's packets, in one segment
	Then      []Segment
}

// A Segment is a later packet of the game connection.
type Segment struct {
	From   model.Direction
	Packet string
}

// Frames returns the capture. Its last frames are the game's seed, its login, Game and each of Then.
func (s Session) Frames() (frames []pcaptest.Frame) {
	var c *pcaptest.Connection
	var ciphers uologin.Ciphers
	send := func(from model.Direction, b []byte) {
		stream := ciphers.FromClient
		if from == model.FromServer {
			stream = ciphers.FromServer
		}
		b = slices.Clone(b)
		stream.Apply(b)
		frames = append(frames, c.Segment(from, b))
	}
	open := func(client, server string, seed []byte, then uologin.Ciphers) {
		c, ciphers = pcaptest.Between(client, server), uologin.Ciphers{}
		frames = append(frames, c.Handshake(1)...)
		send(model.FromClient, seed)
		if s.Encrypted {
			ciphers = then
		}
	}

	seed, key := cmp.Or(s.Seed, 0x7F000001), binary.BigEndian.AppendUint32(nil, s.Key)
	opening, version := binary.BigEndian.AppendUint32(nil, seed), model.Version{5, 0, 9, 1}
	if !s.OldClient {
		opening, version = padded("\xEF"+string(opening)+"\x00\x00\x00\x07\x00\x00\x00\x00\x00\x00\x00\x3D", 21), model.Version{7, 0, 61, 0}
	}
	names := string(padded(cmp.Or(s.Account, "ann"), 30)) + "made-up"
	open("10.0.0.1:50000", "10.0.0.2:2593", opening, uologin.LoginCiphers(seed, cmp.Or(s.Keys, version)))
	send(model.FromClient, padded("\x80"+names, 62))
	send(model.FromServer, s.List)
	send(model.FromServer, append([]byte("\x8C\x0A\x00\x00\x02\x0A\x22"), key...))

	open("10.0.0.1:50001", "10.0.0.2:2594", key, uologin.GameCiphers(s.Key))
	send(model.FromClient, padded("\x91"+string(key)+names, 65))
	var game []byte
	for _, packet := range s.Game {
		game = huffman.Encode(game, []byte(packet))
	}
	send(model.FromServer, game)
	for _, next := range s.Then {
		b := []byte(next.Packet)
		if next.From == model.FromServer {
			b = huffman.Encode(nil, b)
		}
		send(next.From, b)
	}
	return frames
}

func padded(start string, size int) []byte {
	return append([]byte(start), make([]byte, size-len(start))...)
}
