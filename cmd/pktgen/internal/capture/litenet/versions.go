package litenet

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
)

const (
	// maxWaiting is how many bytes of datagrams wait for one that shows the version. A ping does, within a second.
	maxWaiting = 256 << 10
	// waitingCost is about what holding a datagram takes, beside its bytes.
	waitingCost = 512
)

// datagram is one that a side has sent, and the version to read it in.
type datagram struct {
	outlet
	bytes   []byte
	version Version
	assumed bool // nothing has shown that version
}

// versioner finds the version of each datagram of a connection, and passes them on in their order.
//
// A request to connect shows the version. If it is refused, or a client asks in both, the server's answer does.
// Without a handshake it is the user's choice, or else a guess from the first datagram that is typical of one.
type versioner struct {
	version  Version // 0 while it is in doubt
	toChoose string  // tells the user how

	requested   Version   // in the latest request
	connectTime [3]string // of the latest request in each version

	unexplained traffic.Sink // of the first datagram that a guess is owed for
	waiting     []datagram
	held        int
}

// Greets reports whether a datagram is a client's request to connect.
func (*versioner) Greets(datagram []byte) bool { return requestedIn(datagram) != 0 }

func (s *versioner) take(d datagram, pass func(datagram)) {
	s.learn(d, pass)
	alike := Version(1).kindOf(d.bytes) <= channeled
	if s.version != 0 || alike && len(s.waiting) == 0 {
		d.version = cmp.Or(s.version, 1)
		pass(d)
		return
	}
	d.bytes = bytes.Clone(d.bytes)
	s.waiting, s.held = append(s.waiting, d), s.held+len(d.bytes)+waitingCost
	if s.held > maxWaiting {
		s.flush(pass)
	}
}

func (s *versioner) learn(d datagram, pass func(datagram)) {
	requested, shown := requestedIn(d.bytes), shownBy(d.bytes)
	switch answered := cmp.Or(s.answeredIn(accept, d.bytes), s.answeredIn(disconnect, d.bytes)); {
	case requested != 0:
		s.request(requested, string(d.bytes[5:5+timeSize]), pass)
	case answered != 0:
		s.settle(answered, pass)
	case s.requested != 0 && s.version.kindOf(d.bytes) == wrongProtocol && len(d.bytes) == 1:
		s.version = 0
	case s.version == 0:
		isGuess := s.requested == 0 || shown != 0 && s.connectTime[shown] == ""
		if isGuess && s.unexplained == nil {
			s.unexplained = d.Sink
		}
		if shown != 0 {
			s.settle(shown, pass)
		}
	}
}

func (s *versioner) request(v Version, connectTime string, pass func(datagram)) {
	switch {
	case connectTime == s.connectTime[v]:
		return // a repeat, which may have crossed the answer to the other version's
	case s.requested == 0:
		s.settle(v, pass)
	case v != s.version:
		s.version = 0
	}
	s.requested, s.connectTime[v] = v, connectTime
}

// answeredIn returns the version in which b is of that kind and names a request, or 0.
func (s *versioner) answeredIn(kind int, b []byte) Version {
	for _, v := range versions {
		if v.kindOf(b) == kind && v.fits(b) && string(b[1:1+timeSize]) == s.connectTime[v] {
			return v
		}
	}
	return 0
}

func (s *versioner) settle(v Version, pass func(datagram)) {
	s.version = v
	s.release(v, pass)
}

// flush passes on what waits, though the version stays in doubt.
func (s *versioner) flush(pass func(datagram)) { s.release(cmp.Or(s.requested, 1), pass) }

func (s *versioner) release(v Version, pass func(datagram)) {
	if s.unexplained != nil {
		s.unexplained.Guess(fmt.Sprintf("no handshake shows the version, so %v is assumed; %s", v, s.toChoose))
	}
	for _, d := range s.waiting {
		d.version, d.assumed = v, s.version == 0
		pass(d)
	}
	s.unexplained, s.waiting, s.held = nil, nil, 0
}
