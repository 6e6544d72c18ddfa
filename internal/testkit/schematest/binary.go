package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

func (g *generator) binarySchema() {
	if g.oneIn(2) {
		g.root.set("endian", word(pick(g, []string{"big", "little", "little"})))
	}
	if g.oneIn(4) {
		g.root.set("encoding", word("binary")).set("trailing", word(pick(g, []string{"error", "ignore", "ignore"})))
	}
	if g.oneIn(3) {
		g.datagram = true
		g.root.set("datagram", word("true"))
	}
	g.stateful = g.oneIn(5)
	g.declareConvertedIntegers()
	g.declareEnums(model.Binary)
	g.declareOddEnums()
	g.declareConvertedOthers()
	g.declareContext()
	header := &scope{record: newRecord(nil)}
	header.record.taken.add("frame")
	frames := g.declareFrames(header)

	for i := range g.between(2, 6) {
		if i == 3 {
			g.closeLibrary()
		}
		g.binaryStruct()
		if g.oneIn(3) {
			g.binaryUnion()
		}
	}
	g.closeLibrary()
	g.root.set("packets", g.packets)
	if g.datagram && len(frames) > 1 && frames[0].length.Bits == 0 && len(frames[0].opcodes.next) > 0 {
		g.shortDatagram(frames[0])
		g.binaryPacket(frames[1:2], header.record, false)
	}
	for packets := g.between(4, 8); len(g.packets.keys) < packets; {
		g.binaryPacket(frames, header.record, len(frames) == 1)
	}
	// In a family of frames, the imported packet would also clash with longer headers.
	if first := g.packets.items[0]; g.entries != nil && len(frames) == 1 && !first.has("when") {
		g.replaceFirst()
	}
}

// binaryStruct declares a struct for any place. It may be a tree, be one bits block, or be fit for `changes`.
func (g *generator) binaryStruct() {
	t, n := namedType{name: g.typeName(), place: pick(g, []place{inBytes, inBytes, inEither, inEither, inBits})}, options("fields", nil)
	s := &scope{record: newRecord(nil), depth: 1, changeable: t.place != inBytes && !g.oneIn(3)}
	defer g.moveTo(t.place)()
	isBlock := t.place == inEither && g.oneIn(3)
	if isBlock {
		g.place = inBits
		n.set("bits", g.bitOrder())
	}
	var fields *node
	if g.oneIn(4) {
		fields, t.shape = g.treeFields(s, t.name)
		g.limitDepth(n)
	} else {
		s.bounded = !s.changeable && g.oneIn(4)
		fields, t.shape = g.recordFields(s, g.between(0, 4))
	}
	if isBlock {
		t.shape = t.asBlock()
	}
	t.inside, t.changeable = s.own(), s.changeable
	g.section("structs").set(t.name, g.documented(g.valueStruct(n.set("fields", fields))))
	g.named = append(g.named, t)
	if s.tree != "" {
		g.trees = append(g.trees, t)
	}
	if t.changeable {
		g.changes = append(g.changes, t)
	}
}

func (g *generator) valueStruct(n *node) *node {
	if g.oneIn(4) {
		n.set("value", word("true"))
	}
	return n
}

// shortDatagram declares the packet that owns the id of the sub-commands, and may end before one can be read.
func (g *generator) shortDatagram(f *frame) {
	id := f.opcodes.next[0]
	f.opcodes.next = nil
	rest := field("rest9q", typed("bytes").set("until", word("end")))
	g.packets.set(g.typeName(), options("from", word("both")).set("frame", word(f.name)).set("opcode", word(g.spell(id))).set("fields", sequence(rest)))
}

func (g *generator) binaryPacket(frames []*frame, header *record, onlyFrame bool) {
	name, used := g.typeName(), []*frame{pick(g, frames)}
	if other := pick(g, frames); other != used[0] && len(other.members) < 2 && slices.Equal(other.members, used[0].members) && (other.from != "" || g.oneIn(2)) {
		used = append(used, other)
	}
	from := g.direction()
	if used[0].from != "" {
		from = word(map[int]string{1: used[0].from, 2: "both"}[len(used)])
	}
	n := g.documented(options("from", from))
	nestable := g.address(n, used, onlyFrame)
	var states []string
	if g.stateful || g.oneIn(5) {
		states = g.states()
	}
	if states == nil {
		g.binaryBody(name, n, used, header, nestable)
		return
	}
	twin := n.clone()
	g.binaryBody(name, n.set("when", word(states[0])), used, header, false)
	if !g.stateful && g.oneIn(2) {
		g.binaryBody(g.typeName(), twin.set("when", word(states[1])), used, header, false)
	}
}

// binaryBody gives a packet that has its header all else, and declares it.
func (g *generator) binaryBody(name string, n *node, used []*frame, header *record, nestable bool) {
	hasLength := !slices.ContainsFunc(used, func(f *frame) bool { return f.length.Bits == 0 })
	bounded := hasLength || g.datagram
	if bounded && g.oneIn(5) {
		n.set("trailing", word(pick(g, []string{"error", "ignore", "ignore"})))
	}
	if g.oneIn(5) {
		n.set("lenient", word("true"))
	}
	if used[0].checksum && g.oneIn(3) {
		n.set("salt", word(pick(g, []string{`"35"`, `"00 FF 7E"`})))
	}
	isSmall := slices.ContainsFunc(used, func(f *frame) bool { return f.length.Bits == 8 })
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
		isBlock := g.oneIn(5)
		fields, size := g.packetFields(s, isBlock)
		if size.bulk > 150 && isSmall {
			continue
		}
		if isBlock {
			n.set("bits", g.bitOrder())
		}
		if len(fields.items) > 0 {
			n.set("fields", fields)
		}
		if setsContext := g.sets(n, s); nestable && !setsContext && (hasLength || !size.open) {
			size.open = false
			g.named = append(g.named, namedType{name: name, shape: size.plus(exactly(used[0].size))})
		}
		g.packets.set(name, n)
		return
	}
}

// packetFields starts with a tree and with changes that no packet holds yet, so that none goes untried.
func (g *generator) packetFields(s *scope, isBlock bool) (*node, shape) {
	if isBlock {
		defer g.moveTo(inBits)()
	}
	var untried []namedType
	if len(g.trees) > 0 && (!isBlock || g.trees[0].place != inBytes) {
		tree, _ := g.nextTree()
		untried = append(untried, tree)
	}
	if len(g.changes) > 0 {
		untried, g.changes = append(untried, g.changes[0].changes()), g.changes[1:]
	}
	var first []*node
	var size shape
	for _, t := range untried {
		item, itemSize := g.holder(s, t)
		first, size = append(first, item), size.plus(itemSize)
	}
	fields, restSize := g.block(s, g.between(0, 7), nil)
	fields.items, size = append(first, fields.items...), size.plus(restSize)
	if isBlock {
		size = size.asBlock()
	}
	return fields, size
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
			used[0].opcodes.wire.Bits >= 8 && used[1].opcodes.wire.Bits >= 8 && used[0].opcodes.wire != used[1].opcodes.wire && g.oneIn(2) {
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
		f.catchAll = false
		if f.parent != nil {
			f.parent.next = nil
		}
		packet.set("opcode", word("else"))
		return false
	}
	packet.set("opcode", opcode(f))
	return true
}
