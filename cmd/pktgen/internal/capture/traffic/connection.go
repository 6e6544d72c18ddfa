package traffic

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/pcap"
)

// maxHeld is the most that all connections together may keep of packets that are not yet whole.
const maxHeld = 32 << 20

// connection is on trial until it is known to be the protocol's, and then has a link.
type connection struct {
	*pcap.Connection
	reader  *captureReader
	trial   trial
	link    *link
	server  int // an index into Ends
	held    int // its part of captureReader.held
	outside [2]Report
}

func (c *connection) port(end int) port { return port{c.Ends[end].Port(), c.UDP} }

func (c *connection) origin(server int) Origin {
	return Origin{Connection: c.Ends[1-server].String() + "-" + c.Ends[server].String(), Time: c.Start}
}

func (c *connection) Take(e pcap.Event) bool {
	wanted := true
	if c.link == nil {
		wanted = c.try(e)
	} else {
		c.deliver(e)
	}
	c.limitMemory()
	return wanted && (c.link == nil || !c.link.unreadable)
}

func (c *connection) Close() {
	if c.link == nil && len(c.trial.events) > 0 {
		c.judge(true)
	}
	c.reader.held -= c.held
	if c.link == nil {
		c.reader.passOver(c)
		return
	}
	c.link.finish()
	for _, r := range c.outside {
		if r.Size > 0 {
			c.link.report(r, "passed over %s that the %s sent out of place: before the first that was captured, too late to fill a gap, or on a later connection whose handshake is missing", count(r.Size, "byte"), r.From)
		}
	}
}

// accept starts to decode, from the events that the trial kept.
func (c *connection) accept(server int) {
	r := c.reader
	c.server, c.link = server, r.newLink()
	c.link.origin = c.origin(server)
	c.link.relayed = func(number uint16) { r.servers[port{number, c.UDP}] = shown }
	if !c.UDP {
		c.link.startSession()
	}
	r.learnServer(c)
	for _, e := range c.trial.events {
		c.deliver(e)
	}
	c.trial = trial{}
}

func side(sender, server int) model.Direction {
	if sender == server {
		return model.FromServer
	}
	return model.FromClient
}

func (c *connection) deliver(e pcap.Event) {
	l, from := c.link, side(e.Sender, c.server)
	l.origin.Time = e.Time
	switch {
	case l.unreadable:
	case !c.UDP:
		c.deliverToStream(from, e)
	case e.Kind == pcap.Data:
		l.datagram(Packet{Origin: l.origin, From: from, Bytes: e.Bytes})
	default:
		l.tell(Loss, from, len(e.Bytes), "the capture has only %s of a datagram of %d from the %s; the snap length cut it, or a fragment is missing. Capture with -s 0, and filter by host",
			count(len(e.Bytes), "byte"), len(e.Bytes)+e.Missing, from)
	}
}

func (c *connection) deliverToStream(from model.Direction, e pcap.Event) {
	l := c.link
	s := l.streams[from]
	if s == nil {
		s = l.newStream(from, 0)
		if from == model.FromClient {
			s.skip = l.Skip
		}
	}
	switch e.Kind {
	case pcap.Data:
		l.feed(s, e.Bytes)
	case pcap.Joined:
		// A capture that lacks only the handshake still has the opening.
		if !s.opening || !c.opens(e.Sender, true).Known {
			s.opening, s.skip, s.searching = false, 0, true
		}
		l.tell(Remark, from, 0, "the capture starts in mid-stream, without the %s's handshake, so where its first packet starts is a guess", from)
	case pcap.Gap:
		l.lose(s, e.Missing, fmt.Sprintf("a gap: the capture lacks %s that the %s sent", count(e.Missing, "byte"), from))
	case pcap.Snapped:
		l.lose(s, e.Missing, fmt.Sprintf("the snap length cut off %s that the %s sent; capture with -s 0", count(e.Missing, "byte"), from))
	case pcap.Outside:
		r := &c.outside[e.Sender]
		if r.Size == 0 {
			*r = Report{Weight: Loss, Origin: l.origin, From: from}
		}
		r.Size += int64(len(e.Bytes))
	case pcap.Differs:
		l.tell(Loss, from, 0, "the %s sent a part of its stream again with other bytes, in a segment of %s; only one of the two is decoded", from, count(len(e.Bytes), "byte"))
	case pcap.Ended:
		l.end(s)
	}
}

// limitMemory keeps the memory of all connections within its limit, at the cost of the one that passes it.
func (c *connection) limitMemory() {
	held := c.trial.size
	if c.link != nil {
		held = c.link.holding()
		if c.reader.held+held-c.held > maxHeld && held > c.held {
			c.link.release()
			held = 0
		}
	}
	c.reader.held, c.held = c.reader.held+held-c.held, held
}

func (l *link) holding() (size int) {
	l.eachStream(func(s *stream) { size += cap(s.buf) })
	if l.unwrapper != nil {
		size += l.unwrapper.Held()
	}
	return size
}

func (l *link) release() {
	l.eachStream(func(s *stream) {
		if s.buf != nil {
			l.settle(s)
			l.dropPacket(s, 0, noRoom)
		}
	})
	l.flushUnwrapper()
}
