package traffic

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/pcap"
)

// A connection that has shown no packet within these limits is taken for another protocol's,
// unless it may be in the middle of a large one.
const (
	maxTrialEvents = 256
	maxTrialBytes  = 256 << 10
)

// eventCost is about what holding an event takes, beside its bytes.
const eventCost = 96

// firstEphemeral is the lowest port that systems give to clients.
const firstEphemeral = 32768

// trial keeps the start of a connection, until its bytes show whether it is the protocol's and who serves it.
type trial struct {
	events []pcap.Event
	firsts [2][]byte // what each end sent before any gap
	broken [2]bool
	size   int

	nextTest  int  // the size from which it is worth testing again, past the limits
	undecided bool // it ended for lack of memory
}

func (t *trial) add(e pcap.Event) {
	e.Bytes = bytes.Clone(e.Bytes)
	t.events, t.size = append(t.events, e), t.size+2*len(e.Bytes)+eventCost
	t.broken[e.Sender] = t.broken[e.Sender] || e.Missing > 0
	if !t.broken[e.Sender] && e.Kind == pcap.Data {
		t.firsts[e.Sender] = append(t.firsts[e.Sender], e.Bytes...)
	}
}

// try takes an event, and reports whether the connection may still be the protocol's.
func (c *connection) try(e pcap.Event) bool {
	r := c.reader
	_, known := c.knownServer()
	// A protocol with sessions runs on TCP, and a schema of datagrams on UDP.
	if !known && (len(r.Ports) > 0 || c.UDP && r.Protocol != nil || !c.UDP && r.readsDatagrams()) {
		return false
	}
	t := &c.trial
	t.add(e)
	long, noRoom := len(t.events) >= maxTrialEvents || t.size > maxTrialBytes, r.held > maxHeld
	if long && !known && !noRoom && t.size < t.nextTest {
		return true
	}
	c.judge(long || noRoom)
	switch {
	case c.link != nil || !long && !noRoom:
		return true
	case c.mayBeInPacket() && !noRoom:
		t.nextTest = t.size + t.size/4
		return true
	}
	*t = trial{undecided: noRoom && c.mayBeInPacket()}
	return false
}

// mayBeInPacket reports whether an end has sent only good packets, and a part of one more that could be large.
func (c *connection) mayBeInPacket() bool {
	read := reading{c.reader.Codec, c.reader.As}
	for sender, first := range c.trial.firsts {
		for _, from := range []model.Direction{model.FromClient, model.FromServer} {
			if c.UDP || c.trial.broken[sender] || c.Ordered && from != side(sender, 1) {
				continue
			}
			if from == model.FromClient {
				first = first[min(c.reader.Skip, len(first)):]
			}
			if found := read.run(from, first); found.open && found.bad == 0 {
				return true
			}
			first = c.trial.firsts[sender]
		}
	}
	return false
}

// knownServer returns the end whose port is known to serve the protocol, or else the likelier one.
func (c *connection) knownServer() (end int, known bool) {
	likely := 1 // the first to be seen is the client
	first, second := c.Ends[0].Port(), c.Ends[1].Port()
	if !c.Ordered && first < second && (first < firstEphemeral || !c.UDP) {
		likely = 0
	}
	servers := c.reader.servers
	if against := servers[c.port(1-likely)]; !c.Handshake && against > servers[c.port(likely)] && (!c.Ordered || against == shown) {
		return 1 - likely, true
	}
	return likely, servers[c.port(likely)] != 0
}

// judge accepts the connection if there is reason to. Last says not to wait for more.
func (c *connection) judge(last bool) {
	likely, known := c.knownServer()
	if known && (c.Handshake || last || !c.awaitsOpening(1-likely)) {
		c.accept(likely)
		return
	}
	for _, server := range []int{likely, 1 - likely} {
		if !known && (server == likely || !c.Ordered) && c.speaksProtocol(server, last) {
			c.accept(server)
			return
		}
	}
}

// isGreeted reports whether the trial has seen the client ask its transport to connect.
func (c *connection) isGreeted() bool {
	return c.reader.Transport != nil && slices.ContainsFunc(c.trial.events, func(e pcap.Event) bool {
		return e.Sender != c.server && c.reader.Transport().Greets(e.Bytes)
	})
}

func (c *connection) awaitsOpening(client int) bool {
	t := &c.trial
	return !c.UDP && len(t.firsts[1-client]) == 0 && !t.broken[client] && c.opens(client, false).Wait
}

// opens asks the protocol about the first bytes of one end.
func (c *connection) opens(client int, last bool) Opening {
	if c.reader.Protocol == nil {
		return Opening{}
	}
	return c.reader.Protocol.Open(c.trial.firsts[client], last || len(c.trial.firsts[1-client]) > 0)
}

// speaksProtocol tests the latest event, on the assumption that one end is the server.
func (c *connection) speaksProtocol(server int, last bool) bool {
	r, e := c.reader, c.trial.events[len(c.trial.events)-1]
	from, read := side(e.Sender, server), reading{r.Codec, r.As}
	if c.UDP {
		return len(e.Bytes) > r.Skip && r.holdsPacket(from, e.Bytes[r.Skip:])
	}
	if c.opens(1-server, last).Known {
		return true
	}
	if from == model.FromServer && (r.Huffman || r.Protocol != nil) && HoldsCompressedPackets(r.Codec, e.Bytes) {
		return true
	}
	if !last && c.trial.events[0].Kind != pcap.Joined && c.awaitsOpening(1-server) {
		return false // a seed may look like a packet
	}
	request, answer := c.trial.firsts[1-server], c.trial.firsts[server]
	return read.startsWithPackets(model.FromClient, request[min(r.Skip, len(request)):]) ||
		read.startsWithPackets(model.FromServer, answer) || read.startsWithPackets(from, e.Bytes)
}

func (d *Decoder) holdsPacket(from model.Direction, datagram []byte) bool {
	read := reading{d.Codec, d.As}
	if d.Transport == nil {
		return read.isPacket(from, datagram) || !d.readsDatagrams() && read.startsWithPackets(from, datagram)
	}
	u := d.Transport()
	if u.Greets(datagram) {
		return from == model.FromClient
	}
	sample := sampler{reading: read}
	u.Unwrap(from, datagram, &sample)
	u.Flush(&sample)
	return sample.found
}

// sampler notes whether any packet that it takes is good.
type sampler struct {
	reading
	found bool
}

func (s *sampler) Packet(from model.Direction, b []byte) { s.found = s.found || s.isPacket(from, b) }

func (*sampler) PassOver(Weight, model.Direction, int, string) {}

func (*sampler) Guess(string) {}

func (s *sampler) SetContext(context model.Context) { s.Context = context }
