package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// packet builds a packet. If it has no usable header, its fields are still checked, but it stays out of the model.
func (c *checker) packet(def *definition) {
	errorsBefore := c.diags.Errors()
	m := c.mapping(def.node, "packet "+def.Name, "from", "opcode", "frame", "when", "sets", "trailing", "lenient", "salt", "bits", "maxSize", "keys", "replaces", "doc", "fields", "examples")
	m.pos, def.Doc, def.examples = def.Pos, m.doc(), m.take("examples")
	b := c.startRecord(def, nil)
	if c.imported {
		b.record.Name = c.Name + "." + def.Name
	}
	replaces := oneOrMany(m.take("replaces"))
	p := &model.Packet{Record: b.record, Replaces: c.replaced(replaces)}
	usable := false
	if node := m.need("from"); node != nil {
		p.From, usable = oneOf(c, node, model.FromServer, model.FromClient, model.FromBoth)
	}
	if c.binary() {
		usable = b.binaryOptions(p, m) && usable
	} else {
		p.NamedKeys = c.keysOption(m)
		usable = c.unionKey(p, m) && usable
	}
	b.body(m, m.take("fields"))
	if c.binary() {
		b.record.Items = b.items
		p.Sets = b.sets(m.take("sets"))
		m.refuseRest("a packet of a binary schema")
	}
	m.refuseRest("a MessagePack packet")
	if len(p.Headers) > 1 {
		usable = b.frameMember(p) && usable
		c.tellSidesApart(p)
	}
	b.finish(errorsBefore)
	if usable && len(p.Replaces) == len(replaces) {
		def.packet = p
	}
}

// binaryOptions reports whether the packet can be told from others.
func (b *block) binaryOptions(p *model.Packet, m *mapping) bool {
	p.Lenient = model.Leniency(m.flag("lenient"))
	p.IgnoreTrailing, p.MaxSize = b.trailingOption(m), b.maxSizeOption(m)
	if bool(p.Lenient) && !p.IgnoreTrailing {
		p.IgnoreTrailing, p.LenientTrailing = true, true
	}
	exists := b.when(p, m.take("when")) // before the header gives it fields to read
	hasHeaders := b.headers(p, m)
	if node := m.take("salt"); node != nil {
		p.Salt, _ = parse(b.checker, node, "bytes in hex", interp.ParseHex)
		if hasHeaders && !slices.ContainsFunc(p.Headers, hasChecksum) {
			b.errorf(node.Pos, "`salt` needs a frame with a checksum in its `trailer`")
		}
	}
	return exists && hasHeaders
}

func hasChecksum(h *model.Header) bool {
	return slices.ContainsFunc(h.Trailer, func(f *model.TrailerField) bool { return f.Checksum != nil })
}

func (b *block) when(p *model.Packet, node *syntax.Node) bool {
	if node == nil {
		return true
	}
	p.When = b.branchCondition(node)
	if p.When == nil {
		return false
	}
	if !model.OnContextsAlone(p.When) {
		b.errorf(node.Pos, "`when` only compares contexts with constants")
		return false
	}
	p.Breaks.AddCond(p.When)
	// An imported packet passed alone. It may be for peers that another import does not serve.
	if b.module == b.main && regionCount(p.Breaks) <= maxContextRegions && len(p.Regions(b.schema.DefaultContext())) == 0 {
		var ranges string
		for _, v := range b.schema.LimitedContexts() {
			if _, isRead := p.Breaks[v]; isRead {
				ranges += "; " + v.Name + " may be " + v.SpellRange()
			}
		}
		b.errorf(node.Pos, "this condition holds in no context, so %s could never be sent%s", p.Name, ranges)
		return false
	}
	return true
}

func (c *checker) replaced(nodes []*syntax.Node) []*model.Packet {
	var packets []*model.Packet
	for _, item := range nodes {
		name, ok := c.text(item, "an imported packet, such as uo.Walk")
		if def := c.named(name, item.Pos); def != nil && def.kind == packetKind && c.moduleAt(def.Pos) != c.module {
			packets = append(packets, def.packet)
		} else if ok {
			c.errorf(item.Pos, "%q is not an imported packet%s", name, c.qualifiedHint(name, func() []string { return c.visibleTypes()[len(c.typeNames):] }))
		}
	}
	return packets
}

// fitsFrames needs the packet's size.
func (c *checker) fitsFrames(p *model.Packet) {
	for _, h := range p.Headers {
		if !c.fitsFrame(h) {
			c.facts[p.Record].broken = true
		}
	}
}

func (c *checker) fitsFrame(h *model.Header) bool {
	p := h.Packet
	if p.MaxSize > 0 && !c.facts[p.Record].broken {
		if least := model.SizesWithinLimits(nil).Packet(h).Min; least > p.MaxSize {
			c.errorf(p.Pos, "%s takes at least %d bytes, and its `maxSize` is %d", p.Name, least, p.MaxSize)
			return false
		}
	}
	if h.Length == nil {
		end := c.facts[p.Record].ending
		if end != nil && !h.FillsInput {
			c.errorf(end.pos, "%s needs to know where the packet ends, but frame %s has no field with `role: length`; over UDP, say `datagram: true`", end.what, h.Frame.Name)
		}
		return end == nil || h.FillsInput
	}
	covers, most := h.Length.Covers, h.Length.Count().Int.Allowed.Max
	least := h.Width.Min + p.Size.Min + h.TrailerBytes() - covers.From.Least() - covers.After
	if most.Cmp(model.Signed(int64(least))) < 0 {
		c.errorf(p.Pos, "%s takes at least %d bytes, and the length in frame %s goes up to %s", p.Name, least, h.Frame.Name, most)
		return false
	}
	return true
}
