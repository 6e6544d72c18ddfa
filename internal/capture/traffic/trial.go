package traffic

import (
	"bytes"

	"github.com/pktgen/pktgen/internal/capture/pcap"
	"github.com/pktgen/pktgen/internal/model"
)

// A connection that has shown no packet within these limits is taken for another protocol's.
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
}

func (t *trial) add(e pcap.Event) {
	e.Bytes = bytes.Clone(e.Bytes)
	t.events, t.size = append(t.events, e), t.size+2*len(e.Bytes)+eventCost
	t.broken[e.Sender] = t.broken[e.Sender] || e.Missing > 0
	if !t.broken[e.Sender] {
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
	c.trial.add(e)
	full := len(c.trial.events) >= maxTrialEvents || c.trial.size > maxTrialBytes || r.held > maxHeld
	c.judge(full)
	if full {
		c.trial = trial{}
	}
	return c.link != nil || !full
}

// knownServer returns the end whose port is known to serve the protocol, or else the likelier one.
func (c *connection) knownServer() (end int, known bool) {
	likely := 1 // the first to be seen is the client
	first, second := c.Ends[0].Port(), c.Ends[1].Port()
	if !c.Handshake && first < second && (first < firstEphemeral || !c.UDP) {
		likely = 0
	}
	if !c.Handshake && !c.reader.servers[c.port(likely)] && c.reader.servers[c.port(1-likely)] {
		return 1 - likely, true
	}
	return likely, c.reader.servers[c.port(likely)]
}

// judge accepts the connection if there is reason to. Last says that the trial is over.
func (c *connection) judge(last bool) {
	likely, known := c.knownServer()
	if known && (c.Handshake || last || !c.awaitsOpening(1-likely)) {
		c.accept(likely)
		return
	}
	for _, server := range []int{likely, 1 - likely} {
		if !known && (server == likely || !c.Handshake) && c.speaksProtocol(server, last) {
			c.accept(server)
			return
		}
	}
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
	from, read := side(e.Sender, server), reading{r.Codec, r.Only}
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

func (d *Decoder) holdsPacket(from model.Direction, datagram []byte) (found bool) {
	read := reading{d.Codec, d.Only}
	if d.Transport == nil {
		return read.isPacket(from, datagram) || !d.readsDatagrams() && read.startsWithPackets(from, datagram)
	}
	u := d.Transport()
	if u.Greets(datagram) {
		return from == model.FromClient
	}
	err := u.Unwrap(datagram, func(b []byte) { found = found || read.isPacket(from, b) })
	return err == nil && found
}
