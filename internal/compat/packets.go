package compat

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

var sides = []model.Direction{model.FromServer, model.FromClient}

func senders(d model.Direction) string {
	return pick(d == model.FromBoth, "both sides", "the "+d.String())
}

// comparePackets finds, for each old packet and each side that sends it, the new packet that takes its place.
func (c *comparer) comparePackets() {
	heirs := map[*model.Packet]bool{}
	for _, old := range c.old.Packets {
		c.renew()
		same, lost := c.new.Packet(old.Name), old.From
		if same != nil {
			c.records[old.Record] = same.Record
			lost &^= same.From
			if kept := old.From & same.From; kept != 0 {
				commit(c.comparePair(old, same, kept))
			}
		}
		for _, side := range sides {
			if !lost.Has(side) {
				continue
			}
			if heir, routes := c.findHeir(old, side, lost); heir != nil {
				c.reportRename(old, heir, lost&heir.From)
				commit(routes)
				lost &^= heir.From
				heirs[heir] = true
			}
		}
		c.compareSenders(old, same, lost)
	}
	for _, new := range c.new.Packets {
		if c.old.Packet(new.Name) == nil && !heirs[new] {
			f := c.report(packetAdded, diag.Pos{}, new.Pos, "%s is new: %s from %s", new.Name, c.address(new), senders(new.From))
			f.Packets, f.New = []string{new.Name}, packetLayout(new, nil, nil, nil)
		}
	}
}

func commit(routes []*route) {
	for _, r := range routes {
		r.commit()
	}
}

func (c *comparer) address(p *model.Packet) string {
	if len(p.Headers) == 0 {
		return fmt.Sprint("union key ", p.Key)
	}
	return "opcode " + layout.Opcode(p.Headers[0])
}

func sameAddress(a, b *model.Packet) bool {
	return a.Key == b.Key && (len(a.Headers) == 0 || slices.ContainsFunc(b.Headers, func(h *model.Header) bool {
		return signature(h) == signature(a.Headers[0])
	}))
}

// signature is the header's constants and where they lie.
func signature(h *model.Header) string {
	text := ""
	for _, field := range h.Fields {
		if constant, ok := field.Item.(*model.Const); ok {
			for i, b := range constant.Bytes {
				text += fmt.Sprintf("%d:%d ", field.Offset+i, b)
			}
		}
	}
	return text
}

// occupant returns the new packet that has an old one's opcode.
func (c *comparer) occupant(old *model.Packet, from model.Direction) *model.Packet {
	return find(c.new.Packets, func(p *model.Packet) bool { return p.From.Has(from) && sameAddress(old, p) })
}

// findHeir returns the old packet under a new name: it has the opcode, and the same bytes or most of the same fields.
func (c *comparer) findHeir(old *model.Packet, side, lost model.Direction) (*model.Packet, []*route) {
	heir := c.occupant(old, side)
	if heir == nil {
		return nil, nil
	}
	if before := c.old.Packet(heir.Name); before != nil && !sameAddress(before, heir) {
		return nil, nil
	}
	routes := c.comparePair(old, heir, lost&heir.From)
	if slices.ContainsFunc(routes, (*route).breaksWire) && !mostlySame(memberNames(old.Record), memberNames(heir.Record)) {
		return nil, nil
	}
	return heir, routes
}

func memberNames(r *model.Record) (names []string) {
	for _, m := range r.Members {
		names = append(names, m.Name)
	}
	return names
}

func mostlySame[T comparable](a, b []T) bool {
	inA, shared := map[T]bool{}, 0
	for _, x := range a {
		inA[x] = true
	}
	for _, x := range b {
		if inA[x] {
			shared++
		}
	}
	return 2*shared > max(len(a), len(b))
}

func (c *comparer) reportRename(old, heir *model.Packet, from model.Direction) {
	name := old.Name
	if from != old.From {
		name += " from " + senders(from)
	}
	c.report(packetRenamed, old.Pos, heir.Pos, "%s is now named %s", name, heir.Name).Packets = []string{heir.Name}
	if c.records[old.Record] == nil {
		c.records[old.Record] = heir.Record
	}
	if gained := heir.From &^ old.From; gained != 0 && c.old.Packet(heir.Name) == nil && c.formerOccupant(heir, gained) == nil {
		c.reportNewSender(old, heir, gained)
	}
}

func (c *comparer) formerOccupant(new *model.Packet, from model.Direction) *model.Packet {
	return find(c.old.Packets, func(p *model.Packet) bool { return p.From.Has(from) && sameAddress(p, new) })
}

func (c *comparer) reportNewSender(old, new *model.Packet, gained model.Direction) {
	c.report(directionAdded, old.Pos, new.Pos, "%s now sends %s too", senders(gained), new.Name).Packets = []string{new.Name}
}

