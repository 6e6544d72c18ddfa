package shardtest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/uologin"
	"github.com/pktgen/pktgen/runtime"
)

const (
	idLoginSeed, idAccountLogin, idGameLogin = 0xEF, 0x80, 0x91

	loginSize = 62 // the shorter of the two
)

// open reads the seed, and returns the connection from the login on, decrypted.
// Like a real shard, it takes any seed that starts as a LoginSeed for one.
func (s *Shard) open(raw net.Conn) (net.Conn, runtime.Encryption, error) {
	defer context.AfterFunc(s.ctx, func() { raw.Close() })()
	seed := make([]byte, 4, new(uo.LoginSeed).EncodedSize())
	_, err := io.ReadFull(raw, seed)
	if err == nil && seed[0] == idLoginSeed {
		_, err = io.ReadFull(raw, seed[4:cap(seed)])
		seed = seed[1:5]
	}
	login := make([]byte, loginSize)
	if err == nil {
		_, err = io.ReadFull(raw, login)
	}
	if err != nil {
		return nil, 0, err
	}

	key := binary.BigEndian.Uint32(seed)
	ciphers, id := uologin.LoginCiphers(key, s.config.Version), byte(idAccountLogin)
	if key == s.config.RelayKey {
		ciphers, id = uologin.GameCiphers(key), idGameLogin
	}
	wire, form := &uologin.Conn{Conn: prefixed{raw, io.MultiReader(bytes.NewReader(login), raw)}}, runtime.EncryptionOff
	if login[0] != id {
		wire.In, wire.Out, form = ciphers.FromClient, ciphers.FromServer, runtime.EncryptionOn
	}
	s.Do(func(w *World) { w.Forms = append(w.Forms, form) })
	return wire, form, nil
}

// prefixed is a connection whose first bytes have been put back.
type prefixed struct {
	net.Conn
	all io.Reader
}

func (p prefixed) Read(b []byte) (int, error) { return p.all.Read(b) }

func (s *Shard) login(raw net.Conn, conn *runtime.Conn, p uo.Packet) error {
	w := &s.world
	switch p := p.(type) {
	case *uo.AccountLogin:
		if p.Account != Account || p.Password != Password {
			return conn.WritePacket(s.ctx, &uo.LoginDenied{Reason: uo.LoginDenialWrongPassword})
		}
		list := &uo.ShardList{Flags: 0x5D, Shards: []uo.Shard{{Index: 4, Name: "Atlantic"}, {Index: 7, Name: "Europa"}}}
		if s.config.Family != uo.ServerFamilyRunuo {
			list.Flags, list.Shards[0].Index = 0xFF, 1
		}
		return conn.WritePacket(s.ctx, list)
	case *uo.SelectShard:
		return conn.WritePacket(s.ctx, &uo.Relay{Address: 0x7F000001, Port: uint16(s.listener.Addr().(*net.TCPAddr).Port), Key: s.config.RelayKey})
	case *uo.GameLogin:
		if p.Key != s.config.RelayKey || p.Password != Password {
			w.violate("a game login with the wrong key or password")
		}
		list := new(uo.CharacterList)
		for _, name := range s.config.Characters {
			list.Characters = append(list.Characters, uo.CharacterSlot{Name: name})
		}
		conn.StartCompression()
		return errors.Join(conn.WritePacket(s.ctx, &uo.SupportedFeatures{}), conn.WritePacket(s.ctx, list))
	case *uo.PlayCharacter, *uo.CreateCharacter, *uo.CreateCharacterOld:
		return conn.WritePacket(s.ctx, &uo.ClientVersionRequest{})
	case *uo.ClientVersion:
		if v, err := uo.ParsePeerVersion(p.Version); err != nil || v != s.config.Version {
			w.violate("the version %q", p.Version)
		}
		w.enter(raw, conn)
		return nil
	}
	w.violate("a %T during the login", p)
	return fmt.Errorf("unexpected %T", p)
}
