package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

func (r *route) blameAll() {
	for _, c := range r.changes {
		if c.rule.Class == Wire && !c.blamed {
			r.blame(c)
		}
	}
}

// blame moves a wire break from where it shows to the declaration that causes it.
func (r *route) blame(c *change) {
	s := cmp.Or(c.y, c.x)
	if r.blameRecord(c) || s == nil {
		return
	}
	if c.x.Has(flat.Tags) && c.y.Has(flat.Tags) && c.x.IsPrefix && c.y.IsPrefix && c.rule != fieldMoved {
		blameTag(c)
	}
	switch {
	case c.x != nil && c.x.Header != nil && c.x.Kind < flat.Open, c.y != nil && c.y.Header != nil && c.y.Kind < flat.Open:
		r.blameHeader(c)
	case c.rule == conditionChanged:
	case c.rule == endianChanged && c.x != nil && c.y != nil && (c.x.Packing.InBits || c.y.Packing.InBits):
		blameBlock(c, c.x.Packing, c.y.Packing)
	case s.Word != nil || c.x != nil && c.x.Word != nil:
		r.blameWord(c)
	case c.x != nil && c.y != nil && (c.rule == fieldResized || c.rule == typeChanged || c.rule == formChanged || c.rule == scaleChanged):
		r.blameEnum(c, c.x.Type, c.y.Type)
	}
}

// blameRecord finds a field that holds another struct or union than before. Neither need have changed.
func (r *route) blameRecord(c *change) bool {
	if r.newFlat == nil {
		return false
	}
	var from, to *flat.Unit
	for u := cmp.Or(c.from, c.to); u != nil; u = u.Outer {
		if old, new := r.oldFlat.Unit(u.Path), r.newFlat.Unit(u.Path); old != nil && new != nil && (r.otherRecord(old.Type, new.Type) || r.otherUnion(old.Type, new.Type)) {
			from, to = old, new
		}
	}
	if from == nil {
		return false
	}
	*c = change{
		rule: typeChanged, from: from, to: to, paths: c.paths, secondary: c.secondary,
		message: fmt.Sprintf("%s is now %s, not %s", to.Label(), to.Declared().Type, from.Declared().Type),
	}
	return true
}

// otherRecord reports whether two types are different records, and not one under two names.
func (c *comparer) otherRecord(old, new model.Type) bool {
	from, to := model.RecordOf(model.NotNull(old)), model.RecordOf(model.NotNull(new))
	return from != nil && to != nil && !sameName(from.Name, to.Name) && (c.new.records.get(from.Name) != nil || c.old.records.get(to.Name) != nil)
}

func (r *route) blameHeader(c *change) {
	old, new := r.oldFlat.Header, r.newFlat.Header
	if s := cmp.Or(c.y, c.x); s.Unit.Outer != nil { // of a packet inside this one
		from, to := r.oldFlat.Unit(s.Unit.Outer.Path), r.newFlat.Unit(s.Unit.Outer.Path)
		if from == nil || to == nil {
			return
		}
		was, wasNested := from.Type.(*model.Nested)
		now, isNested := to.Type.(*model.Nested)
		if !wasNested || !isNested {
			return
		}
		old, new = was.Packet.Headers[0], now.Packet.Headers[0]
	}
	packet := new.Packet
	switch {
	case c.rule == endianChanged:
		return
	case c.rule == opcodeChanged && sameOpcode(old, new) && c.x.Part == nil && c.y.Part == nil && !isCoded(model.NumberForm(c.x.Type)) && !isCoded(model.NumberForm(c.y.Type)) && !r.otherFrame(old, new):
		c.rule, c.cause = endianChanged, &cause{new: new.Frame.Pos}
		c.framed = true
		c.message = fmt.Sprintf("the opcode of the frame %s has the other byte order", new.Frame.Name)
		return
	case r.otherFrame(old, new):
		c.rule, c.pos = frameChanged, packet.Pos
		c.message = fmt.Sprintf("%s is now in the frame %s, not %s", packet.Name, new.Frame.Name, old.Frame.Name)
	case c.rule == opcodeChanged && !sameOpcode(old, new):
		c.pos = packet.Pos
		c.message = fmt.Sprintf("%s now has the opcode %s, not %s", packet.Name, layout.Opcode(new), layout.Opcode(old))
	default:
		if c.x != nil && c.y != nil && c.x.Opcode && c.y.Opcode && c.x.Is(flat.Filler) && c.y.Is(flat.Filler) {
			c.message = fmt.Sprintf("its opcode is now %s, not %s", c.y.Spell(), c.x.Spell())
		}
		if c.rule != limitNarrowed {
			c.rule = frameChanged
		}
		c.pos, c.cause = new.Frame.Pos, &cause{old: old.Frame.Pos, new: new.Frame.Pos}
		c.message, c.phrase, c.framed = fmt.Sprintf("the frame %s changed: %s", new.Frame.Name, c.text()), nil, true
		return
	}
	c.about = packet.Name
	c.phrase, c.oldPos, c.cause, c.framed = nil, old.Packet.Pos, &cause{new: packet.Pos}, true
}

// sameOpcode reports whether two headers give their opcodes the same value, whatever the bytes.
func sameOpcode(old, new *model.Header) bool {
	was, _ := old.OpcodeValue()
	now, _ := new.OpcodeValue()
	return was == now
}

