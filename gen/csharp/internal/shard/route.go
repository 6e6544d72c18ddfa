package shard

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/model"
)

const extendedCommandID = 0xBF

// route is one packet id as a shard's receive loop must see it. Such a loop cuts a
// stream by the first byte, into packets of a known size or with a length in the next two.
type route struct {
	id          byte
	sizes       []model.SizeCase // nil if the packet states its length
	subcommands []uint16         // under 0xBF, unless the whole id is needed

	// RunUO knows two sizes of an id: for clients before 6.0.1.7, and from it on.
	oldSize, newSize int
}

// routes returns the ids to hook, and the client's packets that the shard cannot cut from a stream in some frame.
func (g *shard) routes() (routes []route, unrouted []*model.Packet) {
	// Packets that the output leaves out still share their id's framing.
	byID := map[byte][]*model.Header{}
	for _, packet := range g.Schema.Packets {
		for _, h := range packet.Headers {
			if id := constantAt(h, 0, 1); id != nil && h.Senders().Has(model.FromClient) && !g.isOfAnotherFamily(packet) {
				byID[id[0]] = append(byID[id[0]], h)
			}
		}
	}
	routed := map[*model.Header]bool{}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		wanted := slices.DeleteFunc(slices.Clone(byID[id]), func(h *model.Header) bool { return !slices.Contains(g.Packets, h.Packet) })
		r, ok := g.routeOf(id, byID[id])
		if !ok || len(wanted) == 0 {
			continue
		}
		if id == extendedCommandID && r.sizes == nil {
			r.subcommands = subcommandsOf(wanted)
		}
		routes = append(routes, r)
		for _, h := range wanted {
			routed[h] = true
		}
	}
	for _, packet := range g.SentBy(model.FromClient) {
		if slices.ContainsFunc(packet.HeadersFrom(model.FromClient), func(h *model.Header) bool { return !routed[h] }) {
			unrouted = append(unrouted, packet)
		}
	}
	return routes, unrouted
}

func (g *shard) routeOf(id byte, headers []*model.Header) (r route, ok bool) {
	r.id = id
	if !slices.ContainsFunc(headers, func(h *model.Header) bool { return !hasShardLength(h) }) {
		return r, true
	}
	for i, h := range headers {
		sizes, fixed := h.FixedSizes(g.Schema.DefaultContext())
		tooLong := slices.ContainsFunc(sizes, func(c model.SizeCase) bool { return c.Bytes > math.MaxUint16 })
		if !fixed || tooLong || i > 0 && !reflect.DeepEqual(sizes, r.sizes) {
			return r, false
		}
		r.sizes = sizes
	}
	if g.Target == codec.RunUO {
		r.oldSize, r.newSize, ok = g.sizesAround6017(r.sizes)
		return r, ok
	}
	return r, true
}

// sizesAround6017 reports false if the size depends on more than which side of 6.0.1.7 the client is on.
func (g *shard) sizesAround6017(sizes []model.SizeCase) (before, from int, ok bool) {
	last := sizes[len(sizes)-1].Bytes
	if len(sizes) == 1 {
		return last, last, true
	}
	client := g.clientVersion()
	if client == nil || len(sizes) > 2 {
		return 0, 0, false
	}
	// The condition must hold in just the contexts whose client is older, so try each set of contexts that either tells apart.
	boundary := model.Version{6, 0, 1, 7}.Pack()
	breaks := model.Breaks{client: {boundary}}
	breaks.AddCond(sizes[0].When)
	disagrees := func(region model.Region) bool {
		isOld := region.Sample[client.Index].Cmp(boundary) < 0
		return isOld != model.Env{Context: region.Sample}.Holds(sizes[0].When)
	}
	return sizes[0].Bytes, last, !slices.ContainsFunc(breaks.Regions(g.Schema.DefaultContext()), disagrees)
}

// hasShardLength reports whether bytes 1 and 2 hold the whole packet's length.
func hasShardLength(h *model.Header) bool {
	if h.Length == nil {
		return false
	}
	t := h.Length.Count().Int
	return h.Length.Covers.Of.IsWholePacket() &&
		h.Length.At == model.Place{Offset: 1} && t.Form == model.Word{Scalar: model.Scalar{Bits: 16}, Endian: model.Big} && t.Offset == 0
}

// subcommandsOf returns nil unless each header has a fixed one.
func subcommandsOf(headers []*model.Header) []uint16 {
	var subcommands []uint16
	for _, h := range headers {
		subcommand := constantAt(h, 3, 2)
		if subcommand == nil {
			return nil
		}
		subcommands = append(subcommands, uint16(model.Big.Read(subcommand)))
	}
	slices.Sort(subcommands)
	return slices.Compact(subcommands)
}

// constantAt returns some bytes of a header, or nil if any of them may vary.
func constantAt(h *model.Header, offset, size int) []byte {
	var found []byte
	for _, field := range h.Fields {
		if constant, ok := field.Item.(*model.Const); ok && field.At.After == nil {
			for i, b := range constant.Bytes {
				if at := field.At.Offset + i; offset <= at && at < offset+size {
					found = append(found, b)
				}
			}
		}
	}
	if len(found) < size {
		return nil
	}
	return found
}
