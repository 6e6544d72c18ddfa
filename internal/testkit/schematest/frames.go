package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

type frame struct {
	name     string
	from     string // the only side that uses it, if any
	fields   []*node
	size     int // the least, with the trailer
	trailer  []*node
	checksum bool
	length   model.Scalar // no bits if it has none
	opcodes  *opcodes
	extras
	catchAll bool     // no packet says `opcode: else` yet, and one may
	parent   *opcodes // of the frame whose sub-commands this one holds, or nil
}

// extras is the fields of a frame that have no role.
type extras struct {
	nodes     []*node
	size      int
	members   []string
	variables []variable
}

func (f *frame) add(e extras) {
	f.fields, f.size, f.extras = append(f.fields, e.nodes...), f.size+e.size, e
}

// opcodes is the values of a header field, which several frames may share.
type opcodes struct {
	wire      model.Scalar
	varint    bool // or converted
	converted *converted
	taken     map[model.Num]bool
	next      []model.Num // values that longer headers have as constants, to be given out first
}

func newOpcodes(wire model.Scalar) *opcodes {
	return &opcodes{wire: wire, taken: map[model.Num]bool{}}
}

// anyOpcodes returns those of a new field, which may be a varint or have an odd width.
func (g *generator) anyOpcodes(wire model.Scalar) *opcodes {
	o := newOpcodes(wire)
	o.varint = wire == wire.Storage() && g.oneIn(3)
	if o.converted = g.convertedCount(4, model.U8); o.converted != nil {
		o.wire, o.varint = model.U8, true
	}
	return o
}

func (o *opcodes) typed() *node {
	if o.converted != nil {
		return typed(o.converted.name)
	}
	n := typed(o.wire.String())
	if o.varint {
		n.set("stored", word("varint"))
	}
	return n
}

func (o *opcodes) least() int {
	if o.varint {
		return 1
	}
	return bytesOf(o.wire)
}

func (g *generator) freshOpcode(o *opcodes) model.Num {
	for {
		n := g.within(o.wire.Range())
		if g.oneIn(2) {
			n = o.wire.FromBits(g.rand.Uint64())
		}
		if !o.taken[n] && (o.converted == nil || o.converted.values.Has(n)) {
			o.taken[n] = true
			return n
		}
	}
}

// frameMaker makes the frames of one schema.
type frameMaker struct {
	*generator
	header *scope // has the names of all their fields
	taken  nameSet
}

// declareFrames makes one frame of any layout, one for each side, or a family whose headers overlap as sub-commands do.
func (g *generator) declareFrames(header *scope) []*frame {
	m := frameMaker{g, header, nameSet{}}
	g.inFrame = true
	defer func() { g.inFrame = false }()
	var frames []*frame
	switch g.between(1, 6) {
	case 1, 2:
		frames = append(frames, m.loose(g.headerExtras(header), 0))
	case 3:
		e := g.headerExtras(header)
		frames = append(frames, m.loose(e, 0), m.loose(e, 0))
		frames[0].from, frames[1].from = "client", "server"
	default:
		frames = m.family()
	}
	for _, f := range frames {
		if g.oneIn(3) {
			m.addTrailer(f)
		}
		n := sequence(f.fields...)
		if f.trailer != nil {
			n = g.documented(options("fields", n).set("trailer", sequence(f.trailer...)))
		} else if f.from != "" || g.oneIn(4) {
			n = g.documented(options("fields", n))
		}
		if f.from != "" {
			n.set("from", word(f.from))
		}
		g.section("frames").set(f.name, n)
	}
	return frames
}

func (m frameMaker) frame(o *opcodes, size int, fields ...*node) *frame {
	return &frame{name: m.qualifier + m.name(m.taken), opcodes: o, size: size, fields: fields, catchAll: o.converted == nil || !o.converted.varies}
}

func (m frameMaker) field(n *node) *node { return field(m.fieldName(m.header), m.documented(n)) }

func (m frameMaker) opcode(o *opcodes) *node { return o.typed().set("role", word("opcode")) }

func (m frameMaker) constant(o *opcodes, n model.Num) *node {
	return m.field(o.typed().set("const", word(m.spell(n))))
}

// loose returns a frame that holds anything in any order after its first fields.
func (m frameMaker) loose(e extras, size int, first ...*node) *frame {
	var f *frame
	if m.oneIn(2) {
		f, e = m.packed(e)
		f.size += size
	} else {
		o := m.anyOpcodes(m.wireUnsigned())
		n := m.opcode(o)
		if !o.varint {
			m.anyEndian(n, o.wire.Bits)
		}
		f = m.frame(o, size+o.least(), m.field(n))
	}
	if f.length.Bits == 0 && !m.oneIn(5) && (!m.datagram || !m.oneIn(2)) {
		f.length = m.wireUnsigned()
		n, least := m.lengthField(f.length, "rest", "body", "body")
		f.fields, f.size = append(f.fields, m.field(n)), f.size+least
	}
	f.add(e)
	m.rand.Shuffle(len(f.fields), func(i, j int) { f.fields[i], f.fields[j] = f.fields[j], f.fields[i] })
	f.fields = append(first, f.fields...)
	return f
}

