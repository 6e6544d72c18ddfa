package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

var sides = []model.Direction{model.FromServer, model.FromClient}

func senders(d model.Direction) string {
	return pick(d == model.FromBoth, "both sides", "the "+d.String())
}

// comparePackets finds, for each old packet and each side that sends it, the new packet that takes its place.
func (c *comparer) comparePackets() {
	heirs := map[*model.Packet]bool{}
	for _, old := range c.old.Packets {
		same, lost := c.new.packets.get(old.Name), old.From
		if c.isNewlyReplaced(old, same) {
			same = nil
		}
		if same != nil {
			c.records[old.Record] = same.Record
			if same.Name != old.Name {
				c.reportRenaming(packetRenamed, old.Name, old.Decl, same.Decl).Packets = []string{same.Name}
			}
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
		if c.old.packets.get(new.Name) == nil && !heirs[new] {
			f := c.report(packetAdded, diag.Pos{}, new.Pos, "%s is new: %s from %s%s",
				new.Name, c.address(new), senders(new.From), c.disconnection(new.Headers, new.From))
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
	if c.new.bare {
		return "a message"
	}
	if len(p.Headers) == 0 {
		return fmt.Sprint("union key ", p.Key)
	}
	return "opcode " + layout.Opcode(p.Headers[0])
}

// findHeir returns the old packet under a new name: it has the opcode, and either
// the same bytes and a field of the same name, or most of the same fields.
func (c *comparer) findHeir(old *model.Packet, side, lost model.Direction) (*model.Packet, []*route) {
	heir := c.occupant(c.new, old, side)
	if heir == nil || unrelated(ownMembers(old), ownMembers(heir)) {
		return nil, nil
	}
	if before := c.old.packets.get(heir.Name); before != nil && !c.sameAddress(before, heir) {
		return nil, nil
	}
	routes := c.comparePair(old, heir, lost&heir.From)
	if slices.ContainsFunc(routes, (*route).breaksWire) && !mostlySame(identities(model.Names(old.Members)), identities(model.Names(heir.Members))) {
		return nil, nil
	}
	return heir, routes
}

// ownMembers leaves out those that a packet has from its frames, as all its neighbours do.
func ownMembers(p *model.Packet) []*model.Member {
	members := slices.Clone(p.Members)
	for _, h := range p.Headers {
		members = slices.DeleteFunc(members, func(m *model.Member) bool {
			return m == p.Frame || slices.ContainsFunc(h.Fields, func(f *model.HeaderField) bool {
				word, isSplit := f.Item.(*model.Split)
				return f.Name == m.Name || isSplit && slices.ContainsFunc(word.Parts, func(part *model.Part) bool { return part.Member == m })
			})
		})
	}
	return members
}

// unrelated reports whether two records have members, and none by the same name. Equal bytes are then no sign of an equal meaning.
func unrelated(old, new []*model.Member) bool {
	named := index(new, model.Names(new))
	return len(old)+len(new) > 0 && !slices.ContainsFunc(old, func(m *model.Member) bool { return named.get(m.Name) != nil })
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
	if gained := heir.From &^ old.From; gained != 0 && c.old.packets.get(heir.Name) == nil && c.occupant(c.old, heir, gained) == nil {
		c.reportNewSender(old, heir, gained)
	}
}

func (c *comparer) reportNewSender(old, new *model.Packet, gained model.Direction) {
	c.report(directionAdded, old.Pos, new.Pos, "%s now sends %s too%s", senders(gained), new.Name, c.disconnection(new.Headers, gained)).
		Packets = []string{new.Name}
	if new.Sided() {
		c.report(sendingNarrowed, old.Pos, new.Pos, needsFrame, new.Name).Packets = []string{new.Name}
	}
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
	switch occupant := c.occupant(c.new, old, model.FromBoth); {
	case same != nil:
		f = c.report(directionChanged, old.Pos, same.Pos, "%s is now sent by %s, not %s", old.Name, senders(same.From), senders(old.From))
		if old.From&same.From == 0 {
			commit(c.comparePair(old, same, 0))
		}
	case lost != old.From:
		f = c.report(directionChanged, old.Pos, c.records[old.Record].Pos, "%s no longer sends %s", senders(lost), old.Name)
	case occupant != nil && !c.new.bare && (occupant.From.Has(lost) || c.new.Encoding.SelfDescribing()):
		f = c.report(packetRemoved, old.Pos, occupant.Pos, "%s is gone, and %s has its %s", old.Name, occupant.Name, c.address(old))
		f.New = packetLayout(occupant, nil, nil, nil)
	default:
		f = c.report(packetRemoved, old.Pos, diag.Pos{}, "%s is gone: %s from %s", old.Name, c.address(old), senders(old.From))
	}
	f.showsAt(site{route: c.deadEnd(old, max(0, slices.IndexFunc(old.Headers, func(h *model.Header) bool { return h.Senders().Has(lost) })), lost), paths: cmp.Or(c.exists(old), c.existsIn(old, c.servedBy(c.old)))})
}

// deadEnd returns a route for bytes that have no packet to go to.
func (c *comparer) deadEnd(old *model.Packet, header int, from model.Direction) *route {
	r := c.newRoute(old, nil, from)
	if len(old.Headers) > 0 {
		r.attempt(func() { r.oldFlat = c.style.Flatten(old.Headers[header]) })
	}
	return r
}
