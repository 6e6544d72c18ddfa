// Package sample makes values of a schema's packets, for generated tests, cross-checks and witnesses.
// The same schema and seed always give the same values.
package sample

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Case is a valid value and its bytes.
type Case struct {
	Name    string
	Context model.Context
	Value   *model.StructValue // as decoding Bytes gives it
	Bytes   []byte
}

// These bound the work on a packet with branches that nothing reaches, or with no valid value at all.
const (
	maxCases      = 1024
	maxFruitless  = 40
	maxRandomRuns = 50
	maxStuckRuns  = 10 // each has made its records several times
	maxRegions    = 32
)

// Branches returns short values that together reach every branch, frame, sentinel, optional
// field, null, case of a union and context region in which the packet exists, as far as a bounded search finds a way.
func Branches(s *model.Schema, p *model.Packet) []Case {
	random := rand.New(rand.NewPCG(1, 1))
	covered := newCoverage()
	var cases []Case
	add := func(c Case) {
		c.Name = fmt.Sprint("sample ", len(cases)+1)
		cases = append(cases, c)
	}
	regions := p.Regions(s.DefaultContext())
	home := s.DefaultContext()
	if !p.ExistsIn(home) && len(regions) > 0 {
		home = regions[0].Sample
	}
	thrift := 0
	for fruitless := 0; fruitless < maxFruitless && len(cases) < maxCases && (len(cases) == 0 || covered.wantsPacket(p)); fruitless++ {
		b := newBuilder(random, s, slices.Clone(home), false)
		b.covered, b.plain, b.thrift = covered, fruitless < maxFruitless/2, thrift
		c, ok := b.build(p)
		thrift = b.nextThrift(ok)
		if b.stuck {
			b.reached = nil
		}
		if ok && (covered.add(b.reached) || len(cases) == 0) {
			add(c)
			fruitless = 0
		}
	}
	for _, region := range regions[:min(len(regions), maxRegions)] {
		inRegion := func(c Case) bool { return model.Env{Context: c.Context}.Holds(region.Cond()) }
		if !slices.ContainsFunc(cases, inRegion) {
			if c, ok := firstValid(random, s, p, region.Sample, true); ok {
				add(c)
			}
		}
	}
	// Every try above fills each list and nullable value, which a packet may not be able to have.
	if len(cases) == 0 {
		if c, ok := Random(random, s, p); ok {
			add(c)
		}
	}
	return cases
}

// Random returns a valid value in a random context, with a taste for extremes. It fails only if it finds none.
func Random(r *rand.Rand, s *model.Schema, p *model.Packet) (Case, bool) {
	regions := p.Regions(s.DefaultContext())
	for _, i := range r.Perm(len(regions))[:min(len(regions), maxRegions)] {
		context := slices.Clone(regions[i].Sample)
		for _, bound := range regions[i].Bounds {
			// The last of a region lies just below a break, where an off-by-one would show.
			if r.IntN(3) == 0 && bound.Max != bound.Var.Range().Max {
				context[bound.Var.Index] = bound.Max
			}
		}
		contexts := []model.Context{context}
		if small := smallContext(r, p, regions[i], context); !slices.Equal(small, context) {
			contexts = slices.Insert(contexts, r.IntN(2), small)
		}
		for _, context := range contexts {
			if c, ok := RandomIn(r, s, p, context); ok {
				return c, true
			}
		}
	}
	return Case{}, false
}

// smallContext returns a context of the same region with small numbers in it, since a count may be worked out from those.
func smallContext(r *rand.Rand, p *model.Packet, region model.Region, context model.Context) model.Context {
	context = slices.Clone(context)
	for _, v := range slices.SortedFunc(maps.Keys(p.Breaks), func(x, y *model.ContextVar) int { return x.Index - y.Index }) {
		values := v.Range()
		if i := slices.IndexFunc(region.Bounds, func(bound model.Bound) bool { return bound.Var == v }); i >= 0 {
			values = region.Bounds[i].Range
		}
		if !v.IsVersion() {
			context[v.Index] = clamp(model.Uint(r.Uint64N(5)), values)
		}
	}
	return context
}

// RandomIn is Random in a given context.
func RandomIn(r *rand.Rand, s *model.Schema, p *model.Packet, context model.Context) (Case, bool) {
	return firstValid(r, s, p, context, false)
}

func firstValid(r *rand.Rand, s *model.Schema, p *model.Packet, context model.Context, plain bool) (Case, bool) {
	if !p.ExistsIn(context) {
		return Case{}, false
	}
	thrift := 0
	for run, stuck := 0, 0; run < maxRandomRuns && stuck < maxStuckRuns; run++ {
		b := newBuilder(r, s, context, true)
		// Extremes often fail, as a zero does in a list that zero ends, so later runs do without.
		b.plain = plain || run >= maxRandomRuns/5 && run%2 == 0
		b.thrift = thrift
		if c, ok := b.build(p); ok {
			c.Name = "random"
			return c, true
		}
		thrift = b.nextThrift(false)
		if b.stuck {
			stuck++
		}
	}
	return Case{}, false
}

// build makes one value and lets the interpreter judge it.
func (b *builder) build(p *model.Packet) (Case, bool) {
	value := b.packet(p)
	codec := interp.Codec{Schema: b.schema, Context: b.context}
	data, err := codec.EncodeWith(interp.Message{Packet: p, Value: value}, interp.Faults{AnySize: true})
	b.tooLarge = !fits(p, len(data))
	if err != nil || b.tooLarge {
		return Case{}, false
	}
	value, err = codec.ForValue(p, value).DecodeAs(p, data)
	return Case{Context: b.context, Value: value, Bytes: data}, err == nil
}

// Codec returns the interpreter with which DecodeAs reads the bytes of a case of a packet.
func (c Case) Codec(s *model.Schema, p *model.Packet) interp.Codec {
	return interp.Codec{Schema: s, Context: c.Context}.ForValue(p, c.Value)
}
