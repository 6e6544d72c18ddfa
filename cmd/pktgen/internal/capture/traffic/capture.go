package traffic

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/pcap"
)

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

// evidence is why a port is taken to serve the protocol. Zero is none.
type evidence uint8

const (
	guessed evidence = iota + 1
	shown            // by a handshake, a relay or an option
)

// captureReader decodes the connections of a pcap file.
type captureReader struct {
	*Decoder
	servers map[port]evidence
	clients map[port]Origin // those that are a client's only by a guess, and where it was made
	others  map[port]other  // the connections that were passed over
	decoded bool            // some connection was
	held    int             // bytes that the connections keep in memory
}

// other is traffic that was not decoded.
type other struct {
	first  Origin
	frames int
	bytes  int64
}

func (d *Decoder) readCapture(in *bufio.Reader, paused func() bool) error {
	r := &captureReader{Decoder: d, servers: map[port]evidence{}, clients: map[port]Origin{}, others: map[port]other{}}
	for _, number := range d.Ports {
		r.servers[port{number, true}] = shown
		if !d.readsDatagrams() {
			r.servers[port{number, false}] = shown
		}
	}
	totals, err := pcap.Read(in, paused, func(c *pcap.Connection) pcap.Receiver { return &connection{Connection: c, reader: r} })
	r.reportOthers()
	r.reportFrames(totals)
	if err != nil {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	return nil
}

// learnServer notes the port of a connection that is being decoded, and how sure that is.
func (r *captureReader) learnServer(c *connection) {
	server, client := c.port(c.server), c.port(1-c.server)
	r.decoded = true
	if c.Ordered && c.server == 1 || c.isGreeted() {
		r.servers[server] = shown
	}
	if r.servers[server] == 0 {
		r.servers[server] = guessed
		r.guess(c.link.origin, fmt.Sprintf("%s is the server's port, since no handshake shows it; if it is the client's, add --port %d", server, client.number))
	}
	if r.servers[server] == guessed {
		r.clients[client] = c.link.origin
	} else if at, ok := r.clients[server]; ok {
		delete(r.clients, server)
		r.report(Report{Weight: Loss, Origin: at}, "the sides of this connection were guessed wrongly, as a later one shows; add --port %d", server.number)
	}
}

// passOver counts a connection that was not decoded.
func (r *captureReader) passOver(c *connection) {
	server, _ := c.knownServer()
	if c.trial.undecided {
		r.report(Report{Weight: Loss, Origin: c.origin(server), Size: c.Bytes}, "passed over the connection's %s, %s", count(c.Bytes, "byte"), causes[noRoom])
		return
	}
	o := r.others[c.port(server)]
	if o.bytes == 0 {
		o.first = c.origin(server)
	}
	o.frames, o.bytes = o.frames+c.Frames, o.bytes+c.Bytes
	r.others[c.port(server)] = o
}

// reportOthers lists the busiest ports that were passed over. Traffic on a port that proved to be the server's is lost.
func (r *captureReader) reportOthers() {
	const listed = 5
	var ports []string
	var all other
	busiest := func(a, b port) int {
		return cmp.Or(r.others[b].frames-r.others[a].frames, cmp.Compare(a.String(), b.String()))
	}
	for _, p := range slices.SortedFunc(maps.Keys(r.others), busiest) {
		switch o := r.others[p]; {
		case r.servers[p] == 0:
			ports, all.frames, all.bytes = append(ports, fmt.Sprintf("%s (%d)", p, o.frames)), all.frames+o.frames, all.bytes+o.bytes
		case o.bytes > 0:
			r.report(Report{Weight: Loss, Origin: o.first, Size: o.bytes},
				"passed over %s on the server's port, from this connection on, since they start with no packet; add --port %d to decode them", count(o.bytes, "byte"), p.number)
		}
	}
	if all.frames == 0 {
		return
	}
	udp := slices.ContainsFunc(ports, func(p string) bool { return strings.HasPrefix(p, "UDP") })
	if len(ports) > listed {
		ports = append(ports[:listed], fmt.Sprintf("and %d more", len(ports)-listed))
	}
	why := ""
	if len(r.Ports) == 0 && r.decoded {
		why = fmt.Sprintf("; that they are not %s is a guess, which --port overrules", r.Codec.Schema.Name)
	}
	r.report(Report{Weight: Remark, Size: all.bytes}, "passed over %s on other ports: %s%s", count(all.frames, "frame"), strings.Join(ports, ", "), why)
	if !r.decoded {
		r.report(Report{Weight: Loss}, "%s", r.whyNoConnection(udp))
	}
}

func (r *captureReader) whyNoConnection(sawUDP bool) string {
	if len(r.Ports) > 0 {
		return "no connection has its server on a port that --port names"
	}
	advice := "name the server's port with --port to decode it anyway"
	if r.Transport == nil && sawUDP {
		advice += ", or add --transport if a library wraps the packets"
	}
	return fmt.Sprintf("no connection looks like %s; %s", r.Codec.Schema.Name, advice)
}

// reportFrames tells of those that belong to no known connection. Most of them could be the protocol's.
func (r *captureReader) reportFrames(totals pcap.Totals) {
	tell := func(w Weight, t pcap.Tally, noun, why string) {
		if t.Frames > 0 {
			r.report(Report{Weight: w}, "passed over %s, from frame %d on, %s", count(t.Frames, noun), t.First, why)
		}
	}
	tell(Remark, totals.Other, "frame", "with neither TCP nor UDP")
	tell(Loss, totals.Fragmented, "IP packet", "with fragments missing")
	tell(Loss, totals.Snapped, "frame", "that the snap length cut inside the headers; capture with -s 0")
	tell(Loss, totals.Damaged, "frame", "with a damaged header")
	tell(Loss, totals.UnknownLink, "frame", fmt.Sprintf(`of link type %d, which is not read; convert the file with "editcap -C N -T rawip FILE new.pcapng", where N bytes stand before IP`, totals.Link))
}
