package compat

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

const needsFrame = "%s now has a header for each side, so an encoder that does not know its side needs `frame`"

// comparePair compares two packets, with a route for each of the old one's frames.
func (c *comparer) comparePair(old, new *model.Packet, from model.Direction) (routes []*route) {
	switch c.old.Encoding {
	case model.MessagePack:
		r := c.newRoute(old, new, from)
		r.attempt(r.compareMessage)
		return []*route{r}
	case model.Binary:
		return c.compareFrames(old, new, from)
	}
	panic(model.Unhandled{Case: c.old.Encoding})
}

func (c *comparer) compareFrames(old, new *model.Packet, from model.Direction) (routes []*route) {
	if from == model.FromBoth && (old.Sided() || new.Sided()) {
		routes = append(c.compareFrames(old, new, model.FromServer), c.compareFrames(old, new, model.FromClient)...)
		if !old.Sided() {
			routes[0].notePacket(sendingNarrowed, old, new, logic.Always, needsFrame, new.Name)
		}
		return routes
	}
	was, now := old.HeadersFrom(cmp.Or(from, old.From)), new.HeadersFrom(cmp.Or(from, new.From))
	mates, onSide := pairHeaders(was, now), pick(old.Sided() || new.Sided(), " from "+senders(from), "")
	for i, h := range was {
		r := c.deadEnd(old, slices.Index(old.Headers, h), from)
		r.new, routes = new, append(routes, r)
		if mates[i] == nil {
			r.notePacket(frameChanged, old, new, c.exists(old), "%s no longer travels in the frame %s%s", new.Name, h.Frame.Name, onSide).detail = h.Frame.Name
			continue
		}
		r.attempt(func() {
			r.newFlat = r.style.Flatten(mates[i])
			r.contexts = r.compareWhen()
			if r.equal(h, mates[i]) {
				r.keptOrder = slices.ContainsFunc(r.oldFlat.Steps, hasByteOrder)
			} else {
				r.align(r.oldFlat.Program, r.newFlat.Program, r.contexts)
				r.compareSets()
			}
			r.compareFraming(h, mates[i], "", r.contexts)
			r.compareMaxSize()
			r.compareDispatch()
			r.includeItems()
			r.findWanderingNames(new.Name)
			r.demoteEffectsOfConditions()
		})
		if len(old.Headers) > 1 && len(new.Headers) > 1 && h.Frame.Name != mates[i].Frame.Name && !hasFrame(new, h.Frame.Name) {
			rule, text := c.renaming(enumMemberRenamed, h.Frame.Name, mates[i].Frame.Name)
			r.notePacket(rule, old, new, logic.Always, "the frame %s %s", h.Frame.Name, text).cause = &cause{old: h.Frame.Pos}
		}
	}
	first := routes[0]
	if mates[0] != nil && mates[0] != now[0] {
		first.notePacket(frameChanged, old, new, logic.Always, "%s is now sent in the frame %s by default, not %s",
			new.Name, now[0].Frame.Name, was[0].Frame.Name)
	}
	for _, h := range now {
		if !slices.Contains(mates, h) {
			first.notePacket(frameAdded, old, new, logic.Always, "%s also travels in the frame %s%s%s",
				new.Name, h.Frame.Name, onSide, c.disconnection([]*model.Header{h}, from)).detail = h.Frame.Name
		}
	}
	return routes
}

func hasFrame(p *model.Packet, name string) bool {
	return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Frame.Name == name })
}

// pairHeaders returns the new header for each old one, or nil: by name, then by constants, then the only one left.
func pairHeaders(old, new []*model.Header) []*model.Header {
	mates := make([]*model.Header, len(old))
	for _, same := range []func(a, b *model.Header) bool{
		func(a, b *model.Header) bool { return sameName(a.Frame.Name, b.Frame.Name) },
		func(a, b *model.Header) bool { return signature(a) == signature(b) },
		func(_, _ *model.Header) bool { return len(old) == len(new) },
	} {
		for i, h := range old {
			if mates[i] == nil {
				mates[i] = find(new, func(mate *model.Header) bool { return !slices.Contains(mates, mate) && same(h, mate) })
			}
		}
	}
	return mates
}

// compareWhen reports the contexts in which the packet is gone or new, and returns those in which both schemas have it.
func (r *route) compareWhen() logic.Set {
	was, now := r.exists(r.old), r.exists(r.new)
	spell := func(p *model.Packet) string {
		if p.When == nil {
			return "always"
		}
		return "when " + p.When.String()
	}
	note := func(rule *Rule, contexts logic.Set) {
		r.notePacket(rule, r.old, r.new, contexts, "%s now exists %s (before: %s)", r.new.Name, spell(r.new), spell(r.old))
	}
	if !r.Within(was, now) {
		note(whenNarrowed, r.Without(was, now))
	} else if !r.Within(now, was) {
		note(whenWidened, r.Without(now, was))
	}
	return r.And(was, now)
}