// blameBlock makes one finding of the numbers whose bits a block has put in another order.
func blameBlock(c *change, old, new flat.Packing) {
	switch {
	case !old.InBits:
		c.message = fmt.Sprintf("%s has its bits in another order: %s is %s", c.y.Label(), new.Label, model.BitOrderName(new.Order))
	case !new.InBits:
		c.message = fmt.Sprintf("%s has its bits in another order: %s was %s", c.y.Label(), old.Label, model.BitOrderName(old.Order))
	default:
		c.pos, c.oldPos, c.cause, c.about = new.Pos, old.Pos, &cause{old: old.Pos, new: new.Pos}, new.Owner
		c.message = fmt.Sprintf("%s is now %s, not %s", new.Label, model.BitOrderName(new.Order), model.BitOrderName(old.Order))
	}
}

// blameWord makes one finding of the changes in a split word, since its parts shift each other.
func (r *route) blameWord(c *change) {
	old, new := r.words(c)
	if old == nil || new == nil {
		return
	}
	owner := cmp.Or(c.to, c.from).Owner.Name
	var masks []string
	for _, part := range new.Parts {
		was := find(old.Parts, func(p *model.Part) bool { return sameName(p.Name, part.Name) })
		if was != nil && part.Name != "_" && !slices.Equal(was.Masks, part.Masks) {
			masks = append(masks, fmt.Sprintf("%s is now %s, not %s", part.Name, spellMasks(part, new), spellMasks(was, old)))
			c.marks, c.pos = append(c.marks, was.Pos, part.Pos), cmp.Or(c.pos, part.Pos)
		}
	}
	switch {
	case old.Form.Scalar != new.Form.Scalar:
		c.rule, c.message = fieldResized, fmt.Sprintf("the word that holds %s.%s is now %s, not %s", owner, new.Parts[0].Name, new.Form, old.Form)
	case old.Form.Endian != new.Form.Endian:
		c.rule, c.message = endianChanged, fmt.Sprintf("the word that holds %s.%s is now %s-endian", owner, new.Parts[0].Name, new.Form.Endian)
	case len(masks) > 0:
		c.rule, c.message = maskChanged, fmt.Sprintf("in %s, the mask of %s", owner, prose.Series(masks))
	default:
		c.secondary = c.secondary || cmp.Or(c.x, c.y).Is(flat.Filler) && (c.x == nil || c.y == nil)
		return
	}
	c.phrase, c.cause = nil, &cause{old: old.Pos, new: new.Pos}
}

func spellMasks(part *model.Part, word *model.Split) string {
	text := ""
	for _, mask := range part.Masks {
		text += fmt.Sprintf("+0x%0*X", 2*word.Form.Bytes(), mask)
	}
	return text[1:]
}

// words returns the old and new split word of a change. If it has a step on one side only, a shared part finds the other.
func (r *route) words(c *change) (old, new *model.Split) {
	other := func(s *flat.Step, f *flat.Packet) *model.Split {
		for _, part := range s.Word.Parts {
			if part.Member == nil {
				continue
			}
			if u := f.Unit(sibling(s.Unit, part.Member)); u != nil && len(u.Steps) > 0 {
				return u.Steps[0].Word
			}
		}
		return nil
	}
	switch {
	case c.x == nil:
		return other(c.y, r.oldFlat), c.y.Word
	case c.y == nil:
		return c.x.Word, other(c.x, r.newFlat)
	}
	return c.x.Word, c.y.Word
}

// blameEnum finds that a field changed because its enum has another type, or in a bits block other members.
func (r *route) blameEnum(c *change, old, new model.Type) {
	from, to := enumOf(old), enumOf(new)
	if from == nil || to == nil || r.enums[from] != to {
		return
	}
	was, now := old.(*model.Int), new.(*model.Int)
	switch {
	case c.x != nil && c.y != nil && c.x.Packing.InBits && c.y.Packing.InBits && isLimitedByEnum(was) && isLimitedByEnum(now) && (from.Closed || to.Closed) && contrastScales(c.x, c.y) != "":
		c.message = fmt.Sprintf("in a bits block, %s %s", to.Name, contrastScales(c.x, c.y))
	case from.Base != to.Base:
		c.message = fmt.Sprintf("%s is now %s, not %s", to.Name, to.Base, from.Base)
	default:
		return
	}
	c.about = to.Name
	c.pos, c.oldPos, c.cause = to.Pos, from.Pos, &cause{old: from.Pos, new: to.Pos}
}

// mergeByteOrder makes one finding of a schema whose numbers all changed their byte order.
func (c *comparer) mergeByteOrder() {
	var turned []*Finding
	for _, f := range c.findings {
		if f.Rule == endianChanged {
			turned = append(turned, f)
		}
	}
	kept := 0
	for _, r := range c.routes {
		if r.keptOrder {
			kept++
		}
	}
	// A few fields may state their own order.
	if len(turned) < 3 || kept*2 > len(c.routes) || kept >= len(turned) {
		return
	}
	all := turned[0]
	all.subject = subject{}
	all.subject.addDeclared(declared{owner: c.old.Name}, declared{owner: c.new.Name})
	all.Message = fmt.Sprintf("the byte order changed in %d places; the first: %s", len(turned), all.Message)
	for _, f := range turned[1:] {
		all.marks = append(all.marks, f.marks...)
		for _, s := range f.sites {
			all.showsAt(s)
		}
	}
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool { return f.Rule == endianChanged && f != all })
}
