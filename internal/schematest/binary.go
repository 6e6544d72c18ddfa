package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

type frame struct {
	name    string
	fields  []*node
	size    int
	length  model.Scalar // no bits if it has none
	opcodes *opcodes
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
	wire  model.Scalar
	taken map[model.Num]bool
	next  []model.Num // values that longer headers have as constants, to be given out first
}

func newOpcodes(wire model.Scalar) *opcodes {
	return &opcodes{wire: wire, taken: map[model.Num]bool{}}
}

func (g *generator) freshOpcode(o *opcodes) model.Num {
	for {
		n := g.within(o.wire.Range())
		if g.oneIn(2) {
			n = o.wire.FromBits(g.rand.Uint64())
		}
		if !o.taken[n] {
			o.taken[n] = true
			return n
		}
	}
}

func (g *generator) binarySchema() {
	if g.oneIn(2) {
		g.root.set("endian", word(pick(g, []string{"big", "little", "little"})))
	}
	if g.oneIn(4) {
		g.root.set("encoding", word("binary")).set("trailing", word(pick(g, []string{"error", "ignore", "ignore"})))
	}
	g.declareEnums()
	g.declareContext()
	header := &scope{record: newRecord(nil)}
	header.record.taken.add("frame")
	frames := g.declareFrames(header)

	structs := table()
	for range g.between(1, 4) {
		name := g.typeName()
		fields, size := g.block(&scope{record: newRecord(nil), depth: 1, bounded: g.oneIn(4)}, g.between(0, 4), nil)
		structs.set(name, g.documented(options("fields", fields)))
		g.named = append(g.named, namedType{name, size})
	}
	g.root.set("structs", structs).set("packets", g.packets)
	for range g.between(4, 8) {
		g.binaryPacket(frames, header.record)
	}
}

// declareFrames makes one frame of any layout, or a family whose headers overlap as sub-commands do.
func (g *generator) declareFrames(header *scope) []*frame {
	taken := nameSet{}
	newFrame := func(o *opcodes, size int, fields ...*node) *frame {
		return &frame{name: g.name(taken), opcodes: o, size: size, fields: fields, catchAll: true}
	}
	named := func(n *node) *node { return field(g.fieldName(header), g.documented(n)) }
	opcode := func(o *opcodes) *node { return typed(o.wire.String()).set("role", word("opcode")) }
	constant := func(o *opcodes, n model.Num) *node { return typed(o.wire.String()).set("const", word(g.spell(n))) }

	// loose returns a frame that holds anything in any order after its first fields.
	loose := func(e extras, size int, first ...*node) *frame {
		o := newOpcodes(g.unsigned())
		f := newFrame(o, size+o.wire.Bytes(), named(g.anyEndian(opcode(o), o.wire.Bits)))
		if !g.oneIn(5) {
			f.length = g.unsigned()
			f.fields, f.size = append(f.fields, named(g.lengthField(f.length))), f.size+f.length.Bytes()
		}
		f.add(e)
		g.rand.Shuffle(len(f.fields), func(i, j int) { f.fields[i], f.fields[j] = f.fields[j], f.fields[i] })
		f.fields = append(first, f.fields...)
		return f
	}

	var frames []*frame
	if g.oneIn(3) {
		frames = append(frames, loose(g.headerExtras(header), 0))
	} else {
		ids, subs, commands := newOpcodes(model.Scalar{Bits: 8 << g.rand.IntN(2)}), newOpcodes(g.unsigned()), newOpcodes(g.unsigned())
		id, sub, lengthType := g.freshOpcode(ids), g.freshOpcode(subs), model.Scalar{Bits: 16 << g.rand.IntN(2)}
		length, start := named(g.lengthField(lengthType)), ids.wire.Bytes()+lengthType.Bytes()
		subs.next = append(subs.next, sub)
		sizedIDs := &opcodes{ids.wire, ids.taken, []model.Num{id}}
		frames = []*frame{
			newFrame(sizedIDs, start, named(opcode(ids)), length),
			newFrame(subs, start+subs.wire.Bytes(), named(constant(ids, id)), length, named(opcode(subs))),
			newFrame(commands, start+subs.wire.Bytes()+commands.wire.Bytes(),
				named(constant(ids, id)), length, named(constant(subs, sub)), named(opcode(commands))),
		}
		for _, f := range frames {
			f.length = lengthType
		}
		fixed := newFrame(ids, ids.wire.Bytes(), named(opcode(ids)))
		fixed.catchAll = false
		fixed.add(g.headerExtras(header))
		frames[1].parent, frames[2].parent = sizedIDs, subs
		frames = append(frames, fixed)
		if len(fixed.nodes) > len(fixed.members) || g.oneIn(2) {
			frames[0].catchAll = false // its packets could end before they are told from those of the last two frames
			frames = append(frames, loose(fixed.extras, ids.wire.Bytes(), named(constant(ids, g.freshOpcode(ids)))))
		}
	}

	section := table()
	for _, f := range frames {
		if g.oneIn(4) {
			section.set(f.name, g.documented(options("fields", sequence(f.fields...))))
		} else {
			section.set(f.name, sequence(f.fields...))
		}
	}
	g.root.set("frames", section)
	return frames
}