// compareFraming compares how the end of a packet is found, and what stands there. The path is that of a packet inside another.
func (r *route) compareFraming(old, new *model.Header, path string, paths logic.Set) {
	r.compareTrailing(old.Packet, new.Packet, paths)
	note := func(rule *Rule, format string, args ...any) *change {
		change := r.noteUnits(rule, nil, nil, paths, format, args...)
		change.inside, change.oldPos, change.pos, change.about = path, old.Frame.Pos, new.Frame.Pos, new.Frame.Name
		if r.otherFrame(old, new) {
			change.rule, change.oldPos, change.pos, change.about = frameChanged, old.Packet.Pos, new.Packet.Pos, new.Packet.Name
			change.cause = &cause{new: new.Packet.Pos}
			change.message = fmt.Sprintf("%s is now in the frame %s, not %s", new.Packet.Name, new.Frame.Name, old.Frame.Name)
		}
		return change
	}
	if old.Length != nil && new.Length != nil {
		was, now := old.Length.Covers, new.Length.Covers
		if was.After != now.After || factAt(was.From, 0, false).spot != factAt(now.From, 0, false).spot {
			note(frameChanged, "the frame %s changed: its length now counts %s, not %s", new.Frame.Name, spellCoverage(now), spellCoverage(was)).
				secondary = was.Of == now.Of
		}
	}
	was, now := trailerOf(old), trailerOf(new)
	switch {
	case slices.Equal(was, now):
		if slices.ContainsFunc(now, trailerPart.isChecksum) && !bytes.Equal(old.Packet.Salt, new.Packet.Salt) {
			r.notePacket(checksumChanged, old.Packet, new.Packet, paths, "the salt of %s is now %s, not %s",
				new.Packet.Name, spellSalt(new.Packet), spellSalt(old.Packet)).about = new.Packet.Name
		}
	case slices.EqualFunc(was, now, func(a, b trailerPart) bool { return a == b || a.isChecksum() && b.isChecksum() }):
		note(checksumChanged, "the frame %s now ends with %s, not %s", new.Frame.Name, spellTrailer(new), spellTrailer(old))
	default:
		note(frameChanged, "the frame %s changed: it now ends with %s (before: %s)", new.Frame.Name, spellTrailer(new), spellTrailer(old))
	}
}

// otherFrame reports whether two headers are of different frames, and not of one under two names.
func (c *comparer) otherFrame(old, new *model.Header) bool {
	return !sameName(old.Frame.Name, new.Frame.Name) && (c.new.frames.get(old.Frame.Name) || c.old.frames.get(new.Frame.Name))
}

func spellCoverage(c model.Coverage) string {
	switch c.Of {
	case model.OfPacket:
		return "the whole packet"
	case model.OfRest:
		return fmt.Sprintf("the rest of the packet, from byte %d", c.From.Least())
	case model.OfBody:
		return fmt.Sprintf("the body, from byte %d", c.From.Least())
	default:
		panic(model.Unhandled{Case: c.Of})
	}
}

// trailerPart is one byte of a constant, or a checksum.
type trailerPart struct {
	constant  byte
	algorithm model.Algorithm
	form      model.Word
	from      spot
}

func (p trailerPart) isChecksum() bool { return p.algorithm != nil }

func trailerOf(h *model.Header) (parts []trailerPart) {
	for _, field := range h.Trailer {
		if sum := field.Checksum; sum != nil {
			parts = append(parts, trailerPart{algorithm: sum.Algorithm, form: sum.Form, from: factAt(sum.From, 0, false).spot})
			continue
		}
		for _, b := range field.Const.Bytes {
			parts = append(parts, trailerPart{constant: b})
		}
	}
	return parts
}

func spellTrailer(h *model.Header) string {
	var texts []string
	for _, field := range h.Trailer {
		if sum := field.Checksum; sum != nil {
			order := pick(sum.Form.Endian == model.Little, ", little-endian", "")
			texts = append(texts, fmt.Sprintf("%s (%s%s) from byte %d", sum.Algorithm, sum.Form, order, sum.From.Least()))
		} else {
			texts = append(texts, "the constant "+layout.ConstValue(field.Const))
		}
	}
	return cmp.Or(prose.Series(texts), "its fields")
}

func spellSalt(p *model.Packet) string { return cmp.Or(fmt.Sprintf("% X", p.Salt), "none") }

// compareTrailing has one cause for all packets, since a schema can set it for all at once.
func (r *route) compareTrailing(old, new *model.Packet, paths logic.Set) {
	followsLeniency := old.Lenient != new.Lenient && (old.LenientTrailing || new.LenientTrailing) && len(old.Items) > 0
	if old.IgnoreTrailing == new.IgnoreTrailing || followsLeniency {
		return
	}
	change := r.notePacket(trailingRefused, old, new, paths, "bytes after the last field are now an error")
	change.cause = &cause{}
	if new.IgnoreTrailing {
		change.rule, change.message = limitWidened, "bytes after the last field are now ignored"
	}
}
