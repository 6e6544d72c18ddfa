package compat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// compareTransport compares what the top level of a schema says about all of its packets.
func (c *comparer) compareTransport() {
	note := func(rule *Rule, message string) {
		f := c.report(rule, c.old.Pos, c.new.Pos, "%s", message)
		// Every packet shows it, and a few are enough for a witness.
		for _, r := range c.routes[:min(len(c.routes), maxSites)] {
			f.sites = append(f.sites, site{route: r, paths: c.exists(r.old)})
		}
	}
	if c.old.Datagram != c.new.Datagram {
		c.report(datagramChanged, c.old.Pos, c.new.Pos, "packets now travel %s", pick(c.new.Datagram, "one to a datagram, not in a stream", "in a stream, not one to a datagram"))
	}
	if c.old.Bare != c.new.Bare {
		note(envelopeChanged, pick(c.new.Bare, "packets no longer have an envelope with their union key", "packets now have an envelope with their union key"))
	}
	for _, side := range sides {
		was, now := sentBy(c.old, side), sentBy(c.new, side)
		if c.old.Bare && c.new.Bare && len(was) == 1 && len(now) > 1 {
			c.report(packetAmbiguous, c.old.Pos, c.new.Pos, "%s now sends %s, and with no envelope a reader can no longer tell that a message is %s",
				senders(side), prose.Series(model.Names(now)), was[0].Name).showsAt(site{route: c.deadEnd(was[0], 0, side), paths: logic.Always})
		}
	}
	if c.old.LZ4 != c.new.LZ4 {
		note(compressionChanged, pick(c.new.LZ4, "packets may now be compressed with LZ4, which old peers refuse", "packets that are compressed with LZ4 are now refused"))
	}
	// A default budget follows the zlib blocks, which have findings of their own.
	if was, now := c.old.Budget, c.new.Budget; was != now && (c.old.SetsBudget || c.new.SetsBudget) {
		c.report(pick(now < was, limitLowered, limitWidened), c.old.Pos, c.new.Pos, "decoding a packet may now take %d bytes of memory, not %d", now, was)
	}
}

func sentBy(s *catalog, side model.Direction) []*model.Packet {
	return slices.DeleteFunc(slices.Clone(s.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
}
