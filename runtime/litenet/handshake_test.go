package litenet

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// answers is what a server says to each kind of datagram from a stranger. A nil answer is an Accept.
type answers map[byte][]byte

var (
	version09 = answers{5: {0x0F}, 0x0D: {0x0E}}
	version1  = answers{5: nil, 0x0D: {0x0E}}
	version2  = answers{5: {0x0F}, 6: nil, 0x0D: {0x0F}}
)

// connectTo returns the session once it is open or has failed, and how long that took on its clock.
func connectTo(t *testing.T, server answers, v Version) (*session, time.Duration) {
	s, now := newSession(Config{Version: v}, netip.AddrPort{}, epoch), epoch
	for ; !s.open && s.err == nil; now = now.Add(10 * time.Millisecond) {
		for _, datagram := range s.poll(now) {
			answer, ok := server[datagram[0]]
			if ok && answer == nil {
				answer = append(append([]byte{datagram[0] + 1}, datagram[5:13]...), 0, 0, 0, 0, 0, 0)
			}
			if ok {
				s.handle(answer, now)
			}
		}
	}
	assert.Zero(t, s.inbox.dropped)
	return s, now.Sub(epoch)
}

func TestTheHandshakeFindsTheVersionOrSaysWhyNot(t *testing.T) {
	const atOnce = 150 * time.Millisecond
	for name, c := range map[string]struct {
		server      answers
		fixed, want Version
		err         error
		within      time.Duration
	}{
		"1":                             {version1, 0, Version1, nil, atOnce},
		"2":                             {version2, 0, Version2, nil, atOnce},
		"2, fixed":                      {version2, Version2, Version2, nil, atOnce},
		"2, which remembers the port":   {answers{6: nil}, 0, Version2, nil, 2 * connectInterval},
		"0.9":                           {version09, 0, 0, ErrWrongProtocol, atOnce},
		"1, but fixed to 2":             {version1, Version2, 0, ErrWrongProtocol, atOnce},
		"2, but fixed to 1":             {version2, Version1, 0, ErrWrongProtocol, atOnce},
		"2 with another protocol id":    {answers{5: {0x0F}, 6: {0x10}}, 0, 0, ErrWrongProtocol, atOnce},
		"it refuses, and then is quiet": {answers{5: {0x0F}}, 0, 0, ErrWrongProtocol, refusalPatience + atOnce},
		"2, which never decides":        {answers{5: {0x0F}, 0x0D: {0x0F}}, 0, 0, ErrTimeout, defaultTimeout + atOnce},
	} {
		s, took := connectTo(t, c.server, c.fixed)
		assert.ErrorIs(t, s.err, c.err, name)
		assert.LessOrEqual(t, took, c.within, name)
		if c.err == nil {
			assert.Equal(t, c.want, s.version, name)
		}
	}
}

func TestARefusalOfVersion1IsNoAcceptOfVersion2(t *testing.T) {
	s := newSession(Config{}, netip.AddrPort{}, epoch)
	feed(t, s, &litenetlib.Disconnect{ConnectTime: s.request.ConnectTime, Data: make([]byte, 6)})
	assert.ErrorIs(t, s.err, ErrRejected)
}

func TestPeerNotFoundStandsUnlessTheServerGoesOn(t *testing.T) {
	for _, goesOn := range []bool{false, true} {
		s := opened(epoch)
		feed(t, s, &litenetlib.PeerNotFound{})
		if goesOn {
			feed(t, s, &litenetlib.Pong{})
		}
		s.poll(epoch.Add(600 * time.Millisecond))
		assert.ErrorIs(t, s.err, map[bool]error{false: ErrPeerNotFound}[goesOn])
	}
}

func TestTheConnectionIsReadyWithTheFirstPongOrSoonAfter(t *testing.T) {
	s, took := connectTo(t, version1, 0)
	assert.False(t, s.isReady(epoch.Add(took)))
	assert.True(t, s.isReady(epoch.Add(took+probeInterval)))
	feed(t, s, &litenetlib.Pong{})
	assert.True(t, s.isReady(epoch.Add(took)))
}
