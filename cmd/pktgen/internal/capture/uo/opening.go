package uo

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/uologin"
)

// The login keys of these clients are tried, if a connection does not state one that fits.
const oldestMajor, newestMajor, maxRevision = 4, 7, 255

const nameSize, retailNameSize = 30, 20 // of the account and of the password

// Open reads the seed and the login after it.
func (p *Protocol) Open(first []byte, answered bool) traffic.Opening {
	seedSize := bareSeedSize
	if startsWithSeedPacket(first) {
		seedSize = loginSeedSize
	}
	rest := first[min(seedSize, len(first)):]
	if len(rest) >= accountLoginSize {
		seed, version := be.Uint32(first), oldClient
		if seedSize == loginSeedSize {
			seed, version = be.Uint32(first[1:]), versionIn(first)
		}
		if ciphers, ok := findCiphers(seed, version, rest); ok {
			return encrypted(seedSize, ciphers)
		}
	}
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
	case looksRandom(rest) && (loginSized || seedSize == loginSeedSize):
		seeded.Unreadable = "the connection looks encrypted, and cannot be read: the keys of no client from 4.0 to 7.0 turn the bytes after its seed into a login"
		return seeded
	case whole(rest):
		return seeded
	case len(rest) == 0 || len(rest) < gameLoginSize && (rest[0] == accountLogin || rest[0] == gameLogin):
		// The login was captured after the answer, or it is lost.
		if len(first) == bareSeedSize {
			if login := p.relayedWith(be.Uint32(first)); login != nil && login.encrypted {
				return encrypted(bareSeedSize, uologin.GameCiphers(be.Uint32(first)))
			}
		}
		return traffic.Opening{Wait: true, Skip: min(seeded.Skip, len(first))}
	}
	return traffic.Opening{}
}

// startsWithSeedPacket tells LoginSeed from a bare seed with the same first byte, by the zeros that its major version starts with.
func startsWithSeedPacket(b []byte) bool {
	major := b[min(5, len(b)):min(8, len(b))]
	return len(b) > 0 && b[0] == loginSeed && len(bytes.Trim(major, "\x00")) == 0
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

func encrypted(seedSize int, ciphers uologin.Ciphers) traffic.Opening {
	opening := traffic.Opening{Known: true, Plain: seedSize}
	opening.Ciphers[model.FromClient], opening.Ciphers[model.FromServer] = ciphers.FromClient, ciphers.FromServer
	if seedSize == bareSeedSize {
		opening.Skip = bareSeedSize
	}
	return opening
}

// findCiphers tries the likely version first. A launcher may claim one version and use the keys of another.
func findCiphers(seed uint32, likely model.Version, b []byte) (uologin.Ciphers, bool) {
	decrypt := func(ciphers uologin.Ciphers, size int) []byte {
		login := slices.Clone(b[:size])
		ciphers.FromClient.Apply(login)
		return login
	}
	if len(b) >= gameLoginSize {
		if login := decrypt(uologin.GameCiphers(seed), gameLoginSize); login[0] == gameLogin && holdsNames(login[5:]) {
			return uologin.GameCiphers(seed), true
		}
	}
	// The first byte depends on the seed alone.
	if decrypt(uologin.LoginCiphers(seed, likely), 1)[0] != accountLogin {
		return uologin.Ciphers{}, false
	}
	versions := []model.Version{likely}
	for major := uint16(oldestMajor); major <= newestMajor; major++ {
		for revision := range uint16(maxRevision + 1) {
			versions = append(versions, model.Version{major, 0, revision, 0})
		}
	}
	for _, v := range versions {
		if holdsNames(decrypt(uologin.LoginCiphers(seed, v), accountLoginSize)[1:]) {
			return uologin.LoginCiphers(seed, v), true
		}
	}
	return uologin.Ciphers{}, false
}

// holdsNames reports whether bytes start with an account and a password: text, padded with zeros.
// A wrong key spoils only some bytes, and sets the high bit of some of those. So a name that is not
// ASCII must be as short as a retail client's, whose padding then shows the key to be right.
func holdsNames(b []byte) bool {
	for name := range slices.Chunk(b[:2*nameSize], nameSize) {
		text := bytes.TrimRight(name, "\x00")
		if slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c > '~' && len(text) > retailNameSize }) {
			return false
		}
	}
	return true
}

func versionIn(seedPacket []byte) (v model.Version) {
	for i := range v {
		v[i] = uint16(min(be.Uint32(seedPacket[5+4*i:]), 0xFFFF))
	}
	return v
}
