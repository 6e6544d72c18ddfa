package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// catalog is a schema with the indexes that keep a comparison linear in its size.
type catalog struct {
	*model.Schema               // with its imported packets, which its peers send too
	own           *model.Schema // as back ends see it
	packets       byName[*model.Packet]
	records       byName[*model.Record] // structs and packets
	frames        byName[bool]
	bare          bool // this schema or the other has no envelope, so opcodes say nothing
	byAddress     map[string][]*model.Packet
	replacers     map[*model.Packet]*model.Packet // by the imported packet that they replace
	declared      map[diag.Pos]declared
	cases         map[*model.Record]bool // of the unions that back ends see
	presences     lower.Presences
}

func newCatalog(own *model.Schema, bare bool) *catalog {
	s := cmp.Or(own.WithImports, own)
	c := &catalog{
		Schema: s, own: own, bare: bare, packets: index(s.Packets, model.Names(s.Packets)), records: index(s.Structs, model.Names(s.Structs)),
		frames: byName[bool]{}, byAddress: map[string][]*model.Packet{}, declared: declarations(s),
		replacers: map[*model.Packet]*model.Packet{}, cases: unionCases(own), presences: lower.NewPresences(own.Packets),
	}
	for _, p := range s.Packets {
		c.records[flat.Identity(p.Name)] = p.Record
		for _, h := range p.Headers {
			c.frames[flat.Identity(h.Frame.Name)] = true
		}
		for _, replaced := range p.Replaces {
			c.replacers[replaced] = p
		}
		for _, address := range c.addresses(p) {
			c.byAddress[address] = slices.Insert(c.byAddress[address], pick(len(p.Replaces) > 0, 0, len(c.byAddress[address])), p)
		}
	}
	return c
}

// addresses returns what tells a packet from others, for each of its frames.
func (c *catalog) addresses(p *model.Packet) (all []string) {
	if c.bare {
		return []string{strings.Join(identities(model.Names(p.Members)), " ")}
	}
	if len(p.Headers) == 0 {
		return []string{fmt.Sprint(p.Key)}
	}
	for _, h := range p.Headers {
		all = append(all, signature(h))
	}
	return all
}

// occupant returns the packet of a schema that has the opcode of one of the other, on any of some sides and in any of its contexts.
func (c *comparer) occupant(in *catalog, other *model.Packet, from model.Direction) *model.Packet {
	first := max(0, slices.IndexFunc(other.Headers, func(h *model.Header) bool { return h.Senders().Has(from) }))
	return find(in.byAddress[in.addresses(other)[first]], func(p *model.Packet) bool {
		isTaken := in.bare && pick(in == c.new, c.old, c.new).packets.get(p.Name) != nil
		return p.From.Has(from) && !isTaken && c.Meet(c.exists(p), c.exists(other))
	})
}

func (c *comparer) sameAddress(a, b *model.Packet) bool {
	return slices.Contains(c.new.addresses(b), c.new.addresses(a)[0])
}

// exists returns the contexts in which a packet does, of those that both schemas serve.
func (c *comparer) exists(p *model.Packet) logic.Set { return c.existsIn(p, c.served) }

func (c *comparer) existsIn(p *model.Packet, contexts logic.Set) logic.Set {
	if p.When != nil {
		contexts, _ = c.Split(p.When, nil, contexts)
	}
	return contexts
}

// signature is the bits of a header's constants and where they lie.
func signature(h *model.Header) string {
	var text []byte
	for _, f := range headerFacts(h) {
		text = append(strconv.AppendInt(text, int64(f.At), 10), pick[byte](f.Set, '+', '-'))
	}
	return string(text)
}