// packed returns a frame of one split word, which holds the opcode and perhaps the length. It adds the other parts to e.
func (m frameMaker) packed(e extras) (*frame, extras) {
	whole := model.Scalar{Bits: pick(m.generator, []int{8, 16, 24, 32})}
	o := newOpcodes(model.Scalar{Bits: m.between(4, 6)})
	f, parts := m.frame(o, bytesOf(whole)), sequence()
	widths, left := []int{o.wire.Bits}, whole.Bits-o.wire.Bits
	if left > 10 && !m.oneIn(3) {
		f.length.Bits = m.between(10, min(left, 20))
		widths, left = append(widths, f.length.Bits), left-f.length.Bits
	}
	roles := len(widths)
	for ; left > 0; left -= widths[len(widths)-1] {
		widths = append(widths, pick(m.generator, []int{1, left, m.between(1, left)}))
	}
	seen, at := len(m.header.visible), 0
	for _, i := range m.rand.Perm(len(widths)) {
		wire := model.Scalar{Bits: widths[i]}
		name, n := "", typed(wire.Storage().String())
		switch {
		case i >= roles:
			name, n = m.part(m.header, wire)
		case i == 0:
			name, n = m.fieldName(m.header), n.set("role", word("opcode"))
		default:
			name, n = m.fieldName(m.header), n.set("role", word("length")).set("of", word(pick(m.generator, []string{"packet", "rest", "body"})))
		}
		parts.items = append(parts.items, field(name, n.set("mask", wordf("0x%X", wire.Mask()<<at))))
		at += wire.Bits
	}
	for _, v := range m.header.visible[seen:] {
		e.members, e.variables = append(slices.Clip(e.members), v.name), append(slices.Clip(e.variables), v)
	}
	f.fields = []*node{m.anyEndian(options("split", word(whole.String())).set("into", parts), whole.Bits)}
	return f, e
}

// family returns frames for commands, sub-commands and theirs, one with no length, and perhaps a loose one.
func (m frameMaker) family() []*frame {
	ids, subs, commands := m.anyOpcodes(model.Scalar{Bits: 8 << m.rand.IntN(2)}), m.anyOpcodes(m.unsigned()), m.anyOpcodes(m.wireUnsigned())
	id, sub := m.freshOpcode(ids), m.freshOpcode(subs)
	var lengthType model.Scalar
	var length []*node
	start := ids.least()
	if !m.datagram || m.oneIn(3) {
		lengthType.Bits = 16 << m.rand.IntN(2)
		n, least := m.lengthField(lengthType, "rest")
		length, start = []*node{m.field(n)}, start+least
	}
	subs.next = append(subs.next, sub)
	sizedIDs := &opcodes{wire: ids.wire, varint: ids.varint, converted: ids.converted, taken: ids.taken, next: []model.Num{id}}
	framed := func(o *opcodes, size int, first *node, rest ...*node) *frame {
		f := m.frame(o, size, slices.Concat([]*node{first}, length, rest)...)
		f.length = lengthType
		return f
	}
	frames := []*frame{
		framed(sizedIDs, start, m.field(m.opcode(ids))),
		framed(subs, start+subs.least(), m.constant(ids, id), m.field(m.opcode(subs))),
		framed(commands, start+subs.least()+commands.least(), m.constant(ids, id), m.constant(subs, sub), m.field(m.opcode(commands))),
	}
	frames[1].parent, frames[2].parent = sizedIDs, subs
	for i, f := range frames[1:] {
		// A varint cannot be sought in the body of a packet with a shorter header, so there must be none.
		for _, shorter := range frames[:(i+1)*oneIf(f.opcodes.varint)] {
			shorter.catchAll, shorter.opcodes.next = false, nil
		}
	}
	fixed := m.frame(ids, ids.least(), m.field(m.opcode(ids)))
	fixed.catchAll = false
	fixed.add(m.headerExtras(m.header))
	frames = append(frames, fixed)
	if len(fixed.nodes) > len(fixed.members) || m.oneIn(2) {
		frames[0].catchAll = false // its packets could end before they are told from those of the last two frames
		frames = append(frames, m.loose(fixed.extras, ids.least(), m.constant(ids, m.freshOpcode(ids))))
	}
	return frames
}

// lengthField returns a length of the packet or of one of the other spans, and its least size.
func (g *generator) lengthField(wire model.Scalar, spans ...string) (n *node, least int) {
	n, least = g.anyEndian(typed(wire.String()), wire.Bits), bytesOf(wire)
	c := g.convertedCount(3, wire)
	if c != nil {
		n, least, wire = typed(c.name), c.least, c.integer.Scalar
	} else if wire == wire.Storage() && g.oneIn(3) {
		n, least = g.varint(wire), 1
	}
	offsets := []int{-2, -1, 5}
	if c != nil && c.varies || g.oneIn(2) {
		n.set("of", word(pick(g, spans)))
		offsets = []int{5} // an empty span must be possible
	}
	if wire.Bits <= 32 && g.oneIn(3) {
		n.set("offset", wordf("%d", pick(g, offsets)))
	}
	if wire.Bits >= 16 && (c == nil || c.values.Has(model.Uint(30000))) && g.oneIn(3) {
		n.set("max", word("20000"))
	}
	return n.set("role", word("length")), least
}

// headerExtras returns some constants, padding and members.
func (g *generator) headerExtras(header *scope) (e extras) {
	for range g.between(0, 2) {
		if g.oneIn(2) {
			n, size := g.constant()
			e.nodes, e.size = append(e.nodes, field(g.blankOrName(header), n)), e.size+size.least
			continue
		}
		w, name := g.numberForm()(header), g.fieldName(header)
		e.nodes, e.size, e.members = append(e.nodes, field(name, g.documented(w.node))), e.size+w.least, append(e.members, name)
		if w.variable != nil {
			w.variable.name = name
			e.variables = append(e.variables, *w.variable)
		}
	}
	return e
}
