package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// sameLength reports whether a reader gets a packet's size from two headers in the same way.
func sameLength(x, y *model.Header) bool {
	a, b := x.Length, y.Length
	if a == nil || b == nil || (a.Part == nil) != (b.Part == nil) || a.Part != nil && !slices.Equal(a.Part.Masks, b.Part.Masks) {
		return false
	}
	return a.At.Same(b.At) && a.Form() == b.Form() && a.Count().Int.Offset == b.Count().Int.Offset &&
		a.Covers.From.Same(b.Covers.From) && a.Covers.After == b.Covers.After
}

// sharedLength returns the length field that all candidates have before the probe, or nil.
// A length of the body says nothing about the header.
func sharedLength(candidates []*candidate, p probe) *model.HeaderField {
	first := candidates[0]
	if first.Length == nil || first.Length.Covers.Of.IsBodyAlone() {
		return nil
	}
	end := spot{slices.Index(first.varints, first.Length.End().After) + 1, first.Length.End().Offset}
	if end.compare(p.spot) > 0 || slices.ContainsFunc(candidates, func(c *candidate) bool { return !sameLength(first.Header, c.Header) }) {
		return nil
	}
	return first.Length
}

// framesOf returns one candidate for each frame, with the frame's own constants only.
func framesOf(candidates []*candidate) []*candidate {
	var frames []*candidate
	for _, c := range candidates {
		if !slices.ContainsFunc(frames, func(f *candidate) bool { return f.Frame.Pos == c.Frame.Pos }) {
			frames = append(frames, c.frame())
		}
	}
	return frames
}

// framesLeft drops the frames that have a constant at the probe which the input cannot have.
func (p probe) framesLeft(frames []*candidate, isPossible func(uint64) bool) []*candidate {
	return keep(frames, func(f *candidate) bool {
		value, insists := p.valueIn(f)
		return !insists || !p.finds(f) || isPossible(value)
	})
}

// delimited returns a header that gives the size of a packet in any of the frames, or nil.
// As among packets, the frames whose constants have matched furthest win.
func delimited(frames []*candidate, at cursor) *model.Header {
	var best []*candidate
	most := 0
	for _, f := range frames {
		matched := &candidate{}
		for _, p := range f.patterns {
			if !p.pending(at) {
				matched.add(p)
			}
		}
		if matched.reach > most {
			best, most = nil, matched.reach
		}
		if matched.reach == most {
			best = append(best, f)
		}
	}
	if len(best) == 0 || slices.ContainsFunc(best, func(f *candidate) bool { return !sameLength(best[0].Header, f.Header) }) {
		return nil
	}
	overhead := func(f *candidate) int { return f.Width.Min + f.TrailerBytes() }
	return slices.MinFunc(best, func(a, b *candidate) int { return overhead(a) - overhead(b) }).Header
}
