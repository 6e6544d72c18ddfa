package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

var sides = []model.Direction{model.FromServer, model.FromClient}

// impliedFrames returns the frames of a packet that names none, or nil unless each of its sides has just one.
func (c *checker) impliedFrames(from model.Direction) (frames []usedFrame) {
	for _, side := range sides {
		if !from.Has(side) {
			continue
		}
		names := c.framesFor(side)
		if len(names) != 1 {
			return nil
		}
		if f := (usedFrame{c.frameNamed(names[0]), names[0]}); !slices.Contains(frames, f) {
			frames = append(frames, f)
		}
	}
	return frames
}

// framesFor returns the names of the frames that any of some sides use.
func (c *checker) framesFor(from model.Direction) []string {
	return slices.DeleteFunc(slices.Clone(c.visibleFrames), func(name string) bool { return !c.frameNamed(name).from.Has(from) })
}

// framesSuitSenders refuses a frame that none of a packet's sides uses, and a side that has no frame.
func (c *checker) framesSuitSenders(p *model.Packet, frames []usedFrame, pos diag.Pos) bool {
	left := p.From
	for _, f := range frames {
		if !f.from.Has(p.From) {
			c.errorf(pos, "%s is from the %s, and only the %s uses frame %s", p.Name, p.From, f.from, f.written)
			return false
		}
		left &^= f.from
	}
	if left != 0 {
		c.errorf(pos, "%s is from both sides, and has no frame for the %s; list one in `frame`, or say `from: %s`", p.Name, left, p.From&^left)
	}
	return left == 0
}

// tellSidesApart finds whether the bytes of a packet that both sides send can fit two of its headers.
func (c *checker) tellSidesApart(p *model.Packet) {
	if p.From != model.FromBoth {
		return
	}
	warned := c.imported
	for i, a := range p.Headers {
		for _, b := range p.Headers[i+1:] {
			x, y := newCandidate(a, c.module), newCandidate(b, c.module)
			switch {
			case excludeEachOther(x, y):
			case a.Senders() != b.Senders():
				p.NeedsSender = true
			case a.FrameFrom == 0 && b.FrameFrom == 0 && !warned && byRank(x, y) != 0: // a tie is an error
				warned = true
				c.diags.Warnf(c.opcodePos[p], "the bytes of %s in frame %s can be taken for those in frame %s, whichever side sends them; "+
					"if each side has its own header, give those frames `from: client` and `from: server`", p.Name, a.Frame.Name, b.Frame.Name)
			}
		}
	}
}

// excludeEachOther reports whether two headers insist on different bits in one place.
func excludeEachOther(a, b *candidate) bool {
	return slices.ContainsFunc(a.patterns, func(p *pattern) bool {
		return slices.ContainsFunc(b.patterns, p.contradicts)
	})
}

func (p *pattern) contradicts(q *pattern) bool {
	if p.varint != q.varint || !(model.Place{After: p.field.At.After}).Same(model.Place{After: q.field.At.After}) {
		return false
	}
	if p.varint {
		return p.spot == q.spot && !slices.Equal(p.bytes, q.bytes)
	}
	for i, b := range p.bytes {
		if j := p.offset + i - q.offset; 0 <= j && j < len(q.bytes) && (b^q.bytes[j])&p.mask&q.mask != 0 {
			return true
		}
	}
	return false
}
