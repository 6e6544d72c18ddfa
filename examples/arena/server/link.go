package main

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
)

type datagram struct {
	from  netip.AddrPort
	bytes []byte
}

// link is a UDP socket that can pretend to be on a bad network.
type link struct {
	conn    *net.UDPConn
	loss    float64
	in, out *rand.Rand
}

func newLink(conn *net.UDPConn, loss float64, seed uint64) *link {
	return &link{conn, loss, rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))}
}

// receive starts a goroutine that reads until the socket is closed.
func (l *link) receive() <-chan datagram {
	incoming := make(chan datagram, 256)
	go func() {
		buffer := make([]byte, 1500) // over the schema's maxSize, so that a datagram which is cut to fit is refused
		for {
			n, from, err := l.conn.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err == nil && l.in.Float64() >= l.loss {
				incoming <- datagram{from, slices.Clone(buffer[:n])}
			}
		}
	}()
	return incoming
}

func (l *link) send(to netip.AddrPort, bytes []byte) {
	if l.out.Float64() >= l.loss {
		_, _ = l.conn.WriteToUDPAddrPort(bytes, to) // a failure is one more lost datagram
	}
}
