package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// blame moves a wire break from where it shows to the declaration that causes it.
func (r *route) blame(c *change) {
	s := cmp.Or(c.y, c.x)
	switch {
	case r.blameRecord(c), s == nil:
	case c.x != nil && c.x.header != nil && c.x.kind < openStep, c.y != nil && c.y.header != nil && c.y.kind < openStep:
		r.blameHeader(c)
	case c.rule == conditionChanged:
	case s.word != nil || c.x != nil && c.x.word != nil:
		r.blameWord(c)
	case c.x != nil && c.y != nil && (c.rule == fieldResized || c.rule == typeChanged):
		r.blameEnum(c, c.x.typ, c.y.typ)
	}
}

// blameRecord finds a field that holds another struct than before. Neither struct need have changed.
func (r *route) blameRecord(c *change) bool {
	if r.newFlat == nil {
		return false
	}
	var from, to *unit
	for u := cmp.Or(c.from, c.to); u != nil; u = u.outer {
		if old, new := r.oldFlat.units[u.path], r.newFlat.units[u.path]; old != nil && new != nil && r.otherRecord(old.typ, new.typ) {
			from, to = old, new
		}
	}
	if from == nil {
		return false
	}
	*c = change{
		rule: typeChanged, from: from, to: to, paths: c.paths, secondary: c.secondary,
		message: fmt.Sprintf("%s is now %s, not %s", to.label(), to.typ, from.typ),
	}
	return true
}

// otherRecord reports whether two types are different records, and not one under two names.
func (c *comparer) otherRecord(old, new model.Type) bool {
	from, to := model.RecordOf(old), model.RecordOf(new)
	return from != nil && to != nil && from.Name != to.Name && (recordNamed(c.new, from.Name) != nil || recordNamed(c.old, to.Name) != nil)
}

func (r *route) blameHeader(c *change) {
	old, new := r.oldFlat.header, r.newFlat.header
	if s := cmp.Or(c.y, c.x); s.unit.outer != nil { // of a packet inside this one
		from, to := r.oldFlat.units[s.unit.outer.path], r.newFlat.units[s.unit.outer.path]
		if from == nil || to == nil {
			return
		}
		was, wasNested := from.typ.(*model.Nested)
		now, isNested := to.typ.(*model.Nested)
		if !wasNested || !isNested {
			return
		}
		old, new = was.Packet.Headers[0], now.Packet.Headers[0]
	}
	packet := new.Packet
	switch {
	case c.rule == endianChanged:
		return
	case c.rule == opcodeChanged && layout.Opcode(old) == layout.Opcode(new):
		c.rule, c.cause = endianChanged, &cause{new: new.Frame.Pos}
		c.message = fmt.Sprintf("the opcode of the frame %s has the other byte order", new.Frame.Name)
		return
	case old.Frame.Name != new.Frame.Name && (hasFrame(r.comparer.new, old.Frame.Name) || hasFrame(r.comparer.old, new.Frame.Name)):
		c.rule, c.pos = frameChanged, packet.Pos
		c.message = fmt.Sprintf("%s is now in the frame %s, not %s", packet.Name, new.Frame.Name, old.Frame.Name)
	case c.rule == opcodeChanged:
		c.pos = packet.Pos
		c.message = fmt.Sprintf("%s now has the opcode %s, not %s", packet.Name, layout.Opcode(new), layout.Opcode(old))
	default:
		c.rule, c.pos, c.cause = frameChanged, new.Frame.Pos, &cause{old: old.Frame.Pos, new: new.Frame.Pos}
		text := strings.NewReplacer(packet.Name+".", "", " in "+packet.Name, "", packet.Name+" no", "it no").Replace(c.text())
		c.message, c.phrase = fmt.Sprintf("the frame %s changed: %s", new.Frame.Name, text), nil
		return
	}
	c.phrase, c.oldPos, c.cause = nil, old.Packet.Pos, &cause{new: packet.Pos}
}

func hasFrame(s *model.Schema, name string) bool {
	return slices.ContainsFunc(s.Packets, func(p *model.Packet) bool {
		return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Frame.Name == name })
	})
}

// blameWord makes one finding of the changes in a split word, since its parts shift each other.
func (r *route) blameWord(c *change) {
	old, new := r.words(c)
	if old == nil || new == nil {
		return
	}
	owner := cmp.Or(c.to, c.from).owner.Name
	var masks []string
	for _, part := range new.Parts {
		was := find(old.Parts, func(p *model.Part) bool { return p.Name == part.Name })
		if was != nil && part.Name != "_" && !slices.Equal(was.Masks, part.Masks) {
			masks = append(masks, fmt.Sprintf("%s is now %s, not %s", part.Name, spellMasks(part, new), spellMasks(was, old)))
			c.marks, c.pos = append(c.marks, was.Pos, part.Pos), cmp.Or(c.pos, part.Pos)
		}
	}
	switch {
	case old.Word != new.Word:
		c.rule, c.message = fieldResized, fmt.Sprintf("the word that holds %s.%s is now %s, not %s", owner, new.Parts[0].Name, new.Word, old.Word)
	case old.Endian != new.Endian:
		c.rule, c.message = endianChanged, fmt.Sprintf("the word that holds %s.%s is now %s-endian", owner, new.Parts[0].Name, new.Endian)
	case len(masks) > 0:
		c.rule, c.message = maskChanged, fmt.Sprintf("in %s, the mask of %s", owner, series(masks))
	default:
		c.secondary = c.secondary || cmp.Or(c.x, c.y).is(fillerStep) && (c.x == nil || c.y == nil)
		return
	}
	c.phrase, c.cause = nil, &cause{old: old.Pos, new: new.Pos}
}

func spellMasks(part *model.Part, word *model.Split) string {
	text := ""
	for _, mask := range part.Masks {
		text += fmt.Sprintf("+0x%0*X", 2*word.Word.Bytes(), mask)
	}
	return text[1:]
}

// words returns the old and new split word of a change. If it has a step on one side only, a shared part finds the other.
func (r *route) words(c *change) (old, new *model.Split) {
	other := func(s *step, f *flat) *model.Split {
		for _, part := range s.word.Parts {
			if part.Member == nil {
				continue
			}
			if u := f.units[sibling(s.unit, part.Member)]; u != nil && len(u.steps) > 0 {
				return u.steps[0].word
			}
		}
		return nil
	}
	switch {
	case c.x == nil:
		return other(c.y, r.oldFlat), c.y.word
	case c.y == nil:
		return c.x.word, other(c.x, r.newFlat)
	}
	return c.x.word, c.y.word
}

// blameEnum finds that a field changed because its enum has another type.
func (r *route) blameEnum(c *change, old, new model.Type) {
	from, to := enumOf(old), enumOf(new)
	if from == nil || to == nil || r.enums[from] != to || from.Base == to.Base {
		return
	}
	c.pos, c.oldPos, c.cause = to.Pos, from.Pos, &cause{old: from.Pos, new: to.Pos}
	c.message = fmt.Sprintf("%s is now %s, not %s", to.Name, to.Base, from.Base)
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
	all.Message = fmt.Sprintf("the byte order changed in %d places; the first: %s", len(turned), all.Message)
	for _, f := range turned[1:] {
		all.marks = append(all.marks, f.marks...)
		for _, s := range f.sites {
			all.showsAt(s)
		}
	}
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool { return f.Rule == endianChanged && f != all })
}
