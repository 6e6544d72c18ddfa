// Package uologin holds what an Ultima Online login settles beyond its packets: the ciphers of both
// connections, and the family of the server.
//
// The ciphers keep no secret, since every key follows from the seed and the client's version.
// Clients have used these forms since 2.0.4.
package uologin

import (
	"bytes"
	"crypto/md5"
	"crypto/subtle"
	"encoding/binary"

	"golang.org/x/crypto/twofish" //nolint:staticcheck // the game chose it
)

// A Stream is the key stream of one direction. It does not depend on the data, so the same call
// encrypts and decrypts. A nil Stream leaves all bytes as they are.
type Stream struct {
	pad    []byte
	used   int
	refill func(pad []byte) // nil if the pad repeats
}

// Apply encrypts or decrypts the next bytes in place.
func (s *Stream) Apply(b []byte) {
	for s != nil && len(b) > 0 {
		n := subtle.XORBytes(b, b, s.pad[s.used:])
		s.Skip(n)
		b = b[n:]
	}
}

// Skip passes over bytes that are not at hand. On a client's stream it costs about as much as Apply.
func (s *Stream) Skip(n int) {
	if s == nil {
		return
	}
	if s.refill != nil {
		for range (s.used + n) / len(s.pad) {
			s.refill(s.pad)
		}
	}
	s.used = (s.used + n) % len(s.pad)
}

// Ciphers are the streams of one connection. They start after its seed.
type Ciphers struct{ FromClient, FromServer *Stream }

// LoginCiphers returns those of a login connection, on which the server does not encrypt.
func LoginCiphers(seed uint32, version [4]uint16) Ciphers {
	low := (^seed^0x1357)<<16 | (seed^0xAAAA)&0xFFFF
	high := (seed^0x43210000)>>16 | (^seed^0xABCD0000)&0xFFFF0000
	lowKey, highKey := loginKeys(uint32(version[0]), uint32(version[1]), uint32(version[2]))
	fill := func(pad []byte) {
		for i := range pad {
			pad[i] = byte(low)
			carry := low << 31
			low = (low>>1 | high<<31) ^ lowKey
			high = (high>>1 | carry) ^ (highKey - 1)
			high = (high>>1 | carry) ^ highKey
		}
	}
	pad := make([]byte, 64)
	fill(pad)
	return Ciphers{FromClient: &Stream{pad: pad, refill: fill}}
}

func loginKeys(major, minor, revision uint32) (low, high uint32) {
	low = 0xA31D527F ^ (major<<19|revision<<10|minor)<<3 ^ revision*revision*0xC00 ^ revision*0x1C0000 ^ minor*minor ^ minor*0x6800000
	high = 0x2C13A5FD ^ (major<<19|minor<<10|revision)<<4 ^ revision*revision<<9 ^ revision*0x380000 ^ minor*minor ^ minor*0xB000000
	return low, high
}

// GameCiphers returns those of a game connection. The server encrypts after it compresses.
func GameCiphers(seed uint32) Ciphers {
	block, err := twofish.NewCipher(bytes.Repeat(binary.BigEndian.AppendUint32(nil, seed), 4))
	if err != nil {
		panic(err) // only a key of another size is refused
	}
	encrypt := func(table []byte) {
		for ; len(table) > 0; table = table[twofish.BlockSize:] {
			block.Encrypt(table, table)
		}
	}
	table := make([]byte, 256)
	for i := range table {
		table[i] = byte(i)
	}
	encrypt(table)
	digest := md5.Sum(table)
	return Ciphers{FromClient: &Stream{pad: table, refill: encrypt}, FromServer: &Stream{pad: digest[:]}}
}
