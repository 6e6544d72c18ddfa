package traffic

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/capture/pcap"
	"github.com/pktgen/pktgen/internal/model"
)

// maxHeld is the most that all connections together may keep of packets that are not yet whole.
const maxHeld = 32 << 20

// port is a TCP or a UDP port.
type port struct {
	number uint16
	udp    bool
}

func (p port) String() string {
	if p.udp {
		return fmt.Sprint("UDP ", p.number)
	}
	return fmt.Sprint("TCP ", p.number)
}

// captureReader decodes the connections of a pcap file.
type captureReader struct {
	*Decoder
	servers map[port]bool // where the protocol is known to be served
	others  map[port]int  // how many frames were passed over
	decoded bool          // some connection was
}

func (d *Decoder) readCapture(in *bufio.Reader) error {
	r := &captureReader{Decoder: d, servers: map[port]bool{}, others: map[port]int{}}
	for _, number := range d.Ports {
		r.servers[port{number, false}], r.servers[port{number, true}] = !d.readsDatagrams(), true
	}
	totals, err := pcap.Read(in, func(c *pcap.Connection) pcap.Receiver { return &connection{Connection: c, reader: r} })
	r.summarize(totals)
	if err != nil {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	return nil
}

func (r *captureReader) summarize(totals pcap.Totals) {
	tell := func(to func(error), n int, noun, format string, args ...any) {
		if n > 0 {
			to(fmt.Errorf("%s: passed over %s %s", r.Name, count(n, noun), fmt.Sprintf(format, args...)))
		}
	}
	frames, ports := r.otherPorts()
	tell(r.Note, frames, "frame", "on other ports: %s", ports)
	tell(r.Note, totals.Other, "frame", "with neither TCP nor UDP")
	tell(r.Note, totals.Fragmented, "IP packet", "with fragments missing")
	tell(r.Fault, totals.Snapped, "frame", "that the snap length cut inside the headers; capture with -s 0")
	tell(r.Fault, totals.UnknownLink, "frame", "of link type %d; only Ethernet, Linux cooked, BSD loopback and raw IP are read", totals.Link)
	if r.decoded || frames == 0 {
		return
	}
	advice := "name the server's port with --port to decode it anyway"
	if len(r.Ports) > 0 {
		r.Fault(fmt.Errorf("%s: no connection has its server on a port that --port names", r.Name))
		return
	}
	if r.Transport == nil && strings.Contains(ports, "UDP") {
		advice += ", or add --transport if a library wraps the packets"
	}
	r.Fault(fmt.Errorf("%s: no connection looks like %s; %s", r.Name, r.Codec.Schema.Name, advice))
}

// otherPorts counts the frames that were passed over, and lists their busiest ports.
func (r *captureReader) otherPorts() (frames int, list string) {
	const listed = 5
	busiest := slices.SortedFunc(maps.Keys(r.others), func(a, b port) int {
		return cmp.Or(r.others[b]-r.others[a], cmp.Compare(a.String(), b.String()))
	})
	var words []string
	for i, p := range busiest {
		frames += r.others[p]
		if i < listed {
			words = append(words, fmt.Sprintf("%s (%d)", p, r.others[p]))
		}
	}
	if len(busiest) > listed {
		words = append(words, fmt.Sprintf("and %d more", len(busiest)-listed))
	}
	return frames, strings.Join(words, ", ")
}

// connection is on trial until it is known to be the protocol's, and then has a link.
type connection struct {
	*pcap.Connection
	reader *captureReader
	trial  trial
	link   *link
	server int // an index into Ends
	held   int // its part of Decoder.held
}

func (c *connection) port(end int) port { return port{c.Ends[end].Port(), c.UDP} }

func (c *connection) Take(e pcap.Event) bool {
	wanted := true
	if c.link == nil {
		wanted = c.try(e)
	} else {
		c.deliver(e)
	}
	c.account()
	return wanted && (c.link == nil || !c.link.unreadable)
}

func (c *connection) Close() {
	if c.link == nil && len(c.trial.events) > 0 {
		c.judge(true)
	}
	if c.link != nil {
		c.link.finish()
	} else if server, known := c.knownServer(); !known {
		c.reader.others[c.port(server)] += c.Frames
	}
	c.reader.held -= c.held
}

// accept starts to decode, from the events that the trial kept.
func (c *connection) accept(server int) {
	r := c.reader
	c.server, c.link = server, r.newLink()
	c.link.origin.Connection = c.Ends[1-server].String() + "-" + c.Ends[server].String()
	c.link.relayed = func(number uint16) { r.servers[port{number, c.UDP}] = true }
	if !c.UDP {
		c.link.startSession()
	}
	r.servers[c.port(server)], r.decoded = true, true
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
		l.datagram(from, e.Bytes)
	default:
		l.report(l.Fault, from, "the snap length cut %s off a datagram from the %s; capture with -s 0", count(e.Missing, "byte"), from)
	}
}

func (c *connection) deliverToStream(from model.Direction, e pcap.Event) {
	l := c.link
	s := l.streams[from]
	if s == nil {
		s = l.newStream(from)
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
			s.opening, s.skip, s.search.on = false, 0, true
		}
		l.report(l.Note, from, "the capture starts in mid-stream, without the %s's handshake", from)
	case pcap.Gap:
		l.lose(s, e.Missing, fmt.Sprintf("a gap: the capture lacks %s that the %s sent", count(e.Missing, "byte"), from))
	case pcap.Snapped:
		l.lose(s, e.Missing, fmt.Sprintf("the snap length cut off %s that the %s sent; capture with -s 0", count(e.Missing, "byte"), from))
	case pcap.Ended:
		l.end(s)
	}
}

// account keeps the memory of all connections within its limit, at the cost of the one that passes it.
func (c *connection) account() {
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
	for _, from := range sides {
		if s := l.streams[from]; s != nil {
			size += cap(s.buf)
		}
		if u := l.unwrappers[from]; u != nil {
			size += u.Held()
		}
	}
	return size
}

func (l *link) release() {
	for _, from := range sides {
		if s := l.streams[from]; s != nil && s.buf != nil {
			l.settle(s)
			l.dropPacket(s, 0)
			l.report(l.Fault, from, "a packet from the %s is dropped, because unfinished packets fill the limit of %d MiB", from, maxHeld>>20)
		}
		l.flushUnwrapper(from)
	}
}