// compareSenders reports the sides whose packet nothing reads now, and a new side.
func (c *comparer) compareSenders(old, same *model.Packet, lost model.Direction) {
	if lost == 0 {
		if same != nil && same.From&^old.From != 0 {
			c.reportNewSender(old, same, same.From&^old.From)
		}
		return
	}
	var f *Finding
	switch occupant := c.occupant(old, model.FromBoth); {
	case same != nil:
		f = c.report(directionChanged, old.Pos, same.Pos, "%s is now sent by %s, not %s", old.Name, senders(same.From), senders(old.From))
		if old.From&same.From == 0 {
			commit(c.comparePair(old, same, 0))
		}
	case lost != old.From:
		f = c.report(directionChanged, old.Pos, c.records[old.Record].Pos, "%s no longer sends %s", senders(lost), old.Name)
	case occupant != nil && (occupant.From.Has(lost) || c.new.Encoding == model.MessagePack):
		f = c.report(packetRemoved, old.Pos, occupant.Pos, "%s is gone, and %s has its %s", old.Name, occupant.Name, c.address(old))
		f.New = packetLayout(occupant, nil, nil, nil)
	default:
		f = c.report(packetRemoved, old.Pos, diag.Pos{}, "%s is gone: %s from %s", old.Name, c.address(old), senders(old.From))
	}
	f.showsAt(site{route: c.deadEnd(old, 0, lost), paths: always})
}

// deadEnd returns a route for bytes that have no packet to go to.
func (c *comparer) deadEnd(old *model.Packet, header int, from model.Direction) *route {
	r := c.newRoute(old, nil, from)
	if len(old.Headers) > 0 {
		r.oldFlat = flatten(old.Headers[header])
	}
	return r
}

// comparePair compares two packets, with a route for each of the old one's frames.
func (c *comparer) comparePair(old, new *model.Packet, from model.Direction) (routes []*route) {
	if c.old.Encoding == model.MessagePack {
		r := c.newRoute(old, new, from)
		r.compareMessage()
		return []*route{r}
	}
	mates := pairHeaders(old, new)
	for i, h := range old.Headers {
		r := c.deadEnd(old, i, from)
		r.new, routes = new, append(routes, r)
		if mates[i] == nil {
			r.notePacket(frameChanged, old, new, always, "%s no longer travels in the frame %s", new.Name, h.Frame.Name).detail = h.Frame.Name
			continue
		}
		r.newFlat = flatten(mates[i])
		r.align(r.oldFlat.program, r.newFlat.program, always)
		r.compareTrailing(old, new, always)
		r.compareDispatch()
		if len(old.Headers) > 1 && len(new.Headers) > 1 && h.Frame.Name != mates[i].Frame.Name {
			r.notePacket(enumMemberRenamed, old, new, always, "the frame %s is now named %s", h.Frame.Name, mates[i].Frame.Name).
				cause = &cause{old: h.Frame.Pos}
		}
	}
	first := routes[0]
	if mates[0] != nil && mates[0] != new.Headers[0] {
		first.notePacket(frameChanged, old, new, always, "%s is now sent in the frame %s by default, not %s",
			new.Name, new.Headers[0].Frame.Name, old.Headers[0].Frame.Name)
	}
	for _, h := range new.Headers {
		if !slices.Contains(mates, h) {
			first.notePacket(frameAdded, old, new, always, "%s also travels in the frame %s", new.Name, h.Frame.Name).detail = h.Frame.Name
		}
	}
	return routes
}

// pairHeaders returns the new header for each old one, or nil: by name, then by constants, then the only one left.
func pairHeaders(old, new *model.Packet) []*model.Header {
	mates := make([]*model.Header, len(old.Headers))
	for _, same := range []func(a, b *model.Header) bool{
		func(a, b *model.Header) bool { return a.Frame.Name == b.Frame.Name },
		func(a, b *model.Header) bool { return signature(a) == signature(b) },
		func(_, _ *model.Header) bool { return len(old.Headers) == len(new.Headers) },
	} {
		for i, h := range old.Headers {
			if mates[i] == nil {
				mates[i] = find(new.Headers, func(mate *model.Header) bool { return !slices.Contains(mates, mate) && same(h, mate) })
			}
		}
	}
	return mates
}

// compareTrailing has one cause for all packets, since a schema can set it for all at once.
func (r *route) compareTrailing(old, new *model.Packet, paths set) {
	if old.IgnoreTrailing == new.IgnoreTrailing {
		return
	}
	change := r.notePacket(trailingRefused, old, new, paths, "bytes after the last field are now an error")
	if change.cause = (&cause{}); new.IgnoreTrailing {
		change.rule, change.message = limitWidened, "bytes after the last field are now ignored"
	}
}