func (g *generator) lengthField(wire model.Scalar) *node {
	n := g.anyEndian(typed(wire.String()).set("role", word("length")), wire.Bits)
	if wire.Bits <= 32 && g.oneIn(3) {
		n.set("offset", wordf("%d", pick(g, []int{-2, -1, 5})))
	}
	return n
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

func (g *generator) binaryPacket(frames []*frame, header *record) {
	name, used := g.typeName(), []*frame{pick(g, frames)}
	if other := pick(g, frames); other != used[0] && len(other.members) < 2 && slices.Equal(other.members, used[0].members) && g.oneIn(2) {
		used = append(used, other)
	}
	n := g.documented(options("from", g.direction()))
	nestable := g.address(n, used, len(frames) == 1)
	bounded := !slices.ContainsFunc(used, func(f *frame) bool { return f.length.Bits == 0 })
	if bounded && g.oneIn(5) {
		n.set("trailing", word(pick(g, []string{"error", "ignore", "ignore"})))
	}

	for {
		s := &scope{record: newRecord(nil), bounded: bounded}
		for name := range header.declared {
			s.record.declared[name] = true
			s.record.taken.add(name)
		}
		s.record.taken.add("frame")
		for _, v := range used[0].variables {
			s.see(v)
		}
		fields, size := g.block(s, g.between(0, 7), nil)
		if size.bulk > 150 && slices.ContainsFunc(used, func(f *frame) bool { return f.length.Bits == 8 }) {
			continue
		}
		if len(fields.items) > 0 {
			n.set("fields", fields)
		}
		if size.open = false; nestable {
			g.named = append(g.named, namedType{name, size.plus(exactly(used[0].size))})
		}
		g.packets.set(name, n)
		return
	}
}

// address gives a packet its frames and opcodes, and reports whether a field may hold it.
func (g *generator) address(packet *node, used []*frame, onlyFrame bool) bool {
	opcode := func(f *frame) *node {
		if o := f.opcodes; len(o.next) > 0 && g.oneIn(2) {
			n := o.next[0]
			o.next = o.next[1:]
			return word(g.spell(n))
		}
		return word(g.spell(g.freshOpcode(f.opcodes)))
	}
	if len(used) > 1 {
		names, opcodes := sequence(), table()
		for _, f := range used {
			names.items = append(names.items, word(f.name))
			opcodes.set(f.name, opcode(f))
		}
		if n := model.Uint(uint64(g.between(10, 200))); !used[0].opcodes.taken[n] && !used[1].opcodes.taken[n] &&
			used[0].opcodes.wire != used[1].opcodes.wire && g.oneIn(2) {
			used[0].opcodes.taken[n], used[1].opcodes.taken[n], opcodes = true, true, word(g.spell(n))
		}
		packet.set("frame", names).set("opcode", opcodes)
		return false
	}
	f := used[0]
	if !onlyFrame || g.oneIn(3) {
		packet.set("frame", word(f.name))
	}
	// A frame's catch-all has the header of the packet that owns its constants, so only one of them can be.
	if f.catchAll && (f.parent == nil || len(f.parent.next) > 0) && g.oneIn(4) {
		if f.catchAll = false; f.parent != nil {
			f.parent.next = nil
		}
		packet.set("opcode", word("else"))
		return false
	}
	packet.set("opcode", opcode(f))
	return true
}
